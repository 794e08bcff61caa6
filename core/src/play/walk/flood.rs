//! The places that a search has found, how they are linked, and trying one move from one of them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet, VecDeque};

use glam::{IVec3, Vec2, Vec3};

use super::moves::Climb;
use super::regions::Regions;
use super::spreading::Brink;
use super::vicinity::Vicinity;
use super::{Body, Goal, Move, Reach, Search, Warp, WayBack};
use crate::base::boxes::Boxes;
use crate::base::space::Bounds;

/// Standing places within this height of each other count as one.
const STANDING_CELL_HEIGHT: f32 = 0.5;
pub(super) const FLOATING_CELL_HEIGHT: f32 = 1.0;
/// A route is priced by its length and by its jumps and climbs, so that the cheapest is straight and plain.
const COST_OF_A_UNIT: f32 = 10.0;
const COST_OF_A_CLIMB: f32 = 40.0;
/// A body that starts against a wall needs this many steps to back off.
const STEPS_TO_BACK_OFF: u32 = 2;

pub(super) struct Place {
    pub body: Body,
    /// The place before it, and the move from there.
    pub from: Option<(usize, Move)>,
    cost: u32,
    way_back: Option<WayBack>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Cell {
    Standing(IVec3),
    Floating(IVec3),
    /// Just put down by the warp with this index.
    Warped(usize),
}

/// How a move ends.
#[derive(Clone, Copy)]
pub(super) enum Outcome {
    /// At the place with this index.
    Arrived(usize),
    Blocked {
        solid: Bounds,
        /// How many steps had been taken before.
        steps: u32,
        is_falling: bool,
    },
    /// Through a portal or a script's teleport.
    Carried,
    /// Off the world.
    Fell,
    /// It neither ended nor failed in time.
    Endless,
}

/// What a move within some area can meet.
pub(super) struct Surroundings<'a> {
    pub near: Vicinity<'a>,
    /// Each with its index.
    goals: Vec<(Bounds, usize)>,
    warps: Vec<(Bounds, usize)>,
}

pub(super) struct Flood<'a> {
    pub search: &'a Search<'a>,
    pub cell: f32,
    /// Whether moves to known places are tried too, to learn which can be left again.
    pub finds_traps: bool,
    /// The start comes first.
    pub places: Vec<Place>,
    /// For each goal, the move that first reached it and where that began.
    pub reached: Vec<Option<(usize, Move)>>,
    pub has_reached_any: bool,
    /// The places to spread from, each with its rank. The lowest rank goes first.
    pub open: BinaryHeap<Reverse<(u32, usize)>>,
    /// Where walking failed and a jump is still to be tried.
    pub brinks: VecDeque<Brink>,

    /// Within a region the player can go from any place to any other.
    pub regions: Regions,
    /// Moves from one region to another, which may not be possible backward.
    pub links: HashSet<(usize, usize)>,
    /// The places from which a move leaves for another world.
    pub exits: Vec<usize>,
    /// The places from which a move falls off the world, each with the point that it heads for.
    pub falls: Vec<(usize, Vec2)>,

    goals: Boxes<usize>,
    warps: &'a [Warp],
    warp_volumes: Boxes<usize>,
    seen: HashMap<Cell, usize>,
    /// Feet below this can meet nothing more.
    bottom: f32,
}

impl<'a> Flood<'a> {
    pub fn new(search: &'a Search<'a>, warps: &'a [Warp], cell: f32, finds_traps: bool) -> Self {
        let goals = Boxes::new(search.goals.iter().map(|goal| goal.eye_in).zip(0..));
        let warp_volumes = Boxes::new(warps.iter().map(|warp| warp.eye_in).zip(0..));
        let volumes = goals.all.iter().chain(&warp_volumes.all);
        let bottoms = volumes.map(|(volume, _)| volume.min.z);
        let lowest = bottoms.fold(search.level.lowest, f32::min);

        Self {
            search,
            cell,
            finds_traps,
            places: Vec::new(),
            reached: vec![None; search.goals.len()],
            has_reached_any: false,
            open: BinaryHeap::new(),
            brinks: VecDeque::new(),
            regions: Regions::default(),
            links: HashSet::new(),
            exits: Vec::new(),
            falls: Vec::new(),
            goals,
            warps,
            warp_volumes,
            seen: HashMap::new(),
            bottom: lowest - search.level.player.height,
        }
    }

    pub fn begin(&mut self) {
        self.regions.add();
        self.places.push(Place {
            body: self.search.start,
            from: None,
            cost: 0,
            way_back: self.search.way_back,
        });
        self.settle(0);
    }

    pub fn surroundings(&self, from: Vec2, to: Vec2) -> Surroundings<'a> {
        Surroundings {
            near: self.search.level.around(from, to),
            goals: self.goals.column(from, to).copied().collect(),
            warps: self.warp_volumes.column(from, to).copied().collect(),
        }
    }

    pub fn standing_cell(&self, feet: Vec3) -> Cell {
        Cell::Standing(self.grid_point(feet, STANDING_CELL_HEIGHT))
    }

    pub fn floating_cell(&self, feet: Vec3) -> Cell {
        Cell::Floating(self.grid_point(feet, FLOATING_CELL_HEIGHT))
    }

    fn grid_point(&self, feet: Vec3, cell_height: f32) -> IVec3 {
        let cell = Vec3::new(self.cell, self.cell, cell_height);
        (feet / cell).round().as_ivec3()
    }

    /// The place in `cell`, if a move there from `place` would teach nothing new.
    pub fn known(&mut self, place: usize, cell: Cell) -> Option<usize> {
        let other = *self.seen.get(&cell)?;
        if !self.finds_traps {
            return Some(other);
        }
        let from = self.regions.of(place);
        let to = self.regions.of(other);
        (from == to || self.links.contains(&(from, to))).then_some(other)
    }

    /// Whether a goal that has not been reached hangs overhead, where a jump might get to it.
    pub fn is_under_a_goal(&self, feet: Vec3, around: &Surroundings<'_>) -> bool {
        let player = self.search.level.player;
        let overhead = Bounds::between(feet, feet + Vec3::Z * (player.height + player.jump));
        let mut goals = around.goals.iter();
        goals.any(|&(volume, goal)| self.reached[goal].is_none() && volume.touches(overhead))
    }

    /// Simulates the move, which must stay within `around`, and notes all that it finds.
    pub fn attempt(&mut self, place: usize, attempt: Move, around: &Surroundings<'_>) -> Outcome {
        let player = self.search.level.player;
        let mut body = self.places[place].body;
        let mut way_back = self.places[place].way_back;
        let first_eye = body.eye(player);
        // Only a body that was put somewhere, and did not get there by a move, can start against a wall.
        let was_put_here = place == 0 || !body.is_settled();

        let mut steps = 0;
        while let Some(controls) = attempt.controls(&body, player, steps) {
            if let Some(solid) = body.step_in(&around.near, controls) {
                // A head that hits a ceiling comes free by itself. A body in a wall may never.
                let is_ceiling = solid.min.z > body.feet.z + player.eye && !body.is_settled();
                let is_backing_off = was_put_here && steps < STEPS_TO_BACK_OFF;
                if !is_ceiling && !is_backing_off {
                    return blocked(solid, steps, &body);
                }
            }
            steps += 1;

            let eye = body.eye(player);
            let mut has_left = self.note_goals(place, attempt, eye, around);
            if let Some(way_back) = &mut way_back {
                has_left |= way_back.is_taken(eye, body.bounds(player));
            }
            if has_left {
                self.exits.push(place);
                return Outcome::Carried;
            }

            for &(volume, warp) in &around.warps {
                if volume.contains(eye) && !volume.contains(first_eye) {
                    let cut_short = Move {
                        max_steps: steps,
                        ..attempt
                    };
                    self.take_warp(place, cut_short, warp, body, way_back);
                    return Outcome::Carried;
                }
            }
            if body.feet.z < self.bottom {
                return Outcome::Fell;
            }
        }

        if let Some(solid) = around.near.obstacle_at(body.feet) {
            return blocked(solid, steps, &body);
        }
        let cell = if body.is_floating() {
            self.floating_cell(body.feet)
        } else if body.is_standing() {
            self.standing_cell(body.feet)
        } else {
            return Outcome::Endless;
        };
        Outcome::Arrived(self.arrive(place, attempt, cell, body, way_back))
    }

    /// Returns whether one of the goals that the eye is in leads out of the world.
    fn note_goals(
        &mut self,
        place: usize,
        attempt: Move,
        eye: Vec3,
        around: &Surroundings<'_>,
    ) -> bool {
        let mut has_left = false;
        for &(volume, goal) in &around.goals {
            if volume.contains(eye) {
                self.reached[goal].get_or_insert((place, attempt));
                self.has_reached_any = true;
                has_left |= self.search.goals[goal].is_exit;
            }
        }
        has_left
    }

    fn take_warp(
        &mut self,
        place: usize,
        last_move: Move,
        warp: usize,
        body: Body,
        way_back: Option<WayBack>,
    ) {
        let Some(eye) = self.warps[warp].to else {
            return self.exits.push(place);
        };
        let body = Body {
            is_grounded: false,
            is_held: false,
            is_on_ladder: false,
            ..self.search.level.teleport(body, eye)
        };
        self.arrive(place, last_move, Cell::Warped(warp), body, way_back);
    }

    /// Notes that a move from the place `before` ends in `cell`, and returns the place there.
    fn arrive(
        &mut self,
        before: usize,
        last_move: Move,
        cell: Cell,
        body: Body,
        way_back: Option<WayBack>,
    ) -> usize {
        let place = match self.seen.get(&cell) {
            Some(&place) => place,
            None => {
                self.seen.insert(cell, self.places.len());
                self.add_place(before, last_move, body, way_back)
            }
        };

        if self.finds_traps {
            if self.is_reversible(&self.places[before].body, &body, last_move) {
                self.regions.join(before, place);
            } else {
                let link = (self.regions.of(before), self.regions.of(place));
                self.links.insert(link);
            }
        }
        place
    }

    /// A walk that drops no more than a step can be walked back, and so can a swim or a climb.
    fn is_reversible(&self, from: &Body, to: &Body, last_move: Move) -> bool {
        let drop = from.feet.z - to.feet.z;
        match last_move.climb {
            Climb::Level => {
                from.is_standing() && to.is_standing() && drop <= self.search.level.player.step
            }
            Climb::To(height) => {
                let is_on_course = (to.feet.z - height).abs() <= FLOATING_CELL_HEIGHT;
                from.is_floating() && to.is_floating() && is_on_course
            }
            Climb::Jump => false,
        }
    }

    fn add_place(
        &mut self,
        before: usize,
        last_move: Move,
        body: Body,
        way_back: Option<WayBack>,
    ) -> usize {
        let from = self.places[before].body.feet.truncate();
        let mut move_cost = from.distance(last_move.to) * COST_OF_A_UNIT;
        if last_move.climb != Climb::Level {
            move_cost += COST_OF_A_CLIMB;
        }
        let cost = self.places[before].cost + move_cost as u32;
        let rank = if self.search.is_hasty {
            self.distance_to_nearest_goal(body.feet)
        } else {
            cost
        };

        let place = self.places.len();
        self.open.push(Reverse((rank, place)));
        self.regions.add();
        self.places.push(Place {
            body,
            from: Some((before, last_move)),
            cost,
            way_back,
        });
        place
    }

    fn distance_to_nearest_goal(&self, feet: Vec3) -> u32 {
        let distance = |goal: &Goal| goal.eye_in.centre().distance(feet) as u32;
        self.search.goals.iter().map(distance).min().unwrap_or(0)
    }

    /// `last` is the last move, with the place that it begins at.
    pub fn way_to(&self, last: (usize, Move)) -> Reach {
        let back = std::iter::successors(Some(last), |&(place, _)| self.places[place].from);
        let (mut path, mut moves): (Vec<_>, Vec<_>) = back
            .map(|(place, it)| (self.places[place].body.feet, it))
            .unzip();
        path.reverse();
        moves.reverse();
        Reach { moves, path }
    }
}

fn blocked(solid: Bounds, steps: u32, body: &Body) -> Outcome {
    Outcome::Blocked {
        solid,
        steps,
        is_falling: !body.is_settled() && body.rise < 0.0,
    }
}
