//! Growing limbs, the palette's pieces, resizing bones, duplicating limbs and fitting colliders.

use std::sync::Arc;

use glam::{Vec3, vec3};
use ozforge_core::monster::{
    self, Anatomy, ColliderLayer, Conformance, Element, Growth, LimbKind, Monster, MonsterRig,
    Physique, Piece, PoseContext, Site, State, Tier, Verdict, VolumeShape, templates,
};
use proptest::prelude::*;

use super::Open;

pub fn template(anatomy: Anatomy) -> Monster {
    Monster::clone(&Open::new(templates::text(anatomy)).monster())
}

pub fn rig_of(monster: &Monster) -> MonsterRig {
    MonsterRig::new(Arc::new(monster.clone()))
}

pub fn place(rig: &MonsterRig, joint: &str) -> Vec3 {
    rig.joint(joint).unwrap().w_axis.truncate()
}

pub fn joint(monster: &Monster, id: &str) -> Element {
    Element::Joint(monster.joint_index(id).unwrap())
}

/// The drawn vertices of the parts whose ids `is_wanted`.
fn vertices(rig: &MonsterRig, is_wanted: impl Fn(&str) -> bool) -> Vec<Vec3> {
    let bones = rig.bone_matrices();
    let mut found = Vec::new();
    for drawn in &rig.lods().body(Tier::Near).meshes {
        let points: Vec<Vec3> = drawn.mesh.skinned(&bones).collect();
        for (part, triangles) in &drawn.parts {
            if is_wanted(&rig.monster().rig.parts[*part].id) {
                let corners = drawn.mesh.triangles[triangles.clone()].iter().flatten();
                found.extend(corners.map(|&it| points[it as usize]));
            }
        }
    }
    assert!(!found.is_empty());
    found
}

/// How far a point is outside the nearest hurt volume; negative inside.
fn outside_hurt(rig: &MonsterRig, point: Vec3) -> f32 {
    let shapes = rig.hurt_volumes().flat_map(|volume| rig.placed(volume));
    let distances = shapes.map(|(frame, shape)| {
        let local = frame.inverse().transform_point3(point);
        match shape {
            VolumeShape::Sphere { radius } => local.length() - radius,
            VolumeShape::Capsule { radius, length } => {
                local.distance(Vec3::Y * local.y.clamp(-length / 2.0, length / 2.0)) - radius
            }
            _ => f32::MAX,
        }
    });
    distances.fold(f32::MAX, f32::min)
}

fn grow(monster: &mut Monster, growth: Growth, from: Vec3, to: Vec3) {
    let site = Site {
        point: Some(from),
        ..Site::on(monster.joint_index("thorax").unwrap())
    };
    Physique::of_monster(monster)
        .grow(monster, growth, &site, to)
        .unwrap();
}

fn attach(monster: &mut Monster, name: &str, on: Option<&str>) {
    let piece = Piece::ALL.into_iter().find(|it| it.name == name).unwrap();
    let site = on.map(|id| Site::on(monster.joint_index(id).unwrap()));
    Physique::of_monster(monster)
        .attach(monster, piece, site)
        .unwrap();
}

#[test]
fn a_leg_that_is_dragged_sideways_raises_its_knee_and_any_other_bends_it_forward() {
    let mut monster = template(Anatomy::Other);
    grow(
        &mut monster,
        Growth::Leg,
        vec3(0.29, 0.66, 0.0),
        vec3(1.1, 0.4, 0.0),
    );
    grow(
        &mut monster,
        Growth::Leg,
        vec3(-0.2, 0.55, 0.0),
        vec3(-0.25, 0.1, 0.0),
    );
    let rig = rig_of(&monster);

    let [hip, knee, foot] = ["leg-l", "leg-knee-l", "leg-foot-l"].map(|id| place(&rig, id));
    assert!(knee.y > hip.y && hip.x < knee.x && knee.x < foot.x);
    let [hip, knee, foot] = ["leg2-r", "leg2-knee-r", "leg2-foot-r"].map(|id| place(&rig, id));
    assert!(knee.z > hip.z.max(foot.z) + 0.05 && knee.y < hip.y);
}

#[test]
fn a_limb_takes_the_material_that_was_grabbed() {
    let mut monster = template(Anatomy::Other);
    let site = Site {
        joint: monster.joint_index("thorax").unwrap(),
        point: Some(vec3(0.2, 0.9, 0.0)),
        part: monster.rig.parts.iter().position(|it| it.id == "plate-2"),
    };
    let physique = Physique::of_monster(&monster);
    physique
        .grow(&mut monster, Growth::Tentacle, &site, vec3(1.0, 1.5, 0.0))
        .unwrap();

    let first = monster
        .rig
        .parts
        .iter()
        .find(|it| it.id == "tentacle-1-l")
        .unwrap();
    assert_eq!(first.material.as_deref(), Some("plate"));
    assert!(first.taper < 1.0);
}

#[test]
fn a_leg_needs_room_under_it() {
    let mut monster = template(Anatomy::Other);
    let before = monster.clone();
    let site = Site {
        point: Some(vec3(0.1, -0.2, 0.0)),
        ..Site::on(0)
    };
    let outcome = Physique::of_monster(&before).grow(&mut monster, Growth::Leg, &site, Vec3::X);
    assert!(outcome.unwrap_err().0.contains("no room"));
    assert_eq!(monster, before);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: proptest::test_runner::RngSeed::Fixed(17), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_grown_limb_is_of_its_kind_ends_where_it_should_and_can_be_hurt(
        kind in 0..4_usize,
        z in -0.3..0.3_f32,
        end in (0.7..1.6_f32, 0.5..1.8_f32, -1.2..1.2_f32),
    ) {
        let growth = Growth::ALL[kind];
        let mut end = Vec3::from(end);
        let mut monster = template(Anatomy::Other);
        grow(&mut monster, growth, vec3(0.26, 0.68, z), end);
        let rig = rig_of(&monster);

        let limb = rig.limb_of(monster.rig.joints.len() - 1).unwrap();
        let expected = [LimbKind::Leg, LimbKind::Arm, LimbKind::Tail, LimbKind::Tentacle][kind];
        prop_assert_eq!((limb.kind, limb.stands), (expected, growth == Growth::Leg));
        prop_assert!(limb.can_reach());

        let points = vertices(&rig, |id| id.starts_with(growth.name()));
        match growth {
            Growth::Leg => {
                end.y = 0.0;
                let lowest = points.iter().map(|it| it.y).fold(f32::MAX, f32::min);
                prop_assert!(lowest.abs() < 0.005, "{lowest}");
            }
            Growth::Tail => end.x = 0.0,
            Growth::Arm | Growth::Tentacle => {}
        }
        let gap = points.iter().map(|it| it.distance(end)).fold(f32::MAX, f32::min);
        prop_assert!(gap < 0.08, "{gap}");
        for pair in limb.joints.windows(2) {
            let [from, to] = [pair[0], pair[1]].map(|it| rig.joint_matrices()[it].w_axis.truncate());
            prop_assert!(outside_hurt(&rig, from.midpoint(to)) < 0.0);
        }
    }

    #[test]
    fn a_stretched_bone_takes_its_parts_capsule_and_children_along(
        length in 0.5..2.5_f32,
        thickness in 0.5..2.0_f32,
    ) {
        let mut monster = template(Anatomy::Other);
        attach(&mut monster, "insect leg", None);
        let old = rig_of(&monster);
        let segment = old.segment_of(monster.joint_index("leg-l").unwrap()).unwrap();
        monster.stretch(&segment, length, thickness);
        let new = rig_of(&monster);

        let bone = |rig: &MonsterRig, from, to| place(rig, to) - place(rig, from);
        let thigh = bone(&old, "leg-l", "leg-knee-l") * length;
        prop_assert!(bone(&new, "leg-l", "leg-knee-l").distance(thigh) < 0.003);
        let shins = [&old, &new].map(|rig| bone(rig, "leg-knee-l", "leg-foot-l"));
        prop_assert!(shins[0].distance(shins[1]) < 1e-4);

        let part = |rig: &MonsterRig| rig.monster().rig.parts.iter().find(|it| it.id == "leg-thigh-l").unwrap().size;
        prop_assert!((part(&new).x - part(&old).x * thickness).abs() < 0.002);
        // A rod's caps are centred on its two joints.
        prop_assert!((part(&new).y - part(&new).x - thigh.length()).abs() < 0.006);
        let capsule = &monster.rig.colliders.iter().find(|it| it.id == "leg-thigh-l").unwrap().shapes[0];
        prop_assert!((capsule.length - thigh.length()).abs() < 0.004);
        prop_assert!(capsule.radius > part(&new).x / 2.0);
    }
}

#[test]
fn every_piece_goes_on_every_template_and_leaves_it_conforming() {
    for anatomy in [Anatomy::Other, Anatomy::Biped, Anatomy::Quadruped] {
        let mut open = Open::new(templates::text(anatomy));
        let file = open.file;
        let add_all = |monster: &mut Monster| {
            monster.definition.tags.push("boss".to_owned());
            monster.definition.budgets.near_triangles = 200_000;
            monster.definition.budgets.far_triangles = 20_000;
            for piece in Piece::ALL {
                let before = monster.clone();
                attach(monster, piece.name, None);
                assert_ne!(monster.rig.parts, before.rig.parts, "{}", piece.name);
            }
            Ok(None)
        };
        open.project
            .edit("Add", &[], |edit| monster::change(edit, file, add_all))
            .unwrap();

        let rig = MonsterRig::new(open.monster());
        assert_eq!(open.problems(), []);
        assert_eq!(
            Conformance::of(&rig).verdict,
            Verdict::Conforms,
            "{anatomy:?}"
        );
        assert_eq!(
            rig.limbs()
                .iter()
                .filter(|it| it.kind == LimbKind::Wing)
                .count(),
            3
        );
    }
}

#[test]
fn clicked_legs_take_free_places_and_pieces_are_scaled_to_the_body() {
    let mut monster = template(Anatomy::Other);
    let mut giant = monster.clone();
    giant.rig.joints[2].scale = Vec3::splat(3.0);
    for _ in 0..3 {
        attach(&mut monster, "insect leg", None);
    }
    attach(&mut giant, "insect leg", None);

    let rig = rig_of(&monster);
    let [middle, front, hind] =
        ["leg-foot-l", "leg2-foot-l", "leg3-foot-l"].map(|it| place(&rig, it));
    assert!(front.z > middle.z + 0.3 && hind.z < middle.z - 0.3);
    assert!(place(&rig_of(&giant), "leg-foot-l").distance(middle * 3.0) < 0.02);
}

#[test]
fn a_stinger_that_is_put_anywhere_on_a_tail_becomes_its_farthest_point() {
    let mut monster = template(Anatomy::Other);
    attach(&mut monster, "curled tail", None);
    attach(&mut monster, "stinger", Some("tail-2"));

    let rig = rig_of(&monster);
    let mut stinger = monster
        .rig
        .parts
        .iter()
        .filter(|it| it.id.starts_with("stinger"));
    assert!(stinger.all(|part| part.joint == "tail-5"));
    let reach = |word: &'static str| {
        let points = vertices(&rig, |id| id.starts_with(word)).into_iter();
        points
            .map(|it| it.distance(place(&rig, "tail-5")))
            .fold(0.0, f32::max)
    };
    assert!(reach("stinger-barb") > reach("tail-5") + 0.15);
}

#[test]
fn a_head_replaces_the_parts_of_a_head_and_grows_a_neck_and_a_jaw_elsewhere() {
    let original = template(Anatomy::Other);
    let mut monster = original.clone();
    attach(&mut monster, "drake head", Some("head"));
    assert_eq!(monster.rig.joints, original.rig.joints);
    assert_eq!(monster.rig.animations, original.rig.animations);
    assert!(monster.rig.parts.iter().all(|part| part.id != "skull"));

    attach(&mut monster, "beast head", Some("abdomen"));
    let added = &monster.rig.joints[original.rig.joints.len()..];
    let ids: Vec<&str> = added.iter().map(|it| &*it.id).collect();
    assert_eq!(ids, ["neck-2", "head2", "jaw-2"]);
    let rig = rig_of(&monster);
    assert_eq!(
        rig.limbs()
            .iter()
            .filter(|it| it.kind == LimbKind::Head)
            .count(),
        2
    );
}

#[test]
fn a_duplicated_shoulder_is_a_whole_arm_that_moves_like_the_first() {
    let mut monster = template(Anatomy::Biped);
    let count_on = |monster: &Monster, id: &str| {
        let elements = monster.elements().into_iter();
        elements
            .filter(|&it| monster.joint_of(it) == Some(id))
            .count()
    };
    let chosen = ["shoulder-l", "elbow-l", "shoulder-r"].map(|id| joint(&monster, id));

    let copies = monster.duplicate_all(&chosen).unwrap();

    let ids: Vec<_> = copies.iter().map(|&it| monster.title_of(it)).collect();
    assert_eq!(ids, ["shoulder-2-l", "shoulder-2-r"]);
    let mut rig = rig_of(&monster);
    let at_rest = place(&rig, "hand-2-r");
    rig.set_state(State::Pursue, 0.1, &PoseContext::default());
    assert!(place(&rig, "hand-2-r").distance(at_rest) > 0.01);
    for name in ["shoulder", "elbow", "wrist", "hand"] {
        for side in ["l", "r"] {
            let [old, new] = [format!("{name}-{side}"), format!("{name}-2-{side}")];
            assert_eq!(rig.joint(&old), rig.joint(&new));
            assert_eq!(count_on(&monster, &old), count_on(&monster, &new));
        }
    }
}

#[test]
fn duplicating_a_selection_returns_each_copy() {
    let mut monster = template(Anatomy::Other);
    let chosen = [
        Element::Part(4),
        Element::Step(0, 1),
        Element::Part(0),
        Element::Step(0, 0),
    ];
    let copies = monster.duplicate_all(&chosen).unwrap();
    assert_eq!(
        copies,
        [
            Element::Part(6),
            Element::Step(0, 3),
            Element::Part(1),
            Element::Step(0, 1)
        ]
    );
    assert_eq!(monster.title_of(copies[0]), "abdomen-2");
}

#[test]
fn fitted_colliders_hold_a_body_that_has_outgrown_them() {
    let mut monster = template(Anatomy::Other);
    monster.rig.parts[0].size = vec3(1.0, 1.0, 2.0);
    attach(&mut monster, "insect leg", None);
    monster.rig.colliders.retain(|it| !it.id.starts_with("leg"));
    let sight = monster.rig.colliders[4].clone();

    monster.fit_colliders(&[]).unwrap();

    let rig = rig_of(&monster);
    for point in vertices(&rig, |id| {
        ["thorax", "skull", "leg-thigh-l", "leg-shin-l"].contains(&id)
    }) {
        assert!(outside_hurt(&rig, point) < 0.004, "{point}");
    }
    let thorax = &monster.rig.colliders[2].shapes[0];
    assert!(
        (thorax.radius - 0.5).abs() < 0.01 && (thorax.length - 1.0).abs() < 0.02,
        "{thorax:?}"
    );
    // The trunk stands from the floor to 0.7 + 0.5 m, which is more than it is wide.
    let solid = &monster.rig.colliders[0];
    assert_eq!(
        (solid.layer, solid.shapes[0].radius),
        (ColliderLayer::Solid, 0.6)
    );
    let locomotion = monster.definition.locomotion;
    assert_eq!(locomotion.radius, 0.6);
    assert!((1.2..1.3).contains(&locomotion.height));
    assert_eq!(monster.rig.colliders[4], sight);

    let fitted = monster.clone();
    monster.fit_colliders(&[]).unwrap();
    assert_eq!(monster, fitted);
}

#[test]
fn a_contact_s_measures_are_named_for_its_shape_and_size_still_sets_them() {
    let mut monster = template(Anatomy::Other);
    for (shape, expected) in [
        ("sphere", &["Radius"][..]),
        ("sweep", &["Radius", "Length"]),
        ("box", &["Size"]),
    ] {
        monster = monster
            .with("attacks.bite.contact.shape", Some(shape))
            .unwrap();
        monster = monster
            .with("attacks.bite.contact.size", Some("0.1,0.2,0.3"))
            .unwrap();
        let properties = monster.properties(Some(Element::Attack(0)));
        let contact = properties.iter().filter(|it| it.field.group == "Contact");
        let labels: Vec<&str> = contact.skip(2).map(|it| it.field.label).collect();
        assert_eq!(labels, expected);
    }
    let longer = monster
        .with("attacks.bite.contact.length", Some("1.5"))
        .unwrap();
    assert_eq!(longer.definition.attacks[0].contact.size, [0.1, 1.5, 0.3]);
}
