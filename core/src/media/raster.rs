//! A picture at its own size that is cheap to copy and to change a little.
//!
//! Its pixels lie in square tiles, which copies share until one of them is written to. So a brush
//! stroke, and the undo step that it becomes, cost only the tiles that it touches.

use std::sync::Arc;

use glam::{UVec2, uvec2};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

use super::picture::{self, Pixels, SIDE};
use crate::base::Refusal;

const TILE_SIDE: u32 = 32;

type Tile = [[u8; 4]; (TILE_SIDE * TILE_SIDE) as usize];

/// A rectangle of pixels, with both corners inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub min: UVec2,
    pub max: UVec2,
}

impl Area {
    pub fn touches(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// Row by row.
    pub fn pixels(self) -> impl Iterator<Item = UVec2> {
        let row = move |y| (self.min.x..=self.max.x).map(move |x| uvec2(x, y));
        (self.min.y..=self.max.y).flat_map(row)
    }
}

/// sRGB and alpha, from the top left. It has at least one pixel.
#[derive(Clone)]
pub struct Raster {
    size: UVec2,
    /// Row by row.
    tiles: Vec<Arc<Tile>>,
}

impl std::fmt::Debug for Raster {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Raster({} by {})", self.size.x, self.size.y)
    }
}

impl Raster {
    pub fn filled(size: UVec2, color: [u8; 4]) -> Self {
        let size = size.max(UVec2::ONE);
        let count = size.x.div_ceil(TILE_SIDE) * size.y.div_ceil(TILE_SIDE);
        let tile = Arc::new([color; (TILE_SIDE * TILE_SIDE) as usize]);
        Self {
            size,
            tiles: vec![tile; count as usize],
        }
    }

    pub fn from_fn(size: UVec2, color_at: impl Fn(u32, u32) -> [u8; 4]) -> Self {
        let mut raster = Self::filled(size, [0; 4]);
        for index in 0..raster.tiles.len() {
            let Area { min, max } = raster.area_of_tile(index);
            let tile = Arc::make_mut(&mut raster.tiles[index]);
            for y in min.y..=max.y {
                for x in min.x..=max.x {
                    tile[place_in_tile(x, y)] = color_at(x, y);
                }
            }
        }
        raster
    }

    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, Refusal> {
        let whole = picture::read(bytes)?.into_rgba8();
        let size = uvec2(whole.width(), whole.height());
        let pixels: &[[u8; 4]] = whole.as_chunks().0;
        Ok(Self::from_fn(size, |x, y| {
            pixels[(y * size.x + x) as usize]
        }))
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    pub fn area(&self) -> Area {
        Area {
            min: UVec2::ZERO,
            max: self.size - 1,
        }
    }

    fn tile_index(&self, x: u32, y: u32) -> usize {
        (y / TILE_SIDE * self.size.x.div_ceil(TILE_SIDE) + x / TILE_SIDE) as usize
    }

    fn area_of_tile(&self, index: usize) -> Area {
        let columns = self.size.x.div_ceil(TILE_SIDE);
        let min = uvec2(index as u32 % columns, index as u32 / columns) * TILE_SIDE;
        Area {
            min,
            max: (min + TILE_SIDE).min(self.size) - 1,
        }
    }

    /// Past an edge, the pixel on that edge.
    pub fn get(&self, x: u32, y: u32) -> [u8; 4] {
        let x = x.min(self.size.x - 1);
        let y = y.min(self.size.y - 1);
        self.tiles[self.tile_index(x, y)][place_in_tile(x, y)]
    }

    /// Does nothing past an edge. A tile stays shared unless the colour is a new one.
    pub fn set(&mut self, x: u32, y: u32, color: [u8; 4]) {
        if x < self.size.x && y < self.size.y && self.get(x, y) != color {
            let index = self.tile_index(x, y);
            Arc::make_mut(&mut self.tiles[index])[place_in_tile(x, y)] = color;
        }
    }

    /// Holds every pixel that may differ from `other`'s. `None` if the two share all of their tiles.
    pub fn changed_from(&self, other: &Self) -> Option<Area> {
        if self.size != other.size {
            return Some(self.area());
        }
        let pairs = self.tiles.iter().zip(&other.tiles).enumerate();
        pairs
            .filter(|(_, (own, other))| !Arc::ptr_eq(own, other))
            .map(|(index, _)| self.area_of_tile(index))
            .reduce(Area::union)
    }

    /// Four bytes to a pixel, row by row.
    pub fn rgba(&self, area: Area) -> Vec<u8> {
        let mut bytes =
            Vec::with_capacity(4 * (area.max - area.min + 1).element_product() as usize);
        for y in area.min.y..=area.max.y {
            let mut x = area.min.x;
            while x <= area.max.x {
                let count = (TILE_SIDE - x % TILE_SIDE).min(area.max.x + 1 - x);
                let tile = &self.tiles[self.tile_index(x, y)];
                let run = &tile[place_in_tile(x, y)..][..count as usize];
                bytes.extend_from_slice(run.as_flattened());
                x += count;
            }
        }
        bytes
    }

    /// The small square that a project keeps of each picture.
    pub(crate) fn square(&self) -> Pixels {
        let nearest = |index: u32| {
            let x = (2 * (index % SIDE) + 1) * self.size.x / (2 * SIDE);
            let y = (2 * (index / SIDE) + 1) * self.size.y / (2 * SIDE);
            self.get(x, y)
        };
        (0..SIDE * SIDE).map(nearest).collect()
    }

    /// With no more channels than it needs, so that heights stay a grey picture.
    pub(crate) fn png(&self) -> Vec<u8> {
        let rgba = self.rgba(self.area());
        let pixels: &[[u8; 4]] = rgba.as_chunks().0;
        let is_opaque = pixels.iter().all(|pixel| pixel[3] == 255);
        let is_grey = pixels.iter().all(|it| it[0] == it[1] && it[1] == it[2]);
        let (channels, color_type) = match (is_opaque, is_grey) {
            (true, true) => (1, ExtendedColorType::L8),
            (true, false) => (3, ExtendedColorType::Rgb8),
            (false, _) => (4, ExtendedColorType::Rgba8),
        };
        let mut bytes = Vec::with_capacity(channels * pixels.len());
        for pixel in pixels {
            bytes.extend_from_slice(&pixel[..channels]);
        }

        let mut png = Vec::new();
        PngEncoder::new_with_quality(&mut png, CompressionType::Default, FilterType::Adaptive)
            .write_image(&bytes, self.size.x, self.size.y, color_type)
            .expect("a picture that has pixels can be written to memory");
        png
    }
}

fn place_in_tile(x: u32, y: u32) -> usize {
    (y % TILE_SIDE * TILE_SIDE + x % TILE_SIDE) as usize
}
