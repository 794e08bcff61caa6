//! `.ozls`, the game's entity definitions: one def to a file.

mod actions;
mod cursor;
mod def;
pub mod def_key;
pub(crate) mod goal;
mod opcode;
mod parse;
mod schema;
mod script;
mod script_problems;
mod signature;
mod spelling;
mod stats;
mod topic;
pub(crate) mod weapon;
mod write;

pub(crate) use actions::braces_are_paired;
pub use def::{Action, Def};
pub(crate) use def::{Block, Entry, Reading};
pub use goal::Goal;
pub(crate) use opcode::Opcode;
pub(crate) use schema::KEPT_AS_STATS;
pub(crate) use schema::{BODY, PLAYER_NAME};
pub use schema::{DefSchema, MODES};
pub(crate) use script::Statement;
pub(crate) use signature::{ArgumentKind, INSTANCE_FLAG_COUNT, PLAYER_STATS, Parameter};
pub(crate) use spelling::check_name;
pub(crate) use stats::OTHER_ELEMENTS;
pub(crate) use topic::Topic;
