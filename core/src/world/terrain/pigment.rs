//! What the brush lays into a heightmap's cover picture.

use glam::{UVec2, Vec2, uvec2};
use image::imageops::{self, FilterType};

use crate::base::{FileId, Refusal};
use crate::media::picture;
use crate::project::Files;

const MAX_REPEAT_PIXELS: f32 = 1024.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pigment {
    Color([u8; 3]),
    /// A picture, repeated at the project's texture size.
    Tile(FileId),
}

/// One repeat of a pigment, in a cover's pixels.
pub(super) struct Swatch {
    size: UVec2,
    pixels: Vec<[u8; 4]>,
}

impl Swatch {
    pub fn plain([red, green, blue]: [u8; 3]) -> Self {
        Self {
            size: UVec2::ONE,
            pixels: vec![[red, green, blue, 255]],
        }
    }

    pub fn of(files: &Files, pigment: Pigment, pixels_per_unit: Vec2) -> Result<Self, Refusal> {
        let file = match pigment {
            Pigment::Color(color) => return Ok(Self::plain(color)),
            Pigment::Tile(file) => file,
        };
        let tile = picture::read(&files.read(file)?)
            .map_err(|cause| Refusal(format!("the tile will not load: {cause}")))?;
        let repeat = (pixels_per_unit * files.settings().texture_size).round();
        let size = repeat.min(Vec2::splat(MAX_REPEAT_PIXELS)).as_uvec2();
        let size = size.max(UVec2::ONE);
        let scaled = imageops::resize(&tile.into_rgb8(), size.x, size.y, FilterType::Triangle);
        let opaque = |&image::Rgb([red, green, blue])| [red, green, blue, 255];
        Ok(Self {
            size,
            pixels: scaled.pixels().map(opaque).collect(),
        })
    }

    pub fn color_at(&self, x: u32, y: u32) -> [u8; 4] {
        let within = uvec2(x, y) % self.size;
        self.pixels[(within.y * self.size.x + within.x) as usize]
    }
}
