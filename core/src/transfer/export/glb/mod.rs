//! Assembles a binary glTF of skinned meshes and sampled clips.

mod buffers;
mod clips;
mod materials;
mod meshes;
mod plain;
mod whole_materials;
mod whole_meshes;

use std::collections::BTreeMap;

use glam::Mat4;
use gltf::binary::{Glb, Header};
use serde_json::{Value, json};

pub(super) use clips::Track;
pub(super) use meshes::used_bones;
pub(super) use plain::Paint;

use self::buffers::FLOAT;
use super::provenance::GENERATOR;
use crate::base::Refusal;
use crate::media::model::{ModelMaterial, Transform};

#[derive(Default)]
pub(super) struct Writer {
    /// Those of the document's `asset`.
    pub extras: Option<Value>,
    /// The document's top-level arrays.
    lists: BTreeMap<&'static str, Vec<Value>>,
    blob: Vec<u8>,
    /// Those that follow the default one.
    other_scenes: Vec<Value>,
    written: whole_materials::Written,
    plain: plain::Shared,
    /// Each with its texture.
    materials: Vec<(ModelMaterial, Option<usize>)>,
    /// By the address of a model, and its image.
    textures: BTreeMap<(usize, usize), usize>,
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
    pub fn skin(&mut self, joints: &[(usize, Mat4)]) -> usize {
        // glTF wants the last row to be exactly 0, 0, 0, 1.
        let affine = |bind: Mat4| Mat4::from(glam::Affine3A::from_mat4(bind)).to_cols_array();
        let binds: Vec<f32> = joints.iter().flat_map(|&(_, bind)| affine(bind)).collect();
        let binds = self.accessor(&binds, FLOAT, 16, None);
        let nodes: Vec<usize> = joints.iter().map(|&(node, _)| node).collect();
        self.add(
            "skins",
            json!({ "joints": nodes, "inverseBindMatrices": binds }),
        )
    }

    pub fn use_skin(&mut self, node: usize, skin: usize) {
        self.entry("nodes", node)["skin"] = skin.into();
    }

    /// A scene that a viewer shows only when it is asked to.
    pub fn other_scene(&mut self, name: &str, tops: &[usize]) {
        self.other_scenes
            .push(json!({ "name": name, "nodes": tops }));
    }

    pub fn finish(self, tops: &[usize], copyright: &str) -> Result<Vec<u8>, Refusal> {
        let mut scenes = vec![json!({ "nodes": tops })];
        scenes.extend(self.other_scenes);
        let mut document = json!({
            "asset": { "version": "2.0", "generator": GENERATOR, "copyright": copyright },
            "scene": 0,
            "scenes": scenes,
            "buffers": [{ "byteLength": self.blob.len() }],
        });
        if let Some(extras) = self.extras {
            document["asset"]["extras"] = extras;
        }
        if !self.written.extensions.is_empty() {
            document["extensionsUsed"] = json!(self.written.extensions);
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
