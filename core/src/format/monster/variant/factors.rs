//! What a variant's factors do to a monster.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::number::widen;
use crate::format::monster::{
    AssetKind, Channel, Definition, Monster, PrimitiveShape, Rig, State, Step,
};
use crate::format::settings::DEFAULT;
use crate::schema::field::Field;

const SMALLEST: f64 = 0.01;
const LARGEST: f64 = 100.0;
/// A product is rounded to so many, so that 0.6 / 1.25 reads as 0.48.
const SIGNIFICANT_DIGITS: i32 = 6;

const fn factor(key: &'static str, label: &'static str, help: &'static str) -> Field {
    Field::number(key, label, "1")
        .unit("×")
        .group("Variant")
        .help(help)
}

/// In the order of [`Factors::all_mut`].
#[rustfmt::skip]
pub(super) const FIELDS: [Field; 5] = [
    factor("factors.size", "Size factor", "Scales the body, its volumes, its keys and its ranges."),
    factor("factors.speed", "Speed factor", "Shortens every duration, and raises the move speed and the turn rate."),
    factor("factors.health", "Health factor", "Scales the max health."),
    factor("factors.posture", "Posture factor", "Scales the posture damage that staggers it."),
    factor("factors.damage", "Damage factor", "Scales each attack's damage and posture damage."),
];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Factors {
    #[serde(skip_serializing_if = "is_one")]
    size: f64,
    #[serde(skip_serializing_if = "is_one")]
    speed: f64,
    #[serde(skip_serializing_if = "is_one")]
    health: f64,
    #[serde(skip_serializing_if = "is_one")]
    posture: f64,
    #[serde(skip_serializing_if = "is_one")]
    damage: f64,
}

fn is_one(factor: &f64) -> bool {
    *factor == 1.0
}

impl Default for Factors {
    fn default() -> Self {
        Self {
            size: 1.0,
            speed: 1.0,
            health: 1.0,
            posture: 1.0,
            damage: 1.0,
        }
    }
}

fn scale(value: &mut f64, factor: f64) {
    let product = *value * factor;
    if factor != 1.0 && product.is_normal() {
        let decimals = SIGNIFICANT_DIGITS - 1 - product.abs().log10().floor() as i32;
        let unit = 10_f64.powi(decimals.clamp(0, 15));
        *value = (product * unit).round() / unit;
    }
}

fn scale_single(value: &mut f32, factor: f64) {
    if factor != 1.0 && *value != 0.0 {
        let mut wide = f64::from(*value);
        scale(&mut wide, factor);
        *value = wide as f32;
    }
}

fn scale_vector(vector: &mut Vec3, factor: f64) {
    for value in vector.as_mut() {
        scale_single(value, factor);
    }
}

/// A range ends at the player's centre, and the player does not grow. So what is scaled is the
/// distance to the near side of one at the far end, and to the far side of one at the near end.
fn scale_range([near, far]: &mut [f64; 2], size: f64) {
    let half_width = widen(DEFAULT.player.width / DEFAULT.units_per_metre / 2.0);
    if size == 1.0 {
        return;
    }
    let scaled = |metres: f64, margin: f64| ((metres - margin) * size + margin).max(0.0);
    let in_centimetres = |metres: f64| (metres * 100.0).round() / 100.0;
    *far = in_centimetres(scaled(*far, half_width.min(*far / 2.0)));
    if *near > 0.0 {
        *near = in_centimetres(scaled(*near, -half_width)).min(*far);
    }
}

/// Scales every length in a monster, as a size factor does.
pub(crate) fn resize(monster: &mut Monster, size: f64) {
    let factors = Factors {
        size,
        ..Factors::default()
    };
    factors.resize(&mut monster.definition);
    factors.resize_rig(&mut monster.rig);
}

impl Factors {
    pub fn all_mut(&mut self) -> [&mut f64; 5] {
        [
            &mut self.size,
            &mut self.speed,
            &mut self.health,
            &mut self.posture,
            &mut self.damage,
        ]
    }

    pub fn all(mut self) -> [f64; 5] {
        self.all_mut().map(|factor| *factor)
    }

    /// The key of a factor that is out of bounds, and what to say of it.
    pub fn flaw(self) -> Option<(&'static str, String)> {
        let mut factors = FIELDS.iter().zip(self.all());
        let (field, _) = factors.find(|(_, factor)| !(SMALLEST..=LARGEST).contains(factor))?;
        let message = format!("`{}` must be from {SMALLEST} to {LARGEST}", field.key);
        Some((field.key, message))
    }

    /// The factors that take a monster from `old` to these.
    pub fn over(mut self, old: Self) -> Self {
        for (factor, old) in self.all_mut().into_iter().zip(old.all()) {
            *factor /= old;
        }
        self
    }

    pub fn apply(self, monster: &mut Monster) {
        self.resize(&mut monster.definition);
        self.resize_rig(&mut monster.rig);
        self.retime(monster);

        let Definition { stats, attacks, .. } = &mut monster.definition;
        scale(&mut stats.max_health, self.health);
        scale(&mut stats.posture, self.posture);
        for attack in attacks {
            scale(&mut attack.damage, self.damage);
            scale(&mut attack.posture_damage, self.damage);
        }
    }

    fn resize(self, definition: &mut Definition) {
        let locomotion = &mut definition.locomotion;
        let mut lengths = vec![
            &mut locomotion.radius,
            &mut locomotion.height,
            &mut locomotion.step_height,
        ];
        if definition.asset.kind != AssetKind::Procedural {
            lengths.push(&mut definition.asset.meters_per_unit);
        }
        for attack in &mut definition.attacks {
            lengths.extend(&mut attack.contact.size);
            lengths.extend(&mut attack.advance);
            if let Some(area) = &mut attack.area {
                lengths.extend([&mut area.radius, &mut area.inner_radius, &mut area.height]);
            }
            // The arc keeps its shape, and grows with the body.
            if let Some(projectile) = &mut attack.projectile {
                lengths.extend([&mut projectile.speed, &mut projectile.gravity]);
            }
            scale_range(&mut attack.range, self.size);
        }
        for moveset in &mut definition.movesets {
            scale_range(&mut moveset.range, self.size);
        }
        for length in lengths {
            scale(length, self.size);
        }
    }

    fn resize_rig(self, rig: &mut Rig) {
        let mut vectors = vec![&mut rig.model.offset];
        let mut lengths = Vec::new();
        vectors.extend(rig.joints.iter_mut().map(|joint| &mut joint.position));
        for socket in &mut rig.sockets {
            vectors.push(&mut socket.position);
            if let Some(attachment) = &mut socket.attachment {
                vectors.push(&mut attachment.position);
                lengths.push(&mut attachment.scale);
            }
        }
        for part in &mut rig.parts {
            vectors.extend([&mut part.position, &mut part.size]);
        }
        for shape in rig.colliders.iter_mut().flat_map(|it| &mut it.shapes) {
            vectors.push(&mut shape.position);
            match shape.shape {
                PrimitiveShape::Box => vectors.push(&mut shape.size),
                PrimitiveShape::Sphere => lengths.push(&mut shape.radius),
                PrimitiveShape::Capsule => lengths.extend([&mut shape.radius, &mut shape.length]),
            }
        }
        for key in rig.animations.iter_mut().flat_map(|it| &mut it.keys) {
            vectors.push(&mut key.position);
            for (_, handles) in key.handles.range_mut(..=Channel::PositionZ) {
                lengths.extend([&mut handles.before.y, &mut handles.after.y]);
            }
        }

        for vector in vectors {
            scale_vector(vector, self.size);
        }
        for length in lengths {
            scale_single(length, self.size);
        }
    }

    fn retime(self, monster: &mut Monster) {
        let Monster {
            definition, rig, ..
        } = monster;
        let pace = 1.0 / self.speed;
        scale(&mut definition.stats.move_speed, self.speed);
        scale(&mut definition.stats.turn_rate, self.speed);

        let mut durations = Vec::new();
        for attack in &mut definition.attacks {
            durations.extend([&mut attack.startup, &mut attack.active]);
            durations.extend([&mut attack.recovery, &mut attack.cooldown]);
            if let Some(projectile) = &mut attack.projectile {
                scale(&mut projectile.speed, self.speed);
                scale(&mut projectile.gravity, self.speed * self.speed);
                durations.push(&mut projectile.lifetime);
            }
        }
        for moveset in &mut definition.movesets {
            durations.push(&mut moveset.loop_delay);
            durations.extend(moveset.steps.iter_mut().map(|step| match step {
                Step::Intent { duration, .. } => duration,
                Step::Attack { recovery_extra, .. } => recovery_extra,
            }));
        }
        for duration in durations {
            scale(duration, pace);
        }

        scale_single(&mut rig.crossfade, pace);
        for joint in rig
            .joints
            .iter_mut()
            .filter(|it| it.sway.degrees != Vec3::ZERO)
        {
            scale_single(&mut joint.sway.hertz, self.speed);
        }
        for animation in &mut rig.animations {
            match animation.state {
                // A longer stride at the same move speed takes longer, or the feet would slide.
                State::Investigate | State::Pursue | State::Reposition => {
                    scale_single(&mut animation.length, pace * self.size);
                }
                State::Idle | State::Stagger | State::Defeated => {
                    scale_single(&mut animation.length, pace);
                }
                State::Windup | State::Attack | State::Recover => {}
            }
        }
    }
}
