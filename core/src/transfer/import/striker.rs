//! What an imported monster may strike with.

use glam::Vec3;

use super::fitting::{Skin, degrees_turning, rounded};
use super::volumes::{first_joint, origin};
use crate::base::naming::words;
use crate::base::number::{snap, widen};
use crate::base::space::Bounds;
use crate::format::monster::{Anatomy, Contact, ContactShape, Monster, Socket};
use crate::monster::animate::MonsterRig;
use crate::monster::frames::frame;

// Each is the joints that may stand for one part, best first.
const HANDS: &[&[&str]] = &[
    &["hand-r", "wrist-r", "elbow-r"],
    &["hand-l", "wrist-l", "elbow-l"],
];
const FEET: &[&[&str]] = &[
    &["foot-r", "ankle-r", "knee-r"],
    &["foot-l", "ankle-l", "knee-l"],
];
const TAIL: &[&[&str]] = &[&["tail-3", "tail-2", "tail-1"]];
const HEAD_AND_PAWS: &[&[&str]] = &[&FRONT, &["hand-r"], &["hand-l"]];
const FRONT: [&str; 4] = ["head", "spine", "pelvis", "body"];
/// How the words in a clip's name begin that say what strikes.
const NAMED: [(&[&str], &[&[&str]]); 4] = [
    (&["bite", "headbutt", "peck"], &[&FRONT]),
    (&["kick", "stomp"], FEET),
    (&["tail", "sting"], TAIL),
    (&["punch", "claw", "swipe", "scratch"], HANDS),
];

pub(super) struct Striker {
    /// It has no id yet.
    pub socket: Socket,
    /// The length of what it holds, along the socket's Z.
    blade: f32,
}

impl Striker {
    /// The likeliest comes first, and of a pair the right. `clip` is the name of the attack's clip, or empty.
    pub fn candidates(monster: &Monster, rest: &MonsterRig, skin: &Skin, clip: &str) -> Vec<Self> {
        let words = words(clip);
        let is_said = |stems: &[&str]| {
            stems
                .iter()
                .any(|stem| words.iter().any(|it| it.starts_with(stem)))
        };
        let named = NAMED
            .iter()
            .find(|(stems, _)| is_said(stems))
            .map(|it| it.1);
        let usual = match monster.rig.anatomy {
            Anatomy::Biped => Some(HANDS),
            Anatomy::Quadruped => Some(HEAD_AND_PAWS),
            Anatomy::Winged | Anatomy::Tentacled | Anatomy::Other => None,
        };

        let parts = named.or(usual).unwrap_or_default();
        let mut joints: Vec<&str> = parts
            .iter()
            .filter_map(|it| first_joint(monster, it))
            .collect();
        if joints.is_empty() {
            joints.push(first_joint(monster, &FRONT).unwrap_or("body"));
        }
        joints
            .into_iter()
            .map(|joint| Self::on(joint, rest, skin))
            .collect()
    }

    /// It lies along what a hand holds; else in the hand or foot, or at the front of the head or the body.
    fn on(joint: &str, rest: &MonsterRig, skin: &Skin) -> Self {
        let from = origin(rest, joint);
        let mut socket = Socket::new(String::new(), joint.to_owned());
        let is_front = FRONT.contains(&joint);

        let held = skin
            .gear
            .get(joint)
            .filter(|_| !is_front)
            .into_iter()
            .flatten();
        let blade = held
            .map(|&at| at - from)
            .max_by(|a, b| a.length().total_cmp(&b.length()));
        if let Some(blade) = blade {
            socket.rotation = degrees_turning(Vec3::Z, blade.normalize_or(Vec3::Z));
        } else if let Some(flesh) = skin
            .flesh
            .get(joint)
            .and_then(|it| Bounds::around(it.iter().copied()))
        {
            let at = if is_front {
                flesh.centre().with_z(flesh.max.z)
            } else {
                flesh.centre()
            };
            socket.position = rounded(at - from);
        }
        Self {
            socket,
            blade: snap(blade.map_or(0.0, Vec3::length), 0.01),
        }
    }

    pub fn is_front(&self) -> bool {
        FRONT.contains(&self.socket.joint.as_str())
    }

    /// Where its far end is, in the rig's current pose.
    pub fn tip(&self, rig: &MonsterRig) -> Vec3 {
        let socket = frame(self.socket.position, self.socket.rotation);
        let joint = rig.joint(&self.socket.joint).unwrap_or_default();
        (joint * socket).transform_point3(Vec3::Z * self.blade)
    }

    /// Adds its socket under `id` unless that is there, and returns a contact on it.
    pub fn add_to(&self, monster: &mut Monster, id: &str) -> Contact {
        if monster.rig.sockets.iter().all(|it| it.id != id) {
            monster.rig.sockets.push(Socket {
                id: id.to_owned(),
                ..self.socket.clone()
            });
        }
        let radius = snap(monster.definition.locomotion.height as f32 * 0.08, 0.01).max(0.15);
        Contact {
            socket: id.to_owned(),
            shape: ContactShape::Sweep,
            size: [widen(radius), widen(self.blade), 0.0],
        }
    }
}
