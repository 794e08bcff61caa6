//! Any name can be changed without changing the game.

use std::collections::BTreeMap;

use ozforge_core::check::Report;
use ozforge_core::index::Symbol;
use ozforge_core::job::Progress;
use ozforge_core::play::proof;
use ozforge_core::{FileId, Files, Project, Target, disk, refactor};
use ozforge_tests::{Scratch, rounds};

/// Every file and every path node that has a name.
fn named_targets(files: &Files) -> Vec<Target> {
    let mut targets = Vec::new();
    for (file, document) in files.iter() {
        targets.push(Target::file(file));
        let lines = document
            .world()
            .into_iter()
            .flat_map(|world| world.entries());
        targets.extend(lines.map(|entry| Target::item(file, entry.id)));
    }
    targets.retain(|&target| Symbol::defined_at(files, target).is_some());
    targets
}

/// How many problems of each rule each file has. Ids outlast a rename, where paths and messages do not.
fn problems(report: &Report) -> BTreeMap<(FileId, &'static str), usize> {
    let mut counts = BTreeMap::new();
    for finding in report.all() {
        *counts
            .entry((finding.file, finding.problem.rule.name))
            .or_default() += 1;
    }
    counts
}

/// For each mission in play order: whether it completes, where it breaks off, and how much is out of reach.
fn verdicts(files: &Files) -> Vec<(bool, Option<glam::Vec3>, usize)> {
    let proofs = proof::campaign(files, None, &Progress::default()).unwrap();
    proofs
        .iter()
        .map(|proof| {
            (
                proof.failure.is_none(),
                proof.breaks_off,
                proof.unreached.len(),
            )
        })
        .collect()
}

/// Renames each name in a seeded order, keeping the renames before it. A proof of the whole campaign
/// is slow, so a quick run makes one only at the end, where it sees what any rename broke.
fn rename_everything(mut project: Project) -> usize {
    let mut report = Report::of(project.files());
    let expected_problems = problems(&report);
    let expected_verdicts = verdicts(project.files());
    let mut targets = named_targets(project.files());
    fastrand::Rng::with_seed(12).shuffle(&mut targets);

    for (count, &target) in (1..).zip(&targets) {
        let symbol = Symbol::defined_at(project.files(), target).unwrap();
        let uses = symbol.uses(project.files()).len();
        let new = format!("renamed{count}");
        project
            .edit("Rename", &[], |edit| refactor::rename(edit, &symbol, &new))
            .expect(&symbol.name);

        let renamed = Symbol::defined_at(project.files(), target).unwrap();
        assert_eq!(
            (renamed.name.as_str(), renamed.uses(project.files()).len()),
            (new.as_str(), uses),
            "{symbol:?}"
        );
        report.update(project.files());
        assert_eq!(problems(&report), expected_problems, "{symbol:?}");
        if count == targets.len() || count % rounds(usize::MAX, 10) == 0 {
            assert_eq!(
                verdicts(project.files()),
                expected_verdicts,
                "by {symbol:?}"
            );
        }
    }

    disk::save(&mut project).unwrap();
    let reopened = Report::of(disk::open(project.root()).unwrap().0.files());
    assert_eq!(
        reopened.all().len(),
        expected_problems.values().sum::<usize>()
    );
    targets.len()
}

#[test]
fn renaming_each_name_of_the_starter_game_keeps_its_problems_and_its_verdicts() {
    let scratch = Scratch::starter();
    assert!(rename_everything(disk::open(&scratch.root()).unwrap().0) > 50);
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn renaming_each_name_of_the_real_game_keeps_its_problems_and_its_verdicts() {
    let scratch = Scratch::angels95();
    assert!(rename_everything(disk::open(&scratch.root()).unwrap().0) > 80);
}
