//! Meshes and materials with nothing that raylib does not read.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use super::Writer;
use super::buffers::{FLOAT, INDICES, SHORT, VERTICES};
use crate::media::model::Mesh;

/// glTF's code for an unsigned byte.
const BYTE: u32 = 5121;

/// A one-sided material. Its colours are in linear light.
#[derive(Clone)]
pub(crate) struct Paint {
    pub name: String,
    pub color: Vec3,
    pub alpha: f32,
    pub glow: Vec3,
    pub metal: f32,
    pub png: Option<Arc<[u8]>>,
    pub is_blended: bool,
    pub is_masked: bool,
}

/// What has been written once, and is named again.
#[derive(Default)]
pub(super) struct Shared {
    textures: Vec<(Arc<[u8]>, usize)>,
    materials: Vec<(Value, usize)>,
}

impl Writer {
    /// Puts a mesh on a node. Its indices must fit 16 bits, and its bones are the joints of a skin of 256 at most.
    pub fn plain_mesh(&mut self, node: usize, mesh: &Mesh, paint: &Paint) {
        let flat = |all: &[Vec3]| all.iter().flat_map(Vec3::to_array).collect::<Vec<f32>>();
        let joints: Vec<u8> = mesh.bones.iter().flatten().map(|&it| it as u8).collect();
        let mut attributes = json!({
            "POSITION": self.bounded(&flat(&mesh.positions), 3, VERTICES),
            "NORMAL": self.accessor(&flat(&mesh.normals), FLOAT, 3, VERTICES),
            "JOINTS_0": self.accessor(&joints, BYTE, 4, VERTICES),
            "WEIGHTS_0": self.accessor(mesh.weights.as_flattened(), FLOAT, 4, VERTICES),
        });
        if paint.png.is_some() {
            let uvs: Vec<f32> = mesh.uvs.iter().flat_map(Vec2::to_array).collect();
            attributes["TEXCOORD_0"] = self.accessor(&uvs, FLOAT, 2, VERTICES).into();
        }

        let corners: Vec<u16> = mesh
            .triangles
            .iter()
            .flatten()
            .map(|&it| it as u16)
            .collect();
        let primitive = json!({
            "attributes": attributes,
            "indices": self.accessor(&corners, SHORT, 1, INDICES),
            "material": self.plain_material(paint),
        });
        let mesh = self.add("meshes", json!({ "primitives": [primitive] }));
        let node = self.entry("nodes", node);
        node["mesh"] = mesh.into();
        node["skin"] = 0.into();
    }

    fn plain_material(&mut self, paint: &Paint) -> usize {
        let mut pbr = json!({
            "baseColorFactor": paint.color.extend(paint.alpha.clamp(0.0, 1.0)),
            "metallicFactor": paint.metal.clamp(0.0, 1.0) * 0.5,
            "roughnessFactor": 0.7,
        });
        if let Some(png) = &paint.png {
            pbr["baseColorTexture"] = json!({ "index": self.png_texture(png) });
        }
        let mut entry = json!({
            "name": paint.name,
            "pbrMetallicRoughness": pbr,
            "emissiveFactor": paint.glow,
        });
        if paint.is_blended {
            entry["alphaMode"] = "BLEND".into();
        } else if paint.is_masked {
            entry["alphaMode"] = "MASK".into();
        }

        if let Some(&(_, known)) = self.plain.materials.iter().find(|it| it.0 == entry) {
            return known;
        }
        let material = self.add("materials", entry.clone());
        self.plain.materials.push((entry, material));
        material
    }

    fn png_texture(&mut self, png: &Arc<[u8]>) -> usize {
        let mut known = self.plain.textures.iter();
        if let Some(&(_, texture)) = known.find(|it| Arc::ptr_eq(&it.0, png)) {
            return texture;
        }
        let view = self.view(png, None);
        let source = self.add(
            "images",
            json!({ "bufferView": view, "mimeType": "image/png" }),
        );
        let texture = self.add("textures", json!({ "source": source }));
        self.plain.textures.push((png.clone(), texture));
        texture
    }
}
