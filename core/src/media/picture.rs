//! Reads pictures, and scales them to the small squares that a project keeps.

use std::io::Cursor;
use std::sync::Arc;

use image::imageops::FilterType;
use image::{DynamicImage, ImageError, ImageFormat, ImageReader};

use crate::base::Refusal;
use crate::refuse;

/// The side, in pixels, of the square that is kept of a picture that is a file of its own.
pub const SIDE: u32 = 256;
const MAX_SIDE: u32 = 8192;
/// The exponent that stands in for the sRGB curve.
const GAMMA: f32 = 2.2;

/// A square of sRGB and alpha, from the top left.
pub type Pixels = Arc<[[u8; 4]]>;

/// The content tells the format, whatever the file is called, as in the game.
pub(crate) fn read(bytes: &[u8]) -> Result<DynamicImage, Refusal> {
    use ImageFormat::{Bmp, Gif, Jpeg, Png, Tga};
    // Only a TGA has no signature.
    let format = match image::guess_format(bytes) {
        Ok(format @ (Png | Jpeg | Bmp | Gif)) => format,
        _ => Tga,
    };
    read_as(bytes, format)
}

pub(crate) fn read_as(bytes: &[u8], format: ImageFormat) -> Result<DynamicImage, Refusal> {
    let reader = || ImageReader::with_format(Cursor::new(bytes), format);
    let refusal = |error: ImageError| match error {
        ImageError::Limits(_) => Refusal("it needs too much memory".to_owned()),
        _ if format == ImageFormat::Tga => {
            Refusal("it is not a PNG, JPEG, BMP, TGA or GIF picture".to_owned())
        }
        error => Refusal(error.to_string()),
    };

    // The header is enough to refuse one that is too large.
    let (width, height) = reader().into_dimensions().map_err(refusal)?;
    if width.max(height) > MAX_SIDE {
        refuse!("at {width} by {height} it is over the limit of {MAX_SIDE} pixels a side");
    }
    if width.min(height) == 0 {
        refuse!("it has no pixels");
    }
    reader().decode().map_err(refusal)
}

pub(crate) fn decode(bytes: &[u8], side: u32) -> Result<Pixels, Refusal> {
    let square = read(bytes)?.resize_exact(side, side, FilterType::Triangle);
    Ok(square.into_rgba8().as_chunks().0.into())
}

/// The same picture as a PNG, which is all that a tileset takes.
pub(crate) fn as_png(bytes: &[u8]) -> Result<Vec<u8>, Refusal> {
    let picture = read(bytes)?;
    if image::guess_format(bytes).is_ok_and(|format| format == ImageFormat::Png) {
        return Ok(bytes.to_vec());
    }
    let mut png = Cursor::new(Vec::new());
    let written = picture.write_to(&mut png, ImageFormat::Png);
    written.map_err(|error| Refusal(error.to_string()))?;
    Ok(png.into_inner())
}

/// The pixel nearest to `uv`; the picture repeats.
pub fn pixel_at(pixels: &[[u8; 4]], uv: glam::Vec2) -> [u8; 4] {
    let side = pixels.len().isqrt();
    let [x, y] = uv
        .to_array()
        .map(|share| ((share.rem_euclid(1.0) * side as f32) as usize).min(side - 1));
    pixels[y * side + x]
}

pub(crate) fn to_srgb(linear: f32) -> u8 {
    (linear.max(0.0).powf(1.0 / GAMMA) * 255.0).round() as u8
}

pub(crate) fn to_linear(srgb: u8) -> f32 {
    (f32::from(srgb) / 255.0).powf(GAMMA)
}

pub fn multiply(a: [u8; 3], b: [u8; 3]) -> [u8; 3] {
    [0, 1, 2].map(|channel| (u16::from(a[channel]) * u16::from(b[channel]) / 255) as u8)
}
