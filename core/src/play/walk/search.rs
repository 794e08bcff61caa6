//! Finds where a player can get to by trying moves in the simulation, so that a route always replays.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use glam::{IVec3, Vec2, Vec3, vec2};

use super::moves::Climb;
use super::{Body, Level, Move, WayBack};
use crate::base::Refusal;
use crate::base::boxes::Boxes;
use crate::base::job::Progress;
use crate::base::space::Bounds;
use crate::format::settings::Player;

/// Grid sizes. The finer finds any gap that is half a unit wider than the player, at four times the cost.
const CELLS: [f32; 2] = [1.0, 0.5];
/// How far leaps are tried, in units.
const LEAPS: [f32; 7] = [2.0, 3.0, 4.0, 6.0, 8.0, 10.0, 13.0];
/// Places that are within a cell of this height count as one.
const CELL_HEIGHT: f32 = 0.5;
const DIRECTIONS: [Vec2; 8] = [
    Vec2::X,
    Vec2::Y,
    Vec2::NEG_X,
    Vec2::NEG_Y,
    vec2(1.0, 1.0),
    vec2(-1.0, 1.0),
    vec2(1.0, -1.0),
    vec2(-1.0, -1.0),
];
/// A route is priced by its length and by its jumps and climbs, so that the cheapest is straight and plain.
const COST_OF_A_UNIT: f32 = 10.0;
const COST_OF_A_CLIMB: f32 = 40.0;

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
        // Standing still lets the body settle, which gives the first place to spread from.
        flood.attempt(0, Move::new(self.start.feet.truncate(), Climb::Level));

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
        // The start is left out, since it may be in the air. That lowers each index by 1.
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
    /// The places to spread from, each with its rank. The lowest rank goes first.
    open: BinaryHeap<Reverse<(u32, usize)>>,
    /// For each goal, the move that first reached it and where that began.
    reached: Vec<Option<(usize, Move)>>,
    has_reached_any: bool,
}

impl Flood<'_> {
    fn key(&self, feet: Vec3) -> IVec3 {
        (feet / Vec3::new(self.cell, self.cell, CELL_HEIGHT))
            .round()
            .as_ivec3()
    }

    /// Tries the moves that are worth trying from a place.
    fn spread(&mut self, place: usize) {
        let body = self.places[place].body;
        let here = (body.feet.truncate() / self.cell).round() * self.cell;
        for direction in DIRECTIONS {
            self.spread_along(place, here, direction);
        }

        if self.is_under_a_goal(body.feet) || body.is_held || self.is_near_a_hold(here) {
            self.attempt(place, Move::new(here, Climb::Up));
        }
        if body.is_held && !body.is_grounded {
            self.attempt(place, Move::new(here, Climb::Down));
        }
    }

    /// Walks to the next cell, jumps if that fails, and leaps if there is a drop.
    fn spread_along(&mut self, place: usize, here: Vec2, direction: Vec2) {
        let body = self.places[place].body;
        let to = here + direction * self.cell;
        if self.seen.contains(&self.key(to.extend(body.feet.z))) {
            return;
        }

        let end = self.attempt(place, Move::new(to, Climb::Level));
        let is_drop = end.is_none_or(|end| end.z < body.feet.z - self.search.level.player.step);
        let is_blocked = end.is_some_and(|end| end.truncate().distance(to) > 0.05);
        if is_drop || is_blocked || body.is_held {
            self.attempt(place, Move::new(to, Climb::Up));
        }
        if is_drop && body.is_grounded {
            for length in LEAPS {
                let landing = here + direction * (length / direction.length()).round();
                self.attempt(place, Move::new(landing, Climb::Up));
            }
        }
    }

    /// Whether a goal that has not been reached hangs overhead, where a jump might get to it.
    fn is_under_a_goal(&self, feet: Vec3) -> bool {
        let player = self.search.level.player;
        let overhead = feet + Vec3::Z * (player.height + player.jump);
        let mut goals = self.goals.touching(Bounds::between(feet, overhead));
        goals.any(|&(_, goal)| self.reached[goal].is_none())
    }

    /// Whether there is a ladder or water here, at any height.
    fn is_near_a_hold(&self, here: Vec2) -> bool {
        let near = self.search.level.around(here, here);
        near.zones.iter().any(|(_, zone)| zone.is_holding())
    }

    /// Returns where the feet end up, unless that is out of the world.
    fn attempt(&mut self, place: usize, attempt: Move) -> Option<Vec3> {
        let level = self.search.level;
        let player = level.player;
        let mut body = self.places[place].body;
        let mut way_back = self.places[place].way_back;
        let from = body.feet.truncate();
        let near = level.around(from, attempt.to);
        let goals: Vec<_> = self.goals.column(from, attempt.to).collect();

        let mut steps = 0;
        while let Some(controls) = attempt.controls(&body, player, steps) {
            let before = body;
            body.step_in(&near, controls);
            steps += 1;

            let eye = body.feet + Vec3::Z * player.eye;
            let mut has_left = level.has_lost(&body);
            if let Some(way_back) = &mut way_back {
                has_left |= way_back.is_taken(eye, body.bounds(player));
            }
            for &&(eye_in, goal) in &goals {
                if eye_in.contains(eye) {
                    self.reached[goal].get_or_insert((place, attempt));
                    self.has_reached_any = true;
                    has_left |= self.search.goals[goal].is_exit;
                }
            }
            if has_left {
                return None;
            }
            // Pressed against a wall, it would stay as it is until the move ends.
            if body == before && body.is_grounded {
                break;
            }
        }

        if body.is_grounded || body.is_held {
            self.add_place(body, way_back, place, attempt);
        }
        Some(body.feet)
    }

    /// Notes where a move from the place `before` has ended, unless that cell has been seen.
    fn add_place(&mut self, body: Body, way_back: Option<WayBack>, before: usize, last_move: Move) {
        let is_new = self.seen.insert(self.key(body.feet));
        if !is_new {
            return;
        }

        let from = self.places[before].body.feet.truncate();
        let mut move_cost = from.distance(body.feet.truncate()) * COST_OF_A_UNIT;
        if last_move.climb != Climb::Level {
            move_cost += COST_OF_A_CLIMB;
        }
        let cost = self.places[before].cost + move_cost as u32;
        let rank = if self.search.is_hasty {
            self.distance_to_nearest_goal(body.feet)
        } else {
            cost
        };

        self.open.push(Reverse((rank, self.places.len())));
        self.places.push(Place {
            body,
            from: Some((before, last_move)),
            cost,
            way_back,
        });
    }

    fn distance_to_nearest_goal(&self, feet: Vec3) -> u32 {
        let distance = |goal: &Goal| goal.eye_in.centre().distance(feet) as u32;
        self.search.goals.iter().map(distance).min().unwrap_or(0)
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
