//! The keys and values of any target in any format, as the inspector and the command line see them.

pub(crate) mod actions;
pub(crate) mod alike;
pub(crate) mod inspect;
mod many_keys;
pub(crate) mod preview;
pub(crate) mod properties;
