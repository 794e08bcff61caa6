//! The player, who runs, jumps and dodges exactly as the escape margins suppose.

use glam::Vec2;

use super::strikes::Hand;
use super::{Rules, secs};
use crate::monster::combat::escape::Evasion;

#[derive(Clone, Copy, Debug, Default)]
pub struct Steering {
    /// X and Z, of at most length 1.
    pub direction: Vec2,
    pub strikes: bool,
    pub jumps: bool,
    /// Along `direction`, or else backwards.
    pub dodges: bool,
}

#[derive(Clone, Debug)]
pub struct Challenger {
    pub position: Vec2,
    /// As X and Z, of length 1.
    pub facing: Vec2,
    pub health: f64,
    /// The jump or the dodge that is under way.
    motion: Option<Motion>,
    pub(super) hand: Hand,
}

#[derive(Clone, Copy, Debug)]
struct Motion {
    evasion: Evasion,
    direction: Vec2,
    since: u64,
}

impl Motion {
    fn secs_at(self, micros: u64) -> f32 {
        secs(micros - self.since) as f32
    }
}

impl Challenger {
    pub(super) fn new(position: Vec2, rules: &Rules) -> Self {
        Self {
            position,
            facing: Vec2::NEG_Y,
            health: rules.health,
            motion: None,
            hand: Hand::default(),
        }
    }

    /// Of the feet, above the ground.
    pub fn height(&self, rules: &Rules, now: u64) -> f32 {
        self.motion
            .map_or(0.0, |it| it.evasion.height(&rules.agility, it.secs_at(now)))
    }

    pub fn is_invulnerable(&self, rules: &Rules, now: u64) -> bool {
        self.motion
            .is_some_and(|it| it.evasion.is_invulnerable(&rules.agility, it.secs_at(now)))
    }

    /// Which way a dodge is going, and how far through it is, from 0 to 1.
    pub fn dodge(&self, rules: &Rules, now: u64) -> Option<(Vec2, f32)> {
        let dodge = self.motion.filter(|it| it.evasion == Evasion::Dodge)?;
        Some((
            dodge.direction,
            (dodge.secs_at(now) / rules.agility.dodge_secs).min(1.0),
        ))
    }

    /// Whether a jump, a dodge or a strike can begin.
    pub fn is_free(&self, rules: &Rules, now: u64) -> bool {
        let is_moving = self
            .motion
            .is_some_and(|it| it.secs_at(now) < it.evasion.length_secs(&rules.agility));
        !is_moving && !self.hand.is_committed(&rules.weapon, now)
    }

    /// Carries out one step's steering.
    pub(super) fn take(&mut self, steering: Steering, rules: &Rules, [before, now]: [u64; 2]) {
        if self.is_free(rules, before) {
            self.motion = None;
            if self.health > 0.0 {
                self.begin(steering, rules, [before, now]);
            }
        }
        if self.health <= 0.0 || self.hand.is_committed(&rules.weapon, before) {
            return;
        }

        let agility = &rules.agility;
        self.position += match self.motion.filter(|it| it.evasion == Evasion::Dodge) {
            Some(dodge) => {
                let [from, to] =
                    [before, now].map(|at| dodge.evasion.distance(agility, dodge.secs_at(at)));
                dodge.direction * (to - from)
            }
            None => {
                steering.direction.clamp_length_max(1.0)
                    * agility.run_speed
                    * secs(now - before) as f32
            }
        };
    }

    fn begin(&mut self, steering: Steering, rules: &Rules, [before, now]: [u64; 2]) {
        let motion = |evasion| Motion {
            evasion,
            direction: steering.direction.normalize_or(-self.facing),
            since: before,
        };
        if steering.dodges {
            self.motion = Some(motion(Evasion::Dodge));
        } else if steering.jumps {
            self.motion = Some(motion(Evasion::Jump));
        } else if steering.strikes {
            self.hand.strike(&rules.weapon, now);
        }
    }
}
