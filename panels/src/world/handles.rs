//! The handles that resize and turn the selection.

use egui::{Color32, CursorIcon, Pos2, Rect, Sense, Ui, Vec2};
use egui_phosphor::regular as icon;
use glam::Vec3;
use ozforge_core::ozone::{Item, Kind};
use ozforge_core::space::{Bounds, to_view};
use ozforge_viewport::world::Face;

use super::stage::Stage;
use crate::theme::{AXES, hue};
use crate::view3d::View3d;
use crate::widgets;

const HANDLE_RADIUS: f32 = 6.0;
/// How far outside its face a handle stands, so that the six never pile up on a small box.
const HANDLE_STALK: f32 = 20.0;
/// More selected items than this turn only by key.
const MAX_TURNED: usize = 2000;

fn handle_position(view: &View3d, bounds: Bounds, face: Face) -> Vec3 {
    let centre = face.centre(bounds);
    to_view(centre + face.outward() * HANDLE_STALK * view.lens.scale_at(to_view(centre)))
}

/// Those that can be pulled: a flat view has no use for the two that point along it.
fn faces(view: &View3d) -> impl Iterator<Item = Face> {
    let is_end_on = |face: &Face| {
        let seen = view.lens.view.transform_vector3(to_view(face.outward()));
        seen.z.abs() > 0.99
    };
    Face::all().filter(move |face| !(view.lens.camera.is_flat && is_end_on(face)))
}

pub(super) fn handle_at(view: &View3d, bounds: Bounds, pointer: Pos2) -> Option<Face> {
    let distances = faces(view).filter_map(|face| {
        let at = view.project(handle_position(view, bounds, face))?;
        Some((at.distance(pointer), face))
    });
    distances
        .filter(|&(distance, _)| distance <= HANDLE_RADIUS + 3.0)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, face)| face)
}

fn paint_face_handles(ui: &Ui, view: &View3d, bounds: Bounds) {
    let pointed = view
        .response
        .hover_pos()
        .and_then(|pointer| handle_at(view, bounds, pointer));
    for face in faces(view) {
        let tip = handle_position(view, bounds, face);
        let color = AXES[face.axis];
        let Some(at) = view.project(tip) else {
            continue;
        };
        view.line(to_view(face.centre(bounds)), tip, (1.5, color));
        let growth = if pointed == Some(face) { 1.5 } else { 0.0 };
        view.painter
            .circle(at, HANDLE_RADIUS + growth, color, (1.5, Color32::WHITE));

        let area = Rect::from_center_size(at, Vec2::splat(2.0 * HANDLE_RADIUS));
        let spot = ui.interact(area, ui.id().with(face), Sense::hover());
        let sign = if face.is_max { '+' } else { '-' };
        let axis = ['X', 'Y', 'Z'][face.axis];
        widgets::name(&spot, format!("Handle {sign}{axis}"));
    }
    if pointed.is_some() {
        ui.set_cursor_icon(CursorIcon::Grab);
    }
}

fn paint_turn_handle(ui: &Ui, view: &View3d, at: Pos2) {
    let painter = &view.painter;
    painter.circle(at, HANDLE_RADIUS + 3.0, hue::YELLOW, (1.0, Color32::BLACK));
    widgets::paint_icon(painter, at, icon::ARROWS_CLOCKWISE, 12.0, Color32::BLACK);

    let area = Rect::from_center_size(at, Vec2::splat(3.0 * HANDLE_RADIUS));
    let spot = ui.interact(area, ui.id().with("turn"), Sense::hover());
    widgets::name(&spot, "Turn handle");
    let pointer = view.response.hover_pos();
    if pointer.is_some_and(|pointer| area.contains(pointer)) {
        ui.set_cursor_icon(CursorIcon::Grab);
    }
}

fn has_facing(item: &Item) -> bool {
    use Kind::{Door, PlayerStart, SkeletalMesh, SpotLight, StaticMesh};
    const FACING_KINDS: [Kind; 5] = [StaticMesh, SkeletalMesh, Door, PlayerStart, SpotLight];
    item.brush().is_some() || item.kind().is_some_and(|kind| FACING_KINDS.contains(&kind))
}

impl Stage<'_> {
    /// The point that the selection turns about, and where its handle is.
    pub fn turning(&self) -> Option<(Vec3, Pos2)> {
        let can_turn = match self.selected.len() {
            0 => false,
            1 => self.selected_items().all(has_facing),
            count => count <= MAX_TURNED,
        };
        let is_from_above = self.view3d.lens.camera.pitch_radians.abs() > 0.05;
        if !can_turn || !is_from_above {
            return None;
        }

        let pivot = Bounds::around(self.selected_items().filter_map(Item::location))?.centre();
        let all = self
            .selected
            .iter()
            .filter_map(|&id| self.scene.bounds_of(id))
            .reduce(Bounds::union)?;
        let corner = all.max.with_z(pivot.z)
            + Vec3::ONE.with_z(0.0) * HANDLE_STALK * self.view3d.lens.scale_at(to_view(pivot));
        Some((pivot, self.project(corner)?))
    }

    pub fn paint_handles(&self, ui: &Ui) {
        if let Some((_, bounds)) = self.resizable() {
            paint_face_handles(ui, self.view3d, bounds);
        }
        if let Some((_, at)) = self.turning() {
            paint_turn_handle(ui, self.view3d, at);
        }
    }
}
