//! The real game's files, through the commands and the inspector's edits.

use ozforge_core::{Format, Target, disk, properties};
use ozforge_tests::{Driver, Scratch, Windowless};

use crate::command::ozforge;

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn every_file_reads_whole_and_the_same_when_saved_on_windows() {
    let scratch = Scratch::angels95();
    let snapshot = scratch.snapshot();
    let files: Vec<_> = snapshot
        .files()
        .filter(|(path, _)| path.starts_with("GameData/"))
        .collect();
    assert_eq!(files.len(), 81);
    for (path, bytes) in files {
        let text = String::from_utf8_lossy(bytes);
        let clean = ozforge(&scratch, &["inspect", path]).exits(0);

        if let Some(items) = clean.json()["items"].as_array() {
            let is_item = |line: &&str| {
                !(line.is_empty() || line.starts_with('#') || line.starts_with("OZONE"))
            };
            assert_eq!(
                items.len(),
                text.lines().map(str::trim).filter(is_item).count(),
                "{path}"
            );
        }
        scratch.write(
            path,
            format!(
                "\u{FEFF}{}",
                text.trim_end().replace("    ", "\t").replace('\n', "\r\n")
            ),
        );
        assert_eq!(
            ozforge(&scratch, &["inspect", path]).exits(0).stdout,
            clean.stdout,
            "{path}"
        );
    }
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn check_finds_the_games_known_mistakes_and_the_assets_that_it_lacks() {
    let scratch = Scratch::angels95();
    let errors = crate::command::errors_besides_missing_assets(&scratch);
    assert_eq!(errors.len(), 11);
    assert!(errors.iter().all(|it| it.contains("arrival-in-solid")));
    let report = ozforge(&scratch, &["check", ".", "--json"]).exits(1).json();
    let of_rule = |rule: &str, key: &str| -> Vec<&str> {
        let found = report["problems"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|problem| problem["rule"] == rule);
        found
            .map(|problem| problem[key].as_str().unwrap())
            .collect()
    };
    assert_eq!(
        of_rule("once-trigger-holds-spawn", "file"),
        ["Aethelgard_Ruins", "AlShaddai_Metropolis"]
            .map(|name| format!("GameData/Worlds/{name}/World.ozone"))
    );
    let short = of_rule("objective-short-of-targets", "message");
    assert!(
        short.iter().any(|message| message.contains("Objective_CollectRelics") && message.contains("relic"))
    );
    assert_eq!(of_rule("quoted-stat", "file").len(), 10);
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn setting_every_value_to_itself_changes_no_byte() {
    let (mut project, _) = disk::open(&Scratch::angels95().root()).unwrap();
    let files = project.files().clone();
    let mut accepted = 0;
    for (file, document) in files
        .iter()
        .filter(|(_, document)| document.format() != Format::Asset)
    {
        let targets = document.world().map_or(vec![Target::file(file)], |world| {
            world
                .entries()
                .iter()
                .map(|entry| Target::item(file, entry.id))
                .collect()
        });
        for target in targets {
            for property in properties::of(&files, target, None) {
                let Some(value) = property.value.as_deref() else {
                    continue;
                };
                let set = project.edit("Set", &[], |edit| {
                    properties::set(edit, target, &property.key, Some(value))
                });
                assert!(
                    set.is_ok() || value.starts_with('"'),
                    "{}: {}: {set:?}",
                    document.path(),
                    property.key
                );
                assert_eq!(
                    project.undo_label(),
                    None,
                    "{}: {}={value}",
                    document.path(),
                    property.key
                );
                accepted += 1;
            }
        }
    }
    assert!(accepted > 1000);
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn fix_all_mends_every_arrival_and_the_campaign_is_then_proved() {
    let scratch = Scratch::angels95();
    let before = scratch.snapshot();
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    editor.click("Fix all arrival-in-solid");
    editor.click("Apply the fixes");
    editor.wait_until("the fixes to be made", |it| !it.shows("Apply the fixes"));
    editor.save();

    let changes = before.diff(&scratch.snapshot());
    assert_eq!(changes.len(), 11);
    for change in changes {
        assert!(change.added.len() == 1 && change.added[0].starts_with("portal "));
    }
    assert_eq!(
        crate::command::errors_besides_missing_assets(&scratch),
        [""; 0]
    );
    let verdicts = ozforge(&scratch, &["playtest", "."]).exits(0).stdout;
    assert!(verdicts.ends_with("14 of 14 missions can be finished\n"));
}
