//! A world's solid boxes after carving, searchable by place and kept in step with its edits.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::carving::{self, Gain, Pieces};
use super::collision::{MAX_PIECES, intersection, overlap};
use crate::base::ItemId;
use crate::base::box_map::BoxMap;
use crate::base::boxes::{is_usable, is_well_within, unless_crowded};
use crate::base::space::Bounds;
use crate::format::ozone::{Changes, Item, World, line_key};

/// Carving is followed for this many cuts in a world. Crossing cutters could otherwise fill the memory.
pub(crate) const MAX_CUTS: usize = 2_000_000;

/// What a line does to the collision.
enum Effect {
    Adds(Bounds),
    Cuts(Bounds),
    /// Keeps only what is inside.
    Clips(Bounds),
}

impl Effect {
    fn of(item: &Item) -> Option<Self> {
        if let Some(cube) = item.stray_cube() {
            return Some(Self::Adds(cube));
        }
        let bounds = item.collision_box()?;
        match item.get(line_key::OP).as_deref() {
            Some("sub" | "deresc") => is_usable(&bounds).then_some(Self::Cuts(bounds)),
            Some("intersect") => Some(Self::Clips(bounds)),
            _ => Some(Self::Adds(bounds)),
        }
    }
}

impl Changes<'_> {
    /// Whether an `intersect` changed, which reaches every solid before it.
    pub(crate) fn has_clip(&self) -> bool {
        let mut effects = self.both().map(|entry| Effect::of(&entry.item));
        effects.any(|effect| matches!(effect, Some(Effect::Clips(_))))
    }
}

/// What is solid of one line.
#[derive(Clone)]
struct Solid {
    whole: Bounds,
    carved: Option<Arc<Carved>>,
}

struct Carved {
    pieces: Pieces,
    /// What each cutter gained in this solid.
    gains: Vec<(ItemId, Gain)>,
    /// Of the pieces that are within reach, or 0 if that is lower.
    lowest: f32,
}

impl Solid {
    fn pieces(&self) -> &[Bounds] {
        match &self.carved {
            Some(carved) => &carved.pieces.all,
            None => std::slice::from_ref(&self.whole),
        }
    }

    fn touching(&self, area: Bounds) -> impl Iterator<Item = Bounds> {
        let levels = self.carved.as_ref().map_or(&[][..], |it| &it.pieces.levels);
        carving::touching(self.pieces(), levels, area)
    }
}

fn lowest_of(pieces: &[Bounds]) -> f32 {
    let sunken = pieces.iter().filter(|it| it.min.z < 0.0 && is_usable(it));
    sunken.map(|it| it.min.z).fold(0.0, f32::min)
}

/// The `sub` lines, and what they have done so far.
#[derive(Clone)]
struct Carver {
    cutters: BoxMap<Bounds>,
    gains: FxHashMap<ItemId, Gain>,
    cut_count: usize,
    /// See [`Solids::is_limited`].
    is_limited: bool,
}

impl Carver {
    fn carve(&mut self, world: &World, id: ItemId, whole: Bounds) -> Solid {
        let uncut = Solid {
            whole,
            carved: None,
        };
        if self.cutters.len() == 0 || self.cut_count >= MAX_CUTS {
            return uncut;
        }
        let place = world.place_of(id);
        let mut later: Vec<_> = self
            .cutters
            .touching(whole)
            .map(|(cutter, &bounds)| (world.place_of(cutter), cutter, bounds))
            .filter(|&(cutter_place, ..)| cutter_place > place)
            .collect();
        if later.is_empty() {
            return uncut;
        }
        later.sort_unstable_by_key(|&(place, ..)| place);

        let (ids, cutters): (Vec<ItemId>, Vec<Bounds>) = later
            .into_iter()
            .map(|(_, id, bounds)| (id, bounds))
            .unzip();
        let so_far = |id| self.gains.get(id).copied().unwrap_or_default();
        let mut totals: Vec<Gain> = ids.iter().map(so_far).collect();
        let pieces = carving::carve(whole, &cutters, &mut totals, MAX_CUTS - self.cut_count);
        self.cut_count += pieces.cut_count;
        self.is_limited |= self.cut_count >= MAX_CUTS;

        let mut gains = Vec::new();
        for (id, total) in ids.into_iter().zip(totals) {
            self.is_limited |= total.gross > MAX_PIECES;
            let before = self.gains.insert(id, total).unwrap_or_default();
            let own = Gain {
                net: total.net - before.net,
                gross: total.gross - before.gross,
            };
            gains.push((id, own));
        }
        let carved = Carved {
            lowest: lowest_of(&pieces.all),
            pieces,
            gains,
        };
        Solid {
            whole,
            carved: Some(Arc::new(carved)),
        }
    }

    /// Takes back what was counted for a solid.
    fn forget(&mut self, solid: &Solid) {
        let Some(carved) = &solid.carved else { return };
        self.cut_count -= carved.pieces.cut_count;
        for (id, own) in &carved.gains {
            if let Some(total) = self.gains.get_mut(id) {
                total.net -= own.net;
                total.gross -= own.gross;
            }
        }
    }
}

#[derive(Clone)]
pub(crate) struct Solids {
    by_line: BoxMap<Solid>,
    carver: Carver,
    /// The `intersect` lines in file order, each with what it and all later ones keep.
    clips: Vec<(ItemId, Bounds)>,
}

impl World {
    pub(crate) fn solids(&self) -> Arc<Solids> {
        self.memory.recall(
            self,
            || Solids::of(self),
            |solids, changes| solids.follow(self, changes),
        )
    }
}

/// What the later `intersect` lines leave of a line's box.
fn clipped(
    clips: &[(ItemId, Bounds)],
    world: &World,
    id: ItemId,
    bounds: Bounds,
) -> Option<Bounds> {
    let earlier = clips.partition_point(|&(clip, _)| world.place_of(clip) < world.place_of(id));
    match clips.get(earlier) {
        Some(&(_, kept)) => overlap(kept, bounds),
        None => Some(bounds),
    }
}

impl Solids {
    fn of(world: &World) -> Self {
        let mut added = Vec::new();
        let mut cutters = Vec::new();
        let mut clips = Vec::new();
        for entry in world.entries() {
            match Effect::of(&entry.item) {
                Some(Effect::Adds(bounds)) => added.push((entry.id, bounds)),
                Some(Effect::Cuts(bounds)) => cutters.push((entry.id, bounds, bounds)),
                Some(Effect::Clips(bounds)) => clips.push((entry.id, bounds)),
                None => {}
            }
        }
        for index in (1..clips.len()).rev() {
            clips[index - 1].1 = intersection(clips[index - 1].1, clips[index].1);
        }

        let mut carver = Carver {
            cutters: BoxMap::new(cutters.into_iter()),
            gains: FxHashMap::default(),
            cut_count: 0,
            is_limited: false,
        };
        let by_line = BoxMap::new(added.into_iter().filter_map(|(id, bounds)| {
            let whole = clipped(&clips, world, id, bounds)?;
            Some((id, whole, carver.carve(world, id, whole)))
        }));
        Self {
            by_line,
            carver,
            clips,
        }
    }

    /// Carves again the solids that changed, and those that a changed `sub` reaches.
    fn follow(&mut self, world: &World, changes: &Changes<'_>) -> bool {
        if self.is_limited() || changes.has_clip() {
            return false;
        }

        let mut reached = FxHashSet::default();
        for entry in changes.both() {
            if let Some(Effect::Cuts(bounds)) = Effect::of(&entry.item) {
                reached.extend(self.by_line.touching(bounds).map(|(id, _)| id));
            }
        }
        reached.extend(changes.both().map(|entry| entry.id));
        for &id in &reached {
            if let Some(solid) = self.by_line.remove(id) {
                self.carver.forget(&solid);
            }
        }

        for entry in &changes.gone {
            self.carver.cutters.remove(entry.id);
            self.carver.gains.remove(&entry.id);
        }
        for entry in &changes.come {
            if let Some(Effect::Cuts(bounds)) = Effect::of(&entry.item) {
                self.carver.cutters.insert(entry.id, bounds, bounds);
            }
        }

        for entry in world.in_file_order(&reached) {
            if let Some(Effect::Adds(bounds)) = Effect::of(&entry.item)
                && let Some(whole) = clipped(&self.clips, world, entry.id, bounds)
            {
                let solid = self.carver.carve(world, entry.id, whole);
                self.by_line.insert(entry.id, whole, solid);
            }
        }
        !self.is_limited()
    }

    /// Whether carving may have stopped at a limit. A change can then have effects far from itself.
    pub fn is_limited(&self) -> bool {
        self.carver.is_limited
    }

    /// Whether carving stopped at [`MAX_CUTS`].
    pub fn is_unfinished(&self) -> bool {
        self.carver.cut_count >= MAX_CUTS
    }

    /// How many boxes each `sub` adds.
    pub(super) fn gains(&self) -> impl Iterator<Item = (ItemId, isize)> {
        self.carver.gains.iter().map(|(&id, gain)| (id, gain.net))
    }

    pub(super) fn of_line(&self, id: ItemId) -> &[Bounds] {
        self.by_line.get(id).map_or(&[], Solid::pieces)
    }

    /// The height of the lowest bottom, or 0 if that is lower.
    pub fn lowest(&self) -> f32 {
        let lowest = |solid: &Solid| match &solid.carved {
            Some(carved) => carved.lowest,
            None => lowest_of(solid.pieces()),
        };
        self.by_line.values().map(lowest).fold(0.0, f32::min)
    }

    /// In no particular order.
    pub fn touching(&self, area: Bounds) -> impl Iterator<Item = Bounds> {
        let solids = self.by_line.touching(area);
        solids
            .flat_map(move |(_, solid)| solid.touching(area))
            .filter(is_usable)
    }

    /// Like [`Self::touching`], but nothing in a crowded place.
    pub fn near(&self, area: Bounds) -> SmallVec<[Bounds; 8]> {
        unless_crowded(self.touching(area)).unwrap_or_default()
    }

    /// Whether the point is well within a solid. A crowded place counts as one.
    pub fn holds(&self, point: Vec3) -> bool {
        let near = unless_crowded(self.touching(Bounds::between(point, point)));
        near.is_none_or(|near| near.iter().any(|&solid| is_well_within(point, solid)))
    }
}
