//! The pictures that a line names, by slot or by path, and how a world spells a picture.

use std::collections::HashMap;

use super::texturing::{Picture, face_key, tileset};
use crate::base::{FileId, Refusal};
use crate::format::Document;
use crate::format::ozone::flags::UNDRAWN;
use crate::format::ozone::{Item, line_key};
use crate::project::Files;

/// The ways in which a line of one world can name a picture.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Spelling {
    /// From 1, if the world's tileset has it.
    pub slot: Option<usize>,
    pub path: String,
}

/// A world's tileset, with the project around it.
pub(crate) struct Palette<'a> {
    pub files: &'a Files,
    pub world: &'a Document,
    pub tiles: Vec<FileId>,
    /// Comparing pictures reads them, so each is looked up once.
    spelled: HashMap<FileId, Spelling>,
}

impl<'a> Palette<'a> {
    pub fn of(files: &'a Files, world: &'a Document) -> Self {
        Self {
            files,
            world,
            tiles: tileset(files, world),
            spelled: HashMap::new(),
        }
    }

    pub fn file_of(&self, picture: &Picture) -> Option<FileId> {
        match picture {
            Picture::Slot(slot) => self.tiles.get(slot.checked_sub(1)?).copied(),
            Picture::Path(path) => self.files.find_asset(self.world, path),
            Picture::Material(name) => Some(self.files.material(name)?.file),
        }
    }

    /// A tile that is a copy of the picture stands for it, so that a world leans on no other.
    pub fn spell(&mut self, picture: FileId) -> Option<Spelling> {
        if let Some(known) = self.spelled.get(&picture) {
            return Some(known.clone());
        }
        let tiles = || self.tiles.iter();
        let index = tiles()
            .position(|&tile| tile == picture)
            .or_else(|| tiles().position(|&tile| are_copies(self.files, tile, picture)));
        let file = index.map_or(picture, |index| self.tiles[index]);
        let spelling = Spelling {
            slot: index.map(|index| index + 1),
            path: self.files.get(file)?.path().as_written().to_owned(),
        };
        self.spelled.insert(picture, spelling.clone());
        Some(spelling)
    }
}

/// How a line of `world` names a picture or a material.
pub fn picture_for(files: &Files, world: &Document, asset: FileId) -> Option<Picture> {
    let document = files.get(asset)?;
    if document.material().is_some() {
        return Some(Picture::Material(document.title().to_owned()));
    }
    let Spelling { slot, path } = Palette::of(files, world).spell(asset)?;
    Some(slot.map_or(Picture::Path(path), Picture::Slot))
}

/// Whether the two files hold the same bytes.
pub(crate) fn are_copies(files: &Files, one: FileId, other: FileId) -> bool {
    let has_same_bytes = || match (files.read(one), files.read(other)) {
        (Ok(one), Ok(other)) => one == other,
        _ => false,
    };
    one == other || files.size(one) == files.size(other) && has_same_bytes()
}

/// `key` for one face of a box, or for the whole line.
pub(super) fn surface_key(face: Option<usize>, key: &str) -> String {
    face.map_or_else(|| key.to_owned(), |face| face_key(face, key))
}

impl Item {
    /// The picture that the whole line, or one face by itself, asks for. A brush's may be automatic.
    pub(crate) fn own_picture(&self, face: Option<usize>) -> Option<Picture> {
        let path = self.text(&surface_key(face, line_key::TEX.name()));
        if let Some(path) = path {
            return Some(Picture::Path(path.into_owned()));
        }
        let solid = self.brush()?.solid;
        if face.is_some() {
            let slot = self.integer(&surface_key(face, line_key::TEX_SLOT.name()));
            let slot = usize::try_from(slot).ok().filter(|&slot| slot > 0);
            return slot.map(Picture::Slot);
        }

        let is_automatic = self.get(line_key::SLOT) <= 0 && self.get(line_key::TEX_SLOT) <= 0;
        if is_automatic && self.get(line_key::FLAGS) & UNDRAWN != 0 {
            return None;
        }
        Some(self.skin(solid, None)?.picture)
    }

    /// The whole line, and then each face that has values of its own.
    pub(crate) fn surfaces(&self) -> impl Iterator<Item = Option<usize>> {
        let faces = (0..6).filter(|&face| self.singles_out(face));
        std::iter::once(None).chain(faces.map(Some))
    }

    pub(crate) fn with_picture(&self, face: Option<usize>, to: &Spelling) -> Result<Self, Refusal> {
        let path_key = surface_key(face, line_key::TEX.name());
        let slot_key = surface_key(face, line_key::TEX_SLOT.name());
        let positional = line_key::SLOT.name();
        if self.brush().is_none() {
            return self.with(&path_key, Some(&to.path));
        }

        // The game may not apply `texSlot=` to a whole brush, so that gets the positional slot or a path.
        let has_positional = face.is_none() && self.slot(positional).is_some();
        match to.slot.map(|slot| slot.to_string()) {
            Some(slot) if face.is_some() => {
                self.with(&slot_key, Some(&slot))?.with(&path_key, None)
            }
            Some(slot) if has_positional => self
                .with(&path_key, None)?
                .with(&slot_key, None)?
                .with(positional, Some(&slot)),
            _ => {
                let item = self.with(&path_key, Some(&to.path))?;
                let item = item.with(&slot_key, None)?;
                if has_positional {
                    item.with(positional, None)
                } else {
                    Ok(item)
                }
            }
        }
    }

    /// With each slot that it uses, written or automatic, named as `respell` says. `None` leaves one alone.
    pub(crate) fn with_slots_respelled(
        &self,
        mut respell: impl FnMut(usize) -> Option<Spelling>,
    ) -> Result<Self, Refusal> {
        let mut item = self.clone();
        for face in self.surfaces() {
            if let Some(Picture::Slot(slot)) = self.own_picture(face)
                && let Some(spelling) = respell(slot)
                && spelling.slot != Some(slot)
            {
                item = item.with_picture(face, &spelling)?;
            }
        }
        Ok(item)
    }
}
