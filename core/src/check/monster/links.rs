//! What goes wrong when a monster and its model drift apart.

use super::Failure;
use crate::base::naming::closest;
use crate::format::monster::{Element, MeshRole, Monster};
use crate::schema::rules;
use crate::transfer::import;

impl Monster {
    /// The names that the model no longer has. Nothing is rebound without being asked.
    pub(super) fn broken_links(&self) -> Vec<Failure> {
        let failure = self.model_failure().map(|cause| {
            Failure::new(
                &rules::UNLOADABLE_ASSET,
                None,
                "asset.source",
                cause.0.clone(),
            )
        });
        let (mut failures, Some(model)) = (Vec::from_iter(failure.clone()), self.model()) else {
            return Vec::from_iter(failure);
        };
        for (index, joint) in self.rig.joints.iter().enumerate() {
            let Some(bone) = joint
                .bone
                .as_ref()
                .filter(|bone| model.bone_node(bone).is_none())
            else {
                continue;
            };
            let message = format!(
                "the model has no bone `{bone}` for the joint `{}`",
                joint.id
            );
            let failure = Failure::new(
                &rules::MISSING_BONE,
                Some(Element::Joint(index)),
                "bone",
                message,
            );
            let free = model.nodes.iter().map(|node| node.name.as_str());
            let free = free.filter(|&name| {
                self.rig
                    .joints
                    .iter()
                    .all(|other| other.bone.as_deref() != Some(name))
            });
            let likely = closest(bone, free)
                .map(str::to_owned)
                .or_else(|| import::likely_bone(model, &joint.id));
            let label = likely
                .as_ref()
                .map_or("Free it from the model".to_owned(), |bone| {
                    format!("Bind it to `{bone}`")
                });
            failures.push(failure.fixed_by(label, move |monster| {
                monster.rig.joints[index].bone.clone_from(&likely);
                Ok(())
            }));
        }
        for (index, animation) in self.rig.animations.iter().enumerate() {
            let Some(clip) = animation
                .clip
                .as_ref()
                .filter(|clip| model.clip(clip).is_none())
            else {
                continue;
            };
            let message = format!("the model has no clip `{clip}`");
            let failure = Failure::new(
                &rules::MISSING_CLIP,
                Some(Element::Animation(index)),
                "clip",
                message,
            );
            failures.push(
                match closest(clip, model.clips.iter().map(|it| it.name.as_str()))
                    .map(str::to_owned)
                {
                    Some(meant) => failure.fixed_by(format!("Play `{meant}`"), move |monster| {
                        monster.rig.animations[index].clip = Some(meant.clone());
                        Ok(())
                    }),
                    None => failure,
                },
            );
        }
        let fit = &self.rig.model;
        for name in fit
            .hidden
            .iter()
            .chain(&fit.mid)
            .chain(&fit.far)
            .filter(|name| model.mesh_node(name).is_none())
        {
            let failure = Failure::new(
                &rules::MISSING_MESH,
                None,
                "rig.model",
                format!("the model has no mesh `{name}`"),
            );
            let name = name.clone();
            failures.push(failure.fixed_by("Forget it", move |monster| {
                monster.rig.model.set_role(&name, MeshRole::Shown);
                Ok(())
            }));
        }
        failures
    }
}
