//! A model whose clips can be borrowed, and which of its bones is which semantic joint.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use crate::base::job::Progress;
use crate::base::{FileId, Refusal};
use crate::format::Document;
use crate::format::monster::Anatomy;
use crate::media::model::{Model, ModelClip};
use crate::monster::body::linking::fit_for_a_monster;
use crate::project::{Files, disk};
use crate::refuse;
use crate::transfer::import::{self, bones, joints_of};

#[derive(Debug)]
pub struct Lender {
    /// Of its file, or of the monster that has it.
    pub name: String,
    pub(super) model: Arc<Model>,
    /// The node of each semantic joint.
    pub(super) bones: BTreeMap<&'static str, usize>,
    /// Turns the model to face +Z, in degrees.
    pub(super) yaw: f32,
}

impl Lender {
    /// Reads a glTF or FBX file from anywhere. It need have no mesh.
    pub fn read(path: &Path, progress: &Progress) -> Result<Self, Refusal> {
        let folder = path.parent().unwrap_or(path);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut beside = |name: &str| import::read_asset(&disk::inside(folder, name)?);
        import::read_asset(path)
            .and_then(|bytes| Model::read_for_clips(&name, &bytes, &mut beside, progress))
            .and_then(|model| Self::of_model(&name, &Arc::new(model)))
            .map_err(|cause| Refusal(format!("{}: {cause}", path.display())))
    }

    /// The files that may lend to the monster in `borrower`: other monsters that have a model, and
    /// then the glTF and FBX files that are no monster's model.
    pub fn candidates(files: &Files, borrower: FileId) -> Vec<FileId> {
        let model_of = |document: &Document| {
            let monster = document.monster()?.monster()?;
            monster.model_file(files, document)
        };
        let mut candidates = Vec::new();
        let mut taken = HashSet::new();
        for (file, document) in files.iter() {
            if let Some(model) = model_of(document) {
                taken.insert(model);
                candidates.extend((file != borrower).then_some(file));
            }
        }

        for (file, document) in files.iter() {
            let path = document.path();
            if path.is_model() && !path.has_extension(".obj") && !taken.contains(&file) {
                candidates.push(file);
            }
        }
        candidates
    }

    /// Reads one of the [`Self::candidates`]. This can take long.
    pub fn of_file(files: &Files, file: FileId, progress: &Progress) -> Result<Self, Refusal> {
        let document = files.require(file)?;
        let read = || {
            if document.monster().is_some() {
                return Self::of_monster(files, document);
            }
            let mut beside = |name: &str| files.read_beside(file, name);
            let model = Model::read_for_clips(
                document.path().file_name(),
                &files.read(file)?,
                &mut beside,
                progress,
            )?;
            Self::of_model(document.path().file_name(), &Arc::new(model))
        };
        read().map_err(|cause| Refusal(format!("{}: {cause}", document.path())))
    }

    fn of_model(name: &str, model: &Arc<Model>) -> Result<Self, Refusal> {
        if model.clips.is_empty() {
            refuse!("it has no clips");
        }
        let model = fit_for_a_monster(model)?;
        let proposal = bones::propose(&model);
        Ok(Self {
            name: name.to_owned(),
            model,
            bones: proposal.bones,
            yaw: proposal.yaw,
        })
    }

    /// A monster's author has already said which bone is which joint, and which way the model faces.
    fn of_monster(files: &Files, document: &Document) -> Result<Self, Refusal> {
        let Some(file) = document.monster() else {
            refuse!("it is not a monster")
        };
        let monster = file.current()?.linked(files, document);
        let Some(model) = monster.model() else {
            let failure = monster.model_failure().cloned();
            return Err(failure.unwrap_or_else(|| Refusal("it has no model".to_owned())));
        };

        let bound = |id: &'static str| Some((id, monster.bone_of(monster.joint_index(id)?)?));
        let (ids, _) = joints_of(Anatomy::Biped);
        Ok(Self {
            bones: ids.into_iter().filter_map(bound).collect(),
            yaw: monster.rig.model.yaw,
            ..Self::of_model(&monster.definition.id, model)?
        })
    }

    pub fn clips(&self) -> &[ModelClip] {
        &self.model.clips
    }

    /// The bone that a joint follows. A monster has one `spine` where a model may have several
    /// bones, so it follows the one that carries both arms.
    pub(super) fn bone_for(&self, joint: &str) -> Option<usize> {
        let own = self.bones.get(joint).copied();
        let shoulders = self
            .bones
            .get("shoulder-l")
            .zip(self.bones.get("shoulder-r"));
        let Some((&left, &right)) = shoulders.filter(|_| joint == "spine") else {
            return own;
        };
        let mut upward = std::iter::successors(Some(left), |&it| self.model.nodes[it].parent);
        upward.find(|&it| self.model.is_below(right, it)).or(own)
    }
}
