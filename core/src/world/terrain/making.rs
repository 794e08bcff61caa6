//! A new heightmap: level ground with room to dig and to raise, and its two pictures.

use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::grey;
use super::pictures::Layer;
use super::pigment::{Pigment, Swatch};
use crate::base::number::{shortest, tidy};
use crate::base::space::Bounds;
use crate::base::{FileId, Refusal};
use crate::format::ozone::{Item, Kind};
use crate::media::raster::Raster;
use crate::project::Edit;
use crate::refuse;
use crate::world::costs::SERVER_REACH;
use crate::world::{ops, texturing};

/// Of ground that has no cover picture.
pub const BARE_COLOR: [u8; 3] = [150, 168, 140];
/// A third of the way from black to white.
const LEVEL_GREY: u8 = 85;
const MIN_SIDE: f32 = 4.0;
const MAX_SIDE: f32 = 2.0 * SERVER_REACH;
/// Of one that is put at a point.
const USUAL_SIDE: f32 = 64.0;
/// The game makes two triangles of each cell, and draws them all.
const MAX_CELLS: f32 = 256.0;
const MIN_CELL_SIZE: f32 = 0.5;
const COVER_PIXELS_PER_UNIT: f32 = 8.0;
const MAX_COVER_SIDE: f32 = 2048.0;

/// The box that a heightmap over `area` would have, whose ground is level with the area's bottom.
/// An area that is a point gets the usual size.
pub fn box_for(area: Bounds) -> Result<Bounds, Refusal> {
    let size = match area.size().truncate() {
        Vec2::ZERO => Vec2::splat(USUAL_SIDE),
        size => size,
    };
    if !size.is_finite() || size.max_element() > MAX_SIDE {
        refuse!("terrain can be at most {MAX_SIDE} units a side");
    }
    if size.min_element() < MIN_SIDE {
        refuse!("terrain must be at least {MIN_SIDE} units a side");
    }

    // There are only 256 greys, so a greater range makes coarser steps.
    let height_per_grey = match size.max_element() {
        ..=100.0 => 0.1,
        ..=400.0 => 0.2,
        _ => 0.5,
    };
    let bottom = area.min.z - f32::from(LEVEL_GREY) * height_per_grey;
    let corner = area.centre().truncate() - size / 2.0;
    let top = (corner + size).extend(bottom + 255.0 * height_per_grey);
    Ok(Bounds::between(corner.extend(bottom), top))
}

pub(super) fn heights_size(size: Vec2) -> UVec2 {
    let cell_size = (size.max_element() / MAX_CELLS).max(MIN_CELL_SIZE);
    (size / cell_size).round().as_uvec2().max(UVec2::ONE) + 1
}

pub(super) fn cover_size(size: Vec2) -> UVec2 {
    let pixels_per_unit = COVER_PIXELS_PER_UNIT.min(MAX_COVER_SIDE / size.max_element());
    (size * pixels_per_unit).round().as_uvec2().max(UVec2::ONE)
}

/// Adds the heightmap that [`box_for`] describes, covered with the world's first tile.
pub fn add(edit: &mut Edit<'_>, file: FileId, area: Bounds) -> Result<(), Refusal> {
    let document = edit.require(file)?.clone();
    let world = document.world();
    if world.is_some_and(|it| it.of_kind(Kind::Heightmap).next().is_some()) {
        refuse!("the game takes one heightmap in a world, and this world has one");
    }
    let bounds = box_for(area)?;
    let size = bounds.size();

    let heights = Raster::filled(heights_size(size.truncate()), grey(LEVEL_GREY));
    let cover_size = cover_size(size.truncate());
    let pixels_per_unit = cover_size.as_vec2() / size.truncate();
    let swatch = texturing::tileset(edit, &document)
        .first()
        .and_then(|&tile| Swatch::of(edit, Pigment::Tile(tile), pixels_per_unit).ok())
        .unwrap_or_else(|| Swatch::plain(BARE_COLOR));
    let cover = Raster::from_fn(cover_size, |x, y| swatch.color_at(x, y));
    let heights = Layer::Heights.create(edit, &document, Arc::new(heights))?;
    let cover = Layer::Cover.create(edit, &document, Arc::new(cover))?;

    let centre = bounds.centre();
    let numbers = [
        centre.x,
        centre.y,
        bounds.min.z,
        1.0,
        size.x,
        size.z,
        size.y,
    ];
    let numbers = numbers.map(|it| shortest(tidy(it))).join(" ");
    let line = format!("heightmap {heights} {cover} {numbers}");
    let Some(item) = Item::read(line.as_bytes()) else {
        refuse!("the heightmap has no line")
    };
    ops::add(edit, file, &[item])
}
