//! Loads the model that a monster's `asset.source` names.

use std::sync::Arc;

use crate::base::{FileId, Refusal};
use crate::format::Document;
use crate::format::monster::{AssetKind, Linked, MAX_BONES, MAX_JOINTS, Monster};
use crate::media::model::Model;
use crate::project::{Files, disk};
use crate::refuse;

impl Monster {
    fn has_model(&self) -> bool {
        self.definition.asset.kind != AssetKind::Procedural
            && !self.definition.asset.source.is_empty()
    }

    /// `from` is the monster's own file.
    pub fn model_file(&self, files: &Files, from: &Document) -> Option<FileId> {
        if !self.has_model() {
            return None;
        }
        files.find_asset(from, &self.definition.asset.source)
    }

    /// The monster with its model loaded. `from` is its own file.
    pub fn linked(self: &Arc<Self>, files: &Files, from: &Document) -> Arc<Self> {
        if !self.has_model() {
            return self.clone();
        }
        let file = self.model_file(files, from);
        let source = &self.definition.asset.source;
        let with_source = |cause| Refusal(format!("`{source}` will not load: {cause}"));
        let model = Linked {
            model: Some(load_model(files, file).map_err(with_source)),
            location: file.map(|it| disk::source_of(files, it)),
            borrowed: None,
        };
        Arc::new(Self {
            model,
            ..Self::clone(self)
        })
    }
}

fn load_model(files: &Files, file: Option<FileId>) -> Result<Arc<Model>, Refusal> {
    let Some(file) = file else {
        refuse!("there is no such file")
    };
    match files.load(file)?.model() {
        Some(model) => fit_for_a_monster(model),
        None => refuse!("it is not a model"),
    }
}

/// Refuses a model that leaves too few bones for a rig's joints.
pub(crate) fn fit_for_a_monster(model: &Arc<Model>) -> Result<Arc<Model>, Refusal> {
    let limit = MAX_BONES - MAX_JOINTS;
    if model.bones.len() > limit {
        refuse!(
            "it has {} bones and meshes, and the limit for a monster is {limit}",
            model.bones.len()
        );
    }
    Ok(model.clone())
}
