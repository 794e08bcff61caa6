//! What a monster looks like on its stage: materials, shadows, flat views and overlays.

use egui::{Key, Modifiers, Pos2, vec2};
use glam::{Vec2, Vec3, vec3};
use image::RgbImage;
use ozforge_core::monster::{Touch, VolumeShape};
use ozforge_tests::cards::Cards;
use ozforge_tests::{Driver, RealWindow, Scratch, Windowless};
use ozforge_viewport::Camera;
use serde_json::{Value, json};

const FILE: &str = "GameData/Monsters/sample.monster.ron";
const WARDEN: &str = "GameData/Monsters/warden.monster.ron";

/// A monster with a joint at each place that a test looks at.
fn monster(asset: &str, rig: &str, probes: &[(&str, Vec3)]) -> String {
    let joint = |(id, at): &(&str, Vec3)| {
        format!(
            "(id: \"{id}\", parent: \"root\", position: ({}, {}, {})),",
            at.x, at.y, at.z
        )
    };
    let joints: String = probes.iter().map(joint).collect();
    format!(
        "(version: 1, definition: (id: \"sample\", {asset}), \
         rig: (anatomy: other, joints: [(id: \"root\"), {joints}], {rig}))"
    )
}

fn joint_at(editor: &mut impl Driver, id: &str) -> Pos2 {
    editor.find(&format!("Joint {id} in the viewport")).centre()
}

fn pixel(picture: &RgbImage, at: Pos2) -> Vec3 {
    Vec3::from(picture[(at.x as u32, at.y as u32)].0.map(f32::from))
}

fn brightness(color: Vec3) -> f32 {
    color.element_sum() / 3.0
}

/// With the pointer away from the monster, so that no mark is over it.
fn still_picture(editor: &mut RealWindow) -> RgbImage {
    editor.move_to(Pos2::new(700.0, 12.0));
    editor.wait_until_at_rest();
    editor.picture()
}

fn unlit(color: [f32; 4], mode: &str) -> Value {
    json!({
        "pbrMetallicRoughness": { "baseColorFactor": color },
        "alphaMode": mode,
        "extensions": { "KHR_materials_unlit": {} },
    })
}

fn surface(grey: f32, metal: f32, roughness: f32, more: Value) -> Value {
    let mut material = more;
    let factors = &mut material["pbrMetallicRoughness"];
    factors["baseColorFactor"] = json!([grey, grey, grey, 1]);
    factors["metallicFactor"] = metal.into();
    factors["roughnessFactor"] = roughness.into();
    material
}

/// Each case is a stack of cards, from the front to the back.
fn material_cases(cards: &mut Cards) -> Vec<(&'static str, Vec<Value>)> {
    let blue = unlit([0.0, 0.0, 1.0, 1.0], "OPAQUE");
    let clay = |more| vec![surface(0.3, 0.0, 1.0, more)];
    let black = |more| vec![surface(0.0, 0.0, 1.0, more)];
    let mut bumpy = |color| clay(json!({ "normalTexture": cards.picture(color) }));
    let mut cases = vec![
        ("level", bumpy([128, 128, 255, 255])),
        ("up", bumpy([128, 218, 218, 255])),
        ("down", bumpy([128, 37, 218, 255])),
        ("left", bumpy([37, 128, 218, 255])),
        ("right", bumpy([218, 128, 218, 255])),
    ];

    let finish = cards.picture([0, 51, 255, 255]);
    let finish = json!({ "pbrMetallicRoughness": { "metallicRoughnessTexture": finish } });
    let green = cards.picture([0, 255, 0, 255]);
    let mut veil = unlit([1.0; 4], "BLEND");
    veil["pbrMetallicRoughness"]["baseColorTexture"] = cards.picture([255, 0, 0, 64]);
    let tints = [[1.0, 0.0, 0.0, 0.5], [0.0, 1.0, 0.0, 0.5]];
    let [red_glass, green_glass] = tints.map(|color| unlit(color, "BLEND"));
    cases.extend([
        ("clay", clay(json!({}))),
        (
            "occluded",
            clay(json!({ "occlusionTexture": cards.picture([0, 0, 0, 255]) })),
        ),
        ("polished", vec![surface(0.3, 1.0, 0.2, json!({}))]),
        ("rough", vec![surface(0.3, 1.0, 1.0, json!({}))]),
        ("lacquer", vec![surface(0.3, 0.0, 0.2, json!({}))]),
        ("pictured", vec![surface(0.3, 1.0, 1.0, finish)]),
        ("black", black(json!({}))),
        ("ember", black(json!({ "emissiveFactor": [0.5, 0, 0] }))),
        (
            "lamp",
            black(json!({ "emissiveFactor": [0.5, 0.5, 0.5], "emissiveTexture": green })),
        ),
        ("unlit", vec![unlit([0.5, 0.2, 0.05, 0.1], "OPAQUE")]),
        ("glass", vec![red_glass, green_glass, blue.clone()]),
        ("veil", vec![veil, blue.clone()]),
        ("hole", vec![unlit([1.0, 0.0, 0.0, 0.2], "MASK"), blue]),
    ]);
    cases
}

#[test]
fn a_gltfs_materials_are_drawn_as_they_are_written() {
    let mut cards = Cards::default();
    let mut probes = Vec::new();
    for (index, (name, stack)) in material_cases(&mut cards).into_iter().enumerate() {
        let centre = vec3((index % 6) as f32 - 2.5, (index / 6) as f32 + 0.6, 0.0);
        probes.push((name, centre));
        for (depth, material) in stack.into_iter().enumerate() {
            cards.add(
                centre - Vec3::Z * 0.03 * depth as f32,
                Vec2::splat(0.7),
                material,
            );
        }
    }
    // A mirrored card still faces the front. Turned over, it shows only if it has two sides.
    let mut two_sided = unlit([1.0, 0.0, 0.0, 1.0], "OPAQUE");
    two_sided["doubleSided"] = true.into();
    let one_sided = unlit([1.0, 0.0, 0.0, 1.0], "OPAQUE");
    for (x, name, scale, material) in [
        (-0.5, "mirrored", vec3(-0.7, 0.7, 1.0), one_sided.clone()),
        (0.5, "one-sided", vec3(0.7, 0.7, -1.0), one_sided),
        (1.5, "two-sided", vec3(0.7, 0.7, -1.0), two_sided),
    ] {
        let centre = vec3(x, 3.6, 0.0);
        probes.push((name, centre));
        cards.add_scaled(centre, scale, material);
        cards.add(
            centre - Vec3::Z * 0.03,
            Vec2::splat(0.7),
            unlit([0.0, 0.0, 1.0, 1.0], "OPAQUE"),
        );
    }
    let text = monster("asset: (kind: glb, source: \"cards.gltf\")", "", &probes);
    let scratch = Scratch::with_files(&[(FILE, text)]);
    cards.write(&scratch, "GameData/Monsters", "cards");

    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(FILE)));
    editor.click("Look from the front");
    editor.press(Key::F);
    let picture = still_picture(&mut editor);
    let mut color = |name: &str| pixel(&picture, joint_at(&mut editor, name));

    let encoded = |linear: Vec3| linear.powf(1.0 / 2.2) * 255.0;
    let unlit_black = (color("black") / 255.0).powf(2.2);
    for (name, expected) in [
        ("unlit", encoded(vec3(0.5, 0.2, 0.05))),
        ("ember", encoded(unlit_black + Vec3::X * 0.5)),
        ("lamp", encoded(unlit_black + Vec3::Y * 0.5)),
        ("glass", vec3(0.5, 0.25, 0.25) * 255.0),
        ("veil", vec3(64.0, 0.0, 191.0)),
        ("hole", Vec3::Z * 255.0),
        ("mirrored", Vec3::X * 255.0),
        ("one-sided", Vec3::Z * 255.0),
        ("two-sided", Vec3::X * 255.0),
        ("level", color("clay")),
        ("pictured", color("polished")),
    ] {
        let seen = color(name);
        assert!(
            seen.abs_diff_eq(expected, 3.0),
            "{name} is {seen}, not {expected}"
        );
    }

    // The key light is above and to the left, and a metal has only what it mirrors.
    for (lighter, darker) in [
        ("up", "level"),
        ("level", "down"),
        ("left", "right"),
        ("clay", "occluded"),
        ("lacquer", "polished"),
        ("rough", "polished"),
    ] {
        let gap = brightness(color(lighter)) - brightness(color(darker));
        assert!(gap > 6.0, "{lighter} is {gap} lighter than {darker}");
    }
}

#[test]
fn a_black_ball_shows_its_form_and_casts_a_soft_shadow_in_both_themes() {
    let rig = "materials: [(id: \"soot\", color: (6, 6, 6))], parts: [(id: \"ball\", joint: \"root\", \
               shape: sphere, size: (1, 1, 1), position: (0, 1.5, 0), material: \"soot\")]";
    // The light comes from the upper left, over the camera's shoulder.
    let probes = [
        ("ball", vec3(0.0, 1.5, 0.0)),
        ("shaded", vec3(1.1, 0.0, -0.65)),
        ("sunny", vec3(-1.1, 0.0, -0.65)),
    ];
    let scratch = Scratch::with_files(&[(FILE, monster("", rig, &probes))]);
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(FILE)));
    editor.click("Look from the top");
    let [ball, shaded, sunny] = probes.map(|(id, _)| joint_at(&mut editor, id));
    let metre = (shaded.x - sunny.x) / 2.2;

    for _theme in 0..2 {
        let picture = still_picture(&mut editor);
        let light = |at| brightness(pixel(&picture, at));
        assert!(light(shaded) < 0.75 * light(sunny), "no shadow");

        let outward = (0..metre as u32).map(|step| light(shaded + vec2(step as f32, 0.0)));
        let is_partial = |it: &f32| (light(shaded) + 5.0..0.85 * light(sunny)).contains(it);
        let penumbra = outward.filter(is_partial).count() as f32 / metre;
        assert!(penumbra > 0.04, "the shadow's edge is {penumbra} m wide");

        let across: Vec<f32> = (-9..=9_i8)
            .map(|step| light(ball + vec2(0.05, -0.02) * metre * f32::from(step)))
            .collect();
        let darkest = across.iter().copied().fold(f32::MAX, f32::min);
        let lightest = across.iter().copied().fold(0.0, f32::max);
        assert!(darkest > 12.0 && lightest > darkest + 15.0, "{across:?}");
        assert!(
            light(sunny) > darkest + 30.0,
            "the ball is lost on the floor"
        );
        editor.find_file("switch theme");
    }
}

#[test]
fn the_compass_gives_flat_views_and_takes_them_back() {
    let probes = [("x", Vec3::X), ("y", Vec3::Y), ("z", Vec3::Z)];
    let scratch = Scratch::with_files(&[(FILE, monster("", "", &probes))]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(FILE)));
    let axes = |editor: &mut Windowless| {
        let root = joint_at(editor, "root");
        probes.map(|(id, _)| joint_at(editor, id) - root)
    };
    let at_first = axes(&mut editor);

    let [right, up, none] = [vec2(1.0, 0.0), vec2(0.0, -1.0), vec2(0.0, 0.0)];
    for (side, expected) in [
        ("front", [right, up, none]),
        ("side", [none, up, -right]),
        ("top", [right, none, -up]),
    ] {
        editor.click(&format!("Look from the {side}"));
        let seen = axes(&mut editor);
        let metre = seen.iter().map(|it| it.length()).fold(0.0, f32::max);
        for (seen, expected) in seen.into_iter().zip(expected) {
            assert!(
                (seen / metre - expected).length() < 0.02,
                "{side}: {seen:?}"
            );
        }
    }
    editor.click("Look in perspective");
    assert_eq!(axes(&mut editor), at_first);

    editor.press(Key::Num3);
    editor.shortcut(Modifiers::COMMAND, Key::Q);
    drop(editor);

    // The tab opens in the flat view, and has no earlier camera to return to.
    let mut editor = Windowless::open(&scratch, Some(scratch.path(FILE)));
    assert!(editor.shows("Look in perspective") && !editor.shows("Look from the front"));
    editor.press(Key::Num1);
    assert_eq!(axes(&mut editor), at_first);
}

#[test]
fn a_worlds_compass_turns_its_camera_too() {
    let world = "GameData/Worlds/Yard/World.ozone";
    let scratch = Scratch::with_files(&[(world, "box 0 0 0 4 4 4 0\n")]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(world)));
    editor.click("Look from the top");
    editor.click("Look in perspective");
    editor.find("Look from the top");
}

#[test]
fn overlays_stay_away_until_the_task_needs_them() {
    let scratch = Scratch::starter();
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(WARDEN)));
    let view = editor.find("Monster viewport").rect;
    let knee = joint_at(&mut editor, "knee-r");
    let has_dot = |picture: &RgbImage| pixel(picture, knee).abs_diff_eq(Vec3::splat(235.0), 4.0);
    // Nothing of the Warden is green. The labels and the compass are in the top half.
    let wire_pixels = |picture: &RgbImage| {
        let rows = view.center().y as u32..view.bottom() as u32;
        let all = rows.flat_map(|y| (view.left() as u32..view.right() as u32).map(move |x| (x, y)));
        all.filter(|&at| picture[at][1] > picture[at][0].saturating_add(50))
            .count()
    };

    let quiet = still_picture(&mut editor);
    assert!(!has_dot(&quiet) && !editor.shows("Label of socket target"));
    assert!(wire_pixels(&quiet) < 20);

    editor.move_to(knee + vec2(-20.0, 0.0));
    editor.wait_until("the joints", |editor| has_dot(&editor.picture()));
    editor.click("Socket ground");
    editor.find("Label of socket target");
    editor.click("Collider legs");
    assert!(wire_pixels(&still_picture(&mut editor)) > 200);
    assert!(!editor.shows("Label of socket target"));
}

#[test]
fn a_swung_blade_leaves_one_strip_from_its_hilt_to_its_tip() {
    // It reaches from 1 m to 3 m, caps included, and turns a quarter of the way round.
    let touch = |step: u8| Touch {
        micros: 0,
        advanced: 0.0,
        frame: step.into(),
        placement: glam::Mat4::from_rotation_z(f32::from(step).to_radians() * 3.0)
            * glam::Mat4::from_translation(Vec3::Y * 2.0),
        shape: VolumeShape::Capsule {
            radius: 0.25,
            length: 1.5,
        },
    };
    let touches: Vec<Touch> = (0..=30).map(touch).collect();
    let lens = Camera::default().lens(Vec2::splat(500.0));
    let mut vertices = Vec::new();
    ozforge_viewport::monster::ribbon(&touches, &lens, [255; 3], &mut vertices);

    let area_of = |corners: &[ozforge_viewport::Vertex]| {
        let [a, b, c] = [0, 1, 2].map(|at| corners[at].position);
        (b - a).cross(c - a).length() / 2.0
    };
    let area: f32 = vertices.chunks(3).map(area_of).sum();
    let quarter_ring = std::f32::consts::PI * (9.0 - 1.0) / 4.0;
    assert!((area - quarter_ring).abs() < 0.01, "{area}");
}
