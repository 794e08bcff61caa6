//! `.ozls`, the game's entity definitions: one def to a file.

mod actions;
mod cursor;
mod def;
mod parse;
mod schema;
mod script;
mod script_problems;
mod write;

pub use crate::actions::set_action;
pub(crate) use def::Block;
pub use def::{Action, Def};
pub(crate) use def::{Entry, Reading};
pub(crate) use schema::BODY;
pub use schema::{DefSchema, DefType, MODES};
pub(crate) use script::{OPCODES, Statement, TOPICS};
pub(crate) use write::check_name;
