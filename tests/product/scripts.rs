//! Scripts in place: in the inspector of a world's line, and as markers in its viewport.

use egui::{Key, Modifiers, PointerButton, Pos2, vec2};
use ozforge_tests::{Driver, RealWindow, Scratch, Windowless};

use crate::command::ozforge;
use crate::worlds::spot;

const WORLD: &str = "GameData/Worlds/Pit/World.ozone";
const GATE: &str = "GameData/Gate.ozls";
const KEY: &str = "GameData/Key.ozls";
const KEY_TEXT: &str =
    "entity \"Key\" : pickup { actions { on_pickup_collect { set_worldflag has_key 1 } } }\n";

fn gate(script: &str) -> String {
    let lines: String = script
        .lines()
        .map(|line| format!("      {line}\n"))
        .collect();
    format!(
        "entity \"Gate\" : trigger {{\n  actions {{\n    on_enter {{\n{lines}    }}\n  }}\n}}\n"
    )
}

/// Pickups mark known spots: A on the floor, and B on a platform of 3.
fn pit(script: &str) -> Scratch {
    let world = "add box 0 0 -0.5 40 1 40 0\nadd box 10 10 1.5 10 3 10 0\nplayerstart -15 15 0\n\
                 trigger Gate 2 -12 0 6 -8 4\npickup A -10 2 0\npickup B 10 11 3\nnpc Imp 14 -6 0\n";
    Scratch::with_files(&[
        (WORLD, world),
        (GATE, &gate(script)),
        (KEY, KEY_TEXT),
        ("GameData/Pawn/PawnDefs/Imp.cfg", "name=Imp\n"),
        ("GameData/Pawn/PawnDefs/Ogre.cfg", "name=Ogre\n"),
        ("GameData/Hunt.ozls", "entity \"Hunt\" : objective { }\n"),
    ])
}

fn at_the_trigger(scratch: &Scratch) -> Windowless {
    let mut editor = Windowless::open(scratch, Some(scratch.path(WORLD)));
    editor.click("Trigger Gate icon");
    editor
}

fn enter_script(editor: &mut impl Driver) {
    editor.click("on_enter");
    editor.shortcut(Modifiers::COMMAND, Key::End);
}

fn add_line(editor: &mut impl Driver, action: &str, opcode: &str) {
    editor.click(&format!("Add a line to {action}"));
    editor.find("Search");
    editor.type_text(opcode);
    editor.click(&format!("Choose {opcode}"));
}

/// Where a pin is when its marker stands on the pickup.
fn pin_over(editor: &mut impl Driver, pickup: &str) -> Pos2 {
    spot(editor, pickup) + vec2(-20.0, -20.0)
}

#[test]
fn a_triggers_script_is_completed_checked_and_fixed_while_it_is_typed() {
    let scratch = pit("heal 1");
    let mut editor = at_the_trigger(&scratch);
    enter_script(&mut editor);
    editor.press(Key::Enter);
    editor.type_text("objec");
    editor.press(Key::Tab);
    editor.find("objective name op value");
    editor.type_text(" H");
    editor.click("Complete Hunt");
    editor.type_text(" add 1");
    editor.find_containing("Line 2: `add` is no operator here");
    editor.click("Fix: Write `+=`");
    editor.save();
    assert_eq!(scratch.read(GATE), gate("heal 1\nobjective Hunt += 1"));
    editor.find("Actions of Gate section");
}

#[test]
fn a_filed_problem_is_fixed_in_place_and_keys_in_a_script_are_no_shortcuts() {
    let scratch = pit("heal 1\nobjective Sweep += 1");
    let world = scratch.read(WORLD);
    let mut editor = at_the_trigger(&scratch);
    editor.find("Line 2: there is no objective `Sweep`");
    editor.click("Fix: Create `Sweep`");
    enter_script(&mut editor);
    editor.press(Key::Home);
    editor.press(Key::Delete);
    editor.undo();
    editor.press(Key::End);
    editor.type_text("0");
    editor.save();
    assert_eq!(scratch.read(GATE), gate("heal 1\nobjective Sweep += 10"));
    assert_eq!(scratch.read(WORLD), world);
    assert!(!editor.shows("Fix: Create `Sweep`"));
}

#[test]
fn a_zone_gets_a_script_whose_name_leads_into_its_box() {
    let scratch = pit("heal 1");
    scratch.write(
        WORLD,
        scratch.read(WORLD) + "zone water -8 -14 0 -4 -10 4 name=Pit_Pool\n",
    );
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WORLD)));
    editor.click("Zone Pit_Pool icon");
    editor.click("Make a script");
    let title = editor.find_where("the title", |it| {
        it.label == "on_enter" && it.is_plain_text()
    });
    editor.click_at(title.centre());
    editor.type_text("msg \"It is cold.\"");
    editor.find("“It is cold.”");
    editor.save();
    let def = scratch.read("GameData/Worlds/Pit/Pit_Pool.ozls");
    assert!(
        def.contains("on_enter {\n            msg \"It is cold.\"\n"),
        "{def}"
    );
}

#[test]
fn an_npc_gets_a_script_with_a_flag_from_lists_alone() {
    let scratch = pit("heal 1");
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WORLD)));
    editor.click("NPC Imp icon");
    editor.click("Make a script");
    add_line(&mut editor, "on_entity_death", "set_worldflag");
    assert_eq!(editor.find("Argument flag").value, "has_key");
    editor.click("Argument flag");
    editor.type_text("imp_dead");
    editor.press(Key::Enter);
    editor.find("Line 1: no script reads the world flag `imp_dead`");
    editor.save();
    let script = scratch.read("GameData/Pawn/Pawns/Imp.ozls");
    assert!(script.starts_with("entity \"Imp\" : pawn {"), "{script}");
    assert!(script.contains("set_worldflag imp_dead 1"), "{script}");
}

#[test]
fn places_are_added_by_clicking_in_the_real_window() {
    let scratch = pit("heal 1");
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(WORLD)));
    editor.click("Trigger Gate icon");
    add_line(&mut editor, "on_enter", "teleport");
    editor.click("Pickup B icon");
    editor.find("teleport marker");
    add_line(&mut editor, "on_enter", "spawn_pawn");
    editor.click("Pickup A icon");
    editor.click("Argument type");
    editor.click("Choose Ogre");
    editor.find("spawn_pawn Ogre marker");
    editor.save();
    assert_eq!(
        scratch.read(GATE),
        gate("heal 1\nteleport 10 5 11\nspawn_pawn Ogre -10 0 2")
    );
}

#[test]
fn a_dragged_teleport_keeps_the_eye_above_the_floor_and_is_one_step() {
    let scratch = pit("teleport -4 2 -9.0");
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WORLD)));
    let from = editor.find("teleport marker").centre();
    let to = pin_over(&mut editor, "B");

    editor.begin_drag(PointerButton::Primary, from, to);
    editor.find("Fits");
    assert_eq!(editor.find("teleport Z").value, "5");
    editor.press(Key::Escape);
    editor.set_button(PointerButton::Primary, false);
    assert_eq!(editor.find("teleport Y").value, "-9");
    assert!(editor.shows("All saved"));

    editor.drag(from, to);
    editor.save();
    assert_eq!(scratch.read(GATE), gate("teleport 10 5 11"));
    editor.undo();
    editor.save();
    assert_eq!(scratch.read(GATE), gate("teleport -4 2 -9.0"));
}

#[test]
fn a_marker_under_a_roof_stays_under_it() {
    let scratch = pit("spawn_pawn Imp -4 0 -9");
    scratch.write(WORLD, scratch.read(WORLD) + "add box 0 0 8 90 1 90 0\n");
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WORLD)));
    let from = editor.find("spawn_pawn Imp marker").centre();
    let to = pin_over(&mut editor, "A");
    editor.drag(from, to);
    editor.save();
    assert_eq!(scratch.read(GATE), gate("spawn_pawn Imp -10 0 2"));
}

#[test]
fn a_place_is_typed_in_the_worlds_axes_picked_again_and_deleted() {
    let scratch = pit("spawn_pickup Key -4 0.5 -9 0\nheal 1");
    let mut editor = at_the_trigger(&scratch);
    editor.click("spawn_pickup Key Y");
    editor.type_text("7");
    editor.find("1 unsaved file");
    editor.save();
    assert_eq!(
        scratch.read(GATE),
        gate("spawn_pickup Key -4 0.5 7 0\nheal 1")
    );

    editor.click("Pick the place of spawn_pickup Key");
    editor.press(Key::Escape);
    editor.click("Pick the place of spawn_pickup Key");
    editor.click("Pickup B icon");
    editor.save();
    assert_eq!(
        scratch.read(GATE),
        gate("spawn_pickup Key 10 3.5 11 0\nheal 1")
    );

    editor.click("spawn_pickup Key marker");
    editor.press(Key::Delete);
    editor.save();
    assert_eq!(scratch.read(GATE), gate("heal 1"));
    assert!(scratch.read(WORLD).contains("trigger Gate"));
}

#[test]
fn a_flag_is_found_and_renamed_in_the_window_and_by_the_command() {
    let scratch = pit("get_worldflag has_key");
    let mut editor = at_the_trigger(&scratch);
    enter_script(&mut editor);
    editor.click("Find uses of has_key");
    editor.find("2 uses of the world flag has_key");
    editor.click("Rename has_key");
    editor.find("Rename the world flag has_key");
    editor.fill("New name", "unlocked");
    editor.wait_until("the rename", |it| !it.shows("New name"));
    editor.save();
    assert_eq!(scratch.read(GATE), gate("get_worldflag unlocked"));
    drop(editor);

    ozforge(&scratch, &["rename", ".", "unlocked", "open"]).refuses(&["try --kind flag"]);
    ozforge(
        &scratch,
        &["rename", ".", "unlocked", "open", "--kind", "flag"],
    )
    .exits(0);
    assert_eq!(scratch.read(GATE), gate("get_worldflag open"));
    assert_eq!(scratch.read(KEY), KEY_TEXT.replace("has_key", "open"));
}
