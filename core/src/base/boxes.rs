//! Boxes that can be searched by place, each with what it stands for.

use glam::{Vec2, Vec3};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use super::space::Bounds;

/// How far within a box a point must be to count as inside.
pub(crate) const SKIN: f32 = 0.05;
/// A box that reaches farther from the origin is left out.
const MAX_REACH: f32 = 1e6;
/// Keeps a pile of boxes on one spot from costing the square of its size.
const MAX_NEAR: usize = 256;

pub(crate) struct Boxes<T> {
    pub all: Vec<(Bounds, T)>,
    tree: Bvh,
}

impl<T> Boxes<T> {
    pub fn new(boxes: impl Iterator<Item = (Bounds, T)>) -> Self {
        let is_usable = |bounds: &Bounds| {
            let reach = bounds.min.abs().max(bounds.max.abs());
            reach.cmplt(Vec3::splat(MAX_REACH)).all()
        };
        let all: Vec<_> = boxes.filter(|(bounds, _)| is_usable(bounds)).collect();
        let leaves = all
            .iter()
            .map(|(bounds, _)| Aabb::new(bounds.min, bounds.max))
            .enumerate();
        Self {
            tree: Bvh::from_iter(BvhBuildStrategy::Binned, leaves),
            all,
        }
    }

    pub fn touching(&self, area: Bounds) -> impl Iterator<Item = &(Bounds, T)> {
        let area = Aabb::new(area.min, area.max);
        let leaves = self.tree.leaves(move |node| node.aabb().intersects(&area));
        leaves.map(|index| &self.all[index as usize])
    }

    /// Like [`Self::touching`], but at most [`MAX_NEAR`] boxes.
    pub fn near(&self, area: Bounds) -> impl Iterator<Item = &(Bounds, T)> {
        self.touching(area).take(MAX_NEAR)
    }

    /// Whether the point is well within a box.
    pub fn holds(&self, point: Vec3) -> bool {
        let mut near = self.near(Bounds::between(point, point));
        near.any(|(bounds, _)| (point - bounds.min).min(bounds.max - point).min_element() >= SKIN)
    }

    /// What lies over and under a level area.
    pub fn column(&self, from: Vec2, to: Vec2) -> impl Iterator<Item = &(Bounds, T)> {
        self.touching(Bounds::between(
            from.extend(-MAX_REACH),
            to.extend(MAX_REACH),
        ))
    }
}
