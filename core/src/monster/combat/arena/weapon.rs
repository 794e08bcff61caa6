//! What the player strikes with: the settings' own blow, or one of the project's weapons.

use crate::base::FileId;
use crate::base::number::widen;
use crate::format::ozls::def_key;
use crate::format::ozls::weapon::{STAMINA, STAMINA_REGAINED_A_SECOND};
use crate::format::settings::Settings;
use crate::project::Files;
use crate::project::lookup::def_of;
use crate::schema::DefType;

/// In the game, a projectile hits an NPC that it passes within this many world units.
const HIT_UNITS: f32 = 1.5;
const MAX_PROJECTILES: f64 = 100.0;
/// No time of a weapon's is taken to be longer.
const MAX_SECS: f64 = 3600.0;

/// In metres and seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weapon {
    pub damage: f64,
    pub posture_damage: f64,
    /// From the player's chest to a hurt volume.
    pub reach: f32,
    pub startup_secs: f64,
    /// From the start of one strike to the next.
    pub interval_secs: f64,
    /// Whether the player can do nothing else until then.
    pub holds_still: bool,
    /// 0 if it never reloads.
    pub(super) magazine: u32,
    pub(super) reload_secs: f64,
    /// How long the stamina for one strike takes to come back.
    pub(super) rest_secs: f64,
    volley: Option<Volley>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Volley {
    speed: f32,
    count: u32,
    /// Between neighbours.
    spread_radians: f32,
    hit_radius: f32,
}

impl Weapon {
    pub(super) const FULL_REST_SECS: f64 = STAMINA / STAMINA_REGAINED_A_SECOND;

    pub fn own(settings: &Settings) -> Self {
        let dummy = settings.dummy;
        Self {
            damage: widen(dummy.damage),
            posture_damage: widen(dummy.posture_damage),
            reach: dummy.strike_reach,
            startup_secs: widen(dummy.strike_startup.min(dummy.strike_time)),
            interval_secs: widen(dummy.strike_time),
            holds_still: true,
            magazine: 0,
            reload_secs: 0.0,
            rest_secs: 0.0,
            volley: None,
        }
    }

    /// The name and the file of each of the project's weapons.
    pub fn all_in(files: &Files) -> impl Iterator<Item = (&str, FileId)> {
        files.index().defs_of(DefType::Weapon)
    }

    /// A weapon def as the game uses it: at once, and on the move. The game has no posture damage, so that is
    /// the settings'. With no def, it is [`Self::own`].
    pub fn of(files: &Files, def: Option<FileId>) -> Self {
        let settings = files.settings();
        let Some(def) = def.and_then(|file| def_of(files, file)) else {
            return Self::own(settings);
        };
        let in_metres = |units: f64| units as f32 / settings.units_per_metre;
        let bounded = |secs: f64| secs.clamp(0.0, MAX_SECS);
        let held = Self {
            damage: def.stat(def_key::DAMAGE).trunc(),
            startup_secs: 0.0,
            holds_still: false,
            ..Self::own(settings)
        };
        if def.is_melee() {
            return Self {
                reach: in_metres(def.stat(def_key::REACH)),
                interval_secs: bounded(def.interval(def_key::SWING_SPEED).unwrap_or(0.0)),
                rest_secs: bounded(def.stat(def_key::STAMINA_COST) / STAMINA_REGAINED_A_SECOND),
                ..held
            };
        }

        let speed = in_metres(def.stat(def_key::PROJECTILE_SPEED));
        Self {
            reach: speed * def.projectile_lifetime() as f32,
            interval_secs: bounded(def.interval(def_key::FIRE_RATE).unwrap_or(0.0)),
            magazine: def.stat(def_key::MAGAZINE) as u32,
            reload_secs: bounded(def.stat(def_key::RELOAD_TIME)),
            volley: Some(Volley {
                speed,
                count: def.projectiles().min(MAX_PROJECTILES) as u32,
                spread_radians: (def.stat(def_key::SPREAD) as f32).to_radians(),
                hit_radius: HIT_UNITS / settings.units_per_metre,
            }),
            ..held
        }
    }

    pub fn shoots(&self) -> bool {
        self.volley.is_some()
    }

    pub(super) fn flight_secs(&self, metres: f32) -> f64 {
        let secs = self
            .volley
            .map_or(0.0, |it| metres.min(self.reach) / it.speed);
        f64::from(secs.max(0.0)).min(MAX_SECS)
    }

    /// How many of a fan's projectiles pass near enough to a target at this distance.
    pub(super) fn hits_at(&self, metres: f32) -> u32 {
        let Some(volley) = self.volley else { return 1 };
        let is_true = |index: &u32| {
            let radians = (*index as f32 - (volley.count - 1) as f32 / 2.0) * volley.spread_radians;
            radians.cos() > 0.0 && (radians.sin() * metres).abs() <= volley.hit_radius
        };
        (0..volley.count).filter(is_true).count() as u32
    }
}
