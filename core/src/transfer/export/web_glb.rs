//! The GLB that three.js loads: the whole skeleton, sockets, colliders, all tiers, and a clip for
//! each state and attack.

mod tiers;

use std::collections::HashSet;

use glam::Vec3;
use serde_json::{Value, json};

use super::baking::bake;
use super::glb::{Track, Writer};
use crate::base::Refusal;
use crate::base::job::Progress;
use crate::base::naming::unused_name;
use crate::format::monster::{Attack, Monster, State};
use crate::media::model::{ModelPose, Transform};
use crate::monster::animate::{MonsterRig, VolumeShape};
use crate::monster::frames::frame;
use crate::refuse;

pub(super) fn glb(rig: &MonsterRig, progress: &Progress) -> Result<Vec<u8>, Refusal> {
    let monster = rig.monster();
    let skeleton = rig.skeleton();
    let joints = &monster.rig.joints;
    if skeleton.order.len() < skeleton.parents.len() || joints.is_empty() {
        refuse!("the rig needs joints, and none may be its own ancestor");
    }

    // Joints and sockets are named first, so that they keep their ids.
    let mut names = Names::default();
    let sockets = &monster.rig.sockets;
    let joint_names: Vec<_> = joints.iter().map(|it| names.claim(&it.id)).collect();
    let socket_names: Vec<_> = sockets.iter().map(|it| names.claim(&it.id)).collect();

    let mut writer = Writer::default();
    let top = writer.group(&names.claim(&monster.definition.id), None, about(monster));
    let mut scene = Scene {
        rig,
        writer,
        names,
        top,
        nodes: vec![0; skeleton.parents.len()],
        morphing: Vec::new(),
    };
    scene.add_skeleton(&joint_names);
    scene.add_sockets(&socket_names);
    scene.add_colliders();

    let tops = [vec![top], scene.add_tiers()].concat();

    let mut clips = Vec::from(State::ALL.map(|state| Clip::of_state(rig, state)));
    clips.extend(monster.definition.attacks.iter().map(Clip::of_attack));
    for (done, clip) in clips.iter().enumerate() {
        progress.reach(done, clips.len())?;
        scene.add_clip(clip, progress)?;
    }
    scene
        .writer
        .finish(&tops, &monster.definition.asset.license)
}

/// The extras of the top node.
fn about(monster: &Monster) -> Value {
    let lod = &monster.rig.lod;
    json!({
        "monster": monster.definition.id,
        "crossfade": monster.rig.crossfade,
        "lod": { "mid": lod.mid, "far": lod.far, "hysteresis": lod.hysteresis },
    })
}

/// three.js finds an animated node by name, after dropping some punctuation from it.
#[derive(Default)]
struct Names(HashSet<String>);

impl Names {
    /// A name like `wanted` that three.js leaves as it is, and that no other node has.
    fn claim(&mut self, wanted: &str) -> String {
        let plain = wanted.replace(
            |letter: char| !letter.is_alphanumeric() && letter != '-',
            "_",
        );
        let name = unused_name(&plain, "_", |name| self.0.contains(name));
        self.0.insert(name.clone());
        name
    }
}

struct Clip<'a> {
    name: String,
    attack: Option<&'a str>,
    /// Each with its length in seconds.
    phases: Vec<(State, f32)>,
    looping: bool,
}

impl<'a> Clip<'a> {
    fn of_state(rig: &'a MonsterRig, state: State) -> Self {
        let hook = rig.animation_hook(state, None);
        let is_phase = state.attack_phase().is_some();
        let length_secs = match hook {
            Some(hook) if !is_phase => hook.length_secs,
            _ => 1.0,
        };
        // A phase that has no general animation shows the first attack's.
        let attack = if is_phase && hook.is_none() {
            rig.monster().definition.attacks.first()
        } else {
            None
        };
        Self {
            name: state.name().to_owned(),
            attack: attack.map(|attack| attack.id.as_str()),
            phases: vec![(state, length_secs)],
            looping: hook.is_some_and(|hook| hook.looping),
        }
    }

    fn of_attack(attack: &'a Attack) -> Self {
        let lengths =
            [attack.startup, attack.active, attack.recovery].map(|secs| secs.max(0.01) as f32);
        Self {
            name: format!("attack:{}", attack.id),
            attack: Some(&attack.id),
            phases: State::ATTACK_PHASES.into_iter().zip(lengths).collect(),
            looping: false,
        }
    }
}

/// A mesh whose morph weights the clips move.
struct Morphing {
    node: usize,
    name: String,
    /// The node that it has in the model, by which a pose lists its weights.
    model_node: usize,
}

struct Scene<'a> {
    rig: &'a MonsterRig,
    writer: Writer,
    names: Names,
    /// The node that stands for the monster.
    top: usize,
    /// The node of each of the skeleton's frames.
    nodes: Vec<usize>,
    morphing: Vec<Morphing>,
}

impl Scene<'_> {
    /// What is on no joint hangs on the top node.
    fn node_of(&self, joint: Option<usize>) -> usize {
        let first_joint = self.rig.skeleton().first_joint;
        joint.map_or(self.top, |joint| self.nodes[first_joint + joint])
    }

    fn add_skeleton(&mut self, joint_names: &[String]) {
        let monster = self.rig.monster();
        let skeleton = self.rig.skeleton();
        for &index in &skeleton.order {
            // The frames are the model's nodes, then the joints, then the links between the two.
            let (name, extras) = match index.checked_sub(skeleton.first_joint) {
                None => {
                    let name = monster.model().map_or("", |model| &model.nodes[index].name);
                    (self.names.claim(name), Value::Null)
                }
                Some(at) if let Some(joint) = monster.rig.joints.get(at) => {
                    let sway = &joint.sway;
                    let extras = json!({
                        "joint": joint.id,
                        "sway": { "degrees": sway.degrees, "hertz": sway.hertz, "lag": sway.lag },
                    });
                    (joint_names[at].clone(), extras)
                }
                Some(_) => (self.names.claim(&format!("link-{index}")), Value::Null),
            };
            let parent = skeleton.parents[index].map_or(self.top, |it| self.nodes[it]);
            let local = skeleton.rest.nodes[index];
            self.nodes[index] = self.writer.node(&name, Some(parent), local, extras);
        }
    }

    fn add_sockets(&mut self, names: &[String]) {
        let monster = self.rig.monster();
        for (socket, name) in monster.rig.sockets.iter().zip(names) {
            let parent = self.node_of(monster.joint_index(&socket.joint));
            let local = Transform::of(frame(socket.position, socket.rotation));
            let extras = json!({ "socket": socket.id });
            self.writer.node(name, Some(parent), local, extras);
        }
    }

    fn add_colliders(&mut self) {
        for volume in self.rig.colliders() {
            let name = self.names.claim(&format!("collider-{}", volume.id));
            let parent = self.node_of(volume.joint);
            let extras = json!({
                "collider": volume.id,
                "layer": volume.layer,
                "owner": volume.owner,
                "part": volume.part,
            });
            let group = self.writer.group(&name, Some(parent), extras);

            for &(local, shape) in &volume.shapes {
                let (shape, size) = name_and_size(shape);
                let name = self.names.claim(&format!("{}-{shape}", volume.id));
                let local = Transform::of(local);
                let extras = json!({ "shape": shape, "size": size });
                self.writer.node(&name, Some(group), local, extras);
            }
        }
    }

    fn add_clip(&mut self, clip: &Clip<'_>, progress: &Progress) -> Result<(), Refusal> {
        let keys = bake(self.rig, clip.attack, &clip.phases, progress)?;
        let (times, poses): (Vec<f32>, Vec<ModelPose>) =
            keys.into_iter().map(|key| (key.secs, key.pose)).unzip();

        let mut tracks = Vec::new();
        for (frame, &node) in self.nodes.iter().enumerate() {
            let transforms: Vec<_> = poses.iter().map(|pose| pose.nodes[frame]).collect();
            tracks.extend(Track::of_transforms(node, &transforms));
        }
        for &Morphing {
            node, model_node, ..
        } in &self.morphing
        {
            let weights = poses.iter().flat_map(|it| &it.morph_weights[model_node]);
            tracks.push(Track {
                node,
                path: "weights",
                values: weights.copied().collect(),
            });
        }

        let lengths: Vec<f32> = clip.phases.iter().map(|&(_, secs)| secs).collect();
        let extras = json!({ "loop": clip.looping, "phases": lengths });
        self.writer.clip(&clip.name, &times, tracks, extras);
        Ok(())
    }
}

/// A shape as the three.js module reads it.
fn name_and_size(shape: VolumeShape) -> (&'static str, Vec3) {
    match shape {
        VolumeShape::Sphere { radius } => ("sphere", Vec3::X * radius),
        VolumeShape::Capsule { radius, length } => ("capsule", Vec3::new(radius, length, 0.0)),
        VolumeShape::Cylinder { radius, height } => ("cylinder", Vec3::new(radius, height, 0.0)),
        VolumeShape::Box { size } => ("box", size),
        VolumeShape::Ring { radius, height, .. } => {
            ("box", Vec3::new(2.0 * radius, height, 2.0 * radius))
        }
    }
}
