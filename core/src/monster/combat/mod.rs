//! Whether attacks hit, and bouts against a dummy.

pub(crate) mod arena;
mod reach;

pub use reach::{Dummy, Swing, Touch};
