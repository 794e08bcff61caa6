//! The ground that a `heightmap` line makes, and the brush that shapes and paints it.

mod making;
mod pictures;
mod pigment;
mod square;
mod stroke;

use std::sync::Arc;

use glam::{Vec2, Vec3, vec2, vec3};

pub use making::{BARE_COLOR, add, box_for};
pub use pictures::GroundPictures;
pub(crate) use pictures::files_of;
pub use pigment::Pigment;
pub use square::{Terrain, brightness};
pub use stroke::{Effect, Stroke};

use crate::base::space::Bounds;
use crate::format::ozone::{Item, Kind, line_key};
use crate::media::raster::Raster;

/// How often the stretch of a ray that crosses the ground is halved.
const REFINEMENTS: usize = 16;

#[derive(Clone, Debug)]
pub struct Ground {
    /// Black is at its bottom and white at its top. The corner pixels are at its corners.
    pub bounds: Bounds,
    /// Read from the red channel.
    pub heights: Arc<Raster>,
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

impl Ground {
    /// How many gaps there are between its pixels, along X and Y.
    fn cells(&self) -> Vec2 {
        (self.heights.size().as_vec2() - 1.0).max(Vec2::ONE)
    }

    /// The width of one such gap.
    fn cell_size(&self) -> Vec2 {
        self.bounds.size().truncate() / self.cells()
    }

    /// 0 and 1 on its edges.
    fn fraction(&self, at: Vec2) -> Vec2 {
        (at - self.bounds.min.truncate()) / self.bounds.size().truncate()
    }

    /// From 0 to 255, between the four pixels around. Past an edge, as on that edge.
    fn grey_at(&self, at: Vec2) -> f32 {
        let in_pixels = self.fraction(at).clamp(Vec2::ZERO, Vec2::ONE) * self.cells();
        let cell = in_pixels.as_uvec2();
        let share = in_pixels.fract();
        let grey = |x, y| f32::from(self.heights.get(x, y)[0]);
        let row = |y| blend(grey(cell.x, y), grey(cell.x + 1, y), share.x);
        blend(row(cell.y), row(cell.y + 1), share.y)
    }

    /// Past an edge, as on that edge.
    pub fn height_near(&self, at: Vec2) -> f32 {
        self.bounds.min.z + self.bounds.size().z * (self.grey_at(at) / 255.0)
    }

    /// `None` beyond its edge.
    pub fn height_at(&self, at: Vec2) -> Option<f32> {
        let fraction = self.fraction(at);
        let is_inside = fraction.cmpge(Vec2::ZERO).all() && fraction.cmple(Vec2::ONE).all();
        is_inside.then(|| self.height_near(at))
    }

    /// How far it rises for each unit, in the steepest direction.
    pub fn slope_at(&self, at: Vec2) -> f32 {
        let cell = self.cell_size();
        let rise = |step: Vec2| self.height_near(at + step) - self.height_near(at - step);
        (vec2(rise(cell * Vec2::X), rise(cell * Vec2::Y)) / (2.0 * cell)).length()
    }

    /// How far along a ray it is first met, from above or from below.
    pub fn meet(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let [entry, exit] = self.stretch_inside(origin, direction)?;
        let is_above = |distance: f32| {
            let point = origin + direction * distance;
            point.z > self.height_near(point.truncate())
        };

        // Half a pixel at a time, so that no ridge is stepped over.
        let crossed = direction.truncate() * (exit - entry) / self.cell_size();
        let steps = (2.0 * crossed.abs().min(self.cells()).max_element()) as usize + 1;
        let after = |step: usize| blend(entry, exit, step as f32 / steps as f32);
        let starts_above = is_above(entry);
        let step = (1..=steps).find(|&step| is_above(after(step)) != starts_above)?;

        let mut near = after(step - 1);
        let mut far = after(step);
        for _ in 0..REFINEMENTS {
            let middle = near.midpoint(far);
            if is_above(middle) == starts_above {
                near = middle;
            } else {
                far = middle;
            }
        }
        Some(near.midpoint(far))
    }

    /// Where a ray enters its box and leaves it.
    fn stretch_inside(&self, origin: Vec3, direction: Vec3) -> Option<[f32; 2]> {
        // Ground that is all black lies in the box's very bottom.
        let margin = Vec3::Z * 0.05;
        let to_min = (self.bounds.min - margin - origin) / direction;
        let to_max = (self.bounds.max + margin - origin) / direction;
        let entry = to_min.min(to_max).max_element().max(0.0);
        let exit = to_min.max(to_max).min_element();
        (entry <= exit && exit.is_finite()).then_some([entry, exit])
    }
}

fn blend(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

fn grey(value: u8) -> [u8; 4] {
    [value, value, value, 255]
}
