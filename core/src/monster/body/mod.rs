//! A monster's meshes at each tier, from its parts and its model.

pub(crate) mod linking;
mod shapes;
mod simplify;
mod tiers;

pub use tiers::{Body, BodyMesh, Lods};
