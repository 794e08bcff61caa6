//! A few whole poses and the way between them, as an animator would block a motion in.

use super::build::Build;
use super::thinning::{Kept, played};
use crate::format::monster::Easing;
use crate::monster::animate::pose::Offset;
use crate::monster::animate::puppet::Puppet;
use crate::monster::frames::{degrees_near, rotation_of};

/// It begins in the stance.
pub(super) struct Blocking {
    poses: Vec<(f32, Puppet)>,
    /// By joint.
    tracks: Vec<Vec<Kept>>,
}

impl Blocking {
    pub fn new(build: &Build<'_>) -> Self {
        let start = |&offset: &Offset| {
            vec![Kept {
                time: 0.0,
                offset,
                easing: Easing::Smooth,
            }]
        };
        Self {
            poses: vec![(0.0, build.stance.clone())],
            tracks: build.stance.offsets().iter().map(start).collect(),
        }
    }

    /// Each joint takes the shorter way there.
    pub fn then(mut self, time: f32, easing: Easing, pose: &Puppet) -> Self {
        for (track, &(mut offset)) in self.tracks.iter_mut().zip(pose.offsets()) {
            let before = track[track.len() - 1].offset;
            offset.degrees = degrees_near(rotation_of(offset.degrees), before.degrees);
            track.push(Kept {
                time,
                offset,
                easing,
            });
        }
        self.poses.push((time, pose.clone()));
        self
    }

    pub fn beats(&self) -> Vec<f32> {
        self.poses.iter().map(|&(time, _)| time).collect()
    }

    pub fn pose(&self, puppet: &mut Puppet, time: f32) {
        puppet.set_offsets(self.tracks.iter().map(|it| played(it, time)).collect());
    }

    /// The poses before and after a time, and how far from one to the other it is.
    pub fn around(&self, time: f32) -> ([&Puppet; 2], f32) {
        let next = self.poses.partition_point(|(at, _)| *at <= time);
        let next = next.clamp(1, self.poses.len() - 1);
        let (start, from) = &self.poses[next - 1];
        let (end, to) = &self.poses[next];
        ([from, to], (time - start) / (end - start))
    }
}
