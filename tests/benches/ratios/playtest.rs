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
        let (project, play) = start(&field(side));
        let search = Search {
            level: play.level(),
            start: play.body,
            goals: &[],
            way_back: None,
            is_hasty: false,
            most_places: usize::MAX,
        };
        let progress = Progress::default();
        let with_traps = || proof::world(project.files(), play.visit.file, &progress).unwrap();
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

/// A hall of side 60 with switches that can be entered in any order, and a gate that needs them all.
fn hall_with_switches(count: usize) -> Project {
    let trigger = |name: &str, script: &str| {
        let text = format!(
            "entity \"{name}\" : trigger {{\nactions {{\non_enter {{\n{script}}}\n}}\n}}\n"
        );
        (format!("GameData/Game/{name}.ozls"), text)
    };
    let mission = |name: &str, next: &str| {
        let text =
            format!("entity \"{name}\" : mission {{ stats {{\nworld = {name}\n{next}\n}} }}\n");
        (format!("GameData/Game/{name}.ozls"), text)
    };

    let mut files = vec![mission("Hall", "next = Yard"), mission("Yard", "")];
    let mut world = "playerstart 2 2 0\nadd box 35 30 -1 70 2 60 0\nadd box 60 30 5 1 10 70 0\n\
                     trigger Gate 56 28 -1 59 32 6\nportal Yard 67 28 0 69 32 6 0 0 2 0\n"
        .to_owned();
    let mut gate = String::new();
    for index in 0..count {
        let x = 8 + index % 4 * 12;
        let y = 10 + index / 4 * 18;
        world += &format!(
            "trigger Switch{index} {x} {y} -1 {} {} 6 once\n",
            x + 3,
            y + 3
        );
        let script = format!("set_worldflag flag{index} 1\n");
        files.push(trigger(&format!("Switch{index}"), &script));
        gate += &format!("get_worldflag flag{index}\nif ($result == 0)\nstop\nendif\n");
    }
    files.push(trigger("Gate", &format!("{gate}teleport 63 2 30\n")));
    files.push(("GameData/Worlds/Hall/World.ozone".to_owned(), world));
    files.push((
        "GameData/Worlds/Yard/World.ozone".to_owned(),
        "playerstart 0 0 0\n".to_owned(),
    ));
    Project::in_memory(files).unwrap()
}

pub fn flags(table: &mut Table) {
    let [one, twelve] = [1, 12].map(|count| {
        let project = hall_with_switches(count);
        let world = project
            .files()
            .find("GameData/Worlds/Hall/World.ozone")
            .unwrap();
        let prove = || proof::world(project.files(), world, &Progress::default()).unwrap();
        let proof = prove();
        assert_eq!(proof.failure, None);
        assert_eq!(proof.steps.len(), count + 2);
        secs(prove)
    });
    table.at_most(
        "Proving a mission with 12 flags, over one with 1",
        twelve / one,
        15.0,
    );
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
