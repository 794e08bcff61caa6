//! One step of an NPC's box. Unlike the player, it slides along walls.

use glam::{Vec2, Vec3};

use super::walk::{Body, Level};
use crate::base::space::Bounds;
use crate::world::collision::overlap;

const SIZE: Vec3 = Vec3::new(1.0, 1.0, 1.8);
const STEP: f32 = 1.0;
const GRAVITY: f32 = 18.0;
const TERMINAL_SPEED: f32 = 40.0;

pub(super) fn bounds(feet: Vec3) -> Bounds {
    Bounds::centred(feet + Vec3::Z * SIZE.z / 2.0, SIZE)
}

pub(super) fn step(body: &mut Body, level: &Level, velocity: Vec2) {
    let secs = 1.0 / level.player.steps_per_second;
    let stride = velocity * secs;
    let from = body.feet.truncate();
    let near = level.around(from, from + stride);

    let highest_step = body.feet.z + STEP;
    let walls = || near.solids.iter().filter(|it| it.max.z > highest_step);
    for axis in 0..2 {
        let mut moved = body.feet;
        moved[axis] += stride[axis];
        // A wall that it is in already does not hold it.
        let is_run_into = |&wall: &Bounds| {
            overlap(wall, bounds(moved)).is_some() && overlap(wall, bounds(body.feet)).is_none()
        };
        if !walls().any(is_run_into) {
            body.feet = moved;
        }
    }

    body.rise = (body.rise - GRAVITY * secs).max(-TERMINAL_SPEED);
    body.feet.z += body.rise * secs;
    let tops = near.tops_at(body.feet.truncate());
    let ground = tops.filter(|&top| top <= highest_step).reduce(f32::max);
    body.is_grounded = false;
    if let Some(ground) = ground
        && body.feet.z <= ground
    {
        body.feet.z = ground;
        body.rise = 0.0;
        body.is_grounded = true;
    }
}
