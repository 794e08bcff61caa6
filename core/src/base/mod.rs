//! Text, numbers, paths, ids and jobs: what every other layer is made of.

pub(crate) mod box_map;
pub(crate) mod boxes;
pub(crate) mod budget;
pub(crate) mod identity;
pub(crate) mod job;
pub(crate) mod line_diff;
pub(crate) mod merge;
pub(crate) mod naming;
pub(crate) mod number;
pub(crate) mod path;
mod refusal;
pub(crate) mod space;
pub(crate) mod speller;
pub(crate) mod text;

pub use identity::{FileId, ItemId, Target};
pub use path::FilePath;
pub use refusal::Refusal;
