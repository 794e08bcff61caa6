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
        if self.kind() != Some(Kind::Heightmap) {
            return None;
        }
        let foot = self.get(line_key::POSITION)?;
        let unscaled = vec3(
            self.get(line_key::SIZE_X),
            self.get(line_key::SIZE_Y),
            self.get(line_key::HEIGHT),
        );
        let size = unscaled * self.get(line_key::SCALE);
        let bounds = Bounds::centred(foot + Vec3::Z * size.z / 2.0, size);
        bounds.size().is_finite().then_some(bounds)
    }
}

/// Samples a square picture's red channel bilinearly. The result and both axes of `at` run from 0 to 1.
pub fn brightness(heights: &[[u8; 4]], at: Vec2) -> f32 {
    let side = heights.len().isqrt();
    let in_pixels = at * (side - 1) as f32;
    let cell = in_pixels.as_usizevec2();
    let fraction = in_pixels.fract();

    let pixel = |x: usize, y: usize| {
        let index = y.min(side - 1) * side + x.min(side - 1);
        f32::from(heights[index][0]) / 255.0
    };
    let blend = |from: f32, to: f32, fraction: f32| from + (to - from) * fraction;
    let row = |y| blend(pixel(cell.x, y), pixel(cell.x + 1, y), fraction.x);
    blend(row(cell.y), row(cell.y + 1), fraction.y)
}

impl Terrain {
    /// `None` beyond its edge.
    pub fn height_at(&self, at: Vec2) -> Option<f32> {
        let size = self.bounds.size();
        let fraction = (at - self.bounds.min.truncate()) / size.truncate();
        let is_inside = fraction.cmpge(Vec2::ZERO).all() && fraction.cmple(Vec2::ONE).all();
        is_inside.then(|| self.bounds.min.z + size.z * brightness(&self.heights, fraction))
    }
}
