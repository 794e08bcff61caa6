//! Defs read as the engine reads them, quirks included.

use serde_json::json;

use crate::{DEF, Sample, fixed};

fn with_body(body: &str) -> Sample {
    Sample::new(DEF, format!("entity \"E\" : pickup {{\n{body}\n}}\n"))
}

#[test]
fn a_whole_def() {
    let sample = with_body(
        "icon = \"tin cup.png\" // note\n mesh=cup#2.obj # note\n anim_speed = 2\n\
         stats { tint = (0.2, 0.9, 0.4) }\n fog_density = 0.5\n\
         actions { on_use { heal 5 } }\n\
         actions {\n on_collect {\n # note\n if ($level >= 2) {\n\n msg \"a  {b}\" // shown\n }\n }\n }\n\
         variants { \"lvl2\" { mesh_override = \"b.obj\" } }",
    );
    let expected = json!({
        "name": "E",
        "type": "pickup",
        "stats": { "tint": [0.2, 0.9, 0.4], "fog_density": 0.5 },
        "body": { "icon": "tin cup.png", "mesh": "cup#2.obj", "anim_speed": 2 },
        "actions": { "on_use": ["heal 5"], "on_collect": ["if ($level >= 2)", "msg \"a  {b}\" // shown"] },
        "variants": { "lvl2": { "mesh_override": "b.obj" } },
    });
    assert_eq!(sample.meaning(), expected);
    assert_eq!(sample.rules(), ["misread-statement", "brace-style-if"]);
}

#[test]
fn stats() {
    for (written, expected, first_rule) in [
        ("k = a,b", json!({ "k": "a,b" }), None),
        ("k = a\nk = b", json!({ "k": "b" }), None),
        (
            "a = 007 b = 1e3 c = 0x1F",
            json!({ "a": 7, "b": 1000, "c": 31 }),
            None,
        ),
        (
            "a = true b = 3m c = x:y=z",
            json!({ "a": "true", "b": "3m", "c": "x:y=z" }),
            None,
        ),
        (
            "k = (1, 2.5, -3) j = (1;2;3)",
            json!({ "k": [1, 2.5, -3], "j": [1, 2, 3] }),
            None,
        ),
        ("k = \"a\"", json!({ "k": "\"a\"" }), Some("quoted-stat")),
        ("k = \"\"", json!({ "k": "\"\"" }), Some("quoted-stat")),
        (
            "k = a, b",
            json!({ "k": "a," }),
            Some("stat-without-equals"),
        ),
        (
            "k = \"a b\"\nj = 1",
            json!({ "k": "\"a" }),
            Some("stat-without-equals"),
        ),
        (
            "k =\nj = 1",
            json!({ "k": "j" }),
            Some("stat-without-value"),
        ),
        (
            "k = #f00\nj = 1",
            json!({ "k": "j" }),
            Some("stat-without-value"),
        ),
        ("k =", json!({ "k": 0 }), Some("stat-without-value")),
        ("k = (1, 2)\nj = 1", json!({ "j": 1 }), Some("bad-vector")),
        ("k = (1 2 3)", json!({}), Some("bad-vector")),
        (
            "k = (1, 2, 3, 4)\nj = 1",
            json!({ "k": [1, 2, 3] }),
            Some("bad-vector"),
        ),
        ("vec3 k = (1, 2, 3)", json!({}), Some("stat-without-equals")),
    ] {
        let sample = with_body(&format!("stats {{\n{written}\n}}"));
        let found = (&sample.meaning()["stats"], sample.rules().first().copied());
        assert_eq!(found, (&expected, first_rule), "{written}");
    }
}

#[test]
fn a_stat_of_the_wrong_sort_is_absent() {
    let sample = with_body("stats { k = word k = 4 name = inf }");
    let def = sample.document().def().unwrap();
    assert_eq!((def.text("k"), def.number("k")), (Some("word"), Some(4.0)));
    assert_eq!(def.text("name"), None);
}

#[test]
fn a_stats_block_erases_the_stats_before_it() {
    let sample = with_body("fog_color = (1, 1, 1)\nicon = i\nstats { a = 1 }\nstats { b = 2 }");
    assert_eq!(sample.meaning()["stats"], json!({ "b": 2 }));
    assert_eq!(sample.meaning()["body"], json!({ "icon": "i" }));
    assert_eq!(sample.rules(), ["stats-erased"; 2]);
}

#[test]
fn a_stat_without_equals_loses_the_actions_after_it() {
    let sample = with_body("stats {\nk = a b\nj = 1\n}\nactions { on_use { heal 5 } }");
    assert_eq!(sample.meaning()["actions"], json!({}));
}

#[test]
fn every_type_is_registered() {
    let types = "weapon armor consumable upgrade pickup spell skill pawn skyzone light Mesh.Static Mesh.Skeletal \
                 ParticleEmitter WindZone GameUI gametype projectile game campaign sector mission objective \
                 trigger event";
    for keyword in types.split(' ') {
        let sample = Sample::new(DEF, format!("entity \"E\":{keyword}{{}}"));
        assert_eq!(
            sample
                .document()
                .def()
                .unwrap()
                .def_type()
                .unwrap()
                .schema()
                .keyword,
            keyword
        );
    }
}

#[test]
fn faults_are_named() {
    for (text, rule) in [
        ("", "bad-header"),
        ("Entity \"E\" : event {}", "bad-header"),
        ("entity E : event {}", "bad-header"),
        ("entity \"\" : event {}", "bad-header"),
        ("entity \"E\" : Event {}", "bad-header"),
        ("entity \"E\" : event { icon : a }", "unexpected-token"),
        ("entity \"E\" : event { reverb_mix = 1 }", "unknown-key"),
        ("entity \"E\" : event { anim_speed = 1e2 }", "bad-number"),
        ("entity \"E\" : event { anim_speed = +1 }", "bad-number"),
        ("entity \"E\" : event { stats { k = 1", "ends-early"),
        (
            "entity \"E\" : event { actions { on_emit { heal 1",
            "ends-early",
        ),
        ("entity \"E\" : event {} more", "text-after-entity"),
        (
            "entity \"E\" : event {}\nentity \"F\" : event {}",
            "second-entity",
        ),
    ] {
        assert_eq!(Sample::new(DEF, text).rules(), [rule], "{text}");
    }
}

#[test]
fn a_byte_order_mark_and_crlf_read_as_meant_and_have_fixes() {
    let clean = "entity \"E\" : mission {\n stats {\n  next = Docks\n  count = 4\n }\n}\n";
    for (text, rule) in [
        (format!("\u{FEFF}{clean}"), "byte-order-mark"),
        (clean.replace('\n', "\r\n"), "crlf-stats"),
    ] {
        let sample = Sample::new(DEF, &text);
        assert_eq!(
            sample.meaning()["stats"],
            json!({ "next": "Docks", "count": 4 })
        );
        assert_eq!(sample.rules(), [rule]);
        assert_eq!(fixed(DEF, &text), clean);
    }
}
