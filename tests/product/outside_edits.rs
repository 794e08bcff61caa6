//! Other programs, and other editors, changing the files of an open project.

use std::fs;

use egui::{Key, Modifiers};
use ozforge_core::merge::Side;
use ozforge_core::{Target, disk, outside, properties};
use ozforge_tests::{Driver, Scratch, Windowless};

const IMP: &str = "GameData/Imp.cfg";
const TEXT: &str = "name=Imp\r\nspeed=1\r\n; é\r\n; b\r\nmaxHealth=5\r\n; c\r\n; d\r\ndamage=2";

fn imp() -> (Scratch, Windowless) {
    let scratch = Scratch::with_files(&[(IMP, TEXT)]);
    let editor = Windowless::open(&scratch, Some(scratch.path(IMP)));
    (scratch, editor)
}

fn take_back(editor: &mut Windowless) {
    editor.click("Edit menu");
    editor.click("Edit > Take back the outside change");
}

#[test]
fn a_save_by_rename_reloads_in_place_and_can_be_taken_back() {
    let pit = "GameData/Worlds/Pit/World.ozone";
    let text = "box 0 0 -1 40 2 40\npickup A 1 2 0\npickup B 9 9 0\n";
    let scratch = Scratch::with_files(&[(pit, text)]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(pit)));
    editor.click("Pickup B icon");
    editor.scroll(3);
    for _ in 0..10 {
        editor.idle();
    }
    let seen_at = editor.find("Pickup B icon").centre();
    scratch.write(
        "GameData/Worlds/Pit/new.tmp",
        format!("# moved\n{}", text.replace("A 1", "A 5")),
    );
    fs::rename(
        scratch.path("GameData/Worlds/Pit/new.tmp"),
        scratch.path(pit),
    )
    .unwrap();
    assert!(editor.find("Pickup B, line 4").selected && editor.shows("All saved"));
    assert_eq!(editor.find("Pickup B icon").centre(), seen_at);
    take_back(&mut editor);
    editor.save();
    assert_eq!(scratch.read(pit), text);
}

#[test]
fn changes_to_different_lines_merge_even_if_the_watcher_has_not_seen_them() {
    let (scratch, mut editor) = imp();
    editor.fill("Speed", "3");
    scratch.write(IMP, TEXT.replace("damage=2", "damage=9"));
    editor.save();
    assert_eq!(
        scratch.read(IMP),
        TEXT.replace("damage=2", "damage=9")
            .replace("speed=1", "speed=3")
    );
}

#[test]
fn a_true_conflict_shows_both_sides_and_asks() {
    for (answer, damage) in [("Keep mine", "damage=7"), ("Take theirs", "damage=9")] {
        let (scratch, mut editor) = imp();
        editor.fill("Damage", "7");
        editor.fill("Speed", "3");
        let theirs = TEXT
            .replace("damage=2", "damage=9")
            .replace("maxHealth=5", "maxHealth=6");
        scratch.write(IMP, &theirs);
        for line in ["damage=7", "damage=9"] {
            editor.find_containing(line);
        }
        editor.click("Decide later");
        editor.shortcut(Modifiers::COMMAND, Key::S);
        assert_eq!(scratch.read(IMP), theirs);
        editor.click(answer);
        editor.find("All saved");
        assert_eq!(
            scratch.read(IMP),
            theirs
                .replace("damage=9", damage)
                .replace("speed=1", "speed=3")
        );
    }
}

#[test]
fn an_edited_file_outlives_its_deletion() {
    let (scratch, mut editor) = imp();
    editor.fill("Speed", "3");
    fs::remove_file(scratch.path(IMP)).unwrap();
    editor.find("Reloaded 1 file");
    editor.save();
    editor.find_containing("Another program had deleted or renamed Imp.cfg");
    assert_eq!(scratch.read(IMP), TEXT.replace("speed=1", "speed=3"));
}

#[test]
fn a_change_of_branch_is_taken_in_whole_and_our_own_save_is_not() {
    let scratch = Scratch::blank();
    let write = |folder: &str, speed: u8| {
        (0..200).for_each(|n| {
            scratch.write(
                &format!("{folder}/N{n}.cfg"),
                format!("name={}{n}\nspeed={speed}\n", &folder[folder.len() - 3..]),
            )
        })
    };
    for folder in ["GameData/old", "GameData/all", "new"] {
        write(folder, 1);
    }
    let mut editor = Windowless::open(&scratch, Some(scratch.path("GameData/all/N7.cfg")));
    let before = scratch.snapshot();
    fs::remove_dir_all(scratch.path("GameData/old")).unwrap();
    fs::rename(scratch.path("new"), scratch.path("GameData/new")).unwrap();
    write("GameData/all", 2);
    editor.find("Reloaded 600 files");
    assert!(editor.find("Speed").value == "2" && editor.shows("All saved"));
    take_back(&mut editor);
    editor.save();
    assert_eq!(
        before
            .diff(&scratch.snapshot())
            .into_iter()
            .filter(|it| it.path.starts_with("GameData"))
            .count(),
        0
    );
    // The watcher reports in order, so by this reload it has seen the save.
    scratch.write(IMP, TEXT);
    editor.find("Reloaded 1 file");
}

#[test]
fn two_editors_that_save_at_once_both_keep_their_changes() {
    let scratch = Scratch::with_files(&[(IMP, TEXT)]);
    let count_up = |key: &str| {
        let (mut project, file) = disk::open(&scratch.path(IMP)).unwrap();
        for value in 10..40 {
            project
                .edit("Set", &[], |edit| {
                    properties::set(
                        edit,
                        Target::file(file.unwrap()),
                        key,
                        Some(&value.to_string()),
                    )
                })
                .unwrap();
            while disk::save(&mut project).is_err() {
                assert!(
                    outside::reload(&mut project, &[scratch.path(IMP)], &[])
                        .conflicts
                        .is_empty()
                );
            }
            assert!(
                scratch.read(IMP).contains(&format!("{key}={value}")),
                "{key}={value} was written over"
            );
        }
    };
    std::thread::scope(|scope| {
        _ = ["speed", "damage"].map(|key| scope.spawn(move || count_up(key)))
    });
    assert_eq!(
        scratch.read(IMP),
        TEXT.replace("speed=1", "speed=39")
            .replace("damage=2", "damage=39")
    );
}

#[test]
fn a_file_that_is_deleted_here_and_changed_outside_is_a_conflict() {
    for (side, survives) in [(Side::Mine, false), (Side::Theirs, true)] {
        let scratch = Scratch::with_files(&[(IMP, TEXT)]);
        let (mut project, file) = disk::open(&scratch.path(IMP)).unwrap();
        project
            .edit("Delete", &[], |edit| edit.delete(file.unwrap()))
            .unwrap();
        scratch.write(IMP, "name=Elf\n");
        outside::reload(&mut project, &[scratch.path(IMP)], &[]).conflicts[0]
            .resolve(&mut project, side, &[])
            .unwrap();
        disk::save(&mut project).unwrap();
        assert_eq!(
            (
                scratch.path(IMP).exists(),
                project.files().find(IMP).is_some()
            ),
            (survives, survives)
        );
    }
}
