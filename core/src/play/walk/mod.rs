//! How a player moves through a world's collision, and where one can get to.

mod body;
mod level;
mod search;

pub use body::{Body, Controls};
pub use level::Level;
pub use search::{Exploration, Goal, Move, Reach, Search, WayBack};
