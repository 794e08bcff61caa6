//! Exports to the game, after they are made: whether they are current, and what they are in a world.

use egui::Modifiers;
use ozforge_core::disk;
use ozforge_core::monster::export;
use ozforge_tests::models::Column;
use ozforge_tests::{Driver, Scratch, Windowless};
use serde_json::Value;

use crate::command::ozforge;
use crate::imports::imported;

const POST: &str = "GameData/Monsters/post.monster.ron";
const MODEL: &str = "GameData/Monsters/post/column.gltf";
const CFG: &str = "GameData/Pawn/PawnDefs/Post.cfg";
const GLB: &str = "GameData/Pawn/Pawns/Post_monster.glb";
const SETTINGS: &str = "GameData/Ozforge.editor.ron";
const OLDER: &str = "the exporter";

fn export(scratch: &Scratch, monster: &str) {
    ozforge(scratch, &["export", monster, "--to", "engine"]).exits(0);
}

fn exported() -> Scratch {
    let scratch = imported(&Column::new(4));
    export(&scratch, POST);
    scratch
}

fn set(scratch: &Scratch, file: &str, assignment: &str) {
    ozforge(scratch, &["set", file, assignment]).exits(0);
}

/// For each stale export, what its message says has changed.
fn stale(scratch: &Scratch) -> Vec<String> {
    let report = ozforge(scratch, &["check", ".", "--json"]).json();
    let problems = report["problems"].as_array().unwrap().iter();
    let messages = problems.filter(|it| it["rule"] == "stale-export");
    let change = |it: &Value| {
        let message = it["message"].as_str().unwrap();
        match message.split_once("monster's ") {
            Some((_, changes)) => changes.to_owned(),
            None if message.contains("by an older Ozforge") => OLDER.to_owned(),
            None => panic!("{message}"),
        }
    };
    messages.map(change).collect()
}

fn bytes(scratch: &Scratch, path: &str) -> Vec<u8> {
    std::fs::read(scratch.path(path)).unwrap()
}

/// Changes the GLB's record of what it was made from. The first release wrote none.
fn change_stamp(scratch: &Scratch, change: impl FnOnce(&mut Value)) {
    let bytes = bytes(scratch, GLB);
    let mut glb = gltf::Glb::from_slice(&bytes).unwrap();
    let mut json: Value = serde_json::from_slice(&glb.json).unwrap();
    change(&mut json["asset"]["extras"]["Ozforge"]);
    glb.json = json.to_string().into_bytes().into();
    scratch.write(GLB, glb.to_vec().unwrap());
}

#[test]
fn the_starter_games_exports_are_current_and_say_what_they_were_made_from() {
    let scratch = Scratch::starter();
    assert_eq!(stale(&scratch), [""; 0]);
    for id in ["warden", "prowler", "gloomwing"] {
        set(
            &scratch,
            &format!("GameData/Monsters/{id}.monster.ron"),
            "stats.maxHealth=7",
        );
    }
    assert_eq!(stale(&scratch), ["`maxHealth`"; 3]);
}

#[test]
fn a_change_that_reaches_the_game_makes_the_export_stale() {
    let scratch = exported();
    let text = scratch.read(POST);
    for (assignment, changed) in [
        ("stats.moveSpeed=9", "`speed`"),
        ("rig.model.yaw=90", "body"),
        ("rig.animations.0.length=7", "animations"),
        ("attacks.0.startup=0.77", "animations"),
    ] {
        set(&scratch, POST, assignment);
        assert_eq!(stale(&scratch), [changed]);
        scratch.write(POST, &text);
    }

    Column::new(5).write(&scratch, "GameData/Monsters/post");
    assert_eq!(stale(&scratch), ["body"]);
    export(&scratch, POST);
    assert_eq!(stale(&scratch), [""; 0]);
}

#[test]
fn an_attachments_own_files_and_a_variants_base_count() {
    let scratch = exported();
    let rod = "GameData/rod.obj";
    scratch.write(rod, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    set(
        &scratch,
        POST,
        &format!("rig.sockets.target.attachment.model={rod}"),
    );
    assert_eq!(stale(&scratch), ["body"]);
    export(&scratch, POST);
    scratch.write(
        rod,
        "# a rod\r\nv 0 0 0\r\nv 1 0 0\r\nv 0 1 0 # tip\r\nf 1 2 3",
    );
    assert_eq!(stale(&scratch), [""; 0]);
    scratch.write(rod, "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n");
    assert_eq!(stale(&scratch), ["body"]);

    let elite = "GameData/Monsters/warden-elite.monster.ron";
    let warden = "GameData/Monsters/warden.monster.ron";
    let scratch = Scratch::starter();
    export(&scratch, elite);
    set(&scratch, warden, "stats.moveSpeed=1");
    export(&scratch, warden);
    assert_eq!(stale(&scratch), ["`speed`"]);
}

#[test]
fn comments_line_endings_hand_tuning_and_what_the_game_lacks_do_not_count() {
    let scratch = exported();
    set(&scratch, POST, "stats.posture=3");
    set(&scratch, POST, "rig.lod.far=90");
    set(&scratch, CFG, "speed=11");
    let text = scratch.read(POST).replace('\n', " // a note\r\n");
    scratch.write(POST, text);
    scratch.write(MODEL, scratch.read(MODEL) + "\r\n");
    assert_eq!(stale(&scratch), [""; 0]);
}

#[test]
fn the_fix_renews_the_export_in_one_step_and_keeps_what_was_tuned_by_hand() {
    let scratch = exported();
    set(&scratch, CFG, "speed=11");
    set(&scratch, POST, "stats.maxHealth=55");
    let before = scratch.snapshot();

    let mut editor = Windowless::open(&scratch, Some(scratch.path(POST)));
    editor.click("Problems tab");
    let fix = editor.find_containing("Export again");
    editor.click_at(fix.centre());
    editor.wait_until("the problem to go", |editor| !editor.shows(&fix.label));
    editor.save();
    let cfg = scratch.read(CFG);
    assert!(
        cfg.contains("maxHealth=55\n") && cfg.contains("speed=11\n"),
        "{cfg}"
    );
    assert_eq!(stale(&scratch), [""; 0]);

    editor.undo();
    editor.find(&fix.label);
    editor.save();
    assert_eq!(before.diff(&scratch.snapshot()), []);
}

#[test]
fn a_setting_renews_exports_on_save() {
    let scratch = exported();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(POST)));
    editor.fill("Max health", "61");
    editor.save();
    assert_eq!(stale(&scratch), ["`maxHealth`"]);

    editor.find_file("Project settings");
    editor.click("Auto-export");
    editor.save();
    assert!(scratch.read(SETTINGS).contains("exportOnSave: true"));
    assert!(scratch.read(CFG).contains("maxHealth=61\n"));
    assert_eq!(stale(&scratch), [""; 0]);

    let before = scratch.snapshot();
    editor.save();
    editor.find("Nothing to save");
    assert_eq!(before.diff(&scratch.snapshot()), []);
}

#[test]
fn an_export_of_an_older_release_is_stale_and_its_renewal_keeps_what_was_tuned() {
    let first_release: fn(&mut Value) = |stamp| *stamp = Value::Null;
    for (age, offset, renewed_offset) in [
        (first_release, "0", "0.001"),
        (|stamp| stamp["version"] = 1.into(), "0.4", "0.4"),
    ] {
        let scratch = exported();
        change_stamp(&scratch, age);
        set(&scratch, CFG, "speed=11");
        set(&scratch, CFG, &format!("model_y_offset={offset}"));
        assert_eq!(stale(&scratch), [OLDER]);

        let (mut project, _) = disk::open(&scratch.path(POST)).unwrap();
        let renewal = project.edit("Renew", &[], |edit| {
            assert_eq!(export::renew_all(edit), []);
            Ok(())
        });
        renewal.unwrap();
        disk::save(&mut project).unwrap();
        assert_eq!(stale(&scratch), [""; 0]);
        let cfg = scratch.read(CFG);
        assert!(cfg.contains("speed=11\n"), "{cfg}");
        assert!(
            cfg.contains(&format!("model_y_offset={renewed_offset}\n")),
            "{cfg}"
        );
    }
}

#[test]
fn an_export_of_a_newer_release_is_not_judged() {
    let scratch = exported();
    change_stamp(&scratch, |stamp| stamp["version"] = 1000.into());
    set(&scratch, POST, "stats.maxHealth=55");
    assert_eq!(stale(&scratch), [""; 0]);
}

#[test]
fn an_artists_model_is_no_export() {
    let scratch = exported();
    set(&scratch, CFG, &format!("model_path={MODEL}"));
    set(&scratch, POST, "stats.maxHealth=55");
    assert_eq!(stale(&scratch), [""; 0]);
}

#[test]
fn an_export_is_dragged_into_a_world_as_an_npc_and_with_shift_as_a_mesh() {
    let pit = "GameData/Worlds/Pit/World.ozone";
    let scratch = exported();
    scratch.write(
        pit,
        "add box 0 0 -1 40 2 40 0\npickup A 5 -4 0\npickup B -8 6 0\n",
    );
    let mut editor = Windowless::open(&scratch, Some(scratch.path(pit)));
    editor.click("Assets tab");
    for (modifiers, spot) in [
        (Modifiers::NONE, "Pickup A icon"),
        (Modifiers::SHIFT, "Pickup B icon"),
    ] {
        let from = editor.find("Asset Post_monster.glb").centre();
        let to = editor.find(spot).centre();
        editor.drag_with(egui::PointerButton::Primary, modifiers, from, to);
    }
    editor.save();
    let world = scratch.read(pit);
    assert!(world.contains("npc Post 5 -4 0\n"), "{world}");
    assert!(
        world.contains(&format!("Mesh.Static {GLB} -8 6 0 0\n")),
        "{world}"
    );
}
