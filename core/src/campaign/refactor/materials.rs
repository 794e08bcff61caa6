//! A material's hash covers its name and its paths, and yet its pictures do not depend on those.

use crate::base::text::Splice;
use crate::base::{FileId, Refusal};
use crate::project::Edit;

/// Makes a change that leaves a material's pictures right. If its hash was current, it stays so.
pub(super) fn keeping_hash_current(
    edit: &mut Edit<'_>,
    file: FileId,
    change: impl FnOnce(&mut Edit<'_>) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let before = edit.require(file)?;
    let was_current = before
        .material()
        .is_some_and(|material| material.has_current_hash(before.path()));
    change(edit)?;

    let after = edit.require(file)?.clone();
    if was_current
        && let Some(material) = after.material()
        && let Some(written) = &material.hash
        && !material.has_current_hash(after.path())
    {
        let hash = material.hash_as(material.name(after.path()));
        edit.splice(file, vec![Splice::replace(written.span.clone(), hash)])?;
    }
    Ok(())
}
