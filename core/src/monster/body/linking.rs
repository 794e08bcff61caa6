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
        self.has_model()
            .then(|| files.find_asset(from, &self.definition.asset.source))
            .flatten()
    }

    /// The monster with its model loaded. `from` is its own file.
    pub fn linked(self: &Arc<Self>, files: &Files, from: &Document) -> Arc<Self> {
        if !self.has_model() {
            return self.clone();
        }
        let file = self.model_file(files, from);
        let load = || {
            let Some(file) = file else {
                refuse!("there is no such file")
            };
            files
                .load(file)?
                .model()
                .map_or_else(|| refuse!("it is not a model"), fit_for_a_monster)
        };
        let named = |cause| {
            Refusal(format!(
                "`{}` will not load: {cause}",
                self.definition.asset.source
            ))
        };
        let model = Linked {
            model: Some(load().map_err(named)),
            location: file.map(|it| disk::source_of(files, it)),
        };
        Arc::new(Self {
            model,
            ..Self::clone(self)
        })
    }
}

pub(crate) fn fit_for_a_monster(model: &Arc<Model>) -> Result<Arc<Model>, Refusal> {
    let most = MAX_BONES - MAX_JOINTS;
    if model.bones.len() > most {
        refuse!(
            "it has {} bones and meshes, and the limit for a monster is {most}",
            model.bones.len()
        );
    }
    Ok(model.clone())
}
