//! Loads the models that a monster's `asset.source` and its attachments name.

use std::sync::Arc;

use crate::base::{FileId, Refusal};
use crate::format::Document;
use crate::format::monster::{AssetKind, Linked, MAX_BONES, MAX_JOINTS, Monster};
use crate::media::model::Model;
use crate::project::{Files, disk};
use crate::refuse;

const MAX_ATTACHED_TRIANGLES: usize = 200_000;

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

    /// The files of its model and its attachments, as far as they exist. `from` is its own file.
    pub fn model_files(&self, files: &Files, from: &Document) -> Vec<FileId> {
        let attached = self.attachments();
        let attached = attached.filter_map(|(_, it)| files.find_asset(from, &it.model));
        self.model_file(files, from)
            .into_iter()
            .chain(attached)
            .collect()
    }

    /// The monster with its models loaded. `from` is its own file.
    pub fn linked(self: &Arc<Self>, files: &Files, from: &Document) -> Arc<Self> {
        if !self.has_model() && self.attachments().next().is_none() {
            return self.clone();
        }
        let unloadable = |path: &str, cause| Refusal(format!("`{path}` will not load: {cause}"));
        let mut model = Linked::default();
        if self.has_model() {
            let file = self.model_file(files, from);
            let loaded = load_model(files, file).and_then(fit_for_a_monster);
            model.model =
                Some(loaded.map_err(|cause| unloadable(&self.definition.asset.source, cause)));
            model.location = file.map(|it| disk::source_of(files, it));
        }
        for (_, attachment) in self.attachments() {
            let path = &attachment.model;
            let loaded = load_attachment(files, files.find_asset(from, path));
            model.attached.insert(
                path.clone(),
                loaded.map_err(|cause| unloadable(path, cause)),
            );
        }
        Arc::new(Self {
            model,
            ..Self::clone(self)
        })
    }
}

fn load_model(files: &Files, file: Option<FileId>) -> Result<&Arc<Model>, Refusal> {
    let Some(file) = file else {
        refuse!("there is no such file")
    };
    match files.load(file)?.model() {
        Some(model) => Ok(model),
        None => refuse!("it is not a model"),
    }
}

pub(crate) fn load_attachment(files: &Files, file: Option<FileId>) -> Result<Arc<Model>, Refusal> {
    let model = load_model(files, file)?;
    let count = model.triangle_count();
    if count > MAX_ATTACHED_TRIANGLES {
        refuse!(
            "it has {count} triangles, and the limit for an attachment is {MAX_ATTACHED_TRIANGLES}"
        );
    }
    Ok(model.clone())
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
