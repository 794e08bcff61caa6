//! Puts a picture or a material on a world's line.

use crate::base::{FileId, Refusal, Target};
use crate::format::ozone::line_key;
use crate::format::ozone::scan::FACES;
use crate::project::Edit;
use crate::refuse;
use crate::values::properties;
use crate::world::{ops, texturing};

/// `asset` is a picture or a material. `face` is one of a box's, or `None` for the whole line.
pub fn paint(
    edit: &mut Edit<'_>,
    target: Target,
    face: Option<usize>,
    asset: FileId,
) -> Result<(), Refusal> {
    let Some(id) = target.item else {
        refuse!("point at a brush")
    };
    let world = edit.require(target.file)?.clone();
    let item = &ops::entry_of(&world, id)?.item;
    let key = match face.and_then(|face| FACES.get(face)) {
        Some(face) => format!("face{face}_{}", line_key::MATERIAL.name()),
        None => line_key::MATERIAL.name().to_owned(),
    };

    let asset_document = edit.require(asset)?.clone();
    if asset_document.material().is_none() {
        // A material would hide the picture.
        if item.is_written(&key) {
            properties::set(edit, target, &key, None)?;
        }
        return texturing::paint(edit, target, face, asset);
    }
    if item.slot(&key).is_none() {
        refuse!("{} has no material", item.title());
    }
    properties::set(edit, target, &key, Some(asset_document.title()))
}
