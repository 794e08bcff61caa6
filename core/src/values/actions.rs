//! Sets the script of a def's action.

use crate::base::{FileId, Refusal};
use crate::project::Edit;
use crate::refuse;

/// See [`Def::set_action`](crate::ozls::Def::set_action).
pub fn set_action(
    edit: &mut Edit<'_>,
    file: FileId,
    name: &str,
    script: Option<&str>,
) -> Result<(), Refusal> {
    let document = edit.require(file)?;
    let Some(def) = document.def() else {
        refuse!("{} is not a def", document.path())
    };
    edit.splice(file, def.set_action(document.bytes(), name, script)?)
}
