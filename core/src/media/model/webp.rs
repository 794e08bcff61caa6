//! WebP pictures, which a model may hold and the game cannot read. They become PNGs as they are read.

use std::io::Cursor;

use image::{ImageFormat, ImageReader};

use crate::media::picture;

fn is_webp(bytes: &[u8]) -> bool {
    image::guess_format(bytes).is_ok_and(|format| format == ImageFormat::WebP)
}

/// By its header. It is 0 for any other picture, since those are decoded only when they are needed.
pub(super) fn pixel_count(bytes: &[u8]) -> usize {
    let reader = ImageReader::with_format(Cursor::new(bytes), ImageFormat::WebP);
    reader
        .into_dimensions()
        .map_or(0, |(width, height)| width as usize * height as usize)
}

/// `None` for any other picture, or one that does not decode.
pub(super) fn as_png(bytes: &[u8]) -> Option<Vec<u8>> {
    if !is_webp(bytes) {
        return None;
    }
    let mut png = Cursor::new(Vec::new());
    let decoded = picture::read_as(bytes, ImageFormat::WebP).ok()?;
    decoded.write_to(&mut png, ImageFormat::Png).ok()?;
    Some(png.into_inner())
}
