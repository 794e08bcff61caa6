//! Any number of pictures of any sizes in one OpenGL texture, so that one draw call can show them all.
//!
//! A texture array takes only one size, and packed rectangles bleed into each other's mipmaps. So the
//! pixels of each mipmap simply follow those of the one before, from row to row, and `atlas.glsl`
//! finds and filters them.

use ozforge_core::picture::{Level, Raster};
use three_d::context::{self as gl, HasContext, PixelUnpackData};
use three_d::{Context, Interpolation, Program, Texture2D, TextureDataType, Wrapping};

use crate::{Cover, Layers};

/// As `atlas.glsl` has them.
const LEVELS_PER_LAYER: usize = 16;
const TABLE_WIDTH: usize = 1024;
const BYTES_PER_PIXEL: usize = 4;

pub(super) struct Atlas {
    pixels: Texture2D,
    /// Where each level is among the pixels.
    table: Texture2D,
    /// OpenGL's own name for `pixels`, which three-d does not tell.
    pixels_name: Option<gl::Texture>,
    /// The index of each level's first pixel.
    level_starts: Vec<usize>,
}

/// The atlas of one cover, kept in step tile by tile.
pub(super) struct CoverAtlas {
    atlas: Atlas,
    shown: Cover,
}

impl CoverAtlas {
    pub fn new(context: &Context, cover: &Cover) -> Self {
        let level = |raster: &Raster| Level {
            width: raster.size().x,
            height: raster.size().y,
            rgba: raster.rgba(raster.area()),
        };
        let levels: Vec<Level> = cover.levels.iter().map(level).collect();
        Self {
            atlas: Atlas::of_levels(context, vec![&levels]),
            shown: cover.clone(),
        }
    }

    pub fn atlas(&self) -> &Atlas {
        &self.atlas
    }

    pub fn update(&mut self, context: &Context, cover: &Cover) {
        if self.shown == *cover {
            return;
        }
        // SAFETY: the context is current in a paint callback, and the texture lives as long as the atlas.
        unsafe { context.bind_texture(gl::TEXTURE_2D, self.atlas.pixels_name) };

        // From the smallest, since the largest may have been left out.
        let versions = cover.levels.iter().zip(self.shown.levels.iter()).rev();
        for ((new, old), start) in versions.zip(self.atlas.level_starts.iter().rev()) {
            let Some(area) = new.changed_from(old) else {
                continue;
            };
            let rgba = new.rgba(area);
            let rows = rgba.chunks((area.max.x - area.min.x + 1) as usize * BYTES_PER_PIXEL);
            for (y, row) in (area.min.y..).zip(rows) {
                let first = start + (y * new.size().x + area.min.x) as usize;
                write_run(context, self.atlas.pixels.width() as usize, first, row);
            }
        }
        self.shown = cover.clone();
    }
}

impl Atlas {
    pub fn new(context: &Context, layers: &Layers) -> Self {
        Self::of_levels(context, layers.0.iter().map(|it| it.levels()).collect())
    }

    fn of_levels(context: &Context, layers: Vec<&[Level]>) -> Self {
        // SAFETY: the context is current in a paint callback.
        let max_side = unsafe { context.get_parameter_i32(gl::MAX_TEXTURE_SIZE) }.max(1) as usize;
        let layers = levels_within(layers, max_side * max_side);
        let count = pixel_count(&layers).max(1);
        let width = (count.isqrt() + 1).next_power_of_two().min(max_side);

        let mut table: Vec<[f32; 4]> = Vec::new();
        let mut level_starts = Vec::new();
        let mut pixels_name = None;
        let pixels = filled::<[u8; 4]>(context, gl::RGBA8, width, count.div_ceil(width), || {
            // SAFETY: the context is current in a paint callback.
            pixels_name = unsafe { context.get_parameter_texture(gl::TEXTURE_BINDING_2D) };
            let mut first = 0;
            for levels in &layers {
                let end = table.len() + LEVELS_PER_LAYER;
                for level in *levels {
                    level_starts.push(first);
                    write_run(context, width, first, &level.rgba);
                    let place = [first % width, first / width].map(|it| it as f32);
                    table.push([place[0], place[1], level.width as f32, level.height as f32]);
                    first += level.rgba.len() / BYTES_PER_PIXEL;
                }
                // The smallest level stands for all below it.
                table.resize(end, table.last().copied().unwrap_or_default());
            }
        });

        let rows = table.len().div_ceil(TABLE_WIDTH).max(1);
        table.resize(rows * TABLE_WIDTH, [0.0, 0.0, 1.0, 1.0]);
        let table = filled::<[f32; 4]>(context, gl::RGBA32F, TABLE_WIDTH, rows, || {
            write(
                context,
                [0, 0, TABLE_WIDTH, rows],
                gl::FLOAT,
                bytemuck::cast_slice(&table),
            );
        });
        Self {
            pixels,
            table,
            pixels_name,
            level_starts,
        }
    }

    pub fn bind(&self, program: &Program) {
        program.use_texture("atlas", &self.pixels);
        program.use_texture("atlasLevels", &self.table);
        program.use_uniform("atlasShift", self.pixels.width().ilog2() as i32);
    }
}

fn pixel_count(layers: &[&[Level]]) -> usize {
    let levels = layers.iter().copied().flatten();
    levels.map(|level| level.rgba.len() / BYTES_PER_PIXEL).sum()
}

/// Each layer's levels. If the driver has no room for them all, the largest are left out.
fn levels_within(mut kept: Vec<&[Level]>, max_pixels: usize) -> Vec<&[Level]> {
    while pixel_count(&kept) > max_pixels {
        let longest = kept.iter().map(|levels| levels.len()).max().unwrap_or(0);
        kept.retain(|_| longest > 1);
        for levels in kept.iter_mut().filter(|levels| levels.len() == longest) {
            *levels = &levels[1..];
        }
    }
    kept
}

/// A texture that is bound while `fill` runs. three-d's own `fill` would copy and flip all of it first.
fn filled<T: TextureDataType>(
    context: &Context,
    format: u32,
    width: usize,
    height: usize,
    fill: impl FnOnce(),
) -> Texture2D {
    let nearest = Interpolation::Nearest;
    let clamp = Wrapping::ClampToEdge;
    let [width, height] = [width, height].map(|side| side as u32);
    // SAFETY: the context is current, and the storage has the size and format that three-d is told.
    unsafe {
        Texture2D::new_unchecked::<T>(
            context,
            width,
            height,
            nearest,
            nearest,
            None,
            clamp,
            clamp,
            |_| {
                context.tex_storage_2d(gl::TEXTURE_2D, 1, format, width as i32, height as i32);
                fill();
            },
        )
    }
}

/// Writes pixels from the `first` on: the rest of its row, then whole rows, then the start of one more.
fn write_run(context: &Context, atlas_width: usize, mut first: usize, mut rgba: &[u8]) {
    while rgba.len() >= BYTES_PER_PIXEL {
        let left = rgba.len() / BYTES_PER_PIXEL;
        let column = first % atlas_width;
        let width = left.min(atlas_width - column);
        let height = if width == atlas_width {
            left / atlas_width
        } else {
            1
        };

        let (block, rest) = rgba.split_at(width * height * BYTES_PER_PIXEL);
        write(
            context,
            [column, first / atlas_width, width, height],
            gl::UNSIGNED_BYTE,
            block,
        );
        first += width * height;
        rgba = rest;
    }
}

/// Fills a rectangle of the bound texture. `bytes` holds four numbers of `data_type` for each texel.
fn write(context: &Context, area: [usize; 4], data_type: u32, bytes: &[u8]) {
    let [x, y, width, height] = area.map(|it| it as i32);
    let data = PixelUnpackData::Slice(Some(bytes));
    // SAFETY: the context is current, and both callers pass exactly the bytes that fill the area.
    unsafe {
        context.tex_sub_image_2d(
            gl::TEXTURE_2D,
            0,
            x,
            y,
            width,
            height,
            gl::RGBA,
            data_type,
            data,
        );
    }
}
