//! Playing, recording and scrubbing a bout, by mouse and keyboard.

use egui::{Key, Modifiers, vec2};
use ozforge_tests::{Driver, RealWindow, Scratch, Windowless};

pub const POST: &str = "GameData/Monsters/post.monster.ron";
/// It never walks. Its jab reaches the player where they start, 7 m away, and is live from 0.6 s to 0.7 s.
pub const TEXT: &str = r#"(version: 1, definition: (id: "post", stats: (maxHealth: 60, posture: 40, moveSpeed: 0),
attacks: [(id: "jab", damage: 50, startup: 0.6, active: 0.1, recovery: 0.8, range: (6.5, 7.5),
facingLock: startup, contact: (socket: "attack-tip", shape: sphere, size: (0.5, 0, 0)))],
movesets: [(id: "guard", range: (6, 8), steps: [attack(attackId: "jab")])]),
rig: (anatomy: other, joints: [(id: "root")], sockets: [(id: "attack-tip", joint: "root", position: (0, 1, 7))],
parts: [(id: "pole", joint: "root", shape: box, size: (0.5, 2, 0.5), position: (0, 1, 0))],
colliders: [(id: "pole", layer: hurt, joint: "root", part: "trunk", shapes: [(shape: sphere, radius: 0.5, position: (0, 1, 0))])]))
"#;
/// Three pellets 10° apart, at 10 m/s. From 7 m the outer two pass 1.2 m wide, and the game allows 0.97 m.
pub const GUN: &str = "entity \"Gun\" : weapon {\n    stats {\n        damage = 12.9\n        fire_rate = 0.5\n        projectile_speed = 15.5\n        projectile_count = 3\n        spread = 10\n    }\n}\n";
pub const GUN_FILE: &str = "GameData/Global/Objects/Gun.ozls";

fn open_arena(scratch: &Scratch) -> Windowless {
    let mut editor = Windowless::open(scratch, Some(scratch.path(POST)));
    editor.click("Open the arena");
    editor
}

fn pass(editor: &mut Windowless, secs: f32) {
    for _ in 0..(secs * 10.0) as usize {
        editor.step(0.1);
    }
}

#[test]
fn a_player_who_stands_still_falls_and_the_timeline_follows_a_scrub() {
    let scratch = Scratch::with_files(&[(POST, TEXT)]);
    let mut editor = open_arena(&scratch);
    editor.press(Key::Space);
    pass(&mut editor, 5.0);
    // The second jab lands at 1.5 s + 0.6 s, after the first frame.
    editor.find("The player falls after 2.12 s");
    editor.find("Player, health 0 of 100");

    editor.click("jab hits for 50");
    editor.find("2.12 s · frame 127");
    editor.press(Key::Comma);
    editor.find("Player, health 50 of 100");
    editor.find("post windup, health 60 of 60, posture 40 of 40");
    let secs: f32 = editor.find("Playhead").value.parse().unwrap();
    assert!((secs - 0.583).abs() < 0.002, "{secs}");
}

#[test]
fn the_keys_run_strike_jump_and_dodge() {
    let scratch = Scratch::with_files(&[(POST, TEXT)]);
    let mut editor = open_arena(&scratch);
    editor.click("Fight");
    editor.holding(Modifiers::SHIFT, |editor| editor.step(0.02));
    pass(&mut editor, 1.0);
    editor.find("jab misses");

    // The monster is on the left of the picture, and a little beyond.
    editor.set_key(Key::A, true);
    editor.set_key(Key::W, true);
    pass(&mut editor, 0.9);
    editor.set_key(Key::W, false);
    pass(&mut editor, 1.5);
    editor.set_key(Key::A, false);
    editor.press(Key::Space);
    editor.find("Pause");
    pass(&mut editor, 1.1);
    editor.press(Key::Enter);
    pass(&mut editor, 0.5);
    editor.press(Key::Escape);
    editor.find("Strike hits trunk for 20");
    editor.find_containing("health 40 of 60, posture 25 of 40");
    editor.find("Fight");
}

#[test]
fn slow_motion_and_frame_steps_go_at_the_timelines_rate() {
    let scratch = Scratch::with_files(&[(POST, TEXT)]);
    let mut editor = open_arena(&scratch);
    for _ in 0..3 {
        editor.press(Key::Period);
    }
    editor.find("0.05 s · frame 3");
    editor.click("Speed of the bout");
    editor.click("0.1×");
    editor.click("Fight");
    pass(&mut editor, 3.0);
    assert!(!editor.shows("jab hits for 50"));
    pass(&mut editor, 3.5);
    editor.find("jab hits for 50");
}

#[test]
fn the_settings_and_the_weapon_are_changed_without_leaving_the_arena() {
    let scratch = Scratch::with_files(&[(POST, TEXT), (GUN_FILE, GUN)]);
    let mut editor = open_arena(&scratch);
    editor.click("Player");
    editor.fill("Health in the arena", "250");
    editor.find("Player, health 250 of 250");
    editor.fill("Health in the arena", "300");
    editor.find("Player, health 300 of 300");
    editor.save();
    assert!(
        scratch
            .read("GameData/Ozforge.editor.ron")
            .contains("health: 300")
    );

    editor.click("Player's weapon");
    editor.click("Gun");
    editor.click("Log");
    editor.click("Strike");
    editor.click("Fight");
    pass(&mut editor, 1.0);
    editor.click("Strike hits trunk for 12");
    // It leaves in the first frame, and flies for 0.7 s.
    editor.find("0.72 s · frame 43");
}

#[test]
fn the_bot_fights_several_monsters_at_once() {
    let scratch = Scratch::with_files(&[(POST, TEXT)]);
    let mut editor = open_arena(&scratch);
    editor.click("Add a monster");
    editor.press(Key::Enter);
    editor.find_containing("post 2 idle");
    editor.click("Bot");
    pass(&mut editor, 15.0);
    editor.find_containing("The player wins");
    editor.find_containing("post 1 defeated");
    editor.find_containing("post 2 defeated");
}

#[test]
fn a_lunge_and_a_spit_are_made_and_one_is_dodged_and_replayed_in_the_real_window() {
    let text = TEXT
        .replace("(0, 1, 7)", "(0, 1, 1)")
        .replace("range: (6.5, 7.5)", "range: (1, 2)")
        .replace("attacks: [", r#"attacks: [(id: "spit", damage: 9, startup: 0.5, active: 0.1, recovery: 0.5, contact: (socket: "attack-tip", shape: sphere, size: (0.2, 0, 0))), "#)
        .replace("steps: [", r#"steps: [attack(attackId: "spit"), "#);
    let scratch = Scratch::with_files(&[(POST, text)]);
    let mut window = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(POST)));
    window.click("Attack spit");
    window.click("Hit with a projectile");
    window.click("Attack jab");
    let handle = window.find("Advance handle").centre();
    window.drag(handle, handle + vec2(60.0, 12.0));
    window.save();
    window.wait_until("the lunge and the spit are saved", |_| {
        let attacks = &crate::posing::saved_monster(&scratch, POST)
            .definition
            .attacks;
        attacks[0].projectile.is_some() && attacks[1].advance[1] > 0.1
    });

    window.click("Open the arena");
    window.click("Fight");
    window.find("spit hits for 9");
    window.find("jab misses");
    window.click("Pause");
    let hits = window
        .widgets()
        .into_iter()
        .filter(|it| it.label == "spit hits for 9");
    window.click_at(hits.max_by_key(|it| it.rect.top() as i32).unwrap().centre());
    window.find("Player, health 91 of 100");

    // Two frames before the hit, a dodge to the side takes over from the recording.
    window.press(Key::Comma);
    window.press(Key::Comma);
    window.find("Player, health 100 of 100");
    window.click("Dodge");
    window.set_key(Key::W, true);
    window.press(Key::Period);
    window.find("Fight");
    window.set_key(Key::W, false);
    window.click("Fight");
    window.find("spit is dodged");
    window.click("Pause");

    let track = window.find("Recording");
    window.drag(track.centre(), track.at(0.0, 0.5) + vec2(1.0, 0.0));
    window.find("0.00 s · frame 0");
    window.click("spit is dodged");
    window.find("Player, health 100 of 100");
    window.find("Replay");
}
