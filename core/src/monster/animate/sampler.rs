//! The pure sampler: what a moveset is doing at any time. All arithmetic is in whole microseconds.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::cues::MAX_CUE_EVENTS;
use super::{Moment, PoseContext};
use crate::format::monster::cue::Pass;
use crate::format::monster::time::{MAX_SECS, micros};
use crate::format::monster::{Attack, Definition, MoveSet, State, Step};

/// Below this, a time's microseconds fit 64 bits.
const LATEST_SECS: f64 = 1e13;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SampleError {
    #[error("there is no moveset `{0}`")]
    UnknownMoveSet(String),
    #[error("there is no attack `{0}`")]
    UnknownAttack(String),
    #[error("{what} is {secs}; a duration must be from 0 to {MAX_SECS} seconds")]
    BadDuration { what: String, secs: f64 },
    #[error("attack `{0}` is never active: `active` must be above 0")]
    NeverActive(String),
    #[error("an intent step cannot ask for the state `{}`", .0.name())]
    NotAnIntent(State),
    #[error("moveset `{0}` has no length")]
    NoLength(String),
    #[error("the time must be a finite number of seconds, below {LATEST_SECS:e}")]
    BadTime,
    #[error("more than {MAX_CUE_EVENTS} cues come between those times")]
    TooManyCues,
}

pub(super) fn micros_of(elapsed_secs: f64) -> Result<u64, SampleError> {
    if !elapsed_secs.is_finite() || elapsed_secs >= LATEST_SECS {
        return Err(SampleError::BadTime);
    }
    Ok(micros(elapsed_secs.max(0.0)))
}

fn secs(micros: u64) -> f64 {
    micros as f64 / 1e6
}

fn duration(secs: f64, key: &str, owner: &str) -> Result<u64, SampleError> {
    if (0.0..=MAX_SECS).contains(&secs) {
        return Ok(micros(secs));
    }
    Err(SampleError::BadDuration {
        what: format!("`{key}` in `{owner}`"),
        secs,
    })
}

/// Covers `[start, end)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Phase {
    pub state: State,
    pub start_micros: u64,
    pub end_micros: u64,
    /// `None` for the loop delay.
    pub step: Option<usize>,
    pub attack_id: Option<Arc<str>>,
    pub interruptible: bool,
}

impl Phase {
    pub fn start_secs(&self) -> f64 {
        secs(self.start_micros)
    }

    pub fn end_secs(&self) -> f64 {
        secs(self.end_micros)
    }

    pub fn length_secs(&self) -> f64 {
        secs(self.end_micros - self.start_micros)
    }

    fn moment(&self, at_micros: u64) -> Moment<'_> {
        let elapsed = at_micros - self.start_micros;
        Moment {
            state: self.state,
            elapsed_secs: secs(elapsed),
            attack: self.attack_id.as_deref(),
            normalized: Some(elapsed as f64 / (self.end_micros - self.start_micros) as f64),
        }
    }
}

/// One use of an attack. It displays as `<movesetId>:<cycle>:<stepIndex>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ActionId<'a> {
    pub moveset: &'a str,
    pub cycle: u64,
    pub step: usize,
}

impl fmt::Display for ActionId<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.moveset, self.cycle, self.step)
    }
}

impl Serialize for ActionId<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The contract's eight fields.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Sample<'a> {
    pub state: State,
    pub attack_id: Option<&'a str>,
    pub normalized: f64,
    pub active: bool,
    pub interruptible: bool,
    pub phase_index: usize,
    pub cycle: u64,
    pub action_id: Option<ActionId<'a>>,
}

/// A compiled moveset. Sampling it allocates nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Sampler {
    id: String,
    looping: bool,
    phases: Vec<Phase>,
    length_micros: u64,
}

impl Definition {
    /// Of two attacks with one id, the first counts.
    pub(crate) fn attacks_by_id(&self) -> HashMap<&str, &Attack> {
        let last_first = self.attacks.iter().rev();
        last_first.map(|it| (it.id.as_str(), it)).collect()
    }
}

impl Sampler {
    pub fn new(definition: &Definition, moveset_id: &str) -> Result<Self, SampleError> {
        let moveset = definition.moveset(moveset_id);
        Self::compile(
            &definition.attacks_by_id(),
            moveset.ok_or_else(|| SampleError::UnknownMoveSet(moveset_id.to_owned()))?,
        )
    }

    /// One attack by itself, as a moveset of the same id that does not loop.
    pub fn standalone(attack: &Attack) -> Result<Self, SampleError> {
        let mut sampler = Self {
            id: attack.id.clone(),
            looping: false,
            phases: Vec::new(),
            length_micros: 0,
        };
        sampler.push_attack(0, attack, 0)?;
        Ok(sampler)
    }

    /// One for each moveset.
    pub(crate) fn all(definition: &Definition) -> impl Iterator<Item = Result<Self, SampleError>> {
        let attacks = definition.attacks_by_id();
        let movesets = definition.movesets.iter();
        movesets.map(move |moveset| Self::compile(&attacks, moveset))
    }

    fn compile(attacks: &HashMap<&str, &Attack>, moveset: &MoveSet) -> Result<Self, SampleError> {
        let MoveSet { id, looping, .. } = moveset;
        let mut sampler = Self {
            id: id.clone(),
            looping: *looping,
            phases: Vec::new(),
            length_micros: 0,
        };

        for (index, step) in moveset.steps.iter().enumerate() {
            match step {
                Step::Intent { state, .. } if !state.is_intent() => {
                    return Err(SampleError::NotAnIntent(*state));
                }
                Step::Intent {
                    state,
                    duration: secs,
                    ..
                } => {
                    let length = duration(*secs, "duration", id)?;
                    sampler.push(*state, length, Some(index), None, true);
                }
                Step::Attack {
                    attack_id,
                    recovery_extra,
                    ..
                } => {
                    let attack = attacks
                        .get(attack_id.as_str())
                        .ok_or_else(|| SampleError::UnknownAttack(attack_id.clone()))?;
                    let extra = duration(*recovery_extra, "recoveryExtra", id)?;
                    sampler.push_attack(index, attack, extra)?;
                }
            }
        }

        let delay = duration(moveset.loop_delay, "loopDelay", id)?;
        if *looping && delay > 0 {
            sampler.push(State::Idle, delay, None, None, true);
        }
        if sampler.length_micros == 0 {
            Err(SampleError::NoLength(id.clone()))
        } else {
            Ok(sampler)
        }
    }

    fn push_attack(
        &mut self,
        step: usize,
        attack: &Attack,
        extra_micros: u64,
    ) -> Result<(), SampleError> {
        let active = duration(attack.active, "active", &attack.id)?;
        if active == 0 {
            return Err(SampleError::NeverActive(attack.id.clone()));
        }
        let id = Arc::<str>::from(attack.id.as_str());
        let startup = duration(attack.startup, "startup", &id)?;
        let recovery = duration(attack.recovery, "recovery", &id)? + extra_micros;

        let flags = attack.interruptible;
        for (state, length, interruptible) in [
            (State::Windup, startup, flags.startup),
            (State::Attack, active, flags.active),
            (State::Recover, recovery, flags.recovery),
        ] {
            self.push(state, length, Some(step), Some(id.clone()), interruptible);
        }
        Ok(())
    }

    fn push(
        &mut self,
        state: State,
        micros: u64,
        step: Option<usize>,
        attack_id: Option<Arc<str>>,
        interruptible: bool,
    ) {
        let start_micros = self.length_micros;
        self.length_micros += micros;
        self.phases.push(Phase {
            state,
            start_micros,
            end_micros: self.length_micros,
            step,
            attack_id,
            interruptible,
        });
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    /// Phases of no length included.
    pub fn phases(&self) -> &[Phase] {
        &self.phases
    }

    /// Of one loop, with its delay.
    pub fn length_secs(&self) -> f64 {
        secs(self.length_micros)
    }

    pub fn is_looping(&self) -> bool {
        self.looping
    }

    pub(super) fn pass(&self) -> Pass {
        Pass {
            micros: self.length_micros,
            repeats: self.looping,
        }
    }

    /// The first, middle and last microsecond of every phase, and the end.
    pub fn fixture_times_secs(&self) -> Vec<f64> {
        let mut times = Vec::new();
        for phase in &self.phases {
            let start = phase.start_micros;
            let end = phase.end_micros;
            if start < end {
                times.extend([start, start.midpoint(end), end - 1]);
            }
        }
        times.dedup();
        times.push(self.length_micros);
        times.into_iter().map(secs).collect()
    }

    /// The loops completed, and the microseconds into this one.
    fn split(&self, elapsed_secs: f64) -> Result<(u64, u64), SampleError> {
        let at = micros_of(elapsed_secs)?;
        Ok(if self.looping {
            (at / self.length_micros, at % self.length_micros)
        } else {
            (0, at)
        })
    }

    fn phase_index(&self, at_micros: u64) -> usize {
        self.phases
            .partition_point(|phase| phase.end_micros <= at_micros)
    }

    pub fn sample(&self, elapsed_secs: f64) -> Result<Sample<'_>, SampleError> {
        let (cycle, at) = self.split(elapsed_secs)?;
        let phase_index = self.phase_index(at);
        let phase = self.phases.get(phase_index);
        let attack_id = phase.and_then(|phase| phase.attack_id.as_deref());
        let state = phase.map_or(State::Idle, |phase| phase.state);
        let attack_step = match phase {
            Some(phase) if attack_id.is_some() => phase.step,
            _ => None,
        };

        Ok(Sample {
            state,
            attack_id,
            normalized: phase
                .and_then(|phase| phase.moment(at).normalized)
                .unwrap_or(1.0),
            active: state == State::Attack,
            interruptible: phase.is_none_or(|phase| phase.interruptible),
            phase_index,
            cycle,
            action_id: attack_step.map(|step| ActionId {
                moveset: &self.id,
                cycle,
                step,
            }),
        })
    }

    /// The arguments of [`MonsterRig::set_state`](super::MonsterRig::set_state) at this time.
    pub fn pose_at(&self, elapsed_secs: f64) -> Result<(State, f64, PoseContext<'_>), SampleError> {
        let (cycle, at) = self.split(elapsed_secs)?;
        let phase = self.phases.get(self.phase_index(at));
        let start = phase.map_or(self.length_micros, |phase| phase.start_micros);

        // What precedes the first phase of a later loop is the last phase.
        let previous_end = if start == 0 && cycle > 0 {
            self.length_micros
        } else {
            start
        };
        let previous = previous_end
            .checked_sub(1)
            .and_then(|last| self.phases.get(self.phase_index(last)));

        let now = phase.map(|phase| phase.moment(at));
        let context = PoseContext {
            attack: now.and_then(|now| now.attack),
            normalized: now.and_then(|now| now.normalized),
            previous: previous.map(|phase| phase.moment(phase.end_micros)),
            clock_secs: elapsed_secs.max(0.0),
        };
        Ok((
            now.map_or(State::Idle, |now| now.state),
            secs(at - start),
            context,
        ))
    }
}
