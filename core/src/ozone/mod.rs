//! OZONE, the game's world text: one item to a line.

pub mod geometry;
mod item;
mod kinds;
pub mod ops;
mod problems;
mod scan;
mod world;
mod write;

pub use item::Item;
pub use kinds::{KINDS, Kind, LineKind};
pub use world::{Entry, World};
