//! A mission's story: recipes that write it, and what in it leads to what.

pub(crate) mod hooks;
pub mod recipes;
pub(crate) mod spawns;
