//! Editing defs, pawns and world lines through the inspector.

use egui::{Key, PointerButton, vec2};
use ozforge_tests::{Driver, FileDiff, Scratch, Windowless};

const SECTOR: &str = "GameData/Game/G/Sectors/North.ozls";
const MISSION: &str = "GameData/Game/G/Missions/North/One.ozls";
const PAWN: &str = "GameData/Pawn/PawnDefs/Imp.cfg";
const ODDITY: &str = "GameData/Oddity.ozls";

fn mission(name: &str, stats: &str) -> String {
    format!("entity \"{name}\" : mission {{\n\tstats {{\n\t\tworld = {name}\n{stats}\t}}\n}}\n")
}

fn small_game() -> Scratch {
    let sector = "entity \"North\" : sector {\n  stats {\n    missions = One,Two,Three\n    theme = ice // for now\n    skybox = sky.png\n  }\n}\n";
    Scratch::with_files(&[
        (SECTOR, sector.to_owned()),
        (MISSION, mission("One", "\t\tnext = Two\n")),
        (
            "GameData/Game/G/Missions/North/Two.ozls",
            mission("Two", ""),
        ),
        (
            "GameData/Game/G/Missions/North/Three.ozls",
            mission("Three", ""),
        ),
        (
            "GameData/Game/G/Objectives/Hunt.ozls",
            "entity \"Hunt\" : objective { }".to_owned(),
        ),
        (PAWN, "name=Imp\r\nspeed=2.0\r\nmood=sour\r\n".to_owned()),
        (
            ODDITY,
            "entity \"Odd\" : vehicle {\n    stats {\n        wheels = 4\n    }\n}\n".to_owned(),
        ),
    ])
}

/// What `gestures` change on disk once saved.
fn saved_by(file: &str, gestures: impl FnOnce(&mut Windowless)) -> Vec<FileDiff> {
    let scratch = small_game();
    let before = scratch.snapshot();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(file)));
    gestures(&mut editor);
    editor.save();
    before.diff(&scratch.snapshot())
}

#[test]
fn a_node_fills_the_inspector_and_a_reference_offers_only_its_type() {
    let diff = saved_by(SECTOR, |editor| {
        editor.click("Mission One");
        assert_eq!(editor.find("Next").value, "Two");
        editor.click("Next");
        let mut offered: Vec<String> = (editor.widgets().into_iter())
            .filter_map(|widget| Some(widget.label.strip_prefix("Choose ")?.to_owned()))
            .collect();
        offered.sort();
        assert_eq!(offered, ["One", "Three", "Two"]);
        editor.click("Choose Three");
    });
    assert_eq!(
        diff,
        [FileDiff::new(
            MISSION,
            &["\t\tnext = Two"],
            &["\t\tnext = Three"]
        )]
    );
}

#[test]
fn a_list_is_reordered_by_dragging() {
    let diff = saved_by(SECTOR, |editor| {
        let from = editor.find("Missions: Three").centre();
        let to = editor.find("Missions: One").at(0.5, 0.1);
        editor.drag(from, to);
    });
    assert_eq!(
        diff,
        [FileDiff::new(
            SECTOR,
            &["    missions = One,Two,Three"],
            &["    missions = Three,One,Two"]
        )]
    );
}

#[test]
fn a_list_gains_its_key_with_its_first_item_and_a_removed_key_takes_its_line() {
    let diff = saved_by(MISSION, |editor| {
        editor.click("Add to Objectives");
        editor.click("Choose Hunt");
        editor.click("Remove Next");
    });
    assert_eq!(
        diff,
        [FileDiff::new(
            MISSION,
            &["\t\tnext = Two"],
            &["\t\tobjectives = Hunt"]
        )]
    );
}

#[test]
fn what_the_format_cannot_hold_is_refused_in_place() {
    let diff = saved_by(SECTOR, |editor| {
        assert!(editor.shows("The game ignores this key"));
        editor.fill("Theme", "thin ice");
        editor.find_containing("cannot hold a space");
        editor.fill("Theme", "");
        editor.find_containing("cannot be empty");
        editor.fill("Numerology", "1.5");
        editor.find_containing("not a whole number");
        editor.click("Add a key");
        editor.fill("New value", "x");
        editor.find("A key cannot be empty");
    });
    assert_eq!(diff, []);
}

#[test]
fn saving_commits_the_value_that_is_being_typed() {
    let diff = saved_by(SECTOR, |editor| {
        editor.click("Theme");
        editor.type_text("névé");
    });
    assert_eq!(
        diff,
        [FileDiff::new(
            SECTOR,
            &["    theme = ice // for now"],
            &["    theme = névé // for now"]
        )]
    );
}

#[test]
fn unknown_keys_and_types_stay_editable() {
    let diff = saved_by(ODDITY, |editor| {
        editor.fill("wheels", "6");
        editor.click("Add a key");
        editor.type_text("horn");
        editor.fill("New value", "loud");
        editor.find_file("Imp.cfg");
        editor.fill("mood", "sweet");
    });
    let expected = [
        FileDiff::new(
            ODDITY,
            &["        wheels = 4"],
            &["        wheels = 6", "        horn = loud"],
        ),
        FileDiff::new(PAWN, &["mood=sour\r"], &["mood=sweet\r"]),
    ];
    assert_eq!(diff, expected);
}

#[test]
fn a_dragged_number_is_one_step_and_escape_drops_it() {
    let diff = saved_by(PAWN, |editor| {
        let from = editor.find("Speed").centre();
        editor.begin_drag(PointerButton::Primary, from, from + vec2(60.0, 0.0));
        assert_eq!(editor.find("Speed").value, "4");
        editor.press(Key::Escape);
        editor.set_button(PointerButton::Primary, false);
        assert_eq!(editor.find("Speed").value, "2.0");
        editor.drag(from, from + vec2(60.0, 0.0));
        editor.drag(from, from + vec2(30.0, 0.0));
        assert_eq!(editor.find("Speed").value, "5");
        editor.undo();
    });
    assert_eq!(
        diff,
        [FileDiff::new(PAWN, &["speed=2.0\r"], &["speed=4\r"])]
    );
}

#[test]
fn tab_after_a_vector_goes_to_the_next_field_and_not_to_its_reset_button() {
    let file = "GameData/Monsters/post.monster.ron";
    let joints = "joints: [(id: \"root\", position: (1, 2, 3))]";
    let text = format!("(version: 1, definition: (id: \"post\"), rig: ({joints}))");
    let scratch = Scratch::with_files(&[(file, text)]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(file)));
    editor.click("Joint root");
    editor.click("Position Z");
    editor.type_text("4");
    editor.press(Key::Tab);
    editor.type_text("30");
    editor.press(Key::Enter);
    editor.save();
    let text = scratch.read(file);
    assert!(
        text.contains("position: (1, 2, 4), rotation: (30"),
        "{text}"
    );
}

#[test]
fn a_missions_objective_line_opens_the_objective_and_its_line_leads_back() {
    let cull =
        "entity \"Cull\" : objective {\nstats {\ntype = kill\ntarget = Imp\ncount = 2\n}\n}\n";
    let scratch = Scratch::with_files(&[
        (MISSION, mission("One", "objectives = Cull\n").as_str()),
        ("GameData/Game/G/Cull.ozls", cull),
        ("GameData/Worlds/One/World.ozone", "npc Imp 0 0 0\n"),
    ]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(MISSION)));
    editor.click("Open Cull");
    assert_eq!(editor.find("Count").value, "2");
    editor.click("Open One");
    editor.find("Objectives: Cull");
}
