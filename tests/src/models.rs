//! A glTF model for tests, made without the code under test.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use serde_json::{Value, json};

const SIDES: usize = 50;

/// A ribbed column 200 tall, with 100 triangles to a ring and no normals. Its weights sum to two.
/// `Hips` is at its foot and `Spine` halfway up. `Attack` bows the top half forward by 90° between
/// 0.4 s and 0.6 s of 1 s; `Idle` swells the morph target, which is 10 to the side.
pub struct Column {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Column {
    pub fn new(rings: usize) -> Self {
        let mut column = Self {
            json: json!({ "accessors": [], "bufferViews": [] }),
            buffer: Vec::new(),
        };
        let vertices = || {
            (0..=rings).flat_map(|ring| {
                (0..SIDES).map(move |side| (ring as f32 / rings as f32, side as f32 / SIDES as f32))
            })
        };
        let place = |(up, round): (f32, f32)| {
            let radius = 30.0 + 2.0 * (up * 40.0).sin();
            [
                radius * (round * TAU).cos(),
                up * 200.0,
                radius * (round * TAU).sin(),
            ]
        };
        let quad = |at: usize| {
            let next = at - at % SIDES + (at + 1) % SIDES;
            [at, at + SIDES, next, next, at + SIDES, next + SIDES].map(|index| index as u32)
        };
        let attributes = json!({
            "POSITION": column.floats("VEC3", vertices().flat_map(place)),
            "JOINTS_0": column.add("VEC4", 5121, 1, vertices().flat_map(|_| [0, 1, 0, 0]).collect()),
            "WEIGHTS_0": column.floats("VEC4", vertices().flat_map(|(up, _)| if up > 0.5 { [0.0, 2.0, 0.0, 0.0] } else { [2.0, 0.0, 0.0, 0.0] })),
        });
        let indices = column.add(
            "SCALAR",
            5125,
            4,
            (0..rings * SIDES)
                .flat_map(quad)
                .flat_map(u32::to_le_bytes)
                .collect(),
        );
        let morph = column.floats("VEC3", vertices().flat_map(|_| [10.0, 0.0, 0.0]));
        let binds = column.floats(
            "MAT4",
            [0.0, -100.0]
                .into_iter()
                .flat_map(|y| glam::Mat4::from_translation(glam::Vec3::Y * y).to_cols_array()),
        );
        let upright = [0.0, 0.0, 0.0, 1.0];
        let bowed = [FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2];
        let animations = json!([
            column.clip(
                "Attack",
                (1, "rotation"),
                "LINEAR",
                &[0.0, 0.4, 0.6, 1.0],
                &[upright, upright, bowed, bowed].concat()
            ),
            column.clip("Idle", (2, "weights"), "LINEAR", &[0.0, 1.0], &[0.0, 1.0]),
        ]);
        column.json.as_object_mut().unwrap().extend(
            json!({
                "asset": { "version": "2.0", "copyright": "CC0" },
                "scenes": [{ "nodes": [0, 2] }],
                "nodes": [{ "name": "Hips", "children": [1] }, { "name": "Spine", "translation": [0, 100, 0] }, { "name": "Spine", "mesh": 0, "skin": 0 }],
                "skins": [{ "joints": [0, 1], "inverseBindMatrices": binds }],
                "meshes": [{ "primitives": [{ "attributes": attributes, "indices": indices, "targets": [{ "POSITION": morph }] }] }],
                "animations": animations,
            })
            .as_object()
            .cloned()
            .unwrap(),
        );
        column
    }

    pub fn clip(
        &mut self,
        name: &str,
        (node, path): (usize, &str),
        interpolation: &str,
        times: &[f32],
        values: &[f32],
    ) -> Value {
        let kind = [("rotation", "VEC4"), ("weights", "SCALAR")]
            .into_iter()
            .find(|it| it.0 == path)
            .map_or("VEC3", |it| it.1);
        let input = self.floats("SCALAR", times.iter().copied());
        let output = self.floats(kind, values.iter().copied());
        json!({ "name": name, "samplers": [{ "input": input, "output": output, "interpolation": interpolation }],
            "channels": [{ "sampler": 0, "target": { "node": node, "path": path } }] })
    }

    fn floats(&mut self, kind: &str, numbers: impl Iterator<Item = f32>) -> usize {
        self.add(kind, 5126, 4, numbers.flat_map(f32::to_le_bytes).collect())
    }

    fn add(&mut self, kind: &str, component: u32, size: usize, bytes: Vec<u8>) -> usize {
        let width = [("SCALAR", 1), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)]
            .into_iter()
            .find(|it| it.0 == kind)
            .unwrap()
            .1;
        let views = self.json["bufferViews"].as_array_mut().unwrap();
        views.push(
            json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() }),
        );
        let index = views.len() - 1;
        let accessor = json!({ "bufferView": index, "componentType": component, "type": kind, "count": bytes.len() / size / width });
        self.json["accessors"]
            .as_array_mut()
            .unwrap()
            .push(accessor);
        self.buffer.extend(bytes);
        self.json["buffers"] =
            json!([{ "uri": "column%20data.bin", "byteLength": self.buffer.len() }]);
        index
    }

    /// Makes the scene so many nodes that each draw the mesh.
    pub fn draw_many_times(&mut self, count: usize) {
        self.json["nodes"] = vec![json!({ "mesh": 0 }); count].into();
        self.json["scenes"][0]["nodes"] = (0..count).collect();
        let members = self.json.as_object_mut().unwrap();
        members.remove("skins");
        members.remove("animations");
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        let glb = gltf::Glb {
            // Writing works the length out.
            header: gltf::binary::Header {
                magic: *b"glTF",
                version: 2,
                length: 0,
            },
            json: json.to_string().into_bytes().into(),
            bin: Some(self.buffer.as_slice().into()),
        };
        glb.to_vec().unwrap()
    }

    /// Writes `column.gltf` and its buffer into a folder of the scratch project.
    pub fn write(&self, scratch: &crate::Scratch, folder: &str) {
        scratch.write(&format!("{folder}/column data.bin"), &self.buffer);
        scratch.write(&format!("{folder}/column.gltf"), self.json.to_string());
    }
}
