use ozforge_core::monster::{Definition, Monster};
use ozforge_core::ron_text;
use ozforge_core::text::Splice;
use serde_json::json;

use super::{Open, SMALL, WARDEN};

#[test]
fn the_starter_monster_is_clean_and_in_the_house_style() {
    let open = Open::new(WARDEN);
    assert_eq!(open.problems(), []);
    let uncommented = WARDEN
        .lines()
        .map(|line| line.split("//").next().unwrap().trim_end())
        .filter(|line| !line.is_empty());
    let written = ron_text::write::<Monster>(&open.monster()).unwrap();
    for (written, authored) in written.lines().zip(uncommented) {
        assert_eq!(written, authored);
    }
}

#[test]
fn each_mistake_is_reported_on_its_line() {
    for (good, bad, rule, line) in [
        ("version: 1", "version: 2, future: [1]", "newer-version", 3),
        ("active: 0.1,", "active: 0.1", "ron-syntax", 12),
        ("active: 0.1", "active: \"é\"", "ron-syntax", 11),
        ("active: 0.1", "active: 0", "bad-value", 11),
        ("0.20", "-0.2", "bad-value", 10),
        ("0.20", "NaN", "bad-value", 10),
        ("(0, 1.0, 0)", "(0, 1e99, 0)", "bad-value", 28),
        (
            "duration: 0.1",
            "duration: 0.1, mood: angry",
            "unknown-key",
            20,
        ),
        ("state: pursue", "state: stagger", "bad-value", 20),
        ("attackId: \"jab\"", "attackId: \"job\"", "dangling-id", 21),
        ("parent: \"root\"", "parent: \"arm\"", "joint-cycle", 28),
        (
            "(id: \"root\"),",
            "(id: \"root\"),\n(id: \"root\"),",
            "duplicate-id",
            28,
        ),
    ] {
        let text = SMALL.replace(good, bad);
        for text in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text] {
            assert_eq!(Open::new(text).problems(), [(rule, line)], "{bad}");
        }
    }
}

#[test]
fn too_many_joints_are_refused() {
    let joints: String = (0..255)
        .map(|index| format!("(id: \"j{index}\"),"))
        .collect();
    let open = Open::new(SMALL.replace("joints: [", &format!("joints: [{joints}")));
    assert_eq!(open.problems(), [("bad-value", 26)]);
    assert!(open.read().monster().is_none());
}

#[test]
fn the_last_good_monster_outlasts_a_syntax_error_but_cannot_be_edited() {
    let mut open = Open::new(SMALL);
    let good = open.monster();
    let file = open.file;
    open.project
        .edit("Type", &[], |edit| {
            edit.splice(file, vec![Splice::insert(0, "[")])
        })
        .unwrap();
    assert_eq!(open.monster(), good);
    assert!(
        open.set("stats.posture", Some("1"))
            .unwrap_err()
            .0
            .contains("mend its problems")
    );
}

#[test]
fn contract_json_spells_out_defaults_and_reads_back() {
    let definition = Open::new(SMALL).monster().definition.clone();
    let contract = definition.to_contract_json();
    assert_eq!(
        contract["movesets"][0],
        json!({"id": "m", "displayName": "", "description": "", "range": [0, 0], "loop": true, "loopDelay": 0.2, "tags": [],
            "steps": [{"type": "intent", "label": "", "state": "pursue", "duration": 0.1},
                {"type": "attack", "label": "", "attackId": "jab", "recoveryExtra": 0}]})
    );
    assert_eq!(contract["asset"]["forwardAxis"], "+Z");
    let mut warden = Open::new(WARDEN).monster().definition.clone();
    for attack in &mut warden.attacks {
        attack.area = None;
    }
    for definition in [definition, warden] {
        let text = format!("\u{feff}{:#}", definition.to_contract_json());
        assert_eq!(
            Definition::from_contract_json(text.as_bytes()),
            Ok(definition)
        );
    }
}

#[test]
fn contract_json_errors_name_their_line() {
    let mut contract = Open::new(SMALL).monster().definition.to_contract_json();
    contract["displayName"] = "a \"quoted\" \u{1} name\\".into();
    let text = format!("{contract:#}");
    let line = 1 + text
        .lines()
        .position(|line| line.contains("\"startup\": 0.2"))
        .unwrap();
    for bad in ["\"startup\": -1", "\"startup\": \"soon\"", "\"startup\": ?"] {
        let error =
            Definition::from_contract_json(text.replace("\"startup\": 0.2", bad).as_bytes())
                .unwrap_err();
        assert_eq!(error.line, line, "{error}");
    }
}
