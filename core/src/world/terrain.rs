//! The ground that a `heightmap` line makes.

use glam::{Vec2, Vec3, vec3};

use crate::base::space::Bounds;
use crate::format::ozone::{Item, Kind, line_key};
use crate::media::picture::Pixels;

#[derive(Clone, Debug)]
pub struct Terrain {
    /// Black is at its bottom and white at its top.
    pub bounds: Bounds,
    pub heights: Pixels,
}

impl Item {
    /// The box that a heightmap can fill.
    pub fn terrain_box(&self) -> Option<Bounds> {
        let centre = self
            .get(line_key::POSITION)
            .filter(|_| self.kind() == Some(Kind::Heightmap))?;
        let size = vec3(
            self.get(line_key::SIZE_X),
            self.get(line_key::SIZE_Y),
            self.get(line_key::HEIGHT),
        ) * self.get(line_key::SCALE);
        Some(Bounds::centred(centre + Vec3::Z * size.z / 2.0, size))
            .filter(|bounds| bounds.size().is_finite())
    }
}

/// From 0 to 1, at a place that is from 0 to 1 on each axis.
pub fn brightness(heights: &[[u8; 4]], at: Vec2) -> f32 {
    let side = heights.len().isqrt();
    let at = at * (side - 1) as f32;
    let cell = at.as_usizevec2();
    let share = at.fract();
    let of = |x: usize, y: usize| {
        f32::from(heights[y.min(side - 1) * side + x.min(side - 1)][0]) / 255.0
    };
    let row = |y| of(cell.x, y) + (of(cell.x + 1, y) - of(cell.x, y)) * share.x;
    row(cell.y) + (row(cell.y + 1) - row(cell.y)) * share.y
}

impl Terrain {
    /// `None` beyond its edge.
    pub fn height_at(&self, at: Vec2) -> Option<f32> {
        let share = (at - self.bounds.min.truncate()) / self.bounds.size().truncate();
        (share.cmpge(Vec2::ZERO).all() && share.cmple(Vec2::ONE).all())
            .then(|| self.bounds.min.z + self.bounds.size().z * brightness(&self.heights, share))
    }
}
