//! What the viewport shows: icons and labels in a crowd, the flat views, bare walls and the selection.

use egui::{Key, Pos2, Rect, vec2};
use image::{Rgb, RgbImage};
use ozforge_tests::{Driver, RealWindow, Scratch, Windowless};

use crate::worlds::spot;

const WORLD: &str = "GameData/Worlds/Yard/World.ozone";
const GROUND: &str = "add box 0 0 -0.5 40 1 40 0\n";

fn yard(lines: &str) -> Scratch {
    Scratch::with_files(&[(WORLD, format!("{GROUND}{lines}"))])
}

/// Returns how many icons, badges and labels are drawn.
#[track_caller]
fn assert_nothing_overlaps(editor: &mut Windowless) -> usize {
    let is_mark = |label: &str| {
        label.ends_with(" icon")
            || [
                "Badge of",
                "Ruler at",
                "X ",
                "Y ",
                "Z ",
                "Trap:",
                "Out of reach",
            ]
            .iter()
            .any(|it| label.starts_with(it))
    };
    editor.idle();
    let mut drawn = editor.widgets();
    drawn.retain(|it| is_mark(&it.label) && it.rect.area() > 0.0);
    for (index, one) in drawn.iter().enumerate() {
        for other in &drawn[..index] {
            let shared: Rect = one.rect.shrink(0.1).intersect(other.rect.shrink(0.1));
            assert!(
                !shared.is_positive(),
                "{} is over {}",
                one.label,
                other.label
            );
        }
    }
    drawn.len()
}

fn selected_x(editor: &mut Windowless) -> String {
    editor.find("Position X").value
}

#[test]
fn in_a_crowd_nothing_prints_over_anything_else_in_any_view() {
    // None of these types exists, so each has a badge too.
    let npc = |index: usize| {
        format!(
            "npc N{index} {} {} 0\n",
            (index % 12) as f32 * 0.7,
            index / 12
        )
    };
    let scratch = yard(&(0..120).map(npc).collect::<String>());
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WORLD)));
    let on_the_ground = editor.find("World viewport").at(0.35, 0.5);
    editor.click_at(on_the_ground);
    editor.find("Move along X");
    for view in [Key::Num1, Key::Num2, Key::Num3, Key::Num5] {
        editor.press(view);
        assert!(assert_nothing_overlaps(&mut editor) > 8);
    }
}

#[test]
fn far_icons_are_dots_until_they_are_pointed_at() {
    let scratch = yard("add box 0 0 -2 900 1 900 0\npickup A 0 0 0\n");
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WORLD)));
    assert!(editor.find("Pickup A icon").rect.width() < 6.0);
    editor.hover("Pickup A icon");
    assert!(editor.find("Pickup A icon").rect.width() > 18.0);
}

#[test]
fn icons_on_one_spot_are_reached_by_clicking_again() {
    let scratch = yard("pickup A 0 0 0\npickup B 0.01 0 0\npickup C 0.02 0 0\n");
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WORLD)));
    let at = spot(&mut editor, "A");
    let mut found: Vec<String> = (0..3)
        .map(|_| {
            editor.click_at(at);
            selected_x(&mut editor)
        })
        .collect();
    found.sort();
    assert_eq!(found, ["0", "0.01", "0.02"]);
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn nothing_overlaps_in_the_real_games_worlds() {
    let scratch = Scratch::angels95();
    for folder in std::fs::read_dir(scratch.path("GameData/Worlds")).unwrap() {
        let world = folder.unwrap().path().join("World.ozone");
        if world.is_file() {
            let mut editor = Windowless::open(&scratch, Some(world));
            assert_nothing_overlaps(&mut editor);
            editor.press(Key::Num5);
            assert_nothing_overlaps(&mut editor);
        }
    }
}

/// Where the top view shows a point, going by the pickups at 15 15 and -15 -15.
fn from_above(editor: &mut impl Driver, x: f32, y: f32) -> Pos2 {
    let [high, low] = ["High", "Low"].map(|mark| spot(editor, mark));
    low + (high - low) * (vec2(x, y) + vec2(15.0, 15.0)) / 30.0
}

const CORNERS: &str = "pickup High 15 15 0\npickup Low -15 -15 0\n";
/// A crate at X 3 under a roof at X 1.
const SHED: &str = "add box 3 0 1 4 2 4 0\nadd box 1 0 8 20 1 20 0\n";

#[test]
fn a_click_in_a_flat_view_takes_an_edge_or_the_smallest_thing() {
    let scratch = yard(&format!("{SHED}zone water -6 -6 0 -2 -2 3\n{CORNERS}"));
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WORLD)));
    editor.press(Key::Num2);
    for (x, y, position) in [
        (3.0, 0.0, "3"),
        (8.0, 6.0, "1"),
        (14.0, 0.0, "0"),
        (11.1, 5.0, "1"),
    ] {
        let at = from_above(&mut editor, x, y);
        editor.click_at(at);
        assert_eq!(selected_x(&mut editor), position, "at {x} {y}");
        editor.press(Key::Escape);
    }
    let on_the_zones_edge = from_above(&mut editor, -6.0, -5.0);
    editor.click_at(on_the_zones_edge);
    editor.find("Move along X");
    assert!(editor.shows("X 4") && editor.shows("Y 4"));
}

#[test]
fn rulers_number_the_grid_where_it_is_and_follow_the_zoom() {
    let scratch = yard(CORNERS);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WORLD)));
    editor.press(Key::Num2);
    let step = |editor: &mut Windowless| {
        let mut values = Vec::new();
        for widget in editor.widgets() {
            if let Some(x) = widget.label.strip_prefix("Ruler at X ") {
                let x: f32 = x.parse().unwrap();
                assert!(
                    (widget.centre().x - from_above(editor, x, 0.0).x).abs() < 1.5,
                    "{x}"
                );
                values.push(x);
            }
        }
        values.sort_by(f32::total_cmp);
        values[2] - values[1]
    };
    let near = step(&mut editor);
    editor.hover("World viewport");
    editor.scroll(-8);
    assert!(step(&mut editor) > near);
}

fn color(editor: &RealWindow, at: Pos2) -> [i32; 3] {
    editor.picture()[(at.x as u32, at.y as u32)]
        .0
        .map(i32::from)
}

#[test]
fn a_flat_view_shows_edges_through_a_roof() {
    let scratch = yard(&format!(
        "add box 3.25 0 1 4 2 4 0\nadd box 1 0 8 20 1 20 0\n{CORNERS}"
    ));
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(WORLD)));
    editor.find("World viewport");
    editor.press(Key::Num2);
    editor.find_containing("Ruler at X");
    let [edge, beside] = [5.25, 6.5].map(|x| from_above(&mut editor, x, 0.5));
    editor.wait_until("the crate's edge", |editor| {
        let brightest = (-2..=2)
            .map(|step| color(editor, edge + vec2(step as f32, 0.0))[1])
            .max();
        brightest > Some(color(editor, beside)[1] + 30)
    });
}

#[test]
fn a_bare_wall_is_darker_than_the_floor_and_selecting_hides_no_picture() {
    let wall = "add box 0 -4.5 4 20 8 1 0 1\npickup Wall 0 -4 4\npickup Floor 0.5 6.5 0\n";
    let mat = "add box 12 12 0.5 10 1 10 0 tex=blue.png\npickup Mat 12 12 1\n";
    let scratch = yard(&format!("{wall}{mat}"));
    let blue = RgbImage::from_pixel(2, 2, Rgb([0, 0, 255]));
    blue.save(scratch.path("GameData/Worlds/Yard/blue.png"))
        .unwrap();
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(WORLD)));
    let [wall, floor, mat] =
        ["Wall", "Floor", "Mat"].map(|mark| spot(&mut editor, mark) + vec2(-26.0, 0.0));
    editor.wait_until("the picture", |editor| {
        color(editor, mat)[0] < 20 && color(editor, mat)[2] > 150
    });
    let brightness = |at| color(&editor, at).iter().sum::<i32>() as f32;
    assert!(brightness(wall) < 0.8 * brightness(floor));

    let before = color(&editor, mat);
    editor.click("Box, line 5");
    editor.find("Move along X");
    assert_eq!(color(&editor, mat), before);
}
