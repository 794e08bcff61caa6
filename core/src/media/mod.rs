//! Pictures, models and clips, decoded from bytes.

pub(crate) mod asset;
pub(crate) mod model;
pub(crate) mod picture;
pub(crate) mod vertex_clips;
