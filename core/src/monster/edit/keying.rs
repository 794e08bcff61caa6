//! Setting keys.

use glam::Vec3;

use super::Nudge;
use super::ops::insert_among;
use crate::base::number::snap;
use crate::format::monster::{Animation, Easing, Element, Key, Monster, State};
use crate::monster::animate::KeySpot;
use crate::monster::animate::pose::{Hooks, Offset};
use crate::monster::animate::strip::track_time;
use crate::monster::frames::rotation_of;

/// Keys nearer than this to each other are at the same time.
pub(super) const SAME_TIME: f32 = 0.0015;

impl Offset {
    /// Rounded to a millimetre and a tenth of a degree.
    pub(crate) fn as_key(self, joint: &str, time: f32, easing: Easing) -> Key {
        let rounded = |vector: Vec3, step| vector.map(|value| snap(value, step));
        Key {
            position: rounded(self.position, 0.001),
            rotation: rounded(self.degrees, 0.1),
            scale: rounded(self.scale, 0.001),
            easing,
            ..Key::new(joint, snap(time, 0.001))
        }
    }
}

impl Monster {
    /// The animation that plays in a state: the attack's own if it has any, else the general one.
    pub fn animation_for(&self, state: State, attack: Option<&str>) -> Option<usize> {
        let owner = attack.filter(|attack| self.has_own_animations(attack));
        self.rig
            .animations
            .iter()
            .position(|animation| animation.state == state && animation.attack.as_deref() == owner)
    }

    pub(crate) fn has_own_animations(&self, attack: &str) -> bool {
        let mut animations = self.rig.animations.iter();
        animations.any(|animation| animation.attack.as_deref() == Some(attack))
    }

    /// What the keys alone give at `spot`, for each joint that has any.
    pub(crate) fn keyed_offsets(&self, spot: &KeySpot) -> Vec<(usize, Offset)> {
        let hooks = Hooks::new(&self.rig, &self.rig.joint_indexes(), None);
        let Some(hook) = hooks.get(spot.state, spot.attack.as_deref()) else {
            return Vec::new();
        };

        let time = track_time(spot.state, spot.time);
        let keyed = (0..self.rig.joints.len()).filter(|&joint| hook.moves(joint));
        keyed
            .map(|joint| (joint, hook.offset(joint, time)))
            .collect()
    }

    /// What its keys alone do to a joint at `spot`.
    pub(crate) fn keyed_offset(&self, spot: &KeySpot, joint: usize) -> Offset {
        let mut offsets = self.keyed_offsets(spot).into_iter();
        offsets
            .find(|&(other, _)| other == joint)
            .map_or(Offset::REST, |(_, offset)| offset)
    }

    /// Keys a joint as it stands at `spot`, changed by `nudge`.
    pub fn key_joint(&mut self, spot: &KeySpot, joint: usize, nudge: Option<&Nudge>) -> Element {
        let id = self.rig.joints[joint].id.clone();
        let rest = rotation_of(self.rig.joints[joint].rotation);
        let mut offset = self.keyed_offset(spot, joint);
        if let Some(nudge) = nudge {
            // A key turns the joint within its rest rotation.
            let within_rest = Nudge {
                turn: rest.inverse() * nudge.turn * rest,
                winding: rest.inverse() * nudge.winding,
                ..*nudge
            };
            within_rest.apply(&mut offset.position, &mut offset.degrees);
            offset.scale = nudge.stretched(offset.scale);
        }
        self.set_key(spot, &id, offset)
    }

    pub(super) fn set_key(&mut self, spot: &KeySpot, joint: &str, offset: Offset) -> Element {
        if let Some(attack) = spot.attack.as_deref()
            && !self.has_own_animations(attack)
        {
            self.copy_animations(None, attack);
        }

        let new = offset.as_key(joint, spot.time, Easing::Smooth);
        if let Some((animation, index)) = self.key_at(spot, joint) {
            let key = &mut self.rig.animations[animation].keys[index];
            key.position = new.position;
            key.rotation = new.rotation;
            key.scale = new.scale;
            return Element::Key(animation, index);
        }
        self.insert_key(spot, new)
    }

    /// The animation that has a key of `joint` at `spot`, and the key's index in it.
    fn key_at(&self, spot: &KeySpot, joint: &str) -> Option<(usize, usize)> {
        let is_phase = spot.state.attack_phase().is_some();
        let time = track_time(spot.state, spot.time);

        for (index, animation) in self.rig.animations.iter().enumerate() {
            let state = animation.state;
            // One phase's end is the next one's start, so a key here may belong to either.
            let are_both_phases = is_phase && state.attack_phase().is_some();
            let shares_track =
                animation.attack == spot.attack && (state == spot.state || are_both_phases);
            let is_here = |key: &Key| {
                key.joint == joint && (track_time(state, key.time) - time).abs() < SAME_TIME
            };
            if shares_track && let Some(key) = animation.keys.iter().position(is_here) {
                return Some((index, key));
            }
        }
        None
    }

    /// Puts a key among its joint's in order of time. The animation is made if there is none.
    fn insert_key(&mut self, spot: &KeySpot, key: Key) -> Element {
        let animation = match self.animation_for(spot.state, spot.attack.as_deref()) {
            Some(animation) => animation,
            None => {
                let new = Animation::new(spot.state, spot.attack.clone());
                insert_among(&mut self.rig.animations, new, |other| {
                    other.attack == spot.attack && other.state < spot.state
                })
            }
        };

        let keys = &mut self.rig.animations[animation].keys;
        let last_earlier = keys
            .iter()
            .rposition(|other| other.joint == key.joint && other.time < key.time);
        let first_of_joint = keys.iter().position(|other| other.joint == key.joint);
        let index = match last_earlier {
            Some(earlier) => earlier + 1,
            None => first_of_joint.unwrap_or(keys.len()),
        };
        keys.insert(index, key);
        Element::Key(animation, index)
    }

    /// Changes the keys among `keys`, and passes over any other element.
    pub fn change_keys(&mut self, keys: &[Element], change: impl Fn(&mut Key)) {
        for &element in keys {
            if let Element::Key(animation, key) = element
                && let Some(animation) = self.rig.animations.get_mut(animation)
                && let Some(key) = animation.keys.get_mut(key)
            {
                change(key);
            }
        }
    }
}
