//! The moves that routes are made of, and the controls that carry each out.

use glam::Vec2;

use super::{Body, Controls};
use crate::format::settings::Player;

/// After this long a move stops trying to get to its point, and ends as soon as it has landed.
const MAX_APPROACH_SECS: f32 = 1.5;
/// In water or on a ladder a move lasts at least this long, so that one on the spot gets somewhere.
const MIN_HELD_SECS: f32 = 0.2;
const LONGEST_MOVE_SECS: f32 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Climb {
    Level,
    /// Jumps, swims up or climbs.
    Up,
    /// Climbs down or sinks.
    Down,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move {
    pub(super) to: Vec2,
    pub(super) climb: Climb,
}

impl Move {
    pub(super) fn new(to: Vec2, climb: Climb) -> Self {
        Self { to, climb }
    }

    /// What to press after `steps` steps of the move; `None` once it is over.
    pub fn controls(self, body: &Body, player: Player, steps: u32) -> Option<Controls> {
        let secs = steps as f32 / player.steps_per_second;
        let left = self.to - body.feet.truncate();
        let is_there = left.length_squared() < 1e-4 || secs > MAX_APPROACH_SECS;
        let has_landed = body.is_grounded || body.is_held && secs >= MIN_HELD_SECS;
        let is_over = steps > 0 && is_there && has_landed;

        let controls = Controls {
            velocity: (left * player.steps_per_second)
                .clamp_length_max(player.walk * player.sprint),
            up: self.climb == Climb::Up && (steps == 0 || body.is_held),
            down: self.climb == Climb::Down,
        };
        (!is_over && secs < LONGEST_MOVE_SECS).then_some(controls)
    }
}
