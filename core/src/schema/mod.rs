//! The vocabulary in which formats and checks are described: fields, names, folders, rules and problems.

pub(crate) mod field;
pub(crate) mod folders;
mod harm;
pub(crate) mod key;
pub(crate) mod names;
pub(crate) mod packing;
pub(crate) mod problem;
pub(crate) mod rules;

pub use harm::Harm;
pub use names::{DefType, NameKind, Namespace};
pub use problem::{Fix, Problem};
pub use rules::{Rule, Severity};
