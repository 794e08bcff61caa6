//! Pictures, scaled to a square so that one draw call can choose among many.

use std::io::Cursor;
use std::sync::Arc;

use image::imageops::FilterType;
use image::{ImageReader, Limits};

use crate::base::Refusal;

/// The side, in pixels, to which a picture that is a file of its own is scaled.
pub const SIDE: u32 = 256;
const MAX_SIDE: u32 = 8192;
/// The exponent that stands in for the sRGB curve.
const GAMMA: f32 = 2.2;

/// A square of sRGB and alpha, from the top left.
pub type Pixels = Arc<[[u8; 4]]>;

pub(crate) fn decode(bytes: &[u8], side: u32) -> Result<Pixels, Refusal> {
    let read = || {
        let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
        let mut limits = Limits::default();
        limits.max_image_width = Some(MAX_SIDE);
        limits.max_image_height = Some(MAX_SIDE);
        reader.limits(limits);
        reader.decode()
    };
    let picture = read().map_err(|error| match error {
        image::ImageError::Limits(_) => {
            Refusal(format!("it is over the limit of {MAX_SIDE} pixels a side"))
        }
        error => Refusal(error.to_string()),
    })?;

    let square = picture.resize_exact(side, side, FilterType::Triangle);
    Ok(square.into_rgba8().pixels().map(|pixel| pixel.0).collect())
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
