//! The regions that a player can get into and not get out of.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use glam::{IVec2, IVec3, Vec2, Vec3};

use super::flood::{End, Flood};
use super::regions::Regions;
use crate::base::number::spelled;

/// Points of falling that are at most this many cells apart belong to one edge of the world.
const FALL_GAP_CELLS: i32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrapKind {
    Pit,
    /// On the bottom a player can neither jump nor swim.
    Pool,
    /// Off the world.
    Fall,
    /// A script's teleport into a solid.
    Teleport,
}

impl TrapKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pit => "pit",
            Self::Pool => "pool",
            Self::Fall => "fall",
            Self::Teleport => "teleport",
        }
    }
}

/// A region from which neither the place of arrival nor any way out of the world can be reached.
#[derive(Clone, Debug)]
pub struct Trap {
    pub kind: TrapKind,
    /// The middle of the region, or where the way in goes over the edge of the world.
    pub place: Vec3,
    /// Everywhere that the feet can be in it; for a fall, the points at which they leave the ground.
    pub places: Vec<Vec3>,
    /// Where the feet go, from the arrival until they are in it.
    pub way_in: Vec<Vec3>,
}

impl fmt::Display for Trap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.kind {
            TrapKind::Pit => "a player cannot get out of the pit",
            TrapKind::Pool => "a player cannot get off the bottom of the pool",
            TrapKind::Fall => "a player can fall off the world",
            TrapKind::Teleport => "a teleport leaves the player stuck",
        };
        write!(formatter, "{what} at {}", spelled(self.place))
    }
}

impl Flood<'_> {
    /// `is_trapped` is by place.
    pub fn dead_ends(&mut self, is_trapped: &[bool]) -> Vec<Trap> {
        // A ledge that only leads down into a pit is part of that pit.
        for passage in &self.passages {
            if let End::Place(to) = passage.end
                && is_trapped[passage.from]
                && is_trapped[to]
            {
                self.regions.join(passage.from, to);
            }
        }

        // In a shaft, places may be too cramped for any move of the grid to link them.
        let trapped_places = (0..self.places.len()).filter(|&place| is_trapped[place]);
        let mut place_in: HashMap<IVec3, usize> = HashMap::new();
        for place in trapped_places.clone() {
            let cell = (self.body(place).feet / self.cell).round().as_ivec3();
            for offset in offsets_within(1) {
                if let Some(&neighbour) = place_in.get(&cell.saturating_add(offset.extend(0))) {
                    self.regions.join(neighbour, place);
                }
            }
            place_in.insert(cell, place);
        }

        let groups = grouped(trapped_places, &mut self.regions);
        groups.iter().map(|group| self.dead_end(group)).collect()
    }

    /// `members` are places, in the order in which they were found.
    fn dead_end(&self, members: &[usize]) -> Trap {
        let bodies = || members.iter().map(|&place| self.body(place));
        let kind = if !bodies().any(|body| body.is_settled()) {
            TrapKind::Teleport
        } else if bodies().all(|body| body.is_held && !body.is_on_ladder) {
            TrapKind::Pool
        } else {
            TrapKind::Pit
        };

        let places: Vec<Vec3> = bodies().map(|body| body.feet).collect();
        let lowest = places.iter().map(|it| it.z).fold(f32::MAX, f32::min);
        let middle = (places.iter().sum::<Vec3>() / places.len() as f32).with_z(lowest);
        let nearest = places
            .iter()
            .min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
        Trap {
            kind,
            place: nearest.copied().unwrap_or(middle),
            way_in: self.path_to(members[0]),
            places,
        }
    }

    /// One trap for each unbroken edge over which a player who was safe until then can fall.
    pub fn edges_of_the_world(&self, is_safe: &[bool]) -> Vec<Trap> {
        let mut falls: Vec<(usize, Vec2)> = Vec::new();
        let mut fall_in: HashMap<IVec2, usize> = HashMap::new();
        let mut edges = Regions::default();
        for &(place, to) in &self.falls {
            let cell = (to / self.cell).round().as_ivec2();
            if !is_safe[place] || fall_in.contains_key(&cell) {
                continue;
            }

            edges.add();
            for offset in offsets_within(FALL_GAP_CELLS) {
                if let Some(&neighbour) = fall_in.get(&cell.saturating_add(offset)) {
                    edges.join(neighbour, falls.len());
                }
            }
            fall_in.insert(cell, falls.len());
            falls.push((place, to));
        }

        let point_of = |fall: usize| {
            let (place, to) = falls[fall];
            to.extend(self.body(place).feet.z)
        };
        let trap_of = |edge: &Vec<usize>| {
            let (take_off, _) = falls[edge[0]];
            let mut way_in = self.path_to(take_off);
            way_in.push(point_of(edge[0]));
            Trap {
                kind: TrapKind::Fall,
                place: point_of(edge[0]),
                places: edge.iter().map(|&fall| point_of(fall)).collect(),
                way_in,
            }
        };
        let groups = grouped(0..falls.len(), &mut edges);
        groups.iter().map(trap_of).collect()
    }

    fn path_to(&self, place: usize) -> Vec<Vec3> {
        let before = self.places[place].from;
        let mut path = before
            .map(|last| self.way_to(last).path)
            .unwrap_or_default();
        path.push(self.body(place).feet);
        path
    }
}

fn offsets_within(cells: i32) -> impl Iterator<Item = IVec2> {
    (-cells..=cells).flat_map(move |x| (-cells..=cells).map(move |y| IVec2::new(x, y)))
}

/// The members of each region in their given order, and the regions by their first member.
fn grouped(members: impl Iterator<Item = usize>, regions: &mut Regions) -> Vec<Vec<usize>> {
    let mut by_region: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for member in members {
        by_region
            .entry(regions.of(member))
            .or_default()
            .push(member);
    }
    let mut groups: Vec<_> = by_region.into_values().collect();
    groups.sort_by_key(|group| group[0]);
    groups
}
