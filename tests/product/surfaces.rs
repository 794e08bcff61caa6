//! Painting, aligning and the Assets tab, by mouse and keyboard. Pickups mark the points that a test aims at.

use egui::{Key, Modifiers, vec2};
use ozforge_tests::{Driver, RealWindow, Scratch, Windowless};

use crate::worlds::spot;

const PIT: &str = "GameData/Worlds/Pit/World.ozone";
const YARD: &str = "GameData/Worlds/Yard/World.ozone";
const TENT: &str = "mtllib tent.mtl\nusemtl cloth\nv -2 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n";
/// 16 by 16, so at 4 units a repeat it shows 4 of the game's 16.
const SLAB: &str = "add box 0 0 -0.5 16 1 16 0";

fn picture(scratch: &Scratch, path: &str, red: u8) {
    scratch.write(path, "");
    let picture = image::RgbImage::from_pixel(4, 4, image::Rgb([red, 0, 0]));
    picture.save(scratch.path(path)).unwrap();
}

fn pit(lines: &str) -> Scratch {
    let scratch = Scratch::with_files(&[
        (PIT, lines),
        (YARD, "playerstart 0 0 0\n"),
        ("GameData/Environment/tent.obj", TENT),
        ("GameData/Environment/tent.mtl", "newmtl cloth\nKd 0 1 0\n"),
    ]);
    for (name, red) in [("a", 10), ("b", 20), ("c", 30)] {
        picture(
            &scratch,
            &format!("GameData/Worlds/Pit/oztex/tileset/{name}.png"),
            red,
        );
    }
    picture(&scratch, "GameData/Environment/moss.png", 40);
    scratch
}

fn open(scratch: &Scratch) -> Windowless {
    let mut editor = Windowless::open(scratch, Some(scratch.path(PIT)));
    editor.click("Assets tab");
    editor
}

fn saved(editor: &mut Windowless, scratch: &Scratch, line: usize) -> String {
    editor.save();
    scratch.read(PIT).lines().nth(line).unwrap().to_owned()
}

fn select_line(editor: &mut impl Driver, line: usize) {
    let ending = format!(", line {line}");
    let row = editor.find_where(&ending, |it| it.label.ends_with(&ending));
    editor.click_at(row.centre());
}

#[test]
fn keys_align_scale_nudge_and_fit() {
    let scratch = pit(SLAB);
    let mut editor = open(&scratch);
    select_line(&mut editor, 1);
    for (modifiers, key, values) in [
        (
            Modifiers::SHIFT,
            Key::T,
            "0.25 uvScaleV=0.25 uvOffsetU=0 uvOffsetV=0",
        ),
        (
            Modifiers::NONE,
            Key::Equals,
            "0.125 uvScaleV=0.125 uvOffsetU=0 uvOffsetV=0",
        ),
        // One unit is an eighth of a repeat.
        (
            Modifiers::SHIFT,
            Key::ArrowLeft,
            "0.125 uvScaleV=0.125 uvOffsetU=0.125 uvOffsetV=0",
        ),
        (Modifiers::SHIFT, Key::F, "0.0625 uvScaleV=0.0625"),
    ] {
        editor.shortcut(modifiers, key);
        assert_eq!(
            saved(&mut editor, &scratch, 0),
            format!("{SLAB} uvScaleU={values}")
        );
    }
    editor.find("Per-face 0/100");
}

#[test]
fn the_eyedropper_paints_with_a_picture_and_its_size() {
    let source = format!("{SLAB} 3 uvScaleU=0.5 uvScaleV=0.5 uvOffsetU=0 uvOffsetV=0");
    let scratch = pit(&format!(
        "{source}\nadd box 12 0 -0.5 8 1 16 0\npickup A 0 0 0\npickup B 12 0 0\n"
    ));
    let mut editor = open(&scratch);
    editor.press(Key::I);
    for mark in ["A", "B"] {
        let at = spot(&mut editor, mark);
        editor.click_at(at);
    }
    assert_eq!(
        saved(&mut editor, &scratch, 1),
        "add box 12 0 -0.5 8 1 16 0 3 uvScaleU=0.25 uvScaleV=0.5 uvOffsetU=0 uvOffsetV=0"
    );
}

#[test]
fn a_texture_is_chosen_for_the_selection_and_replaced_everywhere() {
    let scratch = pit(&format!("{SLAB} uvScaleU=2\nadd cyl 0 0 5\n"));
    let mut editor = open(&scratch);
    select_line(&mut editor, 1);
    editor.click("Texture of the selection");
    editor.click("Choose c.png");
    assert_eq!(
        saved(&mut editor, &scratch, 0),
        format!("{SLAB} 3 uvScaleU=2")
    );

    editor.shortcut(Modifiers::COMMAND, Key::R);
    editor.click("Replace it with");
    editor.click("Choose moss.png");
    editor.find("This changes 2 items in 1 world.");
    editor.click("Replace");
    assert_eq!(
        saved(&mut editor, &scratch, 1),
        "add cyl 0 0 5 tex=GameData/Environment/moss.png"
    );
}

#[test]
fn any_picture_can_be_the_floor_of_a_new_room() {
    let scratch = pit(&format!("{SLAB}\npickup A -4 -4 0\npickup B 4 4 0\n"));
    let mut editor = open(&scratch);
    editor.right_click("Asset moss.png");
    editor.click("Menu > Use for new floors");
    editor.press(Key::O);
    let [from, to] = ["A", "B"].map(|mark| spot(&mut editor, mark));
    editor.drag(from, to);
    assert!(saved(&mut editor, &scratch, 1).contains("tex=GameData/Environment/moss.png"));
}

#[test]
fn a_pasted_brush_keeps_its_tile_in_a_world_with_no_tileset() {
    let scratch = pit(&format!("{SLAB} 3\n"));
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(PIT)));
    editor.click("Assets tab");
    select_line(&mut editor, 1);
    editor.shortcut(Modifiers::COMMAND, Key::C);
    editor.find_file("Yard");
    editor.hover("Edit menu");
    editor.shortcut(Modifiers::COMMAND, Key::V);
    editor.find_containing(", line 2");
    editor.save();
    let pasted = format!("{SLAB} tex=GameData/Worlds/Pit/oztex/tileset/c.png");
    assert!(scratch.read(YARD).contains(&pasted));

    editor.click("Add the starting tiles");
    editor.save();
    assert!(
        scratch
            .path("GameData/Worlds/Yard/oztex/tileset/14_ice.png")
            .exists()
    );
}

#[test]
fn a_tile_is_dragged_to_another_slot_and_a_model_into_a_new_folder() {
    let scratch = pit(&format!(
        "{SLAB}\nMesh.Static Environment/tent.obj 0 0 0 0\n"
    ));
    let mut editor = open(&scratch);
    editor.click("New folder");
    editor.fill("Folder name", "Camp");
    let from = editor.find("Asset tent.obj").centre();
    let to = editor.find("Assets in Environment/Camp").centre();
    editor.drag(from, to);
    assert!(saved(&mut editor, &scratch, 1).contains("Environment/Camp/tent.obj"));
    assert!(scratch.path("GameData/Environment/Camp/tent.mtl").exists());

    editor.click("Assets in Tileset");
    let [from, to] = ["Asset b.png", "Asset a.png"].map(|it| editor.find(it).centre());
    editor.drag(from, to);
    assert_eq!(saved(&mut editor, &scratch, 0), format!("{SLAB} 1"));
}

#[test]
fn imports_overwrite_nothing_bring_their_companions_and_refuse_junk() {
    let scratch = pit(SLAB);
    picture(&scratch, "art/moss.png", 99);
    scratch.write("art/big tent.obj", TENT);
    scratch.write("art/tent.mtl", "newmtl cloth\n");
    scratch.write("art/junk.png", "junk");
    let mut editor = open(&scratch);
    editor.click("Assets in Environment");
    for (name, said) in [
        ("moss.png", "Imported Environment/moss_2.png"),
        ("big tent.obj", "Imported Environment/big_tent/big_tent.obj"),
        ("junk.png", "junk.png: it is not a PNG"),
    ] {
        editor.click("Import an asset…");
        editor.fill(
            "Asset file",
            scratch.path(format!("art/{name}")).to_str().unwrap(),
        );
        editor.find_containing(said);
    }
    editor.click("Close");
    editor.save();
    assert_eq!(
        scratch.read("GameData/Environment/big_tent/tent.mtl"),
        "newmtl cloth\n"
    );
}

#[test]
fn a_picture_that_is_dropped_on_the_real_window_becomes_a_tile() {
    let scratch = pit(SLAB);
    picture(&scratch, "art/lava.bmp", 200);
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(PIT)));
    editor.click("Assets tab");
    editor.click("Assets in Tileset");
    editor.drop_file(&scratch.path("art/lava.bmp"));
    editor.find("Asset z04_lava.png");
    editor.undo();
    editor.find("All saved");
}

#[test]
fn keys_go_to_a_model_that_was_searched_for_and_a_door_asks_for_its_own() {
    let scratch = pit(&format!("{SLAB}\npickup A 4 4 0\n"));
    let mut editor = open(&scratch);
    editor.click("Search assets");
    editor.type_text("tent");
    let from = editor.find("Asset tent.obj").centre();
    let to = spot(&mut editor, "A");
    editor.drag(from, to);
    editor.press(Key::R);
    assert_eq!(
        saved(&mut editor, &scratch, 2),
        "Mesh.Static GameData/Environment/tent.obj 4 4 0 90"
    );

    editor.click("Add");
    editor.type_text("Door");
    editor.press(Key::Enter);
    editor.click("World viewport");
    editor.click("Choose tent.obj");
    assert!(saved(&mut editor, &scratch, 3).starts_with("door GameData/Environment/tent.obj"));
}

#[test]
fn sizes_are_x_y_z_and_the_base_and_a_pinned_texture_stay() {
    let wall = "add box 0 0 2 8 4 1 0 uvScaleU=0.125 uvScaleV=0.0625 uvOffsetU=0 uvOffsetV=0";
    let scratch = pit(&format!(
        "{wall}\nadd box 0 9 1 2 2 3\nadd pyr 9 0 5 2 3 4\nadd cyl 9 9 2 1 1 2\n"
    ));
    let mut editor = open(&scratch);
    select_line(&mut editor, 1);
    editor.holding(Modifiers::COMMAND, |editor| select_line(editor, 2));
    assert_eq!(editor.find("Size Y").value, "3");
    editor.fill("Size Z", "8");
    select_line(&mut editor, 3);
    editor.fill("Size Z", "6");
    select_line(&mut editor, 4);
    editor.fill("Height", "5");
    editor.save();
    assert_eq!(
        scratch.read(PIT),
        "add box 0 0 4 8 8 1 0 uvScaleU=0.125 uvScaleV=0.125 uvOffsetU=0 uvOffsetV=0\n\
         add box 0 9 4 2 8 3\nadd pyr 9 0 7 2 3 6\nadd cyl 9 9 5 1 1 5\n"
    );
}

#[test]
fn an_arrival_is_dragged_by_its_pin() {
    let scratch = pit(&format!("{SLAB}\npickup A 4 -5 0\n"));
    scratch.write(YARD, "portal Pit 0 0 0 1 1 4 0 0 2 0\n");
    let mut editor = open(&scratch);
    let from = editor.find("Arrival from Yard").centre();
    let to = spot(&mut editor, "A") + vec2(1.0, 0.0);
    editor.drag(from, to);
    editor.save();
    assert_eq!(scratch.read(YARD), "portal Pit 0 0 0 1 1 4 4 -5 2 0\n");
}

#[test]
fn with_no_campaign_the_worlds_are_listed_by_their_own_folders() {
    let scratch = Scratch::with_files(&[("GameData/Worlds/Legacy/World3/World.ozone", SLAB)]);
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    editor.click("Open World3");
    editor.find("World viewport");
}
