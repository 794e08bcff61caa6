//! Values of items, found by id or by place, that can come and go one at a time.

use glam::Vec3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use rustc_hash::FxHashMap;

use super::ItemId;
use super::boxes::MAX_REACH;
use super::space::Bounds;

#[derive(Clone)]
pub(crate) struct BoxMap<T> {
    slots: Vec<Option<(ItemId, T)>>,
    slot_of: FxHashMap<ItemId, u32>,
    /// The slots that are empty.
    free: Vec<u32>,
    tree: Bvh,
}

/// The tree cannot hold a box of any size, so one that is too large is cut down.
fn aabb_of(bounds: Bounds) -> Aabb {
    let reach = Vec3::splat(MAX_REACH);
    if bounds.min.is_nan() || bounds.max.is_nan() {
        return Aabb::new(-reach, reach);
    }
    Aabb::new(
        bounds.min.clamp(-reach, reach),
        bounds.max.clamp(-reach, reach),
    )
}

impl<T> BoxMap<T> {
    pub fn new(items: impl Iterator<Item = (ItemId, Bounds, T)>) -> Self {
        let mut slots = Vec::new();
        let mut leaves = Vec::new();
        for (id, bounds, value) in items {
            leaves.push((slots.len(), aabb_of(bounds)));
            slots.push(Some((id, value)));
        }
        let ids = slots.iter().flatten().map(|(id, _)| *id);
        let mut slot_of = FxHashMap::default();
        slot_of.reserve(slots.len());
        slot_of.extend(ids.zip(0..));
        Self {
            slot_of,
            slots,
            free: Vec::new(),
            tree: Bvh::from_iter(BvhBuildStrategy::Binned, leaves),
        }
    }

    pub fn insert(&mut self, id: ItemId, bounds: Bounds, value: T) {
        self.remove(id);
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        self.slots[slot as usize] = Some((id, value));
        self.slot_of.insert(id, slot);
        self.tree.insert(aabb_of(bounds), slot);
    }

    pub fn remove(&mut self, id: ItemId) -> Option<T> {
        let slot = self.slot_of.remove(&id)?;
        self.tree.remove(slot);
        self.free.push(slot);
        Some(self.slots[slot as usize].take()?.1)
    }

    pub fn get(&self, id: ItemId) -> Option<&T> {
        let slot = *self.slot_of.get(&id)?;
        Some(&self.slots[slot as usize].as_ref()?.1)
    }

    pub fn len(&self) -> usize {
        self.slot_of.len()
    }

    /// In no particular order.
    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.slots.iter().flatten().map(|(_, value)| value)
    }

    /// In no particular order.
    pub fn touching(&self, area: Bounds) -> impl Iterator<Item = (ItemId, &T)> {
        let area = aabb_of(area);
        let leaves = self.tree.leaves(move |node| node.aabb().intersects(&area));
        leaves.filter_map(|slot| {
            let (id, value) = self.slots[slot as usize].as_ref()?;
            Some((*id, value))
        })
    }
}
