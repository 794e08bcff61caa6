//! The artist's materials arrive whole, and what does not arrive is listed.

use std::path::PathBuf;

use glam::{Vec3, vec3};
use ozforge_core::monster::Tier;
use ozforge_tests::models::Column;
use ozforge_tests::{Driver, Scratch, Windowless, corpus};
use serde_json::{Value, json};

use super::{POST, assert_looks_like, balls, chunks_of, empty_game, export, import, probe};
use crate::command::ozforge;
use crate::exports::observe;
use crate::imports::{imported, rig_of};

/// Every number is one that a 32-bit float holds exactly.
fn materials() -> [Value; 6] {
    let transform = json!({ "KHR_texture_transform": { "offset": [0.25, 0.0], "rotation": 0.5, "scale": [2.0, 0.5] } });
    let base = |texture: Value| json!({ "baseColorTexture": texture, "metallicFactor": 0.0 });
    [
        json!({ "name": "moved", "pbrMetallicRoughness": base(json!({ "index": 0, "extensions": transform })) }),
        json!({
            "name": "bumpy",
            "pbrMetallicRoughness": { "metallicRoughnessTexture": { "index": 0 }, "metallicFactor": 0.25 },
            "normalTexture": { "index": 1, "scale": 2.0, "extensions": transform },
            "occlusionTexture": { "index": 0, "texCoord": 1, "strength": 0.75 },
        }),
        json!({
            "name": "ghost",
            "alphaMode": "BLEND",
            "doubleSided": true,
            "pbrMetallicRoughness": { "baseColorFactor": [0.25, 0.5, 1.0, 0.75] },
            "extensions": { "KHR_materials_unlit": {} },
        }),
        json!({
            "name": "glow",
            "emissiveFactor": [0.25, 0.125, 0.0],
            "emissiveTexture": { "index": 1, "texCoord": 1 },
            "extensions": { "KHR_materials_emissive_strength": { "emissiveStrength": 3.0 } },
        }),
        json!({
            "name": "lacquer",
            "extensions": { "KHR_materials_clearcoat": { "clearcoatFactor": 1.0, "clearcoatNormalTexture": { "index": 2 } } },
        }),
        json!({ "name": "cut", "alphaMode": "MASK", "alphaCutoff": 0.375, "pbrMetallicRoughness": base(json!({ "index": 1 })) }),
    ]
}

fn write_balls(scratch: &Scratch, folder: &str) {
    balls::write(scratch, folder, &materials().map(|it| (Vec3::ONE, it)));
}

/// Checks that `post.glb` says all that each of [`materials`] does, with the pictures in `folder`.
fn assert_has_the_materials(scratch: &Scratch, folder: &str) {
    let (root, blob) = chunks_of(scratch, "web/post.glb");
    let entry = |list: &str, index: &Value| &root[list][index.as_u64().unwrap() as usize];
    let same_texture = |written: &Value, source: &Value| {
        let texture = entry("textures", written);
        let view = entry(
            "bufferViews",
            &entry("images", &texture["source"])["bufferView"],
        );
        let [start, length] =
            ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap() as usize);
        let picture = std::fs::read(scratch.path(format!("{folder}/{source}.png"))).unwrap();
        assert_eq!(blob[start..start + length], picture);
        assert_eq!(
            *entry("samplers", &texture["sampler"]),
            balls::samplers()[source.as_u64().unwrap() as usize]
        );
    };

    for material in materials() {
        let all = root["materials"].as_array().unwrap();
        let named: Vec<_> = all
            .iter()
            .filter(|it| it["name"] == material["name"])
            .collect();
        assert_eq!(named.len(), 1, "{}", material["name"]);
        assert_says_as_much(named[0], &material, &same_texture);
    }
    assert_eq!(root["images"].as_array().unwrap().len(), balls::PICTURES);
}

fn assert_says_as_much(written: &Value, source: &Value, same_texture: &dyn Fn(&Value, &Value)) {
    let Some(entries) = source.as_object() else {
        return assert_eq!(written, source);
    };
    assert!(written.is_object(), "{source} is missing");
    for (key, value) in entries {
        if key == "index" {
            same_texture(&written[key], value);
        } else {
            assert_says_as_much(&written[key], value, same_texture);
        }
    }
}

#[test]
fn an_artists_materials_arrive_whole_and_look_the_same_in_a_plain_viewer() {
    let scratch = empty_game();
    write_balls(&scratch, "web");
    import(&scratch, "web/balls.gltf");
    assert!(!export(&scratch).contains("Not carried over"));
    assert_has_the_materials(&scratch, "web");
    assert_looks_like(&scratch, "balls.gltf");
}

#[test]
fn an_attachments_materials_and_vertices_arrive_whole() {
    let scratch = imported(&Column::new(2));
    write_balls(&scratch, "GameData/Art");
    let attach = "rig.sockets.target.attachment.model=GameData/Art/balls.gltf";
    ozforge(&scratch, &["set", POST, attach]).exits(0);
    export(&scratch);
    assert_has_the_materials(&scratch, "GameData/Art");
    assert_eq!(
        observe(&scratch.path("web"), "post", None)["invalid"],
        json!([])
    );

    let glb = gltf::Gltf::open(scratch.path("web/post.glb")).unwrap();
    let ball = glb
        .nodes()
        .find(|it| it.name() == Some("near-bumpy"))
        .unwrap();
    let primitive = ball.mesh().unwrap().primitives().next().unwrap();
    let reader = primitive.reader(|_| glb.blob.as_deref());
    // The last vertex is all the way round and down, and the second a twelfth of the way round.
    let last_color = reader
        .read_colors(0)
        .unwrap()
        .into_rgba_f32()
        .last()
        .unwrap();
    assert!(glam::Vec4::from(last_color).abs_diff_eq([1.0, 0.5, 0.8, 0.1].into(), 1e-6));
    assert_eq!(
        reader.read_tex_coords(1).unwrap().into_f32().nth(1),
        Some([0.0, 1.0 / 12.0])
    );
    assert_eq!(
        reader.read_tangents().unwrap().next(),
        Some([-1.0, 0.0, 0.0, 1.0])
    );
}

#[test]
fn a_stretched_or_mirrored_mesh_is_lit_as_it_was() {
    let scratch = empty_game();
    let matte = json!({ "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 0.4 } });
    let scales = [
        vec3(1.0, 0.25, 2.0),
        vec3(-1.0, 1.0, 1.0),
        vec3(-0.3, -1.0, -1.5),
    ];
    balls::write(&scratch, "web", &scales.map(|scale| (scale, matte.clone())));
    import(&scratch, "web/balls.gltf");
    export(&scratch);
    assert_looks_like(&scratch, "balls.gltf");
}

#[test]
fn a_plain_viewer_shows_the_near_tier_and_can_be_asked_for_the_others() {
    let column = Column::new(20);
    let scratch = imported(&column);
    column.write(&scratch, "web");
    export(&scratch);

    // It has neither normals nor a material.
    assert_looks_like(&scratch, "column.gltf");

    let rig = rig_of(&scratch, POST);
    for (scene, tier) in [(1, Tier::Mid), (2, Tier::Far)] {
        let seen = probe(
            &scratch,
            "post",
            "viewer",
            &json!({ "original": "column.gltf", "scene": scene }),
        );
        assert_eq!(
            seen["triangles"],
            json!([2000, rig.lods().body(tier).triangle_count()])
        );
        assert!(seen["covered"].as_u64().unwrap() > 1000);
    }
}

#[test]
fn an_objs_colour_and_picture_arrive() {
    let scratch = imported(&Column::new(2));
    write_balls(&scratch, "GameData/Art");
    let obj = "mtllib sign.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
    scratch.write("GameData/Art/sign.obj", obj);
    scratch.write(
        "GameData/Art/sign.mtl",
        "newmtl paint\nKd 1 0 1\nmap_Kd 0.png\n",
    );
    ozforge(
        &scratch,
        &[
            "set",
            POST,
            "rig.sockets.target.attachment.model=GameData/Art/sign.obj",
        ],
    )
    .exits(0);
    export(&scratch);

    let glb = gltf::Gltf::open(scratch.path("web/post.glb")).unwrap();
    let paint = glb
        .materials()
        .find(|it| it.name() == Some("paint"))
        .unwrap();
    assert_eq!(
        paint.pbr_metallic_roughness().base_color_factor(),
        [1.0, 0.0, 1.0, 1.0]
    );
    assert!(
        paint
            .pbr_metallic_roughness()
            .base_color_texture()
            .is_some()
    );
}

#[test]
fn an_fbxs_picture_glow_and_wrapping_arrive() {
    let glowing = r#"ShadingModel: "lambert"
        Properties70:  {
            P: "EmissiveColor", "Color", "", "A",1,0.5,0
            P: "EmissiveFactor", "Number", "", "A",4
        }"#;
    let clamped = r#"RelativeFilename: "0.png"
        Properties70:  {
            P: "WrapModeU", "enum", "", "",1
        }"#;
    let flag = include_str!("../fbx/flag.fbx")
        .replace(r#"ShadingModel: "lambert""#, glowing)
        .replace(r#"RelativeFilename: "..\paint\silk.webp""#, clamped);
    let scratch = empty_game();
    write_balls(&scratch, "art");
    scratch.write("art/flag.fbx", flag);
    import(&scratch, "art/flag.fbx");
    export(&scratch);
    assert_eq!(
        observe(&scratch.path("web"), "post", None)["invalid"],
        json!([])
    );

    let (root, _) = chunks_of(&scratch, "web/post.glb");
    let silk = &root["materials"][0];
    assert_eq!(silk["pbrMetallicRoughness"]["baseColorTexture"]["index"], 0);
    assert_eq!(
        root["samplers"],
        json!([{ "wrapS": 33071, "wrapT": 10497 }])
    );
    assert_eq!(silk["emissiveFactor"], json!([1.0, 0.5, 0.0]));
    assert_eq!(
        silk["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"],
        4.0
    );
    assert!(root["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"].is_number());
}

#[test]
fn the_dialog_and_the_command_list_what_is_left_behind() {
    let mut column = Column::new(2);
    let clip = column.clip(
        "Curtsy",
        (1, "translation"),
        "LINEAR",
        &[0.0, 1.0],
        &[0.0; 6],
    );
    column.json["animations"].as_array_mut().unwrap().push(clip);
    column.json["extensionsUsed"] = json!(["KHR_lights_punctual"]);
    let scratch = imported(&column);
    write_balls(&scratch, "GameData/Art");
    scratch.write("GameData/Art/1.png", "not a picture");
    std::fs::remove_file(scratch.path("GameData/Art/2.png")).unwrap();
    ozforge(
        &scratch,
        &[
            "set",
            POST,
            "rig.sockets.target.attachment.model=GameData/Art/balls.gltf",
        ],
    )
    .exits(0);

    let said = export(&scratch);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(POST)));
    editor.find_file("Export for the web");
    for loss in [
        "no state or attack plays are left out: `Curtsy`",
        "The model: its lights are left out",
        "The attachment on `target`: `2.png` cannot be read",
        "A picture of the material `glow`",
    ] {
        assert!(said.contains(loss), "{said}");
        editor.find_containing(loss);
    }
    assert!(!said.contains("clearcoat"), "{said}");

    // With no picture to say where it glows, it must not glow all over.
    let glb = gltf::Gltf::open(scratch.path("web/post.glb")).unwrap();
    let glow = glb
        .materials()
        .find(|it| it.name() == Some("glow"))
        .unwrap();
    assert_eq!(glow.emissive_factor(), [0.0; 3]);
    assert_eq!(
        observe(&scratch.path("web"), "post", None)["invalid"],
        json!([])
    );
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn real_models_look_the_same_in_a_plain_viewer() {
    let mut models: Vec<PathBuf> = vec![corpus().join("models/CesiumMan.glb")];
    let faults = corpus().join("../faults/models");
    if faults.is_dir() {
        models.extend(
            [
                "ghost_and_glow.glb",
                "mirrored.glb",
                "fox_gltfpack_plain.glb",
            ]
            .map(|it| faults.join(it)),
        );
    }
    for model in models {
        let scratch = empty_game();
        let name = model.file_name().unwrap().to_str().unwrap();
        scratch.write(&format!("web/{name}"), std::fs::read(&model).unwrap());
        import(&scratch, &format!("web/{name}"));
        export(&scratch);
        assert_looks_like(&scratch, name);
    }
}
