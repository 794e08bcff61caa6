//! One stroke of the round brush, from the press of the button to its release.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::making::{BARE_COLOR, cover_size, heights_size};
use super::pictures::{GroundPictures, Layer, is_own};
use super::pigment::{Pigment, Swatch};
use super::{Ground, blend, grey};
use crate::base::{FileId, ItemId, Refusal};
use crate::media::raster::{Area, Raster};
use crate::project::{Edit, Files};
use crate::refuse;
use crate::world::ops;

/// How far apart a moving brush dabs, as a share of its radius.
const DAB_SPACING: f32 = 0.25;
/// Bounds the work when the pointer jumps toward the horizon.
const MAX_DABS_PER_MOVE: f32 = 64.0;
/// How far one dab at full strength raises its middle, as a share of the radius.
const RISE_PER_DAB: f32 = 0.12;
/// Smoothing compares each pixel with those this share of the radius away.
const SMOOTHING_REACH: f32 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Raise,
    Lower,
    Smooth,
    /// Toward the height at which the stroke began.
    Flatten,
    Paint(Pigment),
}

pub struct Stroke {
    file: FileId,
    heightmap: ItemId,
    effect: Effect,
    /// As it was when the stroke began.
    ground: Ground,
    /// The revision of the picture that it began on, if there was one.
    base_revision: Option<u64>,
    is_on_copy: bool,
    before: Raster,
    canvas: Raster,
    swatch: Swatch,
    /// For each pixel touched, its unrounded grey, or how much paint it has. A light touch adds up here.
    amounts: HashMap<UVec2, f32>,
    first_dab: Option<Vec2>,
    last_dab: Option<Vec2>,
}

impl Effect {
    fn layer(self) -> Layer {
        match self {
            Self::Raise | Self::Lower | Self::Smooth | Self::Flatten => Layer::Heights,
            Self::Paint(_) => Layer::Cover,
        }
    }
}

impl Stroke {
    /// On a picture that is missing, it starts from the flat or bare ground that is drawn.
    pub fn begin(
        files: &Files,
        file: FileId,
        heightmap: ItemId,
        effect: Effect,
    ) -> Result<Self, Refusal> {
        let world = files.require(file)?;
        let item = &ops::entry_of(world, heightmap)?.item;
        let bounds = item.terrain_box();
        let Some(bounds) = bounds.filter(|it| it.size().min_element() > 0.0) else {
            refuse!("the heightmap needs a size and a height above 0")
        };
        let size = bounds.size().truncate();
        let load = |layer: Layer| {
            let raster = layer.file(files, world, item).map(|it| files.raster(it));
            let refusal =
                |cause| Refusal(format!("the heightmap's picture will not load: {cause}"));
            raster.transpose().map_err(refusal)
        };

        let picture = effect.layer().file(files, world, item);
        let is_on_copy = picture.is_some_and(|it| !is_own(files, world, it));
        let flat = || Arc::new(Raster::filled(heights_size(size), grey(0)));
        let heights = load(Layer::Heights)?.unwrap_or_else(flat);
        let mut swatch = Swatch::plain(BARE_COLOR);
        let mut canvas = Raster::clone(&heights);
        if let Effect::Paint(pigment) = effect {
            canvas = match load(Layer::Cover)? {
                Some(cover) if is_on_copy => enlarged(&cover, cover_size(size)),
                Some(cover) => Raster::clone(&cover),
                None => Raster::filled(cover_size(size), swatch.color_at(0, 0)),
            };
            swatch = Swatch::of(files, pigment, canvas.size().as_vec2() / size)?;
        }

        Ok(Self {
            file,
            heightmap,
            effect,
            ground: Ground { bounds, heights },
            base_revision: revision_of(files, picture),
            is_on_copy,
            before: canvas.clone(),
            canvas,
            swatch,
            amounts: HashMap::new(),
            first_dab: None,
            last_dab: None,
        })
    }

    pub fn heightmap(&self) -> ItemId {
        self.heightmap
    }

    pub fn effect(&self) -> Effect {
        self.effect
    }

    /// As it was when the stroke began. Aiming at that keeps a growing hill from chasing the pointer.
    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    /// Whether the picture is shared, packed or no PNG, so that the heightmap will get a copy of its own.
    pub fn is_on_copy(&self) -> bool {
        self.is_on_copy
    }

    pub fn has_changed_anything(&self) -> bool {
        self.canvas.changed_from(&self.before).is_some()
    }

    /// Puts what it has made so far in place of one of the pictures.
    pub fn show_on(&self, pictures: &mut GroundPictures) {
        let shown = match self.effect.layer() {
            Layer::Heights => &mut pictures.heights,
            Layer::Cover => &mut pictures.cover,
        };
        *shown = Some(Arc::new(self.canvas.clone()));
    }

    /// Dabs evenly along the way from the last dab to `to`. Returns whether that was far enough for any.
    pub fn move_to(&mut self, to: Vec2, radius: f32, strength: f32) -> bool {
        let Some(from) = self.last_dab else {
            self.dab(to, radius, strength);
            return true;
        };
        let distance = from.distance(to);
        let spacing = (radius * DAB_SPACING).max(distance / MAX_DABS_PER_MOVE);
        let count = (distance / spacing) as usize;
        for index in 1..=count {
            let at = from.move_towards(to, spacing * index as f32);
            self.dab(at, radius, strength);
        }
        count > 0
    }

    /// Presses the brush down once. `strength` is from 0 to 1.
    pub fn dab(&mut self, at: Vec2, radius: f32, strength: f32) {
        self.last_dab = Some(at);
        let level = self.ground.grey_at(*self.first_dab.get_or_insert(at));
        let rise = radius * RISE_PER_DAB * 255.0 / self.ground.bounds.size().z;

        // Heights lie on the corners of cells, and colours in their middles.
        let (cells, shift) = match self.effect.layer() {
            Layer::Heights => (self.ground.cells(), 0.0),
            Layer::Cover => (self.canvas.size().as_vec2(), 0.5),
        };
        let centre = self.ground.fraction(at) * cells - shift;
        // However small the brush, it reaches the nearest pixel.
        let radii = (radius * cells / self.ground.bounds.size().truncate()).max(Vec2::ONE);
        let reach = (radii * SMOOTHING_REACH).max(Vec2::ONE).as_uvec2();
        let area = Area {
            min: (centre - radii).as_uvec2(),
            max: (centre + radii).as_uvec2().min(self.canvas.size() - 1),
        };

        // All are worked out before any is written, or smoothing would smear one way.
        let mut amounts = Vec::new();
        for pixel in area.pixels() {
            let nearness = 1.0 - ((pixel.as_vec2() - centre) / radii).length_squared();
            if nearness <= 0.0 || nearness.is_nan() {
                continue;
            }
            let weight = strength * nearness * nearness;
            // A full middle leaves a level shelf, or solid paint.
            let firm_weight = strength * (2.0 * nearness).min(1.0).powi(2);
            let old = self.amount(pixel);
            let new = match self.effect {
                Effect::Raise => old + rise * weight,
                Effect::Lower => old - rise * weight,
                Effect::Smooth => blend(old, self.mean_around(pixel, reach), firm_weight),
                Effect::Flatten => blend(old, level, firm_weight),
                Effect::Paint(_) => blend(old, 1.0, firm_weight),
            };
            amounts.push((pixel, new.clamp(0.0, 255.0)));
        }
        for (pixel, amount) in amounts {
            self.set_amount(pixel, amount);
        }
    }

    fn amount(&self, pixel: UVec2) -> f32 {
        let untouched = || match self.effect.layer() {
            Layer::Heights => f32::from(self.before.get(pixel.x, pixel.y)[0]),
            Layer::Cover => 0.0,
        };
        self.amounts.get(&pixel).copied().unwrap_or_else(untouched)
    }

    fn set_amount(&mut self, pixel: UVec2, amount: f32) {
        self.amounts.insert(pixel, amount);
        let old = self.before.get(pixel.x, pixel.y);
        let color = match self.effect.layer() {
            Layer::Heights if amount.round() as u8 == old[0] => old,
            Layer::Heights => grey(amount.round() as u8),
            Layer::Cover => {
                let paint = self.swatch.color_at(pixel.x, pixel.y);
                let mixed = |it: usize| blend(old[it].into(), paint[it].into(), amount);
                [0, 1, 2, 3].map(|channel| mixed(channel).round() as u8)
            }
        };
        self.canvas.set(pixel.x, pixel.y, color);
    }

    /// Of the pixel, its four neighbours, and the four that are `reach` away along the diagonals.
    fn mean_around(&self, pixel: UVec2, reach: UVec2) -> f32 {
        let far = reach.as_ivec2();
        let near = [[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]].map(glam::IVec2::from);
        let offsets = near
            .into_iter()
            .chain([far, -far, far.with_x(-far.x), far.with_y(-far.y)]);
        let last = self.canvas.size() - 1;
        let around =
            offsets.map(|offset| self.amount(pixel.saturating_add_signed(offset).min(last)));
        around.sum::<f32>() / 9.0
    }

    pub fn commit(self, edit: &mut Edit<'_>) -> Result<(), Refusal> {
        if !self.has_changed_anything() {
            return Ok(());
        }
        let layer = self.effect.layer();
        let world = edit.require(self.file)?;
        let picture = layer.file(edit, world, &ops::entry_of(world, self.heightmap)?.item);
        if revision_of(edit, picture) != self.base_revision {
            refuse!("the heightmap's picture changed during the stroke");
        }
        layer.write(edit, self.file, self.heightmap, Arc::new(self.canvas))
    }
}

fn revision_of(files: &Files, picture: Option<FileId>) -> Option<u64> {
    Some(files.get(picture?)?.revision())
}

/// A shared cover is often a small tile, which has too few pixels to paint on.
fn enlarged(cover: &Raster, least: UVec2) -> Raster {
    let old = cover.size();
    let new = old.max(least);
    Raster::from_fn(new, |x, y| cover.get(x * old.x / new.x, y * old.y / new.y))
}
