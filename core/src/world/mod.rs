//! What a world's lines come to: shapes, collision, light and costs; and the edits of a world.

pub(crate) mod alignment;
pub(crate) mod animation;
pub(crate) mod arranging;
pub(crate) mod building;
mod bundle;
pub(crate) mod carrying;
pub(crate) mod collision;
pub(crate) mod costs;
pub(crate) mod environment;
pub(crate) mod geometry;
pub(crate) mod grouping;
mod instances;
mod lamps;
pub(crate) mod lighting;
mod line_order;
pub(crate) mod ops;
pub(crate) mod particles;
mod path_nodes;
pub(crate) mod pictures;
pub(crate) mod scenery;
mod shaping;
pub(crate) mod terrain;
pub(crate) mod textures;
pub(crate) mod texturing;
pub(crate) mod wind;
mod zones;
