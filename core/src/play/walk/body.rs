//! One frame of the engine's player loop, in the engine's order.

use glam::{Vec2, Vec3};

use super::Level;
use super::level::Medium;
use super::vicinity::Vicinity;
use crate::base::space::Bounds;
use crate::format::settings::Player;

/// Feet that are at most this far above the ground stand on it.
const GROUND_GRIP: f32 = 0.1;
/// The share of the way to its new height that the eye covers in a frame.
const CROUCH_EASING: f32 = 1.0 / 6.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub feet: Vec3,
    /// Upward, in units a second.
    pub rise: f32,
    pub is_grounded: bool,
    /// In water or on a ladder.
    pub is_held: bool,
    pub is_on_ladder: bool,
    /// How much nearer the eye is to the feet than when standing.
    pub crouch_depth: f32,
    /// Whether [`Controls::up`] was set in the last step. A jump or a stroke needs a new press.
    pub was_up: bool,
    /// The move that the last step took back. The engine leaves its collision box out there.
    pub refused_move: Vec3,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    /// In units a second.
    pub velocity: Vec2,
    /// Jumps or swims a stroke when it is first set, and climbs a ladder while it is.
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
            is_on_ladder: false,
            crouch_depth: 0.0,
            was_up: false,
            refused_move: Vec3::ZERO,
        }
    }

    pub fn bounds(&self, player: Player) -> Bounds {
        player.body_on(self.feet)
    }

    pub(crate) fn eye(&self, player: Player) -> Vec3 {
        self.feet + Vec3::Z * (player.eye - self.crouch_depth)
    }

    /// Swimming or climbing.
    pub(super) fn is_floating(&self) -> bool {
        self.is_on_ladder || self.is_held && !self.is_grounded
    }

    pub(super) fn is_standing(&self) -> bool {
        self.is_grounded && !self.is_on_ladder
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.is_standing() || self.is_floating()
    }

    /// The engine keeps the eye where it is, so crouching draws the feet up.
    pub(crate) fn ease_crouch(&mut self, player: Player, crouches: bool) {
        let wanted_depth = if crouches {
            player.eye - player.crouched_eye
        } else {
            0.0
        };
        let change = (wanted_depth - self.crouch_depth) * CROUCH_EASING;
        self.crouch_depth += change;
        self.feet.z += change;
    }

    pub fn step(&mut self, level: &Level, controls: Controls) {
        let from = self.feet.truncate();
        let to = from + controls.velocity / level.player.steps_per_second;
        self.step_in(&level.around(from, to), controls);
    }

    /// Returns the obstacle that made the engine take the whole move back, if one did.
    pub(super) fn step_in(&mut self, near: &Vicinity<'_>, controls: Controls) -> Option<Bounds> {
        let player = near.level.player;
        let feet_before = self.feet;
        let box_before = player.body_on(self.feet + self.refused_move);

        self.feet += (controls.velocity / player.steps_per_second).extend(0.0);
        self.move_vertically(near, controls);
        let obstacle = near.obstacle(box_before, self.feet.z);
        if !self.is_on_ladder {
            self.land(near);
        }

        self.refused_move = Vec3::ZERO;
        if obstacle.is_some() {
            self.refused_move = self.feet - feet_before;
            self.feet = feet_before;
        }
        obstacle
    }

    fn move_vertically(&mut self, near: &Vicinity<'_>, controls: Controls) {
        let player = near.level.player;
        let secs = 1.0 / player.steps_per_second;
        let (medium, physics) = near.physics_of(self.bounds(player));
        self.is_held = medium != Medium::Air;
        self.is_on_ladder = medium == Medium::Ladder;

        let is_pressed = controls.up && !self.was_up;
        self.was_up = controls.up;

        match medium {
            Medium::Air => {
                if is_pressed && self.is_grounded {
                    self.rise = physics.jump;
                    self.is_grounded = false;
                }
                if !self.is_grounded {
                    self.rise = (self.rise - physics.gravity * secs).max(-physics.terminal);
                    self.feet.z += self.rise * secs;
                }
            }
            Medium::Water => {
                if is_pressed {
                    self.rise = physics.swim_up;
                }
                // So a player who stands on the bottom can neither jump nor swim.
                if !self.is_grounded {
                    self.rise = (self.rise - physics.water_gravity * secs) * physics.water_drag;
                    self.feet.z += self.rise * secs;
                }
            }
            Medium::Ladder => {
                let direction = f32::from(controls.up) - f32::from(controls.down);
                self.rise = 0.0;
                self.feet.z += direction * physics.ladder_speed * secs;
            }
        }
    }

    fn land(&mut self, near: &Vicinity<'_>) {
        match near.ground_under(self.feet) {
            Some(ground) if self.feet.z <= ground + GROUND_GRIP => {
                self.feet.z = ground;
                self.rise = 0.0;
                self.is_grounded = true;
            }
            Some(_) | None => self.is_grounded = false,
        }
    }
}
