//! The handles that make the selected joints' bones longer or thicker.

use egui::{Color32, CursorIcon, Key, Pos2, Rect, Sense, StrokeKind, Vec2};
use glam::Vec3;
use ozforge_core::monster::{Element, Segment};
use ozforge_core::number::snap;
use ozforge_core::preview::Preview;

use super::Scene;
use crate::theme::hue;
use crate::{View, widgets};

const HANDLE_SIDE: f32 = 9.0;
const GRAB_RADIUS: f32 = 8.0;
/// On screen, a thickness handle stands at least this far from its bone.
const MIN_OFFSET: f32 = 12.0;
/// One drag multiplies a measure by no less and no more than these.
const FACTORS: [f32; 2] = [0.1, 10.0];

#[derive(Clone, Copy, PartialEq)]
enum Measure {
    Length,
    Thickness,
}

/// It slides along a line in the monster's space, and its distance from `base` is the measure.
#[derive(Clone, Copy)]
struct Handle {
    measure: Measure,
    base: Vec3,
    position: Vec3,
}

impl Handle {
    fn distance_at(&self, scene: &Scene<'_>, pointer: Pos2) -> Option<f32> {
        let axis = (self.position - self.base).try_normalize()?;
        scene.view3d.ray(pointer).along_line(self.base, axis)
    }
}

struct Drag {
    handle: Handle,
    /// How far from its base the handle was taken hold of.
    grip: f32,
    segments: Vec<Segment>,
}

impl Drag {
    fn preview(&self, scene: &Scene<'_>, pointer: Pos2) -> Option<Preview> {
        let pulled = self.handle.distance_at(scene, pointer)? - self.grip;
        let factor = 1.0 + pulled / self.handle.position.distance(self.handle.base);
        let step = if scene.options.gizmo.snaps { 0.1 } else { 0.01 };
        let factor = snap(factor, step).clamp(FACTORS[0], FACTORS[1]);
        scene.stage.preview(|monster| {
            for segment in &self.segments {
                match self.handle.measure {
                    Measure::Length => monster.stretch(segment, factor, 1.0),
                    Measure::Thickness => monster.stretch(segment, 1.0, factor),
                }
            }
        })
    }
}

#[derive(Default)]
pub(super) struct BoneHandles {
    drag: Option<Drag>,
}

impl BoneHandles {
    /// Returns whether it has the pointer.
    pub fn drag(&mut self, scene: &Scene<'_>, view: &mut View<'_>) -> bool {
        if let Some(pointer) = scene.view3d.drag_start() {
            self.drag = grab(scene, pointer);
        }
        let Some(drag) = self.drag.take() else {
            return false;
        };
        if scene.ui.input(|input| input.key_pressed(Key::Escape)) {
            view.preview(None);
            return true;
        }

        let pointer = scene.ui.pointer_latest_pos();
        let fresh = pointer.and_then(|pointer| drag.preview(scene, pointer));
        let latest = fresh.or(view.state.preview.clone());
        if scene.view3d.response.dragged() {
            self.drag = Some(drag);
            view.preview(latest);
        } else if let Some(preview) = latest {
            view.commit("Resize a bone", preview);
        }
        true
    }
}

pub(super) fn paint(scene: &Scene<'_>) {
    let Scene { ui, view3d, .. } = *scene;
    for handle in handles(scene).into_iter().flatten() {
        view3d.line(handle.base, handle.position, (1.5, hue::YELLOW));
        let Some(at) = view3d.project(handle.position) else {
            continue;
        };
        let rect = Rect::from_center_size(at, Vec2::splat(HANDLE_SIDE));
        let outline = (1.5, Color32::from_gray(20));
        view3d
            .painter
            .rect(rect, 1, hue::YELLOW, outline, StrokeKind::Outside);

        let label = match handle.measure {
            Measure::Length => "Bone length",
            Measure::Thickness => "Bone thickness",
        };
        let response = ui.interact(rect, ui.id().with(label), Sense::hover());
        widgets::name(&response, label);
        if !view3d.response.dragged() {
            response
                .on_hover_cursor(CursorIcon::Grab)
                .on_hover_text(label);
        }
    }
}

fn segment_of(scene: &Scene<'_>, element: Element) -> Option<Segment> {
    match element {
        Element::Joint(joint) => scene.stage.rig.segment_of(joint),
        _ => None,
    }
}

/// Those of the joint that was selected last.
fn handles(scene: &Scene<'_>) -> Option<[Handle; 2]> {
    if scene.options.poses || scene.stage.filed().is_none() {
        return None;
    }
    let segment = segment_of(scene, *scene.selected.last()?)?;
    let frame = scene.stage.rig.joint_matrices()[segment.joint];
    let start = frame.w_axis.truncate();
    let end = frame.transform_point3(segment.end);

    let lens = &scene.view3d.lens;
    let middle = start.lerp(end, 0.6);
    let across = (end - start).cross(middle - lens.eye).normalize_or(Vec3::Y);
    let radius = segment.radius * frame.x_axis.length();
    let offset = radius.max(MIN_OFFSET * lens.scale_at(middle));
    Some([
        Handle {
            measure: Measure::Length,
            base: start,
            position: end,
        },
        Handle {
            measure: Measure::Thickness,
            base: middle,
            position: middle + across * offset,
        },
    ])
}

fn grab(scene: &Scene<'_>, pointer: Pos2) -> Option<Drag> {
    let handle = handles(scene)?.into_iter().find(|handle| {
        let at = scene.view3d.project(handle.position);
        at.is_some_and(|at| at.distance(pointer) <= GRAB_RADIUS)
    })?;
    let selected = scene.selected.iter();
    Some(Drag {
        handle,
        grip: handle.distance_at(scene, pointer)?,
        segments: selected.filter_map(|&it| segment_of(scene, it)).collect(),
    })
}
