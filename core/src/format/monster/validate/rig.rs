//! The flaws of a rig: its joints, all that hangs on them, and its animations.

use std::collections::HashSet;

use super::MAX_MAGNITUDE;
use super::checker::{Checker, Ids};
use crate::format::monster::time::MAX_SECS;
use crate::format::monster::{Animation, Cue, Element, Rig, State};
use crate::schema::problem::excerpt;
use crate::schema::rules;

impl Checker {
    /// Returns the ids of the joints.
    pub fn joints<'a>(&mut self, rig: &'a Rig) -> Ids<'a> {
        let joints = self.ids(&rig.joints, Element::Joint, |joint| &joint.id);
        let parents = rig.parents();
        self.each(&rig.joints, Element::Joint, |checker, index, joint| {
            if let Some(parent) = &joint.parent {
                checker.refers("parent", parent, &joints, "joint");
            }
            if is_own_ancestor(index, &parents) {
                let id = excerpt(joint.id.as_bytes());
                let message = format!("joint `{id}` is its own ancestor");
                checker.flag(&rules::JOINT_CYCLE, "parent", message);
            }
            checker.extents("scale", joint.scale);
            checker.frame("", joint.position, joint.rotation);
            checker.up_to("sway.hertz", joint.sway.hertz, MAX_MAGNITUDE);
            checker.bounded("sway.degrees", joint.sway.degrees.abs().max_element());
        });
        joints
    }

    /// Returns the ids of the sockets.
    pub fn sockets<'a>(&mut self, rig: &'a Rig, joints: &Ids) -> Ids<'a> {
        let sockets = self.ids(&rig.sockets, Element::Socket, |socket| &socket.id);
        self.each(&rig.sockets, Element::Socket, |checker, _, socket| {
            checker.refers("joint", &socket.joint, joints, "joint");
            checker.frame("", socket.position, socket.rotation);
            if let Some(attachment) = &socket.attachment {
                checker.frame("attachment.", attachment.position, attachment.rotation);
                checker.extents("attachment.scale", glam::Vec3::splat(attachment.scale));
            }
        });
        sockets
    }

    pub fn colliders(&mut self, rig: &Rig, joints: &Ids) {
        self.ids(&rig.colliders, Element::Collider, |collider| &collider.id);
        self.each(&rig.colliders, Element::Collider, |checker, _, collider| {
            checker.refers("joint", &collider.joint, joints, "joint");
            checker.require(!collider.shapes.is_empty(), "shapes", "cannot be empty");
            for (index, shape) in collider.shapes.iter().enumerate() {
                let key = |name: &str| format!("shapes.{index}.{name}");
                checker.positive(&key("radius"), shape.radius);
                checker.not_negative(&key("length"), shape.length);
                checker.bounded(&key("radius"), shape.radius);
                checker.bounded(&key("length"), shape.length);
                checker.extents(&key("size"), shape.size);
                checker.frame(&key(""), shape.position, shape.rotation);
            }
        });
    }

    pub fn body(&mut self, rig: &Rig, joints: &Ids) {
        let materials = self.ids(&rig.materials, Element::Material, |material| &material.id);
        self.each(&rig.materials, Element::Material, |checker, _, material| {
            checker.up_to("metal", material.metal, 1.0);
            checker.up_to("glow", material.glow, 1.0);
        });

        self.ids(&rig.parts, Element::Part, |part| &part.id);
        self.each(&rig.parts, Element::Part, |checker, _, part| {
            checker.refers("joint", &part.joint, joints, "joint");
            if let Some(material) = &part.material {
                checker.refers("material", material, &materials, "material");
            }
            checker.extents("size", part.size);
            checker.up_to("taper", part.taper, MAX_MAGNITUDE);
            checker.frame("", part.position, part.rotation);
        });
    }

    pub fn animations(&mut self, animations: &[Animation], joints: &Ids, attacks: &Ids) {
        let mut seen = HashSet::new();
        let check = |checker: &mut Self, index, animation: &Animation| {
            if !seen.insert((animation.state, animation.attack.clone())) {
                let message = format!("`{}` already has an animation", animation.state.name());
                checker.flag(&rules::DUPLICATE_ID, "state", message);
            }
            checker.animation(animation, attacks);
            checker.keys(index, animation, joints);
        };
        self.each(animations, Element::Animation, check);
    }

    pub fn cues(&mut self, cues: &[Cue], sockets: &Ids, attacks: &Ids) {
        self.ids(cues, Element::Cue, |cue| &cue.id);
        self.each(cues, Element::Cue, |checker, _, cue| {
            checker.refers("socket", &cue.socket, sockets, "socket");
            checker.phase_of_attack(cue.state, cue.attack.as_deref(), attacks);
            checker.up_to("time", cue.time, 1.0);
        });
    }

    fn phase_of_attack(&mut self, state: State, attack: Option<&str>, attacks: &Ids) {
        if let Some(attack) = attack {
            self.refers("attack", attack, attacks, "attack");
            let demand = "belongs only with windup, attack and recover";
            self.require(state.attack_phase().is_some(), "attack", demand);
        }
    }

    fn animation(&mut self, animation: &Animation, attacks: &Ids) {
        self.phase_of_attack(animation.state, animation.attack.as_deref(), attacks);
        self.positive("length", animation.length);
        self.up_to("length", animation.length.max(0.0), MAX_SECS);
        if let Some([from, to]) = animation.range {
            let is_forward = (0.0..=to).contains(&from);
            self.require(is_forward, "range", "must run forward, from 0 or later");
        }
    }

    fn keys(&mut self, index: usize, animation: &Animation, joints: &Ids) {
        let element = |key| Element::Key(index, key);
        self.each(&animation.keys, element, |checker, _, key| {
            checker.refers("joint", &key.joint, joints, "joint");
            checker.up_to("time", key.time, 1.0);
            checker.extents("scale", key.scale);
            checker.frame("", key.position, key.rotation);
            for (channel, handles) in &key.handles {
                let path = format!("handles.{}", channel.name());
                let is_crossed = handles.before.x > 0.0 || handles.after.x < 0.0;
                let demand = "needs a first time of 0 or less, and a second of 0 or more";
                checker.require(!is_crossed, &path, demand);
                let farthest = handles.before.abs().max(handles.after.abs());
                checker.bounded(&path, farthest.max_element());
            }
        });
    }

    /// The fields of the rig that belong to no element.
    pub fn rig_fields(&mut self, rig: &Rig, attacks: &Ids) {
        self.up_to("rig.crossfade", rig.crossfade, MAX_SECS);
        self.bounded("rig.model.offset", rig.model.offset.abs().max_element());

        self.positive("rig.lod.mid", rig.lod.mid);
        let is_in_order = rig.lod.far >= rig.lod.mid;
        self.require(is_in_order, "rig.lod.far", "cannot be nearer than `mid`");
        self.not_negative("rig.lod.hysteresis", rig.lod.hysteresis);

        for attack in &rig.fixtures {
            self.refers("rig.fixtures", attack, attacks, "attack");
        }
        for (index, exception) in rig.exceptions.iter().enumerate() {
            let key = format!("rig.exceptions.{index}.reason");
            self.require(!exception.reason.trim().is_empty(), &key, "cannot be empty");
        }
    }
}

fn is_own_ancestor(joint: usize, parents: &[Option<usize>]) -> bool {
    let ancestors = std::iter::successors(parents[joint], |&ancestor| parents[ancestor]);
    // The limit ends the walk from a joint that only hangs below a cycle.
    ancestors.take(parents.len()).any(|it| it == joint)
}
