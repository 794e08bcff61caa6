//! Puts one picture or material in the place of another, wherever a world shows it.

use std::collections::HashMap;
use std::sync::Arc;

use super::ops;
use super::painter::{Painter, Treated, is_material};
use super::pictures::{Palette, are_copies, surface_key};
use super::texturing::Picture;
use crate::base::{FileId, ItemId, Refusal};
use crate::format::Document;
use crate::format::ozone::{Item, line_key};
use crate::project::{Edit, Files};
use crate::refuse;

/// Finds the surfaces that show one asset. Each world has its own tiles, so a copy of it counts too.
struct Finder {
    wanted: FileId,
    known: HashMap<Picture, bool>,
}

impl Finder {
    fn of(wanted: FileId) -> Self {
        Self {
            wanted,
            known: HashMap::new(),
        }
    }

    fn surfaces(&mut self, palette: &Palette<'_>, item: &Item) -> Vec<Option<usize>> {
        let mut surfaces: Vec<_> = item.surfaces().collect();
        surfaces.retain(|&face| {
            let picture = match item.text(&surface_key(face, line_key::MATERIAL.name())) {
                Some(name) => Some(Picture::Material(name.into())),
                None => item.own_picture(face),
            };
            picture.is_some_and(|picture| self.is_wanted(palette, picture))
        });
        surfaces
    }

    fn is_wanted(&mut self, palette: &Palette<'_>, picture: Picture) -> bool {
        *self.known.entry(picture).or_insert_with_key(|picture| {
            let file = palette.file_of(picture);
            file.is_some_and(|file| are_copies(palette.files, file, self.wanted))
        })
    }
}

/// The lines of `world` that show the picture or material, on any face.
pub fn showing(files: &Files, world: &Document, asset: FileId) -> Vec<ItemId> {
    let palette = Palette::of(files, world);
    let mut finder = Finder::of(asset);
    let entries = world.world().into_iter().flat_map(|it| it.entries());
    entries
        .filter(|entry| !finder.surfaces(&palette, &entry.item).is_empty())
        .map(|entry| entry.id)
        .collect()
}

/// What changes in each world that has anything to replace.
#[derive(Clone, Debug, Default)]
pub struct Replacement {
    pub worlds: Vec<(FileId, Treated)>,
}

impl Replacement {
    /// In the world `only`, or else in all. Sizes and offsets stay as they are.
    pub fn of(
        files: &Files,
        old: FileId,
        new: FileId,
        only: Option<FileId>,
    ) -> Result<Self, Refusal> {
        if old == new {
            refuse!("choose another texture to put in its place");
        }
        let mut worlds = Vec::new();
        for (file, document) in files.iter() {
            if let Some(world) = document.world()
                && only.is_none_or(|only| only == file)
            {
                let mut painter = Painter::of(files, document);
                let mut finder = Finder::of(old);
                let mut lines = Vec::new();
                for entry in world.entries() {
                    let surfaces = finder.surfaces(&painter.palette, &entry.item);
                    let has_no_material = || entry.item.slot(line_key::MATERIAL.name()).is_none();
                    if surfaces.is_empty() || is_material(files, new) && has_no_material() {
                        continue;
                    }
                    let mut item = Item::clone(&entry.item);
                    for face in surfaces {
                        item = painter.coated(&item, new, face)?;
                    }
                    lines.push((entry.id, Arc::new(item)));
                }
                if !lines.is_empty() {
                    worlds.push((file, painter.finish(lines)));
                }
            }
        }
        Ok(Self { worlds })
    }

    pub fn line_count(&self) -> usize {
        self.worlds.iter().map(|(_, it)| it.lines.len()).sum()
    }

    pub fn commit(&self, edit: &mut Edit<'_>) -> Result<(), Refusal> {
        for (file, treated) in &self.worlds {
            ops::replace(edit, *file, &treated.lines)?;
        }
        Ok(())
    }
}
