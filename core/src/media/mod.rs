//! Pictures and models, decoded from bytes.

pub(crate) mod asset;
pub(crate) mod model;
pub(crate) mod picture;
