//! Meshes with all that the artist gave their vertices: UV sets, tangents, and colours with alpha.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec4};
use serde_json::{Value, json};

use super::Writer;
use super::buffers::{FLOAT, VERTICES};
use crate::media::model::{Mesh, Model, ModelMaterial};
use crate::media::picture::to_linear;

impl Writer {
    /// Like [`Self::mesh`], and the same for a part or an OBJ, which have no more to pass on.
    pub fn whole_mesh(
        &mut self,
        node: usize,
        mesh: &Mesh,
        material: &ModelMaterial,
        model: Option<&Model>,
        joint_of: &BTreeMap<u16, u16>,
        morph_weights: &[f32],
    ) {
        let Some(written) = self.whole_material(material, model) else {
            return self.mesh(node, mesh, material, model, joint_of, morph_weights);
        };

        let mut attributes = self.skin_attributes(mesh, joint_of);
        if !mesh.authored.is_flat {
            attributes["NORMAL"] = self.normals(mesh).into();
            if !mesh.authored.tangents.is_empty() {
                attributes["TANGENT"] = self
                    .vectors(mesh.authored.tangents.iter().map(unit_tangent))
                    .into();
            }
        }
        self.add_uv_sets(&mut attributes, mesh, material);
        if let Some(colors) = self.whole_colors(mesh) {
            attributes["COLOR_0"] = colors.into();
        }

        let primitive =
            json!({ "attributes": attributes, "indices": self.indices(mesh), "material": written });
        let mut entry = json!({ "primitives": [primitive] });
        if !morph_weights.is_empty() {
            entry["primitives"][0]["targets"] = self.morph_targets(mesh);
            entry["weights"] = morph_weights.into();
        }
        let mesh = self.add("meshes", entry);
        self.entry("nodes", node)["mesh"] = mesh.into();
    }

    fn vectors<const N: usize>(&mut self, vectors: impl Iterator<Item = [f32; N]>) -> usize {
        let numbers: Vec<f32> = vectors.flatten().collect();
        self.accessor(&numbers, FLOAT, N, VERTICES)
    }

    fn add_uv_sets(&mut self, attributes: &mut Value, mesh: &Mesh, material: &ModelMaterial) {
        let (sets, needed) = match &material.authored {
            Some(authored) => (mesh.authored.uv_sets.as_slice(), authored.uv_set_count),
            None if material.images().next().is_some() => (std::slice::from_ref(&mesh.uvs), 1),
            None => return,
        };
        let missing = vec![Vec2::ZERO; mesh.positions.len()];
        for set in 0..needed.max(sets.len()) {
            let uvs = sets.get(set).unwrap_or(&missing);
            attributes[format!("TEXCOORD_{set}")] =
                self.vectors(uvs.iter().map(Vec2::to_array)).into();
        }
    }

    /// `None` if all are white.
    fn whole_colors(&mut self, mesh: &Mesh) -> Option<usize> {
        let authored = &mesh.authored.colors;
        if authored.is_empty() {
            let is_white = mesh.colors.iter().all(|color| *color == [u8::MAX; 3]);
            return (!is_white)
                .then(|| self.vectors(mesh.colors.iter().map(|it| it.map(to_linear))));
        }
        let colors = authored.iter().map(|it| it.clamp(Vec4::ZERO, Vec4::ONE));
        Some(self.vectors(colors.map(|it| it.to_array())))
    }

    fn morph_targets(&mut self, mesh: &Mesh) -> Value {
        let all_normals = &mesh.authored.morph_normals;
        // three.js wants normals in all targets or in none.
        let has_normals = !mesh.authored.is_flat && all_normals.iter().any(|it| !it.is_empty());
        let still = vec![Vec3::ZERO; mesh.positions.len()];

        let mut targets = Vec::new();
        for (index, morph) in mesh.morphs.iter().enumerate() {
            let shifts: Vec<f32> = morph.iter().flat_map(Vec3::to_array).collect();
            let mut target = json!({ "POSITION": self.bounded(&shifts, 3, VERTICES) });
            if has_normals {
                let normals = all_normals
                    .get(index)
                    .filter(|it| !it.is_empty())
                    .unwrap_or(&still);
                target["NORMAL"] = self.vectors(normals.iter().map(Vec3::to_array)).into();
            }
            targets.push(target);
        }
        targets.into()
    }
}

fn unit_tangent(tangent: &Vec4) -> [f32; 4] {
    let direction = tangent.truncate().normalize_or(Vec3::X);
    direction.extend(tangent.w.signum()).to_array()
}
