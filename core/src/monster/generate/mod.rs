//! Makes animations for any rig, as ordinary keys.
//!
//! Each generator gives the pose as a function of time. `take` samples that, plants the feet, and keeps
//! only the keys that are needed to play it back.

mod blocking;
mod build;
mod death;
mod floor;
mod gait;
mod idle;
mod lifting;
mod planting;
mod retouch;
mod stagger;
mod strike;
mod strike_poses;
mod take;
pub(crate) mod thinning;

use crate::base::Refusal;
use crate::format::monster::{Element, Monster, State};
use crate::monster::animate::MonsterRig;
use build::Build;
pub(crate) use retouch::Retoucher;
pub use strike::{Strike, StrikeKind};

#[derive(Clone, Debug, PartialEq)]
pub enum Motion {
    Idle,
    /// For pursue, investigate or reposition, at the speed that the monster has in that state.
    Walk(State),
    Run(State),
    Stagger,
    Death,
    Strike(Strike),
}

impl Motion {
    /// One for each state that is no part of an attack.
    pub const OF_STATES: [Self; 6] = [
        Self::Idle,
        Self::Walk(State::Investigate),
        Self::Run(State::Pursue),
        Self::Walk(State::Reposition),
        Self::Stagger,
        Self::Death,
    ];

    /// `None` for an attack.
    pub fn state(&self) -> Option<State> {
        match *self {
            Self::Idle => Some(State::Idle),
            Self::Walk(state) | Self::Run(state) => Some(state),
            Self::Stagger => Some(State::Stagger),
            Self::Death => Some(State::Defeated),
            Self::Strike(_) => None,
        }
    }
}

/// Each is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    /// The stride, the sway, the recoil or the wind-up.
    pub size: f32,
    /// The bob, the breath, the rebound or the follow-through.
    pub bounce: f32,
    /// A heavy monster is slower, lower and uses more of its body.
    pub weight: f32,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            size: 0.5,
            bounce: 0.5,
            weight: 0.5,
        }
    }
}

impl MonsterRig {
    /// The monster with these motions in place of what their states had, and the last one's animation or attack.
    pub fn generated(
        &self,
        motions: &[Motion],
        style: Style,
    ) -> Result<(Monster, Option<Element>), Refusal> {
        Build::of(self)?.generated(motions, style)
    }
}

impl Build<'_> {
    fn generated(
        &self,
        motions: &[Motion],
        style: Style,
    ) -> Result<(Monster, Option<Element>), Refusal> {
        let mut monster = Monster::clone(self.rig.monster());
        let mut made = None;
        for motion in motions {
            let take = match motion {
                Motion::Idle => idle::take(self, style),
                Motion::Walk(state) => gait::take(self, *state, gait::WALK, style)?,
                Motion::Run(state) => gait::take(self, *state, gait::RUN, style)?,
                Motion::Stagger => stagger::take(self, style),
                Motion::Death => death::take(self, style),
                Motion::Strike(strike) => {
                    made = Some(strike.put_into(&mut monster, self, style)?);
                    continue;
                }
            };
            made = Some(take.put_into(&mut monster, self, None));
        }
        Ok((monster, made))
    }
}

/// The value that a slider gives between its two ends.
fn between(low: f32, high: f32, slider: f32) -> f32 {
    low + (high - low) * slider.clamp(0.0, 1.0)
}

/// A sine that goes round once for each whole number.
fn wave(turns: f32) -> f32 {
    (turns * std::f32::consts::TAU).sin()
}
