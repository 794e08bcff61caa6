//! Keeps the findings of a whole project up to date.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::campaign::chain;
use super::context::Dependency;
use super::file::{Checked, RULES_A_FILE, check_file};
use super::{Finding, known};
use crate::base::job::{self, Progress};
use crate::base::{FileId, FilePath, Refusal};
use crate::format::ozone::{Memory, World};
use crate::format::settings::{Settings, SilencedProblem};
use crate::project::Files;
use crate::schema::{DefType, Problem, Severity, rules};

/// Handing fewer files than this to other threads costs more than checking them.
const MIN_FILES_FOR_THREADS: usize = 32;

#[derive(Clone, Default)]
pub struct Report {
    files_revision: u64,
    /// How many assets had been decoded at the last update. It stays 0 if the report decodes them itself.
    load_count: u64,
    leaves_assets: bool,
    settings: Settings,
    silenced_problems: Vec<SilencedProblem>,
    /// By file id.
    checked: Vec<Option<Arc<Checked>>>,
    /// What lets the next check of a world look only at what has changed.
    memories: BTreeMap<FileId, Memory>,
    all: Vec<Arc<Finding>>,
    /// Which part of `all` each file has.
    ranges: BTreeMap<FileId, Range<usize>>,
    /// By severity.
    counts: [usize; 3],
}

impl Report {
    pub fn of(files: &Files) -> Self {
        let mut report = Self::default();
        report.update(files);
        report
    }

    /// One that decodes no picture or model of a world, but takes in those that others have decoded.
    pub fn quick(files: &Files) -> Self {
        let mut report = Self::pending();
        report.update(files);
        report
    }

    /// A [`Self::quick`] one that has checked nothing yet.
    pub fn pending() -> Self {
        Self {
            leaves_assets: true,
            ..Self::default()
        }
    }

    /// Whether it was made from these very files.
    pub fn is_of(&self, files: &Files) -> bool {
        self.files_revision == files.revision()
    }

    /// Whether an update would change nothing.
    pub fn is_current(&self, files: &Files) -> bool {
        self.is_of(files) && self.load_count == self.load_count_of(files)
    }

    fn load_count_of(&self, files: &Files) -> u64 {
        if self.leaves_assets {
            files.load_count()
        } else {
            0
        }
    }

    /// Changes whenever the findings may have.
    pub fn revision(&self) -> (u64, u64) {
        (self.files_revision, self.load_count)
    }

    pub fn update(&mut self, files: &Files) {
        // Only cancelling refuses, and nothing cancels this one.
        _ = self.follow(files, &Progress::default());
    }

    /// An updated copy, for a job that may be cancelled.
    pub fn updated(&self, files: &Files, progress: &Progress) -> Result<Self, Refusal> {
        let mut report = self.clone();
        report.follow(files, progress)?;
        Ok(report)
    }

    fn follow(&mut self, files: &Files, progress: &Progress) -> Result<(), Refusal> {
        if self.is_current(files) {
            return Ok(());
        }
        let load_count = self.load_count_of(files);
        let has_new_assets = load_count != self.load_count;
        self.files_revision = files.revision();
        self.load_count = load_count;

        // Any rule may depend on these two, so a change to them checks everything again.
        let settings = files.settings();
        if settings.player != self.settings.player
            || settings.units_per_metre != self.settings.units_per_metre
        {
            self.checked.clear();
            self.memories.clear();
            self.settings = settings.clone();
        }

        self.forget_stale(files, has_new_assets);
        self.check_unchecked(files, progress)?;
        self.gather(files);
        Ok(())
    }

    /// Forgets the results of the files that changed, and of those that depend on them.
    fn forget_stale(&mut self, files: &Files, has_new_assets: bool) {
        let has_no_results = self.checked.is_empty();
        self.checked.resize_with(files.id_count(), || None);
        if has_no_results {
            return;
        }

        let mut changed = Vec::new();
        for (index, checked) in self.checked.iter_mut().enumerate() {
            let old = checked.as_ref().map(|checked| &checked.document);
            let new = files.get(FileId(index));
            if old.map(Arc::as_ptr) != new.map(Arc::as_ptr) {
                changed.extend(Dependency::touched_by(
                    old.map(AsRef::as_ref),
                    new.map(AsRef::as_ref),
                ));
                *checked = None;
            }
        }
        if has_new_assets {
            changed.push(Dependency::on_decoding());
        }
        changed.sort_unstable();

        let has_changed = |dependency: &Dependency| changed.binary_search(dependency).is_ok();
        for checked in &mut self.checked {
            checked.take_if(|checked| checked.dependencies.iter().any(has_changed));
        }
    }

    fn check_unchecked(&mut self, files: &Files, progress: &Progress) -> Result<(), Refusal> {
        let unchecked: Vec<_> = (0..self.checked.len())
            .filter(|&index| self.checked[index].is_none())
            .filter_map(|index| Some((FileId(index), files.get(FileId(index))?)))
            .collect();
        self.memories.retain(|&file, _| files.get(file).is_some());
        for (file, document) in &unchecked {
            if document.world().is_some_and(World::is_worth_remembering) {
                self.memories.entry(*file).or_default();
            }
        }

        let files_per_thread = if unchecked.len() < MIN_FILES_FOR_THREADS {
            MIN_FILES_FOR_THREADS
        } else {
            1
        };

        let rule_count = unchecked.len() * RULES_A_FILE;
        let rules_run = AtomicUsize::new(0);
        let note_rule = || progress.reach(rules_run.fetch_add(1, Ordering::Relaxed), rule_count);
        let check = |(file, document)| {
            let memory = self.memories.get(&file);
            let checked = check_file(
                files,
                file,
                document,
                memory,
                !self.leaves_assets,
                note_rule,
            )?;
            Ok((file, checked))
        };
        let results: Result<Vec<_>, Refusal> = unchecked
            .into_par_iter()
            .with_min_len(files_per_thread)
            .map(check)
            .collect();

        for (file, checked) in results? {
            self.checked[file.0] = Some(Arc::new(checked));
        }
        Ok(())
    }

    /// The problems of the `next` chain, which belongs to no one file.
    fn check_chain(&self, files: &Files) -> Vec<Arc<Finding>> {
        let links = |file: FileId| self.checked.get(file.0)?.as_ref()?.links.as_ref();
        let problems = job::contain(|| chain::check(files, links)).unwrap_or_else(|fault| {
            let problem = Problem::new(&rules::CHECK_FAILED, 0..0, fault.0);
            match files.index().defs_of(DefType::Mission).next() {
                Some((_, first_mission)) => vec![(first_mission, problem)],
                None => Vec::new(),
            }
        });
        problems
            .into_iter()
            .filter_map(|(file, problem)| Some(Finding::new(file, files.get(file)?, problem)))
            .collect()
    }

    /// Sorts and counts the findings that are not silenced.
    fn gather(&mut self, files: &Files) {
        let of_chain = self.check_chain(files);
        let of_files = self
            .checked
            .iter()
            .flatten()
            .flat_map(|checked| &checked.findings);
        let settings = files.settings();

        let mut by_path: BTreeMap<&FilePath, Vec<Arc<Finding>>> = BTreeMap::new();
        for finding in of_files.chain(&of_chain) {
            if !settings.silences(finding.problem.rule)
                && let Some(document) = files.get(finding.file)
            {
                by_path
                    .entry(document.path())
                    .or_default()
                    .push(finding.clone());
            }
        }

        self.silenced_problems
            .clone_from(&settings.silenced_problems);
        let mut silenced: BTreeMap<&str, Vec<&SilencedProblem>> = BTreeMap::new();
        for problem in &settings.silenced_problems {
            silenced.entry(&problem.file).or_default().push(problem);
        }

        self.all.clear();
        self.ranges.clear();
        self.counts = [0; 3];
        for (path, mut findings) in by_path {
            findings.sort_by_key(|finding| finding.problem.span.start);
            let file = findings[0].file;
            if let (Some(silenced), Some(document)) = (silenced.get(path.as_str()), files.get(file))
            {
                known::drop_silenced(&mut findings, document, silenced);
            }
            for finding in &findings {
                self.counts[finding.problem.rule.severity as usize] += 1;
            }
            let start = self.all.len();
            self.ranges.insert(file, start..start + findings.len());
            self.all.append(&mut findings);
        }
    }

    /// In order of path, then of place in the file.
    pub fn all(&self) -> &[Arc<Finding>] {
        &self.all
    }

    pub fn in_file(&self, file: FileId) -> &[Arc<Finding>] {
        self.ranges
            .get(&file)
            .map_or(&[], |range| &self.all[range.clone()])
    }

    /// What to add to the settings so that this one of its findings is no longer reported.
    pub fn to_silence(&self, finding: &Finding) -> Option<SilencedProblem> {
        let checked = self.checked.get(finding.file.0)?.as_ref()?;
        Some(finding.as_silenced(&checked.document))
    }

    /// Those that the settings had when it was made.
    pub fn silenced_problems(&self) -> &[SilencedProblem] {
        &self.silenced_problems
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.counts[severity as usize]
    }
}
