//! Bouts against the bot, and the escape map under a drag.

use std::time::Instant;

use egui::{Key, PointerButton, vec2};
use ozforge_core::disk;
use ozforge_core::index::Namespace;
use ozforge_core::job::Progress;
use ozforge_core::monster::MonsterRig;
use ozforge_core::monster::arena::{Spar, Weapon};
use ozforge_tests::{Driver, Scratch, Windowless};

use crate::measure::{Table, secs};

pub fn run(table: &mut Table) {
    let scratch = Scratch::starter();
    let (project, _) = disk::open(&scratch.path("GameData")).unwrap();
    let files = project.files();
    let spars: Vec<_> = files
        .index()
        .all(Namespace::Monster)
        .map(|(_, definition)| {
            let document = files.get(definition.file).unwrap();
            let monster = document
                .monster()
                .unwrap()
                .monster()
                .unwrap()
                .linked(files, document);
            Spar::new(
                &MonsterRig::new(monster),
                files.settings(),
                Weapon::own(files.settings()),
            )
        })
        .collect();
    let fight = |spar: &Spar| {
        spar.run(Spar::USUAL_BOUTS, 0, &Progress::default())
            .unwrap()
    };

    let shares = spars
        .iter()
        .map(|spar| secs(|| fight(spar)) / fight(spar).total_secs());
    table.at_most(
        "Milliseconds of bouts for a simulated second; the worst starter monster",
        1000.0 * shares.fold(0.0, f64::max),
        5.0,
    );

    let fight_all = || spars.iter().for_each(|spar| _ = fight(spar));
    let one_core = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap();
    table.at_most(
        "Bouts on all cores, over on one",
        secs(fight_all) / one_core.install(|| secs(fight_all)),
        0.7,
    );

    for (monster, attack) in [("warden", "cleave"), ("skitterer", "venom")] {
        let [without, with] =
            [false, true].map(|shows_map| drag_frame_secs(&scratch, [monster, attack], shows_map));
        let what = format!(
            "A frame of dragging the wind-up of {attack} with the escape map, over without"
        );
        table.at_most(&what, with / without, 2.0);
    }
}

/// The median frame.
fn drag_frame_secs(scratch: &Scratch, [monster, attack]: [&str; 2], shows_map: bool) -> f64 {
    let path = scratch.path(format!("GameData/Monsters/{monster}.monster.ron"));
    let mut editor = Windowless::open(scratch, Some(path));
    editor.click(&format!("Attack {attack}"));
    if shows_map {
        editor.press(Key::V);
        editor.find_containing(" it hits");
    }
    editor.waits_for_jobs = false;
    let grip = editor.find(&format!("End of windup of {attack}")).centre();
    editor.begin_drag(PointerButton::Primary, grip, grip + vec2(10.0, 0.0));

    let frames = (0..41_u8).map(|step| {
        let start = Instant::now();
        editor.move_to(grip + vec2(12.0 + 2.0 * f32::from(step), 0.0));
        start.elapsed().as_secs_f64()
    });
    let mut frames: Vec<_> = frames.collect();
    frames.sort_by(f64::total_cmp);
    frames[frames.len() / 2]
}
