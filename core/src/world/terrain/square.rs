//! Heights from a picture's small square, for programs that hold only that. The editor uses
//! [`super::Ground`], which has every pixel.

use glam::Vec2;

use crate::base::space::Bounds;
use crate::media::picture::Pixels;

#[derive(Clone, Debug)]
pub struct Terrain {
    /// Black is at its bottom and white at its top.
    pub bounds: Bounds,
    pub heights: Pixels,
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
