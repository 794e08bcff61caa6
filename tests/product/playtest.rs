//! Playing in the window, and proving routes.

use egui::Key;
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
    assert!(
        missions
            .iter()
            .all(|it| it["completed"] == true && it["warnings"] == serde_json::json!([])),
        "{report}"
    );
}

#[test]
fn a_wall_or_a_ledge_beyond_a_jump_is_named_with_its_mission_and_place() {
    let ledge = |height: f32| format!("add box 18 0 {} 14 {height} 8 0", height / 2.0);
    for sound in [String::new(), ledge(2.2)] {
        assert!(
            ozforge(&corridor(&sound), &["playtest", "."])
                .exits(0)
                .stdout
                .ends_with("2 of 2 missions can be finished\n")
        );
    }
    for obstacle in [ledge(2.3), "add box 12 0 5 2 10 30 0".to_owned()] {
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
        assert_eq!(
            ozforge(&scratch, &["playtest", ".", "--from", "Yard"])
                .exits(0)
                .stdout
                .lines()
                .count(),
            2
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
fn the_arena_shows_the_hits_and_the_time_to_kill() {
    let scratch = Scratch::starter();
    let mut editor = Windowless::open(
        &scratch,
        Some(scratch.path("GameData/Monsters/warden.monster.ron")),
    );
    editor.click("Open the arena");
    editor.click("Fight");
    for _ in 0..160 {
        editor.step(0.25);
    }
    editor.find_containing("Time to kill the dummy");
    editor.find_containing(" for ");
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
    window.find("mission.start Yard");
    window.set_key(Key::W, false);
    window.find("Look: 0 of 1");
    assert_eq!(before.diff(&scratch.snapshot()), []);
}

#[test]
fn the_world_workspace_opens_the_selected_missions_world() {
    let scratch = corridor("");
    let mut editor = Windowless::open(&scratch, Some(scratch.path("GameData/Game/Yard.ozls")));
    editor.shortcut(egui::Modifiers::COMMAND, Key::Num3);
    editor.press(Key::F5);
    editor.find("mission.start Yard");
}
