//! Puts a picture or a material on a world's line.

use crate::base::{FileId, Refusal, Target};
use crate::project::Edit;
use crate::refuse;
use crate::world::ops;
use crate::world::painter::{Paint, Treatment, treat};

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
    let treatment = Treatment::Paint(Paint::of(asset), face);
    let treated = treat(edit, target.file, &[id], treatment)?;
    ops::replace(edit, target.file, &treated.lines)
}
