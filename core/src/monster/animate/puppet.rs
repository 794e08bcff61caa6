//! A pose that is changed in the monster's space, and read back as the offsets that keys hold.

use std::ops::Range;
use std::sync::Arc;

use glam::{Mat4, Quat, Vec3};

use super::pose::Offset;
use super::skeleton::Skeleton;
use super::{KeySpot, MonsterRig};
use crate::media::model::{ModelPose, Transform};
use crate::monster::body::limbs::Limb;
use crate::monster::body::outline::Outline;
use crate::monster::frames::{degrees_near, rotation_of};

#[derive(Clone)]
pub(crate) struct Puppet {
    skeleton: Arc<Skeleton>,
    /// By frame, the stretch of the skeleton's order that it and its descendants fill.
    subtrees: Arc<[Range<usize>]>,
    /// What the keys are laid over: the rest pose, or a moment of a clip.
    under: Arc<ModelPose>,
    offsets: Vec<Offset>,
    matrices: Vec<Mat4>,
}

impl Puppet {
    pub fn at_rest(rig: &MonsterRig) -> Self {
        let mut puppet = Self::unplaced(rig);
        puppet.refresh(0..puppet.skeleton.order.len());
        puppet
    }

    /// At rest, but with its matrices yet to be worked out.
    fn unplaced(rig: &MonsterRig) -> Self {
        let skeleton = rig.skeleton();
        Self {
            subtrees: subtrees(skeleton).into(),
            under: Arc::new(skeleton.rest.clone()),
            matrices: vec![Mat4::IDENTITY; skeleton.parents.len()],
            skeleton: skeleton.clone(),
            offsets: vec![Offset::REST; rig.joint_matrices().len()],
        }
    }

    /// As the animation has it, without crossfade or sway.
    pub fn at(rig: &MonsterRig, spot: &KeySpot) -> Self {
        let Some(hook) = rig.animation_hook(spot.state, spot.attack.as_deref()) else {
            return Self::at_rest(rig);
        };

        let mut puppet = Self::unplaced(rig);
        let phase = spot.state.attack_phase().unwrap_or(0);
        hook.apply_clip(phase, spot.time, Arc::make_mut(&mut puppet.under));
        for (joint, offset) in puppet.offsets.iter_mut().enumerate() {
            *offset = hook.offset(joint, phase as f32 + spot.time);
        }
        puppet.refresh(0..puppet.skeleton.order.len());
        puppet
    }

    fn refresh(&mut self, stretch: Range<usize>) {
        let skeleton = &self.skeleton;
        for &frame in &skeleton.order[stretch] {
            let joint = frame.checked_sub(skeleton.first_joint);
            let local = match joint.and_then(|joint| self.offsets.get(joint)) {
                Some(offset) => offset.over(self.under.nodes[frame]),
                None => self.under.nodes[frame],
            };
            let above = skeleton.parents[frame].map(|parent| self.matrices[parent]);
            self.matrices[frame] = above.unwrap_or_default() * local.matrix();
        }
    }

    pub fn offsets(&self) -> &[Offset] {
        &self.offsets
    }

    pub fn set_offset(&mut self, joint: usize, offset: Offset) {
        self.offsets[joint] = offset;
        self.refresh(self.subtrees[self.skeleton.first_joint + joint].clone());
    }

    pub fn set_offsets(&mut self, offsets: Vec<Offset>) {
        self.offsets = offsets;
        self.refresh(0..self.skeleton.order.len());
    }

    pub fn matrix(&self, joint: usize) -> Mat4 {
        self.matrices[self.skeleton.first_joint + joint]
    }

    pub fn position(&self, joint: usize) -> Vec3 {
        self.matrix(joint).w_axis.truncate()
    }

    pub fn rotation(&self, joint: usize) -> Quat {
        Transform::of(self.matrix(joint)).rotation
    }

    pub fn tip(&self, limb: &Limb) -> Vec3 {
        self.matrix(limb.last()).transform_point3(limb.tip)
    }

    /// Whether a turn of `above` moves `joint`. Some models hang their feet on the root, not on their legs.
    pub fn carries(&self, above: usize, joint: usize) -> bool {
        let [above, own] = [above, joint].map(|it| &self.subtrees[self.skeleton.first_joint + it]);
        above.contains(&own.start)
    }

    fn frame_above(&self, joint: usize) -> Mat4 {
        let parent = self.skeleton.parents[self.skeleton.first_joint + joint];
        parent.map_or(Mat4::IDENTITY, |parent| self.matrices[parent])
    }

    /// Turns a joint about its own position.
    pub fn turn(&mut self, joint: usize, by: Quat) {
        self.orient(joint, by * self.rotation(joint));
    }

    pub fn orient(&mut self, joint: usize, rotation: Quat) {
        let under = self.under.nodes[self.skeleton.first_joint + joint];
        let unkeyed = Transform::of(self.frame_above(joint)).rotation * under.rotation;
        let mut offset = self.offsets[joint];
        offset.degrees = degrees_near(unkeyed.inverse() * rotation, offset.degrees);
        if rotation_of(offset.degrees).is_finite() {
            self.set_offset(joint, offset);
        }
    }

    pub fn shift(&mut self, joint: usize, by: Vec3) {
        let mut offset = self.offsets[joint];
        offset.position += self.frame_above(joint).inverse().transform_vector3(by);
        if offset.position.is_finite() {
            self.set_offset(joint, offset);
        }
    }

    /// The outermost points of what a joint carries itself.
    pub fn points<'a>(&'a self, outline: &'a Outline, joint: usize) -> impl Iterator<Item = Vec3> {
        outline.by_joint[joint].iter().flat_map(|piece| {
            let frame = self.matrices[piece.frame];
            piece
                .points
                .iter()
                .map(move |&it| frame.transform_point3(it))
        })
    }

    /// The height of the lowest of those points, or infinity if there is none.
    pub fn lowest(&self, outline: &Outline, joint: usize) -> f32 {
        let heights = self.points(outline, joint).map(|point| point.y);
        heights.fold(f32::INFINITY, f32::min)
    }
}

fn subtrees(skeleton: &Skeleton) -> Vec<Range<usize>> {
    let mut sizes = vec![1; skeleton.parents.len()];
    let mut subtrees = vec![0..0; skeleton.parents.len()];
    for (place, &frame) in skeleton.order.iter().enumerate().rev() {
        subtrees[frame] = place..place + sizes[frame];
        if let Some(parent) = skeleton.parents[frame] {
            sizes[parent] += sizes[frame];
        }
    }
    subtrees
}
