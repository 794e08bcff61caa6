//! One tree of frames for a monster: its model's nodes, then its joints, then the links between the two.
//!
//! A joint that is bound to a bone is spliced in below it, between two fixed frames that cancel at
//! rest. So it has metres and the monster's axes whatever the bone has, and a key on it moves the skin.

use glam::{Mat4, Quat, Vec3};

use crate::format::monster::Monster;
use crate::format::monster::hierarchy::depth_first;
use crate::media::model::{Model, ModelPose, Transform};
use crate::monster::frames::rotation_of;

#[derive(Clone, Debug, Default)]
pub(crate) struct Skeleton {
    pub parents: Vec<Option<usize>>,
    /// Parents before children. A frame in a cycle is not here, and stays at the origin.
    pub order: Vec<usize>,
    pub rest: ModelPose,
    /// Where the joints start.
    pub first_joint: usize,
    /// For each of the model's nodes, the frame that its skin and its children follow.
    pub carriers: Vec<usize>,
}

impl Monster {
    /// From the model's own space to the monster's.
    pub(crate) fn model_frame(&self) -> Transform {
        let fit = &self.rig.model;
        let scale = self.definition.asset.meters_per_unit as f32;
        Transform {
            position: fit.offset,
            rotation: Quat::from_rotation_y(fit.yaw.to_radians()),
            scale: Vec3::splat(scale),
        }
    }

    /// The model's node that a joint follows.
    pub fn bone_of(&self, joint: usize) -> Option<usize> {
        self.model()?
            .bone_node(self.rig.joints[joint].bone.as_deref()?)
    }
}

impl Skeleton {
    pub fn of(monster: &Monster) -> Self {
        let rig = &monster.rig;
        let model = monster.model();
        let rest = model.map(|model| model.rest_pose()).unwrap_or_default();
        let first_joint = rest.nodes.len();
        let joint_parents = rig.parents();
        let mut skeleton = Self {
            parents: vec![None; first_joint],
            carriers: (0..first_joint).collect(),
            first_joint,
            rest,
            order: Vec::new(),
        };

        for (joint, parent) in rig.joints.iter().zip(&joint_parents) {
            let local = Transform {
                position: joint.position,
                rotation: rotation_of(joint.rotation),
                scale: joint.scale,
            };
            skeleton.add(parent.map(|parent| first_joint + parent), local);
        }
        if let Some(model) = model {
            skeleton.attach_model(monster, model, &joint_parents);
        }

        skeleton.order = depth_first(&skeleton.parents)
            .into_iter()
            .map(|(frame, _)| frame)
            .collect();
        skeleton
    }

    /// Hangs the model on the rig, and splices each bound joint in below its bone.
    fn attach_model(&mut self, monster: &Monster, model: &Model, joint_parents: &[Option<usize>]) {
        let anchor = anchor_joint(monster, joint_parents).map(|joint| self.first_joint + joint);
        let top = self.add(anchor, monster.model_frame());

        let at_rest = model.node_matrices(&model.rest_pose());
        for (joint, _) in monster.rig.hierarchy() {
            if let Some(node) = monster.bone_of(joint) {
                let bone = Transform::of(monster.model_frame().matrix() * at_rest[node]);
                self.splice(self.first_joint + joint, node, bone);
            }
        }

        for (index, node) in model.nodes.iter().enumerate() {
            let parent = node.parent.map_or(top, |parent| self.carriers[parent]);
            self.parents[index] = Some(parent);
        }
    }

    /// Puts a joint's frame between a node and all that follows the node. `bone` is the node at
    /// rest, in the monster's space.
    fn splice(&mut self, frame: usize, node: usize, bone: Transform) {
        let inverse_mean_scale = 3.0 / bone.scale.abs().element_sum().max(1e-9);
        let mount = Transform {
            position: Vec3::ZERO,
            rotation: bone.rotation.inverse(),
            scale: Vec3::splat(inverse_mean_scale),
        };
        let unmount = (mount.matrix() * self.rest.nodes[frame].matrix()).inverse();

        self.parents[frame] = Some(self.add(Some(self.carriers[node]), mount));
        self.carriers[node] = self.add(Some(frame), Transform::of(unmount));
    }

    fn add(&mut self, parent: Option<usize>, rest: Transform) -> usize {
        self.parents.push(parent);
        self.rest.nodes.push(rest);
        self.parents.len() - 1
    }

    /// Each frame in the monster's space.
    pub fn matrices(&self, pose: &ModelPose) -> Vec<Mat4> {
        let mut matrices = vec![Mat4::IDENTITY; self.parents.len()];
        for &frame in &self.order {
            let local = pose.nodes[frame].matrix();
            matrices[frame] = self.parents[frame].map_or(local, |parent| matrices[parent] * local);
        }
        matrices
    }
}

/// The joint that the whole model hangs on. It must not itself follow a bone, or that would make a cycle.
fn anchor_joint(monster: &Monster, joint_parents: &[Option<usize>]) -> Option<usize> {
    let joints = &monster.rig.joints;
    let is_free = |&joint: &usize| {
        let upward = std::iter::successors(Some(joint), |&it| joint_parents[it]);
        upward
            .take(joints.len())
            .all(|it| joints[it].bone.is_none())
    };
    ["body", "motion", "root"]
        .into_iter()
        .filter_map(|id| monster.joint_index(id))
        .find(is_free)
}
