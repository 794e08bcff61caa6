//! What works alike in every list, viewport and box.

use egui::{Event, Key, Modifiers, PointerButton, vec2};
use ozforge_core::monster::Monster;
use ozforge_tests::{Driver, RealWindow, Scratch, Windowless};

use crate::documents::two_worlds;

const PIT: &str = "GameData/Worlds/Pit/World.ozone";
const WARDEN: &str = "GameData/Monsters/warden.monster.ron";
const COINS: &str = "pickup Coin 1 0 0\npickup Coin 2 4 0\npickup Coin 3 8 0\npickup Coin 4 12 0\n";

fn coins() -> (Scratch, Windowless) {
    let scratch = Scratch::with_files(&[(PIT, COINS)]);
    let editor = Windowless::open(&scratch, Some(scratch.path(PIT)));
    (scratch, editor)
}

fn saved_monster(scratch: &Scratch, path: &str) -> Monster {
    let (project, file) = ozforge_core::disk::open(&scratch.path(path)).unwrap();
    let document = project.files().get(file.unwrap()).unwrap();
    Monster::clone(document.monster().unwrap().current().unwrap())
}

#[test]
fn shift_click_selects_a_range_and_an_operator_changes_each_by_its_own_value() {
    let (scratch, mut editor) = coins();
    editor.click("Pickup Coin, line 3");
    editor.holding(Modifiers::SHIFT, |it| it.click("Pickup Coin, line 1"));
    editor.find("Differs in the selection");

    editor.fill("Position X", "*=1+1");
    editor.fill("Position Y", "+=0,5");
    editor.fill("Position Z", "7");
    editor.save();

    assert_eq!(
        scratch.read(PIT),
        "pickup Coin 2 0.5 7\npickup Coin 4 4.5 7\npickup Coin 6 8.5 7\npickup Coin 4 12 0\n"
    );
}

#[test]
fn the_inspector_edits_every_selected_npc_type() {
    let scratch = Scratch::with_files(&[
        ("GameData/Imp.cfg", "name=Imp\ndamage=4\n"),
        ("GameData/Ogre.cfg", "name=Ogre\ndamage=30\n"),
        ("GameData/Rat.cfg", "name=Rat\n"),
    ]);
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    editor.click("GameData/Rat.cfg");
    editor.holding(Modifiers::SHIFT, |it| it.click("GameData/Imp.cfg"));

    editor.fill("Damage", "*=1.5");
    editor.fill("Name", "Fiend");
    editor.save();

    assert_eq!(scratch.read("GameData/Imp.cfg"), "name=Fiend\ndamage=6\n");
    assert_eq!(scratch.read("GameData/Ogre.cfg"), "name=Ogre\ndamage=45\n");
    assert_eq!(
        scratch.read("GameData/Rat.cfg"),
        "name=Rat\ndamage=15\n",
        "the default is 10"
    );
}

#[test]
fn the_inspector_edits_every_selected_attack_in_one_step() {
    let scratch = Scratch::starter();
    let before = saved_monster(&scratch, WARDEN).definition.attacks;
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WARDEN)));
    editor.click(&format!("Attack {}", before[0].id));
    editor.holding(Modifiers::SHIFT, |it| {
        it.click(&format!("Attack {}", before[1].id))
    });

    editor.fill("Damage", "+=5");
    editor.save();
    let after = saved_monster(&scratch, WARDEN).definition.attacks;
    assert_eq!(
        [after[0].damage, after[1].damage],
        [before[0].damage + 5.0, before[1].damage + 5.0]
    );

    editor.undo();
    editor.save();
    assert_eq!(saved_monster(&scratch, WARDEN).definition.attacks, before);
}

#[test]
fn escape_leaves_a_box_then_a_tool_then_the_selection() {
    let (_scratch, mut editor) = coins();
    editor.click("Pickup Coin, line 2");
    editor.press(Key::B);
    editor.click("Position X");

    editor.press(Key::Escape);
    assert!(editor.find("Box tool").selected);
    editor.press(Key::Escape);
    assert!(editor.find("Select tool").selected && editor.shows("Position X"));
    editor.press(Key::Escape);
    assert!(!editor.shows("Position X"));
}

#[test]
fn a_drag_in_a_viewport_takes_the_keyboard_from_a_search() {
    let (_scratch, mut editor) = coins();
    editor.click("Search items");
    let centre = editor.find("World viewport").centre();
    editor.drag_with(
        PointerButton::Middle,
        Modifiers::NONE,
        centre,
        centre + vec2(30.0, 0.0),
    );

    editor.press(Key::B);

    assert!(editor.find("Box tool").selected);
}

#[test]
fn a_right_click_selects_and_offers_to_add_or_delete_there() {
    let scratch = two_worlds();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(PIT)));
    editor.right_click("Pickup Coin icon");
    editor.click("Add here");
    editor.click("Add here > Player start");
    editor.right_click("Trigger Gate icon");
    editor.click("Menu > Delete");
    editor.save();

    let world = scratch.read(PIT);
    assert!(world.contains("playerstart 2 3 0"), "{world}");
    assert!(!world.contains("trigger"), "{world}");
}

#[test]
fn the_edit_menu_cuts_from_one_world_and_pastes_into_another() {
    let scratch = two_worlds();
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(PIT)));
    editor.click("Pickup Coin icon");
    editor.click("Edit menu");
    editor.click("Edit > Cut");
    editor.find("1 unsaved file");
    editor.find_file("Yard/World");
    editor.click("Edit menu");
    editor.click("Edit > Paste");
    editor.find("2 unsaved files");
    editor.save();

    assert!(!scratch.read(PIT).contains("Coin"));
    assert!(
        scratch
            .read("GameData/Worlds/Yard/World.ozone")
            .contains("pickup Coin 2 3 0\n")
    );
}

#[test]
fn an_attack_is_copied_to_another_monster_with_its_poses() {
    let scratch = Scratch::starter();
    let twin = "GameData/Monsters/twin.monster.ron";
    scratch.write(
        twin,
        scratch.read(WARDEN).replacen("\"warden\"", "\"twin\"", 1),
    );
    let before = saved_monster(&scratch, twin);
    let original = &before.definition.attacks[0];
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(WARDEN)));
    editor.click(&format!("Attack {}", original.id));
    editor.shortcut(Modifiers::COMMAND, Key::C);
    editor.find_file("twin.monster");
    editor.find("twin tab");
    editor.shortcut(Modifiers::COMMAND, Key::V);
    editor.find("1 unsaved file");
    editor.save();

    let after = saved_monster(&scratch, twin);
    let copy = after.definition.attacks.last().unwrap();
    let poses_of = |id: &String| {
        let animations = after.rig.animations.iter();
        let own = animations.filter(|it| it.attack.as_ref() == Some(id));
        own.map(|it| it.keys.clone()).collect::<Vec<_>>()
    };
    assert_ne!(copy.id, original.id);
    assert_eq!(
        (copy.startup, copy.damage),
        (original.startup, original.damage)
    );
    assert!(!poses_of(&copy.id).is_empty());
    assert_eq!(poses_of(&copy.id), poses_of(&original.id));
}

#[test]
fn the_history_list_goes_back_and_forth_by_several_steps() {
    let (_scratch, mut editor) = coins();
    editor.click("Pickup Coin, line 1");
    for _ in 0..3 {
        editor.press(Key::PageUp);
    }
    editor.click("History tab");

    for (row, height) in [
        ("Step 1: Nudge", "1"),
        ("Step 3: Nudge", "3"),
        ("Step 0: Before these edits", "0"),
    ] {
        editor.click(row);
        assert_eq!(editor.find("Position Z").value, height);
    }
    editor.find("All saved");
}

#[test]
fn a_rebound_key_is_taken_from_its_old_command_and_remembered() {
    let (scratch, mut editor) = coins();
    editor.press(Key::F1);
    editor.click("Search commands");
    editor.type_text("box tool");
    editor.click("Keys of Box tool");
    editor.press(Key::T);
    editor.find("Those keys were taken from: Trigger tool");
    editor.click("Close");

    let mut editor = Windowless::open(&scratch, Some(scratch.path(PIT)));
    editor.press(Key::B);
    assert!(editor.find("Select tool").selected);
    editor.press(Key::T);
    assert!(editor.find("Box tool").selected);

    editor.press(Key::F1);
    editor.click("Reset all");
    editor.click("Close");
    editor.press(Key::T);
    assert!(editor.find("Trigger tool").selected);
}

#[test]
fn flying_goes_by_the_place_of_a_key_and_opens_no_menu() {
    let scratch = two_worlds();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(PIT)));
    let mut shift_after = |letter, place| {
        let before = editor.find("Pickup Coin icon").centre();
        editor.hover("World viewport");
        editor.set_button(PointerButton::Secondary, true);
        for pressed in [true, false] {
            let modifiers = Modifiers::NONE;
            editor.frame_with(Event::Key {
                key: letter,
                physical_key: Some(place),
                pressed,
                repeat: false,
                modifiers,
            });
            editor.step(0.02);
        }
        editor.set_button(PointerButton::Secondary, false);
        let has_menu = editor.shows("Add here");
        editor.press(Key::Escape);
        (editor.find("Pickup Coin icon").centre() - before, has_menu)
    };

    // A French keyboard has Q where a US one has A, which flies left, and W where it has Z.
    let (shift, has_menu) = shift_after(Key::Q, Key::A);
    assert!(shift.x > 1.0 && shift.y.abs() < 0.5 && !has_menu, "{shift}");
    assert_eq!(shift_after(Key::W, Key::Z), (egui::Vec2::ZERO, true));
}

#[test]
fn a_narrow_toolbar_overflows_into_a_menu_and_the_view_stays_put() {
    let scratch = two_worlds();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(PIT)));
    let top = editor.find("World viewport").rect.top();
    assert!(!editor.shows("More tools"));

    editor.shortcut(Modifiers::COMMAND, Key::Backslash);
    editor.press(Key::T);
    assert_eq!(editor.find("World viewport").rect.top(), top);
    assert!(!editor.shows("Choose a view"));

    editor.click("More tools");
    editor.click("Choose a view");
    editor.click("Menu > Four views");
    editor.find("Front view");
}

#[test]
fn a_script_that_our_fonts_lack_is_drawn_with_one_of_the_systems() {
    let scratch = Scratch::with_files(&[("GameData/שער.ozls", "entity \"Gate\" : trigger { }\n")]);
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));

    editor.wait_until("a font with Hebrew letters", |editor| {
        let font = egui::FontId::proportional(13.0);
        editor
            .context()
            .fonts_mut(|fonts| fonts.has_glyphs(&font, "שער"))
    });
}

#[test]
fn frames_are_added_to_a_duration_and_an_attack_is_dragged_into_a_moveset() {
    let scratch = Scratch::starter();
    let before = saved_monster(&scratch, WARDEN).definition;
    let attack = format!("Attack {}", before.attacks[0].id);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WARDEN)));
    editor.click(&attack);
    editor.fill("Startup", "+=6f");
    let from = editor.find(&attack).centre();
    let onto = editor
        .find(&format!("Moveset {}", before.movesets[0].id))
        .centre();
    editor.drag(from, onto);
    editor.save();

    let after = saved_monster(&scratch, WARDEN).definition;
    assert!((after.attacks[0].startup - before.attacks[0].startup - 0.1).abs() < 1e-6);
    assert_eq!(
        after.movesets[0].steps.len(),
        before.movesets[0].steps.len() + 1
    );
}
