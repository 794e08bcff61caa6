//! Aims a new projectile, which would otherwise leave whichever way its socket happens to point.

use glam::{Quat, Vec3, vec3};

use super::Dummy;
use crate::base::number::snap;
use crate::format::monster::{Element, Monster, State};
use crate::monster::animate::{MonsterRig, PoseContext};
use crate::monster::frames::degrees_near;

/// It is aimed at the chest of a player who stands so many metres beyond the socket.
const TARGET_METRES: f32 = 6.0;
/// An aim that is already this near is left alone.
const NEAR_ENOUGH_DEGREES: f32 = 5.0;

impl Monster {
    /// The attack gets a socket of its own for that, since others may use the one that it has.
    pub fn aim_ahead(&mut self, attack: usize, dummy: Dummy) {
        let attack_id = self.definition.attacks[attack].id.clone();
        let socket_id = &self.definition.attacks[attack].contact.socket;
        let Some(mut socket) = self
            .rig
            .sockets
            .iter()
            .find(|it| it.id == *socket_id)
            .cloned()
        else {
            return;
        };
        let mut rig = MonsterRig::new(self.clone().into());
        let context = PoseContext {
            attack: Some(&attack_id),
            clock_secs: self.definition.attacks[attack].startup,
            ..PoseContext::default()
        };
        rig.set_state(State::Attack, 0.0, &context);
        let (Some(placed), Some(joint)) = (rig.socket(&socket.id), rig.joint(&socket.joint)) else {
            return;
        };

        let from = placed.w_axis.truncate();
        let wanted = vec3(-from.x, 0.6 * dummy.size.y - from.y, TARGET_METRES);
        let is_off = placed.transform_vector3(Vec3::Z).angle_between(wanted)
            > NEAR_ENOUGH_DEGREES.to_radians();
        let in_joint = joint.inverse().transform_vector3(wanted).try_normalize();
        let Some(in_joint) = in_joint.filter(|_| is_off) else {
            return;
        };
        let degrees = degrees_near(Quat::from_rotation_arc(Vec3::Z, in_joint), Vec3::ZERO);
        socket.rotation = degrees.map(|it| snap(it, 0.1));
        socket.id = self.free_id(&format!("attack-{attack_id}"), Element::Socket);
        socket.attachment = None;
        self.definition.attacks[attack].contact.socket = socket.id.clone();
        self.rig.sockets.push(socket);
    }
}
