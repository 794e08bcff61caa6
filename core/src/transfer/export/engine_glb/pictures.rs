//! A material's pictures as one PNG, which every build of raylib reads and always repeats.

use std::io::Cursor;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use image::imageops::{self, FilterType};
use image::{ImageFormat, Rgba, RgbaImage};

use super::colours::capped;
use crate::media::model::{Mesh, Model, ModelMaterial, Wrap};
use crate::media::picture;
use crate::transfer::export::engine_losses::Losses;
use crate::transfer::export::glb::Paint;

/// A picture is widened to this many pixels at most, to show what lies beyond its edge.
const MAX_WIDENED_SIDE: u32 = 4096;
/// Texture coordinates that overshoot a picture by less are left alone.
const OVERSHOOT: f32 = 0.001;

/// All that a PNG is made from.
#[derive(Clone, PartialEq)]
pub(super) struct Recipe {
    /// The model's address. Each model keeps pictures of its own.
    model: usize,
    base: Option<Arc<[u8]>>,
    emissive: Option<Arc<[u8]>>,
    /// The material's colour and its glow, if it has one.
    light: Option<(Vec3, Vec3)>,
    alpha: Alpha,
    /// Along U and V.
    spans: [Span; 2],
}

/// The game blends by a texel's alpha, whatever the material says.
#[derive(Clone, Copy, PartialEq)]
enum Alpha {
    Opaque,
    Cutoff(f32),
    Kept,
}

/// The stretch of texture coordinates that the PNG covers along one axis.
#[derive(Clone, Copy, PartialEq)]
struct Span {
    wrap: Wrap,
    start: f32,
    end: f32,
}

impl Span {
    const WHOLE: Self = Self {
        wrap: Wrap::Repeat,
        start: 0.0,
        end: 1.0,
    };

    fn of(wrap: Wrap, coordinates: impl Iterator<Item = f32> + Clone) -> Self {
        let low = coordinates.clone().fold(0.0, f32::min);
        let high = coordinates.fold(1.0, f32::max);
        let (start, end) = match wrap {
            _ if low > -OVERSHOOT && high < 1.0 + OVERSHOOT => return Self::WHOLE,
            Wrap::Repeat => return Self::WHOLE,
            Wrap::Mirror => (0.0, 2.0),
            Wrap::Clamp => (low.floor(), high.ceil()),
        };
        Self { wrap, start, end }
    }

    /// Of the PNG, for a picture that has `side` pixels.
    fn pixels(self, side: u32) -> u32 {
        side.saturating_mul((self.end - self.start) as u32)
    }

    /// The picture's pixel that one of the PNG's shows.
    fn source(self, pixel: u32, side: u32) -> u32 {
        match self.wrap {
            Wrap::Repeat => pixel,
            Wrap::Mirror => pixel.min(2 * side - 1 - pixel),
            Wrap::Clamp => pixel
                .saturating_sub(-self.start as u32 * side)
                .min(side - 1),
        }
    }
}

impl Recipe {
    pub fn is_needed(material: &ModelMaterial) -> bool {
        material.image.is_some() || material.pbr.is_some_and(|it| it.emissive_image.is_some())
    }

    pub fn of(
        model: &Model,
        material: &ModelMaterial,
        mesh: &Mesh,
        color: Vec3,
        glow: Vec3,
    ) -> Self {
        let pbr = material.pbr.unwrap_or_default();
        let bytes = |image: usize| model.images[image].bytes.clone();
        let alpha = if pbr.is_blended {
            Alpha::Kept
        } else if material.cutoff > 0.0 {
            Alpha::Cutoff(material.cutoff)
        } else {
            Alpha::Opaque
        };
        let span = |axis: usize| Span::of(pbr.wraps[axis], mesh.uvs.iter().map(|it| it[axis]));
        Self {
            model: std::ptr::from_ref(model).addr(),
            base: material.image.map(bytes),
            emissive: pbr.emissive_image.map(bytes),
            light: (glow != Vec3::ZERO).then_some((color, glow)),
            alpha,
            spans: [0, 1].map(span),
        }
    }

    /// `None` if a picture does not decode.
    fn make(&self) -> Option<Made> {
        let decode = |bytes: &Arc<[u8]>| picture::read(bytes).ok().map(|it| it.into_rgba8());
        let original = match &self.base {
            Some(bytes) => decode(bytes)?,
            None => RgbaImage::from_pixel(1, 1, Rgba([255; 4])),
        };

        let mut picture = original.clone();
        if let Some((color, glow)) = self.light {
            let map = match &self.emissive {
                Some(bytes) => Some(decode(bytes)?),
                None => None,
            };
            picture = with_glow(picture, color, glow, map);
        }
        self.alpha.apply(&mut picture);

        let [across, down] = self.spans;
        let (width, height) = picture.dimensions();
        let fits = |span: Span, side| span.pixels(side) <= MAX_WIDENED_SIDE.max(side);
        let is_widened = fits(across, width) && fits(down, height);
        if is_widened && self.spans != [Span::WHOLE; 2] {
            let pixel = |x, y| *picture.get_pixel(across.source(x, width), down.source(y, height));
            picture = RgbaImage::from_fn(across.pixels(width), down.pixels(height), pixel);
        }

        let is_png =
            |bytes: &[u8]| image::guess_format(bytes).is_ok_and(|it| it == ImageFormat::Png);
        let png = match &self.base {
            Some(bytes) if is_png(bytes) && picture.as_raw() == original.as_raw() => bytes.clone(),
            _ => encode(&picture)?,
        };
        Some(Made { png, is_widened })
    }
}

impl Alpha {
    fn apply(self, picture: &mut RgbaImage) {
        let least = match self {
            Self::Kept => return,
            Self::Opaque => 0,
            Self::Cutoff(cutoff) => (cutoff * 255.0).ceil() as u8,
        };
        for [.., alpha] in picture.as_chunks_mut::<4>().0 {
            *alpha = if *alpha >= least { 255 } else { 0 };
        }
    }
}

/// In the game's own arithmetic, which takes a picture's bytes as they are.
fn with_glow(picture: RgbaImage, color: Vec3, glow: Vec3, map: Option<RgbaImage>) -> RgbaImage {
    let (map_width, map_height) = map.as_ref().map_or((1, 1), RgbaImage::dimensions);
    let width = picture.width().max(map_width);
    let height = picture.height().max(map_height);
    let mut picture = enlarged(picture, width, height);
    let map = map.map(|it| enlarged(it, width, height));

    let light = |&Rgba([red, green, blue, _]): &Rgba<u8>| {
        Vec3::from([red, green, blue].map(f32::from)) / 255.0
    };
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        let share = map
            .as_ref()
            .map_or(Vec3::ONE, |it| light(it.get_pixel(x, y)));
        *pixel = texel(capped(light(pixel) * color + share * glow), pixel[3]);
    }
    picture
}

fn enlarged(picture: RgbaImage, width: u32, height: u32) -> RgbaImage {
    if picture.dimensions() == (width, height) {
        picture
    } else {
        imageops::resize(&picture, width, height, FilterType::Nearest)
    }
}

/// What the game shows as it would a material of this colour.
pub(super) fn texel(color: Vec3, alpha: u8) -> Rgba<u8> {
    let [red, green, blue] = (color * 255.0).round().as_u8vec3().to_array();
    Rgba([red, green, blue, alpha])
}

pub(super) fn encode(picture: &RgbaImage) -> Option<Arc<[u8]>> {
    let mut png = Cursor::new(Vec::new());
    picture.write_to(&mut png, ImageFormat::Png).ok()?;
    Some(png.into_inner().into())
}

#[derive(Clone)]
struct Made {
    png: Arc<[u8]>,
    /// Whether it covers its recipe's spans, and not just the picture.
    is_widened: bool,
}

/// Makes each PNG once.
#[derive(Default)]
pub(super) struct Pictures(Vec<(Recipe, Option<Made>)>);

impl Pictures {
    /// Gives the paint its PNG, and the mesh the texture coordinates that go with it.
    pub fn apply(
        &mut self,
        recipe: &Recipe,
        mesh: &mut Mesh,
        paint: &mut Paint,
        losses: &mut Losses,
    ) {
        let Some(made) = self.made(recipe) else {
            return losses.add_to("A picture that cannot be read, of", &paint.name);
        };
        paint.png = Some(made.png);
        if recipe.light.is_some() {
            paint.color = Vec3::ONE;
        }

        if !made.is_widened {
            return losses.add_to(
                "The clamped or mirrored edge of the picture of",
                &paint.name,
            );
        }
        let start = Vec2::from(recipe.spans.map(|it| it.start));
        let end = Vec2::from(recipe.spans.map(|it| it.end));
        for uv in &mut mesh.uvs {
            *uv = (*uv - start) / (end - start);
        }
    }

    fn made(&mut self, recipe: &Recipe) -> Option<Made> {
        if let Some((_, made)) = self.0.iter().find(|(known, _)| known == recipe) {
            return made.clone();
        }
        let made = recipe.make();
        self.0.push((recipe.clone(), made.clone()));
        made
    }
}
