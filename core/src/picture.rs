//! A project's pictures, all at one size so that one draw call can use any of them.

use std::io::Cursor;
use std::sync::Arc;

use image::imageops::FilterType;
use image::{ImageReader, Limits};

use crate::{FileId, Files, disk};

pub const SIDE: u32 = 256;
const LARGEST_SIDE: u32 = 8192;

/// sRGB and alpha, [`SIDE`] by [`SIDE`], from the top left.
pub type Pixels = Arc<[[u8; 4]]>;

pub fn load(files: &Files, file: FileId) -> image::ImageResult<Pixels> {
    let mut reader = ImageReader::new(Cursor::new(disk::read_asset(files, file)?)).with_guessed_format()?;
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LARGEST_SIDE), Some(LARGEST_SIDE));
    reader.limits(limits);
    let picture = reader.decode()?.resize_exact(SIDE, SIDE, FilterType::Triangle).into_rgba8();
    Ok(picture.pixels().map(|pixel| pixel.0).collect())
}
