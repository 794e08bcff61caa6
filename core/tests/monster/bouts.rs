//! The player's moves, several monsters, recordings and the bot, against hand calculations.

use glam::Vec2;
use ozforge_core::job::Progress;
use ozforge_core::monster::MonsterRig;
use ozforge_core::monster::arena::{
    Bout, Happening, Outcome, Record, Recording, Rules, Spar, Steering, Weapon,
};
use ozforge_core::settings::Settings;

use crate::Open;

/// It never moves. Its blast is a ball of 2 m around it, live from 1 s to 1.1 s.
const POST: &str = r#"(version: 1, definition: (id: "post", locomotion: (radius: 0.1),
    stats: (maxHealth: 400, posture: 999, moveSpeed: 0, turnRate: 360),
    attacks: [(id: "blast", range: (0, 1.6), damage: 25, startup: 1, active: 0.1, recovery: 1.4,
        contact: (socket: "core", shape: sphere, size: (2, 0, 0)))],
    movesets: [(id: "only", range: (0, 2.4), steps: [attack(attackId: "blast")])]),
    rig: (anatomy: other, joints: [(id: "root")], sockets: [(id: "core", joint: "root", position: (0, 1, 0))],
    colliders: [(id: "a", layer: hurt, joint: "root", part: "trunk", shapes: [(shape: sphere, radius: 0.3, position: (0, 1, 0))]),
        (id: "b", layer: hurt, joint: "root", part: "tail", shapes: [(shape: sphere, radius: 0.3, position: (0, 1, -1))])]))"#;
const BALL: &str = "contact: (socket: \"core\", shape: sphere, size: (2, 0, 0))";
const STAND: Steering = Steering {
    direction: Vec2::ZERO,
    strikes: false,
    jumps: false,
    dodges: false,
};
const STRIKE: Steering = Steering {
    strikes: true,
    ..STAND
};

fn rig(changes: &[(&str, &str)]) -> MonsterRig {
    let mut text = POST.to_owned();
    for (old, new) in changes {
        assert!(text.contains(old), "{old}");
        text = text.replace(old, new);
    }
    MonsterRig::new(Open::new(text).monster())
}

/// At 50 steps a second. A moveset that can begin does so at 0.02 s.
fn bout_at(rig: MonsterRig, place: Vec2) -> Bout {
    let settings = Settings::default();
    let mut bout = Bout::new(&[rig], Rules::new(&settings, Weapon::own(&settings), 50.0));
    bout.now.player.position = place;
    bout
}

fn run(bout: &mut Bout, secs: f32, steering: Steering) {
    for _ in 0..(secs * 50.0).round() as usize {
        bout.step(steering);
    }
}

fn blows(bout: &Bout) -> Vec<(u64, String)> {
    let described = bout.log.iter().filter_map(|event| {
        let words = match &event.happening {
            Happening::Hit(throw) => format!("hit {}", bout.action_id(event.fighter, throw)),
            Happening::Missed(throw) if throw.is_dodged => "dodged".to_owned(),
            Happening::Missed(throw) => {
                format!("{} missed", bout.attack_of(event.fighter, throw).id)
            }
            Happening::Struck { part, damage } => format!("{part} {damage}"),
            Happening::Whiffed => "short".to_owned(),
            _ => return None,
        };
        Some((event.micros / 1000, words))
    });
    described.collect()
}

fn one(millis: u64, words: &str) -> [(u64, String); 1] {
    [(millis, words.to_owned())]
}

#[test]
fn a_swing_at_the_air_is_logged_once_as_a_miss() {
    for (radius, expected) in [
        ("(2, 0, 0)", one(1020, "hit only:0:0")),
        ("(1, 0, 0)", one(1120, "blast missed")),
    ] {
        let mut bout = bout_at(rig(&[("(2, 0, 0)", radius)]), Vec2::Y * 2.0);
        run(&mut bout, 2.0, STAND);
        assert_eq!(blows(&bout), expected);
    }
}

#[test]
fn a_dodge_covers_its_distance_and_is_safe_only_while_it_is_invulnerable() {
    // The last touch is at 1.1 s, and a dodge is invulnerable for 0.15 s.
    for (start_secs, expected) in [
        (0.96, one(1120, "dodged")),
        (0.94, one(1100, "hit only:0:0")),
    ] {
        let mut bout = bout_at(rig(&[("(2, 0, 0)", "(9, 0, 0)")]), Vec2::Y);
        run(&mut bout, start_secs, STAND);
        bout.step(Steering {
            dodges: true,
            ..STAND
        });
        run(&mut bout, 0.8, STAND);
        assert_eq!(blows(&bout), expected);
        assert!(
            bout.now.player.position.abs_diff_eq(Vec2::Y * 3.5, 0.001),
            "{}",
            bout.now.player.position
        );
    }
}

#[test]
fn a_jump_clears_a_ring_on_the_ground() {
    // 9 units a second against 18 rises 1.45 m, and lands after 1 s.
    let ring = rig(&[(
        BALL,
        &format!("{BALL}, area: (radius: 3, innerRadius: 0.5, height: 1)"),
    )]);
    for (start_secs, expected) in [
        (0.56, one(1120, "blast missed")),
        (0.0, one(1020, "hit only:0:0")),
    ] {
        let mut bout = bout_at(ring.clone(), Vec2::Y * 2.0);
        run(&mut bout, start_secs, STAND);
        bout.step(Steering {
            jumps: true,
            ..STAND
        });
        run(&mut bout, 0.48, STAND);
        assert!((bout.now.player.height(&bout.rules, bout.now.micros) - 2.25 / 1.55).abs() < 0.001);
        run(&mut bout, 0.9, STAND);
        assert_eq!(blows(&bout), expected);
    }
}

#[test]
fn a_volley_outlasts_its_attack_and_lands_once_or_misses_once() {
    let slow = rig(&[
        (
            "(2, 0, 0))",
            "(0.026, 0, 0)), projectile: (speed: 1, lifetime: 2, count: 3)",
        ),
        ("1.4,", "0.1, cooldown: 9,"),
    ]);
    // It has 1.49 m to go to the player's face.
    let mut bout = bout_at(slow.clone(), Vec2::Y * 2.0);
    run(&mut bout, 1.5, STAND);
    assert_eq!(bout.projectiles().len(), 3);
    run(&mut bout, 2.0, STAND);
    assert_eq!(blows(&bout), one(2520, "hit only:0:0"));

    let mut bout = bout_at(slow, Vec2::Y * 2.0);
    run(&mut bout, 1.5, STAND);
    run(
        &mut bout,
        2.0,
        Steering {
            direction: Vec2::X,
            ..STAND
        },
    );
    assert_eq!(blows(&bout), one(3020, "blast missed"));
}

#[test]
fn a_strike_lands_after_its_startup_on_the_nearest_part_within_reach_and_holds_the_player_still() {
    let still = rig(&[("turnRate: 360", "turnRate: 0")]);
    for (z, words) in [(2.0, "trunk 20"), (2.2, "short"), (-3.0, "tail 20")] {
        let mut bout = bout_at(still.clone(), Vec2::Y * z);
        bout.step(STRIKE);
        run(
            &mut bout,
            0.38,
            Steering {
                direction: Vec2::X,
                dodges: true,
                ..STAND
            },
        );
        assert_eq!(blows(&bout), one(180, words));
        assert_eq!(bout.now.player.position, Vec2::Y * z);
    }
}

#[test]
fn several_monsters_all_attack_keep_apart_and_must_all_fall() {
    let walker = rig(&[
        ("moveSpeed: 0", "moveSpeed: 4"),
        ("radius: 0.1", "radius: 0.9"),
        ("400", "20"),
    ]);
    let mut settings = Settings::default();
    settings.dummy.health = 1000.0;
    let mut bout = Bout::new(
        &vec![walker; 3],
        Rules::new(&settings, Weapon::own(&settings), 50.0),
    );
    run(&mut bout, 4.0, STAND);
    let hitters = bout
        .log
        .iter()
        .filter(|it| matches!(it.happening, Happening::Hit(_)));
    let mut hitters: Vec<_> = hitters.map(|it| it.fighter).collect();
    hitters.sort_unstable();
    assert_eq!(hitters, [0, 1, 2]);
    for (a, b) in [(0, 1), (0, 2), (1, 2)] {
        assert!(
            bout.now.fighters[a]
                .position
                .distance(bout.now.fighters[b].position)
                > 1.75
        );
    }

    while bout.now.end.is_none() {
        assert!(bout.now.fighters.iter().any(|it| it.health > 0.0));
        let direction = bout.now.player.facing;
        run(&mut bout, 0.1, Steering { direction, ..STAND });
        run(&mut bout, 0.02, STRIKE);
        run(&mut bout, 0.4, STAND);
    }
    assert_eq!(bout.now.end.unwrap().0, Outcome::PlayerWins);
}

#[test]
fn a_recording_goes_back_to_any_frame_and_can_go_another_way_from_there() {
    let mut random = fastrand::Rng::with_seed(18);
    let mut recording = Recording::new(bout_at(rig(&[]), Vec2::Y * 2.0));
    let mut moments = vec![format!("{:?}", (&recording.bout().now, recording.log()))];
    for _ in 0..600 {
        if random.u8(..20) == 0 {
            let frame = recording.cursor().saturating_sub(random.usize(..15));
            recording.seek(frame);
            assert_eq!(
                format!("{:?}", (&recording.bout().now, recording.log())),
                moments[frame]
            );
            moments.truncate(frame + 1);
        }
        recording.record(Steering {
            direction: Vec2::from_angle(random.f32() * 7.0),
            strikes: random.u8(..9) == 0,
            jumps: random.u8(..60) == 0,
            dodges: random.u8(..200) == 0,
        });
        moments.push(format!(
            "{:?}",
            (&recording.bout().now, &recording.bout().log)
        ));
        assert_eq!(recording.last_frame() + 1, moments.len());
    }
    assert!(blows(recording.bout()).len() > 3);
}

#[test]
fn a_recording_notes_each_cue_once_a_use_even_at_the_ends_of_a_moveset() {
    let cues = r#"cues: [(id: "first", kind: sound, socket: "core", state: windup),
        (id: "last", kind: sound, socket: "core", state: recover, time: 1)], colliders: ["#;
    let mut recording = Recording::new(bout_at(rig(&[("colliders: [", cues)]), Vec2::Y * 2.0));
    for _ in 0..200 {
        recording.record(STAND);
    }
    let cues = recording
        .log()
        .iter()
        .filter_map(|event| match event.happening {
            Happening::Cued(index) => Some((event.micros / 1000, index)),
            _ => None,
        });
    assert_eq!(cues.collect::<Vec<_>>(), [(20, 0), (2520, 1), (2520, 0)]);
}

fn spar(rig: &MonsterRig, bouts: usize, change: impl FnOnce(&mut Settings)) -> Record {
    let mut settings = Settings::default();
    settings.dummy.bot_skill = 100.0;
    change(&mut settings);
    Spar::new(rig, &settings, Weapon::own(&settings))
        .run(bouts, 7, &Progress::default())
        .unwrap()
}

#[test]
fn a_bot_that_reacts_within_the_margin_is_never_hit_and_one_just_slower_is() {
    // It stands 1.6 m out. Running, its near face must go from 1.116 m to 2 m at 3.484 m/s, which takes 0.254 s.
    // With a dodge, the last moment is the blast's first.
    for (can_dodge, margin_secs) in [(false, 0.746), (true, 1.0)] {
        let blast_with = |reaction_secs: f32| {
            let record = spar(&rig(&[]), 3, |settings| {
                settings.dummy.reaction_time = reaction_secs;
                if !can_dodge {
                    settings.player.jump = 0.01;
                    settings.dummy.dodge_distance = 0.01;
                    settings.dummy.dodge_time = 0.01;
                    settings.dummy.invulnerable_time = 0.01;
                }
            });
            record.attacks[0].clone()
        };
        let quick = blast_with(margin_secs - 0.04);
        assert!(quick.thrown >= 9 && quick.landed == 0, "{quick:?}");
        let slow = blast_with(margin_secs + 0.04);
        assert!(slow.thrown >= 9 && slow.landed == slow.thrown, "{slow:?}");
    }
}

#[test]
fn a_clumsier_bot_is_hit_more_often() {
    let quick = rig(&[("startup: 1,", "startup: 0.8,"), ("(2, 0, 0)", "(4, 0, 0)")]);
    let [clumsy, fair, perfect] = [1.0, 50.0, 100.0].map(|skill| {
        let blast = &spar(&quick, 6, |settings| settings.dummy.bot_skill = skill).attacks[0];
        blast.landed as f32 / blast.thrown as f32
    });
    assert!(
        clumsy > fair && fair > perfect && perfect == 0.0,
        "{clumsy} {fair} {perfect}"
    );
}

#[test]
fn a_bout_that_nobody_can_win_is_a_draw_after_two_minutes() {
    let harmless = rig(&[
        ("layer: hurt", "layer: solid"),
        ("range: (0, 2.4)", "range: (50, 60)"),
    ]);
    let record = spar(&harmless, 1, |_| {});
    assert_eq!(record.bouts[0].outcome, Outcome::Draw);
    assert!((record.bouts[0].secs - 120.0).abs() < 0.02);
    assert_eq!((record.toughness(), record.threat()), (None, 0.0));
}

#[test]
fn a_seed_gives_the_same_bouts_and_each_replays_as_it_was() {
    let settings = Settings::default();
    let spar = Spar::new(
        &rig(&[("startup: 1,", "startup: 0.4,")]),
        &settings,
        Weapon::own(&settings),
    );
    let run = |bouts, seed| spar.run(bouts, seed, &Progress::default());
    let record = run(3, 1).unwrap();
    assert_eq!(record, run(3, 1).unwrap());
    assert_ne!(record.bouts, run(3, 2).unwrap().bouts);
    assert!(run(0, 1).is_err() && run(10_001, 1).is_err());

    for bout in &record.bouts {
        let mut replay = spar.replay(bout.seed);
        replay.seek(replay.last_frame());
        let (outcome, micros) = replay.bout().now.end.unwrap();
        assert_eq!((outcome, micros as f64 / 1e6), (bout.outcome, bout.secs));
    }
}
