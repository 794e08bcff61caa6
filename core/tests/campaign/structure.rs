//! Creating, inserting, moving, duplicating and deleting.

use ozforge_core::campaign::structure;
use ozforge_core::ozls::DefType;
use ozforge_core::{changes, refactor};

use crate::{Game, sound_game};

#[test]
fn an_inserted_mission_is_listed_linked_and_reached_by_portal() {
    let mut game = Game::with(&[]);
    let gate = game.file("Gate.ozls");
    game.edit(|edit| structure::insert_mission(edit, "Moat", Some(gate), None))
        .unwrap();
    for (file, holds) in [
        ("Keep.ozls", "missions = Gate,Moat,Yard\n"),
        ("Gate.ozls", "next = Moat\n"),
        ("Missions/Keep/Moat.ozls", "next = Yard\n"),
        ("Gate/World", "portal Moat 20 -2 0 22 2 6 "),
        ("Worlds/Moat/World.ozone", "portal Yard "),
    ] {
        assert!(
            game.text(file).contains(holds),
            "{file}: {}",
            game.text(file)
        );
    }
    assert_eq!(game.rules(), ["no-objectives"]);
    game.0.undo();
    assert_eq!(game.texts(), sound_game());
}

#[test]
fn a_moved_mission_changes_both_lists_its_key_and_its_folder() {
    let mut game = Game::with(&[]);
    let yard = game.file("Yard.ozls");
    let depths = game.file("Depths.ozls");
    game.edit(|edit| structure::move_mission(edit, yard, depths, 0))
        .unwrap();
    assert!(game.text("Keep.ozls").contains("missions = Gate\n"));
    assert!(game.text("Depths.ozls").contains("missions = Yard,Crypt\n"));
    assert!(
        game.text("Missions/Depths/Yard.ozls")
            .contains("sector = Depths\n")
    );
    assert_eq!(game.rules(), [""; 0]);
}

#[test]
fn every_def_type_can_be_created_duplicated_and_deleted() {
    for def_type in DefType::all() {
        let mut game = Game::with(&[]);
        game.edit(|edit| structure::create_def(edit, def_type, "Fresh"))
            .unwrap();
        let fresh = game.symbol("Fresh.ozls");
        game.edit(|edit| refactor::duplicate(edit, &fresh, "Again"))
            .unwrap();
        for file in ["Again.ozls", "Fresh.ozls"] {
            let document = game.0.files().get(game.file(file)).unwrap();
            assert_eq!(document.def().unwrap().def_type(), Some(def_type));
            assert!(document.problems().is_empty(), "{}", game.text(file));
            let symbol = game.symbol(file);
            game.edit(|edit| refactor::delete(edit, &symbol, true))
                .unwrap();
        }
        // A mission comes with a world, its sky and a portal to it, and those outlive it.
        let [left, sound] = [game.texts(), sound_game()].map(|mut texts| {
            texts.retain(|path, _| !path.starts_with("Worlds/") && !path.contains("/Sky/"));
            texts
        });
        assert_eq!(left, sound, "{def_type:?}");
    }
}

#[test]
fn a_deleted_mission_is_skipped_and_reverting_brings_each_file_back() {
    let mut game = Game::with(&[]);
    let yard = game.symbol("Yard.ozls");
    assert_eq!(yard.uses(game.0.files()).len(), 2);
    game.edit(|edit| refactor::delete(edit, &yard, true))
        .unwrap();
    assert!(game.text("Gate.ozls").contains("next = Crypt\n"));
    assert!(game.text("Keep.ozls").contains("missions = Gate\n"));
    let unsaved: Vec<_> = game.0.files().unsaved().map(|(file, _)| file).collect();
    assert_eq!(unsaved.len(), 3);
    for file in unsaved {
        game.edit(|edit| changes::revert(edit, file)).unwrap();
    }
    assert_eq!(game.texts(), sound_game());
}
