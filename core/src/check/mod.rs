//! The problems of a whole project. After an edit, only the files that looked at what changed are
//! checked again.

mod assets;
mod campaign;
mod context;
mod fixes;
pub mod live;
pub(crate) mod monster;
mod names;
mod references;
mod world;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use crate::base::{FileId, FilePath, Refusal, Target, job};
use crate::format::Document;
use crate::format::settings::Settings;
use crate::project::{Edit, Files};
use crate::schema::{DefType, Problem, Rule, Severity, rules};
use campaign::{chain, hierarchy, missions, objectives};
use context::{Context, Dependency};
use world::{contents, space, spawns};

/// A problem, and where in the project it is.
#[derive(Clone, Debug)]
pub struct Finding {
    pub file: FileId,
    /// Counted from 1.
    pub line: usize,
    pub problem: Problem,
}

impl Finding {
    fn new(file: FileId, document: &Document, problem: Problem) -> Arc<Self> {
        Arc::new(Self {
            file,
            line: document.lines().line_of(problem.span.start),
            problem,
        })
    }

    pub fn target(&self) -> Target {
        Target {
            file: self.file,
            item: self.problem.item,
        }
    }
}

/// The rules that need the rest of the project, each group in a file with its fixes.
const PROJECT_RULES: [fn(&mut Context<'_>); 7] = [
    names::check,
    references::check,
    hierarchy::check,
    missions::check,
    objectives::check,
    spawns::check,
    assets::check,
];

struct Checked {
    document: Arc<Document>,
    findings: Vec<Arc<Finding>>,
    dependencies: Vec<Dependency>,
    links: Option<chain::Links>,
}

fn check_world_contents(context: &mut Context<'_>) {
    if let Some(world) = context.document.world() {
        contents::check(context, world);
    }
}

fn check_world_space(context: &mut Context<'_>) {
    if let Some(world) = context.document.world() {
        space::check(context, world);
    }
}

fn check_text(context: &mut Context<'_>) {
    context
        .document
        .problems()
        .into_iter()
        .for_each(|problem| context.report(problem));
}

fn check_monster(context: &mut Context<'_>) {
    let document = context.document;
    let Some(file) = document.monster() else {
        return;
    };
    // Asking for the model notes that the monster depends on it.
    if let Some(model) = file
        .monster()
        .and_then(|monster| monster.model_file(context.catalogue(), document))
    {
        context.asset(model);
    }
    file.shortcomings(context.catalogue(), document)
        .into_iter()
        .for_each(|problem| context.report(problem));
}

/// A rule that panics costs its own findings and no others.
fn run_rule(context: &mut Context<'_>, rule: fn(&mut Context<'_>)) {
    if let Err(fault) = job::contain(|| rule(context)) {
        context.report(Problem::new(&rules::CHECK_FAILED, 0..0, fault.0));
    }
}

fn check_file(files: &Files, file: FileId, document: &Arc<Document>, waits: bool) -> Checked {
    let mut context = Context::new(files, file, document, waits);
    run_rule(&mut context, check_text);
    run_rule(&mut context, check_monster);
    // A loose file has no project to be held against.
    if context.is_in_project() && document.is_text() {
        PROJECT_RULES
            .into_iter()
            .for_each(|rule| run_rule(&mut context, rule));
    }
    run_rule(&mut context, check_world_contents);
    run_rule(&mut context, check_world_space);

    let links = job::contain(|| chain::Links::of(&context)).unwrap_or_default();
    let (problems, dependencies) = context.finish();
    let findings = problems
        .into_iter()
        .map(|problem| Finding::new(file, document, problem))
        .collect();
    Checked {
        document: document.clone(),
        findings,
        dependencies,
        links,
    }
}

#[derive(Default)]
pub struct Report {
    /// The revision and the load count of the files.
    revision: (u64, u64),
    leaves_assets: bool,
    settings: Settings,
    /// By file id.
    checked: Vec<Option<Checked>>,
    all: Vec<Arc<Finding>>,
    /// Which part of `all` each file has.
    ranges: BTreeMap<FileId, std::ops::Range<usize>>,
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
        let mut report = Self {
            leaves_assets: true,
            ..Self::default()
        };
        report.update(files);
        report
    }

    /// Changes whenever the findings may have.
    pub fn revision(&self) -> (u64, u64) {
        self.revision
    }

    pub fn update(&mut self, files: &Files) {
        let now = (
            files.revision(),
            if self.leaves_assets {
                files.load_count()
            } else {
                0
            },
        );
        let before = std::mem::replace(&mut self.revision, now);
        if before == now {
            return;
        }
        let settings = files.settings();
        if (self.settings.player, self.settings.units_per_metre)
            != (settings.player, settings.units_per_metre)
        {
            (self.checked, self.settings) = (Vec::new(), settings.clone());
        }
        let stale = self.take_stale(files, before.1 != now.1);
        let check = |&file: &FileId| {
            Some((
                file,
                check_file(files, file, files.get(file)?, !self.leaves_assets),
            ))
        };
        // Handing a few files to other threads costs more than checking them.
        let least = if stale.len() < 32 {
            stale.len().max(1)
        } else {
            1
        };
        let fresh: Vec<_> = stale
            .par_iter()
            .with_min_len(least)
            .filter_map(check)
            .collect();
        fresh
            .into_iter()
            .for_each(|(file, checked)| self.checked[file.0] = Some(checked));
        self.gather(files);
    }

    /// Forgets, and returns, the files that changed and those that depend on them.
    fn take_stale(&mut self, files: &Files, has_decoded: bool) -> Vec<FileId> {
        let (mut changed, is_first) = (Vec::new(), self.checked.is_empty());
        self.checked.resize_with(files.id_count(), || None);
        for (index, checked) in self.checked.iter_mut().enumerate().filter(|_| !is_first) {
            let (old, new) = (
                checked.as_ref().map(|checked| &checked.document),
                files.get(FileId(index)),
            );
            if old.map(Arc::as_ptr) != new.map(Arc::as_ptr) {
                changed.extend(Dependency::touched_by(
                    old.map(AsRef::as_ref),
                    new.map(AsRef::as_ref),
                ));
                *checked = None;
            }
        }
        changed.extend(has_decoded.then(Dependency::on_decoding));
        changed.sort_unstable();
        let is_touched = |checked: &mut Checked| {
            checked
                .dependencies
                .iter()
                .any(|dependency| changed.binary_search(dependency).is_ok())
        };
        (self.checked.iter_mut().enumerate())
            .filter_map(|(index, checked)| {
                checked.take_if(is_touched);
                (checked.is_none() && files.get(FileId(index)).is_some()).then_some(FileId(index))
            })
            .collect()
    }

    fn gather(&mut self, files: &Files) {
        let links = |file: FileId| self.checked.get(file.0)?.as_ref()?.links.as_ref();
        let of_chain = job::contain(|| chain::check(files, links)).unwrap_or_else(|fault| {
            let first_mission = files.index().defs_of(DefType::Mission).next();
            Vec::from_iter(
                first_mission
                    .map(|(_, file)| (file, Problem::new(&rules::CHECK_FAILED, 0..0, fault.0))),
            )
        });
        let of_chain = of_chain
            .into_iter()
            .filter_map(|(file, problem)| Some(Finding::new(file, files.get(file)?, problem)));
        let settings = files.settings();
        let own = self
            .checked
            .iter()
            .flatten()
            .flat_map(|checked| checked.findings.iter().cloned());
        let mut by_path: BTreeMap<&FilePath, Vec<Arc<Finding>>> = BTreeMap::new();
        for finding in own
            .chain(of_chain)
            .filter(|finding| !settings.silences(finding.problem.rule))
        {
            files.get(finding.file).into_iter().for_each(|document| {
                by_path
                    .entry(document.path())
                    .or_default()
                    .push(finding.clone())
            });
        }
        (self.all, self.ranges, self.counts) = Default::default();
        for mut findings in by_path.into_values() {
            findings.sort_by_key(|finding| finding.problem.span.start);
            findings
                .iter()
                .for_each(|finding| self.counts[finding.problem.rule.severity as usize] += 1);
            self.ranges.insert(
                findings[0].file,
                self.all.len()..self.all.len() + findings.len(),
            );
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

    pub fn count(&self, severity: Severity) -> usize {
        self.counts[severity as usize]
    }
}

/// Applies the fix of every problem of one rule.
///
/// A fix holds only for the text that it was found in, so each round mends one problem in each
/// file that no earlier fix of the round has touched, and then checks again.
pub fn fix_all(edit: &mut Edit<'_>, rule: &Rule) -> Result<(), Refusal> {
    let mut report = Report::default();
    let mut left = usize::MAX;
    loop {
        report.update(edit);
        let mut fixable: Vec<_> = report
            .all()
            .iter()
            .filter(|finding| finding.problem.rule == rule && finding.problem.fix.is_some())
            .collect();
        // Fixes that make no headway would otherwise go round for ever.
        if fixable.is_empty() || fixable.len() >= std::mem::replace(&mut left, fixable.len()) {
            return Ok(());
        }
        fixable.sort_by_key(|finding| Reverse(finding.problem.span.start));
        let revision_of =
            |edit: &Edit<'_>, file| edit.get(file).map(|document| document.revision());
        let found_in: BTreeSet<_> = fixable
            .iter()
            .map(|finding| revision_of(edit, finding.file))
            .collect();
        for finding in fixable {
            if let Some(fix) = finding
                .problem
                .fix
                .as_ref()
                .filter(|_| found_in.contains(&revision_of(edit, finding.file)))
            {
                fix.apply(edit, finding.file)?;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_that_panics_becomes_a_problem_and_the_next_still_runs() {
        let project = crate::Project::in_memory([("World.ozone", "nonsense\n")]).unwrap();
        let (file, document) = project.files().iter().next().unwrap();
        let mut context = Context::new(project.files(), file, document, false);

        run_rule(&mut context, |_| panic!("out of {}", "range"));
        run_rule(&mut context, check_text);

        let problems = context.finish().0;
        assert_eq!(
            problems.iter().map(|it| it.rule.name).collect::<Vec<_>>(),
            ["check-failed", "unknown-keyword"]
        );
        assert!(problems[0].message.ends_with("out of range"));
    }
}
