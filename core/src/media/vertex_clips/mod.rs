//! The clips of an `.ozanim` file, which move the vertices of a model that has no skeleton.

mod reading;

use glam::Vec3;

use super::model::Model;
use crate::schema::{Problem, rules};

/// The game takes the earlier of two keys that are closer in time than this.
const MIN_KEY_GAP_SECS: f32 = 1e-6;
/// A mesh outside a model's scene is never read, so it can claim any number of vertices.
const MAX_VERTICES: usize = 15_000_000;
/// Offsets that differ by less than this look the same.
const SAME_OFFSET: f32 = 1e-4;
/// The clip that the game falls back on.
const IDLE: &str = "Idle";

#[derive(Debug, Default)]
pub struct ClipFile {
    /// In file order. Several may have one name.
    pub clips: Vec<VertexClip>,
    /// The first line that the game skips although it is no comment, counted from 1, and why.
    first_skipped: Option<(usize, &'static str)>,
    skipped_count: usize,
}

#[derive(Debug)]
pub struct VertexClip {
    pub name: String,
    pub loops: bool,
    /// Where it opens, counted from 1.
    pub(crate) line: usize,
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

    /// The lines that the game skips, as one problem at the first of them.
    pub(crate) fn problem(&self) -> Option<Problem> {
        let (line, reason) = self.first_skipped?;
        let mut message = format!("the game skips line {line}: {reason}");
        if self.skipped_count > 1 {
            message += &format!("; it skips {} more", self.skipped_count - 1);
        }
        Some(Problem {
            line: u32::try_from(line).ok(),
            ..Problem::new(&rules::SKIPPED_CLIP_LINE, 0..0, message)
        })
    }
}

impl Key {
    /// Whether `other` has each vertex that this one moves in the same place.
    fn agrees_with(&self, other: &Self) -> bool {
        self.offsets.iter().all(|&(vertex, offset)| {
            let found = other.offsets.binary_search_by_key(&vertex, |it| it.0);
            let others = found.map_or(Vec3::ZERO, |index| other.offsets[index].1);
            offset.abs_diff_eq(others, SAME_OFFSET)
        })
    }
}

impl VertexClip {
    pub fn length_secs(&self) -> f32 {
        self.keys.last().map_or(0.0, |key| key.secs)
    }

    pub fn key_count(&self) -> usize {
        self.keys.len()
    }

    /// The lowest and the highest number of a vertex that it moves.
    pub(crate) fn vertex_range(&self) -> Option<[i32; 2]> {
        let lowest = self
            .keys
            .iter()
            .filter_map(|key| Some(key.offsets.first()?.0));
        let highest = self
            .keys
            .iter()
            .filter_map(|key| Some(key.offsets.last()?.0));
        Some([lowest.min()?, highest.max()?])
    }

    /// The game does not blend from the last key back to the first.
    pub(crate) fn jumps_as_it_loops(&self) -> bool {
        let [first, .., last] = &self.keys[..] else {
            return false;
        };
        self.loops
            && self.length_secs() > 0.0
            && !(first.agrees_with(last) && last.agrees_with(first))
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
