//! Posing and generating, by mouse and keyboard.

use std::sync::Arc;

use egui::{Key, Modifiers, PointerButton, Vec2, vec2};
use glam::Vec3;
use ozforge_core::monster::{Anatomy, Monster, MonsterRig, PoseContext, State, templates};
use ozforge_tests::{Driver, Scratch, Windowless};

const FILE: &str = "GameData/Monsters/biped.monster.ron";

/// The biped template with no keys, so that each one that is found was set by the test.
fn still_biped() -> Scratch {
    let text = templates::text(Anatomy::Biped);
    let (before, _) = text.split_once("        animations: [").unwrap();
    Scratch::with_files(&[(FILE, &format!("{before}    ),\n)\n"))])
}

fn posing(scratch: &Scratch) -> Windowless {
    let mut editor = Windowless::open(scratch, Some(scratch.path(FILE)));
    editor.click("Clip");
    editor.type_text("State: idle");
    editor.press(Key::Enter);
    editor.press(Key::P);
    editor
}

pub fn saved_monster(scratch: &Scratch, path: &str) -> Arc<Monster> {
    let (project, _) = ozforge_core::disk::open(&scratch.root()).unwrap();
    let files = project.files();
    let (_, document) = files
        .iter()
        .find(|(_, it)| it.path().as_str() == path)
        .unwrap();
    document
        .monster()
        .unwrap()
        .current()
        .unwrap()
        .linked(files, document)
}

/// How far each joint is from its place at rest, at the start of idle.
fn moves<const N: usize>(
    editor: &mut Windowless,
    scratch: &Scratch,
    joints: [&str; N],
) -> [Vec3; N] {
    editor.save();
    let at_rest = MonsterRig::new(saved_monster(scratch, FILE));
    let mut posed = at_rest.clone();
    posed.set_state(State::Idle, 0.0, &PoseContext::default());
    joints
        .map(|id| (posed.joint(id).unwrap().w_axis - at_rest.joint(id).unwrap().w_axis).truncate())
}

#[test]
fn a_foot_follows_the_pointer_and_its_pole_turns_the_knee() {
    let scratch = still_biped();
    let mut editor = posing(&scratch);
    let ring = editor.find("End of leg hip-l").centre();
    let goal = ring - vec2(0.0, 35.0);
    editor.drag(ring, goal);
    assert!(editor.find("End of leg hip-l").centre().distance(goal) < 1.5);
    let [foot, knee, other] = moves(&mut editor, &scratch, ["foot-l", "knee-l", "foot-r"]);
    assert!(
        foot.y > 0.1 && knee.z > 0.1 && other == Vec3::ZERO,
        "{foot} {knee}"
    );
    assert!(!scratch.read(FILE).contains("time: 0, position"));

    let pole = editor.find("Pole of leg hip-l").centre();
    editor.drag(pole, pole + vec2(90.0, 0.0));
    let [foot_after, knee_after] = moves(&mut editor, &scratch, ["foot-l", "knee-l"]);
    assert!(foot_after.distance(foot) < 0.005 && knee_after.distance(knee) > 0.05);

    editor.undo();
    editor.undo();
    assert_eq!(moves(&mut editor, &scratch, ["foot-l"]), [Vec3::ZERO]);
}

#[test]
fn a_value_typed_in_pose_mode_is_a_key_and_pinned_feet_stay() {
    let scratch = still_biped();
    let before = scratch.read(FILE);
    let mut editor = posing(&scratch);
    editor.click("Joint head");
    editor.fill("Rotation Y", "40");
    editor.click("Joint pelvis");
    editor.fill("Position Y", "-0.3");
    let [pelvis, foot] = moves(&mut editor, &scratch, ["pelvis", "foot-l"]);
    assert!(
        (pelvis.y + 0.3).abs() < 0.001 && foot.length() < 0.005,
        "{foot}"
    );

    let text = scratch.read(FILE);
    assert!(
        text.contains(r#"(joint: "head", time: 0, rotation: (0, 40, 0))"#),
        "{text}"
    );
    let rest_of = |text: &str| text.split_once("sockets: [").unwrap().0.to_owned();
    assert_eq!(rest_of(&text), rest_of(&before));

    editor.click("Pin the feet while the body is posed");
    editor.fill("Position Y", "-0.1");
    let [foot] = moves(&mut editor, &scratch, ["foot-l"]);
    assert!((foot.y - 0.2).abs() < 0.005, "{foot}");
}

/// Drags the gizmo's outer ring clockwise on screen.
fn wind(editor: &mut Windowless, degrees: u16) {
    let gizmo = editor.find("Gizmo");
    let radius = gizmo.rect.width() / 2.0;
    let at = |degrees: u16| gizmo.centre() + radius * Vec2::angled(f32::from(degrees).to_radians());
    editor.begin_drag(PointerButton::Primary, at(0), at(15));
    for step in (30..=degrees).step_by(15) {
        editor.move_to(at(step));
    }
    editor.set_button(PointerButton::Primary, false);
}

fn turn_of(monster: &Monster, joint: &str) -> Vec3 {
    let mut keys = monster.rig.animations.iter().flat_map(|it| &it.keys);
    keys.find(|key| key.joint == joint).unwrap().rotation
}

#[test]
fn one_drag_of_three_quarters_of_a_turn_is_keyed_as_that() {
    let scratch = still_biped();
    let mut editor = posing(&scratch);
    editor.click("Look from the front");
    editor.click("Joint head");
    wind(&mut editor, 270);
    editor.save();
    let turn = turn_of(&saved_monster(&scratch, FILE), "head");
    assert!(turn.abs_diff_eq(Vec3::Z * -270.0, 1.0), "{turn}");
}

#[test]
fn the_gizmo_turns_every_selected_joint() {
    let scratch = still_biped();
    let mut editor = posing(&scratch);
    editor.click("Joint pelvis");
    editor.holding(Modifiers::COMMAND, |editor| {
        editor.click("Joint spine");
        editor.click("Joint head");
    });
    wind(&mut editor, 30);
    editor.save();
    let monster = saved_monster(&scratch, FILE);
    let [pelvis, spine, head] = ["pelvis", "spine", "head"].map(|it| turn_of(&monster, it));
    assert!(
        head.length() > 20.0 && pelvis == head && spine == head,
        "{pelvis} {spine} {head}"
    );
}

#[test]
fn the_gizmo_aims_a_selected_attacks_contact() {
    let scratch = still_biped();
    let before = saved_monster(&scratch, FILE);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(FILE)));
    editor.click("Attack strike");
    editor.press(Key::E);
    wind(&mut editor, 30);
    editor.save();

    let after = saved_monster(&scratch, FILE);
    let sockets = before.rig.sockets.iter().zip(&after.rig.sockets);
    let turned: Vec<_> = sockets
        .filter(|(a, b)| a.rotation != b.rotation)
        .map(|(it, _)| &it.id)
        .collect();
    assert_eq!(turned, [&before.definition.attacks[0].contact.socket]);
}

#[test]
fn a_slider_makes_the_walk_again_in_one_undo_step() {
    let scratch = still_biped();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(FILE)));
    editor.press(Key::G);
    editor.click("Generate walk");
    let cycle_secs = |editor: &mut Windowless| {
        editor.save();
        saved_monster(&scratch, FILE).rig.animations[0].length
    };
    let usual = cycle_secs(&mut editor);

    // At the same speed, shorter steps come faster.
    let slider = editor.find("Stride");
    editor.drag(slider.centre(), slider.at(0.02, 0.5));
    assert!(cycle_secs(&mut editor) < 0.8 * usual);
    editor.undo();
    assert_eq!(cycle_secs(&mut editor), usual);
}

#[test]
fn an_attack_is_generated_for_the_selected_limb_and_aimed_at_the_dummy() {
    let scratch = still_biped();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(FILE)));
    editor.click("Attack strike");
    let dummy = editor.find_containing("Dummy: ").at(0.5, 0.85);
    editor.drag(dummy, dummy + vec2(-50.0, 30.0));
    editor.click("Joint elbow-l");
    editor.press(Key::G);
    editor.click("Generate thrust");
    editor.find_containing("Dummy: thrust hits on frame");

    let slider = editor.find("Weight");
    editor.drag(slider.centre(), slider.at(1.0, 0.5));
    editor.save();
    let monster = saved_monster(&scratch, FILE);
    let [_, thrust] = &monster.definition.attacks[..] else {
        panic!("the slider added an attack")
    };
    assert_eq!(
        (&*thrust.contact.socket, thrust.startup),
        ("attack-hand-l", 0.9)
    );
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn a_pose_in_the_middle_of_a_clip_is_mirrored_copied_and_pasted_as_it_is_shown() {
    const KNIGHT: &str = "GameData/Monsters/knight.monster.ron";
    let scratch = Scratch::with_files(&[("GameData/Pawn/PawnDefs/Imp.cfg", "name=Imp\n")]);
    let model = ozforge_tests::corpus().join("models/Knight.glb");
    crate::command::ozforge(
        &scratch,
        &[
            "import",
            model.to_str().unwrap(),
            "--into",
            ".",
            "--id",
            "knight",
        ],
    )
    .exits(0);
    let feet = |secs: f64| {
        let mut rig = MonsterRig::new(saved_monster(&scratch, KNIGHT));
        rig.set_state(State::Pursue, secs, &PoseContext::default());
        ["foot-l", "foot-r"].map(|id| rig.joint(id).unwrap().w_axis.truncate())
    };
    let [left, right] = feet(0.1);
    let flipped = |it: Vec3| it * Vec3::new(-1.0, 1.0, 1.0);
    assert!(left.distance(flipped(right)) > 0.1, "{left} {right}");

    let mut editor = Windowless::open(&scratch, Some(scratch.path(KNIGHT)));
    editor.click("Clip");
    editor.type_text("State: pursue");
    editor.press(Key::Enter);
    editor.fill("Playhead", "0.1");
    editor.click("Copy pose");
    editor.click("Mirror pose");
    editor.fill("Playhead", "0.6");
    editor.click("Paste pose");
    editor.save();
    assert!(
        feet(0.1)[0].distance(flipped(right)) < 0.02,
        "{:?}",
        feet(0.1)
    );
    assert!(feet(0.6)[0].distance(left) < 0.02, "{:?}", feet(0.6));
}
