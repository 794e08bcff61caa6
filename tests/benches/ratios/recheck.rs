//! Frames while a large world is checked again in the background.

use std::time::Instant;

use egui::{Event, Key, Modifiers};
use ozforge_tests::{Driver, Scratch, Windowless};

use crate::measure::Table;

const WORLD: &str = "GameData/Worlds/Field/World.ozone";
const SETTINGS: &str = "GameData/Ozforge.editor.ron";
const FRAME_SECS: f64 = 1.0 / 60.0;
const ROUNDS: usize = 7;

pub fn run(table: &mut Table) {
    let world = format!("playerstart -9 -9 0\n{}", crate::generated::brushes(50_000));
    let scratch = Scratch::with_files(&[(WORLD, world.as_str()), (SETTINGS, "(version: 1)\n")]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WORLD)));

    // Every rule may depend on the scale, so changing it checks everything again.
    editor.find_file("Ozforge.editor.ron");
    editor.fill("Units a metre", "3");
    editor.find("1 unsaved file");

    let ordinary = median((0..60).map(|_| frame_secs(&mut editor)).collect());
    let keys = [Key::Z, Key::Y].into_iter().cycle().take(ROUNDS);
    let longest = median(
        keys.map(|key| longest_frame_after(&mut editor, key))
            .collect(),
    );
    let what = "The longest frame in a recheck of 50,000 brushes, over an ordinary one";
    table.at_most(what, longest / ordinary, 3.0);
}

/// From the frame that undoes or redoes the change to the one that shows the new problems.
fn longest_frame_after(editor: &mut Windowless, key: Key) -> f64 {
    for pressed in [true, false] {
        editor.queue(Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::COMMAND,
        });
    }

    let mut frames = vec![frame_secs(editor)];
    while ozforge_panels::is_waiting(editor.context()) {
        frames.push(frame_secs(editor));
    }
    assert!(frames.len() > 2, "nothing was checked again");
    frames.into_iter().fold(0.0, f64::max)
}

/// Paced like a screen's, so that the check has the time between frames as it would there.
fn frame_secs(editor: &mut Windowless) -> f64 {
    std::thread::sleep(std::time::Duration::from_secs_f64(FRAME_SECS));
    let started = Instant::now();
    editor.step(FRAME_SECS);
    started.elapsed().as_secs_f64()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
