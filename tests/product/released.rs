//! What each release stored and printed still holds. `tests/released` has a folder for each.

use std::path::PathBuf;

use egui::{Key, Modifiers, Theme};
use ozforge_core::{Format, disk, rules};
use ozforge_tests::{Driver, Scratch, Snapshot, Windowless};
use serde_json::Value;

use crate::command::ozforge;

fn release(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR"))
        .join("released/b8089ed")
        .join(path)
}

fn stored(path: &str) -> String {
    std::fs::read_to_string(release(path)).unwrap()
}

fn project() -> Scratch {
    let scratch = Scratch::blank();
    for (path, bytes) in Snapshot::of(&release("project")).files() {
        scratch.write(path, bytes);
    }
    scratch
}

/// Copies a stored file into the config folder. It has `PROJECT` where the project's path was.
fn install(scratch: &Scratch, name: &str, place: &str) {
    let root = Value::from(scratch.root().canonicalize().unwrap().to_str().unwrap()).to_string();
    let path = scratch.config_folder().join(place);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, stored(name).replace("\"PROJECT\"", &root)).unwrap();
}

/// Whether `new` has each key and each entry of `old`, with a value of the same type. It may have more.
/// Values may be corrected, but not the words that scripts match on.
fn keeps_shape(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            old.iter().all(|(key, value)| match new.get(key) {
                Some(now) if ["rule", "name", "kind", "type", "id"].contains(&key.as_str()) => {
                    now == value
                }
                Some(now) => keeps_shape(value, now),
                None => false,
            })
        }
        (Value::Array(old), Value::Array(new)) => old
            .iter()
            .all(|entry| new.iter().any(|now| keeps_shape(entry, now))),
        _ => std::mem::discriminant(old) == std::mem::discriminant(new),
    }
}

#[test]
fn each_command_keeps_its_exit_code_and_its_json_keys() {
    let runs: Vec<Value> = serde_json::from_str(&stored("commands.json")).unwrap();
    assert_eq!(runs.len(), 35);
    for old in runs {
        let command = old["command"].as_str().unwrap();
        let new = ozforge(&project(), &command.split(' ').collect::<Vec<_>>());
        assert_eq!(
            new.exit_code.map(i64::from),
            old["exit"].as_i64(),
            "{command}: {new:#?}"
        );
        if old["printed"].is_array() {
            let printed = serde_json::Deserializer::from_str(&new.stdout).into_iter::<Value>();
            let printed: Value = printed.map(Result::unwrap).collect();
            assert!(
                keeps_shape(&old["printed"], &printed),
                "{command}: {printed:#}"
            );
        }
    }
}

#[test]
fn every_rule_keeps_its_name() {
    for name in stored("rules.txt").lines() {
        assert!(rules::ALL.iter().any(|rule| rule.name == name), "{name}");
    }
}

#[test]
fn the_project_opens_whole_and_a_save_changes_nothing() {
    let scratch = project();
    let before = scratch.snapshot();
    let (mut project, _) = disk::open(&scratch.root()).unwrap();
    let files = project.files();

    for (_, document) in files
        .iter()
        .filter(|(_, document)| document.format() != Format::Asset)
    {
        assert!(
            document.is_text() && document.problems().is_empty(),
            "{}",
            document.path()
        );
    }
    let stump = files
        .get(files.find("GameData/Monsters/stump.monster.ron").unwrap())
        .unwrap();
    let rig = &stump.monster().unwrap().current().unwrap().rig;
    assert_eq!(
        (
            rig.joints.len(),
            rig.sockets.len(),
            rig.colliders.len(),
            rig.parts.len()
        ),
        (2, 1, 1, 1)
    );
    assert_eq!(
        (
            rig.crossfade,
            rig.lod.far,
            rig.animations[0].keys[0].rotation.y
        ),
        (0.2, 30.0, 10.0)
    );
    assert_eq!(files.settings().silenced, ["missing-joint"]);
    assert_eq!(files.settings().graph[0].by, [56.0, 25.0]);

    assert_eq!(disk::save(&mut project).unwrap(), 0);
    assert_eq!(before.diff(&scratch.snapshot()), []);
}

#[test]
fn the_users_settings_give_the_last_project_the_theme_and_the_layout() {
    let scratch = project();
    install(&scratch, "settings.ron", "settings.ron");
    let settings = scratch.config_folder().join("settings.ron");
    // As if the divider beside the inspector had been dragged to the middle.
    std::fs::write(
        &settings,
        std::fs::read_to_string(&settings)
            .unwrap()
            .replace("0.765", "0.5"),
    )
    .unwrap();

    let mut editor = Windowless::open(&scratch, None);

    editor.find("Mission Mission_01");
    assert_eq!(editor.context().theme(), Theme::Light);
    assert!((editor.find("Inspector tab").rect.left() - 800.0).abs() < 20.0);
}

#[test]
fn the_recovery_file_brings_back_an_edit_and_a_renamed_world() {
    let scratch = project();
    let texture = std::fs::read(scratch.path("GameData/Worlds/Mission_01/oztex/dot.png")).unwrap();
    install(&scratch, "recovery.json", "recovery/1-1.json");

    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    editor.click("Restore them");
    editor.find("4 unsaved files");
    editor.shortcut(Modifiers::COMMAND, Key::S);
    editor.find("All saved");

    let imp = "name=Imp\r\n; A small one.\r\nspeed=4\r\naggroRange=12\r\nhover=yes";
    assert_eq!(scratch.read("GameData/Pawn/PawnDefs/Imp.cfg"), imp);
    assert!(
        scratch
            .read("GameData/Game/NewGame/Missions/Sector_01/Mission_01.ozls")
            .contains("world = Meadow\n")
    );
    assert_eq!(
        std::fs::read(scratch.path("GameData/Worlds/Meadow/oztex/dot.png")).unwrap(),
        texture
    );
    assert!(!scratch.path("GameData/Worlds/Mission_01").exists());
}
