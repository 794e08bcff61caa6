//! Finds where a player can get to by trying moves in the simulation, so that a route always replays.

use glam::Vec3;

use super::flood::Flood;
use super::{Body, Level, Move, Trap, WayBack};
use crate::base::Refusal;
use crate::base::job::Progress;
use crate::base::space::Bounds;
use crate::format::settings::Player;

/// Grid sizes. The finer finds narrower footholds, at four times the cost.
const CELLS: [f32; 2] = [1.0, 0.5];

/// Reached when the player's eye is in `eye_in`.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub eye_in: Bounds,
    /// Reaching it takes the player out of the world.
    pub is_exit: bool,
}

impl Goal {
    /// Reached when the body touches `volume`.
    pub fn touching(volume: Bounds, player: Player, is_exit: bool) -> Self {
        let body = player.body_at(Vec3::ZERO);
        Self {
            eye_in: Bounds {
                min: volume.min - body.max,
                max: volume.max - body.min,
            },
            is_exit,
        }
    }
}

/// A volume whose script moves the player who enters it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Warp {
    pub eye_in: Bounds,
    /// Where the eye is put; `None` for another world.
    pub to: Option<Vec3>,
}

/// The way to one goal.
#[derive(Clone, Debug, Default)]
pub struct Reach {
    pub moves: Vec<Move>,
    /// Where the feet are before each move.
    pub path: Vec<Vec3>,
}

pub struct Exploration {
    /// By goal.
    pub reached: Vec<Option<Reach>>,
    /// Everywhere that the feet have been.
    pub places: Vec<Vec3>,
    /// For each of those, the one before it on the way there.
    before: Vec<Option<usize>>,
    pub cell: f32,
    /// Whether it ended for want of places to go, and not at its limit or its goal.
    pub is_exhaustive: bool,
    /// Empty unless they were looked for, and the search was exhaustive.
    pub traps: Vec<Trap>,
}

impl Exploration {
    /// The way to the place for which `gap` is least.
    pub fn path_to_best(&self, gap: impl Fn(Vec3) -> f32) -> Vec<Vec3> {
        let best = (0..self.places.len())
            .min_by(|&a, &b| gap(self.places[a]).total_cmp(&gap(self.places[b])));
        let mut path: Vec<_> = std::iter::successors(best, |&place| self.before[place])
            .map(|it| self.places[it])
            .collect();
        path.reverse();
        path
    }
}

pub struct Search<'a> {
    pub level: &'a Level,
    pub start: Body,
    pub goals: &'a [Goal],
    pub way_back: Option<WayBack>,
    /// Heads for the goals and stops at the first, instead of finding short ways to all.
    pub is_hasty: bool,
    pub most_places: usize,
}

impl Search<'_> {
    /// Tries again on the finer grid unless the result `suffices`.
    pub fn run(
        &self,
        progress: &Progress,
        suffices: impl Fn(&Exploration) -> bool,
    ) -> Result<Exploration, Refusal> {
        refined(suffices, |cell| {
            self.explore(Flood::new(self, &[], cell, false), progress)
        })
    }

    /// [`Self::run`], which also finds the traps.
    pub fn run_with_traps(
        &self,
        progress: &Progress,
        suffices: impl Fn(&Exploration) -> bool,
    ) -> Result<Exploration, Refusal> {
        self.run_with_warps(&[], progress, suffices)
    }

    pub(crate) fn run_with_warps(
        &self,
        warps: &[Warp],
        progress: &Progress,
        suffices: impl Fn(&Exploration) -> bool,
    ) -> Result<Exploration, Refusal> {
        refined(suffices, |cell| {
            self.explore(Flood::new(self, warps, cell, true), progress)
        })
    }

    fn explore(&self, mut flood: Flood<'_>, progress: &Progress) -> Result<Exploration, Refusal> {
        flood.begin();
        let mut is_exhaustive = true;
        while flood.spread_once() {
            progress.go_on()?;
            if flood.places.len() > self.most_places || self.is_hasty && flood.has_reached_any {
                is_exhaustive = false;
                break;
            }
        }

        let traps = if is_exhaustive && flood.finds_traps {
            flood.traps()
        } else {
            Vec::new()
        };
        let reached = flood.reached.iter();
        // The start is left out, since it may be in the air. That lowers each index by 1.
        let places = &flood.places[1..];
        Ok(Exploration {
            reached: reached.map(|last| Some(flood.way_to((*last)?))).collect(),
            places: places.iter().map(|place| place.body.feet).collect(),
            before: places.iter().map(|it| it.from?.0.checked_sub(1)).collect(),
            cell: flood.cell,
            is_exhaustive,
            traps,
        })
    }
}

fn refined(
    suffices: impl Fn(&Exploration) -> bool,
    explore: impl Fn(f32) -> Result<Exploration, Refusal>,
) -> Result<Exploration, Refusal> {
    let coarse = explore(CELLS[0])?;
    if suffices(&coarse) || !coarse.is_exhaustive {
        Ok(coarse)
    } else {
        explore(CELLS[1])
    }
}
