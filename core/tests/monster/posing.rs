//! Pulling a limb by its end, and pinned feet.

use std::sync::Arc;

use glam::{Mat4, Quat, Vec3, vec3};
use ozforge_core::monster::{
    Anatomy, KeySpot, Monster, MonsterRig, Nudge, PoseContext, Posing, State, templates,
};

use crate::Open;

const SPOT: KeySpot = KeySpot {
    state: State::Idle,
    attack: None,
    time: 0.5,
};

/// With no keys and no sway, so that it stands at rest in every state.
fn still(anatomy: Anatomy) -> Monster {
    let mut monster = Monster::clone(&Open::new(templates::text(anatomy)).monster());
    monster.rig.animations.clear();
    for joint in &mut monster.rig.joints {
        joint.sway = Default::default();
    }
    monster
}

fn posed(monster: &Monster) -> MonsterRig {
    let mut rig = MonsterRig::new(Arc::new(monster.clone()));
    rig.set_state(State::Idle, 0.5, &PoseContext::default());
    rig
}

fn at(rig: &MonsterRig, id: &str) -> Vec3 {
    rig.joint(id).unwrap().w_axis.truncate()
}

fn pulled(monster: &Monster, joint: &str, shift: Vec3) -> Monster {
    let rig = posed(monster);
    let limb = rig.limb_of(monster.joint_index(joint).unwrap()).unwrap();
    let mut pulled = monster.clone();
    Posing::begin(&rig, SPOT).pull(&mut pulled, limb, shift);
    pulled
}

#[test]
fn a_wrist_gets_to_any_place_within_reach_and_no_bone_ever_stretches() {
    let monster = still(Anatomy::Biped);
    let before = posed(&monster);
    let shoulder = at(&before, "shoulder-l");
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..60 {
        let direction = (vec3(random.f32(), random.f32(), random.f32()) - 0.5).normalize();
        let distance = 0.2 + 1.2 * random.f32();
        let shift = shoulder + direction * distance - at(&before, "wrist-l");
        let pulled = pulled(&monster, "hand-l", shift);

        // The upper arm is 0.38 long and the forearm 0.34.
        let expected = shoulder + direction * distance.min(0.72);
        let got = at(&posed(&pulled), "wrist-l");
        assert!(got.distance(expected) < 0.004, "{got} for {expected}");
        let mut keys = pulled.rig.animations[0].keys.iter();
        assert!(keys.all(|key| key.position == Vec3::ZERO && key.scale == Vec3::ONE));
    }
}

#[test]
fn a_tail_follows_its_tip_and_a_foot_stops_at_the_floor() {
    let monster = still(Anatomy::Quadruped);
    let tip = |monster: &Monster| {
        let rig = posed(monster);
        rig.handle_of(rig.limb_of(monster.joint_index("tail-1").unwrap()).unwrap())
    };
    let shift = vec3(0.4, 0.3, 0.4);
    let got = tip(&pulled(&monster, "tail-3", shift));
    assert!(got.distance(tip(&monster) + shift) < 0.005, "{got}");

    let foot = at(&posed(&monster), "paw-l");
    let pushed = at(
        &posed(&pulled(&monster, "paw-l", vec3(0.0, -1.0, 0.1))),
        "paw-l",
    );
    assert!(pushed.distance(foot + Vec3::Z * 0.1) < 0.004, "{pushed}");
}

#[test]
fn the_pole_turns_the_knee_and_leaves_the_foot() {
    let mut monster = pulled(&still(Anatomy::Biped), "foot-l", Vec3::Y * 0.3);
    let before = posed(&monster);
    let leg = before
        .limb_of(monster.joint_index("knee-l").unwrap())
        .unwrap();
    Posing::begin(&before, SPOT).point_knee(&mut monster, leg, vec3(5.0, 0.7, 0.0));

    let after = posed(&monster);
    assert!(at(&after, "foot-l").distance(at(&before, "foot-l")) < 0.004);
    let knee = at(&after, "knee-l") - at(&after, "hip-l");
    assert!(knee.x > 0.3 && knee.z.abs() < 0.05, "{knee}");
}

#[test]
fn pinned_feet_stay_while_the_body_drops_and_turns() {
    let mut monster = still(Anatomy::Quadruped);
    let before = posed(&monster);
    let spine = monster.joint_index("spine").unwrap();
    let moved = Mat4::from_rotation_translation(Quat::from_rotation_y(0.2), vec3(0.05, -0.25, 0.1));
    let nudge = Nudge::between(Mat4::IDENTITY, Mat4::IDENTITY, moved);
    monster.key_joint(&SPOT, spine, Some(&nudge));
    Posing::begin(&before, SPOT).pin_feet(&mut monster, &[spine]);

    let after = posed(&monster);
    assert!((at(&after, "spine").y - 0.67).abs() < 0.001);
    for foot in ["paw-l", "paw-r", "foot-l", "foot-r"] {
        assert!(
            at(&after, foot).distance(at(&before, foot)) < 0.004,
            "{foot}"
        );
    }
}

#[test]
fn a_turn_that_is_followed_keeps_its_whole_angle_about_any_axis() {
    for axis in Vec3::AXES {
        let mut nudge = Nudge::between(Mat4::IDENTITY, Mat4::IDENTITY, Mat4::IDENTITY);
        for degrees in (1..=30).map(|step| -15.0 * step as f32) {
            let turned = Mat4::from_axis_angle(axis, degrees.to_radians());
            nudge = Nudge::between(Mat4::IDENTITY, Mat4::IDENTITY, turned).following(&nudge);
            let mut monster = still(Anatomy::Biped);
            monster.key_joint(&SPOT, 1, Some(&nudge));
            assert_eq!(monster.rig.animations[0].keys[0].rotation, axis * degrees);
        }
    }
}
