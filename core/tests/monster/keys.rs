//! Moving, copying and shaping keys.

use glam::vec2;
use ozforge_core::monster::{
    Channel, Clip, Easing, Element, Handles, Key, KeyMove, Monster, MonsterRig, Reel, State, Strip,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Open, SMALL};

/// The jab's phases end at 0.2, 0.3 and 0.7 s.
const JAB: Clip = Clip::Attack(0);
const IDLE: Clip = Clip::State(State::Idle);

fn open(animations: &str) -> Open {
    Open::new(SMALL.replace("parts: [],", &format!("animations: [\n{animations}\n],")))
}

/// Keys of the arm, each a time and a turn about X.
fn animation(head: &str, keys: &[(f32, f32)]) -> String {
    let line = |(time, x): &(f32, f32)| {
        format!("(joint: \"arm\", time: {time}, rotation: ({x}, 0, 0)),\n")
    };
    format!(
        "({head}, keys: [\n{}]),",
        keys.iter().map(line).collect::<String>()
    )
}

fn monster_with(animations: &[String]) -> Monster {
    Monster::clone(&open(&animations.concat()).monster())
}

fn strips(monster: &Monster, clip: Clip) -> Vec<Strip> {
    Reel::new(monster, clip).unwrap().strips(monster)
}

fn all_keys(monster: &Monster) -> Vec<Element> {
    let mut elements = monster.elements();
    elements.retain(|it| matches!(it, Element::Key(..)));
    elements
}

/// Each key's state, time and turn about X.
fn listed(monster: &Monster) -> Vec<(State, f32, f32)> {
    let mut keys = Vec::new();
    for animation in &monster.rig.animations {
        keys.extend(
            animation
                .keys
                .iter()
                .map(|key| (animation.state, key.time, key.rotation.x)),
        );
    }
    keys
}

#[test]
fn keys_cross_phases_into_animations_that_are_made_for_them() {
    let mut monster = monster_with(&[animation("state: windup", &[(0.5, 10.0), (1.0, 20.0)])]);
    let landed = monster.move_keys(
        &strips(&monster, JAB),
        &all_keys(&monster),
        KeyMove::Shift(0.15),
    );
    assert_eq!(
        listed(&monster),
        [(State::Attack, 0.5, 10.0), (State::Recover, 0.125, 20.0)]
    );
    assert_eq!(landed, [Element::Key(1, 0), Element::Key(2, 0)]);

    // They stop together when the first reaches the start.
    monster.move_keys(&strips(&monster, JAB), &landed, KeyMove::Shift(-9.0));
    assert_eq!(
        listed(&monster),
        [(State::Windup, 0.0, 10.0), (State::Windup, 0.5, 20.0)]
    );
}

#[test]
fn a_key_replaces_the_one_it_lands_on_from_either_side_of_a_boundary() {
    let mut monster = monster_with(&[
        animation("state: windup", &[(0.5, 10.0)]),
        animation("state: attack", &[(0.0, 20.0), (1.0, 30.0)]),
    ]);
    monster.move_keys(
        &strips(&monster, JAB),
        &[Element::Key(0, 0)],
        KeyMove::Shift(0.1),
    );
    assert_eq!(
        listed(&monster),
        [(State::Windup, 1.0, 10.0), (State::Attack, 1.0, 30.0)]
    );
}

#[test]
fn keys_scale_about_a_time_and_go_round_a_loop() {
    let keys = [(0.1, 1.0), (0.2, 2.0), (0.4, 3.0)];
    let mut monster = monster_with(&[animation("state: idle, length: 2, loop: true", &keys)]);
    let strips = strips(&monster, IDLE);
    let times = |monster: &Monster| listed(monster).iter().map(|it| it.1).collect::<Vec<_>>();

    let scale = KeyMove::Scale {
        about_secs: 0.2,
        factor: 2.0,
    };
    monster.move_keys(&strips, &all_keys(&monster), scale);
    assert_eq!(times(&monster), [0.1, 0.3, 0.7]);
    monster.move_keys(&strips, &all_keys(&monster), KeyMove::Shift(1.0));
    assert_eq!(times(&monster), [0.6, 0.8, 0.2]);
    // One key by itself stops at the end.
    monster.move_keys(&strips, &[Element::Key(0, 1)], KeyMove::Shift(1.0));
    assert_eq!(times(&monster), [0.6, 1.0, 0.2]);
}

#[test]
fn pasted_keys_keep_their_seconds_and_give_an_attack_its_own_animations() {
    let mut monster = monster_with(&[
        animation("state: idle, length: 2", &[(0.1, 1.0), (0.2, 2.0)]),
        animation("state: windup", &[(1.0, 9.0)]),
    ]);
    let idle_keys = &all_keys(&monster)[..2];
    let text = monster
        .copied_keys(&strips(&monster, IDLE), idle_keys)
        .unwrap();
    assert!(Monster::is_copied_keys(&text));
    let jab = &strips(&monster, JAB)[0];

    let mut squeezed = monster.clone();
    squeezed.paste_keys(jab, 0.6, &text, Some("root")).unwrap();
    assert_eq!(
        listed(&squeezed)[4..],
        [(State::Recover, 0.75, 1.0), (State::Recover, 1.0, 2.0)]
    );
    assert_eq!(squeezed.rig.animations[3].keys[0].joint, "root");

    for (secs, text, cause) in [
        (0.7, text.as_str(), "only 0.00 s are left"),
        (
            0.0,
            "(keys: [(joint: \"fin\", time: 0)])",
            "none of the copied keys' joints",
        ),
        (0.0, "(keys: [(joint: \"arm\", time: NaN)])", "not finite"),
        (0.0, "(keys: [(", "cannot be read"),
    ] {
        let refusal = monster.paste_keys(jab, secs, text, None).unwrap_err();
        assert!(refusal.0.contains(cause), "{refusal}");
    }

    monster.paste_keys(jab, 0.05, &text, None).unwrap();
    let expected = [
        (State::Windup, 1.0, 9.0),
        (State::Windup, 0.25, 1.0),
        (State::Windup, 1.0, 9.0),
        (State::Attack, 0.5, 2.0),
    ];
    assert_eq!(listed(&monster)[2..], expected);
    assert_eq!(monster.rig.animations[1].attack, None);
    assert_eq!(monster.rig.animations[2].attack.as_deref(), Some("jab"));
}

/// The arm's turn about X, at a time of the idle state.
fn turn_at(monster: &Monster, time: f32) -> f32 {
    let rig = MonsterRig::new(monster.clone().into());
    let hook = rig.animation_hook(State::Idle, None).unwrap();
    hook.value(1, Channel::RotationX, time)
}

#[test]
fn handles_give_a_bezier_curve_and_follow_a_scaling() {
    let mut monster = Monster::clone(
        &open(
            r#"(state: idle, keys: [
                (joint: "arm", time: 0, handles: {rotationX: (0, 0, 0.1, 80)}),
                (joint: "arm", time: 1, rotation: (40, 0, 0), handles: {rotationX: (-0.5, 8, 0, 0)}),
            ])"#,
        )
        .monster(),
    );
    // The control points are (0, 0), (0.1, 80), (0.5, 48) and (1, 40), and halfway along the
    // curve their weights are 1, 3, 3 and 1 eighths.
    assert!((turn_at(&monster, 0.35) - 53.0).abs() < 1e-3);
    assert_eq!(
        [turn_at(&monster, 0.0), turn_at(&monster, 1.0)],
        [0.0, 40.0]
    );

    let halve = KeyMove::Scale {
        about_secs: 0.0,
        factor: 0.5,
    };
    monster.move_keys(&strips(&monster, IDLE), &all_keys(&monster), halve);
    assert!((turn_at(&monster, 0.175) - 53.0).abs() < 1e-3);
}

#[test]
fn position_handles_turn_with_their_key_under_a_new_parent() {
    let mut monster = monster_with(&[animation("state: idle", &[(0.5, 0.0)])]);
    let key = &mut monster.rig.animations[0].keys[0];
    key.handles
        .insert(Channel::PositionX, [-0.1, -0.2, 0.2, 0.4].into());
    let mut turned = monster.rig.joints[0].clone();
    turned.id = "turned".into();
    turned.rotation.y = 90.0;
    monster.rig.joints.push(turned);

    // A quarter turn about Y takes +Z to +X.
    monster.reparent(Element::Joint(1), 2).unwrap();
    let handles = &monster.rig.animations[0].keys[0].handles;
    assert_eq!(handles[&Channel::PositionZ], [-0.1, -0.2, 0.2, 0.4].into());
    assert_eq!(handles[&Channel::PositionX], [-0.1, 0.0, 0.2, 0.0].into());
}

#[test]
fn a_side_without_a_handle_keeps_its_easing() {
    for (easing, share) in [
        (Easing::Smooth, 0.156_25),
        (Easing::Linear, 0.25),
        (Easing::In, 0.0625),
        (Easing::Out, 0.4375),
        (Easing::Step, 0.0),
    ] {
        let mut monster = monster_with(&[animation("state: idle", &[(0.0, 0.0), (0.8, 64.0)])]);
        let key = &mut monster.rig.animations[0].keys[1];
        key.easing = easing;
        key.handles
            .insert(Channel::RotationX, [0.0, 0.0, 0.1, 5.0].into());
        assert!(
            (turn_at(&monster, 0.2) - 64.0 * share).abs() < 1e-3,
            "{easing:?}"
        );
    }
}

#[test]
fn handles_are_written_on_their_keys_line_and_bad_ones_are_reported() {
    let mut open = open(&animation("state: idle", &[(0.5, 9.0)]));
    let before = open.text();
    open.change(|monster| {
        let handles = Handles {
            before: vec2(-0.1, 2.0),
            after: vec2(0.2, -4.0),
        };
        monster.rig.animations[0].keys[0]
            .handles
            .insert(Channel::RotationX, handles);
    });
    let written = "(9, 0, 0), handles: {rotationX: (-0.1, 2, 0.2, -4)})";
    assert_eq!(open.text(), before.replace("(9, 0, 0))", written));

    let line = 1 + before
        .lines()
        .position(|it| it.contains("(9, 0, 0)"))
        .unwrap();
    for bad in ["0.1, 2", "-0.1, 1e9"] {
        let broken = Open::new(open.text().replace("-0.1, 2", bad));
        assert_eq!(broken.problems(), [("bad-value", line)]);
    }

    let path = "rig.animations.0.keys.0.handles.rotationX";
    assert!(open.set(path, Some("0,0,-1,0")).is_err());
    open.set(path, Some("-0.1,3,0.2,-4")).unwrap();
    assert!(open.text().contains("{rotationX: (-0.1, 3, 0.2, -4)}"));
    open.set(path, None).unwrap();
    assert_eq!(open.text(), before);
}

/// The jab's keys on a grid of 0.01 s: each one's joint, place on the grid and turn about X.
fn on_grid(monster: &Monster) -> Vec<(String, i32, i32)> {
    let mut keys = Vec::new();
    for animation in &monster.rig.animations {
        let (start, length) = match animation.state {
            State::Windup => (0.0, 20.0),
            State::Attack => (20.0, 10.0),
            _ => (30.0, 40.0),
        };
        for key in &animation.keys {
            let place = (start + key.time * length).round() as i32;
            keys.push((key.joint.clone(), place, key.rotation.x as i32));
        }
    }
    keys
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_shift_agrees_with_a_plain_model_and_is_written_back(
        keys in prop::collection::btree_map((0..2_usize, 0..=70_i32), any::<bool>(), 1..40),
        wanted in -40..40_i32,
        duplicates: bool,
    ) {
        let mut open = open("(state: windup), (state: attack), (state: recover),");
        let mut selected = Vec::new();
        open.change(|monster| {
            for (index, (&(joint, place), &is_selected)) in keys.iter().enumerate() {
                let (animation, time) = match place {
                    0..20 => (0, place as f32 / 20.0),
                    20..30 => (1, (place - 20) as f32 / 10.0),
                    _ => (2, (place - 30) as f32 / 40.0),
                };
                let list = &mut monster.rig.animations[animation].keys;
                selected.extend(is_selected.then_some(Element::Key(animation, list.len())));
                list.push(Key::new(["root", "arm"][joint], time));
                list.last_mut().unwrap().rotation.x = index as f32;
            }
        });

        let is_selected: Vec<bool> = keys.values().copied().collect();
        let mut expected = on_grid(&open.monster());
        let mut moved = expected.clone();
        moved.retain(|key| is_selected[key.2 as usize]);
        let shift = moved.iter().fold(wanted, |shift, key| shift.clamp(-key.1, 70 - key.1));
        for key in &mut moved {
            key.1 += shift;
        }
        expected.retain(|key| duplicates || !is_selected[key.2 as usize]);
        expected.retain(|key| moved.iter().all(|it| (&it.0, it.1) != (&key.0, key.1)));
        expected.extend(moved.iter().cloned());
        expected.sort();

        let secs = f64::from(wanted) / 100.0;
        let how = if duplicates { KeyMove::Duplicate(secs) } else { KeyMove::Shift(secs) };
        let mut landed = Vec::new();
        open.change(|monster| landed = monster.move_keys(&strips(monster, JAB), &selected, how));

        let monster = open.monster();
        let mut found = on_grid(&monster);
        found.sort();
        prop_assert_eq!(found, expected);
        let mut turns: Vec<i32> = landed.iter().map(|&it| monster.key(it).unwrap().rotation.x as i32).collect();
        let mut expected_turns: Vec<i32> = moved.iter().map(|it| it.2).collect();
        turns.sort();
        expected_turns.sort();
        prop_assert_eq!(turns, expected_turns);
    }
}

#[test]
fn keys_that_are_pasted_on_a_limbs_twin_are_mirrored() {
    let open = crate::Open::new(ozforge_core::monster::templates::text(Default::default()));
    let mut monster = Monster::clone(&open.monster());
    let text = r#"(keys: [(joint: "shoulder-l", time: 0, rotation: (10, 20, 30)), (joint: "elbow-l", time: 0, position: (1, 2, 3))])"#;
    let idle = &strips(&monster, IDLE)[0];
    let pasted = monster
        .paste_keys(idle, 0.0, text, Some("elbow-r"))
        .unwrap();

    let key_of = |element: &Element| match *element {
        Element::Key(animation, key) => &monster.rig.animations[animation].keys[key],
        _ => panic!("not a key"),
    };
    let mut keys: Vec<_> = pasted.iter().map(key_of).collect();
    keys.sort_by_key(|key| &key.joint);
    assert_eq!(
        (&*keys[0].joint, keys[0].position.to_array()),
        ("elbow-r", [-1.0, 2.0, 3.0])
    );
    assert_eq!(
        (&*keys[1].joint, keys[1].rotation.to_array()),
        ("shoulder-r", [10.0, -20.0, -30.0])
    );
}
