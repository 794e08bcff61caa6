//! The monster workshop, by mouse and keyboard.

use egui::{Key, Modifiers, PointerButton, vec2};
use ozforge_tests::{Driver, FileDiff, RealWindow, Scratch, Windowless};
use serde_json::json;

use crate::command::ozforge;

const WARDEN: &str = "GameData/Monsters/warden.monster.ron";

/// The lines that `gestures` remove from the Warden and add to it, trimmed.
fn changed_by(gestures: impl FnOnce(&mut Windowless)) -> [Vec<String>; 2] {
    let scratch = Scratch::with_files(&[(WARDEN, Scratch::starter().read(WARDEN))]);
    let before = scratch.snapshot();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WARDEN)));
    gestures(&mut editor);
    editor.save();
    let diff = before
        .diff(&scratch.snapshot())
        .pop()
        .map_or_else(Default::default, |diff| [diff.removed, diff.added]);
    diff.map(|lines| lines.iter().map(|line| line.trim().to_owned()).collect())
}

fn choose(editor: &mut impl Driver, picker: &str, choice: &str) {
    editor.click(picker);
    editor.type_text(choice);
    editor.press(Key::Enter);
}

/// Turns the selected joint by the gizmo's outer ring.
fn turn(editor: &mut impl Driver) {
    let gizmo = editor.find("Gizmo");
    editor.drag(gizmo.at(1.0, 0.5), gizmo.at(0.93, 0.25));
}

#[test]
fn scrubbing_into_the_active_window_and_editing_startup_changes_one_line() {
    let scratch = Scratch::starter();
    let before = scratch.snapshot();
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(WARDEN)));
    let ruler = editor.find("Timeline").at(0.1, 0.04);
    let window = editor.find("Active window of cleave").centre();
    let still = editor.picture();
    assert!(!editor.shows("Attack volume of cleave"));
    editor.drag(ruler, egui::pos2(window.x, ruler.y));
    editor.find("active: true");
    editor.find("actionId: advance:0:1");
    let volume = editor.find("Attack volume of cleave").centre();
    assert_ne!(
        still[(volume.x as u32, volume.y as u32)],
        editor.picture()[(volume.x as u32, volume.y as u32)]
    );
    editor.click("Active window of cleave");
    editor.fill("Startup", "0.9");
    editor.find("state: windup");
    assert!(!editor.shows("Attack volume of cleave"));
    editor.save();
    assert_eq!(
        before.diff(&scratch.snapshot()),
        [FileDiff::new(
            WARDEN,
            &["                startup: 0.6,"],
            &["                startup: 0.9,"]
        )]
    );
}

#[test]
fn a_monster_is_authored_from_a_template_and_reopened() {
    const NEW: &str = "GameData/Monsters/ogre.monster.ron";
    let scratch = Scratch::starter();
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.root()));
    editor.click("File menu");
    editor.click("File > New monster…");
    editor.fill("Monster id", "ogre");
    editor.find("The rest pose");
    editor.click("Source tab");
    editor.click("Source text");
    editor.shortcut(Modifiers::COMMAND, Key::Home);
    editor.type_text("// Mind the club.");
    editor.press(Key::Enter);
    editor.click("Timeline tab");

    editor.click("Joint spine");
    editor.click("Add to the monster");
    editor.click("Add socket");
    editor.click("Joint pelvis");
    editor.click("Add to the monster");
    editor.click("Collider ⏵");
    editor.click("Add hurt capsule");

    editor.click("Add to the monster");
    editor.click("Add attack");
    editor.fill("Playhead", "0.25");
    editor.click("Joint spine");
    editor.click("Pose mode");
    turn(&mut editor);
    editor.find("Keys at 0.5 of attack windup");

    let window = editor.find("Active window of attack");
    editor.drag(
        window.centre(),
        window.centre() + vec2(window.rect.width() + 1.0, 0.0),
    );
    // The window is 0.2 s wide, so startup has gone from 0.5 s to 0.7 s: 42 frames, and 12 more are active.
    let verdict = editor.find_containing("Dummy: attack hits on frame").label;
    let frame: u32 = verdict.split(' ').nth(5).unwrap().parse().unwrap();
    assert!((43..=54).contains(&frame), "{verdict}");
    editor.save();
    drop(editor);

    let text = scratch.read(NEW);
    for expected in [
        "// Mind the club.\n(",
        "(id: \"attach-spine\", joint: \"spine\")",
        "(id: \"hurt-pelvis\", layer: hurt",
        "startup: 0.7,",
        "(joint: \"spine\", time: 0.5, rotation: (",
    ] {
        assert!(text.contains(expected), "no {expected:?} in {text}");
    }
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(NEW)));
    editor.click("Attack attack");
    editor.find(&verdict);
    editor.click("Conformance tab");
    editor.find("Conforms");
}

#[test]
fn the_transport_steps_by_frames_and_around_boundaries() {
    let unchanged = changed_by(|editor| {
        editor.press(Key::CloseBracket);
        editor.press(Key::CloseBracket);
        for (button, time, state) in [
            ("Just before", "1.799999", "windup"),
            ("At", "1.8", "attack"),
            ("Just after", "1.800001", "attack"),
        ] {
            editor.click(&format!("{button} the nearest boundary"));
            assert_eq!(editor.find("Playhead").value, time);
            assert!(editor.shows(&format!("state: {state}")));
            assert_eq!(editor.shows("Attack volume of cleave"), state == "attack");
        }
        editor.press(Key::Period);
        assert_eq!(editor.find("Playhead").value, "1.816667");
        editor.fill("Playhead", "f121");
        editor.find("state: recover");
        editor.press(Key::Space);
        editor.find("cycle: 1");
    });
    assert_eq!(unchanged, <[Vec<String>; 2]>::default());
}

#[test]
fn an_edge_retimes_on_frames_and_the_inspector_takes_frames() {
    let [_, added] = changed_by(|editor| {
        let edge = editor.find("End of attack of cleave").centre();
        let width = editor.find("attack of cleave").rect.width() + 1.0;
        editor.begin_drag(PointerButton::Primary, edge, edge + vec2(3.0 * width, 0.0));
        editor.press(Key::Escape);
        editor.set_button(PointerButton::Primary, false);
        editor.find("All saved");
        editor.drag(edge, edge + vec2(width / 2.0 + 0.7, 0.0));
        editor.click("Attack cleave");
        editor.fill("Cooldown", "90f");
    });
    assert_eq!(added, ["active: 0.3,", "cooldown: 1.5,"]);
}

#[test]
fn steps_are_reordered_added_and_deleted() {
    let [removed, added] = changed_by(|editor| {
        let from = editor.find("Step 3: Step aside").centre();
        let onto = editor.find("Step 1: Close in").centre();
        editor.drag(from, onto);
        editor.click("Step 2: Close in");
        editor.press(Key::Delete);
        editor.click("Add a step");
        editor.click("Attack with bash");
        assert!(
            ["Step 1: Step aside", "Step 2: bash", "Step 3: Cleave"]
                .iter()
                .all(|step| editor.shows(step))
        );
    });
    assert!(
        removed.iter().any(|line| line.contains("Close in"))
            && added.contains(&"attack(attackId: \"bash\"),".to_owned())
    );
}

#[test]
fn the_rig_tree_renames_everywhere_and_reparents_by_dragging() {
    let [removed, added] = changed_by(|editor| {
        editor.click("Joint motion");
        editor.press(Key::F2);
        editor.type_text("lunge");
        editor.press(Key::Enter);
        let socket = editor.find("Socket vfx-death").centre();
        let joint = editor.find("Joint body").centre();
        editor.drag(socket, joint);
    });
    let expected = |line: &String| {
        line.replace("\"motion\"", "\"lunge\"").replace(
            "joint: \"pelvis\")",
            "joint: \"body\", position: (0, 1.1, 0))",
        )
    };
    assert!(removed.len() > 5);
    assert_eq!(added, removed.iter().map(expected).collect::<Vec<_>>());
}

#[test]
fn the_gizmo_and_the_handles_change_one_line_each() {
    let [removed, added] = changed_by(|editor| {
        choose(editor, "Clip", "Rest pose");
        editor.click("Snap to 5 cm, 15° and tenths");
        editor.click("Socket target in the viewport");
        let gizmo = editor.find("Gizmo");
        editor.drag(gizmo.at(0.5, 0.2), gizmo.at(0.5, -0.1));
        editor.click("Collider torso");
        let (handle, other) = (
            editor.find("Radius handle +Z of shape 1").centre(),
            editor.find("Radius handle -Z of shape 1").centre(),
        );
        editor.drag(handle, handle + (handle - other) * 0.235);
    });
    assert_eq!(removed.len(), 2, "{added:?}");
    let height: f32 = added[0]
        .strip_prefix("(id: \"target\", joint: \"spine\", position: (0, ")
        .unwrap()
        .strip_suffix(", 0)),")
        .unwrap()
        .parse()
        .unwrap();
    assert!(
        height > 0.5 && (((height - 0.42) / 0.05).round() * 0.05 + 0.42 - height).abs() < 1e-4,
        "{height}"
    );
    assert_eq!(added[1], removed[1].replace("radius: 0.34", "radius: 0.5"));
}

#[test]
fn the_dummy_is_dragged_out_of_reach_and_a_pose_is_pasted_mirrored() {
    let [removed, added] = changed_by(|editor| {
        let dummy = editor.find_containing("Dummy: cleave hits").centre();
        editor.drag(dummy, dummy + vec2(170.0, 0.0));
        editor.find_containing("Dummy: cleave misses");
        editor.click("Keys at 1 of cleave windup");
        editor.click("Copy pose");
        choose(editor, "Clip", "State: stagger");
        editor.fill("Playhead", "0.42");
        editor.click("Paste pose");
        editor.click("Mirror pose");
    });
    assert_eq!(removed, [""; 0]);
    assert!(
        added
            .iter()
            .any(|line| line.starts_with("(joint: \"shoulder-l\", time: 0.6, rotation: (-15")),
        "{added:#?}"
    );
}

#[test]
fn tiers_follow_the_camera_and_meters_list_and_follow_a_change() {
    changed_by(|editor| {
        editor.find_containing("Near at");
        editor.hover("Monster viewport");
        for _ in 0..6 {
            editor.scroll(-3);
        }
        editor.find_containing("Far at");
        editor.click("Level of detail");
        editor.click("Crowd");
        editor.fill("Crowd size", "10");
        let far = editor
            .find_containing("Far triangles: ")
            .label
            .split(' ')
            .nth(2)
            .unwrap()
            .parse::<usize>()
            .unwrap();
        editor.find_containing(&format!("10 far\n{} triangles · 10 draw calls", far * 10));
        let meter = editor.find_containing("Near triangles: ").label;
        editor.click(&meter);
        let heaviest = editor.find_where("a part", |widget| {
            widget.label.contains(": ") && widget.label.ends_with(" triangles")
        });
        editor.click_at(heaviest.centre());
        editor.press(Key::Delete);
        assert!(!editor.shows(&meter));
    });
}

#[test]
fn a_broken_file_keeps_its_last_preview_and_a_fix_restores_conformance() {
    let [removed, added] = changed_by(|editor| {
        editor.click("Socket vfx-hit");
        editor.press(Key::Delete);
        editor.click("Conformance tab");
        editor.find("Does not conform");
        editor.click("Add `vfx-hit`");
        editor.find("Conforms");
        editor.click("Source tab");
        editor.click("Source text");
        editor.shortcut(Modifiers::COMMAND, Key::End);
        editor.type_text("(");
        editor.find("The file does not parse");
        editor.find("Socket target in the viewport");
        editor.press(Key::Backspace);
    });
    assert_eq!(
        (removed.len(), added),
        (1, vec!["(id: \"vfx-hit\", joint: \"spine\"),".to_owned()])
    );
}

#[test]
fn import_gives_contract_json_its_archetypes_rig_and_its_attacks_sockets() {
    let scratch = Scratch::starter();
    let mut contract = ozforge(&scratch, &["inspect", WARDEN]).exits(0).json();
    for (id, archetype, joint) in [
        ("hound", "Quadruped", "tail-1"),
        ("blob", "ooze", "wrist-l"),
    ] {
        contract["archetype"] = json!(archetype);
        scratch.write("in.json", contract.to_string());
        ozforge(&scratch, &["import", "in.json", "--into", ".", "--id", id]).exits(0);
        let path = format!("GameData/Monsters/{id}.monster.ron");
        contract["id"] = json!(id);
        let imported = ozforge(&scratch, &["inspect", &path]).exits(0).json();
        // A state's animation is the template's, and so is its length.
        for (index, cue) in contract["extensions"]["cues"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .enumerate()
        {
            if let Some(length) = cue.get_mut("length") {
                *length = imported["extensions"]["cues"][index]["length"].clone();
            }
        }
        assert_eq!(imported, contract);
        assert!(
            [joint, "attack-blade", "attack-shield"]
                .iter()
                .all(|id| scratch.read(&path).contains(&format!("(id: \"{id}\"")))
        );
    }
    ozforge(&scratch, &["check", "."]).exits(0);
    let before = scratch.snapshot();
    ozforge(
        &scratch,
        &["import", "in.json", "--into", ".", "--id", "blob"],
    )
    .refuses(&["already"]);
    ozforge(
        &scratch,
        &["import", "in.json", "--into", ".", "--id", "../up"],
    )
    .refuses(&["an id"]);
    assert_eq!(before.diff(&scratch.snapshot()), []);
}

#[test]
fn the_timeline_of_a_clip_of_three_milliseconds_can_be_pointed_at() {
    let text = r#"(version: 1, definition: (id: "blink", attacks: [
        (id: "jab", startup: 0.001, active: 0.001, recovery: 0.001, contact: (socket: "attack-tip", shape: sphere, size: (0.3, 0, 0))),
    ]), rig: (anatomy: other, joints: [(id: "root")], sockets: [(id: "attack-tip", joint: "root")]))"#;
    let scratch = Scratch::with_files(&[(WARDEN, text)]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WARDEN)));
    editor.click("Attack jab");

    editor.hover("Timeline");
    editor.scroll(2);

    assert!(!editor.shows("This panel has stopped"));
}
