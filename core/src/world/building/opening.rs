//! Doorways, windows and holes.

use glam::Vec3;

use super::boxes::{SAME, is_same, spanning, spans};
use super::site::Standing;
use super::works::{Works, around};
use super::{Plan, Site};
use crate::base::number::snap;
use crate::base::space::Bounds;
use crate::base::{ItemId, Refusal};
use crate::refuse;
use crate::world::collision::overlap;

/// What stands behind a wall is part of it while it is no thicker than this many walls.
const MAX_LAYER: f32 = 2.0;

/// A point on a brush's face.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub brush: ItemId,
    pub point: Vec3,
    pub normal: Vec3,
}

impl Spot {
    pub fn axis(&self) -> usize {
        self.normal.abs().max_position()
    }

    pub fn is_on_a_wall(&self) -> bool {
        self.axis() != 2
    }
}

impl Site {
    /// The level of the floor in front of a wall, or else of the wall's foot.
    pub(super) fn foot_of(&self, spot: &Spot, wall: Bounds) -> f32 {
        let floor = self.floor_under(spot.point + spot.normal * 0.3);
        floor.unwrap_or(wall.min.z).max(wall.min.z)
    }

    /// A doorway of the usual size, or in a floor a hole. With `is_window`, a window. A `grid` of 0 does not snap.
    pub fn opening_at(&self, spot: &Spot, is_window: bool, grid: f32) -> Result<Plan, Refusal> {
        let solid = self.brush(spot.brush)?;
        solid.require_plain()?;
        let width = self.measures.door_width;

        let mut area = Bounds::between(spot.point, spot.point);
        for axis in (0..2).filter(|&axis| axis != spot.axis()) {
            // It slides along to stay whole near an end.
            let last_start = solid.bounds.max[axis] - width;
            let start = snap(spot.point[axis] - width / 2.0, grid.max(0.01));
            let start = start.min(last_start).max(solid.bounds.min[axis]);
            area = spanning(area, axis, start, start + width);
        }
        if spot.is_on_a_wall() {
            let foot = self.foot_of(spot, solid.bounds);
            let bottom = if is_window {
                foot + self.measures.sill_height
            } else {
                foot
            };
            let top = if is_window {
                bottom + self.measures.window_height
            } else {
                foot + self.measures.door_height
            };
            area = spanning(area, 2, bottom, top);
        }
        self.open(spot, solid, area)
    }

    /// The opening between the spot and another point on its face's plane.
    pub fn opening_to(&self, spot: &Spot, other: Vec3, grid: f32) -> Result<Plan, Refusal> {
        let solid = self.brush(spot.brush)?;
        solid.require_plain()?;
        let foot = self.foot_of(spot, solid.bounds);

        // Heights count from the floor, which may be off the grid, and an edge that is nearer than the grid wins.
        let snapped = |value: f32, axis: usize| {
            let origin = if axis == 2 { foot } else { 0.0 };
            let on_grid = origin + snap(value - origin, grid.max(0.01));
            let edges = [solid.bounds.min[axis], solid.bounds.max[axis]];
            let mut near_edges = edges
                .into_iter()
                .filter(|it| (it - value).abs() <= grid / 2.0);
            near_edges.next().unwrap_or(on_grid)
        };
        let mut area = Bounds::between(spot.point, spot.point);
        for axis in (0..3).filter(|&axis| axis != spot.axis()) {
            let from = snapped(spot.point[axis], axis);
            let to = snapped(other[axis], axis);
            if is_same(from, to) {
                refuse!("drag farther, to give the opening a width and a height");
            }
            area = spanning(area, axis, from, to);
        }

        // A sill that is only a step high was meant to be a doorway.
        if spot.is_on_a_wall() && area.min.z < foot + self.measures.sill_height - SAME {
            if area.max.z <= foot + SAME {
                refuse!("that is below the floor");
            }
            area.min.z = foot;
        }
        self.open(spot, solid, area)
    }

    /// `area` lies flat on the face.
    fn open(&self, spot: &Spot, solid: &Standing, area: Bounds) -> Result<Plan, Refusal> {
        let axis = spot.axis();
        let hole = spanning(area, axis, solid.bounds.min[axis], solid.bounds.max[axis]);
        let mut works = Works::on(self);
        works.cut_through(self.through_layers(hole, axis), axis)?;
        works.finish()
    }

    /// The hole, deepened through any walls that stand back to back with the one that it is in.
    pub(super) fn through_layers(&self, mut hole: Bounds, axis: usize) -> Bounds {
        let thickest = MAX_LAYER * self.measures.thickness;
        let is_layer = |standing: &&Standing, hole: Bounds| {
            let bounds = standing.bounds;
            let covers = (0..3).all(|other| other == axis || spans(bounds, hole, other));
            standing.is_plain()
                && covers
                && bounds.size()[axis] <= thickest
                && !spans(hole, bounds, axis)
        };
        while let Some(layer) = self
            .touching(around(hole))
            .into_iter()
            .find(|it| is_layer(it, hole))
        {
            let both = hole.union(layer.bounds);
            hole = spanning(hole, axis, both.min[axis], both.max[axis]);
        }
        hole
    }
}

impl Works<'_> {
    /// Cuts the boxes that lie within the hole's depth along `axis`. A wall that only meets them stays whole.
    pub(super) fn cut_through(&mut self, hole: Bounds, axis: usize) -> Result<(), Refusal> {
        let mut brushes = self.site.overlapping(hole);
        brushes.retain(|it| it.is_plain() && spans(hole, it.bounds, axis));
        if !brushes.iter().any(|it| overlap(it.bounds, hole).is_some()) {
            refuse!("there is nothing to cut there");
        }
        self.cut(&brushes, hole)
    }
}
