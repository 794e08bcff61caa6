//! Assembles a binary glTF of skinned meshes and sampled clips.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Mat4, Vec3};
use gltf::binary::{Glb, Header};
use serde_json::{Value, json};

use super::provenance::GENERATOR;
use crate::base::Refusal;
use crate::media::model::{Mesh, Model, ModelMaterial, Transform};
use crate::media::picture::{multiply, to_linear};

// glTF's codes for the types of components, and for what a buffer view holds.
const FLOAT: u32 = 5126;
const SHORT: u32 = 5123;
const INTEGER: u32 = 5125;
const VERTICES: Option<u32> = Some(34962);
const INDICES: Option<u32> = Some(34963);

#[derive(Default)]
pub(super) struct Writer {
    /// Those of the document's `asset`.
    pub extras: Option<Value>,
    /// The document's top-level arrays.
    lists: BTreeMap<&'static str, Vec<Value>>,
    blob: Vec<u8>,
    /// Each with its texture.
    materials: Vec<(ModelMaterial, Option<usize>)>,
    /// By the address of a model, and its image.
    textures: BTreeMap<(usize, usize), usize>,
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
        let positions = all.iter().flat_map(|it| it.position.to_array()).collect();
        let scales = all.iter().flat_map(|it| it.scale.to_array()).collect();

        // Of `q` and `-q`, each key takes the one nearer to the key before, since some players do not
        // turn the short way by themselves.
        let mut rotations = Vec::with_capacity(all.len() * 4);
        let mut previous = all[0].rotation;
        for Transform { rotation, .. } in all {
            let sign = if rotation.dot(previous) < 0.0 {
                -1.0
            } else {
                1.0
            };
            previous = rotation.normalize() * sign;
            rotations.extend(previous.to_array());
        }

        let track = |path, values| Self { node, path, values };
        [
            track("translation", positions),
            track("rotation", rotations),
            track("scale", scales),
        ]
    }
}

impl Writer {
    fn add(&mut self, list: &'static str, entry: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(entry);
        list.len() - 1
    }

    fn entry(&mut self, list: &'static str, index: usize) -> &mut Value {
        &mut self.lists.entry(list).or_default()[index]
    }

    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view =
            json!({ "buffer": 0, "byteOffset": self.blob.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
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
        let accessor = json!({
            "bufferView": view,
            "componentType": component,
            "count": numbers.len() / width,
            "type": kind,
        });
        self.add("accessors", accessor)
    }

    /// With the bounds that positions and times must have.
    fn bounded(&mut self, numbers: &[f32], width: usize, target: Option<u32>) -> usize {
        let index = self.accessor(numbers, FLOAT, width, target);
        let bound = |pick: fn(f32, f32) -> f32| -> Value {
            let along = |axis| numbers.iter().copied().skip(axis).step_by(width);
            (0..width)
                .filter_map(|axis| along(axis).reduce(pick))
                .collect()
        };

        let accessor = self.entry("accessors", index);
        accessor["min"] = bound(f32::min);
        accessor["max"] = bound(f32::max);
        index
    }

    pub fn node(
        &mut self,
        name: &str,
        parent: Option<usize>,
        local: Transform,
        extras: Value,
    ) -> usize {
        let mut node = json!({
            "name": name,
            "translation": local.position,
            "rotation": local.rotation.normalize(),
            "scale": local.scale,
        });
        if !extras.is_null() {
            node["extras"] = extras;
        }
        let index = self.add("nodes", node);

        if let Some(parent) = parent {
            match &mut self.entry("nodes", parent)["children"] {
                Value::Array(children) => children.push(index.into()),
                missing => *missing = json!([index]),
            }
        }
        index
    }

    /// A node that leaves its children where they are.
    pub fn group(&mut self, name: &str, parent: Option<usize>, extras: Value) -> usize {
        self.node(name, parent, Transform::IDENTITY, extras)
    }

    /// Each joint is a node with its inverse bind matrix.
    pub fn skin(&mut self, joints: &[(usize, Mat4)]) {
        // glTF wants the last row to be exactly 0, 0, 0, 1.
        let affine = |bind: Mat4| Mat4::from(glam::Affine3A::from_mat4(bind)).to_cols_array();
        let binds: Vec<f32> = joints.iter().flat_map(|&(_, bind)| affine(bind)).collect();
        let binds = self.accessor(&binds, FLOAT, 16, None);
        let nodes: Vec<usize> = joints.iter().map(|&(node, _)| node).collect();
        self.add(
            "skins",
            json!({ "joints": nodes, "inverseBindMatrices": binds }),
        );
    }

    /// The texture of one of the model's images; `None` if the image does not decode.
    fn texture(&mut self, model: &Model, index: usize) -> Option<usize> {
        let key = (std::ptr::from_ref(model).addr(), index);
        if let Some(&known) = self.textures.get(&key) {
            return Some(known);
        }

        let (bytes, format) = model.images[index].portable()?;
        let view = self.view(&bytes, None);
        let mime_type = format.to_mime_type();
        let source = self.add(
            "images",
            json!({ "bufferView": view, "mimeType": mime_type }),
        );
        let texture = self.add("textures", json!({ "source": source }));
        self.textures.insert(key, texture);
        Some(texture)
    }

    fn material(&mut self, material: &ModelMaterial, model: Option<&Model>) -> usize {
        let texture = match (model, material.image) {
            (Some(model), Some(image)) => self.texture(model, image),
            _ => None,
        };
        let key = (material.clone(), texture);
        if let Some(known) = self.materials.iter().position(|known| *known == key) {
            return known;
        }

        let [red, green, blue] = material.color.map(to_linear);
        let mut pbr = json!({
            "baseColorFactor": [red, green, blue, 1],
            "metallicFactor": material.metal.clamp(0.0, 1.0) * 0.5,
            "roughnessFactor": 0.7,
        });
        if let Some(texture) = texture {
            pbr["baseColorTexture"] = json!({ "index": texture });
        }

        let glow = Vec3::new(red, green, blue) * material.glow.clamp(0.0, 1.0);
        let mut entry = json!({
            "name": material.name,
            "pbrMetallicRoughness": pbr,
            "emissiveFactor": glow,
            "doubleSided": true,
        });
        if material.cutoff > 0.0 {
            entry["alphaMode"] = "MASK".into();
            entry["alphaCutoff"] = material.cutoff.into();
        }
        self.materials.push(key);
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
        let mut attributes = self.skinned_attributes(mesh, joint_of);
        if material.image.is_some() {
            let uvs: Vec<f32> = mesh.uvs.iter().flat_map(|uv| uv.to_array()).collect();
            attributes["TEXCOORD_0"] = self.accessor(&uvs, FLOAT, 2, VERTICES).into();
        }

        // One colour throughout goes into the material, where it also tints the glow.
        let mut material = material.clone();
        if mesh.colors.iter().any(|color| *color != mesh.colors[0]) {
            let channels = mesh.colors.as_flattened();
            let colors: Vec<f32> = channels.iter().copied().map(to_linear).collect();
            attributes["COLOR_0"] = self.accessor(&colors, FLOAT, 3, VERTICES).into();
        } else {
            material.color = multiply(material.color, mesh.colors[0]);
        }

        let indices = self.indices(mesh);
        let material = self.material(&material, model);
        let mut entry = json!({
            "primitives": [{ "attributes": attributes, "indices": indices, "material": material }],
        });
        if !morph_weights.is_empty() {
            let mut targets = Vec::new();
            for morph in &mesh.morphs {
                let shifts = self.bounded(&flattened(morph), 3, VERTICES);
                targets.push(json!({ "POSITION": shifts }));
            }
            entry["primitives"][0]["targets"] = targets.into();
            entry["weights"] = morph_weights.into();
        }

        let mesh = self.add("meshes", entry);
        let node = self.entry("nodes", node);
        node["mesh"] = mesh.into();
        node["skin"] = 0.into();
    }

    /// The attributes that every mesh has.
    fn skinned_attributes(&mut self, mesh: &Mesh, joint_of: &BTreeMap<u16, u16>) -> Value {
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
        json!({
            "POSITION": self.bounded(&flattened(&mesh.positions), 3, VERTICES),
            "NORMAL": self.accessor(&flattened(&normals), FLOAT, 3, VERTICES),
            "JOINTS_0": self.accessor(joints.as_flattened(), SHORT, 4, VERTICES),
            "WEIGHTS_0": self.accessor(weights.as_flattened(), FLOAT, 4, VERTICES),
        })
    }

    /// They are short wherever they can be, since the game reads no others.
    fn indices(&mut self, mesh: &Mesh) -> usize {
        let indices = mesh.triangles.as_flattened();
        if mesh.positions.len() < usize::from(u16::MAX) {
            let short: Vec<u16> = indices.iter().map(|&index| index as u16).collect();
            self.accessor(&short, SHORT, 1, INDICES)
        } else {
            self.accessor(indices, INTEGER, 1, INDICES)
        }
    }

    /// A track that stays as the node is at rest is left out, and one that never changes gets two keys.
    pub fn clip(&mut self, name: &str, times: &[f32], tracks: Vec<Track>, extras: Value) {
        let all_times = self.bounded(times, 1, None);
        let end_times = self.bounded(&[0.0, times[times.len() - 1]], 1, None);
        let mut samplers = Vec::new();
        let mut channels = Vec::new();

        for Track { node, path, values } in tracks {
            let width = values.len() / times.len();
            let is_morph = path == "weights";
            let first_key = values[..width].iter().cycle();
            let is_still = values.iter().zip(first_key).all(|(&a, &b)| is_close(a, b));
            let stays_at_rest = is_still && !is_morph && self.is_at_rest(node, path, &values);
            // A clip needs one channel, even if nothing moves.
            if stays_at_rest && !channels.is_empty() {
                continue;
            }

            let (input, values) = if is_still {
                (end_times, &values[..2 * width])
            } else {
                (all_times, &values[..])
            };
            let output_width = if is_morph { 1 } else { width };
            let output = self.accessor(values, FLOAT, output_width, None);
            let target = json!({ "node": node, "path": path });
            channels.push(json!({ "sampler": samplers.len(), "target": target }));
            samplers.push(json!({ "input": input, "output": output }));
        }

        self.add(
            "animations",
            json!({ "name": name, "samplers": samplers, "channels": channels, "extras": extras }),
        );
    }

    /// Whether `values` start with what the node itself has under `path`.
    fn is_at_rest(&self, node: usize, path: &str, values: &[f32]) -> bool {
        let rest = self.lists["nodes"][node][path].as_array();
        let rest = rest.into_iter().flatten().filter_map(Value::as_f64);
        rest.zip(values).all(|(a, &b)| is_close(a as f32, b))
    }

    pub fn finish(self, tops: &[usize], copyright: &str) -> Result<Vec<u8>, Refusal> {
        let mut document = json!({
            "asset": { "version": "2.0", "generator": GENERATOR, "copyright": copyright },
            "scene": 0,
            "scenes": [{ "nodes": tops }],
            "buffers": [{ "byteLength": self.blob.len() }],
        });
        if let Some(extras) = self.extras {
            document["asset"]["extras"] = extras;
        }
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

fn flattened(vectors: &[Vec3]) -> Vec<f32> {
    vectors.iter().flat_map(Vec3::to_array).collect()
}

fn is_close(a: f32, b: f32) -> bool {
    (a - b).abs() <= 1e-6 * a.abs().max(1e-2)
}

/// Each joint once, and none without weight, as glTF asks.
fn influences(
    bones: &[u16; 4],
    weights: &[f32; 4],
    joint_of: &BTreeMap<u16, u16>,
) -> ([u16; 4], [f32; 4]) {
    let mut joints = [0; 4];
    let mut merged = [0.0; 4];
    for (bone, &weight) in bones.iter().zip(weights) {
        if weight > 0.0 {
            let joint = joint_of[bone];
            let slot = (0..4)
                .find(|&slot| merged[slot] == 0.0 || joints[slot] == joint)
                .unwrap_or(0);
            joints[slot] = joint;
            merged[slot] += weight;
        }
    }
    (joints, merged)
}

/// Numbers the bones that the meshes use, from 0.
pub(super) fn used_bones<'a>(meshes: impl Iterator<Item = &'a Mesh>) -> BTreeMap<u16, u16> {
    let mut used = BTreeSet::new();
    for mesh in meshes {
        let bones = mesh.bones.as_flattened();
        for (&bone, &weight) in bones.iter().zip(mesh.weights.as_flattened()) {
            if weight > 0.0 {
                used.insert(bone);
            }
        }
    }
    used.into_iter().zip(0..).collect()
}
