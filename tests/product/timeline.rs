//! The dope sheet, the curves and the motion trails, by mouse and keyboard.

use std::sync::Arc;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, pos2, vec2};
use glam::{Vec3, vec3};
use ozforge_core::model::Model;
use ozforge_core::monster::{Channel, Clip, Monster, PoseContext, Reel, State};
use ozforge_tests::{Driver, Scratch, Windowless};
use ozforge_viewport::monster::{Tracer, Trails};

use crate::command::ozforge;
use crate::exports::assert_runs_in_the_browser;
use crate::imports::rig_of;

const FILE: &str = "GameData/Monsters/post.monster.ron";

/// The swing's phases end at 0.4, 0.6 and 1 s. Its keys are at 0.2, 0.4 and 0.6 s.
const POST: &str = r#"(
    version: 1,
    definition: (
        id: "post",
        attacks: [
            (id: "swing", startup: 0.4, active: 0.2, recovery: 0.4, contact: (socket: "fist", shape: sphere, size: (0.3, 0, 0))),
        ],
        movesets: [(id: "guard", steps: [attack(attackId: "swing")])],
    ),
    rig: (
        anatomy: other,
        joints: [
            (id: "root"),
            (id: "motion", parent: "root"),
            (id: "shoulder-l", parent: "motion", position: (0.3, 1.5, 0)),
            (id: "elbow-l", parent: "shoulder-l", position: (0.5, 0, 0)),
        ],
        sockets: [(id: "fist", joint: "elbow-l", position: (0.5, 0, 0))],
        parts: [(id: "forearm", joint: "elbow-l", shape: box, size: (0.5, 0.1, 0.1), position: (0.25, 0, 0))],
        animations: [
            (state: windup, attack: "swing", keys: [
                (joint: "motion", time: 1, position: (0, 0, -0.1)),
                (joint: "shoulder-l", time: 0.5, rotation: (0, 20, 0)), // peak
                (joint: "shoulder-l", time: 1, rotation: (0, 40, 0)),
            ]),
            (state: attack, attack: "swing", keys: [
                (joint: "shoulder-l", time: 1, rotation: (0, -90, 0)),
            ]),
            (state: idle, loop: true, keys: [
                (joint: "elbow-l", time: 0),
                (joint: "elbow-l", time: 0.5, rotation: (0, 30, 0)),
            ]),
        ],
    ),
)
"#;

struct Bench {
    editor: Windowless,
    scratch: Scratch,
}

impl Bench {
    fn new() -> Self {
        let scratch = Scratch::with_files(&[(FILE, POST)]);
        let editor = Windowless::open(&scratch, Some(scratch.path(FILE)));
        Self { editor, scratch }
    }

    fn at(&mut self, label: &str) -> Pos2 {
        self.editor.find(label).centre()
    }

    /// How wide some seconds are on screen.
    fn width_of(&mut self, secs: f32) -> f32 {
        let end = self.at("End of recover of swing").x;
        (end - self.at("End of attack of swing").x) / 0.4 * secs
    }

    fn drag_by(&mut self, label: &str, secs: f32) {
        let from = self.at(label);
        let to = from + vec2(self.width_of(secs), 0.0);
        self.editor.drag(from, to);
    }

    fn saved(&mut self) -> Arc<Monster> {
        self.editor.save();
        rig_of(&self.scratch, FILE).monster().clone()
    }

    /// The keys of one joint in the swing, once saved: each one's phase and time.
    fn keys_of(&mut self, joint: &str) -> Vec<String> {
        let mut keys = Vec::new();
        for animation in self
            .saved()
            .rig
            .animations
            .iter()
            .filter(|it| it.attack.is_some())
        {
            let own = animation.keys.iter().filter(|key| key.joint == joint);
            keys.extend(own.map(|key| format!("{} {}", animation.state.name(), key.time)));
        }
        keys
    }

    fn assert_one_undo_restores_the_file(&mut self) {
        self.editor.undo();
        self.editor.save();
        assert_eq!(self.scratch.read(FILE), POST);
    }
}

#[test]
fn limbs_sum_up_their_joints_and_unfold_for_a_selected_joint() {
    let Bench { editor, .. } = &mut Bench::new();
    editor.find("Keys of arm shoulder-l at 0.5 of swing windup");
    assert!(!editor.shows("Row elbow-l"));

    editor.click("Joint elbow-l");
    editor.find("Row elbow-l");
    editor.find("Key of shoulder-l at 0.5 of swing windup");
    editor.click("Fold arm shoulder-l");
    assert!(!editor.shows("Row elbow-l"));
}

#[test]
fn boxed_keys_move_across_phases_in_one_step_and_stay_selected() {
    let mut bench = Bench::new();
    let first = bench.at("Keys of arm shoulder-l at 0.5 of swing windup");
    let second = bench.at("Keys of arm shoulder-l at 1 of swing windup");
    bench
        .editor
        .drag(first - vec2(30.0, 4.0), second + vec2(30.0, 4.0));

    let to = first + vec2(bench.width_of(0.3), 0.0);
    bench.editor.begin_drag(PointerButton::Primary, first, to);
    assert!(
        bench
            .editor
            .find("Keys of arm shoulder-l at 0.25 of swing recover")
            .selected
    );
    bench.editor.press(Key::Escape);
    bench.editor.set_button(PointerButton::Primary, false);
    bench.editor.find("All saved");

    bench.editor.drag(first, to);
    assert_eq!(
        bench.keys_of("shoulder-l"),
        ["attack 0.5", "attack 1", "recover 0.25"]
    );
    assert_eq!(bench.keys_of("motion"), ["windup 1"]);
    assert!(bench.scratch.read(FILE).contains("// peak"));
    for (place, is_selected) in [
        ("0.5 of swing attack", true),
        ("1 of swing attack", false),
        ("0.25 of swing recover", true),
    ] {
        let mark = bench
            .editor
            .find(&format!("Keys of arm shoulder-l at {place}"));
        assert_eq!(mark.selected, is_selected, "{place}");
    }
    bench.assert_one_undo_restores_the_file();
}

#[test]
fn a_key_that_is_dropped_on_another_replaces_it() {
    let mut bench = Bench::new();
    bench.drag_by("Keys at 0.5 of swing windup", 0.4);
    assert_eq!(bench.keys_of("shoulder-l"), ["windup 1", "attack 1"]);
    assert_eq!(
        bench.saved().rig.animations[1].keys[0].rotation,
        vec3(0.0, 20.0, 0.0)
    );
}

#[test]
fn a_grip_scales_the_selection_about_its_other_end() {
    let mut bench = Bench::new();
    bench.editor.hover("Dope sheet");
    bench.editor.shortcut(Modifiers::COMMAND, Key::A);
    bench.drag_by("End of the selected keys", 0.2);
    // Half as long again from 0.2 s: 0.2, 0.5 and 0.8 s.
    assert_eq!(
        bench.keys_of("shoulder-l"),
        ["windup 0.5", "attack 0.5", "recover 0.5"]
    );
    assert_eq!(bench.keys_of("motion"), ["attack 0.5"]);
    bench.assert_one_undo_restores_the_file();
}

#[test]
fn keys_are_duplicated_and_deleted() {
    let mut bench = Bench::new();
    bench.editor.click("Keys at 0.5 of swing windup");
    bench.editor.shortcut(Modifiers::COMMAND, Key::D);
    assert!(bench.editor.find("Keys at 0.75 of swing windup").selected);
    bench.editor.fill("Playhead", "0.9");
    bench.editor.shortcut(Modifiers::COMMAND, Key::D);
    let from = bench.at("Keys at 0.75 of swing recover");
    let to = from - vec2(bench.width_of(0.2), 0.0);
    bench
        .editor
        .drag_with(PointerButton::Primary, Modifiers::ALT, from, to);
    let expected = [
        "windup 0.5",
        "windup 0.75",
        "windup 1",
        "attack 1",
        "recover 0.25",
        "recover 0.75",
    ];
    assert_eq!(bench.keys_of("shoulder-l"), expected);

    bench.editor.holding(Modifiers::COMMAND, |editor| {
        editor.click("Keys at 1 of swing windup")
    });
    bench.editor.press(Key::Delete);
    assert_eq!(
        bench.keys_of("shoulder-l"),
        ["windup 0.5", "windup 0.75", "attack 1", "recover 0.75"]
    );
    assert_eq!(bench.keys_of("motion"), [""; 0]);
}

#[test]
fn cut_keys_are_pasted_at_the_playhead_on_the_selected_joint() {
    let mut bench = Bench::new();
    bench.editor.click("Unfold arm shoulder-l");
    bench.editor.double_click("Row shoulder-l");
    let text = bench.editor.copied_by(Event::Cut);
    assert_eq!(bench.keys_of("shoulder-l"), [""; 0]);

    bench.editor.click("Row elbow-l");
    bench.editor.fill("Playhead", "0.5");
    bench.editor.frame_with(Event::Paste(text));
    assert!(
        bench
            .editor
            .find("Key of elbow-l at 0.5 of swing attack")
            .selected
    );
    assert_eq!(
        bench.keys_of("elbow-l"),
        ["attack 0.5", "recover 0.25", "recover 0.75"]
    );
}

#[test]
fn a_diamond_of_many_joints_gives_the_inspector_the_selected_joints_key() {
    let mut bench = Bench::new();
    bench.editor.click("Joint motion");
    bench.editor.click("Keys at 1 of swing windup");
    bench.editor.fill("Position X", "0.7");
    bench.editor.save();
    assert_eq!(
        bench.scratch.read(FILE),
        POST.replace("(0, 0, -0.1)", "(0.7, 0, -0.1)")
    );

    bench.editor.double_click("Keys at 1 of swing windup");
    assert!(bench.editor.find("Keys at 1 of swing windup").selected);
}

#[test]
fn a_typed_value_goes_to_all_selected_keys() {
    let mut bench = Bench::new();
    bench.editor.click("Row All keys");
    bench.editor.fill("Rotation Y", "+=5");
    let monster = bench.saved();
    let keys = monster.rig.animations.iter().flat_map(|it| &it.keys);
    let turns: Vec<f32> = keys.map(|key| key.rotation.y).collect();
    assert_eq!(turns, [5.0, 25.0, 45.0, -85.0, 0.0, 30.0]);
    bench.assert_one_undo_restores_the_file();
}

#[test]
fn rows_scroll_to_a_selected_joint_and_by_the_wheel() {
    const WARDEN: &str = "GameData/Monsters/warden.monster.ron";
    let scratch = Scratch::starter();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WARDEN)));
    editor.click("Unfold trunk");
    assert!(editor.shows("Row root") && !editor.shows("Row knee-r"));

    editor.click("Joint knee-r in the viewport");
    editor.hover("Row knee-r");
    assert!(!editor.shows("Row root"));
    editor.scroll(20);
    assert!(editor.shows("Row root") && editor.shows("Row All keys"));
}

#[test]
fn keys_on_the_first_active_frame_are_one_diamond_that_crosses_the_boundary() {
    let mut bench = Bench::new();
    bench.editor.fill("Playhead", "0.4");
    bench.editor.click("Joint elbow-l");
    bench.editor.press(Key::K);
    assert_eq!(bench.keys_of("elbow-l"), ["attack 0"]);
    assert!(!bench.editor.shows("Keys at 0 of swing attack"));

    bench.drag_by("Keys at 1 of swing windup", -0.1);
    assert_eq!(bench.keys_of("elbow-l"), ["windup 0.75"]);
    assert_eq!(
        bench.keys_of("shoulder-l"),
        ["windup 0.5", "windup 0.75", "attack 1"]
    );
}

#[test]
fn a_key_on_a_curve_is_dragged_in_time_and_value() {
    let mut bench = Bench::new();
    bench.editor.click("Show curves");
    bench.editor.find("Select a joint to see its curves");
    bench.editor.click("Joint shoulder-l");
    let from = bench.at("Rotation Y of shoulder-l at 0.5 of swing windup");
    let lowest = bench.at("Rotation Y of shoulder-l at 1 of swing attack");
    // Half of the way down from 20° to -90°.
    let to = pos2(from.x - bench.width_of(0.1), (from.y + lowest.y) / 2.0);
    bench.editor.drag(from, to);

    let key = bench.saved().rig.animations[0].keys[1].clone();
    assert_eq!((key.time, key.rotation.x, key.rotation.z), (0.25, 0.0, 0.0));
    assert!((key.rotation.y + 35.0).abs() < 1.0, "{key:?}");
    bench.assert_one_undo_restores_the_file();

    bench.editor.click("Joint motion");
    bench
        .editor
        .find("Position Z of motion at 1 of swing windup");
    bench.editor.click("Curves of Position X");
    assert!(
        !bench
            .editor
            .shows("Position Z of motion at 1 of swing windup")
    );
}

#[test]
fn a_handle_takes_the_other_along_unless_alt_parts_them() {
    const KEY: &str = "Rotation Y of shoulder-l at 1 of swing windup";
    const AFTER: &str = "Rotation Y handle after shoulder-l at 1";
    let mut bench = Bench::new();
    bench.editor.click("Show curves");
    bench.editor.click("Joint shoulder-l");
    bench.editor.click(KEY);
    let handles =
        |bench: &mut Bench| bench.saved().rig.animations[0].keys[2].handles[&Channel::RotationY];

    let from = bench.at(AFTER);
    bench.editor.drag(from, from + vec2(0.0, 25.0));
    let in_line = handles(&mut bench);
    // The wind-up lasts 0.4 s and the active phase 0.2 s.
    let slope_before = in_line.before.y / (in_line.before.x * 0.4);
    let slope_after = in_line.after.y / (in_line.after.x * 0.2);
    assert!(
        slope_after < -100.0 && (slope_before / slope_after - 1.0).abs() < 0.01,
        "{in_line:?}"
    );

    let from = bench.at(AFTER);
    bench.editor.drag_with(
        PointerButton::Primary,
        Modifiers::ALT,
        from,
        from + vec2(0.0, 20.0),
    );
    let parted = handles(&mut bench);
    assert!(parted.before == in_line.before && parted.after.y < in_line.after.y);

    bench.editor.right_click(KEY);
    bench.editor.click("Reset handles");
    bench.editor.save();
    assert_eq!(bench.scratch.read(FILE), POST);
}

#[test]
fn folding_the_flags_and_the_fields_gives_their_height_to_keys() {
    let Bench { editor, .. } = &mut Bench::new();
    let height = |editor: &mut Windowless| editor.find("Dope sheet").rect.height();
    let usual = height(editor);
    editor.click("Flag lanes");
    assert!(height(editor) < usual - 30.0);
    editor.click("Flag lanes");

    editor.find("state: windup");
    editor.click("The sampler's fields");
    assert!(!editor.shows("state: windup") && height(editor) > usual + 20.0);
}

#[test]
fn a_selected_socket_or_limb_has_a_trail_with_the_playhead_on_it() {
    let Bench { editor, .. } = &mut Bench::new();
    editor.click("Joint elbow-l");
    editor.find("Trail of arm shoulder-l");
    editor.click("Socket fist");
    let trail = editor.find("Trail of fist").rect;
    let at_rest = editor.find("Playhead on the trail of fist").centre();

    editor.click("Keys at 1 of swing attack");
    let struck = editor.find("Playhead on the trail of fist").centre();
    assert_eq!(editor.find("Trail of fist").rect, trail);
    assert!(struck.distance(at_rest) > 20.0 && trail.expand(1.0).contains(struck));
    editor.click("Motion trails");
    assert!(!editor.shows("Trail of fist"));
}

#[test]
fn a_trail_has_a_dot_for_each_frame_and_outlasts_scrubbing() {
    let rig = rig_of(&Scratch::with_files(&[(FILE, POST)]), FILE);
    let reel = Reel::new(rig.monster(), Clip::Attack(0)).unwrap();
    let mut trails = Trails::default();
    let mut at = |micros, rate| trails.at(&rig, &reel, &[Tracer::Socket(0)], micros, rate);
    let first = at(0, 60);
    assert!(Arc::ptr_eq(&first, &at(700_000, 60)));
    assert_eq!((first[0].len(), at(0, 30)[0].len()), (61, 31));

    let dots = &first[0];
    let count = |state| dots.iter().filter(|dot| dot.state == state).count();
    assert_eq!([count(State::Windup), count(State::Attack)], [24, 12]);
    // At 0.6 s the arm of 1 m points forward, and the body is halfway from its key back to rest.
    let body = -0.05;
    assert!(
        dots[36]
            .position
            .abs_diff_eq(vec3(0.3, 1.5, 1.0 + body), 1e-4),
        "{:?}",
        dots[36]
    );
}

fn read_model(scratch: &Scratch, path: &str) -> Model {
    let bytes = std::fs::read(scratch.path(path)).unwrap();
    Model::read(path, &bytes, &mut |_| unreachable!(), &Default::default()).unwrap()
}

#[test]
fn the_browser_needs_nothing_new_for_handles() {
    const WARDEN: &str = "GameData/Monsters/warden.monster.ron";
    let scratch = Scratch::starter();
    let text = scratch.read(WARDEN);
    let shaped = text.replace(
        "easing: out)",
        "handles: {rotationX: (-0.4, 25, 0.2, -30)})",
    );
    assert_ne!(shaped, text);
    scratch.write(WARDEN, shaped);
    ozforge(&scratch, &["export", WARDEN, "--to", "web", "--out", "web"]).exits(0);
    assert_runs_in_the_browser(&scratch.path("web"), rig_of(&scratch, WARDEN));
}

#[test]
fn both_exports_follow_a_curve_that_handles_shape() {
    let text = POST
        .replace(
            "(0, 40, 0))",
            "(0, 40, 0), handles: {rotationY: (-0.02, 60, 0.9, 45)})",
        )
        .replace(
            "(0, 30, 0))",
            "(0, 30, 0), handles: {rotationY: (-0.3, 50, 0.1, 70)})",
        );
    let scratch = Scratch::with_files(&[(FILE, text)]);
    ozforge(&scratch, &["export", FILE, "--to", "web", "--out", "web"]).exits(0);
    ozforge(&scratch, &["export", FILE, "--to", "engine"]).exits(0);
    let mut rig = rig_of(&scratch, FILE);

    // The web's fist, through the attack.
    let reel = Reel::new(rig.monster(), Clip::Attack(0)).unwrap();
    let model = read_model(&scratch, "web/post.glb");
    let fist = model.node("fist").unwrap();
    for step in 0..1000 {
        let mut pose = model.rest_pose();
        model
            .clip("attack:swing")
            .unwrap()
            .apply(step as f32 / 1000.0, &mut pose);
        reel.pose(&mut rig, step * 1000);
        let apart = model.node_matrices(&pose)[fist]
            .w_axis
            .distance(rig.socket("fist").unwrap().w_axis);
        assert!(apart < 0.001, "{apart} m at {step} ms");
    }

    // The game's forearm, in each of its 30 frames a second.
    let model = read_model(&scratch, "GameData/Pawn/Pawns/Post_monster.glb");
    let middle = |points: Vec<Vec3>| points.iter().sum::<Vec3>() / points.len() as f32;
    for frame in 0..30 {
        let secs = frame as f32 / 30.0;
        let mut pose = model.rest_pose();
        model.clip("Idle").unwrap().apply(secs, &mut pose);
        let bones = model.bone_matrices(&model.node_matrices(&pose));
        rig.set_state(State::Idle, secs.into(), &PoseContext::default());
        let expected = rig
            .joint("elbow-l")
            .unwrap()
            .transform_point3(vec3(0.25, 0.0, 0.0));
        let apart = middle(model.meshes[0].skinned(&bones).collect()).distance(expected);
        assert!(apart < 0.001, "{apart} m in frame {frame}");
    }
}
