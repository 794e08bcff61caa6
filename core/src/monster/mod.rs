//! What a monster does: its body, its motion, its fights, and the edits of it.

pub(crate) mod animate;
pub(crate) mod body;
pub(crate) mod combat;
pub(crate) mod edit;
pub(crate) mod frames;
pub(crate) mod generate;

pub use edit::change::{change, replace};

// The one import from above: the paths that programs outside know these by.
pub use crate::public::of_monster::*;
