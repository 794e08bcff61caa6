//! The ambient light and the fog that zones' defs and scripts set.

use glam::Vec3;

use crate::format::ozls::{Def, def_key};

const START_UP_AMBIENT: Vec3 = Vec3::splat(0.1);
/// Of a zone's def that gives only the fog's colour.
const DEFAULT_FOG_DENSITY: f32 = 0.3;

/// `None` where nothing has set it yet. It lasts from world to world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Atmosphere {
    pub ambient: Option<Vec3>,
    /// The colour and the density.
    pub fog: Option<(Vec3, f32)>,
    /// The first fog since the world was loaded.
    first_fog: Option<(Vec3, f32)>,
}

impl Atmosphere {
    pub(super) fn load_world(&mut self) {
        self.first_fog = None;
    }

    pub(super) fn enter_zone(&mut self, def: &Def) {
        if let Some(ambient) = def.get(def_key::AMBIENT_LIGHT) {
            self.ambient = Some(ambient);
        }
        if let Some(color) = def.get(def_key::FOG_COLOR) {
            let density = def.get(def_key::FOG_DENSITY);
            self.set_fog(color, density.unwrap_or(DEFAULT_FOG_DENSITY));
        }
    }

    pub(super) fn set_fog(&mut self, color: Vec3, density: f32) {
        self.fog = Some((color, density));
        self.first_fog.get_or_insert((color, density));
    }

    pub(super) fn restore_fog(&mut self) {
        self.fog = self.first_fog.or(self.fog);
    }

    pub(super) fn restore_ambient(&mut self) {
        self.ambient = Some(START_UP_AMBIENT);
    }
}
