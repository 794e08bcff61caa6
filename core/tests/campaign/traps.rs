//! What the route search can get through, and the traps that it finds.

use glam::{Vec2, Vec3};
use ozforge_core::job::Progress;
use ozforge_core::play::Play;
use ozforge_core::play::proof::{self, Proof};
use ozforge_core::walk::{Controls, TrapKind};
use proptest::prelude::*;

use crate::Game;

/// A box between two corners.
pub(crate) fn solid([x1, y1, z1]: [f32; 3], [x2, y2, z2]: [f32; 3]) -> String {
    let centre = Vec3::new(x1 + x2, y1 + y2, z1 + z2) / 2.0;
    let (width, height, depth) = (x2 - x1, z2 - z1, y2 - y1);
    format!(
        "add box {} {} {} {width} {height} {depth} 0\n",
        centre.x, centre.y, centre.z
    )
}

/// Walls round X -4 to 24 and Y -6 to 6, with the start at the origin and the portal from X 20.
pub(crate) fn walls() -> String {
    [
        solid([-5.0, -7.0, -20.0], [-4.0, 7.0, 20.0]),
        solid([24.0, -7.0, -20.0], [25.0, 7.0, 20.0]),
        solid([-4.0, -7.0, -20.0], [24.0, -6.0, 20.0]),
        solid([-4.0, 6.0, -20.0], [24.0, 7.0, 20.0]),
    ]
    .concat()
}

pub(crate) fn floor() -> String {
    solid([-4.0, -6.0, -20.0], [24.0, 6.0, 0.0])
}

/// A hole in the floor from X 6 to 14, beside the straight way.
fn hole(depth: f32) -> String {
    format!("sub box 10 3 {} 8 {depth} 4 0\n", -depth / 2.0)
}

fn game_with(lines: &str, script: &str) -> Game {
    Game::with(&[
        &format!(
            "Worlds/Gate: npc Imp 5 5 0\nnpc Imp 6 5 0\ntrigger Alarm 10 -3 0 14 3 6 once -> {lines}"
        ),
        "Gate.ozls: objectives = Cull -> ",
        &format!(
            "+Game/Saga/Lift.ozls: entity \"Lift\" : trigger {{\nactions {{\non_enter {{\n{script}\n}}\n}}\n}}"
        ),
    ])
}

fn prove(lines: &str, script: &str) -> Proof {
    let game = game_with(lines, script);
    let mut proofs = proof::campaign(game.0.files(), None, &Progress::default()).unwrap();
    proofs.swap_remove(0)
}

fn in_hall(lines: &str) -> Proof {
    prove(&(walls() + &floor() + lines), "")
}

fn kinds(proof: &Proof) -> Vec<TrapKind> {
    assert_eq!(proof.failure, None);
    proof.traps.iter().map(|trap| trap.kind).collect()
}

#[test]
fn a_pit_is_a_trap_once_it_is_deeper_than_a_jump_and_a_step() {
    assert_eq!(kinds(&in_hall("")), []);
    assert_eq!(kinds(&in_hall(&hole(3.0))), []);

    let proof = in_hall(&hole(3.3));
    assert_eq!(kinds(&proof), [TrapKind::Pit]);
    let trap = &proof.traps[0];
    assert!(
        trap.place.abs_diff_eq(Vec3::new(10.0, 3.0, -3.3), 0.6),
        "{}",
        trap.place
    );
    assert!(trap.places.iter().all(|it| (it.z + 3.3).abs() < 1e-3));
    assert_eq!(trap.way_in[0], Vec3::ZERO);
    assert!(trap.places.contains(trap.way_in.last().unwrap()));
}

#[test]
fn each_pit_is_listed_even_one_that_is_barely_wider_than_the_body() {
    let shaft = "sub box 16.3 -3.4 -3 1.8 6 1.8 0\n";
    assert_eq!(kinds(&in_hall(&(hole(6.0) + shaft))), [TrapKind::Pit; 2]);
}

#[test]
fn a_step_a_ladder_a_portal_or_a_teleport_is_a_way_out_of_a_pit() {
    for (way_out, script) in [
        (&*solid([12.0, 1.0, -6.0], [14.0, 5.0, -3.0]), ""),
        ("zone ladder 13 2 -6 14 4 0 name=rungs", ""),
        ("portal Crypt 6 1 -6 8 5 -3 0 0 2 0", ""),
        ("trigger Lift 6 1 -7 8 5 -3", "teleport 0 2 0"),
        ("trigger Lift 6 1 -7 8 5 -3", "change_world Crypt"),
    ] {
        let proof = prove(&(walls() + &floor() + &hole(6.0) + way_out), script);
        assert_eq!(kinds(&proof), [], "{way_out} {script}");
        assert_eq!(proof.unreached, []);
    }
}

#[test]
fn the_bottom_of_a_pool_is_a_trap_unless_it_has_a_step() {
    let pool = |depth: f32| hole(depth) + "zone water 6 1 -9 14 5 -0.2 name=pool\n";
    assert_eq!(kinds(&in_hall(&pool(1.0))), []);
    for depth in [1.5, 6.0] {
        let proof = in_hall(&pool(depth));
        assert_eq!(kinds(&proof), [TrapKind::Pool]);
        assert!(proof.traps[0].places.iter().all(|it| it.z == -depth));
    }
    let step = solid([12.0, 1.0, -1.5], [14.0, 5.0, -0.75]);
    assert_eq!(kinds(&in_hall(&(pool(1.5) + &step))), []);
}

#[test]
fn each_open_edge_of_the_world_is_one_trap_also_behind_a_wall_that_can_be_jumped_onto() {
    assert_eq!(kinds(&prove(&floor(), "")), [TrapKind::Fall]);
    assert_eq!(
        kinds(&prove(&(floor() + &hole(30.0).replace(" 3 ", " 0 ")), "")),
        [TrapKind::Fall; 2]
    );

    let fenced = |height: f32| {
        let mut lines =
            floor() + &walls().replace(&solid([-4.0, 6.0, -20.0], [24.0, 7.0, 20.0]), "");
        lines += &solid([-4.0, 5.6, 0.0], [24.0, 5.8, height]);
        prove(&lines, "")
    };
    assert_eq!(kinds(&fenced(3.5)), []);
    assert_eq!(kinds(&fenced(3.0)), [TrapKind::Fall]);
}

#[test]
fn a_drop_on_the_way_to_the_exit_is_no_trap() {
    let balcony = solid([-4.0, -6.0, 0.0], [3.0, 6.0, 8.0]);
    assert_eq!(kinds(&in_hall(&balcony)), []);
}

#[test]
fn a_teleport_leads_past_a_wall_or_is_a_trap_if_it_aims_at_the_floor() {
    let wall = solid([10.0, -6.0, 0.0], [11.0, 6.0, 20.0]);
    let hall = walls() + &floor() + &wall + "trigger Lift 4 -2 -1 6 2 6";
    assert_eq!(kinds(&prove(&hall, "teleport 15 2 0")), []);

    let sunk = prove(&hall, "teleport 15 0 0");
    assert!(sunk.failure.is_some());
    assert_eq!(sunk.traps[0].kind, TrapKind::Teleport);
}

#[test]
fn a_channel_is_swum_across_and_a_cliff_is_climbed_by_a_ladder() {
    // Too wide to leap, and too deep to walk out of.
    let channel = "sub box 10 0 -4 16 8 12 0\nzone water 2 -6 -8 18 6 -0.3 name=channel";
    assert_eq!(kinds(&in_hall(channel)), [TrapKind::Pool]);

    let wall = solid([10.0, -6.0, 0.0], [12.0, 6.0, 9.0]);
    assert!(in_hall(&wall).failure.is_some());
    assert_eq!(
        kinds(&in_hall(&(wall + "zone ladder 9 -1 0 10 1 9 name=rungs"))),
        []
    );
}

#[test]
fn the_player_defs_speed_decides_how_far_a_leap_goes() {
    // A sprint of 8.64 a second and about 1.1 seconds in the air carry 9.5.
    let gap = |width: f32| format!("sub box {} 0 -10 {width} 22 12 0", 2.0 + width / 2.0);
    assert_eq!(in_hall(&gap(8.0)).failure, None);
    assert!(in_hall(&gap(11.0)).failure.is_some());

    let game = Game::with(&[
        &format!(
            "Worlds/Gate: npc Imp 5 5 0 -> {}{}{}",
            walls(),
            floor(),
            gap(11.0)
        ),
        "Worlds/Gate: trigger Alarm 10 -3 0 14 3 6 once -> ",
        "+Pawn/Player/Player.ozls: entity \"Player\" : upgrade {\nmovement_speed = 1.4\n}",
    ]);
    let proofs = proof::campaign(game.0.files(), None, &Progress::default()).unwrap();
    assert_eq!(proofs[0].failure, None);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: proptest::test_runner::RngSeed::Fixed(11),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_doorway_is_found_wherever_it_is_if_it_is_wider_than_the_body(
        side in -4.0_f32..2.0,
        wall_at in 6.0_f32..14.0,
        width in prop_oneof![1.2_f32..1.49, 1.56_f32..2.0],
    ) {
        let wall = solid([wall_at, -6.0, 0.0], [wall_at + 1.3, side, 20.0])
            + &solid([wall_at, side + width, 0.0], [wall_at + 1.3, 6.0, 20.0]);
        let proof = in_hall(&wall);
        prop_assert_eq!(proof.failure.is_none(), width > 1.5, "{:?}", proof.failure);
        prop_assert_eq!(proof.traps.len(), 0);
    }

    #[test]
    fn random_running_and_jumping_never_gets_out_of_what_is_called_a_trap(
        rubble in prop::collection::vec((4.0_f32..14.0, -5.0_f32..3.0, 0.4_f32..3.0, 0.5_f32..5.0), 1..7),
        moves in prop::collection::vec((5..40_usize, 0.0_f32..6.3, 0.0_f32..1.0, any::<bool>()), 300),
    ) {
        let mut lines = walls() + &floor() + "sub box 10 0 -3.5 12 7 10 0\n";
        for (x, y, side, height) in rubble {
            lines += &solid([x, y, -7.0], [x + side, y + side, height - 7.0]);
        }
        let game = game_with(&lines, "");
        let world = game.file("Worlds/Gate");

        for trap in prove(&lines, "").traps {
            let play = Play::start(game.0.files(), world, Some(trap.place + Vec3::Z * 2.0)).unwrap();
            let mut body = play.body;
            for &(frames, angle, pace, up) in &moves {
                let before = body;
                let velocity = Vec2::from_angle(angle) * pace * 8.64;
                for frame in 0..frames {
                    let controls = Controls { velocity, up: up && frame == 0, down: false };
                    body.step(play.level(), controls);
                }
                prop_assert!(!body.is_grounded || body.feet.z < 0.0, "{trap}");
                // A move into a wall is taken back, or most of the run would be spent stuck.
                if body.refused_move != Vec3::ZERO {
                    body = before;
                }
            }
        }
    }

    #[test]
    fn a_ledge_is_climbed_wherever_it_is_if_a_jump_and_a_step_reach_it(
        edge in 5.0_f32..14.0,
        height in prop_oneof![0.5_f32..3.1, 3.18_f32..5.0],
    ) {
        let proof = in_hall(&solid([edge, -6.0, 0.0], [edge + 3.0, 6.0, height]));
        prop_assert_eq!(proof.failure.is_none(), height < 3.175, "{:?}", proof.failure);
    }
}
