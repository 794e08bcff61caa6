//! Dragging a limb out of the body, and dropping a piece or a material on it.

use egui::{CursorIcon, DragAndDrop, Key, Pos2};
use glam::Vec3;
use ozforge_core::Target;
use ozforge_core::monster::{Element, Growth, MonsterRig, Physique, Piece, Site};
use ozforge_viewport::monster::element_under;

use super::{Scene, shelf};
use crate::monster::dropping;
use crate::{Command, View};

/// The commands that put the growing tool down.
pub(super) const OTHER_TOOLS: [Command; 5] = [
    Command::Deselect,
    Command::MoveTool,
    Command::RotateTool,
    Command::ScaleTool,
    Command::PoseMode,
];

/// A piece that misses the body still goes on a joint that is this near on screen.
const JOINT_REACH: f32 = 14.0;
/// Limbs in the middle are drawn in the plane between left and right, unless that is seen more edge-on than this.
const MIN_FACING: f32 = 0.35;

/// The body as it was when a drag began, since the stage shows the drag's preview.
struct Before {
    posed: MonsterRig,
    physique: Physique,
}

impl Before {
    fn of(scene: &Scene<'_>) -> Self {
        Self {
            posed: scene.stage.rig.clone(),
            physique: Physique::of(&scene.stage.rig),
        }
    }

    fn site_under(&self, scene: &Scene<'_>, pointer: Pos2) -> Option<Site> {
        let ray = scene.view3d.ray(pointer);
        let (element, distance) = element_under(&self.posed, scene.tier, ray)?;
        self.physique
            .site_at(&self.posed, element, ray.at(distance))
    }

    fn joint_near(&self, scene: &Scene<'_>, pointer: Pos2) -> Option<Site> {
        let frames = self.posed.joint_matrices().iter().enumerate();
        let distances = frames.filter_map(|(joint, frame)| {
            let at = scene.view3d.project(frame.w_axis.truncate())?;
            Some((joint, at.distance(pointer)))
        });
        let (joint, distance) = distances.min_by(|a, b| a.1.total_cmp(&b.1))?;
        (distance <= JOINT_REACH).then(|| Site::on(joint))
    }
}

struct Growing {
    growth: Growth,
    physique: Physique,
    site: Site,
    end: Vec3,
}

impl Growing {
    /// The point that the pointer means: level with the limb's start as the camera sees it, and never under the floor.
    fn end_at(&self, scene: &Scene<'_>, pointer: Pos2) -> Option<Vec3> {
        let ray = scene.view3d.ray(pointer);
        let start = self.site.point?;
        let [_, _, forward] = scene.view3d.lens.axes();
        let is_central = self.physique.grows_in_the_middle(self.growth, &self.site);
        let end = if is_central && forward.x.abs() > MIN_FACING {
            ray.meet_plane(Vec3::ZERO, Vec3::X)?
        } else {
            ray.meet_plane(start, forward)?
        };
        if end.y >= 0.0 {
            return Some(end);
        }
        ray.meet_plane(Vec3::ZERO, Vec3::Y)
    }
}

#[derive(Default)]
pub(super) struct Builder {
    /// What a drag on the body grows.
    pub tool: Option<Growth>,
    growing: Option<Growing>,
    /// While something is held over the viewport.
    hovered: Option<Before>,
}

impl Builder {
    pub fn hint(&self) -> Option<&'static str> {
        Some(match self.tool? {
            Growth::Leg => {
                "Drag from the body to where the foot should stand · Esc puts the tool down"
            }
            _ => "Drag from the body to where the tip should be · Esc puts the tool down",
        })
    }

    /// Returns whether it has the pointer.
    pub fn show(&mut self, scene: &Scene<'_>, view: &mut View<'_>) -> bool {
        if scene.stage.filed().is_none() {
            return false;
        }
        self.take_drops(scene, view);
        if let Some(growth) = self.tool {
            if scene.view3d.response.hovered() {
                scene.ui.set_cursor_icon(CursorIcon::Crosshair);
            }
            if let Some(pointer) = scene.view3d.drag_start() {
                self.begin(scene, view, growth, pointer);
            }
        }
        let is_growing = self.growing.is_some();
        self.follow(scene, view);
        is_growing
    }

    fn begin(&mut self, scene: &Scene<'_>, view: &mut View<'_>, growth: Growth, pointer: Pos2) {
        let before = Before::of(scene);
        let Some(site) = before.site_under(scene, pointer) else {
            return;
        };
        shelf::show_rest(view);
        self.growing = Some(Growing {
            growth,
            physique: before.physique,
            site,
            end: site.point.unwrap_or_default(),
        });
    }

    /// Previews the limb while the drag lasts, adds it on release, and drops it on Esc.
    fn follow(&mut self, scene: &Scene<'_>, view: &mut View<'_>) {
        let Some(mut drag) = self.growing.take() else {
            return;
        };
        if self.tool.is_none() || scene.ui.input(|input| input.key_pressed(Key::Escape)) {
            return view.preview(None);
        }
        let pointer = scene.ui.pointer_latest_pos();
        if let Some(end) = pointer.and_then(|pointer| drag.end_at(scene, pointer)) {
            drag.end = end;
        }

        if scene.view3d.response.dragged() {
            view.preview(scene.stage.preview(|monster| {
                // A refusal shows as no limb, and is explained on release.
                _ = drag
                    .physique
                    .grow(monster, drag.growth, &drag.site, drag.end);
            }));
            self.growing = Some(drag);
            return;
        }
        view.change_monster(format!("Grow {}", drag.growth.name()), move |monster| {
            drag.physique
                .grow(monster, drag.growth, &drag.site, drag.end)
                .map(Some)
        });
        view.preview(None);
    }

    fn take_drops(&mut self, scene: &Scene<'_>, view: &mut View<'_>) {
        let response = &scene.view3d.response;
        let piece = response.dnd_hover_payload::<Piece>();
        let row = response.dnd_hover_payload::<Target>();
        let material = row.and_then(|it| match scene.stage.element(*it)? {
            Element::Material(material) => Some(material),
            _ => None,
        });
        let is_held = piece.is_some() || material.is_some();
        let Some(pointer) = scene.ui.pointer_latest_pos().filter(|_| is_held) else {
            if self.hovered.take().is_some() {
                view.preview(None);
            }
            return;
        };

        let before = self.hovered.take().unwrap_or_else(|| Before::of(scene));
        let site = before.site_under(scene, pointer);
        let site = site.or_else(|| before.joint_near(scene, pointer));
        let part = site.and_then(|site| site.part).map(Element::Part);
        if !scene.ui.input(|input| input.pointer.any_released()) {
            view.preview(
                scene
                    .stage
                    .preview(|monster| match (&piece, material, part) {
                        (Some(piece), ..) if site.is_some() => {
                            _ = before.physique.attach(monster, **piece, site)
                        }
                        (_, Some(material), Some(part)) => _ = monster.paint(&[part], material),
                        _ => {}
                    }),
            );
            self.hovered = Some(before);
            return;
        }

        DragAndDrop::clear_payload(scene.ui.ctx());
        if let (Some(piece), Some(site)) = (piece, site) {
            dropping::attach(view, *piece, vec![site]);
        } else if let (Some(material), Some(part)) = (material, part) {
            dropping::drop_element(view, scene.stage, Element::Material(material), part);
        }
        view.preview(None);
    }
}
