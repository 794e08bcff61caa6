//! Names that lead nowhere, among many that are alike.

use ozforge_core::check::Report;

use crate::{Game, def};

fn game_with(defs: impl IntoIterator<Item = (String, &'static str, String)>) -> Game {
    let file = |(name, def_type, stats): (String, &str, String)| {
        let text = def(&name, def_type, &stats, "");
        format!("+Game/Saga/More/{name}.ozls: {text}")
    };
    let files: Vec<String> = defs.into_iter().map(file).collect();
    Game::with(&files.iter().map(String::as_str).collect::<Vec<_>>())
}

fn mission(name: &str, next: &str) -> (String, &'static str, String) {
    (name.to_owned(), "mission", format!("next={next}"))
}

#[test]
fn each_of_many_slips_is_mended_to_its_own_name() {
    const COUNT: usize = 200;
    let next = |n: usize| (n + 1) % COUNT;
    let mut game = game_with(
        (0..COUNT).map(|n| mission(&format!("Level_{n:03}"), &format!("Levle_{:03}", next(n)))),
    );

    game.fix_all("missing-def");

    for n in 0..COUNT {
        let text = game.text(&format!("Level_{n:03}"));
        assert!(text.contains(&format!("next = Level_{:03}\n", next(n))));
    }
}

#[test]
fn a_name_of_another_type_or_one_of_two_is_not_proposed() {
    let mut game = game_with([
        mission("Tower_a", "Tower_c"),
        mission("Tower_b", "Bridgs"),
        ("Bridge".to_owned(), "trigger", String::new()),
    ]);
    let before = game.texts();
    let mut rules = ozforge_core::rules::ALL.iter();
    let rule = rules.find(|rule| rule.name == "missing-def").unwrap();
    assert_eq!(
        game.rules().iter().filter(|it| **it == rule.name).count(),
        2
    );

    _ = game.edit(|edit| ozforge_core::check::fix_all(edit, rule));

    assert_eq!(game.texts(), before);
}

#[test]
fn missions_that_are_cut_off_are_counted_once_where_they_join_or_loop() {
    let game = game_with([
        mission("North", "Ford"),
        mission("South", "Moat"),
        mission("Ford", "Moat"),
        mission("Moat", "Wall"),
        mission("Wall", "Moat"),
    ]);

    let report = Report::of(game.0.files());

    let problems = report.all().iter().map(|it| &it.problem);
    let cut_off = problems.filter(|it| it.rule.name == "unreachable-mission");
    assert_eq!(
        cut_off.map(|it| it.message.as_str()).collect::<Vec<_>>(),
        [
            "`North` cannot be reached from `Gate`, nor can the 3 after it",
            "`South` cannot be reached from `Gate`, nor can the 2 after it"
        ]
    );
}
