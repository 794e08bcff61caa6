//! The World workspace's own panels.

mod budgets;
mod commands;
mod gestures;
mod guides;
mod looks;
mod outliner;
mod overlay;
mod pointer;
mod stage;
mod textures;
mod tools;
mod viewport;

pub use budgets::Budgets;
pub use outliner::Outliner;
pub use viewport::WorldViewport;
