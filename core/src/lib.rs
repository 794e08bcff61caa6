//! Documents, formats, checks and monsters. The text is the document: everything here is either a
//! view read from bytes or an [`Edit`] of them.

pub mod asset;
mod boxes;
pub mod budget;
pub mod campaign;
pub mod changes;
pub mod check;
pub mod complete;
mod document;
pub mod draft;
pub mod field;
pub mod highlight;
mod identity;
pub mod index;
pub mod inspect;
pub mod job;
pub mod merge;
pub mod model;
pub mod monster;
pub mod number;
pub mod ozls;
pub mod ozone;
mod path;
pub mod pawn;
pub mod picture;
pub mod play;
pub mod preview;
mod problem;
mod project;
pub mod properties;
pub mod refactor;
mod refusal;
pub mod ron_text;
pub mod rules;
pub mod settings;
pub mod space;
pub mod starter;
pub mod text;
pub mod walk;

pub use document::{Document, Format, why_not_text};
pub use identity::{FileId, ItemId, Target, unique};
pub use path::FilePath;
pub use problem::{Fix, Problem, Rule, Severity};
pub use project::{Clash, Direction, Edit, Files, Project, disk, outside, recovery};
pub use refusal::Refusal;
