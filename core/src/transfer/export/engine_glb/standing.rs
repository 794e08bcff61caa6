//! The body in the one pose that the file holds, and how each bone moves it from there.
//! raylib reads no inverse bind matrices, so the vertices must stand where the bones' nodes do.

use glam::{Mat3, Mat4};
use petgraph::unionfind::UnionFind;

use super::TOLERANCE;
use super::bones::{Bone, influences};
use super::takes::Takes;
use crate::base::space::Bounds;
use crate::format::monster::Tier;
use crate::media::model::Mesh;
use crate::monster::animate::MonsterRig;

pub(super) struct Standing {
    /// The near tier's, in its order. They name bones by their places in `bones`.
    pub meshes: Vec<Mesh>,
    pub bones: Vec<Bone>,
    /// The longest side of the body at rest.
    pub size: f32,
}

/// `None` if there is nothing to draw.
pub(super) fn stand(rig: &MonsterRig, takes: &Takes) -> Option<Standing> {
    let morphed = |mesh: &Mesh| Mesh {
        positions: mesh.morphed(rig.morph_weights(mesh)),
        morphs: Vec::new(),
        authored: Default::default(),
        ..mesh.clone()
    };
    let parts = rig.lods().body(Tier::Near).meshes.iter();
    let mut meshes: Vec<Mesh> = parts.map(|it| morphed(&it.mesh)).collect();

    let mut stance = visible_stance(rig, takes);
    let bounds = Bounds::around(meshes.iter().flat_map(|it| it.skinned(&stance)))?;
    let size = bounds.size().max_element().max(f32::MIN_POSITIVE);
    straighten(&mut stance, &meshes, TOLERANCE * size);

    let mut places = vec![None; stance.len()];
    let mut bones: Vec<Bone> = Vec::new();
    for mesh in &mut meshes {
        *mesh = mesh.placed(&stance);
        for (vertex, &at) in mesh.positions.iter().enumerate() {
            let mut renumbered = [0; 4];
            for (slot, &weight) in mesh.weights[vertex].iter().enumerate() {
                if weight <= 0.0 {
                    continue;
                }
                let bone = usize::from(mesh.bones[vertex][slot]);
                let place = *places[bone].get_or_insert_with(|| {
                    bones.push(Bone::of(bone, stance[bone], &takes.poses, at));
                    bones.len() - 1
                });
                bones[place].bounds = bones[place].bounds.union(Bounds::between(at, at));
                renumbered[slot] = place as u16;
            }
            mesh.bones[vertex] = renumbered;
        }
    }
    Some(Standing {
        meshes,
        bones,
        size,
    })
}

/// The bones at rest. One that is scaled to nothing there stands as it does when it is largest.
fn visible_stance(rig: &MonsterRig, takes: &Takes) -> Vec<Mat4> {
    const VANISHED: f32 = 1e-6;
    let volume = |matrix: &Mat4| Mat3::from_mat4(*matrix).determinant().abs();

    let mut stance = rig.bone_matrices();
    for (bone, matrix) in stance.iter_mut().enumerate() {
        let poses = takes.poses.iter().map(|pose| pose[bone]);
        let largest = poses.max_by(|a, b| volume(a).total_cmp(&volume(b)));
        if let Some(largest) = largest
            && (!matrix.is_finite() || volume(matrix) < VANISHED * volume(&largest))
        {
            *matrix = largest;
        }
    }
    stance
}

/// Skin that is already bent at rest cannot be bent again to the same result. So bones that share
/// such skin go back to the pose in which it was bound.
fn straighten(stance: &mut [Mat4], meshes: &[Mesh], tolerance: f32) {
    let mut skins = UnionFind::new(stance.len());
    let mut bent = Vec::new();
    for mesh in meshes {
        for (vertex, (&at, stood)) in mesh.positions.iter().zip(mesh.skinned(stance)).enumerate() {
            let main = mesh.main_bone(vertex);
            let mut spread = 0.0;
            for (bone, weight) in influences(mesh, vertex) {
                skins.union(main, bone);
                spread += weight * stance[bone].transform_point3(at).distance(stood);
            }
            if spread > tolerance {
                bent.push(main);
            }
        }
    }

    let skin_of: Vec<usize> = skins.into_labeling();
    let mut bent: Vec<usize> = bent.into_iter().map(|bone| skin_of[bone]).collect();
    bent.sort_unstable();
    bent.dedup();
    for skin in bent {
        let mut first = None;
        for (matrix, _) in stance.iter_mut().zip(&skin_of).filter(|it| *it.1 == skin) {
            *matrix = *first.get_or_insert(*matrix);
        }
    }
}
