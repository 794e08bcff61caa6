//! Assembles a binary glTF of skinned meshes and sampled clips.

use std::collections::BTreeMap;

use glam::{Mat4, Vec3};
use gltf::binary::{Glb, Header};
use serde_json::{Value, json};

use super::provenance::GENERATOR;
use crate::base::Refusal;
use crate::media::model::{Mesh, Model, ModelMaterial, Transform};
use crate::media::picture::{multiply, to_linear};

const FLOAT: u32 = 5126;
const SHORT: u32 = 5123;
const INTEGER: u32 = 5125;
const VERTICES: Option<u32> = Some(34962);
const INDICES: Option<u32> = Some(34963);

#[derive(Default)]
pub(super) struct Writer {
    /// The document's top-level arrays.
    lists: BTreeMap<&'static str, Vec<Value>>,
    blob: Vec<u8>,
    materials: Vec<ModelMaterial>,
    /// By the model's image.
    textures: BTreeMap<usize, usize>,
}

/// One property of one node over time.
pub(super) struct Track {
    pub node: usize,
    pub path: &'static str,
    /// As many numbers for each time.
    pub values: Vec<f32>,
}

impl Track {
    pub fn of_transforms(node: usize, all: &[Transform]) -> [Self; 3] {
        let mut before = all[0].rotation;
        // Neighbours on the same side of the sphere, for players that do not take the short way themselves.
        let mut turn = |it: &Transform| {
            before = it.rotation.normalize()
                * if it.rotation.dot(before) < 0.0 {
                    -1.0
                } else {
                    1.0
                };
            before.to_array()
        };
        [
            Self {
                node,
                path: "translation",
                values: all.iter().flat_map(|it| it.position.to_array()).collect(),
            },
            Self {
                node,
                path: "rotation",
                values: all.iter().flat_map(&mut turn).collect(),
            },
            Self {
                node,
                path: "scale",
                values: all.iter().flat_map(|it| it.scale.to_array()).collect(),
            },
        ]
    }
}

impl Writer {
    fn add(&mut self, list: &'static str, entry: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(entry);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view =
            json!({ "buffer": 0, "byteOffset": self.blob.len(), "byteLength": bytes.len() });
        target.inspect(|&target| view["target"] = target.into());
        self.blob.extend(bytes);
        self.blob.resize(self.blob.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    fn accessor<T: bytemuck::Pod>(
        &mut self,
        numbers: &[T],
        component: u32,
        width: usize,
        target: Option<u32>,
    ) -> usize {
        let kind = match width {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{width}"),
        };
        let view = self.view(bytemuck::cast_slice(numbers), target);
        self.add("accessors", json!({ "bufferView": view, "componentType": component, "count": numbers.len() / width, "type": kind }))
    }

    /// With the bounds that positions and times must have.
    fn bounded(&mut self, numbers: &[f32], width: usize, target: Option<u32>) -> usize {
        let index = self.accessor(numbers, FLOAT, width, target);
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let bound = (0..width).filter_map(|axis| {
                numbers
                    .iter()
                    .copied()
                    .skip(axis)
                    .step_by(width)
                    .reduce(pick)
            });
            self.lists.entry("accessors").or_default()[index][key] = bound.collect();
        }
        index
    }

    pub fn node(
        &mut self,
        name: &str,
        parent: Option<usize>,
        local: Transform,
        extras: Value,
    ) -> usize {
        let mut node = json!({ "name": name, "translation": local.position, "rotation": local.rotation.normalize(), "scale": local.scale });
        if !extras.is_null() {
            node["extras"] = extras;
        }
        let index = self.add("nodes", node);
        if let Some(children) =
            parent.map(|parent| &mut self.lists.entry("nodes").or_default()[parent]["children"])
        {
            *children = children
                .as_array()
                .into_iter()
                .flatten()
                .cloned()
                .chain([index.into()])
                .collect();
        }
        index
    }

    pub fn skin(&mut self, joints: &[(usize, Mat4)]) {
        let exact = |bind: Mat4| Mat4::from(glam::Affine3A::from_mat4(bind)).to_cols_array();
        let binds: Vec<f32> = joints.iter().flat_map(|&(_, bind)| exact(bind)).collect();
        let binds = self.accessor(&binds, FLOAT, 16, None);
        self.add("skins", json!({ "joints": joints.iter().map(|it| it.0).collect::<Vec<_>>(), "inverseBindMatrices": binds }));
    }

    fn material(&mut self, material: &ModelMaterial, model: Option<&Model>) -> usize {
        if let Some(known) = self.materials.iter().position(|known| known == material) {
            return known;
        }
        let [red, green, blue] = material.color.map(to_linear);
        let mut pbr = json!({ "baseColorFactor": [red, green, blue, 1], "metallicFactor": material.metal.clamp(0.0, 1.0) * 0.5, "roughnessFactor": 0.7 });
        if let Some((index, image)) = material
            .image
            .and_then(|it| Some((it, &model?.images[it])))
            .filter(|(_, it)| it.pixels().is_ok())
        {
            if !self.textures.contains_key(&index) {
                let view = self.view(&image.bytes, None);
                let kind = image::guess_format(&image.bytes).map(|it| it.to_mime_type());
                let source = self.add(
                    "images",
                    json!({ "bufferView": view, "mimeType": kind.unwrap_or_default() }),
                );
                let texture = self.add("textures", json!({ "source": source }));
                self.textures.insert(index, texture);
            }
            pbr["baseColorTexture"] = json!({ "index": self.textures[&index] });
        }
        let glow = Vec3::new(red, green, blue) * material.glow.clamp(0.0, 1.0);
        let mut entry = json!({ "name": material.name, "pbrMetallicRoughness": pbr, "emissiveFactor": glow, "doubleSided": true });
        if material.cutoff > 0.0 {
            (entry["alphaMode"], entry["alphaCutoff"]) = ("MASK".into(), material.cutoff.into());
        }
        self.materials.push(material.clone());
        self.add("materials", entry)
    }

    /// Puts a mesh on a node. `joint_of` gives each bone's place in the one skin.
    pub fn mesh(
        &mut self,
        node: usize,
        mesh: &Mesh,
        material: &ModelMaterial,
        model: Option<&Model>,
        joint_of: &BTreeMap<u16, u16>,
        morph_weights: &[f32],
    ) {
        let flat = |vectors: &[Vec3]| {
            vectors
                .iter()
                .flat_map(Vec3::to_array)
                .collect::<Vec<f32>>()
        };
        let normals: Vec<Vec3> = mesh
            .normals
            .iter()
            .map(|normal| normal.normalize_or(Vec3::Y))
            .collect();
        let (joints, weights): (Vec<_>, Vec<_>) = mesh
            .bones
            .iter()
            .zip(&mesh.weights)
            .map(|(bones, weights)| influences(bones, weights, joint_of))
            .unzip();
        let mut attributes = json!({
            "POSITION": self.bounded(&flat(&mesh.positions), 3, VERTICES),
            "NORMAL": self.accessor(&flat(&normals), FLOAT, 3, VERTICES),
            "JOINTS_0": self.accessor(joints.as_flattened(), SHORT, 4, VERTICES),
            "WEIGHTS_0": self.accessor(weights.as_flattened(), FLOAT, 4, VERTICES),
        });
        if material.image.is_some() {
            let uvs: Vec<f32> = mesh.uvs.iter().flat_map(|uv| uv.to_array()).collect();
            attributes["TEXCOORD_0"] = self.accessor(&uvs, FLOAT, 2, VERTICES).into();
        }
        // One colour throughout goes into the material, where it also tints the glow.
        let mut material = material.clone();
        if mesh.colors.iter().any(|color| *color != mesh.colors[0]) {
            let colors: Vec<f32> = mesh
                .colors
                .iter()
                .flatten()
                .copied()
                .map(to_linear)
                .collect();
            attributes["COLOR_0"] = self.accessor(&colors, FLOAT, 3, VERTICES).into();
        } else {
            material.color = multiply(material.color, mesh.colors[0]);
        }
        // The game reads only short indices.
        let indices = if mesh.positions.len() < usize::from(u16::MAX) {
            self.accessor(
                &mesh
                    .triangles
                    .iter()
                    .flatten()
                    .map(|&it| it as u16)
                    .collect::<Vec<_>>(),
                SHORT,
                1,
                INDICES,
            )
        } else {
            self.accessor(mesh.triangles.as_flattened(), INTEGER, 1, INDICES)
        };
        let mut entry = json!({ "primitives": [{ "attributes": attributes, "indices": indices, "material": self.material(&material, model) }] });
        if !morph_weights.is_empty() {
            let targets = mesh
                .morphs
                .iter()
                .map(|morph| json!({ "POSITION": self.bounded(&flat(morph), 3, VERTICES) }));
            (entry["primitives"][0]["targets"], entry["weights"]) =
                (targets.collect(), morph_weights.into());
        }
        let mesh = self.add("meshes", entry);
        let node = &mut self.lists.entry("nodes").or_default()[node];
        (node["mesh"], node["skin"]) = (mesh.into(), 0.into());
    }

    /// A track that stays as the node is at rest is left out, and one that never changes gets two keys.
    pub fn clip(&mut self, name: &str, times: &[f32], tracks: Vec<Track>, extras: Value) {
        let all = self.bounded(times, 1, None);
        let ends = self.bounded(&[0.0, times[times.len() - 1]], 1, None);
        let mut samplers = Vec::new();
        let mut channels = Vec::new();
        for Track { node, path, values } in tracks {
            let width = values.len() / times.len();
            let is_close = |a: f32, b: f32| (a - b).abs() <= 1e-6 * a.abs().max(1e-2);
            let is_still = values
                .iter()
                .zip(values[..width].iter().cycle())
                .all(|(&a, &b)| is_close(a, b));
            let rest = self.lists["nodes"][node][path]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(Value::as_f64);
            // A clip needs one channel, even if nothing moves.
            if is_still
                && path != "weights"
                && !channels.is_empty()
                && rest.zip(&values).all(|(a, &b)| is_close(a as f32, b))
            {
                continue;
            }
            let values = if is_still {
                &values[..2 * width]
            } else {
                &values
            };
            let output = self.accessor(
                values,
                FLOAT,
                if path == "weights" { 1 } else { width },
                None,
            );
            channels.push(
                json!({ "sampler": samplers.len(), "target": { "node": node, "path": path } }),
            );
            samplers.push(json!({ "input": if is_still { ends } else { all }, "output": output }));
        }
        self.add(
            "animations",
            json!({ "name": name, "samplers": samplers, "channels": channels, "extras": extras }),
        );
    }

    pub fn finish(self, tops: &[usize], copyright: &str) -> Result<Vec<u8>, Refusal> {
        let mut document = json!({
            "asset": { "version": "2.0", "generator": GENERATOR, "copyright": copyright },
            "scene": 0,
            "scenes": [{ "nodes": tops }],
            "buffers": [{ "byteLength": self.blob.len() }],
        });
        for (key, list) in self.lists {
            document[key] = list.into();
        }
        let header = Header {
            magic: *b"glTF",
            version: 2,
            length: 0,
        };
        let glb = Glb {
            header,
            json: document.to_string().into_bytes().into(),
            bin: Some(self.blob.into()),
        };
        glb.to_vec().map_err(|error| Refusal(error.to_string()))
    }
}

/// Each joint once, and none without weight, as glTF asks.
fn influences(
    bones: &[u16; 4],
    weights: &[f32; 4],
    joint_of: &BTreeMap<u16, u16>,
) -> ([u16; 4], [f32; 4]) {
    let mut joints = [0; 4];
    let mut merged = [0.0; 4];
    for (bone, &weight) in bones
        .iter()
        .zip(weights)
        .filter(|&(_, &weight)| weight > 0.0)
    {
        let at = (0..4)
            .find(|&at| merged[at] == 0.0 || joints[at] == joint_of[bone])
            .unwrap_or(0);
        (joints[at], merged[at]) = (joint_of[bone], merged[at] + weight);
    }
    (joints, merged)
}

/// Numbers the bones that the meshes use, from 0.
pub(super) fn used_bones<'a>(meshes: impl Iterator<Item = &'a Mesh>) -> BTreeMap<u16, u16> {
    let pulls = meshes.flat_map(|mesh| {
        mesh.bones
            .iter()
            .flatten()
            .zip(mesh.weights.iter().flatten())
    });
    let used: std::collections::BTreeSet<u16> = pulls
        .filter(|&(_, &weight)| weight > 0.0)
        .map(|(&bone, _)| bone)
        .collect();
    used.into_iter().zip(0..).collect()
}
