//! A bone of the body, with its motion through all the clips.

use glam::{Mat4, Vec3};

use crate::base::space::Bounds;
use crate::media::model::Mesh;

/// How many poses stand for all in a comparison that is made many times.
const PROBES: usize = 32;

#[derive(Clone)]
pub(super) struct Bone {
    /// For each pose, where it takes the standing body's vertices.
    pub motion: Vec<Mat4>,
    /// Of the vertices that it moves.
    pub bounds: Bounds,
}

impl Bone {
    /// `poses` are the rig's bone matrices, and `stance` is this one's in the standing body.
    pub fn of(index: usize, stance: Mat4, poses: &[Vec<Mat4>], vertex: Vec3) -> Self {
        let inverse = stance.inverse();
        // A bone that never has a size leaves its vertices in a point, which can only be carried.
        let carried = |pose: Mat4| Mat4::from_translation((pose.w_axis - stance.w_axis).truncate());
        let motion = poses.iter().map(|pose| {
            if inverse.is_finite() {
                pose[index] * inverse
            } else {
                carried(pose[index])
            }
        });
        Self {
            motion: motion.collect(),
            bounds: Bounds::between(vertex, vertex),
        }
    }

    /// The numbers of some poses, spread over all the clips.
    pub fn probes(&self) -> Vec<usize> {
        let count = self.motion.len();
        (0..count).step_by(count.div_ceil(PROBES)).collect()
    }

    /// How far its vertices would be from their places in a pose, if `other` moved them.
    pub fn distance(&self, pose: usize, other: Mat4) -> f32 {
        farthest(self.bounds, self.motion[pose] - other)
    }
}

/// An upper limit for how far apart two motions take any point of a box, given their difference.
pub(super) fn farthest(bounds: Bounds, difference: Mat4) -> f32 {
    let half = bounds.size() / 2.0;
    let at_centre = (difference * bounds.centre().extend(1.0)).abs();
    let across = difference.abs() * half.extend(0.0);
    (at_centre + across).truncate().length()
}

/// The bones that pull a vertex, each with its weight.
pub(super) fn influences(mesh: &Mesh, vertex: usize) -> impl Iterator<Item = (usize, f32)> + use<> {
    let all = mesh.bones[vertex].map(usize::from).into_iter();
    all.zip(mesh.weights[vertex]).filter(|it| it.1 > 0.0)
}
