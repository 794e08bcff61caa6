//! Reads a Wavefront OBJ. It is drawn plain where its materials cannot be had.

use std::cell::RefCell;

use glam::{Mat4, Vec2, Vec3};

use super::{Beside, Bone, Image, Mesh, Model, ModelMaterial, Node, Transform, read_beside};
use crate::base::{Refusal, text};
use crate::media::picture::to_srgb;
use crate::refuse;

pub(super) fn read(bytes: &[u8], beside: Beside<'_>) -> Result<Model, Refusal> {
    let beside = RefCell::new(beside);
    let fetch = |path: &str| read_beside(*beside.borrow_mut(), path).ok();
    let as_text = |bytes: &[u8]| String::from_utf8_lossy(&bytes[text::body_start(bytes)..]).into_owned();
    let library = |path: &std::path::Path| {
        let bytes = fetch(&path.to_string_lossy()).ok_or(tobj::LoadError::OpenFileFailed)?;
        tobj::load_mtl_buf(&mut as_text(&bytes).as_bytes())
    };
    let (objects, materials) =
        tobj::load_obj_buf(&mut as_text(bytes).as_bytes(), &tobj::GPU_LOAD_OPTIONS, library)
            .map_err(|error| Refusal(format!("the OBJ is damaged: {error}")))?;
    let name = "model".to_owned();
    let mut model = Model {
        nodes: vec![Node {
            name,
            parent: None,
            rest: Transform::IDENTITY,
            morph_weights: Vec::new(),
            is_joint: false,
        }],
        bones: vec![Bone { node: 0, inverse_bind: Mat4::IDENTITY }],
        ..Model::default()
    };
    for material in materials.unwrap_or_default() {
        let image = material.diffuse_texture.as_deref().and_then(fetch).map(|bytes| {
            model.images.push(Image::new(bytes));
            model.images.len() - 1
        });
        let color = material.diffuse.map_or([255; 3], |color| color.map(to_srgb));
        model.materials.push(ModelMaterial {
            name: material.name,
            color,
            image,
            cutoff: 0.5,
            ..Default::default()
        });
    }
    model.materials.push(ModelMaterial::default());
    let (plain, vectors) = (model.materials.len() - 1, |numbers: &[f32]| {
        numbers.chunks_exact(3).map(Vec3::from_slice).collect()
    });
    for tobj::Model { mesh: source, .. } in objects {
        if !source.positions.iter().all(|number| number.is_finite()) {
            refuse!("a vertex is not finite");
        }
        let mut mesh = Mesh {
            material: source.material_id.unwrap_or(plain).min(plain),
            positions: vectors(&source.positions),
            normals: vectors(&source.normals),
            uvs: source.texcoords.chunks_exact(2).map(|uv| Vec2::new(uv[0], 1.0 - uv[1])).collect(),
            triangles: source.indices.as_chunks().0.to_vec(),
            ..Mesh::default()
        };
        mesh.complete(0)?;
        // An object may be only a few points, or nothing but a name.
        if !mesh.triangles.is_empty() {
            model.meshes.push(mesh);
        }
    }
    Ok(model)
}
