//! The rules of worlds.

pub(crate) mod contents;
mod passage;
pub(crate) mod space;
pub(crate) mod spawns;
mod traps;
