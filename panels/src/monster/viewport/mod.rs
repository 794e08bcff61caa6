//! The monster in 3D, and the tools that shape and pose it.

mod advance;
mod bone_handles;
mod building;
mod contact;
mod crowd;
mod cues;
mod escapes;
mod flights;
mod gizmo_drag;
mod handles;
mod manipulate;
mod model_drop;
mod options;
mod overlays;
mod reaching;
mod shelf;
mod skeleton;
mod trails;

use egui::{Align2, Ui, vec2};
use glam::{Vec3, vec3};
use ozforge_core::monster::{Element, MonsterRig, Placed, Tier, frames_to_micros};
use ozforge_core::space::Bounds;
use ozforge_viewport::monster::{Bodies, element_under};
use ozforge_viewport::{Batch, Camera, Floor, Look, Pass};

use super::add_menu::add_menu;
use super::staging;
use crate::compass::{self, FlatView};
use crate::state::Stage;
use crate::theme::{hue, tokens};
use crate::view3d::{self, View3d};
use crate::{Command, View, widgets};
use options::{Lod, Options};

/// How many frames before and after the playhead the onion skins are.
const ONION_FRAMES: u64 = 6;
/// A vertex that is further from the origin, in metres, is a stray and is not framed.
const MAX_BODY_RADIUS: f32 = 1e4;

#[derive(Default)]
pub struct MonsterViewport {
    options: Options,
    /// `None` until it has been pointed at the monster.
    pub camera: Option<Camera>,
    /// Whether the camera was framed on the tiers side by side.
    frames_lineup: bool,
    wants_framing: bool,
    /// The camera as it was before a flat view was chosen. `None` if the tab was opened in one.
    perspective: Option<Camera>,
    bodies: Bodies,
    /// The tier that the one monster in the middle shows.
    tier: Tier,
    trails: trails::MotionTrails,
    crowd: crowd::Crowd,
    contact: contact::Contact,
    escapes: escapes::Escapes,
    advance: advance::AdvanceHandle,
    manipulator: manipulate::Manipulator,
    bone_handles: bone_handles::BoneHandles,
    builder: building::Builder,
    shelf: shelf::Shelf,
    reaching: reaching::Reaching,
}

/// What the parts of the viewport share in one frame.
struct Scene<'a> {
    ui: &'a Ui,
    view3d: &'a View3d,
    stage: &'a Stage,
    options: &'a Options,
    selected: &'a [Element],
    tier: Tier,
}

/// Never smaller than a small creature, so that an empty body can be framed too.
fn body_bounds(rig: &MonsterRig) -> Bounds {
    let bones = rig.bone_matrices();
    let meshes = &rig.lods().body(Tier::Far).meshes;
    let points = meshes
        .iter()
        .flat_map(|it| it.mesh.skinned(&bones))
        .filter(|point| point.length() < MAX_BODY_RADIUS);
    let least = Bounds::between(vec3(-0.3, 0.0, -0.3), vec3(0.3, 0.6, 0.3));
    Bounds::around(points).map_or(least, |bounds| bounds.union(least))
}

impl MonsterViewport {
    pub fn run(&mut self, command: Command) {
        self.options.run(command);
        if building::OTHER_TOOLS.contains(&command) {
            self.builder.tool = None;
        }
        if command == Command::Frame {
            self.wants_framing = true;
        }
        self.turn_camera(command);
    }

    fn turn_camera(&mut self, command: Command) {
        let Some(camera) = &mut self.camera else {
            return;
        };
        if let Some(flat) = FlatView::of(command) {
            if !camera.is_flat {
                self.perspective = Some(*camera);
            }
            flat.turn(camera);
        } else if command == Command::PerspectiveView && camera.is_flat {
            // Without a camera, the monster is framed afresh.
            self.camera = self.perspective;
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some(stage) = super::stage_or_notice(ui, view) else {
            return;
        };
        self.options.follow(view.playhead().is_posing);
        self.options.toolbar(ui, view);
        self.shelf.show(ui, view, stage, &mut self.builder.tool);
        let selected = stage.elements(view.selection());
        let mut camera = self.framed_camera(ui, stage, &selected);
        let mut view3d = View3d::new(ui, "Monster viewport", &mut camera, |ray| {
            element_under(&stage.rig, Tier::Far, ray).map(|(_, distance)| ray.at(distance))
        });
        self.camera = Some(camera);
        view3d.floor = Some(Floor {
            // A crowd is there to be timed, and spreads too far for one shadow.
            has_shadows: self.options.lod != Lod::Crowd,
            ..staging::floor(ui, &view3d, camera.pivot)
        });
        self.tier = match self.options.lod {
            Lod::Fixed(tier) => tier,
            Lod::SideBySide => Tier::Near,
            Lod::ByDistance | Lod::Crowd => {
                let distance = camera.eye().length();
                stage.monster().rig.lod.tier_at(distance, self.tier)
            }
        };

        let options = self.options;
        let scene = Scene {
            ui,
            view3d: &view3d,
            stage,
            options: &options,
            selected: &selected,
            tier: self.tier,
        };
        let mut batches = self.bodies.batches(&stage.rig, self.tier, Vec3::ZERO);
        batches.extend(self.crowd.show(&scene, &mut self.bodies));
        if !matches!(options.lod, Lod::SideBySide | Lod::Crowd) {
            self.trails.show(&scene, view);
            batches.extend(self.onion_skins(&scene, view));
            batches.push(self.contact.show(&scene, view));
            if let Some(attack) =
                contact::attack_in_focus(&scene, view).filter(|_| options.shows_escapes)
            {
                batches.push(
                    self.escapes
                        .show(&scene, view, attack, self.contact.dummy_at()),
                );
            }
            cues::show(&scene, view);
            self.tools(&scene, view);
        }

        let grid = staging::upright_grid(ui, &view3d);
        view3d.draw(ui, batches, grid, options.lod == Lod::Crowd);
        compass::show(ui, view, &view3d, Vec3::AXES);
        if stage.filed().is_none() {
            let at = view3d.response.rect.center_top() + vec2(0.0, 8.0);
            view3d.tag(
                ui,
                at,
                Align2::CENTER_TOP,
                "The file does not parse; this is the last version that did",
                tokens(ui).error,
            );
        }
    }

    /// The pointer goes to a limb's ring, the gizmo and the handles first, then to the dummy, then to picking.
    fn tools(&mut self, scene: &Scene<'_>, view: &mut View<'_>) {
        let marks = skeleton::paint(scene);
        let mut is_dragging = self.builder.show(scene, view);
        if self.builder.tool.is_none() {
            is_dragging = self.reaching.show(scene, view)
                || self.bone_handles.drag(scene, view)
                || self.manipulator.show(scene, view);
            bone_handles::paint(scene);
        }
        if !is_dragging {
            is_dragging = self.advance.show(scene, view) || self.contact.drag_dummy(scene, view);
        }
        if !is_dragging {
            skeleton::pick(scene, view, &marks);
        }
        model_drop::handle(scene, view, &marks);
        context_menu(scene, view);
        scene
            .view3d
            .hint(scene.ui, self.builder.hint().unwrap_or(hint(scene)));
    }

    fn framed_camera(&mut self, ui: &Ui, stage: &Stage, selected: &[Element]) -> Camera {
        let is_lineup = self.options.lod == Lod::SideBySide;
        if is_lineup != self.frames_lineup {
            self.frames_lineup = is_lineup;
            self.camera = None;
        }
        let wants_framing = std::mem::take(&mut self.wants_framing);
        let mut camera = self.camera.unwrap_or(Camera {
            yaw_radians: if is_lineup { 0.0 } else { -1.0 },
            pitch_radians: 0.26,
            ..Camera::default()
        });

        if self.camera.is_none() || wants_framing {
            let focus = match selected.last() {
                Some(&element) if wants_framing => stage.rig.frames(Placed { element, shape: 0 }),
                _ => None,
            };
            let body = body_bounds(&stage.rig);
            let covered = match selected.last() {
                Some(&Element::Attack(attack)) if wants_framing => flights::bounds(stage, attack),
                _ => None,
            };
            let bounds = match focus {
                _ if let Some(covered) = covered => body.union(covered),
                Some((_, frame)) => Bounds::centred(frame.w_axis.truncate(), Vec3::splat(0.9)),
                None if is_lineup => {
                    let to_last_copy = Vec3::X * 2.0 * crowd::spacing(&stage.rig);
                    body.union(body.map(|point| point + to_last_copy))
                }
                // Room for a raised weapon above, and for the dummy in front.
                None => Bounds {
                    max: (body.max + Vec3::Y * 0.5).max(Vec3::Z * 2.4),
                    ..body
                },
            };
            camera.frame(bounds, View3d::size_in(ui));
        }
        camera
    }

    fn onion_skins(&mut self, scene: &Scene<'_>, view: &View<'_>) -> Vec<Batch> {
        let mut batches = Vec::new();
        if !scene.options.shows_onion_skin {
            return batches;
        }
        let Some(reel) = scene.stage.reel() else {
            return batches;
        };

        let playhead = view.playhead();
        let gap = frames_to_micros(ONION_FRAMES, playhead.frames_per_second);
        let mut ghost = scene.stage.rig.clone();
        for (micros, color) in [
            (playhead.micros.saturating_sub(gap), hue::SKY),
            (playhead.micros + gap, hue::ORANGE),
        ] {
            reel.pose(&mut ghost, micros);
            let look = Look {
                tint: (view3d::rgb(color) * 2.0).extend(0.16),
                glow: 0.6,
                ..Look::default()
            };
            for batch in self.bodies.batches(&ghost, Tier::Mid, Vec3::ZERO) {
                batches.push(Batch {
                    pass: Pass::Glass,
                    look,
                    ..batch
                });
            }
        }
        batches
    }
}

fn context_menu(scene: &Scene<'_>, view: &mut View<'_>) {
    scene.view3d.context_menu(|ui| {
        let near = scene.selected.last().copied();
        let menu = ui.menu_button("Add", |ui| add_menu(ui, view, near));
        widgets::name(&menu.response, "Add here");
        ui.separator();
        widgets::command_items(ui, view, &Command::ON_SELECTION);
        ui.separator();
        let commands = [
            Command::Frame,
            Command::Rename,
            Command::Mirror,
            Command::PoseMode,
        ];
        widgets::command_items(ui, view, &commands);
    });
}

fn hint(scene: &Scene<'_>) -> &'static str {
    match scene.selected.last() {
        Some(Element::Joint(_)) if scene.options.poses && scene.stage.reel().is_some() => {
            "The gizmo keys this joint at the playhead"
        }
        Some(Element::Joint(_)) => {
            "The gizmo changes this joint's rest transform · Pose mode keys it instead"
        }
        _ if scene.options.poses => {
            "Drag a green ring and the limb follows · click a joint to turn it"
        }
        Some(Element::Attack(_)) => {
            "The gizmo aims the contact, a white handle resizes it, and the blue dot makes a lunge"
        }
        Some(Element::Collider(_)) => "Drag a white handle to resize the shape",
        _ if scene.view3d.lens.camera.is_flat => {
            "Click to select · Alt+drag to pan · 1 returns to perspective"
        }
        _ => "Click to select · Alt+drag to orbit · Space plays",
    }
}
