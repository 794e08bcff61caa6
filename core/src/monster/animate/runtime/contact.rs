//! Where an attack's contact is, from only the joints that carry it. An attack is measured at many
//! moments, and posing the whole rig for each would cost its joints times its attacks.

use std::borrow::Cow;

use glam::Mat4;

use super::{MonsterRig, sway_degrees};
use crate::format::monster::State;
use crate::monster::animate::{Moment, VolumeShape};
use crate::monster::frames::{frame, rotation_of};

/// The active one, of an attack's three.
const PHASE: usize = 1;

/// In the monster's space.
pub(crate) struct PlacedContact {
    pub placement: Mat4,
    pub shape: VolumeShape,
    pub socket: Mat4,
}

impl MonsterRig {
    /// As [`Self::set_state`] would place it, so long into the attack's active window.
    pub(crate) fn contact_at(
        &self,
        attack: &str,
        elapsed_secs: f64,
        clock_secs: f64,
    ) -> Option<PlacedContact> {
        let places = self.attacks.get(attack)?;
        let volume = &self.volumes[places.volume?];
        let socket = &self.monster.rig.sockets[places.socket?];
        let joint = self.joint_in_attack(volume.joint?, attack, elapsed_secs, clock_secs);
        let (placement, shape) = volume.shapes_at(joint).next()?;
        Some(PlacedContact {
            placement,
            shape,
            socket: joint * frame(socket.position, socket.rotation),
        })
    }

    fn joint_in_attack(
        &self,
        joint: usize,
        attack: &str,
        elapsed_secs: f64,
        clock_secs: f64,
    ) -> Mat4 {
        let skeleton = &self.skeleton;
        let upward = std::iter::successors(Some(skeleton.first_joint + joint), |&frame| {
            skeleton.parents[frame]
        });
        let chain: Vec<usize> = upward.take(skeleton.parents.len() + 1).collect();
        // Joints that form a cycle stay at the origin.
        if chain.len() > skeleton.parents.len() {
            return Mat4::IDENTITY;
        }

        let moment = Moment {
            state: State::Attack,
            elapsed_secs,
            attack: Some(attack),
            normalized: None,
        };
        let share = self.progress(&moment).clamp(0.0, 1.0) as f32;
        let hook = self.hooks.get(State::Attack, Some(attack));
        let mut under = Cow::Borrowed(&skeleton.rest);
        if let Some(hook) = hook.filter(|hook| hook.has_clip(PHASE)) {
            hook.apply_clip(PHASE, share, under.to_mut());
        }

        let local_of = |frame: usize| {
            let mut local = under.nodes[frame];
            if let Some(index) = frame.checked_sub(skeleton.first_joint)
                && let Some(joint) = self.monster.rig.joints.get(index)
            {
                if let Some(hook) = hook.filter(|hook| hook.moves(index)) {
                    local = hook.offset(index, PHASE as f32 + share).over(local);
                }
                if joint.sway.degrees != glam::Vec3::ZERO {
                    local.rotation *= rotation_of(sway_degrees(joint, clock_secs));
                }
            }
            local.matrix()
        };
        let locals = chain.into_iter().rev().map(local_of);
        locals
            .reduce(|above, local| above * local)
            .unwrap_or_default()
    }
}
