//! Whatever makes something new asks for its name, and offers one in the project's pattern.

use egui::{Key, Modifiers};
use ozforge_core::monster::{Anatomy, templates};
use ozforge_tests::{Driver, Scratch, Windowless};

const PINES: &str = "GameData/Worlds/Sektor_01_SilentPines/World.ozone";

#[test]
fn typing_keeps_the_prefix_and_the_number_and_the_offer_follows_the_kind() {
    let scratch = Scratch::starter();
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    editor.shortcut(Modifiers::COMMAND, Key::Num2);
    editor.click("Mission Sektor_01_SilentPines");
    editor.press(Key::I);
    editor.find("New name");
    editor.type_text("Old Sewers");
    editor.press(Key::Enter);
    editor.find("Mission Sektor_04_Old_Sewers");

    editor.shortcut(Modifiers::COMMAND | Modifiers::SHIFT, Key::N);
    editor.click("Kind");
    editor.click("Choose Sector");
    assert_eq!(editor.find("New name").value, "Sefirah_6_Untitled");
}

#[test]
fn a_drawn_trigger_asks_for_its_name_and_is_one_undo_step() {
    let scratch = Scratch::starter();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(PINES)));
    editor.press(Key::T);
    editor.click("Name to place");
    editor.type_text("A new trigger");
    editor.press(Key::Enter);
    let view = editor.find("World viewport");
    editor.drag(view.at(0.4, 0.7), view.at(0.55, 0.8));
    assert_eq!(editor.find("New name").value, "Trigger_Pines_Untitled");
    editor.type_text("Mill");
    editor.press(Key::Enter);
    assert_eq!(editor.find("Def").value, "Trigger_Pines_Mill");

    editor.find("2 unsaved files");
    editor.undo();
    editor.find("All saved");
}

#[test]
fn a_monsters_first_export_asks_what_its_npc_type_is_called() {
    let monster = "GameData/Monsters/cave-troll.monster.ron";
    let scratch = Scratch::with_files(&[("GameData/Pawn/PawnDefs/Imp.cfg", "name=Imp\n")]);
    let (mut project, _) = ozforge_core::disk::open(&scratch.root()).unwrap();
    let biped = templates::text(Anatomy::Biped).as_bytes();
    project
        .edit("New", &[], |edit| {
            templates::create(edit, "cave-troll", biped).map(drop)
        })
        .unwrap();
    ozforge_core::disk::save(&mut project).unwrap();

    let mut editor = Windowless::open(&scratch, Some(scratch.path(monster)));
    editor.find_file("Export to the game");
    assert_eq!(editor.find("New NPC type").value, "CaveTroll");
    editor.fill("New NPC type", "Grendel");
    editor.wait_until("the export", |it| !it.shows("New NPC type"));
    editor.save();
    assert!(
        scratch
            .read("GameData/Pawn/PawnDefs/Grendel.cfg")
            .contains("model_path=")
    );
    assert!(scratch.read(monster).contains("\"Grendel\""));
}
