//! Which lines the rules of a world's contents need to look at, kept in step with its edits.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::twins;
use crate::base::ItemId;
use crate::format::ozone::flags::BACKDROP;
use crate::format::ozone::{Changes, Entry, Item, World, line_key};

#[derive(Clone, Default)]
pub(super) struct Suspects {
    pub trapped: FxHashSet<ItemId>,
    pub backdrops: FxHashSet<ItemId>,
    by_slot: BTreeMap<usize, FxHashSet<ItemId>>,
    by_fingerprint: FxHashMap<u64, SmallVec<[ItemId; 2]>>,
    /// The fingerprints of more than one line.
    shared: FxHashSet<u64>,
}

/// The highest slot of the tileset that the line names, or 0.
pub(super) fn slot_of(item: &Item) -> usize {
    let slot = item.get(line_key::SLOT).max(item.get(line_key::TEX_SLOT));
    usize::try_from(slot).unwrap_or(0)
}

impl Suspects {
    pub fn of(world: &World) -> Self {
        let mut suspects = Self::default();
        suspects.by_fingerprint.reserve(world.entries().len());
        for entry in world.entries() {
            suspects.add(entry);
        }
        suspects
    }

    pub fn follow(&mut self, changes: &Changes<'_>) -> bool {
        for entry in &changes.gone {
            self.remove(entry);
        }
        for entry in &changes.come {
            self.add(entry);
        }
        true
    }

    fn add(&mut self, entry: &Entry) {
        let mut traps = Vec::new();
        entry.traps(b"", &mut traps);
        if !traps.is_empty() {
            self.trapped.insert(entry.id);
        }
        if entry.item.get(line_key::FLAGS) & BACKDROP != 0 {
            self.backdrops.insert(entry.id);
        }
        if let slot @ 1.. = slot_of(&entry.item) {
            self.by_slot.entry(slot).or_default().insert(entry.id);
        }
        if let Some(fingerprint) = twins::fingerprint(&entry.item) {
            let alike = self.by_fingerprint.entry(fingerprint).or_default();
            alike.push(entry.id);
            if alike.len() > 1 {
                self.shared.insert(fingerprint);
            }
        }
    }

    fn remove(&mut self, entry: &Entry) {
        self.trapped.remove(&entry.id);
        self.backdrops.remove(&entry.id);
        if let Some(users) = self.by_slot.get_mut(&slot_of(&entry.item)) {
            users.remove(&entry.id);
        }
        if let Some(fingerprint) = twins::fingerprint(&entry.item)
            && let Some(alike) = self.by_fingerprint.get_mut(&fingerprint)
        {
            alike.retain(|id| *id != entry.id);
            if alike.len() < 2 {
                self.shared.remove(&fingerprint);
            }
            if alike.is_empty() {
                self.by_fingerprint.remove(&fingerprint);
            }
        }
    }

    /// The lines that share a fingerprint with another.
    pub fn alike(&self) -> impl Iterator<Item = &ItemId> {
        self.shared.iter().flat_map(|it| &self.by_fingerprint[it])
    }

    pub fn with_slot_over(&self, count: usize) -> impl Iterator<Item = &ItemId> {
        self.by_slot.range(count + 1..).flat_map(|(_, users)| users)
    }
}
