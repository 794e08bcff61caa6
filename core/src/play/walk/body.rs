//! One fixed step of a player's box.

use glam::{Vec2, Vec3};

use super::Level;
use super::level::{Medium, Vicinity};
use crate::base::space::Bounds;
use crate::format::settings::Player;
use crate::world::collision::overlap;

/// The index of the vertical axis.
const UP: usize = 2;
/// A solid that rounding has put this far inside a body still stops it.
const MAX_PENETRATION: f32 = 2e-3;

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
        let to = from + controls.velocity / level.player.steps_per_second;
        self.step_in(&level.around(from, to), controls);
    }

    pub(super) fn step_in(&mut self, near: &Vicinity<'_>, controls: Controls) {
        let player = near.level.player;
        let was_grounded = self.is_grounded;
        let secs = 1.0 / player.steps_per_second;
        let (medium, physics) = match near.smallest_zone_touching(self.bounds(player)) {
            Some(zone) => (zone.medium, zone.physics),
            None => (Medium::Air, player),
        };
        self.is_held = medium != Medium::Air;

        for axis in 0..UP {
            if controls.velocity[axis] != 0.0 {
                self.stride(near, axis, controls.velocity[axis] * secs);
            }
        }

        let lift = self.update_rise(medium, &physics, controls, secs);
        let is_stopped = self.slide(near, UP, lift * secs);
        self.is_grounded = is_stopped && lift <= 0.0;

        // Walking downhill keeps to the slope.
        let grip = if was_grounded && lift <= 0.0 && !is_stopped {
            player.step
        } else {
            0.0
        };
        if let Some(terrain) = &near.level.terrain
            && let Some(ground) = terrain.height_at(self.feet.truncate())
            && self.feet.z <= ground + grip
        {
            self.feet.z = ground;
            self.is_grounded = true;
        }
        if is_stopped || self.is_grounded {
            self.rise = 0.0;
        }
    }

    /// Returns the upward speed to move at during this step.
    fn update_rise(
        &mut self,
        medium: Medium,
        physics: &Player,
        controls: Controls,
        secs: f32,
    ) -> f32 {
        match medium {
            Medium::Ladder => {
                let direction = match (controls.up, controls.down) {
                    (true, false) => 1.0,
                    (false, true) => -1.0,
                    _ => 0.0,
                };
                self.rise = direction * physics.ladder_speed;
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
                let is_jumping = controls.up && self.is_grounded;
                let before = if is_jumping { physics.jump } else { self.rise };
                self.rise = (before - physics.gravity * secs).max(-physics.terminal);
                // The mean of the two gives a jump its true height at any step rate.
                before.midpoint(self.rise)
            }
        }
    }

    /// Moves along a horizontal axis, and up a step if that gets farther.
    fn stride(&mut self, near: &Vicinity<'_>, axis: usize, distance: f32) {
        let mut raised = *self;
        let is_stopped = self.slide(near, axis, distance);
        if is_stopped && (self.is_grounded || self.is_held) {
            let floor = raised.feet.z;
            raised.slide(near, UP, near.level.player.step);
            raised.slide(near, axis, distance);
            raised.slide(near, UP, floor - raised.feet.z);
            if (raised.feet[axis] - self.feet[axis]).abs() > 1e-3 {
                self.feet = raised.feet;
            }
        }
    }

    /// Moves along one axis as far as it can. Returns whether a solid stopped it.
    fn slide(&mut self, near: &Vicinity<'_>, axis: usize, distance: f32) -> bool {
        let body = self.bounds(near.level.player);
        let mut lane = body;
        lane.min[axis] = f32::MIN;
        lane.max[axis] = f32::MAX;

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
        let room = gaps
            .filter(|&gap| gap > -MAX_PENETRATION)
            .fold(f32::MAX, f32::min);

        let sign = if distance > 0.0 { 1.0 } else { -1.0 };
        self.feet[axis] += distance.abs().min(room) * sign;
        room <= distance.abs()
    }
}
