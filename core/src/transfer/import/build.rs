//! The monster that a plan describes.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles, vec3};

use super::fitting::{Skin, capsule, degrees_turning, quantile, rounded};
use super::{Plan, joints_of};
use crate::base::Refusal;
use crate::base::number::{snap, widen};
use crate::base::space::Bounds;
use crate::format::monster::rig::REQUIRED_SOCKETS;
use crate::format::monster::{
    Anatomy, Animation, Asset, AssetKind, Collider, ColliderLayer, Contact, ContactShape,
    Definition, Easing, Element, Exception, Joint, Key, Linked, Locomotion, Monster, Primitive,
    PrimitiveShape, Rig, Socket, State, VERSION,
};
use crate::format::settings::Settings;
use crate::media::model::Model;
use crate::monster::animate::MonsterRig;
use crate::monster::combat::Dummy;
use crate::monster::edit::Addition;
use crate::monster::edit::clips::propose_marks;
use crate::refuse;

const STRIKER: &str = "attack-main";
/// Ends of limbs share the hurt capsule of the joint above.
const SHARED: [&str; 6] = ["wrist", "hand", "ankle", "foot", "neck", "jaw"];

impl Plan {
    /// `path` is where the project has the model.
    pub(super) fn monster(
        &self,
        model: &Arc<Model>,
        path: &str,
        settings: &Settings,
    ) -> Result<Monster, Refusal> {
        if !(self.metres_per_unit > 0.0 && self.metres_per_unit.is_finite()) {
            refuse!("the scale must be above 0");
        }
        let asset = Asset {
            kind: AssetKind::Glb,
            source: path.to_owned(),
            license: self.license.clone(),
            meters_per_unit: widen(self.metres_per_unit),
            provenance: self.provenance.clone(),
            ..Asset::default()
        };
        let (display_name, tags, stats, locomotion, attacks, movesets, budgets) =
            Default::default();
        let id = self.id.clone();
        let archetype = self.anatomy.name().to_owned();
        let mut monster = Monster {
            version: VERSION,
            definition: Definition {
                id,
                display_name,
                archetype,
                tags,
                asset,
                stats,
                locomotion,
                attacks,
                movesets,
                budgets,
            },
            rig: Rig {
                anatomy: self.anatomy,
                model: self.fit.clone(),
                ..Rig::default()
            },
            model: Linked::to(model.clone()),
        };
        self.add_joints(&mut monster, model);
        let mut rest = MonsterRig::new(Arc::new(monster.clone()));
        let Some(bounds) = Bounds::around(Skin::of(&rest).flesh.into_values().flatten()) else {
            refuse!("no mesh is shown")
        };
        monster.rig.model.offset = standing(bounds);
        rest.update(&Arc::new(monster.clone()));
        let skin = Skin::of(&rest);
        add_volumes(
            &mut monster,
            &rest,
            &skin,
            bounds.max.y + rest.monster().rig.model.offset.y,
        );
        self.add_moves(&mut monster, model, &mut rest, &skin)?;
        monster.declare_reach(0, Dummy::of(settings));
        monster.settle_kind();
        Ok(monster)
    }

    fn add_joints(&self, monster: &mut Monster, model: &Model) {
        let trunk = [
            ("root", None),
            ("motion", Some("root")),
            ("body", Some("motion")),
        ];
        let joint = |id: &str, parent: Option<&str>| {
            Joint::new(id.to_owned(), parent.map(str::to_owned), Vec3::ZERO)
        };
        monster.rig.joints = trunk.map(|(id, parent)| joint(id, parent)).to_vec();
        let (ids, owed) = joints_of(self.anatomy);
        for (index, &id) in ids.iter().enumerate() {
            let Some(&node) = self.bones.get(id) else {
                let exception = Exception {
                    id: id.to_owned(),
                    reason: "The model has no bone for it".to_owned(),
                };
                monster
                    .rig
                    .exceptions
                    .extend((index < owed).then_some(exception));
                continue;
            };
            let on = |above: usize| {
                ids[..if above == node { index } else { ids.len() }]
                    .iter()
                    .rfind(|it| self.bones.get(*it) == Some(&above))
            };
            let parent =
                std::iter::successors(Some(node), |&it| model.nodes[it].parent).find_map(on);
            monster.rig.joints.push(Joint {
                bone: Some(model.nodes[node].name.clone()),
                ..joint(id, parent.copied().or(Some("body")))
            });
        }
    }

    fn add_moves(
        &self,
        monster: &mut Monster,
        model: &Model,
        rest: &mut MonsterRig,
        skin: &Skin,
    ) -> Result<(), Refusal> {
        let height = monster.definition.locomotion.height as f32;
        for state in State::ALL
            .into_iter()
            .filter(|state| state.attack_phase().is_none())
        {
            match self.clips.get(&state) {
                Some(&clip) => _ = monster.use_clip(state, &model.clips[clip].name, None)?,
                None => monster.rig.animations.push(stand_in(state, height)),
            }
        }
        let clip = self
            .clips
            .get(&State::Attack)
            .filter(|&&clip| model.clips[clip].length_secs >= 0.01);
        let contact = add_striker(monster, rest, skin, clip.is_some());
        monster.add(
            &Addition::Attack,
            Some(Element::Socket(monster.rig.sockets.len() - 1)),
        )?;
        monster.definition.attacks[0].contact = contact;
        if let Some(&clip) = clip {
            // It only lends its contact to the real attack.
            monster.definition.attacks[0].id.clear();
            monster.rig.fixtures.clear();
            rest.update(&Arc::new(monster.clone()));
            let range = [0.0, snap(model.clips[clip].length_secs, 0.001)];
            monster.attack_from_clip(
                &model.clips[clip].name,
                STRIKER,
                propose_marks(&rest.socket_speeds(clip, STRIKER, range), range),
            )?;
            monster.definition.attacks.remove(0);
        } else {
            monster
                .rig
                .animations
                .extend([State::Windup, State::Attack].map(|state| stand_in(state, height)));
        }
        monster.rig.fixtures.clear();
        monster.add(&Addition::MoveSet, None)?;
        "hunt".clone_into(&mut monster.definition.movesets[0].id);
        Ok(())
    }
}

/// The shift that puts a body on the ground, over the origin. Small misses are the artist's meaning.
fn standing(bounds: Bounds) -> Vec3 {
    let is_beside = !bounds.contains(Vec3::Y * bounds.centre().y);
    let lift = if bounds.min.y.abs() > 0.03 * bounds.size().y {
        -bounds.min.y
    } else {
        0.0
    };
    rounded((-bounds.centre() * f32::from(is_beside)).with_y(lift))
}

fn origin(rest: &MonsterRig, joint: &str) -> Vec3 {
    rest.joint(joint).unwrap_or_default().w_axis.truncate()
}

fn add_volumes(monster: &mut Monster, rest: &MonsterRig, skin: &Skin, height: f32) {
    let is_arm = |id: &str| {
        ["shoulder", "elbow", "wrist", "hand", "tail"]
            .iter()
            .any(|limb| id.starts_with(limb))
    };
    let trunk = skin
        .flesh
        .iter()
        .filter(|(id, _)| !is_arm(id))
        .flat_map(|(_, points)| points);
    let radius = snap(quantile(trunk.map(|at| at.xz().length()), 0.85), 0.01).max(0.05);
    let height = snap(height, 0.01).max(0.1);
    let step_height = widen(snap(height * 0.2, 0.01));
    monster.definition.locomotion = Locomotion {
        radius: widen(radius),
        height: widen(height),
        step_height,
    };
    for (id, joints) in REQUIRED_SOCKETS {
        let joint = joints
            .iter()
            .find(|joint| monster.joint_index(joint).is_some())
            .unwrap_or(&"root");
        let position = if *joint == "body" {
            rounded(Vec3::Y * height * 0.6)
        } else {
            Vec3::ZERO
        };
        monster.rig.sockets.push(Socket {
            position,
            ..Socket::new(id.to_owned(), (*joint).to_owned())
        });
    }
    let collider = |id: String, layer, joint: &str, part: &str, shape| Collider {
        id,
        layer,
        joint: joint.to_owned(),
        part: part.to_owned(),
        shapes: vec![shape],
    };
    let upright = |radius: f32| Primitive {
        radius,
        length: snap(height - 2.0 * radius, 0.01).max(0.0),
        position: Vec3::Y * height / 2.0,
        ..Primitive::new(PrimitiveShape::Capsule)
    };
    monster.rig.colliders.push(collider(
        "solid".to_owned(),
        ColliderLayer::Solid,
        "root",
        "body",
        upright(radius),
    ));
    monster.rig.colliders.push(collider(
        "sight".to_owned(),
        ColliderLayer::Trigger,
        "root",
        "body",
        upright(height.max(6.0)),
    ));
    let mut groups: BTreeMap<usize, Vec<Vec3>> = BTreeMap::new();
    for (id, points) in &skin.flesh {
        let mut upward =
            std::iter::successors(monster.joint_index(id), |&joint| rest.parent_of(joint));
        let owner = upward.find(|&joint| {
            !SHARED
                .iter()
                .any(|end| monster.rig.joints[joint].id.starts_with(end))
        });
        if let Some(joint) = owner {
            groups.entry(joint).or_default().extend(points);
        }
    }
    for (joint, points) in groups.into_iter().filter(|(_, points)| points.len() >= 3) {
        let id = monster.rig.joints[joint].id.clone();
        monster.rig.colliders.push(collider(
            format!("hurt-{id}"),
            ColliderLayer::Hurt,
            &id,
            &id,
            capsule(&points, origin(rest, &id)),
        ));
    }
}

/// Along what the right hand holds; else at that hand, or at the front of the head or the body.
fn add_striker(monster: &mut Monster, rest: &MonsterRig, skin: &Skin, has_clip: bool) -> Contact {
    let has_fists = has_clip && monster.rig.anatomy == Anatomy::Biped;
    let joints = ["hand-r", "wrist-r", "elbow-r", "head", "spine", "body"]
        .into_iter()
        .skip(if has_fists { 0 } else { 3 });
    let joint = joints
        .into_iter()
        .find(|joint| monster.joint_index(joint).is_some())
        .unwrap_or("body");
    let from = origin(rest, joint);
    let mut socket = Socket::new(STRIKER.to_owned(), joint.to_owned());
    let girth = snap(monster.definition.locomotion.height as f32 * 0.08, 0.01).max(0.15);
    let farthest = |points: &Vec<Vec3>| {
        points
            .iter()
            .map(|&at| at - from)
            .max_by(|a, b| a.length().total_cmp(&b.length()))
    };
    let blade = skin.held.get(joint).and_then(farthest);
    match (
        blade,
        skin.flesh
            .get(joint)
            .and_then(|points| Bounds::around(points.iter().copied())),
    ) {
        (Some(blade), _) => socket.rotation = degrees_turning(Vec3::Z, blade.normalize_or(Vec3::Z)),
        (_, Some(flesh)) if matches!(joint, "head" | "spine" | "body") => {
            socket.position = rounded(flesh.centre().with_z(flesh.max.z) - from)
        }
        (_, flesh) => socket.position = rounded(flesh.map_or(from, Bounds::centre) - from),
    }
    // It must come down to a standing player, however tall the monster is.
    if !has_clip {
        socket.position.y = snap(socket.position.y.min(1.4 - from.y), 0.001);
    }
    monster.rig.sockets.push(socket);
    let size = [
        widen(girth),
        widen(snap(blade.map_or(0.0, Vec3::length), 0.01)),
        0.0,
    ];
    Contact {
        socket: STRIKER.to_owned(),
        shape: ContactShape::Sweep,
        size,
    }
}

/// A pose of the whole body, for a state that has no clip.
fn stand_in(state: State, height: f32) -> Animation {
    let key = |time, shift: Vec3, rotation| Key {
        joint: "motion".to_owned(),
        time,
        position: rounded(shift * height),
        rotation,
        scale: Vec3::ONE,
        easing: Easing::Smooth,
    };
    let (length, keys) = match state {
        State::Windup => (1.0, vec![key(1.0, Vec3::Z * -0.08, Vec3::X * -8.0)]),
        State::Attack => (1.0, vec![key(1.0, Vec3::Z * 0.35, Vec3::X * 10.0)]),
        State::Stagger => (
            0.6,
            vec![
                key(0.3, Vec3::Z * -0.08, Vec3::X * -14.0),
                key(1.0, Vec3::ZERO, Vec3::ZERO),
            ],
        ),
        State::Defeated => (1.0, vec![key(1.0, Vec3::Y * 0.1, vec3(0.0, 0.0, 88.0))]),
        _ => (
            1.0,
            vec![
                key(0.0, Vec3::ZERO, Vec3::ZERO),
                key(0.5, Vec3::Y * 0.02, Vec3::ZERO),
            ],
        ),
    };
    Animation {
        length,
        keys,
        ..Animation::new(state, None)
    }
}
