//! Writes a changed monster back into its text.

use std::sync::Arc;

use super::variants;
use crate::base::merge::splices_between;
use crate::base::{FileId, Refusal, Target};
use crate::format::monster::{Element, Monster, validate};
use crate::project::Edit;
use crate::refuse;

/// Makes `file` read as `new`, changing as little of its text as it can.
pub fn replace(edit: &mut Edit<'_>, file: FileId, new: &Monster) -> Result<(), Refusal> {
    let document = edit.require(file)?;
    let Some(old) = document.monster() else {
        refuse!("{} is not a monster", document.path())
    };
    if **old.current()? == *new {
        return Ok(());
    }
    if let Some(flaw) = validate::limits(new).into_iter().next() {
        return Err(Refusal(flaw.message));
    }
    let mut new = new.clone();
    new.settle_kind();
    let bytes = document.bytes();
    let splices = match old.variant() {
        Some(variant) => {
            let text = variant.text_for(bytes, old.current()?, &new, variant.linked_base()?)?;
            splices_between(bytes, &text)
        }
        None => old.splices_to(bytes, &new)?,
    };

    let of_variants = variants::follow_renames(edit, file, old.current()?, &new)?;
    edit.splice(file, splices)?;
    for (variant, splices) in of_variants {
        edit.splice(variant, splices)?;
    }
    Ok(())
}

/// Runs an operation on the monster in `file`, and selects the element that it returns.
/// Refuses one that would add an error.
pub fn change(
    edit: &mut Edit<'_>,
    file: FileId,
    operation: impl FnOnce(&mut Monster) -> Result<Option<Element>, Refusal>,
) -> Result<(), Refusal> {
    let document = edit.require(file)?.clone();
    let Some(old) = document.monster() else {
        refuse!("{} is not a monster", document.path())
    };
    let mut new = Arc::unwrap_or_clone(old.current()?.linked(edit, &document));
    let made = operation(&mut new)?;
    old.current()?.admits(&new)?;
    replace(edit, file, &new)?;
    if let Some(item) = made.and_then(|element| edit.get(file)?.monster()?.item(element)) {
        edit.select([Target::item(file, item)]);
    }
    Ok(())
}
