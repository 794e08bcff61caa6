//! Assets that are moved or deleted stay on the disk, out of memory and the recovery file, and are never lost.

use std::fs;
use std::path::PathBuf;

use ozforge_core::merge::Side;
use ozforge_core::recovery::Recovery;
use ozforge_core::{FilePath, Project, disk, outside, refactor};
use ozforge_tests::{Driver, Scratch, Windowless};

use super::{WORLD, edit, has_recovery_file, open, symbol};

const SOUND: &str = "GameData/Worlds/Pit/wind.ogg";
const SMALL_BYTES: u64 = 2000;

fn sound() -> String {
    "whoosh".repeat(100_000)
}

fn pit() -> Scratch {
    Scratch::with_files(&[(WORLD, "box 0 0 0 1 1 1\n"), (SOUND, &sound())])
}

fn recovery_of(scratch: &Scratch) -> Recovery {
    Recovery::new(&scratch.config_folder().join("recovery"), &scratch.root())
}

fn kept(scratch: &Scratch, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(scratch.config_folder().join("recovery")).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|it| it == extension))
        .collect()
}

#[track_caller]
fn keep_small(scratch: &Scratch, recovery: &mut Recovery, project: &Project, is_saving: bool) {
    recovery.keep(project.files(), is_saving).unwrap();
    recovery.flush().unwrap();
    let bytes = fs::metadata(&kept(scratch, "json")[0]).unwrap().len();
    assert!(bytes < SMALL_BYTES, "{bytes} bytes");
}

/// As the window does it, up to the moment before the recovery file goes.
#[track_caller]
fn save(scratch: &Scratch, recovery: &mut Recovery, project: &mut Project) {
    keep_small(scratch, recovery, project, false);
    recovery.hold_unsaved(project).unwrap();
    keep_small(scratch, recovery, project, true);
    disk::save(project).unwrap();
}

fn delete_and_save(scratch: &Scratch) -> (Project, Recovery) {
    let mut project = open(scratch);
    let mut recovery = recovery_of(scratch);
    edit(&mut project, SOUND, |edit, file| edit.delete(file)).unwrap();
    save(scratch, &mut recovery, &mut project);
    assert!(!scratch.path(SOUND).exists());
    (project, recovery)
}

#[test]
fn an_asset_that_was_imported_is_left_out_of_the_recovery_file_once_it_is_saved() {
    let scratch = Scratch::with_files(&[(WORLD, "box 0 0 0 1 1 1\n")]);
    let mut project = open(&scratch);
    let mut recovery = recovery_of(&scratch);
    let path = FilePath::new(SOUND).unwrap();
    project
        .edit("Import", &[], |edit| {
            edit.create(path, sound().as_bytes()).map(drop)
        })
        .unwrap();
    disk::save(&mut project).unwrap();

    let world = symbol(&project, WORLD);
    edit(&mut project, WORLD, |edit, _| {
        refactor::rename(edit, &world, "Well")
    })
    .unwrap();
    save(&scratch, &mut recovery, &mut project);
    let moved = "GameData/Worlds/Well/wind.ogg";
    assert!(scratch.read(moved) == sound());

    edit(&mut project, moved, |edit, file| edit.delete(file)).unwrap();
    save(&scratch, &mut recovery, &mut project);
    project.undo();
    project.undo();
    save(&scratch, &mut recovery, &mut project);
    assert!(scratch.read(SOUND) == sound());
}

#[test]
fn a_deleted_asset_comes_back_without_being_held_and_its_copy_goes_with_the_project() {
    let scratch = pit();
    let (mut project, mut recovery) = delete_and_save(&scratch);

    for _ in 0..2 {
        project.undo();
        let file = project.files().find(SOUND).unwrap();
        assert!(project.files().get(file).unwrap().bytes().is_empty());
        assert!(*project.files().read(file).unwrap() == *sound().as_bytes());
        save(&scratch, &mut recovery, &mut project);
        assert!(scratch.read(SOUND) == sound());

        project.redo();
        save(&scratch, &mut recovery, &mut project);
        assert!(!scratch.path(SOUND).exists());
    }

    // Another editor's start leaves it alone.
    recovery.discard();
    drop(recovery_of(&scratch));
    assert_eq!(kept(&scratch, "deleted").len(), 1);
    drop((project, recovery));
    assert_eq!(
        kept(&scratch, "deleted").len() + kept(&scratch, "lock").len(),
        0
    );
}

#[test]
fn a_deletion_that_was_cut_short_is_rolled_back_or_completed() {
    for (answer, returns) in [("Roll it back", true), ("Complete the save", false)] {
        let scratch = pit();
        drop(delete_and_save(&scratch));

        Windowless::open(&scratch, Some(scratch.root())).click(answer);

        let on_disk = fs::read_to_string(scratch.path(SOUND)).ok();
        assert!(on_disk == returns.then(sound), "{answer}");
        assert!(!has_recovery_file(&scratch) && kept(&scratch, "deleted").is_empty());
    }
}

#[test]
fn an_undone_deletion_outlives_a_crash() {
    let scratch = pit();
    let (mut project, mut recovery) = delete_and_save(&scratch);
    project.undo();
    keep_small(&scratch, &mut recovery, &project, false);
    drop((project, recovery));

    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    editor.click("Restore them");
    editor.save();

    assert!(scratch.read(SOUND) == sound());
}

#[test]
fn an_undone_deletion_is_asked_about_when_another_program_takes_the_name() {
    for (side, expected) in [(Side::Mine, sound()), (Side::Theirs, "hush".to_owned())] {
        let scratch = pit();
        let (mut project, _recovery) = delete_and_save(&scratch);
        project.undo();
        scratch.write(SOUND, "hush");

        let reloaded = outside::reload(&mut project, &[scratch.path(SOUND)], &[]);
        assert_eq!(reloaded.conflicts.len(), 1);
        reloaded.conflicts[0]
            .resolve(&mut project, side, &[])
            .unwrap();
        disk::save(&mut project).unwrap();

        assert!(scratch.read(SOUND) == expected);
    }
}

#[test]
fn with_nowhere_to_keep_a_deleted_asset_undo_still_brings_it_back() {
    let scratch = pit();
    fs::write(scratch.config_folder().join("recovery"), "not a folder").unwrap();
    let mut project = open(&scratch);
    edit(&mut project, SOUND, |edit, file| edit.delete(file)).unwrap();

    recovery_of(&scratch).hold_unsaved(&mut project).unwrap();
    disk::save(&mut project).unwrap();
    project.undo();
    disk::save(&mut project).unwrap();

    assert!(scratch.read(SOUND) == sound());
}
