//! Joins the far tier's meshes, so that they take as few draw calls as they can.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::BodyMesh;
use crate::media::model::{AuthoredVertices, Mesh, ModelMaterial, Pbr, Wrap};
use crate::media::picture::{multiply, to_linear, to_srgb};
use crate::media::texture::Level;

/// A picture's colours are read from its largest mipmap that is no larger than this.
const SAMPLED_SIDE: u32 = 512;
/// The weights of a triangle's corners at each place where its colour is read.
const SAMPLES: [[f32; 3]; 7] = [
    [0.34, 0.33, 0.33],
    [0.7, 0.15, 0.15],
    [0.15, 0.7, 0.15],
    [0.15, 0.15, 0.7],
    [0.1, 0.45, 0.45],
    [0.45, 0.1, 0.45],
    [0.45, 0.45, 0.1],
];

/// All that is plain becomes one mesh, and the rest one mesh for each material.
pub(super) fn merged(meshes: Vec<BodyMesh>) -> Vec<BodyMesh> {
    let mut by_material: Vec<Vec<BodyMesh>> = Vec::new();
    for mesh in meshes {
        let is_alike = |group: &&mut Vec<BodyMesh>| has_same_material(&group[0], &mesh);
        match by_material.iter_mut().find(is_alike) {
            Some(group) => group.push(mesh),
            None => by_material.push(vec![mesh]),
        }
    }
    if by_material.len() == 1 {
        return by_material.into_iter().map(joined).collect();
    }

    let (mut plain, special): (Vec<_>, Vec<_>) = by_material
        .into_iter()
        .partition(|group| group.iter().all(is_plain));
    if plain.len() > 1 {
        let all = plain.concat();
        let material = mean_material(&all);
        plain = vec![all.iter().map(|it| painted(it, &material)).collect()];
    }
    plain.into_iter().chain(special).map(joined).collect()
}

fn has_same_material(a: &BodyMesh, b: &BodyMesh) -> bool {
    let model = |mesh: &BodyMesh| mesh.model.as_ref().map(Arc::as_ptr);
    a.material == b.material && model(a) == model(b)
}

/// Whether colours in its vertices can stand for its material. They cannot glow, have holes or be seen through.
fn is_plain(drawn: &BodyMesh) -> bool {
    let material = &drawn.material;
    let pbr = material.pbr.unwrap_or_default();
    if material.glow > 0.0 || pbr.emissive != Vec3::ZERO || pbr.is_unlit {
        return false;
    }
    if material
        .authored
        .as_ref()
        .is_some_and(|it| it.is_transmissive())
    {
        return false;
    }
    if material.cutoff == 0.0 && !pbr.is_blended {
        return true;
    }
    let is_opaque = |level: &Level| level.rgba.chunks(4).all(|pixel| pixel[3] == u8::MAX);
    let has_opaque_vertices = drawn.mesh.authored.colors.iter().all(|it| it.w >= 1.0);
    pbr.alpha >= 1.0 && has_opaque_vertices && picture_of(drawn).is_none_or(is_opaque)
}

fn picture_of(drawn: &BodyMesh) -> Option<&Level> {
    let image = drawn.material.image?;
    let texture = drawn.model.as_ref()?.textures().get(image)?.as_ref()?;
    let mut levels = texture.levels().iter();
    levels.find(|level| level.width.max(level.height) <= SAMPLED_SIDE)
}

/// White, and as metallic and rough as the meshes' triangles are on average.
fn mean_material(meshes: &[BodyMesh]) -> ModelMaterial {
    let weight = |drawn: &BodyMesh| drawn.mesh.triangles.len() as f32;
    let total = meshes.iter().map(weight).sum::<f32>().max(1.0);
    let mean = |value: fn(&ModelMaterial) -> f32| {
        let weighted = meshes.iter().map(|it| value(&it.material) * weight(it));
        weighted.sum::<f32>() / total
    };

    let metal = mean(|material| material.metal);
    let roughness = mean(|material| material.pbr.unwrap_or_default().roughness);
    ModelMaterial {
        name: "merged".to_owned(),
        color: [255; 3],
        metal,
        pbr: Some(Pbr {
            metal,
            roughness,
            ..Pbr::default()
        }),
        ..ModelMaterial::default()
    }
}

/// The mesh in `material`, with its own material's colour and picture moved into its vertices.
fn painted(drawn: &BodyMesh, material: &ModelMaterial) -> BodyMesh {
    let mut mesh = match picture_of(drawn) {
        Some(picture) => {
            let wraps = drawn.material.pbr.unwrap_or_default().wraps;
            with_picture_in_vertices(&drawn.mesh, picture, wraps)
        }
        None => Mesh::clone(&drawn.mesh),
    };
    mesh.authored = AuthoredVertices {
        is_flat: mesh.authored.is_flat,
        ..AuthoredVertices::default()
    };
    for color in &mut mesh.colors {
        *color = multiply(*color, drawn.material.color);
    }
    BodyMesh {
        material: material.clone(),
        mesh: Arc::new(mesh),
        ..drawn.clone()
    }
}

/// Each triangle gets the mean colour of its part of the picture.
fn with_picture_in_vertices(mesh: &Mesh, picture: &Level, wraps: [Wrap; 2]) -> Mesh {
    let mut mesh = mesh.unshared();
    for (uvs, colors) in mesh.uvs.chunks(3).zip(mesh.colors.chunks_mut(3)) {
        let at = |[a, b, c]: [f32; 3]| uvs[0] * a + uvs[1] * b + uvs[2] * c;
        let samples = SAMPLES.map(|weights| light_at(picture, at(weights), wraps));
        let mean = samples.iter().sum::<Vec3>() / SAMPLES.len() as f32;
        for color in colors {
            *color = multiply(*color, mean.to_array().map(to_srgb));
        }
    }
    mesh
}

/// The nearest pixel, in linear light.
fn light_at(picture: &Level, uv: Vec2, wraps: [Wrap; 2]) -> Vec3 {
    let along = |share: f32, wrap: Wrap, side: u32| {
        let share = match wrap {
            Wrap::Repeat => share.rem_euclid(1.0),
            Wrap::Clamp => share,
            Wrap::Mirror => 1.0 - (share.rem_euclid(2.0) - 1.0).abs(),
        };
        ((share * side as f32) as usize).min(side as usize - 1)
    };
    let x = along(uv.x, wraps[0], picture.width);
    let y = along(uv.y, wraps[1], picture.height);
    let pixel = &picture.rgba[4 * (y * picture.width as usize + x)..];
    Vec3::from([pixel[0], pixel[1], pixel[2]].map(to_linear))
}

/// One mesh of several that share a material. A mesh takes its morph weights from one node, so the
/// largest that has morph targets keeps them, and other nodes' stay as they are at rest.
fn joined(mut group: Vec<BodyMesh>) -> BodyMesh {
    if group.len() == 1 {
        return group.remove(0);
    }
    let rank = |drawn: &&BodyMesh| (!drawn.mesh.morphs.is_empty(), drawn.mesh.triangles.len());
    let leader = group.iter().max_by_key(rank).unwrap_or(&group[0]);
    let mut mesh = Mesh {
        node: leader.mesh.node,
        material: leader.mesh.material,
        morphs: vec![Vec::new(); leader.mesh.morphs.len()],
        ..Mesh::default()
    };

    let mut parts = Vec::new();
    let mut attachments = Vec::new();
    for drawn in &group {
        let first = mesh.triangles.len();
        let moved =
            |(owner, own): &(usize, Range<usize>)| (*owner, first + own.start..first + own.end);
        parts.extend(drawn.parts.iter().map(moved));
        attachments.extend(drawn.attachments.iter().map(moved));

        match &drawn.model {
            Some(model) if !drawn.mesh.morphs.is_empty() && drawn.mesh.node != mesh.node => {
                let at_rest = &model.nodes[drawn.mesh.node].morph_weights;
                let mut still = Mesh {
                    positions: drawn.mesh.morphed(at_rest),
                    morphs: Vec::new(),
                    ..Mesh::clone(&drawn.mesh)
                };
                still.authored.morph_normals.clear();
                mesh.append(&still);
            }
            _ => mesh.append(&drawn.mesh),
        }
    }

    let has_one_socket = group.iter().all(|it| it.socket == leader.socket);
    BodyMesh {
        material: leader.material.clone(),
        mesh: Arc::new(mesh),
        parts,
        attachments,
        model: leader.model.clone(),
        socket: leader.socket.filter(|_| has_one_socket),
    }
}
