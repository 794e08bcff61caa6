//! Scripts as a level designer meets them: on the lines of a world, and at places in it.

pub(crate) mod binding;
pub(crate) mod places;
pub(crate) mod runners;
pub(crate) mod statements;
