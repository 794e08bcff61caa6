//! One fixed step of a player's box.

use glam::{Vec2, Vec3};

use super::Level;
use super::level::{Medium, Vicinity};
use crate::base::space::Bounds;
use crate::format::settings::Player;
use crate::world::collision::overlap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub feet: Vec3,
    /// Upward, in units a second.
    pub rise: f32,
    pub is_grounded: bool,
    /// In water or on a ladder.
    pub is_held: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    /// In units a second.
    pub velocity: Vec2,
    /// Jumps, swims up or climbs.
    pub up: bool,
    /// Climbs down.
    pub down: bool,
}

impl Body {
    pub fn at(feet: Vec3) -> Self {
        Self {
            feet,
            rise: 0.0,
            is_grounded: false,
            is_held: false,
        }
    }

    pub fn bounds(&self, player: Player) -> Bounds {
        player.body_at(self.feet + Vec3::Z * player.eye)
    }

    pub fn step(&mut self, level: &Level, controls: Controls) {
        let from = self.feet.truncate();
        self.step_in(
            &level.around(
                from,
                from + controls.velocity / level.player.steps_per_second,
            ),
            controls,
        );
    }

    pub(super) fn step_in(&mut self, near: &Vicinity<'_>, controls: Controls) {
        let player = near.level.player;
        let was_grounded = self.is_grounded;
        let secs = 1.0 / player.steps_per_second;
        let bounds = self.bounds(player);
        let zones = || {
            near.zones
                .iter()
                .filter(|(zone, _)| zone.touches(bounds))
                .map(|(_, zone)| zone)
        };
        let leading = zones().min_by(|a, b| a.volume.total_cmp(&b.volume));
        let (medium, physics) =
            leading.map_or((Medium::Air, player), |zone| (zone.medium, zone.physics));
        self.is_held = medium != Medium::Air;
        for axis in (0..2).filter(|&axis| controls.velocity[axis] != 0.0) {
            self.stride(near, axis, controls.velocity[axis] * secs);
        }
        let lift = match medium {
            Medium::Ladder => {
                self.rise =
                    (f32::from(controls.up) - f32::from(controls.down)) * physics.ladder_speed;
                self.rise
            }
            Medium::Water => {
                let sinking = (self.rise - physics.water_gravity * secs) * physics.water_drag;
                self.rise = if controls.up {
                    physics.swim_up
                } else {
                    sinking
                };
                self.rise
            }
            Medium::Air => {
                let before = if controls.up && was_grounded {
                    physics.jump
                } else {
                    self.rise
                };
                self.rise = (before - physics.gravity * secs).max(-physics.terminal);
                // The mean of the two gives a jump its true height at any step rate.
                before.midpoint(self.rise)
            }
        };
        let is_stopped = self.slide(near, 2, lift * secs);
        self.is_grounded = is_stopped && lift <= 0.0;
        let ground = near
            .level
            .terrain
            .as_ref()
            .and_then(|terrain| terrain.height_at(self.feet.truncate()));
        // Walking downhill keeps to the slope.
        let grip = if was_grounded && lift <= 0.0 && !is_stopped {
            player.step
        } else {
            0.0
        };
        if let Some(ground) = ground.filter(|ground| self.feet.z <= ground + grip) {
            (self.feet.z, self.is_grounded) = (ground, true);
        }
        if is_stopped || self.is_grounded {
            self.rise = 0.0;
        }
    }

    /// Moves level, and up a step if that gets farther.
    fn stride(&mut self, near: &Vicinity<'_>, axis: usize, distance: f32) {
        let mut raised = *self;
        if self.slide(near, axis, distance) && (self.is_grounded || self.is_held) {
            let floor = raised.feet.z;
            raised.slide(near, 2, near.level.player.step);
            raised.slide(near, axis, distance);
            raised.slide(near, 2, floor - raised.feet.z);
            if (raised.feet[axis] - self.feet[axis]).abs() > 1e-3 {
                self.feet = raised.feet;
            }
        }
    }

    /// Moves along one axis as far as it can. Returns whether a solid stopped it.
    fn slide(&mut self, near: &Vicinity<'_>, axis: usize, distance: f32) -> bool {
        let body = self.bounds(near.level.player);
        let mut lane = body;
        (lane.min[axis], lane.max[axis]) = (f32::MIN, f32::MAX);
        let gaps = near
            .solids
            .iter()
            .filter(|&&solid| overlap(solid, lane).is_some())
            .map(|solid| {
                if distance > 0.0 {
                    solid.min[axis] - body.max[axis]
                } else {
                    body.min[axis] - solid.max[axis]
                }
            });
        let room = gaps.filter(|&gap| gap > -2e-3).fold(f32::MAX, f32::min);
        self.feet[axis] += distance.abs().min(room) * if distance > 0.0 { 1.0 } else { -1.0 };
        room <= distance.abs()
    }
}
