//! Poses the props of one frame by their clips, within a bound on the work.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Mat4;
use ozforge_core::monster::MAX_BONES;
use ozforge_core::ozone::scenery::Animation;

use super::Prop;
use crate::{Batch, Geometry};

/// More props than this stand at rest.
const MAX_POSED: usize = 128;
/// Vertex clips are applied here and not on the GPU, to at most this many triangles in a frame.
const MAX_MOVED_TRIANGLES: usize = 100_000;

/// A figure's address, a clip's identity, and the bits of the time.
type PoseKey = (usize, [usize; 5], u32);

#[derive(Default)]
pub(crate) struct Poser {
    /// Props of one kind at one moment of one clip share their pose.
    poses: HashMap<PoseKey, (Geometry, Vec<Mat4>)>,
    posed: usize,
    moved_triangles: usize,
}

impl Poser {
    /// Changes the prop's batch to show `secs` into the clip, unless the frame's bound is reached.
    pub fn pose(&mut self, prop: &Prop, animation: &Animation, secs: f32, batch: &mut Batch) {
        let Some(model) = prop.model.as_ref().filter(|it| it.bones.len() <= MAX_BONES) else {
            return;
        };
        if self.posed >= MAX_POSED {
            return;
        }

        let key = (
            Arc::as_ptr(&prop.figure).addr(),
            animation.identity(),
            secs.to_bits(),
        );
        if animation.moves_vertices() && !self.poses.contains_key(&key) {
            if self.moved_triangles + model.triangle_count() > MAX_MOVED_TRIANGLES {
                return;
            }
            self.moved_triangles += model.triangle_count();
        }

        let (geometry, joints) = self.poses.entry(key).or_insert_with(|| {
            let posture = animation.posture(secs);
            (
                prop.figure.unskinned(model, posture.positions.as_deref()),
                posture.bones,
            )
        });
        batch.geometry = geometry.clone();
        batch.joints = joints.clone();
        self.posed += 1;
    }
}
