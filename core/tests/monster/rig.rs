use std::sync::Arc;

use glam::{Vec3, vec3};
use ozforge_core::monster::{Lod, MonsterRig, PoseContext, Sampler, State, Tier};

use super::{Open, SMALL, WARDEN};

fn small_with(rig_fields: &str) -> MonsterRig {
    let open = Open::new(SMALL.replace("parts: [],", rig_fields));
    assert_eq!(open.problems(), []);
    MonsterRig::new(open.monster())
}

fn show(rig: &mut MonsterRig, elapsed_secs: f64) {
    let definition = &rig.monster().definition;
    let sampler = Sampler::new(definition, &definition.movesets[0].id).unwrap();
    let (state, secs, context) = sampler.pose_at(elapsed_secs).unwrap();
    rig.set_state(state, secs, &context);
}

#[track_caller]
fn assert_fist(rig: &MonsterRig, expected: Vec3) {
    let fist = rig.socket("fist").unwrap().w_axis.truncate();
    assert!(fist.abs_diff_eq(expected, 1e-4), "{fist} is not {expected}");
}

#[test]
fn an_attack_is_one_track_that_can_spin_and_does_not_unwind() {
    let mut rig = small_with(
        r#"animations: [
            (state: windup, attack: "jab", keys: [(joint: "arm", time: 1)]),
            (state: attack, attack: "jab", keys: [(joint: "arm", time: 1, rotation: (0, 360, 0), easing: linear)]),
        ],"#,
    );
    for (time, fist) in [
        (0.3, Vec3::Z),
        (0.325, Vec3::X),
        (0.35, -Vec3::Z),
        (0.4, Vec3::Z),
        (0.6, Vec3::Z),
    ] {
        show(&mut rig, time);
        assert_fist(&rig, Vec3::Y + fist);
    }
    rig.set_state(
        State::Attack,
        0.075,
        &PoseContext {
            attack: Some("jab"),
            ..PoseContext::default()
        },
    );
    assert_fist(&rig, vec3(-1.0, 1.0, 0.0));
}

#[test]
fn states_crossfade_loop_and_hold() {
    let mut rig = small_with(
        r#"crossfade: 0.1, animations: [
            (state: pursue, loop: true, keys: [(joint: "root", time: 0, position: (2, 0, 0))]),
            (state: investigate, length: 2, loop: true, keys: [(joint: "root", time: 0), (joint: "root", time: 0.5, position: (0, 4, 0))]),
            (state: defeated, keys: [(joint: "root", time: 1, position: (0, -1, 0))]),
        ],"#,
    );
    show(&mut rig, 0.15);
    assert_fist(&rig, Vec3::ONE);
    rig.set_state(State::Investigate, 5.5, &PoseContext::default());
    assert_fist(&rig, vec3(0.0, 3.0, 1.0));
    rig.set_state(State::Defeated, 60.0, &PoseContext::default());
    assert_fist(&rig, Vec3::Z);
    rig.reset_pose();
    assert_fist(&rig, vec3(0.0, 1.0, 1.0));
}

#[test]
fn the_attack_volume_is_enabled_only_in_the_active_window() {
    let mut rig = small_with("");
    for (time, enabled) in [
        (0.299_999, false),
        (0.3, true),
        (0.399_999, true),
        (0.4, false),
        (1.3, true),
    ] {
        show(&mut rig, time);
        assert_eq!(
            rig.attack_volumes().next().unwrap().enabled,
            enabled,
            "{time}"
        );
    }
    let (frame, _) = rig
        .placed(rig.attack_volumes().next().unwrap())
        .next()
        .unwrap();
    assert!(
        frame
            .transform_point3(Vec3::Y / 2.0)
            .abs_diff_eq(vec3(0.0, 1.0, 2.0), 1e-5)
    );
    rig.set_state(
        State::Defeated,
        0.0,
        &PoseContext {
            attack: Some("jab"),
            ..PoseContext::default()
        },
    );
    assert!(!rig.attack_volumes().any(|volume| volume.enabled));
}

#[test]
fn a_pose_depends_neither_on_the_one_before_nor_on_the_tier() {
    let mut rig = MonsterRig::new(Open::new(WARDEN).monster());
    show(&mut rig, 1.25);
    let first = rig.joint_matrices().to_vec();
    show(&mut rig, 1.9);
    assert_ne!(rig.joint_matrices(), first);
    rig.set_lod(Tier::Far);
    show(&mut rig, 1.25);
    assert_eq!(rig.joint_matrices(), first);
}

#[test]
fn only_a_change_to_the_body_rebuilds_it() {
    let mut rig = MonsterRig::new(Open::new(WARDEN).monster());
    let built = rig.lods().revision();
    for (path, value, is_kept) in [
        ("rig.animations.0.keys.0.rotation", "1,2,3", true),
        ("rig.joints.head.position", "1,2,3", true),
        ("rig.parts.helm.size", "1,2,3", false),
    ] {
        rig.update(&Arc::new(rig.monster().with(path, Some(value)).unwrap()));
        assert_eq!(rig.lods().revision() == built, is_kept, "{path}");
    }
}

#[test]
fn every_shape_is_closed_faces_outward_and_has_its_size() {
    use std::f32::consts::PI;
    let shapes = [
        ("box", 16.0),
        ("sphere", PI * 8.0 / 3.0),
        ("capsule", PI * 10.0 / 3.0),
        ("cylinder", PI * 4.0),
        ("cone", PI * 4.0 / 3.0),
    ];
    for (shape, volume) in shapes {
        let rig = small_with(&format!(
            r#"parts: [(id: "p", joint: "arm", shape: {shape}, size: (2, 4, 2), position: (3, 1, 2))],"#
        ));
        let mesh = &rig.body().meshes[0];
        let corners = mesh
            .mesh
            .triangles
            .iter()
            .map(|triangle| triangle.map(|at| mesh.mesh.positions[at as usize]));
        let enclosed: f32 = corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        assert!(
            (0.94..=1.0).contains(&(enclosed / volume)),
            "{shape}: {enclosed}"
        );
    }
}

#[test]
fn meters_count_what_each_tier_draws() {
    let rig = small_with(
        r#"materials: [(id: "a", color: (1, 2, 3)), (id: "unused", color: (1, 2, 3))], parts: [
            (id: "p", joint: "arm", shape: box, size: (1, 1, 1), material: "a"),
            (id: "q", joint: "arm", shape: box, size: (1, 1, 1), material: "a"),
            (id: "r", joint: "arm", shape: box, size: (1, 1, 1), tiers: [near]),
        ],"#,
    );
    let meters: Vec<_> = rig
        .monster()
        .meters()
        .iter()
        .map(|meter| (meter.name, meter.value, meter.limit))
        .collect();
    // A bevelled box has 6 faces, 12 edges and 8 corners: 44 triangles.
    assert_eq!(
        meters,
        [
            ("nearTriangles", 132, 50_000),
            ("farTriangles", 24, 12_000),
            ("drawCalls", 2, 48),
            ("textures", 0, 12)
        ]
    );
}

#[test]
fn tiers_switch_by_distance_with_hysteresis() {
    let mut shown = Tier::Near;
    let seen = [15.5, 16.5, 14.5, 13.5, 45.0, 39.5, 38.0].map(|distance| {
        shown = Lod::default().tier_at(distance, shown);
        shown.name()
    });
    assert_eq!(seen, ["near", "mid", "mid", "near", "far", "far", "mid"]);
}
