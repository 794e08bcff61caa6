//! How a player moves through a world's collision, and where one can get to.

mod body;
mod chart;
mod course;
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
pub(crate) use chart::Chart;
pub(crate) use course::{Crossing, Sensor, Stance, Trace, Wiring};
pub(crate) use flood::End;
pub use level::Level;
pub use moves::Move;
pub(crate) use search::CELLS;
pub use search::{Exploration, Goal, Reach, Search};
pub use traps::{Trap, TrapKind};
pub use way_back::WayBack;
