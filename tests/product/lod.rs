//! A monster's tiers: how they are simplified and merged, and whether their switches can be seen.

use glam::{Vec3, vec2, vec3};
use ozforge_core::job::Progress;
use ozforge_core::monster::{Lineup, MonsterRig, Screen, SilhouetteErrors, Tier};
use ozforge_core::{disk, starter};
use ozforge_tests::cards::Cards;
use ozforge_tests::{Driver, Scratch, Windowless, corpus};
use serde_json::json;

use crate::command::ozforge;
use crate::imports::rig_of;

const POST: &str = "GameData/Monsters/post.monster.ron";
const BLOCK: &str = r#"(id: "block", joint: "root", shape: box, size: (1, 1, 1))"#;
/// It stands half a metre out of the block's side, and the far tier lacks it.
const SPIKE: &str = r#"(id: "spike", joint: "root", shape: box, size: (1, 0.02, 0.02), position: (0.5, 0, 0), tiers: [near, mid])"#;

fn of_parts(parts: &[&str]) -> Scratch {
    let rig = format!(
        "anatomy: other,\njoints: [(id: \"root\")],\nparts: [{}],",
        parts.join(", ")
    );
    let text = format!("(\nversion: 1,\ndefinition: (id: \"post\"),\nrig: (\n{rig}\n),\n)\n");
    Scratch::with_files(&[(POST, text)])
}

fn errors_of(rig: &MonsterRig) -> SilhouetteErrors {
    Lineup::of(rig).measure(&Progress::default()).unwrap()
}

fn empty_game() -> Scratch {
    let scratch = Scratch::blank();
    disk::create(&scratch.root(), &starter::empty()).unwrap();
    scratch
}

fn import(scratch: &Scratch, model: &str) -> MonsterRig {
    ozforge(scratch, &["import", model, "--into", ".", "--id", "post"]).exits(0);
    rig_of(scratch, POST)
}

#[test]
fn a_cylinders_error_is_the_gap_between_a_circle_and_its_polygon() {
    let drum = r#"(id: "drum", joint: "root", shape: cylinder, size: (2, 1, 2))"#;
    let errors = errors_of(&rig_of(&of_parts(&[drum]), POST));
    // The middle of a side of a regular polygon is cos(180° / sides) from its centre.
    for (tier, sides) in [(Tier::Mid, 10.0), (Tier::Far, 6.0)] {
        let expected = 1.0 - (std::f32::consts::PI / sides).cos();
        let measured = errors.metres(tier);
        assert!((measured - expected).abs() < 0.003, "{tier:?}: {measured}");
    }
}

#[test]
fn a_lost_part_counts_from_whichever_side_it_shows() {
    for place in [
        "(0.5, 0, 0), rotation: (0, 0, 0)",
        "(0, 0, -0.5), rotation: (0, 90, 0)",
        "(0, 0.5, 0), rotation: (0, 0, 90)",
    ] {
        let spike = SPIKE.replace("(0.5, 0, 0)", place);
        let measured = errors_of(&rig_of(&of_parts(&[BLOCK, &spike]), POST)).metres(Tier::Far);
        assert!((measured - 0.5).abs() < 0.003, "{place}: {measured}");
    }
}

#[test]
fn an_empty_tier_has_no_distance_that_hides_it() {
    let rig = rig_of(&of_parts(&[SPIKE]), POST);
    let screen = Screen {
        height_pixels: 1080.0,
        field_of_view_degrees: 60.0,
    };
    let lod = rig.monster().rig.lod;
    assert_eq!(errors_of(&rig).unseen_switches(lod, screen), None);
}

#[test]
fn errors_show_in_pixels_and_one_click_hides_both_switches() {
    let scratch = of_parts(&[BLOCK, SPIKE]);
    let before = scratch.snapshot();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(POST)));
    editor.click("LOD tab");
    // At 40 m, a lens of 60° sees 2 × 40 × tan 30° = 46.2 m on 1080 pixels, and one of 90° sees 80 m.
    editor.find("Far silhouette error: 11.7 px");
    editor.fill("Field of view", "90");
    editor.click("Screen height");
    editor.click("720p");
    editor.find("Far silhouette error: 4.5 px");

    // Half a metre is one pixel at 180 m, and the hysteresis is 1 m. Rounding up may add another.
    let button = editor.find_containing("Switch at");
    editor.click_at(button.centre());
    editor.find("Far silhouette error: 1.0 px");
    editor.find_containing("no switch can be seen");
    editor.save();
    let lod = rig_of(&scratch, POST).monster().rig.lod;
    assert!([181.0, 182.0].contains(&lod.far), "{lod:?}");
    // A bevel of 35 mm takes 25 mm off an edge of the block, and 40 mm off a corner.
    assert!((10.0..=17.0).contains(&lod.mid), "{lod:?}");

    editor.undo();
    editor.find("Far from: 40 m");
    editor.save();
    assert_eq!(before.diff(&scratch.snapshot()), []);
}

/// A ball whose every face has vertices and a normal of its own. Its halves have different materials.
fn faceted_ball() -> String {
    const STEPS: usize = 24;
    let point = |ring: usize, side: usize| {
        let turn = std::f32::consts::TAU * (side % STEPS) as f32 / STEPS as f32;
        let height = 0.96 * (2.0 * ring as f32 / STEPS as f32 - 1.0);
        let radius = (1.0 - height * height).sqrt();
        vec3(radius * turn.sin(), height, radius * turn.cos())
    };

    let mut text = "mtllib ball.mtl\n".to_owned();
    for ring in 0..STEPS {
        text += if ring < STEPS / 2 {
            "usemtl red\n"
        } else {
            "usemtl blue\n"
        };
        for side in 0..STEPS {
            let corners =
                [(0, 0), (0, 1), (1, 1), (1, 0)].map(|it| point(ring + it.0, side + it.1));
            let Vec3 { x, y, z } = corners.iter().sum::<Vec3>().normalize();
            text += &format!("vn {x} {y} {z}\n");
            for Vec3 { x, y, z } in corners {
                text += &format!("v {x} {y} {z}\n");
            }
            text += "f -4//-1 -3//-1 -2//-1 -1//-1\n";
        }
    }
    text
}

#[test]
fn a_faceted_model_is_simplified_and_keeps_its_colours_in_one_draw_call() {
    let asset = r#"asset: (kind: glb, source: "GameData/ball.obj")"#;
    let text = format!("(version: 1, definition: (id: \"post\", {asset}))");
    let materials = "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n";
    let scratch = Scratch::with_files(&[
        (POST, text),
        ("GameData/ball.obj", faceted_ball()),
        ("GameData/ball.mtl", materials.to_owned()),
    ]);
    let rig = rig_of(&scratch, POST);
    let [near, mid, far] = Tier::ALL.map(|tier| rig.lods().body(tier));
    assert_eq!(near.triangle_count(), 1152);
    assert!(mid.triangle_count() <= 576 && far.triangle_count() <= 231);
    assert_eq!([near, mid, far].map(|it| it.meshes.len()), [2, 2, 1]);

    let merged = &far.meshes[0];
    assert_eq!(merged.material.color, [255; 3]);
    for (position, &color) in merged.mesh.positions.iter().zip(&merged.mesh.colors) {
        assert!(position.y >= 0.0 || color == [255, 0, 0]);
        assert!(position.y <= 0.0 || color == [0, 0, 255]);
    }
}

#[test]
fn the_far_tier_merges_all_but_what_glows_or_has_holes_in_the_editor_and_the_export() {
    let mut cards = Cards::default();
    let green = cards.picture([0, 200, 0, 255]);
    let orange = cards.picture([240, 120, 0, 255]);
    let holes = cards.picture([9, 9, 9, 0]);
    let materials = [
        json!({ "pbrMetallicRoughness": { "baseColorTexture": green } }),
        json!({ "pbrMetallicRoughness": { "baseColorTexture": orange }, "alphaMode": "MASK" }),
        json!({ "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 1, 1] } }),
        json!({ "pbrMetallicRoughness": { "baseColorTexture": holes }, "alphaMode": "MASK" }),
        json!({ "emissiveFactor": [1, 1, 0] }),
    ];
    for (place, material) in materials.into_iter().enumerate() {
        cards.add(vec3(2.0 * place as f32, 1.0, 0.0), vec2(1.0, 2.0), material);
    }
    let scratch = empty_game();
    cards.write(&scratch, "art", "cards");
    let rig = import(&scratch, "art/cards.gltf");

    let far = &rig.lods().body(Tier::Far).meshes;
    let colors: Vec<[u8; 3]> = far[0]
        .mesh
        .triangles
        .iter()
        .map(|it| far[0].mesh.colors[it[0] as usize])
        .collect();
    let expected = [[0, 200, 0], [240, 120, 0], [0, 0, 255]];
    assert_eq!(colors, expected.map(|color| [color; 2]).concat());
    assert!(far[0].material.image.is_none() && far[1].material.image.is_some());
    assert!(far[2].material.glow > 0.0);

    let mut editor = Windowless::open(&scratch, Some(scratch.path(POST)));
    editor.click("LOD tab");
    editor.find("Near draw calls: 5");
    editor.find("Far draw calls: 3");

    ozforge(&scratch, &["export", POST, "--to", "web", "--out", "web"]).exits(0);
    let glb = gltf::Gltf::open(scratch.path("web/post.glb")).unwrap();
    let tier = glb.nodes().find(|it| it.name() == Some("lod-far")).unwrap();
    let meshes: Vec<_> = tier.children().filter_map(|it| it.mesh()).collect();
    assert_eq!(meshes.len(), 3);
    let merged = meshes[0].primitives().next().unwrap();
    assert!(merged.get(&gltf::Semantic::Colors(0)).is_some());
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn real_models_far_tiers_have_about_a_fifth_of_the_triangles_in_one_draw_call() {
    for name in ["Fox", "RobotExpressive", "Knight", "CesiumMan"] {
        let model = corpus().join(format!("models/{name}.glb"));
        let rig = import(&empty_game(), model.to_str().unwrap());
        let [near, far] = [Tier::Near, Tier::Far].map(|tier| rig.lods().body(tier));
        let share = far.triangle_count() as f32 / near.triangle_count() as f32;
        assert!((0.15..0.25).contains(&share), "{name}: {share}");
        assert_eq!(far.meshes.len(), 1, "{name}");

        // No limb or blade is lost.
        let height = rig.monster().definition.locomotion.height as f32;
        let error = errors_of(&rig).metres(Tier::Far);
        assert!(error < 0.15 * height, "{name}: {error} of {height}");
    }
}
