//! A world in the viewport. Rays, boxes and points here are in the file's space, with Z up.

mod collision;
mod drags;
mod figures;
mod props;
mod scene;
mod sprites;
mod surfaces;
mod terrain;

pub use collision::Collision;
pub use drags::{DrawBox, Face, Move, Resize, Slide, Turn};
pub use scene::{Actor, Cast, Hidden, Hit, Marker, Scene};
pub use sprites::flare_batch;
