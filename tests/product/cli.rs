//! The commands, as a script sees them: exit codes, streams and files.

use ozforge_tests::{FileDiff, Scratch, Snapshot};
use serde_json::json;

use crate::command::{command, ozforge};

const WORLD: &str = "GameData/Worlds/Quay/World.ozone";
const MISSION: &str = "GameData/Game/Quay.ozls";
const PAWN: &str = "GameData/Pawn/Imp.cfg";

fn game() -> Scratch {
    Scratch::with_files(&[
        (
            WORLD,
            "# quay\r\nadd box 10 20 3 8 6 2 0\r\ntrigger Gate 0 0 0 1.0 1 1\r\nnpc Imp 1 2 0.1\r\n",
        ),
        (
            MISSION,
            "entity \"Quay\" : mission {\n\tstats {\n\t\tworld = Quay\n\t\tnext = Pier // for now\n\t}\n}",
        ),
        (PAWN, "name=Imp\nspeed = 1.50\n"),
    ])
}

#[test]
fn new_writes_the_starter_game_and_never_overwrites() {
    let scratch = Scratch::blank();
    ozforge(&scratch, &["new", "my game"]).exits(0);
    let source = Snapshot::of(concat!(env!("CARGO_MANIFEST_DIR"), "/../GameData").as_ref());
    let mut differences = source.diff(&Snapshot::of(&scratch.path("my game/GameData")));
    differences.retain(|difference| !difference.path.starts_with('.'));
    assert_eq!(differences, []);
    assert_eq!(
        ozforge(&scratch, &["check", "my game", "--json"])
            .exits(0)
            .json(),
        json!({ "problems": [] })
    );
    let before = scratch.snapshot();
    ozforge(&scratch, &["new", "my game", "--empty"]).refuses(&["GameData", "already exists"]);
    assert_eq!(before.diff(&scratch.snapshot()), []);
}

#[test]
fn an_empty_game_has_one_mission_and_no_problem() {
    let scratch = Scratch::blank();
    ozforge(&scratch, &["new", ".", "--empty"]).exits(0);
    let snapshot = scratch.snapshot();
    let missions = snapshot
        .files()
        .filter(|(_, bytes)| String::from_utf8_lossy(bytes).contains(": mission"));
    assert_eq!(missions.count(), 1);
    assert_eq!(
        ozforge(&scratch, &["check", ".", "--json"]).exits(0).json(),
        json!({ "problems": [] })
    );
}

#[test]
fn inspect_prints_each_formats_meaning() {
    let scratch = game();
    let inspect = |file| ozforge(&scratch, &["inspect", file]).exits(0).json();
    let items = json!([
        {
            "line": 2, "kind": "box", "bounds": [[6, 19, 0], [14, 21, 6]],
            "fields": { "position": [10, 20, 3], "size": [8, 6, 2], "rot": 0, "slot": 0, "op": "add" },
        },
        {
            "line": 3, "kind": "trigger", "bounds": [[0, 0, 0], [1, 1, 1]],
            "fields": { "def": "Gate", "min": [0, 0, 0], "max": [1, 1, 1], "once": false, "team": 0 },
        },
        { "line": 4, "kind": "npc", "bounds": null, "fields": { "type": "Imp", "position": [1, 2, 0.1], "yaw": 0 } },
    ]);
    assert_eq!(inspect(WORLD), json!({ "items": items }));
    let mission = inspect(MISSION);
    assert_eq!([&mission["name"], &mission["type"]], ["Quay", "mission"]);
    assert_eq!(mission["stats"], json!({ "world": "Quay", "next": "Pier" }));
    assert_eq!(inspect(PAWN), json!({ "name": "Imp", "speed": 1.5 }));
}

#[test]
fn inspect_reads_a_broken_file_as_far_as_it_goes_and_says_what_is_lost() {
    let scratch = Scratch::with_files(&[("a.ozone", "npc Imp 1 2\nbox 0 0 0\n")]);
    let run = ozforge(&scratch, &["inspect", "a.ozone"]).exits(0);
    assert_eq!(run.json()["items"][0]["line"], 2);
    assert!(run.stderr.starts_with("warning: a.ozone:1: "), "{run:?}");
}

#[test]
fn set_changes_one_line_in_each_format() {
    let scratch = game();
    let before = scratch.snapshot();
    ozforge(&scratch, &["set", MISSION, "next=Docks"]).exits(0);
    ozforge(&scratch, &["set", PAWN, "--unset", "speed"]).exits(0);
    ozforge(
        &scratch,
        &[
            "set",
            WORLD,
            "--line",
            "3",
            "min=-1,2,0",
            "max=1,5,6",
            "once=true",
        ],
    )
    .exits(0);
    let expected = [
        FileDiff::new(
            MISSION,
            &["\t\tnext = Pier // for now"],
            &["\t\tnext = Docks // for now"],
        ),
        FileDiff::new(PAWN, &["speed = 1.50"], &[]),
        FileDiff::new(
            WORLD,
            &["trigger Gate 0 0 0 1.0 1 1\r"],
            &["trigger Gate -1 2 0 1.0 5 6 once\r"],
        ),
    ];
    assert_eq!(before.diff(&scratch.snapshot()), expected);
}

#[test]
fn set_warns_of_a_key_that_the_game_ignores() {
    let run = ozforge(&game(), &["set", MISSION, "nxet=Docks"]).exits(0);
    assert!(run.stderr.contains("the game ignores `nxet`"), "{run:?}");
}

#[test]
fn a_refused_set_names_file_line_and_cause_and_writes_nothing() {
    let scratch = game();
    let before = scratch.snapshot();
    let set = |arguments: &[&str]| ozforge(&scratch, &[&["set"], arguments].concat());
    set(&[MISSION, "world=Pier", "next=Old Docks"]).refuses(&["Quay.ozls:4", "`next`", "space"]);
    set(&[MISSION, "next"]).refuses(&["KEY=VALUE"]);
    set(&[MISSION, "--line", "4", "next=A"]).refuses(&["Quay.ozls:4", "for worlds"]);
    set(&[PAWN, "speed=fast"]).refuses(&["Imp.cfg:2", "not a number"]);
    set(&[WORLD, "once=true"]).refuses(&["World.ozone", "--line"]);
    set(&[WORLD, "--line", "1", "once=true"]).refuses(&["World.ozone:1", "comment"]);
    set(&[WORLD, "--line", "99", "once=true"]).refuses(&["World.ozone:99", "no such line"]);
    set(&[WORLD, "--line", "2", "once=true"]).refuses(&["World.ozone:2", "no key `once`"]);
    set(&[WORLD, "--line", "3", "min=5,5,5", "max=2,2,2"])
        .refuses(&["World.ozone:3", "past `max`"]);
    assert_eq!(before.diff(&scratch.snapshot()), []);
}

#[test]
fn files_that_cannot_be_read_are_refused_by_name_and_left_alone() {
    let files: [(&str, &[u8], &str); 6] = [
        ("packed.ozone", b"OZPK\x02\0\0\0box 0 0 0\n", "packaged"),
        ("prose.ozone", b"\nDear diary\n", "prose.ozone:2"),
        ("wide.cfg", b"\xFF\xFEn\0a\0m\0e\0=\0", "UTF-16"),
        (
            "broken.ozls",
            b"\nentity Quay : mission {}",
            "broken.ozls:2: expected a name in quotes",
        ),
        (
            "broken.monster.ron",
            b"(\n  version: ]",
            "broken.monster.ron:2",
        ),
        ("notes.txt", b"a=1", "not a .ozone"),
    ];
    let scratch = Scratch::with_files(&files.map(|(name, bytes, _)| (name, bytes)));
    let before = scratch.snapshot();
    for (name, _, cause) in files {
        ozforge(&scratch, &["inspect", name]).refuses(&[name, cause]);
        ozforge(&scratch, &["set", name, "a=1"]).refuses(&[name, cause]);
    }
    ozforge(&scratch, &["inspect", "absent.ozls"]).refuses(&["absent.ozls"]);
    ozforge(&scratch, &["check", "."]).refuses(&["no GameData"]);
    assert_eq!(before.diff(&scratch.snapshot()), []);
}

#[test]
fn check_exits_1_for_errors_only_and_shows_where_they_are() {
    let scratch = game();
    scratch.write(PAWN, "name=Imp\nspeed=1,5\n");
    assert_eq!(
        ozforge(&scratch, &["check", PAWN, "--json"])
            .exits(0)
            .json()["problems"][0]["severity"],
        "warning"
    );
    scratch.write(WORLD, b"box 0 0 0\r\n\ttrigger Caf\xE9 0 0 0 1 1\r\n");
    let problems = ozforge(&scratch, &["check", "GameData", "--json"])
        .exits(1)
        .json()["problems"]
        .take();
    let problem = problems
        .as_array()
        .unwrap()
        .iter()
        .find(|problem| problem["rule"] == "bounds-missing")
        .unwrap();
    assert_eq!(
        [&problem["severity"], &problem["file"], &problem["line"]],
        [&json!("error"), &json!(WORLD), &json!(2)]
    );
    let shown = ozforge(&scratch, &["check", WORLD]).exits(1).stdout;
    for part in [
        "error[bounds-missing]",
        "World.ozone:2:",
        "trigger Caf\u{FFFD} 0 0 0 1 1",
        "^^^",
    ] {
        assert!(shown.contains(part), "no {part:?} in {shown}");
    }
    assert!(
        !shown.contains("Imp.cfg") && !shown.contains('\x1b'),
        "{shown}"
    );
}

#[test]
fn a_closed_pipe_changes_neither_the_exit_code_nor_stderr() {
    let scratch = Scratch::with_files(&[("a.ozone", "npc Imp\n")]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command(&scratch, &["check", "a.ozone"])
        .stdout(writer)
        .output()
        .unwrap();
    assert_eq!(
        (output.status.code(), &output.stderr[..]),
        (Some(1), &b""[..])
    );
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_window_says_what_is_missing() {
    ozforge(&game(), &["."]).refuses(&["no display"]);
    ozforge(&game(), &["screenshot", ".", "--out", "a.png"]).refuses(&["no display"]);
}

#[test]
fn rename_keeps_a_world_and_its_mission_apart_and_refuses_a_bad_name() {
    let scratch = game();
    let before = scratch.snapshot();
    ozforge(&scratch, &["rename", ".", "--kind=world", "Quay", "../Up"]).refuses(&["cannot hold"]);
    ozforge(&scratch, &["rename", ".", "--kind=npc", "Ogre", "Troll"]).refuses(&["Ogre"]);
    assert_eq!(before.diff(&scratch.snapshot()), []);
    let world = scratch.read(WORLD);
    ozforge(&scratch, &["rename", ".", "--kind=world", "Quay", "Dock"]).exits(0);
    assert_eq!(scratch.read("GameData/Worlds/Dock/World.ozone"), world);
    assert!(!scratch.path("GameData/Worlds/Quay").exists());
    assert!(
        scratch
            .read(MISSION)
            .starts_with("entity \"Quay\" : mission {\n\tstats {\n\t\tworld = Dock\n")
    );
}

#[test]
fn completions_name_the_commands_for_each_shell() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = ozforge(&Scratch::blank(), &["completions", shell])
            .exits(0)
            .stdout;
        assert!(
            script.contains("playtest") && script.contains("rename"),
            "{shell}"
        );
    }
}
