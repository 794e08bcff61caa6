//! What a world's lines come to: shapes, collision, light and costs; and the edits of a world.

pub(crate) mod collision;
pub(crate) mod costs;
pub(crate) mod geometry;
pub(crate) mod lighting;
pub(crate) mod ops;
mod path_nodes;
pub(crate) mod scenery;
mod shaping;
pub(crate) mod terrain;
pub(crate) mod texturing;
mod zones;
