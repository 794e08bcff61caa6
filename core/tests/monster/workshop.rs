//! Reach, retiming, keying and the operations of the rig tree.

use std::sync::Arc;

use glam::{Vec2, Vec3, vec3};
use ozforge_core::monster::{
    self, Addition, Anatomy, Clip, ColliderLayer, ContactShape, Dummy, Element, KeySpot, Monster,
    MonsterRig, Nudge, PartShape, PoseContext, PrimitiveShape, Reel, State, Step, Swing, templates,
};
use ozforge_core::settings::Settings;
use proptest::prelude::*;

use super::{Open, SMALL, WARDEN};

/// The player's 1.5 units at 1.55 to the metre, halved.
const HALF_DUMMY: f32 = 1.5 / 1.55 / 2.0;

fn swing(monster: &Monster, frames_per_second: u32) -> Swing {
    Swing::of(
        &MonsterRig::new(Arc::new(monster.clone())),
        &monster.definition.attacks[0],
        frames_per_second,
    )
}

/// `SMALL`, whose capsule of radius 0.1 runs from 1 m to 2 m in front, turning as these keys say.
fn turning(keys: &str) -> Monster {
    Monster::clone(
        &Open::new(SMALL.replace(
            "parts: [],",
            &format!("animations: [(state: attack, keys: [{keys}])],"),
        ))
        .monster(),
    )
}

#[test]
fn reach_is_the_shape_grown_by_half_the_dummy() {
    let swing = swing(&turning(""), 60);
    let dummy = Dummy::of(&Settings::default());
    let [near, far] = swing.reach(dummy).unwrap();
    assert!(
        (near - (0.9 - HALF_DUMMY)).abs() < 0.005 && (far - (2.1 + HALF_DUMMY)).abs() < 0.005,
        "{near} {far}"
    );
    // Startup is 0.2 s: twelve whole frames at 60 a second.
    assert_eq!(swing.first_contact(dummy, Vec2::Y * 2.55), Some(13));
    assert_eq!(swing.first_contact(dummy, Vec2::Y * 2.62), None);
    assert_eq!(swing.first_contact(dummy, Vec2::Y * -1.5), None);
}

#[test]
fn only_a_sweep_hits_between_frames() {
    // A full turn in three frames at 30 a second is seen at 0, 120 and 240 degrees.
    let mut monster = turning(
        "(joint: \"arm\", time: 0), (joint: \"arm\", time: 1, rotation: (0, 360, 0), easing: linear)",
    );
    let dummy = Dummy::of(&Settings::default());
    let at_60_degrees = Vec2::new(60_f32.to_radians().sin(), 0.5) * 2.0;
    assert_eq!(
        swing(&monster, 30).first_contact(dummy, at_60_degrees),
        None
    );
    monster.definition.attacks[0].contact.shape = ContactShape::Sweep;
    assert_eq!(
        swing(&monster, 30).first_contact(dummy, at_60_degrees),
        Some(8)
    );
}

#[test]
fn retiming_a_second_use_puts_its_edge_where_it_was_dragged() {
    let mut monster = turning("");
    monster.add_step(0, 2, Step::of_attack("jab"));
    // 0.1 + (0.2 + 0.1 + 0.4) + 0.2: the second wind-up ends at 1 s.
    Reel::new(&monster, Clip::MoveSet(0))
        .unwrap()
        .retime(&mut monster, 4, 1_300_000);
    assert_eq!(monster.definition.attacks[0].startup, 0.35);
    assert_eq!(
        Reel::new(&monster, Clip::MoveSet(0)).unwrap().phases()[4].end_micros,
        1_300_000
    );
}

fn hand(monster: &Monster, id: &str, spot: &KeySpot) -> Vec3 {
    let mut rig = MonsterRig::new(Arc::new(monster.clone()));
    rig.set_state(
        spot.state,
        0.0,
        &PoseContext {
            attack: spot.attack.as_deref(),
            normalized: Some(spot.time.into()),
            ..PoseContext::default()
        },
    );
    rig.joint(id).unwrap().w_axis.truncate()
}

#[test]
fn a_key_turns_the_joint_as_nudged_and_a_mirrored_pose_swaps_sides() {
    let mut monster = turning("");
    let spot = KeySpot {
        state: State::Windup,
        attack: Some("jab".into()),
        time: 0.5,
    };
    monster.rig.joints[1].rotation = vec3(0.0, 0.0, 90.0);
    let turn = glam::Quat::from_rotation_y(90_f32.to_radians());
    monster.key_joint(
        &spot,
        1,
        Some(&Nudge {
            shift: Vec3::ZERO,
            turn,
            stretch: Vec3::ONE,
            winding: Vec3::ZERO,
        }),
    );
    let mut rig = MonsterRig::new(Arc::new(monster));
    rig.set_state(
        State::Windup,
        0.1,
        &PoseContext {
            attack: Some("jab"),
            ..PoseContext::default()
        },
    );
    assert!(
        rig.socket("fist")
            .unwrap()
            .w_axis
            .truncate()
            .abs_diff_eq(vec3(1.0, 1.0, 0.0), 1e-3)
    );

    let mut biped = Monster::clone(&Open::new(templates::text(Anatomy::Biped)).monster());
    let spot = KeySpot {
        attack: Some("strike".into()),
        ..spot
    };
    let right = hand(&biped, "hand-r", &spot);
    biped.key_pose(&spot, &biped.pose_at(&spot).mirrored());
    assert!(hand(&biped, "hand-l", &spot).abs_diff_eq(right * vec3(-1.0, 1.0, 1.0), 0.01));
}

#[test]
fn mirroring_rebuilds_a_deleted_arm_and_reparenting_moves_nothing() {
    let original = Open::new(templates::text(Anatomy::Biped)).monster();
    let (mut monster, joint) = (Monster::clone(&original), |monster: &Monster, id| {
        Element::Joint(monster.joint_index(id).unwrap())
    });
    assert!(
        monster
            .clone()
            .delete(&[joint(&monster, "shoulder-r")])
            .unwrap_err()
            .0
            .contains("attack-weapon")
    );
    monster.delete(&[joint(&monster, "shoulder-l")]).unwrap();
    assert!(monster.rig.parts.iter().all(|part| part.id != "forearm-l"));
    monster.mirror(joint(&monster, "shoulder-r")).unwrap();
    let forearm = |monster: &Monster| {
        monster
            .rig
            .parts
            .iter()
            .find(|part| part.id == "forearm-l")
            .cloned()
    };
    assert_eq!(forearm(&monster), forearm(&original));
    monster
        .reparent(
            joint(&monster, "wrist-l"),
            monster.joint_index("knee-r").unwrap(),
        )
        .unwrap();
    let [before, after] = [original, Arc::new(monster)]
        .map(|monster| MonsterRig::new(monster).joint("hand-l").unwrap());
    assert!(before.abs_diff_eq(after, 0.003), "{before} {after}");
}

#[test]
fn the_far_tier_is_one_draw_call_and_mid_drops_what_is_tiny() {
    let mut monster = Monster::clone(&Open::new(WARDEN).monster());
    monster.rig.parts[0].size = Vec3::splat(0.02);
    let rig = MonsterRig::new(Arc::new(monster));
    let [near, mid, far] = monster::Tier::ALL.map(|tier| &rig.lods().body(tier).meshes);
    let has_first = |meshes: &[monster::BodyMesh]| {
        meshes
            .iter()
            .flat_map(|mesh| &mesh.parts)
            .any(|(part, _)| *part == 0)
    };
    assert_eq!(
        (has_first(near), has_first(mid), near.len(), far.len()),
        (true, false, 5, 1)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: proptest::test_runner::RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn operations_add_no_error_keep_comments_and_undo_exactly(steps in prop::collection::vec((0..11_u8, any::<prop::sample::Index>(), any::<prop::sample::Index>()), 1..8)) {
        let text = templates::text(Anatomy::Biped).replace("    rig: (", "    // kept\n    rig: (");
        let mut open = Open::new(&text);
        for (kind, first, second) in steps {
            let operation = |monster: &mut Monster| {
                let element = *first.get(&monster.elements());
let other = *second.get(&monster.elements());
                let joint = second.index(monster.rig.joints.len());
                let additions = [Addition::Joint, Addition::Socket, Addition::Collider(ColliderLayer::Hurt, PrimitiveShape::Box), Addition::Part(PartShape::Cone), Addition::Attack];
                match kind {
                    0..5 => monster.add(&additions[usize::from(kind)], Some(element)).map(Some),
                    5 => monster.delete(&[element, other]).map(|()| None),
                    6 => monster.duplicate(element).map(Some),
                    7 => monster.mirror(element).map(|()| None),
                    8 => monster.reparent(element, joint).map(|()| None),
                    9 => monster.reorder(element, other).map(Some),
                    _ => Ok(Some(monster.key_joint(&KeySpot { state: *first.get(&State::ALL), attack: None, time: 0.4 }, joint, None))),
                }
            };
            let file = open.file;
            let refusal = open.project.edit("Operate", &[], |edit| monster::change(edit, file, operation)).err();
            prop_assert!(refusal.as_ref().is_none_or(|refusal| !refusal.0.contains("cannot be written")), "{refusal:?}");
            prop_assert_eq!(open.problems(), []);
            prop_assert!(open.text().contains("// kept"));
        }
        while open.project.undo().is_some() {}
        prop_assert_eq!(open.text(), text);
    }
}
