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
    /// From the puppet to where the rig is shown.
    travel: Vec3,
    /// Those that stand, each with its foot's height at rest.
    legs: Vec<(Limb, f32)>,
}

impl Posing {
    pub fn begin(rig: &MonsterRig, spot: KeySpot) -> Self {
        let at_rest = Puppet::at_rest(rig);
        let legs = rig.limbs().iter().filter(|it| it.stands);
        Self {
            start: Puppet::at(rig, &spot),
            legs: legs
                .map(|leg| (leg.clone(), at_rest.effector(leg).y))
                .collect(),
            spot,
            travel: rig.travel(),
        }
    }

    pub fn spot(&self) -> &KeySpot {
        &self.spot
    }

    /// Keys the limb with its end moved by `shift`, or as far that way as it reaches. A hand or foot
    /// keeps its direction, and a foot stops at the floor.
    pub fn pull(&self, monster: &mut Monster, limb: &Limb, shift: Vec3) {
        let mut puppet = self.start.clone();
        let end = limb.end().map(|joint| puppet.rotation(joint));
        let from = puppet.effector(limb);
        let mut target = from + shift;
        if let Some((_, floor)) = self.legs.iter().find(|(leg, _)| leg == limb) {
            target.y = target.y.max(floor.min(from.y));
        }
        puppet.place(limb, target, None, end);
        monster.key_changes(&self.spot, &self.start, &puppet);
    }

    /// Keys the limb with its knee or elbow turned toward a place. Its end stays.
    pub fn point_knee(&self, monster: &mut Monster, limb: &Limb, pole: Vec3) {
        let mut puppet = self.start.clone();
        let end = limb.end().map(|joint| puppet.rotation(joint));
        let toward = pole - self.travel - puppet.position(limb.first());
        puppet.place(limb, puppet.effector(limb), Some(toward), end);
        monster.key_changes(&self.spot, &self.start, &puppet);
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
        for (leg, _) in &self.legs {
            if !leg.joints.iter().any(|joint| moved.contains(joint)) {
                let foot = leg.end().map(|joint| self.start.rotation(joint));
                pinned.place(leg, self.start.effector(leg), None, foot);
            }
        }
        monster.key_changes(&self.spot, &keyed, &pinned);
    }

    /// Where to show the pole of a limb with a knee or an elbow: the joint, and a place out in front of it.
    pub fn pole(&self, limb: &Limb) -> Option<[Vec3; 2]> {
        let knee = self.start.position(limb.joints[limb.knee()?]) + self.travel;
        let out = self.start.bulge(limb)? * self.start.length_of(limb) / 2.0;
        Some([knee, knee + out])
    }
}

impl Monster {
    /// Keys the joints that differ between two poses, as the second has them.
    pub(crate) fn key_changes(&mut self, spot: &KeySpot, before: &Puppet, after: &Puppet) {
        for (joint, (old, new)) in before.offsets().iter().zip(after.offsets()).enumerate() {
            if !old.is_near(*new) {
                let id = self.rig.joints[joint].id.clone();
                self.set_key(spot, &id, *new);
            }
        }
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
