//! Paints brushes and lays their textures out, within the world's budget of per-face brushes.

use std::sync::Arc;

use glam::Vec2;

use super::alignment::{Coverage, Mapping};
use super::costs::{self, draw_calls};
use super::ops;
use super::pictures::{Palette, surface_key};
use super::texturing::Picture;
use crate::base::{FileId, ItemId, Refusal};
use crate::format::Document;
use crate::format::ozone::{Item, line_key};
use crate::project::Files;
use crate::refuse;

/// A picture or a material, and how it is to lie.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    pub asset: FileId,
    /// `None` keeps a brush's own, and aligns one that has none.
    pub mapping: Option<Mapping>,
}

impl Paint {
    pub fn of(asset: FileId) -> Self {
        Self {
            asset,
            mapping: None,
        }
    }

    /// What a face of a box, or else the whole line, shows. `None` for a plain colour.
    pub fn on(files: &Files, world: &Document, item: &Item, face: Option<usize>) -> Option<Self> {
        Some(Self {
            asset: shown_on(&Palette::of(files, world), item, face)?,
            mapping: item.mapping_on(face),
        })
    }
}

/// A material hides the picture, and a face's own wins over the brush's.
fn shown_on(palette: &Palette<'_>, item: &Item, face: Option<usize>) -> Option<FileId> {
    let material = item.material_name(face.filter(|&face| item.singles_out(face)));
    let material = material.and_then(|name| palette.file_of(&Picture::Material(name.into())));
    let picture = || item.own_picture(face).or_else(|| item.own_picture(None));
    material.or_else(|| palette.file_of(&picture()?))
}

/// What can be done to the surface of some lines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Treatment {
    /// On one face of a box, or on all.
    Paint(Paint, Option<usize>),
    Align(Coverage),
    Fit,
    /// By world units, to the right and down.
    Nudge(Vec2),
    /// Makes the texture this many times as large.
    Scale(f32),
}

/// The lines that a treatment changes.
#[derive(Clone, Debug, Default)]
pub struct Treated {
    pub lines: Vec<(ItemId, Arc<Item>)>,
    /// How many boxes are right only on their largest face, since the budget allows no more.
    pub spared: usize,
    /// Whether it adds draw calls to a world that then has too many, or too many per-face brushes.
    pub is_over_budget: bool,
}

pub(crate) struct Painter<'a> {
    pub palette: Palette<'a>,
    spare_per_face: usize,
    spared: usize,
}

/// Lines that have no surface are passed over, unless all are such.
pub fn treat(
    files: &Files,
    file: FileId,
    ids: &[ItemId],
    treatment: Treatment,
) -> Result<Treated, Refusal> {
    let world = files.require(file)?;
    let mut painter = Painter::of(files, world);
    let mut lines = Vec::new();
    for &id in ids {
        let item = &ops::entry_of(world, id)?.item;
        let takes_it = match treatment {
            Treatment::Paint(paint, _) => item.slot(key_for(files, paint.asset)).is_some(),
            _ => item.brush().is_some(),
        };
        if takes_it {
            lines.push((id, Arc::new(painter.treated(item, treatment)?)));
        }
    }

    if lines.is_empty() {
        match (ids, treatment) {
            (&[only], Treatment::Paint(..)) => {
                let title = ops::entry_of(world, only)?.item.title();
                refuse!("{title} cannot be painted with that")
            }
            _ => refuse!("select a brush first"),
        }
    }
    Ok(painter.finish(lines))
}

pub(crate) fn is_material(files: &Files, asset: FileId) -> bool {
    files.get(asset).is_some_and(|it| it.material().is_some())
}

fn key_for(files: &Files, asset: FileId) -> &'static str {
    if is_material(files, asset) {
        line_key::MATERIAL.name()
    } else {
        line_key::TEX.name()
    }
}

impl<'a> Painter<'a> {
    pub fn of(files: &'a Files, world: &'a Document) -> Self {
        Self {
            palette: Palette::of(files, world),
            spare_per_face: world.world().map_or(0, costs::spare_per_face),
            spared: 0,
        }
    }

    pub fn finish(self, lines: Vec<(ItemId, Arc<Item>)>) -> Treated {
        let world = self.palette.world.world();
        Treated {
            is_over_budget: world.is_some_and(|world| costs::would_overspend(world, &lines)),
            spared: self.spared,
            lines,
        }
    }

    fn treated(&mut self, item: &Item, treatment: Treatment) -> Result<Item, Refusal> {
        let tile = self.palette.files.settings().texture_size;
        match treatment {
            Treatment::Paint(paint, face) => self.painted(item, paint, face),
            Treatment::Align(coverage) => {
                self.sparing(item, coverage, |coverage| item.aligned(tile, coverage))
            }
            Treatment::Fit => item.with_texture_fitted(),
            Treatment::Nudge(units) => {
                let repeat = item
                    .mapping_on(None)
                    .map_or(Vec2::splat(tile), Mapping::tile);
                item.with_texture_nudged(units / repeat)
            }
            Treatment::Scale(factor) => item.with_texture_scaled(factor),
        }
    }

    fn painted(&mut self, item: &Item, paint: Paint, face: Option<usize>) -> Result<Item, Refusal> {
        let mut coated = self.coated(item, paint.asset, face)?;
        if face.is_none() {
            for own in item.surfaces().filter(Option::is_some) {
                for key in [line_key::TEX.name(), line_key::MATERIAL.name()] {
                    coated = coated.with(&surface_key(own, key), None)?;
                }
                coated = coated.with(&surface_key(own, line_key::TEX_SLOT.name()), None)?;
            }
        }

        let tile = self.palette.files.settings().texture_size;
        let whole_mapping = paint.mapping.filter(|_| face.is_none());
        if whole_mapping.is_some() || !coated.has_uv_values() {
            let mapping = whole_mapping.unwrap_or(Mapping::square(tile));
            coated = self.sparing(&coated, Coverage::BroadFaces, |coverage| {
                coated.with_mapping(mapping, coverage)
            })?;
        }
        // A face with a picture of its own costs no more with values of its own.
        match face.zip(paint.mapping.or_else(|| coated.mapping_for_face(face?))) {
            Some((face, mapping)) => coated.with_face_mapping(face, mapping),
            None => Ok(coated),
        }
    }

    /// With the picture or material on one face, or on the line as a whole. Nothing else changes.
    pub fn coated(
        &mut self,
        item: &Item,
        asset: FileId,
        face: Option<usize>,
    ) -> Result<Item, Refusal> {
        let document = self.palette.files.require(asset)?;
        let material_key = |face| surface_key(face, line_key::MATERIAL.name());
        if document.material().is_some() {
            return item.with(&material_key(face), Some(document.title()));
        }
        let spelling = self.palette.spell(asset);
        let Some(spelling) = spelling.filter(|_| document.path().is_picture()) else {
            refuse!("{} is not a picture or a material", document.path())
        };

        // A material would hide the picture. The other faces keep the brush's.
        let mut item = item.clone();
        if let Some(material) = item.get(line_key::MATERIAL).map(String::from) {
            for other in (0..6).map(Some).filter(|_| face.is_some()) {
                if !item.is_written(&material_key(other)) {
                    item = item.with(&material_key(other), Some(&material))?;
                }
            }
            item = item.with(&material_key(None), None)?;
        }
        if item.is_written(&material_key(face)) {
            item = item.with(&material_key(face), None)?;
        }
        item.with_picture(face, &spelling)
    }

    /// Lays a texture out with `coverage` while the budget allows, and else on the main face only.
    fn sparing(
        &mut self,
        item: &Item,
        coverage: Coverage,
        lay_out: impl Fn(Coverage) -> Result<Item, Refusal>,
    ) -> Result<Item, Refusal> {
        let exact = lay_out(coverage)?;
        if draw_calls(&exact) <= draw_calls(item) {
            return Ok(exact);
        }
        if self.spare_per_face > 0 {
            self.spare_per_face -= 1;
            return Ok(exact);
        }
        self.spared += 1;
        lay_out(Coverage::MainFace)
    }
}
