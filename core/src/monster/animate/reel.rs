//! What a timeline plays: a moveset, one attack or one state, as phases in time.

use std::ops::Range;

use super::{CueEvent, MonsterRig, Phase, PoseContext, Sample, SampleError, Sampler};
use crate::base::number::widen;
use crate::format::monster::time::{MAX_SECS, micros};
use crate::format::monster::{Monster, State, Step};

/// The least length of a state's animation, and of a clip on the timeline.
const MIN_ANIMATION_SECS: f32 = 0.05;
/// The least that retiming leaves of an active window or an intent.
const MIN_PHASE_MICROS: i64 = 1000;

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
    // A frame's start is rounded to a microsecond, so the next frame may have begun already.
    if frames_to_micros(about + 1, per_second) <= at_micros {
        about + 1
    } else {
        about
    }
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
        let sampler = match clip {
            Clip::MoveSet(index) => Some(Sampler::new(definition, &definition.movesets[index].id)?),
            Clip::Attack(index) => Some(Sampler::standalone(&definition.attacks[index])?),
            Clip::State(_) | Clip::OfModel(_) => None,
        };
        let state = if let Clip::State(state) = clip {
            state
        } else {
            State::Idle
        };

        let length_secs = if let Clip::OfModel(index) = clip {
            let clip = monster.clip_at(index);
            clip.map_or(1.0, |clip| clip.length_secs.max(MIN_ANIMATION_SECS))
        } else if state.attack_phase().is_none()
            && let Some(index) = monster.animation_for(state, None)
        {
            monster.rig.animations[index].length
        } else {
            1.0
        };
        let end_micros = micros(widen(length_secs).min(MAX_SECS)).max(1);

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

    /// The cues from one time up to but not at another. More than can be listed give none.
    pub fn cues<'a>(&'a self, monster: &'a Monster, micros: Range<u64>) -> Vec<CueEvent<'a>> {
        let [from_secs, to_secs] = [micros.start, micros.end].map(|it| it as f64 / 1e6);
        let cues = match (&self.sampler, self.clip) {
            (Some(sampler), _) => sampler.cues_between(monster, from_secs, to_secs),
            (None, Clip::State(state)) => {
                Sampler::state_cues_between(monster, state, from_secs, to_secs)
            }
            (None, _) => Ok(Vec::new()),
        };
        cues.unwrap_or_default()
    }

    /// The phase at a time; at the very end, the last one.
    pub fn phase_at(&self, at_micros: u64) -> &Phase {
        let at = self.within(at_micros).min(self.length_micros() - 1);
        let phases = self.phases();
        &phases[phases.partition_point(|phase| phase.end_micros <= at)]
    }

    pub fn pose(&self, rig: &mut MonsterRig, at_micros: u64) {
        let secs = at_micros as f64 / 1e6;
        if let Some(sampler) = &self.sampler
            && let Ok((state, elapsed_secs, context)) = sampler.pose_at(secs)
        {
            rig.set_state(state, elapsed_secs, &context);
            rig.carry(glam::Vec3::Z * self.advance_shown(rig.monster(), at_micros));
        } else if let Clip::OfModel(clip) = self.clip {
            rig.play_clip(clip, secs as f32);
        } else {
            let context = PoseContext {
                clock_secs: secs,
                ..PoseContext::default()
            };
            rig.set_state(self.only[0].state, secs, &context);
        }
    }

    /// Each attack is shown from the origin, where its range and its dummy are measured from.
    fn advance_shown(&self, monster: &Monster, at_micros: u64) -> f32 {
        let phase = self.phase_at(at_micros);
        let attack = phase
            .attack_id
            .as_deref()
            .and_then(|id| monster.definition.attack(id));
        let wind_up = self.phases().iter().find(|it| it.step == phase.step);
        let (Some(attack), Some(wind_up)) = (attack, wind_up) else {
            return 0.0;
        };
        attack.advance_at((self.within(at_micros) - wind_up.start_micros) as f64 / 1e6) as f32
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

        let mut attacks = monster.definition.attacks.iter_mut();
        if let Some(attack) = attacks.find(|it| phase.attack_id.as_deref() == Some(&it.id)) {
            match phase.state {
                State::Windup => grow(&mut attack.startup, 0),
                State::Attack => grow(&mut attack.active, MIN_PHASE_MICROS),
                _ => grow(&mut attack.recovery, 0),
            }
            return;
        }

        match self.clip {
            Clip::MoveSet(moveset) => {
                let moveset = &mut monster.definition.movesets[moveset];
                match phase.step.map(|step| &mut moveset.steps[step]) {
                    Some(Step::Intent { duration, .. }) => grow(duration, MIN_PHASE_MICROS),
                    Some(Step::Attack { .. }) => {}
                    None => grow(&mut moveset.loop_delay, 0),
                }
            }
            Clip::State(_) | Clip::Attack(_) => {
                if phase.state.attack_phase().is_none()
                    && let Some(index) = monster.animation_for(phase.state, None)
                {
                    let length_secs = end_micros as f32 / 1e6;
                    monster.rig.animations[index].length = length_secs.max(MIN_ANIMATION_SECS);
                }
            }
            Clip::OfModel(_) => {}
        }
    }
}

impl Monster {
    /// How long one pass of the phase's animation takes, and whether it repeats.
    pub fn period_in(&self, phase: &Phase) -> (f64, bool) {
        if phase.state.attack_phase().is_some() {
            return (phase.length_secs().max(1e-6), false);
        }
        let Some(index) = self.animation_for(phase.state, None) else {
            return (1.0, phase.state.is_intent());
        };
        let animation = &self.rig.animations[index];
        (f64::from(animation.length).max(1e-6), animation.looping)
    }
}
