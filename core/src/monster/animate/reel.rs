//! What a timeline plays: a moveset, one attack or one state, as phases in time.

use super::{MonsterRig, Phase, PoseContext, Sample, SampleError, Sampler};
use crate::base::number::widen;
use crate::format::monster::time::micros;
use crate::format::monster::{Monster, State, Step};

/// A moment of an animation at which keys can stand.
#[derive(Clone, Debug, PartialEq)]
pub struct KeySpot {
    pub state: State,
    pub attack: Option<String>,
    /// From 0 to 1 through the animation or phase.
    pub time: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clip {
    MoveSet(usize),
    Attack(usize),
    /// In an attack's phase, the animation that serves attacks with none of their own.
    State(State),
    /// One of the model's clips as it is.
    OfModel(usize),
}

/// Frame 1 starts at time 0. This is when the frame after `frames` whole ones starts.
pub fn frames_to_micros(frames: u64, per_second: u32) -> u64 {
    micros(frames as f64 / f64::from(per_second))
}

/// How many whole frames have passed at a time.
pub fn frames_before(at_micros: u64, per_second: u32) -> u64 {
    let about = at_micros * u64::from(per_second) / 1_000_000;
    about + u64::from(frames_to_micros(about + 1, per_second) <= at_micros)
}

pub struct Reel {
    pub clip: Clip,
    sampler: Option<Sampler>,
    /// A state's one phase.
    only: [Phase; 1],
}

impl Reel {
    pub fn new(monster: &Monster, clip: Clip) -> Result<Self, SampleError> {
        let definition = &monster.definition;
        let (sampler, state) = match clip {
            Clip::MoveSet(index) => (
                Some(Sampler::new(definition, &definition.movesets[index].id)?),
                State::Idle,
            ),
            Clip::Attack(index) => (
                Some(Sampler::standalone(&definition.attacks[index])?),
                State::Idle,
            ),
            Clip::State(state) => (None, state),
            Clip::OfModel(_) => (None, State::Idle),
        };
        let length = monster
            .animation_for(state, None)
            .filter(|_| state.attack_phase().is_none())
            .map_or(1.0, |index| monster.rig.animations[index].length);
        let length = match (clip, monster.model()) {
            (Clip::OfModel(index), Some(model)) => model
                .clips
                .get(index)
                .map_or(1.0, |clip| clip.length_secs.max(0.05)),
            _ => length,
        };
        let end_micros = micros(widen(length).min(1e6)).max(1);
        Ok(Self {
            clip,
            sampler,
            only: [Phase {
                state,
                start_micros: 0,
                end_micros,
                step: None,
                attack_id: None,
                interruptible: true,
            }],
        })
    }

    pub fn phases(&self) -> &[Phase] {
        self.sampler.as_ref().map_or(&self.only, Sampler::phases)
    }

    pub fn length_micros(&self) -> u64 {
        self.phases().last().map_or(0, |phase| phase.end_micros)
    }

    pub fn is_looping(&self) -> bool {
        self.sampler.as_ref().is_some_and(Sampler::is_looping)
    }

    /// Where in one pass a time falls. Only a looping moveset has later passes.
    pub fn within(&self, at_micros: u64) -> u64 {
        if self.is_looping() {
            at_micros % self.length_micros()
        } else {
            at_micros.min(self.length_micros())
        }
    }

    /// `None` for a state, which no sampler drives.
    pub fn sample(&self, at_micros: u64) -> Option<Sample<'_>> {
        self.sampler.as_ref()?.sample(at_micros as f64 / 1e6).ok()
    }

    /// The phase at a time; at the very end, the last one.
    pub fn phase_at(&self, at_micros: u64) -> &Phase {
        let at = self.within(at_micros).min(self.length_micros() - 1);
        &self.phases()[self
            .phases()
            .partition_point(|phase| phase.end_micros <= at)]
    }

    pub fn pose(&self, rig: &mut MonsterRig, at_micros: u64) {
        let secs = at_micros as f64 / 1e6;
        match self
            .sampler
            .as_ref()
            .and_then(|sampler| sampler.pose_at(secs).ok())
        {
            Some((state, elapsed_secs, context)) => rig.set_state(state, elapsed_secs, &context),
            None if let Clip::OfModel(clip) = self.clip => rig.play_clip(clip, secs as f32),
            None => rig.set_state(
                self.only[0].state,
                secs,
                &PoseContext {
                    clock_secs: secs,
                    ..PoseContext::default()
                },
            ),
        }
    }

    /// Where a key set at this time goes.
    pub fn key_spot(&self, monster: &Monster, at_micros: u64) -> KeySpot {
        let phase = self.phase_at(at_micros);
        let (period_secs, repeats) = monster.period_in(phase);
        let periods = (self.within(at_micros) - phase.start_micros) as f64 / 1e6 / period_secs;
        let time = if repeats && self.sampler.is_some() {
            periods.fract()
        } else {
            periods.min(1.0)
        };
        KeySpot {
            state: phase.state,
            attack: phase.attack_id.as_deref().map(str::to_owned),
            time: time as f32,
        }
    }

    /// Changes the value that decides a phase's length, so that the phase ends at `end_micros`.
    /// An attack's value is the attack's own, so every use of it changes.
    pub fn retime(&self, monster: &mut Monster, index: usize, end_micros: u64) {
        let phase = &self.phases()[index];
        // Earlier uses of the same attack grow too, and push this one along.
        let is_use = |other: &&Phase| {
            other.attack_id.is_some()
                && (other.state, &other.attack_id) == (phase.state, &phase.attack_id)
        };
        let uses = self.phases()[..=index].iter().filter(is_use).count().max(1) as i64;
        let growth = (end_micros as i64 - phase.end_micros as i64) / uses;
        let grow = |secs: &mut f64, least: i64| {
            *secs = (micros(*secs) as i64 + growth).max(least) as f64 / 1e6
        };
        let animation = monster.animation_for(phase.state, None);
        let definition = &mut monster.definition;
        let attack = definition
            .attacks
            .iter_mut()
            .find(|attack| phase.attack_id.as_deref() == Some(&attack.id));
        match (attack, self.clip, phase.step) {
            (Some(attack), ..) if phase.state == State::Windup => grow(&mut attack.startup, 0),
            (Some(attack), ..) if phase.state == State::Attack => grow(&mut attack.active, 1000),
            (Some(attack), ..) => grow(&mut attack.recovery, 0),
            (_, Clip::OfModel(_), _) => {}
            (_, Clip::MoveSet(moveset), None) => {
                grow(&mut definition.movesets[moveset].loop_delay, 0)
            }
            (_, Clip::MoveSet(moveset), Some(step)) => {
                if let Step::Intent { duration, .. } = &mut definition.movesets[moveset].steps[step]
                {
                    grow(duration, 1000);
                }
            }
            _ => {
                if let Some(animation) = animation.filter(|_| phase.state.attack_phase().is_none())
                {
                    monster.rig.animations[animation].length = (end_micros as f32 / 1e6).max(0.05);
                }
            }
        }
    }
}

impl Monster {
    /// How long one pass of the phase's animation takes, and whether it repeats.
    pub fn period_in(&self, phase: &Phase) -> (f64, bool) {
        match self
            .animation_for(phase.state, None)
            .map(|index| &self.rig.animations[index])
        {
            _ if phase.state.attack_phase().is_some() => (phase.length_secs().max(1e-6), false),
            Some(animation) => (f64::from(animation.length).max(1e-6), animation.looping),
            None => (1.0, phase.state.is_intent()),
        }
    }
}
