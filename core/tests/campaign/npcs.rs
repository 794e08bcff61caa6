//! What NPCs do in a play, and what their blows do to the player.

use glam::Vec3;
use ozforge_core::play::{Mood, Npc};

use crate::playing::Run;

/// The player stands at the origin, and `lines` replace Gate's NPCs. An Imp has speed 2, and notices within 6.
fn among(lines: &str, imp_keys: &str) -> Run {
    let world = format!("Worlds/Gate: npc Imp 5 5 0\nnpc Imp 6 5 0 -> {lines}");
    let imp = format!("Imp.cfg: speed=2 -> speed=2\n{imp_keys}");
    Run::new("heal 1", &[&world, &imp])
}

impl Run {
    fn wait(&mut self, secs: f32) -> &Npc {
        self.steps((secs * 60.0).round() as usize, 0.0);
        &self.play.visit.npcs[0]
    }
}

#[track_caller]
fn assert_at(npc: &Npc, x: f32, y: f32, z: f32) {
    let feet = npc.body.feet;
    assert!(feet.abs_diff_eq(Vec3::new(x, y, z), 0.08), "{feet}");
}

#[test]
fn an_npc_idles_for_two_seconds_then_heads_for_the_files_first_node_at_half_speed() {
    let mut run = among(
        "npc Imp -20 0 0\nPathNode far -20 30 9\nPathNode near -21 0 0",
        "",
    );
    let idle = run.wait(1.9);
    assert_eq!(idle.mood, Mood::Idle);
    assert_at(idle, -20.0, 0.0, 0.0);

    let patrolling = run.wait(3.1);
    assert_eq!(patrolling.mood, Mood::Patrol);
    assert_at(patrolling, -20.0, 3.0, 0.0);
}

#[test]
fn a_patrol_goes_on_to_the_first_next_that_exists_or_loops_or_takes_the_following_node() {
    // It is within 1.25 of `b` as it sets off, and of `a` too.
    let heading_after = |b_keys: &str| {
        let lines = format!(
            "npc Imp -20 0 0\nPathNode a -20 -1.2 0 next=b\nPathNode b -20 1.2 0 {b_keys}\n\
             PathNode c -40 0 0\nPathNode d -10 0 0"
        );
        among(&lines, "").wait(3.0).body.feet.x + 20.0
    };
    assert!(heading_after("next=gone,d,c") > 0.9);
    assert!(heading_after("") < -0.9);
    assert_eq!(heading_after("loop"), 0.0);
}

#[test]
fn with_no_nodes_a_patrol_drifts_straight_on() {
    assert_at(among("npc Imp -20 0 0", "").wait(5.0), -20.0, 3.0, 0.0);
}

#[test]
fn a_chase_ignores_height_and_walls_and_stops_a_tenth_away() {
    let mut run = among(
        "npc Imp -5 0 30\nadd box -3 0 20 1 40 9 0",
        "hover=1\ndamage=0",
    );
    assert_eq!(run.wait(0.1).mood, Mood::Chase);
    assert_at(run.wait(4.0), -0.09, 0.0, 30.0);
}

#[test]
fn a_chase_is_given_up_at_one_and_a_half_times_the_range_and_the_way_home_ignores_the_player() {
    let mut run = among("npc Imp 0 -5.9 0", "speed=1\ndamage=0");
    run.wait(4.0);
    let mut run = run.walk(-9.0);
    assert_eq!(run.play.visit.npcs[0].mood, Mood::Chase);
    run = run.walk(-2.0);
    assert_eq!(run.play.visit.npcs[0].mood, Mood::Return);
    run = run.walk(11.0);
    assert_eq!(run.play.visit.npcs[0].mood, Mood::Return);

    run.wait(3.0);
    let moods = ["chase", "return", "patrol", "chase"].map(|it| format!("entity.{it} Imp"));
    assert_eq!(run.events(&["entity"]), moods);
}

#[test]
fn an_npc_steps_up_one_passes_under_two_and_slides_along_a_wall() {
    let toward_the_player = |lines: &str| among(lines, "aggroRange=30\ndamage=0");
    let step = "npc Imp -20 0 0\nadd box -15 0 0.5 6 1 6 0";
    assert_at(toward_the_player(step).wait(2.0), -16.0, 0.0, 1.0);
    let beam = "npc Imp -20 0 0\nadd box -18 0 2.5 1 1 6 0";
    assert_at(toward_the_player(beam).wait(2.0), -16.0, 0.0, 0.0);

    // The wall's face is at X -9, and the body is 1 wide.
    let mut run = toward_the_player("npc Imp -10 10 0\nadd box -8 0 4 2 8 60 0");
    let feet = run.wait(3.0).body.feet;
    assert!((feet.x + 9.5).abs() < 0.04 && feet.y < 7.0, "{feet}");
}

#[test]
fn an_npc_falls_at_up_to_forty() {
    let mut run = among("npc Imp -30 0 400", "speed=0");
    // Half of 18 for the first second, and a little for counting in frames.
    assert_at(run.wait(1.0), -30.0, 0.0, 400.0 - 9.15);
    let before = run.wait(2.0).body.feet.z;
    assert_at(run.wait(1.0), -30.0, 0.0, before - 40.0);
}

#[test]
fn only_the_first_npc_in_range_strikes_once_a_second_whatever_its_mood() {
    let mut run = among(
        "npc Imp 1 0 0\nnpc Imp -1 0 0",
        "aggroRange=0\nspeed=0\ndamage=7",
    );
    assert_eq!(run.wait(1.5).mood, Mood::Idle);
    assert_eq!(run.play.health(), 86.0);
}

#[test]
fn the_first_death_refills_the_player_on_the_spot_and_the_second_ends_the_game() {
    let mut run = among("npc Imp 4 0 0", "speed=0\ndamage=60").walk(4.0);
    run.wait(1.0);
    assert_eq!((run.play.health(), run.play.body.feet.x), (100.0, 4.0));
    assert_eq!(run.play.ending, None);
    run.wait(2.0);
    assert!(run.play.ending.unwrap().starts_with("game over"));
}
