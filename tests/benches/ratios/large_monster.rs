//! One edit of a monster whose every list is at its limit.

use std::time::Instant;

use egui::{Key, Modifiers};
use ozforge_tests::{Driver, Scratch, Windowless};

use crate::measure::Table;

const FILE: &str = "GameData/Monsters/colossus.monster.ron";
const JOINTS_A_LIMB: usize = 5;
const ROUNDS: usize = 3;

fn list(count: usize, entry: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| entry(index) + ",\n").collect()
}

/// Each list is as long as its limit, divided by `divisor`. Each attack has a moveset, a socket, a cue and an animation.
fn colossus(divisor: usize) -> String {
    let [few, many, most] = [256, 1024, 4096].map(|limit: usize| limit.div_ceil(divisor));
    let joint = |n: usize| format!("\"joint-{}\"", n % (few - 1));
    let attacks = list(many, |n| {
        format!(
            "(id: \"attack-{n}\", startup: 0.9, active: 0.1, recovery: 0.5, range: (0, 1), damage: 5, \
             contact: (socket: \"socket-{n}\", shape: sphere, size: (0.4, 0, 0)))"
        )
    });
    let movesets = list(many, |n| {
        format!("(id: \"moveset-{n}\", range: (0, 1), steps: [attack(attackId: \"attack-{n}\")])")
    });
    let joints = list(few - 1, |n| {
        let parent = match n % JOINTS_A_LIMB {
            0 => "\"root\"".to_owned(),
            _ => joint(n - 1),
        };
        let id = joint(n);
        format!("(id: {id}, parent: {parent}, position: (0, 0.3, 0.15))")
    });
    let sockets = list(many, |n| {
        format!("(id: \"socket-{n}\", joint: {})", joint(n))
    });
    let colliders = list(many, |n| {
        let joint = joint(n);
        format!("(id: \"hurt-{n}\", layer: hurt, joint: {joint}, shapes: [(shape: sphere)])")
    });
    let materials = list(few, |n| {
        format!("(id: \"paint-{n}\", color: ({n}, 90, 90))")
    });
    let parts = list(most, |n| {
        let joint = joint(n);
        let paint = n % few;
        format!(
            "(id: \"part-{n}\", joint: {joint}, shape: box, size: (0.1, 0.2, 0.1), material: \"paint-{paint}\")"
        )
    });
    let animations = list(many, |n| {
        let keys = list(4, |key| {
            let time = key as f32 / 4.0;
            let joint = joint(n);
            format!("(joint: {joint}, time: {time}, rotation: ({key}0, 0, 0))")
        });
        format!("(state: attack, attack: \"attack-{n}\", keys: [{keys}])")
    });
    let cues = list(many, |n| {
        format!(
            "(id: \"cue-{n}\", kind: footstep, socket: \"socket-{n}\", state: attack, attack: \"attack-{n}\")"
        )
    });
    format!(
        "(version: 1, definition: (id: \"colossus\", stats: (maxHealth: 100),\n\
         attacks: [{attacks}], movesets: [{movesets}]),\n\
         rig: (anatomy: other, joints: [(id: \"root\"),\n{joints}], sockets: [{sockets}], colliders: [{colliders}],\n\
         materials: [{materials}], parts: [{parts}], animations: [{animations}], cues: [{cues}]))"
    )
}

/// Seconds from confirming a new value, and with the frame after it.
#[derive(Clone, Copy)]
struct Cost {
    until_shown: f64,
    until_checked: f64,
}

fn cost_of_setting(editor: &mut Windowless, health: usize) -> Cost {
    editor.click("Max health");
    editor.shortcut(Modifiers::COMMAND, Key::A);
    editor.type_text(&health.to_string());

    editor.waits_for_jobs = false;
    let started = Instant::now();
    editor.set_key(Key::Enter, true);
    let until_shown = started.elapsed().as_secs_f64();
    editor.catch_up();
    let until_checked = started.elapsed().as_secs_f64();
    editor.waits_for_jobs = true;

    editor.set_key(Key::Enter, false);
    editor.find("1 unsaved file");
    Cost {
        until_shown,
        until_checked,
    }
}

fn least_cost(editor: &mut Windowless, first_health: usize) -> Cost {
    let costs = (first_health..first_health + ROUNDS).map(|it| cost_of_setting(editor, it));
    let least = |a: Cost, b: Cost| Cost {
        until_shown: a.until_shown.min(b.until_shown),
        until_checked: a.until_checked.min(b.until_checked),
    };
    costs.reduce(least).unwrap()
}

pub fn run(table: &mut Table) {
    let [small, large] = [10, 1].map(|divisor| {
        let scratch = Scratch::with_files(&[(FILE, colossus(divisor))]);
        let mut editor = Windowless::open(&scratch, Some(scratch.path(FILE)));
        let on_timeline = least_cost(&mut editor, 200);
        editor.click("Frame data tab");
        [on_timeline, least_cost(&mut editor, 300)]
    });
    for (index, tab) in ["the timeline", "frame data"].into_iter().enumerate() {
        table.ratio_at_most(
            &format!("An edit of a monster at its limits, with {tab}, over a tenth of one"),
            large[index].until_shown,
            small[index].until_shown,
            12.0,
        );
        table.at_most(
            "The same with its checks",
            large[index].until_checked / small[index].until_checked,
            12.0,
        );
    }
}
