//! An FBX's polygons, as one mesh of triangles for each material, and the skins that they hang on.

use std::collections::HashMap;

use glam::{Mat4, Vec2, Vec3, vec2};

use super::{Reader, matrix, vector};
use crate::base::Refusal;
use crate::media::model::mesh::heaviest_four;
use crate::media::model::size::Size;
use crate::media::model::{Bone, FOUR_BONES, Mesh};
use crate::refuse;

/// Each corner is counted as a vertex, which it may have to become.
pub(super) fn size_of(node: &ufbx::Node) -> Size {
    let Some(source) = node.mesh.as_deref().filter(|it| it.num_triangles > 0) else {
        return Size::default();
    };
    let morph_count = morphs_of(node).count();
    let meshes = source.material_parts.len();
    Size {
        meshes,
        triangles: source.num_triangles,
        vertices: source.num_indices.min(3 * source.num_triangles),
        morph_targets: morph_count.saturating_mul(meshes),
        morphed_vertices: morph_count.saturating_mul(source.num_indices),
    }
}

pub(super) fn morphs_of(node: &ufbx::Node) -> impl Iterator<Item = &ufbx::BlendChannel> {
    let deformers = node.mesh.iter().flat_map(|mesh| &mesh.blend_deformers);
    deformers.flat_map(|deformer| &deformer.channels)
}

/// What the file says of one corner of a polygon.
struct Corner {
    vertex: usize,
    normal: Vec3,
    uv: Vec2,
    color: [u8; 3],
}

impl Corner {
    fn of(source: &ufbx::Mesh, index: usize) -> Self {
        let uv = source.vertex_uv.exists.then(|| source.vertex_uv[index]);
        let color = source
            .vertex_color
            .exists
            .then(|| source.vertex_color[index]);
        Self {
            vertex: source.vertex_indices[index] as usize,
            normal: vector(source.vertex_normal[index]).normalize_or(Vec3::Y),
            // An FBX's pictures start at the bottom.
            uv: uv.map_or(Vec2::ZERO, |it| vec2(it.x as f32, 1.0 - it.y as f32)),
            color: color.map_or([255; 3], |it| {
                [it.x, it.y, it.z].map(|it| (it * 255.0).round() as u8)
            }),
        }
    }

    /// Corners with the same one share a vertex.
    fn key(&self) -> (usize, [u32; 3], [u32; 2], [u8; 3]) {
        let normal = self.normal.to_array().map(f32::to_bits);
        (
            self.vertex,
            normal,
            self.uv.to_array().map(f32::to_bits),
            self.color,
        )
    }
}

/// Also gives the file's vertex of each of the mesh's.
fn triangulate(source: &ufbx::Mesh, part: &ufbx::MeshPart) -> (Mesh, Vec<usize>) {
    let mut mesh = Mesh::default();
    let mut vertices = Vec::new();
    let mut known = HashMap::new();
    let mut corners = vec![0; 3 * source.max_face_triangles];
    for &face in part.face_indices.iter() {
        let count = source.triangulate_face(&mut corners, source.faces[face as usize]) as usize;
        for triangle in &corners.as_chunks::<3>().0[..count] {
            let triangle = triangle.map(|index| {
                let corner = Corner::of(source, index as usize);
                *known.entry(corner.key()).or_insert_with(|| {
                    vertices.push(corner.vertex);
                    mesh.positions.push(vector(source.vertices[corner.vertex]));
                    mesh.normals.push(corner.normal);
                    mesh.uvs.push(corner.uv);
                    mesh.colors.push(corner.color);
                    vertices.len() as u32 - 1
                })
            });
            mesh.triangles.push(triangle);
        }
    }
    (mesh, vertices)
}

impl Reader<'_> {
    pub(super) fn meshes(&mut self, place: usize, node: &ufbx::Node) -> Result<(), Refusal> {
        let Some(source) = node.mesh.as_deref().filter(|it| it.num_triangles > 0) else {
            return Ok(());
        };
        let own_bone = self.bone(place, Mat4::IDENTITY)?;
        let skin = source.skin_deformers.first();
        let mut skin_bones = Vec::new();
        for cluster in skin.iter().flat_map(|skin| &skin.clusters) {
            let joint = cluster
                .bone_node
                .as_ref()
                .and_then(|it| self.place_of.get(&it.element.typed_id));
            skin_bones.push(match joint {
                Some(&joint) => {
                    self.model.nodes[joint].is_joint = true;
                    self.bone(joint, matrix(&cluster.geometry_to_bone))?
                }
                None => own_bone,
            });
        }

        for part in source
            .material_parts
            .iter()
            .filter(|it| it.num_triangles > 0)
        {
            let (mut mesh, vertices) = triangulate(source, part);
            mesh.node = place;
            let material = node.materials.get(part.index as usize);
            mesh.material = material.map_or(self.scene.materials.len(), |it| {
                it.element.typed_id as usize
            });
            for morph in morphs_of(node) {
                let offset = |&vertex: &usize| {
                    let shape = morph.target_shape.as_ref();
                    shape.map_or(Vec3::ZERO, |it| {
                        vector(ufbx::get_blend_shape_vertex_offset(it, vertex))
                    })
                };
                mesh.morphs.push(vertices.iter().map(offset).collect());
            }
            if let Some(skin) = skin {
                for &vertex in &vertices {
                    let mut pulls = pulls_on(skin, vertex, &skin_bones);
                    if pulls.len() > 4 {
                        self.model.note(FOUR_BONES);
                    } else if pulls.is_empty() {
                        pulls.push((own_bone, 1.0));
                    }
                    let (bones, weights) = heaviest_four(&mut pulls);
                    mesh.bones.push(bones);
                    mesh.weights.push(weights);
                }
            }

            let points = mesh.positions.iter().chain(mesh.morphs.iter().flatten());
            if !points.copied().all(Vec3::is_finite) || !mesh.uvs.iter().all(|it| it.is_finite()) {
                refuse!("it holds a number that is not finite");
            }
            mesh.complete(own_bone)?;
            self.model.meshes.push(mesh);
        }
        Ok(())
    }

    /// Each mesh has a skin of its own, but they mostly bind the same joints in the same places.
    fn bone(&mut self, node: usize, inverse_bind: Mat4) -> Result<u16, Refusal> {
        if !inverse_bind.is_finite() {
            refuse!("its skin holds a number that is not finite");
        }
        let known = self.bones_of.entry(node).or_default();
        let is_same =
            |&&bone: &&u16| self.model.bones[usize::from(bone)].inverse_bind == inverse_bind;
        if let Some(&bone) = known.iter().find(is_same) {
            return Ok(bone);
        }
        let bone = self.model.add_bone(Bone { node, inverse_bind })?;
        known.push(bone);
        Ok(bone)
    }
}

fn pulls_on(skin: &ufbx::SkinDeformer, vertex: usize, bones: &[u16]) -> Vec<(u16, f32)> {
    let Some(vertex) = skin.vertices.get(vertex) else {
        return Vec::new();
    };
    let weights = skin
        .weights
        .iter()
        .skip(vertex.weight_begin as usize)
        .take(vertex.num_weights as usize);
    let pulls =
        weights.filter_map(|it| Some((*bones.get(it.cluster_index as usize)?, it.weight as f32)));
    pulls.filter(|(_, weight)| weight.is_normal()).collect()
}
