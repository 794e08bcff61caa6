//! A monster for three.js: its GLB, its definition, frozen fixtures and the module that runs them.

use std::collections::HashSet;

use glam::Vec3;
use serde_json::{Map, Value, json};

use super::baking::bake;
use super::glb::{Track, Writer, used_bones};
use crate::base::Refusal;
use crate::base::job::Progress;
use crate::base::naming::unused_name;
use crate::base::path::check_file_name;
use crate::format::monster::{State, Tier};
use crate::media::model::{ModelPose, Transform};
use crate::monster::animate::{MonsterRig, Sampler, VolumeShape};
use crate::monster::frames::frame;
use crate::refuse;

pub(super) const MODULE: &str = include_str!("../../../../web/ozforge-monster.js");

/// The files that are particular to one monster.
pub(super) struct WebExport {
    pub glb: Vec<u8>,
    pub definition: Vec<u8>,
    pub fixtures: Vec<u8>,
}

pub(super) fn export(rig: &MonsterRig, progress: &Progress) -> Result<WebExport, Refusal> {
    let monster = rig.monster();
    check_file_name(&monster.definition.id)?;
    monster.model_failure().cloned().map_or(Ok(()), Err)?;

    let text = |value: Value| format!("{value:#}\n").into_bytes();
    Ok(WebExport {
        glb: glb(&rig.at_rest(), progress)?,
        definition: text(monster.definition.to_contract_json()),
        fixtures: text(fixtures(rig)),
    })
}

/// For each moveset that compiles: samples of every phase, with where the sockets are.
fn fixtures(rig: &MonsterRig) -> Value {
    let monster = rig.monster();
    let mut rig = rig.clone();
    let mut frozen = |sampler: &Sampler, secs: f64| {
        let (state, elapsed_secs, context) = sampler.pose_at(secs).ok()?;
        rig.set_state(state, elapsed_secs, &context);
        let sockets =
            monster.rig.sockets.iter().filter_map(|it| {
                Some((it.id.clone(), json!(rig.socket(&it.id)?.w_axis.truncate())))
            });
        Some(
            json!({ "elapsed": secs, "sample": sampler.sample(secs).ok()?, "sockets": sockets.collect::<Map<_, _>>() }),
        )
    };
    let samplers = monster
        .definition
        .movesets
        .iter()
        .filter_map(|it| Sampler::new(&monster.definition, &it.id).ok());
    samplers
        .map(|it| {
            (
                it.id().to_owned(),
                it.fixture_times_secs()
                    .into_iter()
                    .filter_map(|secs| frozen(&it, secs))
                    .collect::<Value>(),
            )
        })
        .collect()
}

/// three.js finds an animated node by name, after dropping some punctuation from it.
#[derive(Default)]
struct Names(HashSet<String>);

impl Names {
    fn of(&mut self, wanted: &str) -> String {
        let plain = wanted.replace(
            |letter: char| !letter.is_alphanumeric() && letter != '-',
            "_",
        );
        let name = unused_name(&plain, "_", |name| self.0.contains(name));
        self.0.insert(name.clone());
        name
    }
}

fn glb(rig: &MonsterRig, progress: &Progress) -> Result<Vec<u8>, Refusal> {
    let monster = rig.monster();
    let skeleton = rig.skeleton();
    let mut writer = Writer::default();
    let mut names = Names::default();
    let model = monster.model().map(AsRef::as_ref);
    let joints = &monster.rig.joints;
    let bodies = Tier::ALL.map(|tier| (tier, rig.lods().body(tier)));
    if skeleton.order.len() < skeleton.parents.len() || joints.is_empty() {
        refuse!("the rig needs joints, and none may be its own ancestor");
    }
    // Joints and sockets are named first, so that they keep their ids.
    let joint_names: Vec<_> = joints.iter().map(|joint| names.of(&joint.id)).collect();
    let socket_names: Vec<_> = monster
        .rig
        .sockets
        .iter()
        .map(|socket| names.of(&socket.id))
        .collect();
    let about = json!({ "monster": monster.definition.id, "crossfade": monster.rig.crossfade, "lod": {
        "mid": monster.rig.lod.mid, "far": monster.rig.lod.far, "hysteresis": monster.rig.lod.hysteresis } });
    let top = writer.node(
        &names.of(&monster.definition.id),
        None,
        Transform::IDENTITY,
        about,
    );
    let mut nodes = vec![0; skeleton.parents.len()];
    for &index in &skeleton.order {
        let (name, extras) = match index.checked_sub(skeleton.first_joint) {
            Some(at) if let Some(joint) = joints.get(at) => {
                let sway = json!({ "degrees": joint.sway.degrees, "hertz": joint.sway.hertz, "lag": joint.sway.lag });
                (
                    joint_names[at].clone(),
                    json!({ "joint": joint.id, "sway": sway }),
                )
            }
            Some(_) => (names.of(&format!("link-{index}")), Value::Null),
            None => (
                names.of(model.map_or("", |model| &model.nodes[index].name)),
                Value::Null,
            ),
        };
        nodes[index] = writer.node(
            &name,
            Some(skeleton.parents[index].map_or(top, |it| nodes[it])),
            skeleton.rest.nodes[index],
            extras,
        );
    }
    let node_of =
        |joint: Option<usize>| Some(joint.map_or(top, |joint| nodes[skeleton.first_joint + joint]));
    for (socket, name) in monster.rig.sockets.iter().zip(socket_names) {
        let local = Transform::of(frame(socket.position, socket.rotation));
        writer.node(
            &name,
            node_of(monster.joint_index(&socket.joint)),
            local,
            json!({ "socket": socket.id }),
        );
    }
    for volume in rig.colliders() {
        let extras = json!({ "collider": volume.id, "layer": volume.layer, "owner": volume.owner, "part": volume.part });
        let group = writer.node(
            &names.of(&format!("collider-{}", volume.id)),
            node_of(volume.joint),
            Transform::IDENTITY,
            extras,
        );
        for &(local, shape) in &volume.shapes {
            let (shape, size) = match shape {
                VolumeShape::Sphere { radius } => ("sphere", Vec3::X * radius),
                VolumeShape::Capsule { radius, length } => {
                    ("capsule", Vec3::new(radius, length, 0.0))
                }
                VolumeShape::Cylinder { radius, height } => {
                    ("cylinder", Vec3::new(radius, height, 0.0))
                }
                VolumeShape::Box { size } => ("box", size),
            };
            writer.node(
                &names.of(&format!("{}-{shape}", volume.id)),
                Some(group),
                Transform::of(local),
                json!({ "shape": shape, "size": size }),
            );
        }
    }

    let joint_of = used_bones(
        bodies
            .iter()
            .flat_map(|(_, body)| &body.meshes)
            .map(|it| &*it.mesh),
    );
    let mut taken = HashSet::new();
    let mut skin_joint = |&bone: &u16| {
        let (frame, bind) = rig.bone(bone.into());
        // Two skins may bind one node differently, and a skin lists each node once.
        let is_first = taken.insert(frame);
        (
            if is_first {
                nodes[frame]
            } else {
                writer.node(
                    &names.of("bind"),
                    Some(nodes[frame]),
                    Transform::IDENTITY,
                    Value::Null,
                )
            },
            bind,
        )
    };
    let skin: Vec<_> = joint_of.keys().map(&mut skin_joint).collect();
    if !skin.is_empty() {
        writer.skin(&skin);
    }
    let mut tops = vec![top];
    let mut morphing = Vec::new();
    for (tier, body) in bodies {
        let group = writer.node(
            &names.of(&format!("lod-{}", tier.name())),
            None,
            Transform::IDENTITY,
            json!({ "tier": tier }),
        );
        for part in &body.meshes {
            let node = writer.node(
                &names.of(&format!("{}-{}", tier.name(), part.material.name)),
                Some(group),
                Transform::IDENTITY,
                Value::Null,
            );
            let weights = rig.morph_weights(&part.mesh);
            writer.mesh(node, &part.mesh, &part.material, model, &joint_of, weights);
            morphing.extend((!weights.is_empty()).then_some((node, part.mesh.node)));
        }
        tops.push(group);
    }

    let first_attack = monster
        .definition
        .attacks
        .first()
        .map(|attack| attack.id.as_str());
    let of_state = |state: State| {
        let hook = rig.animation_hook(state, None);
        let length = hook
            .filter(|_| state.attack_phase().is_none())
            .map_or(1.0, |hook| hook.length_secs);
        let attack = first_attack.filter(|_| state.attack_phase().is_some() && hook.is_none());
        (
            state.name().to_owned(),
            attack,
            vec![(state, length)],
            hook.is_some_and(|hook| hook.looping),
        )
    };
    let of_attacks = monster.definition.attacks.iter().map(|it| {
        let lengths = [it.startup, it.active, it.recovery].map(|secs| secs.max(0.01) as f32);
        (
            format!("attack:{}", it.id),
            Some(it.id.as_str()),
            State::ATTACK_PHASES.into_iter().zip(lengths).collect(),
            false,
        )
    });
    for (done, (name, attack, phases, looping)) in State::ALL
        .into_iter()
        .map(of_state)
        .chain(of_attacks)
        .enumerate()
    {
        progress.reach(done, State::ALL.len() + monster.definition.attacks.len())?;
        let (times, poses): (Vec<f32>, Vec<ModelPose>) = bake(rig, attack, &phases, progress)?
            .into_iter()
            .map(|key| (key.secs, key.pose))
            .unzip();
        let of_frame = |index: usize| {
            Track::of_transforms(
                nodes[index],
                &poses
                    .iter()
                    .map(|pose| pose.nodes[index])
                    .collect::<Vec<_>>(),
            )
        };
        let of_morph = |&(node, source): &(usize, usize)| Track {
            node,
            path: "weights",
            values: poses
                .iter()
                .flat_map(|it| it.morph_weights[source].clone())
                .collect(),
        };
        let tracks = (0..nodes.len())
            .flat_map(of_frame)
            .chain(morphing.iter().map(of_morph))
            .collect();
        writer.clip(
            &name,
            &times,
            tracks,
            json!({ "loop": looping, "phases": phases.iter().map(|it| it.1).collect::<Vec<_>>() }),
        );
    }
    writer.finish(&tops, &monster.definition.asset.license)
}
