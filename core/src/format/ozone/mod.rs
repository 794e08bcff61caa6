//! OZONE, the game's world text: one item to a line.

pub(crate) mod flags;
pub(crate) mod item;
pub(crate) mod kinds;
pub mod line_key;
mod line_kind;
mod problems;
mod properties;
pub(crate) mod scan;
mod world;
mod write;
pub(crate) mod zone_names;

pub use item::Item;
pub use kinds::KINDS;
pub use line_kind::{Kind, LineKind};
pub use world::{Entry, World};
