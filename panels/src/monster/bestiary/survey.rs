//! Has each monster fight and be checked in the background, and again whenever it or the player changes.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ozforge_core::budget::Meter;
use ozforge_core::index::Namespace;
use ozforge_core::job::{self, Job, Progress};
use ozforge_core::monster::arena::{Record, Spar, Weapon};
use ozforge_core::monster::{Conformance, Monster, Verdict};
use ozforge_core::settings::{Player, Sparring};
use ozforge_core::{FileId, Files, Refusal};

use crate::{View, loader};

pub(super) struct Findings {
    pub record: Record,
    pub meters: Vec<Meter>,
    pub verdict: Verdict,
}

#[derive(Clone)]
pub(super) struct Row {
    pub file: FileId,
    pub name: String,
    pub monster: Arc<Monster>,
    /// `None` until its first bouts are over.
    pub findings: Option<Result<Arc<Findings>, Refusal>>,
    /// Whether they are of an earlier monster or player.
    pub is_stale: bool,
}

impl Row {
    pub fn found(&self) -> Option<&Findings> {
        self.findings.as_ref()?.as_deref().ok()
    }
}

/// All that the bouts depend on, besides the monster.
#[derive(Clone, Copy, PartialEq)]
struct Terms {
    units_per_metre: f32,
    player: Player,
    dummy: Sparring,
    weapon: Weapon,
    bouts: usize,
}

/// The revisions of a monster's file and of its models.
type Revisions = Vec<u64>;

struct Entry {
    of: (Revisions, Terms),
    findings: Result<Arc<Findings>, Refusal>,
}

#[derive(Default)]
pub(super) struct Survey {
    entries: HashMap<FileId, Entry>,
    stale: HashSet<FileId>,
    /// The project's revision and the terms for which `stale` was worked out.
    compared_with: Option<(u64, Terms)>,
    job: Option<Job<(FileId, Entry)>>,
    /// What the job is about.
    asked: Option<(FileId, (Revisions, Terms))>,
}

fn revisions(files: &Files, file: FileId) -> Option<Revisions> {
    let document = files.get(file)?;
    let models = document.monster()?.monster()?.model_files(files, document);
    let all = std::iter::once(file).chain(models);
    Some(
        all.filter_map(|it| Some(files.get(it)?.revision()))
            .collect(),
    )
}

fn examine(
    files: &Files,
    file: FileId,
    terms: Terms,
    progress: &Progress,
) -> Result<Arc<Findings>, Refusal> {
    let rig = crate::monster::rig_in(files, file)
        .ok_or_else(|| Refusal("the file does not parse".to_owned()))?;
    if let Some(failure) = rig.monster().model_failure() {
        return Err(failure.clone());
    }
    let spar = Spar::new(&rig, files.settings(), terms.weapon);
    Ok(Arc::new(Findings {
        record: spar.run(terms.bouts, 0, progress)?,
        meters: rig
            .lods()
            .meters(&rig.monster().definition.budgets)
            .to_vec(),
        verdict: Conformance::of(&rig).verdict,
    }))
}

impl Survey {
    pub fn follow(&mut self, ctx: &egui::Context, view: &View<'_>, bouts: usize) {
        if let Some((file, entry)) = loader::finish_job(ctx, &mut self.job) {
            self.entries.insert(file, entry);
            self.compared_with = None;
        }
        let settings = view.files.settings();
        let terms = Terms {
            units_per_metre: settings.units_per_metre,
            player: settings.player,
            dummy: settings.dummy,
            weapon: Weapon::of(view.files, view.state.sparring.weapon),
            bouts,
        };
        let now = Some((view.files.revision(), terms));
        if self.compared_with != now {
            self.compared_with = now;
            self.examine_next(ctx, view, terms);
        }
        if self.job.is_some() {
            loader::note_waiting(ctx);
        }
    }

    /// Starts on the first stale monster by name, unless a job is under way for one.
    fn examine_next(&mut self, ctx: &egui::Context, view: &View<'_>, terms: Terms) {
        let monsters = view.files.index().all(Namespace::Monster);
        let stale: Vec<_> = monsters
            .filter_map(|(_, it)| Some((it.file, (revisions(view.files, it.file)?, terms))))
            .filter(|(file, now)| self.entries.get(file).is_none_or(|entry| entry.of != *now))
            .collect();
        self.stale = stale.iter().map(|(file, _)| *file).collect();

        if self
            .asked
            .as_ref()
            .is_none_or(|asked| !stale.contains(asked))
        {
            self.asked = stale.into_iter().next();
            self.job = self.asked.clone().map(|(file, of)| {
                let files = view.files.clone();
                loader::job(ctx, move |progress| {
                    let findings =
                        job::contain(|| examine(&files, file, terms, progress)).flatten();
                    (file, Entry { of, findings })
                })
            });
        }
    }

    /// How many monsters have no findings that are up to date.
    pub fn waiting(&self) -> usize {
        self.stale.len()
    }

    pub fn rows(&self, view: &View<'_>) -> Vec<Row> {
        let monsters = view.files.index().all(Namespace::Monster);
        let rows = monsters.filter_map(|(name, definition)| {
            let file = definition.file;
            let previewed = view.state.preview.as_ref().and_then(|it| it.monster(file));
            Some(Row {
                file,
                name: name.to_owned(),
                monster: previewed
                    .or(view.files.get(file)?.monster()?.monster())?
                    .clone(),
                findings: self.entries.get(&file).map(|it| it.findings.clone()),
                is_stale: self.stale.contains(&file),
            })
        });
        rows.collect()
    }
}
