//! A monster's meshes at each tier, from its parts, its model and its attachments.

mod attached;
pub(crate) mod distant;
pub(crate) mod limbs;
pub(crate) mod linking;
mod merging;
pub(crate) mod outline;
pub(crate) mod popping;
mod portrait;
mod shapes;
mod silhouette;
mod simplify;
mod tiers;
mod welded;

pub use tiers::{Body, BodyMesh, Lods};
