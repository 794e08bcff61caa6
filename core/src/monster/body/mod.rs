//! A monster's meshes at each tier, from its parts, its model and its attachments.

mod attached;
pub(crate) mod limbs;
pub(crate) mod linking;
pub(crate) mod outline;
mod portrait;
mod shapes;
mod simplify;
mod tiers;

pub use tiers::{Body, BodyMesh, Lods};
