//! Which picture the engine puts on each face of a brush, and how often it repeats.

use glam::{Vec2, Vec3, vec2};

use super::geometry::Solid;
use super::ops;
use crate::base::{FileId, Refusal, Target};
use crate::format::Document;
use crate::format::ozone::flags::{GLOW, MASKED, PAN_U, PAN_V};
use crate::format::ozone::item::{Numbers, Slot};
use crate::format::ozone::scan::FACES;
use crate::format::ozone::{Item, line_key};
use crate::project::{Edit, Files};
use crate::refuse;
use crate::schema::folders;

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

/// How a face takes the light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finish {
    pub flags: i32,
    pub alpha: f32,
    /// 0 unless it is masked.
    pub cutoff: f32,
    /// Light of its own, from 0 to 1.
    pub glow: Vec3,
    /// In repeats a second.
    pub pan: Vec2,
}

impl Item {
    /// Whether the face has values of its own.
    pub fn singles_out(&self, face: usize) -> bool {
        self.scan
            .kwargs
            .iter()
            .any(|kwarg| kwarg.face == Some(face as u8))
    }

    /// A face copies the brush's values where it is first named, so it misses those after that.
    fn surface_numbers(&self, face: Option<usize>, key: &str) -> Numbers {
        let Some(whole) = self.slot(key) else {
            return Numbers::from_elem(0.0, 3);
        };
        let own = Slot {
            face: face.map(|face| face as u8),
            ..whole
        };
        let named_at = self
            .scan
            .kwargs
            .iter()
            .find(|kwarg| face.is_some() && kwarg.face == own.face);
        let is_copied = named_at.is_none_or(|first| {
            self.kwargs_of(whole)
                .any(|it| it.token.span().start < first.token.span().start)
        });
        self.numbers_of(if self.winner(own, 0).is_none() && is_copied {
            whole
        } else {
            own
        })
    }

    pub fn finish(&self, face: Option<usize>) -> Finish {
        if self.scan.kwargs.is_empty() {
            return Finish {
                flags: 0,
                alpha: 1.0,
                cutoff: 0.0,
                glow: Vec3::ZERO,
                pan: Vec2::ZERO,
            };
        }
        let numbers = |key| self.surface_numbers(face, key);
        let own_flags = face.map(|face| format!("face{}_flags", FACES[face]));
        // Read as an integer, since a float cannot hold all the bits.
        let flags = match own_flags.filter(|key| self.is_written(key)) {
            Some(key) => self.integer(&key),
            None if numbers("flags")[0] == 0.0 => 0,
            None => self.get(line_key::FLAGS),
        };
        let gate = |bit| f32::from(flags & bit != 0);
        Finish {
            flags,
            alpha: numbers("alpha")[0],
            cutoff: numbers("cutoff")[0] * gate(MASKED),
            glow: Vec3::from_slice(&numbers("glow")) * numbers("glowScale")[0] * gate(GLOW),
            pan: (Vec2::from_slice(&numbers("pan")) + vec2(numbers("panU")[0], numbers("panV")[0]))
                * vec2(gate(PAN_U), gate(PAN_V)),
        }
    }

    /// `face` is that of a [`super::geometry::Polygon`]. `None` for a plain colour.
    pub fn skin(&self, solid: Solid, face: Option<usize>) -> Option<Skin> {
        let face = face.filter(|&face| self.singles_out(face));
        let of_face = |key: &str| {
            face.map(|face| format!("face{}_{key}", FACES[face]))
                .filter(|key| self.is_written(key))
        };
        let path = |key: &str| self.text(key).map(|path| Picture::Path(path.into_owned()));
        let slot = |key: &str| {
            usize::try_from(self.integer(key))
                .ok()
                .filter(|&slot| slot > 0)
                .map(Picture::Slot)
        };
        let (automatic, repeats) = match solid {
            Solid::Box { size } if size.z < 1.0 => (Some(1), 8.0),
            Solid::Box { .. } => (Some(2), 16.0),
            Solid::Cylinder { .. } => (Some(3), 1.0),
            Solid::Plane { .. } => (Some(1), 1.0),
            Solid::Sphere { .. } | Solid::Pyramid { .. } => (None, 1.0),
        };
        let picture = (of_face("tex")
            .and_then(|key| path(&key))
            .or_else(|| slot(&of_face("texSlot")?)))
        .or_else(|| {
            path("tex")
                .or_else(|| slot("texSlot"))
                .or_else(|| slot("slot"))
        })
        .or(automatic.map(Picture::Slot))?;
        let pair = |keys: [&str; 2]| Vec2::from(keys.map(|key| self.surface_numbers(face, key)[0]));
        Some(Skin {
            picture,
            repeats: pair(["uvScaleU", "uvScaleV"]) * repeats,
            offset: pair(["uvOffsetU", "uvOffsetV"]),
        })
    }
}

/// The world's tileset, in slot order.
pub fn tileset(files: &Files, world: &Document) -> Vec<FileId> {
    let folder = format!("{}/{}/", world.path().folder(), folders::TILESET);
    let is_tile = |tile: &Document| {
        tile.path().has_extension(".png") && tile.path().folder().len() + 1 == folder.len()
    };
    files
        .under(&folder)
        .filter(|(_, tile)| is_tile(tile))
        .map(|(file, _)| file)
        .collect()
}

/// Puts a picture on a brush, on one face of a box, or on anything else that has a texture.
pub fn paint(
    edit: &mut Edit<'_>,
    target: Target,
    face: Option<usize>,
    picture: FileId,
) -> Result<(), Refusal> {
    let document = edit.require(target.file)?;
    let path = edit.require(picture)?.path().as_str();
    let Some(id) = target.item else {
        refuse!("point at a brush")
    };
    let item = &ops::entry_of(document, id)?.item;
    let prefix = face.map_or(String::new(), |face| format!("face{}_", FACES[face]));
    let [path_key, slot_key] = ["tex", "texSlot"].map(|key| format!("{prefix}{key}"));
    if item.slot(&path_key).is_none() {
        refuse!("{} has no texture", item.title());
    }
    let slot = tileset(edit, document)
        .iter()
        .position(|&tile| tile == picture)
        .map(|at| (at + 1).to_string());
    // The game may not apply `texSlot=` to a whole brush, so that gets the positional slot.
    let painted = match slot.filter(|_| item.slot("slot").is_some()) {
        Some(slot) if face.is_some() => item.with(&path_key, None)?.with(&slot_key, Some(&slot))?,
        Some(slot) => item
            .with(&path_key, None)?
            .with(&slot_key, None)?
            .with(line_key::SLOT.name(), Some(&slot))?,
        None => item.with(&path_key, Some(path))?,
    };
    ops::replace(edit, target.file, &[(id, painted.into())])
}
