//! OZONE, the game's world text: one item to a line.

pub(crate) mod flags;
mod groups;
mod headings;
pub(crate) mod item;
pub(crate) mod kinds;
mod layout;
pub mod line_key;
mod line_kind;
pub(crate) mod markers;
mod problems;
mod properties;
mod revisions;
pub(crate) mod scan;
mod world;
mod write;
pub(crate) mod zone_names;

pub use groups::{Group, Unit};
pub use headings::Heading;
pub use item::Item;
pub use kinds::KINDS;
pub use line_kind::{Kind, LineKind};
pub use markers::{Instance, Opening};
pub(crate) use revisions::Memory;
pub use revisions::{Changes, Snapshot};
pub use world::{Entry, World};
