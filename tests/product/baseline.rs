//! `ozforge check --baseline`.

use ozforge_tests::Scratch;

use crate::command::{Run, ozforge};

const WORLD: &str = "GameData/Worlds/Sektor_01_SilentPines/World.ozone";
/// Two errors that read the same, and a warning whose message names a line.
const FAULTS: &str = "npc Yeti 1 1 30\nnpc Yeti 2 2 30\npickup Coin 3 3 30\npickup Coin 3 3 30\n";

fn game_with_baseline() -> Scratch {
    let scratch = Scratch::starter();
    scratch.write(WORLD, scratch.read(WORLD) + FAULTS);
    let earlier = ozforge(&scratch, &["check", ".", "--json"]).exits(1);
    assert!(earlier.stdout.contains("puts the same thing"));
    scratch.write("base.json", earlier.stdout);
    scratch
}

fn check(scratch: &Scratch) -> Run {
    ozforge(
        scratch,
        &["check", ".", "--json", "--baseline", "base.json"],
    )
}

fn new_lines(run: &Run) -> Vec<u64> {
    let problems = run.json()["problems"].as_array().unwrap().clone();
    problems
        .iter()
        .map(|it| it["line"].as_u64().unwrap())
        .collect()
}

#[test]
fn known_problems_are_left_out_when_they_move_and_one_more_is_new() {
    let scratch = game_with_baseline();
    let old = scratch.read(WORLD);
    scratch.write(
        WORLD,
        format!("# one\n# two\n{old}").replace("Yeti 2 2", "Yeti 2 4"),
    );
    assert!(new_lines(&check(&scratch).exits(0)).is_empty());
    let text = ozforge(&scratch, &["check", ".", "--baseline", "base.json"]).exits(0);
    assert!(
        text.stdout
            .contains("no problems, besides 3 in the baseline"),
        "{text:?}"
    );

    scratch.write(WORLD, format!("# one\nnpc Yeti 5 5 30\n{old}"));
    assert_eq!(new_lines(&check(&scratch).exits(1)), [2]);
}

#[test]
fn a_baseline_of_the_first_release_and_one_saved_on_windows_read_the_same() {
    let scratch = game_with_baseline();
    let mut report: serde_json::Value = serde_json::from_str(&scratch.read("base.json")).unwrap();
    for problem in report["problems"].as_array_mut().unwrap() {
        let keys = problem.as_object_mut().unwrap();
        keys.retain(|key, _| key != "source" && key != "harm");
    }
    scratch.write(
        "base.json",
        format!("\u{FEFF}{report:#}").replace('\n', "\r\n"),
    );

    let moved = format!("# one\n{}", scratch.read(WORLD));
    scratch.write(WORLD, &moved);
    assert!(new_lines(&check(&scratch).exits(0)).is_empty());
    scratch.write(WORLD, moved + "npc Yeti 5 5 30\n");
    assert_eq!(new_lines(&check(&scratch).exits(1)).len(), 1);
}

#[test]
fn a_bad_baseline_is_refused_with_its_line_and_the_cause() {
    let scratch = Scratch::with_files(&[("GameData/Imp.cfg", "name=Imp\n")]);
    check(&scratch).refuses(&["base.json", "cannot be read"]);

    let utf16 = "\u{FEFF}{\"problems\": []}".encode_utf16();
    scratch.write(
        "base.json",
        utf16.flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    check(&scratch).refuses(&["base.json:1:", "UTF-16", "PowerShell"]);

    for (text, place, cause) in [
        ("", "base.json:1:", "empty"),
        ("error[next-cycle]: ...", "base.json:1:", "check --json"),
        ("{\"missions\": []}", "base.json:1:", "`problems`"),
        (
            "{\"problems\": [\n\n{\"rule\": \"a\", \"file\": \"b\"}]}",
            "base.json:3:",
            "`message`",
        ),
        (
            "{\"problems\": [\n<<<<<<< HEAD\n",
            "base.json:2:",
            "expected value",
        ),
        ("{\"problems\": [\n7]}", "base.json:2:", "a problem with"),
    ] {
        scratch.write("base.json", text);
        check(&scratch).refuses(&[place, cause]);
    }
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn the_real_game_passes_against_its_own_baseline_with_every_world_shifted() {
    let scratch = Scratch::angels95();
    scratch.write(
        "base.json",
        ozforge(&scratch, &["check", ".", "--json"]).exits(1).stdout,
    );
    for (path, bytes) in scratch.snapshot().files() {
        if path.ends_with(".ozone") {
            scratch.write(path, [b"\n\n\n", bytes].concat());
        }
    }
    assert!(new_lines(&check(&scratch).exits(0)).is_empty());
}
