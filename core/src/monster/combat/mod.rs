//! Whether attacks hit, and bouts against a dummy.

mod advance;
mod aiming;
pub(crate) mod arena;
pub(crate) mod escape;
mod flight;
mod ranges;
mod reach;
mod sight;
mod swing;
mod touch;

pub use flight::Flight;
pub use swing::Swing;
pub use touch::{Dummy, Touch};
