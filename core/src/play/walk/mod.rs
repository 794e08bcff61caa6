//! How a player moves through a world's collision, and where one can get to.

mod body;
mod flood;
mod landings;
mod level;
mod moves;
mod placing;
mod regions;
mod search;
mod spreading;
mod traps;
mod vicinity;
mod way_back;

pub use body::{Body, Controls};
pub use level::Level;
pub use moves::Move;
pub(crate) use search::Warp;
pub use search::{Exploration, Goal, Reach, Search};
pub use traps::{Trap, TrapKind};
pub use way_back::WayBack;
