//! A glTF's primitives, and the skins that they hang on.

use std::collections::HashMap;

use glam::{Affine2, Mat4, Vec2};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};

use super::Reader;
use crate::base::Refusal;
use crate::media::model::{Bone, Mesh};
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
        let own_bone = self.add_bone(Bone {
            node: place,
            inverse_bind: Mat4::IDENTITY,
        })?;

        let mut first_vertex = 0;
        for primitive in &source.primitives {
            let mut mesh = self.primitive(primitive, skin)?;
            mesh.node = place;
            mesh.complete(own_bone)?;
            let vertex_count = mesh.positions.len();
            if !mesh.triangles.is_empty() {
                self.model.meshes.push(mesh);
                self.model.numbering.firsts.push(first_vertex);
            }
            first_vertex += vertex_count;
        }
        Ok(())
    }

    fn add_bone(&mut self, bone: Bone) -> Result<u16, Refusal> {
        let Ok(index) = u16::try_from(self.model.bones.len()) else {
            refuse!("it has too many bones")
        };
        self.model.bones.push(bone);
        Ok(index)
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
            bones.push(self.add_bone(Bone { node, inverse_bind })?);
        }
        Ok(bones)
    }

    fn primitive(&mut self, primitive: &Primitive, skin: Option<&[u16]>) -> Result<Mesh, Refusal> {
        let of = |semantic| attribute(primitive, semantic);
        let plain_material = self.root.materials.len();
        let mut mesh = Mesh {
            material: primitive.material.map_or(plain_material, |it| it.value()),
            uvs: self.uvs(primitive)?,
            positions: self.accessors.vectors(of(Semantic::Positions))?,
            normals: self.accessors.vectors(of(Semantic::Normals))?,
            colors: self.colors(primitive)?,
            ..Mesh::default()
        };

        for target in primitive.targets.iter().flatten() {
            // Even a target with no positions is filled up to one offset for each vertex.
            self.accessors.spend(mesh.positions.len())?;
            mesh.morphs.push(self.accessors.vectors(target.positions)?);
        }
        if let Some(skin) = skin {
            mesh.weights = self.accessors.vectors(of(Semantic::Weights(0)))?;
            mesh.bones = self.vertex_bones(primitive, skin)?;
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
        let mut uvs: Vec<Vec2> = self.accessors.vectors(accessor)?;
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

    fn vertex_bones(
        &mut self,
        primitive: &Primitive,
        skin: &[u16],
    ) -> Result<Vec<[u16; 4]>, Refusal> {
        let accessor = attribute(primitive, Semantic::Joints(0));
        let vertices: Vec<[f32; 4]> = self.accessors.vectors(accessor)?;
        let count = skin.len();

        let mut bones = Vec::with_capacity(vertices.len());
        for joints in vertices {
            if let Some(joint) = joints.into_iter().find(|&joint| joint as usize >= count) {
                refuse!("the joint index {joint} is out of range: the skin has {count}");
            }
            bones.push(joints.map(|joint| skin[joint as usize]));
        }
        Ok(bones)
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
            Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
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
