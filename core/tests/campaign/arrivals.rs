//! Portals that leave the player stuck, and their fixes.

use ozforge_core::check::Report;

use crate::Game;

/// Gate's portal arrives at `spawn` in Yard, which has a floor at 0, its start at the origin and `lines`.
fn arriving(spawn: &str, lines: &str) -> Game {
    Game::with(&[
        &format!("Worlds/Gate: 1 1 2 0 -> {spawn} 0"),
        &format!("Worlds/Yard: playerstart -> add box 0 0 -1 60 2 60 0\n{lines}\nplayerstart"),
    ])
}

/// Four walls round -15 15.
const CELL: &str = "add box -19 15 5 2 10 10 0\nadd box -11 15 5 2 10 10 0\n\
                    add box -15 11 5 6 10 2 0\nadd box -15 19 5 6 10 2 0";

#[test]
fn a_bad_arrival_is_an_error_whose_fix_raises_it_or_moves_it_to_the_start() {
    let terrace = "add box -15 15 2 8 4 8 0";
    let pillar = "add box -15 15 10 4 20 4 0";
    for (spawn, lines, rule, mended) in [
        ("3 -4 0", "", "arrival-in-solid", "3 -4 2"),
        ("3 -4 0.9", "", "arrival-in-solid", "3 -4 2"),
        ("-15 15 4", terrace, "arrival-in-solid", "-15 15 6"),
        ("-15 15 2", pillar, "arrival-in-solid", "0 0 2"),
        ("-15 15 0", CELL, "arrival-in-solid", "0 0 2"),
        ("-15 15 2", CELL, "arrival-cut-off", "0 0 2"),
        ("90 0 2", "", "arrival-cut-off", "0 0 2"),
    ] {
        let mut game = arriving(spawn, lines);
        assert_eq!(game.rules(), [rule], "{spawn}");
        let report = Report::of(game.0.files());
        assert_eq!(report.all()[0].problem.rule.severity.name(), "error");

        let before = game.text("Worlds/Gate");
        game.fix_all(rule);
        let expected = before.replace(&format!("6 {spawn} 0"), &format!("6 {mended} 0"));
        assert_eq!(game.text("Worlds/Gate"), expected);
        assert_eq!(game.rules(), [""; 0]);
    }
}

#[test]
fn an_arrival_one_above_the_floor_or_in_the_air_is_sound() {
    for spawn in ["3 -4 1", "3 -4 2", "3 -4 30"] {
        assert_eq!(arriving(spawn, "").rules(), [""; 0], "{spawn}");
    }
}

#[test]
fn a_cell_with_a_script_that_takes_the_player_out_is_not_cut_off() {
    let game = arriving(
        "-16 15 2",
        &format!("{CELL}\ntrigger Alarm -14 12 -1 -12 18 6 once"),
    );
    assert_eq!(game.rules(), [""; 0]);
}
