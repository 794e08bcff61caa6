//! Copying parts of a monster, within it and to another.

use ozforge_core::monster::{self, Anatomy, Element, Monster, templates};

use super::Open;

fn template(anatomy: Anatomy) -> Monster {
    Monster::clone(&Open::new(templates::text(anatomy)).monster())
}

fn joint(monster: &Monster, id: &str) -> Element {
    Element::Joint(monster.joint_index(id).unwrap())
}

#[test]
fn a_joint_is_pasted_onto_the_selected_one_with_its_limb_and_keys() {
    let before = template(Anatomy::Biped);
    let text = before.copied(&[joint(&before, "shoulder-r")]).unwrap();
    let mut after = before.clone();

    let pasted = after.paste(&text, Some(joint(&before, "pelvis"))).unwrap();

    let new_joints = &after.rig.joints[before.rig.joints.len()..];
    assert_eq!(pasted[0], Element::Joint(before.rig.joints.len()));
    assert_eq!(new_joints[0].parent.as_deref(), Some("pelvis"));
    assert_eq!(new_joints[1].parent.as_ref(), Some(&new_joints[0].id));

    let count_on = |id: &str| {
        let keys = after.rig.animations.iter().flat_map(|it| &it.keys);
        let parts = after.rig.parts.iter().filter(|part| part.joint == id);
        [keys.filter(|key| key.joint == id).count(), parts.count()]
    };
    assert!(count_on("shoulder-r").iter().all(|&count| count > 0));
    assert_eq!(count_on(&new_joints[0].id), count_on("shoulder-r"));
    assert_eq!(after.rig.materials, before.rig.materials);
}

#[test]
fn whatever_is_pasted_into_another_anatomy_adds_no_error_or_is_refused() {
    let donor = template(Anatomy::Winged);
    let mut pasted = 0;
    for element in donor.elements().into_iter().step_by(5) {
        let Ok(text) = donor.copied(&[element]) else {
            continue;
        };
        let mut open = Open::new(templates::text(Anatomy::Quadruped));
        let file = open.file;
        let outcome = open.project.edit("Paste", &[], |edit| {
            monster::change(edit, file, |monster| {
                monster.paste(&text, None).map(|_| None)
            })
        });
        pasted += usize::from(outcome.is_ok());
        assert_eq!(open.problems(), [], "{element:?}");
    }
    assert!(pasted >= 5, "only {pasted} were taken");
}

#[test]
fn other_text_is_refused() {
    let mut monster = template(Anatomy::Biped);
    for text in [
        "",
        "npc Imp 1 2 3",
        "(joints: [",
        "(version: 1)",
        &"(".repeat(100_000),
    ] {
        let refusal = monster.paste(text, None).unwrap_err();
        assert_eq!(refusal.0, "the clipboard holds no part of a monster");
    }
}

#[test]
fn a_mirrored_joint_keeps_the_bone_on_its_own_side() {
    let mut monster = template(Anatomy::Biped);
    let [left, right] = ["shoulder-l", "shoulder-r"].map(|id| monster.joint_index(id).unwrap());
    monster.rig.joints[left].bone = Some("LeftArm".to_owned());
    monster.rig.joints[right].bone = Some("RightArm".to_owned());

    monster.mirror(Element::Joint(left)).unwrap();

    assert_eq!(monster.rig.joints[right].bone.as_deref(), Some("RightArm"));
}

#[test]
fn the_socket_of_a_pasted_attack_ignores_the_selected_joint() {
    let mut monster = template(Anatomy::Biped);
    let text = monster.copied(&[Element::Attack(0)]).unwrap();
    let socket = monster.definition.attacks[0].contact.socket.clone();
    let index = monster
        .rig
        .sockets
        .iter()
        .position(|it| it.id == socket)
        .unwrap();
    let original = monster.rig.sockets.remove(index);

    monster.paste(&text, Some(joint(&monster, "head"))).unwrap();

    assert_eq!(monster.rig.sockets.last(), Some(&original));
}
