//! The clips of an `.ozanim` file, which move the vertices of a model that has no skeleton.

mod reading;

use glam::Vec3;

use super::model::Model;

/// The game takes the earlier of two keys that are closer in time than this.
const MIN_KEY_GAP_SECS: f32 = 1e-6;
/// A mesh outside a model's scene is never read, so it can claim any number of vertices.
const MAX_VERTICES: usize = 15_000_000;
/// The clip that the game falls back on.
const IDLE: &str = "Idle";

#[derive(Debug, Default)]
pub struct ClipFile {
    /// In file order. Several may have one name.
    pub clips: Vec<VertexClip>,
    /// The first line that the game skips although it is no comment, counted from 1, and why.
    pub(crate) first_skipped: Option<(usize, &'static str)>,
    pub(crate) skipped_count: usize,
}

#[derive(Debug)]
pub struct VertexClip {
    pub name: String,
    pub loops: bool,
    /// Where it opens, counted from 1.
    pub line: usize,
    /// In order of time.
    keys: Vec<Key>,
}

#[derive(Debug)]
struct Key {
    secs: f32,
    /// In order of vertex, each once. A vertex that is left out is at rest in this key.
    offsets: Vec<(i32, Vec3)>,
}

/// The clip that `wanted` names: the first of that name, else the first whose name holds it, in any case.
pub(crate) fn named_clip<'a>(
    names: impl Iterator<Item = &'a str> + Clone,
    wanted: &str,
) -> Option<usize> {
    if wanted.is_empty() {
        return None;
    }
    let lower_case = wanted.to_ascii_lowercase();
    let exact = names
        .clone()
        .position(|name| name.eq_ignore_ascii_case(wanted));
    let mut names = names;
    exact.or_else(|| names.position(|name| name.to_ascii_lowercase().contains(&lower_case)))
}

/// The clip that the game plays when it is asked for `wanted`, of a clip file's or of a model's own.
/// `None` only if there are no clips.
pub fn playing_clip<'a>(
    names: impl Iterator<Item = &'a str> + Clone,
    wanted: &str,
) -> Option<usize> {
    named_clip(names.clone(), wanted)
        .or_else(|| named_clip(names.clone(), IDLE))
        .or_else(|| names.clone().next().map(|_| 0))
}

impl ClipFile {
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.clips.iter().map(|clip| clip.name.as_str())
    }

    /// See [`playing_clip`].
    pub fn playing(&self, wanted: &str) -> Option<&VertexClip> {
        self.clips.get(playing_clip(self.names(), wanted)?)
    }
}

impl VertexClip {
    pub fn length_secs(&self) -> f32 {
        self.keys.last().map_or(0.0, |key| key.secs)
    }

    pub fn key_count(&self) -> usize {
        self.keys.len()
    }

    /// How far each of a model's `vertex_count` vertices is from its rest position, by the game's numbers.
    pub fn offsets_at(&self, secs: f32, vertex_count: usize) -> Vec<Vec3> {
        let mut offsets = vec![Vec3::ZERO; vertex_count];
        for (key, weight) in self.weighted_keys(secs) {
            for &(vertex, offset) in &key.offsets {
                if let Ok(vertex) = usize::try_from(vertex)
                    && let Some(sum) = offsets.get_mut(vertex)
                {
                    *sum += offset * weight;
                }
            }
        }
        offsets
    }

    /// The one or two keys that make up the pose at a time.
    fn weighted_keys(&self, secs: f32) -> Vec<(&Key, f32)> {
        let length = self.length_secs();
        let secs = if self.loops && length > 0.0 {
            secs.rem_euclid(length)
        } else {
            secs
        };

        let reached = self.keys.partition_point(|key| key.secs <= secs);
        match (self.keys[..reached].last(), self.keys.get(reached)) {
            (Some(before), Some(after)) if after.secs - before.secs >= MIN_KEY_GAP_SECS => {
                let share = (secs - before.secs) / (after.secs - before.secs);
                vec![(before, 1.0 - share), (after, share)]
            }
            (Some(key), _) | (None, Some(key)) => vec![(key, 1.0)],
            (None, None) => Vec::new(),
        }
    }

    /// For each of the model's meshes, its [`positions`](super::model::Mesh::positions) at a time.
    /// They are in the mesh's own space still, so they are drawn with the model's rest bones.
    pub fn positions_at(&self, secs: f32, model: &Model) -> Vec<Vec<Vec3>> {
        let offsets = self.offsets_at(secs, model.game_vertex_count().min(MAX_VERTICES));
        model.displaced(&offsets)
    }
}
