//! Something new that waits for its name.

use std::sync::Arc;

use ozforge_core::campaign::name_pattern::UNTITLED;
use ozforge_core::index::NameKind;
use ozforge_core::{Edit, FileId, Refusal};

type Make = dyn Fn(&mut Edit<'_>, &str) -> Result<(), Refusal> + Send + Sync;

#[derive(Clone)]
pub struct NameRequest {
    pub title: String,
    pub kind: NameKind,
    /// What the proposed name is made of.
    pub words: String,
    /// The world, mission or sector that it is for.
    pub near: Option<FileId>,
    /// The edit, given the name.
    pub make: Arc<Make>,
}

impl NameRequest {
    pub fn new(
        title: impl Into<String>,
        kind: NameKind,
        make: impl Fn(&mut Edit<'_>, &str) -> Result<(), Refusal> + Send + Sync + 'static,
    ) -> Self {
        Self {
            title: title.into(),
            kind,
            words: UNTITLED.to_owned(),
            near: None,
            make: Arc::new(make),
        }
    }
}
