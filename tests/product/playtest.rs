//! Playing in the window, and proving routes.

use egui::{Event, Key, Modifiers};
use ozforge_tests::{Driver, RealWindow, Scratch, Windowless};

use crate::command::ozforge;

const HALL: &str = "GameData/Worlds/Hall/World.ozone";

/// A corridor along +X: a trigger, then `obstacle`, then a portal on line 4 that is high enough for any ledge.
fn corridor(obstacle: &str) -> Scratch {
    let hall = format!(
        "add box 10 0 -0.5 30 1 8 0\nplayerstart 0 0 0 90\ntrigger Bell 3 -4 -1 5 4 6\nportal Yard 19 -1 0 21 1 9 0 0 2 0\n{obstacle}"
    );
    let mission = |name: &str, rest: &str| {
        format!(
            "entity \"{name}\" : mission {{ stats {{\nworld = {name}\nsector = Keep\nmode = campaign\n{rest}\n}} }}\n"
        )
    };
    Scratch::with_files(&[
        (HALL, hall.as_str()),
        (
            "GameData/Worlds/Yard/World.ozone",
            "add box 0 0 -0.5 400 1 8 0\nplayerstart 0 0 0 90\n",
        ),
        (
            "GameData/Game/Saga.ozls",
            "entity \"Saga\" : game { stats { start_sector = Keep } }\n",
        ),
        (
            "GameData/Game/Keep.ozls",
            "entity \"Keep\" : sector { stats { missions = Hall,Yard } }\n",
        ),
        ("GameData/Game/Hall.ozls", &mission("Hall", "next = Yard")),
        (
            "GameData/Game/Yard.ozls",
            &mission("Yard", "objectives = Look"),
        ),
        (
            "GameData/Game/Look.ozls",
            "entity \"Look\" : objective { }\n",
        ),
        (
            "GameData/Game/Bell.ozls",
            "entity \"Bell\" : trigger {\nactions {\non_enter {\nmsg \"Ding\"\n}\n}\n}\n",
        ),
    ])
}

#[test]
fn the_starter_campaign_is_proved_from_first_mission_to_last() {
    let report = ozforge(&Scratch::starter(), &["playtest", ".", "--json"])
        .exits(0)
        .json();
    let missions = report["missions"].as_array().unwrap();
    assert_eq!(missions.len(), 14);
    let none = serde_json::json!([]);
    assert!(
        missions.iter().all(|it| it["completed"] == true
            && it["warnings"] == none
            && it["traps"] == none
            && it["flaws"] == none),
        "{report}"
    );
}

#[test]
fn a_wall_or_a_ledge_beyond_a_jump_is_named_with_its_mission_and_place() {
    let ledge = |height: f32| format!("add box 18 0 {} 14 {height} 8 0", height / 2.0);
    for sound in [String::new(), ledge(3.0)] {
        assert!(
            ozforge(&corridor(&sound), &["playtest", "."])
                .exits(0)
                .stdout
                .ends_with("2 of 2 missions can be finished\n")
        );
    }
    for obstacle in [ledge(3.3), "add box 12 0 5 2 10 30 0".to_owned()] {
        let scratch = corridor(&obstacle);
        let text = ozforge(&scratch, &["playtest", "."]).exits(1).stdout;
        assert!(
            text.starts_with("Hall: BROKEN: no way leads from 0 0 0 to ")
                && text.contains("on line 4"),
            "{text}"
        );
        let report = ozforge(&scratch, &["playtest", ".", "--json"]).json();
        // Both begin at X 11, and the body is 1.5 wide.
        assert!(
            (9.5..=10.26).contains(&report["missions"][0]["place"][0].as_f64().unwrap()),
            "{report}"
        );
        let from_yard = ozforge(&scratch, &["playtest", ".", "--from", "Yard"]).exits(0);
        assert!(
            from_yard
                .stdout
                .ends_with("1 of 1 missions can be finished\n")
        );
    }
    ozforge(&corridor(""), &["playtest", ".", "--from", "Attic"]).refuses(&["no mission `Attic`"]);
}

#[test]
fn what_is_out_of_reach_beside_the_route_is_a_warning() {
    let text = ozforge(&corridor("pickup Coin 8 0 12"), &["playtest", "."])
        .exits(0)
        .stdout;
    assert!(text.contains("Coin on line 5 is out of reach"), "{text}");
}

/// Walls round the corridor, and a pit in it from X 8 to 12 that is 4 deep.
const WALLED_PIT: &str = "sub box 10 2 0 4 4 4 0\nadd box 10 2 -4.5 4 1 4 0\nadd box 10 -0.5 -3 6 4 1 0\n\
    add box 7.5 2 -3 1 4 4 0\nadd box 12.5 2 -3 1 4 4 0\n\
    add box 10 4.5 0 32 20 1 0\nadd box 10 -4.5 0 32 20 1 0\nadd box -5.5 0 0 1 20 8 0\nadd box 25.5 0 0 1 20 8 0";

#[test]
fn a_trap_is_listed_with_its_place_and_only_warns() {
    let scratch = corridor(WALLED_PIT);
    let text = ozforge(&scratch, &["playtest", "."]).exits(0).stdout;
    let expected = "Hall: completes\n    trap: a player cannot get out of the pit at 10 2 -4\nYard";
    assert!(text.starts_with(expected), "{text}");

    let report = ozforge(&scratch, &["playtest", ".", "--json"])
        .exits(0)
        .json();
    let traps = report["missions"][0]["traps"].as_array().unwrap();
    assert_eq!(traps.len(), 1);
    assert_eq!(traps[0]["place"], serde_json::json!([10.0, 2.0, -4.0]));
    assert_eq!(report["missions"][1]["traps"][0]["kind"], "fall");
}

#[test]
fn a_click_on_a_trap_frames_it_in_its_world() {
    let scratch = corridor(WALLED_PIT);
    let mut editor = Windowless::open(&scratch, Some(scratch.path("GameData/Game/Hall.ozls")));
    editor.press(Key::F8);
    editor.find("2 traps");
    let row = editor.find_containing("cannot get out of the pit at 10 2 -4");
    editor.click_at(row.centre());

    let middle = editor.find("World viewport").centre();
    let mark = editor.find("Trap: no way out").centre();
    assert!(mark.distance(middle) < 60.0, "{mark} is not near {middle}");
}

#[test]
fn one_world_is_proved_alone_and_its_traps_stay_through_a_save_and_an_edit() {
    let scratch = corridor(WALLED_PIT);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(HALL)));
    editor.click("Trigger Bell icon");
    editor.press(Key::PageUp);
    editor.shortcut(Modifiers::SHIFT, Key::F8);
    editor.find("1 of 1 can be finished");
    editor.save();
    editor.find("1 of 1 can be finished");

    editor.press(Key::PageDown);
    editor.find("1 of 1 can be finished, before the latest edits");
    editor.find("Trap: no way out");
    editor.press(Key::V);
    assert!(!editor.shows("Trap: no way out"));
    let row = editor.find_containing("cannot get out of the pit");
    editor.click_at(row.centre());
    editor.find("Trap: no way out");
}

#[test]
fn a_frozen_arrival_is_mended_from_its_row() {
    let scratch = corridor("");
    scratch.write(HALL, scratch.read(HALL).replace("9 0 0 2 0", "9 0 0 0 0"));
    let mut editor = Windowless::open(&scratch, Some(scratch.path(HALL)));
    editor.press(Key::F8);
    editor.click("Fix the arrival, in Hall: Raise it to floor + 2");
    editor.press(Key::F8);
    editor.find("2 of 2 can be finished");
}

#[test]
fn the_keys_walk_sprint_crouch_and_climb_at_the_games_paces() {
    let ladder = "zone ladder -2 -2 0 3 2 9 name=rungs\ntrigger Bell -1 -4 4.5 2.9 4 9";
    // The bell's trigger is 3 ahead, and on the ladder 2.5 above the eye.
    for (lines, modifiers, keys, secs) in [
        ("", Modifiers::NONE, &[Key::W][..], 3.0 / 5.4),
        ("", Modifiers::SHIFT, &[Key::W], 3.0 / (5.4 * 1.6)),
        ("", Modifiers::NONE, &[Key::W, Key::C], 3.0 / (5.4 * 0.5)),
        (ladder, Modifiers::NONE, &[Key::W], 2.5 / 6.0),
    ] {
        let scratch = corridor(lines);
        let mut editor = Windowless::open(&scratch, Some(scratch.path(HALL)));
        editor.press(Key::F5);
        editor.hold(modifiers);
        for &key in keys {
            editor.queue(Event::Key {
                key,
                physical_key: Some(key),
                pressed: true,
                repeat: false,
                modifiers,
            });
        }

        let mut frames = 0.0_f64;
        while !editor.shows("Ding") && frames < 200.0 {
            editor.step(1.0 / 60.0);
            frames += 1.0;
        }
        assert!((frames - secs * 60.0).abs() < 3.0, "{keys:?} took {frames}");
    }
}

#[test]
fn proving_in_the_window_gives_each_verdict_and_where_a_joiner_lands() {
    let scratch = corridor("add box 12 0 5 2 10 30 0");
    let mut editor = Windowless::open(&scratch, Some(scratch.path("GameData/Game/Hall.ozls")));
    editor.press(Key::F8);
    editor.find("1 of 2 can be finished");
    editor.find_containing("Hall: no way leads");
    editor.find_containing("Co-op from Hall skips nothing; a joiner lands in Yard.");
}

#[test]
fn a_paused_play_steps_and_a_logged_line_leads_to_its_source() {
    let scratch = corridor("trigger Bell -1 -1 0 1 1 4");
    let mut editor = Windowless::open(&scratch, Some(scratch.path(HALL)));
    editor.press(Key::F5);
    editor.find("Ding");
    editor.press(Key::F6);
    let step = |editor: &mut Windowless| {
        let counter = editor.find_where("the step", |it| {
            it.role == "Label" && it.label.starts_with("Step ")
        });
        counter.label[5..].parse::<u32>().unwrap()
    };
    let before = step(&mut editor);
    editor.idle();
    editor.press(Key::F7);
    assert_eq!(step(&mut editor), before + 1);
    editor.click("msg \"Ding\"");
    editor.find_containing("Bell.ozls");
}

#[test]
fn play_walks_through_a_trigger_and_takes_the_portal_in_the_real_window() {
    let scratch = corridor("");
    let before = scratch.snapshot();
    let mut window = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(HALL)));
    window.click("Events tab");
    let play = window.find_where("the Play button", |it| {
        it.label == "Play from the start" && it.rect.top() > 100.0
    });
    window.click_at(play.centre());
    window.find("Play viewport");
    window.set_key(Key::W, true);
    window.find("Ding");
    window.find("world.load Yard");
    window.set_key(Key::W, false);
    window.find("Look: 0 of 1");
    assert_eq!(before.diff(&scratch.snapshot()), []);
}

#[test]
fn the_world_workspace_opens_the_selected_missions_world() {
    let scratch = corridor("");
    let mut editor = Windowless::open(&scratch, Some(scratch.path("GameData/Game/Yard.ozls")));
    editor.shortcut(Modifiers::COMMAND, Key::Num3);
    editor.press(Key::F5);
    editor.find("mission.start Yard");
}
