//! Makes monsters of models and NPC types, and writes them out again.

pub(crate) mod export;
pub(crate) mod import;
