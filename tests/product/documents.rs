//! Several documents open at once, each as it was left.

use egui::{Key, Modifiers, vec2};
use ozforge_tests::{Driver, RealWindow, Scratch, Widget, Windowless};

const PIT: &str = "GameData/Worlds/Pit/World.ozone";
const YARD: &str = "GameData/Worlds/Yard/World.ozone";
const GATE: &str = "GameData/Gate.ozls";
const FLOOR: &str = "add box 0 0 -0.5 20 1 20 0\n";
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

pub fn two_worlds() -> Scratch {
    Scratch::with_files(&[
        (
            PIT,
            format!("{FLOOR}pickup Coin 2 3 0\ntrigger Gate -6 -6 0 -4 -4 2\n"),
        ),
        (YARD, format!("{FLOOR}pickup Key -2 1 0\n")),
        (GATE, "entity \"Gate\" : trigger { }\n".to_owned()),
    ])
}

fn open_both(editor: &mut impl Driver) {
    editor.find_file("Pit/World");
    editor.find("Pit tab");
    editor.find_file("Yard/World");
    editor.find("Yard tab");
}

/// From left to right.
fn both_viewports(editor: &mut impl Driver) -> Vec<Widget> {
    editor.wait_for("two viewports", |editor| {
        let mut widgets = editor.widgets();
        widgets.retain(|widget| widget.label == "World viewport");
        widgets.sort_by(|a, b| a.rect.left().total_cmp(&b.rect.left()));
        (widgets.len() == 2).then_some(widgets)
    })
}

#[test]
fn two_worlds_are_edited_side_by_side_and_found_again_after_a_restart() {
    let scratch = two_worlds();
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.root()));
    open_both(&mut editor);
    editor.shortcut(Modifiers::COMMAND, Key::Backslash);
    let panes = both_viewports(&mut editor);

    editor.click("Pickup Coin icon");
    editor.press(Key::PageUp);
    editor.click("Pickup Key icon");
    editor.fill("Position X", "-3");
    editor.save();
    assert!(scratch.read(PIT).contains("pickup Coin 2 3 1\n"));
    assert!(scratch.read(YARD).contains("pickup Key -3 1 0\n"));

    let coin = editor.find("Pickup Coin icon").centre();
    let framed_key = editor.find("Pickup Key icon").centre();
    editor.move_to(panes[1].at(0.5, 0.2));
    editor.scroll(-4);
    editor.wait_until_at_rest();
    editor.move_to(panes[0].at(0.02, 0.02));
    let key = editor.find("Pickup Key icon").centre();
    assert!(key.distance(framed_key) > 5.0, "the wheel moves one camera");
    assert_eq!(
        editor.find("Pickup Coin icon").centre(),
        coin,
        "and not the other"
    );
    editor.shortcut(Modifiers::COMMAND, Key::Q);
    editor.wait_until("the editor to exit", RealWindow::has_exited);

    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, None);
    let panes = both_viewports(&mut editor);
    assert!(panes[0].rect.contains(coin) && panes[1].rect.contains(key));
    assert!(editor.find("Pickup Coin icon").centre().distance(coin) < 1.0);
    assert!(editor.find("Pickup Key icon").centre().distance(key) < 1.0);
    assert_eq!(editor.find("Position X").value, "-3");
    editor.click("Pit tab");
    editor.find("Pit · line 2");

    // Both floors are really drawn: they are brighter than the sky above them.
    let picture = editor.picture();
    let red_at = |at: egui::Pos2| u32::from(picture.get_pixel(at.x as u32, at.y as u32).0[0]);
    for (pane, icon) in panes.iter().zip([coin, key]) {
        let floor = red_at(icon + vec2(0.0, 18.0));
        assert!(floor > 2 * red_at(pane.at(0.5, 0.02)), "no floor at {icon}");
    }
}

#[test]
fn dragging_a_tab_to_the_edge_of_a_pane_docks_it_there() {
    let scratch = two_worlds();
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    open_both(&mut editor);

    let tab = editor.find("Yard tab").centre();
    let centre = editor.find("World viewport").centre();
    editor.drag(tab, centre + vec2(105.0, -28.0));

    let panes = both_viewports(&mut editor);
    assert!(
        panes[1]
            .rect
            .contains(editor.find("Pickup Key icon").centre())
    );
}

#[test]
fn ctrl_tab_goes_round_and_each_tab_keeps_its_selection() {
    let scratch = two_worlds();
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    open_both(&mut editor);
    editor.click("Pickup Key icon");
    editor.shortcut(CTRL_SHIFT, Key::Tab);
    editor.click("Pickup Coin icon");

    editor.shortcut(Modifiers::COMMAND, Key::Tab);
    editor.find("Yard · line 2");
    editor.shortcut(Modifiers::COMMAND, Key::Tab);
    editor.find("Open Yard");
    editor.click(PIT);
    editor.find("Pit · line 2");
    editor.click("List the tabs");
    editor.click("Yard");
    editor.find("Yard · line 2");
}

#[test]
fn a_def_is_edited_without_leaving_the_world_and_back_returns_to_its_trigger() {
    let scratch = two_worlds();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(PIT)));
    editor.click("Trigger Gate, line 3");

    editor.press(Key::F12);
    editor.fill("Topic", "opened");
    editor.save();
    assert!(scratch.read(GATE).contains("topic = opened"));
    assert!(editor.shows("World viewport"));

    editor.shortcut(Modifiers::ALT, Key::ArrowLeft);
    editor.find("Pit · line 3");
    editor.shortcut(Modifiers::ALT, Key::ArrowRight);
    assert_eq!(editor.find("Topic").value, "opened");
}

#[test]
fn a_closed_tab_keeps_its_edits_and_undo_shows_where_a_step_was_made() {
    let scratch = two_worlds();
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    open_both(&mut editor);
    editor.click("Pickup Key icon");
    editor.press(Key::Delete);

    editor.shortcut(Modifiers::COMMAND, Key::W);
    assert!(!editor.shows("Yard tab") && editor.shows("Pickup Coin icon"));
    editor.find("1 unsaved file");

    editor.undo();
    editor.find("Yard · line 2");
    editor.find("Pickup Key icon");
}

#[test]
fn the_palette_offers_the_file_before_this_one_first() {
    let scratch = two_worlds();
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    open_both(&mut editor);

    for icon in ["Pickup Coin icon", "Pickup Key icon"] {
        editor.shortcut(Modifiers::COMMAND, Key::P);
        editor.press(Key::Enter);
        editor.find(icon);
    }
}

#[test]
fn a_command_reaches_a_world_that_is_hidden_by_a_maximised_panel() {
    let scratch = two_worlds();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(PIT)));
    editor.double_click("Outliner tab");
    assert!(!editor.shows("World viewport"));

    editor.click("Pickup Coin, line 2");
    editor.press(Key::PageUp);
    editor.shortcut(Modifiers::COMMAND, Key::D);
    editor.save();
    assert!(
        scratch
            .read(PIT)
            .contains("pickup Coin 2 3 1\npickup Coin 3 4 1\n")
    );

    editor.click("Maximise or restore the pane");
    let docked = editor.find("World viewport").rect;
    editor.hover("World viewport");
    editor.shortcut(Modifiers::COMMAND, Key::M);
    assert!(editor.find("World viewport").rect.area() > 1.5 * docked.area());
}

#[test]
fn source_files_have_tabs_of_their_own() {
    let scratch = two_worlds();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(PIT)));
    editor.shortcut(CTRL_SHIFT, Key::U);
    editor.find_file("Gate.ozls");
    editor.click("Source text");
    editor.type_text("# the gate");

    editor.click("Pit source tab");
    editor.click("Source text");
    editor.type_text("# the pit");
    editor.save();

    assert!(editor.shows("Gate source tab"));
    assert!(scratch.read(GATE).ends_with("}\n# the gate"));
    assert!(scratch.read(PIT).ends_with("2\n# the pit"));
}

#[test]
fn each_monster_has_its_own_playhead_also_after_a_crash() {
    let scratch = Scratch::starter();
    let first = "GameData/Monsters/warden.monster.ron";
    let copy = scratch.read(first).replacen("\"warden\"", "\"twin\"", 1);
    scratch.write("GameData/Monsters/twin.monster.ron", copy);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(first)));
    editor.fill("Playhead", "0.5");
    editor.find_file("twin.monster");
    assert_eq!(editor.find("Playhead").value, "0");
    editor.fill("Playhead", "0.25");
    editor.step(2.0);

    let mut editor = Windowless::open(&scratch, None);
    assert_eq!(editor.find("Playhead").value, "0.25");
    editor.click("warden tab");
    assert_eq!(editor.find("Playhead").value, "0.5");
}

#[test]
fn tabs_of_files_that_have_gone_or_changed_are_let_go() {
    let scratch = two_worlds();
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    open_both(&mut editor);
    editor.shortcut(Modifiers::COMMAND, Key::Backslash);
    editor.click("Pickup Coin icon");
    editor.step(2.0);
    drop(editor);
    std::fs::remove_file(scratch.path(YARD)).unwrap();
    scratch.write(PIT, format!("{FLOOR}pickup Ammo 2 3 0\n"));

    let mut editor = Windowless::open(&scratch, None);

    editor.find("Pickup Ammo icon");
    assert!(!editor.shows("Yard tab"));
    assert!(
        !editor.shows("Pit · line 2"),
        "another line is not selected in its place"
    );
}
