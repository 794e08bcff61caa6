//! How a player moves through a world's collision, and where one can get to.

mod body;
mod level;
mod moves;
mod search;
mod way_back;

pub use body::{Body, Controls};
pub use level::Level;
pub use moves::Move;
pub use search::{Exploration, Goal, Reach, Search};
pub use way_back::WayBack;
