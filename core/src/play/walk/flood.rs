//! The places that a search has found, and how they are linked.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use glam::{IVec3, Vec2, Vec3};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::course::{Course, Crossing, Ending, Stance, Surroundings, Trace};
use super::moves::Climb;
use super::regions::Regions;
use super::spreading::Brink;
use super::{Body, Goal, Move, Reach, Search, Wiring};
use crate::base::space::Bounds;

/// Standing places within this height of each other count as one.
const STANDING_CELL_HEIGHT: f32 = 0.5;
pub(super) const FLOATING_CELL_HEIGHT: f32 = 1.0;
/// A route is priced by its length and by its jumps and climbs, so that the cheapest is straight and plain.
const COST_OF_A_UNIT: f32 = 10.0;

pub(super) struct Place {
    pub stance: Stance,
    /// The place before it, and the move from there.
    pub from: Option<(usize, Move)>,
    /// The sensors that hold the eye, as an index into [`Flood::insides`].
    pub inside: usize,
    cost: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Cell {
    Standing(IVec3),
    Floating(IVec3),
}

/// A move that is more than a walk within a region.
#[derive(Clone)]
pub(crate) struct Passage {
    /// The place that it begins at.
    pub from: usize,
    pub by: Move,
    pub crossings: Vec<Crossing>,
    pub end: End,
}

/// What a passage comes to, unless a script moves the player on the way.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum End {
    Place(usize),
    Goal(usize),
    /// Another world.
    Away,
    Fall,
    Nowhere,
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
    /// Off the world, past no sensor.
    Fell,
    /// It leads to no place.
    Gone,
}

pub(super) struct Flood<'a> {
    pub search: &'a Search<'a>,
    pub course: Course<'a>,
    pub cell: f32,
    /// Whether moves to known places are tried too, to learn all the passages.
    pub is_charting: bool,
    /// The start comes first.
    pub places: Vec<Place>,
    pub insides: IndexSet<Vec<usize>>,
    /// For each goal, the move that first reached it and where that began.
    pub reached: Vec<Option<(usize, Move)>>,
    pub has_reached_any: bool,
    /// The places to spread from, each with its rank. The lowest rank goes first.
    pub open: BinaryHeap<Reverse<(u32, usize)>>,
    /// Where walking failed and a jump is still to be tried.
    pub brinks: VecDeque<Brink>,

    /// Within a region the player can go from any place to any other, and cross no sensor.
    pub regions: Regions,
    pub passages: Vec<Passage>,
    /// By place, the moves that link it to others and that are no plain steps along the grid.
    pub feats: FxHashMap<usize, Vec<Move>>,
    /// The places from which a move falls off the world, each with the point that it heads for.
    pub falls: Vec<(usize, Vec2)>,

    /// What the passages do, by regions as those stood when each was found.
    links: FxHashSet<(usize, Vec<Crossing>, End)>,
    seen: FxHashMap<(Cell, usize), usize>,
}

impl<'a> Flood<'a> {
    pub fn new(search: &'a Search<'a>, wiring: &'a Wiring, cell: f32, is_charting: bool) -> Self {
        Self {
            search,
            course: Course::new(search, wiring),
            cell,
            is_charting,
            places: Vec::new(),
            insides: IndexSet::from([Vec::new()]),
            reached: vec![None; search.goals.len()],
            has_reached_any: false,
            open: BinaryHeap::new(),
            brinks: VecDeque::new(),
            regions: Regions::default(),
            passages: Vec::new(),
            feats: FxHashMap::default(),
            falls: Vec::new(),
            links: FxHashSet::default(),
            seen: FxHashMap::default(),
        }
    }

    /// Adds a place to which no move leads, and returns it.
    pub fn put_down(&mut self, body: Body) -> usize {
        let place = self.places.len();
        let (inside, _) = self.insides.insert_full(self.course.sensors_holding(&body));
        self.regions.add();
        self.places.push(Place {
            stance: Stance {
                body,
                way_back: self.search.way_back,
                was_put: true,
            },
            from: None,
            inside,
            cost: 0,
        });
        self.settle(place);
        place
    }

    pub fn body(&self, place: usize) -> Body {
        self.places[place].stance.body
    }

    pub fn standing_cell(&self, feet: Vec3) -> Cell {
        Cell::Standing(self.grid_point(feet, STANDING_CELL_HEIGHT))
    }

    pub fn floating_cell(&self, feet: Vec3) -> Cell {
        Cell::Floating(self.grid_point(feet, FLOATING_CELL_HEIGHT))
    }

    pub fn cell_of(&self, body: &Body) -> Cell {
        if body.is_floating() {
            self.floating_cell(body.feet)
        } else {
            self.standing_cell(body.feet)
        }
    }

    fn grid_point(&self, feet: Vec3, cell_height: f32) -> IVec3 {
        let cell = Vec3::new(self.cell, self.cell, cell_height);
        (feet / cell).round().as_ivec3()
    }

    pub fn place_in(&self, cell: Cell, inside: usize) -> Option<usize> {
        self.seen.get(&(cell, inside)).copied()
    }

    /// The place in `cell`, if a move there from `place` that crosses no sensor would teach nothing new.
    pub fn known(&mut self, place: usize, cell: Cell) -> Option<usize> {
        let other = self.place_in(cell, self.places[place].inside)?;
        if !self.is_charting {
            return Some(other);
        }
        let from = self.regions.of(place);
        let to = self.regions.of(other);
        (from == to || self.links.contains(&(from, Vec::new(), End::Place(to)))).then_some(other)
    }

    /// Whether a goal that has not been reached hangs overhead, where a jump might get to it.
    pub fn is_under_a_goal(&self, feet: Vec3, around: &Surroundings<'_>) -> bool {
        let player = self.search.level.player;
        let overhead = Bounds::between(feet, feet + Vec3::Z * (player.height + player.jump));
        let mut goals = around.goals.iter();
        goals.any(|&(volume, goal)| self.reached[goal].is_none() && volume.touches(overhead))
    }

    /// Simulates the move, which must stay within `around`, and notes all that it finds.
    pub fn attempt(&mut self, place: usize, by: Move, around: &Surroundings<'_>) -> Outcome {
        let trace = self.course.trace(self.places[place].stance, by, around);
        for touch in &trace.touches {
            self.reached[touch.goal].get_or_insert((place, by));
            self.has_reached_any = true;
            let crossings = &trace.crossings[..touch.crossings];
            self.add_passage(place, by, crossings, End::Goal(touch.goal));
        }

        let end = match trace.ending {
            Ending::Settled(stance) => {
                return Outcome::Arrived(self.arrive(place, by, stance, trace));
            }
            Ending::Fell if trace.crossings.is_empty() => return Outcome::Fell,
            Ending::Fell => End::Fall,
            Ending::Left => End::Away,
            Ending::Blocked { .. } | Ending::Carried | Ending::Endless => End::Nowhere,
        };
        if end != End::Nowhere || !trace.crossings.is_empty() {
            self.add_passage(place, by, &trace.crossings, end);
        }

        let Ending::Blocked {
            solid,
            steps,
            is_falling,
        } = trace.ending
        else {
            return Outcome::Gone;
        };
        // A thin sensor on a wall is entered only by stopping short of the wall.
        if let Some(last) = trace.moments.last()
            && last.steps < by.max_steps
        {
            self.attempt(place, by.cut_at(last.steps), around);
        }
        Outcome::Blocked {
            solid,
            steps,
            is_falling,
        }
    }

    fn add_passage(&mut self, from: usize, by: Move, crossings: &[Crossing], end: End) {
        if !self.is_charting {
            return;
        }
        let end_by_region = match end {
            End::Place(place) => End::Place(self.regions.of(place)),
            End::Goal(_) | End::Away | End::Fall | End::Nowhere => end,
        };
        let link = (self.regions.of(from), crossings.to_vec(), end_by_region);
        if self.links.insert(link) {
            self.feats.entry(from).or_default().push(by);
            self.passages.push(Passage {
                from,
                by,
                crossings: crossings.to_vec(),
                end,
            });
        }
    }

    /// Notes that a move from the place `before` ends like this, and returns the place there.
    fn arrive(&mut self, before: usize, by: Move, stance: Stance, trace: Trace) -> usize {
        let cell = self.cell_of(&stance.body);
        let inside = if trace.inside.is_empty() {
            0
        } else {
            self.insides.insert_full(trace.inside).0
        };
        let place = match self.place_in(cell, inside) {
            Some(place) => place,
            None => {
                self.seen.insert((cell, inside), self.places.len());
                self.add_place(before, by, stance, inside)
            }
        };

        if !self.is_charting {
            return place;
        }
        let is_new = self.regions.of(before) != self.regions.of(place);
        let is_plain = trace.crossings.is_empty();
        if is_plain && is_new && self.is_reversible(&self.body(before), &stance.body, by) {
            self.join(before, place, by);
        } else if is_new || !is_plain {
            self.add_passage(before, by, &trace.crossings, End::Place(place));
        }
        place
    }

    fn join(&mut self, before: usize, place: usize, by: Move) {
        self.regions.join(before, place);

        let is_on_grid = |place: usize| {
            let point = self.body(place).feet.truncate();
            point.abs_diff_eq((point / self.cell).round() * self.cell, 0.01)
        };
        let from = self.body(before).feet;
        let is_a_step = from.truncate().distance(by.to) < 1.5 * self.cell;
        let is_level = by == Move::new(by.to, Climb::Level);
        if !(is_level && is_a_step && is_on_grid(before) && is_on_grid(place)) {
            self.feats.entry(before).or_default().push(by);
            self.feats.entry(place).or_default().push(by.back_to(from));
        }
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

    fn add_place(&mut self, before: usize, by: Move, stance: Stance, inside: usize) -> usize {
        let effort = by.effort_from(self.body(before).feet);
        let cost = self.places[before].cost + (effort * COST_OF_A_UNIT) as u32;
        let rank = if self.search.is_hasty {
            self.distance_to_nearest_goal(stance.body.feet)
        } else {
            cost
        };

        let place = self.places.len();
        self.open.push(Reverse((rank, place)));
        self.regions.add();
        self.places.push(Place {
            stance,
            from: Some((before, by)),
            inside,
            cost,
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
        let (mut path, mut moves): (Vec<_>, Vec<_>) =
            back.map(|(place, it)| (self.body(place).feet, it)).unzip();
        path.reverse();
        moves.reverse();
        Reach { moves, path }
    }
}
