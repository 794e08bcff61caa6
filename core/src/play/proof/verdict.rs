//! Searches one mission on one grid, and writes down what that shows.

use super::dead_ends;
use super::gates::closed_gates;
use super::pilot::Pilot;
use super::rehearsal::Rehearsal;
use super::role::Fact;
use super::slice::Slice;
use super::stage::Stage;
use super::states::{Approach, MAX_SITUATIONS, MAX_STATES, Quest, States};
use super::trial::Onward;
use super::{Flaw, FlawKind, Pacing, Proof, Step, Walk};
use crate::base::job::Progress;
use crate::base::number::spelled;
use crate::base::{Refusal, Target};
use crate::format::ozone::Kind;
use crate::play::Play;
use crate::refuse;

pub(super) struct Verdict<'r, 'a> {
    pub proof: &'r mut Proof,
    pub stage: Stage<'a>,
    /// All that decides where the player can go.
    pub movement: &'r Slice,
    pub states: &'r States,
    pub progress: &'r Progress,
}

impl<'a> Verdict<'_, 'a> {
    /// The refusal says why the mission cannot be finished, or why that is undecided.
    pub fn give(&mut self, rehearsal: &mut Rehearsal<'a>) -> Result<(), Refusal> {
        if self.states.is_outgrown {
            return self.undecided(format!(
                "its flags and objectives combine in more than {MAX_SITUATIONS} ways, \
                 or with its places in more than {MAX_STATES}"
            ));
        }

        let dead_ends = self.find_dead_ends(rehearsal);
        let mut pilot = Pilot::new(rehearsal, self.states);
        for dead_end in dead_ends {
            let mut flaw = self.flaw(FlawKind::Stuck, dead_end.message, dead_end.edge.actor);
            flaw.walk = pilot.walk_over(dead_end.edge);
            flaw.place = flaw.walk.as_ref().and_then(|it| it.path.last().copied());
            self.proof.flaws.push(flaw);
        }
        self.judge_objectives()?;
        let farthest = self.try_side_routes(&mut pilot)?;
        let outcome = self.judge_way_on(&mut pilot, farthest);
        self.list_locked_keys(outcome.as_ref().err());
        outcome
    }

    /// Whether what was not found can be said not to exist.
    fn is_certain(&self, slice: &Slice) -> bool {
        self.stage.chart.is_whole && slice.doubt(self.stage.cast).is_none()
    }

    fn undecided(&mut self, why: String) -> Result<(), Refusal> {
        self.proof.is_undecided = true;
        Err(Refusal(why))
    }

    fn flaw(&self, kind: FlawKind, message: String, cause: Option<usize>) -> Flaw {
        let cause = cause.map(|cause| &self.stage.cast.causes[cause]);
        let line = cause.and_then(|cause| cause.line);
        Flaw {
            kind,
            message,
            target: line.map(|line| Target::item(self.stage.trial.world, line)),
            place: cause.map(|cause| cause.place),
            walk: None,
        }
    }

    fn find_dead_ends(&self, rehearsal: &Rehearsal<'_>) -> Vec<dead_ends::DeadEnd> {
        if !self.is_certain(self.movement) {
            return Vec::new();
        }
        let chart = self.stage.chart;
        let is_safe = self.states.safe_areas(chart);
        let can_go_on = match self.stage.trial.onward {
            Onward::World(_) => self.states.leading_to(|state| state.finishes),
            Onward::Nowhere | Onward::Broken(_) => self.states.with_a_way_out(chart),
        };
        dead_ends::find(rehearsal, self.movement, self.states, &can_go_on, &is_safe)
    }

    fn judge_objectives(&mut self) -> Result<(), Refusal> {
        let Stage { trial, cast, .. } = self.stage;
        // A count below 1 is a problem of the def, which the checks report.
        for objective in trial.play.objectives.iter().filter(|it| it.count >= 1) {
            let quest = Quest {
                objective: Fact::Objective(objective.id.clone()),
                count: objective.count,
            };
            let slice = Slice::of_movement(cast, Some(quest.objective.clone()));
            let mut rehearsal = Rehearsal::new(self.stage, &slice);
            let states = States::explore(&mut rehearsal, Some(&quest), self.progress)?;
            if states.best_progress >= quest.count {
                continue;
            }

            let id = &objective.id;
            let tally = format!("{} of {}", states.best_progress, quest.count);
            let message = if states.is_outgrown || !self.is_certain(&slice) {
                format!("whether `{id}` can be completed is undecided; the search got to {tally}")
            } else {
                format!("`{id}` can never be completed; a player can get to {tally} at most")
            };
            let mut flaw = self.flaw(FlawKind::Objective, message, None);
            flaw.target = trial.play.def_in_scope(trial.files, id).map(Target::file);
            self.proof.flaws.push(flaw);
        }
        Ok(())
    }

    /// Returns the longest, with the way to its cause.
    fn try_side_routes(
        &mut self,
        pilot: &mut Pilot<'_, '_>,
    ) -> Result<Option<(Walk, Approach)>, Refusal> {
        let trial = self.stage.trial;
        let mut farthest: Option<(Walk, Approach)> = None;
        for (index, cause) in self.stage.cast.causes.iter().enumerate() {
            let Some(line) = cause
                .line
                .filter(|_| cause.is_listed && !cause.goal.is_exit)
            else {
                continue;
            };
            self.progress.go_on()?;

            // A trigger's script may have moved the player on by the end of the step that reached it.
            let is_there = |play: &Play| {
                let has_fired = play.has_just_logged(Target::item(trial.world, line));
                has_fired || cause.goal.eye_in.contains(play.eye())
            };
            let approach = self.states.approaches[index];
            let walk = approach.and_then(|approach| pilot.walk_to_cause(index, approach));
            let walk = walk.filter(|walk| is_there(&trial.replay(walk, is_there)));
            let Some((walk, approach)) = walk.zip(approach) else {
                let message = format!("{} is out of reach", cause.described);
                self.proof.unreached.push((line, message));
                continue;
            };

            self.proof.side_routes.push(walk.path.clone());
            if farthest
                .as_ref()
                .is_none_or(|(it, _)| it.path.len() < walk.path.len())
            {
                farthest = Some((walk, approach));
            }
        }
        Ok(farthest)
    }

    fn judge_way_on(
        &mut self,
        pilot: &mut Pilot<'_, '_>,
        farthest: Option<(Walk, Approach)>,
    ) -> Result<(), Refusal> {
        let Stage { trial, cast, .. } = self.stage;
        let next_world = match trial.onward {
            Onward::Nowhere => {
                if let Some((walk, approach)) = farthest {
                    self.keep_route(walk, approach);
                }
                return Ok(());
            }
            Onward::Broken(next) => refuse!("its `next`, `{next}`, is no mission with a world"),
            Onward::World(world) => world,
        };

        let mut exits = (0..cast.causes.len()).filter(|&it| cast.causes[it].leads_on);
        let reached = exits
            .clone()
            .filter_map(|it| Some((it, self.states.approaches[it]?)));
        if let Some((exit, approach)) = reached.min_by(|a, b| a.1.cost.total_cmp(&b.1.cost)) {
            return self.try_route(pilot, exit, approach);
        }
        match exits.next() {
            Some(exit) => self.break_off(pilot, exit),
            None => refuse!("its world has no portal to `{next_world}`"),
        }
    }

    /// Plays the route to the portal onward, with the scripts that the search leaves out.
    fn try_route(
        &mut self,
        pilot: &mut Pilot<'_, '_>,
        exit: usize,
        approach: Approach,
    ) -> Result<(), Refusal> {
        let trial = self.stage.trial;
        let portal = &self.stage.cast.causes[exit].described;
        let Some(walk) = pilot.walk_to_cause(exit, approach) else {
            return self.undecided(format!(
                "a way seems to lead to {portal}, but no moves were found for it"
            ));
        };
        let played = trial.replay(&walk, |_| false);
        if trial.is_finished_by(&played) {
            self.keep_route(walk, approach);
            self.proof.steps.push(self.step(exit));
            return Ok(());
        }

        self.proof.route = walk.path.clone();
        self.proof.walk = Some(walk);
        if played.visit.file == trial.world {
            self.proof.breaks_off = Some(played.body.feet);
        }
        let outcome = played.ending.clone().unwrap_or_else(|| {
            let world = played.world_name(trial.files);
            format!(
                "the player ends up at {} in `{world}`",
                spelled(played.body.feet)
            )
        });
        let failure = format!("when the route to {portal} is played, {outcome}");
        // A script that the search follows may have gone otherwise than it was rehearsed.
        if played.ending.is_none() && !self.movement.facts.is_empty() {
            return self.undecided(failure);
        }
        Err(Refusal(failure))
    }

    fn keep_route(&mut self, walk: Walk, approach: Approach) {
        self.proof.route = walk.path.clone();
        self.proof.pacing = Some(Pacing::along(self.stage.trial, &walk));
        self.proof.walk = Some(walk);

        for edge in self.states.way_to(approach.state) {
            if let Some(actor) = self.states.edges[edge].actor {
                let step = self.step(actor);
                match self.proof.steps.last_mut() {
                    Some(last) if last.text == step.text => last.times += 1,
                    Some(_) | None => self.proof.steps.push(step),
                }
            }
        }
    }

    fn step(&self, cause: usize) -> Step {
        let name = &self.stage.cast.role(cause).name;
        let cause = &self.stage.cast.causes[cause];
        let verb = if cause.kind == Kind::Npc {
            "Defeat"
        } else if cause.kind == Kind::Pickup {
            "Collect"
        } else if cause.kind == Kind::Portal {
            "Take the portal to"
        } else {
            "Enter"
        };
        Step {
            text: format!("{verb} {name}"),
            times: 1,
            line: cause.line,
            place: cause.place,
        }
    }

    /// Records the route that gets nearest to an exit that is out of reach, or to the gate before it.
    fn break_off(&mut self, pilot: &mut Pilot<'_, '_>, exit: usize) -> Result<(), Refusal> {
        let Stage {
            trial, cast, chart, ..
        } = self.stage;
        let gates = closed_gates(self.stage, self.states);
        let gate = gates.iter().find(|gate| gate.guards[exit]);
        let aim = gate.and_then(|gate| gate.cause).unwrap_or(exit);
        let eye_height = glam::Vec3::Z * trial.play.level().player.eye;
        let aim = cast.causes[aim].goal.eye_in.centre() - eye_height;

        let is_reached = self.states.by_area(chart, |_| true);
        let reached = chart.places().filter(|&it| is_reached[chart.area_of(it)]);
        let gap = |&place: &usize| chart.feet(place).distance(aim);
        let nearest = reached.min_by(|a, b| gap(a).total_cmp(&gap(b)));
        let start = trial.play.body.feet;
        let end = nearest.map_or(start, |place| chart.feet(place));
        self.proof.breaks_off = Some(end);
        self.proof.walk = nearest.and_then(|place| {
            let mut states = self.states.all.iter();
            pilot.walk_to_place(
                states.position(|it| it.area == chart.area_of(place))?,
                place,
            )
        });
        if let Some(walk) = &self.proof.walk {
            self.proof.route = walk.path.clone();
        }

        let portal = &cast.causes[exit].described;
        if !chart.is_whole {
            return self.undecided(format!(
                "no way leads to {portal} in the {} places that are searched at most",
                super::MAX_PLACES
            ));
        }
        if let Some(doubt) = self.movement.doubt(cast) {
            return self.undecided(format!(
                "no way to {portal} was found, but one may depend on {doubt}, which the search does not follow"
            ));
        }
        match gate {
            Some(gate) => {
                let reason = gate.why_closed(self.stage, self.states, &gates);
                refuse!("{}, so no way leads to {portal}", reason.text)
            }
            None => refuse!(
                "no way leads from {} to {portal}; it breaks off at {}",
                spelled(start),
                spelled(end)
            ),
        }
    }

    /// Each key that lies behind its own gate, and whatever else keeps the way on closed.
    fn list_locked_keys(&mut self, failure: Option<&Refusal>) {
        if !self.is_certain(self.movement) {
            return;
        }
        let gates = closed_gates(self.stage, self.states);
        for gate in &gates {
            let reason = gate.why_closed(self.stage, self.states, &gates);
            let is_the_failure = failure.is_some_and(|it| it.0.starts_with(&reason.text));
            if reason.is_own_key || is_the_failure {
                let flaw = self.flaw(FlawKind::Locked, reason.text, reason.cause);
                self.proof.flaws.insert(0, flaw);
            }
        }
    }
}
