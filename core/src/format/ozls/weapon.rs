//! A weapon's or a spell's numbers, as the game uses them.

use super::{Def, def_key};
use crate::schema::key::{Key, Number};

pub(crate) const STAMINA: f64 = 100.0;
pub(crate) const STAMINA_REGAINED_A_SECOND: f64 = 15.0;

impl Def {
    /// The written number, else the schema's default.
    pub(crate) fn stat(&self, key: Key<Self, Number>) -> f64 {
        let default = || self.field(key.name()).0.default.parse().ok();
        self.get(key).or_else(default).map_or(0.0, f64::from)
    }

    /// The seconds under `key`, else under `fire_rate`, else `key`'s default. `None` unless above 0.
    pub(crate) fn interval(&self, key: Key<Self, Number>) -> Option<f64> {
        let written = self.get(key).or(self.get(def_key::FIRE_RATE));
        let secs = written.map_or_else(|| self.stat(key), f64::from);
        (secs > 0.0).then_some(secs)
    }

    pub(crate) fn is_melee(&self) -> bool {
        self.stat(def_key::REACH) > 0.0
    }

    pub(crate) fn projectiles(&self) -> f64 {
        self.stat(def_key::PROJECTILE_COUNT).trunc().max(0.0)
    }

    /// Older defs call it `lifetime`.
    pub(crate) fn projectile_lifetime(&self) -> f64 {
        let written = self
            .get(def_key::PROJECTILE_LIFETIME)
            .or(self.get(def_key::LIFETIME));
        written.map_or_else(|| self.stat(def_key::PROJECTILE_LIFETIME), f64::from)
    }
}
