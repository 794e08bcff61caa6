//! The source tab: typing is an edit like any other.

use egui::{Key, Modifiers};
use ozforge_tests::{Driver, Scratch, Windowless};

const PAWN: &str = "GameData/Pawn/PawnDefs/Imp.cfg";
const WORLD: &str = "GameData/Worlds/Pit/World.ozone";

fn source_of(scratch: &Scratch, file: &str) -> Windowless {
    let mut editor = Windowless::open(scratch, Some(scratch.path(file)));
    editor.shortcut(Modifiers::COMMAND, Key::U);
    editor.click("Source text");
    editor.shortcut(Modifiers::COMMAND, Key::Home);
    editor
}

#[test]
fn typing_keeps_the_mark_the_endings_and_foreign_bytes_and_undoes_by_the_stretch() {
    let original = b"\xEF\xBB\xBF; caf\xE9\r\nname=Imp";
    let scratch = Scratch::with_files(&[(PAWN, original)]);
    let mut editor = source_of(&scratch, PAWN);
    editor.press(Key::Backspace);
    editor.press(Key::End);
    editor.press(Key::Enter);
    for letter in "speed=35".chars() {
        editor.type_text(&letter.to_string());
    }
    editor.press(Key::Backspace);
    assert_eq!(editor.find("Speed").value, "3");
    editor.save();
    assert_eq!(
        std::fs::read(scratch.path(PAWN)).unwrap(),
        b"\xEF\xBB\xBF; caf\xE9\r\nspeed=3\r\nname=Imp"
    );
    editor.undo();
    editor.undo();
    editor.save();
    assert_eq!(std::fs::read(scratch.path(PAWN)).unwrap(), original);
}

#[test]
fn the_caret_selects_its_item_and_follows_the_inspector() {
    let scratch = Scratch::with_files(&[(WORLD, "playerstart 0 0 0\n# Imp\nnpc Imp 3 4 0\n")]);
    let mut editor = source_of(&scratch, WORLD);
    editor.press(Key::ArrowDown);
    editor.press(Key::ArrowDown);
    editor.press(Key::Delete);
    editor.find_containing("`pc` is not a keyword");
    editor.type_text("n");
    editor.fill("Position X", "8");
    assert_eq!(editor.find("Source text").value, "npc Imp 8 4 0");
}

#[test]
fn find_steps_through_matches_in_any_case() {
    let scratch = Scratch::with_files(&[(PAWN, "name=Imp\nspeed=1\n; an imp\n")]);
    let mut editor = source_of(&scratch, PAWN);
    editor.shortcut(Modifiers::COMMAND, Key::F);
    editor.type_text("IMP");
    editor.find("1 of 2");
    editor.press(Key::Enter);
    editor.find("2 of 2");
    assert_eq!(editor.find("Source text").value, "; an imp");
}

#[test]
fn keys_names_and_opcodes_are_completed() {
    let def = "GameData/Game/Saga/Pit.ozls";
    let scratch = Scratch::with_files(&[
        (
            def,
            "entity \"Pit\" : mission {\nstats {\n\n}\nactions {\non_start {\n\n}\n}\n}\n",
        ),
        (WORLD, "playerstart 0 0 0\n"),
        (PAWN, "name=Imp\n"),
    ]);
    let mut editor = source_of(&scratch, def);
    for _ in 0..2 {
        editor.press(Key::ArrowDown);
    }
    editor.type_text("wor");
    editor.press(Key::Enter);
    editor.type_text(" = P");
    editor.click("Complete Pit");
    for _ in 0..4 {
        editor.press(Key::ArrowDown);
    }
    editor.type_text("spawn_pa");
    editor.press(Key::Tab);
    editor.type_text(" ");
    editor.shortcut(Modifiers::COMMAND, Key::Space);
    editor.find("Complete Imp");
    editor.press(Key::Escape);
    assert!(!editor.shows("Complete Imp"));
    editor.type_text("Imp 0 0 0");
    editor.save();
    let text = scratch.read(def);
    assert!(
        text.contains("{\nworld = Pit\n}") && text.contains("{\nspawn_pawn Imp 0 0 0\n}"),
        "{text}"
    );
}
