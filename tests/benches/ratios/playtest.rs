//! Stepping the simulation, and searching for a route.

use glam::Vec2;
use ozforge_core::job::Progress;
use ozforge_core::play::{Input, Play, proof};
use ozforge_core::walk::{Controls, Search};
use ozforge_core::{Project, disk};
use ozforge_tests::Scratch;

use crate::measure::{Table, secs};

fn start(text: &str) -> (Project, Play) {
    let path = "GameData/Worlds/Field/World.ozone";
    let project = Project::in_memory([(path, text)]).unwrap();
    let mut play = Play::start(project.files(), project.files().find(path).unwrap(), None).unwrap();
    play.step(project.files(), Input::default());
    (project, play)
}

pub fn run(table: &mut Table) {
    let [few, many] = [500, 50_000].map(|count| {
        let (project, play) = start(&format!(
            "playerstart 0 0 2\n{}",
            crate::generated::brushes(count)
        ));
        let input = Input {
            controls: Controls {
                velocity: Vec2::X * 5.4,
                ..Controls::default()
            },
            crouches: false,
        };
        secs(|| {
            let mut play = play.clone();
            for _ in 0..3000 {
                play.step(project.files(), input);
            }
            assert!(play.ending.is_none() && play.body.feet.x > 200.0);
        })
    });
    table.at_most(
        "A simulation step with 50,000 brushes over 500",
        many / few,
        3.0,
    );

    search(table);
    all_cores(table);
}

/// A floor with open edges, and a pillar, a crate and a pit in each square of side 10.
fn field(side: usize) -> String {
    let mut text = "playerstart 1 1 0\n".to_owned();
    for x in (0..side).step_by(10) {
        for y in (0..side).step_by(10) {
            text += &format!("add box {} {} -3 10 6 10 0\n", x + 5, y + 5);
            text += &format!("add box {} {} 3 2 6 2 0\n", x + 8, y + 2);
            text += &format!("add box {} {} 1 2 2 2 0\n", x + 2, y + 8);
            text += &format!("sub box {} {} -2 3 4 3 0\n", x + 6, y + 6);
        }
    }
    text
}

fn search(table: &mut Table) {
    let [small, large] = [50, 200].map(|side| {
        let (_, play) = start(&field(side));
        let search = Search {
            level: play.level(),
            start: play.body,
            goals: &[],
            way_back: None,
            is_hasty: false,
            most_places: usize::MAX,
        };
        let progress = Progress::default();
        let with_traps = || search.run_with_traps(&progress, |_| true).unwrap();
        let found = with_traps();
        assert_eq!(found.traps.len(), (side / 10).pow(2) + 1);

        let places = found.places.len() as f64;
        Timed {
            without_traps: secs(|| search.run(&progress, |_| true)),
            with_traps: secs(with_traps),
            n_log_n: places * places.ln(),
        }
    });

    table.at_most(
        "Route search with traps, over without",
        large.with_traps / large.without_traps,
        1.5,
    );
    table.at_most(
        "Route search over n log n, for 16 times the area",
        (large.with_traps / large.n_log_n) / (small.with_traps / small.n_log_n),
        1.25,
    );
}

struct Timed {
    without_traps: f64,
    with_traps: f64,
    n_log_n: f64,
}

fn all_cores(table: &mut Table) {
    let scratch = Scratch::starter();
    let (project, _) = disk::open(&scratch.root()).unwrap();
    let prove = || proof::campaign(project.files(), None, &Progress::default());
    let [one, two] = [1, 2].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap().install(|| secs(prove))
    });
    table.at_most(
        "Proving the starter game on two cores, over on one",
        two / one,
        0.7,
    );
}
