//! Random gestures, all over the window.

mod gestures;

use std::collections::HashSet;

use egui::{Key, Modifiers};
use gestures::{Monkey, is_tool};
use ozforge_core::disk;
use ozforge_panels::{Command, Menu};
use ozforge_tests::{Driver, Scratch, Snapshot, Windowless, rounds};

const ACTIONS_A_WINDOW: usize = 250;
const STARTS: [&str; 3] = [
    "Worlds/Sektor_03_AegisBaseAlpha/World.ozone",
    "Monsters/warden.monster.ron",
    "",
];
const TRAY: [(&str, &[u8]); 5] = [
    (
        "tray/skinned.glb",
        include_bytes!("../../../fuzz/seeds/skinned.glb"),
    ),
    (
        "tray/wing.obj",
        include_bytes!("../../../fuzz/seeds/wing.obj"),
    ),
    ("tray/flag.fbx", include_bytes!("../fbx/flag.fbx")),
    (
        "tray/floor.png",
        include_bytes!("../../../core/tileset/01_floor.png"),
    ),
    ("tray/broken.glb", b"glTF, but no more"),
];

/// It works on `project`. The paths that it may type all lie in `elsewhere`.
fn monkey(seed: usize, project: &Scratch, elsewhere: &Scratch, may_leave: bool) -> Monkey {
    println!("seed {seed}");
    let start = project.path("GameData").join(STARTS[seed % STARTS.len()]);
    let paths = TRAY.iter().map(|(path, _)| *path);
    let paths = paths.chain(["first", "first", "second é", "missing/model.glb"]);
    Monkey {
        editor: Windowless::open(project, Some(start)),
        random: fastrand::Rng::with_seed(seed as u64),
        may_leave,
        paths: paths.map(|path| elsewhere.path(path)).collect(),
        chosen: HashSet::new(),
    }
}

/// Returns how many steps there were.
fn undo_everything(editor: &mut Windowless) -> usize {
    for _ in 0..4 {
        editor.press(Key::Escape);
    }
    for steps in 0..4 * ACTIONS_A_WINDOW {
        let undo = editor.find_where("Undo", |it| {
            it.label.starts_with("Undo") && it.rect.top() < 20.0
        });
        if !undo.enabled {
            return steps;
        }
        editor.click_at(undo.centre());
    }
    panic!("Undo does not take anything back");
}

/// Only the long run is sure to reach them all.
fn assert_chosen(chosen: &HashSet<Command>, is_wanted: impl Fn(Command) -> bool) {
    let is_missed = |it: &&Command| is_wanted(**it) && !chosen.contains(it);
    let missed: Vec<_> = Command::ALL.iter().filter(is_missed).collect();
    println!("{} commands were chosen, but not {missed:?}", chosen.len());
    assert!(missed.len() <= rounds(Command::ALL.len(), 0));
    assert!(chosen.len() >= 5);
}

#[test]
fn random_gestures_never_panic_and_undo_restores_every_byte() {
    let mut undone = 0;
    let mut chosen = HashSet::new();
    for seed in 0..rounds(750, 8000) / ACTIONS_A_WINDOW {
        let project = Scratch::starter();
        let elsewhere = Scratch::with_files(&TRAY);
        let before = project.snapshot();
        let mut monkey = Monkey {
            chosen,
            ..monkey(seed, &project, &elsewhere, false)
        };
        for _ in 0..ACTIONS_A_WINDOW {
            monkey.act();
        }
        chosen = monkey.chosen;

        let editor = &mut monkey.editor;
        undone += undo_everything(editor);
        editor.shortcut(Modifiers::COMMAND, Key::S);
        // A script that was left with a lone brace is still waiting in its box.
        while editor.shows("Discard it and go on") {
            editor.click("Discard it and go on");
        }
        editor.find("All saved");
        assert_eq!(before.diff(&project.snapshot()), []);
    }
    println!("{undone} edits were undone");
    assert!(undone >= 10, "the gestures hardly edited anything");
    assert_chosen(&chosen, is_tool);
}

#[test]
fn random_gestures_that_change_projects_leave_each_one_whole() {
    let mut chosen = HashSet::new();
    for seed in 0..rounds(250, 2000) / ACTIONS_A_WINDOW {
        let project = Scratch::starter();
        let elsewhere = Scratch::with_files(&TRAY);
        let tray = Snapshot::of(&elsewhere.path("tray"));
        let mut monkey = monkey(1000 + seed, &project, &elsewhere, true);
        // With the other menus' commands counted as tried, it keeps coming back to File.
        let others = Command::ALL.iter().filter(|it| it.place().0 != Menu::File);
        monkey.chosen.extend(others);
        for _ in 0..ACTIONS_A_WINDOW {
            monkey.act();
        }
        chosen.extend(monkey.chosen.iter().filter(|it| it.place().0 == Menu::File));

        assert_eq!(tray.diff(&Snapshot::of(&elsewhere.path("tray"))), []);
        let folders = [
            project.root(),
            elsewhere.path("first"),
            elsewhere.path("second é"),
        ];
        for folder in folders.iter().filter(|it| it.join("GameData").exists()) {
            let (opened, _) = disk::open(folder).unwrap();
            assert!(opened.files().iter().any(|(_, it)| it.is_text()));
        }
    }
    assert_chosen(&chosen, |it| it.place().0 == Menu::File);
}
