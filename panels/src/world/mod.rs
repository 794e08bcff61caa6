//! The World workspace's own panels.

mod arrival;
mod assets;
mod budgets;
mod cameras;
mod commands;
mod comparison;
mod context_menu;
mod encounter;
mod first_person;
mod gestures;
mod guides;
mod handles;
mod held_asset;
mod hiding;
mod lights;
mod live_checks;
mod looks;
mod outliner;
mod overlay;
mod pane;
mod pointer;
mod routes;
mod scenery;
mod stage;
mod steering;
mod tools;
mod viewport;

pub use assets::Assets;
pub use budgets::Budgets;
pub use cameras::Cameras;
pub use outliner::Outliner;
pub use tools::Tools;
pub use viewport::WorldViewport;
