//! Which brushes have a problem with their neighbours. After an edit, only those near it are tested again.

use glam::Vec3Swizzles;
use rustc_hash::FxHashSet;

use super::brushes::{Brushes, Shapes};
use super::headroom::Headroom;
use super::passage;
use crate::base::ItemId;
use crate::base::boxes::column;
use crate::base::space::Bounds;
use crate::format::ozone::{Changes, Entry, World};
use crate::format::settings::Player;
use crate::schema::Problem;
use crate::world::solids::Solids;

/// No rule of a brush looks farther than this from the brush's own box.
const REACH: f32 = 7.0;
/// Once the changes have this many neighbours for each brush of the world, testing all is quicker.
const MAX_VISITS_A_BRUSH: usize = 16;

/// What the rules of place look at.
#[derive(Clone, Copy)]
pub(super) struct Grounds<'a> {
    pub world: &'a World,
    pub solids: &'a Solids,
    pub player: Player,
}

/// It holds for one player, so the report drops it when the settings change.
#[derive(Clone)]
pub(super) struct Survey {
    pub brushes: Brushes,
    headroom: Headroom,
    /// Only ids are kept, since a problem's place in the text moves with every edit above it.
    flickering: FxHashSet<ItemId>,
    awkward: FxHashSet<ItemId>,
    /// See [`Solids::is_limited`].
    was_limited: bool,
}

fn widened(area: Bounds, margin: f32) -> Bounds {
    Bounds {
        min: area.min - margin,
        max: area.max + margin,
    }
}

impl Survey {
    pub fn of(grounds: Grounds<'_>) -> Self {
        let mut survey = Self {
            brushes: Brushes::of(grounds.world),
            headroom: Headroom::default(),
            flickering: FxHashSet::default(),
            awkward: FxHashSet::default(),
            was_limited: grounds.solids.is_limited(),
        };
        for entry in grounds.world.entries() {
            survey.test(grounds, entry);
            survey.headroom.review(&survey.brushes, entry.id);
        }
        survey.headroom.settle(grounds.world, &survey.brushes);
        survey
    }

    pub fn follow(&mut self, grounds: Grounds<'_>, changes: &Changes<'_>) -> bool {
        if self.was_limited || grounds.solids.is_limited() || changes.has_clip() {
            return false;
        }
        for entry in &changes.gone {
            self.brushes.remove(entry.id);
        }
        for entry in &changes.come {
            self.brushes.add(entry);
        }

        let extent_of = |entry: &Entry| Some(Shapes::of(&entry.item)?.extent);
        let mut changed: Vec<Bounds> = changes.both().filter_map(extent_of).collect();
        let columns = changed.iter().map(|it| column(it.min.xy(), it.max.xy()));
        let Some(over_or_under) = self.touching(columns.map(|it| widened(it, 1.0))) else {
            return false;
        };

        // A cut runs on through the whole of each solid that it reaches.
        let cutters = changes.both().filter(|entry| entry.item.carves());
        let Some(cut) = self.touching(cutters.filter_map(extent_of)) else {
            return false;
        };
        changed.extend(
            cut.iter()
                .filter_map(|&id| Some(self.brushes.all.get(id)?.extent)),
        );
        let Some(near) = self.touching(changed.iter().map(|&it| widened(it, REACH))) else {
            return false;
        };

        let changed_ids = || changes.both().map(|entry| entry.id);
        for id in near.into_iter().chain(changed_ids()) {
            self.flickering.remove(&id);
            self.awkward.remove(&id);
            if let Some(entry) = grounds.world.entry(id) {
                self.test(grounds, entry);
            }
        }
        for id in over_or_under.into_iter().chain(changed_ids()) {
            self.headroom.review(&self.brushes, id);
        }
        self.headroom.settle(grounds.world, &self.brushes);
        true
    }

    /// The brushes that touch any of the areas, unless finding them takes too long.
    fn touching(&self, areas: impl Iterator<Item = Bounds>) -> Option<FxHashSet<ItemId>> {
        let all = &self.brushes.all;
        let mut visits = areas.flat_map(|area| all.touching(area)).map(|(id, _)| id);
        let found = visits
            .by_ref()
            .take(MAX_VISITS_A_BRUSH * all.len())
            .collect();
        visits.next().is_none().then_some(found)
    }

    fn test(&mut self, grounds: Grounds<'_>, entry: &Entry) {
        if self.brushes.flickering_top(grounds.world, entry).is_some() {
            self.flickering.insert(entry.id);
        }
        if passage::awkward_box(grounds, entry).is_some() {
            self.awkward.insert(entry.id);
        }
    }

    pub fn problems(&self, grounds: Grounds<'_>) -> Vec<Problem> {
        let world = grounds.world;
        let mut found = Vec::new();
        for entry in world.in_file_order(&self.flickering) {
            found.extend(self.brushes.flickering_top(world, entry));
        }
        found.extend(self.headroom.problems(world));
        for entry in world.in_file_order(&self.awkward) {
            // A box that is already reported for its headroom is not reported again.
            if !self.headroom.lists(entry.id) {
                found.extend(passage::awkward_box(grounds, entry));
            }
        }
        found
    }
}
