//! The ambient light and the fog that zones and scripts set.

use glam::Vec3;

use crate::format::ozls::Def;
use crate::world::environment::{Environment, Setting};
use crate::world::lighting::Lighting;

/// `None` where nothing has set it yet. It lasts from world to world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Atmosphere {
    pub ambient: Option<Vec3>,
    /// The colour and the density.
    pub fog: Option<(Vec3, f32)>,
    /// Where the fog starts and ends. Only a zone's line sets that.
    fog_range: Option<[f32; 2]>,
    /// The first fog since the world was loaded.
    first_fog: Option<(Vec3, f32)>,
}

impl Atmosphere {
    /// Replaces the ambient light and the fog of `lighting`.
    pub fn apply_to(&self, lighting: &mut Lighting) {
        let mut environment = Environment::AT_START_UP;
        environment.apply(Setting {
            ambient: self.ambient,
            fog: self.fog.map(|(color, density)| color.extend(density)),
            fog_range: self.fog_range,
        });
        lighting.ambient = environment.ambient;
        lighting.fog = environment.fog;
        lighting.fog_range = environment.fog_range;
    }

    pub(super) fn load_world(&mut self) {
        self.first_fog = None;
    }

    pub(super) fn enter_zone(&mut self, def: &Def) {
        self.set(Setting::of_keys(def));
    }

    pub(super) fn set(&mut self, setting: Setting) {
        self.ambient = setting.ambient.or(self.ambient);
        self.fog_range = setting.fog_range.or(self.fog_range);
        if let Some(fog) = setting.fog {
            self.set_fog(fog.truncate(), fog.w);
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
        self.ambient = Some(Environment::AT_START_UP.ambient);
    }
}
