//! Chooses which of a take's samples become keys.

use super::bones::farthest;
use super::skeleton::{Joint, Skeleton};
use super::takes::Take;
use crate::media::model::Transform;
use crate::transfer::export::glb::Track;

/// A joint's position is divided by its scale, so between two scales further apart than this factor
/// it would swing far out.
const MAX_SCALE_STEP: f32 = 1.5;

pub(super) struct Keys<'a> {
    skeleton: &'a Skeleton,
    pub times: Vec<f32>,
    poses: Vec<usize>,
}

/// Every frame of raylib 6.0 has a key, and a frame of 5.5 has one where it would otherwise stray.
pub(super) fn of<'a>(take: &Take, skeleton: &'a Skeleton, tolerance: f32) -> Keys<'a> {
    let mut keys = Keys {
        skeleton,
        times: Vec::new(),
        poses: Vec::new(),
    };
    let samples: Vec<_> = take.samples.iter().zip(take.poses.clone()).collect();
    for (index, &(sample, pose)) in samples.iter().enumerate() {
        let last = keys.times.last().copied().zip(keys.poses.last().copied());
        if let Some((last_secs, last_pose)) = last {
            if sample.is_spare
                && let Some(&(next, next_pose)) = samples.get(index + 1)
            {
                let share = (sample.secs - last_secs) / (next.secs - last_secs);
                let ends = [last_pose, next_pose];
                if !keys.scale_jumps(ends) && keys.error(ends, share, pose) <= 2.0 * tolerance {
                    continue;
                }
            }

            let just_before = sample.secs - (sample.secs - last_secs) / 100.0;
            let has_room = last_secs < just_before && just_before < sample.secs;
            if has_room && keys.scale_jumps([last_pose, pose]) {
                keys.push(just_before, last_pose);
            }
        }
        keys.push(sample.secs, pose);
    }
    keys
}

impl Keys<'_> {
    fn push(&mut self, secs: f32, pose: usize) {
        self.times.push(secs);
        self.poses.push(pose);
    }

    fn scale_jumps(&self, poses: [usize; 2]) -> bool {
        self.skeleton.joints.iter().any(|joint| {
            let [a, b] = poses.map(|pose| joint.locals[pose].scale.x);
            a.max(b) > a.min(b) * MAX_SCALE_STEP
        })
    }

    /// How far the body is from a pose, `share` of the way between two others.
    fn error(&self, ends: [usize; 2], share: f32, pose: usize) -> f32 {
        let between = |joint: &Joint| {
            let [from, to] = ends.map(|end| joint.locals[end]);
            Transform {
                position: from.position.lerp(to.position, share),
                rotation: from.rotation.slerp(to.rotation, share),
                scale: from.scale.lerp(to.scale, share),
            }
        };
        let error = |(index, joint): (usize, &Joint)| {
            let exact = self.skeleton.matrix(index, pose);
            let interpolated = self.skeleton.matrix_with(index, between);
            Some(farthest(joint.bounds?, exact - interpolated))
        };
        let joints = self.skeleton.joints.iter().enumerate();
        joints.filter_map(error).fold(0.0, f32::max)
    }

    /// `nodes` are those of the joints.
    pub fn tracks(&self, nodes: &[usize]) -> Vec<Track> {
        let mut tracks = Vec::new();
        for (joint, &node) in self.skeleton.joints.iter().zip(nodes) {
            let locals: Vec<Transform> = self.poses.iter().map(|&it| joint.locals[it]).collect();
            tracks.extend(Track::of_transforms(node, &locals));
        }
        tracks
    }
}
