//! What one frame's input acts on, and what the pointer is over.

use egui::{Pos2, Rect};
use glam::Vec3;
use ozforge_core::number::snap;
use ozforge_core::ozone::arranging::Lines;
use ozforge_core::ozone::{Item, World};
use ozforge_core::space::{to_file, to_view};
use ozforge_core::{FileId, ItemId};
use ozforge_viewport::Ray;
use ozforge_viewport::world::Scene;

use super::overlay;
use crate::view3d::View3d;

/// In a flat view, a click within this many points of an edge is on it.
const EDGE_REACH: f32 = 4.0;

pub(super) struct Stage<'a> {
    pub file: FileId,
    pub world: &'a World,
    pub scene: &'a Scene,
    pub view3d: &'a View3d,
    pub icons: &'a [overlay::Icon],
    pub selected: &'a [ItemId],
}

impl Stage<'_> {
    pub fn ray(&self, pointer: Pos2) -> Ray {
        self.view3d.ray(pointer).map(to_file)
    }

    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        self.view3d.project(to_view(point))
    }

    /// As they are shown, preview included.
    pub fn selected_items(&self) -> impl Iterator<Item = &Item> {
        self.selected
            .iter()
            .filter_map(|&id| Some(&**self.scene.item(id)?))
    }

    pub fn has_locked_selection(&self) -> bool {
        self.selected.iter().any(|&id| self.scene.is_locked(id))
    }

    /// As the file has them.
    pub fn selected_lines(&self) -> Lines {
        lines_of(self.world, self.selected)
    }

    /// The item under the pointer that is not among `passed`, and the point at which it would be held.
    pub fn pick(&self, pointer: Pos2, passed: &[ItemId]) -> Option<(ItemId, Vec3)> {
        let ray = self.ray(pointer);
        let is_offered = |id| !passed.contains(&id) && !self.scene.is_locked(id);
        if let Some(icon) = overlay::icon_among(self.icons, pointer, is_offered) {
            let distance = icon.marker.position.distance(ray.origin);
            return Some((icon.marker.id, ray.at(distance)));
        }
        let hit = if self.is_flat() {
            let reach = EDGE_REACH * self.view3d.lens.scale_at(Vec3::ZERO);
            self.scene.pick_through(ray, reach, passed)?
        } else {
            self.scene.pick(ray, passed)?
        };
        Some((hit.id, hit.point))
    }

    /// The nearest brush, model or terrain under the pointer; volumes are passed through.
    pub fn textured(&self, pointer: Pos2) -> Option<ozforge_viewport::world::Hit> {
        let mut passed = Vec::new();
        loop {
            let hit = self.scene.pick(self.ray(pointer), &passed)?;
            if self.scene.item(hit.id)?.corners().is_none() {
                return Some(hit);
            }
            passed.push(hit.id);
        }
    }

    /// The brushes that lie wholly in `area`, and the entities whose icons do.
    pub fn enclosed(&self, area: Rect) -> impl Iterator<Item = ItemId> {
        let holds = move |point: Vec3| self.project(point).is_some_and(|at| area.contains(at));
        let is_inside = move |item: &Item| match item.brush() {
            Some(brush) => brush.bounds().corners().into_iter().all(holds),
            None => item.location().is_some_and(holds),
        };
        self.scene
            .items()
            .filter(move |&(id, item)| !self.scene.is_locked(id) && is_inside(item))
            .map(|(id, _)| id)
    }
}

pub(super) fn lines_of(world: &World, ids: &[ItemId]) -> Lines {
    let entries = ids.iter().filter_map(|&id| world.entry(id));
    entries
        .map(|entry| (entry.id, entry.item.clone()))
        .collect()
}

/// On the grid along the surface, and at the surface's own height off it.
pub(super) fn snapped((point, normal): (Vec3, Vec3), grid: f32) -> Vec3 {
    let on_grid = point.map(|value| snap(value, grid.max(0.01)));
    let on_surface = point.map(|value| snap(value, 0.01));
    let is_along_normal = normal.abs().cmpgt(Vec3::splat(0.5));
    Vec3::select(is_along_normal, on_surface, on_grid)
}
