//! Emitters' particles and weather. Each particle is worked out from the time and its own number, so
//! a moment always looks the same and nothing is kept from one frame to the next.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Quat, Vec2, Vec3, Vec4, vec3};

use crate::format::ozone::{Item, Kind, line_key};

/// The size of the game's own pool. Emitters that ask for more are all thinned out.
const MAX_EMITTED: usize = 4096;
const MAX_WEATHER: usize = 3000;
const WEATHER_PER_DENSITY: f32 = 15.0;
/// The box around the eye that weather fills.
const WEATHER_BOX: Vec3 = vec3(44.0, 44.0, 26.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particle {
    pub position: Vec3,
    pub size: f32,
    /// From one end of a raindrop to the other; zero for a round particle.
    pub streak: Vec3,
    /// With its alpha.
    pub color: Vec4,
    /// An index into [`Particles::pictures`].
    pub picture: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Particles {
    emitters: Vec<Emitter>,
    weather: Option<Weather>,
    /// The emitters' pictures, as the world spells their paths.
    pub pictures: Vec<String>,
}

impl Particles {
    pub fn of<'a>(items: impl Iterator<Item = &'a Item>) -> Self {
        let mut all = Self::default();
        for item in items {
            match item.kind() {
                Some(Kind::ParticleEmitter) if all.emitters.len() < MAX_EMITTED => {
                    let picture = item.get(line_key::TEX).map(|path| all.picture_index(&path));
                    all.emitters.extend(Emitter::of(item, picture));
                }
                Some(Kind::Weather) => all.weather = Weather::of(item),
                _ => {}
            }
        }

        let wanted: f64 = all.emitters.iter().map(|it| it.rate * it.life_secs).sum();
        let share = (MAX_EMITTED as f64 / wanted).min(1.0);
        for emitter in &mut all.emitters {
            emitter.rate *= share;
        }
        all
    }

    fn picture_index(&mut self, path: &str) -> usize {
        let known = self.pictures.iter().position(|known| known == path);
        known.unwrap_or_else(|| {
            self.pictures.push(path.to_owned());
            self.pictures.len() - 1
        })
    }

    /// Those that are alive at `secs`. Weather is made only around `eye`.
    pub fn at(&self, secs: f32, eye: Vec3) -> Vec<Particle> {
        let emitted = self.emitters.iter().flat_map(|emitter| emitter.at(secs));
        let weather = self
            .weather
            .iter()
            .flat_map(|weather| weather.at(secs, eye));
        let all = emitted.take(MAX_EMITTED).chain(weather);
        all.filter(|it| it.position.is_finite() && it.size.is_finite())
            .collect()
    }
}

#[derive(Clone, Debug)]
struct Emitter {
    position: Vec3,
    /// Particles a second.
    rate: f64,
    life_secs: f64,
    speed: f32,
    direction: Vec3,
    spread_radians: f32,
    radius: f32,
    gravity: f32,
    /// At the start of a life, and at its end.
    sizes: [f32; 2],
    colors: [Vec3; 2],
    picture: Option<usize>,
}

impl Emitter {
    fn of(item: &Item, picture: Option<usize>) -> Option<Self> {
        let rate = f64::from(item.get(line_key::RATE));
        let life_secs = f64::from(item.get(line_key::LIFE));
        let emits = rate > 0.0 && life_secs > 0.0 && life_secs.is_finite();
        if !emits {
            return None;
        }

        let turn = Quat::from_rotation_z(-item.get(line_key::YAW).to_radians());
        Some(Self {
            position: item.location()?,
            // One absurd rate must not starve the other emitters.
            rate: rate.min(MAX_EMITTED as f64 / life_secs),
            life_secs,
            speed: item.get(line_key::SPEED),
            direction: (turn * item.get(line_key::DIRECTION)?).normalize_or(Vec3::Z),
            spread_radians: item.get(line_key::SPREAD).clamp(0.0, 180.0).to_radians(),
            radius: item.get(line_key::RADIUS),
            gravity: item.get(line_key::GRAVITY),
            sizes: [item.get(line_key::SIZE_START), item.get(line_key::SIZE_END)],
            colors: [
                item.get(line_key::COLOR)? / 255.0,
                item.get(line_key::COLOR_END)? / 255.0,
            ],
            picture,
        })
    }

    /// The oldest first. The emitter is taken to have been running for ever.
    fn at(&self, secs: f32) -> impl Iterator<Item = Particle> {
        let born = f64::from(secs) * self.rate;
        let since_last = born - born.floor();
        let alive = (self.rate * self.life_secs - since_last).ceil() as usize;
        (0..alive).rev().map(move |younger| {
            let age_secs = (since_last + younger as f64) / self.rate;
            self.particle((born as u64).wrapping_sub(younger as u64), age_secs as f32)
        })
    }

    fn particle(&self, number: u64, age_secs: f32) -> Particle {
        let [x, y, _] = self.position.to_array().map(|it| u64::from(it.to_bits()));
        let mut random = Rng::with_seed(number ^ (x << 32) ^ (y << 8));
        let heading = within_cone(&mut random, self.direction, self.spread_radians);
        let offset = within_cone(&mut random, Vec3::Z, TAU / 2.0) * random.f32().cbrt();
        let fall = Vec3::Z * self.gravity * age_secs * age_secs / 2.0;

        let share = age_secs / self.life_secs as f32;
        Particle {
            position: self.position + offset * self.radius + heading * self.speed * age_secs - fall,
            size: self.sizes[0] + (self.sizes[1] - self.sizes[0]) * share,
            streak: Vec3::ZERO,
            color: self.colors[0]
                .lerp(self.colors[1], share)
                .extend(1.0 - share),
            picture: self.picture,
        }
    }
}

/// A direction of length 1, at most `half_angle` from `axis`.
fn within_cone(random: &mut Rng, axis: Vec3, half_angle: f32) -> Vec3 {
    let along = 1.0 - random.f32() * (1.0 - half_angle.cos());
    let aside = Vec2::from_angle(random.f32() * TAU) * (1.0 - along * along).max(0.0).sqrt();
    let (right, up) = axis.any_orthonormal_pair();
    axis * along + right * aside.x + up * aside.y
}

#[derive(Clone, Debug)]
struct Weather {
    count: usize,
    velocity: Vec3,
    color: Vec3,
    flake: Flake,
}

/// How one type of weather looks.
#[derive(Clone, Copy, Debug)]
struct Flake {
    /// Upward, at a speed of 1.
    rise: f32,
    size: f32,
    /// How far it drifts from side to side.
    wander: f32,
    /// For how long its path shows behind it.
    streak_secs: f32,
}

impl Flake {
    #[rustfmt::skip]
    fn of_type(word: &str) -> Option<Self> {
        Some(match word {
            "1" | "snow" | "SNOW" => Self { rise: -2.5, size: 0.2, wander: 0.5, streak_secs: 0.0 },
            "2" | "rain" | "RAIN" => Self { rise: -20.0, size: 0.05, wander: 0.0, streak_secs: 0.06 },
            "3" | "void" | "VOID" => Self { rise: -0.8, size: 0.16, wander: 0.9, streak_secs: 0.0 },
            "4" | "psychic" | "PSYCHIC" => Self { rise: 1.2, size: 0.18, wander: 1.2, streak_secs: 0.0 },
            _ => return None,
        })
    }
}

impl Weather {
    fn of(item: &Item) -> Option<Self> {
        let flake = Flake::of_type(&item.get(line_key::TYPE)?)?;
        let wind = Vec2::from_slice(&item.numbers_of(item.slot("wind")?));
        let count = (item.get(line_key::DENSITY) * WEATHER_PER_DENSITY) as usize;
        Some(Self {
            count: count.min(MAX_WEATHER),
            velocity: (wind * flake.rise.abs()).extend(flake.rise * item.get(line_key::SPEED)),
            color: item.get(line_key::COLOR)? / 255.0,
            flake,
        })
    }

    /// The same box of flakes repeats through all space, so they stay put while the eye moves.
    fn at(&self, secs: f32, eye: Vec3) -> impl Iterator<Item = Particle> {
        let mut random = Rng::with_seed(0);
        let corner = eye - WEATHER_BOX / 2.0;
        (0..self.count).map(move |_| {
            let start = vec3(random.f32(), random.f32(), random.f32()) * WEATHER_BOX;
            let pace = 0.7 + 0.6 * random.f32();
            let drift = Vec2::from_angle(secs * pace + random.f32() * TAU) * self.flake.wander;
            let place = start + self.velocity * pace * secs + drift.extend(0.0);
            Particle {
                position: corner + (place - corner).rem_euclid(WEATHER_BOX),
                size: self.flake.size,
                streak: self.velocity * self.flake.streak_secs,
                color: self.color.extend(0.85),
                picture: None,
            }
        })
    }
}
