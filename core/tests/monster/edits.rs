use ozforge_core::monster::{Element, Joint, Monster, State, Step};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Open, SMALL, WARDEN};

fn joint(id: &str) -> Joint {
    Joint {
        id: id.into(),
        ..Open::new(SMALL).monster().rig.joints[0].clone()
    }
}

#[test]
fn setting_a_field_changes_only_its_token() {
    for (path, value, before, after) in [
        ("attacks.jab.startup", Some("2.0"), "0.20", "2"),
        ("attacks.jab.startup", Some("0.2"), "0.20", "0.20"),
        ("stats.posture", Some("7"), "50.0", "7"),
        ("stats.turnRate", Some("90"), "50.0", "50.0, turnRate: 90"),
        (
            "rig.joints.arm.position",
            Some("0.1,1,0"),
            "(0, 1.0, 0)",
            "(0.1, 1.0, 0)",
        ),
        (
            "rig.joints.arm.position",
            None,
            ", position: (0, 1.0, 0)",
            "",
        ),
        (
            "rig.joints.root.sway.hertz",
            Some("2"),
            "\"root\"),",
            "\"root\", sway: (degrees: (0, 0, 0), hertz: 2)),",
        ),
        (
            "attacks.jab.cooldown",
            Some("3"),
            "0.4,\n",
            "0.4,\n                cooldown: 3,\n",
        ),
        (
            "movesets.m.steps.1.label",
            Some("a \"b\" \\"),
            "attack(",
            r#"attack(label: "a \"b\" \\", "#,
        ),
        ("movesets.m.loop", Some("false"), " loop: true,", ""),
        ("rig.joints.arm.id", Some("limb"), "\"arm\"", "\"limb\""),
        ("attacks.jab.id", Some("poke"), "\"jab\"", "\"poke\""),
    ] {
        let mut open = Open::new(SMALL);
        open.set(path, value).unwrap();
        assert_eq!(open.text(), SMALL.replace(before, after), "{path}");
    }
}

#[test]
fn a_value_that_would_add_an_error_is_refused_with_the_reason() {
    for (path, value, reason) in [
        ("attacks.jab.startup", "-1", "negative"),
        ("attacks.jab.active", "0", "above 0"),
        ("attacks.jab.startup", "inf", "finite"),
        ("attacks.hook.startup", "1", "it has jab"),
        ("attacks.jab.speed", "1", "not a field"),
        ("attacks.jab.contact.shape", "star", "sphere, capsule"),
        ("rig.joints.root.parent", "arm", "own ancestor"),
        ("rig.joints.arm.id", "root", "already called"),
        ("rig.joints.arm.id", "a.b", "only letters"),
        ("rig.sockets.fist.joint", "leg", "no joint `leg`"),
    ] {
        let refusal = Open::new(SMALL).set(path, Some(value)).unwrap_err();
        assert!(refusal.0.contains(reason), "{path}: {refusal}");
    }
}

#[test]
fn every_property_takes_its_own_value_and_its_default_is_the_real_one() {
    let monster = Open::new(WARDEN).monster();
    let mut kinds = std::collections::HashSet::new();
    let samples = monster
        .elements()
        .into_iter()
        .filter(|element| kinds.insert(element.kind_label()));
    for element in samples.map(Some).chain([None, Some(Element::Step(0, 1))]) {
        let properties = monster.properties(element);
        assert!(!properties.is_empty(), "{element:?}");
        for property in properties {
            let with = |value| monster.with(&property.key, value);
            assert!(
                with(Some(property.effective())).unwrap() == *monster,
                "{}",
                property.key
            );
            assert!(
                property.field.required || with(None) == with(Some(&property.default)),
                "{}",
                property.key
            );
        }
    }
}

#[test]
fn a_moved_step_takes_its_comments_and_its_id_along() {
    let mut open = Open::new(SMALL);
    let id = open.read().item(Element::Step(0, 0)).unwrap();
    open.change(|monster| monster.definition.movesets[0].steps.reverse());
    let moved = "steps: [
                attack(attackId: \"jab\"),
                // first
                intent(state: pursue, duration: 0.1) // chase
            ]),";
    assert!(open.text().contains(moved), "{}", open.text());
    assert_eq!(open.read().element(id), Some(Element::Step(0, 1)));
}

#[test]
fn ids_last_through_rename_removal_undo_and_redo() {
    let mut open = Open::new(SMALL);
    let id = open.read().item(Element::Joint(1)).unwrap();
    open.set("rig.joints.arm.id", Some("limb")).unwrap();
    assert_eq!(open.read().element(id), Some(Element::Joint(1)));
    open.change(|monster| drop(monster.rig.joints.pop()));
    assert_eq!(open.read().element(id), None);
    open.project.undo();
    open.project.undo();
    open.project.redo();
    assert_eq!(open.read().element(id), Some(Element::Joint(1)));
}

#[test]
fn new_elements_take_the_files_line_ending_and_indentation() {
    let styled = |text: &str| text.replace("    ", "\t").replace('\n', "\r\n");
    let mut open = Open::new(styled(SMALL));
    open.change(|monster| {
        monster.rig.joints.push(joint("tail"));
        monster
            .rig
            .parts
            .push(Open::new(WARDEN).monster().rig.parts[0].clone());
    });
    let part = WARDEN
        .lines()
        .find(|line| line.contains("\"hips\""))
        .unwrap();
    let expected = (SMALL.replace("// upper\n", "// upper\n            (id: \"tail\"),\n"))
        .replace("parts: []", &format!("parts: [\n{part}\n        ]"));
    assert_eq!(open.text(), styled(&expected));
}

#[test]
fn unknown_keys_and_foreign_bytes_survive_an_edit() {
    let text = SMALL.replace("(startup: true)", "(startup: true, parry: Yes(1))");
    let latin = |text: &str| [b"// caf\xE9\n", text.as_bytes()].concat();
    let mut open = Open::new(latin(&text));
    open.set("attacks.jab.interruptible.startup", Some("false"))
        .unwrap();
    assert_eq!(
        open.document().bytes(),
        latin(&text.replace("startup: true, ", ""))
    );
}

fn rearrange<T>(list: &mut Vec<T>, how: u8, at: usize, new: T) {
    let len = list.len();
    match how % 3 {
        0 if len > 0 => drop(list.remove(at % len)),
        1 if len > 0 => list.rotate_left(at % len),
        _ => list.insert(at % (len + 1), new),
    }
}

fn mutate(monster: &mut Monster, stock: &Monster, (what, how, at): (u8, u8, usize)) {
    let Monster {
        definition, rig, ..
    } = monster;
    match what {
        0 => rearrange(&mut rig.joints, how, at, joint(&format!("j{at}"))),
        1 => rearrange(&mut rig.sockets, how, at, stock.rig.sockets[at % 4].clone()),
        2 => rearrange(
            &mut rig.animations,
            how,
            at,
            stock.rig.animations[at % 2].clone(),
        ),
        3 => rearrange(
            &mut definition.attacks,
            how,
            at,
            stock.definition.attacks[0].clone(),
        ),
        4 => rearrange(&mut definition.tags, how, at, format!("// \"{at}")),
        5 => {
            let step = Step::Intent {
                label: String::new(),
                state: State::Idle,
                duration: at as f64 / 7.0,
            };
            rearrange(&mut definition.movesets[0].steps, how, at, step);
        }
        _ => {
            let elements = monster.elements();
            let properties = monster.properties(elements.get(at % (elements.len() + 1)).copied());
            let key = &properties[usize::from(how) % properties.len()].key;
            let values = [Some("0.125"), Some("1,2,3"), Some("true"), Some("é"), None];
            let mut accepted = values
                .iter()
                .cycle()
                .skip(at)
                .take(5)
                .flat_map(|value| monster.with(key, *value));
            if let Some(changed) = accepted.next() {
                *monster = changed;
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn edits_keep_comments_and_undo_restores_the_bytes(
        edits in prop::collection::vec((0..9_u8, any::<u8>(), 0..50_usize), 1..10),
        style in 0..4,
    ) {
        static STOCK: std::sync::LazyLock<std::sync::Arc<Monster>> = std::sync::LazyLock::new(|| Open::new(WARDEN).monster());
        let original = match style {
            0 => SMALL.to_owned(),
            1 => format!("\u{feff}{}", SMALL.replace('\n', "\r\n")),
            2 => SMALL.replace("    ", "\t").trim_end().to_owned(),
            _ => SMALL.replace("(id:", "( // first\nid:").replace(", p", " /* a\n/* b */ */ , // upper\n p"),
        };
        let mut open = Open::new(&original);
        for edit in edits {
            let mut wanted = Monster::clone(&open.monster());
            mutate(&mut wanted, &STOCK, edit);
            open.change(|monster| monster.clone_from(&wanted));
            prop_assert_eq!(&*open.monster(), &wanted);
        }
        let edited = open.text();
        for comment in ["// é top", "/* tough */", "// quick", "// first", "// chase", "// upper", "/* b */ */"] {
            prop_assert_eq!(edited.matches(comment).count(), original.matches(comment).count(), "{}", edited);
        }
        prop_assert!(style != 1 || edited.matches('\n').count() == edited.matches("\r\n").count());
        while open.project.undo().is_some() {}
        prop_assert_eq!(open.text(), original);
    }
}
