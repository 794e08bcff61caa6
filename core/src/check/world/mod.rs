//! The rules of worlds.

pub(crate) mod arrivals;
mod brush_traps;
pub(crate) mod contents;
mod entity_traps;
mod passage;
pub(crate) mod space;
pub(crate) mod spawns;
mod traps;
mod twins;
