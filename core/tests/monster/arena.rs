//! The state machine, sparring.

use glam::Vec2;
use ozforge_core::monster::arena::{Arena, Steering};
use ozforge_core::monster::{MonsterRig, State};
use ozforge_core::settings::Settings;

use crate::Open;

/// One jab that reaches all round: 1 s of startup, 0.5 s active, 0.5 s of recovery, and 2 s of cooldown.
const BOXER: &str = r#"(version: 1, definition: (id: "m",
    stats: (maxHealth: 100, posture: 20, moveSpeed: 2, turnRate: 90),
    attacks: [(id: "jab", range: (0, 3), damage: 7, startup: 1, active: 0.5, recovery: 0.5, cooldown: 2,
        facingLock: none, contact: (socket: "fist", shape: box, size: (9, 9, 9)), interruptible: (startup: false, recovery: true))],
    movesets: [(id: "near", range: (0, 3), steps: [attack(attackId: "jab")])]),
    rig: (joints: [(id: "root")], sockets: [(id: "fist", joint: "root", position: (0, 1, 0))], parts: [],
        colliders: [(id: "body", layer: hurt, joint: "root", part: "body", shapes: [(shape: sphere, radius: 1)])]))"#;

struct Bout(Arena, Settings);

impl Bout {
    fn new(change: (&str, &str), dummy_at: Vec2) -> Self {
        assert!(BOXER.contains(change.0));
        let mut settings = Settings::default();
        (
            settings.dummy.health,
            settings.dummy.damage,
            settings.dummy.posture_damage,
        ) = (1000.0, 10.0, 20.0);
        let mut arena = Arena::new(
            &MonsterRig::new(Open::new(BOXER.replace(change.0, change.1)).monster()),
            &settings,
        );
        arena.dummy_at = dummy_at;
        Self(arena, settings)
    }

    fn run(&mut self, secs: f32, strikes: bool) -> &Arena {
        for _ in 0..(secs * 20.0).round() as usize {
            self.0.step(
                &self.1,
                Steering {
                    strikes,
                    ..Steering::default()
                },
            );
        }
        &self.0
    }
}

const NEAR: Vec2 = Vec2::new(0.0, 2.0);
const AS_IS: (&str, &str) = ("jab", "jab");

#[test]
fn it_closes_in_and_attacks_once_in_range() {
    let mut bout = Bout::new(AS_IS, Vec2::new(0.0, 7.0));
    assert_eq!(bout.run(1.9, false).state(), State::Pursue);
    let states: Vec<_> = bout
        .run(2.0, false)
        .history
        .iter()
        .map(|&(_, state)| state)
        .collect();
    assert_eq!(
        states,
        [
            State::Idle,
            State::Pursue,
            State::Windup,
            State::Attack,
            State::Recover
        ]
    );
}

#[test]
fn a_contact_lands_once_an_action_and_waits_for_its_cooldown() {
    let mut bout = Bout::new(AS_IS, NEAR);
    let arena = bout.run(6.0, false);
    let blows: Vec<_> = arena
        .blows
        .iter()
        .map(|it| (it.micros / 1000, it.action.clone().unwrap().1))
        .collect();
    assert_eq!(
        blows,
        [(1050, "near:0:0".to_owned()), (5050, "near:1:0".to_owned())]
    );
    assert_eq!(arena.dummy_health, 986.0);
}

#[test]
fn a_lunge_keeps_its_ground_and_stops_at_the_dummy() {
    let lunge = ("Lock: none", "Lock: startup, advance: (0, 5, 0)");
    let mut past = Bout::new(lunge, -NEAR);
    assert!(
        past.run(2.0, false)
            .position
            .abs_diff_eq(Vec2::Y * 5.0, 0.001)
    );

    // The default radius is 0.5, and the player's half width 0.484.
    let mut stopped = Bout::new(lunge, NEAR);
    let arena = stopped.run(1.4, false);
    assert!(
        (arena.position.y - (NEAR.y - 0.984)).abs() < 0.001,
        "{}",
        arena.position
    );
    assert!(arena.dummy_at.abs_diff_eq(NEAR, 0.001));
}

#[test]
fn it_turns_at_its_rate_unless_its_facing_is_locked() {
    for (lock, degrees) in [("none", 135.0), ("active", 90.0), ("startup", 0.0)] {
        let mut bout = Bout::new(
            ("Lock: none", &format!("Lock: {lock}")),
            Vec2::new(0.1, -2.0),
        );
        assert!(
            (bout.run(1.5, false).yaw_radians.to_degrees() - degrees).abs() < 0.1,
            "{lock}"
        );
    }
}

#[test]
fn broken_posture_staggers_only_where_the_phase_can_be_interrupted() {
    for (startup, staggers_at) in [("false", 1550), ("true", 50)] {
        let mut bout = Bout::new(("startup: false", &format!("startup: {startup}")), NEAR);
        let stagger = bout
            .run(1.7, true)
            .history
            .iter()
            .find(|(_, state)| *state == State::Stagger);
        assert_eq!(stagger.map(|(micros, _)| micros / 1000), Some(staggers_at));
    }
}

#[test]
fn death_in_the_active_window_disables_the_attack_volumes() {
    let mut bout = Bout::new(("maxHealth: 100", "maxHealth: 10"), NEAR);
    assert!(
        bout.run(1.2, false)
            .rig
            .attack_volumes()
            .any(|volume| volume.enabled)
    );
    let arena = bout.run(0.05, true);
    assert_eq!(
        (arena.state(), arena.kills),
        (State::Defeated, [Some(1_250_000), None])
    );
    assert!(arena.rig.attack_volumes().all(|volume| !volume.enabled));
    assert_eq!(bout.run(9.0, true).blows.len(), 2);
}

#[test]
fn a_box_shaped_sense_reaches_as_far_as_its_front() {
    let sense = "colliders: [(id: \"eye\", layer: trigger, joint: \"root\", shapes: [(shape: box, size: (5, 2, 6), position: (0, 1, 3))]), ";
    for (distance, state) in [(5.9, State::Pursue), (6.5, State::Investigate)] {
        let mut bout = Bout::new(("colliders: [", sense), Vec2::new(0.0, distance));
        assert_eq!(bout.run(0.05, false).state(), state);
    }
}
