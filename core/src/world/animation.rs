//! The clip that an NPC or a skeletal mesh plays, and its model's pose at a moment.

use std::sync::Arc;

use glam::{Mat4, Vec3};

use crate::media::model::Model;
use crate::media::vertex_clips::{ClipFile, named_clip, playing_clip};

/// A model with the clips that can move it: a clip file's, or else its own.
#[derive(Clone)]
pub(super) struct Repertoire {
    pub model: Arc<Model>,
    pub file: Option<Arc<ClipFile>>,
    pub speed: f32,
}

impl Repertoire {
    fn names(&self) -> Vec<&str> {
        match &self.file {
            Some(file) => file.names().collect(),
            None => self
                .model
                .clips
                .iter()
                .map(|clip| clip.name.as_str())
                .collect(),
        }
    }

    /// What the game plays when it is asked for `wanted`. `None` if there are no clips.
    pub fn playing(&self, wanted: &str) -> Option<Animation> {
        let clip = playing_clip(self.names().into_iter(), wanted)?;
        Some(self.animation(clip, false))
    }

    /// The clip that `wanted` names, with no falling back. It plays once, and then holds its last pose.
    pub fn playing_once(&self, wanted: &str) -> Option<Animation> {
        let clip = named_clip(self.names().into_iter(), wanted)?;
        Some(self.animation(clip, true))
    }

    fn animation(&self, clip: usize, holds_its_end: bool) -> Animation {
        let is_usable = self.speed > 0.0 && self.speed.is_finite();
        Animation {
            repertoire: Self {
                speed: if is_usable { self.speed } else { 1.0 },
                ..self.clone()
            },
            clip,
            holds_its_end,
        }
    }
}

#[derive(Clone)]
pub struct Animation {
    repertoire: Repertoire,
    clip: usize,
    holds_its_end: bool,
}

/// How to draw a model's meshes at one moment.
pub struct Posture {
    pub bones: Vec<Mat4>,
    /// For each mesh, its positions before the bones move them, if they are not its own.
    pub positions: Option<Vec<Vec<Vec3>>>,
}

impl Animation {
    /// Equal for two that play the same clip in the same way, for as long as both last.
    pub fn identity(&self) -> [usize; 5] {
        let Repertoire { model, file, speed } = &self.repertoire;
        [
            Arc::as_ptr(model).addr(),
            file.as_ref().map_or(0, |file| Arc::as_ptr(file).addr()),
            speed.to_bits() as usize,
            self.clip,
            usize::from(self.holds_its_end),
        ]
    }

    pub fn moves_vertices(&self) -> bool {
        self.repertoire.file.is_some()
    }

    /// `secs` counts from when the clip began.
    pub fn posture(&self, secs: f32) -> Posture {
        let Repertoire { model, file, speed } = &self.repertoire;
        let secs = secs * speed;
        if let Some(file) = file {
            let clip = &file.clips[self.clip];
            // A looping clip is back at its start at its very end.
            let last_moment = clip.length_secs().next_down();
            let secs = if self.holds_its_end {
                secs.min(last_moment)
            } else {
                secs
            };
            return Posture {
                bones: model.rest_bones(),
                positions: Some(clip.positions_at(secs, model)),
            };
        }

        let clip = &model.clips[self.clip];
        let loops = !self.holds_its_end && clip.length_secs > 0.0;
        let mut pose = model.rest_pose();
        clip.apply(
            if loops {
                secs.rem_euclid(clip.length_secs)
            } else {
                secs
            },
            &mut pose,
        );
        Posture {
            bones: model.bone_matrices(&model.node_matrices(&pose)),
            positions: None,
        }
    }
}
