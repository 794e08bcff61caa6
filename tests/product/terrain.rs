//! The terrain and scatter tools and a prop's collision, by mouse and keyboard.

use std::sync::Arc;

use egui::{Key, Modifiers, PointerButton, vec2};
use glam::Vec3;
use image::{GrayImage, Luma, Rgb, RgbImage};
use ozforge_core::Project;
use ozforge_core::ozone::terrain::GroundPictures;
use ozforge_core::picture::Raster;
use ozforge_core::space::to_file;
use ozforge_tests::{Driver, RealWindow, Scratch, Windowless};
use ozforge_viewport::world::Scene;
use ozforge_viewport::{Batch, Camera};

use crate::command::ozforge;
use crate::worlds::spot;

const WORLD: &str = "GameData/Worlds/Moor/World.ozone";
const HEIGHTS: &str = "GameData/Worlds/Moor/Models/h.png";
const COVER: &str = "GameData/Worlds/Moor/Models/c.png";
/// 64 a side with a pixel to a unit, and level at Z 0, which is grey 100.
const HEIGHTMAP: &str = "heightmap Models/h.png Models/c.png 0 0 -10 1 64 25.5 64\n";
/// Pixels 16 32 and 48 32.
const MARKS: &str = "pickup A -16 0 0\npickup B 16 0 0\npickup C -16 -16 0\npickup D 16 16 0\n";
const FLOOR: &str = "add box 0 0 -0.5 64 1 64 0\n";
const POST: &str =
    "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv 0 4 0\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n";

fn save_picture(scratch: &Scratch, path: &str, picture: impl Into<image::DynamicImage>) {
    scratch.write(path, "");
    picture.into().save(scratch.path(path)).unwrap();
}

fn moor() -> Scratch {
    let scratch = Scratch::with_files(&[(WORLD, format!("{HEIGHTMAP}{MARKS}"))]);
    save_picture(
        &scratch,
        HEIGHTS,
        GrayImage::from_pixel(65, 65, Luma([100])),
    );
    save_picture(
        &scratch,
        COVER,
        RgbImage::from_pixel(64, 64, Rgb([0, 200, 0])),
    );
    scratch
}

fn open(scratch: &Scratch) -> Windowless {
    let mut editor = Windowless::open(scratch, Some(scratch.path(WORLD)));
    editor.wait_until("the assets", |it| !it.shows("Loading assets…"));
    editor
}

fn grey(scratch: &Scratch, path: &str, x: u32, y: u32) -> u8 {
    image::open(scratch.path(path)).unwrap().into_luma8()[(x, y)][0]
}

fn drag_marks(editor: &mut impl Driver, from: &str, to: &str) {
    let [from, to] = [from, to].map(|mark| spot(editor, mark));
    editor.drag(from, to);
}

fn click_mark(editor: &mut impl Driver, mark: &str) {
    let at = spot(editor, mark);
    editor.click_at(at);
}

#[test]
fn a_drag_makes_level_ground_with_room_down_and_up_and_no_problem() {
    let scratch = Scratch::with_files(&[(WORLD, MARKS)]);
    let tile = RgbImage::from_pixel(8, 8, Rgb([10, 90, 30]));
    save_picture(
        &scratch,
        "GameData/Worlds/Moor/oztex/tileset/grass.png",
        tile,
    );
    let mut editor = open(&scratch);
    editor.press(Key::E);
    drag_marks(&mut editor, "C", "D");
    editor.save();

    let line = "heightmap Models/terrain.png Models/terrain_cover.png 0 0 -8.5 1 32 25.5 32\n";
    assert_eq!(scratch.read(WORLD), format!("{MARKS}{line}"));
    // Black is at -8.5 and white 25.5 higher, so 85 is at 0.
    assert_eq!(
        grey(&scratch, "GameData/Worlds/Moor/Models/terrain.png", 9, 9),
        85
    );
    let cover = image::open(scratch.path("GameData/Worlds/Moor/Models/terrain_cover.png"));
    assert_eq!(cover.unwrap().into_rgb8()[(99, 99)].0, [10, 90, 30]);
    let report = ozforge(&scratch, &["check", WORLD, "--json"])
        .json()
        .to_string();
    assert!(!report.contains("terrain"), "{report}");
}

#[test]
fn each_stroke_is_one_undo_step_and_changes_only_its_picture() {
    let scratch = moor();
    let original = std::fs::read(scratch.path(HEIGHTS)).unwrap();
    let mut editor = open(&scratch);
    editor.press(Key::E);
    drag_marks(&mut editor, "A", "C");
    editor.holding(Modifiers::COMMAND, |editor| click_mark(editor, "B"));
    editor.save();
    assert!(grey(&scratch, HEIGHTS, 16, 24) > 105);
    assert!(grey(&scratch, HEIGHTS, 48, 32) < 100);
    assert_eq!(grey(&scratch, HEIGHTS, 32, 32), 100);
    assert_eq!(scratch.read(WORLD), format!("{HEIGHTMAP}{MARKS}"));

    editor.undo();
    editor.save();
    assert!(grey(&scratch, HEIGHTS, 16, 24) > 105);
    assert_eq!(grey(&scratch, HEIGHTS, 48, 32), 100);
    editor.undo();
    editor.save();
    assert_eq!(std::fs::read(scratch.path(HEIGHTS)).unwrap(), original);
}

#[test]
fn escape_drops_a_stroke_and_keeps_the_tool() {
    let scratch = moor();
    let mut editor = open(&scratch);
    editor.press(Key::E);
    let [from, to] = ["A", "B"].map(|mark| spot(&mut editor, mark));
    editor.begin_drag(PointerButton::Primary, from, to);
    editor.press(Key::Escape);
    editor.set_button(PointerButton::Primary, false);
    assert!(editor.shows("All saved") && editor.shows("Tool: Terrain"));
}

/// Clicks `choosing` to get the clay tile on the brush, and paints at A.
fn paints_clay_after(choosing: [&str; 2]) {
    let scratch = moor();
    let tile = RgbImage::from_pixel(8, 8, Rgb([200, 0, 0]));
    save_picture(
        &scratch,
        "GameData/Worlds/Moor/oztex/tileset/clay.png",
        tile,
    );
    let mut editor = open(&scratch);
    editor.press(Key::E);
    editor.click("Paint the ground");
    editor.fill("Brush strength", "100");
    for label in choosing {
        editor.click(label);
    }
    click_mark(&mut editor, "A");
    editor.save();

    editor.find("Saved 1 file");
    assert_eq!(scratch.read(WORLD), format!("{HEIGHTMAP}{MARKS}"));
    let cover = image::open(scratch.path(COVER)).unwrap().into_rgb8();
    assert_eq!(
        [cover[(16, 32)].0, cover[(48, 32)].0],
        [[200, 0, 0], [0, 200, 0]]
    );
}

#[test]
fn a_tile_from_the_strip_is_painted_into_the_cover() {
    paints_clay_after(["What to paint with", "clay"]);
}

#[test]
fn a_picture_from_assets_is_painted_into_the_cover() {
    paints_clay_after(["Assets tab", "Asset clay.png"]);
}

#[test]
fn collision_with_no_mesh_selected_says_what_it_needs() {
    for selects_the_floor in [false, true] {
        let scratch = with_post(FLOOR);
        let mut editor = open(&scratch);
        if selects_the_floor {
            editor.click("Box, line 1");
        }
        editor.shortcut(Modifiers::SHIFT, Key::C);
        editor.find_containing("a mesh to give collision to");
    }
}

#[test]
fn a_stroke_shows_before_the_button_is_let_go() {
    let scratch = moor();
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(WORLD)));
    let [from, to] = ["A", "B"].map(|mark| spot(&mut editor, mark));
    let between = from.lerp(to, 0.4) + vec2(0.0, 7.0);
    let is_green = |editor: &mut RealWindow| {
        let [red, green, _] = editor.picture()[(between.x as u32, between.y as u32)].0;
        green > red
    };
    editor.wait_until("green ground", is_green);
    editor.press(Key::E);
    editor.click("Paint the ground");
    editor.begin_drag(PointerButton::Primary, from, to);
    editor.wait_until("brown paint", |editor| !is_green(editor));
    editor.press(Key::Escape);
    editor.wait_until("green ground again", is_green);
}

fn with_post(lines: &str) -> Scratch {
    Scratch::with_files(&[(WORLD, lines), ("GameData/Environment/post.obj", POST)])
}

/// X, Y and Z of each mesh.
fn meshes(scratch: &Scratch) -> Vec<[f32; 3]> {
    let origin = |line: &str| {
        let words: Vec<&str> = line.split(' ').collect();
        [2, 3, 4].map(|index| words[index].parse().unwrap())
    };
    let text = scratch.read(WORLD);
    text.lines()
        .filter(|it| it.starts_with("Mesh"))
        .map(origin)
        .collect()
}

#[test]
fn a_rectangle_is_scattered_as_one_group_on_the_floor_and_out_of_walls() {
    let before = format!("{FLOOR}add box 0 0 1 8 2 8 0\n{MARKS}");
    let scratch = with_post(&before);
    let mut editor = open(&scratch);
    editor.press(Key::Z);
    editor.click("Scatter over a rectangle");
    drag_marks(&mut editor, "C", "D");
    editor.save();

    let text = scratch.read(WORLD);
    assert!(
        text.starts_with(&format!("{before}# @group Scattered post\n")),
        "{text}"
    );
    let placed = meshes(&scratch);
    // 2 to each 10 by 10 of 32 by 32 are 20, less those in the block and those too close.
    assert!((10..=25).contains(&placed.len()), "{text}");
    for [x, y, z] in placed {
        assert!(
            (4.0..=16.1).contains(&x.abs().max(y.abs())) && z == 0.0,
            "{x} {y} {z}"
        );
    }
    editor.undo();
    editor.save();
    assert_eq!(scratch.read(WORLD), before);
}

#[test]
fn what_is_brushed_onto_a_slope_stands_on_it_and_can_be_rubbed_out() {
    let scratch = moor();
    scratch.write("GameData/Environment/post.obj", POST);
    // Rises 0.1 for each unit of Y, through Z 0 at Y 0.
    save_picture(
        &scratch,
        HEIGHTS,
        GrayImage::from_fn(65, 65, |_, y| Luma([68 + y as u8])),
    );
    let mut editor = open(&scratch);
    editor.press(Key::Z);
    drag_marks(&mut editor, "A", "B");
    editor.save();
    let placed = meshes(&scratch);
    assert!(placed.len() > 5);
    for [x, y, z] in placed {
        assert!((z - y / 10.0).abs() < 0.011 && y.abs() < 8.2, "{x} {y} {z}");
    }

    editor.fill("Brush size", "24");
    editor.holding(Modifiers::COMMAND, |editor| {
        let [from, to] = ["A", "B"].map(|mark| spot(editor, mark));
        editor.begin_drag(PointerButton::Primary, from, to);
        editor.set_button(PointerButton::Primary, false);
    });
    editor.save();
    assert_eq!(scratch.read(WORLD), format!("{HEIGHTMAP}{MARKS}"));
}

#[test]
fn a_selected_mesh_gets_collision_in_a_group_and_again_changes_nothing() {
    let scratch = with_post(&format!(
        "{FLOOR}Mesh.Static GameData/Environment/post.obj 0 0 0 0 scale=3\n"
    ));
    let mut editor = open(&scratch);
    editor.click("Static mesh post.obj icon");
    editor.shortcut(Modifiers::SHIFT, Key::C);
    editor.save();
    let once = scratch.read(WORLD);
    assert!(
        once.starts_with(&format!("{FLOOR}# @group post\nMesh")),
        "{once}"
    );
    assert!(
        (2..=8).contains(&once.matches("flags=16").count()),
        "{once}"
    );
    editor.shortcut(Modifiers::SHIFT, Key::C);
    editor.save();
    assert_eq!(scratch.read(WORLD), once);
}

#[test]
fn an_outside_change_to_a_picture_is_what_the_next_stroke_starts_from() {
    let scratch = moor();
    let mut editor = open(&scratch);
    editor.press(Key::E);
    click_mark(&mut editor, "A");
    editor.save();
    save_picture(
        &scratch,
        HEIGHTS,
        GrayImage::from_pixel(65, 65, Luma([101])),
    );
    editor.find_containing("Reloaded");
    click_mark(&mut editor, "B");
    editor.save();
    assert_eq!(grey(&scratch, HEIGHTS, 16, 32), 101);
    assert!(grey(&scratch, HEIGHTS, 48, 32) > 101);
}

#[test]
fn a_heightmap_that_is_added_at_a_spot_has_pictures_of_its_own() {
    let scratch = Scratch::with_files(&[(WORLD, format!("{FLOOR}{MARKS}"))]);
    let mut editor = open(&scratch);
    editor.right_click("World viewport");
    editor.click("Add here");
    editor.click("Add here > Heightmap");
    editor.save();
    assert!(
        scratch
            .read(WORLD)
            .contains("heightmap Models/terrain.png Models/terrain_cover.png ")
    );
    assert_eq!(
        grey(&scratch, "GameData/Worlds/Moor/Models/terrain.png", 0, 0),
        85
    );
}

#[test]
fn one_pixel_of_a_large_heightmap_is_drawn_and_picked_and_rebuilds_only_the_chunks_near_it() {
    let line = "heightmap h.png c.png 0 0 0 1 1024 25.5 1024\n";
    let project = Project::in_memory([(WORLD, line)]).unwrap();
    let world = project.files().iter().next().unwrap().1.world().unwrap();
    let id = world.entries()[0].id;
    let mut scene = Scene::new(Default::default(), |_| [0; 3]);
    scene.update(world, 1, None);
    let lens = Camera::default().lens(glam::vec2(800.0, 600.0));
    let mut draw = |heights: &Raster| {
        let pictures = GroundPictures {
            heights: Some(heights.clone().into()),
            cover: None,
        };
        scene.show_grounds([(id, pictures)].into());
        scene.batches(&[], Vec3::ONE, &lens)
    };

    let mut heights = Raster::filled(glam::uvec2(1025, 1025), [0, 0, 0, 255]);
    let before = draw(&heights);
    heights.set(519, 521, [50, 50, 50, 255]);
    let after = draw(&heights);
    let vertices: usize = after.iter().map(|it| it.geometry.vertices().count()).sum();
    assert!(vertices < 6 * 1024 * 1024 / 8, "far ground is coarser");

    // Its tile's pixels are in one chunk, and on the rims of the eight around that.
    let pages = |batches: &[Batch]| -> Vec<_> {
        let pages = batches.iter().flat_map(|it| &it.geometry.pages);
        pages.filter(|it| !it.is_empty()).map(Arc::as_ptr).collect()
    };
    let old_pages = pages(&before);
    assert!(
        pages(&after)
            .iter()
            .filter(|it| !old_pages.contains(it))
            .count()
            <= 9
    );

    let mut points = after.iter().flat_map(|batch| {
        let vertices = batch.geometry.vertices();
        vertices.map(|it| to_file(batch.place.transform_point3(it.position)))
    });
    let tip = Vec3::new(7.0, 9.0, 5.0);
    assert!(points.any(|it| it.abs_diff_eq(tip, 0.001)));
    let floor = scene.floor_under(tip.with_z(20.0), &[]).unwrap();
    assert!((floor - tip.z).abs() < 0.01);
}
