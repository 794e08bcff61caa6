//! One `light` line, with what its def adds: its colour at a moment, and its flares.

use glam::{Vec3, vec3};

use super::lighting::{Flare, Light};
use crate::format::ozls::{Def, def_key};
use crate::format::ozone::{Item, Kind, line_key};
use crate::schema::key::{Key, Number};

/// Both lie below any cosine, so the light fades in no direction.
pub(super) const NO_CONES: [f32; 2] = [-2.0, -3.0];
/// A sun that is this near the origin has no direction of its own.
const MIN_SUN_DISTANCE: f32 = 0.01;
const DEFAULT_PERIOD_SECS: f32 = 1.0;
const CORONA_SCALE: f32 = 2.5;
const CORONA_ALPHA: f32 = 70.0 / 255.0;

#[derive(Clone, Copy, Debug)]
enum Effect {
    None,
    Watery,
    Torch,
    Fire,
    Lamp,
}

impl Effect {
    fn numbered(number: f32) -> Self {
        match number as i32 {
            1 => Self::Watery,
            2 => Self::Torch,
            3 => Self::Fire,
            4 => Self::Lamp,
            _ => Self::None,
        }
    }

    fn tint(self) -> Vec3 {
        match self {
            Self::None => Vec3::ONE,
            Self::Watery => vec3(0.8, 0.9, 1.2),
            Self::Torch => vec3(1.0, 0.85, 0.6),
            Self::Fire => vec3(1.4, 0.7, 0.3),
            Self::Lamp => vec3(1.1, 0.9, 0.7),
        }
    }

    /// The share of its brightness that a light has after this many periods.
    fn flicker(self, periods: f64) -> f64 {
        let wave = |speed: f64, phase: f64| (speed * periods + phase).sin();
        match self {
            Self::None => 1.0,
            Self::Watery => 0.9 + 0.1 * wave(3.0, 0.0),
            Self::Torch => 0.85 + 0.15 * wave(17.0, 0.0) * (13.0 * periods).cos(),
            Self::Fire => {
                let crackle = noise(4.0 * periods + (10.0 * periods).floor());
                0.7 + 0.3 * wave(5.0, 0.0) * wave(7.3, 1.2) + 0.2 * crackle
            }
            Self::Lamp => 0.95 + 0.05 * wave(2.0, 1.5),
        }
    }
}

/// The engine's own hash, from 0 to 1.
fn noise(seed: f64) -> f64 {
    (43_758.545_3 * (127.1 * seed + 311.7).sin()).rem_euclid(1.0)
}

#[derive(Clone, Debug)]
pub(super) struct Lamp {
    /// Before its effect.
    pub steady: Light,
    /// The line's colour, without its intensity.
    hue: Vec3,
    intensity: f32,
    effect: Effect,
    period_secs: f32,
    is_static: bool,
    has_flare: bool,
    has_corona: bool,
}

impl Lamp {
    /// `None` for a line that is no light, or whose numbers are not finite.
    pub fn of(item: &Item, def: Option<&Def>) -> Option<Self> {
        let kind = item
            .kind()
            .filter(|kind| kind.schema().keyword == "light")?;
        let position = item.location()?;
        // A channel outside 0 to 255 wraps around, as a byte does.
        let hue = item.get(line_key::COLOR)?.map(|it| it.rem_euclid(256.0)) / 255.0;
        let intensity = item.get(line_key::INTENSITY).max(0.0);

        let stat = |key: Key<Def, Number>| def?.get(key);
        // A kwarg beats the def, and the def beats a bare number.
        let setting = |own: Key<Item, Number>, key: Key<Def, Number>| {
            let kwarg = item.slot(own.name()).and_then(|slot| item.winner(slot, 0));
            stat(key)
                .filter(|_| kwarg.is_none())
                .unwrap_or(item.get(own))
        };

        let mut steady = Light {
            position,
            direction: Vec3::Z,
            color: hue * intensity,
            radius: (kind != Kind::Sun).then(|| item.get(line_key::RADIUS).max(0.0)),
            cones: NO_CONES,
        };
        if kind == Kind::SpotLight {
            steady.direction = (item.get(line_key::TARGET)? - position).normalize_or_zero();
            steady.cones = [
                stat(def_key::INNER_CONE).unwrap_or(item.get(line_key::INNER)),
                stat(def_key::OUTER_CONE).unwrap_or(item.get(line_key::OUTER)),
            ];
        } else if position.length() >= MIN_SUN_DISTANCE {
            steady.direction = -position.normalize_or(Vec3::Z);
        }

        let is_finite = steady.color.is_finite() && steady.cones.iter().all(|it| it.is_finite());
        is_finite.then(|| Self {
            steady,
            hue,
            intensity,
            effect: Effect::numbered(setting(line_key::EFFECT, def_key::EFFECT)),
            period_secs: stat(def_key::PERIOD).unwrap_or(DEFAULT_PERIOD_SECS),
            is_static: stat(def_key::IS_STATIC).is_some_and(|it| it != 0.0),
            has_flare: setting(line_key::FLARE, def_key::FLARE) != 0.0,
            has_corona: setting(line_key::CORONA, def_key::CORONA) != 0.0,
        })
    }

    pub fn light_at(&self, secs: f32) -> Light {
        let flicker = if self.is_static {
            1.0
        } else if self.period_secs > 0.0 {
            self.effect
                .flicker(f64::from(secs) / f64::from(self.period_secs))
        } else {
            self.effect.flicker(0.0)
        };
        Light {
            color: self.steady.color * self.effect.tint() * flicker as f32,
            ..self.steady
        }
    }

    pub fn flares(&self) -> impl Iterator<Item = Flare> {
        let flare = Flare {
            position: self.steady.position,
            size: (0.08 * self.steady.radius.unwrap_or(0.0)).clamp(0.8, 8.0),
            color: self
                .hue
                .extend(((120.0 + 20.0 * self.intensity) / 255.0).min(1.0)),
        };
        let corona = Flare {
            size: flare.size * CORONA_SCALE,
            color: self.hue.extend(CORONA_ALPHA),
            ..flare
        };
        let flare = self.has_flare.then_some(flare);
        flare.into_iter().chain(self.has_corona.then_some(corona))
    }
}
