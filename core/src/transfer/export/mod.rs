//! Writes a monster out for three.js, and for the game.

mod baking;
mod engine;
mod glb;
mod provenance;
mod web;
mod web_folder;

pub(super) use engine::PAWN_CLIPS;
pub use engine::to_engine;
pub use web_folder::to_web_folder;
