//! Draws the bout, from a camera that keeps everyone in view.

use std::f32::consts::{FRAC_PI_2, PI};

use std::sync::Arc;

use egui::{Align2, Ui};
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, vec3};
use ozforge_core::model::Pbr;
use ozforge_core::monster::arena::{Bout, Happening};
use ozforge_core::monster::{Layer, MonsterRig, Tier, VolumeShape};
use ozforge_core::space::Bounds;
use ozforge_viewport::monster::{Bodies, fill};
use ozforge_viewport::{Batch, Camera, Geometry, Look, Material, Pass, Vertex};

use super::controls::Options;
use super::figure;
use super::session::Session;
use crate::kind_icons;
use crate::monster::{held_contacts, staging, translucent};
use crate::theme::hue;
use crate::view3d::View3d;

/// The camera closes most of the way to where it should be in this time.
const CAMERA_LAG_SECS: f32 = 0.35;
/// How far from side-on the camera may look at the fight.
const FREE_RADIANS: f32 = 0.5;
const CUE_MICROS: u64 = 300_000;
/// The room around each fighter that is kept in view, in metres.
const MARGIN: f32 = 0.6;

#[derive(Default)]
pub(super) struct Scene {
    camera: Option<Camera>,
    actors: Vec<Actor>,
    player: Geometry,
    volumes: Geometry,
    legs: Legs,
}

struct Actor {
    rig: MonsterRig,
    bodies: Bodies,
}

/// The player's run, as of the last frame of the bout that was drawn.
#[derive(Default)]
struct Legs {
    frame: usize,
    place: Vec2,
    metres: Option<f32>,
}

impl Scene {
    pub fn show(&mut self, ui: &mut Ui, session: &Session, options: &mut Options) -> View3d {
        let bout = session.recording.bout();
        self.pose(bout);
        let camera = self.camera.get_or_insert(Camera {
            yaw_radians: -1.25,
            pitch_radians: 0.5,
            ..Camera::default()
        });
        if options.follows {
            follow(
                ui,
                camera,
                session,
                self.legs.frame != session.recording.cursor(),
            );
        }
        let distance = camera.distance;
        let mut view3d = View3d::new(ui, "Arena viewport", camera, |_| None);
        // A zoom would be undone at once.
        options.follows &= camera.distance == distance;
        view3d.floor = Some(staging::floor(ui, &view3d, camera.pivot));

        let mut batches = Vec::new();
        for (actor, fighter) in self.actors.iter_mut().zip(&bout.now.fighters) {
            for mut batch in actor.bodies.batches(&actor.rig, Tier::Near, Vec3::ZERO) {
                batch.place = fighter.frame();
                batches.push(batch);
            }
        }
        self.legs.follow(session);
        batches.push(self.player_batch(bout));

        self.volumes.pages = vec![self.volume_vertices(bout, options.layers).into()];
        let look = Look {
            glow: 0.5,
            ..Look::default()
        };
        batches.push(Batch::new(&self.volumes, Pass::Glass, look));
        view3d.draw(ui, batches, None, false);
        self.name_cues(ui, &view3d, session);
        view3d
    }

    fn pose(&mut self, bout: &Bout) {
        self.actors.truncate(bout.now.fighters.len());
        for index in 0..bout.now.fighters.len() {
            let rig = bout.rig(index);
            match self.actors.get_mut(index) {
                Some(actor) if Arc::ptr_eq(actor.rig.monster(), rig.monster()) => {}
                Some(actor) => actor.rig = rig.clone(),
                None => self.actors.push(Actor {
                    rig: rig.clone(),
                    bodies: Bodies::default(),
                }),
            }
            bout.pose(index, &mut self.actors[index].rig);
        }
    }

    /// Each cue's name stands at its socket for a moment.
    fn name_cues(&self, ui: &Ui, view3d: &View3d, session: &Session) {
        let bout = session.recording.bout();
        let latest_first = session.recording.log().iter().rev();
        for event in latest_first.take_while(|it| bout.now.micros < it.micros + CUE_MICROS) {
            let Happening::Cued(index) = event.happening else {
                continue;
            };
            let rig = &self.actors[event.fighter].rig;
            let cue = &rig.monster().rig.cues[index];
            let socket = rig
                .socket(&cue.socket)
                .map(|it| bout.now.fighters[event.fighter].frame() * it);
            if let Some(at) = socket.and_then(|it| view3d.project(it.w_axis.truncate())) {
                view3d.tag(ui, at, Align2::CENTER_BOTTOM, &cue.id, hue::PURPLE);
            }
        }
    }

    fn player_batch(&mut self, bout: &Bout) -> Batch {
        self.player.pages = vec![figure::vertices(bout, self.legs.metres).into()];
        let bounds = Bounds::around(self.player.vertices().map(|it| it.position));
        let mut batch = Batch::new(&self.player, Pass::Solid, Look::default());
        batch.material = bounds.map(|bounds| Material {
            pbr: Pbr::default(),
            glow: 0.15,
            bounds,
        });
        batch
    }

    /// Projectiles are always shown, since they have no other body.
    fn volume_vertices(&self, bout: &Bout, layers: [bool; 5]) -> Vec<Vertex> {
        let mut vertices = Vec::new();
        let color_of = |layer: Layer| {
            let alpha = if layer == Layer::Attack { 150 } else { 60 };
            translucent(kind_icons::of_layer(layer).1, alpha)
        };
        for (frame, shape) in bout.projectiles() {
            fill(frame, shape, color_of(Layer::Attack), &mut vertices);
        }
        for (Actor { rig, .. }, fighter) in self.actors.iter().zip(&bout.now.fighters) {
            let steady = rig
                .colliders()
                .iter()
                .filter(|it| it.layer != Layer::Attack);
            for volume in steady
                .chain(held_contacts(rig))
                .filter(|it| layers[it.layer as usize])
            {
                for (frame, shape) in rig.placed(volume) {
                    fill(
                        fighter.frame() * frame,
                        shape,
                        color_of(volume.layer),
                        &mut vertices,
                    );
                }
            }
        }

        if layers[Layer::Hurt as usize] {
            let player = &bout.now.player;
            let (middle, facing) = bout.rules.dummy.frame_at(player.facing);
            let centre = player
                .position
                .extend(middle.y + player.height(&bout.rules, bout.now.micros));
            let frame = Mat4::from_rotation_translation(facing, centre.xzy());
            let size = bout.rules.dummy.size;
            fill(
                frame,
                VolumeShape::Box { size },
                color_of(Layer::Hurt),
                &mut vertices,
            );
        }
        vertices
    }
}

impl Legs {
    fn follow(&mut self, session: &Session) {
        let frame = session.recording.cursor();
        let place = session.recording.bout().now.player.position;
        if frame != self.frame {
            let moved = place.distance(self.place);
            let is_running = frame > self.frame && self.frame > 0 && moved > 0.001;
            self.metres = is_running.then(|| self.metres.unwrap_or(0.0) + moved);
            self.frame = frame;
        }
        self.place = place;
    }
}

/// The least turn of the camera after which the player and the monster that they face do not hide each other.
fn turn_to_see_both(camera: &Camera, facing: Vec2) -> f32 {
    let off_the_line = camera.yaw_radians - facing.x.atan2(facing.y);
    let off_the_side = off_the_line.rem_euclid(PI) - FRAC_PI_2;
    off_the_side.clamp(-FREE_RADIANS, FREE_RADIANS) - off_the_side
}

/// It glides while the bout runs. It turns only when time has passed, so a paused bout can be seen from anywhere.
fn follow(ui: &Ui, camera: &mut Camera, session: &Session, has_time_passed: bool) {
    let bout = session.recording.bout();
    let around = |place: Vec2, radius: f32, height: f32| {
        let half = radius + MARGIN;
        let ground = vec3(place.x, 0.0, place.y);
        Bounds::between(
            ground - vec3(half, 0.0, half),
            ground + vec3(half, height + MARGIN, half),
        )
    };
    let size = bout.rules.dummy.size;
    let mut bounds = around(bout.now.player.position, size.x / 2.0, size.y);
    for (index, fighter) in bout.now.fighters.iter().enumerate() {
        let body = bout.rig(index).monster().definition.locomotion;
        let joints = bout.rig(index).joint_matrices().iter();
        let extents = joints.map(|joint| joint.w_axis.truncate().xz().length());
        let radius = extents.fold(body.radius as f32, f32::max);
        bounds = bounds.union(around(fighter.position, radius, body.height as f32));
    }

    let mut goal = *camera;
    if has_time_passed {
        goal.yaw_radians += turn_to_see_both(camera, bout.now.player.facing);
    }
    goal.frame(bounds, View3d::size_in(ui));
    let share = if session.is_running {
        1.0 - (-ui.input(|input| input.unstable_dt) / CAMERA_LAG_SECS).exp()
    } else {
        1.0
    };
    camera.pivot = camera.pivot.lerp(goal.pivot, share);
    camera.yaw_radians += (goal.yaw_radians - camera.yaw_radians) * share;
    camera.distance += (goal.distance - camera.distance) * share;
}
