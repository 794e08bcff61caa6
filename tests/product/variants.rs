//! Variants, in the window and on the command line.

use egui::Key;
use ozforge_tests::{Driver, Scratch, Windowless};
use serde_json::{Value, json};

use crate::command::ozforge;

const WARDEN: &str = "GameData/Monsters/warden.monster.ron";
const ELITE: &str = "GameData/Monsters/warden-elite.monster.ron";

#[test]
fn a_new_variant_is_a_few_lines_and_a_difference_can_be_taken_back() {
    let scratch = Scratch::starter();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WARDEN)));
    editor.find_file("New variant of this");
    editor.fill("Monster id", "brute");
    editor.fill("Size factor", "1.2");
    editor.fill("Speed factor", "1.25");
    editor.click("Attack cleave");
    assert_eq!(editor.find("Damage").value, "28");
    editor.fill("Damage", "40");
    editor.find("attacks.cleave.damage: 40, not 28");
    editor.save();

    let path = "GameData/Monsters/brute.monster.ron";
    let text = r#"(
    version: 1,
    id: "brute",
    base: "warden",
    factors: (size: 1.2, speed: 1.25),
    changes: {
        "displayName": "Brute",
        "attacks.cleave.damage": 40,
    },
)
"#;
    assert_eq!(scratch.read(path), text);

    editor.double_click("Inspector tab");
    editor.click("Back to the base: attacks.cleave.damage");
    editor.wait_until("the base's damage", |editor| {
        editor.find("Damage").value == "28"
    });
    editor.save();
    assert!(!scratch.read(path).contains("damage"));

    // A row's own reset button also goes back to the base's value, and not to the format's default.
    assert!(!editor.shows("Reset Cooldown"));
    editor.fill("Cooldown", "0");
    editor.click("Reset Cooldown");
    editor.save();
    assert!(!scratch.read(path).contains("cooldown"));
}

#[test]
fn a_variant_follows_another_programs_edit_of_its_base_and_a_rename() {
    let scratch = Scratch::starter();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(ELITE)));
    editor.click("Attack cleave");
    scratch.write(
        WARDEN,
        scratch.read(WARDEN).replace("damage: 28", "damage: 33"),
    );
    editor.wait_until("the new damage", |editor| {
        editor.find("Damage").value == "33"
    });
    assert!(editor.shows("All saved"));

    editor.click(WARDEN);
    editor.fill("Id", "keeper");
    editor.press(Key::Escape);
    editor.save();
    assert!(scratch.read(ELITE).contains("base: \"keeper\""));
}

#[test]
fn the_command_line_and_both_exports_see_the_resolved_monster() {
    let scratch = Scratch::starter();
    ozforge(
        &scratch,
        &[
            "set",
            WARDEN,
            "stats.maxHealth=200",
            "rig.materials.steel.id=plate",
        ],
    )
    .exits(0);
    ozforge(
        &scratch,
        &["set", ELITE, "factors.speed=2", "stats.posture=7"],
    )
    .exits(0);
    assert!(
        scratch
            .read(ELITE)
            .contains("\"rig.materials.plate.color\"")
    );

    let definition = ozforge(&scratch, &["inspect", ELITE]).exits(0).json();
    let stats = &definition["stats"];
    assert_eq!(
        [&stats["maxHealth"], &stats["posture"]],
        [&json!(300), &json!(7)]
    );
    ozforge(&scratch, &["export", ELITE, "--to", "web", "--out", "web"]).exits(0);
    let exported: Value = serde_json::from_str(&scratch.read("web/warden-elite.json")).unwrap();
    assert_eq!(exported["stats"], *stats);

    let wardens_npc = "GameData/Pawn/PawnDefs/Warden.cfg";
    let before = scratch.read(wardens_npc);
    ozforge(&scratch, &["export", ELITE, "--to", "engine"]).exits(0);
    assert_eq!(scratch.read(wardens_npc), before);
    assert!(
        scratch
            .read("GameData/Pawn/PawnDefs/WardenElite.cfg")
            .contains("300")
    );
}

#[test]
fn a_missing_base_is_refused_with_its_line() {
    let scratch = Scratch::starter();
    scratch.write(
        ELITE,
        scratch.read(ELITE).replace("\"warden\"", "\"nobody\""),
    );
    ozforge(&scratch, &["inspect", ELITE])
        .refuses(&["warden-elite.monster.ron:5", "no monster `nobody`"]);
}
