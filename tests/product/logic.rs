//! The Logic tab, and the lines in the viewport from a cause to what it affects.

use egui::{Key, vec2};
use ozforge_tests::{Driver, Scratch, Windowless};

use crate::recipes::{click_mark, confirm_as, drag_area, open, yard};

/// The key lies at the mark A.
fn with_a_gate(scratch: &Scratch) -> Windowless {
    let mut editor = open(scratch);
    editor.click("Recipe: a gate with a key");
    click_mark(&mut editor, "Gap");
    click_mark(&mut editor, "A");
    confirm_as(&mut editor, "Vault");
    editor.find_file("Show the Logic panel");
    editor
}

#[test]
fn a_gate_reads_from_left_to_right_and_a_click_goes_to_its_source() {
    let scratch = yard();
    let mut editor = with_a_gate(&scratch);
    let chain = ["Collect Vault_Key", "Flag Vault_Open", "Trigger Vault"];
    let [key, flag, gate] = chain.map(|card| editor.find(&format!("Logic: {card}")).rect);
    assert!(key.right() < flag.left() && flag.right() < gate.left());

    editor.click("Logic: Collect Vault_Key");
    editor.find("Link: Vault_Open");
    assert!(!editor.shows("Link: teleports"));

    editor.click("Logic: Flag Vault_Open");
    editor.find_where("the key's script", |it| {
        it.value.contains("set_worldflag Vault_Open 1")
    });
}

#[test]
fn the_graph_pans_and_zooms_and_can_be_brought_back() {
    let scratch = yard();
    let mut editor = with_a_gate(&scratch);
    let flag = |editor: &mut Windowless| editor.find("Logic: Flag Vault_Open").rect;
    let before = flag(&mut editor);

    editor.drag(before.center(), before.center() + vec2(60.0, 0.0));
    assert!((flag(&mut editor).left() - before.left() - 60.0).abs() < 1.0);
    editor.scroll(-2);
    editor.wait_until("a smaller card", |editor| {
        flag(editor).width() < before.width() - 5.0
    });
    editor.click("Show all the logic");
    assert!((flag(&mut editor).width() - before.width()).abs() < 1.0);
}

#[test]
fn a_play_lights_what_has_happened() {
    let scratch = yard();
    let mut editor = open(&scratch);
    editor.click("Recipe: a place to reach");
    drag_area(&mut editor);
    confirm_as(&mut editor, "Arrive");
    editor.find_file("Show the Logic panel");
    editor.find("Logic: Objective Arrive");

    editor.press(Key::F5);
    editor.set_key(Key::W, true);
    editor.find("Logic: Objective Arrive, lit");
}

#[test]
fn the_tab_follows_the_mission_that_is_selected_in_the_graph() {
    let scratch = Scratch::starter();
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    editor.find_file("Sektor_02_MegacityGrid.ozls");
    editor.find_file("Show the Logic panel");
    editor.click("Logic: Objective Grid_BreakCurfew");
    editor.find("Logic of Sektor_02_MegacityGrid");
}
