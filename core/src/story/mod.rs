//! A mission's story: recipes that write it, and what in it leads to what.

pub(crate) mod conversions;
pub(crate) mod hooks;
pub mod logic;
pub mod recipes;
pub(crate) mod spawns;
