//! Whether attacks hit, and bouts against a dummy.

mod advance;
pub(crate) mod arena;
pub(crate) mod escape;
mod ranges;
mod reach;
mod sight;

pub use reach::{Dummy, Swing, Touch};
