//! The rules of games, sectors, missions and objectives.

pub(crate) mod chain;
pub(crate) mod hierarchy;
pub(crate) mod missions;
pub(crate) mod objectives;
