//! The World workspace's own panels.

mod assets;
mod budgets;
mod cameras;
mod commands;
mod encounter;
mod first_person;
mod gestures;
mod guides;
mod handles;
mod held_asset;
mod live_checks;
mod looks;
mod outliner;
mod overlay;
mod pointer;
mod routes;
mod scenery;
mod stage;
mod tools;
mod viewport;

pub use assets::Assets;
pub use budgets::Budgets;
pub use encounter::Encounter;
pub use outliner::Outliner;
pub use viewport::WorldViewport;
