//! Which moves a search tries from a place. It walks wherever it can before it jumps anywhere.

use std::cmp::Reverse;

use glam::{Vec2, Vec3};

use super::course::Surroundings;
use super::flood::{FLOATING_CELL_HEIGHT, Flood, Outcome};
use super::landings::{self, Flight};
use super::moves::{Climb, DIRECTIONS};
use super::{Body, Move};
use crate::base::Refusal;
use crate::base::job::Progress;
use crate::base::space::Bounds;

/// How far a move to the next cell may stray from its start, with its detours.
const WALK_REACH: f32 = 4.0;
/// How far from a solid a detour keeps the body.
const CLEARANCE: f32 = 0.02;
/// One detour for each side of a shaft that the body may catch on.
const MAX_DETOURS: usize = 3;
/// From a higher edge than this, a leap may get somewhere that one from below does not.
const SMALL_DROP: f32 = 0.25;
/// How far beyond an obstacle's foot its top is looked for.
const CLIMBING_REACH: f32 = 3.0;
/// Two seconds.
const MAX_RISING_STEPS: u32 = 120;

/// An edge or an obstacle that lies in some direction from a place.
pub(super) struct Brink {
    place: usize,
    direction: Vec2,
    is_edge: bool,
}

impl Flood<'_> {
    /// Returns whether it ended for want of places to go, and not at its limit or a hasty search's goal.
    pub fn spread_fully(&mut self, progress: &Progress) -> Result<bool, Refusal> {
        loop {
            progress.go_on()?;
            let is_satisfied = self.search.is_hasty && self.has_reached_any;
            if is_satisfied || self.places.len() > self.search.most_places {
                return Ok(false);
            }

            if let Some(Reverse((_, place))) = self.open.pop() {
                self.spread(place);
            } else if let Some(brink) = self.brinks.pop_front() {
                self.leap(&brink);
            } else {
                return Ok(true);
            }
        }
    }

    /// Lets a body that has just been put somewhere come to rest, or else back off from what it touches.
    pub fn settle(&mut self, place: usize) {
        let here = self.body(place).feet.truncate();
        let around = self.course.surroundings(here, here);
        match self.attempt(place, Move::new(here, Climb::Level), &around) {
            Outcome::Blocked { .. } => self.spread(place),
            Outcome::Fell => self.falls.push((place, here)),
            Outcome::Arrived(_) | Outcome::Gone => {}
        }
    }

    fn spread(&mut self, place: usize) {
        let body = self.body(place);
        let here = body.feet.truncate();
        let around = self
            .course
            .surroundings(here - WALK_REACH, here + WALK_REACH);
        for direction in DIRECTIONS {
            self.spread_along(place, direction, &around);
        }

        if body.is_floating() {
            for change in [FLOATING_CELL_HEIGHT, -FLOATING_CELL_HEIGHT] {
                let climb = Climb::To(floating_height(&body) + change);
                self.try_unless_known(place, Move::new(here, climb), &around);
            }
        }
        let is_under_a_hold = body.is_standing() && around.near.has_hold_over(body.feet);
        if is_under_a_hold || self.is_under_a_goal(body.feet, &around) {
            self.attempt(place, Move::new(here, Climb::Jump), &around);
        }
    }

    fn spread_along(&mut self, place: usize, direction: Vec2, around: &Surroundings<'_>) {
        let body = self.body(place);
        let here = body.feet.truncate();
        let on_grid = (here / self.cell).round() * self.cell;
        let climb = if body.is_floating() {
            Climb::To(floating_height(&body))
        } else {
            Climb::Level
        };

        let to = on_grid + direction * self.cell;
        let outcome = self.walk(place, Move::new(to, climb), direction, around);
        let is_edge = match outcome {
            Outcome::Arrived(end) => {
                let drop = body.feet.z - self.body(end).feet.z;
                let allowed = if body.is_floating() {
                    FLOATING_CELL_HEIGHT
                } else {
                    SMALL_DROP
                };
                if drop <= allowed {
                    return;
                }
                true
            }
            Outcome::Blocked {
                solid, is_falling, ..
            } => {
                let highest = body.feet.z + Flight::of(&body, &around.near).reach;
                if !is_falling && solid.max.z > highest {
                    return;
                }
                is_falling
            }
            Outcome::Fell => {
                self.falls.push((place, to));
                true
            }
            Outcome::Gone => return,
        };

        // A narrow wall's top may lie between the lines of the grid, and is followed as it is.
        if is_edge && here != on_grid {
            let straight_on = Move::new(here + direction * self.cell, climb);
            self.try_unless_known(place, straight_on, around);
        }
        self.brinks.push_back(Brink {
            place,
            direction,
            is_edge,
        });
    }

    /// Tries the move, and detours that keep clear of what stops it.
    fn walk(
        &mut self,
        place: usize,
        mut walk: Move,
        direction: Vec2,
        around: &Surroundings<'_>,
    ) -> Outcome {
        let mut outcome = self.try_unless_known(place, walk, around);
        let first_outcome = outcome;
        for _ in 0..MAX_DETOURS {
            let Outcome::Blocked {
                solid, is_falling, ..
            } = outcome
            else {
                break;
            };
            let detour = if is_falling {
                self.clear_of_face(walk, solid)
            } else {
                self.sidestep(walk, direction, solid)
            };
            let Some(detour) = detour else {
                break;
            };
            walk = detour;
            outcome = self.try_unless_known(place, walk, around);
        }

        // What stood straight ahead may still be climbed.
        match first_outcome {
            Outcome::Blocked {
                is_falling: false, ..
            } => first_outcome,
            _ => outcome,
        }
    }

    /// The shortest shift along an axis that takes a body at `point` clear of the solid.
    fn shift_past(&self, point: Vec2, solid: Bounds, axis: usize) -> f32 {
        let margin = self.search.level.player.width / 2.0 + CLEARANCE;
        let down = solid.min[axis] - margin - point[axis];
        let up = solid.max[axis] + margin - point[axis];
        if -down < up { down } else { up }
    }

    /// A body that drops close beside a ledge catches on its face, so this one goes farther out.
    fn clear_of_face(&self, mut walk: Move, solid: Bounds) -> Option<Move> {
        let shifts = Vec2::from([0, 1].map(|axis| self.shift_past(walk.to, solid, axis)));
        let axis = shifts.abs().min_position();
        walk.to[axis] += shifts[axis];
        (shifts[axis].abs() <= 1.0).then_some(walk)
    }

    /// Lines the body up with a gap that the grid misses.
    fn sidestep(&self, mut walk: Move, direction: Vec2, solid: Bounds) -> Option<Move> {
        let is_diagonal = direction.x != 0.0 && direction.y != 0.0;
        if is_diagonal || walk.first_axis.is_some() {
            return None;
        }
        let across = direction.abs().min_position();
        let shift = self.shift_past(walk.to, solid, across);
        walk.to[across] += shift;
        walk.first_axis = Some(across);
        (shift.abs() <= self.cell).then_some(walk)
    }

    fn try_unless_known(&mut self, place: usize, walk: Move, around: &Surroundings<'_>) -> Outcome {
        let feet = self.body(place).feet;
        if !around.sensors.is_empty() && self.may_cross(feet, walk.to.extend(feet.z), SMALL_DROP) {
            return self.attempt(place, walk, around);
        }

        let expected = match walk.climb {
            Climb::To(height) => Some(self.floating_cell(walk.to.extend(height))),
            Climb::Level | Climb::Jump => {
                let ground = around.near.ground_under(walk.to.extend(feet.z));
                // Across a drop there may be water, a portal or a teleport on the way down.
                let near_ground = ground.filter(|ground| feet.z - ground <= SMALL_DROP);
                near_ground.map(|ground| self.standing_cell(walk.to.extend(ground)))
            }
        };
        match expected.and_then(|cell| self.known(place, cell)) {
            Some(known) => Outcome::Arrived(known),
            None => self.attempt(place, walk, around),
        }
    }

    /// Whether a move between two points that strays up or down by `stray` may cross a sensor's border.
    fn may_cross(&self, from: Vec3, to: Vec3, stray: f32) -> bool {
        let margin = Vec3::new(CLEARANCE, CLEARANCE, stray);
        let swept = Bounds::between(from.min(to) - margin, from.max(to) + margin);
        self.course.has_border_over(swept)
    }

    fn leap(&mut self, brink: &Brink) {
        let body = self.body(brink.place);
        let level = self.search.level;
        let here = body.feet.truncate();
        let flight = Flight::of(&body, &level.around(here, here));
        let range = if brink.is_edge {
            flight.range(body.feet.z - level.lowest)
        } else {
            CLIMBING_REACH
        };

        let stride = brink.direction * self.cell;
        for landing in landings::along(level, body.feet, stride, range, &flight) {
            let known = self.known(brink.place, self.standing_cell(landing));
            if known.is_none() || self.may_cross(body.feet, landing, flight.reach) {
                self.jump_to(brink.place, landing);
            }
        }
    }

    /// Jumps, and if the body is too low when it meets something, sets off later in the jump.
    fn jump_to(&mut self, place: usize, landing: Vec3) {
        let body = self.body(place);
        let around = self
            .course
            .surroundings(body.feet.truncate(), landing.truncate());
        let mut jump = Move::new(landing.truncate(), Climb::Jump);

        for _ in 0..MAX_DETOURS {
            let Outcome::Blocked { solid, steps, .. } = self.attempt(place, jump, &around) else {
                return;
            };
            let needed_height = solid.max.z - self.search.level.player.step;
            match steps_to_rise(body, needed_height, &around) {
                Some(needed) if needed > steps => jump.delay += needed - steps,
                Some(_) | None => break,
            }
        }

        // Under a low ceiling, a run may get where a jump does not.
        if landing.z <= body.feet.z && body.is_standing() {
            self.attempt(place, Move::new(landing.truncate(), Climb::Level), &around);
        }
    }
}

pub(super) fn floating_height(body: &Body) -> f32 {
    (body.feet.z / FLOATING_CELL_HEIGHT).round() * FLOATING_CELL_HEIGHT
}

/// After how many steps of a jump on the spot the next one takes the feet to `height`.
fn steps_to_rise(mut body: Body, height: f32, around: &Surroundings<'_>) -> Option<u32> {
    let jump = Move {
        delay: MAX_RISING_STEPS,
        ..Move::new(body.feet.truncate() + Vec2::X, Climb::Jump)
    };
    for steps in 0..MAX_RISING_STEPS {
        let controls = jump.controls(&body, around.near.level.player, steps)?;
        body.step_in(&around.near, controls);
        if body.feet.z >= height {
            return Some(steps);
        }
        if body.is_standing() {
            break;
        }
    }
    None
}
