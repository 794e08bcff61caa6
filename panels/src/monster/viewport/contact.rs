//! Does it hit? The live attack volume, the space that it sweeps, the declared range, and the dummy.

use egui::{Align2, Color32, CursorIcon, Rect, Sense, Stroke, vec2};
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, vec3};
use ozforge_core::monster::{Attack, Element, Layer, VolumeShape, frames_before};
use ozforge_core::number;
use ozforge_core::space::Bounds;
use ozforge_viewport::monster::{fill, ribbon};
use ozforge_viewport::{Batch, Geometry, Look, Pass, Vertex};

use super::skeleton::wire;
use super::{Scene, flights};
use crate::monster::translucent;
use crate::theme::{hue, tokens};
use crate::{View, kind_icons, widgets};

/// How far from the monster the dummy can be dragged, and in what steps, in metres.
const MAX_DUMMY_DISTANCE: f32 = 100.0;
const DUMMY_STEP: f32 = 0.05;

#[derive(Default)]
pub(super) struct Contact {
    shown: Option<ShownDummy>,
    grip: Option<Grip>,
    volumes: Geometry,
}

/// Where the dummy was drawn.
#[derive(Clone, Copy)]
struct ShownDummy {
    ground: Vec2,
    on_screen: Rect,
}

/// How a drag of the dummy began.
#[derive(Clone, Copy)]
struct Grip {
    held_at: Vec3,
    stood_at: Vec2,
}

/// The attack that was selected last, else the one that is playing, else the clip's first.
pub(super) fn attack_in_focus(scene: &Scene<'_>, view: &View<'_>) -> Option<usize> {
    for &element in scene.selected.iter().rev() {
        if let Element::Attack(index) = element {
            return Some(index);
        }
    }

    let reel = scene.stage.reel()?;
    let playing = reel.phase_at(view.playhead().micros);
    let mut phases = std::iter::once(playing).chain(reel.phases());
    let id = phases.find_map(|phase| phase.attack_id.as_deref())?;
    let attacks = &scene.stage.monster().definition.attacks;
    attacks.iter().position(|attack| attack.id == id)
}

/// The frame of `attack` that the playhead is on, counted from 1, if that attack is playing.
fn frame_at_playhead(scene: &Scene<'_>, view: &View<'_>, attack: &Attack) -> Option<u64> {
    let playhead = view.playhead();
    let reel = scene.stage.reel()?;
    let phase = reel.phase_at(playhead.micros);
    if phase.attack_id.as_deref() != Some(&attack.id) {
        return None;
    }
    let first = reel.phases().iter().find(|it| it.step == phase.step)?;
    let elapsed = reel.within(playhead.micros) - first.start_micros;
    Some(frames_before(elapsed, playhead.frames_per_second) + 1)
}

fn attack_color() -> Color32 {
    let (_, color) = kind_icons::of_layer(Layer::Attack);
    color
}

/// The attack volumes that can hit in this pose.
fn live_volumes(scene: &Scene<'_>, vertices: &mut Vec<Vertex>) {
    let ui = scene.ui;
    let rig = &scene.stage.rig;
    let color = attack_color();
    for volume in crate::monster::held_contacts(rig) {
        for (frame, shape) in rig.placed(volume) {
            fill(frame, shape, translucent(color, 80), vertices);
            let ends: Vec<_> = wire(scene, frame, shape, Stroke::new(1.5, color)).concat();
            let rect = Rect::from_points(&ends).intersect(scene.view3d.response.rect);
            let response = ui.interact(rect, ui.id().with(&volume.id), Sense::hover());
            widgets::name(&response, format!("Attack volume of {}", volume.id));
        }
    }
}

/// The path of the attack's volume.
fn sweep(scene: &Scene<'_>, attack: usize, vertices: &mut Vec<Vertex>) {
    // The sweep is for judging one attack, and would hide the body otherwise.
    let is_studied = scene.selected.contains(&Element::Attack(attack))
        || scene.stage.key_spot().is_some_and(|it| it.attack.is_some());
    if !is_studied {
        return;
    }

    let swing = &scene.stage.measured(attack).swing;
    let attack = &scene.stage.monster().definition.attacks[attack];
    if attack.projectile.is_some() {
        flights::arcs(scene, attack, &swing.flights);
    } else if let Some(first) = swing.touches.first().filter(|_| attack.area.is_some()) {
        fill(
            first.placement,
            first.shape,
            translucent(hue::ORANGE, 30),
            vertices,
        );
    } else {
        let [red, green, blue, _] = hue::ORANGE.to_array();
        ribbon(
            &swing.touches,
            &scene.view3d.lens,
            [red, green, blue],
            vertices,
        );
    }
}

impl Contact {
    pub fn show(&mut self, scene: &Scene<'_>, view: &View<'_>) -> Batch {
        let mut vertices = Vec::new();
        let shows_attacks = scene.options.layers[Layer::Attack as usize];
        if shows_attacks {
            live_volumes(scene, &mut vertices);
            flights::in_the_air(scene, view, &mut vertices);
        }

        self.shown = None;
        if let Some(index) = attack_in_focus(scene, view) {
            if shows_attacks {
                sweep(scene, index, &mut vertices);
            }
            if scene.options.shows_dummy {
                declared_range(
                    &scene.stage.monster().definition.attacks[index],
                    &mut vertices,
                );
                self.dummy(scene, view, index, &mut vertices);
            }
        }

        // An equal page is kept, so that the renderer sees that nothing changed.
        let old_page = self.volumes.pages.first();
        if old_page.is_none_or(|page| **page != *vertices) {
            self.volumes.pages = vec![vertices.into()];
        }
        let look = Look {
            glow: 1.0,
            edge_brightness: 1.0,
            edge_alpha: 0.85,
            ..Look::default()
        };
        Batch::new(&self.volumes, Pass::Glass, look)
    }

    /// Where the dummy was last drawn.
    pub fn dummy_at(&self) -> Option<Vec2> {
        self.shown.map(|it| it.ground)
    }

    /// Shows the dummy and its verdict. It takes the attack's colour once it has been struck.
    fn dummy(
        &mut self,
        scene: &Scene<'_>,
        view: &View<'_>,
        index: usize,
        vertices: &mut Vec<Vertex>,
    ) {
        let attack = &scene.stage.monster().definition.attacks[index];
        let dummy = scene.stage.dummy;
        let [near, far] = attack.range;
        let within_range = (0.15 * near + 0.85 * far).max(f64::min(1.0, 0.95 * far)) as f32;
        // Until it is moved, it stands well within the attack's range.
        let ground = view.playhead().dummy_at.unwrap_or(Vec2::Y * within_range);
        let (centre, facing) = dummy.frame_at(ground);
        let frame = Mat4::from_rotation_translation(facing, centre);
        let shape = VolumeShape::Box { size: dummy.size };

        let swing = &scene.stage.measured(index).swing;
        let hit_frame = swing.first_contact(dummy, ground);
        let color = match (hit_frame, frame_at_playhead(scene, view, attack)) {
            (Some(hit), Some(now)) if now >= hit => translucent(attack_color(), 36),
            _ => translucent(hue::GREY, 16),
        };
        fill(frame, shape, color, vertices);
        let stroke = Stroke::new(1.0, tokens(scene.ui).muted.gamma_multiply(0.35));
        wire(scene, frame, shape, stroke);

        let corners: Option<Vec<_>> = Bounds::centred(Vec3::ZERO, dummy.size)
            .corners()
            .iter()
            .map(|&corner| scene.view3d.project(frame.transform_point3(corner)))
            .collect();
        if let Some(corners) = corners {
            let on_screen = Rect::from_points(&corners);
            let shown = ShownDummy { ground, on_screen };
            verdict(scene, attack, shown, hit_frame);
            self.shown = Some(shown);
        }
    }

    /// Returns whether the dummy is being dragged.
    pub fn drag_dummy(&mut self, scene: &Scene<'_>, view: &mut View<'_>) -> bool {
        let view3d = scene.view3d;
        let Some(ShownDummy { ground, on_screen }) = self.shown else {
            return false;
        };
        if let Some(origin) = view3d.drag_start()
            && on_screen.contains(origin)
        {
            // An upright plane through the dummy finds the height at which it was taken hold of.
            let ray = view3d.ray(origin);
            let normal = ray.direction.with_y(0.0).normalize_or(Vec3::Z);
            let held_at = ray.meet_plane(vec3(ground.x, 0.0, ground.y), normal);
            self.grip = held_at.map(|held_at| Grip {
                held_at,
                stood_at: ground,
            });
        }
        let hover = view3d.response.hover_pos();
        if hover.is_some_and(|pointer| on_screen.contains(pointer)) {
            scene.ui.set_cursor_icon(CursorIcon::Grab);
        }
        if !view3d.response.dragged() {
            self.grip = None;
        }

        let (Some(grip), Some(pointer)) = (self.grip, scene.ui.pointer_latest_pos()) else {
            return false;
        };
        // Followed on the ground, since a plane at eye level would send it to the horizon.
        if let Some(foot) = view3d.project(grip.held_at.with_y(0.0))
            && let Some(hand) = view3d.project(grip.held_at)
            && let Some(reached) = view3d
                .ray(pointer + (foot - hand))
                .meet_plane(Vec3::ZERO, Vec3::Y)
        {
            let moved = grip.stood_at + reached.xz() - grip.held_at.xz();
            let limited = moved.clamp_length_max(MAX_DUMMY_DISTANCE);
            view.set_playhead(crate::state::Playhead {
                dummy_at: Some(limited.map(|metres| number::snap(metres, DUMMY_STEP))),
                ..view.playhead()
            });
            scene.ui.request_repaint();
        }
        true
    }
}

/// Says above the dummy whether the attack hits it.
fn verdict(scene: &Scene<'_>, attack: &Attack, dummy: ShownDummy, hit_frame: Option<u64>) {
    let Scene { ui, view3d, .. } = *scene;
    let id = &attack.id;
    let distance = widgets::decimals(dummy.ground.length().into(), 2);
    let (text, color) = match hit_frame {
        Some(frame) => (
            format!("{id} hits on frame {frame} at {distance} m"),
            tokens(ui).good,
        ),
        None => (format!("{id} misses at {distance} m"), tokens(ui).warning),
    };

    let mut at = dummy.on_screen.center_top() - vec2(0.0, 4.0);
    // The axis widget has the top right corner.
    let corner = view3d.response.rect.right_top() + vec2(-200.0, 90.0);
    if at.x > corner.x {
        at.y = at.y.max(corner.y);
    }
    view3d.tag(ui, at, Align2::CENTER_BOTTOM, &text, color);
    let response = ui.interact(dummy.on_screen, ui.id().with("dummy"), Sense::hover());
    widgets::name(&response, format!("Dummy: {text}"));
}

/// The ring sector on the ground within which the attack says it hits.
fn declared_range(attack: &Attack, vertices: &mut Vec<Vertex>) {
    const SEGMENTS: u8 = 48;
    let corner = |metres: f64, step: u8| {
        let bearing = (attack.arc_degrees as f32).to_radians()
            * (f32::from(step) / f32::from(SEGMENTS) - 0.5);
        let point = vec3(bearing.sin(), 0.0, bearing.cos()) * metres as f32;
        Vertex::new(point, Vec3::Y, translucent(hue::ORANGE, 24))
    };

    let [near, far] = attack.range;
    let has_ends = attack.arc_degrees < 360.0;
    for step in 0..SEGMENTS {
        let [near_from, near_to] = [step, step + 1].map(|step| corner(near, step));
        let [far_from, far_to] = [step, step + 1].map(|step| corner(far, step));
        let is_first = has_ends && step == 0;
        let is_last = has_ends && step + 1 == SEGMENTS;
        vertices.extend(Vertex::triangle(
            [far_from, far_to, near_from],
            [true, false, is_first],
        ));
        vertices.extend(Vertex::triangle(
            [near_to, near_from, far_to],
            [true, false, is_last],
        ));
    }
}
