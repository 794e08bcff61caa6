//! Monsters on their way to a browser, and to the game.

use std::path::Path;
use std::process::Command;

use egui::Key;
use glam::Vec3;
use ozforge_core::monster::{MonsterRig, Sampler, Tier};
use ozforge_tests::models::Column;
use ozforge_tests::{Driver, RealWindow, Scratch, Tool, Windowless, corpus, require};
use serde_json::{Value, json};

use crate::browser_extensions::{
    Trial, assert_same_area, assert_same_cues, assert_same_projectiles, assert_same_state_cues,
};
use crate::command::ozforge;
use crate::imports::{imported, rig_of, studio};

/// What `web/observe.js` reports: without `times`, only the validator's errors.
pub fn observe(folder: &Path, id: &str, times: Option<Value>) -> Value {
    observe_trials(folder, id, times, &json!([]))
}

fn observe_trials(folder: &Path, id: &str, times: Option<Value>, trials: &Value) -> Value {
    require(&[Tool::Node, Tool::NodeModules]);
    if times.is_some() {
        require(&[Tool::Chromium]);
    }
    let mut node = Command::new("node");
    node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../web/observe.js"))
        .arg(folder)
        .arg(id)
        .args(times.map(|it| it.to_string()))
        .args(["--trials", &trials.to_string()]);
    let output = node.output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The contract's browser test.
pub fn assert_runs_in_the_browser(folder: &Path, mut rig: MonsterRig) {
    let monster = rig.monster().clone();
    let samplers: Vec<_> = monster
        .definition
        .movesets
        .iter()
        .map(|it| Sampler::new(&monster.definition, &it.id).unwrap())
        .collect();
    let times = |it: &Sampler| {
        [
            it.fixture_times_secs(),
            (0..400)
                .map(|step| f64::from(step) * it.length_secs() / 181.3)
                .collect(),
        ]
        .concat()
    };
    let trials = Trial::all(&rig);
    let seen = observe_trials(
        folder,
        &monster.definition.id,
        Some(
            samplers
                .iter()
                .map(|it| (it.id().to_owned(), json!(times(it))))
                .collect(),
        ),
        &trials.iter().map(Trial::json).collect(),
    );
    assert_eq!(
        (&seen["invalid"], &seen["errors"]),
        (&json!([]), &json!([]))
    );
    let assert_sockets = |seen: &Value, rig: &MonsterRig, when: &str| {
        for id in monster.rig.sockets.iter().map(|socket| &socket.id) {
            let apart = serde_json::from_value::<Vec3>(seen[id].clone())
                .unwrap()
                .distance(rig.socket(id).unwrap().w_axis.truncate());
            assert!(apart < 0.001, "`{id}` is {apart} m off {when}");
        }
    };
    assert_sockets(&seen["rest"], &rig, "at rest");
    assert_sockets(&seen["reset"], &rig, "after a reset");
    // The camera stands at 5, 15.5, 20, 14.5, 60 and 5 m; mid starts at 15, give or take 1.
    let tiers = [
        Tier::Near,
        Tier::Near,
        Tier::Mid,
        Tier::Mid,
        Tier::Far,
        Tier::Near,
    ];
    for (drawn, tier) in seen["tiers"].as_array().unwrap().iter().zip(tiers) {
        let body = rig.lods().body(tier);
        assert_eq!(
            json!([drawn["tier"], drawn["calls"], drawn["triangles"]]),
            json!([tier, body.meshes.len(), body.triangle_count()])
        );
        assert_sockets(&drawn["sockets"], &rig, tier.name());
    }
    let shapes: usize = rig
        .colliders()
        .iter()
        .filter(|volume| volume.enabled)
        .map(|volume| volume.shapes.len())
        .sum();
    assert_eq!(
        seen["debugCalls"],
        json!([0, 1].map(|attack| rig.body().meshes.len() + shapes + attack))
    );
    assert!(seen["pictures"].as_u64().unwrap() > 3 && seen["geometriesLeft"] == 0);
    for joint in &monster.rig.joints {
        assert_eq!(seen["parents"][&joint.id], json!(joint.parent));
    }

    for (trial, theirs) in trials.iter().zip(seen["hits"].as_array().unwrap()) {
        trial.assert_same_hits(theirs);
    }
    assert_same_state_cues(&seen["stateCues"], &monster);

    let mut before_secs = 0.0;
    let mut samples = seen["samples"].as_array().unwrap().iter();
    for (sampler, secs) in samplers
        .iter()
        .flat_map(|it| times(it).into_iter().map(move |secs| (it, secs)))
    {
        let (theirs, ours, (state, elapsed, context)) = (
            samples.next().unwrap(),
            sampler.sample(secs).unwrap(),
            sampler.pose_at(secs).unwrap(),
        );
        assert!((theirs["sample"]["normalized"].as_f64().unwrap() - ours.normalized).abs() < 1e-12);
        let advance = sampler.advance_at(&monster.definition, secs);
        assert!((theirs["advance"].as_f64().unwrap() - advance).abs() < 0.001);
        let mut expected = json!(ours);
        expected["normalized"] = theirs["sample"]["normalized"].clone();
        assert_eq!(
            (&theirs["sample"], &theirs["live"]),
            (
                &expected,
                &json!(Vec::from_iter(ours.attack_id.filter(|_| ours.active)))
            )
        );
        // Each moveset's times start at 0, so its first question is about no time at all.
        assert_same_cues(
            &theirs["cues"],
            &sampler.cues_between(&monster, before_secs, secs).unwrap(),
        );
        before_secs = secs;
        assert_same_projectiles(&theirs["projectiles"], &mut rig, sampler, secs);

        rig.set_state(state, elapsed, &context);
        assert_same_area(&theirs["area"], &rig);
        assert_sockets(
            &theirs["sockets"],
            &rig,
            &format!("at {secs} s of {}", sampler.id()),
        );
    }
}

#[test]
fn a_procedural_and_a_hybrid_monster_run_in_the_browser() {
    for (scratch, id) in [
        (Scratch::starter(), "warden"),
        (Scratch::starter(), "prowler"),
        (Scratch::starter(), "gloomwing"),
        (Scratch::starter(), "skitterer"),
        (imported(&Column::new(20)), "post"),
    ] {
        let path = format!("GameData/Monsters/{id}.monster.ron");
        assert_eq!(
            ozforge(&scratch, &["export", &path, "--to", "web", "--out", "web"])
                .exits(0)
                .stderr,
            ""
        );
        let exported: Value =
            serde_json::from_str(&scratch.read(&format!("web/{id}.json"))).unwrap();
        assert_eq!(exported, ozforge(&scratch, &["inspect", &path]).json());
        assert!(
            scratch
                .read(&format!("web/{id}.fixtures.json"))
                .contains("\"active\": true")
        );
        assert_runs_in_the_browser(&scratch.path("web"), rig_of(&scratch, &path));
    }
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn the_knight_goes_from_a_dropped_file_to_the_browser_in_the_real_window() {
    let scratch = studio(&Column::new(2));
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.root()));
    editor.drop_file(&corpus().join("models/Knight.glb"));
    assert_eq!(editor.find("Clip of attack").value, "1H_Melee_Attack_Chop");
    editor.press(Key::Enter);
    editor.find_containing("chop hits on frame");
    editor.find_file("Export for the web");
    editor.find("Folder");
    editor.press(Key::Enter);
    editor.find_containing("Wrote knight.glb");
    editor.save();
    drop(editor);
    assert_runs_in_the_browser(
        &scratch.path("web"),
        rig_of(&scratch, "GameData/Monsters/knight.monster.ron"),
    );
}

#[test]
fn an_export_to_the_game_patches_the_npc_type_and_counts_in_a_world() {
    let scratch = imported(&Column::new(8));
    let cfg = "GameData/Pawn/PawnDefs/Old.cfg";
    scratch.write(
        cfg,
        "; tuned by ear\r\nname=Post\r\nspeed = 1\r\nscream_path=\r\n",
    );
    scratch.write(
        "GameData/Worlds/Pit/World.ozone",
        "box 0 0 -1 20 2 20\nnpc Post 0 0 0\nnpc Post 3 0 0\nnpc Post 900 900 0\n",
    );
    let mut editor = Windowless::open(
        &scratch,
        Some(scratch.path("GameData/Monsters/post.monster.ron")),
    );
    editor.find_file("Export to the game");
    editor.find_containing("The moveset `hunt`");
    editor.press(Key::Enter);
    editor.save();
    // 3 m/s at 1.55 units a metre.
    assert!(
        scratch
            .read(cfg)
            .starts_with("; tuned by ear\r\nname=Post\r\nspeed = 4.65\r\n"),
        "{}",
        scratch.read(cfg)
    );
    let keys = ozforge(&scratch, &["inspect", cfg]).json();
    assert_eq!(
        json!([keys["model_scale"], keys["mesh_type"], keys["maxHealth"]]),
        json!([1.55, "skeletal", 100])
    );
    let path = scratch.path(keys["model_path"].as_str().unwrap());
    assert_eq!(
        observe(path.parent().unwrap(), "Post_monster", None)["invalid"],
        json!([])
    );
    let glb = gltf::Gltf::open(path).unwrap();
    assert_eq!(glb.skins().count(), 1);
    let clips = ["idle", "patrol", "chase", "return", "death"]
        .map(|state| keys[format!("anim_{state}")].as_str());
    assert!(glb.animations().take(5).map(|clip| clip.name()).eq(clips));

    editor.find_file("Pit");
    editor.click("Budgets tab");
    editor.click("Encounter draw calls: 2 of 384");
    assert!(editor.find("NPC Post, line 3").selected && !editor.find("NPC Post, line 4").selected);
}

#[test]
fn the_starter_games_npcs_are_its_monsters() {
    let scratch = Scratch::starter();
    let before = scratch.snapshot();
    for id in ["warden", "prowler", "gloomwing"] {
        ozforge(
            &scratch,
            &[
                "export",
                &format!("GameData/Monsters/{id}.monster.ron"),
                "--to",
                "engine",
            ],
        )
        .exits(0);
    }
    // The last bits of a sine differ between machines, and so may those of the models.
    assert_eq!(
        before
            .diff(&scratch.snapshot())
            .into_iter()
            .filter(|it| !it.path.ends_with(".glb"))
            .collect::<Vec<_>>(),
        []
    );
    assert_eq!(before.files().count(), scratch.snapshot().files().count());
}

#[test]
fn an_npc_type_becomes_a_monster() {
    let scratch = studio(&Column::new(4));
    let cfg = "GameData/Pawn/PawnDefs/Imp.cfg";
    Column::new(4).write(&scratch, "GameData/Pawn");
    scratch.write(cfg, "name=Imp\nspeed=3.1\nmaxHealth=70\ndamage=4\nmodel_path=GameData/Pawn/column.gltf\nmodel_scale=0.0155\nanim_death=Attack\n");
    let mut editor = Windowless::open(&scratch, Some(scratch.path(cfg)));
    editor.find_file("Make a monster of this");
    editor.find("Near triangles: 400 of 50000");
    editor.save();
    let monster = rig_of(&scratch, "GameData/Monsters/imp.monster.ron")
        .monster()
        .clone();
    let definition = &monster.definition;
    assert_eq!(
        [
            definition.stats.move_speed,
            definition.stats.max_health,
            definition.attacks[0].damage,
            definition.locomotion.height
        ],
        [2.0, 70.0, 4.0, 2.0]
    );
    assert!(
        monster
            .rig
            .animations
            .iter()
            .any(|it| it.state.name() == "defeated" && it.clip.as_deref() == Some("Attack"))
    );
}
