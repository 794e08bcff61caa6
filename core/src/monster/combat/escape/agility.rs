//! What a player can do to get out of the way, and where each way takes them.

use glam::Vec2;

use crate::format::settings::Settings;

/// In metres and seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agility {
    pub run_speed: f32,
    pub jump_speed: f32,
    pub gravity: f32,
    pub dodge_distance: f32,
    pub dodge_secs: f32,
    /// From the start of a dodge.
    pub invulnerable_secs: f32,
}

impl Agility {
    pub fn of(settings: &Settings) -> Self {
        let in_metres = |units: f32| units / settings.units_per_metre;
        Self {
            run_speed: in_metres(settings.player.walk),
            jump_speed: in_metres(settings.player.jump),
            gravity: in_metres(settings.player.gravity),
            dodge_distance: settings.dummy.dodge_distance,
            dodge_secs: settings.dummy.dodge_time,
            invulnerable_secs: settings.dummy.invulnerable_time,
        }
    }
}

/// In the order in which they are preferred. After a jump or a dodge, the player runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evasion {
    Run,
    Jump,
    Dodge,
}

impl Evasion {
    pub(super) const ALL: [Self; 3] = [Self::Run, Self::Jump, Self::Dodge];

    pub fn name(self) -> &'static str {
        match self {
            Self::Run => "run",
            Self::Jump => "jump",
            Self::Dodge => "dodge",
        }
    }

    /// Until the player can begin another.
    pub(crate) fn length_secs(self, agility: &Agility) -> f32 {
        match self {
            Self::Run => 0.0,
            Self::Jump => 2.0 * agility.jump_speed / agility.gravity,
            Self::Dodge => agility.dodge_secs,
        }
    }

    /// How far the player has come so long after starting.
    pub(crate) fn distance(self, agility: &Agility, secs: f32) -> f32 {
        let secs = secs.max(0.0);
        if self != Self::Dodge || agility.dodge_secs <= 0.0 {
            return agility.run_speed * secs;
        }
        let dodged = agility.dodge_distance * (secs / agility.dodge_secs).min(1.0);
        dodged + agility.run_speed * (secs - agility.dodge_secs).max(0.0)
    }

    pub(crate) fn height(self, agility: &Agility, secs: f32) -> f32 {
        if self != Self::Jump || secs <= 0.0 {
            return 0.0;
        }
        ((agility.jump_speed - agility.gravity * secs / 2.0) * secs).max(0.0)
    }

    pub(crate) fn is_invulnerable(self, agility: &Agility, secs: f32) -> bool {
        self == Self::Dodge && (0.0..agility.invulnerable_secs).contains(&secs)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WayOut {
    pub evasion: Evasion,
    /// As X and Z. It is zero for a jump on the spot.
    pub direction: Vec2,
    /// After the wind-up begins.
    pub start_secs: f32,
}
