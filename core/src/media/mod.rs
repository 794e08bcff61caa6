//! Pictures, models and clips, decoded from bytes.

pub(crate) mod asset;
pub(crate) mod game_loader;
pub(crate) mod model;
pub(crate) mod picture;
pub(crate) mod raster;
pub(crate) mod texture;
pub(crate) mod vertex_clips;
