//! What makes a monster unusable. Whether a usable one conforms to the contract is another question.

mod checker;
mod definition;
mod rig;

use self::checker::Checker;
use super::attachment::MAX_ATTACHMENTS;
use super::cue::MAX_CUES;
use super::element::address_of;
use super::{Definition, Element, MAX_JOINTS, Monster};
use crate::schema::Rule;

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
        match self.element {
            Some(element) => address_of(&format!("{}.{}", element.indexed_path(), self.key)),
            None => address_of(&self.key),
        }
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
    let sockets = checker.sockets(rig, &joints);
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
    checker.cues(&rig.cues, &sockets, &attacks);
    checker.rig_fields(rig, &attacks);
    checker.flaws
}

/// The lists that are too long for the monster to be opened.
pub(crate) fn limits(monster: &Monster) -> Vec<Flaw> {
    let Monster {
        definition, rig, ..
    } = monster;
    let mut checker = Checker::default();
    for (key, count, limit) in [
        ("attacks", definition.attacks.len(), 1024),
        ("movesets", definition.movesets.len(), 1024),
        ("rig.joints", rig.joints.len(), MAX_JOINTS),
        ("rig.sockets", rig.sockets.len(), 1024),
        ("rig.colliders", rig.colliders.len(), 1024),
        ("rig.materials", rig.materials.len(), 256),
        ("rig.parts", rig.parts.len(), 4096),
        ("rig.cues", rig.cues.len(), MAX_CUES),
    ] {
        let demand = format!("holds {count} entries, and the limit is {limit}");
        checker.require(count <= limit, key, &demand);
    }

    let count = monster.attachments().count();
    let demand = format!("holds {count} attachments, and the limit is {MAX_ATTACHMENTS}");
    checker.require(count <= MAX_ATTACHMENTS, "rig.sockets", &demand);
    checker.flaws
}
