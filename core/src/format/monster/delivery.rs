//! Beyond the contract: attacks whose contact flies off, or lies on the ground.

use serde::{Deserialize, Serialize};

use super::{Attack, Contact, ContactShape};

pub(crate) const MAX_PROJECTILES: u32 = 16;
pub(crate) const MAX_LIFETIME_SECS: f64 = 10.0;
pub(crate) const MAX_SPEED: f64 = 200.0;

/// At the first active moment, the contact's shape leaves along its socket's +Z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Projectile {
    pub speed: f64,
    pub gravity: f64,
    /// It also ends when its centre reaches the ground.
    pub lifetime: f64,
    pub count: u32,
    /// The degrees between the outermost two, in a level fan.
    pub spread: f64,
}

impl Default for Projectile {
    fn default() -> Self {
        Self {
            speed: 10.0,
            gravity: 0.0,
            lifetime: 1.0,
            count: 1,
            spread: 0.0,
        }
    }
}

/// A disc or a ring on the ground under the contact's socket, which hits in place of the contact's shape.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Area {
    pub radius: f64,
    /// 0 for a disc.
    pub inner_radius: f64,
    pub height: f64,
}

impl Default for Area {
    fn default() -> Self {
        Self {
            radius: 2.0,
            inner_radius: 0.0,
            height: 0.5,
        }
    }
}

impl Attack {
    /// What a runtime that knows only the contract is told: for an area, the box around it.
    pub(crate) fn contract_contact(&self) -> Contact {
        match self.area {
            Some(area) => Contact {
                socket: self.contact.socket.clone(),
                shape: ContactShape::Box,
                size: [2.0 * area.radius, area.height, 2.0 * area.radius],
            },
            None => self.contact.clone(),
        }
    }
}
