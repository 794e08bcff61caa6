//! Gestures in the world viewport.

use egui::{Key, Modifiers, PointerButton, Pos2, vec2};
use glam::{Vec3, vec3};
use ozforge_core::Project;
use ozforge_tests::{Driver, FileDiff, RealWindow, Scratch, Windowless};
use ozforge_viewport::world::Scene;

const WORLD: &str = "GameData/Worlds/Pit/World.ozone";
const TRIGGER: &str = "trigger Gate 2.0 -12 0 6.00 -8 4 once";

/// Pickups mark known spots on the floor, so that a test can aim at them.
fn pit() -> Scratch {
    let world = format!(
        "add box 0 0 -0.5 40 1 40 0\n{TRIGGER}\npickup A -10 2 0\npickup B -4 9 0\npickup C 12 10 0\n# end"
    );
    Scratch::with_files(&[
        (WORLD, world.as_str()),
        ("GameData/Worlds/Yard/World.ozone", "playerstart 1 2 3\n"),
        ("GameData/Gate.ozls", "entity \"Gate\" : trigger { }\n"),
    ])
}

/// The lines that `gestures` remove and add.
pub fn changed_by(gestures: impl FnOnce(&mut Windowless)) -> (Vec<String>, Vec<String>) {
    let scratch = pit();
    let before = scratch.snapshot();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WORLD)));
    gestures(&mut editor);
    editor.save();
    let mut diff = before.diff(&scratch.snapshot());
    assert!(diff.len() <= 1);
    diff.pop()
        .map_or_else(Default::default, |diff| (diff.removed, diff.added))
}

pub fn spot(editor: &mut impl Driver, pickup: &str) -> Pos2 {
    editor.find(&format!("Pickup {pickup} icon")).centre()
}

fn numbers(line: &str) -> Vec<f32> {
    line.split(' ')
        .filter_map(|word| word.parse().ok())
        .collect()
}

/// Pulls a face's handle away from the opposite one, by `share` of the way between them.
pub fn pull(editor: &mut impl Driver, handle: &str, opposite: &str, share: f32) {
    let from = editor.find(handle).centre();
    let other = editor.find(opposite).centre();
    editor.drag(from, from + (from - other) * share);
}

#[test]
fn a_trigger_and_a_portal_are_drawn_on_the_grid() {
    let (removed, added) = changed_by(|editor| {
        let [a, b, c] = ["A", "B", "C"].map(|pickup| spot(editor, pickup));
        editor.press(Key::T);
        editor.drag(a + vec2(2.0, 1.0), b);
        assert_eq!(editor.find("Def").value, "Gate");
        editor.click("Portal tool");
        editor.drag(c, b);
    });
    // The comment gains the line ending that the file lacked.
    assert_eq!(removed, ["# end"]);
    assert_eq!(
        added,
        [
            "trigger Gate -10 2 0 -4 9 4",
            "# end",
            "portal Yard -4 9 0 12 10 4 1 2 5 bidir"
        ]
    );
}

#[test]
fn each_handle_moves_only_its_own_number() {
    let handles = ["-X", "-Y", "-Z", "+X", "+Y", "+Z"].map(|face| format!("Handle {face}"));
    for (index, handle) in handles.iter().enumerate() {
        let (_, added) = changed_by(|editor| {
            editor.click("Trigger Gate icon");
            editor.press(Key::F);
            pull(editor, handle, &handles[(index + 3) % 6], 0.4);
        });
        let (old, new): (Vec<_>, Vec<_>) =
            (TRIGGER.split(' ').collect(), added[0].split(' ').collect());
        let differing: Vec<usize> = (0..old.len())
            .filter(|&word| old[word] != new[word])
            .collect();
        assert_eq!(differing, [index + 2], "{handle}: {added:?}");
        let growth = (numbers(&added[0])[index] - numbers(TRIGGER)[index])
            * if index < 3 { -1.0 } else { 1.0 };
        assert!(
            growth >= 1.0 && growth.fract() == 0.0,
            "{handle}: {added:?}"
        );
    }
}

#[test]
fn a_move_snaps_unless_snapping_is_off() {
    let move_a_near_b = |editor: &mut Windowless| {
        let [a, b] = ["A", "B"].map(|pickup| spot(editor, pickup));
        editor.drag(a, b + vec2(3.0, 0.0));
    };
    assert_eq!(changed_by(move_a_near_b).1, ["pickup A -4 9 0"]);
    let (_, added) = changed_by(|editor| {
        editor.press(Key::G);
        move_a_near_b(editor);
    });
    let moved = Vec3::from_slice(&numbers(&added[0]));
    assert!(
        moved.distance(vec3(-4.0, 9.0, 0.0)) < 0.5 && moved.x.fract() != 0.0 && moved.z == 0.0,
        "{moved}"
    );
}

#[test]
fn shift_moves_straight_up_and_keeps_the_other_numbers_spelling() {
    let (_, added) = changed_by(|editor| {
        let from = editor.find("Trigger Gate icon").centre();
        editor.drag_with(
            PointerButton::Primary,
            Modifiers::SHIFT,
            from,
            from - vec2(0.0, 40.0),
        );
    });
    let rise = numbers(&added[0])[2];
    assert!(rise >= 1.0);
    assert_eq!(
        added,
        [format!(
            "trigger Gate 2.0 -12 {rise} 6.00 -8 {} once",
            rise + 4.0
        )]
    );
}

#[test]
fn escape_drops_a_drag_and_the_camera_changes_nothing() {
    let (removed, added) = changed_by(|editor| {
        let [a, b] = ["A", "B"].map(|pickup| spot(editor, pickup));
        editor.begin_drag(PointerButton::Primary, a, b);
        assert_eq!(editor.find("Position X").value, "-4");
        editor.press(Key::Escape);
        editor.set_button(PointerButton::Primary, false);
        assert_eq!(editor.find("Position X").value, "-10");

        editor.drag_with(
            PointerButton::Primary,
            Modifiers::ALT,
            a,
            a + vec2(200.0, 0.0),
        );
        let orbited = spot(editor, "A");
        assert!(orbited.distance(a) > 20.0);
        editor.set_button(PointerButton::Secondary, true);
        editor.press(Key::D);
        editor.set_button(PointerButton::Secondary, false);
        assert!(
            spot(editor, "A").x < orbited.x - 5.0,
            "flying right moves the world left"
        );
    });
    assert_eq!((removed, added), Default::default());
}

#[test]
fn a_click_selects_a_brush_and_the_selection_is_duplicated_and_deleted() {
    let (removed, added) = changed_by(|editor| {
        let floor = spot(editor, "B").lerp(spot(editor, "C"), 0.5);
        editor.click_at(floor);
        assert_eq!(editor.find("Size X").value, "40");
        editor.click("Pickup A icon");
        editor.shortcut(Modifiers::COMMAND, Key::D);
        editor.click("Pickup B icon");
        editor.holding(Modifiers::COMMAND, |editor| {
            editor.click("Trigger Gate icon")
        });
        editor.press(Key::Delete);
    });
    assert_eq!(removed, [TRIGGER, "pickup B -4 9 0"]);
    assert_eq!(added, ["pickup A -9 3 0"]);
}

#[test]
fn draw_calls_do_not_grow_with_brushes() {
    let [few, many] = [1, 3000].map(|count| {
        let text: String = (0..count)
            .map(|at| {
                format!(
                    "box {at} 0 0 tex=t{at}.png\ncyl {at} 9 0 1 1 2 {}\n",
                    3 + at % 9
                )
            })
            .collect();
        let project = Project::in_memory([(WORLD, text)]).unwrap();
        let (_, document) = project.files().iter().next().unwrap();
        let mut scene = Scene::new(Default::default(), |_| [0; 3]);
        scene.update(document.world().unwrap(), document.revision(), None);
        scene.batches(
            &[],
            Vec3::ONE,
            &ozforge_viewport::Camera::default().lens(glam::Vec2::ONE),
        )
    });
    assert_eq!(few.len(), many.len());
    assert!(many[0].geometry.vertices().count() > 3000 * 36);
}

/// The editor's main job, in the real window.
fn draw_resize_rewire_save_and_undo(scratch: &Scratch) {
    let before = scratch.snapshot();
    let mut editor = RealWindow::open(crate::PROGRAM, scratch, Some(scratch.root()));
    editor.double_click("Mission Sektor_02_MegacityGrid");

    editor.fill("Search items", "portal Sektor");
    let row = editor.find_containing("Portal Sektor_03_AegisBaseAlpha, line");
    editor.double_click(&row.label);
    let view = editor.find("World viewport").rect;
    let picture = editor.picture();
    let shades: std::collections::HashSet<_> = (view.left() as u32..view.right() as u32)
        .map(|x| picture[(x, view.center().y as u32)].0)
        .collect();
    assert!(shades.len() > 20, "the scene is drawn");

    editor.click("Trigger tool");
    editor.drag(view.lerp_inside([0.3, 0.8]), view.lerp_inside([0.45, 0.85]));
    editor.find("Def");
    let row = editor.find_containing("Portal Sektor_03_AegisBaseAlpha, line");
    editor.click(&row.label);
    pull(&mut editor, "Handle +Z", "Handle -Z", 0.4);

    editor.click("Campaign workspace");
    editor.click("Mission Sektor_02_MegacityGrid");
    editor.click("Next");
    editor.click("Choose Phantom_Hubs");
    editor.save();

    let diff = before.diff(&scratch.snapshot());
    let [mission, world] = &diff[..] else {
        panic!("{diff:#?}")
    };
    let next =
        ["Sektor_03_AegisBaseAlpha", "Phantom_Hubs"].map(|name| format!("        next = {name}"));
    assert!(mission.path.ends_with("/Sektor_02_MegacityGrid.ozls"));
    assert_eq!(
        *mission,
        FileDiff::new(&mission.path, &[&next[0]], &[&next[1]])
    );
    assert_eq!(
        world.path,
        "GameData/Worlds/Sektor_02_MegacityGrid/World.ozone"
    );
    let ([old_portal], [trigger, new_portal]) = (&world.removed[..], &world.added[..]) else {
        panic!("{world:#?}")
    };
    assert!(
        trigger.starts_with("trigger Trigger_") && numbers(trigger).len() == 6,
        "{trigger}"
    );
    let old_top = numbers(old_portal)[5];
    let new_top = numbers(new_portal)[5];
    let mut expected: Vec<String> = old_portal.split(' ').map(str::to_owned).collect();
    expected[7] = new_top.to_string();
    assert!(new_top > old_top);
    assert_eq!(*new_portal, expected.join(" "));

    for _ in 0..3 {
        editor.undo();
    }
    editor.find("2 unsaved files");
    editor.save();
    assert_eq!(before.diff(&scratch.snapshot()), []);
}

#[test]
fn the_main_job_on_the_starter_game() {
    draw_resize_rewire_save_and_undo(&Scratch::starter());
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn the_main_job_on_the_real_game() {
    draw_resize_rewire_save_and_undo(&Scratch::angels95());
}
