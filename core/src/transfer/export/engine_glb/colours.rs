//! The game shows a material's colour and its picture, and nothing else. So vertex colours and glow
//! go into those two.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, vec2};
use image::RgbaImage;
use indexmap::IndexSet;

use super::pictures::{Pictures, Recipe, encode, texel};
use crate::media::model::{Mesh, ModelMaterial};
use crate::media::picture::to_linear;
use crate::monster::body::BodyMesh;
use crate::transfer::export::engine_losses::Losses;
use crate::transfer::export::glb::Paint;

/// A mesh is cut into so many of one colour each, at most.
const MAX_TINTS: usize = 8;
/// Of 255, the difference in a channel that can be seen.
const VISIBLE_STEP: u8 = 4;
/// Each triangle of a shaded mesh gets a square of so many texels a side, if they fit.
const CELL_SIDE: u32 = 4;
const MAX_ATLAS_SIDE: u32 = 4096;

/// Triangles that get one colour.
struct Tint {
    color: [u8; 3],
    corners: Vec<u32>,
}

pub(super) fn painted(
    mesh: Mesh,
    part: &BodyMesh,
    pictures: &mut Pictures,
    losses: &mut Losses,
) -> Vec<(Mesh, Paint)> {
    let material = &part.material;
    let tints = tints(&mesh);
    let is_flat = tints.iter().all(|tint| tint.is_true_to(&mesh));
    let has_picture = Recipe::is_needed(material);
    if !is_flat && !has_picture {
        return vec![shaded(&mesh, material)];
    }
    if !is_flat {
        losses.add_to("Smooth vertex colours over the picture of", &material.name);
    }

    let mut surfaces = Vec::new();
    for tint in &tints {
        let mut mesh = if tints.len() == 1 {
            mesh.clone()
        } else {
            mesh.keeping(&tint.corners)
        };
        let color = linear(material.color) * linear(tint.color);
        let glow = glow_of(material, color);
        let mut paint = plain_paint(material, color, glow);
        if let Some(model) = part.model.as_ref().filter(|_| has_picture) {
            let recipe = Recipe::of(model, material, &mesh, color, glow);
            pictures.apply(&recipe, &mut mesh, &mut paint, losses);
        }
        surfaces.push((mesh, paint));
    }
    surfaces
}

fn linear(color: [u8; 3]) -> Vec3 {
    color.map(to_linear).into()
}

fn glow_of(material: &ModelMaterial, color: Vec3) -> Vec3 {
    let glow = material.pbr.map_or(color * material.glow, |it| it.emissive);
    glow.max(Vec3::ZERO)
}

/// The same hue, as bright as a colour can be.
pub(super) fn capped(color: Vec3) -> Vec3 {
    color / color.max_element().max(1.0)
}

fn plain_paint(material: &ModelMaterial, color: Vec3, glow: Vec3) -> Paint {
    let pbr = material.pbr.unwrap_or_default();
    let glows_evenly = pbr.emissive_image.is_none();
    let glow = if glows_evenly { glow } else { Vec3::ZERO };
    Paint {
        name: material.name.clone(),
        color: capped(color + glow),
        alpha: if pbr.is_blended { pbr.alpha } else { 1.0 },
        glow: capped(glow),
        metal: material.metal,
        png: None,
        is_blended: pbr.is_blended,
        is_masked: !pbr.is_blended && material.cutoff > 0.0,
    }
}

/// Sorts the triangles by colour, ever more coarsely until there are few enough sorts.
fn tints(mesh: &Mesh) -> Vec<Tint> {
    if mesh.colors.windows(2).all(|pair| pair[0] == pair[1]) {
        let all = mesh.colors.first().map(|&color| Tint {
            color,
            corners: mesh.triangles.as_flattened().to_vec(),
        });
        return Vec::from_iter(all);
    }

    let colors: Vec<[u8; 3]> = mesh.triangles.iter().map(|it| mean(mesh, it)).collect();
    let mut sorts: BTreeMap<[u8; 3], Vec<u32>> = BTreeMap::new();
    for dropped_bits in 0..u8::BITS {
        sorts.clear();
        for (triangle, color) in mesh.triangles.iter().zip(&colors) {
            let sort = color.map(|channel| channel >> dropped_bits);
            sorts.entry(sort).or_default().extend(triangle);
        }
        if sorts.len() <= MAX_TINTS {
            break;
        }
    }
    let tint = |corners: Vec<u32>| Tint {
        color: mean(mesh, &corners),
        corners,
    };
    sorts.into_values().map(tint).collect()
}

fn mean(mesh: &Mesh, corners: &[u32]) -> [u8; 3] {
    [0, 1, 2].map(|channel| {
        let values = corners.iter().map(|&it| mesh.colors[it as usize][channel]);
        (values.map(usize::from).sum::<usize>() / corners.len()) as u8
    })
}

impl Tint {
    fn is_true_to(&self, mesh: &Mesh) -> bool {
        self.corners.iter().all(|&corner| {
            let mut channels = mesh.colors[corner as usize].into_iter().zip(self.color);
            channels.all(|(a, b)| a.abs_diff(b) < VISIBLE_STEP)
        })
    }
}

/// Bakes the vertex colours into a picture, in which triangles that are coloured alike share a cell.
fn shaded(mesh: &Mesh, material: &ModelMaterial) -> (Mesh, Paint) {
    let mut mesh = mesh.unshared();
    let mut cells = IndexSet::new();
    let triangles = mesh.colors.as_chunks::<3>().0.iter();
    let cell_of: Vec<u32> = triangles
        .map(|it| cells.insert_full(*it).0 as u32)
        .collect();

    let columns = (cells.len() as f32).sqrt().ceil() as u32;
    let side = (MAX_ATLAS_SIDE / columns).clamp(1, CELL_SIDE);
    let origin_of = |cell: u32| (cell % columns * side, cell / columns * side);
    let mut picture = RgbaImage::from_pixel(columns * side, columns * side, texel(Vec3::ZERO, 255));
    for (cell, corners) in (0..).zip(&cells) {
        let (left, top) = origin_of(cell);
        let [a, b, c] = corners.map(|it| linear(material.color) * linear(it));
        for (x, y) in (0..side * side).map(|at| (at % side, at / side)) {
            // The half of the cell that lies outside the triangle repeats its long edge.
            let shares = vec2(x as f32, y as f32) / (side - 1).max(x + y).max(1) as f32;
            let color = a + (b - a) * shares.x + (c - a) * shares.y;
            let color = capped(color + glow_of(material, color));
            picture.put_pixel(left + x, top + y, texel(color, 255));
        }
    }

    for (uvs, cell) in mesh.uvs.as_chunks_mut().0.iter_mut().zip(cell_of) {
        let (left, top) = origin_of(cell);
        let first = vec2(left as f32, top as f32) + 0.5;
        let corner = |along: Vec2| (first + along * (side - 1) as f32) / picture.width() as f32;
        *uvs = [Vec2::ZERO, Vec2::X, Vec2::Y].map(corner);
    }
    let paint = Paint {
        png: encode(&picture),
        ..plain_paint(material, Vec3::ONE, Vec3::ZERO)
    };
    (mesh, paint)
}
