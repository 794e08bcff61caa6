//! The World workspace's own panels.

mod gestures;
mod looks;
mod outliner;
mod overlay;
mod viewport;

pub use outliner::Outliner;
pub use viewport::WorldViewport;
