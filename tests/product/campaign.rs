//! The campaign workspace: the graph, names, problems and changes.

use egui::{Key, Modifiers, PointerButton, vec2};
use ozforge_tests::{Driver, FileDiff, RealWindow, Scratch, Windowless};

use crate::command::ozforge;

const PINES: &str = "Sektor_01_SilentPines";
const GRID: &str = "Sektor_02_MegacityGrid";
const AEGIS: &str = "Sektor_03_AegisBaseAlpha";
const TERRAN: &str = "Sefirah_1_TerranPrime";
const HYDROSIS: &str = "Sefirah_2_HydrosisPrime";

fn node(mission: &str) -> String {
    format!("Mission {mission}")
}

/// Where the file of this name is now.
fn path_of(scratch: &Scratch, name: &str) -> String {
    let ending = format!("/{name}.ozls");
    scratch
        .snapshot()
        .files()
        .find(|(path, _)| path.ends_with(&ending))
        .expect(name)
        .0
        .to_owned()
}

fn def(scratch: &Scratch, name: &str) -> String {
    scratch.read(&path_of(scratch, name))
}

fn graph_of(scratch: &Scratch) -> Windowless {
    let mut editor = Windowless::open(scratch, Some(scratch.root()));
    editor.shortcut(Modifiers::COMMAND, Key::Num2);
    editor
}

fn wire(editor: &mut impl Driver, from: &str, to: &str) {
    let port = editor.find(&format!("Next of {from}"));
    let target = editor.find(&node(to));
    editor.drag(port.centre(), target.centre());
}

fn restructure_and_undo(scratch: &Scratch) {
    let errors_before = crate::command::errors_besides_missing_assets(scratch);
    let before = scratch.snapshot();
    let mut editor = RealWindow::open(crate::PROGRAM, scratch, Some(scratch.root()));
    editor.shortcut(Modifiers::COMMAND, Key::Num2);
    editor.click(&node(PINES));
    editor.press(Key::I);
    editor.fill("New name", "Sewers");
    editor.find(&node("Sewers"));
    wire(&mut editor, "Sewers", AEGIS);
    editor.click("Fix all next-without-portal");
    editor.click("Apply the fixes");
    editor.wait_until("the fixes to be made", |it| !it.shows("Apply the fixes"));
    editor.click(&format!("Sector {HYDROSIS}"));
    editor.press(Key::F2);
    editor.fill("New name", "Glacier");
    editor.find("Sector Glacier");
    editor.save();

    assert!(def(scratch, PINES).contains("next = Sewers"));
    assert!(def(scratch, "Sewers").contains(&format!("next = {AEGIS}")));
    assert!(def(scratch, TERRAN).contains(&format!("{PINES},Sewers,{GRID}")));
    assert!(
        scratch
            .read("GameData/Worlds/Sewers/World.ozone")
            .contains(&format!("portal {AEGIS} "))
    );
    assert!(path_of(scratch, "KryoArchipel_Severny").contains("/Missions/Glacier/"));
    assert!(def(scratch, "Campaign").contains(&format!("{TERRAN},Glacier,")));
    // The real game has bad arrivals, and the new mission's portal is no further one.
    let errors = crate::command::errors_besides_missing_assets(scratch);
    assert_eq!(errors.len(), errors_before.len(), "{errors:?}");

    for _ in 0..4 {
        editor.undo();
    }
    editor.wait_until("the mission to go", |editor| !editor.shows(&node("Sewers")));
    editor.save();
    assert_eq!(before.diff(&scratch.snapshot()), []);
    assert!(!scratch.path("GameData/Worlds/Sewers").exists());
}

#[test]
fn restructuring_in_the_real_window_undoes_to_the_same_files() {
    restructure_and_undo(&Scratch::starter());
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn restructuring_the_real_game_undoes_to_the_same_files() {
    restructure_and_undo(&Scratch::angels95());
}

#[test]
fn the_starter_game_has_no_problems() {
    let report = ozforge(&Scratch::starter(), &["check", ".", "--json"])
        .exits(0)
        .json();
    assert_eq!(report["problems"], serde_json::json!([]));
}

#[test]
fn cycles_twins_and_dangling_names_are_drawn_and_can_be_mended() {
    let scratch = Scratch::starter();
    let grid = path_of(&scratch, GRID);
    let sound = scratch.read(&grid);
    scratch.write(
        &grid,
        sound.replace(&format!("next = {AEGIS}"), "next = Nowhere"),
    );
    scratch.write("GameData/Game/Twin.ozls", def(&scratch, "Phantom_Hubs"));
    let mut editor = graph_of(&scratch);
    assert!(
        editor
            .find(&node("Nowhere"))
            .value
            .contains("no such mission")
    );
    assert!(
        editor
            .find(&node("Phantom_Hubs"))
            .value
            .contains("duplicate name")
    );
    wire(&mut editor, GRID, PINES);
    let shown = editor.find(&node(GRID)).value;
    assert!(
        shown.contains("in a cycle") && shown.contains(&format!("portal to {AEGIS}")),
        "{shown}"
    );
    wire(&mut editor, GRID, AEGIS);
    editor.save();
    assert_eq!(scratch.read(&grid), sound);
}

#[test]
fn dragging_keeps_a_position_changes_sector_or_reorders_sectors() {
    let scratch = Scratch::starter();
    let before = scratch.snapshot();
    let mut editor = graph_of(&scratch);
    let from = editor.find(&node(AEGIS)).centre();
    editor.drag(from, from + vec2(0.0, 40.0));
    editor.save();
    assert!(editor.find(&node(AEGIS)).centre().y > from.y + 20.0);
    let changed: Vec<_> = before
        .diff(&scratch.snapshot())
        .into_iter()
        .map(|diff| diff.path)
        .collect();
    assert_eq!(changed, ["GameData/Ozforge.editor.ron"]);

    let from = editor.find(&node(AEGIS));
    let to = editor.find(&node("KryoArchipel_Severny"));
    editor.drag(from.centre(), to.at(0.5, 0.1));
    let from = editor.find(&format!("Sector {HYDROSIS}"));
    let to = editor.find(&format!("Sector {TERRAN}"));
    editor.drag(from.centre(), to.at(0.1, 0.5));
    editor.save();
    assert!(def(&scratch, HYDROSIS).contains(&format!("missions = {AEGIS},Kryo")));
    assert!(def(&scratch, "Campaign").contains(&format!("sectors = {HYDROSIS},{TERRAN},")));
}

#[test]
fn deleting_a_marquee_of_missions_lists_their_uses_first() {
    let scratch = Scratch::starter();
    let mut editor = graph_of(&scratch);
    let from = editor.find(&node(AEGIS)).at(0.0, 1.0) + vec2(-4.0, 24.0);
    let to = editor.find(&node(GRID));
    editor.drag_with(PointerButton::Primary, Modifiers::SHIFT, from, to.centre());
    editor.press(Key::Delete);
    editor.find("4 references to it:");
    editor.click("Delete");
    editor.save();
    assert!(def(&scratch, TERRAN).contains(&format!("missions = {PINES}\n")));
    assert!(def(&scratch, PINES).contains("next = KryoArchipel_Severny"));
}

#[test]
fn search_finds_a_mission_and_a_double_click_opens_its_world() {
    let scratch = Scratch::starter();
    let mut editor = graph_of(&scratch);
    editor.fill("Search missions", "megacity");
    assert!(editor.find(&node(GRID)).selected);
    editor.double_click(&node(GRID));
    assert!(!editor.shows("Campaign graph"));
    editor.find_containing("Trigger_Grid_Skybridge");
}

#[test]
fn uses_and_definitions_are_found_from_the_caret() {
    let scratch = Scratch::starter();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(path_of(&scratch, PINES))));
    editor.click("Source text");
    editor.shortcut(Modifiers::COMMAND, Key::Home);
    while !editor.find("Source text").value.contains("next =") {
        editor.press(Key::ArrowDown);
    }
    editor.press(Key::End);
    editor.shortcut(Modifiers::SHIFT, Key::F12);
    editor.find(&format!("2 uses of the mission {GRID}"));
    editor.press(Key::F12);
    assert!(editor.find(&node(GRID)).selected);
}

#[test]
fn an_action_is_edited_in_the_inspector_and_a_file_reverted_in_changes() {
    let scratch = Scratch::starter();
    let before = scratch.snapshot();
    let path = path_of(&scratch, PINES);
    let old = scratch
        .read(&path)
        .lines()
        .find(|line| line.contains("msg "))
        .unwrap()
        .to_owned();
    let mut editor = graph_of(&scratch);
    wire(&mut editor, GRID, PINES);
    editor.click(&node(PINES));
    editor.click("on_start");
    editor.shortcut(Modifiers::COMMAND, Key::A);
    editor.type_text("msg \"Go.\"");
    editor.click("Changes tab");
    editor.find(&format!("Revert {PINES}.ozls"));
    editor.click(&format!("Revert {GRID}.ozls"));
    editor.save();
    assert_eq!(
        before.diff(&scratch.snapshot()),
        [FileDiff::new(&path, &[&old], &["            msg \"Go.\""])]
    );
}

#[test]
fn an_objective_is_made_from_what_the_world_holds_and_a_rule_silenced() {
    let scratch = Scratch::starter();
    let world = format!("GameData/Worlds/{PINES}/World.ozone");
    scratch.write(
        &world,
        scratch.read(&world) + "npc Yeti 1 1 0\nnpc Yeti 2 1 0\n",
    );
    ozforge(&scratch, &["check", "."]).exits(1);
    let mut editor = graph_of(&scratch);
    editor.click(&node(PINES));
    editor.click("New objective from this world");
    editor.click("Choose Kill Yeti");
    editor.press(Key::Enter);
    editor.find_containing("2 of 2 Yeti");
    editor.click("Silence unknown-npc in this project");
    editor.save();
    ozforge(&scratch, &["check", "."]).exits(0);
    assert!(def(&scratch, PINES).contains("Pines_KillYeti"));
}
