//! Where on a timeline each set of keys plays.

use super::{AnimationHook, Clip, MonsterRig, Phase, Reel};
use crate::format::monster::{Animation, Element, Monster, State};

/// Times that are nearer than this many seconds differ only by rounding.
pub(crate) const SAME_SECS: f64 = 2e-6;

/// The three phases of an attack share one track, which runs from 0 to 3. A state's runs from 0 to 1.
pub(crate) fn track_time(state: State, time: f32) -> f32 {
    state.attack_phase().unwrap_or(0) as f32 + time
}

/// A stretch of a reel in which one track of keys plays: an attack's three phases, or a state.
#[derive(Clone, Debug, PartialEq)]
pub struct Strip {
    /// Never empty, and each starts where the one before ends.
    spans: Vec<Span>,
    pub(crate) attack: Option<String>,
    /// The attack that its animations name. `None` if they serve any.
    pub(crate) owner: Option<String>,
    pub is_loop: bool,
    /// When the reel goes on to something else, which may be before a state's animation ends.
    pub end_secs: f64,
}

/// One pass of one animation.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Span {
    state: State,
    start_secs: f64,
    length_secs: f64,
}

impl Span {
    fn end_secs(&self) -> f64 {
        self.start_secs + self.length_secs
    }

    fn track_start(&self) -> f32 {
        track_time(self.state, 0.0)
    }
}

impl Reel {
    /// In order of time. A model's own clip has none, since it takes no keys.
    pub fn strips(&self, monster: &Monster) -> Vec<Strip> {
        if matches!(self.clip, Clip::OfModel(_)) {
            return Vec::new();
        }
        let goes_on =
            |_: &Phase, next: &Phase| matches!(next.state, State::Attack | State::Recover);
        let strips = self.phases().chunk_by(goes_on);
        strips.map(|phases| Strip::of(monster, phases)).collect()
    }
}

impl Strip {
    fn of(monster: &Monster, phases: &[Phase]) -> Self {
        let span_of = |phase: &Phase| Span {
            state: phase.state,
            start_secs: phase.start_micros as f64 / 1e6,
            length_secs: monster.period_in(phase).0,
        };
        let last = &phases[phases.len() - 1];
        let attack = last.attack_id.as_deref();
        let owner = attack.filter(|attack| monster.has_own_animations(attack));
        Self {
            spans: phases.iter().map(span_of).collect(),
            attack: attack.map(str::to_owned),
            owner: owner.map(str::to_owned),
            is_loop: monster.period_in(last).1 && last.state != State::Defeated,
            end_secs: last.end_secs(),
        }
    }

    pub fn start_secs(&self) -> f64 {
        self.spans[0].start_secs
    }

    /// The latest time that a key can have.
    pub fn last_secs(&self) -> f64 {
        self.spans[self.spans.len() - 1].end_secs()
    }

    /// Equal for strips that play the same keys.
    pub fn track(&self) -> (State, Option<&str>) {
        (self.spans[0].state, self.owner.as_deref())
    }

    pub(crate) fn plays(&self, animation: &Animation) -> bool {
        animation.attack == self.owner && self.spans.iter().any(|it| it.state == animation.state)
    }

    /// Each key with its time on the track, in the order of the file.
    pub fn keys(&self, monster: &Monster) -> Vec<(Element, f32)> {
        let mut keys = Vec::new();
        for (index, animation) in monster.rig.animations.iter().enumerate() {
            if self.plays(animation) {
                for (place, key) in animation.keys.iter().enumerate() {
                    let time = track_time(animation.state, key.time.clamp(0.0, 1.0));
                    keys.push((Element::Key(index, place), time));
                }
            }
        }
        keys
    }

    pub fn hook<'a>(&self, rig: &'a MonsterRig) -> Option<&'a AnimationHook> {
        rig.animation_hook(self.spans[0].state, self.attack.as_deref())
    }

    /// The time in the reel of a time on the track. It carries on past either end.
    pub fn secs_at(&self, time: f32) -> f64 {
        let span = self.spans.iter().rfind(|it| it.track_start() <= time);
        let span = span.unwrap_or(&self.spans[0]);
        span.start_secs + f64::from(time - span.track_start()) * span.length_secs
    }

    /// The reverse of [`Self::secs_at`].
    pub fn time_at(&self, secs: f64) -> f32 {
        let (state, time) = self.place_at(secs);
        track_time(state, time)
    }

    /// The animation that holds a time in the reel, and the time in that. A boundary is the end of
    /// the phase before it, and a phase of no length holds nothing.
    pub(crate) fn place_at(&self, secs: f64) -> (State, f32) {
        let lasting = || self.spans.iter().filter(|it| it.length_secs > SAME_SECS);
        let span = lasting().find(|it| secs <= it.end_secs() + SAME_SECS);
        let span = span.or(lasting().next_back()).unwrap_or(&self.spans[0]);
        let time = (secs - span.start_secs) / span.length_secs;
        (span.state, time as f32)
    }
}
