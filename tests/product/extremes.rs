//! Extreme numbers, anywhere in a file, through the checks, the exports, the proofs and the window.

use std::time::Duration;

use egui::Key;
use ozforge_core::check::Report;
use ozforge_core::job::{Job, Progress};
use ozforge_core::monster::arena::{Spar, Weapon};
use ozforge_core::monster::{MonsterRig, export};
use ozforge_core::play::proof;
use ozforge_core::{Files, disk};
use ozforge_tests::{Driver, Scratch, Windowless, rounds};

const EXTREMES: [&str; 9] = [
    "1e20", "-1e20", "3e38", "-3e38", "1e-30", "0", "9999", "900000", "-900000",
];

const MONSTER: &str = "GameData/Monsters/stump.monster.ron";
const MONSTER_TEXT: &str =
    include_str!("../released/b8089ed/project/GameData/Monsters/stump.monster.ron");
const WORLD: &str = "GameData/Worlds/Mission_01/World.ozone";
const WORLD_TEXT: &str = "add box 0 0 -0.5 12 1 12 0 uvScaleU=1\nsub box 3 3 0 1 1 1 20\ncyl 4 -4 2 1 1 2 8 0\n\
    sph -4 4 1 1 8\npyr -4 -4 2 1 1 2\npln 0 0 9 0 0 1 0\nskybox s.png 0 0 0 512\nplayerstart 0 4 0 0\n\
    pickup Coin 0 -3 1 5\nnpc Imp 3 0 0\nPathNode a 3 1 0 radius=1 next=a\ntrigger T -1 1 0 1 2 4\n\
    portal Mission_01 5 5 0 6 6 3 0 2 2 1\nzone water -5 0 0 -4 1 2 gravity=18 jump=9\nlight point 0 0 3 9 9 9 1 8\n\
    light spot 0 0 5 0 0 0 9 9 9 1 9 0.9 0.8\nMesh.Static a.obj 2 2 0 0 scale=1\n\
    ParticleEmitter p 0 0 0 20 1\nWindZone 0 0 0 1 1 1 1 0 0 2\n";

/// The text with one to three of its numbers replaced.
fn with_extremes(text: &str, random: &mut fastrand::Rng) -> String {
    let is_separator = |letter: char| " \n(),=".contains(letter);
    let mut words: Vec<String> = text
        .split_inclusive(is_separator)
        .map(str::to_owned)
        .collect();
    let is_number = |word: &str| word.trim_end_matches(is_separator).parse::<f32>().is_ok();
    let numbers: Vec<usize> = (0..words.len())
        .filter(|&index| is_number(&words[index]))
        .collect();
    for _ in 0..random.usize(1..=3) {
        let word = &mut words[*random.choice(&numbers).unwrap()];
        word.replace_range(..word.len() - 1, random.choice(EXTREMES).unwrap());
    }
    words.concat()
}

/// Prints each text before it is tried, so that one which hangs can be seen with `--nocapture`.
fn for_each_variant(path: &str, text: &str, mut attempt: impl FnMut(&Scratch)) {
    let scratch = Scratch::blank();
    disk::create(&scratch.root(), &ozforge_core::starter::empty()).unwrap();
    scratch.write("GameData/Imp.cfg", "name=Imp\n");
    scratch.write("GameData/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    for seed in 0..rounds(25, 600) {
        let variant = with_extremes(text, &mut fastrand::Rng::with_seed(seed as u64));
        let changed: Vec<&str> = variant
            .lines()
            .filter(|line| !text.contains(line))
            .collect();
        println!("seed {seed}: {changed:?}");
        scratch.write(path, &variant);
        attempt(&scratch);
    }
}

#[test]
fn no_number_in_a_monster_panics_or_hangs() {
    let mut exported = 0;
    let sweeping = MONSTER_TEXT.replace("sphere, size: (0.4, 0, 0)", "sweep, size: (0.4, 1, 0)");
    let text = sweeping
        .replace("contact:", "advance: (0, 1, 0), contact:")
        .replace("sway:", "scale: (1, 1, 1), sway:")
        .replace("loop: true, keys", "length: 1, loop: true, keys");
    for_each_variant(MONSTER, &text, |scratch| {
        let (project, file) = disk::open(&scratch.path(MONSTER)).unwrap();
        assert!(!Report::of(project.files()).all().is_empty());
        if let Ok(monster) = project
            .files()
            .get(file.unwrap())
            .unwrap()
            .monster()
            .unwrap()
            .current()
        {
            let rig = MonsterRig::new(monster.clone());
            let settings = project.files().settings();
            let record =
                Spar::new(&rig, settings, Weapon::own(settings)).run(1, 0, &Progress::default());
            assert!(record.unwrap().total_secs() < 120.1);
            exported += usize::from(
                export::to_web_folder(&rig, &scratch.path("web"), &Progress::default()).is_ok(),
            );
            _ = project
                .files()
                .after(|edit| export::to_engine(edit, file.unwrap()).map(drop));
        }

        let mut editor = Windowless::open(scratch, Some(scratch.path(MONSTER)));
        for label in [
            "Attack swipe",
            "Moveset guard",
            "Frame data tab",
            "Open the arena",
            "Fight",
        ] {
            if editor.shows(label) {
                editor.click(label);
                editor.idle();
            }
        }
    });
    assert!(exported > 5, "hardly any variant was a usable monster");
}

/// A sea of water has millions of places to try. Such a search is cancelled, and must then end.
fn completes(files: Files) -> bool {
    let (sender, result) = std::sync::mpsc::channel();
    let job = Job::start(
        move |progress| sender.send(proof::campaign(&files, None, progress)),
        || {},
    );
    let proofs = result
        .recv_timeout(Duration::from_secs(3))
        .unwrap_or_else(|_| {
            drop(job);
            result.recv().unwrap()
        });
    proofs.is_ok_and(|proofs| proofs[0].failure.is_none())
}

#[test]
fn no_number_in_a_world_panics_or_hangs() {
    let mut completed = 0;
    for_each_variant(WORLD, WORLD_TEXT, |scratch| {
        let project = disk::open(&scratch.root()).unwrap().0;
        assert!(!Report::of(project.files()).all().is_empty());
        completed += usize::from(completes(project.files().clone()));

        let mut editor = Windowless::open(scratch, Some(scratch.path(WORLD)));
        editor.hover("World viewport");
        editor.press(Key::F);
        editor.press(Key::F5);
        for _ in 0..5 {
            editor.idle();
        }
    });
    assert!(completed > 5, "hardly any variant could be played");
}
