//! A glTF's primitives, and the skins that they hang on.

use std::collections::HashMap;

use glam::{Affine2, Mat4, Vec2, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};

use super::{Reader, draco};
use crate::base::Refusal;
use crate::media::model::mesh::heaviest_four;
use crate::media::model::{Bone, FOUR_BONES, Mesh};
use crate::media::picture::to_srgb;
use crate::refuse;

impl Reader<'_> {
    /// Adds the meshes of the node at `place`. `skins` keeps the bones of each skin that has been read.
    pub(super) fn meshes(
        &mut self,
        place: usize,
        node: &json::Node,
        skins: &mut HashMap<usize, Vec<u16>>,
    ) -> Result<(), Refusal> {
        let Some(source) = node.mesh.and_then(|mesh| self.root.get(mesh)) else {
            return Ok(());
        };

        let skin_index = node.skin.map(|skin| skin.value());
        if let Some(index) = skin_index
            && !skins.contains_key(&index)
        {
            let bones = self.skin(&self.root.skins[index])?;
            skins.insert(index, bones);
        }
        let skin = skin_index.map(|index| skins[&index].as_slice());
        let own_bone = self.model.add_bone(Bone {
            node: place,
            inverse_bind: Mat4::IDENTITY,
        })?;

        let mut first_vertex = 0;
        for primitive in &source.primitives {
            let mut mesh = self.primitive(primitive, skin)?;
            mesh.node = place;
            mesh.complete(own_bone)?;
            let vertex_count = mesh.positions.len();
            self.repeat(node, &mut mesh)?;
            if !mesh.triangles.is_empty() {
                self.model.meshes.push(mesh);
                self.model.numbering.firsts.push(first_vertex);
            }
            first_vertex += vertex_count;
        }
        Ok(())
    }

    /// The bone of each of the skin's joints.
    fn skin(&mut self, skin: &json::Skin) -> Result<Vec<u16>, Refusal> {
        let binds: Vec<[f32; 16]> = self.accessors.vectors(skin.inverse_bind_matrices)?;
        let mut bones = Vec::with_capacity(skin.joints.len());
        for (index, joint) in skin.joints.iter().enumerate() {
            let Some(&node) = self.place_of.get(&joint.value()) else {
                refuse!("joint {joint} is not in the scene")
            };
            let inverse_bind = binds
                .get(index)
                .map_or(Mat4::IDENTITY, Mat4::from_cols_array);
            bones.push(self.model.add_bone(Bone { node, inverse_bind })?);
        }
        Ok(bones)
    }

    fn primitive(&mut self, primitive: &Primitive, skin: Option<&[u16]>) -> Result<Mesh, Refusal> {
        draco::unpack(self.root, primitive, &mut self.accessors)?;
        let of = |semantic| attribute(primitive, semantic);
        let plain_material = self.root.materials.len();
        let mut mesh = Mesh {
            material: primitive.material.map_or(plain_material, |it| it.value()),
            uvs: self.uvs(primitive)?,
            positions: self.accessors.vectors(of(Semantic::Positions))?,
            normals: self.normals(primitive)?,
            colors: self.colors(primitive)?,
            authored: self.authored_vertices(primitive)?,
            ..Mesh::default()
        };

        for target in primitive.targets.iter().flatten() {
            // Even a target with no positions is filled up to one offset for each vertex.
            self.accessors.spend(mesh.positions.len())?;
            mesh.morphs.push(self.accessors.vectors(target.positions)?);
        }
        if let Some(skin) = skin {
            self.bind(primitive, skin, &mut mesh)?;
        }
        mesh.triangles = self.triangles(primitive, mesh.positions.len())?;
        Ok(mesh)
    }

    /// The set that the base colour's texture uses, with that texture's transform applied.
    fn uvs(&mut self, primitive: &Primitive) -> Result<Vec<Vec2>, Refusal> {
        let material = primitive.material.and_then(|index| self.root.get(index));
        let texture = material.and_then(|it| it.pbr_metallic_roughness.base_color_texture.as_ref());
        let set = texture.map_or(0, |texture| texture.tex_coord);
        let transform = texture.and_then(uv_transform).unwrap_or_default();

        let accessor = attribute(primitive, Semantic::TexCoords(set));
        let (mut uvs, bad_count): (Vec<Vec2>, _) = self.accessors.mended_vectors(accessor)?;
        if bad_count > 0 {
            self.model
                .note("texture coordinates that are not numbers are taken as 0");
        }
        for uv in &mut uvs {
            *uv = transform.transform_point2(*uv);
        }
        Ok(uvs)
    }

    fn colors(&mut self, primitive: &Primitive) -> Result<Vec<[u8; 3]>, Refusal> {
        let accessor = attribute(primitive, Semantic::Colors(0));
        let linear: Vec<[f32; 3]> = self.accessors.vectors(accessor)?;
        Ok(linear.iter().map(|color| color.map(to_srgb)).collect())
    }

    /// None if any is bad, so that they are all worked out afresh.
    fn normals(&mut self, primitive: &Primitive) -> Result<Vec<Vec3>, Refusal> {
        let (normals, bad_count) = self
            .accessors
            .mended_vectors(attribute(primitive, Semantic::Normals))?;
        if bad_count > 0 {
            self.model
                .note("normals that are not numbers are worked out afresh");
            return Ok(Vec::new());
        }
        Ok(normals)
    }

    /// One set of four bones and weights for each vertex.
    fn pulls(
        &mut self,
        primitive: &Primitive,
        set: u32,
        skin: &[u16],
    ) -> Result<Vec<[(u16, f32); 4]>, Refusal> {
        let joints: Vec<[f32; 4]> = self
            .accessors
            .vectors(attribute(primitive, Semantic::Joints(set)))?;
        let accessor = attribute(primitive, Semantic::Weights(set));
        let (mut weights, bad_count): (Vec<[f32; 4]>, _) =
            self.accessors.mended_vectors(accessor)?;
        if bad_count > 0 {
            self.model
                .note("skin weights that are not numbers are taken as 0");
        }
        weights.resize(joints.len(), [0.0; 4]);

        let mut pulls = vec![[(0, 0.0); 4]; joints.len()];
        let slots = joints.as_flattened().iter().zip(weights.as_flattened());
        for (pull, (&joint, &weight)) in pulls.as_flattened_mut().iter_mut().zip(slots) {
            // Some exporters fill the slots that they do not use with 255.
            let unused = skin.first().filter(|_| weight <= 0.0);
            let Some(&bone) = skin.get(joint as usize).or(unused) else {
                refuse!(
                    "the joint index {joint} is out of range: the skin has {}",
                    skin.len()
                );
            };
            *pull = (bone, weight);
        }
        Ok(pulls)
    }

    fn bind(
        &mut self,
        primitive: &Primitive,
        skin: &[u16],
        mesh: &mut Mesh,
    ) -> Result<(), Refusal> {
        let first = self.pulls(primitive, 0, skin)?;
        let second = self.pulls(primitive, 1, skin)?;
        for (index, first) in first.iter().enumerate() {
            let (bones, weights) = match second.get(index) {
                Some(second) if second.iter().any(|&(_, weight)| weight > 0.0) => {
                    self.model.note(FOUR_BONES);
                    heaviest_four([*first, *second].as_flattened_mut())
                }
                _ => (first.map(|(bone, _)| bone), first.map(|(_, weight)| weight)),
            };
            mesh.bones.push(bones);
            mesh.weights.push(weights);
        }
        Ok(())
    }

    fn triangles(
        &mut self,
        primitive: &Primitive,
        vertex_count: usize,
    ) -> Result<Vec<[u32; 3]>, Refusal> {
        let indices: Vec<u32> = match primitive.indices {
            Some(accessor) => {
                let numbers = self.accessors.numbers(accessor)?;
                numbers.iter().map(|&index| index as u32).collect()
            }
            None => (0..vertex_count as u32).collect(),
        };

        let runs = indices.windows(3);
        Ok(match primitive.mode.unwrap() {
            Mode::Triangles => indices.as_chunks().0.to_vec(),
            Mode::TriangleStrip => runs.enumerate().map(strip_triangle).collect(),
            Mode::TriangleFan => runs.map(|run| [indices[0], run[1], run[2]]).collect(),
            Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => {
                self.model.note("its points and lines are left out");
                Vec::new()
            }
        })
    }
}

pub(super) fn attribute(
    primitive: &Primitive,
    semantic: Semantic,
) -> Option<Index<json::Accessor>> {
    primitive.attributes.get(&Checked::Valid(semantic)).copied()
}

fn uv_transform(texture: &json::texture::Info) -> Option<Affine2> {
    let transform = texture.extensions.as_ref()?.texture_transform.as_ref()?;
    Some(Affine2::from_scale_angle_translation(
        transform.scale.0.into(),
        -transform.rotation.0,
        transform.offset.0.into(),
    ))
}

/// Every other triangle of a strip is turned round, so that all face the same way.
fn strip_triangle((index, run): (usize, &[u32])) -> [u32; 3] {
    if index.is_multiple_of(2) {
        [run[0], run[1], run[2]]
    } else {
        [run[0], run[2], run[1]]
    }
}
