//! `.ozls`, the game's entity definitions: one def to a file.

mod cursor;
mod def;
mod parse;
mod schema;
mod script;
mod script_problems;
mod write;

pub use def::{Action, Def};
pub(crate) use def::{Entry, Reading};
pub use schema::{DefSchema, DefType, MODES};
pub(crate) use script::Statement;
