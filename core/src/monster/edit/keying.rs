//! Setting keys, and copying, pasting and mirroring poses.

use glam::Vec3;

use super::Nudge;
use super::mirror::{opposite, reflect};
use super::ops::insert_among;
use crate::base::number::snap;
use crate::format::monster::{Animation, Easing, Element, Key, Monster, State};
use crate::monster::animate::KeySpot;
use crate::monster::animate::pose::{Hooks, Offset};
use crate::monster::frames::rotation_of;

/// Keys nearer than this to each other are at the same time.
const SAME_TIME: f32 = 0.0015;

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
}

fn track_time(state: State, time: f32) -> f32 {
    state.attack_phase().unwrap_or(0) as f32 + time
}

impl Monster {
    /// The animation that plays in a state: the attack's own if it has any, else the general one.
    pub fn animation_for(&self, state: State, attack: Option<&str>) -> Option<usize> {
        let animations = &self.rig.animations;
        let own = attack.filter(|_| {
            animations
                .iter()
                .any(|animation| animation.attack.as_deref() == attack)
        });
        animations
            .iter()
            .position(|animation| animation.state == state && animation.attack.as_deref() == own)
    }

    pub fn pose_at(&self, spot: &KeySpot) -> Pose {
        let hooks = Hooks::new(&self.rig, &self.rig.joint_indexes(), None);
        let Some(hook) = hooks.get(spot.state, spot.attack.as_deref()) else {
            return Pose::default();
        };
        let moved = self
            .rig
            .joints
            .iter()
            .enumerate()
            .filter(|&(index, _)| hook.moves(index));
        Pose(
            moved
                .map(|(index, joint)| {
                    (
                        joint.id.clone(),
                        hook.offset(index, track_time(spot.state, spot.time)),
                    )
                })
                .collect(),
        )
    }

    /// Keys every joint of `pose`, and puts any other joint that moves here at rest.
    pub fn key_pose(&mut self, spot: &KeySpot, pose: &Pose) {
        let resting = self
            .pose_at(spot)
            .0
            .into_iter()
            .map(|(joint, _)| (joint, Offset::REST));
        let others: Vec<_> = resting
            .filter(|(joint, _)| pose.0.iter().all(|(other, _)| other != joint))
            .collect();
        for (joint, offset) in pose.0.iter().chain(&others) {
            if self.joint_index(joint).is_some() {
                self.set_key(spot, joint, *offset);
            }
        }
    }

    /// Keys a joint as it stands at `spot`, changed by `nudge`.
    pub fn key_joint(&mut self, spot: &KeySpot, joint: usize, nudge: Option<&Nudge>) -> Element {
        let id = self.rig.joints[joint].id.clone();
        let rest = rotation_of(self.rig.joints[joint].rotation);
        let mut offset = self
            .pose_at(spot)
            .0
            .into_iter()
            .find(|(other, _)| *other == id)
            .map_or(Offset::REST, |(_, offset)| offset);
        if let Some(nudge) = nudge {
            // A key turns the joint within its rest rotation.
            Nudge {
                turn: rest.inverse() * nudge.turn * rest,
                ..*nudge
            }
            .apply(&mut offset.position, &mut offset.degrees);
            offset.scale = nudge.stretched(offset.scale);
        }
        self.set_key(spot, &id, offset)
    }

    fn set_key(&mut self, spot: &KeySpot, joint: &str, offset: Offset) -> Element {
        let attack = spot.attack.as_deref();
        if let Some(attack) = attack.filter(|_| {
            self.rig
                .animations
                .iter()
                .all(|animation| animation.attack.as_deref() != attack)
        }) {
            self.copy_animations(None, attack);
        }
        let rounded = |vector: Vec3, step| vector.map(|value| snap(value, step));
        let position = rounded(offset.position, 0.001);
        let rotation = rounded(offset.degrees, 0.1);
        let scale = rounded(offset.scale, 0.001);
        let is_phase = spot.state.attack_phase().is_some();
        // One phase's end is the next one's start, so a key here may belong to either.
        for (at, animation) in self.rig.animations.iter_mut().enumerate() {
            let state = animation.state;
            let shares_track = animation.attack == spot.attack
                && (state == spot.state || is_phase && state.attack_phase().is_some());
            let is_here = |key: &Key| {
                key.joint == joint
                    && (track_time(state, key.time) - track_time(spot.state, spot.time)).abs()
                        < SAME_TIME
            };
            if let Some(index) = animation
                .keys
                .iter()
                .position(is_here)
                .filter(|_| shares_track)
            {
                animation.keys[index] = Key {
                    position,
                    rotation,
                    scale,
                    ..animation.keys[index].clone()
                };
                return Element::Key(at, index);
            }
        }
        let at = self.animation_for(spot.state, attack).unwrap_or_else(|| {
            let new = Animation::new(spot.state, spot.attack.clone());
            insert_among(&mut self.rig.animations, new, |other| {
                other.attack == spot.attack && other.state < spot.state
            })
        });
        let key = Key {
            joint: joint.to_owned(),
            time: snap(spot.time, 0.001),
            position,
            rotation,
            scale,
            easing: Easing::Smooth,
        };
        let keys = &mut self.rig.animations[at].keys;
        let earlier = keys
            .iter()
            .rposition(|other| other.joint == joint && other.time < key.time)
            .map(|index| index + 1);
        let index = earlier
            .or(keys.iter().position(|other| other.joint == joint))
            .unwrap_or(keys.len());
        keys.insert(index, key);
        Element::Key(at, index)
    }

    /// Changes each of `keys` that is one.
    pub fn change_keys(&mut self, keys: &[Element], change: impl Fn(&mut Key)) {
        for &element in keys {
            if let Element::Key(animation, key) = element {
                self.rig
                    .animations
                    .get_mut(animation)
                    .and_then(|animation| animation.keys.get_mut(key))
                    .into_iter()
                    .for_each(&change);
            }
        }
    }
}
