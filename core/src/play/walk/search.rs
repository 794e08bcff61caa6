//! Finds where a player can get to by trying moves in the simulation, so that a route always replays.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use glam::{IVec3, Vec2, Vec3, vec2};

use super::{Body, Controls, Level};
use crate::base::Refusal;
use crate::base::boxes::Boxes;
use crate::base::job::Progress;
use crate::base::space::Bounds;
use crate::format::settings::Player;

/// Grid sizes. The finer finds any gap that is half a unit wider than the player, at four times the cost.
const CELLS: [f32; 2] = [1.0, 0.5];
const LONGEST_MOVE_SECS: f32 = 12.0;
/// How far leaps are tried, in units.
const LEAPS: [f32; 7] = [2.0, 3.0, 4.0, 6.0, 8.0, 10.0, 13.0];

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

/// The portal that a two-way one leaves at its arrival point.
#[derive(Clone, Copy, Debug)]
pub struct WayBack {
    centre: Vec3,
    is_live: bool,
}

impl WayBack {
    pub fn at(centre: Vec3) -> Self {
        Self {
            centre,
            is_live: false,
        }
    }

    /// It comes to life once the player has gone some way off.
    pub fn is_taken(&mut self, eye: Vec3, body: Bounds) -> bool {
        self.is_live |= eye.distance(self.centre) > 3.5;
        self.is_live && Bounds::centred(self.centre, Vec3::splat(3.0)).touches(body)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move {
    to: Vec2,
    /// Above 0 it jumps, swims or climbs up; below 0 it climbs or sinks down.
    climb: i8,
}

impl Move {
    /// What to press after `steps` steps of the move; `None` once it is over.
    pub fn controls(self, body: &Body, player: Player, steps: u32) -> Option<Controls> {
        let secs = steps as f32 / player.steps_per_second;
        let left = self.to - body.feet.truncate();
        let is_there = left.length_squared() < 1e-4 || secs > 1.5;
        let is_over = steps > 0 && is_there && (body.is_grounded || body.is_held && secs >= 0.2);
        let velocity =
            (left * player.steps_per_second).clamp_length_max(player.walk * player.sprint);
        let up = self.climb > 0 && (steps == 0 || body.is_held);
        (!is_over && secs < LONGEST_MOVE_SECS).then_some(Controls {
            velocity,
            up,
            down: self.climb < 0,
        })
    }
}

struct Place {
    body: Body,
    /// The place before it, and the move from there.
    from: Option<(usize, Move)>,
    cost: u32,
    way_back: Option<WayBack>,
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
        let mut flood = Flood {
            search: self,
            cell,
            goals: Boxes::new(
                self.goals
                    .iter()
                    .enumerate()
                    .map(|(index, goal)| (goal.eye_in, index)),
            ),
            places: Vec::new(),
            seen: HashSet::new(),
            open: BinaryHeap::new(),
            reached: vec![None; self.goals.len()],
            has_reached_any: false,
        };
        flood.places.push(Place {
            body: self.start,
            from: None,
            cost: 0,
            way_back: self.way_back,
        });
        flood.attempt(
            0,
            Move {
                to: self.start.feet.truncate(),
                climb: 0,
            },
        );
        let mut is_exhaustive = true;
        while let Some(Reverse((_, place))) = flood.open.pop() {
            progress.go_on()?;
            if flood.places.len() > self.most_places || self.is_hasty && flood.has_reached_any {
                is_exhaustive = false;
                break;
            }
            flood.spread(place);
        }
        let reached = flood
            .reached
            .iter()
            .map(|last| last.map(|last| flood.way_to(last)))
            .collect();
        let places = flood.places[1..]
            .iter()
            .map(|place| place.body.feet)
            .collect();
        let before = flood.places[1..]
            .iter()
            .map(|place| place.from?.0.checked_sub(1))
            .collect();
        Ok(Exploration {
            reached,
            places,
            before,
            cell,
            is_exhaustive,
        })
    }
}

struct Flood<'a> {
    search: &'a Search<'a>,
    cell: f32,
    goals: Boxes<usize>,
    places: Vec<Place>,
    seen: HashSet<IVec3>,
    open: BinaryHeap<Reverse<(u32, usize)>>,
    /// For each goal, the move that first reached it and where that began.
    reached: Vec<Option<(usize, Move)>>,
    has_reached_any: bool,
}

impl Flood<'_> {
    fn key(&self, feet: Vec3) -> IVec3 {
        (feet / Vec3::new(self.cell, self.cell, 0.5))
            .round()
            .as_ivec3()
    }

    fn spread(&mut self, place: usize) {
        let body = self.places[place].body;
        let here = (body.feet.truncate() / self.cell).round() * self.cell;
        let diagonals = [
            vec2(1.0, 1.0),
            vec2(-1.0, 1.0),
            vec2(1.0, -1.0),
            vec2(-1.0, -1.0),
        ];
        for direction in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y]
            .into_iter()
            .chain(diagonals)
        {
            let to = here + direction * self.cell;
            if self.seen.contains(&self.key(to.extend(body.feet.z))) {
                continue;
            }
            let end = self.attempt(place, Move { to, climb: 0 });
            let is_drop = end.is_none_or(|end| end.z < body.feet.z - self.search.level.player.step);
            let is_blocked = end.is_some_and(|end| end.truncate().distance(to) > 0.05);
            if is_drop || is_blocked || body.is_held {
                self.attempt(place, Move { to, climb: 1 });
            }
            for length in LEAPS.into_iter().filter(|_| is_drop && body.is_grounded) {
                self.attempt(
                    place,
                    Move {
                        to: here + direction * (length / direction.length()).round(),
                        climb: 1,
                    },
                );
            }
        }
        // A goal or a ladder may hang overhead.
        let overhead =
            body.feet + Vec3::Z * (self.search.level.player.height + self.search.level.player.jump);
        let is_under = self
            .goals
            .touching(Bounds::between(body.feet, overhead))
            .any(|&(_, it)| self.reached[it].is_none());
        let has_ladder = || {
            self.search
                .level
                .around(here, here)
                .zones
                .iter()
                .any(|(_, zone)| zone.is_holding())
        };
        if is_under || body.is_held || has_ladder() {
            self.attempt(place, Move { to: here, climb: 1 });
        }
        if body.is_held && !body.is_grounded {
            self.attempt(
                place,
                Move {
                    to: here,
                    climb: -1,
                },
            );
        }
    }

    /// Returns where the feet end up, unless that is out of the world.
    fn attempt(&mut self, place: usize, attempt: Move) -> Option<Vec3> {
        let level = self.search.level;
        let mut body = self.places[place].body;
        let mut steps = 0;
        let from = body.feet.truncate();
        let player = level.player;
        let near = level.around(from, attempt.to);
        let mut way_back = self.places[place].way_back;
        let goals: Vec<_> = self.goals.column(from, attempt.to).collect();
        while let Some(controls) = attempt.controls(&body, player, steps) {
            let before = body;
            body.step_in(&near, controls);
            steps += 1;
            let mut has_left = level.has_lost(&body)
                || way_back.as_mut().is_some_and(|it| {
                    it.is_taken(body.feet + Vec3::Z * player.eye, body.bounds(player))
                });
            for &&(_, goal) in goals
                .iter()
                .filter(|(eye_in, _)| eye_in.contains(body.feet + Vec3::Z * player.eye))
            {
                self.reached[goal].get_or_insert((place, attempt));
                self.has_reached_any = true;
                has_left |= self.search.goals[goal].is_exit;
            }
            if has_left {
                return None;
            }
            // Pressed against a wall, it would stay as it is until the move ends.
            if body == before && body.is_grounded {
                break;
            }
        }
        if (body.is_grounded || body.is_held) && self.seen.insert(self.key(body.feet)) {
            // Counted by distance, with a price on jumps, so that routes are straight and plain.
            let cost =
                from.distance(body.feet.truncate()) * 10.0 + f32::from(attempt.climb.abs()) * 40.0;
            let cost = self.places[place].cost + cost as u32;
            let left = || {
                self.search
                    .goals
                    .iter()
                    .map(|goal| goal.eye_in.centre().distance(body.feet) as u32)
                    .min()
            };
            let rank = if self.search.is_hasty {
                left().unwrap_or(0)
            } else {
                cost
            };
            self.open.push(Reverse((rank, self.places.len())));
            self.places.push(Place {
                body,
                from: Some((place, attempt)),
                cost,
                way_back,
            });
        }
        Some(body.feet)
    }

    fn way_to(&self, last: (usize, Move)) -> Reach {
        let back = std::iter::successors(Some(last), |&(place, _)| self.places[place].from);
        let (mut path, mut moves): (Vec<_>, Vec<_>) = back
            .map(|(place, it)| (self.places[place].body.feet, it))
            .unzip();
        path.reverse();
        moves.reverse();
        Reach { moves, path }
    }
}
