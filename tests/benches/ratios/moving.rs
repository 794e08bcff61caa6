//! Renaming and deleting a world that has many assets. The rows with a window read `/proc`, so they need Linux.

use std::fs;
use std::time::Instant;

use egui::{Key, Modifiers};
use ozforge_core::index::Symbol;
use ozforge_core::recovery::Recovery;
use ozforge_core::{Target, disk, refactor};
use ozforge_tests::{Driver, RealWindow, Scratch};

use crate::measure::Table;

const WORLD: &str = "GameData/Worlds/Pit/World.ozone";
const ROUNDS: usize = 5;

fn world_with_sounds(count: usize, bytes_each: usize) -> Scratch {
    let scratch = Scratch::with_files(&[(WORLD, "playerstart 0 0 0\nbox 0 0 -1 20 20 1\n")]);
    for index in 0..count {
        let path = format!("GameData/Worlds/Pit/sounds/{index}.ogg");
        scratch.write(&path, vec![index as u8; bytes_each]);
    }
    scratch
}

/// 0 if there is none.
fn recovery_file_bytes(scratch: &Scratch) -> u64 {
    let entries = fs::read_dir(scratch.config_folder().join("recovery"));
    let paths = entries.into_iter().flatten().flatten().map(|it| it.path());
    let files = paths.filter(|path| path.extension().is_some_and(|it| it == "json"));
    files.flat_map(fs::metadata).map(|it| it.len()).sum()
}

/// Waits for the recovery file and saves. Returns that file's size.
fn keep_and_save(window: &mut RealWindow, scratch: &Scratch) -> u64 {
    let bytes = window.wait_for("the recovery file", |_| {
        Some(recovery_file_bytes(scratch)).filter(|&bytes| bytes > 0)
    });
    window.save();
    bytes
}

fn in_the_window(table: &mut Table, what: &str, change: fn(&mut RealWindow)) {
    let scratch = world_with_sounds(300, 1_000_000);
    let last_sound = scratch.path("GameData/Worlds/Pit/sounds/299.ogg");
    let program = env!("CARGO_BIN_EXE_ozforge-under-test");
    let mut window = RealWindow::open(program, &scratch, Some(scratch.path(WORLD)));
    window.wait_until_at_rest();
    let idle = window.peak_memory();

    change(&mut window);
    let changed = keep_and_save(&mut window, &scratch);
    assert!(!last_sound.exists());
    window.shortcut(Modifiers::COMMAND, Key::Z);
    let undone = keep_and_save(&mut window, &scratch);
    assert_eq!(fs::metadata(last_sound).unwrap().len(), 1_000_000);

    table.at_most(
        &format!("Peak memory of {what} 300 MB, saving and undoing, over idle"),
        window.peak_memory() / idle,
        1.2,
    );
    table.at_most(
        "Kilobytes in its recovery file",
        changed.max(undone) as f64 / 1000.0,
        100.0,
    );
}

/// The edit, its recovery file and its save.
fn renaming_secs(count: usize) -> f64 {
    let scratch = world_with_sounds(count, 100);
    let mut project = disk::open(&scratch.root()).unwrap().0;
    let world = Target::file(project.files().find(WORLD).unwrap());
    let mut recovery = Recovery::new(&scratch.config_folder(), &scratch.root());
    let round = |round: usize| {
        let started = Instant::now();
        let symbol = Symbol::defined_at(project.files(), world).unwrap();
        let name = format!("Well{round}");
        project
            .edit("Rename", &[], |edit| refactor::rename(edit, &symbol, &name))
            .unwrap();
        recovery.keep(project.files(), true).unwrap();
        recovery.flush().unwrap();
        assert_eq!(disk::save(&mut project).unwrap(), count + 1);
        started.elapsed().as_secs_f64()
    };
    (0..ROUNDS).map(round).fold(f64::MAX, f64::min)
}

pub fn run(table: &mut Table) {
    table.at_most(
        "Renaming and saving a world with 3,000 assets, over 300",
        renaming_secs(3000) / renaming_secs(300),
        12.0,
    );
    in_the_window(table, "moving", |window| {
        window.press(Key::F2);
        window.fill("New name", "Well");
    });
    in_the_window(table, "deleting", |window| {
        window.click(WORLD);
        window.press(Key::Delete);
        window.click("Delete");
    });
}
