//! Operations on a monster. Each changes a copy, which `change` then writes back into the text.

pub(crate) mod change;
mod clipboard;
pub(crate) mod clips;
mod keying;
mod mirror;
mod ops;
pub(crate) mod placement;
mod reparenting;
pub(crate) mod templates;

pub use clips::Marks;
pub use keying::Pose;
pub use ops::Addition;
pub use placement::{Nudge, Placed};
