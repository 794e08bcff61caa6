//! Small skinned glTF models: a box for each bone, and clips that move or turn bones.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};

struct Bone {
    name: String,
    parent: Option<usize>,
    place: Vec3,
}

#[derive(Default)]
pub struct Creature {
    bones: Vec<Bone>,
    /// Each rigid mesh's name, bone, and middle and size in centimetres.
    props: Vec<(&'static str, usize, Vec3, Vec3)>,
    clips: Vec<(String, Vec<Value>, Vec<Value>)>,
    buffer: Vec<u8>,
    accessors: Vec<Value>,
    views: Vec<Value>,
    /// Of the whole model, as a parent node gives it.
    pub turn_degrees: f32,
    pub scale: f32,
    /// Each bone's name in the file, from its index and its name here.
    pub rename: Option<fn(usize, &str) -> String>,
}

impl Creature {
    /// Each line is a parent or `-`, and then a chain of bones, each `name:x,y,z` in centimetres.
    /// A line whose names end in `.L` is mirrored as well.
    pub fn new(lines: &str) -> Self {
        let mut creature = Self {
            scale: 0.01,
            ..Self::default()
        };
        for line in lines.lines().filter(|it| !it.trim().is_empty()) {
            creature.add_chain(line, 1.0);
            if line.contains(".L") {
                creature.add_chain(&line.replace(".L", ".R"), -1.0);
            }
        }
        creature
    }

    fn add_chain(&mut self, line: &str, side: f32) {
        let mut words = line.split_whitespace();
        let mut parent = words.next().filter(|it| *it != "-").map(|it| self.bone(it));
        for word in words {
            let (name, place) = word.split_once(':').unwrap();
            let place: Vec<f32> = place.split(',').map(|it| it.parse().unwrap()).collect();
            self.bones.push(Bone {
                name: name.to_owned(),
                parent,
                place: Vec3::new(side * place[0], place[1], place[2]),
            });
            parent = Some(self.bones.len() - 1);
        }
    }

    fn bone(&self, name: &str) -> usize {
        self.bones.iter().position(|it| it.name == name).unwrap()
    }

    pub fn name_in_file(&self, name: &str) -> String {
        self.rename
            .map_or(name.to_owned(), |rename| rename(self.bone(name), name))
    }

    /// `middle` is from the bone.
    pub fn wear(&mut self, name: &'static str, bone: &str, middle: Vec3, size: Vec3) {
        self.props.push((name, self.bone(bone), middle, size));
    }

    /// Turns a bone about X, by so many degrees at each time.
    pub fn turn(&mut self, clip: &str, bone: &str, keys: &[(f32, f32)]) {
        let values = keys
            .iter()
            .flat_map(|it| Quat::from_rotation_x(it.1.to_radians()).to_array());
        let output = self.floats("VEC4", 4, values.collect());
        self.add_channel(clip, bone, "rotation", keys, output);
    }

    /// Moves a bone ahead, by so many centimetres at each time.
    pub fn advance(&mut self, clip: &str, bone: &str, keys: &[(f32, f32)]) {
        let rest = self.local(self.bone(bone));
        let values = keys
            .iter()
            .flat_map(|it| (rest + Vec3::Z * it.1).to_array());
        let output = self.floats("VEC3", 3, values.collect());
        self.add_channel(clip, bone, "translation", keys, output);
    }

    fn add_channel(
        &mut self,
        clip: &str,
        bone: &str,
        path: &str,
        keys: &[(f32, f32)],
        output: usize,
    ) {
        let input = self.floats("SCALAR", 1, keys.iter().map(|it| it.0).collect());
        let node = self.bone(bone);
        if self.clips.last().is_none_or(|it| it.0 != clip) {
            self.clips.push((clip.to_owned(), Vec::new(), Vec::new()));
        }
        let (_, samplers, channels) = self.clips.last_mut().unwrap();
        channels
            .push(json!({ "sampler": samplers.len(), "target": { "node": node, "path": path } }));
        samplers.push(json!({ "input": input, "output": output }));
    }

    fn local(&self, bone: usize) -> Vec3 {
        let bone = &self.bones[bone];
        bone.place - bone.parent.map_or(Vec3::ZERO, |it| self.bones[it].place)
    }

    fn floats(&mut self, kind: &str, width: usize, numbers: Vec<f32>) -> usize {
        let bytes = numbers.iter().flat_map(|it| it.to_le_bytes()).collect();
        self.add(kind, 5126, numbers.len() / width, bytes)
    }

    fn add(&mut self, kind: &str, component: u32, count: usize, bytes: Vec<u8>) -> usize {
        self.views.push(
            json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() }),
        );
        self.accessors.push(json!({ "bufferView": self.accessors.len(), "componentType": component, "type": kind, "count": count }));
        self.buffer.extend(bytes);
        self.accessors.len() - 1
    }

    /// A box 8 cm thick from each bone to its first child.
    fn skin(&mut self) -> Value {
        let mut positions = Vec::new();
        let mut joints = Vec::new();
        for (index, bone) in self.bones.iter().enumerate() {
            let child = self.bones.iter().find(|it| it.parent == Some(index));
            let along = child.map_or(Vec3::ZERO, |it| it.place - bone.place);
            let turn = Quat::from_rotation_arc(Vec3::Y, along.normalize_or(Vec3::Y));
            let size = Vec3::new(8.0, along.length().max(8.0), 8.0);
            for corner in box_triangles() {
                positions.extend((bone.place + along / 2.0 + turn * (corner * size)).to_array());
                joints.extend([index as u8, 0, 0, 0]);
            }
        }
        let count = joints.len() / 4;
        json!({
            "POSITION": self.floats("VEC3", 3, positions),
            "JOINTS_0": self.add("VEC4", 5121, count, joints),
            "WEIGHTS_0": self.floats("VEC4", 4, [1.0, 0.0, 0.0, 0.0].repeat(count)),
        })
    }

    /// Writes it into a folder of its own, and returns the model's path.
    pub fn write(&mut self) -> PathBuf {
        static COUNT: AtomicUsize = AtomicUsize::new(0);

        let count = self.bones.len();
        let node = |(index, bone): (usize, &Bone)| json!({ "name": self.name_in_file(&bone.name), "translation": self.local(index).to_array(), "children": [] });
        let mut nodes: Vec<Value> = self.bones.iter().enumerate().map(node).collect();
        let mut parents: Vec<usize> = self
            .bones
            .iter()
            .map(|it| it.parent.unwrap_or(count))
            .collect();
        let turn = Quat::from_rotation_y(self.turn_degrees.to_radians()).to_array();
        let scale = [self.scale; 3];
        nodes.push(json!({ "name": "Rig", "rotation": turn, "scale": scale, "children": [] }));
        nodes.push(json!({ "name": "Skin", "mesh": 0, "skin": 0 }));
        parents.extend([usize::MAX, count]);

        let mut meshes = vec![json!({ "primitives": [{ "attributes": self.skin() }] })];
        for (name, bone, middle, size) in self.props.clone() {
            let corners = box_triangles().flat_map(|it| (middle + it * size).to_array());
            let positions = self.floats("VEC3", 3, corners.collect());
            nodes.push(json!({ "name": name, "mesh": meshes.len() }));
            parents.push(bone);
            meshes.push(json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }));
        }
        for (child, parent) in parents.into_iter().enumerate() {
            if let Some(parent) = nodes.get_mut(parent) {
                parent["children"]
                    .as_array_mut()
                    .unwrap()
                    .push(json!(child));
            }
        }

        let binds = self
            .bones
            .iter()
            .flat_map(|it| Mat4::from_translation(-it.place).to_cols_array());
        let binds = self.floats("MAT4", 16, binds.collect());
        let animation = |(name, samplers, channels): &(String, Vec<Value>, Vec<Value>)| json!({ "name": name, "samplers": samplers, "channels": channels });
        let gltf = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [count] }],
            "nodes": nodes,
            "meshes": meshes,
            "skins": [{ "joints": Vec::from_iter(0..count), "inverseBindMatrices": binds }],
            "animations": Vec::from_iter(self.clips.iter().map(animation)),
            "accessors": self.accessors,
            "bufferViews": self.views,
            "buffers": [{ "uri": "creature.bin", "byteLength": self.buffer.len() }],
        });

        let name = format!(
            "creature-{}-{}",
            std::process::id(),
            COUNT.fetch_add(1, Ordering::Relaxed)
        );
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join("creature.bin"), &self.buffer).unwrap();
        std::fs::write(folder.join("creature.gltf"), gltf.to_string()).unwrap();
        folder.join("creature.gltf")
    }
}

/// The corners of the twelve triangles of a box whose sides are 1.
fn box_triangles() -> impl Iterator<Item = Vec3> {
    let sides = [
        [0, 4, 6, 2],
        [1, 3, 7, 5],
        [0, 1, 5, 4],
        [2, 6, 7, 3],
        [0, 2, 3, 1],
        [4, 5, 7, 6],
    ];
    let corners = sides
        .into_iter()
        .flat_map(|[a, b, c, d]: [u8; 4]| [a, b, c, a, c, d]);
    corners.map(|bits| Vec3::from([0, 1, 2].map(|axis| f32::from(bits >> axis & 1) - 0.5)))
}
