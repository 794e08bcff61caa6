//! Whether attacks hit, and bouts against a dummy.

pub(crate) mod arena;
mod reach;
mod sight;

pub use reach::{Dummy, Swing, Touch};
