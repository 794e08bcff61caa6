//! OZONE, the game's world text: one item to a line.

pub mod collision;
mod costs;
pub mod flags;
pub mod geometry;
mod item;
mod kinds;
pub mod ops;
pub mod placing;
mod problems;
mod scan;
mod shaping;
pub mod texturing;
mod traps;
mod world;
mod write;

pub use item::Item;
pub use kinds::{KINDS, Kind, LineKind};
pub use world::{Entry, World};
