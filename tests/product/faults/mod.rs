//! Ways in which work was once lost, each with its right result.

mod files;
mod large_assets;
mod limits;
mod monsters;
mod outside;
mod references;
mod typing;

use ozforge_core::index::Symbol;
use ozforge_core::{Edit, FileId, Project, Refusal, Target, disk};
use ozforge_tests::Scratch;
use walkdir::WalkDir;

const WORLD: &str = "GameData/Worlds/Pit/World.ozone";
const IMP: &str = "GameData/Pawn/PawnDefs/Imp.cfg";
const STUMP: &str = "GameData/Monsters/stump.monster.ron";
const STUMP_TEXT: &str =
    include_str!("../../released/b8089ed/project/GameData/Monsters/stump.monster.ron");

fn open(scratch: &Scratch) -> Project {
    disk::open(&scratch.root()).unwrap().0
}

/// Makes one edit of the file at `path`.
fn edit(
    project: &mut Project,
    path: &str,
    build: impl FnOnce(&mut Edit<'_>, FileId) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let file = project.files().find(path).expect(path);
    project
        .edit("Edit", &[], |edit| build(edit, file))
        .map(drop)
}

/// What the file at `path` defines.
fn symbol(project: &Project, path: &str) -> Symbol {
    Symbol::defined_at(
        project.files(),
        Target::file(project.files().find(path).expect(path)),
    )
    .unwrap()
}

/// Every file, link and folder of the project with what it holds, so that nothing left over goes unseen.
fn listing(scratch: &Scratch) -> Vec<(String, Vec<u8>)> {
    let entries = WalkDir::new(scratch.root())
        .sort_by_file_name()
        .into_iter()
        .map(Result::unwrap);
    let describe = |entry: walkdir::DirEntry| {
        let content = match std::fs::read_link(entry.path()) {
            Ok(target) => format!("link to {}", target.display()).into_bytes(),
            Err(_) => std::fs::read(entry.path()).unwrap_or_default(),
        };
        (
            entry
                .path()
                .strip_prefix(scratch.root())
                .unwrap()
                .display()
                .to_string(),
            content,
        )
    };
    entries.map(describe).collect()
}

fn has_recovery_file(scratch: &Scratch) -> bool {
    let mut entries = std::fs::read_dir(scratch.config_folder().join("recovery"))
        .into_iter()
        .flatten()
        .flatten();
    entries.any(|entry| entry.path().extension().is_some_and(|it| it == "json"))
}
