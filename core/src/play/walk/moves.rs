//! The moves that routes are made of, and the controls that carry each out.

use glam::{Vec2, Vec3, vec2};

use super::{Body, Controls};
use crate::format::settings::Player;

pub(super) const DIRECTIONS: [Vec2; 8] = [
    Vec2::X,
    Vec2::Y,
    Vec2::NEG_X,
    Vec2::NEG_Y,
    vec2(1.0, 1.0),
    vec2(-1.0, 1.0),
    vec2(1.0, -1.0),
    vec2(-1.0, -1.0),
];

/// Twelve seconds.
const MAX_STEPS: u32 = 720;
/// Five strokes a second is as fast as a person keeps pressing a key.
const STEPS_A_STROKE: u32 = 12;
/// A swimmer or a climber who is this near a height has reached it.
const HEIGHT_TOLERANCE: f32 = 0.3;
/// After this many steps they stop trying to, since it may be above the water or the ladder.
const MAX_CLIMBING_STEPS: u32 = 60;
const ARRIVED_WITHIN: f32 = 1e-3;
/// A jump or a climb is as much trouble as a walk of this length.
const EFFORT_OF_A_CLIMB: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Climb {
    Level,
    /// Jumps, or keeps swimming or climbing up.
    Jump,
    /// Swims or climbs to this height.
    To(f32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move {
    pub(crate) to: Vec2,
    pub(super) climb: Climb,
    /// The axis that is lined up first, to get into a narrow gap.
    pub(super) first_axis: Option<usize>,
    /// How many steps it spends rising on the spot. A body that touches a wall cannot rise.
    pub(super) delay: u32,
    pub(super) max_steps: u32,
}

impl Move {
    pub(super) fn new(to: Vec2, climb: Climb) -> Self {
        Self {
            to,
            climb,
            first_axis: None,
            delay: 0,
            max_steps: MAX_STEPS,
        }
    }

    pub(crate) fn cut_at(self, max_steps: u32) -> Self {
        Self { max_steps, ..self }
    }

    /// The way back to `feet`, where this walk, swim or climb began.
    pub(super) fn back_to(self, feet: Vec3) -> Self {
        let climb = match self.climb {
            Climb::To(_) => Climb::To(feet.z),
            Climb::Level | Climb::Jump => Climb::Level,
        };
        Self {
            first_axis: self.first_axis.map(|axis| 1 - axis),
            ..Self::new(feet.truncate(), climb)
        }
    }

    /// As a length of level walking.
    pub(crate) fn effort_from(self, feet: Vec3) -> f32 {
        let length = feet.truncate().distance(self.to);
        if self.climb == Climb::Level {
            length
        } else {
            length + EFFORT_OF_A_CLIMB
        }
    }

    /// What to press after `steps` steps of the move; `None` once it is over.
    pub fn controls(self, body: &Body, player: Player, steps: u32) -> Option<Controls> {
        if steps >= self.max_steps {
            return None;
        }
        if steps > 0 && self.is_done(body, steps) {
            // The key is let go, so that the next move can press it.
            return body.was_up.then(Controls::default);
        }

        let (up, down) = self.keys(body, steps);
        Some(Controls {
            velocity: self.velocity(body, player, steps),
            up,
            down,
        })
    }

    fn is_done(self, body: &Body, steps: u32) -> bool {
        if self.to.distance(body.feet.truncate()) > ARRIVED_WITHIN {
            return false;
        }
        if !body.is_floating() {
            return body.is_standing();
        }
        match self.climb {
            Climb::Level => true,
            Climb::Jump => steps >= STEPS_A_STROKE,
            Climb::To(height) => {
                (body.feet.z - height).abs() <= HEIGHT_TOLERANCE || steps >= MAX_CLIMBING_STEPS
            }
        }
    }

    fn velocity(self, body: &Body, player: Player, steps: u32) -> Vec2 {
        if steps < self.delay {
            return Vec2::ZERO;
        }
        let mut left = self.to - body.feet.truncate();
        if let Some(axis) = self.first_axis
            && left[axis].abs() > ARRIVED_WITHIN
        {
            left[1 - axis] = 0.0;
        }
        (left * player.steps_per_second).clamp_length_max(player.walk * player.sprint)
    }

    /// Whether up, and whether down, is held.
    fn keys(self, body: &Body, steps: u32) -> (bool, bool) {
        match self.climb {
            Climb::Level => (false, false),
            Climb::Jump => {
                let is_stroke = body.is_held && steps.is_multiple_of(STEPS_A_STROKE);
                (steps == 0 || is_stroke || body.is_on_ladder, false)
            }
            Climb::To(height) if body.is_on_ladder => {
                let left = height - body.feet.z;
                (
                    left > HEIGHT_TOLERANCE / 2.0,
                    left < -HEIGHT_TOLERANCE / 2.0,
                )
            }
            Climb::To(height) => {
                let is_sinking_below = body.feet.z < height && body.rise <= 0.0;
                (body.is_floating() && is_sinking_below, false)
            }
        }
    }
}
