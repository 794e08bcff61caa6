//! Renaming changes each reference, file and folder, and nothing else.

use ozforge_core::refactor::rename;

use crate::{Game, Texts, sound_game};

/// The sound game with these replacements in every path and text.
fn with_replaced(replacements: &[(&str, &str)]) -> Texts {
    let replace = |text: String| {
        replacements
            .iter()
            .fold(text, |text, (old, new)| text.replace(old, new))
    };
    sound_game()
        .into_iter()
        .map(|(path, text)| (replace(path), replace(text)))
        .collect()
}

#[track_caller]
fn assert_renames(file: &str, new: &str, replacements: &[(&str, &str)]) {
    let mut game = Game::with(&[]);
    let symbol = game.symbol(file);
    game.edit(|edit| rename(edit, &symbol, new)).unwrap();
    assert_eq!(game.texts(), with_replaced(replacements));
    game.0.undo();
    assert_eq!(game.texts(), sound_game());
}

#[test]
fn a_sector_and_a_game_take_their_folders_along() {
    assert_renames("Keep.ozls", "Castle", &[("Keep", "Castle")]);
    assert_renames("Saga.ozls", "Epic", &[("Saga", "Epic")]);
}

#[test]
fn a_mission_and_its_world_of_the_same_name_are_kept_apart() {
    let mission = [
        ("Yard.ozls", "Lawn.ozls"),
        ("\"Yard\"", "\"Lawn\""),
        (",Yard", ",Lawn"),
        ("next = Yard", "next = Lawn"),
    ];
    assert_renames("Yard.ozls", "Lawn", &mission);
    let world = [
        ("/Yard/", "/Lawn/"),
        ("world = Yard", "world = Lawn"),
        ("portal Yard", "portal Lawn"),
        ("_world Yard", "_world Lawn"),
    ];
    assert_renames("Yard/World", "Lawn", &world);
}

#[test]
fn script_arguments_follow_but_comments_and_messages_do_not() {
    let npc = [
        ("Imp.cfg", "Ogre.cfg"),
        ("=Imp", "=Ogre"),
        ("= Imp", "= Ogre"),
        ("npc Imp", "npc Ogre"),
        ("_pawn Imp", "_pawn Ogre"),
    ];
    assert_renames("Imp.cfg", "Ogre", &npc);
    assert_renames("Cull.ozls", "Purge", &[("Cull", "Purge")]);
    assert_renames("Alarm.ozls", "Siren", &[("Alarm", "Siren")]);
}

#[test]
fn a_clash_or_a_name_that_the_format_cannot_hold_is_refused() {
    let mut game = Game::with(&[]);
    let too_long = "O".repeat(32);
    for new in [
        "Alarm",
        "",
        "Two words",
        "A,B",
        "A\"B",
        "12",
        "../Up",
        "A\nB",
        &too_long,
    ] {
        let symbol = game.symbol("Cull.ozls");
        assert!(
            game.edit(|edit| rename(edit, &symbol, new)).is_err(),
            "{new:?}"
        );
    }
    let world = game.symbol("Yard/World");
    assert!(game.edit(|edit| rename(edit, &world, "Gate")).is_err());
    assert_eq!(game.texts(), sound_game());
}
