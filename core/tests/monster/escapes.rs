//! Escape margins against hand calculations, and the warnings about fairness and range.

use glam::{Vec2, vec3};
use ozforge_core::check::Report;
use ozforge_core::monster::{Agility, Dummy, Evasion, MonsterRig, Swing, Threat, WayOut};

use crate::Open;

const DUMMY: Dummy = Dummy {
    size: vec3(1.0, 2.0, 1.0),
};
/// Can only run, at 4 m/s.
const RUNNER: Agility = Agility {
    run_speed: 4.0,
    jump_speed: 0.0,
    gravity: 10.0,
    dodge_distance: 0.0,
    dodge_secs: 0.0,
    invulnerable_secs: 0.0,
};
/// Touches are a sixtieth of a second apart.
const TOLERANCE_SECS: f32 = 0.02;

/// A post whose attack comes from a socket at `socket` that never moves.
fn post(attack: &str, socket: &str, moveset: &str) -> String {
    format!(
        r#"(version: 1, definition: (id: "post", stats: (moveSpeed: 2, turnRate: 360), locomotion: (radius: 0.1),
attacks: [(id: "hit", recovery: 0.5, {attack})],
movesets: [{moveset}]),
rig: (anatomy: other, joints: [(id: "root")], sockets: [(id: "attack-tip", joint: "root", position: {socket})]))"#
    )
}

fn threat(attack: &str, socket: &str, agility: Agility) -> Threat {
    let monster = Open::new(post(attack, socket, "")).monster();
    let attack = &monster.definition.attacks[0];
    let swing = Swing::of(&MonsterRig::new(monster.clone()), attack, 60);
    Threat::new(&monster, attack, &swing, DUMMY, agility)
}

fn ball(timing: &str, radius: f32) -> String {
    format!(r#"{timing}, contact: (socket: "attack-tip", shape: sphere, size: ({radius}, 0, 0))"#)
}

#[track_caller]
fn assert_margin(threat: &Threat, place: Vec2, evasion: Evasion, expected_secs: f32) -> WayOut {
    let way = threat.escape_from(place).unwrap().way_out.unwrap();
    assert!(
        (way.start_secs - expected_secs).abs() < TOLERANCE_SECS,
        "{way:?}"
    );
    assert_eq!(way.evasion, evasion);
    way
}

#[test]
fn a_runner_leaves_a_sphere_by_its_nearest_edge() {
    // A ball of radius 2 around the monster. From 1.5 out, the near face must get from 1 to 2: 0.25 s.
    let threat = threat(&ball("startup: 1, active: 0.1", 2.0), "(0, 1, 0)", RUNNER);
    let way = assert_margin(&threat, Vec2::Y * 1.5, Evasion::Run, 0.75);
    assert!(way.direction.y > 0.9);
    assert_margin(&threat, Vec2::X * -2.1, Evasion::Run, 0.9);
    assert_eq!(threat.escape_from(Vec2::Y * 2.6), None);
}

#[test]
fn one_who_starts_within_the_margin_gets_away_and_one_just_slower_does_not() {
    let mut random = fastrand::Rng::with_seed(18);
    for _ in 0..12 {
        let timing = format!(
            "startup: {}, active: 0.2, facingLock: active",
            0.6 + random.f32()
        );
        let threat = threat(&ball(&timing, 0.5 + random.f32()), "(0, 1, 2)", RUNNER);
        let place = Vec2::new(random.f32() - 0.5, 1.6 + 0.8 * random.f32());
        let way = threat.escape_from(place).unwrap().way_out.unwrap();
        assert_eq!(threat.hit_secs(place, Some(way)), None);

        let late = WayOut {
            start_secs: way.start_secs + 0.01,
            ..way
        };
        assert!(threat.hit_secs(place, Some(late)).is_some());
    }
}

#[test]
fn a_monster_that_turns_until_its_lock_reaches_those_behind_it() {
    let with_lock = |lock: &str| {
        let timing = format!("startup: 0.6, active: 0.1, facingLock: {lock}");
        threat(&ball(&timing, 0.3), "(0, 1, 3)", RUNNER)
    };
    // Half a turn takes 0.5 s.
    assert!(with_lock("active").escape_from(Vec2::Y * -3.0).is_some());
    assert_eq!(with_lock("startup").escape_from(Vec2::Y * -3.0), None);
}

#[test]
fn a_low_blow_is_jumped_and_any_short_one_is_dodged() {
    let slab = r#"startup: 1, active: 0.1, contact: (socket: "attack-tip", shape: box, size: (40, 0.5, 40))"#;
    assert_eq!(
        threat(slab, "(0, 0.25, 0)", RUNNER)
            .escape_from(Vec2::Y)
            .unwrap()
            .way_out,
        None
    );

    // At 5 m/s against 10 m/s², 0.5 m is passed after (5 - √15) / 10 = 0.113 s.
    let jumper = Agility {
        jump_speed: 5.0,
        ..RUNNER
    };
    assert_margin(
        &threat(slab, "(0, 0.25, 0)", jumper),
        Vec2::Y,
        Evasion::Jump,
        0.887,
    );
    let dodger = Agility {
        dodge_distance: 2.0,
        dodge_secs: 0.4,
        invulnerable_secs: 0.2,
        ..RUNNER
    };
    assert_margin(
        &threat(slab, "(0, 0.25, 0)", dodger),
        Vec2::Y,
        Evasion::Dodge,
        1.0,
    );
}

#[test]
fn the_map_holds_the_places_that_are_hit() {
    let threat = threat(&ball("startup: 1, active: 0.1", 2.0), "(0, 1, 0)", RUNNER);
    let map = threat.map(&Default::default()).unwrap();
    // A ring from touching the monster, at 0.6, to 2.5.
    let area = map.escapes.len() as f32 * map.cell.powi(2);
    assert!(
        (area - std::f32::consts::PI * (6.25 - 0.36)).abs() < 0.6,
        "{area}"
    );
}

/// The messages of one rule. Each must be gone once its fix is applied.
fn mended(rule: &str, text: String) -> Vec<String> {
    let mut open = Open::new(text);
    let found = |open: &Open| {
        let report = Report::of(open.project.files());
        let problems = report.all().iter().map(|it| it.problem.clone());
        problems
            .filter(|it| it.rule.name == rule)
            .collect::<Vec<_>>()
    };
    let problems = found(&open);
    for problem in &problems {
        let file = open.file;
        let fix = problem.fix.as_ref().unwrap();
        open.project
            .edit("Fix", &[], |edit| fix.apply(edit, file))
            .unwrap();
    }
    assert!(found(&open).is_empty(), "{}", open.text());
    problems.into_iter().map(|it| it.message).collect()
}

#[test]
fn an_attack_that_comes_faster_than_a_player_reacts_is_unfair() {
    let jab = |startup: f32| {
        let timing = format!("startup: {startup}, active: 0.1, range: (1, 2)");
        mended(
            "unfair-attack",
            post(&ball(&timing, 0.6), "(0, 1, 1.5)", ""),
        )
    };
    assert_eq!(
        jab(0.15),
        ["`hit` leaves 0.15 s to react at 1.0 m, and a player needs 0.25 s"]
    );
    assert_eq!(jab(0.3), [""; 0]);
}

#[test]
fn a_reach_well_past_the_declared_range_warns() {
    // The player's half width is 0.484 m.
    let with_range = |far: f32| {
        let timing = format!("startup: 1, active: 0.1, range: (2.5, {far})");
        mended(
            "attack-past-range",
            post(&ball(&timing, 0.416), "(0, 1, 3)", ""),
        )
    };
    assert_eq!(
        with_range(2.6),
        ["`hit` reaches 3.90 m but declares only 2.6 m"]
    );
    assert_eq!(with_range(3.0), [""; 0]);
}

#[test]
fn a_moveset_that_starts_too_far_off_and_a_gap_between_two_warn() {
    let movesets = r#"(id: "near", range: (0, 2), steps: [attack(attackId: "hit")]),
        (id: "far", range: (3, 8), steps: [intent(state: pursue, duration: 1.5), attack(attackId: "hit")])"#;
    let text = post(
        &ball("startup: 1, active: 0.1, range: (1, 2.5)", 0.516),
        "(0, 1, 1.5)",
        movesets,
    );
    assert_eq!(
        mended("moveset-out-of-reach", text.clone()),
        ["`far` starts from up to 8 m, but its first attack, `hit`, hits only from 5.5 m"]
    );
    assert_eq!(
        mended("range-not-covered", text),
        ["no moveset starts between 2 m and 3 m"]
    );
}

const LUNGE: &str = "startup: 0.5, active: 0.2, facingLock: startup, advance: (-0.5, 3, 0.25)";

#[test]
fn an_advance_counts_toward_reach_and_stops_at_a_nearer_target() {
    let monster = Open::new(post(
        &ball(LUNGE, 0.3).replace("sphere", "sweep"),
        "(0, 1, 0.5)",
        "",
    ))
    .monster();
    let swing = Swing::of(
        &MonsterRig::new(monster.clone()),
        &monster.definition.attacks[0],
        60,
    );
    // 2.5 by the end of the active phase, 0.5 to the socket, its radius and half a dummy.
    let [_, far] = swing.reach(DUMMY).unwrap();
    assert!((far - 3.8).abs() < 0.01, "{far}");
    // The root goes from -0.5 at 15 m/s, and is at 0.7 after 0.08 s: first seen as frame 36 starts, at 0.583 s.
    assert_eq!(swing.first_contact(DUMMY, Vec2::Y * 2.0), Some(36));

    // With all its advance made in the startup, it would end up beyond a target that did not stop it.
    let early = ball("startup: 0.5, active: 0.2, advance: (5, 0, 0)", 0.3);
    let monster = Open::new(post(&early, "(0, 1, 0.5)", "")).monster();
    let swing = Swing::of(
        &MonsterRig::new(monster.clone()),
        &monster.definition.attacks[0],
        60,
    );
    assert_eq!(swing.first_contact(DUMMY, Vec2::Y * 2.0), Some(31));
}

#[test]
fn an_advance_adds_up_over_loops_and_goes_through_the_exported_json() {
    let moveset = r#"(id: "m", loop: true, range: (0, 3), steps: [attack(attackId: "hit", recoveryExtra: 0.8)])"#;
    let open = Open::new(post(&ball(LUNGE, 0.3), "(0, 1, 0.5)", moveset));
    let definition = &open.monster().definition;
    let sampler = ozforge_core::monster::Sampler::new(definition, "m").unwrap();
    for (secs, metres) in [
        (0.25, -0.25),
        (0.6, 1.0),
        (0.95, 2.625),
        (1.9, 2.75),
        (4.6, 6.5),
    ] {
        assert!(
            (sampler.advance_at(definition, secs) - metres).abs() < 1e-6,
            "{secs}"
        );
    }

    let mut json = definition.to_contract_json();
    assert!(!json.to_string().contains("advance"));
    json["extensions"] =
        serde_json::json!({ "attacks": { "hit": { "advance": [-0.5, 3, 0.25] } } });
    let read = ozforge_core::monster::Definition::from_contract_json(json.to_string().as_bytes());
    assert_eq!(&read.unwrap(), definition);
}

#[test]
fn a_ring_spares_its_middle_and_is_left_by_the_nearer_edge() {
    let ring = ball(
        "startup: 1, active: 0.1, area: (radius: 6, innerRadius: 3)",
        0.0,
    );
    let threat = threat(&ring, "(0, 5, 0)", RUNNER);
    // The far corners clear the inner edge from √(3² - 0.5²) - 0.5 = 2.458, and the near face the outer from 6.5.
    assert_eq!(threat.escape_from(Vec2::Y * 2.4), None);
    let inward = assert_margin(&threat, Vec2::Y * 3.458, Evasion::Run, 0.75);
    let outward = assert_margin(&threat, Vec2::Y * 5.9, Evasion::Run, 0.85);
    assert!(inward.direction.y < -0.9 && outward.direction.y > 0.9);

    let monster = Open::new(post(&ring, "(0, 5, 0)", "")).monster();
    let swing = Swing::of(
        &MonsterRig::new(monster.clone()),
        &monster.definition.attacks[0],
        60,
    );
    let [near, far] = swing.reach(DUMMY).unwrap();
    assert!(
        (near - 2.458).abs() < 0.04 && (far - 6.5).abs() < 0.01,
        "{near} {far}"
    );
    let contact = &monster.definition.to_contract_json()["attacks"][0]["contact"];
    assert_eq!(contact["size"], serde_json::json!([12, 0.5, 12]));
}

#[test]
fn a_straight_projectile_is_sidestepped_by_the_time_that_it_arrives() {
    let shot = ball(
        "startup: 0.5, active: 0.1, facingLock: startup, projectile: (speed: 100)",
        0.3,
    );
    // It is 20 m out at 0.7 s, and a runner needs 0.2 s to get its radius and half a dummy aside.
    let way = assert_margin(
        &threat(&shot, "(0, 1, 0)", RUNNER),
        Vec2::Y * 20.0,
        Evasion::Run,
        0.5,
    );
    assert!(way.direction.x.abs() > 0.9);
}

#[test]
fn a_lob_ends_on_the_ground_and_a_volley_fans_out() {
    let lob = "startup: 0.5, active: 0.1, projectile: (speed: 6, gravity: 10, lifetime: 5, count: 3, spread: 90)";
    let monster = Open::new(post(&ball(lob, 0.1), "(0, 1.25, 0)", "")).monster();
    let swing = Swing::of(
        &MonsterRig::new(monster.clone()),
        &monster.definition.attacks[0],
        60,
    );
    // It falls 1.25 m in half a second, and so lands 3 m off.
    let diagonal = 3.0 / 2_f32.sqrt();
    let expected = [
        vec3(-diagonal, 0.0, diagonal),
        vec3(0.0, 0.0, 3.0),
        vec3(diagonal, 0.0, diagonal),
    ];
    assert_eq!(swing.flights.len(), 3);
    for (flight, expected) in swing.flights.iter().zip(expected) {
        let end = flight.placement_at(flight.length_secs).w_axis.truncate();
        assert!(end.abs_diff_eq(expected, 0.001), "{end}");
    }
}

#[test]
fn too_many_or_too_lasting_projectiles_are_refused() {
    let mut open = Open::new(post(&ball("startup: 1, active: 0.1", 0.1), "(0, 1, 0)", ""));
    for (key, value, limit) in [("count", "17", "16"), ("lifetime", "11", "10")] {
        let refusal = open
            .set(&format!("attacks.hit.projectile.{key}"), Some(value))
            .unwrap_err();
        assert!(
            refusal.0.contains(&format!("cannot be above {limit}")),
            "{refusal}"
        );
    }
    open.set("attacks.hit.projectile.count", Some("16"))
        .unwrap();
    assert!(open.set("attacks.hit.area.radius", Some("1")).is_err());
}
