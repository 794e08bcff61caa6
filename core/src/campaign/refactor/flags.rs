//! Renaming a world flag.

use super::Rewrites;
use crate::base::Refusal;
use crate::project::index::Symbol;
use crate::project::{Edit, check_writable};
use crate::refuse;

/// Refuses a name that a script could not hold as one bare word.
pub(crate) fn check_flag_name(name: &str) -> Result<(), Refusal> {
    if name.is_empty() {
        refuse!("a flag needs a name");
    }
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-.".contains(letter);
    if let Some(bad) = name.chars().find(|&letter| !is_plain(letter)) {
        refuse!("a flag's name cannot hold {bad:?}");
    }
    Ok(())
}

pub(super) fn rename(edit: &mut Edit<'_>, flag: &Symbol, new: &str) -> Result<(), Refusal> {
    if new == flag.name {
        return Ok(());
    }
    check_flag_name(new)?;
    if let Some(other) = Symbol::world_flag(edit, new) {
        let path = edit.require(other.target.file)?.path();
        refuse!("{path} has a world flag `{new}` already");
    }

    let mut rewrites = Rewrites::default();
    for (user, reference) in flag.uses(edit) {
        // A script that kept the old name would no longer hear from the others.
        check_writable(edit.require(user)?.path())?;
        rewrites.add(edit, user, reference, new);
    }
    rewrites.apply(edit)
}
