//! Operations on a monster. Each changes a copy, which `change` then writes back into the text.

mod adding;
mod attaching;
pub(crate) mod building;
pub(crate) mod change;
mod clipboard;
pub(crate) mod clips;
mod cueing;
mod deleting;
mod duplicating;
mod grip;
pub(crate) mod key_moves;
mod keying;
mod landing;
mod mirror;
pub(crate) mod ops;
pub(crate) mod placement;
mod pose_value;
mod poses;
mod posing;
mod reparenting;
mod sliding;
pub(crate) mod swings;
pub(crate) mod symmetry;
pub(crate) mod templates;
mod travel;
pub(crate) mod variants;

pub use adding::Addition;
pub use attaching::attach;
pub use clips::Marks;
pub use placement::{Nudge, Placed};
pub use pose_value::{PoseChannel, PoseValue};
pub use poses::Pose;
pub use posing::Posing;
