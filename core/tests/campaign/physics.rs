//! The player's body, against the figures of the game's player.

use glam::{Vec2, Vec3};
use ozforge_core::Project;
use ozforge_core::play::{Input, Play};
use ozforge_core::walk::Controls;
use proptest::prelude::*;

const WORLD: &str = "GameData/Worlds/W/World.ozone";
const STILL: Controls = Controls {
    velocity: Vec2::ZERO,
    up: false,
    down: false,
};
const EAST: Controls = Controls {
    velocity: Vec2::new(5.4, 0.0),
    ..STILL
};
const UP: Controls = Controls { up: true, ..STILL };

/// The feet after each step, on a floor at height 0 with `lines` added.
fn trail(lines: &str, moves: &[(usize, Controls)]) -> Vec<Vec3> {
    let text = format!("add box 0 0 -0.5 400 1 400 0\nplayerstart 0 0 0\n{lines}");
    let mut heights = std::io::Cursor::new(Vec::new());
    let slope = image::GrayImage::from_fn(256, 2, |x, _| [x as u8].into());
    slope
        .write_to(&mut heights, image::ImageFormat::Png)
        .unwrap();
    let folder = tempfile::tempdir().unwrap();
    for (path, bytes) in [
        (WORLD, text.as_bytes()),
        ("GameData/Worlds/W/h.png", heights.get_ref()),
    ] {
        ozforge_core::disk::write(&folder.path().join(path), bytes).unwrap();
    }
    let project: Project = ozforge_core::disk::open(folder.path()).unwrap().0;
    let files = project.files();
    let mut play = Play::start(files, files.find(WORLD).unwrap(), None).unwrap();
    play.step(files, Input::default());
    let step = |controls| {
        play.step(
            files,
            Input {
                controls,
                crouches: false,
            },
        );
        assert!(
            !play.level().holds(&play.body),
            "inside a solid at {}",
            play.body.feet
        );
        play.body.feet
    };
    moves
        .iter()
        .flat_map(|&(steps, controls)| std::iter::repeat_n(controls, steps))
        .map(step)
        .collect()
}

fn end(lines: &str, moves: &[(usize, Controls)]) -> Vec3 {
    trail(lines, moves).pop().unwrap()
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 0.01, "{found} is not {expected}");
}

#[test]
fn a_jump_rises_by_speed_squared_over_twice_gravity() {
    for (zone, rise) in [
        ("", 2.25),
        (
            "zone gravity -9 -9 0 9 9 40 name=moon gravity=6 jump=12",
            12.0,
        ),
    ] {
        let trail = trail(zone, &[(1, UP), (100, STILL)]);
        assert_near(trail.iter().map(|feet| feet.z).fold(0.0, f32::max), rise);
        assert_near(trail[100].z, 0.0);
    }
}

#[test]
fn a_step_of_one_is_climbed_and_a_higher_one_stops_the_body() {
    assert!(
        end("add box 6 0 0.5 8 1 8 0", &[(20, EAST)]).abs_diff_eq(Vec3::new(5.4, 0.0, 1.0), 0.01)
    );
    assert!(
        end("add box 6 0 0.55 8 1.1 8 0", &[(20, EAST)])
            .abs_diff_eq(Vec3::new(1.25, 0.0, 0.0), 0.01)
    );
}

#[test]
fn the_body_needs_its_height_under_a_lintel_and_passes_where_a_wall_is_carved() {
    assert_near(end("add box 3 0 3.35 2 1 8 0", &[(20, EAST)]).x, 5.4);
    assert_near(end("add box 3 0 3.25 2 1 8 0", &[(20, EAST)]).x, 1.25);
    assert_near(
        end(
            "add box 3 0 4 2 8 8 0\nsub box 3 0 2 4 4 2 0",
            &[(20, EAST)],
        )
        .x,
        5.4,
    );
}

#[test]
fn a_ladder_is_climbed_at_six_and_holds_the_body() {
    let ladder = "zone ladder -1 -1 0 1 1 40 name=rungs";
    assert_near(end(ladder, &[(20, UP), (20, STILL)]).z, 6.0);
    assert_near(
        end(
            ladder,
            &[
                (20, UP),
                (
                    10,
                    Controls {
                        down: true,
                        ..STILL
                    },
                ),
            ],
        )
        .z,
        3.0,
    );
}

#[test]
fn a_stroke_rises_at_five_and_drag_limits_sinking() {
    let trail = trail(
        "zone water -9 -9 0 9 9 200 name=deep",
        &[(400, UP), (200, STILL)],
    );
    assert_near(trail[19].z, 5.0);
    // Steady where v = (v + 8 / 20) * 0.95.
    assert_near((trail[598].z - trail[599].z) * 20.0, 7.6);
}

#[test]
fn a_fall_is_capped_at_sixty() {
    let trail = trail(
        "zone ladder -1 -1 0 1 1 400 name=a ladder_speed=100",
        &[(70, UP), (100, EAST)],
    );
    assert_near((trail[168].z - trail[169].z) * 20.0, 60.0);
}

#[test]
fn a_heightmap_carries_the_body_and_never_blocks_it() {
    let trail = trail("heightmap h.png h.png 0 0 0 1 40 80 40", &[(20, EAST)]);
    assert_near(trail[19].x, 5.4);
    // It rises by 2 for each unit east, from 40 in its middle.
    assert!((trail[19].z - 50.8).abs() < 0.2, "{trail:?}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_walk_stays_out_of_solids_and_repeats_exactly(
        boxes in prop::collection::vec((3..12, -8..8, 0..4, 1..4), 0..20),
        moves in prop::collection::vec((1..20_usize, -5..9_i8, -9..9_i8, any::<bool>()), 1..12),
    ) {
        let lines: String = boxes.iter().map(|(x, y, z, size)| format!("add box {x} {y} {z} {size} {size} 1.3 0\n")).collect();
        let moves: Vec<_> = moves.iter().map(|&(steps, x, y, up)| (steps, Controls { velocity: Vec2::new(x.into(), y.into()), up, down: false })).collect();
        prop_assert_eq!(trail(&lines, &moves), trail(&lines, &moves));
    }
}
