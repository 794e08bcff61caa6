//! What exporters write: extensions, compression, FBX, bad numbers, and pictures outside the model's folder.

use std::sync::Arc;

use egui::{Key, Modifiers};
use glam::{Vec3, vec2, vec3};
use ozforge_core::model::Model;
use ozforge_core::monster::import::Source;
use ozforge_tests::models::Column;
use ozforge_tests::{Driver, Scratch, Windowless, corpus};
use serde_json::{Value, json};

use crate::command::ozforge;
use crate::imports::{rig_of, studio};

const POST: &str = "GameData/Monsters/post.monster.ron";
const FLAG: &str = include_str!("fbx/flag.fbx");
/// Four pixels of [`RED`], without loss.
const WEBP: &[u8] = b"RIFF\x1e\x00\x00\x00WEBPVP8L\x11\x00\x00\x00\x2f\x01\x40\x00\x00\x07P\x8f\x22W\xa1\xff\x81\x88\xe8\x7f\x00\x00";
const RED: [u8; 4] = [200, 30, 10, 255];
/// By Google's `draco_encoder`: two triangles over (0, 0, 0), (2, 0, 0), (2, 3, 0) and (0, 3, 1).
const DRACO: &str = "RFJBQ08CAgEBAAAABAIBAgAAAR//ARH/AREC/wAAAAAAAQAJAwAAAgEDCQIAAQIBAQEADAMBICMBIAMA8IOoagAAYFUAUBUAAAAA/wcAAAAAAAAAAAAAAAAAAAAAQEALBQEBAAoDASAbASADACCEnBOAdgACAAAAgAKAcAAAAAD/AwAAAAAAAAAAAAAAAIA/Cg==";

fn read(scratch: &Scratch, path: &str) -> Result<Arc<Model>, String> {
    let source = Source::read(&scratch.path(path), &Default::default());
    source.map(|it| it.model).map_err(|it| it.0)
}

/// The column, with these members of its JSON replaced or added.
fn column_with(changes: Value) -> Column {
    let mut column = Column::new(2);
    for (pointer, value) in changes.as_object().unwrap() {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        column.json.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    column
}

fn read_column(changes: Value) -> Result<Arc<Model>, String> {
    let scratch = studio(&column_with(changes));
    scratch.write("art/red.webp", WEBP);
    read(&scratch, "art/column.gltf")
}

#[test]
fn an_extension_of_looks_or_lights_is_skipped_with_a_note_even_if_it_is_required() {
    for (name, note) in [
        ("KHR_lights_punctual", "lights"),
        ("KHR_materials_transmission", "KHR_materials_transmission"),
        ("KHR_materials_variants", "variants"),
        ("KHR_texture_basisu", "ktxdecompress"),
        ("VENDOR_materials_fur", "VENDOR_materials_fur"),
    ] {
        let model = read_column(json!({
            "/extensionsRequired": [name],
            "/textures": [{}],
            "/scenes": [{ "nodes": [0, 2] }, { "name": "Spare" }],
        }));
        let model = model.unwrap();
        assert_eq!(model.triangle_count(), 200);
        assert!(
            matches!(&model.notes[..], [only] if only.contains(note)),
            "{:?}",
            model.notes
        );
    }
}

#[test]
fn a_pointer_to_a_joint_plays_and_one_to_a_material_is_noted() {
    let to = |pointer: &str| json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } });
    let model = read_column(json!({
        "/extensionsUsed": ["KHR_animation_pointer"],
        "/animations/0/channels/0/target": to("/nodes/1/rotation"),
        "/animations/1/channels/0/target": to("/materials/0/alphaCutoff"),
    }));
    let model = model.unwrap();
    assert_eq!([0, 1].map(|clip| model.clips[clip].channels.len()), [1, 0]);
    assert!(model.notes[0].contains("animation of materials"));
}

#[test]
fn a_webp_is_the_diffuse_picture_of_a_specular_glossiness_material() {
    let diffuse = json!({ "diffuseTexture": { "index": 0 }, "diffuseFactor": [1, 0, 1, 1], "glossinessFactor": 0.25 });
    let model = read_column(json!({
        "/extensionsUsed": ["EXT_texture_webp", "KHR_materials_pbrSpecularGlossiness"],
        "/extensionsRequired": ["EXT_texture_webp"],
        "/images": [{ "uri": "red.webp" }],
        "/textures": [{ "extensions": { "EXT_texture_webp": { "source": 0 } } }],
        "/materials": [{ "extensions": { "KHR_materials_pbrSpecularGlossiness": diffuse } }],
    }));
    let model = model.unwrap();
    assert_eq!(model.picture_of(0).unwrap()[0], RED);
    let pbr = model.materials[0].pbr.unwrap();
    assert_eq!(
        (model.materials[0].color, pbr.metal, pbr.roughness),
        ([255, 0, 255], 0.0, 0.75)
    );
}

#[test]
fn bad_weights_are_mended_with_a_note_and_a_bad_position_is_refused() {
    let spoiled = |accessor: usize| {
        let mut column = Column::new(2);
        let offset = column.json["bufferViews"][accessor]["byteOffset"]
            .as_u64()
            .unwrap() as usize;
        column.buffer[offset + 4..][..4].copy_from_slice(&f32::NAN.to_le_bytes());
        read(&studio(&column), "art/column.gltf")
    };
    let model = spoiled(2).unwrap();
    assert_eq!(model.meshes[0].weights[0], [1.0, 0.0, 0.0, 0.0]);
    assert!(model.notes[0].contains("weights"));
    assert!(spoiled(0).unwrap_err().contains("not finite"));
}

#[test]
fn draco_gives_the_triangles_that_were_encoded_and_damage_is_refused() {
    let quad = |length: usize| {
        let compressed =
            json!({ "bufferView": 0, "attributes": { "POSITION": 0, "TEXCOORD_0": 1 } });
        let gltf = json!({
            "asset": { "version": "2.0" },
            "extensionsRequired": ["KHR_draco_mesh_compression"],
            "buffers": [{ "uri": format!("data:application/octet-stream;base64,{DRACO}"), "byteLength": length }],
            "bufferViews": [{ "buffer": 0, "byteLength": length }],
            "accessors": [
                { "componentType": 5126, "type": "VEC3", "count": 4 },
                { "componentType": 5126, "type": "VEC2", "count": 4 },
                { "componentType": 5123, "type": "SCALAR", "count": 6 },
            ],
            "meshes": [{ "primitives": [{
                "attributes": { "POSITION": 0, "TEXCOORD_0": 1 },
                "indices": 2,
                "extensions": { "KHR_draco_mesh_compression": compressed },
            }] }],
            "nodes": [{ "mesh": 0 }],
        });
        read(
            &Scratch::with_files(&[("quad.gltf", gltf.to_string())]),
            "quad.gltf",
        )
    };

    let model = quad(145).unwrap();
    let mesh = &model.meshes[0];
    assert_eq!(mesh.triangles.len(), 2);
    for (position, uv) in [
        (Vec3::ZERO, vec2(0.0, 0.0)),
        (vec3(2.0, 3.0, 0.0), vec2(1.0, 1.0)),
        (vec3(0.0, 3.0, 1.0), vec2(0.0, 1.0)),
    ] {
        let vertex = mesh
            .positions
            .iter()
            .position(|it| it.abs_diff_eq(position, 0.01));
        assert!(mesh.uvs[vertex.unwrap()].abs_diff_eq(uv, 0.01));
    }
    assert!(quad(60).unwrap_err().contains("Draco data is damaged"));
}

#[test]
fn instances_are_counted_before_they_are_made() {
    // The column's 150 places, as translations of itself.
    let instanced = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 0 } } });
    let model = read_column(json!({ "/nodes/2/extensions": instanced })).unwrap();
    assert_eq!(model.triangle_count(), 150 * 200);
    assert!((model.bounds().unwrap().max.y - 400.0).abs() < 0.01);

    // Neither accessor has the numbers that it declares, so only a count can give this answer.
    let many = json!({ "/nodes/2/extensions": instanced, "/accessors/0/count": 25_001 });
    let shared = json!({ "/scenes/0/nodes": [0, 1], "/nodes": [{ "mesh": 0 }, { "mesh": 0 }], "/accessors/3/count": 7_500_003 });
    for changes in [many, shared] {
        assert!(
            read_column(changes)
                .unwrap_err()
                .contains("limit of 5000000 triangles")
        );
    }
}

#[test]
fn the_first_version_of_gltf_is_named() {
    let text = br#"{ "asset": { "version": "1.0" }, "nodes": { "root": {} } }"#;
    for (name, bytes) in [
        ("old.gltf", &text[..]),
        ("old.glb", b"glTF\x01\0\0\0\x14\0\0\0\0\0\0\0\0\0\0\0"),
    ] {
        let refusal = read(&Scratch::with_files(&[(name, bytes)]), name).unwrap_err();
        assert!(
            refusal.contains("glTF 1.0") && refusal.contains("gltf-pipeline"),
            "{refusal}"
        );
    }
}

#[test]
fn an_fbx_comes_in_metres_with_y_up_and_with_its_skin_clip_and_picture() {
    for text in [FLAG.to_owned(), FLAG.replace('\n', "\r\n")] {
        let scratch = Scratch::with_files(&[("Wave.fbx", text.as_bytes()), ("silk.webp", WEBP)]);
        let model = read(&scratch, "Wave.fbx").unwrap();
        assert_eq!(model.picture_of(0).unwrap()[0], RED);

        let mut pose = model.rest_pose();
        model.clip("Wave").unwrap().apply(0.5, &mut pose);
        let bones = model.bone_matrices(&model.node_matrices(&pose));
        let mesh = &model.meshes[0];
        assert_eq!((mesh.triangles.len(), mesh.positions.len()), (2, 4));
        for (posed, uv) in mesh.skinned(&bones).zip(&mesh.uvs) {
            let up = 1.0 - uv.y;
            assert!(
                posed.abs_diff_eq(vec3(2.0 * uv.x + 0.5 * up, 2.0 * up, 0.0), 0.001),
                "{posed} at {uv}"
            );
        }
    }
}

#[test]
fn a_damaged_fbx_is_refused_or_read_and_never_panics() {
    let mut random = fastrand::Rng::with_seed(19);
    let mut refused = 0;
    for _ in 0..300 {
        let mut bytes = FLAG.as_bytes().to_vec();
        for _ in 0..3 {
            let at = random.usize(..bytes.len());
            bytes[at] = *random.choice(b"0123456789-,{}*e").unwrap();
        }
        let model = Model::read(
            "flag.fbx",
            &bytes,
            &mut |_| Ok(WEBP.into()),
            &Default::default(),
        );
        refused += usize::from(model.is_err());
    }
    assert!((1..300).contains(&refused));
}

/// The flag is in `art`, and names a picture in `paint`, beside that.
fn flag_studio(picture: &[u8]) -> Scratch {
    let scratch = studio(&Column::new(2));
    scratch.write("art/flag.fbx", FLAG);
    scratch.write("paint/silk.webp", picture);
    scratch
}

fn picture_of_post(scratch: &Scratch) -> Option<[u8; 4]> {
    let rig = rig_of(scratch, POST);
    Some(rig.monster().model().unwrap().picture_of(0)?[0])
}

#[test]
fn the_command_reads_a_picture_outside_the_folder_only_when_told_to() {
    let import = |scratch: &Scratch, model: &str, flags: &[&str]| {
        ozforge(
            scratch,
            &[&["import", model, "--into", ".", "--id", "post"], flags].concat(),
        )
    };
    let gltf = column_with(json!({
        "/images": [{ "uri": "../paint/silk.webp" }],
        "/textures": [{ "source": 0 }],
        "/materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
    }));
    for model in ["art/flag.fbx", "art/column.gltf"] {
        for (how, picture) in [("copy", Some(RED)), ("skip", None)] {
            let scratch = flag_studio(WEBP);
            gltf.write(&scratch, "art");
            import(&scratch, model, &[]).refuses(&["silk.webp", "--outside-pictures"]);
            import(&scratch, model, &["--outside-pictures", how]).exits(0);
            assert_eq!(picture_of_post(&scratch), picture);
        }
    }

    let scratch = flag_studio(b"a secret");
    let before = scratch.snapshot();
    import(&scratch, "art/flag.fbx", &["--outside-pictures", "copy"])
        .refuses(&["is not a picture"]);
    assert_eq!(before.diff(&scratch.snapshot()), []);
}

#[test]
fn the_dialog_names_a_picture_outside_the_folder_and_copies_it_on_a_click() {
    let scratch = flag_studio(WEBP);
    let mut editor = Windowless::open(&scratch, Some(scratch.path("GameData")));
    editor.shortcut(Modifiers::COMMAND, Key::I);
    editor.fill("Model file", scratch.path("art/flag.fbx").to_str().unwrap());
    editor.find_containing("silk.webp` leaves the model's folder");
    editor.click("Copy 1 picture from outside its folder");
    editor.wait_until("the picture is in", |it| {
        !it.shows("Copy 1 picture from outside its folder")
    });
    editor.fill("Monster id", "post");
    editor.save();
    assert_eq!(picture_of_post(&scratch), Some(RED));
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn each_changed_copy_of_the_fox_poses_and_is_painted_as_the_fox_is() {
    let faults = corpus().join("../faults/models");
    if !faults.is_dir() {
        // `tests/wrap-up` reports this.
        return;
    }
    let running = |path: std::path::PathBuf| {
        let model = Source::read(&path, &Default::default()).unwrap().model;
        let mut pose = model.rest_pose();
        model.clip("Run").unwrap().apply(0.3, &mut pose);
        let bones = model.bone_matrices(&model.node_matrices(&pose));
        assert!(model.picture_of(0).is_some(), "{path:?}");
        model.meshes[0].skinned(&bones).collect::<Vec<_>>()
    };
    let fox = running(corpus().join("models/Fox.glb"));
    for name in [
        "gltfpack_khr",
        "gltfpack_plain",
        "specgloss_used",
        "webp_required",
    ] {
        for point in running(faults.join(format!("fox_{name}.glb"))) {
            assert!(
                fox.iter().any(|it| it.distance(point) < 1.0),
                "{name}: {point}"
            );
        }
    }
}

#[test]
fn an_exported_monsters_own_model_stands_for_its_npc_type() {
    let scratch = crate::imports::imported(&Column::new(2));
    let npc_of_source = || {
        let (project, _) = ozforge_core::disk::open(&scratch.root()).unwrap();
        let source = project
            .files()
            .find("GameData/Monsters/post/column.gltf")
            .unwrap();
        ozforge_core::monster::export::npc_showing(project.files(), source).map(str::to_owned)
    };
    assert_eq!(npc_of_source(), None);
    ozforge(&scratch, &["export", POST, "--to", "engine"]).exits(0);
    assert_eq!(npc_of_source().as_deref(), Some("Post"));
}
