//! Placing, selecting and changing many things in a world.

use egui::{Key, Modifiers, vec2};
use ozforge_tests::{Driver, FileDiff, RealWindow, Scratch, Windowless};

use crate::worlds::{changed_by, pull, spot};

const PIT: &str = "GameData/Worlds/Pit/World.ozone";

#[test]
fn a_portal_gets_its_arrival_and_ten_brushes_move_in_the_real_window() {
    let crates = |z: &str| {
        (0..10)
            .map(|n| format!("add box {}.0 -9.50 {z} 1.0 2 1.00 0 # crate", n * 2 - 9))
            .collect::<Vec<_>>()
    };
    let floor =
        "add box 0 0 -0.5 40 1 40 0\nplayerstart -15 15 0\npickup A -10 2 0\npickup B -4 9 0\n";
    let scratch = Scratch::with_files(&[
        (PIT, format!("{floor}{}\n", crates("1").join("\n"))),
        (
            "GameData/Worlds/Yard/World.ozone",
            "add box 0 0 0.5 40 1 40 0\npickup C 6 -7 1\n".to_owned(),
        ),
    ]);
    let before = scratch.snapshot();
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(PIT)));
    let [a, b] = ["A", "B"].map(|pickup| spot(&mut editor, pickup));
    editor.press(Key::P);
    editor.drag(a, b);
    editor.press(Key::A);
    editor.click("Pickup C icon");
    editor.find("Pickup A icon");
    editor.click("Budgets tab");
    editor.click("Draw calls: 11 of 500");
    editor.holding(Modifiers::COMMAND, |editor| editor.click("Box, line 1"));
    editor.press(Key::PageUp);
    editor.save();

    let removed = crates("1");
    let mut added = crates("2");
    added.push("portal Yard -10 2 0 -4 9 4 6 -7 3 bidir".to_owned());
    let [removed, added] =
        [&removed, &added].map(|lines| lines.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(
        before.diff(&scratch.snapshot()),
        [FileDiff::new(PIT, &removed, &added)]
    );
}

#[test]
fn a_marquee_selects_and_the_inspector_changes_only_the_edited_part_of_each() {
    let (_, added) = changed_by(|editor| {
        let area = egui::Rect::from_two_pos(spot(editor, "A"), spot(editor, "B")).expand(18.0);
        editor.drag(area.min, area.max);
        editor.fill("Position Z", "3");
    });
    assert_eq!(added, ["pickup A -10 2 3", "pickup B -4 9 3"]);
}

#[test]
fn what_is_raised_drops_back_and_opposite_nudges_cancel() {
    let (_, added) = changed_by(|editor| {
        editor.click("Pickup A icon");
        for key in [Key::PageUp, Key::PageUp, Key::ArrowLeft, Key::ArrowUp] {
            editor.press(key);
        }
        let now = ["X", "Y", "Z"].map(|axis| editor.find(&format!("Position {axis}")).value);
        assert!(now[0] != "-10" && now[1] != "2" && now[2] == "2", "{now:?}");
        for key in [Key::End, Key::ArrowRight, Key::ArrowDown] {
            editor.press(key);
        }
    });
    assert_eq!(added, [""; 0]);
}

#[test]
fn a_box_is_drawn_resized_and_turned() {
    let (_, added) = changed_by(|editor| {
        let [a, b] = ["A", "B"].map(|pickup| spot(editor, pickup));
        editor.press(Key::B);
        editor.drag(a, b);
        editor.press(Key::Enter);
        editor.press(Key::Q);
        pull(editor, "Handle +Z", "Handle -Z", -2.0);
        editor.press(Key::R);
    });
    // It is 6 by 7, so it shifts half a unit each way to stay on the grid.
    assert_eq!(added, ["add box -7.5 6 0.5 6 1 7 90"]);
}

#[test]
fn a_light_is_placed_with_a_click_and_a_second_click_picks_what_is_behind() {
    let (_, added) = changed_by(|editor| {
        editor.click("Add");
        editor.type_text("point");
        editor.press(Key::Enter);
        editor.click("Pickup C icon");
        editor.click("Pickup A icon");
        assert!(editor.find("Pickup A, line 3").selected);
        editor.click("Pickup A icon");
        assert!(editor.find("Box, line 1").selected);
    });
    assert!(
        added.contains(&"light point 12 10 3 255 230 200 1 12".to_owned()),
        "{added:?}"
    );
}

#[test]
fn a_new_name_in_the_trigger_tool_makes_its_def_in_the_same_step() {
    let scratch = Scratch::with_files(&[(PIT, "add box 0 0 -0.5 40 1 40 0\n")]);
    let before = scratch.snapshot();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(PIT)));
    editor.press(Key::T);
    editor.click("Name to place");
    editor.type_text("Ambush");
    editor.press(Key::Enter);
    let middle = editor.find("World viewport").centre();
    editor.drag(middle, middle + vec2(90.0, 10.0));
    editor.save();
    assert!(scratch.read(PIT).contains("trigger Ambush "));
    assert!(
        scratch
            .snapshot()
            .files()
            .any(|(path, _)| path.ends_with("/Triggers/Ambush.ozls"))
    );
    editor.undo();
    editor.save();
    assert_eq!(before.diff(&scratch.snapshot()), []);
}

#[test]
fn a_kind_is_hidden_or_shown_alone() {
    changed_by(|editor| {
        editor.click("Show or hide kinds");
        editor.click("Show only: Trigger");
        assert!(editor.shows("Trigger Gate icon") && !editor.shows("Pickup A icon"));
        editor.click("Pickup");
        assert!(editor.shows("Pickup A icon"));
    });
}

#[test]
fn a_double_click_goes_through_a_portal() {
    let scratch = Scratch::with_files(&[
        (PIT, "add box 0 0 -0.5 40 1 40 0\nportal Yard 0 0 0 4 4 4\n"),
        ("GameData/Worlds/Yard/World.ozone", "pickup C 6 -7 1\n"),
    ]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(PIT)));
    editor.double_click("Portal Yard icon");
    editor.find("Pickup C icon");
}

#[test]
fn the_top_view_has_y_downward_and_the_front_view_moves_in_height() {
    let (_, added) = changed_by(|editor| {
        editor.press(Key::Num2);
        let [a, b, c] = ["A", "B", "C"].map(|pickup| spot(editor, pickup));
        let per_unit = (b.x - a.x) / 6.0;
        assert!(
            per_unit > 0.0 && (c - a - vec2(22.0, 8.0) * per_unit).length() < 1.0,
            "{a} {b} {c}"
        );
        editor.press(Key::Num3);
        let c = spot(editor, "C");
        editor.drag(c, c + vec2(-2.0, -3.0) * per_unit);
        editor.click("Show or hide kinds");
        editor.click("Hide above height");
        editor.fill("Slice height", "2");
        assert!(editor.shows("Pickup A icon") && !editor.shows("Pickup C icon"));
    });
    assert_eq!(added, ["pickup C 10 10 3"]);
}

#[test]
fn path_nodes_are_linked_and_unlinked_by_dragging() {
    let nodes = "PathNode a -9 0 0 next=c\nPathNode b 9 0 0 next=a\nPathNode c 0 9 0\n";
    let scratch = Scratch::with_files(&[(PIT, nodes)]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(PIT)));
    editor.press(Key::L);
    let [a, b] = ["a", "b"].map(|node| editor.find(&format!("Path node {node} icon")).centre());
    editor.drag(a, b);
    editor.drag(b, a);
    editor.save();
    assert_eq!(
        scratch.read(PIT),
        "PathNode a -9 0 0 next=b,c\nPathNode b 9 0 0\nPathNode c 0 9 0\n"
    );
}

#[test]
fn the_turn_handle_turns_by_steps_of_fifteen_degrees() {
    let scratch = Scratch::with_files(&[(PIT, "box 0 0 -1 40 2 40\nbox 0 0 1 6.0 2 2 0\n")]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(PIT)));
    editor.click("Box, line 2");
    editor.press(Key::Num2);
    let handle = editor.find("Turn handle").centre();
    let pivot = editor.find("World viewport").centre();
    // From above +Y is down, so +X turns toward -Y against the clock.
    editor.drag(
        handle,
        pivot + egui::emath::Rot2::from_angle(-28_f32.to_radians()) * (handle - pivot),
    );
    editor.save();
    assert_eq!(
        scratch.read(PIT),
        "box 0 0 -1 40 2 40\nbox 0 0 1 6.0 2 2 30\n"
    );
}

#[test]
fn each_of_four_views_moves_things_in_its_own_plane() {
    let scratch = Scratch::with_files(&[(PIT, "box 0 0 -1 40 2 40\npickup A 0 0 1\n")]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(PIT)));
    editor.press(Key::Num5);
    for (pane, axis) in [("Top view", "Y"), ("Front view", "Z")] {
        let area = editor
            .find_where(pane, |it| it.label == pane && it.rect.height() > 99.0)
            .rect;
        let icon = editor
            .find_where("the icon", |it| {
                it.label == "Pickup A icon" && area.contains(it.centre())
            })
            .centre();
        editor.drag(icon, icon + vec2(0.0, 60.0));
        let moved: f32 = editor
            .find(&format!("Position {axis}"))
            .value
            .parse()
            .unwrap();
        assert!(
            if axis == "Y" {
                moved > 2.0
            } else {
                moved < -2.0
            },
            "{axis} {moved}"
        );
        assert_eq!(editor.find("Position X").value, "0");
    }
}

#[test]
fn a_drag_is_checked_before_it_is_let_go() {
    let scratch = Scratch::with_files(&[(
        PIT,
        "box 0 0 -1 40 2 40\nbox 9 0 2 6 4 6\nnpc Imp -9 0 1\npickup A 9 0 5\n",
    )]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(PIT)));
    editor.press(Key::Num2);
    let from = editor.find("NPC Imp icon").centre();
    let to = spot(&mut editor, "A");
    editor.begin_drag(egui::PointerButton::Primary, from, to);
    editor.find("NPC Imp is inside a brush");
    editor.press(Key::Escape);
    assert!(!editor.shows("NPC Imp is inside a brush") && editor.shows("All saved"));
}

#[test]
fn lines_go_through_the_clipboard_in_the_real_window() {
    let scratch = Scratch::with_files(&[(PIT, "pickup A 1.50 0 1 # loot\n")]);
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(PIT)));
    editor.click("Pickup A icon");
    editor.shortcut(Modifiers::COMMAND, Key::C);
    editor.hover("Edit menu");
    editor.shortcut(Modifiers::COMMAND, Key::V);
    editor.find("Pickup A, line 2");
    editor.save();
    assert_eq!(scratch.read(PIT), "pickup A 1.50 0 1 # loot\n".repeat(2));
}

#[test]
fn an_arrival_that_is_picked_on_a_start_under_a_roof_is_at_the_start() {
    let roofed = "add box 0 0 -0.5 40 1 40 0\nadd box 0 0 8 40 1 40 0\nplayerstart 6 -7 0\n";
    let scratch = Scratch::with_files(&[
        (PIT, "portal Yard 0 0 0 2 2 4 0 0 2 0\n"),
        ("GameData/Worlds/Yard/World.ozone", roofed),
    ]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(PIT)));
    editor.click("Portal Yard, line 1");
    editor.press(Key::A);
    editor.click("Player start icon");
    editor.save();
    assert_eq!(scratch.read(PIT), "portal Yard 0 0 0 2 2 4 6 -7 2 0\n");
}
