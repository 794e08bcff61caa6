//! Models on their way to becoming monsters.

use std::sync::Arc;

use egui::{Key, Modifiers};
use glam::{Vec3, vec3};
use ozforge_core::monster::{Monster, MonsterRig, PoseContext, State, Tier};
use ozforge_core::{disk, starter};
use ozforge_tests::models::Column;
use ozforge_tests::{Driver, Scratch, Windowless, corpus};
use serde_json::json;

use crate::command::ozforge;

const POST: &str = "GameData/Monsters/post.monster.ron";

/// An empty game, with the model beside it in `art`.
pub fn studio(column: &Column) -> Scratch {
    let scratch = Scratch::blank();
    disk::create(&scratch.root(), &starter::empty()).unwrap();
    column.write(&scratch, "art");
    scratch
}

pub fn imported(column: &Column) -> Scratch {
    let scratch = studio(column);
    ozforge(
        &scratch,
        &["import", "art/column.gltf", "--into", ".", "--id", "post"],
    )
    .exits(0);
    scratch
}

pub fn rig_of(scratch: &Scratch, path: &str) -> MonsterRig {
    let (project, file) = disk::open(&scratch.path(path)).unwrap();
    let document = project.files().get(file.unwrap()).unwrap();
    MonsterRig::new(
        document
            .monster()
            .unwrap()
            .current()
            .unwrap()
            .linked(project.files(), document),
    )
}

/// Where the skin's last vertex is. At rest that is on the top rim.
fn top(rig: &MonsterRig) -> Vec3 {
    rig.body().meshes[0]
        .mesh
        .skinned(&rig.bone_matrices())
        .last()
        .unwrap()
}

#[test]
fn a_model_is_copied_whole_and_becomes_a_monster_that_conforms() {
    let column = Column::new(8);
    let scratch = imported(&column);
    assert_eq!(
        std::fs::read(scratch.path("GameData/Monsters/post/column data.bin")).unwrap(),
        column.buffer
    );
    assert_eq!(
        scratch.read("GameData/Monsters/post/column.gltf"),
        column.json.to_string()
    );
    assert_eq!(
        ozforge(&scratch, &["check", POST, "--json"])
            .exits(0)
            .json()["problems"],
        json!([])
    );
    let definition = ozforge(&scratch, &["inspect", POST]).json();
    assert_eq!(
        (
            &definition["asset"]["metersPerUnit"],
            &definition["asset"]["license"]
        ),
        (&json!(0.01), &json!("CC0"))
    );
    assert_eq!(definition["locomotion"]["height"], 2);
    let attack = &definition["attacks"][0];
    assert_eq!(
        [&attack["startup"], &attack["active"], &attack["recovery"]],
        [0.4, 0.2, 0.4]
    );

    let mut rig = rig_of(&scratch, POST);
    let model = rig.monster().model().unwrap().clone();
    let rest = top(&rig);
    assert_eq!(
        model
            .nodes
            .iter()
            .map(|node| &node.name)
            .collect::<Vec<_>>(),
        ["Hips", "Spine", "Spine #2"]
    );
    assert!(
        (rest.y - 2.0).abs() < 1e-4 && model.meshes[0].normals[60].with_y(0.0).length() > 0.5,
        "{rest}"
    );
    rig.set_state(
        State::Recover,
        0.1,
        &PoseContext {
            attack: Some("attack"),
            ..PoseContext::default()
        },
    );
    assert!(
        top(&rig).abs_diff_eq(vec3(rest.x, 1.0 - rest.z, 1.0), 1e-4),
        "{}",
        top(&rig)
    );
    rig.set_state(State::Idle, 0.25, &PoseContext::default());
    assert_eq!(rig.morph_weights(&model.meshes[0]), [0.25]);
}

#[test]
fn clip_ranges_stretch_with_the_attack_and_keys_move_the_skin() {
    let scratch = imported(&Column::new(8));
    ozforge(&scratch, &["set", POST, "attacks.attack.active=2"]).exits(0);
    let mut rig = rig_of(&scratch, POST);
    let rest = top(&rig);
    rig.set_state(
        State::Attack,
        1.0,
        &PoseContext {
            attack: Some("attack"),
            ..PoseContext::default()
        },
    );
    assert!((top(&rig).y - (1.0 + (1.0 - rest.z) * 45_f32.to_radians().cos())).abs() < 1e-4);

    let mut monster = Monster::clone(rig.monster());
    let stagger = monster.animation_for(State::Stagger, None).unwrap();
    let keys = &mut monster.rig.animations[stagger].keys;
    keys.truncate(1);
    (keys[0].joint, keys[0].position, keys[0].rotation) =
        ("spine".to_owned(), Vec3::X * 0.5, Vec3::Y * 180.0);
    rig.update(&Arc::new(monster));
    rig.set_state(State::Stagger, 9.0, &PoseContext::default());
    assert!(
        top(&rig).abs_diff_eq(vec3(0.5 - rest.x, 2.0, -rest.z), 1e-4),
        "{}",
        top(&rig)
    );
}

#[test]
fn each_interpolation_gives_what_gltf_defines() {
    let flat = [0.0, 0.0, 0.0, 8.0, 0.0, 0.0];
    let cubic = [
        [0.0; 3],
        [0.0; 3],
        [4.0, 0.0, 0.0],
        [0.0; 3],
        [8.0, 0.0, 0.0],
        [0.0; 3],
    ]
    .concat();
    // A quarter of the way: 8 × (3t² - 2t³) + 4 × 2 s × t(1 - t)².
    for (interpolation, values, expected) in [
        ("STEP", &flat[..], 0.0),
        ("LINEAR", &flat, 2.0),
        ("CUBICSPLINE", &cubic, 2.375),
    ] {
        let mut column = Column::new(2);
        column.json["animations"] = json!([column.clip(
            "Slide",
            (0, "translation"),
            interpolation,
            &[1.0, 3.0],
            values
        )]);
        let mut rig = rig_of(&imported(&column), POST);
        for (secs, expected) in [(0.0, 0.0), (1.5, expected), (9.0, 8.0)] {
            rig.play_clip(0, secs);
            assert!(
                (rig.joint("pelvis").unwrap().w_axis.x * 100.0 - expected).abs() < 1e-4,
                "{interpolation} at {secs}"
            );
        }
    }
}

#[test]
fn generated_tiers_meet_the_budget_and_keep_their_skinning() {
    let scratch = imported(&Column::new(60));
    ozforge(&scratch, &["set", POST, "budgets.farTriangles=90"]).exits(0);
    let mut rig = rig_of(&scratch, POST);
    let [near, mid, far] = Tier::ALL.map(|tier| rig.lods().body(tier).clone());
    assert!(
        near.triangle_count() == 6000
            && mid.triangle_count() <= 3000
            && (8..=90).contains(&far.triangle_count())
    );
    assert!(near.error.is_none() && mid.error < far.error);
    rig.play_clip(0, 1.0);
    let reach = far.meshes[0]
        .mesh
        .skinned(&rig.bone_matrices())
        .map(|at| at.z)
        .fold(0.0, f32::max);
    assert!((reach - 1.0).abs() < 0.1, "{reach}");
}

#[test]
fn bones_are_mapped_by_the_names_of_each_tool_and_by_shape_without_any() {
    let mixamo = "Hips Spine Neck Head @Arm @ForeArm @Hand @UpLeg @Leg @Foot @ToeBase";
    for (pattern, names, sides) in [
        ("mixamorig:{}", mixamo, ["Left", "Right"]),
        (
            "DEF-{}",
            "hips spine neck head upper_arm@ forearm@ hand@ thigh@ shin@ foot@ toe@",
            [".L", ".R"],
        ),
        (
            "{}",
            "pelvis spine_01 neck_01 head upperarm@ lowerarm@ hand@ thigh@ calf@ foot@ ball@",
            ["_l", "_r"],
        ),
        ("", mixamo, ["", ""]),
    ] {
        // It faces -Z, so its left is on -X. The right side comes first in the file.
        let parents = [0, 0, 1, 2, 1, 4, 5, 0, 7, 8, 9];
        let steps = [
            [0, 90, 0],
            [0, 40, 0],
            [0, 20, 0],
            [0, 15, 0],
            [20, 10, 0],
            [30, 0, 0],
            [30, 0, 0],
            [10, 0, 0],
            [0, -40, 0],
            [0, -40, 0],
            [0, -8, -15],
        ];
        let mut nodes: Vec<serde_json::Value> = Vec::new();
        for (bone, side) in (0..11)
            .map(|bone| (bone, 1))
            .chain((4..11).map(|bone| (bone, 0)))
        {
            let name = pattern.replace(
                "{}",
                &names
                    .split(' ')
                    .nth(bone)
                    .unwrap()
                    .replace('@', sides[side]),
            );
            let ([x, y, z], parent) = (
                steps[bone],
                parents[bone]
                    + if side == 0 && parents[bone] >= 4 {
                        7
                    } else {
                        0
                    },
            );
            let index = nodes.len();
            nodes.push(json!({ "name": name, "translation": [if side == 0 { -x } else { x }, y, z], "children": [] }));
            nodes[parent]["children"]
                .as_array_mut()
                .unwrap()
                .extend((index > 0).then_some(json!(index)));
        }
        nodes.push(json!({ "mesh": 0, "skin": 0 }));
        let mut column = Column::new(2);
        column.json["skins"] = json!([{ "joints": (0..18).collect::<Vec<_>>() }]);
        (
            column.json["nodes"],
            column.json["scenes"],
            column.json["animations"],
        ) = (json!(nodes), json!([{ "nodes": [0, 18] }]), json!([]));
        let rig = rig_of(&imported(&column), POST);
        let place = |id: &str| {
            (rig.joint(id).unwrap().w_axis - rig.joint("pelvis").unwrap().w_axis).truncate() * 100.0
        };
        for (id, expected) in [
            ("head", [0, 75, 0]),
            ("hand-l", [80, 50, 0]),
            ("elbow-r", [-50, 50, 0]),
            ("ankle-l", [10, -80, 0]),
            ("foot-r", [-10, -88, 15]),
        ] {
            assert_eq!(
                place(id).round().as_ivec3().to_array(),
                expected,
                "{pattern} {id}"
            );
        }
        assert_eq!(
            rig.monster()
                .rig
                .exceptions
                .iter()
                .map(|it| &it.id)
                .collect::<Vec<_>>(),
            ["wrist-l", "wrist-r"]
        );
    }
}

#[test]
fn a_bad_model_is_refused_by_name_with_nothing_written() {
    let breaks: [(&str, serde_json::Value, &str); 8] = [
        ("/buffers/0/uri", json!("gone.bin"), "gone.bin"),
        (
            "/buffers/0/uri",
            json!("../art/column%20data.bin"),
            "leaves the model's folder",
        ),
        ("/buffers/0/byteLength", json!(99_999_999), "truncated"),
        (
            "/accessors/0/count",
            json!(10),
            "out of range: the mesh has 10 vertices",
        ),
        ("/accessors/0/count", json!(1_u64 << 40), "over the limit"),
        (
            "/meshes/0/primitives/0/attributes/POSITION",
            json!(99),
            "out of range",
        ),
        ("/nodes/0/children", json!([0]), "its own ancestor"),
        (
            "/extensionsRequired",
            json!(["VENDOR_mesh_folding"]),
            "VENDOR_mesh_folding",
        ),
    ];
    let refused = |scratch: &Scratch, cause: &str| {
        let before = scratch.snapshot();
        ozforge(
            scratch,
            &["import", "art/column.gltf", "--into", ".", "--id", "post"],
        )
        .refuses(&["column.gltf", cause]);
        assert_eq!(before.diff(&scratch.snapshot()), []);
    };
    for (pointer, value, cause) in breaks {
        let mut column = Column::new(2);
        column.json["extensionsRequired"] = json!([]);
        *column.json.pointer_mut(pointer).unwrap() = value;
        refused(&studio(&column), cause);
    }
    let scratch = studio(&Column::new(2));
    scratch.write("art/column.gltf", &scratch.read("art/column.gltf")[..200]);
    refused(&scratch, "truncated");
}

#[test]
fn the_dialog_is_corrected_and_a_clip_becomes_an_attack() {
    let scratch = studio(&Column::new(8));
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    editor.shortcut(Modifiers::COMMAND, Key::I);
    editor.fill(
        "Model file",
        &scratch.path("art/column.gltf").to_string_lossy(),
    );
    editor.click("Clip of idle");
    editor.click("Choose Attack");
    editor.click("Facing");
    editor.click("-Z");
    editor.click("Import");
    editor.click("Clips tab");
    editor.click("Attack");
    editor.fill("From", "0.1");
    editor.click("New attack");
    editor.save();
    let text = scratch.read("GameData/Monsters/column.monster.ron");
    for part in [
        "yaw: 180",
        "(state: idle, loop: true, clip: \"Attack\")",
        "range: (0.1, 0.4",
    ] {
        assert!(text.contains(part), "no {part} in {text}");
    }
}

#[test]
fn a_re_export_reloads_and_a_vanished_bone_is_an_error_until_it_is_remapped() {
    let scratch = imported(&Column::new(8));
    let mut editor = Windowless::open(&scratch, Some(scratch.path(POST)));
    editor.find("Near triangles: 800 of 50000");
    let mut column = Column::new(9);
    column.json["nodes"][0]["name"] = json!("Pelvis");
    column.write(&scratch, "GameData/Monsters/post");
    editor.find("Near triangles: 900 of 50000");
    editor.click("Problems tab");
    editor.find("The model has no bone `Hips` for the joint `pelvis`");
    assert!(editor.shows("All saved"));
    editor.click("Bind it to `Pelvis`");
    editor.save();
    assert!(scratch.read(POST).contains("bone: \"Pelvis\""));
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn the_seven_real_models_import_with_their_triangle_counts() {
    let scratch = studio(&Column::new(2));
    for (index, (file, triangles)) in [
        ("Fox.glb", 576),
        ("CesiumMan.glb", 4672),
        ("Knight.glb", 6952),
        ("RobotExpressive.glb", 3237),
        ("SimpleSkin.gltf", 8),
        ("InterpolationTest/InterpolationTest.gltf", 110),
        ("BoxTextured_meshopt.glb", 12),
    ]
    .into_iter()
    .enumerate()
    {
        let source = corpus().join("models").join(file);
        let id = format!("m{index}");
        ozforge(
            &scratch,
            &[
                "import",
                source.to_str().unwrap(),
                "--into",
                ".",
                "--id",
                &id,
            ],
        )
        .exits(0);
        let path = format!("GameData/Monsters/{id}.monster.ron");
        assert_eq!(
            ozforge(&scratch, &["budget", &path, "--json"]).json()["meters"][0]["value"],
            triangles,
            "{file}"
        );
        ozforge(&scratch, &["export", &path, "--to", "web", "--out", "web"]).exits(0);
        assert_eq!(
            crate::exports::observe(&scratch.path("web"), &id, None)["invalid"],
            json!([]),
            "{file}"
        );
    }
    ozforge(&scratch, &["check", "."]).exits(0);
}

#[test]
fn a_lone_bone_below_the_feet_does_not_stop_an_import() {
    let bone =
        |place: [i32; 3], children: &[usize]| json!({ "translation": place, "children": children });
    let mut column = Column::new(2);
    column.json["nodes"] = json!([
        bone([0, 90, 0], &[1, 5, 8, 11]),
        bone([0, 40, 0], &[2, 3, 4]),
        bone([0, 30, 0], &[]),
        bone([40, 10, 0], &[]),
        bone([-40, 10, 0], &[]),
        bone([10, 0, 0], &[6]),
        bone([0, -40, 0], &[7]),
        bone([0, -40, 0], &[]),
        bone([-10, 0, 0], &[9]),
        bone([0, -40, 0], &[10]),
        bone([0, -40, 0], &[]),
        bone([25, -90, 0], &[]),
        json!({ "mesh": 0, "skin": 0 }),
    ]);
    column.json["skins"] = json!([{ "joints": (0..12).collect::<Vec<_>>() }]);
    column.json["scenes"] = json!([{ "nodes": [0, 12] }]);
    column.json["animations"] = json!([]);

    let rig = rig_of(&imported(&column), POST);

    assert!(rig.joint("pelvis").is_some());
}

#[test]
fn enter_and_escape_in_the_dialogs_height_end_the_typing_and_not_the_dialog() {
    let scratch = studio(&Column::new(2));
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    editor.shortcut(Modifiers::COMMAND, Key::I);
    editor.type_text(scratch.path("art/column.gltf").to_str().unwrap());
    editor.press(Key::Enter);
    // The column is 200 units tall.
    editor.fill("Height", "3");
    editor.find("0.015 m a unit");

    editor.click("Height");
    editor.type_text("9");
    editor.press(Key::Escape);
    editor.find("0.015 m a unit");

    editor.press(Key::Enter);
    editor.find("Near triangles: 200 of 50000");
    editor.save();
    let rig = rig_of(&scratch, "GameData/Monsters/column.monster.ron");
    assert_eq!(rig.monster().definition.asset.meters_per_unit, 0.015);
}
