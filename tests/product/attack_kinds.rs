//! Cues, swings and hit windows, and every kind of attack in the timeline, the frame data and the starter game.

use egui::{Key, Modifiers, PointerButton, vec2};
use ozforge_core::monster::{Clip, CueKind, Monster, MonsterRig, Reel, State};
use ozforge_tests::models::Column;
use ozforge_tests::{Driver, Scratch, Windowless};
use serde_json::json;

use crate::command::ozforge;
use crate::imports::{imported, rig_of, studio};
use crate::posing::saved_monster;

const POST: &str = "GameData/Monsters/post.monster.ron";
/// A jab of 0.5, 0.25 and 0.5 s, with a ball 1 m up that flies level for 0.8 s.
const TEXT: &str = r#"(version: 1, definition: (id: "post", attacks: [(id: "jab", startup: 0.5, active: 0.25, recovery: 0.5,
advance: (0, 1.5, 0), projectile: (speed: 5, lifetime: 0.8, count: 2), contact: (socket: "attack-tip", shape: sphere, size: (0.3, 0, 0)))],
movesets: [(id: "guard", steps: [attack(attackId: "jab"), intent(state: idle, duration: 0.75)])]),
rig: (anatomy: other, joints: [(id: "root")], sockets: [(id: "attack-tip", joint: "root", position: (0, 1, 0.5))],
animations: [(state: windup, attack: "jab", keys: [(joint: "root", time: 0.8, scale: (1, 1.1, 1))])]))
"#;

fn open(scratch: &Scratch) -> Windowless {
    Windowless::open(scratch, Some(scratch.path(POST)))
}

/// How far the timeline's pointer goes in one second, by the width of a wind-up of known length.
fn second(editor: &mut Windowless, attack: &str, startup_secs: f32) -> egui::Vec2 {
    vec2(
        (editor.find(&format!("windup of {attack}")).rect.width() + 1.0) / startup_secs,
        0.0,
    )
}

#[test]
fn a_cue_is_added_dragged_renamed_seen_and_deleted_in_the_timeline() {
    let scratch = Scratch::with_files(&[(POST, TEXT)]);
    let mut editor = open(&scratch);
    editor.fill("Playhead", "0.25");
    editor.click("Add a cue");
    editor.click("Add sound cue");
    editor.save();
    let cue = |scratch: &Scratch| saved_monster(scratch, POST).rig.cues[0].clone();
    let added = cue(&scratch);
    assert_eq!(
        (added.kind, added.state, added.time),
        (CueKind::Sound, State::Windup, 0.5)
    );
    assert_eq!(
        (&*added.socket, added.attack.as_deref()),
        ("attack-tip", Some("jab"))
    );

    let from = editor.find("Mark of jab-sound").centre();
    let to = from + second(&mut editor, "jab", 0.5) * 0.6;
    editor.drag(from, to);
    editor.double_click("Mark of jab-sound");
    editor.find("New id");
    editor.shortcut(Modifiers::COMMAND, Key::A);
    editor.type_text("hiss");
    editor.press(Key::Enter);
    editor.save();
    let moved = cue(&scratch);
    assert_eq!(
        (&*moved.id, moved.state, moved.time),
        ("hiss", State::Recover, 0.2)
    );
    assert_eq!(
        ozforge(&scratch, &["inspect", POST]).json()["extensions"]["cues"],
        json!([{ "id": "hiss", "kind": "sound", "socket": "attack-tip", "state": "recover", "attackId": "jab", "time": 0.2 }])
    );

    editor.click("Attack jab");
    editor.fill("Playhead", "0.84");
    assert!(!editor.shows("hiss at attack-tip"));
    editor.fill("Playhead", "0.9");
    editor.find("hiss at attack-tip");
    editor.click("Frame data tab");
    editor.find("hiss f52");

    editor.click("Timeline tab");
    editor.click("Mark of hiss");
    editor.press(Key::Delete);
    editor.save();
    assert!(saved_monster(&scratch, POST).rig.cues.is_empty());
}

#[test]
fn the_timeline_and_the_frame_data_show_an_advance_a_flight_and_an_area() {
    let scratch = Scratch::with_files(&[(POST, TEXT)]);
    let mut editor = open(&scratch);
    let active = editor.find("attack of jab").rect;
    let advance = editor.find("Advance in attack of jab: 1.5 m").rect;
    assert_eq!(advance.x_range(), active.x_range());
    let flight = editor.find("jab hits with: 2 projectiles, 0.8 s").rect;
    let expected_width = 0.8 * second(&mut editor, "jab", 0.5).x;
    assert!(flight.left() == active.left() && (flight.width() - expected_width).abs() < 2.0);

    // They are still in the air when the next step has begun.
    editor.fill("Playhead", "1.28");
    editor.find("Projectile 2 of jab");
    editor.fill("Playhead", "1.32");
    assert!(!editor.shows("Projectile 2 of jab"));

    editor.click("jab hits with: 2 projectiles, 0.8 s");
    editor.click("Hit with a ground area");
    editor.find("jab hits with: Disc, 2 m");
    editor.click("Frame data tab");
    editor.find("Disc, 2 m · advances 1.5 m");
}

#[test]
fn a_projectile_past_its_limits_is_refused_and_one_that_cannot_fly_does_not_conform() {
    let scratch = Scratch::with_files(&[(POST, TEXT)]);
    for (key, value, limit) in [("count", "17", "16"), ("lifetime", "10.5", "10")] {
        let assignment = format!("attacks.jab.projectile.{key}={value}");
        ozforge(&scratch, &["set", POST, &assignment])
            .refuses(&[&format!("`{key}` cannot be above {limit}")]);
    }
    assert_eq!(scratch.read(POST), TEXT);

    for (good, bad, message) in [
        (
            "count: 2",
            "count: 4000000000",
            "`count` cannot be above 16",
        ),
        (
            "lifetime: 0.8",
            "lifetime: 1e30",
            "`lifetime` cannot be above 10",
        ),
        (
            "speed: 5",
            "speed: 0",
            "the projectile of `jab` never flies: it has neither speed nor gravity",
        ),
    ] {
        scratch.write(POST, TEXT.replace(good, bad));
        let report = ozforge(&scratch, &["check", POST, "--json"])
            .exits(1)
            .json();
        let mut problems = report["problems"].as_array().unwrap().iter();
        assert_eq!(
            problems.find(|it| it["message"] == message).unwrap()["line"],
            2
        );
    }
}

fn ranges(monster: &Monster, attack: &str) -> Vec<[f32; 2]> {
    let animations = monster.rig.animations.iter();
    let own = animations.filter(|it| it.attack.as_deref() == Some(attack));
    own.filter_map(|it| it.range).collect()
}

/// It chops from 0.5 to 0.7 s, slowly straightens, and chops again from 1.7 to 1.9 s.
fn column_that_chops_twice() -> Column {
    let mut column = Column::new(8);
    let upright = [0.0, 0.0, 0.0, 1.0];
    let bowed = glam::Quat::from_rotation_x(90_f32.to_radians()).to_array();
    column.json["animations"][0] = column.clip(
        "Attack",
        (1, "rotation"),
        "LINEAR",
        &[0.0, 0.5, 0.7, 0.8, 1.7, 1.9, 2.4],
        &[upright, upright, bowed, bowed, upright, bowed, bowed].concat(),
    );
    column
}

#[test]
fn a_clip_with_two_peaks_gives_two_attacks_on_import_and_in_the_clips_tab() {
    let scratch = imported(&column_that_chops_twice());
    let monster = saved_monster(&scratch, POST);
    let windows = |monster: &Monster| -> Vec<[f32; 2]> {
        let attacks = monster.definition.attacks.iter();
        attacks.map(|it| ranges(monster, &it.id)[1]).collect()
    };
    assert_eq!(windows(&monster), [[0.5, 0.7], [1.7, 1.9]]);
    assert_eq!(monster.definition.movesets[0].steps.len(), 3);
    assert_eq!(
        ozforge(&scratch, &["check", POST, "--json"]).json()["problems"],
        json!([])
    );

    let mut editor = open(&scratch);
    editor.click("Clips tab");
    editor.click("Attack");
    editor.click("2 new attacks");
    editor.save();
    assert_eq!(
        windows(&saved_monster(&scratch, POST))[2..],
        [[0.5, 0.7], [1.7, 1.9]]
    );
}

#[test]
fn the_arc_of_an_attack_from_a_clip_is_as_wide_as_its_swing() {
    let arc_of = |yaw_degrees: f32| {
        let mut column = Column::new(8);
        let level = |yaw: f32| {
            let turn = glam::Quat::from_rotation_y(yaw.to_radians());
            (turn * glam::Quat::from_rotation_x(90_f32.to_radians())).to_array()
        };
        let [from, to] = [-yaw_degrees / 2.0, yaw_degrees / 2.0].map(level);
        let times = [0.0, 0.4, 0.6, 1.0];
        let turns = [from, from, to, to].concat();
        column.json["animations"][0] =
            column.clip("Attack", (1, "rotation"), "LINEAR", &times, &turns);
        let scratch = studio(&column);
        ozforge(
            &scratch,
            &["import", "art/column.gltf", "--into", ".", "--id", "post"],
        )
        .exits(0);
        saved_monster(&scratch, POST).definition.attacks[0].arc_degrees
    };
    // The widths of the contact and the dummy add the same to both.
    let [narrow, wide] = [40.0, 160.0].map(arc_of);
    assert!(
        narrow >= 40.0 && (wide - narrow - 120.0).abs() <= 15.0,
        "{narrow} and {wide}"
    );
}

#[test]
fn a_hit_window_slides_against_its_clip_and_the_body_moves_as_before() {
    let scratch = imported(&Column::new(8));
    let path = |mut rig: MonsterRig| -> Vec<glam::Vec3> {
        let monster = rig.monster().clone();
        let reel = Reel::new(&monster, Clip::Attack(0)).unwrap();
        let place_at = |step: u64| {
            reel.pose(&mut rig, step * 50_000);
            rig.socket(&monster.definition.attacks[0].contact.socket)
                .unwrap()
                .w_axis
                .truncate()
        };
        (0..20).map(place_at).collect()
    };
    let before = path(rig_of(&scratch, POST));
    let id = saved_monster(&scratch, POST).definition.attacks[0]
        .id
        .clone();

    let mut editor = open(&scratch);
    let from = editor
        .find(&format!("Hit window of {id} in its clip"))
        .centre();
    let to = from + second(&mut editor, &id, 0.4) * 0.1;
    editor.drag(from, to);
    editor.save();
    let monster = saved_monster(&scratch, POST);
    let attack = &monster.definition.attacks[0];
    assert_eq!(
        [attack.startup, attack.active, attack.recovery],
        [0.5, 0.2, 0.3]
    );
    assert_eq!(ranges(&monster, &id), [[0.0, 0.5], [0.5, 0.7], [0.7, 1.0]]);
    for (old, new) in before.into_iter().zip(path(rig_of(&scratch, POST))) {
        assert!(old.distance(new) < 0.001);
    }
}

#[test]
fn alt_slides_a_hit_window_against_keys() {
    let scratch = Scratch::with_files(&[(POST, TEXT)]);
    let mut editor = open(&scratch);
    let from = editor.find("Active window of jab").centre();
    let to = from - second(&mut editor, "jab", 0.5) * 0.2;
    editor.drag_with(PointerButton::Primary, Modifiers::ALT, from, to);
    editor.save();

    // The key stays at 0.4 s, which is now 0.1 s into the active window.
    let monster = saved_monster(&scratch, POST);
    let attack = &monster.definition.attacks[0];
    assert_eq!([attack.startup, attack.recovery], [0.3, 0.7]);
    let animations = monster.rig.animations.iter();
    let keys = animations.flat_map(|it| it.keys.iter().map(|key| (it.state, key.time)));
    assert_eq!(keys.collect::<Vec<_>>(), [(State::Attack, 0.4)]);
}

#[test]
fn the_starter_monsters_use_every_kind_and_have_no_problems() {
    let scratch = Scratch::starter();
    let mut attacks = Vec::new();
    let mut cues = Vec::new();
    for id in [
        "warden",
        "warden-elite",
        "prowler",
        "gloomwing",
        "skitterer",
    ] {
        let path = format!("GameData/Monsters/{id}.monster.ron");
        assert_eq!(
            ozforge(&scratch, &["check", &path, "--json"]).json()["problems"],
            json!([])
        );
        let monster = rig_of(&scratch, &path).monster().clone();
        attacks.extend(monster.definition.attacks.clone());
        cues.extend(monster.rig.cues.iter().map(|it| it.kind));
    }

    let areas = || attacks.iter().filter_map(|it| it.area);
    assert!(attacks.iter().any(|it| it.advance != [0.0; 3]));
    assert!(
        attacks
            .iter()
            .filter_map(|it| it.projectile)
            .any(|it| it.gravity > 0.0)
    );
    assert!(areas().any(|it| it.inner_radius == 0.0) && areas().any(|it| it.inner_radius > 0.0));
    assert!(CueKind::ALL.iter().all(|kind| cues.contains(kind)));
}
