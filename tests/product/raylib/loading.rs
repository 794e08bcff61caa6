//! Models that the game cannot load, and what `check` says of them.

use image::{DynamicImage, ImageFormat};
use ozforge_core::check::Report;
use ozforge_core::{Target, disk, properties};
use ozforge_tests::{Scratch, Screen, corpus};
use serde_json::{Value, json};

use super::player::{Export, VERSIONS, play};
use super::shapes::{HEIGHT, Ribbon, WIDTH, empty_game};
use crate::command::ozforge;

const MODELS: &str = "GameData/Environment/Models";
const CFG: &str = "GameData/Pawn/PawnDefs/Imp.cfg";
const RULE: &str = "game-cannot-load";

fn complaints(scratch: &Scratch) -> Vec<Value> {
    let report = ozforge(scratch, &["check", ".", "--json"]).json();
    let problems = report["problems"].as_array().unwrap().iter();
    problems.filter(|it| it["rule"] == RULE).cloned().collect()
}

fn name_model(scratch: &Scratch, path: &str, mesh_type: &str) {
    scratch.write(
        CFG,
        format!("name=Imp\nmodel_path={path}\nmesh_type={mesh_type}\n"),
    );
}

fn assert_one_complaint(scratch: &Scratch, file: &str, cause: &str) {
    let complaints = complaints(scratch);
    let [complaint] = &complaints[..] else {
        panic!("{cause}: {complaints:?}")
    };
    let message = complaint["message"].as_str().unwrap();
    assert!(
        message.contains(cause) && message.contains("To mend it, "),
        "{message}"
    );
    assert_eq!(complaint["severity"], "error");
    assert!(
        complaint["file"].as_str().unwrap().ends_with(file),
        "{complaint}"
    );
}

fn animated(bone_count: usize, row_count: usize) -> Ribbon {
    let mut ribbon = Ribbon::new(bone_count, row_count);
    ribbon.animate(0, "translation", &[[0.0; 3], [1.0; 3]]);
    ribbon
}

fn changed(change: impl FnOnce(&mut Ribbon)) -> Ribbon {
    let mut ribbon = animated(2, 2);
    change(&mut ribbon);
    ribbon
}

fn with_picture(change: impl FnOnce(&mut Value)) -> Ribbon {
    changed(|ribbon| {
        let texture = ribbon.picture(&DynamicImage::new_rgb8(2, 2), ImageFormat::Png);
        ribbon.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = texture;
        change(&mut ribbon.json);
    })
}

fn remove(object: &mut Value, key: &str) {
    object.as_object_mut().unwrap().remove(key).unwrap();
}

fn quantized() -> Ribbon {
    changed(|it| {
        let corners: [[u16; 3]; 4] = [[0, 0, 0], [1, 0, 0], [0, 2, 0], [1, 2, 0]];
        let bytes = corners.iter().flatten().flat_map(|it| it.to_le_bytes());
        it.primitive()["attributes"]["POSITION"] = it.accessor(5123, 3, 4, bytes.collect()).into();
        it.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    })
}

/// Each with words of its message.
fn unloadable() -> Vec<(&'static str, Ribbon)> {
    let draco = changed(|it| {
        remove(&mut it.json["accessors"][0], "bufferView");
        it.primitive()["extensions"] = json!({ "KHR_draco_mesh_compression": { "bufferView": 0, "attributes": { "POSITION": 0 } } });
    });
    let meshopt = changed(|it| {
        let fallback = json!({ "byteLength": 48, "extensions": { "EXT_meshopt_compression": { "fallback": true } } });
        it.json["buffers"] = json!([null, fallback]);
        it.json["bufferViews"][0]["buffer"] = 1.into();
    });
    let sparse = changed(|it| {
        remove(&mut it.json["accessors"][0], "bufferView");
        it.json["accessors"][0]["sparse"] = json!({ "count": 3, "indices": { "bufferView": 3, "componentType": 5125 }, "values": { "bufferView": 0 } });
    });
    let webp = with_picture(|json| {
        json["textures"][0] = json!({ "extensions": { "EXT_texture_webp": { "source": 0 } } });
    });
    let with_a_rigid_mesh = changed(|it| it.primitive()["attributes"] = json!({ "POSITION": 0 }));
    let two_skins =
        changed(|it| it.json["skins"] = json!([{ "joints": [0, 1] }, { "joints": [1] }]));
    vec![
        ("quantized", quantized()),
        ("Draco", draco),
        ("meshopt", meshopt),
        ("sparse", sparse),
        ("WebP", webp),
        (
            "mimeType",
            with_picture(|json| remove(&mut json["images"][0], "mimeType")),
        ),
        ("strips", changed(|it| it.primitive()["mode"] = 5.into())),
        (
            "glTF 1.0",
            changed(|it| it.json["asset"]["version"] = "1.0".into()),
        ),
        ("65,535", Ribbon::new(2, 33_000)),
        ("256 bones", animated(300, 4)),
        ("several skins", two_skins),
        ("no skin weights", with_a_rigid_mesh),
    ]
}

#[test]
fn what_is_reported_is_what_raylib_fails_on() {
    let screen = Screen::start();
    let scratch = empty_game();
    let model = format!("{MODELS}/imp.gltf");
    name_model(&scratch, &model, "skeletal");
    let fails_in = |version: &str| {
        let run = play(&screen, version, &[], &[&scratch.path(&model)]);
        assert!(
            !run.stderr.contains("Traceback") || run.stderr.contains("null"),
            "{}",
            run.stderr
        );
        // It warns of 32-bit indices even where they all fit.
        let has_warned = run.warnings.iter().any(|it| !it.contains("u32 to u16"));
        let is_whole =
            |seen: &Value| (seen["area"].as_f64().unwrap() as f32 - HEIGHT * WIDTH).abs() < 0.01;
        run.has_crashed || has_warned || !is_whole(&run.seen[0])
    };

    with_picture(|_| {}).write(&scratch, MODELS, "imp");
    assert_eq!(complaints(&scratch), [Value::Null; 0]);
    assert!(!VERSIONS.into_iter().any(fails_in));
    for (cause, ribbon) in unloadable() {
        ribbon.write(&scratch, MODELS, "imp");
        assert_one_complaint(&scratch, CFG, cause);
        assert!(VERSIONS.into_iter().any(fails_in), "{cause}");
    }
}

#[test]
fn a_model_is_reported_where_it_is_named_or_else_by_itself_but_never_as_a_monsters_source() {
    let scratch = empty_game();
    let model = format!("{MODELS}/imp.gltf");
    quantized().write(&scratch, MODELS, "imp");
    assert_one_complaint(&scratch, &model, "quantized");
    name_model(&scratch, &model, "static");
    assert_one_complaint(&scratch, CFG, "quantized");

    // The export takes its place in the NPC type, and it stays as the monster's source.
    ozforge(&scratch, &["import", CFG, "--into", ".", "--id", "imp"]).exits(0);
    assert!(
        scratch
            .read("GameData/Monsters/imp.monster.ron")
            .contains(&model)
    );
    Export::of(&scratch, "imp");
    assert_eq!(complaints(&scratch), [Value::Null; 0]);

    let fbx = format!("{MODELS}/ogre.fbx");
    scratch.write(&fbx, b"Kaydara FBX Binary  \0");
    assert_one_complaint(&scratch, &fbx, "Blender");
    let world = "GameData/Worlds/Pit/World.ozone";
    scratch.write(
        world,
        format!("Mesh.Static {fbx} 0 0 0 0\nMesh.Skeletal {fbx} 5 0 0 0\n"),
    );
    assert_one_complaint(&scratch, world, "Blender");
}

#[test]
fn a_flaw_of_the_skin_counts_only_where_clips_are_played() {
    let scratch = empty_game();
    animated(300, 4).write(&scratch, MODELS, "imp");
    name_model(&scratch, &format!("{MODELS}/imp.gltf"), "static");
    assert_eq!(complaints(&scratch), [Value::Null; 0]);
}

#[test]
fn the_problem_goes_to_the_model_when_an_edit_stops_naming_it() {
    let scratch = empty_game();
    let model = format!("{MODELS}/imp.gltf");
    quantized().write(&scratch, MODELS, "imp");
    name_model(&scratch, &model, "static");
    let (mut project, cfg) = disk::open(&scratch.path(CFG)).unwrap();
    let mut report = Report::of(project.files());

    let cfg = Target::file(cfg.unwrap());
    project
        .edit("Unset", &[], |edit| {
            properties::set(edit, cfg, "model_path", None)
        })
        .unwrap();
    report.update(project.files());
    let findings = report
        .all()
        .iter()
        .filter(|it| it.problem.rule.name == RULE);
    let files: Vec<_> = findings.map(|it| Some(it.file)).collect();
    assert_eq!(files, [project.files().find(&model)]);
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn artists_packed_models_are_reported_and_their_plain_ones_are_not() {
    for (path, cause) in [
        ("models/Fox.glb", None),
        ("models/CesiumMan.glb", None),
        ("models/BoxTextured_meshopt.glb", Some("meshopt")),
        ("../faults/models/fox_gltfpack_plain.glb", Some("quantized")),
        ("../faults/models/fox_gltfpack_khr.glb", Some("meshopt")),
        ("../faults/models/fox_webp_required.glb", Some("WebP")),
        ("../faults/models/flat_31k.glb", Some("65,535")),
    ] {
        let Ok(bytes) = std::fs::read(corpus().join(path)) else {
            continue;
        };
        let scratch = empty_game();
        let model = format!("{MODELS}/imp.glb");
        scratch.write(&model, bytes);
        name_model(&scratch, &model, "skeletal");
        match cause {
            Some(cause) => assert_one_complaint(&scratch, CFG, cause),
            None => assert_eq!(complaints(&scratch), [Value::Null; 0]),
        }
    }
}
