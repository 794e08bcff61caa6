//! Groups, locking, hiding and prefabs, by mouse and keyboard.

use egui::{Key, Modifiers};
use ozforge_tests::{Driver, RealWindow, Scratch, Windowless};

use crate::command::ozforge;
use crate::worlds::spot;

const WORLD: &str = "GameData/Worlds/Yard/World.ozone";
const GROUND: &str = "add box 0 0 -0.5 40 1 40 0\n";
const PAIR: &str = "# @group Pair\npickup A -8 0 0\npickup B 8 6 0\n# @end\n";
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

fn yard(lines: &str) -> (Scratch, Windowless) {
    let scratch = Scratch::with_files(&[(WORLD, format!("{GROUND}{lines}"))]);
    let editor = Windowless::open(&scratch, Some(scratch.path(WORLD)));
    (scratch, editor)
}

fn saved(editor: &mut impl Driver, scratch: &Scratch) -> String {
    editor.save();
    scratch.read(WORLD).replacen(GROUND, "", 1)
}

fn answer(editor: &mut impl Driver, name: &str) {
    editor.find("Cancel");
    editor.idle();
    editor.type_text(name);
    editor.press(Key::Enter);
}

#[test]
fn items_are_grouped_renamed_and_ungrouped() {
    let loose = "pickup A -8 0 0\npickup B 8 6 0\n";
    let (scratch, mut editor) = yard(loose);
    editor.click("Pickup A, line 2");
    editor.holding(Modifiers::COMMAND, |it| it.click("Pickup B, line 3"));
    editor.shortcut(Modifiers::COMMAND, Key::G);
    answer(&mut editor, "Pair");
    assert_eq!(saved(&mut editor, &scratch), PAIR);

    editor.press(Key::F2);
    answer(&mut editor, "Two coins");
    assert!(editor.find("Group Two coins, line 2").selected);
    editor.shortcut(CTRL_SHIFT, Key::G);
    assert_eq!(saved(&mut editor, &scratch), loose);
}

#[test]
fn a_click_selects_the_group_and_the_next_goes_inside() {
    let (_scratch, mut editor) = yard(PAIR);
    editor.click("Pickup A icon");
    assert!(editor.find("Pickup B, line 4").selected);
    editor.click("Pickup A icon");
    assert!(editor.find("Pickup A, line 3").selected && !editor.find("Pickup B, line 4").selected);
    editor.click("Pickup B icon");
    assert!(!editor.find("Pickup A, line 3").selected);
}

#[test]
fn a_row_is_dragged_into_a_group_and_a_change_of_rank_is_asked_about() {
    let (scratch, mut editor) = yard(&format!("{PAIR}pickup C 0 9 0\npickup D 0 -9 0\n"));
    let drag = |editor: &mut Windowless, from: &str, to: &str| {
        let [from, to] = [from, to].map(|label| editor.find(label).centre());
        editor.drag(from, to);
    };
    drag(&mut editor, "Pickup D, line 7", "Group Pair, line 2");
    editor.find_containing("pickups would change places");
    editor.click("Cancel");

    drag(&mut editor, "Pickup C, line 6", "Group Pair, line 2");
    assert!(saved(&mut editor, &scratch).ends_with("pickup C 0 9 0\n# @end\npickup D 0 -9 0\n"));
}

#[test]
fn the_outliner_folds_and_finds_by_heading_and_by_what_a_brush_is() {
    let (_scratch, mut editor) = yard(&format!("# The hall\nadd box 0 0 4 1 8 1 0\n{PAIR}"));
    editor.click("Fold all");
    assert!(editor.shows("Heading The hall, line 2") && !editor.shows("Box, line 3"));
    editor.fill("Search items", "pillar");
    assert!(editor.shows("Box, line 3") && !editor.shows("Box, line 1"));
}

#[test]
fn what_is_locked_is_neither_picked_nor_deleted_nor_cut() {
    let lines = "add box 0 -4.5 4 20 8 1 0\npickup A 2.4 -4 3\n";
    let (scratch, mut editor) = yard(lines);
    editor.click("Box, line 2");
    editor.shortcut(Modifiers::COMMAND, Key::L);
    editor.shortcut(Modifiers::COMMAND, Key::A);
    assert!(editor.find("Box, line 1").selected && !editor.find("Box, line 2").selected);

    editor.click("Box, line 2");
    editor.press(Key::Delete);
    editor.press(Key::PageUp);
    editor.press(Key::D);
    editor.click("Pickup A icon");
    assert_eq!(saved(&mut editor, &scratch), lines);

    editor.shortcut(CTRL_SHIFT, Key::L);
    editor.click("Pickup A icon");
    assert_eq!(saved(&mut editor, &scratch).matches("add box").count(), 3);
}

#[test]
fn a_hidden_group_stays_hidden_across_a_restart() {
    let scratch = Scratch::with_files(&[(WORLD, format!("{GROUND}{PAIR}"))]);
    let open = || RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(WORLD)));
    let mut editor = open();
    editor.hover("Group Pair, line 2");
    editor.click("Hide Pair");
    editor.wait_until("the icon to go", |it| !it.shows("Pickup A icon"));
    let is_kept = |entry: std::fs::DirEntry| {
        std::fs::read_to_string(entry.path()).is_ok_and(|it| it.contains("hidden:[("))
    };
    editor.wait_until("the record", |_| {
        std::fs::read_dir(scratch.config_folder().join("tabs"))
            .is_ok_and(|it| it.flatten().any(is_kept))
    });
    drop(editor);

    let mut editor = open();
    editor.click("Show Pair");
    editor.find("Pickup A icon");
    assert_eq!(scratch.read(WORLD), format!("{GROUND}{PAIR}"));
}

#[test]
fn a_prefab_is_saved_placed_and_updated() {
    let post = "# @group Post\nadd box 0 0 2 2 4 2 0\nadd box 0 0 4.5 4 1 4 0\n# @end\n";
    let (scratch, mut editor) = yard(&format!("pickup A 12 8 0\n{post}"));
    editor.right_click("Group Post, line 3");
    editor.click("Menu > Save as a prefab…");
    editor.click("Save prefab");
    editor.click("Assets tab");
    editor.click("Asset Post.prefab");
    let at = spot(&mut editor, "A");
    editor.click_at(at);
    editor.press(Key::Escape);

    editor.click("Box, line 5");
    editor.press(Key::PageUp);
    editor.right_click("Group Post, line 3");
    editor.click("Menu > Update all instances…");
    editor.click("Update");
    let placed = "# @group Post @prefab=\"Post\" at=12,8,0 turn=0\nadd box 12 8 2 2 4 2 0\nadd box 12 8 5.5 4 1 4 0\n# @end\n";
    let text = saved(&mut editor, &scratch);
    assert!(text.ends_with(placed), "{text}");

    let root = scratch.root();
    let report = ozforge(&scratch, &["check", root.to_str().unwrap(), "--json"]).json();
    assert!(!report.to_string().contains(".prefab"), "{report}");
}

#[test]
fn a_typed_position_moves_a_whole_instance_as_one() {
    let pair = |at, a, b| {
        format!(
            "# @group Pair @prefab=\"Pair\" at={at} turn=0\npickup A {a}\npickup B {b}\n# @end\n"
        )
    };
    let (scratch, mut editor) = yard(&pair("0,0,0", "-8 0 0", "8 6 0"));
    editor.click("Group Pair, line 2");
    editor.fill("Position X", "10.5");
    let moved = pair("2.5,0,0", "-5.5 0 0", "10.5 6 0");
    assert_eq!(saved(&mut editor, &scratch), moved);
}

#[test]
fn taking_a_prefab_in_hand_leaves_nothing_selected_to_turn() {
    let (scratch, mut editor) = yard(PAIR);
    editor.right_click("Group Pair, line 2");
    editor.click("Menu > Save as a prefab…");
    editor.click("Save prefab");
    let before = saved(&mut editor, &scratch);
    editor.click("Assets tab");
    editor.click("Asset Pair.prefab");
    editor.press(Key::R);
    assert!(!editor.find("Group Pair, line 2").selected);
    assert_eq!(saved(&mut editor, &scratch), before);
}
