//! Lights, fog and the grade.

use glam::{Vec3, vec3};
use ozforge_tests::Driver;

use super::{AHEAD, FAR_LAMP, Studio, air, clear_air, gamma, grey, project, wall};

const SUN: &str = "light directional 0 50 0 255 255 255 1\n";
/// 1 / (1 + 0.07 × 5 + 0.017 × 25)
const FALLOFF_AT_5: f32 = 0.563_38;
/// The specular share of a light that is behind the eye: 0.25 × 0.03.
const HEAD_ON_SPECULAR: f32 = 0.0075;

/// Of a grey wall in a light of this strength from the front, with no ambient.
fn lit_grey(strength: Vec3) -> Vec3 {
    gamma(0.5 * (1.0 + HEAD_ON_SPECULAR * strength) * strength)
}

#[test]
fn the_games_reference_values_are_drawn() {
    let mut studio = Studio::open(project());
    let plain = &wall("tex=GameData/grey.png");
    let black_at_50 = "box 0 -50.5 2 30 30 1 0 tex=GameData/black.png\n";
    let day = &clear_air(0.55);
    let night = &clear_air(0.0);

    // These two come first, since nothing unsets an ambient light or a fog.
    studio.show_ahead("no ambient set", &[plain, FAR_LAMP], grey(0.155));
    studio.show_ahead(
        "no fog set",
        &[black_at_50, FAR_LAMP],
        0.444 * vec3(0.7, 0.7, 0.8),
    );

    let lamp = |y: i32, radius: i32| format!("light point 0 {y} 2 255 255 255 1 {radius}\n");
    let flagged = |flags: i32| wall(&format!("tex=GameData/grey.png flags={flags}"));
    let mist = &air("255 255 255 0.0035 10 100", 0.0);
    studio.show_ahead("ambient alone", &[plain, day, FAR_LAMP], grey(0.336));
    studio.show_ahead("a sun", &[plain, day, SUN], grey(0.787));
    studio.show_ahead("a lamp at 5", &[plain, night, &lamp(-5, 40)], grey(0.562));
    studio.show_ahead("a lamp at 20", &[plain, night, &lamp(10, 40)], grey(0.266));
    studio.show_ahead(
        "a lamp with no radius",
        &[plain, night, &lamp(-5, 0)],
        grey(0.562),
    );
    studio.show_ahead("unlit", &[&flagged(2048), day, SUN], grey(0.730));
    studio.show_ahead("ambient only", &[&flagged(4096), day, SUN], grey(0.195));
    studio.show_ahead("a thin fog", &[black_at_50, mist, FAR_LAMP], grey(0.131));

    // The second pass adds as much again as the first.
    let glowing = &wall("tex=GameData/black.png flags=16384 glow=(0.1,0.1,0.1) glowScale=2");
    studio.show_ahead("a glow", &[glowing, night, FAR_LAMP], grey(2.0 * 0.481));
}

#[test]
fn each_kind_of_light_follows_its_formula() {
    let scratch = project();
    let def = "entity \"Still\" : light {\n stats {\n effect = 3\n is_static = 1\n }\n}\n";
    scratch.write("GameData/Worlds/Studio/Still.ozls", def);
    let mut studio = Studio::open(scratch);
    let set = &(wall("tex=GameData/grey.png") + &clear_air(0.0));

    // It shines along (10 ahead, 5 down), so the wall gets 0.4 × 10 / √125.
    studio.show_ahead("the default light", &[set], lit_grey(grey(0.3578)));

    let spot =
        |target_y: i32| format!("light spot 0 -5 2 0 {target_y} 2 255 255 255 1 40 0.95 0.8\n");
    studio.show_ahead("a spot aimed at the wall", &[set, &spot(-10)], grey(0.0));
    // 3 aside, the cosine is 5 / √34 = 0.8575: the cone gives 0.3281 and the falloff 0.5035.
    let in_the_rim = (
        AHEAD + Vec3::X * 3.0,
        lit_grey(grey(0.8575 * 0.3281 * 0.5035)),
    );
    let on_the_axis = (AHEAD, lit_grey(grey(FALLOFF_AT_5)));
    studio.show(
        "a spot aimed away",
        &[set, &spot(0)],
        &[on_the_axis, in_the_rim],
    );

    // 5 is 0.5238 of the way from 0.65 × 6 to 6, which leaves 0.4643.
    let short = "light point 0 -5 2 255 255 255 1 6\n";
    studio.show_ahead(
        "the end of a radius",
        &[set, short],
        lit_grey(grey(0.4643 * FALLOFF_AT_5)),
    );

    let fire = "light point 0 -5 2 255 255 255 1 40 name=Still\n";
    studio.show_ahead(
        "a def's effect",
        &[set, fire],
        lit_grey(vec3(1.4, 0.7, 0.3) * FALLOFF_AT_5),
    );

    let suns = |count| "light directional 0 50 0 255 255 255 0.01\n".repeat(count);
    let red = "light point 0 -5 2 255 0 0 1 0\n";
    let with_red = lit_grey(grey(0.63) + Vec3::X * FALLOFF_AT_5);
    studio.show_ahead("64 lights", &[set, red, &suns(63)], with_red);
    studio.show_ahead(
        "one light too many",
        &[set, red, &suns(64)],
        lit_grey(grey(0.64)),
    );
}

#[test]
fn specular_haze_and_flares_follow_their_formulas() {
    let scratch = project();
    let coal = image::RgbaImage::from_pixel(1, 1, image::Rgba([3, 3, 3, 255]));
    super::save(&scratch, "coal.png", &coal);
    let mut studio = Studio::open(scratch);
    let night = &clear_air(0.0);

    // Without the specular this would be 0.710.
    let glare = "light directional 0 50 0 255 255 255 40\n";
    let shiny = gamma(grey(3.0 / 255.0 * (1.0 + 40.0 * HEAD_ON_SPECULAR) * 40.0));
    studio.show_ahead(
        "specular",
        &[&wall("tex=GameData/coal.png"), night, glare],
        shiny,
    );

    // The lamp is behind the wall, 5 from its face. The ramp from 0 to 20 limits the fog to a half.
    let black = &wall("tex=GameData/black.png");
    let smog = &air("0 0 102 1 0 20", 0.0);
    let behind = "light point 0 -15 2 255 0 0 2 6\n";
    studio.show_ahead(
        "haze",
        &[black, smog, behind],
        0.5 * vec3(0.3 * 2.0 / 1.5, 0.0, 0.4),
    );

    // A radius of 50 makes a flare 4 wide and a corona 10. Halfway out, each has 0.5^2.5 left.
    let halfway = 0.176_78;
    let lamp = |tail: &str| format!("light point 0 -10 2 255 0 255 3 50 {tail}\n");
    let magenta = vec3(1.0, 0.0, 1.0);
    let flare = [
        (AHEAD + Vec3::X, magenta * 180.0 / 255.0 * halfway),
        (AHEAD + Vec3::X * 2.1, Vec3::ZERO),
    ];
    studio.show("a flare", &[night, &lamp("flare=1")], &flare);
    let corona = [(AHEAD + Vec3::Z * 2.5, magenta * 70.0 / 255.0 * halfway)];
    studio.show("a corona", &[night, &lamp("corona=1")], &corona);
}

#[test]
fn the_grade_follows_the_scene() {
    let mut studio = Studio::open(project());
    studio.editor.click("Apply the game's colour grade");

    // A fog that is opaque at once makes the whole view 0.6, 0.4, 0.2. Contrast takes that to 0.606,
    // 0.394, 0.182, whose luma is 0.4238.
    let screen = "box 0 -10.5 2 80 80 1 0\n";
    let graded = vec3(0.6242, 0.3910, 0.1578);
    // This is 0.4 of the view's height over its centre, so the vignette leaves 1 - 0.44 × 0.4².
    let high = AHEAD + Vec3::Z * 0.8 * 10.0 * 30_f32.to_radians().tan();
    let lines = [screen, &air("153 102 51 50 0 1", 0.0), FAR_LAMP];
    studio.show(
        "the grade",
        &lines,
        &[(AHEAD, graded), (high, graded * 0.9296)],
    );

    // Only what is bright spills over its edge, which is at X = 4.
    let beside = AHEAD + Vec3::X * (4.0 + 2.0 * 11.547 / studio.view.height());
    let unlit = |name: &str| wall(&format!("tex=GameData/{name}.png flags=2048")) + &clear_air(0.0);
    studio.show(
        "no bloom",
        &[&unlit("grey")],
        &[(AHEAD, grey(0.745)), (beside, Vec3::ZERO)],
    );
    studio.show_ahead("bloom", &[&unlit("white")], Vec3::ONE);
    let picture = studio.editor.picture();
    assert!((0.1..0.43).contains(&studio.color_at(&picture, beside).x));
    assert_eq!(studio.color_at(&picture, beside + Vec3::X), Vec3::ZERO);
}
