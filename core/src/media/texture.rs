//! A picture at its own size and shape, ready to be drawn.

use image::DynamicImage;

use super::picture::{self, Pixels, SIDE};
use crate::base::Refusal;

#[derive(Debug)]
pub struct Texture {
    levels: Vec<Level>,
    is_reduced: bool,
}

/// One size of a texture.
#[derive(Debug)]
pub struct Level {
    pub width: u32,
    pub height: u32,
    /// Four bytes to a pixel, from the top left.
    pub rgba: Vec<u8>,
}

/// How many more pixels a set of textures may hold. A small file can unpack to 256 MiB, so a few
/// dozen of them would otherwise use up all memory.
pub(crate) struct PixelBudget(pub usize);

impl PixelBudget {
    /// Takes nothing, and says so, if there are not that many left.
    pub fn spend(&mut self, pixels: usize) -> bool {
        let is_enough = pixels <= self.0;
        if is_enough {
            self.0 -= pixels;
        }
        is_enough
    }
}

impl Texture {
    /// A picture that the budget has no room for is reduced to fit in a square of [`SIDE`].
    pub(crate) fn decode(bytes: &[u8], budget: &mut PixelBudget) -> Result<Self, Refusal> {
        let picture = picture::read(bytes)?;
        let is_small = picture.width().max(picture.height()) <= SIDE;
        if budget.spend(picture.width() as usize * picture.height() as usize) || is_small {
            return Ok(Self::of(picture));
        }
        Ok(Self {
            is_reduced: true,
            ..Self::of(picture.thumbnail(SIDE, SIDE))
        })
    }

    pub(crate) fn of_square(pixels: &Pixels) -> Self {
        let side = pixels.len().isqrt() as u32;
        let square = image::RgbaImage::from_raw(side, side, pixels.as_flattened().to_vec());
        let square = square.filter(|_| side > 0);
        Self::of(square.unwrap_or_else(|| image::RgbaImage::new(1, 1)).into())
    }

    fn of(mut picture: DynamicImage) -> Self {
        let mut levels = Vec::new();
        while picture.width().max(picture.height()) > 1 {
            let [width, height] = [picture.width(), picture.height()].map(|side| (side / 2).max(1));
            let half = picture.thumbnail_exact(width, height);
            levels.push(Level::of(picture));
            picture = half;
        }
        levels.push(Level::of(picture));
        Self {
            levels,
            is_reduced: false,
        }
    }

    /// Its mipmaps: the whole picture first, then each half the size of the last, down to one pixel.
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    pub(crate) fn pixel_count(&self) -> usize {
        self.levels[0].rgba.len() / 4
    }

    /// Whether it is smaller than its file's picture, to save memory.
    pub(crate) fn is_reduced(&self) -> bool {
        self.is_reduced
    }
}

impl Level {
    fn of(picture: DynamicImage) -> Self {
        Self {
            width: picture.width(),
            height: picture.height(),
            rgba: picture.into_rgba8().into_raw(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    fn png(width: u32, height: u32) -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::new());
        let picture = image::RgbImage::new(width, height);
        picture
            .write_to(&mut bytes, image::ImageFormat::Png)
            .unwrap();
        bytes.into_inner()
    }

    fn sizes(texture: &Texture) -> Vec<[u32; 2]> {
        let levels = texture.levels().iter();
        levels.map(|level| [level.width, level.height]).collect()
    }

    #[test]
    fn levels_halve_down_to_one_pixel() {
        let texture = Texture::decode(&png(11, 3), &mut PixelBudget(100)).unwrap();
        assert_eq!(sizes(&texture), [[11, 3], [5, 1], [2, 1], [1, 1]]);
    }

    #[test]
    fn past_the_budget_a_picture_is_reduced_and_keeps_its_shape() {
        let mut budget = PixelBudget(40_000);
        let [first, second] = [0, 1].map(|_| Texture::decode(&png(512, 64), &mut budget).unwrap());
        assert_eq!((sizes(&first)[0], first.is_reduced()), ([512, 64], false));
        assert_eq!((sizes(&second)[0], second.is_reduced()), ([256, 32], true));
    }
}
