//! The recipe tools, by mouse and keyboard. Pickups mark the points that a test aims at.

use egui::{Key, PointerButton};
use ozforge_tests::{Driver, Scratch, Windowless};

use crate::worlds::spot;

pub const WORLD: &str = "GameData/Worlds/Yard/World.ozone";
/// The walls leave a gap at X 4, from Y -2 to 2.
const LINES: &str = "add box 0 0 -0.5 30 1 30 0
add box 4 8.5 2 1 4 13 0
add box 4 -8.5 2 1 4 13 0
playerstart -12 0 0 90
npc Imp -12 9 0
pickup A -8 -2 0
pickup B -4 3 0
pickup C -8 8 0
pickup D -3 10 0
pickup Gap 4 0 0
";

pub fn yard() -> Scratch {
    let mission = "entity \"Yard\" : mission {\n    stats {\n        world = Yard\n    }\n}\n";
    Scratch::with_files(&[
        (WORLD, LINES),
        ("GameData/Game/Saga/Missions/Yard.ozls", mission),
        ("GameData/Pawn/PawnDefs/Imp.cfg", "name=Imp\n"),
    ])
}

/// In the top view, where no wall hides a mark.
pub fn open(scratch: &Scratch) -> Windowless {
    let mut editor = Windowless::open(scratch, Some(scratch.path(WORLD)));
    editor.press(Key::Num2);
    editor
}

pub fn click_mark(editor: &mut impl Driver, mark: &str) {
    let at = spot(editor, mark);
    editor.click_at(at);
}

pub fn drag_area(editor: &mut impl Driver) {
    let [from, to] = ["A", "B"].map(|mark| spot(editor, mark));
    editor.drag(from, to);
}

/// Types over the proposed name, and confirms.
pub fn confirm_as(editor: &mut impl Driver, name: &str) {
    editor.fill("Recipe name", name);
}

fn trigger(scratch: &Scratch, name: &str) -> String {
    scratch.read(&format!("GameData/Game/Game/Triggers/{name}.ozls"))
}

#[test]
fn a_message_is_a_drag_its_text_and_enter() {
    let scratch = yard();
    let before = scratch.snapshot();
    let mut editor = open(&scratch);
    editor.click("Recipe: a message");
    drag_area(&mut editor);
    let name = editor.find("Recipe name").value;
    editor.type_text("Mind the gap.");
    editor.press(Key::Enter);
    editor.save();

    let line = format!("trigger {name} -8 -2 -0.6 -4 3 5 once\n# @end\n");
    assert!(
        scratch.read(WORLD).ends_with(&line),
        "{}",
        scratch.read(WORLD)
    );
    assert!(trigger(&scratch, &name).contains("msg \"Mind the gap.\""));
    editor.find("Tool: Select");

    editor.undo();
    editor.save();
    assert_eq!(before.diff(&scratch.snapshot()), []);
}

#[test]
fn an_ambush_takes_a_click_for_each_enemy_and_a_gate_can_wait_for_them() {
    let scratch = yard();
    let mut editor = open(&scratch);
    editor.click("Recipe: an ambush");
    drag_area(&mut editor);
    for mark in ["C", "Gap"] {
        click_mark(&mut editor, mark);
    }
    editor.press(Key::Backspace);
    click_mark(&mut editor, "D");
    editor.press(Key::Enter);
    confirm_as(&mut editor, "Trap");

    editor.click("Recipe: a gate after a fight");
    click_mark(&mut editor, "Gap");
    confirm_as(&mut editor, "Exit");
    editor.save();

    assert!(trigger(&scratch, "Trap").contains("spawn_pawn Imp -8 0 8\n"));
    assert!(trigger(&scratch, "Trap_Enemy2").contains("spawn_pawn Imp -3 0 10\n"));
    let objective = scratch.read("GameData/Game/Game/Objectives/Exit_Fight.ozls");
    assert!(objective.contains("count = 3\n"), "{objective}");
}

#[test]
fn a_gate_with_a_key_is_two_clicks_and_its_sides_can_be_swapped() {
    // The barrier's faces are at X 3.75 and 4.25, and a player lands 3 from one with the eye 2 up.
    for (swaps, landing) in [
        (false, "teleport 7.25 2 0\n"),
        (true, "teleport 0.75 2 0\n"),
    ] {
        let scratch = yard();
        let mut editor = open(&scratch);
        editor.click("Recipe: a gate with a key");
        click_mark(&mut editor, "Gap");
        click_mark(&mut editor, "C");
        if swaps {
            editor.click("Swap the sides");
        }
        confirm_as(&mut editor, "Vault");
        editor.save();

        assert!(trigger(&scratch, "Vault").contains(landing));
        assert!(
            scratch
                .read(WORLD)
                .contains("pickup Vault_Key -8 8 0.5 0\n")
        );
    }
}

#[test]
fn a_secret_begins_in_the_context_menu() {
    let scratch = yard();
    let mut editor = open(&scratch);
    let at = spot(&mut editor, "A");
    editor.move_to(at);
    editor.clicks(PointerButton::Secondary, 1);
    editor.click("Recipe here");
    editor.click("Recipe here > Secret");
    click_mark(&mut editor, "D");
    editor.click("Reward");
    editor.type_text("Coin");
    editor.press(Key::Enter);
    confirm_as(&mut editor, "Cache");
    editor.save();

    assert!(
        scratch
            .read(WORLD)
            .contains("trigger Cache -10 -4 -0.6 -6 0 5 once\n")
    );
    assert!(trigger(&scratch, "Cache").contains("spawn_pickup Coin -3 0.5 10 0\n"));
}

#[test]
fn a_bad_name_is_explained_in_the_dialog_and_escape_leaves_nothing() {
    let scratch = yard();
    let mut editor = open(&scratch);
    editor.find_file("Recipe: a place");
    click_mark(&mut editor, "A");
    confirm_as(&mut editor, "Yard");
    editor.find_containing("`Yard` is already defined");
    editor.press(Key::Escape);
    editor.find("Tool: Select");
    assert!(!editor.shows("Recipe name") && editor.shows("All saved"));
}

#[test]
fn an_ambushs_dialog_warns_of_short_sight_and_outlasts_a_stray_click() {
    let scratch = yard();
    scratch.write(
        "GameData/Pawn/PawnDefs/Mole.cfg",
        "name=Mole\naggroRange=0.5\n",
    );
    scratch.write(
        "GameData/Pawn/PawnDefs/Owl.cfg",
        "name=Owl\naggroRange=40\n",
    );
    let mut editor = open(&scratch);
    editor.click("Recipe: an ambush");
    drag_area(&mut editor);
    click_mark(&mut editor, "D");
    editor.press(Key::Enter);

    editor.click("Enemy");
    editor.click("Choose Mole");
    let warning = "1 of 1 will not notice a player in the area: the aggro range of Mole is 0.5";
    editor.find(warning);
    click_mark(&mut editor, "C");
    editor.click("Enemy");
    editor.click("Choose Owl");
    assert!(!editor.shows(warning));

    confirm_as(&mut editor, "Trap");
    editor.save();
    assert!(trigger(&scratch, "Trap").contains("spawn_pawn Owl "));
}
