//! Clips that are borrowed from other files.

use std::sync::Arc;

use egui::Key;
use glam::{Quat, Vec2, Vec3};
use ozforge_core::job::Progress;
use ozforge_core::monster::borrow::{Lender, Loan};
use ozforge_core::monster::{
    Anatomy, BORROWED_CLIP, Dummy, Monster, MonsterRig, PoseContext, State, Swing, propose_marks,
    templates,
};
use ozforge_tests::models::Column;
use ozforge_tests::{Driver, RealWindow, Scratch, Windowless, corpus};
use serde_json::{Value, json};

use crate::attachments::attach_from_file;
use crate::command::ozforge;
use crate::imports::{rig_of, studio};

const BIPED: &str = "GameData/Monsters/biped.monster.ron";

/// A skeleton with no mesh, in centimetres and a T-pose, that faces -Z. Its hips are 90 high.
///
/// `Point` swings the right arm forward between 0.4 s and 0.6 s. `Squat` ends with the hips at half
/// their height and the feet where they were. `March` travels 200 forward. `Spin` turns only a prop.
/// `Fall` ends on its back with the hips 45 high, as a stout body would. `Lower` drops the right arm.
fn mannequin() -> Column {
    let mut column = Column::new(1);
    let bone = |name: &str, place: [i32; 3], children: &[usize]| json!({ "name": format!("mixamorig:{name}"), "translation": place, "children": children });
    let mut nodes = vec![
        json!({ "name": "Armature", "rotation": [0, 1, 0, 0], "children": [1, 4] }),
        bone("Hips", [0, 90, 0], &[2, 8, 14]),
        bone("Spine", [0, 20, 0], &[3, 5, 11]),
        bone("Head", [0, 50, 0], &[]),
        json!({ "name": "Prop" }),
    ];
    for (side, x) in [("Left", 1), ("Right", -1)] {
        let first = nodes.len();
        nodes.extend([
            bone(&format!("{side}Arm"), [20 * x, 35, 0], &[first + 1]),
            bone(&format!("{side}ForeArm"), [30 * x, 0, 0], &[first + 2]),
            bone(&format!("{side}Hand"), [25 * x, 0, 0], &[]),
            bone(&format!("{side}UpLeg"), [10 * x, 0, 0], &[first + 4]),
            bone(&format!("{side}Leg"), [0, -45, 0], &[first + 5]),
            bone(&format!("{side}Foot"), [0, -45, 0], &[]),
        ]);
    }

    let turn = |column: &mut Column, name, node, axis, degrees: f32| {
        let [from, to] = [0.0, degrees].map(|it| Quat::from_axis_angle(axis, it.to_radians()));
        let values = [from, from, to, to].map(|it| it.to_array()).concat();
        let times = [0.0, 0.4, 0.6, 1.0];
        column.clip(name, (node, "rotation"), "LINEAR", &times, &values)
    };
    let carry = |column: &mut Column, name, [x, y, z]: [f32; 3]| {
        let values = [0.0, 90.0, 0.0, x, y, z];
        column.clip(name, (1, "translation"), "LINEAR", &[0.0, 1.0], &values)
    };
    let mut squat = carry(&mut column, "Squat", [0.0, 45.0, 0.0]);
    for thigh in [8, 14] {
        for (link, degrees) in [-60.0, 120.0, -60.0].into_iter().enumerate() {
            join(
                &mut squat,
                turn(&mut column, "", thigh + link, Vec3::X, degrees),
            );
        }
    }
    let point = turn(&mut column, "Point", 11, Vec3::Y, 90.0);
    let march = carry(&mut column, "March", [0.0, 90.0, 200.0]);
    let spin = turn(&mut column, "Spin", 4, Vec3::Y, 90.0);

    let mut fall = carry(&mut column, "Fall", [0.0, 45.0, 0.0]);
    join(&mut fall, turn(&mut column, "", 1, Vec3::X, -90.0));
    let lower = turn(&mut column, "Lower", 11, Vec3::Z, 90.0);

    column.json["animations"] = json!([point, squat, march, spin, fall, lower]);
    column.json["nodes"] = json!(nodes);
    column.json["scenes"] = json!([{ "nodes": [0] }]);
    for key in ["meshes", "skins"] {
        column.json.as_object_mut().unwrap().remove(key);
    }
    column
}

/// Adds the one channel of `other` to `clip`.
fn join(clip: &mut Value, mut other: Value) {
    let samplers = clip["samplers"].as_array_mut().unwrap();
    other["channels"][0]["sampler"] = json!(samplers.len());
    samplers.push(other["samplers"][0].take());
    let channels = clip["channels"].as_array_mut().unwrap();
    channels.push(other["channels"][0].take());
}

/// An empty game with the biped template, and the mannequin beside it in `art`.
fn biped_studio() -> Scratch {
    let scratch = studio(&mannequin());
    scratch.write(BIPED, templates::text(Anatomy::Biped));
    scratch
}

fn loan(scratch: &Scratch, clip: &str) -> Loan {
    let lender = Lender::read(&scratch.path("art/column.gltf"), &Progress::default()).unwrap();
    let index = lender.clips().iter().position(|it| it.name == clip);
    Loan::new(Arc::new(lender), index.unwrap()).unwrap()
}

fn place(rig: &MonsterRig, joint: &str) -> Vec3 {
    rig.joint(joint).unwrap().w_axis.truncate()
}

#[track_caller]
fn assert_points(rig: &MonsterRig, [from, to]: [&str; 2], wanted: Vec3, max_degrees: f32) {
    let way = place(rig, to) - place(rig, from);
    let degrees = way.angle_between(wanted).to_degrees();
    assert!(
        degrees < max_degrees,
        "{from} to {to} is {way}, {degrees}° from {wanted}"
    );
}

fn pose_attack(rig: &mut MonsterRig, attack: &str, state: State, share: f64) {
    let context = PoseContext {
        attack: Some(attack),
        normalized: Some(share),
        ..PoseContext::default()
    };
    rig.set_state(state, 0.0, &context);
}

#[test]
fn hanging_arms_take_on_a_t_pose_and_swing_the_way_the_monster_faces() {
    let scratch = biped_studio();
    let shown = loan(&scratch, "Point").shown_on(&rig_of(&scratch, BIPED));
    let mut rig = MonsterRig::new(Arc::new(shown.unwrap()));

    for (secs, right_arm) in [(0.2, Vec3::NEG_X), (0.5, Vec3::Z - Vec3::X), (0.8, Vec3::Z)] {
        rig.play_clip(BORROWED_CLIP, secs);
        assert_points(&rig, ["shoulder-r", "elbow-r"], right_arm, 0.5);
        assert_points(&rig, ["elbow-r", "wrist-r"], right_arm, 0.5);
        assert_points(&rig, ["shoulder-l", "wrist-l"], Vec3::X, 0.5);
    }
}

#[test]
fn a_squat_is_scaled_to_the_body_and_leaves_the_feet_planted() {
    let scratch = biped_studio();
    let rest = rig_of(&scratch, BIPED);
    let mut monster = Monster::clone(rest.monster());
    let squat = loan(&scratch, "Squat");
    squat
        .use_for_state(&mut monster, State::Defeated, [0.0, 1.0])
        .unwrap();

    let mut rig = MonsterRig::new(Arc::new(monster));
    rig.set_state(State::Defeated, 1.0, &PoseContext::default());
    let pelvis = place(&rig, "pelvis");
    assert!(
        (pelvis.y - place(&rest, "pelvis").y / 2.0).abs() < 0.005,
        "{pelvis}"
    );
    for foot in ["foot-l", "foot-r"] {
        assert!(
            place(&rig, foot).distance(place(&rest, foot)) < 0.01,
            "{foot}"
        );
    }
    assert!(place(&rig, "knee-l").z > 0.2);
}

#[test]
fn feet_that_hang_on_the_root_go_with_their_legs_until_an_own_clip_takes_over() {
    let mut pinned = mannequin();
    pinned.json["meshes"] = Column::new(1).json["meshes"].take();
    let nodes = pinned.json["nodes"].as_array_mut().unwrap();
    for (shin, x) in [(9, 10), (15, -10)] {
        nodes[shin]["children"] = json!([]);
        nodes[shin + 1]["translation"] = json!([x, 0, 0]);
    }
    nodes[0]["children"] = json!([1, 4, 10, 16]);
    nodes[4]["mesh"] = json!(0);
    let scratch = crate::imports::imported(&pinned);
    mannequin().write(&scratch, "art");
    let rest = rig_of(&scratch, "GameData/Monsters/post.monster.ron");

    let mut monster = Monster::clone(rest.monster());
    let march = loan(&scratch, "March");
    march
        .use_for_state(&mut monster, State::Stagger, [0.0, 1.0])
        .unwrap();
    let mut rig = MonsterRig::new(Arc::new(monster.clone()));
    rig.set_state(State::Stagger, 0.5, &PoseContext::default());
    let step = place(&rig, "foot-l") - place(&rest, "foot-l");
    assert!(step.distance(Vec3::Z) < 0.02, "{step}");

    monster.use_clip(State::Stagger, "Point", None).unwrap();
    let stagger = monster.animation_for(State::Stagger, None).unwrap();
    assert_eq!(monster.rig.animations[stagger].keys, []);
}

#[test]
fn a_slim_body_lies_on_the_floor_where_a_stout_lender_does() {
    let scratch = biped_studio();
    let shown = loan(&scratch, "Fall").shown_on(&rig_of(&scratch, BIPED));
    let mut rig = MonsterRig::new(Arc::new(shown.unwrap()));
    rig.play_clip(BORROWED_CLIP, 1.0);

    let height = place(&rig, "pelvis").y;
    assert!((0.05..0.3).contains(&height), "{height}");
}

#[test]
fn an_active_window_lasts_until_the_blow_is_below_a_players_head() {
    let scratch = biped_studio();
    let shown = loan(&scratch, "Lower").shown_on(&rig_of(&scratch, BIPED));
    let mut rig = MonsterRig::new(Arc::new(shown.unwrap()));
    let dummy = Dummy::of(&Default::default());
    let marks = rig.brought_down(BORROWED_CLIP, "attack-weapon", [0.0, 0.3, 0.4, 1.0], dummy);

    assert!(marks[2] > 0.4 && marks[2] < 0.6, "{marks:?}");
    rig.play_clip(BORROWED_CLIP, marks[2]);
    let length = rig.monster().definition.attacks[0].contact.size[1] as f32;
    let tip = rig
        .socket("attack-weapon")
        .unwrap()
        .transform_point3(Vec3::Z * length);
    assert!(tip.y < dummy.size.y - 0.2, "{tip}");
}

#[test]
fn a_clip_that_travels_stays_in_place_in_a_state_that_loops() {
    let scratch = biped_studio();
    let rest = rig_of(&scratch, BIPED);
    let march = loan(&scratch, "March");
    let mut monster = Monster::clone(rest.monster());
    for state in [State::Pursue, State::Stagger] {
        march
            .use_for_state(&mut monster, state, [0.0, 1.0])
            .unwrap();
    }

    let mut rig = MonsterRig::new(Arc::new(monster));
    let at_rest = place(&rest, "pelvis");
    for (state, metres) in [
        (State::Pursue, 0.0),
        (State::Stagger, at_rest.y * 100.0 / 90.0),
    ] {
        rig.set_state(state, 0.5, &PoseContext::default());
        let travelled = place(&rig, "pelvis").z - at_rest.z;
        assert!((travelled - metres).abs() < 0.01, "{state:?}: {travelled}");
    }
}

#[test]
fn a_procedural_monster_previews_a_clip_of_the_project_and_makes_an_attack_of_it() {
    let scratch = biped_studio();
    mannequin().write(&scratch, "GameData/Moves");
    let mut editor = Windowless::open(&scratch, Some(scratch.path(BIPED)));
    editor.click("Clips tab");
    editor.click("Clips from");
    editor.click("Choose Moves/column.gltf");

    editor.click("Spin");
    editor.find_containing("The clip `Spin` maps to no joint");
    editor.click("Point");
    editor.find("Socket speed");
    assert!(editor.shows("All saved"));
    editor.click("New attack");
    editor.save();

    let mut rig = rig_of(&scratch, BIPED);
    let attack = rig.monster().definition.attack("point").unwrap();
    assert_eq!(
        [attack.startup, attack.active, attack.recovery],
        [0.4, 0.2, 0.4]
    );
    let animations = rig.monster().rig.animations.iter();
    let own = animations.filter(|it| it.attack.as_deref() == Some("point"));
    let key_count: usize = own.map(|it| it.keys.len()).sum();
    assert!(key_count < 40, "{key_count} keys");
    for (share, right_arm) in [(0.0, Vec3::NEG_X), (0.5, Vec3::Z - Vec3::X), (1.0, Vec3::Z)] {
        pose_attack(&mut rig, "point", State::Attack, share);
        let turned = rig.joint("motion").unwrap().transform_vector3(right_arm);
        assert_points(&rig, ["shoulder-r", "wrist-r"], turned, 3.0);
    }
}

#[test]
fn a_file_from_anywhere_lends_a_state_and_is_not_copied() {
    let scratch = biped_studio();
    let before = scratch.snapshot();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(BIPED)));
    editor.find_file("Borrow clips from a file");
    editor.fill(
        "Model file",
        scratch.path("art/column.gltf").to_str().unwrap(),
    );
    editor.click("Squat");
    editor.click("Use for");
    editor.click("State: stagger");
    editor.save();

    assert_eq!(before.diff(&scratch.snapshot()).len(), 1);
    let mut rig = rig_of(&scratch, BIPED);
    let standing = place(&rig, "pelvis").y;
    rig.set_state(State::Stagger, 1.0, &PoseContext::default());
    assert!((place(&rig, "pelvis").y - standing / 2.0).abs() < 0.005);
}

#[test]
fn another_monster_lends_through_the_joints_that_its_author_bound() {
    let scratch = crate::imports::imported(&Column::new(2));
    scratch.write(BIPED, templates::text(Anatomy::Biped));
    let mut editor = Windowless::open(&scratch, Some(scratch.path(BIPED)));
    editor.click("Clips tab");
    editor.click("Clips from");
    editor.click("Choose Monsters/post.monster.ron");
    editor.click("Attack");
    editor.click("Use for");
    editor.click("State: defeated");
    editor.save();

    let mut rig = rig_of(&scratch, BIPED);
    let upright = place(&rig, "neck") - place(&rig, "spine");
    rig.set_state(State::Defeated, 1.0, &PoseContext::default());
    let bowed = Quat::from_rotation_x(90_f32.to_radians()) * upright;
    assert_points(&rig, ["spine", "neck"], bowed, 2.0);
}

#[test]
fn a_named_clip_that_maps_to_no_joint_is_reported_with_its_line() {
    let scratch = biped_studio();
    let text = scratch
        .read(BIPED)
        .replacen("state: stagger,", "state: stagger, clip: \"Hit\",", 1);
    let line = text.lines().position(|it| it.contains("\"Hit\"")).unwrap() + 1;
    scratch.write(BIPED, text);

    let report = ozforge(&scratch, &["check", BIPED, "--json"]).json();
    let mut problems = report["problems"].as_array().unwrap().iter();
    let problem = problems.find(|it| it["rule"] == "unmapped-clip").unwrap();
    assert_eq!(problem["line"], line);
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn the_robot_gets_the_knights_chop_and_the_axe_in_the_real_window() {
    const ROBOT: &str = "GameData/Monsters/robot-expressive.monster.ron";
    const CHOP: &str = "1H_Melee_Attack_Chop";
    let scratch = studio(&Column::new(2));
    let knight = corpus().join("models/Knight.glb");
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.root()));
    editor.drop_file(&corpus().join("models/RobotExpressive.glb"));
    editor.find("Clip of attack");
    editor.press(Key::Enter);
    editor.fill("Unit", "0.45");

    editor.click("Clips tab");
    editor.click("Clips from");
    editor.click("Choose Another file…");
    editor.fill("Model file", knight.to_str().unwrap());
    editor.click("Search clips");
    editor.type_text(CHOP);
    editor.click(CHOP);
    editor.click("New attack");
    editor.find("Attack chop");

    let axe = corpus().join("models-more/axe_2handed.gltf");
    editor.click("Search the rig");
    editor.fill("Find by id or kind", "socket attack-main");
    attach_from_file(&mut editor, &axe);
    editor.click("Fit the contact of chop");
    editor.click("Find by id or kind");
    editor.shortcut(egui::Modifiers::COMMAND, Key::A);
    editor.type_text("attack chop");
    editor.press(Key::Enter);
    editor.find_containing("Dummy: chop hits on frame");
    editor.save();
    drop(editor);

    // The Knight plays the clip itself, so its arm says where the robot's must point.
    let arguments = [
        "import",
        knight.to_str().unwrap(),
        "--into",
        ".",
        "--id",
        "knight",
    ];
    ozforge(&scratch, &arguments).exits(0);
    let mut knight = rig_of(&scratch, "GameData/Monsters/knight.monster.ron");
    let clips = &knight.monster().model().unwrap().clips;
    let clip = clips.iter().position(|it| it.name == CHOP).unwrap();
    let mut robot = rig_of(&scratch, ROBOT);
    assert!(robot.body().meshes.iter().any(|it| it.socket.is_some()));
    let shin = |rig: &MonsterRig| place(rig, "knee-l").distance(place(rig, "foot-l"));
    let shin_at_rest = shin(&robot);

    let attack = robot.monster().definition.attack("chop").unwrap().clone();
    let dummy = Dummy::of(&Default::default());
    let ahead = Vec2::Y * attack.range[0].midpoint(attack.range[1]) as f32;
    let swing = Swing::of(&robot, &attack, 60);
    assert!(swing.first_contact(dummy, ahead).is_some());
    let mut start = 0.0;
    let phases = [attack.startup, attack.active, attack.recovery];
    for (state, secs) in State::ATTACK_PHASES.into_iter().zip(phases) {
        for share in [0.0, 0.25, 0.5, 0.75] {
            knight.play_clip(clip, (start + secs * share) as f32);
            pose_attack(&mut robot, "chop", state, share);
            let upper_arm = place(&knight, "elbow-r") - place(&knight, "shoulder-r");
            let turned = robot.joint("motion").unwrap().transform_vector3(upper_arm);
            assert_points(&robot, ["shoulder-r", "elbow-r"], turned, 8.0);
            assert!(
                (shin(&robot) - shin_at_rest).abs() < 0.03,
                "the foot left its leg"
            );
        }
        start += secs;
    }
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn the_knights_chop_on_the_biped_hits_a_player_ahead() {
    let scratch = biped_studio();
    let lender = Lender::read(&corpus().join("models/Knight.glb"), &Progress::default()).unwrap();
    let clip = lender
        .clips()
        .iter()
        .position(|it| it.name == "1H_Melee_Attack_Chop");
    let chop = Loan::new(Arc::new(lender), clip.unwrap()).unwrap();
    let mut monster = chop.shown_on(&rig_of(&scratch, BIPED)).unwrap();

    let shown = MonsterRig::new(Arc::new(monster.clone()));
    let dummy = Dummy::of(&Default::default());
    let speeds = shown.socket_speeds(BORROWED_CLIP, "attack-weapon", [0.0, 1.06]);
    let by_speed = propose_marks(&speeds, [0.0, 1.06]);
    let marks = shown.brought_down(BORROWED_CLIP, "attack-weapon", by_speed, dummy);
    chop.new_attack(&mut monster, "attack-weapon", marks)
        .unwrap();
    monster.turn_into_blow(monster.definition.attacks.len() - 1, dummy);

    let rig = MonsterRig::new(Arc::new(monster));
    let attack = rig.monster().definition.attack("chop").unwrap().clone();
    let swing = Swing::of(&rig, &attack, 60);
    assert!(swing.first_contact(dummy, Vec2::Y * 1.5).is_some());
}
