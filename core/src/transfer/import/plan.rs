//! Proposes how to make a monster of a model.

use std::collections::BTreeMap;

use super::bones;
use crate::base::naming::words;
use crate::base::number::snap;
use crate::format::monster::{Anatomy, MeshRole, ModelFit, State};
use crate::media::model::Model;

/// What the import dialog proposes, and a person corrects.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub id: String,
    pub license: String,
    pub provenance: String,
    pub metres_per_unit: f32,
    pub anatomy: Anatomy,
    /// Its offset is worked out when the monster is built.
    pub fit: ModelFit,
    /// The node of each semantic joint.
    pub bones: BTreeMap<&'static str, usize>,
    /// By state. The one under `Attack` serves all three phases.
    pub clips: BTreeMap<State, usize>,
}

/// Words in a clip's name that suit each state, best first.
const CLIP_WORDS: [(State, &[&str]); 7] = [
    (State::Idle, &["idle", "survey", "stand", "breath"]),
    (State::Investigate, &["walk", "patrol", "sneak"]),
    (State::Pursue, &["run", "chase", "sprint", "fly", "walk"]),
    (State::Reposition, &["strafe", "walk", "run"]),
    (
        State::Attack,
        &["chop", "attack", "slash", "punch", "bite", "strike", "kick"],
    ),
    (
        State::Stagger,
        &["hit", "hurt", "stagger", "damage", "flinch"],
    ),
    (
        State::Defeated,
        &["death", "die", "dead", "dying", "defeat"],
    ),
];

/// The endings by which artists name the meshes of each tier.
const TIER_SUFFIXES: [(&str, MeshRole); 3] = [
    ("lod1", MeshRole::Mid),
    ("lod2", MeshRole::Far),
    ("lod3", MeshRole::Hidden),
];

impl Plan {
    pub fn propose(model: &Model, file_name: &str) -> Self {
        let skeleton = bones::propose(model);
        let made_by = if model.generator.is_empty() {
            String::new()
        } else {
            format!(", made with {}", model.generator)
        };
        Self {
            id: propose_id(file_name),
            license: model.copyright.clone(),
            provenance: format!("Imported from {file_name}{made_by}"),
            metres_per_unit: propose_scale(model),
            anatomy: skeleton.anatomy,
            fit: ModelFit {
                yaw: skeleton.yaw,
                ..ModelFit::default()
            },
            bones: skeleton.bones,
            clips: propose_clips(model),
        }
    }

    /// Takes the artist's own tiers by name, and keeps one of several things that a hand holds.
    pub fn choose_meshes(mut self, model: &Model) -> Self {
        let nodes = model.mesh_nodes();
        for &node in &nodes {
            let name = &model.nodes[node].name;
            let lowercase = name.to_lowercase();
            for (suffix, role) in TIER_SUFFIXES {
                if lowercase.ends_with(suffix) {
                    self.fit.set_role(name, role);
                }
            }
        }

        for hand in ["hand-l", "hand-r"] {
            let Some(&hand) = self.bones.get(hand) else {
                continue;
            };
            let mut held: Vec<_> = nodes
                .iter()
                .filter(|&&node| model.is_below(node, hand))
                .map(|&node| &model.nodes[node].name)
                .collect();
            held.sort_by_key(|name| name.to_lowercase().contains("offhand"));
            for name in held.iter().skip(1) {
                self.fit.set_role(name, MeshRole::Hidden);
            }
        }
        self
    }
}

fn propose_id(file_name: &str) -> String {
    let stem = file_name
        .rsplit_once('.')
        .map_or(file_name, |(stem, _)| stem);
    let id = words(stem).join("-");
    if id.starts_with(char::is_alphabetic) {
        id
    } else {
        format!("model-{id}")
    }
}

/// Guesses from its height whether a model is in millimetres, centimetres or metres. One that is
/// tiny is made a person's height.
fn propose_scale(model: &Model) -> f32 {
    let height = model.bounds().map_or(1.0, |bounds| bounds.size().y);
    match height {
        1200.0.. => 0.001,
        12.0.. => 0.01,
        0.001..0.12 => snap(1.8 / height, 1.0),
        _ => 1.0,
    }
}

fn propose_clips(model: &Model) -> BTreeMap<State, usize> {
    let names: Vec<Vec<String>> = model.clips.iter().map(|clip| words(&clip.name)).collect();
    let moving = || (0..names.len()).filter(|&clip| model.clips[clip].length_secs > 0.0);
    // Of the clips that have the word, the one with the shortest name is the plainest.
    let clip_with = |stem: &str| {
        moving()
            .filter(|&clip| names[clip].iter().any(|word| word.starts_with(stem)))
            .min_by_key(|&clip| model.clips[clip].name.len())
    };

    let mut clips = BTreeMap::new();
    for (state, stems) in CLIP_WORDS {
        if let Some(clip) = stems.iter().find_map(|stem| clip_with(stem)) {
            clips.insert(state, clip);
        }
    }

    if let Some(fallback) = clips.get(&State::Idle).copied().or(moving().next()) {
        for state in State::ALL.into_iter().filter(|state| state.is_intent()) {
            clips.entry(state).or_insert(fallback);
        }
    }
    clips
}
