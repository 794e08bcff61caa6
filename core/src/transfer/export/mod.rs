//! Writes a monster out for three.js, and for the game.

mod baking;
mod engine;
mod engine_glb;
mod engine_losses;
mod glb;
mod provenance;
pub(crate) mod renewing;
mod stamp;
mod web;
mod web_folder;
mod web_glb;
mod web_losses;

pub use engine::to_engine;
pub(super) use engine_glb::PAWN_CLIPS;
pub use web_folder::to_web_folder;
pub use web_losses::web_losses;
