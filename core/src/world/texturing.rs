//! Which picture the engine puts on each face of a brush, and how often it repeats.

use std::borrow::Cow;

use glam::{Affine2, Vec2, Vec3, vec2};

use super::geometry::Solid;
use super::{costs, ops};
use crate::base::{FileId, Refusal, Target};
use crate::format::Document;
use crate::format::ozone::flags::{GLOW, MASKED, PAN_U, PAN_V};
use crate::format::ozone::item::{Numbers, Slot};
use crate::format::ozone::scan::FACES;
use crate::format::ozone::{Item, line_key};
use crate::project::{Edit, Files};
use crate::refuse;
use crate::schema::folders;
use crate::schema::key::{Key, Number};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Picture {
    Path(String),
    /// The Nth picture of the world's tileset, from 1.
    Slot(usize),
    /// The baked picture of the material with this name.
    Material(String),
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

    /// The engine copies the brush's values to a face where the line first names that face, so the face
    /// misses any that are written after that.
    fn is_copied_to(&self, face: Option<usize>, whole: Slot) -> bool {
        let face = face.map(|face| face as u8);
        let mut kwargs = self.scan.kwargs.iter();
        let first_of_face = kwargs.find(|kwarg| face.is_some() && kwarg.face == face);
        first_of_face.is_none_or(|first| {
            let copied_at = first.token.span().start;
            self.kwargs_of(whole)
                .any(|it| it.token.span().start < copied_at)
        })
    }

    /// The numbers that a face, or the whole brush for `None`, has under `key`.
    fn surface_numbers(&self, face: Option<usize>, key: &str) -> Numbers {
        let Some(whole) = self.slot(key) else {
            return Numbers::from_elem(0.0, 3);
        };
        let own = Slot {
            face: face.map(|face| face as u8),
            ..whole
        };

        let has_own_value = self.winner(own, 0).is_some();
        let is_inherited = !has_own_value && self.is_copied_to(face, whole);
        self.numbers_of(if is_inherited { whole } else { own })
    }

    pub(super) fn surface_number(&self, face: Option<usize>, key: Key<Self, Number>) -> f32 {
        self.surface_numbers(face, key.name())[0]
    }

    /// The face's own spelling of `key`, if the line writes it.
    fn written_face_key(&self, face: Option<usize>, key: &str) -> Option<String> {
        Some(face_key(face?, key)).filter(|key| self.is_written(key))
    }

    /// The flags are read as an integer, since a float cannot hold all their bits.
    fn surface_flags(&self, face: Option<usize>) -> i32 {
        let key = line_key::FLAGS.name();
        if let Some(own_key) = self.written_face_key(face, key) {
            return self.integer(&own_key);
        }
        let inherits_flags = self.surface_numbers(face, key)[0] != 0.0;
        if inherits_flags {
            self.get(line_key::FLAGS)
        } else {
            0
        }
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

        let flags = self.surface_flags(face);
        let number = |key| self.surface_number(face, key);
        let glow = Vec3::from_slice(&self.surface_numbers(face, line_key::GLOW.name()));
        let pan = Vec2::from_slice(&self.surface_numbers(face, "pan"))
            + vec2(number(line_key::PAN_U), number(line_key::PAN_V));

        // These values count only while their flag is set.
        let factor_of = |flag| if flags & flag != 0 { 1.0 } else { 0.0 };
        Finish {
            flags,
            alpha: number(line_key::ALPHA),
            cutoff: number(line_key::CUTOFF) * factor_of(MASKED),
            glow: glow * number(line_key::GLOW_SCALE) * factor_of(GLOW),
            pan: pan * vec2(factor_of(PAN_U), factor_of(PAN_V)),
        }
    }

    /// Whether the game draws the brush as it does a model, with none of a surface's own settings.
    pub fn is_plain_brush(&self) -> bool {
        self.scan.kwargs.is_empty() || costs::draw_calls(self) == 1.0
    }

    /// `face` is that of a [`super::geometry::Polygon`]. `None` for a plain colour.
    pub fn skin(&self, solid: Solid, face: Option<usize>) -> Option<Skin> {
        let face = face.filter(|&face| self.singles_out(face));
        let automatic_slot = match solid {
            Solid::Box { size } if size.z < 1.0 => Some(1),
            Solid::Box { .. } => Some(2),
            Solid::Cylinder { .. } => Some(3),
            Solid::Plane { .. } => Some(1),
            Solid::Sphere { .. } | Solid::Pyramid { .. } => None,
        };
        let picture = self
            .written_picture(face)
            .or(automatic_slot.map(Picture::Slot))?;

        let tiling = self.tiling(solid, face);
        Some(Skin {
            picture,
            repeats: tiling.matrix2 * Vec2::ONE,
            offset: tiling.translation,
        })
    }

    /// From a face's own UV to its picture's, whether that is a texture or a material's.
    pub fn tiling(&self, solid: Solid, face: Option<usize>) -> Affine2 {
        let face = face.filter(|&face| self.singles_out(face));
        let repeats = match solid {
            Solid::Box { size } if size.z < 1.0 => 8.0,
            Solid::Box { .. } => 16.0,
            _ => 1.0,
        };
        if self.scan.kwargs.is_empty() {
            return Affine2::from_scale(Vec2::splat(repeats));
        }

        let number = |key| self.surface_number(face, key);
        let scale = vec2(number(line_key::UV_SCALE_U), number(line_key::UV_SCALE_V));
        let offset = vec2(number(line_key::UV_OFFSET_U), number(line_key::UV_OFFSET_V));
        Affine2::from_translation(offset) * Affine2::from_scale(scale * repeats)
    }

    /// A face's own material wins over the brush's.
    pub(super) fn material_name(&self, face: Option<usize>) -> Option<Cow<'_, str>> {
        let key = line_key::MATERIAL.name();
        if let Some(own_key) = self.written_face_key(face, key) {
            return self.text(&own_key);
        }
        let is_inherited = self.is_copied_to(face, self.slot(key)?);
        self.text(key).filter(|_| is_inherited)
    }

    /// A face's own picture wins over the brush's, and a path over a slot.
    fn written_picture(&self, face: Option<usize>) -> Option<Picture> {
        let path = |key: &str| self.text(key).map(|path| Picture::Path(path.into_owned()));
        let slot = |key: &str| {
            let slot = usize::try_from(self.integer(key)).ok()?;
            (slot > 0).then_some(Picture::Slot(slot))
        };
        let path_key = line_key::TEX.name();
        let slot_key = line_key::TEX_SLOT.name();

        self.written_face_key(face, path_key)
            .and_then(|key| path(&key))
            .or_else(|| slot(&self.written_face_key(face, slot_key)?))
            .or_else(|| path(path_key))
            .or_else(|| slot(slot_key))
            .or_else(|| slot(line_key::SLOT.name()))
    }
}

/// How a line spells `key` for one face of a box.
pub(super) fn face_key(face: usize, key: &str) -> String {
    format!("face{}_{key}", FACES[face])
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
    let path = edit.require(picture)?.path().as_written();
    let Some(id) = target.item else {
        refuse!("point at a brush")
    };
    let item = &ops::entry_of(document, id)?.item;

    let spelled = |key: &str| face.map_or_else(|| key.to_owned(), |face| face_key(face, key));
    let path_key = spelled(line_key::TEX.name());
    let slot_key = spelled(line_key::TEX_SLOT.name());
    if item.slot(&path_key).is_none() {
        refuse!("{} has no texture", item.title());
    }

    let takes_slot = item.slot(line_key::SLOT.name()).is_some();
    let slot = match tileset(edit, document).iter().position(|&it| it == picture) {
        Some(index) if takes_slot => Some((index + 1).to_string()),
        _ => None,
    };
    // The game may not apply `texSlot=` to a whole brush, so that gets the positional slot.
    let painted = match slot {
        Some(slot) if face.is_some() => item.with(&path_key, None)?.with(&slot_key, Some(&slot))?,
        Some(slot) => item
            .with(&path_key, None)?
            .with(&slot_key, None)?
            .with(line_key::SLOT.name(), Some(&slot))?,
        None => item.with(&path_key, Some(path))?,
    };
    ops::replace(edit, target.file, &[(id, painted.into())])
}
