//! Turns a way through the states into a walk that can be played.

use std::collections::HashMap;

use glam::Vec3;

use super::leg::{Aim, Footing, Leg, Stride};
use super::rehearsal::Rehearsal;
use super::states::{Approach, Edge, States};
use super::walk::{Act, Walk};
use crate::base::space::Bounds;
use crate::format::ozone::Kind;
use crate::play::walk::{Chart, End, Move};

pub(super) struct Pilot<'r, 'a> {
    rehearsal: &'r mut Rehearsal<'a>,
    states: &'r States,
    /// By the last edge that changes something. Many walks begin alike.
    journeys: HashMap<usize, Option<Journey>>,
}

/// A walk so far.
#[derive(Clone)]
struct Journey {
    footing: Footing,
    situation: usize,
    acts: Vec<Act>,
    path: Vec<Vec3>,
    /// The causes that have been set off on purpose.
    used: Vec<usize>,
}

impl<'r, 'a> Pilot<'r, 'a> {
    pub fn new(rehearsal: &'r mut Rehearsal<'a>, states: &'r States) -> Self {
        Self {
            rehearsal,
            states,
            journeys: HashMap::new(),
        }
    }

    pub fn walk_to_cause(&mut self, cause: usize, approach: Approach) -> Option<Walk> {
        let stage = self.rehearsal.stage;
        let passage = &stage.chart.passages[approach.passage];
        let mut journey = self.journey_before(approach.state)?;
        let toward = stage.cast.causes[cause].goal.eye_in;
        let known = stage.chart.moves_from_start(passage.from);
        let known = known.map(|moves| [moves, vec![passage.by]].concat());
        self.go(&mut journey, Aim::Visit(cause), toward, known)?;
        Some(self.finish(journey))
    }

    /// The place must be in the state's area.
    pub fn walk_to_place(&mut self, state: usize, place: usize) -> Option<Walk> {
        let chart = self.rehearsal.stage.chart;
        let mut journey = self.journey_before(state)?;
        if journey.footing.place != place {
            let known = chart.moves_from_start(place);
            self.go(&mut journey, Aim::Place(place), self.around(place), known)?;
        }
        Some(self.finish(journey))
    }

    pub fn walk_over(&mut self, edge: Edge) -> Option<Walk> {
        let mut journey = self.journey_before(edge.from)?;
        self.take(&mut journey, edge)?;
        Some(self.finish(journey))
    }

    fn finish(&self, mut journey: Journey) -> Walk {
        journey.path.push(journey.footing.stance.body.feet);
        Walk::new(self.rehearsal.stage.trial, journey.acts, journey.path)
    }

    /// Up to the last change on the way to the state.
    fn journey_before(&mut self, state: usize) -> Option<Journey> {
        let states = self.states;
        let mut changes = states.way_to(state);
        changes.retain(|&edge| states.is_a_change(states.edges[edge]));

        let Some(&last) = changes.last() else {
            return Some(self.start());
        };
        if !self.journeys.contains_key(&last) {
            let journey = self.journey_over(&changes);
            self.journeys.insert(last, journey);
        }
        self.journeys[&last].clone()
    }

    fn journey_over(&mut self, changes: &[usize]) -> Option<Journey> {
        let known = changes
            .iter()
            .rposition(|it| self.journeys.contains_key(it));
        let mut journey = match known {
            Some(index) => self.journeys[&changes[index]].clone()?,
            None => self.start(),
        };
        for &edge in &changes[known.map_or(0, |index| index + 1)..] {
            self.take(&mut journey, self.states.edges[edge])?;
        }
        Some(journey)
    }

    fn start(&self) -> Journey {
        Journey {
            footing: Footing {
                stance: self.rehearsal.stage.chart.stance(Chart::START),
                place: Chart::START,
            },
            situation: 0,
            acts: Vec::new(),
            path: Vec::new(),
            used: Vec::new(),
        }
    }

    fn take(&mut self, journey: &mut Journey, edge: Edge) -> Option<()> {
        let stage = self.rehearsal.stage;
        let passage = &stage.chart.passages[edge.passage];
        let situation = self.states.all[edge.to].situation;

        if let End::Goal(first) = passage.end {
            let index = self.nearest_like(journey, first)?;
            let cause = &stage.cast.causes[index];
            let aim = Aim::SetOff {
                cause: index,
                area: self.states.all[edge.from].area,
                landing: edge.landing,
            };
            self.wait_for(journey, index);
            self.go(journey, aim, cause.goal.eye_in, None)?;
            if cause.kind == Kind::Npc {
                let name = stage.cast.role(index).name.clone();
                journey.acts.push(Act::Defeat(name, cause.place));
            }
        } else {
            if let Some(actor) = edge.actor {
                self.wait_for(journey, actor);
            }
            let areas = if self.states.is_a_change(edge) {
                self.states.areas_before(edge.to)
            } else {
                [self.states.all[edge.to].area].into_iter().collect()
            };
            let toward = match edge.actor {
                Some(actor) => stage.cast.causes[actor].goal.eye_in,
                None => self.around(passage.from),
            };
            self.go(journey, Aim::State(situation, areas), toward, None)?;
        }
        journey.situation = situation;
        Some(())
    }

    /// Of the causes that are interchangeable with `first`. One that has been used comes last.
    fn nearest_like(&self, journey: &Journey, first: usize) -> Option<usize> {
        let causes = &self.rehearsal.stage.cast.causes;
        let feet = journey.footing.stance.body.feet;
        let mut is_used = vec![false; causes.len()];
        for &cause in &journey.used {
            is_used[cause] = true;
        }
        let alike = (0..causes.len()).filter(|&it| self.rehearsal.first_alike[it] == Some(first));
        alike.min_by_key(|&it| (is_used[it], causes[it].place.distance(feet) as u32))
    }

    /// A pickup that is needed again must come back first.
    fn wait_for(&self, journey: &mut Journey, cause: usize) {
        let stage = self.rehearsal.stage;
        let secs = stage.cast.causes[cause].respawn_secs;
        if secs > 0.0 && journey.used.contains(&cause) {
            journey.acts.push(Act::wait(&stage.trial.play, secs));
        }
        journey.used.push(cause);
    }

    fn around(&self, place: usize) -> Bounds {
        Bounds::centred(self.rehearsal.stage.chart.feet(place), Vec3::ZERO)
    }

    /// `known` are moves from the start that get there if no script is in the way.
    fn go(
        &mut self,
        journey: &mut Journey,
        aim: Aim,
        toward: Bounds,
        known: Option<Vec<Move>>,
    ) -> Option<()> {
        let mut leg = Leg {
            rehearsal: self.rehearsal,
            situation: journey.situation,
            aim,
            toward,
        };
        let known = known.filter(|_| journey.acts.is_empty());
        let strides = known
            .and_then(|moves| leg.along(journey.footing, &moves))
            .or_else(|| leg.search(journey.footing))?;

        for Stride { by, end } in strides {
            journey.path.push(journey.footing.stance.body.feet);
            journey.acts.push(Act::Move(by));
            journey.footing = end;
        }
        Some(())
    }
}
