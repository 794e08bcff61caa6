//! Whatever another program does to a folder, an asset or a branch, the editor and its history follow.

use std::fs;

use egui::{Key, Modifiers};
use ozforge_tests::{Driver, RealWindow, Scratch, Snapshot, Windowless};

use super::{IMP, WORLD, has_recovery_file};
use crate::command::ozforge;

const TILE: &str = "GameData/Worlds/Pit/oztex/tile.png";
const ORC: &str = "GameData/Pawn/PawnDefs/Orc.cfg";

fn imp(speed: u8, damage: u8) -> String {
    format!("name=Imp\nspeed={speed}\ndamage={damage}\n")
}

fn real_window(scratch: &Scratch) -> RealWindow {
    RealWindow::open(crate::PROGRAM, scratch, Some(scratch.path(IMP)))
}

#[track_caller]
fn wait_for_value(editor: &mut impl Driver, label: &str, value: &str) {
    editor.find_where(&format!("{label} = {value}"), |widget| {
        widget.label == label && widget.value == value
    });
}

#[test]
fn a_save_asks_where_a_renamed_project_is() {
    let scratch = Scratch::with_files(&[(IMP, imp(1, 1)), (ORC, "name=Orc\n".to_owned())]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(IMP)));
    editor.fill("Speed", "2");
    let renamed = scratch.root().with_file_name("renamed");
    fs::rename(scratch.root(), &renamed).unwrap();

    editor.shortcut(Modifiers::COMMAND, Key::S);
    editor.find("Where is the project?");
    assert!(!scratch.root().exists());
    assert_eq!(editor.find("Folder").value, renamed.to_str().unwrap());
    editor.click("Save there");
    editor.find("All saved");
    assert_eq!(fs::read_to_string(renamed.join(IMP)).unwrap(), imp(2, 1));
    assert!(!scratch.root().exists() && !has_recovery_file(&scratch));

    fs::write(renamed.join(IMP), imp(2, 5)).unwrap();
    wait_for_value(&mut editor, "Damage", "5");
}

#[test]
fn a_deleted_project_can_be_written_anew() {
    let scratch = Scratch::with_files(&[
        (IMP, imp(1, 1).as_str()),
        (ORC, "name=Orc\n"),
        (TILE, "tile"),
    ]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(IMP)));
    editor.fill("Speed", "2");
    fs::remove_dir_all(scratch.root()).unwrap();
    editor.find_containing("The project's folder is gone");

    editor.shortcut(Modifiers::COMMAND, Key::S);
    editor.click("Write it there");
    editor.find_containing("without 1 file");
    assert_eq!(
        [scratch.read(IMP), scratch.read(ORC)],
        [imp(2, 1), "name=Orc\n".to_owned()]
    );
}

#[test]
fn the_watch_outlives_the_folder_that_it_began_with() {
    let scratch = Scratch::with_files(&[(IMP, imp(1, 1))]);
    let mut editor = real_window(&scratch);

    fs::remove_dir_all(scratch.path("GameData")).unwrap();
    scratch.write(IMP, imp(2, 1));
    wait_for_value(&mut editor, "Speed", "2");
    scratch.write(IMP, imp(3, 1));
    wait_for_value(&mut editor, "Speed", "3");

    editor.fill("Damage", "7");
    fs::rename(scratch.path("GameData"), scratch.path("old")).unwrap();
    editor.find_containing("The project's folder is gone");
    for (path, bytes) in Snapshot::of(&scratch.path("old")).files() {
        scratch.write(&format!("GameData/{path}"), bytes);
    }
    editor.find("The project's folder is back");
    scratch.write(ORC, "name=Orc\n");
    editor.find("Reloaded 1 file");
    editor.save();
    assert_eq!(scratch.read(IMP), imp(3, 7));
}

fn pit() -> (Scratch, Windowless) {
    let scratch = Scratch::with_files(&[
        (WORLD, "box 0 0 0 1 1 1\n"),
        (TILE, "tile"),
        ("GameData/Worlds/Pit/oztex/wall.png", "wall"),
        ("GameData/Worlds/Pit/oztex/roof.png", "roof"),
    ]);
    let editor = Windowless::open(&scratch, Some(scratch.path(WORLD)));
    (scratch, editor)
}

#[test]
fn textures_that_are_moved_here_and_deleted_outside_are_one_question() {
    let (scratch, mut editor) = pit();
    editor.press(Key::F2);
    editor.fill("New name", "Well");
    fs::remove_file(scratch.path(TILE)).unwrap();
    fs::remove_file(scratch.path("GameData/Worlds/Pit/oztex/roof.png")).unwrap();

    editor.shortcut(Modifiers::COMMAND, Key::S);
    editor.click("Go on without it");
    editor.save();

    let snapshot = scratch.snapshot();
    let paths: Vec<&str> = snapshot.files().map(|(path, _)| path).collect();
    assert_eq!(
        paths,
        [
            "GameData/Worlds/Well/World.ozone",
            "GameData/Worlds/Well/oztex/wall.png"
        ]
    );
}

#[test]
fn undoing_a_deletion_asks_once_about_an_asset_that_was_made_again() {
    for (answer, tile) in [("Keep theirs", "new tile"), ("Undo anyway", "tile")] {
        let (scratch, mut editor) = pit();
        editor.click("Edit menu");
        editor.click("Edit > Delete");
        editor.press(Key::Enter);
        editor.save();
        assert!(!scratch.path(TILE).exists());
        scratch.write(TILE, "new tile");
        editor.find("Reloaded 1 file");

        editor.undo();
        editor.click(answer);
        editor.save();

        assert_eq!(
            [scratch.read(WORLD), scratch.read(TILE)],
            ["box 0 0 0 1 1 1\n", tile]
        );
        assert_eq!(scratch.read("GameData/Worlds/Pit/oztex/wall.png"), "wall");
    }
}

#[test]
fn recovered_edits_that_clash_with_the_disk_get_the_conflict_dialog() {
    let scratch = Scratch::with_files(&[(IMP, imp(1, 1))]);
    let mut editor = real_window(&scratch);
    editor.fill("Speed", "2");
    editor.wait_until("the recovery file", |_| has_recovery_file(&scratch));
    drop(editor);
    scratch.write(IMP, imp(3, 1));

    let mut editor = real_window(&scratch);
    editor.click("Restore them");
    editor.find("Another program changed the same lines");
    editor.click("Decide later");
    editor.shortcut(Modifiers::COMMAND, Key::S);
    editor.click("Keep mine");
    editor.find("All saved");
    assert_eq!(scratch.read(IMP), imp(2, 1));
}

#[test]
fn conflict_markers_are_an_error_in_any_file() {
    let marked = "<<<<<<< ours\n\n=======\n\n>>>>>>> theirs\n";
    for (path, start) in [
        (IMP, "name=Imp\n"),
        (WORLD, "playerstart 0 0 0\n"),
        ("GameData/Gate.ozls", "entity \"Gate\" : trigger {}\n"),
        ("GameData/a.monster.ron", "// a\n"),
        ("GameData/Ozforge.editor.ron", "(version: 1)\n"),
    ] {
        let scratch = Scratch::with_files(&[(path, format!("{start}{marked}"))]);
        let report = ozforge(&scratch, &["check", path, "--json"])
            .exits(1)
            .json();
        let markers = report["problems"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["rule"] == "conflict-markers");
        let found: Vec<_> = markers
            .map(|it| (it["severity"].as_str(), it["line"].as_u64()))
            .collect();
        assert_eq!(found, [(Some("error"), Some(2))], "{path}");
    }
}

#[test]
fn undo_after_a_change_of_branch_takes_back_only_our_own_edit_and_redo_survives() {
    let scratch = Scratch::with_files(&[(IMP, imp(1, 1))]);
    let mut editor = real_window(&scratch);
    editor.fill("Speed", "2");
    editor.fill("Speed", "3");
    editor.undo();
    editor.save();
    scratch.write(IMP, imp(2, 9));
    scratch.write(ORC, "name=Orc\n");
    editor.find("Reloaded 2 files");

    editor.undo();
    editor.save();
    assert_eq!(
        [scratch.read(IMP), scratch.read(ORC)],
        [imp(1, 9), "name=Orc\n".to_owned()]
    );

    editor.shortcut(Modifiers::COMMAND, Key::Y);
    editor.shortcut(Modifiers::COMMAND, Key::Y);
    editor.save();
    assert_eq!(scratch.read(IMP), imp(3, 9));
}

#[test]
fn undo_asks_before_it_reverts_a_line_that_another_program_has_changed() {
    for (answer, speed) in [("Cancel", 5), ("Keep theirs", 5), ("Undo anyway", 1)] {
        let scratch = Scratch::with_files(&[(IMP, imp(1, 1))]);
        let mut editor = Windowless::open(&scratch, Some(scratch.path(IMP)));
        editor.fill("Speed", "2");
        editor.save();
        scratch.write(IMP, imp(5, 1));
        editor.find("Reloaded 1 file");

        editor.undo();
        editor.find("Undo would revert another program's work");
        editor.click(answer);
        editor.save();
        assert_eq!(scratch.read(IMP), imp(speed, 1));
    }
}

#[test]
fn changes_to_neighbouring_keys_merge_without_a_question() {
    let scratch = Scratch::with_files(&[(IMP, imp(1, 1))]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(IMP)));
    editor.fill("Speed", "2");
    scratch.write(IMP, imp(1, 9));
    editor.save();
    assert_eq!(scratch.read(IMP), imp(2, 9));
}

#[test]
fn a_question_about_a_conflict_follows_the_disk() {
    let scratch = Scratch::with_files(&[(IMP, imp(1, 1))]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(IMP)));
    editor.fill("Speed", "2");
    scratch.write(IMP, imp(3, 1));
    editor.find("+ speed=3");
    scratch.write(IMP, imp(4, 1));
    editor.find("+ speed=4");

    scratch.write(IMP, imp(1, 1));
    editor.wait_until("the question to go", |editor| !editor.shows("Take theirs"));
    editor.save();
    assert_eq!(scratch.read(IMP), imp(2, 1));
}

#[test]
fn a_conflict_waits_until_the_typing_is_over() {
    let scratch = Scratch::with_files(&[(IMP, imp(1, 1)), (ORC, "name=Orc\n".to_owned())]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(IMP)));
    editor.fill("Speed", "2");
    editor.find_file("Orc.cfg");
    editor.click("Damage");
    editor.type_text("4");
    scratch.write(IMP, imp(3, 1));
    // The watcher reports in order, so by this reload it has seen the change.
    scratch.write(TILE, "tile");
    editor.find("Reloaded 1 file");

    editor.type_text("5");
    editor.press(Key::Enter);
    editor.click("Take theirs");
    editor.save();
    assert_eq!(
        [scratch.read(IMP), scratch.read(ORC)],
        [imp(3, 1), "name=Orc\ndamage=45\n".to_owned()]
    );
}

#[test]
fn work_is_recovered_after_its_project_has_moved() {
    let scratch = Scratch::with_files(&[(IMP, imp(1, 1))]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(IMP)));
    editor.fill("Speed", "2");
    editor.wait_until("the recovery file", |_| has_recovery_file(&scratch));
    drop(editor);
    let moved = scratch.root().with_file_name("moved");
    fs::rename(scratch.root(), &moved).unwrap();

    let mut editor = Windowless::open(&scratch, None);
    editor.find_containing("The last project is no longer at");
    assert!(!editor.shows("Restore them"));
    let mut editor = Windowless::open(&scratch, Some(moved.clone()));
    editor.click("Restore them");
    editor.save();
    assert_eq!(fs::read_to_string(moved.join(IMP)).unwrap(), imp(2, 1));
}

#[test]
fn a_file_that_appears_in_a_renamed_worlds_old_folder_goes_along() {
    let (scratch, mut editor) = pit();
    editor.press(Key::F2);
    editor.fill("New name", "Well");
    scratch.write("GameData/Worlds/Pit/oztex/new.png", "new");
    editor.find("Reloaded 1 file");
    editor.save();
    assert_eq!(scratch.read("GameData/Worlds/Well/oztex/new.png"), "new");
    assert!(!scratch.path("GameData/Worlds/Pit").exists());
}
