//! What makes a monster unusable. Whether a usable one conforms to the contract is another question.

use std::collections::HashSet;

use glam::Vec3;

use super::definition::FORWARD_AXIS;
use super::element::address_of;
use super::time::{MAX_SECS, micros};
use super::{
    Animation, Attack, ContactShape, Definition, Element, MAX_JOINTS, Monster, MoveSet, Rig, Step,
};
use crate::schema::problem::excerpt;
use crate::schema::{Rule, rules};

/// No length may be more metres than this, no scale a larger factor, and no angle more degrees.
pub(crate) const MAX_MAGNITUDE: f64 = 10_000.0;

pub(crate) struct Flaw {
    pub rule: &'static Rule,
    pub element: Option<Element>,
    /// A dotted path within the element.
    pub key: String,
    pub message: String,
}

impl Flaw {
    /// Where it is in the file's tree.
    pub fn address(&self) -> String {
        address_of(&self.element.map_or_else(
            || self.key.clone(),
            |at| format!("{}.{}", at.indexed_path(), self.key),
        ))
    }
}

#[derive(Default)]
struct Checker {
    flaws: Vec<Flaw>,
    element: Option<Element>,
}

type Ids<'a> = HashSet<&'a str>;

impl Checker {
    fn flag(&mut self, rule: &'static Rule, key: &str, message: String) {
        self.flaws.push(Flaw {
            rule,
            element: self.element,
            key: key.to_owned(),
            message,
        });
    }

    fn require(&mut self, holds: bool, key: &str, demand: &str) {
        if !holds {
            let name = key.rsplit('.').next().unwrap_or(key);
            self.flag(&rules::BAD_VALUE, key, format!("`{name}` {demand}"));
        }
    }

    // Numbers that are not finite pass these: the reader reports them.
    fn not_negative(&mut self, key: &str, value: impl Into<f64>) {
        let value = value.into();
        self.require(
            value >= 0.0 || !value.is_finite(),
            key,
            "cannot be negative",
        );
    }

    fn positive(&mut self, key: &str, value: impl Into<f64>) {
        let value = value.into();
        self.require(value > 0.0 || !value.is_finite(), key, "must be above 0");
    }

    fn up_to(&mut self, key: &str, value: impl Into<f64>, most: f64) {
        let value = value.into();
        self.not_negative(key, value);
        if value > most && value.is_finite() {
            self.require(false, key, &format!("cannot be above {most}"));
        }
    }

    fn extents(&mut self, key: &str, size: Vec3) {
        self.positive(key, size.min_element());
        self.bounded(key, size.max_element().max(0.0));
    }

    /// Far larger numbers overflow when they are multiplied, or swamp the small ones beside them.
    fn bounded(&mut self, key: &str, value: impl Into<f64>) {
        self.up_to(key, value.into().abs(), MAX_MAGNITUDE);
    }

    fn frame(&mut self, prefix: &str, position: Vec3, degrees: Vec3) {
        self.bounded(&format!("{prefix}position"), position.abs().max_element());
        self.bounded(&format!("{prefix}rotation"), degrees.abs().max_element());
    }

    fn range(&mut self, [near, far]: [f64; 2]) {
        self.not_negative("range", near.min(far));
        self.require(
            near <= far || !(near + far).is_finite(),
            "range",
            "must give the nearer distance first",
        );
    }

    fn refers(&mut self, key: &str, id: &str, known: &Ids, kind: &str) {
        if !known.contains(id) {
            self.flag(
                &rules::DANGLING_ID,
                key,
                format!("there is no {kind} `{}`", excerpt(id.as_bytes())),
            );
        }
    }

    /// Checks each item of a list as its element.
    fn each<T>(
        &mut self,
        items: &[T],
        element: impl Fn(usize) -> Element,
        mut check: impl FnMut(&mut Self, usize, &T),
    ) {
        let outer = self.element;
        for (index, item) in items.iter().enumerate() {
            self.element = Some(element(index));
            check(self, index, item);
        }
        self.element = outer;
    }

    fn ids<'a, T>(
        &mut self,
        items: &'a [T],
        element: fn(usize) -> Element,
        id_of: fn(&T) -> &String,
    ) -> Ids<'a> {
        let mut seen = Ids::new();
        self.each(items, element, |checker, index, _| {
            let id = id_of(&items[index]);
            checker.require(!id.is_empty(), "id", "cannot be empty");
            if !seen.insert(id) {
                let kind = element(index).kind_label().to_lowercase();
                let id = excerpt(id.as_bytes());
                checker.flag(
                    &rules::DUPLICATE_ID,
                    "id",
                    format!("another {kind} is already called `{id}`"),
                );
            }
        });
        seen
    }

    fn definition<'a>(&mut self, definition: &'a Definition) -> Ids<'a> {
        let Definition {
            asset,
            stats,
            locomotion,
            ..
        } = definition;
        self.require(!definition.id.is_empty(), "id", "cannot be empty");
        self.positive("asset.metersPerUnit", asset.meters_per_unit);
        self.require(
            asset.forward_axis == FORWARD_AXIS,
            "asset.forwardAxis",
            "must be \"+Z\"",
        );
        self.positive("stats.maxHealth", stats.max_health);
        self.not_negative("stats.posture", stats.posture);
        self.not_negative("stats.moveSpeed", stats.move_speed);
        self.not_negative("stats.turnRate", stats.turn_rate);
        self.positive("locomotion.radius", locomotion.radius);
        self.positive("locomotion.height", locomotion.height);
        self.not_negative("locomotion.stepHeight", locomotion.step_height);
        for (key, value) in [
            ("asset.metersPerUnit", asset.meters_per_unit),
            ("stats.moveSpeed", stats.move_speed),
            ("locomotion.radius", locomotion.radius),
            ("locomotion.height", locomotion.height),
            ("locomotion.stepHeight", locomotion.step_height),
        ] {
            self.bounded(key, value);
        }
        let attacks = self.ids(&definition.attacks, Element::Attack, |attack| &attack.id);
        self.ids(&definition.movesets, Element::MoveSet, |moveset| {
            &moveset.id
        });
        self.each(
            &definition.attacks,
            Element::Attack,
            |checker, _, attack| checker.attack(attack),
        );
        self.each(
            &definition.movesets,
            Element::MoveSet,
            |checker, index, moveset| {
                checker.moveset(index, moveset, &attacks);
            },
        );
        attacks
    }

    fn attack(&mut self, attack: &Attack) {
        let Attack {
            startup,
            active,
            recovery,
            cooldown,
            ..
        } = *attack;
        for (key, secs) in [
            ("startup", startup),
            ("active", active),
            ("recovery", recovery),
            ("cooldown", cooldown),
        ] {
            self.up_to(key, secs, MAX_SECS);
        }
        self.require(
            !(0.0..1.0).contains(&active) || micros(active) > 0,
            "active",
            "must be above 0",
        );
        self.range(attack.range);
        self.up_to("arcDegrees", attack.arc_degrees, 360.0);
        self.not_negative("damage", attack.damage);
        self.not_negative("postureDamage", attack.posture_damage);
        self.bounded(
            "contact.size",
            attack.contact.size.into_iter().fold(0.0, f64::max),
        );
        // Only the numbers that the shape reads are judged.
        match (attack.contact.shape, attack.contact.size) {
            (ContactShape::Box, [x, y, z]) => self.not_negative("contact.size", x.min(y).min(z)),
            (ContactShape::Sphere, [radius, ..]) => self.not_negative("contact.size", radius),
            (_, [radius, length, _]) => self.not_negative("contact.size", radius.min(length)),
        }
    }

    fn moveset(&mut self, index: usize, moveset: &MoveSet, attacks: &Ids) {
        self.range(moveset.range);
        self.up_to("loopDelay", moveset.loop_delay, MAX_SECS);
        let mut has_length = moveset.looping && micros(moveset.loop_delay) > 0;
        self.each(
            &moveset.steps,
            |step| Element::Step(index, step),
            |checker, _, step| match step {
                Step::Intent {
                    state, duration, ..
                } => {
                    checker.require(
                        state.is_intent(),
                        "state",
                        "must be idle, investigate, pursue or reposition",
                    );
                    checker.up_to("duration", *duration, MAX_SECS);
                    has_length |= micros(duration.abs()) > 0;
                }
                Step::Attack {
                    attack_id,
                    recovery_extra,
                    ..
                } => {
                    checker.refers("attackId", attack_id, attacks, "attack");
                    checker.up_to("recoveryExtra", *recovery_extra, MAX_SECS);
                    has_length = true;
                }
            },
        );
        self.require(has_length, "steps", "must take some time");
    }

    fn joints<'a>(&mut self, rig: &'a Rig) -> Ids<'a> {
        let joints = self.ids(&rig.joints, Element::Joint, |joint| &joint.id);
        let parents = rig.parents();
        self.each(&rig.joints, Element::Joint, |checker, index, joint| {
            if let Some(parent) = &joint.parent {
                checker.refers("parent", parent, &joints, "joint");
            }
            let ancestors = std::iter::successors(parents[index], |&ancestor| parents[ancestor]);
            if ancestors
                .take(parents.len())
                .any(|ancestor| ancestor == index)
            {
                let message = format!(
                    "joint `{}` is its own ancestor",
                    excerpt(joint.id.as_bytes())
                );
                checker.flag(&rules::JOINT_CYCLE, "parent", message);
            }
            checker.extents("scale", joint.scale);
            checker.frame("", joint.position, joint.rotation);
            checker.up_to("sway.hertz", joint.sway.hertz, MAX_MAGNITUDE);
            checker.bounded("sway.degrees", joint.sway.degrees.abs().max_element());
        });
        joints
    }

    fn colliders(&mut self, rig: &Rig, joints: &Ids) {
        self.ids(&rig.colliders, Element::Collider, |collider| &collider.id);
        self.each(&rig.colliders, Element::Collider, |checker, _, collider| {
            checker.refers("joint", &collider.joint, joints, "joint");
            checker.require(!collider.shapes.is_empty(), "shapes", "cannot be empty");
            for (index, shape) in collider.shapes.iter().enumerate() {
                checker.positive(&format!("shapes.{index}.radius"), shape.radius);
                checker.not_negative(&format!("shapes.{index}.length"), shape.length);
                checker.bounded(&format!("shapes.{index}.radius"), shape.radius);
                checker.bounded(&format!("shapes.{index}.length"), shape.length);
                checker.extents(&format!("shapes.{index}.size"), shape.size);
                checker.frame(&format!("shapes.{index}."), shape.position, shape.rotation);
            }
        });
    }

    fn body(&mut self, rig: &Rig, joints: &Ids) {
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

    fn animations(&mut self, animations: &[Animation], joints: &Ids, attacks: &Ids) {
        let mut seen = HashSet::new();
        self.each(
            animations,
            Element::Animation,
            |checker, index, animation| {
                if !seen.insert((animation.state, animation.attack.clone())) {
                    let message = format!("`{}` already has an animation", animation.state.name());
                    checker.flag(&rules::DUPLICATE_ID, "state", message);
                }
                if let Some(attack) = &animation.attack {
                    checker.refers("attack", attack, attacks, "attack");
                    let is_phase = animation.state.attack_phase().is_some();
                    checker.require(
                        is_phase,
                        "attack",
                        "belongs only with windup, attack and recover",
                    );
                }
                checker.positive("length", animation.length);
                checker.up_to("length", animation.length.max(0.0), MAX_SECS);
                let is_forward = animation
                    .range
                    .is_none_or(|[from, to]| (0.0..=to).contains(&from));
                checker.require(is_forward, "range", "must run forward, from 0 or later");
                checker.each(
                    &animation.keys,
                    |key| Element::Key(index, key),
                    |checker, _, key| {
                        checker.refers("joint", &key.joint, joints, "joint");
                        checker.up_to("time", key.time, 1.0);
                        checker.extents("scale", key.scale);
                        checker.frame("", key.position, key.rotation);
                    },
                );
            },
        );
    }
}

pub(crate) fn definition(definition: &Definition) -> Vec<Flaw> {
    let mut checker = Checker::default();
    checker.definition(definition);
    checker.flaws
}

/// For a monster within the [`limits`].
pub(crate) fn monster(monster: &Monster) -> Vec<Flaw> {
    let Monster {
        definition, rig, ..
    } = monster;
    let mut checker = Checker::default();
    checker.positive("version", monster.version);
    let attacks = checker.definition(definition);
    let joints = checker.joints(rig);
    let sockets = checker.ids(&rig.sockets, Element::Socket, |socket| &socket.id);
    checker.each(&rig.sockets, Element::Socket, |checker, _, socket| {
        checker.refers("joint", &socket.joint, &joints, "joint");
        checker.frame("", socket.position, socket.rotation);
    });
    checker.each(
        &definition.attacks,
        Element::Attack,
        |checker, _, attack| {
            checker.refers("contact.socket", &attack.contact.socket, &sockets, "socket");
        },
    );
    checker.colliders(rig, &joints);
    checker.body(rig, &joints);
    checker.animations(&rig.animations, &joints, &attacks);
    checker.up_to("rig.crossfade", rig.crossfade, MAX_SECS);
    checker.bounded("rig.model.offset", rig.model.offset.abs().max_element());
    checker.positive("rig.lod.mid", rig.lod.mid);
    checker.require(
        rig.lod.far >= rig.lod.mid,
        "rig.lod.far",
        "cannot be nearer than `mid`",
    );
    checker.not_negative("rig.lod.hysteresis", rig.lod.hysteresis);
    for attack in &rig.fixtures {
        checker.refers("rig.fixtures", attack, &attacks, "attack");
    }
    for (index, exception) in rig.exceptions.iter().enumerate() {
        let key = format!("rig.exceptions.{index}.reason");
        checker.require(!exception.reason.trim().is_empty(), &key, "cannot be empty");
    }
    checker.flaws
}

/// The lists that are too long for the monster to be opened.
pub(crate) fn limits(
    Monster {
        definition, rig, ..
    }: &Monster,
) -> Vec<Flaw> {
    let mut checker = Checker::default();
    for (key, count, most) in [
        ("attacks", definition.attacks.len(), 1024),
        ("movesets", definition.movesets.len(), 1024),
        ("rig.joints", rig.joints.len(), MAX_JOINTS),
        ("rig.sockets", rig.sockets.len(), 1024),
        ("rig.colliders", rig.colliders.len(), 1024),
        ("rig.materials", rig.materials.len(), 256),
        ("rig.parts", rig.parts.len(), 4096),
    ] {
        checker.require(
            count <= most,
            key,
            &format!("holds {count} entries, and the limit is {most}"),
        );
    }
    checker.flaws
}
