//! What a play shows and leaves out, and the switches of the view.

use std::time::Duration;

use egui::Key;
use glam::{Vec3, vec3};
use image::{Rgba, RgbaImage};
use ozforge_tests::{Driver, RealWindow};

use super::{
    AHEAD, FAR_LAMP, STAND, Studio, WORLD, air, clear_air, gamma, grey, project, save, wall,
};

fn trigger_def(name: &str, statements: &str) -> String {
    format!(
        "entity \"{name}\" : trigger {{\n actions {{\n on_enter {{\n{statements}\n }}\n }}\n}}\n"
    )
}

#[test]
fn a_play_shows_pickups_and_stray_cubes_but_no_marks_until_asked() {
    let scratch = project();
    save(
        &scratch,
        "Worlds/Studio/oztex/tileset/1.png",
        &RgbaImage::from_pixel(1, 1, Rgba([255, 0, 0, 255])),
    );
    save(
        &scratch,
        "Worlds/Studio/oztex/tileset/2.png",
        &RgbaImage::from_pixel(1, 1, Rgba([0, 255, 0, 255])),
    );
    scratch.write("GameData/Items/board.obj", super::pictures::BOARD);
    scratch.write("GameData/Items/board.mtl", "newmtl paint\nKd 0 0 1\n");
    let sign =
        "entity \"Sign\" : pickup {\n mesh = board.obj\n stats {\n mesh_scale = 0.25\n }\n}\n";
    scratch.write("GameData/Items/Sign.ozls", sign);
    scratch.write(
        "GameData/Items/Card.ozls",
        "entity \"Card\" : pickup {\n icon = \"GameData/grey.png\"\n}\n",
    );
    let mut studio = Studio::open(scratch);
    let set = &(clear_air(1.0 / 0.33) + FAR_LAMP);

    // The board is 4 × 1.5 × 0.25 wide, around a point 0.5 over the line's.
    let expected = [
        (AHEAD + vec3(0.65, 0.0, 0.65), Vec3::Z),
        (AHEAD + Vec3::X * 0.85, Vec3::ZERO),
        (AHEAD + Vec3::X * 3.0, grey(0.502)),
    ];
    studio.show(
        "pickups",
        &[set, "pickup Sign 0 -10 1.5\npickup Card 3 -10 1.5\n"],
        &expected,
    );

    let volumes = "trigger T 2 -10.5 2 -4 -14 6\ndoor none.obj -3 -10.5 -1 0\nportal Studio -3 -9 0 -2 -8 4\n";
    let in_the_fill = vec3(0.0, -10.5, 4.0);
    let expected = [
        (AHEAD + Vec3::X * 2.0, Vec3::Y),
        (AHEAD + Vec3::X * 2.6, Vec3::ZERO),
        (vec3(-3.0, -10.0, -1.4), Vec3::Y),
        (in_the_fill, Vec3::ZERO),
        (vec3(-2.5, -8.0, 3.0), Vec3::ZERO),
    ];
    studio.show("cubes and no fills", &[set, volumes], &expected);
    assert!(!studio.editor.shows("Trigger T icon"));

    studio.editor.click("Show the editor's marks in a playtest");
    studio.editor.find("Trigger T icon");
    studio.expect_other("the trigger's fill", (in_the_fill, Vec3::ZERO));
}

#[test]
fn scripts_and_zones_set_the_light_of_a_play() {
    let scratch = project();
    for (name, statements) in [
        ("Dawn", "set_ambient 0.55 0.55 0.55\nset_fog 1 0 0 0.0035"),
        ("Storm", "set_fog 0 0 1 0.0035"),
        ("Calm", "restore_fog\nrestore_ambient"),
    ] {
        scratch.write(
            &format!("GameData/{name}.ozls"),
            trigger_def(name, statements),
        );
    }
    let mut studio = Studio::open(scratch);
    let set = &format!("box 0 -50.5 2 30 30 1 0 tex=GameData/grey.png\n{FAR_LAMP}");
    let trigger = |name: &str| format!("trigger {name} 3 3 5 -3 -3 0\n");
    let fogged = |lit: f32, fog: Vec3| grey(lit).lerp(fog, 0.131);

    let mut lines = set.clone();
    for (name, color) in [
        ("Dawn", fogged(0.336, Vec3::X)),
        ("Storm", fogged(0.336, Vec3::Z)),
        ("Calm", fogged(0.155, Vec3::X)),
    ] {
        lines += &trigger(name);
        studio.show_ahead(name, &[&lines], color);
    }

    // What a zone's line sets stays after the zone is gone.
    studio.show_ahead(
        "in a zone",
        &[set, &air("0 255 0 1 0 100", 0.0)],
        Vec3::Y * 0.5,
    );
    let nearer = &wall("tex=GameData/black.png");
    studio.show_ahead("after it", &[nearer, FAR_LAMP], Vec3::Y * 0.1);

    studio.editor.press(Key::K);
    studio.show_ahead(
        "the even light",
        &[&wall("tex=GameData/grey.png flags=2048")],
        grey(0.502),
    );
    studio.editor.press(Key::K);
    studio.expect(
        "the game's light again",
        &[(AHEAD, gamma(grey(0.502)).lerp(Vec3::Y, 0.1))],
    );
}

#[test]
fn the_editing_view_moves_only_while_it_is_animated() {
    let scratch = project();
    let fountain = "ParticleEmitter jet 0 0 1 rate=1e9 life=2 speed=9 sizeStart=3 r=255 g=0 b=255 \
                    rEnd=255 gEnd=0 bEnd=255 dirY=0 dirZ=1\nlight point 9 9 4 0 255 0 1 20 effect=3 flare=1\n";
    scratch.write(WORLD, format!("{STAND}{fountain}{}", clear_air(0.5)));
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(WORLD)));
    let has_particles = |editor: &mut RealWindow| {
        let picture = editor.picture();
        picture
            .pixels()
            .any(|it| it[0] > 230 && it[1] < 30 && it[2] > 230)
    };
    let is_idle = |editor: &mut RealWindow| {
        let frame = editor.frame();
        std::thread::sleep(Duration::from_secs(1));
        editor.frame() == frame
    };

    editor.hover("World viewport");
    editor.press(Key::K);
    editor.wait_until("a second without a frame", is_idle);
    assert!(!has_particles(&mut editor));

    editor.click("Animate the world");
    editor.wait_until("particles", has_particles);
    editor.click("Animate the world");
    editor.wait_until("a second without a frame", is_idle);
    assert!(!has_particles(&mut editor));
}

#[test]
fn flicker_and_panning_follow_the_plays_clock() {
    let scratch = project();
    let halves = RgbaImage::from_fn(64, 1, |x, _| {
        Rgba([[255, 0, 0, 255], [0, 0, 255, 255]][x as usize / 32])
    });
    save(&scratch, "halves.png", &halves);
    let slow = "entity \"Slow\" : light {\n stats {\n period = 3\n }\n}\n";
    scratch.write("GameData/Slow.ozls", slow);
    let mut studio = Studio::open(scratch);
    let night = &clear_air(0.0);

    // A watery light swings from 0.8 to 1 of its tint.
    let sun = "light directional 0 50 0 255 255 255 1 effect=1 name=Slow\n";
    let at = |flicker: f32| gamma(0.505 * vec3(0.8, 0.9, 1.2) * flicker);
    studio.show_ahead(
        "its dimmest",
        &[&wall("tex=GameData/grey.png"), night, sun],
        at(0.8),
    );
    studio.expect("its brightest", &[(AHEAD, at(1.0))]);

    let sliding = wall("tex=GameData/halves.png flags=264192 uvScaleU=0 panU=0.3");
    studio.show_ahead("one half", &[&sliding, night], Vec3::X);
    studio.expect("the other half", &[(AHEAD, Vec3::Z)]);
}
