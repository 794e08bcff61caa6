//! Edits, undo, saves and other programs' changes to text, assets, links and folders, in any order.
//!
//! Everything that anyone writes is a mark that stands nowhere else, so it can be looked for afterwards.
#![cfg(unix)]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use ozforge_core::index::{Namespace, Symbol};
use ozforge_core::merge::Side;
use ozforge_core::text::Splice;
use ozforge_core::{Direction, FileId, FilePath, Project, Target, disk, outside, refactor};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};
use walkdir::WalkDir;

const WORLDS: [&str; 3] = ["Pit", "Well", "Cave"];
const TEXTS: [&str; 3] = ["GameData/a.cfg", "GameData/b.cfg", "GameData/Deep/c.cfg"];

#[derive(Clone, Debug)]
enum Step {
    AddLine {
        file: Index,
        line: Index,
    },
    Create(&'static str),
    Move(Index, &'static str),
    Delete(Index),
    RenameWorld(Index, &'static str),
    DeleteWorld(Index),
    /// With the side that wins if it is asked.
    History(Direction, Side),
    Save(Side),
    Reload(Side),
    Outside(Outside),
}

#[derive(Clone, Debug)]
enum Outside {
    AddLine {
        file: Index,
        line: Index,
    },
    CreateText(&'static str),
    WriteAsset(&'static str),
    Remove(Index),
    Link(&'static str),
    RemoveWorld(&'static str),
    MoveWorld(&'static str, &'static str),
    /// Puts a copy in the place of `GameData`.
    ReplaceFolder,
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let side = || select(&[Side::Mine, Side::Theirs][..]);
    let world = || select(&WORLDS[..]);
    let text = || select(&TEXTS[..]);
    let outside = prop_oneof![
        6 => any::<[Index; 2]>().prop_map(|[file, line]| Outside::AddLine { file, line }),
        2 => text().prop_map(Outside::CreateText),
        3 => world().prop_map(Outside::WriteAsset),
        3 => any::<Index>().prop_map(Outside::Remove),
        1 => world().prop_map(Outside::Link),
        1 => world().prop_map(Outside::RemoveWorld),
        1 => (world(), world()).prop_map(|(from, to)| Outside::MoveWorld(from, to)),
        1 => Just(Outside::ReplaceFolder),
    ];
    let step = prop_oneof![
        6 => any::<[Index; 2]>().prop_map(|[file, line]| Step::AddLine { file, line }),
        1 => text().prop_map(Step::Create),
        1 => (any::<Index>(), text()).prop_map(|(file, path)| Step::Move(file, path)),
        1 => any::<Index>().prop_map(Step::Delete),
        2 => (any::<Index>(), world()).prop_map(|(world, name)| Step::RenameWorld(world, name)),
        1 => any::<Index>().prop_map(Step::DeleteWorld),
        5 => side().prop_map(|side| Step::History(Direction::Undo, side)),
        2 => side().prop_map(|side| Step::History(Direction::Redo, side)),
        4 => side().prop_map(Step::Save),
        3 => side().prop_map(Step::Reload),
        8 => outside.prop_map(Step::Outside),
    ];
    prop::collection::vec(step, 1..40)
}

/// How often the paths that matter were taken, over all cases.
#[derive(Debug, Default)]
struct Tally {
    edits: usize,
    steps_taken: usize,
    clashes: usize,
    conflicts: usize,
    files_saved: usize,
}

struct Run<'a> {
    folder: tempfile::TempDir,
    project: Project,
    marks: usize,
    /// Their marks that have left the editor once, by the user's own deletion or answer, or by their own hand.
    given_up: BTreeSet<String>,
    /// Our marks that have been on the disk, where another program is free to remove them.
    ever_saved: BTreeSet<String>,
    tally: &'a mut Tally,
}

fn pick<T: Clone>(index: Index, all: &[T]) -> Option<T> {
    (!all.is_empty()).then(|| index.get(all).clone())
}

fn with_line(bytes: &[u8], line: Index, mark: &str) -> Splice {
    let starts: Vec<usize> = std::iter::once(0)
        .chain(bytes.find_iter("\n").map(|end| end + 1))
        .collect();
    Splice::insert(*line.get(&starts), mark)
}

/// The marks that start with `author` among these bytes.
fn marks_in<'a>(texts: impl Iterator<Item = &'a [u8]>, author: &str) -> BTreeSet<String> {
    let lines = texts
        .flat_map(|text| text.lines())
        .map(|line| line.to_str_lossy().into_owned());
    lines
        .filter(|line| line.starts_with(&format!("# {author}")))
        .collect()
}

/// Every file under a folder, through links, by its path from there.
fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = WalkDir::new(folder)
        .follow_links(true)
        .into_iter()
        .map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    let name = |path: &Path| {
        path.strip_prefix(folder)
            .unwrap()
            .to_str()
            .unwrap()
            .to_owned()
    };
    files
        .map(|file| (name(file.path()), fs::read(file.path()).unwrap()))
        .collect()
}

fn write(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

impl<'a> Run<'a> {
    fn new(tally: &'a mut Tally) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        for path in [
            TEXTS[0],
            "GameData/Worlds/Pit/World.ozone",
            "GameData/Worlds/Cave/World.ozone",
        ] {
            write(&root.join(path), "# one\n# two\n# three\n# four\n");
        }
        write(&root.join("GameData/Worlds/Pit/own.png"), "own");
        write(&root.join("art/shared.png"), "shared");
        symlink("../../../art", root.join("GameData/Worlds/Pit/oztex")).unwrap();
        Self {
            project: disk::open(root).unwrap().0,
            folder,
            marks: 0,
            given_up: BTreeSet::new(),
            ever_saved: BTreeSet::new(),
            tally,
        }
    }

    fn mark(&mut self, author: &str) -> String {
        self.marks += 1;
        format!("# {author} {}\n", self.marks)
    }

    fn on_disk(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    fn marks_here(&self, author: &str) -> BTreeSet<String> {
        marks_in(
            self.project
                .files()
                .iter()
                .map(|(_, document)| document.bytes()),
            author,
        )
    }

    fn their_marks_on_disk(&self) -> BTreeSet<String> {
        marks_in(
            contents(&self.on_disk("GameData"))
                .values()
                .map(Vec::as_slice),
            "theirs",
        )
    }

    fn take(&mut self, step: &Step) {
        match step {
            Step::History(direction, side) => self.undo_or_redo(*direction, *side),
            Step::Save(side) => self.save(*side),
            Step::Reload(side) => self.reload(*side),
            Step::Outside(change) => {
                let before = self.their_marks_on_disk();
                self.change_outside(change);
                self.given_up.extend(&before - &self.their_marks_on_disk());
            }
            _ => self.edit(step),
        }
    }

    fn edit(&mut self, step: &Step) {
        let mark = self.mark("mine");
        let files = self.project.files();
        let texts: Vec<FileId> = files
            .iter()
            .filter(|(_, it)| it.is_text())
            .map(|(file, _)| file)
            .collect();
        let pawns: Vec<FileId> = files
            .iter()
            .filter(|(_, it)| it.pawn().is_some())
            .map(|(file, _)| file)
            .collect();
        let worlds = files.index().all(Namespace::World);
        let worlds: Vec<Symbol> = worlds
            .filter_map(|(_, it)| Symbol::defined_at(files, Target::file(it.file)))
            .collect();

        let revision = files.revision();
        let outcome = self.project.edit("Edit", &[], |edit| match *step {
            Step::AddLine { file, line } if let Some(file) = pick(file, &texts) => edit.splice(
                file,
                vec![with_line(edit.require(file)?.bytes(), line, &mark)],
            ),
            Step::Create(path) => edit.create(FilePath::new(path)?, mark.as_bytes()).map(drop),
            Step::Move(file, path) if let Some(file) = pick(file, &pawns) => {
                edit.move_file(file, FilePath::new(path)?)
            }
            Step::Delete(file) if let Some(file) = pick(file, &pawns) => edit.delete(file),
            Step::RenameWorld(world, name) if let Some(world) = pick(world, &worlds) => {
                refactor::rename(edit, &world, name)
            }
            Step::DeleteWorld(world) if let Some(world) = pick(world, &worlds) => {
                refactor::delete(edit, &world, false)
            }
            _ => Ok(()),
        });
        self.tally.edits +=
            usize::from(outcome.is_ok() && self.project.files().revision() != revision);
    }

    fn undo_or_redo(&mut self, direction: Direction, side: Side) {
        let state = |run: &Self| -> Vec<(FilePath, Vec<u8>)> {
            run.project
                .files()
                .iter()
                .map(|(_, it)| (it.path().clone(), it.bytes().to_vec()))
                .collect()
        };
        let before = state(self);
        let theirs = self.marks_here("theirs");

        match self.project.undo_or_redo(direction, None) {
            Ok(selection) => self.tally.steps_taken += usize::from(selection.is_some()),
            Err(clash) => {
                assert!(!clash.paths.is_empty());
                assert_eq!(state(self), before, "a step that asks must change nothing");
                self.tally.clashes += 1;
                self.project
                    .undo_or_redo(direction, Some(side))
                    .unwrap()
                    .unwrap();
                if side == Side::Mine {
                    return;
                }
            }
        }
        let lost = &(&theirs - &self.marks_here("theirs")) - &self.given_up;
        assert!(lost.is_empty(), "{lost:?} were reverted unasked");
    }

    fn reload(&mut self, side: Side) {
        let never_on_disk = &(&self.marks_here("mine") - &self.ever_saved);
        let everything = [self.folder.path().to_owned()];
        let mut conflicts = outside::reload(&mut self.project, &everything, &[]).conflicts;
        let lost = never_on_disk - &self.marks_here("mine");
        assert!(lost.is_empty(), "a reload dropped the unsaved {lost:?}");

        // As in the window, the answers to one round of questions are followed by another look.
        for _ in 0..3 {
            for conflict in conflicts {
                self.tally.conflicts += 1;
                if side == Side::Mine {
                    let theirs =
                        fs::read(self.on_disk(conflict.path().as_str())).unwrap_or_default();
                    self.given_up
                        .extend(marks_in([&theirs[..]].into_iter(), "theirs"));
                }
                _ = conflict.resolve(&mut self.project, side, &[]);
            }
            conflicts = outside::reload(&mut self.project, &everything, &[]).conflicts;
        }
        assert!(
            conflicts.is_empty(),
            "{} is asked about for ever",
            conflicts[0].path()
        );
    }

    fn save(&mut self, side: Side) {
        self.reload(side);
        let shared = contents(&self.on_disk("art"));
        let expected: BTreeMap<String, Option<Vec<u8>>> = self
            .project
            .files()
            .iter()
            .map(|(_, it)| {
                (
                    it.path().as_str()["GameData/".len()..].to_owned(),
                    it.is_text().then(|| it.bytes().to_vec()),
                )
            })
            .collect();

        self.tally.files_saved += disk::save(&mut self.project).unwrap();

        assert_eq!(self.project.files().unsaved().len(), 0);
        assert_eq!(
            contents(&self.on_disk("art")),
            shared,
            "the shared folder was touched"
        );
        let on_disk = contents(&self.on_disk("GameData"));
        // A link brings whatever its folder holds by now, so what lies behind one is left to the next reload.
        let is_own = |path: &&String| !path.contains("/oztex/");
        assert_eq!(
            Vec::from_iter(on_disk.keys().filter(is_own)),
            Vec::from_iter(expected.keys().filter(is_own))
        );
        for (path, bytes) in &expected {
            assert!(
                bytes.as_ref().is_none_or(|bytes| *bytes == on_disk[path]),
                "{path} differs on the disk"
            );
        }
        self.ever_saved.extend(self.marks_here("mine"));
    }

    fn change_outside(&mut self, change: &Outside) {
        let mark = self.mark("theirs");
        let game_data = self.on_disk("GameData");
        let world = |name: &str| game_data.join("Worlds").join(name);
        let entries = WalkDir::new(&game_data)
            .sort_by_file_name()
            .into_iter()
            .map(Result::unwrap);
        let paths: Vec<PathBuf> = entries
            .filter(|it| !it.file_type().is_dir())
            .map(|it| it.into_path())
            .collect();
        let is_text = |path: &&PathBuf| {
            path.extension()
                .is_some_and(|it| it == "cfg" || it == "ozone")
        };
        let texts: Vec<&PathBuf> = paths.iter().filter(is_text).collect();

        match *change {
            Outside::AddLine { file, line } if let Some(path) = pick(file, &texts) => {
                let mut bytes = fs::read(path).unwrap();
                let Splice { span, bytes: added } = with_line(&bytes, line, &mark);
                bytes.splice(span, added);
                write(path, bytes);
            }
            Outside::CreateText(path) => write(&self.on_disk(path), mark),
            // Of a length of its own, since two writes may fall within one tick of the disk's clock.
            Outside::WriteAsset(name) => {
                write(&world(name).join("own.png"), "x".repeat(10 + self.marks))
            }
            Outside::Remove(file) if let Some(path) = pick(file, &paths) => {
                fs::remove_file(path).unwrap()
            }
            Outside::Link(name) => _ = symlink("../../../art", world(name).join("oztex")),
            Outside::RemoveWorld(name) => _ = fs::remove_dir_all(world(name)),
            Outside::MoveWorld(from, to) => _ = fs::rename(world(from), world(to)),
            Outside::ReplaceFolder => {
                let old = self.on_disk(&format!("old{}", self.marks));
                fs::rename(&game_data, &old).unwrap();
                assert!(
                    std::process::Command::new("cp")
                        .arg("-RP")
                        .args([&old, &game_data])
                        .status()
                        .unwrap()
                        .success()
                );
            }
            Outside::AddLine { .. } | Outside::Remove(_) => {}
        }
    }
}

#[test]
fn no_order_of_edits_saves_and_outside_changes_loses_work_or_blocks_a_save() {
    crate::panics::forbid_product_panics();
    let cases = if std::env::var_os("OZFORGE_THOROUGH").is_some() {
        10_000
    } else {
        300
    };
    let config = ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(12),
        failure_persistence: None,
        ..Default::default()
    };
    let tally = std::cell::RefCell::new(Tally::default());

    let outcome = TestRunner::new(config).run(&steps(), |steps| {
        let mut tally = tally.borrow_mut();
        let mut run = Run::new(&mut tally);
        for step in steps.iter().chain([&Step::Save(Side::Mine)]) {
            let before = run.marks_here("theirs");
            run.take(step);
            let removed = &before - &run.marks_here("theirs");
            run.given_up.extend(removed);
        }

        run.reload(Side::Mine);
        let paths = |project: &Project| {
            project
                .files()
                .iter()
                .map(|(_, it)| it.path().clone())
                .collect::<Vec<_>>()
        };
        assert_eq!(
            paths(&run.project),
            paths(&disk::open(run.folder.path()).unwrap().0)
        );
        Ok(())
    });

    outcome.unwrap();
    let Tally {
        edits,
        steps_taken,
        clashes,
        conflicts,
        files_saved,
    } = tally.into_inner();
    println!(
        "{edits} edits, {steps_taken} steps, {clashes} clashes, {conflicts} conflicts, {files_saved} files saved"
    );
    assert!(edits > 500 && steps_taken > 200 && clashes > 5 && conflicts > 20 && files_saved > 300);
}
