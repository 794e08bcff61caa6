//! Which picture the engine puts on each face of a brush, and how often it repeats.

use std::collections::BTreeSet;

use glam::Vec2;

use super::geometry::Solid;
use super::scan::FACES;
use super::{Item, World};
use crate::{Document, FileId, Files};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Picture {
    Path(String),
    /// The Nth picture of the world's tileset, from 1.
    Slot(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Skin {
    pub picture: Picture,
    pub repeats: Vec2,
    pub offset: Vec2,
}

impl Item {
    /// `face` is that of a [`super::geometry::Polygon`]. `None` for a plain colour.
    pub fn skin(&self, solid: Solid, face: Option<usize>) -> Option<Skin> {
        let face = face.filter(|&face| self.scan.kwargs.iter().any(|kwarg| kwarg.face == Some(face as u8)));
        let of_face = |key: &str| {
            face.map(|face| format!("face{}_{key}", FACES[face])).filter(|key| self.is_written(key))
        };
        let path = |key: &str| self.text(key).map(|path| Picture::Path(path.into_owned()));
        let slot =
            |key: &str| usize::try_from(self.integer(key)).ok().filter(|&slot| slot > 0).map(Picture::Slot);
        let (automatic, repeats) = match solid {
            Solid::Box { size } if size.z < 1.0 => (Some(1), 8.0),
            Solid::Box { .. } => (Some(2), 16.0),
            Solid::Cylinder { .. } => (Some(3), 1.0),
            Solid::Plane { .. } => (Some(1), 1.0),
            Solid::Sphere { .. } | Solid::Pyramid { .. } => (None, 1.0),
        };
        let picture = (of_face("tex").and_then(|key| path(&key)).or_else(|| slot(&of_face("texSlot")?)))
            .or_else(|| path("tex").or_else(|| slot("texSlot")).or_else(|| slot("slot")))
            .or(automatic.map(Picture::Slot))?;
        let pair =
            |keys: [&str; 2]| Vec2::from(keys.map(|key| self.number(of_face(key).as_deref().unwrap_or(key))));
        Some(Skin {
            picture,
            repeats: pair(["uvScaleU", "uvScaleV"]) * repeats,
            offset: pair(["uvOffsetU", "uvOffsetV"]),
        })
    }
}

/// The world's tileset, in slot order.
pub fn tileset(files: &Files, world: &Document) -> Vec<FileId> {
    let folder = format!("{}/oztex/tileset/", world.path().folder());
    let is_tile =
        |tile: &Document| tile.path().has_extension(".png") && tile.path().folder().len() + 1 == folder.len();
    files.under(&folder).filter(|(_, tile)| is_tile(tile)).map(|(file, _)| file).collect()
}

/// Each picture that the world's brushes can show and that the project has.
pub fn pictures(files: &Files, document: &Document, world: &World) -> Vec<(Picture, FileId)> {
    let brushes =
        world.entries().iter().filter(|entry| entry.item.schema().is_some_and(|schema| schema.is_brush()));
    let paths: BTreeSet<_> = brushes
        .flat_map(|entry| {
            let written = entry.item.scan.kwargs.iter().filter(|kwarg| kwarg.field.field.key == "tex");
            written.filter_map(|kwarg| match kwarg.face {
                Some(face) => entry.item.text(&format!("face{}_tex", FACES[usize::from(face)])),
                None => entry.item.text("tex"),
            })
        })
        .collect();
    let find =
        |path: &str| files.find(path).or_else(|| files.find(&format!("{}/{path}", document.path().folder())));
    let slots = (1..).map(Picture::Slot).zip(tileset(files, document));
    slots
        .chain(paths.into_iter().filter_map(|path| Some((Picture::Path(path.to_string()), find(&path)?))))
        .collect()
}
