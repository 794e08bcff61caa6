//! Where an attack's projectiles fly.

use glam::{Mat4, Quat, Vec3};

use super::Touch;
use crate::format::monster::Attack;
use crate::format::monster::delivery::{MAX_LIFETIME_SECS, MAX_PROJECTILES};
use crate::monster::animate::{MonsterRig, PlacedContact, VolumeShape};

/// One projectile, in the monster's space as it was at the release.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    start: Mat4,
    pub shape: VolumeShape,
    velocity: Vec3,
    gravity: f32,
    /// Until its lifetime is over, or its centre reaches the ground.
    pub length_secs: f32,
}

impl Flight {
    /// The attack's projectiles, as they leave when the attack is played by itself.
    pub(crate) fn released(rig: &MonsterRig, attack: &Attack) -> Vec<Self> {
        let contact = rig.contact_at(&attack.id, 0.0, attack.startup);
        let (Some(projectile), Some(contact)) = (attack.projectile, contact) else {
            return Vec::new();
        };
        let PlacedContact {
            placement: start,
            shape,
            socket,
        } = contact;

        let count = projectile.count.min(MAX_PROJECTILES);
        let ahead = socket.transform_vector3(Vec3::Z).normalize_or(Vec3::Z);
        let gravity = projectile.gravity as f32;
        let lifetime = projectile.lifetime.clamp(0.0, MAX_LIFETIME_SECS) as f32;
        let flight = |index: u32| {
            let share = if count > 1 {
                index as f32 / (count - 1) as f32 - 0.5
            } else {
                0.0
            };
            let turn = Quat::from_rotation_y(share * (projectile.spread as f32).to_radians());
            let velocity = turn * ahead * projectile.speed as f32;
            Self {
                start,
                shape,
                velocity,
                gravity,
                length_secs: lifetime.min(secs_to_ground(start.w_axis.y, velocity.y, gravity)),
            }
        };
        let is_sound = |it: &Self| {
            it.touch_at(0.0).is_within_limits() && it.touch_at(it.length_secs).is_within_limits()
        };
        (0..count).map(flight).filter(is_sound).collect()
    }

    pub fn placement_at(&self, secs: f32) -> Mat4 {
        let way = self.velocity * secs - Vec3::Y * self.gravity * secs * secs / 2.0;
        Mat4::from_translation(way) * self.start
    }

    pub(crate) fn touch_at(&self, secs: f32) -> Touch {
        Touch::new(self.placement_at(secs), self.shape)
    }

    /// How often it must be tested so that it passes through nothing that is `metres` thick.
    pub(crate) fn test_secs(&self, metres: f32) -> f32 {
        let fastest = self.velocity.length() + self.gravity.abs() * self.length_secs;
        metres / fastest.max(metres)
    }
}

fn secs_to_ground(height: f32, rise: f32, gravity: f32) -> f32 {
    let height = height.max(0.0);
    if gravity > 0.0 {
        (rise + (rise * rise + 2.0 * gravity * height).sqrt()) / gravity
    } else if rise < 0.0 {
        height / -rise
    } else {
        f32::INFINITY
    }
}
