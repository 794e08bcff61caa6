//! A ladder: rails and rungs to look at, and the zone that lets a player climb.

use super::boxes::{SAME, is_same, spanning};
use super::works::{Part, Works, around};
use super::{Plan, Site, Spot};
use crate::base::Refusal;
use crate::base::number::snap;
use crate::base::space::Bounds;
use crate::refuse;

const WIDTH: f32 = 2.0;
/// Of rails and rungs, each way.
const BAR: f32 = 0.2;
const RUNG_SPACING: f32 = 1.0;
/// The game's player walks on while climbing, and needs this much room before the wall to turn in.
const ZONE_DEPTH: f32 = 2.0;
/// The zone ends this far above the wall, so that the player gets onto it.
const OVERSHOOT: f32 = 0.5;
const MAX_HEIGHT: f32 = 100.0;

impl Site {
    /// From the floor in front of the spot to the top of its wall.
    pub fn ladder(&self, spot: &Spot, grid: f32) -> Result<Plan, Refusal> {
        let wall = self.brush(spot.brush)?.bounds;
        if !spot.is_on_a_wall() {
            refuse!("a ladder stands against a wall");
        }
        let foot = self.floor_under(spot.point + spot.normal * ZONE_DEPTH / 2.0);
        let foot = foot.unwrap_or(wall.min.z);
        let top = self.top_of_stack(spot, wall);
        if top - foot <= self.measures.sill_height {
            refuse!("that is low enough to jump onto");
        } else if top - foot > MAX_HEIGHT {
            refuse!("a ladder is at most {MAX_HEIGHT} high");
        }

        // The game collides with the box round a brush, whatever its shape.
        let axis = spot.axis();
        let across = 1 - axis;
        let outward = spot.normal[axis].signum();
        let face = if outward > 0.0 {
            wall.max[axis]
        } else {
            wall.min[axis]
        };
        let left = snap(spot.point[across] - WIDTH / 2.0, grid.max(0.01));
        let frame = spanning(spanning(wall, 2, foot, top), across, left, left + WIDTH);
        let frame = spanning(frame, axis, face, face + outward * BAR);

        let mut works = Works::on(self);
        let rails = [left, left + WIDTH - BAR].map(|at| spanning(frame, across, at, at + BAR));
        works.add(rails, Part::Rung);
        let between_rails = spanning(frame, across, left + BAR, left + WIDTH - BAR);
        let mut height = foot + RUNG_SPACING;
        while height < top - BAR + SAME {
            works.add(
                [spanning(between_rails, 2, height - BAR, height)],
                Part::Rung,
            );
            height += RUNG_SPACING;
        }

        let zone = spanning(frame, axis, face, face + outward * ZONE_DEPTH);
        works.add_line(&self.zone_line("ladder", spanning(zone, 2, foot, top + OVERSHOOT)))?;
        Ok(works.finish()?.grouped("Ladder"))
    }

    /// A wall may go on as another box above it, such as the edge of a roof.
    fn top_of_stack(&self, spot: &Spot, wall: Bounds) -> f32 {
        let inside = spot.point - spot.normal * BAR;
        let mut top = wall.max.z;
        loop {
            let point = Bounds::between(inside.with_z(top), inside.with_z(top));
            let above = self.touching(around(point));
            let mut stacked = above.iter().filter(|it| it.is_solid() && it.is_plain());
            match stacked.find(|it| is_same(it.bounds.min.z, top) && it.bounds.max.z > top + SAME) {
                Some(next) => top = next.bounds.max.z,
                None => return top,
            }
        }
    }
}
