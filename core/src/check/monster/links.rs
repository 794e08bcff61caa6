//! What goes wrong when a monster and its model drift apart.

use std::cell::LazyCell;

use super::Failure;
use crate::base::speller::Speller;
use crate::format::monster::attachment::MODEL_KEY;
use crate::format::monster::{Element, MeshRole, Monster};
use crate::media::model::{Model, ModelClip};
use crate::schema::rules;
use crate::transfer::import;

impl Monster {
    /// The names that the model no longer has. Nothing is rebound without being asked.
    pub(super) fn broken_links(&self) -> Vec<Failure> {
        let mut failures = Vec::new();
        if let Some(cause) = self.model_failure() {
            let message = cause.0.clone();
            failures.push(Failure::new(
                &rules::UNLOADABLE_ASSET,
                None,
                "asset.source",
                message,
            ));
        }
        if let Some(model) = self.model() {
            missing_bones(self, model, &mut failures);
            missing_clips(self, model, &mut failures);
            missing_meshes(self, model, &mut failures);
        }
        if self.model_failure().is_none() {
            unmapped_clips(self, &mut failures);
        }
        broken_attachments(self, &mut failures);
        failures
    }
}

fn unmapped_clips(monster: &Monster, failures: &mut Vec<Failure>) {
    for (index, animation) in monster.rig.animations.iter().enumerate() {
        let Some(name) = &animation.clip else {
            continue;
        };
        let reason = match monster.model() {
            None => "the monster has no model; borrow the clip in the Clips tab",
            Some(model)
                if model
                    .clip(name)
                    .is_some_and(|it| is_idle(monster, model, it)) =>
            {
                "it moves no bone that a joint or a mesh follows"
            }
            Some(_) => continue,
        };
        let message = format!("the clip `{name}` maps to no joint: {reason}");
        let element = Some(Element::Animation(index));
        let failure = Failure::new(&rules::UNMAPPED_CLIP, element, "clip", message);
        failures.push(failure.fixed_by("Play no clip", move |monster| {
            monster.rig.animations[index].clip = None;
            monster.rig.animations[index].range = None;
            Ok(())
        }));
    }
}

fn broken_attachments(monster: &Monster, failures: &mut Vec<Failure>) {
    for (socket, cause) in monster.attachment_failures() {
        let element = Some(Element::Socket(socket));
        let failure = Failure::new(
            &rules::UNLOADABLE_ASSET,
            element,
            MODEL_KEY,
            cause.0.clone(),
        );
        failures.push(failure.fixed_by("Take the model off", move |monster| {
            monster.rig.sockets[socket].attachment = None;
            Ok(())
        }));
    }
}

fn is_idle(monster: &Monster, model: &Model, clip: &ModelClip) -> bool {
    let of_skins = model.bones.iter().map(|bone| bone.node);
    let of_joints = (0..monster.rig.joints.len()).filter_map(|joint| monster.bone_of(joint));
    let mut followed = of_skins.chain(model.mesh_nodes()).chain(of_joints);
    !followed.any(|node| clip.moves(model, node))
}

fn missing_bones(monster: &Monster, model: &Model, failures: &mut Vec<Failure>) {
    let joints = &monster.rig.joints;
    let is_bound = |name: &str| joints.iter().any(|it| it.bone.as_deref() == Some(name));
    let nodes = LazyCell::new(|| Speller::new(model.nodes.iter().map(|it| it.name.as_str())));
    for (index, joint) in joints.iter().enumerate() {
        let Some(bone) = &joint.bone else { continue };
        if model.bone_node(bone).is_some() {
            continue;
        }
        let message = format!(
            "the model has no bone `{bone}` for the joint `{}`",
            joint.id
        );
        let element = Some(Element::Joint(index));
        let failure = Failure::new(&rules::MISSING_BONE, element, "bone", message);

        let likely = nodes
            .closest(bone, |name| !is_bound(name))
            .map(str::to_owned)
            .or_else(|| import::likely_bone(model, &joint.id));
        let label = match &likely {
            Some(bone) => format!("Bind it to `{bone}`"),
            None => "Free it from the model".to_owned(),
        };
        failures.push(failure.fixed_by(label, move |monster| {
            monster.rig.joints[index].bone.clone_from(&likely);
            Ok(())
        }));
    }
}

fn missing_clips(monster: &Monster, model: &Model, failures: &mut Vec<Failure>) {
    let clips = LazyCell::new(|| Speller::new(model.clips.iter().map(|it| it.name.as_str())));
    for (index, animation) in monster.rig.animations.iter().enumerate() {
        let Some(clip) = &animation.clip else {
            continue;
        };
        if model.clip(clip).is_some() {
            continue;
        }
        let message = format!("the model has no clip `{clip}`");
        let element = Some(Element::Animation(index));
        let mut failure = Failure::new(&rules::MISSING_CLIP, element, "clip", message);

        if let Some(meant) = clips.closest(clip, |_| true).map(str::to_owned) {
            failure = failure.fixed_by(format!("Play `{meant}`"), move |monster| {
                monster.rig.animations[index].clip = Some(meant.clone());
                Ok(())
            });
        }
        failures.push(failure);
    }
}

fn missing_meshes(monster: &Monster, model: &Model, failures: &mut Vec<Failure>) {
    let fit = &monster.rig.model;
    for name in fit.hidden.iter().chain(&fit.mid).chain(&fit.far) {
        if model.mesh_node(name).is_some() {
            continue;
        }
        let message = format!("the model has no mesh `{name}`");
        let failure = Failure::new(&rules::MISSING_MESH, None, "rig.model", message);
        let name = name.clone();
        failures.push(failure.fixed_by("Forget it", move |monster| {
            monster.rig.model.set_role(&name, MeshRole::Shown);
            Ok(())
        }));
    }
}
