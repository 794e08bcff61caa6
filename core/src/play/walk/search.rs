//! Finds where a player can get to by trying moves in the simulation, so that a route always replays.

use glam::Vec3;

use super::flood::Flood;
use super::{Body, Level, Move, WayBack, Wiring};
use crate::base::Refusal;
use crate::base::job::Progress;
use crate::base::space::Bounds;
use crate::format::settings::Player;

/// Grid sizes. The finer finds narrower footholds, at four times the cost.
pub(crate) const CELLS: [f32; 2] = [1.0, 0.5];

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
        let coarse = self.explore(CELLS[0], progress)?;
        if suffices(&coarse) || !coarse.is_exhaustive {
            Ok(coarse)
        } else {
            self.explore(CELLS[1], progress)
        }
    }

    fn explore(&self, cell: f32, progress: &Progress) -> Result<Exploration, Refusal> {
        let wiring = Wiring::default();
        let mut flood = Flood::new(self, &wiring, cell, false);
        flood.put_down(self.start);
        let is_exhaustive = flood.spread_fully(progress)?;

        let reached = flood.reached.iter();
        // The start is left out, since it may be in the air. That lowers each index by 1.
        let places = &flood.places[1..];
        Ok(Exploration {
            reached: reached.map(|last| Some(flood.way_to((*last)?))).collect(),
            places: places.iter().map(|it| it.stance.body.feet).collect(),
            before: places.iter().map(|it| it.from?.0.checked_sub(1)).collect(),
            cell,
            is_exhaustive,
        })
    }
}
