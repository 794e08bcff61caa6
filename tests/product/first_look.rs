//! What a new user sees in the smallest usual window, and the starter game's first enemy.

use egui::{Key, Modifiers, vec2};
use ozforge_tests::{Driver, Scratch, Windowless};

use crate::command::ozforge;

fn small_window(scratch: &Scratch, file: &str) -> Windowless {
    let mut editor = Windowless::open(scratch, Some(scratch.root()));
    editor.resize(vec2(1280.0, 720.0));
    editor.find_file(file);
    editor
}

fn paints(editor: &Windowless, text: &str) -> bool {
    let texts = editor.painted_texts();
    texts.iter().any(|it| it.text() == text && !it.elided)
}

#[test]
fn long_labels_in_the_inspector_are_whole() {
    let scratch = Scratch::starter();
    let mut editor = small_window(&scratch, "warden.monster");
    editor.click("Attack cleave");
    editor.hover("Startup");
    editor.scroll(-3);
    assert!(paints(&editor, "Posture damage"));
}

#[test]
fn a_monster_shows_the_npc_type_that_is_named_like_it() {
    let scratch = Scratch::starter();
    for (file, shown) in [
        ("prowler.monster", "Prowler (by name)"),
        ("skitterer.monster", "none"),
    ] {
        let mut editor = Windowless::open(&scratch, Some(scratch.root()));
        editor.find_file(file);
        editor.wait_until(shown, |editor| paints(editor, shown));
    }
}

#[test]
fn a_long_name_in_a_list_of_choices_is_whole() {
    let scratch = Scratch::starter();
    let mut editor = small_window(&scratch, "Sektor_01_SilentPines.ozls");
    editor.click("Add an action");
    editor.type_text("objective");
    editor.wait_until("the name", |it| paints(it, "on_objective_progress"));
}

#[test]
fn the_whole_shelf_is_in_sight_and_no_cape_is_the_likeliest_weapon() {
    let scratch = Scratch::starter();
    let mut editor = small_window(&scratch, "Monsters/warden.monster");
    editor.press(Key::B);
    let bottom = editor.find("Monster viewport").rect.bottom();
    for label in ["Stinger piece", "Fit colliders to the body"] {
        assert!(editor.find(label).rect.bottom() <= bottom, "{label}");
    }

    editor.press(Key::G);
    editor.wait_until("the sword arm", |it| paints(it, "arm shoulder-r"));
}

#[test]
fn the_logic_tab_cuts_no_row_of_cards() {
    let scratch = Scratch::starter();
    for world in ["SilentPines", "MegacityGrid", "NearDeath_Threshold"] {
        let mut editor = small_window(&scratch, &format!("{world}/World"));
        editor.click("Logic tab");
        let bottom = editor.find("Logic graph").rect.bottom();
        let widgets = editor.widgets();
        let cards = widgets.iter().filter(|it| it.label.starts_with("Logic: "));
        let lowest = cards.map(|it| it.rect.bottom()).reduce(f32::max);
        assert!(lowest.unwrap() < bottom, "{world}");
    }
}

#[test]
fn frame_data_fits_the_width_of_its_panel() {
    let scratch = Scratch::starter();
    let mut editor = small_window(&scratch, "warden.monster");
    editor.click("Frame data tab");
    let right = editor.find("Monster viewport").rect.right();
    for column in ["Punish window", "Reach", "Hits with"] {
        assert!(editor.find(column).rect.right() < right, "{column}");
    }
}

#[test]
fn the_panels_stand_aside_for_the_bestiary_until_they_are_asked_for() {
    let scratch = Scratch::starter();
    let mut editor = small_window(&scratch, "Open the bestiary");
    editor.find("Row warden");
    assert!(!editor.shows("Problems tab"));
    editor.shortcut(Modifiers::COMMAND, Key::M);
    assert!(editor.shows("Problems tab") && editor.shows("Row warden"));

    editor.click("Campaign tab");
    editor.click("Bestiary tab");
    assert!(!editor.shows("Problems tab"));
    editor.click("Campaign tab");
    assert!(editor.shows("Problems tab"));
}

#[test]
fn a_name_in_a_message_has_quotation_marks() {
    let world = "GameData/Worlds/Yard/World.ozone";
    let scratch = Scratch::with_files(&[(world, "add box 0 0 -1 9 1 9 0\nnpc Ghost 0 0 0\n")]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(world)));
    editor.click("NPC Ghost, line 2");
    let texts = editor.painted_texts();
    assert!(texts.iter().any(|it| it.text().contains("‘Ghost’")));
    assert!(!texts.iter().any(|it| it.text().contains('`')));
}

#[test]
fn esc_drops_what_was_typed_in_a_toolbars_number_box() {
    let scratch = Scratch::starter();
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    editor.find_file("SilentPines/World");
    for (tool, label) in [(Key::O, "Room height"), (Key::M, "Count")] {
        editor.press(tool);
        let before = editor.find(label).value;
        editor.click(label);
        editor.type_text("11");
        editor.press(Key::Escape);
        editor.idle();
        assert_eq!(editor.find(label).value, before, "{label}");

        editor.fill(label, "3*4");
        assert_eq!(editor.find(label).value.parse(), Ok(12.0), "{label}");
    }
}

#[test]
fn the_prowler_gets_to_attack_the_bot_in_every_bout() {
    let scratch = Scratch::starter();
    let arguments = ["spar", "GameData/Monsters/prowler.monster.ron", "--json"];
    let record = &ozforge(&scratch, &arguments).json()["monsters"][0];
    let attacks = record["attacks"].as_array().unwrap();
    let thrown: u64 = attacks
        .iter()
        .map(|it| it["thrown"].as_u64().unwrap())
        .sum();
    assert!(thrown >= record["bouts"].as_u64().unwrap(), "{record}");
}

#[test]
fn panels_that_are_dragged_as_narrow_as_they_go_still_show() {
    let scratch = Scratch::starter();
    for (file, item) in [
        ("warden.monster", "Attack cleave"),
        ("SilentPines/World.ozone", "Player start, line"),
        ("Sektor_01_SilentPines.ozls", "Mission Sektor_02"),
    ] {
        let mut editor = small_window(&scratch, file);
        let item = editor.find_containing(item);
        editor.click_at(item.centre());

        let inspector = editor.find("Inspector tab").rect;
        let divider = inspector.left_bottom() + vec2(-1.0, 200.0);
        editor.drag(divider, divider + vec2(1000.0, 0.0));
        assert!(editor.find("Inspector tab").rect.left() > 1200.0);

        for tab in ["Budgets", "Generate", "LOD", "Conformance"] {
            if editor.shows(&format!("{tab} tab")) {
                editor.hover("Inspector tab");
                editor.click("View menu");
                editor.click("Show panel");
                editor.click(&format!("Show {tab}"));
            }
        }
        editor.find_file("Reset layout");
    }
}
