//! Stepping the simulation, and searching for a route.

use glam::Vec2;
use ozforge_core::Project;
use ozforge_core::job::Progress;
use ozforge_core::play::{Input, Play};
use ozforge_core::walk::{Controls, Search};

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
            for _ in 0..1000 {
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

    let [small, large] = [50, 200].map(|side| {
        let pillars = (0..side / 10).flat_map(|x| {
            (0..side / 10)
                .map(move |y| format!("add box {} {} 3 2 6 2 0\n", x * 10 + 5, y * 10 + 5))
        });
        let floor = format!(
            "add box {0} {0} -0.5 {side} 1 {side} 0\nplayerstart 1 1 0\n",
            side / 2
        );
        let (_, play) = start(&(floor + &pillars.collect::<String>()));
        let search = Search {
            level: play.level(),
            start: play.body,
            goals: &[],
            way_back: None,
            is_hasty: false,
            most_places: usize::MAX,
        };
        let run = || search.run(&Progress::default(), |_| true).unwrap();
        let places = run().places.len() as f64;
        secs(run) / (places * places.ln())
    });
    table.at_most(
        "Route search over n log n, for 16 times the area",
        large / small,
        1.25,
    );
}
