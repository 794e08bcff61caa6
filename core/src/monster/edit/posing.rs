//! Posing by a limb's end, and keeping feet where they are. The result is ordinary keys.

use glam::Vec3;

use crate::format::monster::Monster;
use crate::monster::animate::puppet::Puppet;
use crate::monster::animate::{KeySpot, MonsterRig};
use crate::monster::body::limbs::Limb;

/// A pose as it was when a gesture began. Each step of the gesture is worked out from it anew.
#[derive(Clone)]
pub struct Posing {
    start: Puppet,
    spot: KeySpot,
    legs: Vec<Limb>,
}

impl Posing {
    pub fn begin(rig: &MonsterRig, spot: KeySpot) -> Self {
        Self {
            start: Puppet::at(rig, &spot),
            legs: rig.limbs().iter().filter(|it| it.stands).cloned().collect(),
            spot,
        }
    }

    /// Keys the limb with its end moved by `shift`, or as far that way as it reaches. A hand or foot
    /// keeps its direction.
    pub fn pull(&self, monster: &mut Monster, limb: &Limb, shift: Vec3) {
        let mut puppet = self.start.clone();
        let end = limb.end().map(|joint| puppet.rotation(joint));
        puppet.place(limb, puppet.effector(limb) + shift, None, end);
        self.key_changes(monster, &self.start, &puppet);
    }

    /// Keys the limb with its knee or elbow turned toward a place. Its end stays.
    pub fn point_knee(&self, monster: &mut Monster, limb: &Limb, pole: Vec3) {
        let mut puppet = self.start.clone();
        let end = limb.end().map(|joint| puppet.rotation(joint));
        let toward = pole - puppet.position(limb.first());
        puppet.place(limb, puppet.effector(limb), Some(toward), end);
        self.key_changes(monster, &self.start, &puppet);
    }

    /// After `moved` have been keyed in `monster`, keys the legs so that their feet are where they were.
    /// A leg with a joint among `moved` is being posed itself, and is left alone.
    pub fn pin_feet(&self, monster: &mut Monster, moved: &[usize]) {
        let mut keyed = self.start.clone();
        for (joint, offset) in monster.keyed_offsets(&self.spot) {
            if moved.contains(&joint) {
                keyed.set_offset(joint, offset);
            }
        }

        let mut pinned = keyed.clone();
        for leg in &self.legs {
            if !leg.joints.iter().any(|joint| moved.contains(joint)) {
                let foot = leg.end().map(|joint| self.start.rotation(joint));
                pinned.place(leg, self.start.effector(leg), None, foot);
            }
        }
        self.key_changes(monster, &keyed, &pinned);
    }

    fn key_changes(&self, monster: &mut Monster, before: &Puppet, after: &Puppet) {
        for (joint, (old, new)) in before.offsets().iter().zip(after.offsets()).enumerate() {
            if !old.is_near(*new) {
                let id = monster.rig.joints[joint].id.clone();
                monster.set_key(&self.spot, &id, *new);
            }
        }
    }

    /// Where to show the pole of a limb with a knee or an elbow: the joint, and a place out in front of it.
    pub fn pole(&self, limb: &Limb) -> Option<[Vec3; 2]> {
        let knee = self.start.position(limb.joints[limb.knee()?]);
        let out = self.start.bulge(limb)? * self.start.length_of(limb) / 2.0;
        Some([knee, knee + out])
    }
}

impl MonsterRig {
    /// Where a limb is taken hold of, in the current pose: its wrist or ankle, or else its tip.
    pub fn handle_of(&self, limb: &Limb) -> Vec3 {
        let frames = self.joint_matrices();
        match limb.end() {
            Some(end) => frames[end].w_axis.truncate(),
            None => self.tip_of(limb),
        }
    }

    /// The far end of a limb, in the current pose.
    pub fn tip_of(&self, limb: &Limb) -> Vec3 {
        self.joint_matrices()[limb.last()].transform_point3(limb.tip)
    }
}
