//! A stroke of the terrain brush on a small heightmap and on a large one. Both have a pixel to a unit,
//! so the same brush covers as many pixels on each.

use egui::{Event, Key, PointerButton, vec2};
use image::{GrayImage, Luma, Rgb, RgbImage};
use ozforge_tests::{Driver, Scratch, Windowless};

use crate::measure::{Table, secs};

const WORLD: &str = "GameData/Worlds/Moor/World.ozone";

fn moor(side: u32) -> Scratch {
    // The view is framed on the brush, so it is the same for both.
    let lines =
        format!("add box 0 0 -20 60 1 60 0\nheightmap h.png c.png 0 0 -10 1 {side} 25.5 {side}\n");
    let scratch = Scratch::with_files(&[(WORLD, lines)]);
    let rough = |x: u32, y: u32| 96 + ((x * 7 + y * 13) % 9) as u8;
    let heights = GrayImage::from_fn(side, side, |x, y| Luma([rough(x, y)]));
    let cover = RgbImage::from_fn(side, side, |x, y| Rgb([40, rough(x, y), 30]));
    heights
        .save(scratch.path("GameData/Worlds/Moor/h.png"))
        .unwrap();
    cover
        .save(scratch.path("GameData/Worlds/Moor/c.png"))
        .unwrap();
    scratch
}

/// From the press to the release, with the edit and its checks. Each is undone before the next.
fn stroke_secs(side: u32, mode: &str) -> f64 {
    let scratch = moor(side);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WORLD)));
    editor.wait_until("the pictures", |it| !it.shows("Loading assets…"));
    editor.press(Key::E);
    editor.click(mode);
    let from = editor.find("World viewport").centre() - vec2(100.0, 0.0);
    secs(|| {
        editor.move_to(from);
        editor.set_button(PointerButton::Primary, true);
        for step in 1..=10_u8 {
            editor.frame_with(Event::PointerMoved(
                from + vec2(20.0 * f32::from(step), 0.0),
            ));
        }
        editor.set_button(PointerButton::Primary, false);
        assert!(!editor.shows("All saved"));
        editor.undo();
    })
}

pub fn run(table: &mut Table) {
    for (mode, what) in [("Raise", "raising"), ("Paint the ground", "painting")] {
        let [small, large] = [256, 1024].map(|side| stroke_secs(side, mode));
        table.at_most(
            &format!("A {what} stroke on terrain of 1024² over 256²"),
            large / small,
            2.0,
        );
    }
}
