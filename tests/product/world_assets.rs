//! Pictures, models and light in a world.

use egui::{Key, Modifiers};
use ozforge_tests::{Driver, RealWindow, Scratch, Windowless};

const PIT: &str = "GameData/Worlds/Pit/World.ozone";
const FLOOR: &str = "add box 0 0 -1 40 2 40 0\n";
/// A green tent: 4 wide, 3 tall and 6 long.
const TENT: &str = "mtllib tent.mtl\nusemtl cloth\nv -2 0 -3\nv 2 0 -3\nv 0 3 -3\nv -2 0 3\nv 2 0 3\nv 0 3 3\n\
                    f 1 3 6 4\nf 2 5 6 3\nf 1 2 3\nf 4 6 5\n";

/// Slot 1 is corrupt and slot 2 is red.
fn pit(lines: &str) -> Scratch {
    let scratch = Scratch::with_files(&[
        (PIT, lines),
        ("GameData/Worlds/Pit/oztex/tileset/a.png", "junk"),
        ("GameData/tent.obj", TENT),
        ("GameData/tent.mtl", "newmtl cloth\nKd 0 1 0\n"),
    ]);
    for (path, color) in [
        ("Worlds/Pit/oztex/tileset/b.png", [255, 0, 0]),
        ("blue.jpg", [0, 0, 255]),
    ] {
        image::RgbImage::from_pixel(3, 5, image::Rgb(color))
            .save(scratch.path(format!("GameData/{path}")))
            .unwrap();
    }
    scratch
}

#[test]
fn a_model_is_dragged_in_and_gets_a_collision_box() {
    let scratch = pit(&format!("{FLOOR}pickup A 5 -4 0\n"));
    let mut editor = Windowless::open(&scratch, Some(scratch.path(PIT)));
    editor.click("Assets tab");
    let from = editor.find("Asset tent.obj").centre();
    let to = editor.find("Pickup A icon").centre();
    editor.drag(from, to);
    editor.press(Key::R);
    editor.click("Fit a collision box to the mesh");
    editor.save();
    let lines = "add box 5 -4 1.5 6 3 4 0 flags=16\npickup A 5 -4 0\nMesh.Static GameData/tent.obj 5 -4 0 90\n";
    assert_eq!(scratch.read(PIT), format!("{FLOOR}{lines}"));
}

#[test]
fn a_texture_is_clicked_onto_a_brush_and_onto_one_face() {
    let scratch = pit("add box 0 0 -0.5 40 1 40 0\n");
    let mut editor = Windowless::open(&scratch, Some(scratch.path(PIT)));
    editor.click("Assets tab");
    editor.click("Asset b.png");
    editor.click("World viewport");
    editor.click("Asset blue.jpg");
    editor.holding(Modifiers::SHIFT, |editor| editor.click("World viewport"));
    editor.save();
    assert_eq!(
        scratch.read(PIT),
        "add box 0 0 -0.5 40 1 40 0 2 uvScaleU=0.625 uvScaleV=0.625 uvOffsetU=0 uvOffsetV=0 facepy_tex=GameData/blue.jpg\n"
    );
}

#[test]
fn tiles_models_sky_and_lights_are_drawn_though_one_picture_is_corrupt() {
    let lines = "Mesh.Static GameData/tent.obj 0 0 0 0 scale=2\nlevelinfo 0 8 5 0 10 50 0 GameData/blue.jpg\n";
    let scratch = pit(&format!("{FLOOR}{lines}"));
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(PIT)));
    let viewport = editor.find("World viewport");
    let color = |editor: &mut RealWindow, x, y| {
        editor
            .picture()
            .get_pixel(viewport.at(x, y).x as u32, viewport.at(x, y).y as u32)
            .0
    };
    for (what, x, y, channel) in [
        ("a red floor", 0.41, 0.62, 0),
        ("a green tent", 0.51, 0.45, 1),
        ("a blue sky", 0.02, 0.03, 2),
    ] {
        editor.wait_until(what, |editor| {
            (0..3).all(|it| (color(editor, x, y)[it] > 130) == (it == channel))
        });
    }
    editor.find_containing("`a.png` of the tileset will not load");
    editor.press(Key::K);
    editor.wait_until("a red floor in the game's own pale fog", |editor| {
        color(editor, 0.41, 0.62)[2] > 40
    });
}
