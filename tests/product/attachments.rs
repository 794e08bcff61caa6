//! Models on sockets: putting them there, and all that follows from one.

use egui::Key;
use glam::{Vec3, vec2, vec3};
use ozforge_core::monster::{MonsterRig, Tier, VolumeShape};
use ozforge_core::{disk, library};
use ozforge_tests::cards::Cards;
use ozforge_tests::models::Column;
use ozforge_tests::{Driver, RealWindow, Scratch, Windowless, corpus};
use serde_json::{Value, json};

use crate::command::ozforge;
use crate::exports::observe;
use crate::imports::{imported, rig_of};

const WARDEN: &str = "GameData/Monsters/warden.monster.ron";
const MODELS: &str = "GameData/Environment/Models";
const AXE: &str = "GameData/Environment/Models/axe.gltf";

/// In centimetres: a shaft from 20 below `grip` to 100 above it, and a blade 40 wide at its top.
fn axe(grip: Vec3) -> Cards {
    let mut cards = Cards::default();
    let picture = cards.picture([200, 40, 40, 255]);
    let material = json!({ "pbrMetallicRoughness": { "baseColorTexture": picture } });
    cards.add(grip + Vec3::Y * 40.0, vec2(4.0, 120.0), material.clone());
    cards.add(grip + vec3(20.0, 90.0, 0.0), vec2(40.0, 20.0), material);
    cards
}

fn warden_and_axe(folder: &str) -> Scratch {
    let scratch = Scratch::with_files(&[(WARDEN, Scratch::starter().read(WARDEN))]);
    axe(Vec3::ZERO).write(&scratch, folder, "axe");
    scratch
}

fn set(scratch: &Scratch, file: &str, key: &str, value: &str) {
    ozforge(
        scratch,
        &["set", file, &format!("rig.sockets.{key}={value}")],
    )
    .exits(0);
}

fn armed_warden() -> Scratch {
    let scratch = warden_and_axe(MODELS);
    set(&scratch, WARDEN, "attack-blade.attachment.model", AXE);
    set(&scratch, WARDEN, "attack-blade.attachment.scale", "0.01");
    scratch
}

/// The attachments' vertices, in the monster's space.
fn attached_points(rig: &MonsterRig) -> Vec<Vec3> {
    let bones = rig.bone_matrices();
    let attached = rig.body().meshes.iter().filter(|it| it.socket.is_some());
    attached.flat_map(|it| it.mesh.skinned(&bones)).collect()
}

fn extent_on(rig: &MonsterRig, socket: &str) -> [Vec3; 2] {
    let to_socket = rig.socket(socket).unwrap().inverse();
    let points = attached_points(rig).into_iter();
    let points: Vec<Vec3> = points.map(|it| to_socket.transform_point3(it)).collect();
    [Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick).unwrap())
}

pub fn attach_from_file(editor: &mut impl Driver, path: &std::path::Path) {
    editor.click("Attach a model from a file…");
    editor.click("Model file");
    editor.type_text(path.to_str().unwrap());
    editor.click("Attach");
    editor.find("Take the model off");
}

/// What lies beyond the socket that holds the model is inside the attack's contact.
fn assert_contact_holds_the_head(rig: &MonsterRig, attack: &str, holder: &str) {
    let volume = rig.attack_volumes().find(|it| it.id == attack).unwrap();
    let (frame, VolumeShape::Capsule { radius, length }) = rig.placed(volume).next().unwrap()
    else {
        panic!("the contact is no capsule");
    };
    let to_holder = rig.socket(holder).unwrap().inverse();
    let mut points = attached_points(rig);
    points.retain(|&it| to_holder.transform_point3(it).z > 0.0);

    let from_axis = |&point: &Vec3| {
        let local = frame.inverse().transform_point3(point);
        local.distance(Vec3::Y * local.y.clamp(-length / 2.0, length / 2.0))
    };
    let farthest = points.iter().map(from_axis).fold(0.0, f32::max);
    assert!((farthest - radius).abs() < 0.015, "{farthest} in {radius}");
}

#[test]
fn a_file_from_outside_is_copied_in_held_by_its_grip_and_fitted_in_one_click() {
    let scratch = warden_and_axe("art");
    let before = scratch.snapshot();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WARDEN)));
    editor.click("Socket attack-blade in the viewport");
    attach_from_file(&mut editor, &scratch.path("art/axe.gltf"));
    editor.click("Fit the contact of cleave");
    editor.save();

    for name in ["axe.gltf", "axe.bin", "axe-0.png"] {
        let read = |folder: &str| std::fs::read(scratch.path(format!("{folder}/{name}"))).unwrap();
        assert_eq!(read(MODELS), read("art"));
    }
    // 0.6 of 2.3 m is 1.38 m, or 0.012 for each of 120 units. The arm hangs down, and so does the blade.
    let rig = rig_of(&scratch, WARDEN);
    let [min, max] = extent_on(&rig, "attack-blade");
    let scale = max.z / 100.0;
    assert!((scale - 0.0115).abs() < 0.0006, "{scale}");
    assert!(
        min.abs_diff_eq(vec3(0.0, -40.0, -20.0) * scale, 0.002),
        "{min}"
    );
    assert_contact_holds_the_head(&rig, "cleave", "attack-blade");
    let report = ozforge(&scratch, &["check", WARDEN, "--json"]).json();
    assert_eq!(report["problems"], json!([]));

    editor.undo();
    editor.undo();
    editor.save();
    assert!(before.diff(&scratch.snapshot()).is_empty());
}

#[test]
fn a_model_is_dragged_from_the_project_onto_a_joint_or_a_socket() {
    let scratch = warden_and_axe(MODELS);
    // With its origin far away, it is held near its thin end.
    axe(vec3(300.0, -700.0, 50.0)).write(&scratch, MODELS, "axe");
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WARDEN)));
    editor.click("Search files");
    editor.type_text("axe.gltf");
    let drag_onto = |editor: &mut Windowless, onto: &str| {
        let [from, to] = [AXE, onto].map(|label| editor.find(label).centre());
        editor.drag(from, to);
    };
    drag_onto(&mut editor, "Socket ground");
    editor.click("Take the model off");
    editor.click("Attach a project model");
    editor.type_text("axe");
    editor.press(Key::Enter);
    editor.click("Take the model off");
    drag_onto(&mut editor, "Joint hand-l in the viewport");
    editor.save();

    let rig = rig_of(&scratch, WARDEN);
    assert_eq!(rig.monster().attachments().count(), 1);
    let [min, max] = extent_on(&rig, "attach-hand-l");
    let behind = -min.z / (max.z - min.z);
    assert!(
        (behind - 0.15).abs() < 0.01 && min.x.abs() < 0.01,
        "{min} {max}"
    );
}

#[test]
fn an_attachment_counts_in_budgets_and_tiers() {
    let scratch = warden_and_axe(MODELS);
    Column::new(40).write(&scratch, MODELS);
    let costs = || {
        let rig = rig_of(&scratch, WARDEN);
        let meters = rig.monster().meters();
        [0, 1, 2, 3].map(|index| meters[index].value)
    };
    let [near, far, calls, textures] = costs();

    set(&scratch, WARDEN, "attack-blade.attachment.model", AXE);
    let with_axe = costs();
    assert_eq!(
        [with_axe[0], with_axe[2], with_axe[3]],
        [near + 4, calls + 2, textures + 1]
    );

    set(
        &scratch,
        WARDEN,
        "attack-blade.attachment.model",
        &format!("{MODELS}/column.gltf"),
    );
    let with_column = costs();
    assert_eq!(with_column[0], near + 4000);
    assert!(
        (far + 1..=far + 800).contains(&with_column[1]),
        "{with_column:?}"
    );

    set(&scratch, WARDEN, "attack-blade.attachment.model", "");
    assert_eq!(scratch.read(WARDEN), Scratch::starter().read(WARDEN));
}

#[test]
fn both_exports_hold_each_attachment_with_its_own_picture() {
    let post = "GameData/Monsters/post.monster.ron";
    let scratch = imported(&Column::new(2));
    axe(Vec3::ZERO).write(&scratch, MODELS, "axe");
    axe(Vec3::ZERO).write(&scratch, MODELS, "pick");
    set(&scratch, post, "ground.attachment.model", AXE);
    set(&scratch, post, "ground.attachment.position", "0.1,0,2");
    set(
        &scratch,
        post,
        "target.attachment.model",
        &format!("{MODELS}/pick.gltf"),
    );
    ozforge(&scratch, &["export", post, "--to", "web", "--out", "web"]).exits(0);
    ozforge(&scratch, &["export", post, "--to", "engine"]).exits(0);

    let exported: Value = serde_json::from_str(&scratch.read("web/post.json")).unwrap();
    assert_eq!(
        exported["extensions"]["attachments"][0],
        json!({ "socket": "ground", "model": AXE, "position": [0.1, 0, 2], "rotation": [0, 0, 0], "scale": 1 })
    );
    assert_eq!(
        observe(&scratch.path("web"), "post", None)["invalid"],
        json!([])
    );

    for path in ["web/post.glb", "GameData/Pawn/Pawns/Post_monster.glb"] {
        let bytes = std::fs::read(scratch.path(path)).unwrap();
        let root = gltf::Gltf::from_slice(&bytes).unwrap().document.into_json();
        assert_eq!(root.images.len(), 2, "{path}");
        // The top corner of the first axe's blade.
        let corner = vec3(40.1, 100.0, 2.0);
        let mut maxima = root.accessors.iter().filter_map(|it| it.max.clone());
        let is_corner =
            |max| serde_json::from_value(max).is_ok_and(|it| corner.abs_diff_eq(it, 1e-3));
        assert!(maxima.any(is_corner), "{path}");
    }
}

#[test]
fn an_attachment_grows_with_its_monsters_unit() {
    let post = "GameData/Monsters/post.monster.ron";
    let scratch = imported(&Column::new(2));
    axe(Vec3::ZERO).write(&scratch, MODELS, "axe");
    set(&scratch, post, "target.attachment.model", AXE);
    set(&scratch, post, "target.attachment.position", "1,2,3");
    let before = rig_of(&scratch, post);

    let unit = 2.0 * before.monster().definition.asset.meters_per_unit;
    let doubled = format!("asset.metersPerUnit={unit}");
    ozforge(&scratch, &["set", post, &doubled]).exits(0);
    let [old, new] = [before, rig_of(&scratch, post)].map(|rig| attached_points(&rig)[0]);
    assert!(new.abs_diff_eq(2.0 * old, 0.01), "{old} became {new}");
}

#[test]
fn a_variant_inherits_an_attachment_at_its_own_size_and_can_take_it_off() {
    let elite = "GameData/Monsters/elite.monster.ron";
    let scratch = armed_warden();
    let text = "(version: 1, id: \"elite\", base: \"warden\", factors: (size: 2))";
    scratch.write(elite, text);
    let points = |file| attached_points(&rig_of(&scratch, file));
    assert!(points(elite)[0].abs_diff_eq(2.0 * points(WARDEN)[0], 0.001));

    set(&scratch, elite, "attack-blade.attachment.model", "");
    assert!(points(elite).is_empty() && !points(WARDEN).is_empty());
}

#[test]
fn an_attachment_follows_its_file_when_that_is_moved() {
    let scratch = armed_warden();
    let (mut project, warden) = disk::open(&scratch.path(WARDEN)).unwrap();
    let axe = project.files().find(AXE).unwrap();
    let moved = project.edit("Move", &[], |edit| {
        library::move_to(edit, axe, "GameData/Environment/Arms")
    });
    moved.unwrap();

    let text = project.files().get(warden.unwrap()).unwrap().bytes();
    let expected = scratch.read(WARDEN).replace("/Models/", "/Arms/");
    assert_eq!(String::from_utf8_lossy(text), expected);
}

#[test]
fn an_attachment_reloads_and_a_broken_one_is_reported_on_its_line() {
    let scratch = armed_warden();
    let near = rig_of(&scratch, WARDEN)
        .lods()
        .body(Tier::Near)
        .triangle_count();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WARDEN)));
    editor.find_containing(&format!("Near triangles: {near} "));

    let mut spiked = axe(Vec3::ZERO);
    spiked.add(Vec3::Y * 110.0, vec2(2.0, 20.0), json!({}));
    spiked.write(&scratch, MODELS, "axe");
    editor.find_containing(&format!("Near triangles: {} ", near + 2));

    let line = scratch
        .read(WARDEN)
        .lines()
        .position(|it| it.contains(AXE))
        .unwrap()
        + 1;
    let assert_reported = |cause: &str| {
        let report = ozforge(&scratch, &["check", WARDEN, "--json"])
            .exits(1)
            .json();
        let [problem] = &report["problems"].as_array().unwrap()[..] else {
            panic!("{report}");
        };
        assert_eq!(
            (&problem["rule"], &problem["line"]),
            (&json!("unloadable-asset"), &json!(line))
        );
        assert!(
            problem["message"].as_str().unwrap().contains(cause),
            "{problem}"
        );
        ozforge(&scratch, &["export", WARDEN, "--to", "engine"]).refuses(&[AXE, cause]);
    };
    scratch.write(AXE, "{");
    assert_reported("truncated");
    std::fs::remove_file(scratch.path(AXE)).unwrap();
    assert_reported("no such file");

    editor.find_containing(&format!("Near triangles: {} ", near - 4));
    editor.click("Socket attack-blade in the viewport");
    editor.click("Take the model off");
    editor.save();
    assert_eq!(scratch.read(WARDEN), Scratch::starter().read(WARDEN));
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn the_robot_takes_an_axe_that_is_dropped_on_the_window() {
    let robot = "GameData/Monsters/robot.monster.ron";
    let scratch = Scratch::starter();
    let model = corpus().join("models/RobotExpressive.glb");
    ozforge(
        &scratch,
        &[
            "import",
            model.to_str().unwrap(),
            "--into",
            ".",
            "--id",
            "robot",
        ],
    )
    .exits(0);

    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(robot)));
    editor.click("Socket attack-main in the viewport");
    editor.drop_file(&corpus().join("models-more/axe_2handed.gltf"));
    editor.click("Fit the contact of punch");
    editor.press(Key::Escape);
    editor.save();
    assert_contact_holds_the_head(&rig_of(&scratch, robot), "punch", "attack-main");
}
