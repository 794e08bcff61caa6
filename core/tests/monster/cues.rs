//! Cues: when they come, and how they follow edits.

use ozforge_core::monster::{CueEvent, Element, Monster, SampleError, Sampler, State};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Open, SMALL};

const CUES: &str = r#"animations: [(state: pursue, length: 0.04, loop: true), (state: stagger, length: 0.5)],
        cues: [
            (id: "step", kind: footstep, socket: "fist", state: pursue, time: 0.25),
            (id: "grunt", kind: sound, socket: "fist", state: windup, attack: "jab", time: 0.5),
            (id: "spark", kind: effect, socket: "fist", state: attack),
            (id: "sigh", kind: sound, socket: "toe", state: recover, attack: "jab", time: 1),
            (id: "breath", kind: sound, socket: "toe", state: idle, time: 0.1),
            (id: "ouch", kind: sound, socket: "toe", state: stagger, time: 0.2),
        ],"#;

/// Pursue for 0.1 s, then an attack of 0.2, 0.1 and 0.4 s, then a loop delay of 0.2 s.
fn text() -> String {
    let sockets = r#"sockets: [(id: "toe", joint: "root"), "#;
    SMALL
        .replace("parts: [],", CUES)
        .replace("sockets: [", sockets)
}

fn monster() -> Monster {
    Monster::clone(&Open::new(text()).monster())
}

fn listed(events: Result<Vec<CueEvent<'_>>, SampleError>) -> String {
    let line = |event: &CueEvent| match event.action_id {
        Some(action) => format!("{} {} {action}", event.micros, event.cue.id),
        None => format!("{} {}", event.micros, event.cue.id),
    };
    let lines: Vec<_> = events.unwrap().iter().map(line).collect();
    lines.join(", ")
}

fn ids(monster: &Monster) -> Vec<&str> {
    monster.rig.cues.iter().map(|it| it.id.as_str()).collect()
}

#[test]
fn cues_come_when_the_format_says() {
    let mut monster = monster();
    let sampler = Sampler::new(&monster.definition, "m").unwrap();
    assert_eq!(
        listed(sampler.cues_between(&monster, 2.0, 3.0)),
        "2010000 step, 2050000 step, 2090000 step, 2200000 grunt m:2:1, 2300000 spark m:2:1, \
         2799999 sigh m:2:1, 2900000 breath"
    );
    assert_eq!(
        listed(sampler.cues_between(&monster, 0.2, 0.1 + 0.2)),
        "200000 grunt m:0:1"
    );
    assert_eq!(listed(sampler.cues_between(&monster, 0.9, 0.1)), "");
    let in_state = |state| listed(Sampler::state_cues_between(&monster, state, -1.0, 2.0));
    assert_eq!(in_state(State::Stagger), "100000 ouch");
    assert_eq!(in_state(State::Idle), "100000 breath, 1100000 breath");

    assert_eq!(
        sampler.cues_between(&monster, 0.0, f64::NAN),
        Err(SampleError::BadTime)
    );
    assert_eq!(
        sampler.cues_between(&monster, 0.0, 1e12),
        Err(SampleError::TooManyCues)
    );

    // A moveset that does not loop is idle from its end, and a phase of no length keeps its cues.
    monster.definition.movesets[0].looping = false;
    monster.definition.attacks[0].recovery = 0.0;
    let sampler = Sampler::new(&monster.definition, "m").unwrap();
    assert_eq!(
        listed(sampler.cues_between(&monster, 0.35, 2.0)),
        "399999 sigh m:0:1, 500000 breath, 1500000 breath"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn however_time_is_cut_each_cue_comes_once_and_in_its_own_phase(
        lengths in [0.01..1.0, 0.01..1.0],
        loops in any::<[bool; 2]>(),
        times in vec(prop_oneof![Just(0.0), Just(1.0), 0.0..1.0], 6),
        shares in vec(0.0..1.0, 0..20),
    ) {
        assert_each_comes_once(lengths, loops, &times, &shares);
    }
}

/// Time is cut at the `shares` of four passes, and exactly at each cue.
fn assert_each_comes_once(lengths: [f64; 2], loops: [bool; 2], times: &[f64], shares: &[f64]) {
    let mut monster = monster();
    let attack = &mut monster.definition.attacks[0];
    [attack.startup, attack.recovery] = lengths;
    [
        monster.definition.movesets[0].looping,
        monster.rig.animations[0].looping,
    ] = loops;
    for (cue, &time) in monster.rig.cues.iter_mut().zip(times) {
        cue.time = time;
    }
    let sampler = Sampler::new(&monster.definition, "m").unwrap();
    let end_secs = 4.0 * sampler.length_secs();
    let between = |from, to| sampler.cues_between(&monster, from, to).unwrap();
    let all = between(0.0, end_secs);
    let grunts = all.iter().filter(|it| it.cue.id == "grunt").count();
    assert_eq!(grunts, if sampler.is_looping() { 4 } else { 1 });

    let mut cuts = vec![0.0, end_secs];
    cuts.extend(shares.iter().map(|share| share * end_secs));
    for event in &all {
        let secs = event.micros as f64 / 1e6;
        let sample = sampler.sample(secs).unwrap();
        assert_eq!(
            (sample.state, sample.action_id),
            (event.cue.state, event.action_id)
        );
        cuts.push(secs);
    }
    cuts.sort_by(f64::total_cmp);
    let pieces = cuts.windows(2).flat_map(|it| between(it[0], it[1]));
    assert_eq!(pieces.collect::<Vec<_>>(), all);
}

#[test]
fn cues_follow_their_socket_and_their_attack() {
    let mut open = Open::new(text());
    open.set("rig.sockets.toe.id", Some("heel")).unwrap();
    open.set("attacks.jab.id", Some("poke")).unwrap();
    assert_eq!(
        open.text(),
        text().replace("toe", "heel").replace("jab", "poke")
    );

    let without = |element| {
        let mut monster = monster();
        monster.delete(&[element]).unwrap();
        ids(&monster).join(" ")
    };
    assert_eq!(without(Element::Socket(0)), "step grunt spark");
    assert_eq!(without(Element::Attack(0)), "step spark breath ouch");

    let mut duplicated = monster();
    duplicated.duplicate(Element::Attack(0)).unwrap();
    assert_eq!(ids(&duplicated)[6..], ["grunt-2", "sigh-2"]);
    assert_eq!(duplicated.rig.cues[6].attack.as_deref(), Some("jab-2"));

    let mut other = Monster::clone(&Open::new(SMALL).monster());
    let copied = monster().copied(&[Element::Attack(0)]).unwrap();
    other.paste(&copied, None).unwrap();
    assert_eq!(ids(&other), ["grunt", "sigh"]);
    assert_eq!(other.rig.cues[1].attack.as_deref(), Some("jab-2"));
    assert_eq!(other.rig.sockets[1].id, "toe");
}

#[test]
fn a_bad_cue_is_reported_on_its_line_and_refused_in_an_edit() {
    let line = 1 + text().lines().position(|it| it.contains("grunt")).unwrap();
    for (good, bad, rule) in [
        (
            r#""fist", state: windup"#,
            r#""paw", state: windup"#,
            "dangling-id",
        ),
        (r#""jab", time: 0.5"#, r#""hook", time: 0.5"#, "dangling-id"),
        ("time: 0.5", "time: 1.5", "bad-value"),
        ("state: windup", "state: idle", "bad-value"),
        ("grunt", "step", "duplicate-id"),
    ] {
        assert_eq!(
            Open::new(text().replace(good, bad)).problems(),
            [(rule, line)]
        );
    }

    let mut open = Open::new(text());
    assert!(open.set("rig.cues.grunt.time", Some("-1")).is_err());
    open.set("rig.cues.grunt.state", Some("idle")).unwrap();
    assert_eq!(open.monster().rig.cues[1].attack, None);
}

#[test]
fn a_variant_inherits_cues_and_changes_one_by_its_id() {
    let variant = r#"(version: 1, id: "v", base: "m", factors: (speed: 2), changes: { "rig.cues.ouch.time": 0.4 })"#;
    let project = ozforge_core::Project::in_memory([
        ("GameData/Monsters/m.monster.ron", text()),
        ("GameData/Monsters/v.monster.ron", variant.to_owned()),
    ])
    .unwrap();
    let files = project.files().iter();
    let mut monsters = files.filter_map(|(_, document)| document.monster()?.monster());
    let fast = monsters.find(|it| it.definition.id == "v").unwrap();
    assert_eq!(
        listed(Sampler::state_cues_between(fast, State::Stagger, 0.0, 1.0)),
        "100000 ouch"
    );
    assert_eq!(fast.rig.cues[5].time, 0.4);
}
