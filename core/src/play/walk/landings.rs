//! Where a jump in some direction might land. Only the simulation says whether it does.

use glam::{Vec2, Vec3};

use super::level::Medium;
use super::vicinity::{Vicinity, is_in_column};
use super::{Body, Level};
use crate::base::space::Bounds;

/// No leap is tried farther than this, however long the fall.
const MAX_RANGE: f32 = 40.0;
const MIN_GRAVITY: f32 = 0.1;
/// How high a swimmer or a climber may rise above their place before they must be over a ledge.
const FLOATING_RISE: f32 = 1.5;

/// The most that a jump from some place can do.
pub(super) struct Flight {
    /// How far above the feet a top may be.
    pub reach: f32,
    rising_secs: f32,
    gravity: f32,
    speed: f32,
}

impl Flight {
    pub fn of(body: &Body, near: &Vicinity<'_>) -> Self {
        let player = near.level.player;
        let (medium, physics) = near.physics_of(body.bounds(player));
        let gravity = physics.gravity.max(MIN_GRAVITY);
        let rise = if body.is_floating() {
            FLOATING_RISE
        } else if medium == Medium::Air {
            physics.jump.powi(2) / (2.0 * gravity)
        } else {
            0.0
        };
        Self {
            reach: rise + player.step,
            rising_secs: (2.0 * rise / gravity).sqrt(),
            gravity,
            speed: player.walk * player.sprint,
        }
    }

    /// How far away a top may be that lies `drop` below the feet.
    pub fn range(&self, drop: f32) -> f32 {
        let falling_secs = (2.0 * (self.reach + drop).max(0.0) / self.gravity).sqrt();
        ((self.rising_secs + falling_secs) * self.speed).min(MAX_RANGE)
    }
}

/// The nearest point of each surface that begins within `range` of `feet`, looking in steps of `stride`.
pub(super) fn along(
    level: &Level,
    feet: Vec3,
    stride: Vec2,
    range: f32,
    flight: &Flight,
) -> Vec<Vec3> {
    let from = feet.truncate();
    let strides = (range / stride.length()).ceil();
    let mut near = level.around(from, from + stride * strides);
    let margin = level.player.width;
    near.solids
        .retain(|&solid| crossing(solid, margin, from, stride).is_some());
    if near.solids.is_empty() && near.zones.is_empty() {
        return Vec::new();
    }

    let mut landings = Vec::new();
    let mut heights_before = vec![feet.z];
    for count in stops(&near, from, stride, strides) {
        let point = from + stride * count;
        let heights = near.footholds_at(point, feet.z, flight.reach);
        for &height in &heights {
            let is_walked_to = |before: &f32| (before - height).abs() <= level.player.step;
            let is_in_range = point.distance(from) <= flight.range(feet.z - height);
            if is_in_range && !heights_before.iter().any(is_walked_to) {
                landings.push(point.extend(height));
            }
        }
        heights_before = heights;
    }
    landings
}

/// The points to look at, in strides from the start: each whole one, and the middle of each narrow solid.
fn stops(near: &Vicinity<'_>, from: Vec2, stride: Vec2, strides: f32) -> Vec<f32> {
    let mut stops: Vec<f32> = (1..=strides as u16).map(f32::from).collect();
    for &solid in &near.solids {
        if let Some((entry, exit)) = crossing(solid, 0.0, from, stride)
            && entry > 0.0
            && entry.ceil() > exit
            && exit < strides
        {
            stops.push(entry.midpoint(exit));
        }
    }
    stops.sort_by(f32::total_cmp);
    stops
}

/// After how many strides a level line enters and leaves the column of a box that is grown by `margin`.
fn crossing(bounds: Bounds, margin: f32, from: Vec2, stride: Vec2) -> Option<(f32, f32)> {
    let mut entry = f32::MIN;
    let mut exit = f32::MAX;
    for axis in 0..2 {
        let to_min = bounds.min[axis] - margin - from[axis];
        let to_max = bounds.max[axis] + margin - from[axis];
        if stride[axis] != 0.0 {
            let (a, b) = (to_min / stride[axis], to_max / stride[axis]);
            entry = entry.max(a.min(b));
            exit = exit.min(a.max(b));
        } else if to_min > 0.0 || to_max < 0.0 {
            return None;
        }
    }
    (entry <= exit).then_some((entry, exit))
}

impl Vicinity<'_> {
    /// The heights at which a body could stand, swim or climb at `point`, up to `reach` above `height`.
    fn footholds_at(&self, point: Vec2, height: f32, reach: f32) -> Vec<f32> {
        let highest = height + reach;
        let mut footholds: Vec<f32> = self.tops_at(point).filter(|&top| top <= highest).collect();
        footholds.sort_by(f32::total_cmp);
        footholds.dedup();
        footholds.retain(|&top| self.ground_under(point.extend(top)) == Some(top));

        for (bounds, zone) in &self.zones {
            if zone.is_holding() && is_in_column(bounds, point) && bounds.min.z <= highest {
                footholds.push(bounds.max.z.min(height));
            }
        }
        footholds.retain(|&foothold| self.obstacle_at(point.extend(foothold)).is_none());
        footholds
    }

    /// Whether water or a ladder hangs over the head of a body that stands at `feet`.
    pub(super) fn has_hold_over(&self, feet: Vec3) -> bool {
        let body = self.level.player.body_on(feet);
        let overhead = body.map(|corner| corner + Vec3::Z * self.level.player.height);
        self.zones.iter().any(|(bounds, zone)| {
            zone.is_holding() && bounds.touches(overhead) && !bounds.touches(body)
        })
    }
}
