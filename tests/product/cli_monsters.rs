//! The commands on monsters.

use ozforge_tests::{FileDiff, Scratch};
use serde_json::{Value, json};

use crate::command::{Run, ozforge};

const CONTRACT: &str = r#"{
  "id": "imp",
  "attacks": [{ "id": "jab", "startup": 0.2, "active": 0.1, "recovery": 0.4, "contact": { "socket": "hand", "shape": "sphere", "size": [0.3, 0, 0] } }],
  "movesets": [{
    "id": "m", "loop": true, "loopDelay": 0.2,
    "steps": [{ "type": "intent", "state": "pursue", "duration": 0.1 }, { "type": "attack", "attackId": "jab" }]
  }]
}"#;

fn samples(run: Run) -> Vec<Value> {
    run.exits(0)
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn starter_monster(scratch: &Scratch) -> String {
    let snapshot = scratch.snapshot();
    snapshot
        .files()
        .map(|(path, _)| path)
        .find(|path| path.ends_with(".monster.ron"))
        .unwrap()
        .to_owned()
}

#[test]
fn sample_prints_a_line_for_each_time() {
    let scratch = Scratch::with_files(&[("imp.json", CONTRACT)]);
    let found = samples(ozforge(
        &scratch,
        &[
            "sample", "imp.json", "m", "--at", "-1", "0.299999", "--at", "0.9", "1.35",
        ],
    ));
    let states: Vec<&Value> = found.iter().map(|sample| &sample["state"]).collect();
    assert_eq!(states, ["pursue", "windup", "idle", "attack"]);
    let last = json!({
        "state": "attack", "attackId": "jab", "normalized": 0.5, "active": true, "interruptible": false,
        "phaseIndex": 2, "cycle": 1, "actionId": "m:1:1",
    });
    assert_eq!(found[3], last);
}

#[test]
fn fixtures_cover_both_sides_of_every_boundary() {
    let scratch = Scratch::with_files(&[("imp.json", CONTRACT)]);
    let found = samples(ozforge(
        &scratch,
        &["sample", "imp.json", "m", "--fixtures"],
    ));
    let phases: Vec<&Value> = found.iter().map(|sample| &sample["phaseIndex"]).collect();
    assert_eq!(phases, [0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 0]);
    let times: Vec<&Value> = found[5..10]
        .iter()
        .map(|sample| &sample["elapsed"])
        .collect();
    assert_eq!(times, [0.299999, 0.3, 0.35, 0.399999, 0.4]);
}

#[test]
fn sample_and_budget_refuse_what_they_cannot_use() {
    let never_active = CONTRACT.replace("\"active\": 0.1", "\"active\": 0");
    let files: [(&str, &[u8]); 5] = [
        ("imp.json", CONTRACT.as_bytes()),
        ("bad.json", never_active.as_bytes()),
        ("wide.json", b"\xFF\xFE{\0}\0"),
        ("cut.monster.ron", b"(\n  version: ]"),
        ("World.ozone", b"box 0 0 0"),
    ];
    let scratch = Scratch::with_files(&files);
    let sample = |file, moveset, at| ozforge(&scratch, &["sample", file, moveset, "--at", "0", at]);
    sample("imp.json", "dance", "0").refuses(&["imp.json", "`dance`", "it has m"]);
    sample("imp.json", "m", "NaN").refuses(&["finite"]);
    sample("bad.json", "m", "0").refuses(&["bad.json:3", "active"]);
    sample("wide.json", "m", "0").refuses(&["wide.json", "UTF-16"]);
    sample("cut.monster.ron", "m", "0").refuses(&["cut.monster.ron:2"]);
    ozforge(&scratch, &["budget", "cut.monster.ron"]).refuses(&["cut.monster.ron:2"]);
    ozforge(&scratch, &["budget", "bad.json"]).refuses(&["bad.json"]);
    let of_world = ozforge(&scratch, &["budget", "World.ozone", "--json"])
        .exits(0)
        .json();
    assert_eq!(
        of_world["meters"][0],
        serde_json::json!({"name": "drawCalls", "value": 1, "limit": 500})
    );
}

#[test]
fn an_inspected_monster_samples_like_its_file() {
    let scratch = Scratch::starter();
    let file = starter_monster(&scratch);
    let contract = ozforge(&scratch, &["inspect", &file]).exits(0);
    scratch.write("contract.json", &contract.stdout);
    let moveset = contract.json()["movesets"][0]["id"]
        .as_str()
        .unwrap()
        .to_owned();
    let fixtures =
        |file: &str| samples(ozforge(&scratch, &["sample", file, &moveset, "--fixtures"]));
    assert!(
        fixtures(&file)
            .iter()
            .any(|sample| sample["active"] == true)
    );
    assert_eq!(fixtures("contract.json"), fixtures(&file));
}

#[test]
fn set_changes_one_line_of_a_monster_and_budget_follows() {
    let scratch = Scratch::starter();
    let file = starter_monster(&scratch);
    let before = scratch.snapshot();
    let attack = || ozforge(&scratch, &["inspect", &file]).json()["attacks"][0].take();
    let key = format!("attacks.{}.startup", attack()["id"].as_str().unwrap());
    let line = scratch
        .read(&file)
        .lines()
        .position(|line| line.contains("startup:"))
        .unwrap()
        + 1;
    ozforge(&scratch, &["set", &file, &format!("{key}=-1")])
        .refuses(&[&format!("{file}:{line}:"), "startup"]);
    ozforge(&scratch, &["set", &file, &format!("{key}=0.437")]).exits(0);
    assert_eq!(attack()["startup"], 0.437);
    let diff = before.diff(&scratch.snapshot());
    assert!(
        matches!(&diff[..], [FileDiff { removed, added, .. }] if removed.len() == 1 && added.len() == 1)
    );

    ozforge(&scratch, &["set", &file, "budgets.nearTriangles=10"]).exits(0);
    let meters = ozforge(&scratch, &["budget", &file, "--json"])
        .exits(0)
        .json()["meters"]
        .take();
    let names: Vec<&Value> = meters
        .as_array()
        .unwrap()
        .iter()
        .map(|meter| &meter["name"])
        .collect();
    assert_eq!(
        names,
        ["nearTriangles", "farTriangles", "drawCalls", "textures"]
    );
    assert_eq!(meters[0]["limit"], 10);
    assert!(
        ozforge(&scratch, &["budget", &file])
            .exits(0)
            .stdout
            .contains("of 10  over budget")
    );
}
