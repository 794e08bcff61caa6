//! Simulates one move, and notes the goals and sensors that it meets.

use std::collections::HashMap;

use glam::{Vec2, Vec3};

use super::vicinity::Vicinity;
use super::{Body, Move, Search, WayBack};
use crate::base::boxes::Boxes;
use crate::base::space::Bounds;

/// A body that starts against a wall needs this many steps to back off.
const STEPS_TO_BACK_OFF: u32 = 2;

/// A volume whose script matters, so that each way into it and out of it must be known.
pub(crate) struct Sensor {
    pub eye_in: Bounds,
    /// Where a smaller zone acts instead.
    pub masks: Vec<Bounds>,
    /// Its script moves whoever enters, so nobody walks on through it.
    pub always_carries: bool,
}

impl Sensor {
    fn holds(&self, eye: Vec3) -> bool {
        self.eye_in.contains(eye) && !self.masks.iter().any(|mask| mask.contains(eye))
    }

    fn has_border_in(&self, area: Bounds) -> bool {
        let is_cut = |volume: &Bounds| {
            volume.touches(area) && !(volume.contains(area.min) && volume.contains(area.max))
        };
        is_cut(&self.eye_in) || self.masks.iter().any(is_cut)
    }
}

/// What scripts add to a search.
#[derive(Default)]
pub(crate) struct Wiring {
    pub sensors: Vec<Sensor>,
    /// Where teleports put the eye.
    pub landings: Vec<Vec3>,
    /// By goal, a point that must be in sight for it to count as reached.
    pub sights: HashMap<usize, Vec3>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Crossing {
    pub sensor: usize,
    pub is_entry: bool,
    /// It comes in the same step as the crossing before it.
    pub is_with_last: bool,
}

/// All that decides how a move will go.
#[derive(Clone, Copy)]
pub(crate) struct Stance {
    pub body: Body,
    pub way_back: Option<WayBack>,
    /// It did not get here by a whole move, so it may be against a wall.
    pub was_put: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Moment {
    /// How many steps of the move have been taken.
    pub steps: u32,
    pub stance: Stance,
}

pub(crate) struct Touch {
    pub goal: usize,
    /// How many crossings take effect before it.
    pub crossings: usize,
    pub moment: Moment,
}

#[derive(Clone, Copy)]
pub(crate) enum Ending {
    Settled(Stance),
    Blocked {
        solid: Bounds,
        /// How many steps had been taken before.
        steps: u32,
        is_falling: bool,
    },
    /// Through a portal.
    Left,
    /// By a sensor that always does so.
    Carried,
    /// Off the world.
    Fell,
    /// It neither ended nor failed in time.
    Endless,
}

pub(crate) struct Trace {
    pub crossings: Vec<Crossing>,
    /// One for each crossing.
    pub moments: Vec<Moment>,
    pub touches: Vec<Touch>,
    /// The sensors that hold the eye at the end, in order.
    pub inside: Vec<usize>,
    pub ending: Ending,
}

/// What a move within some area can meet.
pub(super) struct Surroundings<'a> {
    pub near: Vicinity<'a>,
    /// Each with its index.
    pub goals: Vec<(Bounds, usize)>,
    /// In order.
    pub sensors: Vec<usize>,
}

pub(super) struct Course<'a> {
    pub search: &'a Search<'a>,
    pub wiring: &'a Wiring,
    goals: Boxes<usize>,
    sensors: Boxes<usize>,
    /// Feet below this can meet nothing more.
    bottom: f32,
}

impl<'a> Course<'a> {
    pub fn new(search: &'a Search<'a>, wiring: &'a Wiring) -> Self {
        let goals = Boxes::new(search.goals.iter().map(|goal| goal.eye_in).zip(0..));
        let sensors = Boxes::new(wiring.sensors.iter().map(|it| it.eye_in).zip(0..));
        let volumes = goals.all.iter().chain(&sensors.all);
        let bottoms = volumes.map(|(volume, _)| volume.min.z);
        let lowest = bottoms.fold(search.level.lowest, f32::min);
        Self {
            search,
            wiring,
            goals,
            sensors,
            bottom: lowest - search.level.player.height,
        }
    }

    pub fn surroundings(&self, from: Vec2, to: Vec2) -> Surroundings<'a> {
        let mut sensors: Vec<usize> = self.sensors.column(from, to).map(|it| it.1).collect();
        sensors.sort_unstable();
        Surroundings {
            near: self.search.level.around(from, to),
            goals: self.goals.column(from, to).copied().collect(),
            sensors,
        }
    }

    /// The sensors that hold the eye of this body, in order.
    pub fn sensors_holding(&self, body: &Body) -> Vec<usize> {
        let here = body.feet.truncate();
        let eye = body.eye(self.search.level.player);
        self.holding(eye, &self.surroundings(here, here)).collect()
    }

    fn holding(&self, eye: Vec3, around: &Surroundings<'_>) -> impl Iterator<Item = usize> {
        let near = around.sensors.iter().copied();
        near.filter(move |&sensor| self.wiring.sensors[sensor].holds(eye))
    }

    /// Whether feet that stay within `feet_in` may take the eye into a sensor or out of one.
    pub fn has_border_over(&self, feet_in: Bounds) -> bool {
        let eye_in = feet_in.map(|feet| feet + Vec3::Z * self.search.level.player.eye);
        let mut near = self.sensors.touching(eye_in);
        near.any(|&(_, sensor)| self.wiring.sensors[sensor].has_border_in(eye_in))
    }

    /// The move must stay within `around`.
    pub fn trace(&self, from: Stance, attempt: Move, around: &Surroundings<'_>) -> Trace {
        let eye = from.body.eye(self.search.level.player);
        let mut trace = Trace {
            crossings: Vec::new(),
            moments: Vec::new(),
            touches: Vec::new(),
            inside: self.holding(eye, around).collect(),
            ending: Ending::Endless,
        };
        trace.ending = self.simulate(from, attempt, around, &mut trace);
        trace
    }

    fn simulate(
        &self,
        from: Stance,
        attempt: Move,
        around: &Surroundings<'_>,
        trace: &mut Trace,
    ) -> Ending {
        let player = self.search.level.player;
        let mut stance = from;
        let mut steps = 0;
        while let Some(controls) = attempt.controls(&stance.body, player, steps) {
            let body = &mut stance.body;
            if let Some(solid) = body.step_in(&around.near, controls) {
                // A head that hits a ceiling comes free by itself. A body in a wall may never.
                let is_ceiling = solid.min.z > body.feet.z + player.eye && !body.is_settled();
                let is_backing_off = from.was_put && steps < STEPS_TO_BACK_OFF;
                if !is_ceiling && !is_backing_off {
                    return blocked(solid, steps, body);
                }
            }
            steps += 1;

            let way_back = stance.way_back.as_mut();
            let is_going_back =
                way_back.is_some_and(|it| it.is_taken(body.eye(player), body.bounds(player)));
            if let Some(ending) = self.note(Moment { steps, stance }, around, trace) {
                return ending;
            }
            if is_going_back {
                return Ending::Left;
            }
            if stance.body.feet.z < self.bottom {
                return Ending::Fell;
            }
        }

        if let Some(solid) = around.near.obstacle_at(stance.body.feet) {
            return blocked(solid, steps, &stance.body);
        }
        if !stance.body.is_settled() {
            return Ending::Endless;
        }
        stance.was_put = false;
        Ending::Settled(stance)
    }

    /// Notes what one step meets, in the engine's order: scripts run before portals do.
    fn note(&self, moment: Moment, around: &Surroundings<'_>, trace: &mut Trace) -> Option<Ending> {
        let eye = moment.stance.body.eye(self.search.level.player);
        let earlier_crossings = trace.crossings.len();
        let is_carried = self.note_crossings(moment, eye, around, trace);

        let mut has_left = false;
        for &(volume, goal) in &around.goals {
            if !volume.contains(eye) || trace.touches.iter().any(|it| it.goal == goal) {
                continue;
            }
            let sight = self.wiring.sights.get(&goal);
            if sight.is_some_and(|&point| self.search.level.blocks_sight(eye, point)) {
                continue;
            }

            let is_exit = self.search.goals[goal].is_exit;
            let crossings = if is_exit {
                trace.crossings.len()
            } else {
                earlier_crossings
            };
            has_left |= is_exit;
            trace.touches.push(Touch {
                goal,
                crossings,
                moment,
            });
        }

        if is_carried {
            Some(Ending::Carried)
        } else {
            has_left.then_some(Ending::Left)
        }
    }

    /// Returns whether a sensor has carried the player off.
    fn note_crossings(
        &self,
        moment: Moment,
        eye: Vec3,
        around: &Surroundings<'_>,
        trace: &mut Trace,
    ) -> bool {
        if self.holding(eye, around).eq(trace.inside.iter().copied()) {
            return false;
        }
        let inside: Vec<usize> = self.holding(eye, around).collect();
        let mut is_carried = false;
        for crossing in Crossing::between(&trace.inside, &inside) {
            is_carried |= crossing.is_entry && self.wiring.sensors[crossing.sensor].always_carries;
            trace.crossings.push(crossing);
            trace.moments.push(moment);
        }
        trace.inside = inside;
        is_carried
    }
}

impl Crossing {
    /// Those of one step, which begins inside some sensors and ends inside others. Exits come first.
    pub fn between(before: &[usize], after: &[usize]) -> Vec<Self> {
        let exits = before.iter().filter(|it| !after.contains(it));
        let entries = after.iter().filter(|it| !before.contains(it));
        let sensors = exits.chain(entries).enumerate();
        sensors
            .map(|(index, &sensor)| Self {
                sensor,
                is_entry: after.contains(&sensor),
                is_with_last: index > 0,
            })
            .collect()
    }
}

fn blocked(solid: Bounds, steps: u32, body: &Body) -> Ending {
    Ending::Blocked {
        solid,
        steps,
        is_falling: !body.is_settled() && body.rise < 0.0,
    }
}
