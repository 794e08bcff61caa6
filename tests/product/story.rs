//! A mission's story, from making it in the world to proving it and watching the walk.

use egui::{Key, Modifiers};
use ozforge_tests::{Driver, RealWindow, Scratch, Windowless};

use crate::command::ozforge;
use crate::recipes::{WORLD, click_mark, confirm_as};
use crate::worlds::spot;

/// A walled yard. The wall at X 4 leaves a gap from Y -2 to 2, and the portal is beyond it.
const LINES: &str = "add box 0 0 -0.5 30 1 30 0
add box 4 8.5 4 1 8 13 0
add box 4 -8.5 4 1 8 13 0
add box 0 15.5 4 32 8 1 0
add box 0 -15.5 4 32 8 1 0
add box 15.5 0 4 1 8 30 0
add box -15.5 0 4 1 8 30 0
playerstart -12 0 0 90
portal Road 12 -2 0 14 2 6 0 0 2 0
pickup A -3 -8 0
pickup B 0 5 0
pickup Near -9 -10 0
pickup Lair -3 8 0
pickup Far 10 -10 0
pickup Gap 4 0 0
";

const LOCKED: &str =
    "trigger Door 1 -2 -1 3.5 2 6 once\nadd box 4 0 4 1 8 4 0\npickup Key -9 10 0\n";
const KEY: &str =
    "entity \"Key\" : pickup {\nactions {\non_pickup_collect {\nset_worldflag key 1\n}\n}\n}\n";
const DOOR: &str = "entity \"Door\" : trigger {\nactions {\non_enter {\n\
                    get_worldflag key\nif ($result == 1)\nteleport 7 2 0\nendif\n}\n}\n}\n";

fn yard(more_lines: &str) -> Scratch {
    let def = |name: &str, def_type: &str, stats: &str| {
        format!("entity \"{name}\" : {def_type} {{\n    stats {{\n{stats}\n    }}\n}}\n")
    };
    Scratch::with_files(&[
        (WORLD, format!("{LINES}{more_lines}").as_str()),
        (
            "GameData/Worlds/Road/World.ozone",
            "add box 0 0 -0.5 8 1 8 0\nplayerstart 0 0 0\n",
        ),
        (
            "GameData/Game/Saga/Saga.ozls",
            &def("Saga", "game", "start_sector = Keep"),
        ),
        (
            "GameData/Game/Saga/Keep.ozls",
            &def("Keep", "sector", "missions = Yard,Road"),
        ),
        (
            "GameData/Game/Saga/Yard.ozls",
            &def("Yard", "mission", "world = Yard\nnext = Road"),
        ),
        (
            "GameData/Game/Saga/Road.ozls",
            &def("Road", "mission", "world = Road"),
        ),
        (
            "GameData/Pawn/PawnDefs/Imp.cfg",
            "name=Imp\naggroRange=12\ndamage=15\n",
        ),
    ])
}

/// The gap is walled up, and a trigger that fires once leads through with the key.
fn locked_yard() -> Scratch {
    let scratch = yard(LOCKED);
    scratch.write("GameData/Game/Saga/Key.ozls", KEY);
    scratch.write("GameData/Game/Saga/Door.ozls", DOOR);
    scratch
}

#[test]
fn a_key_a_gate_and_an_ambush_are_built_and_proved_in_the_real_window() {
    let scratch = yard("");
    let mut window = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(WORLD)));
    window.hover("World viewport");
    window.press(Key::Num2);

    window.click("Recipe: an ambush");
    let [from, to] = ["A", "B"].map(|mark| spot(&mut window, mark));
    window.drag(from, to);
    click_mark(&mut window, "Lair");
    window.press(Key::Enter);
    confirm_as(&mut window, "Trap");

    let far = spot(&mut window, "Far");
    let beside_near = spot(&mut window, "Near") + egui::vec2(40.0, 0.0);
    window.click("Recipe: a gate with a key");
    click_mark(&mut window, "Gap");
    window.click_at(beside_near);
    confirm_as(&mut window, "Vault");

    window.press(Key::F8);
    window.find("2 of 2 can be finished");
    // The only enemy is the ambush's, whose area lies before the gate.
    window.find_containing("1 enemy · 15 damage");
    window.find("1. Collect Vault_Key");

    let key = spot(&mut window, "Vault_Key");
    window.drag(key, far + egui::vec2(0.0, 30.0));
    window.press(Key::F8);
    window.find("1 of 2 can be finished");
    let verdict = window.find_containing("lies behind its own gate, Trigger Vault");
    assert!(
        verdict.label.contains("Pickup Vault_Key"),
        "{}",
        verdict.label
    );
}

#[test]
fn the_command_line_gives_the_order_the_flaws_and_the_pacing() {
    let scratch = locked_yard();
    let text = ozforge(&scratch, &["playtest", "."]).exits(0).stdout;
    let expected = "Yard: completes\n    order: Collect Key, Enter Door, Take the portal to Road\n    \
                    flaw: Trigger Door on line 16 fires only once";
    assert!(text.starts_with(expected), "{text}");

    let report = ozforge(&scratch, &["playtest", ".", "--json"]).json();
    let yard = &report["missions"][0];
    assert_eq!(yard["flaws"][0]["kind"], "stuck");
    assert_eq!(yard["steps"][0], "Collect Key");
    // In straight lines it is about 9 to the key, 12 to the door and 4 to the portal, at 5.4 a second.
    let secs = yard["pacing"]["seconds"].as_f64().unwrap();
    assert!((4.3..5.6).contains(&secs), "{secs}");
}

#[test]
fn an_undecided_mission_is_neither_proved_nor_broken() {
    let scratch = locked_yard();
    scratch.write(
        "GameData/Game/Saga/Key.ozls",
        KEY.replace("on_pickup_collect", "on_tick"),
    );
    let output = ozforge(&scratch, &["playtest", "."]).exits(2).stdout;
    assert!(output.starts_with("Yard: UNDECIDED: "), "{output}");
    assert!(output.ends_with("1 of 2 missions can be finished; 1 undecided\n"));

    let mut editor = Windowless::open(&scratch, Some(scratch.path(WORLD)));
    editor.press(Key::F8);
    editor.find("1 undecided");
    editor.find_containing("Yard: undecided: ");
}

fn watch_until(editor: &mut Windowless, label: &str) {
    for _ in 0..100 {
        editor.step(0.2);
    }
    editor.find_containing(label);
}

#[test]
fn the_route_and_the_way_to_get_stuck_can_be_watched() {
    let scratch = locked_yard();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WORLD)));
    editor.press(Key::F8);
    editor.click("Watch the player get stuck");
    editor.click("Events tab");
    watch_until(&mut editor, "trigger.enter Door");
    assert!(!editor.shows("pickup.collect Key"));

    editor.shortcut(Modifiers::SHIFT, Key::F5);
    editor.shortcut(Modifiers::COMMAND, Key::F8);
    watch_until(&mut editor, "world.load Road");
}

#[test]
fn the_graph_charts_the_pacing_of_each_mission() {
    let scratch = yard("npc Imp 0 5 0\nnpc Imp 8 -5 0\n");
    let mut editor = Windowless::open(&scratch, Some(scratch.path("GameData/Game/Saga/Road.ozls")));
    editor.click("Pacing chart");
    // The portal is touched after 23.25, at 5.4 a second.
    let column = "Pacing of Yard: 0:04 walk · 2 enemies · 30 damage · 0 healing";
    editor.click(column);
    editor.find_containing("Co-op from Yard");

    editor.click("Pacing chart");
    assert!(!editor.shows(column));
}
