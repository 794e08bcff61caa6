//! Poses the props of one frame by their clips, within a bound on the work.

use std::collections::HashMap;

use ozforge_core::model::Model;
use ozforge_core::monster::MAX_BONES;
use ozforge_core::ozone::scenery::{Animation, Posture};

/// Props that would need more poses than this stand at rest.
const MAX_POSES: usize = 128;
/// Vertex clips are applied here and not on the GPU, to at most this many triangles in a frame.
const MAX_MOVED_TRIANGLES: usize = 100_000;

/// A clip's identity, and the bits of the time.
type PoseKey = ([usize; 5], u32);

#[derive(Default)]
pub(super) struct Poser {
    pub poses: Vec<Posture>,
    /// Props of one model at one moment of one clip share their pose.
    index_of: HashMap<PoseKey, usize>,
    moved_triangles: usize,
}

impl Poser {
    /// Which of [`Self::poses`] shows `secs` into the clip. `None` once the frame's bound is reached.
    pub fn pose(&mut self, model: &Model, animation: &Animation, secs: f32) -> Option<usize> {
        let key = (animation.identity(), secs.to_bits());
        if let Some(&index) = self.index_of.get(&key) {
            return Some(index);
        }
        if self.poses.len() >= MAX_POSES || model.bones.len() > MAX_BONES {
            return None;
        }
        if animation.moves_vertices() {
            if self.moved_triangles + model.triangle_count() > MAX_MOVED_TRIANGLES {
                return None;
            }
            self.moved_triangles += model.triangle_count();
        }

        self.index_of.insert(key, self.poses.len());
        self.poses.push(animation.posture(secs));
        Some(self.poses.len() - 1)
    }
}
