//! A glTF of flat cards that face +Z, each with its own material, made without the code under test.

use glam::{Vec2, Vec3};
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::Scratch;

#[derive(Default)]
pub struct Cards {
    nodes: Vec<Value>,
    materials: Vec<Value>,
    /// The colour of each picture.
    pictures: Vec<[u8; 4]>,
}

impl Cards {
    /// Adds a picture of one colour, and returns what a material names it by.
    pub fn picture(&mut self, color: [u8; 4]) -> Value {
        self.pictures.push(color);
        json!({ "index": self.pictures.len() - 1 })
    }

    pub fn add(&mut self, centre: Vec3, size: Vec2, material: Value) {
        self.add_scaled(centre, size.extend(1.0), material);
    }

    pub fn add_scaled(&mut self, centre: Vec3, scale: Vec3, material: Value) {
        let mesh = self.nodes.len();
        self.nodes
            .push(json!({ "mesh": mesh, "translation": centre, "scale": scale }));
        self.materials.push(material);
    }

    /// Writes `NAME.gltf`, `NAME.bin` and `NAME-0.png` and so on into a folder of the scratch project.
    pub fn write(&self, scratch: &Scratch, folder: &str, name: &str) {
        let uvs = [[0., 0.], [0., 1.], [1., 1.], [0., 0.], [1., 1.], [1., 0.]];
        let positions = uvs.map(|[u, v]: [f32; 2]| [u - 0.5, 0.5 - v, 0.0]);
        let numbers = [positions.as_flattened(), uvs.as_flattened()].concat();
        let buffer: Vec<u8> = numbers.into_iter().flat_map(f32::to_le_bytes).collect();
        scratch.write(&format!("{folder}/{name}.bin"), &buffer);

        let mesh = |material: usize| {
            let attributes = json!({ "POSITION": 0, "TEXCOORD_0": 1 });
            json!({ "primitives": [{ "attributes": attributes, "material": material }] })
        };
        let mut document = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": Vec::from_iter(0..self.nodes.len()) }],
            "nodes": self.nodes,
            "meshes": Vec::from_iter((0..self.nodes.len()).map(mesh)),
            "materials": self.materials,
            "buffers": [{ "uri": format!("{name}.bin"), "byteLength": buffer.len() }],
            "bufferViews": [{ "buffer": 0, "byteLength": 72 }, { "buffer": 0, "byteOffset": 72, "byteLength": 48 }],
            "accessors": [
                { "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 6 },
                { "bufferView": 1, "componentType": 5126, "type": "VEC2", "count": 6 },
            ],
        });

        let mut images = Vec::new();
        let mut textures = Vec::new();
        for (index, &color) in self.pictures.iter().enumerate() {
            let uri = format!("{name}-{index}.png");
            let picture = RgbaImage::from_pixel(2, 2, Rgba(color));
            picture
                .save(scratch.path(format!("{folder}/{uri}")))
                .unwrap();
            images.push(json!({ "uri": uri }));
            textures.push(json!({ "source": index }));
        }
        document["images"] = images.into();
        document["textures"] = textures.into();
        scratch.write(&format!("{folder}/{name}.gltf"), document.to_string());
    }
}
