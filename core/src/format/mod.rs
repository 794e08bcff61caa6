//! Turns a file's bytes into typed views, and changes into splices. It knows nothing of a project.

pub(crate) mod document;
pub(crate) mod highlight;
pub(crate) mod material;
pub(crate) mod monster;
pub(crate) mod ozls;
pub(crate) mod ozone;
pub(crate) mod package;
pub(crate) mod pawn;
pub(crate) mod pawn_key;
pub(crate) mod references;
pub(crate) mod ron_text;
pub(crate) mod settings;

pub use document::{Document, Format};
pub use references::Reference;
