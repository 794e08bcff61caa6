//! Skinned meshes.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use serde_json::{Value, json};

use super::Writer;
use super::buffers::{FLOAT, INDICES, INTEGER, SHORT, VERTICES};
use crate::media::model::{Mesh, Model, ModelMaterial};
use crate::media::picture::{multiply, to_linear};

impl Writer {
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
        let mut attributes = self.skin_attributes(mesh, joint_of);
        attributes["NORMAL"] = self.normals(mesh).into();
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

    pub(super) fn normals(&mut self, mesh: &Mesh) -> usize {
        let normals = mesh.normals.iter().map(|it| it.normalize_or(Vec3::Y));
        let numbers: Vec<f32> = normals.flat_map(|it| it.to_array()).collect();
        self.accessor(&numbers, FLOAT, 3, VERTICES)
    }

    /// The attributes that every mesh has.
    pub(super) fn skin_attributes(&mut self, mesh: &Mesh, joint_of: &BTreeMap<u16, u16>) -> Value {
        let (joints, weights): (Vec<_>, Vec<_>) = mesh
            .bones
            .iter()
            .zip(&mesh.weights)
            .map(|(bones, weights)| influences(bones, weights, joint_of))
            .unzip();
        json!({
            "POSITION": self.bounded(&flattened(&mesh.positions), 3, VERTICES),
            "JOINTS_0": self.accessor(joints.as_flattened(), SHORT, 4, VERTICES),
            "WEIGHTS_0": self.accessor(weights.as_flattened(), FLOAT, 4, VERTICES),
        })
    }

    /// They are short wherever they can be, since the game reads no others.
    pub(super) fn indices(&mut self, mesh: &Mesh) -> usize {
        let indices = mesh.triangles.as_flattened();
        if mesh.positions.len() < usize::from(u16::MAX) {
            let short: Vec<u16> = indices.iter().map(|&index| index as u16).collect();
            self.accessor(&short, SHORT, 1, INDICES)
        } else {
            self.accessor(indices, INTEGER, 1, INDICES)
        }
    }
}

fn flattened(vectors: &[Vec3]) -> Vec<f32> {
    vectors.iter().flat_map(Vec3::to_array).collect()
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
pub(crate) fn used_bones<'a>(meshes: impl Iterator<Item = &'a Mesh>) -> BTreeMap<u16, u16> {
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
