//! The rules of worlds.

pub(crate) mod arrivals;
mod brush_traps;
mod brushes;
pub(crate) mod contents;
mod entity_traps;
mod headroom;
mod passage;
pub(crate) mod space;
pub(crate) mod spawns;
mod survey;
mod suspects;
mod traps;
mod twins;
