//! Turns the travel that is in an attack's animation into its advance, so that a lunge does not slide back.

use glam::Vec3;

use crate::base::Refusal;
use crate::base::number::{snap, widen};
use crate::format::monster::{Channel, Easing, Element, Monster, State};
use crate::monster::animate::puppet::Puppet;
use crate::monster::animate::{KeySpot, MonsterRig};
use crate::refuse;

/// In metres. Less is a lean, not a step.
const MIN_TRAVEL: f32 = 0.05;

impl Monster {
    /// Takes the forward travel of the keys on `motion`, or else that of the model's clip.
    pub fn take_advance(&mut self, attack: usize) -> Result<(), Refusal> {
        let id = self.definition.attacks[attack].id.clone();
        let Some(motion) = self.joint_index("motion") else {
            refuse!("the rig has no `motion` joint");
        };
        let spot = |state, time| KeySpot {
            state,
            attack: Some(id.clone()),
            time,
        };
        let ends = State::ATTACK_PHASES.map(|state| spot(state, 1.0));

        let [wound, struck, _] = ends
            .each_ref()
            .map(|it| self.keyed_offset(it, motion).position.z);
        let mut reached = [wound, struck, struck];
        if struck.abs() >= MIN_TRAVEL {
            self.hold_motion_back(&ends[1], motion);
        } else {
            reached = self.travel_of_hips(&spot(State::Windup, 0.0), &ends);
            if reached[2].abs() < MIN_TRAVEL {
                refuse!("the animation of `{id}` does not travel");
            }
            for (end, metres) in ends.iter().zip(reached) {
                let mut offset = self.keyed_offset(end, motion);
                offset.position -= Vec3::Z * metres;
                let key = self.set_key(end, "motion", offset);
                self.change_keys(&[key], |key| key.easing = Easing::Linear);
            }
        }

        let mut before = 0.0;
        for (advance, metres) in self.definition.attacks[attack]
            .advance
            .iter_mut()
            .zip(reached)
        {
            *advance = widen(snap(*advance as f32 + metres - before, 0.001));
            before = metres;
        }
        Ok(())
    }

    /// Takes the forward part out of the attack's keys on `motion`.
    fn hold_motion_back(&mut self, spot: &KeySpot, motion: usize) {
        // An attack that shares its animations gets its own with its first key.
        self.key_joint(spot, motion, None);
        let own = (0..self.rig.animations.len())
            .filter(|&it| self.rig.animations[it].attack == spot.attack);
        let keys: Vec<Element> = own
            .flat_map(|it| self.children(Element::Animation(it)))
            .collect();
        self.change_keys(&keys, |key| {
            if key.joint == "motion" {
                key.position.z = 0.0;
                key.handles.remove(&Channel::PositionZ);
            }
        });
    }

    /// Of the first joint that follows one of the model's bones.
    fn travel_of_hips(&self, start: &KeySpot, ends: &[KeySpot; 3]) -> [f32; 3] {
        let Some(hips) = self.rig.joints.iter().position(|it| it.bone.is_some()) else {
            return [0.0; 3];
        };
        let rig = MonsterRig::new(self.clone().into());
        let ahead = |spot: &KeySpot| Puppet::at(&rig, spot).position(hips).z;
        ends.each_ref().map(|end| ahead(end) - ahead(start))
    }
}
