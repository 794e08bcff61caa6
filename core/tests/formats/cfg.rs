//! A pawn's `.cfg`: reading and edits.

use ozforge_core::properties;
use serde_json::json;

use crate::{PAWN, Sample, assert_edits, assert_refusals};

#[test]
fn lines_are_trimmed_unquoted_pairs() {
    let sample = Sample::new(
        PAWN,
        "; note\r\n  # speed=9\r\n name = Imp \r\n\r\nspeed=1\r\nspeed=2.50\r\nSpeed=3\r\nanim_idle=\"a=b\" ; c",
    );
    assert_eq!(
        sample.meaning(),
        json!({ "name": "Imp", "speed": 2.5, "Speed": "3", "anim_idle": "\"a=b\" ; c" })
    );
    assert_eq!(sample.rules(), ["unknown-key", "cfg-misread-value"]);
}

#[test]
fn defaults_apply_to_keys_that_are_not_written() {
    let sample = Sample::new(PAWN, "name=Imp\nanim_file=a.ozanim\n");
    let properties = properties::of(sample.project.files(), sample.targets()[0], None);
    let expected = "speed=1.5 aggroRange=6 attackRange=1.5 damage=10 maxHealth=100 model_scale=1 model_y_offset=0 \
                    mesh_type=static anim_speed=1 hover=false hover_amplitude=0.35 hover_speed=1.6 animfile=a.ozanim";
    for (key, value) in expected
        .split(' ')
        .map(|pair| pair.split_once('=').unwrap())
    {
        assert_eq!(
            properties
                .iter()
                .find(|property| property.key == key)
                .unwrap()
                .effective(),
            value,
            "{key}"
        );
    }
}

#[test]
fn only_four_words_turn_hovering_on() {
    for word in ["1", "true", "True", "yes", "TRUE", "Yes", "on", "2", ""] {
        let is_on = ["1", "true", "True", "yes"].contains(&word);
        assert_eq!(
            Sample::new(PAWN, format!("hover={word}")).meaning()["hover"],
            is_on,
            "{word}"
        );
    }
}

#[test]
fn faults_are_named() {
    for (text, rule) in [
        ("speed=fast", "cfg-not-a-number"),
        ("speed=", "cfg-not-a-number"),
        ("speed=1,5", "partial-number"),
        ("speed 2", "unknown-key"),
        ("SPEED=2", "unknown-key"),
        ("name=Imp # the small one", "cfg-misread-value"),
        ("name=\"Imp\"", "cfg-misread-value"),
        ("mesh_type=Skeletal", "cfg-misread-value"),
        ("hover=TRUE", "cfg-misread-value"),
        ("name=", "pawn-without-name"),
    ] {
        assert_eq!(
            Sample::new(PAWN, format!("name=Imp\n{text}")).rules(),
            [rule],
            "{text}"
        );
    }
    assert_eq!(
        Sample::new(PAWN, "\u{FEFF}name=Imp").rules(),
        ["byte-order-mark"]
    );
    assert_eq!(Sample::new(PAWN, "fullscreen=1").rules(), [""; 0]);
}

#[test]
fn edits_keep_the_files_style() {
    assert_edits(
        PAWN,
        &[
            (
                "\u{FEFF}name=Imp\r\n\tspeed =  1.0 \r\n",
                "speed=2",
                "\u{FEFF}name=Imp\r\n\tspeed =  2 \r\n",
            ),
            ("speed=1.50", "speed=1.5", "speed=1.50"),
            ("speed=1\nspeed=2", "speed=3", "speed=1\nspeed=3"),
            ("hover=yes", "hover=true", "hover=yes"),
            ("hover=yes", "hover=false", "hover=0"),
            ("anim_file=a", "animfile=b c", "anim_file=b c"),
            (
                "name = Imp\r\nmodel_scale = 2",
                "damage=5",
                "name = Imp\r\ndamage = 5\r\nmodel_scale = 2",
            ),
            ("name=Imp", "mood=sly", "name=Imp\nmood=sly"),
            ("; empty\n", "name=Imp", "; empty\nname=Imp\n"),
            ("speed=1\nname=Imp\nspeed=2\nspeed=3", "speed", "name=Imp"),
        ],
    );
    let windows_1252: [(&[u8], _, &[u8]); 1] =
        [(b"; caf\xE9\nspeed=1\n", "speed=2", b"; caf\xE9\nspeed=2\n")];
    assert_edits(PAWN, &windows_1252);
}

#[test]
fn what_a_cfg_cannot_hold_is_refused() {
    assert_refusals(
        PAWN,
        &[
            ("name=Imp", "speed=fast", "not a number"),
            ("name=Imp", "speed=1,5", "decimals take a point"),
            ("name=Imp", "name=Big Imp", "one word"),
            ("name=Imp", "name", "cannot be left out"),
            ("name=Imp", "anim_idle=a\nspeed=9", "line break"),
            ("name=Imp", "=1", "empty"),
            ("name=Imp", ";k=1", "comment"),
        ],
    );
}
