//! Boxes that can be searched by place, each with what it stands for.

use glam::{Vec2, Vec3};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use smallvec::SmallVec;

use super::space::Bounds;

/// How far within a box a point must be to count as inside.
pub(crate) const SKIN: f32 = 0.05;
/// A box that reaches farther from the origin is left out.
pub(crate) const MAX_REACH: f32 = 1e6;
/// Keeps a pile of boxes on one spot from costing the square of its size.
pub(crate) const MAX_NEAR: usize = 256;

pub(crate) fn is_usable(bounds: &Bounds) -> bool {
    let reach = bounds.min.abs().max(bounds.max.abs());
    reach.cmplt(Vec3::splat(MAX_REACH)).all()
}

pub(crate) fn is_well_within(point: Vec3, bounds: Bounds) -> bool {
    (point - bounds.min).min(bounds.max - point).min_element() >= SKIN
}

/// All that lies over and under a level area.
pub(crate) fn column(from: Vec2, to: Vec2) -> Bounds {
    Bounds::between(from.extend(-MAX_REACH), to.extend(MAX_REACH))
}

/// `None` for more than [`MAX_NEAR`]. Keeping the first ones instead would make a result depend on
/// the shape of a tree, and so on the edits that led to it.
pub(crate) fn unless_crowded<T>(found: impl Iterator<Item = T>) -> Option<SmallVec<[T; 8]>> {
    let found: SmallVec<_> = found.take(MAX_NEAR + 1).collect();
    (found.len() <= MAX_NEAR).then_some(found)
}

pub(crate) struct Boxes<T> {
    pub all: Vec<(Bounds, T)>,
    tree: Bvh,
}

impl<T> Boxes<T> {
    pub fn new(boxes: impl Iterator<Item = (Bounds, T)>) -> Self {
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

    /// What lies over and under a level area.
    pub fn column(&self, from: Vec2, to: Vec2) -> impl Iterator<Item = &(Bounds, T)> {
        self.touching(column(from, to))
    }
}
