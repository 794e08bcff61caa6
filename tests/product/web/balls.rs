//! A glTF of balls in a row, whose vertices have all that glTF allows. It is made without the code under test.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, vec3};
use image::{Rgba, RgbaImage};
use ozforge_tests::Scratch;
use serde_json::{Value, json};

const STEPS: u32 = 12;
pub const PICTURES: usize = 3;

/// Each ball has a scale and a material. Texture N shows picture N with sampler N.
pub fn write(scratch: &Scratch, folder: &str, balls: &[(Vec3, Value)]) {
    let mut buffer = Buffer::default();
    let primitive = buffer.ball();
    let mut nodes = Vec::new();
    let mut meshes = Vec::new();
    for (index, (scale, _)) in balls.iter().enumerate() {
        let place = vec3((index % 3) as f32, (index / 3) as f32 + 0.5, 0.0);
        nodes.push(json!({ "mesh": index, "translation": place, "scale": scale }));
        let mut primitive = primitive.clone();
        primitive["material"] = index.into();
        meshes.push(json!({ "primitives": [primitive], "weights": [0.5] }));
    }

    scratch.write(&format!("{folder}/balls.bin"), &buffer.bytes);
    for index in 0..PICTURES {
        picture(index)
            .save(scratch.path(format!("{folder}/{index}.png")))
            .unwrap();
    }
    let extensions =
        ["unlit", "clearcoat", "emissive_strength"].map(|it| format!("KHR_materials_{it}"));
    let document = json!({
        "asset": { "version": "2.0" },
        "extensionsUsed": [extensions[0], extensions[1], extensions[2], "KHR_texture_transform"],
        "scenes": [{ "nodes": Vec::from_iter(0..nodes.len()) }],
        "nodes": nodes,
        "meshes": meshes,
        "materials": Vec::from_iter(balls.iter().map(|(_, material)| material)),
        "textures": Vec::from_iter((0..PICTURES).map(|it| json!({ "source": it, "sampler": it }))),
        "images": Vec::from_iter((0..PICTURES).map(|it| json!({ "uri": format!("{it}.png") }))),
        "samplers": samplers(),
        "buffers": [{ "uri": "balls.bin", "byteLength": buffer.bytes.len() }],
        "bufferViews": buffer.views,
        "accessors": buffer.accessors,
    });
    scratch.write(&format!("{folder}/balls.gltf"), document.to_string());
}

pub fn samplers() -> Value {
    json!([
        { "magFilter": 9728, "minFilter": 9728, "wrapS": 33648, "wrapT": 33071 },
        { "magFilter": 9729, "minFilter": 9987, "wrapS": 10497, "wrapT": 10497 },
        { "magFilter": 9729, "minFilter": 9729, "wrapS": 33071, "wrapT": 33648 },
    ])
}

/// No two of its pixels are alike, and it serves as a normal picture too.
fn picture(index: usize) -> RgbaImage {
    RgbaImage::from_fn(4, 4, |x, y| {
        let turned = (x + index as u32) % 4;
        Rgba(
            [
                30 + 65 * turned,
                225 - 65 * y,
                255 - 20 * ((x + y) % 3),
                255,
            ]
            .map(|it| it as u8),
        )
    })
}

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    fn add(&mut self, bytes: Vec<u8>, component: u32, kind: &str, count: usize) -> usize {
        let index = self.views.len();
        self.views.push(
            json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() }),
        );
        self.accessors.push(json!({ "bufferView": index, "componentType": component, "type": kind, "count": count }));
        self.bytes.extend(bytes);
        index
    }

    /// `value` takes the shares of the way round and down.
    fn attribute<const N: usize>(&mut self, value: impl Fn(f32, f32) -> [f32; N]) -> usize {
        let shares = || (0..=STEPS).map(|step| step as f32 / STEPS as f32);
        let places = shares().flat_map(|v| shares().map(move |u| (u, v)));
        let values: Vec<[f32; N]> = places.map(|(u, v)| value(u, v)).collect();
        let bytes = values.as_flattened().iter().flat_map(|it| it.to_le_bytes());
        self.add(bytes.collect(), 5126, &format!("VEC{N}"), values.len())
    }

    fn bounded(&mut self, value: impl Fn(f32, f32) -> Vec3) -> usize {
        let index = self.attribute(|u, v| value(u, v).to_array());
        self.accessors[index]["min"] = json!([-0.5, -0.5, -0.5]);
        self.accessors[index]["max"] = json!([0.5, 0.5, 0.5]);
        index
    }

    fn ball(&mut self) -> Value {
        let outward = |u: f32, v: f32| {
            let (girth, height) = (v * PI).sin_cos();
            vec3(girth * (u * TAU).sin(), height, girth * (u * TAU).cos())
        };
        let attributes = json!({
            "POSITION": self.bounded(|u, v| outward(u, v) * 0.45),
            "NORMAL": self.attribute(|u, v| outward(u, v).to_array()),
            // Against the run of the UVs, so that a viewer's own would look different.
            "TANGENT": self.attribute(|u, _| [-(u * TAU).cos(), 0.0, (u * TAU).sin(), 1.0]),
            "TEXCOORD_0": self.attribute(|u, v| [3.0 * u - 1.0, 3.0 * v - 1.0]),
            "TEXCOORD_1": self.attribute(|u, v| [v, u]),
            "COLOR_0": self.attribute(|u, v| [1.0, 1.0 - 0.5 * u, 0.8, 1.0 - 0.9 * v]),
        });
        let target = json!({
            "POSITION": self.bounded(|u, v| outward(u, v) * vec3(0.0, -0.1, 0.0)),
            "NORMAL": self.attribute(|u, v| [0.0, outward(u, v).y, 0.0]),
        });

        let row = STEPS + 1;
        let corners = (0..STEPS).flat_map(|down| (0..STEPS).map(move |round| down * row + round));
        let indices = corners.flat_map(|at| [at, at + row, at + 1, at + 1, at + row, at + row + 1]);
        let bytes: Vec<u8> = indices.flat_map(u32::to_le_bytes).collect();
        let count = bytes.len() / 4;
        json!({ "attributes": attributes, "targets": [target], "indices": self.add(bytes, 5125, "SCALAR", count) })
    }
}
