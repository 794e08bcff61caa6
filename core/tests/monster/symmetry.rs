//! Live symmetry, as the difference between a monster before and after an edit.

use glam::{Quat, Vec3, vec3};
use ozforge_core::monster::{Addition, Anatomy, Element, Monster, Nudge, Physique, Piece, Placed};
use proptest::prelude::*;

use super::building::{joint, place, rig_of, template};

fn edit(monster: &mut Monster, change: impl FnOnce(&mut Monster)) {
    let before = monster.clone();
    change(monster);
    monster.mirror_changes(&before);
}

fn set(monster: &mut Monster, path: &str, value: &str) {
    edit(monster, |it| *it = it.with(path, Some(value)).unwrap());
}

#[test]
fn only_what_changed_is_mirrored() {
    let mut monster = template(Anatomy::Other);
    monster = monster
        .with("rig.parts.eye-r.position", Some("-0.095,0.5,0.23"))
        .unwrap();

    set(&mut monster, "rig.parts.eye-l.position", "0.2,0.02,0.23");
    set(&mut monster, "rig.parts.eye-l.material", "bone");

    let right = monster
        .rig
        .parts
        .iter()
        .find(|it| it.id == "eye-r")
        .unwrap();
    assert_eq!(right.position, vec3(-0.2, 0.5, 0.23));
    assert_eq!(right.material.as_deref(), Some("bone"));
}

#[test]
fn keys_are_never_mirrored() {
    let mut monster = template(Anatomy::Biped);
    let turn_left_keys = |monster: &mut Monster| {
        let keys = monster
            .rig
            .animations
            .iter_mut()
            .flat_map(|it| &mut it.keys);
        for key in keys.filter(|key| key.joint.ends_with("-l")) {
            key.rotation.x += 10.0;
        }
    };
    let mut expected = monster.clone();
    turn_left_keys(&mut expected);
    edit(&mut monster, turn_left_keys);
    assert_eq!(monster, expected);
}

#[test]
fn a_new_id_renames_the_twin_and_loses_no_key() {
    let mut monster = template(Anatomy::Biped);
    let key_count = |monster: &Monster| {
        monster
            .rig
            .animations
            .iter()
            .map(|it| it.keys.len())
            .sum::<usize>()
    };
    let keys = key_count(&monster);

    set(&mut monster, "rig.joints.elbow-l.id", "crook-l");
    set(&mut monster, "rig.joints.knee-l.id", "stump");

    for (id, is_there) in [("crook-r", true), ("elbow-r", false), ("knee-r", true)] {
        assert_eq!(monster.joint_index(id).is_some(), is_there, "{id}");
    }
    assert_eq!(key_count(&monster), keys);
}

#[test]
fn a_twin_is_deleted_too_unless_an_attack_strikes_from_it() {
    let mut monster = template(Anatomy::Biped);
    let socket = &monster.definition.attacks[0].contact.socket;
    let striker = monster
        .rig
        .sockets
        .iter()
        .find(|it| it.id == *socket)
        .unwrap();
    assert!(striker.joint.ends_with("-r"));

    for id in ["knee-l", "shoulder-l"] {
        edit(&mut monster, |it| it.delete(&[joint(it, id)]).unwrap());
    }

    assert_eq!(monster.joint_index("foot-r"), None);
    assert!(monster.joint_index("shoulder-r").is_some());
}

#[test]
fn a_limb_with_no_twin_gets_none_by_being_added_to_and_no_cycle_is_made() {
    let mut monster = template(Anatomy::Other);
    Physique::of_monster(&monster)
        .attach(&mut monster, Piece::ALL[0], None)
        .unwrap();
    edit(&mut monster, |it| {
        _ = it
            .add(&Addition::Joint, Some(joint(it, "leg-foot-l")))
            .unwrap()
    });
    assert!(monster.rig.joints.iter().all(|it| !it.id.ends_with("-r")));

    let mut biped = template(Anatomy::Biped);
    set(&mut biped, "rig.joints.hip-l.parent", "hip-r");
    assert_eq!(biped.rig.hierarchy().len(), biped.rig.joints.len());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 10, rng_seed: proptest::test_runner::RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn edits_of_one_side_keep_a_body_symmetric(steps in prop::collection::vec((0..5_u8, any::<prop::sample::Index>(), -0.3..0.3_f32), 2..7)) {
        let mut monster = template(Anatomy::Other);
        for (kind, pick, amount) in std::iter::once((0, steps[0].1, 0.0)).chain(steps.clone()) {
            let is_sided = |it: &Element| monster.id_of(*it).is_some_and(|id| id.ends_with("-l") || id.ends_with("-r"));
            let sided: Vec<Element> = monster.elements().into_iter().filter(is_sided).collect();
            let element = *pick.get(&sided);
            edit(&mut monster, |it| match (kind, element) {
                (0 | 1, _) => _ = Physique::of_monster(it).attach(it, *pick.get(&Piece::ALL), None).unwrap(),
                (2, Element::Joint(_)) => it.delete(&[element]).unwrap(),
                (3, Element::Joint(joint)) => {
                    if let Some(segment) = rig_of(it).segment_of(joint) {
                        it.stretch(&segment, 1.0 + amount, 1.2);
                    }
                }
                _ => {
                    let nudge = Nudge { shift: Vec3::splat(amount), turn: Quat::from_rotation_y(amount), stretch: Vec3::ONE, winding: Vec3::ZERO };
                    it.nudge(Placed { element, shape: 0 }, &nudge);
                }
            });
        }

        let rig = rig_of(&monster);
        let centre = |element| rig.frames(Placed { element, shape: 0 }).unwrap().1.w_axis.truncate();
        for element in monster.elements() {
            let id = monster.id_of(element).unwrap_or_default();
            if id.ends_with("-l") || id.ends_with("-r") {
                let twin = monster.twin_of(element);
                prop_assert!(twin.is_some(), "{id}");
                let image = centre(twin.unwrap()) * vec3(-1.0, 1.0, 1.0);
                prop_assert!(centre(element).distance(image) < 0.003, "{id}");
            }
        }
        prop_assert_eq!(place(&rig, "thorax"), vec3(0.0, 0.7, 0.0));
    }
}
