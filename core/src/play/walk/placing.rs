//! Where the engine puts a player who starts, arrives or is teleported, and whether they can move from there.

use glam::{Vec2, Vec3};

use super::{Body, Controls, Level};
use crate::format::ozone::{Kind, World};

/// Where the eye starts in a world with no `playerstart`.
const DEFAULT_EYE: Vec3 = Vec3::new(0.0, 0.0, 5.0);
/// Long enough for a head that has hit a ceiling to come free.
const STRUGGLE_SECS: f32 = 2.0;
const LONGEST_FALL_SECS: f32 = 30.0;

impl Level {
    /// A body at the world's first `playerstart`: lifted out of solids, or else dropped to the ground.
    pub(crate) fn start(&self, world: &World) -> Body {
        let start = world.of_kind(Kind::PlayerStart).next();
        let Some(feet) = start.and_then(|start| start.item.location()) else {
            return Body::at(DEFAULT_EYE - Vec3::Z * self.player.eye);
        };

        let near = self.around(feet.truncate(), feet.truncate());
        let enclosing = near.solids.iter().filter(|solid| solid.contains(feet));
        let lifted = enclosing.map(|solid| solid.max.z).reduce(f32::max);
        let tops_below = near.tops_at(feet.truncate()).filter(|&top| top <= feet.z);
        match lifted.or(tops_below.reduce(f32::max)) {
            Some(height) => Body {
                is_grounded: true,
                ..Body::at(feet.with_z(height))
            },
            None => Body::at(feet),
        }
    }

    /// A body that has walked into a portal whose arrival point is `eye`.
    pub fn arrive(&self, eye: Vec3) -> Body {
        let walking = Body {
            is_grounded: true,
            ..Body::at(Vec3::ZERO)
        };
        self.carry_through_portal(walking, eye)
    }

    /// Only a heightmap lifts an arriving player. A floor that is too high does not.
    pub(crate) fn carry_through_portal(&self, body: Body, eye: Vec3) -> Body {
        let mut body = self.teleport(body, eye);
        if let Some(ground) = self.terrain_height(eye.truncate()) {
            body.feet.z = body.feet.z.max(ground);
        }
        body
    }

    /// Sets the eye, with no lifting at all.
    pub(crate) fn teleport(&self, body: Body, eye: Vec3) -> Body {
        Body {
            feet: eye - Vec3::Z * (self.player.eye - body.crouch_depth),
            refused_move: Vec3::ZERO,
            ..body
        }
    }

    /// Whether the body touches a solid that is too high to step onto.
    pub fn holds(&self, body: &Body) -> bool {
        let here = body.feet.truncate();
        self.around(here, here).obstacle_at(body.feet).is_some()
    }

    /// Whether no direction frees the body from the solids that it touches.
    pub(crate) fn freezes(&self, body: &Body, crouches: bool) -> bool {
        let is_blocked = self.holds(body) || body.refused_move != Vec3::ZERO;
        if !is_blocked {
            return false;
        }

        let here = body.feet.truncate();
        let near = self.around(here - 1.0, here + 1.0);
        let pace = if crouches {
            self.player.crouch
        } else {
            self.player.sprint
        };
        let comes_free = |direction: Vec2| {
            let controls = Controls {
                velocity: direction * self.player.walk * pace,
                ..Controls::default()
            };
            let mut body = *body;
            for _ in 0..self.steps_in(STRUGGLE_SECS) {
                body.ease_crouch(self.player, crouches);
                let obstacle = body.step_in(&near, controls);
                if obstacle.is_none() && near.obstacle_at(body.feet).is_none() {
                    return true;
                }
            }
            false
        };
        let mut directions = super::moves::DIRECTIONS.into_iter().map(Vec2::normalize);
        !directions.any(comes_free)
    }

    /// The floor that is too high for an arrival at `eye`, if standing on it would free the player.
    pub(crate) fn floor_too_high_for(&self, eye: Vec3) -> Option<f32> {
        let near = self.around(eye.truncate(), eye.truncate());
        let floor = near.ground_under(eye)?;
        let feet = eye.with_z(floor);
        let is_too_high = floor > eye.z - self.player.eye + self.player.step;
        (is_too_high && near.obstacle_at(feet).is_none()).then_some(floor)
    }

    /// Whether a body that is left alone drops out of the world.
    pub(crate) fn drops(&self, mut body: Body) -> bool {
        for _ in 0..self.steps_in(LONGEST_FALL_SECS) {
            body.step(self, Controls::default());
            if body.is_settled() || self.has_lost(&body) {
                break;
            }
        }
        self.has_lost(&body)
    }
}
