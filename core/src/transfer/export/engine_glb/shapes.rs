//! Meshes as raylib can draw them: from one side only, and with 16-bit indices.

use glam::Vec3;
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::space::Bounds;
use crate::media::model::Mesh;
use crate::monster::body::BodyMesh;

/// The index 65,535 is kept for restarting a strip.
const MAX_VERTICES: usize = 65_535;
/// Vertices that are this share of the body's size apart count as one.
const WELD_SHARE: f32 = 1e-5;

/// Gives each two-sided triangle whose back can be seen a twin that faces the other way.
/// `parts` have the materials of `meshes`.
pub(super) fn add_backs(meshes: &mut [Mesh], parts: &[BodyMesh]) {
    let mut is_enclosing = enclosing(meshes).into_iter();
    for (mesh, part) in meshes.iter_mut().zip(parts) {
        let pbr = part.material.pbr.unwrap_or_default();
        let has_holes = part.material.cutoff > 0.0 && part.material.image.is_some();
        let mut backs = Vec::new();
        for (&[a, b, c], is_enclosing) in mesh.triangles.iter().zip(&mut is_enclosing) {
            if pbr.is_double_sided && (!is_enclosing || has_holes) {
                backs.extend([a, c, b]);
            }
        }

        let mut backs = mesh.keeping(&backs);
        for normal in &mut backs.normals {
            *normal = -*normal;
        }
        mesh.append(&backs);
    }
}

/// For each triangle of each mesh, whether it is part of a closed surface that faces outward.
fn enclosing(meshes: &[Mesh]) -> Vec<bool> {
    let (points, triangles) = welded(meshes);
    let mut shells = UnionFind::new(points.len());
    // On a closed surface, each edge is crossed as often in one direction as in the other.
    let mut crossings: FxHashMap<(usize, usize), i32> = FxHashMap::default();
    for &[a, b, c] in &triangles {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            shells.union(from, to);
            *crossings.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
        }
    }

    let shell_of = shells.into_labeling();
    let rims = crossings.iter().filter(|it| *it.1 != 0);
    let open: FxHashSet<usize> = rims.map(|(edge, _)| shell_of[edge.0]).collect();
    let mut volumes = vec![0.0; points.len()];
    for corners in &triangles {
        let shell = shell_of[corners[0]];
        let [a, b, c] = corners.map(|it| points[it] - points[shell]);
        volumes[shell] += a.dot(b.cross(c));
    }

    let shells = triangles.iter().map(|corners| shell_of[corners[0]]);
    shells
        .map(|shell| !open.contains(&shell) && volumes[shell] >= 0.0)
        .collect()
}

/// The distinct places of all the meshes' vertices, and the triangles between them.
fn welded(meshes: &[Mesh]) -> (Vec<Vec3>, Vec<[usize; 3]>) {
    let bounds = Bounds::around(meshes.iter().flat_map(|it| &it.positions).copied());
    let step = bounds.map_or(1.0, |it| it.size().max_element()) * WELD_SHARE;

    let mut numbers = FxHashMap::default();
    let mut points = Vec::new();
    let mut triangles = Vec::new();
    for mesh in meshes {
        let number_of = |&at: &Vec3| {
            let cell = (at / step).round().as_i64vec3();
            *numbers.entry(cell).or_insert_with(|| {
                points.push(at);
                points.len() - 1
            })
        };
        let welded: Vec<usize> = mesh.positions.iter().map(number_of).collect();
        let own = mesh.triangles.iter();
        triangles.extend(own.map(|corners| corners.map(|it| welded[it as usize])));
    }
    (points, triangles)
}

/// Into as many meshes as its vertices need; none if it has no triangles.
pub(super) fn split(mesh: Mesh) -> Vec<Mesh> {
    if mesh.triangles.is_empty() {
        return Vec::new();
    }
    if mesh.positions.len() <= MAX_VERTICES {
        return vec![mesh];
    }

    let mut pieces = Vec::new();
    let mut start = 0;
    let mut used = FxHashSet::default();
    for (index, &triangle) in mesh.triangles.iter().enumerate() {
        if used.len() + triangle.len() > MAX_VERTICES {
            pieces.push(mesh.keeping(mesh.triangles[start..index].as_flattened()));
            start = index;
            used.clear();
        }
        used.extend(triangle);
    }
    pieces.push(mesh.keeping(mesh.triangles[start..].as_flattened()));
    pieces
}
