//! The checklist's lines about what a monster is made of.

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

pub(super) fn chains(rig: &MonsterRig) -> Vec<Failure> {
    let monster = rig.monster();
    let owed = std::iter::once(TRUNK).chain(
        BIPED
            .into_iter()
            .filter(|_| monster.rig.anatomy == Anatomy::Biped),
    );
    let descends = |joint: usize, ancestor: usize| {
        std::iter::successors(rig.parent_of(joint), |&above| rig.parent_of(above))
            .take(monster.rig.joints.len())
            .any(|above| above == ancestor)
    };
    let mut failures = Vec::new();
    let mut detached = |joint: usize, ancestor: usize| {
        let id = &monster.rig.joints[joint].id;
        let above = &monster.rig.joints[ancestor].id;
        let failure = Failure::new(
            &rules::BROKEN_CHAIN,
            Some(Element::Joint(joint)),
            "parent",
            format!("joint `{id}` does not hang below `{above}`"),
        );
        if !descends(joint, ancestor)
            && failures
                .iter()
                .all(|known: &Failure| known.element != failure.element)
        {
            failures.push(
                failure.fixed_by(format!("Hang it on `{above}`"), move |monster| {
                    monster.reparent(Element::Joint(joint), ancestor)
                }),
            );
        }
    };
    let mut missing = Vec::new();
    for chain in owed {
        let present: Vec<usize> = chain
            .iter()
            .filter_map(|id| monster.joint_index(id))
            .collect();
        for pair in present.windows(2) {
            detached(pair[1], pair[0]);
        }
        // A biped's chain starts at a joint that an earlier chain has answered for.
        missing.extend(
            chain
                .iter()
                .skip(usize::from(chain != TRUNK))
                .filter(|id| monster.joint_index(id).is_none()),
        );
    }
    if let Some(root) = monster.joint_index("root") {
        for joint in (0..monster.rig.joints.len())
            .filter(|&joint| joint != root && rig.parent_of(joint).is_none())
        {
            detached(joint, root);
        }
    }
    failures.extend(missing.into_iter().map(|&id: &&'static str| {
        let failure = Failure::new(
            &rules::MISSING_JOINT,
            None,
            "rig.joints",
            format!("the rig has no joint `{id}`"),
        );
        match TRUNK.iter().position(|trunk| *trunk == id) {
            Some(place) => failure.fixed_by(format!("Add `{id}`"), move |monster| {
                add_trunk_joint(monster, place)
            }),
            None => Failure {
                excusable: Some(id),
                ..failure
            },
        }
    }));
    failures
}

/// Slips the joint in below the trunk joint before it, above all that hung there.
fn add_trunk_joint(monster: &mut Monster, place: usize) -> Result<(), Refusal> {
    let above = TRUNK[..place]
        .iter()
        .rev()
        .find_map(|id| monster.joint_index(id));
    let parent = above.map(|index| monster.rig.joints[index].id.clone());
    for joint in monster
        .rig
        .joints
        .iter_mut()
        .filter(|joint| joint.parent == parent)
    {
        joint.parent = Some(TRUNK[place].to_owned());
    }
    monster.rig.joints.insert(
        above.map_or(0, |index| index + 1),
        Joint::new(TRUNK[place].to_owned(), parent, Vec3::ZERO),
    );
    Ok(())
}

pub(super) fn sockets(rig: &MonsterRig) -> Vec<Failure> {
    let monster = rig.monster();
    let index_of = |id: &str| {
        monster
            .rig
            .sockets
            .iter()
            .position(|socket| socket.id == id)
    };
    let mut failures = Vec::new();
    for (id, joints) in REQUIRED_SOCKETS
        .into_iter()
        .filter(|(id, _)| index_of(id).is_none())
    {
        let failure = Failure::new(
            &rules::MISSING_SOCKET,
            None,
            "rig.sockets",
            format!("the rig has no socket `{id}`"),
        );
        failures.push(failure.fixed_by(format!("Add `{id}`"), move |monster| {
            monster
                .rig
                .sockets
                .push(Socket::new(id.to_owned(), monster.likeliest_joint(joints)?));
            Ok(())
        }));
    }
    for (index, socket) in monster
        .rig
        .sockets
        .iter()
        .enumerate()
        .filter(|(_, socket)| !socket.id.starts_with("attack-"))
    {
        if let Some(attack) = monster
            .definition
            .attacks
            .iter()
            .find(|attack| attack.contact.socket == socket.id)
        {
            let message = format!(
                "`{}` strikes from `{}`, whose id should start with `attack-`",
                attack.id, socket.id
            );
            let id = socket.id.clone();
            let failure = Failure::new(
                &rules::ATTACK_SOCKET_NAME,
                Some(Element::Socket(index)),
                "id",
                message,
            );
            failures.push(failure.fixed_by(
                format!("Strike from a new `attack-{id}`"),
                move |monster| {
                    let new = Socket {
                        id: monster.free_id(&format!("attack-{id}"), Element::Socket),
                        ..monster.rig.sockets[index].clone()
                    };
                    let users = monster
                        .definition
                        .attacks
                        .iter_mut()
                        .filter(|attack| attack.contact.socket == id);
                    for attack in users {
                        attack.contact.socket.clone_from(&new.id);
                    }
                    monster.rig.sockets.push(new);
                    Ok(())
                },
            ));
        }
    }
    if let Some(index) = index_of("ground") {
        let mut lift = 0.0_f32;
        each_pose(rig, |posed, _| {
            lift = lift.max(
                posed
                    .socket_matrix(index)
                    .map_or(0.0, |frame| frame.w_axis.y.abs()),
            )
        });
        if lift > GROUND_TOLERANCE {
            let failure = Failure::new(
                &rules::UNSTABLE_SOCKET,
                Some(Element::Socket(index)),
                "joint",
                format!("`ground` is up to {lift:.2} m off the ground"),
            );
            failures.push(failure.fixed_by("Put it on `root`", move |monster| {
                monster.rig.sockets[index] =
                    Socket::new("ground".to_owned(), monster.likeliest_joint(&["root"])?);
                Ok(())
            }));
        }
    }
    failures
}

pub(super) fn layers(rig: &MonsterRig) -> Vec<Failure> {
    let monster = rig.monster();
    let is_missing = |layer: &ColliderLayer| {
        monster
            .rig
            .colliders
            .iter()
            .all(|collider| collider.layer != *layer)
    };
    let mut failures: Vec<_> = (ColliderLayer::ALL.into_iter().filter(is_missing))
        .map(|layer| {
            let failure = Failure::new(
                &rules::MISSING_LAYER,
                None,
                "rig.colliders",
                format!("no collider is on the {} layer", layer.name()),
            );
            failure.fixed_by(format!("Add a {} capsule", layer.name()), move |monster| {
                add_fitted(monster, layer)
            })
        })
        .collect();
    if monster.definition.attacks.is_empty() {
        let failure = Failure::new(
            &rules::MISSING_LAYER,
            None,
            "attacks",
            "there is no attack, so nothing is on the attack layer".to_owned(),
        );
        failures.push(failure.fixed_by("Add an attack", |monster| {
            monster.add(&Addition::Attack, None).map(drop)
        }));
    }
    failures
}

/// A capsule of the monster's locomotion size; a trigger's is much wider, for noticing the player.
fn add_fitted(monster: &mut Monster, layer: ColliderLayer) -> Result<(), Refusal> {
    let root = monster.joint_index("root").map(Element::Joint);
    let radius = monster.definition.locomotion.radius as f32;
    let height = monster.definition.locomotion.height as f32;
    if let Element::Collider(index) =
        monster.add(&Addition::Collider(layer, PrimitiveShape::Capsule), root)?
    {
        let (radius, length) = if layer == ColliderLayer::Trigger {
            (5.0, 0.0)
        } else {
            (radius, tidy(height - 2.0 * radius).max(0.0))
        };
        let collider = &mut monster.rig.colliders[index];
        collider.part = "body".to_owned();
        collider.shapes = vec![Primitive {
            radius,
            length,
            position: Vec3::Y * height / 2.0,
            ..Primitive::new(PrimitiveShape::Capsule)
        }];
    }
    Ok(())
}

pub(super) fn reachable_attacks(rig: &MonsterRig) -> Vec<Failure> {
    let Monster {
        definition, rig, ..
    } = &**rig.monster();
    let steps = definition
        .movesets
        .iter()
        .flat_map(|moveset| &moveset.steps);
    let used: std::collections::HashSet<&String> = steps
        .filter_map(|step| {
            if let Step::Attack { attack_id, .. } = step {
                Some(attack_id)
            } else {
                None
            }
        })
        .chain(&rig.fixtures)
        .collect();
    (definition
        .attacks
        .iter()
        .enumerate()
        .filter(|(_, attack)| !used.contains(&attack.id)))
    .map(|(index, attack)| {
        let id = attack.id.clone();
        let failure = Failure::new(
            &rules::UNREACHABLE_ATTACK,
            Some(Element::Attack(index)),
            "id",
            format!("attack `{id}` is in no moveset"),
        );
        failure.fixed_by("Keep it as a fixture", move |monster| {
            monster.rig.fixtures.push(id.clone());
            Ok(())
        })
    })
    .collect()
}

pub(super) fn budgets(rig: &MonsterRig) -> Vec<Failure> {
    let definition = &rig.monster().definition;
    let [meters, standard] =
        [definition.budgets, Budgets::default()].map(|budgets| rig.lods().meters(&budgets));
    let mut failures: Vec<_> = (meters.iter().filter(|meter| meter.is_over()))
        .map(|meter| {
            Failure::new(
                &rules::OVER_BUDGET,
                None,
                "budgets",
                format!(
                    "{}: {} of {} allowed",
                    meter.label, meter.value, meter.limit
                ),
            )
        })
        .collect();
    let is_raised = meters
        .iter()
        .zip(standard)
        .any(|(meter, standard)| meter.limit > standard.limit);
    if is_raised
        && !definition
            .tags
            .iter()
            .any(|tag| tag == "boss" || tag == "hero")
    {
        let message = "a budget above the standard one needs a `boss` or `hero` tag".to_owned();
        failures.push(
            Failure::new(&rules::BUDGET_NEEDS_TAG, None, "budgets", message).fixed_by(
                "Tag it `boss`",
                |monster| {
                    monster.definition.tags.push("boss".to_owned());
                    Ok(())
                },
            ),
        );
    }
    failures
}
