//! Documents, formats, checks and monsters. The text is the document: everything here is either a
//! view read from bytes or an [`Edit`] of them.

// The layers, from the lowest up. Each imports only from those before it; `tests/layers.rs` sees to that.
mod base;

mod schema;

mod media;

mod format;

mod project;

mod world;

pub mod monster;

mod values;

pub mod campaign;

mod transfer;

pub mod play;

pub mod story;

pub mod check;

mod public;

pub use public::*;
