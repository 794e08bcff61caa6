//! Makes a monster of an artist's model: proposes how, and builds what the proposal says.

mod bones;
mod build;
mod fitting;
mod pawn;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub use bones::joints_of;
pub(crate) use bones::likely_bone;
pub use pawn::from_pawn;

use crate::base::job::Progress;
use crate::base::naming::words;
use crate::base::number::snap;
use crate::base::{FileId, FilePath, Refusal};
use crate::format::Format;
use crate::format::monster::{Anatomy, MeshRole, ModelFit, State};
use crate::format::ron_text;
use crate::media::asset::Asset;
use crate::media::model::Model;
use crate::monster::body::linking;
use crate::monster::edit::templates;
use crate::project::{Edit, disk};
use crate::schema::folders;

/// A model's files, read from outside the project.
pub struct Source {
    pub model: Arc<Model>,
    /// From the model's folder; the model itself is first.
    files: Vec<(String, Arc<[u8]>)>,
}

impl Source {
    /// Refuses by name what cannot be imported.
    pub fn read(path: &Path, progress: &Progress) -> Result<Self, Refusal> {
        let read = |path: &Path| {
            disk::read_at_most(path, Format::Asset.most_bytes())
                .map(Arc::<[u8]>::from)
                .map_err(|it| Refusal(it.to_string()))
        };
        let attempt = || {
            let name = path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            let bytes = read(path)?;
            let mut files = vec![(name.clone(), bytes.clone())];
            let mut beside = |name: &str| {
                let bytes = read(&disk::inside(path.parent().unwrap_or(path), name)?)?;
                files.extend(
                    files
                        .iter()
                        .all(|(known, _)| known != name)
                        .then(|| (name.to_owned(), bytes.clone())),
                );
                Ok(bytes)
            };
            let model = linking::fit_for_a_monster(&Arc::new(Model::read(
                &name,
                &bytes,
                &mut beside,
                progress,
            )?))?;
            Ok(Self { model, files })
        };
        attempt().map_err(|cause: Refusal| Refusal(format!("{}: {cause}", path.display())))
    }

    pub fn file_name(&self) -> &str {
        &self.files[0].0
    }

    /// Copies the files into the project as they are, and creates the monster.
    pub fn import(&self, edit: &mut Edit<'_>, plan: &Plan) -> Result<FileId, Refusal> {
        templates::check_free(edit, &plan.id)?;
        let path_of = |name: &str| format!("{}/{}/{name}", folders::MONSTERS, plan.id);
        for (index, (name, bytes)) in self.files.iter().enumerate() {
            let file = edit.create(FilePath::new(&path_of(name))?, bytes)?;
            if index == 0 {
                _ = edit
                    .require(file)?
                    .asset
                    .set(Ok(Asset::Model(self.model.clone())));
            }
        }
        let monster = plan.monster(&self.model, &path_of(self.file_name()), edit.settings())?;
        templates::create(edit, &plan.id, ron_text::write(&monster)?.as_bytes())
    }
}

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

impl Plan {
    pub fn propose(model: &Model, file_name: &str) -> Self {
        let stem = words(
            file_name
                .rsplit_once('.')
                .map_or(file_name, |(stem, _)| stem),
        )
        .join("-");
        let height = model.bounds().map_or(1.0, |bounds| bounds.size().y);
        let skeleton = bones::propose(model);
        let made_by = if model.generator.is_empty() {
            String::new()
        } else {
            format!(", made with {}", model.generator)
        };
        Self {
            id: if stem.starts_with(char::is_alphabetic) {
                stem
            } else {
                format!("model-{stem}")
            },
            license: model.copyright.clone(),
            provenance: format!("Imported from {file_name}{made_by}"),
            // Metres, else centimetres, else millimetres; what is tiny is made a person's height.
            metres_per_unit: match height {
                1200.0.. => 0.001,
                12.0.. => 0.01,
                0.001..0.12 => snap(1.8 / height, 1.0),
                _ => 1.0,
            },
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
        let hands = ["hand-l", "hand-r"].map(|hand| self.bones.get(hand).copied());
        for &node in &nodes {
            let name = model.nodes[node].name.to_lowercase();
            let role = [
                ("lod1", MeshRole::Mid),
                ("lod2", MeshRole::Far),
                ("lod3", MeshRole::Hidden),
            ];
            for &(_, role) in role.iter().filter(|(end, _)| name.ends_with(end)) {
                self.fit.set_role(&model.nodes[node].name, role);
            }
        }
        for hand in hands.into_iter().flatten() {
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

fn propose_clips(model: &Model) -> BTreeMap<State, usize> {
    let names: Vec<Vec<String>> = model.clips.iter().map(|clip| words(&clip.name)).collect();
    let moving = || (0..names.len()).filter(|&clip| model.clips[clip].length_secs > 0.0);
    let named = |stem: &&str| {
        let place = |clip: usize| names[clip].iter().position(|word| word.starts_with(*stem));
        moving()
            .filter(|&clip| place(clip).is_some())
            .min_by_key(|&clip| model.clips[clip].name.len())
    };
    let mut clips: BTreeMap<_, _> = CLIP_WORDS
        .iter()
        .filter_map(|(state, stems)| Some((*state, stems.iter().find_map(named)?)))
        .collect();
    if let Some(any) = clips.get(&State::Idle).copied().or(moving().next()) {
        for state in State::ALL.into_iter().filter(|state| state.is_intent()) {
            clips.entry(state).or_insert(any);
        }
    }
    clips
}
