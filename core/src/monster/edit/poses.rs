//! Copying, pasting and mirroring a whole pose, whether keys or a model's clip make it.

use glam::Mat4;

use super::mirror::{opposite, reflect};
use crate::format::monster::{Joint, Monster};
use crate::media::model::Transform;
use crate::monster::animate::pose::Offset;
use crate::monster::animate::puppet::Puppet;
use crate::monster::animate::{KeySpot, MonsterRig};
use crate::monster::frames::degrees_near;

/// The offsets from rest of the joints that an animation moves.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose(Vec<(String, Offset)>);

impl Pose {
    /// With left and right exchanged.
    pub fn mirrored(&self) -> Self {
        let flip = |(joint, offset): &(String, Offset)| {
            let mut offset = *offset;
            reflect(&mut offset.position, &mut offset.degrees);
            (opposite(joint), offset)
        };
        Self(self.0.iter().map(flip).collect())
    }

    fn offset_of(&self, joint: &str) -> Option<Offset> {
        let &(_, offset) = self.0.iter().find(|(id, _)| id == joint)?;
        Some(offset)
    }
}

/// A joint's frame in that of its parent in the rig, whatever bones of a model lie between them.
fn in_parent(rig: &MonsterRig, puppet: &Puppet, joint: usize) -> Transform {
    Transform::of(parent_frame(rig, puppet, joint).inverse() * puppet.matrix(joint))
}

fn parent_frame(rig: &MonsterRig, puppet: &Puppet, joint: usize) -> Mat4 {
    let parent = rig.parent_of(joint);
    parent.map_or(Mat4::IDENTITY, |parent| puppet.matrix(parent))
}

impl Monster {
    /// The rig, if one of its model's clips plays at `spot`.
    fn rig_under_a_clip(&self, spot: &KeySpot) -> Option<MonsterRig> {
        let index = self.animation_for(spot.state, spot.attack.as_deref())?;
        let has_clip = self.rig.animations[index].clip.is_some() && self.model().is_some();
        has_clip.then(|| MonsterRig::new(self.clone().into()))
    }

    /// The pose that is shown, with any clip under the keys.
    pub fn pose_at(&self, spot: &KeySpot) -> Pose {
        let named = |(joint, offset): (usize, Offset)| (self.rig.joints[joint].id.clone(), offset);
        let Some(rig) = self.rig_under_a_clip(spot) else {
            return Pose(self.keyed_offsets(spot).into_iter().map(named).collect());
        };

        let at_rest = Puppet::at_rest(&rig);
        let shown = Puppet::at(&rig, spot);
        let from_rest = |joint: usize| {
            let rest = in_parent(&rig, &at_rest, joint);
            let now = in_parent(&rig, &shown, joint);
            let keyed = shown.offsets()[joint];
            let offset = Offset {
                position: now.position - rest.position,
                degrees: degrees_near(rest.rotation.inverse() * now.rotation, keyed.degrees),
                scale: keyed.scale,
            };
            (joint, offset)
        };
        let offsets = (0..self.rig.joints.len()).map(from_rest);
        Pose(
            offsets
                .filter(|(_, it)| !it.is_near(Offset::REST))
                .map(named)
                .collect(),
        )
    }

    /// Keys the joints so that `pose` is shown: those that it lacks are at rest.
    pub fn key_pose(&mut self, spot: &KeySpot, pose: &Pose) {
        let offsets = match self.rig_under_a_clip(spot) {
            Some(rig) => offsets_over_clip(&rig, spot, pose),
            None => {
                let joints = self.rig.joints.iter();
                joints.map(|joint| pose.offset_of(&joint.id)).collect()
            }
        };

        let keyed: Vec<usize> = self.keyed_offsets(spot).iter().map(|&(it, _)| it).collect();
        for (joint, offset) in offsets.into_iter().enumerate() {
            if offset.is_some() || keyed.contains(&joint) {
                let id = self.rig.joints[joint].id.clone();
                self.set_key(spot, &id, offset.unwrap_or(Offset::REST));
            }
        }
    }
}

/// By joint, the key that turns what the clip shows into `pose`, where one is needed.
fn offsets_over_clip(rig: &MonsterRig, spot: &KeySpot, pose: &Pose) -> Vec<Option<Offset>> {
    let monster = rig.monster();
    let at_rest = Puppet::at_rest(rig);
    let mut puppet = Puppet::at(rig, spot);
    for (joint, _) in monster.rig.hierarchy() {
        let offset = pose
            .offset_of(&monster.rig.joints[joint].id)
            .unwrap_or(Offset::REST);
        let local = offset.over(in_parent(rig, &at_rest, joint));
        let wanted = Transform::of(parent_frame(rig, &puppet, joint) * local.matrix());

        let scaled = Offset {
            scale: offset.scale,
            ..puppet.offsets()[joint]
        };
        puppet.set_offset(joint, scaled);
        puppet.orient(joint, wanted.rotation);
        puppet.shift(joint, wanted.position - puppet.position(joint));
    }

    // A joint's first key holds all through the animation, so those that need none now are keyed too.
    let joints = monster.rig.joints.iter().zip(puppet.offsets());
    let key_for = |(joint, &offset): (&Joint, &Offset)| {
        (joint.bone.is_some() || !offset.is_near(Offset::REST)).then_some(offset)
    };
    joints.map(key_for).collect()
}
