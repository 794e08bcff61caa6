//! The part of a level over and under some area, so that many steps need only one search.

use glam::{Vec2, Vec3};

use super::Level;
use super::level::{Medium, Zone};
use crate::base::space::Bounds;
use crate::format::settings::Player;

/// Keeps rounding from making a wall of a step that is exactly as high as allowed.
const STEP_TOLERANCE: f32 = 1e-4;

pub(crate) struct Vicinity<'a> {
    pub level: &'a Level,
    pub solids: Vec<Bounds>,
    pub(super) zones: Vec<&'a (Bounds, Zone)>,
}

/// Whether the point is over, under or in the box. Edges count.
pub(super) fn is_in_column(bounds: &Bounds, point: Vec2) -> bool {
    (bounds.min.x..=bounds.max.x).contains(&point.x)
        && (bounds.min.y..=bounds.max.y).contains(&point.y)
}

impl Vicinity<'_> {
    /// Where zones overlap, the smallest decides.
    pub(super) fn physics_of(&self, body: Bounds) -> (Medium, &Player) {
        let touched = self.zones.iter().filter(|(bounds, _)| bounds.touches(body));
        let smallest = touched
            .map(|(_, zone)| zone)
            .min_by(|a, b| a.volume.total_cmp(&b.volume).then(a.rank.cmp(&b.rank)));
        match smallest {
            Some(zone) => (zone.medium, &zone.physics),
            None => (Medium::Air, &self.level.player),
        }
    }

    /// The highest top that feet at this height can step onto.
    fn highest_step(&self, feet_height: f32) -> f32 {
        feet_height + self.level.player.step + STEP_TOLERANCE
    }

    /// A solid that touches the body and is too high to step onto. Lower ones never block.
    pub(super) fn obstacle(&self, body: Bounds, feet_height: f32) -> Option<Bounds> {
        let highest_step = self.highest_step(feet_height);
        let mut solids = self.solids.iter().copied();
        solids.find(|solid| solid.max.z > highest_step && solid.touches(body))
    }

    /// What a body that stands at `feet` is stopped by.
    pub(super) fn obstacle_at(&self, feet: Vec3) -> Option<Bounds> {
        self.obstacle(self.level.player.body_on(feet), feet.z)
    }

    /// The heights of the solids' tops and of the heightmap at one point.
    pub fn tops_at(&self, point: Vec2) -> impl Iterator<Item = f32> {
        let solids = self.solids.iter();
        let tops = solids
            .filter(move |solid| is_in_column(solid, point))
            .map(|solid| solid.max.z);
        tops.chain(self.level.terrain_height(point))
    }

    /// Only what is under the body's centre carries it.
    pub fn ground_under(&self, feet: Vec3) -> Option<f32> {
        let highest_step = self.highest_step(feet.z);
        self.tops_at(feet.truncate())
            .filter(|&top| top <= highest_step)
            .reduce(f32::max)
    }
}
