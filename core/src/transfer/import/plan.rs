//! Proposes how to make a monster of a model.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{bones, clips};
use crate::base::naming::words;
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
            metres_per_unit: propose_scale(model, skeleton.anatomy),
            anatomy: skeleton.anatomy,
            fit: ModelFit {
                yaw: skeleton.yaw,
                ..ModelFit::default()
            },
            clips: clips::propose(model, &skeleton),
            bones: skeleton.bones,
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

/// Takes the model to be in metres, centimetres or millimetres, if one of those makes it a size
/// that a player could fight. Otherwise it gets the usual size of its kind.
fn propose_scale(model: &Model, anatomy: Anatomy) -> f32 {
    const MIN_METRES: f32 = 0.25;

    let size = model.bounds().map_or(Vec3::ONE, |bounds| bounds.size());
    // A snake is low, and not small.
    let stature = size.y.max(size.max_element() / 4.0);
    let (usual_metres, max_metres) = match anatomy {
        Anatomy::Biped => (2.0, 3.0),
        Anatomy::Quadruped => (1.4, 2.2),
        Anatomy::Winged | Anatomy::Tentacled | Anatomy::Other => (2.5, 4.0),
    };
    let is_plausible = |unit: &f32| (MIN_METRES..=max_metres).contains(&(stature * unit));
    let fitted = || {
        // Three significant digits keep the number short in the file.
        let rounded = format!("{:.2e}", usual_metres / stature).parse().ok();
        rounded.filter(|unit: &f32| unit.is_normal())
    };
    [1.0, 0.01, 0.001]
        .into_iter()
        .find(is_plausible)
        .or_else(fitted)
        .unwrap_or(1.0)
}
