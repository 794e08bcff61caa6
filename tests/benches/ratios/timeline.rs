//! The dope sheet, and edits of keys, with few keys and with many.

use std::fmt::Write;

use egui::{Key, vec2};
use ozforge_tests::{Driver, Scratch, Windowless};

use crate::measure::{Table, secs};

const FILE: &str = "GameData/Monsters/squid.monster.ron";
const JOINTS: usize = 50;
const JOINTS_A_LIMB: usize = 5;

/// Ten tentacles, with all the keys in the one animation that the timeline shows.
fn squid(key_count: usize) -> Scratch {
    let mut joints = String::from("(id: \"root\"),\n");
    let mut keys = String::new();
    let each = key_count / JOINTS;
    for joint in 0..JOINTS {
        let parent = match joint % JOINTS_A_LIMB {
            0 => "root".to_owned(),
            _ => format!("tentacle-{}", joint - 1),
        };
        let id = format!("tentacle-{joint}");
        writeln!(
            joints,
            "(id: {id:?}, parent: {parent:?}, position: (0.1, 0.2, 0)),"
        )
        .unwrap();
        for key in 0..each {
            let time = (key * JOINTS_A_LIMB + joint % JOINTS_A_LIMB) as f32
                / (each * JOINTS_A_LIMB) as f32;
            let turn = (key * 7 + joint) % 40;
            writeln!(
                keys,
                "(joint: {id:?}, time: {time}, rotation: ({turn}, 0, 0)),"
            )
            .unwrap();
        }
    }
    let text = format!(
        "(version: 1, definition: (id: \"squid\"), rig: (anatomy: other, joints: [\n{joints}],\n\
         animations: [(state: idle, length: 4, loop: true, keys: [\n{keys}])]))"
    );
    Scratch::with_files(&[(FILE, text)])
}

pub fn run(table: &mut Table) {
    let scratches = [100, 10_000].map(squid);
    let mut editors = scratches
        .each_ref()
        .map(|it| Windowless::open(it, Some(it.path(FILE))));
    for editor in &mut editors {
        editor.click("Unfold tentacle-0");
        editor.find("Keys at 0 of idle");
    }
    // In turns, so that both meet the same load from the rest of the machine.
    let mut least = [f64::MAX; 2];
    for _ in 0..5 {
        for (editor, least) in editors.iter_mut().zip(&mut least) {
            *least = least.min(secs(|| editor.step(1.0 / 60.0)));
        }
    }
    table.at_most(
        "A frame of the dope sheet with 10,000 keys over 100",
        least[1] / least[0],
        2.0,
    );

    let [few, many] = [300, 3000].map(|count| {
        let scratch = squid(count);
        let mut editor = Windowless::open(&scratch, Some(scratch.path(FILE)));
        editor.click("Row All keys");
        let from = editor.find("Dope sheet").at(0.5, 0.0) + vec2(0.0, 8.0);
        let grip = editor.find("End of the selected keys").centre();
        secs(|| {
            editor.drag(grip, from);
            editor.fill("Position X", "0.5");
            editor.press(Key::Delete);
            assert!(!editor.shows("Keys at 0 of idle"));
            for _ in 0..3 {
                editor.undo();
            }
        })
    });
    table.at_most(
        "Scaling, setting and deleting 3,000 keys over 300",
        many / few,
        12.0,
    );
}
