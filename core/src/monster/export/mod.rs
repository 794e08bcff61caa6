//! Writes a monster out for three.js, and for the game.

mod engine;
mod glb;
mod web;

pub(super) use engine::PAWN_CLIPS;
pub use engine::{pawn_of, to_engine};
pub use web::to_web_folder;
