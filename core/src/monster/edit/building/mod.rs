//! Building a body: limbs that are dragged out of it, and ready pieces that are put on it, longer and
//! thicker bones, and colliders that fit.

mod fitting;
mod growing;
mod heads;
mod palette;
mod physique;
mod sketch;
mod stretching;
mod weapons;
mod wings;

pub use growing::Growth;
pub use palette::Piece;
pub use physique::{Physique, Site};
pub use stretching::Segment;
