//! The player's loop, frame by frame, against figures worked out from the game's rules.

use glam::{Vec2, Vec3};
use ozforge_core::Project;
use ozforge_core::play::{Input, Play};
use ozforge_core::walk::Controls;
use proptest::prelude::*;

const WORLD: &str = "GameData/Worlds/W/World.ozone";
const FLOOR: &str = "add box 0 0 -0.5 400 1 400 0";

const fn held(velocity: Vec2, up: bool, down: bool) -> Input {
    Input {
        controls: Controls { velocity, up, down },
        crouches: false,
    }
}

/// 0.09 a frame.
const WALK: Vec2 = Vec2::new(5.4, 0.0);
const STILL: Input = held(Vec2::ZERO, false, false);
const EAST: Input = held(WALK, false, false);
const WEST: Input = held(Vec2::new(-5.4, 0.0), false, false);
const UP: Input = held(Vec2::ZERO, true, false);
const DOWN: Input = held(Vec2::ZERO, false, true);
const CROUCH: Input = Input {
    crouches: true,
    ..STILL
};

struct Walker {
    project: Project,
    play: Play,
}

impl Walker {
    /// The world may use `h.png`, which brightens evenly from west to east.
    fn in_world(text: &str, eye: Option<Vec3>) -> Self {
        let mut heights = std::io::Cursor::new(Vec::new());
        let slope = image::GrayImage::from_fn(256, 2, |x, _| [x as u8].into());
        slope
            .write_to(&mut heights, image::ImageFormat::Png)
            .unwrap();

        let folder = tempfile::tempdir().unwrap();
        let picture = "GameData/Worlds/W/h.png";
        for (path, bytes) in [(WORLD, text.as_bytes()), (picture, heights.get_ref())] {
            ozforge_core::disk::write(&folder.path().join(path), bytes).unwrap();
        }
        let project = ozforge_core::disk::open(folder.path()).unwrap().0;
        let world = project.files().find(WORLD).unwrap();
        let play = Play::start(project.files(), world, eye).unwrap();
        Self { project, play }
    }

    /// At the origin, on a floor at height 0 with `lines` added.
    fn on_floor(lines: &str) -> Self {
        Self::in_world(&format!("{FLOOR}\nplayerstart 0 0 0\n{lines}"), None)
    }

    /// The feet after each frame.
    fn trail(&mut self, moves: &[(usize, Input)]) -> Vec<Vec3> {
        let mut trail = Vec::new();
        for &(frames, input) in moves {
            for _ in 0..frames {
                self.play.step(self.project.files(), input);
                trail.push(self.play.body.feet);
            }
        }
        trail
    }

    fn end(&mut self, moves: &[(usize, Input)]) -> Vec3 {
        self.trail(moves).pop().unwrap()
    }

    fn peak(&mut self, moves: &[(usize, Input)]) -> f32 {
        let trail = self.trail(moves);
        trail.iter().map(|feet| feet.z).fold(f32::MIN, f32::max)
    }
}

/// A block from X 2 to 22 that stands on the floor.
fn block(height: f32) -> String {
    format!("add box 12 0 {} 20 {height} 8 0", height / 2.0)
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!(
        (found - expected).abs() < 0.002,
        "{found} is not {expected}"
    );
}

#[test]
fn the_player_def_multiplies_the_walking_speed_and_a_second_has_sixty_frames() {
    let player = "entity \"Player\" : upgrade {\nmovement_speed = 1.4\n}\n";
    let settings = "(player: (stepsPerSecond: 20))";
    let project = Project::in_memory([
        (WORLD, FLOOR),
        ("GameData/Pawn/Player/Player.ozls", player),
        ("GameData/Ozforge.editor.ron", settings),
    ])
    .unwrap();
    let world = project.files().find(WORLD).unwrap();
    let play = Play::start(project.files(), world, None).unwrap();

    assert_near(play.level().player.walk, 7.56);
    assert_eq!(play.level().player.steps_per_second, 60.0);
    assert_near(Walker::on_floor("").play.level().player.walk, 5.4);
}

#[test]
fn a_jump_rises_2_175_with_full_control_and_needs_a_new_press() {
    // The sum of (9 - 0.3 k) / 60 over 30 frames.
    assert_near(Walker::on_floor("").peak(&[(1, UP), (70, STILL)]), 2.175);
    // The sum of (12 - 0.1 k) / 60 over 120 frames.
    let moon = "zone gravity -9 -9 0 9 9 40 name=moon gravity=6 jump=12";
    assert_near(Walker::on_floor(moon).peak(&[(1, UP), (200, STILL)]), 11.9);

    let steered = Walker::on_floor("").end(&[(1, UP), (20, EAST), (10, WEST)]);
    assert_near(steered.x, 0.9);

    let mut walker = Walker::on_floor("");
    walker.trail(&[(70, UP)]);
    assert_eq!(walker.peak(&[(30, UP)]), 0.0);
    // Nor does a press in the air count.
    assert_near(
        walker.peak(&[(1, STILL), (1, UP), (20, STILL), (50, UP)]),
        2.175,
    );
}

#[test]
fn a_fall_is_capped_at_sixty_and_does_no_damage() {
    let mut walker = Walker::in_world(FLOOR, Some(Vec3::Z * 300.0));
    let trail = walker.trail(&[(500, STILL)]);
    assert_near(trail[250].z - trail[251].z, 1.0);
    assert_eq!((trail[499].z, walker.play.health()), (0.0, 100.0));
}

#[test]
fn a_step_of_one_is_climbed_when_the_centre_gets_there_and_a_higher_one_stops_the_body() {
    let trail = Walker::on_floor(&block(1.0)).trail(&[(60, EAST)]);
    // The centre passes X 2 in frame 23.
    assert_eq!((trail[21].z, trail[22].z), (0.0, 1.0));
    assert_near(trail[59].x, 5.4);

    // The box is tested a frame late, so the body ends one stride past X 1.25.
    let stopped = Walker::on_floor(&block(1.1)).end(&[(60, EAST)]);
    assert_near(stopped.x, 1.26);
    assert_eq!(stopped.z, 0.0);
}

#[test]
fn a_ledge_of_three_is_stepped_onto_in_the_air() {
    let jump_then_walk = [(1, UP), (12, STILL), (60, EAST)];
    assert_eq!(Walker::on_floor(&block(3.0)).end(&jump_then_walk).z, 3.0);
    assert!(Walker::on_floor(&block(3.2)).end(&jump_then_walk).x < 1.35);
}

#[test]
fn a_wall_stops_all_three_axes_and_the_player_can_back_off() {
    let along = held(Vec2::new(5.4, 2.0), false, false);
    let mut walker = Walker::on_floor(&block(9.0));
    let trail = walker.trail(&[(60, along)]);
    assert_eq!(trail[14], trail[59]);
    assert_eq!(walker.peak(&[(20, held(WALK, true, false))]), 0.0);
    assert!(walker.end(&[(20, WEST)]).x < 0.0);
}

#[test]
fn touching_counts_so_a_lintel_must_be_higher_than_the_body_crouched_or_not() {
    let lintel = |bottom: f32| format!("add box 3 0 {} 2 2 8 0", bottom + 1.0);
    assert_near(Walker::on_floor(&lintel(2.85)).end(&[(60, EAST)]).x, 5.4);
    assert_near(Walker::on_floor(&lintel(2.75)).end(&[(60, EAST)]).x, 1.26);

    let creep = Input {
        crouches: true,
        ..EAST
    };
    let mut crouched = Walker::on_floor(&lintel(2.75));
    assert_near(crouched.end(&[(90, CROUCH), (60, creep)]).x, 1.26);

    // Jambs at Y = ±0.75, exactly the body's width apart.
    let gap = "add box 3 2.75 4 2 8 4 0\nadd box 3 -2.75 4 2 8 4 0";
    assert_near(Walker::on_floor(gap).end(&[(60, EAST)]).x, 1.26);
    let carved = "add box 3 0 4 2 8 8 0\nsub box 3 0 2 4 4 2 0";
    assert_near(Walker::on_floor(carved).end(&[(60, EAST)]).x, 5.4);
}

#[test]
fn only_the_centre_is_supported() {
    let mut walker = Walker::in_world("add box 0 0 -0.5 2 1 2 0\nplayerstart 0 0 0", None);
    assert_eq!(walker.end(&[(11, EAST), (30, STILL)]).z, 0.0);
    assert!(walker.end(&[(1, EAST), (10, STILL)]).z < -0.2);
}

#[test]
fn a_player_who_stops_just_past_a_high_ledge_hangs_on_its_face_and_is_told() {
    let cliff = format!("{FLOOR}\nadd box -4 0 4 10 8 8 0\nplayerstart 0 0 8");
    assert_eq!(Walker::in_world(&cliff, None).end(&[(90, EAST)]).z, 0.0);

    let mut walker = Walker::in_world(&cliff, None);
    assert!(walker.end(&[(12, EAST), (180, STILL)]).z >= 7.0);
    assert!(
        walker
            .play
            .ending
            .unwrap()
            .contains("stuck against a solid")
    );
}

#[test]
fn crouching_eases_the_eye_by_a_sixth_a_frame() {
    let mut walker = Walker::on_floor("");
    for height in [2.0 - 0.8 / 6.0, 2.0 - 0.8 * 11.0 / 36.0] {
        let feet = walker.end(&[(1, CROUCH)]);
        assert_near(walker.play.eye().z - feet.z, height);
    }
    walker.trail(&[(90, CROUCH)]);
    assert_near(walker.play.eye().z, 1.2);
}

#[test]
fn a_ladder_is_climbed_at_six_holds_the_body_and_has_no_ground() {
    let mut walker = Walker::on_floor("zone ladder -1 -1 -2 1 1 40 name=rungs");
    assert_near(walker.end(&[(60, UP), (60, STILL)]).z, 6.0);
    assert_near(walker.end(&[(30, DOWN)]).z, 3.0);
    assert_near(walker.end(&[(35, DOWN)]).z, -0.5);
}

#[test]
fn a_stroke_sets_five_and_drag_limits_sinking() {
    let deep = format!("{FLOOR}\nzone water -9 -9 0 9 9 200 name=deep");
    let mut walker = Walker::in_world(&deep, Some(Vec3::Z * 100.0));
    let sinking = walker.trail(&[(300, STILL)]);
    // Steady where v = (v + 8 / 60) * 0.95.
    assert_near((sinking[298].z - sinking[299].z) * 6.0, 0.2533);

    let stroke = walker.trail(&[(2, UP)]);
    let first = (5.0 - 8.0 / 60.0) * 0.95;
    assert_near(stroke[0].z - sinking[299].z, first / 60.0);
    assert_near(
        stroke[1].z - stroke[0].z,
        (first - 8.0 / 60.0) * 0.95 / 60.0,
    );
}

#[test]
fn on_the_bottom_a_player_can_neither_jump_nor_swim() {
    let mut walker = Walker::on_floor("zone water -9 -9 0 9 9 9 name=pool");
    assert_eq!(walker.peak(&[(1, UP), (9, STILL), (9, UP)]), 0.0);
}

#[test]
fn the_smallest_zone_that_the_body_touches_decides() {
    // The small one only touches the top of the body.
    let zones = "zone water -9 -9 0 9 9 9 name=pool\nzone reverb -1 -1 2.8 1 1 5 name=air";
    assert_near(Walker::on_floor(zones).peak(&[(1, UP), (60, STILL)]), 2.175);
}

/// It rises by 2 for each unit east, from 40 in its middle.
const HILL: &str = "heightmap h.png h.png 0 0 0 1 40 80 40";

#[test]
fn a_heightmap_carries_the_body_never_blocks_it_and_can_be_tunnelled_under() {
    let mut on_top = Walker::in_world(&format!("{HILL}\nplayerstart 0 0 50"), None);
    let end = on_top.end(&[(60, EAST)]);
    assert_near(end.x, 5.4);
    assert!((end.z - 50.8).abs() < 0.2, "{end}");

    let under = Walker::on_floor(HILL).end(&[(60, EAST)]);
    assert!(under.abs_diff_eq(Vec3::X * 5.4, 0.002), "{under}");
}

#[test]
fn a_start_is_lifted_out_of_solids_or_dropped_onto_the_first_top() {
    let eye_at = |lines: &str| {
        Walker::in_world(&format!("{FLOOR}\n{lines}"), None)
            .play
            .eye()
    };
    let towers = "add box 0 0 15 2 30 2 0\nadd box 0 0 5 4 10 4 0";
    assert_eq!(eye_at(&format!("{towers}\nplayerstart 0 0 1")).z, 32.0);
    assert_eq!(eye_at(&format!("{towers}\nplayerstart 1.9 0 25")).z, 12.0);
    assert_eq!(
        eye_at("playerstart 7 8 0\nplayerstart 1 1 0"),
        Vec3::new(7.0, 8.0, 2.0)
    );
    assert_eq!(eye_at(""), Vec3::Z * 5.0);
}

#[test]
fn an_arrival_needs_its_eye_one_above_the_floor_and_only_a_heightmap_lifts_it() {
    let arriving_at = |height: f32| Walker::in_world(FLOOR, Some(Vec3::Z * height));
    for height in [1.0, 2.0] {
        let end = arriving_at(height).end(&[(60, EAST)]);
        assert!(end.abs_diff_eq(Vec3::X * 5.4, 0.002), "{end}");
    }
    for height in [0.0, 0.9] {
        assert_eq!(arriving_at(height).end(&[(60, EAST)]).x, 0.0);
    }
    let ending = arriving_at(0.0).play.ending.unwrap();
    assert!(
        ending.contains("engine's source") && ending.contains("at 1 or more"),
        "{ending}"
    );

    let lifted = Walker::in_world(HILL, Some(Vec3::ZERO)).play.eye();
    assert!((lifted.z - 42.0).abs() < 0.2, "{lifted}");
}

#[test]
fn crouching_frees_an_arrival_that_is_a_little_too_low() {
    let freed = |height: f32| {
        let mut walker = Walker::in_world(FLOOR, Some(Vec3::Z * height));
        walker.end(&[(30, CROUCH), (60, EAST)]).x > 5.0
    };
    assert!(freed(0.5));
    assert!(!freed(0.1));
}

#[test]
fn a_trigger_or_a_door_leaves_a_solid_cube_on_its_first_three_numbers() {
    for line in ["trigger T 3 0 1.5 9 9 9", "door gate.obj 3 0 1.5 0"] {
        // The cube begins at X 2.5.
        assert_near(Walker::on_floor(line).end(&[(60, EAST)]).x, 1.8);
    }
    assert_near(
        Walker::on_floor("trigger T 9 9 9 3 0 1.5")
            .end(&[(60, EAST)])
            .x,
        5.4,
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_walk_repeats_exactly_and_never_gets_through_a_wall(
        boxes in prop::collection::vec((3..12, -8..8, 0..4, 1..4), 0..20),
        moves in prop::collection::vec((3..60_usize, -5..9_i8, -9..9_i8, any::<bool>()), 1..12),
    ) {
        let mut lines = "add box 14 0 20 2 40 400 0\n".to_owned();
        for (x, y, z, size) in boxes {
            lines += &format!("add box {x} {y} {z} {size} {size} 1.3 0\n");
        }
        let moves: Vec<_> = moves
            .iter()
            .map(|&(frames, x, y, up)| (frames, held(Vec2::new(x.into(), y.into()), up, false)))
            .collect();

        let trail = Walker::on_floor(&lines).trail(&moves);
        prop_assert!(trail.iter().all(|feet| feet.x < 13.0 && feet.z >= 0.0));
        prop_assert_eq!(trail, Walker::on_floor(&lines).trail(&moves));
    }
}
