//! Every clip of an export, frame by frame.

use std::path::PathBuf;

use glam::{Quat, Vec3};
use ozforge_tests::{Scratch, corpus, rounds};
use serde_json::{Value, json};

use super::player::{Export, assert_play_as_ours, points};
use super::shapes::{HEIGHT, Ribbon, WIDTH, empty_game};
use crate::command::ozforge;
use crate::imports::rig_of;

fn bend(degrees: f32) -> [[f32; 4]; 3] {
    let turned = Quat::from_axis_angle(Vec3::new(0.8, 0.0, 0.6), degrees.to_radians());
    [Quat::IDENTITY, turned, Quat::IDENTITY].map(|it| it.to_array())
}

fn export(scratch: &Scratch, ribbon: Ribbon, id: &str) -> Export {
    ribbon.write(scratch, "art", id);
    Export::of_art(scratch, id)
}

fn clip_names(seen: &Value) -> Vec<&str> {
    let clips = seen["clips"].as_array().unwrap().iter();
    clips.map(|it| it["name"].as_str().unwrap()).collect()
}

#[test]
fn the_starter_monsters_play_as_ours_and_stay_down() {
    let scratch = Scratch::starter();
    // These are played as they are shipped.
    let shipped = [
        ("warden", "Warden"),
        ("prowler", "Prowler"),
        ("gloomwing", "Gloomwing"),
    ];
    let mut exports = Vec::from(shipped.map(|(id, name)| Export {
        rig: rig_of(&scratch, &format!("GameData/Monsters/{id}.monster.ron")),
        glb: scratch.path(format!("GameData/Pawn/Pawns/{name}_monster.glb")),
        printed: String::new(),
    }));
    exports.push(Export::of(&scratch, "skitterer"));

    for (export, seen) in exports.iter().zip(assert_play_as_ours(&exports)) {
        let attacks = export.rig.monster().definition.attacks.iter();
        assert_eq!(
            clip_names(&seen)[5..],
            Vec::from_iter(attacks.map(|it| &it.id))
        );
    }
}

#[test]
fn a_flyer_keeps_its_height() {
    let scratch = Scratch::starter();
    let cfg = "GameData/Pawn/PawnDefs/Gloomwing.cfg";
    ozforge(&scratch, &["set", cfg, "model_y_offset=0"]).exits(0);
    let export = Export::of(&scratch, "gloomwing");

    let glb = gltf::Gltf::open(export.glb).unwrap();
    let primitives = glb.meshes().flat_map(|it| it.primitives());
    let lowest = primitives
        .map(|it| it.bounding_box().min[1])
        .fold(f32::INFINITY, f32::min);
    assert!(lowest > 0.3, "{lowest}");
    // At 0 the game would put that point on the ground. Any other offset lifts the root by so much.
    let offset = ozforge(&scratch, &["inspect", cfg]).json()["model_y_offset"]
        .as_f64()
        .unwrap();
    assert!(offset != 0.0 && offset.abs() < 0.01, "{offset}");
}

#[test]
fn scaled_stretched_hidden_and_bent_bones_play_as_ours() {
    let scratch = empty_game();
    let mut exports = Vec::new();
    for (id, scale) in [
        ("swelling", [1.5; 3]),
        ("stretching", [0.8, 1.4, 0.8]),
        ("vanishing", [0.0; 3]),
    ] {
        let mut ribbon = Ribbon::new(4, 17);
        ribbon.animate(0, "translation", &[[0.0; 3], [0.0, 0.5, 0.0], [0.0; 3]]);
        ribbon.animate(1, "rotation", &bend(40.0));
        ribbon.animate(2, "scale", &[[1.0; 3], scale, scale, [1.0; 3]]);
        ribbon.animate(3, "rotation", &bend(-30.0));
        exports.push(export(&scratch, ribbon, id));
    }

    // Its rest pose is not the one in which it was bound.
    let mut bent = Ribbon::new(2, 17);
    bent.json["nodes"][1]["rotation"] = json!(bend(80.0)[1]);
    bent.animate(1, "rotation", &bend(-60.0));
    exports.push(export(&scratch, bent, "bent"));

    assert_play_as_ours(&exports);
    assert!(exports.iter().all(|it| !it.printed.contains("Exact poses")));
}

#[test]
fn too_many_bones_are_merged_and_too_many_vertices_split() {
    let scratch = empty_game();
    let mut chain = Ribbon::new(300, 400);
    for bone in 1..300 {
        chain.animate(bone, "rotation", &bend(0.5));
    }
    let exports = [
        export(&scratch, chain, "chain"),
        export(&scratch, Ribbon::new(2, 33_000), "dense"),
    ];

    for (export, seen) in exports.iter().zip(assert_play_as_ours(&exports)) {
        let top = points(&seen["rest"])
            .into_iter()
            .map(|it| it.y)
            .fold(0.0, f32::max);
        let scale = export.rig.monster().definition.asset.meters_per_unit as f32;
        assert!(top > 0.95 * HEIGHT * scale, "{top}");
        let area = seen["area"].as_f64().unwrap() as f32 / scale.powi(2);
        assert!((area - HEIGHT * WIDTH).abs() < 0.01, "{area}");
    }
}

#[test]
fn bones_that_cannot_be_merged_faithfully_are_listed() {
    let scratch = empty_game();
    let mut ribbon = Ribbon::new(300, 900);
    for bone in 1..300 {
        let degrees = if bone % 2 == 0 { 70.0 } else { -70.0 };
        ribbon.animate(bone, "rotation", &bend(degrees));
        let aside = [degrees / 200.0, HEIGHT / 300.0, (bone as f32).sin() / 3.0];
        ribbon.animate(bone, "translation", &[[0.0, HEIGHT / 300.0, 0.0], aside]);
    }
    let export = export(&scratch, ribbon, "restless");
    assert!(
        export.printed.contains("at most 256 bones"),
        "{}",
        export.printed
    );
    let glb = gltf::Gltf::open(export.glb).unwrap();
    assert!(glb.skins().all(|it| it.joints().count() <= 256));
}

#[test]
fn an_attacks_clip_has_a_name_of_its_own_that_a_script_can_write() {
    let scratch = empty_game();
    let long = "a-very-long-name-for-an-attack-of";
    let ids = [
        "death",
        "big swipe",
        &format!("{long}-one"),
        &format!("{long}-two"),
    ];
    let attacks = ids.map(|id| {
        format!(r#"(id: "{id}", startup: 0.2, active: 0.05, recovery: 0.1, contact: (socket: "tip", shape: sphere, size: (1, 0, 0)))"#)
    });
    let text = r#"(version: 1, definition: (id: "post", attacks: [ATTACKS]), rig: (
        anatomy: other,
        joints: [(id: "root")],
        sockets: [(id: "tip", joint: "root")],
        parts: [(id: "pole", joint: "root", shape: box, size: (0.2, 2, 0.2), position: (0, 1, 0))],
        animations: [
            (state: attack, keys: [(joint: "root", time: 1, rotation: (170, 0, 0))]),
            (state: defeated, length: 0.51, keys: [(joint: "root", time: 1, rotation: (90, 0, 0), easing: in)]),
        ],
    ))"#;
    scratch.write(
        "GameData/Monsters/post.monster.ron",
        text.replace("ATTACKS", &attacks.join(",")),
    );

    let exports = [Export::of(&scratch, "post")];
    let seen = assert_play_as_ours(&exports);
    let names = ["death_2", "big_swipe", &long[..31], &long[..26]];
    assert_eq!(clip_names(&seen[0])[5..], names);
    for name in names {
        assert!(exports[0].printed.contains(&format!("`play_clip {name}`")));
    }
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn artists_models_play_as_ours() {
    let folders = ["models", "../faults/models"].map(|it| corpus().join(it));
    let entries = folders.iter().flat_map(walkdir::WalkDir::new).flatten();
    let is_model = |path: &PathBuf| {
        path.extension()
            .is_some_and(|it| it == "glb" || it == "gltf")
    };
    let mut sources: Vec<PathBuf> = entries.map(|it| it.into_path()).filter(is_model).collect();
    let telling = ["Fox.glb", "Frog.glb", "bone_scale.glb"];
    sources.sort_by_key(|path| !telling.iter().any(|it| path.ends_with(it)));
    sources.truncate(rounds(telling.len(), usize::MAX));

    let scratch = empty_game();
    let mut exports = Vec::new();
    for source in sources {
        let id = source
            .file_stem()
            .unwrap()
            .to_str()
            .unwrap()
            .to_lowercase()
            .replace('_', "-");
        let arguments = [
            "import",
            source.to_str().unwrap(),
            "--into",
            ".",
            "--id",
            &id,
        ];
        ozforge(&scratch, &arguments).exits(0);
        exports.push(Export::of(&scratch, &id));
    }
    assert!(!exports.is_empty());
    assert_play_as_ours(&exports);
}
