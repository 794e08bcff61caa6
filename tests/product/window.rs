//! The window around the panels: projects, saving, closing and what it remembers.

use std::time::Duration;

use egui::{Key, Modifiers};
use ozforge_tests::{Driver, RealWindow, Scratch, Screen, Windowless};

use crate::command::ozforge;

const WARDEN: &str = "GameData/Pawn/PawnDefs/Warden.cfg";

fn with_unsaved_edit(editor: &mut impl Driver) {
    editor.find_file("Warden.cfg");
    editor.fill("Damage", "77");
    editor.find("1 unsaved file");
}

#[test]
fn a_first_run_opens_a_writable_starter_game_and_the_next_run_the_last_project() {
    let scratch = Scratch::starter();
    let mut editor = Windowless::open(&scratch, None);
    editor.click("Campaign tab");
    editor.find("Mission Esoteric_Altar_Chambers");
    with_unsaved_edit(&mut editor);
    editor.save();
    let first = scratch.config_folder().join("Projects/Starter game");
    assert!(
        std::fs::read_to_string(first.join(WARDEN))
            .unwrap()
            .contains("damage=77")
    );

    editor.shortcut(Modifiers::COMMAND, Key::O);
    editor.fill("Folder", scratch.root().to_str().unwrap());
    let mut editor = Windowless::open(&scratch, None);
    editor.find(&format!("Opened {}", scratch.root().display()));
    editor.click("File menu");
    editor.click("Open recent");
    editor.click(first.to_str().unwrap());
    editor.find(&format!("Opened {}", first.display()));
}

#[test]
fn a_new_project_never_overwrites_and_asks_about_unsaved_files() {
    let scratch = Scratch::starter();
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    with_unsaved_edit(&mut editor);
    editor.shortcut(Modifiers::COMMAND, Key::N);
    editor.click("An empty game: one mission in one world");
    editor.fill("Folder", scratch.root().to_str().unwrap());
    editor.find_containing("never overwritten");
    editor.fill("Folder", scratch.path("Second").to_str().unwrap());
    editor.click("Save changes");
    assert!(scratch.read(WARDEN).contains("damage=77"));
    editor.find(&format!("Opened {}", scratch.path("Second").display()));
    assert_eq!(
        editor
            .widgets()
            .iter()
            .filter(|widget| widget.label.starts_with("Mission "))
            .count(),
        1
    );
}

#[test]
fn undoing_back_to_the_saved_bytes_clears_the_mark() {
    let scratch = Scratch::starter();
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    with_unsaved_edit(&mut editor);
    editor.click("World workspace");
    editor.undo();
    editor.find("All saved");
    assert_eq!(
        editor.find("Damage").value,
        "28",
        "undo goes back to what it changed"
    );
    editor.shortcut(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(editor.find("Damage").value, "77");
}

#[test]
fn the_tree_is_searched_and_a_problem_leads_to_its_line() {
    let world = "GameData/Worlds/Pit/World.ozone";
    let scratch = Scratch::with_files(&[
        (world, &b"playerstart 0 0 0\nnpc Imp 3 4\n"[..]),
        ("GameData/Wide.ozls", b"\xFF\xFEe\0n\0"),
    ]);
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    editor.find_containing("UTF-16");
    let problem = editor.find_containing("`npc` needs");
    editor.click_at(problem.centre());
    editor.find("Pit · line 2");
    assert!(editor.shows("GameData/Wide.ozls"));
    editor.fill("Search files", "pit");
    assert!(editor.shows(world) && !editor.shows("GameData/Wide.ozls"));
}

#[test]
fn closing_asks_first_and_an_idle_window_does_not_repaint() {
    let scratch = Scratch::starter();
    let before = scratch.snapshot();
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.root()));
    for workspace in ["Monster workspace", "World workspace", "Campaign workspace"] {
        editor.click(workspace);
        editor.wait_until("a second without a frame", |editor| {
            let frame = editor.frame();
            std::thread::sleep(Duration::from_secs(1));
            editor.frame() == frame
        });
    }
    with_unsaved_edit(&mut editor);
    editor.shortcut(Modifiers::COMMAND, Key::Q);
    editor.click("Cancel");
    editor.find("1 unsaved file");
    editor.shortcut(Modifiers::COMMAND, Key::Q);
    editor.click("Discard changes");
    editor.wait_until("the editor to exit", RealWindow::has_exited);
    assert_eq!(before.diff(&scratch.snapshot()), []);
}

#[test]
fn without_a_display_the_message_says_so() {
    ozforge(&Scratch::starter(), &["."]).refuses(&["no display"]);
}

#[test]
fn screenshot_pictures_the_workspace_of_its_file() {
    let scratch = Scratch::starter();
    let screen = Screen::start();
    let [campaign, world] = [".", "GameData/Worlds/Phantom_Hubs/World.ozone"].map(|path| {
        let mut command = screen.command(crate::PROGRAM);
        command
            .current_dir(scratch.root())
            .env("OZFORGE_CONFIG", scratch.config_folder());
        assert!(
            command
                .args(["screenshot", path, "--out", "shot.png"])
                .status()
                .unwrap()
                .success()
        );
        image::open(scratch.path("shot.png")).unwrap().into_rgb8()
    });
    let differing = campaign
        .pixels()
        .zip(world.pixels())
        .filter(|(a, b)| a != b)
        .count();
    assert!(
        differing > campaign.pixels().len() / 5,
        "only {differing} pixels differ"
    );
}

#[test]
fn the_manual_lists_every_shortcut() {
    let page = include_str!("../../docs/shortcuts.md");
    let keyed: Vec<_> = ozforge_panels::Command::ALL
        .iter()
        .filter(|it| !it.default_shortcuts().is_empty())
        .collect();
    assert_eq!(page.matches("` |\n").count(), keyed.len());
    for command in keyed {
        let label = format!("| {} |", command.label());
        let keys = command.default_shortcuts()[0];
        let modifiers = egui::ModifierNames::NAMES.format(&keys.modifiers, false);
        let is_row = |row: &str| {
            let spellings = [keys.logical_key.name(), keys.logical_key.symbol_or_name()];
            let plus = if modifiers.is_empty() { "" } else { "+" };
            row.starts_with(&label)
                && spellings
                    .iter()
                    .any(|key| row.contains(&format!("`{modifiers}{plus}{key}`")))
        };
        assert!(page.lines().any(is_row), "{label} {keys:?}");
    }
}

#[test]
fn shortcuts_show_punctuation_as_it_is_on_the_key() {
    let scratch = Scratch::starter();
    let mut editor = Windowless::open(&scratch, None);
    editor.press(Key::F1);

    for (command, keys) in [
        ("Finer grid", "["),
        ("Next frame", "."),
        ("Redo", "Ctrl+Shift+Z"),
    ] {
        assert_eq!(editor.find(&format!("Keys of {command}")).value, keys);
    }
}

#[test]
fn a_number_box_takes_sums_and_a_decimal_comma() {
    let scratch = Scratch::starter();
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    editor.find_file("Warden.cfg");

    for (typed, written) in [
        ("40*0.75", "damage=30"),
        ("+=12", "damage=42"),
        ("*=0,5", "damage=21"),
    ] {
        editor.fill("Damage", typed);
        editor.save();
        assert!(
            scratch.read(WARDEN).lines().any(|line| line == written),
            "{typed}"
        );
    }
}
