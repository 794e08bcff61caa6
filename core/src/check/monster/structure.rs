//! The checklist's lines about what a monster is made of.

use std::collections::{HashMap, HashSet};

use glam::Vec3;

use super::Failure;
use super::behaviour::each_pose;
use crate::base::Refusal;
use crate::base::number::tidy;
use crate::format::monster::rig::REQUIRED_SOCKETS;
use crate::format::monster::{
    Anatomy, Budgets, ColliderLayer, Element, Joint, Monster, Primitive, PrimitiveShape, Socket,
    Step,
};
use crate::monster::animate::MonsterRig;
use crate::monster::edit::Addition;
use crate::schema::rules;

const TRUNK: &[&str] = &["root", "motion", "body"];
const BIPED: [&[&str]; 5] = [
    &["body", "pelvis", "spine", "neck", "head"],
    &["spine", "shoulder-l", "elbow-l", "wrist-l", "hand-l"],
    &["spine", "shoulder-r", "elbow-r", "wrist-r", "hand-r"],
    &["pelvis", "hip-l", "knee-l", "ankle-l", "foot-l"],
    &["pelvis", "hip-r", "knee-r", "ankle-r", "foot-r"],
];
/// How far, in metres, the `ground` socket may leave the ground in any pose.
const GROUND_TOLERANCE: f32 = 0.05;
/// In metres. It is wide, for noticing the player.
const TRIGGER_RADIUS: f32 = 5.0;

pub(super) fn chains(rig: &MonsterRig) -> Vec<Failure> {
    let monster = rig.monster();
    let limbs: &[&[&str]] = if monster.rig.anatomy == Anatomy::Biped {
        &BIPED
    } else {
        &[]
    };

    let mut failures = Vec::new();
    for chain in std::iter::once(&TRUNK).chain(limbs) {
        let present: Vec<usize> = chain
            .iter()
            .filter_map(|id| monster.joint_index(id))
            .collect();
        for pair in present.windows(2) {
            require_below(rig, pair[1], pair[0], &mut failures);
        }
    }
    if let Some(root) = monster.joint_index("root") {
        for joint in 0..monster.rig.joints.len() {
            if joint != root && rig.parent_of(joint).is_none() {
                require_below(rig, joint, root, &mut failures);
            }
        }
    }

    // A limb's first joint belongs to an earlier chain, which answers for it.
    let limb_joints = limbs.iter().flat_map(|limb| &limb[1..]);
    for &id in TRUNK.iter().chain(limb_joints) {
        if monster.joint_index(id).is_none() {
            failures.push(missing_joint(id));
        }
    }
    failures
}

/// Adds a failure unless `joint` hangs below `ancestor`, or has one already.
fn require_below(rig: &MonsterRig, joint: usize, ancestor: usize, failures: &mut Vec<Failure>) {
    let joints = &rig.monster().rig.joints;
    let element = Element::Joint(joint);
    let ancestors = std::iter::successors(rig.parent_of(joint), |&above| rig.parent_of(above));
    let is_below = ancestors.take(joints.len()).any(|above| above == ancestor);
    if is_below || failures.iter().any(|known| known.element == Some(element)) {
        return;
    }

    let id = &joints[joint].id;
    let above = &joints[ancestor].id;
    let message = format!("joint `{id}` does not hang below `{above}`");
    let failure = Failure::new(&rules::BROKEN_CHAIN, Some(element), "parent", message);
    let label = format!("Hang it on `{above}`");
    failures.push(failure.fixed_by(label, move |monster| monster.reparent(element, ancestor)));
}

/// A joint of the trunk can be added, and any other excused.
fn missing_joint(id: &'static str) -> Failure {
    let message = format!("the rig has no joint `{id}`");
    let failure = Failure::new(&rules::MISSING_JOINT, None, "rig.joints", message);
    match TRUNK.iter().position(|trunk| *trunk == id) {
        Some(place) => failure.fixed_by(format!("Add `{id}`"), move |monster| {
            add_trunk_joint(monster, place)
        }),
        None => Failure {
            excusable: Some(id),
            ..failure
        },
    }
}

/// Inserts the joint below the trunk joint before it, and above all that hung there.
fn add_trunk_joint(monster: &mut Monster, place: usize) -> Result<(), Refusal> {
    let id = TRUNK[place];
    let above = TRUNK[..place]
        .iter()
        .rev()
        .find_map(|id| monster.joint_index(id));
    let parent = above.map(|index| monster.rig.joints[index].id.clone());
    for joint in &mut monster.rig.joints {
        if joint.parent == parent {
            joint.parent = Some(id.to_owned());
        }
    }

    let index = above.map_or(0, |index| index + 1);
    let joint = Joint::new(id.to_owned(), parent, Vec3::ZERO);
    monster.rig.joints.insert(index, joint);
    Ok(())
}

pub(super) fn sockets(rig: &MonsterRig) -> Vec<Failure> {
    let mut failures = Vec::new();
    missing_sockets(rig.monster(), &mut failures);
    misnamed_attack_sockets(rig.monster(), &mut failures);
    failures.extend(unstable_ground(rig));
    failures
}

fn missing_sockets(monster: &Monster, failures: &mut Vec<Failure>) {
    for (id, joints) in REQUIRED_SOCKETS {
        if monster.rig.sockets.iter().any(|socket| socket.id == id) {
            continue;
        }
        let message = format!("the rig has no socket `{id}`");
        let failure = Failure::new(&rules::MISSING_SOCKET, None, "rig.sockets", message);
        failures.push(failure.fixed_by(format!("Add `{id}`"), move |monster| {
            let joint = monster.likeliest_joint(joints)?;
            monster.rig.sockets.push(Socket::new(id.to_owned(), joint));
            Ok(())
        }));
    }
}

fn misnamed_attack_sockets(monster: &Monster, failures: &mut Vec<Failure>) {
    let last_first = monster.definition.attacks.iter().rev();
    let by_socket: HashMap<_, _> = last_first.map(|it| (&it.contact.socket, it)).collect();
    for (index, socket) in monster.rig.sockets.iter().enumerate() {
        if socket.id.starts_with("attack-") {
            continue;
        }
        let Some(attack) = by_socket.get(&socket.id) else {
            continue;
        };

        let id = socket.id.clone();
        let message = format!(
            "`{}` strikes from `{id}`, whose id should start with `attack-`",
            attack.id
        );
        let element = Some(Element::Socket(index));
        let failure = Failure::new(&rules::ATTACK_SOCKET_NAME, element, "id", message);
        let label = format!("Strike from a new `attack-{id}`");
        failures.push(failure.fixed_by(label, move |monster| {
            strike_from_copy(monster, index, &id);
            Ok(())
        }));
    }
}

/// Copies the socket at `index`, which is called `id`, and moves its attacks to the copy.
fn strike_from_copy(monster: &mut Monster, index: usize, id: &str) {
    let copy = Socket {
        id: monster.free_id(&format!("attack-{id}"), Element::Socket),
        attachment: None,
        ..monster.rig.sockets[index].clone()
    };
    for attack in &mut monster.definition.attacks {
        if attack.contact.socket == id {
            attack.contact.socket.clone_from(&copy.id);
        }
    }
    monster.rig.sockets.push(copy);
}

fn unstable_ground(rig: &MonsterRig) -> Option<Failure> {
    let sockets = &rig.monster().rig.sockets;
    let index = sockets.iter().position(|socket| socket.id == "ground")?;
    let mut lift = 0.0_f32;
    each_pose(rig, |posed, _| {
        if let Some(frame) = posed.socket_matrix(index) {
            lift = lift.max(frame.w_axis.y.abs());
        }
    });
    if lift <= GROUND_TOLERANCE {
        return None;
    }

    let message = format!("`ground` is up to {lift:.2} m off the ground");
    let element = Some(Element::Socket(index));
    let failure = Failure::new(&rules::UNSTABLE_SOCKET, element, "joint", message);
    Some(failure.fixed_by("Put it on `root`", move |monster| {
        let root = monster.likeliest_joint(&["root"])?;
        monster.rig.sockets[index] = Socket::new("ground".to_owned(), root);
        Ok(())
    }))
}

pub(super) fn layers(rig: &MonsterRig) -> Vec<Failure> {
    let monster = rig.monster();
    let mut failures = Vec::new();
    for layer in ColliderLayer::ALL {
        if monster.rig.colliders.iter().any(|it| it.layer == layer) {
            continue;
        }
        let message = format!("no collider is on the {} layer", layer.name());
        let failure = Failure::new(&rules::MISSING_LAYER, None, "rig.colliders", message);
        let label = format!("Add a {} capsule", layer.name());
        failures.push(failure.fixed_by(label, move |monster| add_fitted(monster, layer)));
    }

    if monster.definition.attacks.is_empty() {
        let message = "there is no attack, so nothing is on the attack layer".to_owned();
        let failure = Failure::new(&rules::MISSING_LAYER, None, "attacks", message);
        failures.push(failure.fixed_by("Add an attack", |monster| {
            monster.add(&Addition::Attack, None).map(drop)
        }));
    }
    failures
}

/// Adds a capsule of the monster's locomotion size, or a trigger's wide ball.
fn add_fitted(monster: &mut Monster, layer: ColliderLayer) -> Result<(), Refusal> {
    let root = monster.joint_index("root").map(Element::Joint);
    let radius = monster.definition.locomotion.radius as f32;
    let height = monster.definition.locomotion.height as f32;
    let mut capsule = Primitive {
        radius,
        length: tidy(height - 2.0 * radius).max(0.0),
        position: Vec3::Y * height / 2.0,
        ..Primitive::new(PrimitiveShape::Capsule)
    };
    if layer == ColliderLayer::Trigger {
        capsule.radius = TRIGGER_RADIUS;
        capsule.length = 0.0;
    }

    let added = monster.add(&Addition::Collider(layer, PrimitiveShape::Capsule), root)?;
    if let Element::Collider(index) = added {
        let collider = &mut monster.rig.colliders[index];
        collider.part = "body".to_owned();
        collider.shapes = vec![capsule];
    }
    Ok(())
}

pub(super) fn reachable_attacks(rig: &MonsterRig) -> Vec<Failure> {
    let monster = rig.monster();
    let mut used: HashSet<&String> = monster.rig.fixtures.iter().collect();
    for moveset in &monster.definition.movesets {
        for step in &moveset.steps {
            if let Step::Attack { attack_id, .. } = step {
                used.insert(attack_id);
            }
        }
    }

    let mut failures = Vec::new();
    for (index, attack) in monster.definition.attacks.iter().enumerate() {
        if used.contains(&attack.id) {
            continue;
        }
        let id = attack.id.clone();
        let message = format!("attack `{id}` is in no moveset");
        let element = Some(Element::Attack(index));
        let failure = Failure::new(&rules::UNREACHABLE_ATTACK, element, "id", message);
        failures.push(failure.fixed_by("Keep it as a fixture", move |monster| {
            monster.rig.fixtures.push(id.clone());
            Ok(())
        }));
    }
    failures
}

pub(super) fn budgets(rig: &MonsterRig) -> Vec<Failure> {
    let definition = &rig.monster().definition;
    let meters = rig.lods().meters(&definition.budgets);
    let mut failures = Vec::new();
    for meter in meters.iter().filter(|meter| meter.is_over()) {
        let message = format!(
            "{}: {} of {} allowed",
            meter.label, meter.value, meter.limit
        );
        failures.push(Failure::new(&rules::OVER_BUDGET, None, "budgets", message));
    }

    let standard = rig.lods().meters(&Budgets::default());
    let is_raised = meters
        .iter()
        .zip(standard)
        .any(|(meter, standard)| meter.limit > standard.limit);
    let may_be_raised = definition
        .tags
        .iter()
        .any(|it| it == "boss" || it == "hero");
    if is_raised && !may_be_raised {
        let message = "a budget above the standard one needs a `boss` or `hero` tag".to_owned();
        let failure = Failure::new(&rules::BUDGET_NEEDS_TAG, None, "budgets", message);
        failures.push(failure.fixed_by("Tag it `boss`", |monster| {
            monster.definition.tags.push("boss".to_owned());
            Ok(())
        }));
    }
    failures
}
