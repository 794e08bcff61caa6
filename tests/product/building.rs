//! The building tools and the gizmo, by mouse and keyboard. Pickups mark the points that a test aims at.

use egui::{Key, Modifiers, PointerButton, Pos2, vec2};
use ozforge_tests::{Driver, RealWindow, Scratch, Windowless};

use crate::command::ozforge;
use crate::worlds::spot;

const WORLD: &str = "GameData/Worlds/Yard/World.ozone";
const GROUND: &str = "add box 0 0 -0.5 40 1 40 0";
/// From X -10 to 10, with its near face at Y -4.
const WALL: &str = "add box 0 -4.5 4 20 8 1 0";

/// `marks` are named A, B and so on.
fn yard(brushes: &str, marks: &[&str]) -> Scratch {
    let named = marks.iter().zip('A'..);
    let marks: String = named
        .map(|(at, name)| format!("pickup {name} {at}\n"))
        .collect();
    Scratch::with_files(&[(WORLD, format!("{GROUND}\n{brushes}\n{marks}"))])
}

fn with_tileset(scratch: Scratch) -> Scratch {
    for (name, color) in [("1_floor", [90, 120, 60]), ("2_wall", [160, 90, 70])] {
        let path = scratch.path(format!("GameData/Worlds/Yard/oztex/tileset/{name}.png"));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        image::RgbImage::from_pixel(8, 8, image::Rgb(color))
            .save(path)
            .unwrap();
    }
    scratch
}

/// The world's lines but the ground, the marks and group markers.
fn built(scratch: &Scratch) -> Vec<String> {
    let text = scratch.read(WORLD);
    let lines = text
        .lines()
        .filter(|it| *it != GROUND && !it.is_empty() && !it.starts_with("pickup"))
        .filter(|it| !it.starts_with("# @"));
    lines.map(str::to_owned).collect()
}

fn after(brushes: &str, marks: &[&str], gestures: impl FnOnce(&mut Windowless)) -> Vec<String> {
    let scratch = yard(brushes, marks);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WORLD)));
    gestures(&mut editor);
    editor.save();
    built(&scratch)
}

fn drag_marks(editor: &mut impl Driver, from: &str, to: &str) {
    let [from, to] = [from, to].map(|mark| spot(editor, mark));
    editor.drag(from, to);
}

fn click_mark(editor: &mut impl Driver, mark: &str) {
    let at = spot(editor, mark);
    editor.click_at(at);
}

fn select_lines(editor: &mut impl Driver, lines: impl IntoIterator<Item = usize>) {
    for line in lines {
        let ending = format!(", line {line}");
        let row = editor
            .find_where(&ending, |it| it.label.ends_with(&ending))
            .centre();
        editor.holding(Modifiers::COMMAND, |editor| editor.click_at(row));
    }
}

#[test]
fn a_doorway_takes_two_actions_in_the_real_window() {
    let scratch = yard(WALL, &["2.4 -4 3"]);
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(WORLD)));
    editor.press(Key::D);
    click_mark(&mut editor, "A");
    editor.save();
    assert_eq!(
        built(&scratch),
        [
            "add box -4.5 -4.5 4 11 8 1 0",
            "add box 7 -4.5 4 6 8 1 0",
            "add box 2.5 -4.5 6.75 3 2.5 1 0"
        ]
    );
}

#[test]
fn a_textured_room_with_a_ceiling_takes_three_actions_in_the_real_window() {
    let scratch = with_tileset(yard("", &["-6 -4 0", "6 4 0"]));
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(WORLD)));
    editor.press(Key::O);
    editor.click("Ceiling");
    drag_marks(&mut editor, "A", "B");
    editor.save();

    let lines = built(&scratch);
    assert_eq!(lines.len(), 6);
    // 14 by 10 at 4 units a repeat, where the game repeats 8 times; its corner is at -7 -5.
    assert_eq!(
        lines[0],
        "add box 0 0 0.125 14 0.25 10 0 1 uvScaleU=0.4375 uvScaleV=0.3125 uvOffsetU=0.25 uvOffsetV=0.75"
    );
    assert!(
        lines[1..].iter().all(|line| line.contains(" 2 uvScaleU=")),
        "{lines:?}"
    );
    let meters = ozforge(&scratch, &["budget", WORLD, "--json"]).json();
    assert_eq!(meters["meters"][1]["value"], 0, "no brush is per-face");
}

#[test]
fn stairs_take_two_actions_in_the_real_window() {
    let scratch = yard("add box 0 -8 1.5 12 3 8 0", &["0 2 0", "0 -6 3"]);
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(WORLD)));
    editor.press(Key::S);
    drag_marks(&mut editor, "A", "B");
    editor.save();
    assert_eq!(
        built(&scratch)[1..],
        [
            "add box 0 1 0.375 4 0.75 2 0",
            "add box 0 -1 0.75 4 1.5 2 0",
            "add box 0 -3 1.125 4 2.25 2 0"
        ]
    );
}

#[test]
fn a_row_of_eight_pillars_takes_five_actions_in_the_real_window() {
    let scratch = yard(
        "",
        &["-15 4 0", "-13 6 0", "-13 6 7", "-14 12 0", "14 12 0"],
    );
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(WORLD)));
    let [top, from, to] = ["C", "D", "E"].map(|mark| spot(&mut editor, mark));
    editor.press(Key::B);
    drag_marks(&mut editor, "A", "B");
    editor.click_at(top);
    editor.press(Key::M);
    editor.drag(from, to);
    editor.save();

    let pillar = |index: i32| format!("add box {} 5 3.5 2 7 2 0", index * 4 - 14);
    assert_eq!(built(&scratch), (0..8).map(pillar).collect::<Vec<_>>());
}

#[test]
fn the_box_tool_stays_in_hand_and_escape_drops_only_the_half_drawn_box() {
    let lines = after("", &["-8 2 0", "-4 6 0", "2 2 0", "5 4 0"], |editor| {
        editor.press(Key::B);
        drag_marks(editor, "A", "B");
        editor.press(Key::Escape);
        editor.find("Tool: Box");
        drag_marks(editor, "C", "D");
        editor.press(Key::Enter);
        editor.find("Tool: Box");
    });
    assert_eq!(lines, ["add box 3.5 3 2 3 4 2 0"]);
}

#[test]
fn a_window_is_dragged_on_a_wall_and_a_hole_in_a_floor() {
    let lines = after(WALL, &["-3 -4 2", "2 -4 5"], |editor| {
        editor.press(Key::D);
        drag_marks(editor, "A", "B");
    });
    assert_eq!(
        lines[2..],
        [
            "add box -0.5 -4.5 1 5 2 1 0",
            "add box -0.5 -4.5 6.5 5 3 1 0"
        ]
    );

    let lines = after("", &["-3 2 0", "2 6 0"], |editor| {
        editor.press(Key::D);
        drag_marks(editor, "A", "B");
    });
    assert_eq!(
        lines[2..],
        [
            "add box -0.5 -9 -0.5 5 1 22 0",
            "add box -0.5 13 -0.5 5 1 14 0"
        ]
    );
}

#[test]
fn an_opening_that_cannot_be_cut_says_why_at_the_pointer_and_changes_nothing() {
    let turned = "add box 0 0 4 20 8 2 20";
    let lines = after(turned, &["0 0 4"], |editor| {
        editor.press(Key::D);
        editor.hover("Pickup A icon");
        editor.find_containing("A turned box cannot be cut");
        click_mark(editor, "A");
    });
    assert_eq!(lines, [turned]);
}

#[test]
fn water_a_ladder_and_a_corridor_are_one_gesture_each() {
    let lines = after(WALL, &["-12 4 0", "-2 10 0", "5 -4 3"], |editor| {
        editor.press(Key::W);
        drag_marks(editor, "A", "B");
        editor.press(Key::Y);
        click_mark(editor, "C");
    });
    assert!(
        lines.contains(&"zone water -12 4 -3.75 -2 10 -0.25 name=water".to_owned()),
        "{lines:?}"
    );
    assert!(
        lines.contains(&"zone ladder 4 -4 0 6 -2 8.5 name=ladder".to_owned()),
        "{lines:?}"
    );

    let lines = after(WALL, &["0 -4 3", "0 10 0"], |editor| {
        editor.press(Key::H);
        drag_marks(editor, "A", "B");
    });
    assert!(
        lines.contains(&"add box 0 -4.5 6.875 4 2.25 1 0".to_owned()),
        "a lintel: {lines:?}"
    );
}

#[test]
fn a_face_is_pushed_a_box_is_split_and_the_halves_are_merged() {
    let pushed = after(WALL, &["0 -4 3", "0 -1 3"], |editor| {
        editor.press(Key::U);
        drag_marks(editor, "A", "B");
    });
    assert_eq!(pushed, ["add box 0 -3 4 20 8 4 0"]);

    let split = |editor: &mut Windowless| {
        editor.press(Key::X);
        click_mark(editor, "A");
    };
    assert_eq!(
        after(WALL, &["3 -4 3"], split),
        ["add box -3.5 -4.5 4 13 8 1 0", "add box 6.5 -4.5 4 7 8 1 0"]
    );
    let merged = after(WALL, &["3 -4 3"], |editor| {
        split(editor);
        editor.press(Key::J);
    });
    assert_eq!(merged, [WALL]);

    let shell = after("add box 0 0 4 10 8 12 0", &[], |editor| {
        select_lines(editor, [2]);
        editor.shortcut(Modifiers::SHIFT, Key::H);
    });
    assert_eq!(shell.len(), 6);
}

#[test]
fn the_tools_work_from_above_through_a_roof_and_from_the_front() {
    let roof = "add box 0 0 8.5 30 1 30 0";
    let lines = after(
        &format!("{WALL}\n{roof}"),
        &["2.4 -4.4 0", "-8 2 0", "-4 6 0"],
        |editor| {
            editor.press(Key::Num2);
            editor.press(Key::D);
            click_mark(editor, "A");
            editor.press(Key::B);
            drag_marks(editor, "B", "C");
        },
    );
    assert_eq!(
        lines[2..],
        [
            "add box 2.5 -4.5 6.75 3 2.5 1 0",
            roof,
            "add box -6 4 2 4 4 4 0"
        ]
    );

    let lines = after("", &["-8 0 0", "-2 0 3", "2 0 0", "12 0 6"], |editor| {
        editor.press(Key::Num3);
        editor.press(Key::S);
        drag_marks(editor, "A", "B");
        editor.press(Key::O);
        drag_marks(editor, "C", "D");
    });
    assert_eq!(lines[3], "add box -2.75 0 1.5 1.5 3 4 0");
    assert_eq!(lines[4], "add box 7 0 0.125 12 0.25 10 0");
}

#[test]
fn a_trigger_that_is_drawn_from_a_kerb_or_a_wall_stands_on_the_floor() {
    for (brush, from, expected) in [
        ("add box 0 -10 0.25 40 0.5 20 0", "2 0 0.25", " 0 0.5 8 "),
        (WALL, "2 -4 1", " -4 0 8 "),
    ] {
        let lines = after(brush, &[from, "8 6 0.25"], |editor| {
            editor.press(Key::T);
            drag_marks(editor, "A", "B");
            editor.press(Key::Enter);
        });
        assert!(lines[1].contains(&format!("2{expected}")), "{lines:?}");
    }
}

const CUBES: &str = "box 0.5 0.5 0.5 1 1 1\nbox 3.5 0.5 0.5 1.0 1 1 0\nbox 0.5 2.5 0.5 1 1 1 0";

#[test]
fn turning_back_restores_the_bytes() {
    for keys in [
        &[Key::Comma, Key::Period][..],
        &[Key::R; 4],
        &[Key::R, Key::Period, Key::Comma, Key::R, Key::R, Key::R],
    ] {
        let lines = after(CUBES, &[], |editor| {
            select_lines(editor, 2..=4);
            for &key in keys {
                editor.press(key);
            }
        });
        assert_eq!(lines.join("\n"), CUBES);
    }
}

#[test]
fn a_click_on_a_handle_takes_a_typed_distance_size_or_angle() {
    let typed = |brushes: &str, handle: &str, field: &str, text: &str| {
        after(brushes, &[], |editor| {
            select_lines(editor, 2..2 + brushes.lines().count());
            editor.click(handle);
            editor.find(field);
            editor.type_text(text);
            editor.press(Key::Enter);
        })
    };
    let pair = "box 2 2 2 4 4 4 0\nbox 8 2 2 4 4 4 0";
    assert_eq!(
        typed(pair, "Move along Y", "Move along Y by", "-2*1.5"),
        ["box 2 -1 2 4 4 4 0", "box 8 -1 2 4 4 4 0"]
    );
    assert_eq!(
        typed(pair, "Handle +X", "Size along X", "20"),
        ["box 4 2 2 8 4 4 0", "box 16 2 2 8 4 4 0"]
    );
    assert_eq!(
        typed(
            "box 0 0 2 8 4 4 0",
            "Turn handle",
            "Turn by degrees",
            "22.5"
        ),
        ["box 0 0 2 8 4 4 22.5"]
    );
    // Its own +X points along cos 30, -sin 30, and its middle moves 1 that way.
    assert_eq!(
        typed("box 0 0 2 8 4 4 30", "Handle +X", "Size along X", "10"),
        ["box 0.866 -0.5 2 10 4 4 30"]
    );
}

#[test]
fn an_arrow_moves_along_its_axis_only_and_snaps_to_a_face_off_the_grid() {
    let lines = after(
        "box 0 0 1 2 2 2 0\nbox 9.3 0 1 2 2 6 0",
        &["0 9 0", "1 9 0"],
        |editor| {
            editor.press(Key::Num2);
            select_lines(editor, [2]);
            let unit = spot(editor, "B").x - spot(editor, "A").x;
            let arrow = editor.find("Move along X").centre();
            editor.drag(arrow, arrow + vec2(7.2 * unit, 30.0));
            editor.find("X 2");
        },
    );
    assert_eq!(lines[0], "box 7.3 0 1 2 2 2 0");
}

#[test]
fn a_duplicate_repeats_the_last_offset() {
    let lines = after("box 0 0 1 2 2 2 0", &[], |editor| {
        select_lines(editor, [2]);
        editor.shortcut(Modifiers::COMMAND, Key::D);
        editor.press(Key::PageUp);
        editor.shortcut(Modifiers::COMMAND, Key::D);
        editor.shortcut(Modifiers::COMMAND, Key::D);
    });
    assert_eq!(
        lines[1..],
        [
            "box 1 1 2 2 2 2 0",
            "box 2 2 3 2 2 2 0",
            "box 3 3 4 2 2 2 0"
        ]
    );
}

#[test]
fn the_arrange_menu_lines_up_and_a_key_mirrors() {
    let lines = after("box 1 0 1 2 2 2 0\nbox 7 5 2 4 4 4 0", &[], |editor| {
        select_lines(editor, 2..=3);
        editor.shortcut(Modifiers::SHIFT, Key::X);
        editor.click("Arrange");
        editor.click("Line up the tops");
    });
    assert_eq!(lines, ["box 8 0 3 2 2 2 0", "box 2 5 2 4 4 4 0"]);
}

#[test]
fn a_ring_goes_round_the_point_that_is_dragged_to() {
    let lines = after("box 8 0 1 2 2 2 0", &["8 6 0", "0 6 0"], |editor| {
        select_lines(editor, [2]);
        editor.press(Key::M);
        editor.click("In a ring");
        editor.fill("Count", "4");
        drag_marks(editor, "A", "B");
    });
    assert_eq!(
        lines[1..],
        [
            "box 0 -8 1 2 2 2 90",
            "box -8 0 1 2 2 2 180",
            "box 0 8 1 2 2 2 270"
        ]
    );
}

#[test]
fn a_paste_lands_at_the_pointer_and_a_lamp_keeps_its_height() {
    let lines = after("add box 10 10 1 8 2 8 0", &["10 10 2"], |editor| {
        editor.hover("Pickup A icon");
        for text in [
            "light point -5 3 4 255 255 255 1 9",
            "add box -5 3 1 2 2 2 0",
        ] {
            editor.frame_with(egui::Event::Paste(text.to_owned()));
        }
    });
    assert_eq!(
        lines[1..],
        [
            "add box 10 10 3 2 2 2 0",
            "light point 10 10 6 255 255 255 1 9"
        ]
    );
}

#[test]
fn framing_finds_a_way_in_past_walls_and_a_roof() {
    let hut = "add box 0 0 7.5 14 1 14 0\nadd box 6.5 0 3.5 1 7 14 0\nadd box -6.5 0 3.5 1 7 14 0\n\
               add box 0 6.5 3.5 12 7 1 0\nadd box 0 -6.5 3.5 12 7 1 0\nadd box 0 0 1 2 2 2 0";
    after(hut, &[], |editor| {
        select_lines(editor, [7]);
        editor.press(Key::F);
        editor.press(Key::Escape);
        let middle = editor.find("World viewport").centre();
        editor.click_at(middle);
        editor.find_where("the crate's row", |it| {
            it.label.ends_with(", line 7") && it.selected
        });
    });
}

#[test]
fn a_drag_that_starts_on_terrain_selects_in_a_box() {
    let scratch = Scratch::starter();
    let world = scratch.path("GameData/Worlds/Sektor_01_SilentPines/World.ozone");
    let mut editor = Windowless::open(&scratch, Some(world));
    editor.press(Key::Num2);
    let view = editor.find("World viewport");
    let corners: [Pos2; 2] = [view.at(0.02, 0.02), view.at(0.98, 0.9)];
    editor.drag_with(
        PointerButton::Primary,
        Modifiers::NONE,
        corners[0],
        corners[1],
    );
    editor.find("Move along X");
    assert!(editor.shows("All saved"));
}

#[test]
fn a_box_drawn_from_above_gets_the_strips_height_and_a_picture_chosen_by_typing() {
    let scratch = with_tileset(yard("", &["-8 2 0", "-4 6 0"]));
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WORLD)));
    editor.press(Key::Num2);
    editor.press(Key::B);
    editor.fill("Brush height", "6");
    editor.click("Texture of new walls");
    editor.type_text("1_floor");
    editor.press(Key::Enter);
    drag_marks(&mut editor, "A", "B");
    editor.save();

    let lines = built(&scratch);
    assert!(
        lines[0].starts_with("add box -6 4 3 4 6 4 0 1 "),
        "{lines:?}"
    );
}
