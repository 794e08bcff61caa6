//! The model that a monster's `asset.source` names, and what goes wrong when the two drift apart.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::conformance::Failure;
use super::{AssetKind, Element, MOST_BONES, Monster, import};
use crate::model::Model;
use crate::problem::closest;
use crate::{Document, FileId, Files, Refusal, disk, refuse, rules};

/// No part of the text, so it makes no two monsters differ.
#[derive(Clone, Debug, Default)]
pub struct Linked {
    model: Option<Result<Arc<Model>, Refusal>>,
    /// Where the disk has the model's file.
    location: Option<PathBuf>,
}

impl PartialEq for Linked {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Linked {
    pub fn to(model: Arc<Model>) -> Self {
        Self { model: Some(Ok(model)), location: None }
    }
}

impl Monster {
    /// `None` until [`Self::linked`] has loaded it.
    pub fn model(&self) -> Option<&Arc<Model>> {
        self.model.model.as_ref()?.as_ref().ok()
    }

    /// Why the model is not there, if it should be.
    pub fn model_failure(&self) -> Option<&Refusal> {
        self.model.model.as_ref()?.as_ref().err()
    }

    pub(super) fn model_location(&self) -> Option<&Path> {
        self.model.location.as_deref()
    }

    fn has_model(&self) -> bool {
        self.definition.asset.kind != AssetKind::Procedural && !self.definition.asset.source.is_empty()
    }

    /// `from` is the monster's own file.
    pub fn model_file(&self, files: &Files, from: &Document) -> Option<FileId> {
        self.has_model().then(|| files.find_asset(from, &self.definition.asset.source)).flatten()
    }

    /// The monster with its model loaded. `from` is its own file.
    pub fn linked(self: &Arc<Self>, files: &Files, from: &Document) -> Arc<Self> {
        if !self.has_model() {
            return self.clone();
        }
        let file = self.model_file(files, from);
        let load = || {
            let Some(file) = file else { refuse!("there is no such file") };
            files.load(file)?.model().map_or_else(|| refuse!("it is not a model"), fit_for_a_monster)
        };
        let named = |cause| Refusal(format!("`{}` will not load: {cause}", self.definition.asset.source));
        let model = Linked {
            model: Some(load().map_err(named)),
            location: file.map(|it| disk::source_of(files, it)),
        };
        Arc::new(Self { model, ..Self::clone(self) })
    }

    /// The names that the model no longer has. Nothing is rebound without being asked.
    pub(super) fn broken_links(&self) -> Vec<Failure> {
        let failure = self
            .model_failure()
            .map(|cause| Failure::new(&rules::UNLOADABLE_ASSET, None, "asset.source", cause.0.clone()));
        let (mut failures, Some(model)) = (Vec::from_iter(failure.clone()), self.model()) else {
            return Vec::from_iter(failure);
        };
        for (index, joint) in self.rig.joints.iter().enumerate() {
            let Some(bone) = joint.bone.as_ref().filter(|bone| model.bone_node(bone).is_none()) else {
                continue;
            };
            let message = format!("the model has no bone `{bone}` for the joint `{}`", joint.id);
            let failure = Failure::new(&rules::MISSING_BONE, Some(Element::Joint(index)), "bone", message);
            let free = model.nodes.iter().map(|node| node.name.as_str());
            let free =
                free.filter(|&name| self.rig.joints.iter().all(|other| other.bone.as_deref() != Some(name)));
            let likely =
                closest(bone, free).map(str::to_owned).or_else(|| import::likely_bone(model, &joint.id));
            let label = likely
                .as_ref()
                .map_or("Free it from the model".to_owned(), |bone| format!("Bind it to `{bone}`"));
            failures.push(failure.fixed_by(label, move |monster| {
                monster.rig.joints[index].bone.clone_from(&likely);
                Ok(())
            }));
        }
        for (index, animation) in self.rig.animations.iter().enumerate() {
            let Some(clip) = animation.clip.as_ref().filter(|clip| model.clip(clip).is_none()) else {
                continue;
            };
            let message = format!("the model has no clip `{clip}`");
            let failure =
                Failure::new(&rules::MISSING_CLIP, Some(Element::Animation(index)), "clip", message);
            failures.push(
                match closest(clip, model.clips.iter().map(|it| it.name.as_str())).map(str::to_owned) {
                    Some(meant) => failure.fixed_by(format!("Play `{meant}`"), move |monster| {
                        monster.rig.animations[index].clip = Some(meant.clone());
                        Ok(())
                    }),
                    None => failure,
                },
            );
        }
        let fit = &self.rig.model;
        for name in
            fit.hidden.iter().chain(&fit.mid).chain(&fit.far).filter(|name| model.mesh_node(name).is_none())
        {
            let failure = Failure::new(
                &rules::MISSING_MESH,
                None,
                "rig.model",
                format!("the model has no mesh `{name}`"),
            );
            let name = name.clone();
            failures.push(failure.fixed_by("Forget it", move |monster| {
                monster.rig.model.set_role(&name, super::MeshRole::Shown);
                Ok(())
            }));
        }
        failures
    }
}

pub(super) fn fit_for_a_monster(model: &Arc<Model>) -> Result<Arc<Model>, Refusal> {
    let most = MOST_BONES - super::MOST_JOINTS;
    if model.bones.len() > most {
        refuse!("it has {} bones and meshes, and the limit for a monster is {most}", model.bones.len());
    }
    Ok(model.clone())
}
