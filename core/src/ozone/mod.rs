//! OZONE, the game's world text: one item to a line.

pub mod collision;
pub(crate) mod costs;
pub mod flags;
pub mod geometry;
mod item;
mod kinds;
pub mod lighting;
pub mod ops;
mod path_nodes;
pub mod placing;
mod problems;
mod scan;
pub mod scenery;
mod shaping;
pub mod terrain;
pub mod texturing;
mod traps;
mod world;
mod write;
mod zone_names;
mod zones;

pub use item::Item;
pub use kinds::{KINDS, Kind, LineKind};
pub use world::{Entry, World};
