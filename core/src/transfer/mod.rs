//! Makes monsters of models and NPC types, and writes them out again.

pub(crate) mod borrow;
pub(crate) mod export;
pub(crate) mod import;
