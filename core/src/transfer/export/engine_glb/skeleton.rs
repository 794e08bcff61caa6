//! Joints that move the body as its bones do, and that both versions of raylib pose alike.
//!
//! raylib 5.5 scales a joint last of all, about the model's origin; 6.0 scales it first, as glTF
//! does. They agree only on a joint that has no scale of its own, stands at the origin and hangs on
//! one that does nothing but scale evenly: its *scaler*. A bone that stretches unevenly also gets a
//! [`Cage`].

use glam::{Mat4, Vec3};

use super::bones::{Bone, influences};
use super::cage::{self, Cage};
use super::merging::merge;
use super::standing::Standing;
use crate::base::number::snap;
use crate::base::space::Bounds;
use crate::media::model::{Mesh, Transform};

/// raylib keeps a vertex's joints in bytes.
pub(super) const MAX_JOINTS: usize = 256;
/// A joint's position is divided by its scale.
const MIN_SCALE: f32 = 0.001;
/// Bones whose scales never differ by more share a scaler.
const SAME_SCALE: f32 = 0.0003;
/// About so many vertices of each mesh are followed to measure the error.
const MEASURED_VERTICES: usize = 500;

pub(super) struct Joint {
    /// Its parent, if it has one.
    pub scaler: Option<usize>,
    /// Where it stands at rest, with no rotation or scale.
    pub pivot: Vec3,
    /// For each pose.
    pub locals: Vec<Transform>,
    /// Of the vertices that it moves. `None` for a scaler.
    pub bounds: Option<Bounds>,
}

pub(super) struct Skeleton {
    /// The scalers come first.
    pub joints: Vec<Joint>,
}

/// The scale of each pose, for each scaler; and each bone's scaler.
struct Scales {
    tracks: Vec<Vec<f32>>,
    of_bone: Vec<Option<usize>>,
}

impl Scales {
    fn of(bones: &[Bone], tolerance: f32) -> Self {
        let mut scales = Self {
            tracks: Vec::new(),
            of_bone: Vec::new(),
        };
        for bone in bones {
            let track: Vec<f32> = bone.motion.iter().map(mean_scale).collect();
            let radius = bone.bounds.size().length() / 2.0;
            let matters = track.iter().any(|it| (it - 1.0).abs() * radius > tolerance);
            let scaler = matters.then(|| scales.place_of(track));
            scales.of_bone.push(scaler);
        }
        scales
    }

    fn place_of(&mut self, track: Vec<f32>) -> usize {
        let is_same = |other: &Vec<f32>| {
            let mut pairs = other.iter().zip(&track);
            pairs.all(|(a, b)| (a - b).abs() <= SAME_SCALE)
        };
        self.tracks.iter().position(is_same).unwrap_or_else(|| {
            self.tracks.push(track);
            self.tracks.len() - 1
        })
    }
}

fn mean_scale(motion: &Mat4) -> f32 {
    let sum = motion.x_axis.length() + motion.y_axis.length() + motion.z_axis.length();
    // Without snapping, rounding errors would make a still track a moving one.
    snap(sum / 3.0, 0.0001).max(MIN_SCALE)
}

impl Skeleton {
    /// `meshes` name `bones`, and are left naming the joints.
    pub fn fit(bones: &[Bone], meshes: &mut [Mesh], tolerance: f32) -> Self {
        let mut bones = bones.to_vec();
        let mut place_of: Vec<usize> = (0..bones.len()).collect();
        let scales = loop {
            let scales = Scales::of(&bones, tolerance);
            let excess = (bones.len() + scales.tracks.len()).saturating_sub(MAX_JOINTS);
            if excess == 0 {
                break scales;
            }
            let places = merge(&mut bones, excess);
            for place in &mut place_of {
                *place = places[*place];
            }
        };

        let mut skeleton = Self {
            joints: scales.tracks.iter().map(|it| scaler(it)).collect(),
        };
        let first_bone = skeleton.joints.len();
        for (bone, &scaler) in bones.iter().zip(&scales.of_bone) {
            skeleton.add_joint(bone, scaler, bone.bounds.centre());
        }
        let cages = skeleton.add_cages(&bones, first_bone, tolerance);

        let mut probes = bones.first().map(Bone::probes).unwrap_or_default();
        probes.extend(cages.iter().flatten().map(|it| it.most_stretched_pose));
        probes.sort_unstable();
        probes.dedup();
        let weighing = cage::Weighing {
            poses: probes.iter().map(|&it| skeleton.matrices(it)).collect(),
            cages,
            first_bone,
        };
        for mesh in meshes {
            for vertex in 0..mesh.positions.len() {
                let pulls = influences(mesh, vertex).map(|(bone, weight)| (place_of[bone], weight));
                (mesh.bones[vertex], mesh.weights[vertex]) =
                    weighing.of(mesh.positions[vertex], pulls);
            }
        }
        skeleton
    }

    /// Adds a joint that turns as the bone does, and takes `anchor` exactly where the bone takes it.
    fn add_joint(&mut self, bone: &Bone, scaler: Option<usize>, anchor: Vec3) {
        let pivot = if scaler.is_some() { Vec3::ZERO } else { anchor };
        let local = |(pose, motion): (usize, &Mat4)| {
            let scale = scaler.map_or(1.0, |it| self.joints[it].locals[pose].scale.x);
            let rotation = Transform::of(*motion).rotation;
            Transform {
                position: motion.transform_point3(anchor) / scale - rotation * (anchor - pivot),
                rotation,
                scale: Vec3::ONE,
            }
        };
        let locals = bone.motion.iter().enumerate().map(local).collect();
        self.joints.push(Joint {
            scaler,
            pivot,
            locals,
            bounds: Some(bone.bounds),
        });
    }

    /// For each bone that one joint cannot follow, the worst first, while there is room.
    fn add_cages(
        &mut self,
        bones: &[Bone],
        first_bone: usize,
        tolerance: f32,
    ) -> Vec<Option<Cage>> {
        let mut stretched = Vec::new();
        for (index, bone) in bones.iter().enumerate() {
            let joint = first_bone + index;
            let error = |pose| (bone.distance(pose, self.matrix(joint, pose)), pose);
            let errors = (0..bone.motion.len()).map(error);
            let worst = errors.max_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((error, pose)) = worst.filter(|it| it.0 > 2.0 * tolerance) {
                stretched.push((error, index, pose));
            }
        }
        stretched.sort_by(|a, b| b.0.total_cmp(&a.0));
        stretched.truncate((MAX_JOINTS - self.joints.len()) / cage::CORNERS);

        let mut cages = vec![None; bones.len()];
        for (_, index, most_stretched_pose) in stretched {
            let cage = Cage {
                bounds: bones[index].bounds,
                first_joint: self.joints.len(),
                most_stretched_pose,
            };
            let scaler = self.joints[first_bone + index].scaler;
            for corner in cage.corners() {
                self.add_joint(&bones[index], scaler, corner);
            }
            cages[index] = Some(cage);
        }
        cages
    }

    /// Where a joint takes the standing body's vertices, given each joint's own transform.
    pub fn matrix_with(&self, joint: usize, local_of: impl Fn(&Joint) -> Transform) -> Mat4 {
        let joint = &self.joints[joint];
        let scale = joint
            .scaler
            .map_or(Vec3::ONE, |it| local_of(&self.joints[it]).scale);
        let local = local_of(joint);
        let position = scale * (local.position - local.rotation * joint.pivot);
        Mat4::from_scale_rotation_translation(scale, local.rotation, position)
    }

    pub fn matrix(&self, joint: usize, pose: usize) -> Mat4 {
        self.matrix_with(joint, |it| it.locals[pose])
    }

    fn matrices(&self, pose: usize) -> Vec<Mat4> {
        let joints = 0..self.joints.len();
        joints.map(|joint| self.matrix(joint, pose)).collect()
    }

    /// About how far any vertex of the fitted `meshes` gets from where the bones would have it.
    pub fn error(&self, standing: &Standing, meshes: &[Mesh]) -> f32 {
        let mut error = 0.0_f32;
        for pose in standing.bones.first().map(Bone::probes).unwrap_or_default() {
            let bones: Vec<Mat4> = standing.bones.iter().map(|it| it.motion[pose]).collect();
            let joints = self.matrices(pose);
            for (exact, fitted) in standing.meshes.iter().zip(meshes) {
                let count = exact.positions.len();
                for vertex in (0..count).step_by(count / MEASURED_VERTICES + 1) {
                    let difference =
                        exact.skinning(vertex, &bones) - fitted.skinning(vertex, &joints);
                    let apart = difference * exact.positions[vertex].extend(1.0);
                    error = error.max(apart.length());
                }
            }
        }
        error
    }
}

fn scaler(track: &[f32]) -> Joint {
    let local = |&scale: &f32| Transform {
        scale: Vec3::splat(scale),
        ..Transform::IDENTITY
    };
    Joint {
        scaler: None,
        pivot: Vec3::ZERO,
        locals: track.iter().map(local).collect(),
        bounds: None,
    }
}
