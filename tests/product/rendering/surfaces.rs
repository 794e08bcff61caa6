//! Surface flags and materials.

use glam::{Vec3, vec3};
use image::{Rgba, RgbaImage};

use super::{AHEAD, FAR_LAMP, Studio, air, clear_air, gamma, grey, project, save, wall};

/// An unlit grey face, 0.731 on screen, behind the wall.
const BEHIND: &str = "box 0 -20.5 2 30 30 1 0 tex=GameData/grey.png flags=2048\n";
const UNLIT_GREY: f32 = 0.731;

#[test]
fn each_flag_changes_a_face_as_in_the_game() {
    let mut studio = Studio::open(project());
    let set = &format!("{BEHIND}{FAR_LAMP}{}", clear_air(0.0));
    let face = |picture: &str, flags: i32, tail: &str| {
        wall(&format!("tex=GameData/{picture}.png flags={flags} {tail}"))
    };
    let over = |color: f32, alpha: f32| grey(color * alpha + UNLIT_GREY * (1.0 - alpha));

    studio.show_ahead(
        "alpha with no flag",
        &[set, &face("veil", 2048, "alpha=0.5")],
        grey(1.0),
    );
    studio.show_ahead(
        "translucent",
        &[set, &face("veil", 2048 + 128, "alpha=0.5")],
        over(1.0, 0.125),
    );
    studio.show_ahead(
        "a plain brush's alpha",
        &[set, &wall("tex=GameData/veil.png")],
        over(0.0, 0.25),
    );
    let two_sided = &face("black", 128 + 1024, "alpha=0.5");
    studio.show_ahead("both sides", &[set, two_sided], over(0.0, 0.75));
    studio.show_ahead(
        "masked out",
        &[set, &face("veil", 2048 + 64, "cutoff=0.3")],
        grey(UNLIT_GREY),
    );
    studio.show_ahead(
        "masked in",
        &[set, &face("veil", 2048 + 64, "cutoff=0.2")],
        grey(1.0),
    );
    studio.show_ahead(
        "multiply",
        &[set, &face("grey", 2048 + 512, "")],
        grey(UNLIT_GREY * UNLIT_GREY),
    );

    let backdrop = &face("grey", 8, "");
    let sky = "zone sky -9 -9 -9 9 9 9\n";
    studio.show_ahead(
        "a backdrop with no sky zone",
        &[set, backdrop],
        grey(UNLIT_GREY),
    );
    studio.show_ahead("a backdrop", &[set, backdrop, sky], gamma(grey(0.5 * 0.55)));

    let fog = &(air("51 0 0 1 0 20", 0.0) + FAR_LAMP);
    let fogged = |color: Vec3| (color + vec3(0.2, 0.0, 0.0)) / 2.0;
    studio.show_ahead(
        "no fog",
        &[fog, &face("grey", 2048 + 67_108_864, "")],
        grey(UNLIT_GREY),
    );
    studio.show_ahead(
        "fog",
        &[fog, &face("grey", 2048, "")],
        fogged(grey(UNLIT_GREY)),
    );
    let blended = &face("grey", 2048 + 256, "alpha=0.5");
    studio.show_ahead(
        "blended with no fog",
        &[fog, blended],
        grey(UNLIT_GREY / 2.0),
    );
    let glowing = &face("black", 16384, "glow=(0,0.2,0)");
    studio.show_ahead(
        "a glow in fog",
        &[fog, glowing],
        2.0 * fogged(Vec3::Y * 0.481),
    );
}

#[test]
fn a_material_is_drawn_from_its_baked_pictures() {
    let scratch = project();
    for (name, pixel) in [
        ("red", [128, 0, 0, 255]),
        ("ember", [51, 51, 51, 255]),
        // It leans along U by 0.6, and stands 0.8 high.
        ("slope", [204, 128, 230, 255]),
    ] {
        save(
            &scratch,
            &format!("Materials/{name}.png"),
            &RgbaImage::from_pixel(4, 2, Rgba(pixel)),
        );
    }
    for (name, baked) in [
        ("Red", "red.png - -"),
        ("Ember", "- - ember.png"),
        ("Slope", "GameData/grey.png slope.png -"),
    ] {
        let text = format!(
            "ozmat 1\nmaterial {name}\nnode a constant 1 1 1 1\nnode b normal a 2\nbaked {baked}\n"
        );
        scratch.write(&format!("GameData/Materials/of_{name}.ozmat"), text);
    }
    scratch.write("GameData/board.obj", super::pictures::BOARD);
    let mut studio = Studio::open(scratch);
    let night = &(clear_air(0.0) + FAR_LAMP);
    let red = vec3(UNLIT_GREY, 0.0, 0.0);

    let painted = &wall("tex=GameData/white.png flags=2048 material=Red");
    studio.show_ahead("on a brush", &[night, painted], red);
    let other_face = &wall("tex=GameData/white.png flags=2048 facenz_material=Red");
    studio.show_ahead("on another face", &[night, other_face], Vec3::ONE);
    let this_face = &wall("tex=GameData/white.png flags=2048 facepz_material=Red");
    studio.show_ahead("on this face", &[night, this_face], red);

    // An emissive picture has no second pass, so this is a glow of 0.2 after the first alone.
    studio.show_ahead(
        "emissive",
        &[night, &wall("tex=GameData/black.png material=Ember")],
        grey(0.481),
    );

    // U runs along +X on the board. At a strength of 2 the normal is 1.2 that way and 0.8 toward the
    // eye, so a sun at 45° to either side meets it at a cosine of 0.98 or not at all.
    let board = "Mesh.Static GameData/board.obj 0 -10 2 0 material=Slope\n";
    let sun = |x: i32| format!("light directional {x} 50 0 255 255 255 1\n");
    let toward = [(AHEAD, gamma(grey(0.502 * 0.981)))];
    studio.show("a normal picture", &[night, board, &sun(50)], &toward);
    studio.show_ahead("its far side", &[night, board, &sun(-50)], Vec3::ZERO);
}
