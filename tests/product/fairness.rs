//! The escape map and the frame data, by mouse and keyboard.

use egui::Key;
use ozforge_tests::{Driver, Scratch, Windowless};

const POST: &str = "GameData/Monsters/post.monster.ron";
/// A ball 1.5 m ahead, live for a tenth of a second. A dodge at the last moment outlasts that.
const TEXT: &str = r#"(version: 1, definition: (id: "post", attacks: [(id: "jab", startup: 0.6, active: 0.1, recovery: 0.8, range: (1, 2.4),
facingLock: startup, contact: (socket: "attack-tip", shape: sphere, size: (0.5, 0, 0)))],
movesets: [(id: "guard", range: (0, 2.4), steps: [attack(attackId: "jab")])]),
rig: (anatomy: other, joints: [(id: "root")], sockets: [(id: "attack-tip", joint: "root", position: (0, 1, 1.5))]))
"#;

#[test]
fn the_map_and_the_frame_data_follow_a_startup_that_is_typed_in_the_table() {
    let scratch = Scratch::with_files(&[(POST, TEXT)]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(POST)));
    editor.press(Key::V);
    editor.find("Escape map: Fair wherever it hits");
    editor.find("Way out: Dodge within 0.6 s");
    editor.click("Frame data tab");
    editor.find("Escape from jab: 0.6 s");
    editor.find("0.8 s · 2 strikes");

    editor.fill("Startup of jab", "0.2");
    editor.find("Escape from jab: 0.2 s");
    editor.find("Escape map: Unfair on 100% of where it hits");
    editor.save();
    assert_eq!(
        scratch.read(POST),
        TEXT.replace("startup: 0.6", "startup: 0.2")
    );
}

#[test]
fn a_drag_on_the_ground_makes_a_lunge_that_reaches_further() {
    let scratch = Scratch::with_files(&[(POST, TEXT)]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(POST)));
    editor.click("Attack jab");
    let from = editor.find("Advance handle").centre();
    editor.drag(from, from + egui::vec2(80.0, 15.0));
    editor.save();

    let monster = crate::posing::saved_monster(&scratch, POST);
    let jab = &monster.definition.attacks[0];
    assert!(
        jab.advance[1] > 0.2 && jab.advance[0] == 0.0,
        "{:?}",
        jab.advance
    );
    assert!((jab.range[1] - 2.4 - jab.advance[1]).abs() < 0.001);
    let exported = crate::command::ozforge(&scratch, &["inspect", POST]).json();
    assert_eq!(
        exported["extensions"]["attacks"]["jab"]["advance"][1].as_f64(),
        Some(jab.advance[1])
    );
}

#[test]
fn a_lunge_that_slid_back_becomes_an_advance() {
    let rig = r#"(id: "root"), (id: "motion", parent: "root")], animations: [
        (state: windup, keys: [(joint: "motion", time: 1, position: (0, 0, -0.2))]),
        (state: attack, keys: [(joint: "motion", time: 1, position: (0, 0.3, 1))])]"#;
    let scratch = Scratch::with_files(&[(POST, TEXT.replace(r#"(id: "root")]"#, rig))]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(POST)));
    editor.click("Attack jab");
    editor.click("Take the advance from the animation");
    editor.save();

    let monster = crate::posing::saved_monster(&scratch, POST);
    assert_eq!(monster.definition.attacks[0].advance, [-0.2, 1.2, 0.0]);
    let own = monster
        .rig
        .animations
        .iter()
        .filter(|it| it.attack.is_some());
    let places: Vec<_> = own
        .flat_map(|it| &it.keys)
        .map(|it| it.position.to_array())
        .collect();
    assert_eq!(places, [[0.0; 3], [0.0, 0.3, 0.0]]);
}

#[test]
fn a_click_makes_a_spit_that_flies_on_or_a_ring_on_the_ground() {
    let scratch = Scratch::with_files(&[(POST, TEXT)]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(POST)));
    editor.click("Attack jab");
    editor.click("Hit with a projectile");
    editor.fill("Speed", "2");
    let mut place_at = |secs: &str| {
        editor.fill("Playhead", secs);
        editor.find("Projectile 1 of jab").centre().x
    };
    assert!(place_at("0.65") < place_at("0.9"));
    assert!(!editor.shows("Attack volume of jab"));

    editor.click("Hit with a ground area");
    editor.fill("Inner radius", "1");
    editor.fill("Playhead", "0.65");
    editor.find("Attack volume of jab");
    editor.save();
    let jab = &crate::posing::saved_monster(&scratch, POST)
        .definition
        .attacks[0];
    assert_eq!(
        (jab.projectile, jab.area.map(|it| it.inner_radius)),
        (None, Some(1.0))
    );
}

#[test]
fn the_browser_has_projectiles_and_areas_where_the_format_puts_them() {
    let attacks = r#"facingLock: startup, projectile: (speed: 4, gravity: 1, lifetime: 3, count: 2, spread: 180),
        contact: (socket: "attack-tip", shape: sphere, size: (0.5, 0, 0))),
        (id: "stamp", startup: 0.1, active: 0.2, recovery: 0.2, area: (radius: 3, innerRadius: 1),"#;
    let text = TEXT
        .replace("facingLock: startup,", attacks)
        .replace(
            r#"steps: [attack(attackId: "jab")"#,
            r#"loop: true, steps: [attack(attackId: "jab"), attack(attackId: "stamp")"#,
        )
        .replace(
            "sockets: [",
            r#"parts: [(id: "pole", joint: "root", shape: box, size: (1, 1, 1))], sockets: ["#,
        );
    let scratch = Scratch::with_files(&[(POST, text)]);
    crate::command::ozforge(&scratch, &["export", POST, "--to", "web", "--out", "web"]).exits(0);

    let times = serde_json::json!({ "guard": [0.5, 1.7, 2.1, 3.1] });
    let seen = crate::exports::observe(&scratch.path("web"), "post", Some(times));
    let flying = |sample: usize| -> Vec<(String, glam::Vec3)> {
        serde_json::from_value(seen["samples"][sample]["projectiles"].clone()).unwrap()
    };
    // A pass takes 2 s. They leave to either side at 0.6 s, and fall their 1 m in 1.41 s.
    assert!(flying(0).is_empty() && flying(2).is_empty());
    let [(action, left), _] = &flying(3)[..] else {
        panic!("{}", seen["samples"][3])
    };
    assert!(
        action == "guard:1:0" && left.abs_diff_eq(glam::vec3(-2.0, 0.875, 1.5), 0.001),
        "{left}"
    );

    let area =
        serde_json::json!({ "radius": 3, "innerRadius": 1, "height": 0.5, "centre": [0, 0, 1.5] });
    assert_eq!(seen["samples"][1]["area"], area);
    assert!(seen["samples"][0]["area"].is_null());
}

#[test]
fn a_new_projectile_is_aimed_ahead_and_gets_a_moveset_of_its_own_range() {
    let skyward = TEXT.replace(
        "position: (0, 1, 1.5)",
        "position: (0, 1, 1.5), rotation: (-60, 0, 0)",
    );
    let scratch = Scratch::with_files(&[(POST, skyward)]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(POST)));
    editor.click("Attack jab");
    editor.click("Hit with a projectile");
    editor.click("Add to the monster");
    editor.click("Add moveset");
    editor.save();

    // From 1.5 m out it flies 10 m, and half the ball and half the player add 0.98 m. A range is found in 24 steps.
    let monster = crate::posing::saved_monster(&scratch, POST);
    let [_, far] = monster.definition.attacks[0].range;
    assert!((11.9..12.5).contains(&far), "{far}");
    assert_eq!(monster.rig.sockets[0].rotation.x, -60.0);
    let moveset = &monster.definition.movesets[1];
    assert!(
        moveset.steps.len() == 1 && moveset.range[1] > far - 0.1,
        "{moveset:?}"
    );
}

#[test]
fn a_warning_that_comes_out_of_sight_does_not_move_the_inspectors_fields() {
    let scratch = Scratch::with_files(&[(POST, TEXT)]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(POST)));
    editor.click("Attack jab");
    editor.click("Hit with a projectile");
    let unscrolled = editor.find("Radius").rect.top();
    editor.hover("Hit with a projectile");
    editor.scroll(-30);
    editor.step(1.0);
    let before = editor.find("Radius").rect.top();
    assert!(before < unscrolled);
    editor.fill("Radius", "9");
    editor.find_containing("but declares only");
    editor.step(1.0);
    assert_eq!(editor.find("Radius").rect.top(), before);
}

#[test]
fn the_frame_data_of_many_attacks_lays_out_only_the_rows_near_the_view() {
    let more: String = (0..200)
        .map(|n| {
            format!(
                "(id: \"jab{n}\", startup: 0.5, active: 0.1, recovery: 0.8, range: (1, 2.4), facingLock: startup, \
                 contact: (socket: \"attack-tip\", shape: sphere, size: (0.5, 0, 0))),\n"
            )
        })
        .collect();
    let text = TEXT.replacen("attacks: [", &format!("attacks: [{more}"), 1);
    let scratch = Scratch::with_files(&[(POST, text)]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(POST)));
    editor.click("Frame data tab");
    editor.hover("Escape from jab0: 0.5 s");
    assert!(!editor.shows("Startup of jab50"));

    editor.scroll(-1000);

    let last = editor.find("Escape from jab: 0.6 s");
    assert!(last.rect.bottom() < editor.find("All saved").rect.top());
    assert!(!editor.shows("Startup of jab150"));
}
