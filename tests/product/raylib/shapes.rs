//! A ribbon on a chain of bones, as a glTF made without the code under test.

use glam::{Mat4, Vec3};
use ozforge_core::{disk, starter};
use ozforge_tests::Scratch;
use serde_json::{Value, json};

pub const HEIGHT: f32 = 2.0;
pub const WIDTH: f32 = 0.5;

pub fn empty_game() -> Scratch {
    let scratch = Scratch::blank();
    disk::create(&scratch.root(), &starter::empty()).unwrap();
    scratch
}

/// It stands on the ground and faces +Z. Each row of two vertices follows the two bones nearest to it.
/// Node 0 is the lowest bone.
pub struct Ribbon {
    pub json: Value,
    buffer: Vec<u8>,
    row_count: usize,
}

impl Ribbon {
    pub fn new(bone_count: usize, row_count: usize) -> Self {
        let mut ribbon = Self {
            json: json!({ "asset": { "version": "2.0" }, "accessors": [], "bufferViews": [] }),
            buffer: Vec::new(),
            row_count,
        };
        let mut positions = Vec::new();
        let mut joints = Vec::new();
        let mut weights = Vec::new();
        for row in 0..row_count {
            let up = row as f32 / (row_count - 1) as f32;
            let along = (up * bone_count as f32 - 0.5).clamp(0.0, bone_count as f32 - 1.0);
            for side in [-0.5, 0.5] {
                positions.extend([side * WIDTH, up * HEIGHT, 0.0]);
                joints.extend([along.floor() as u16, along.ceil() as u16, 0, 0]);
                weights.extend([1.0 - along.fract(), along.fract(), 0.0, 0.0]);
            }
        }
        let quads =
            (0..row_count as u32 - 1).flat_map(|row| [0, 1, 2, 2, 1, 3].map(|it| 2 * row + it));
        let joints = joints.into_iter().flat_map(u16::to_le_bytes).collect();
        let primitive = json!({
            "attributes": {
                "POSITION": ribbon.floats(3, &positions),
                "JOINTS_0": ribbon.accessor(5123, 4, 2 * row_count, joints),
                "WEIGHTS_0": ribbon.floats(4, &weights),
            },
            "indices": ribbon.accessor(5125, 1, 6 * (row_count - 1), quads.flat_map(u32::to_le_bytes).collect()),
            "material": 0,
        });

        let step = HEIGHT / bone_count as f32;
        let mut nodes = Vec::new();
        let mut binds = Vec::new();
        for bone in 0..bone_count {
            let rise = if bone == 0 { 0.0 } else { step };
            nodes.push(json!({ "name": format!("b{bone}"), "translation": [0, rise, 0] }));
            binds.extend(Mat4::from_translation(Vec3::NEG_Y * step * bone as f32).to_cols_array());
            if bone > 0 {
                nodes[bone - 1]["children"] = json!([bone]);
            }
        }
        nodes.push(json!({ "name": "ribbon", "mesh": 0, "skin": 0 }));

        let binds = ribbon.floats(16, &binds);
        let json = &mut ribbon.json;
        json["skins"] =
            json!([{ "joints": Vec::from_iter(0..bone_count), "inverseBindMatrices": binds }]);
        json["nodes"] = nodes.into();
        json["scenes"] = json!([{ "nodes": [0, bone_count] }]);
        json["meshes"] = json!([{ "primitives": [primitive] }]);
        json["materials"] =
            json!([{ "name": "cloth", "pbrMetallicRoughness": { "metallicFactor": 0 } }]);
        ribbon
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// `value` is given each vertex's share of the way across, and of the way up.
    pub fn attribute<const N: usize>(&mut self, name: &str, value: impl Fn(f32, f32) -> [f32; N]) {
        let last = (self.row_count - 1) as f32;
        let rows = (0..self.row_count).map(|row| [0.0, 1.0].map(|it| value(it, row as f32 / last)));
        let numbers: Vec<f32> = rows.flatten().flatten().collect();
        self.primitive()["attributes"][name] = self.floats(N, &numbers).into();
    }

    /// Adds a channel to the one clip, `Idle`, whose values are spread evenly over half a second.
    pub fn animate<const N: usize>(&mut self, node: usize, path: &str, values: &[[f32; N]]) {
        let times: Vec<f32> = (0..values.len())
            .map(|it| 0.5 * it as f32 / (values.len() - 1) as f32)
            .collect();
        let sampler = json!({ "input": self.floats(1, &times), "output": self.floats(N, values.as_flattened()) });
        if self.json["animations"].is_null() {
            self.json["animations"] = json!([{ "name": "Idle", "samplers": [], "channels": [] }]);
        }
        let clip = &mut self.json["animations"][0];
        let channel = json!({ "sampler": push(&mut clip["samplers"], sampler), "target": { "node": node, "path": path } });
        push(&mut clip["channels"], channel);
    }

    /// Embeds a picture, and returns what a material names it by.
    pub fn picture(&mut self, picture: &image::DynamicImage, format: image::ImageFormat) -> Value {
        let mut bytes = std::io::Cursor::new(Vec::new());
        picture.write_to(&mut bytes, format).unwrap();
        let view = self.view(bytes.into_inner());
        self.json["images"] = json!([{ "bufferView": view, "mimeType": format.to_mime_type() }]);
        self.json["textures"] = json!([{ "source": 0 }]);
        json!({ "index": 0 })
    }

    fn floats(&mut self, width: usize, numbers: &[f32]) -> usize {
        let bytes = numbers.iter().flat_map(|it| it.to_le_bytes()).collect();
        self.accessor(5126, width, numbers.len() / width, bytes)
    }

    pub fn accessor(
        &mut self,
        component: u32,
        width: usize,
        count: usize,
        bytes: Vec<u8>,
    ) -> usize {
        let kind = match width {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{width}"),
        };
        let accessor = json!({ "bufferView": self.view(bytes), "componentType": component, "type": kind, "count": count });
        push(&mut self.json["accessors"], accessor)
    }

    fn view(&mut self, bytes: Vec<u8>) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        push(&mut self.json["bufferViews"], view)
    }

    /// Writes `NAME.gltf` and `NAME.bin` into a folder of the scratch project.
    pub fn write(mut self, scratch: &Scratch, folder: &str, name: &str) {
        let buffer = json!({ "uri": format!("{name}.bin"), "byteLength": self.buffer.len() });
        match self.json["buffers"].get_mut(0) {
            Some(first) => *first = buffer,
            None => self.json["buffers"] = json!([buffer]),
        }
        scratch.write(&format!("{folder}/{name}.bin"), &self.buffer);
        scratch.write(&format!("{folder}/{name}.gltf"), self.json.to_string());
    }
}

fn push(list: &mut Value, item: Value) -> usize {
    let list = list.as_array_mut().unwrap();
    list.push(item);
    list.len() - 1
}
