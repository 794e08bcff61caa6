//! Rooms, openings, stairs and the like, made of the plain boxes that the game can draw and collide with.
//!
//! A [`Site`] reads a world once. Each of its builders is a pure function that gives a [`Plan`], so a tool
//! can show one for every position of the pointer, and commit the last.

mod boxes;
mod ladder;
mod measures;
mod opening;
mod plan;
mod reshaping;
mod room;
mod site;
mod stairs;
mod water;
mod works;

pub use measures::Measures;
pub use opening::Spot;
pub use plan::Plan;
pub use site::Site;
pub(crate) use works::spaced;
