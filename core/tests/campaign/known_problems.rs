//! Silenced problems, and the problems of one world or mission.

use ozforge_core::check::{Report, Scope};
use ozforge_core::text::Splice;
use ozforge_core::{refactor, settings};

use crate::Game;

const YETIS: &str = "Worlds/Crypt: npc Imp 6 5 0 -> npc Imp 6 5 0\nnpc Yeti 1 1 0\nnpc Yeti 2 2 0";

fn silence_first(game: &mut Game) {
    let report = Report::of(game.0.files());
    let problem = report.to_silence(&report.all()[0]).unwrap();
    game.edit(|edit| settings::change(edit, |it| it.silenced_problems.push(problem)))
        .unwrap();
}

fn sources(game: &Game) -> Vec<String> {
    let files = game.0.files();
    let report = Report::of(files);
    let all = report.all().iter();
    all.map(|it| it.source(files.get(it.file).unwrap()))
        .collect()
}

#[test]
fn a_silenced_problem_stays_silent_wherever_its_line_goes_and_its_like_does_not() {
    let mut game = Game::with(&[YETIS]);
    silence_first(&mut game);
    let world = game.file("Worlds/Crypt");
    let mut lines: Vec<String> = game
        .text("Worlds/Crypt")
        .lines()
        .map(str::to_owned)
        .collect();

    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..30 {
        random.shuffle(&mut lines);
        let [mark, gap, ending] = [["", "\u{FEFF}"], [" ", " \t"], ["\n", "\r\n\r\n"]]
            .map(|choices| choices[random.usize(..2)]);
        let text = format!("{mark}# moved\n{}", lines.join(ending).replace(' ', gap));
        let whole = 0..game.text("Worlds/Crypt").len();
        game.edit(|edit| edit.splice(world, vec![Splice::replace(whole, text)]))
            .unwrap();
        let mut left = sources(&game);
        left.retain(|source| source.starts_with("npc"));
        assert_eq!(left, ["npc Yeti 2 2 0"]);
    }
}

#[test]
fn a_silenced_problem_follows_its_file_through_a_rename() {
    let mut game = Game::with(&[YETIS]);
    silence_first(&mut game);
    let world = game.symbol("Worlds/Crypt");
    game.edit(|edit| refactor::rename(edit, &world, "Tomb"))
        .unwrap();
    assert_eq!(sources(&game), ["npc Yeti 2 2 0"]);
}

#[test]
fn a_mission_has_its_worlds_problems_its_objectives_and_those_of_the_way_in() {
    let game = Game::with(&[
        YETIS,
        "Objectives/Cull: type = kill -> type = escort",
        "Worlds/Yard: portal Crypt 20 -2 0 22 2 6 1 1 2 0 -> portal Crypt 20 -2 0 22 2 6\nnonsense",
    ]);
    let files = game.0.files();
    let report = Report::of(files);
    let rules = |scope: Option<Scope>| {
        let scope = scope.unwrap();
        let held = report.all().iter().filter(|it| scope.holds(it));
        held.map(|it| it.problem.rule.name).collect::<Vec<_>>()
    };

    for place in ["Worlds/Crypt", "Depths/Crypt"].map(|part| game.file(part)) {
        assert_eq!(rules(Scope::of_world(files, place)), ["unknown-npc"; 2]);
        assert_eq!(
            rules(Scope::of_mission(files, place)),
            [
                "objective-type",
                "unknown-npc",
                "unknown-npc",
                "portal-without-arrival"
            ]
        );
    }
}
