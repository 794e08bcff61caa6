//! Tables of defs and NPC types.

use egui::{Key, Modifiers, vec2};
use ozforge_tests::{Driver, FileDiff, Scratch, Windowless};

fn path(name: &str) -> String {
    format!("GameData/Global/{name}.ozls")
}

fn armoury() -> Scratch {
    let scratch = Scratch::blank();
    for (name, stats) in [
        ("pistol_01", "damage = 20\nfire_rate = 0.5"),
        ("rifle_01", "damage = 30\nfire_rate = 0.1"),
        ("rifle_02", "fire_rate = 1"),
    ] {
        let text = format!("entity \"{name}\" : weapon {{\nstats {{\n{stats}\n}}\n}}\n");
        scratch.write(&path(name), text);
    }
    scratch
}

fn table_of(scratch: &Scratch, title: &str) -> Windowless {
    let mut editor = Windowless::open(scratch, Some(scratch.root()));
    editor.find_file(&format!("{title} table"));
    editor
}

fn rows(editor: &mut Windowless) -> Vec<String> {
    let mut widgets = editor.widgets();
    widgets.sort_by(|one, other| one.rect.top().total_cmp(&other.rect.top()));
    let names = widgets
        .iter()
        .filter_map(|it| it.label.strip_prefix("Row "));
    names.map(str::to_owned).collect()
}

#[test]
fn weapons_sort_by_their_damage_a_second_which_follows_an_edit() {
    let scratch = armoury();
    let before = scratch.snapshot();
    let mut editor = table_of(&scratch, "Weapons");
    editor.click("Sort by Damage/s");
    assert_eq!(rows(&mut editor), ["rifle_02", "pistol_01", "rifle_01"]);
    editor.click("Sort by Damage/s");
    assert_eq!(rows(&mut editor), ["rifle_01", "pistol_01", "rifle_02"]);

    editor.fill("Damage of pistol_01", "100*2");
    assert_eq!(editor.find("Damage/s of pistol_01").value, "400");
    assert_eq!(rows(&mut editor)[0], "pistol_01");
    editor.save();
    let expected = FileDiff::new(&path("pistol_01"), &["damage = 20"], &["damage = 200"]);
    assert_eq!(before.diff(&scratch.snapshot()), [expected]);
}

#[test]
fn a_sum_goes_to_each_selected_row_that_the_filter_shows_in_one_undo_step() {
    let scratch = armoury();
    let before = scratch.snapshot();
    let mut editor = table_of(&scratch, "Weapons");
    editor.shortcut(Modifiers::COMMAND, Key::A);
    editor.fill("Filter rows", "rifle");
    editor.fill("Damage of rifle_01", "*=1.5");
    editor.save();
    assert_eq!(
        before.diff(&scratch.snapshot()),
        [
            FileDiff::new(&path("rifle_01"), &["damage = 30"], &["damage = 45"]),
            FileDiff::new(&path("rifle_02"), &[], &["damage = 15"]),
        ]
    );

    editor.undo();
    assert_eq!(editor.find("Damage of rifle_02").value, "10");
    editor.save();
    assert_eq!(before.diff(&scratch.snapshot()), []);
}

#[test]
fn a_rows_own_value_can_be_given_to_the_others_and_an_empty_box_removes_the_key() {
    let scratch = armoury();
    let mut editor = table_of(&scratch, "Weapons");
    editor.click("Row pistol_01");
    editor.holding(Modifiers::SHIFT, |editor| editor.click("Row rifle_01"));
    editor.fill("Damage of pistol_01", "20");
    assert_eq!(editor.find("Damage of rifle_01").value, "20");
    assert_eq!(editor.find("Damage of rifle_02").value, "10");

    editor.fill("Damage of rifle_01", "");
    editor.save();
    assert!(!scratch.read(&path("pistol_01")).contains("damage"));
    assert!(!scratch.read(&path("rifle_01")).contains("damage"));
}

#[test]
fn a_bad_value_is_refused_in_place_and_a_drag_is_one_step() {
    let scratch = armoury();
    let mut editor = table_of(&scratch, "Weapons");
    editor.click("Select all");
    editor.fill("Damage of rifle_01", "1 }");
    editor.find_containing("not a");
    editor.find("All saved");

    editor.click("Row rifle_01");
    let from = editor.find("Damage of rifle_01").centre();
    editor.drag(from, from + vec2(60.0, 0.0));
    assert_eq!(editor.find("Damage of rifle_01").value, "32");
    editor.undo();
    editor.find("All saved");
}

#[test]
fn a_new_row_is_named_like_the_others_and_a_name_leads_to_its_def() {
    let scratch = armoury();
    let mut editor = table_of(&scratch, "Weapons");
    editor.click("New row");
    assert_eq!(editor.find("New name").value, "untitled_01");
    editor.type_text("bow");
    editor.press(Key::Enter);
    assert!(editor.find("Row bow_01").selected);

    editor.click("Row pistol_01");
    assert_eq!(editor.find("Damage").value, "20");
    editor.double_click("Row pistol_01");
    editor.find_containing("pistol_01 source");
}

#[test]
fn npc_types_and_missions_open_from_the_project_and_the_menu() {
    let scratch = Scratch::starter();
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    editor.click("Open a table");
    editor.click("Choose NPC types");
    editor.fill("Health of Warden", "321");

    editor.find_file("Sektor_02_MegacityGrid.ozls");
    editor.click("View menu");
    editor.click("View > Open as a table");
    assert_eq!(editor.find("Order of Sektor_02_MegacityGrid").value, "2");
    editor.click("Next of Sektor_01_SilentPines");
    editor.type_text("Aegis");
    editor.press(Key::Enter);
    assert_eq!(editor.find("Order of Sektor_03_AegisBaseAlpha").value, "2");
    editor.save();
    assert!(
        scratch
            .read("GameData/Pawn/PawnDefs/Warden.cfg")
            .contains("maxHealth=321")
    );
}

#[test]
fn only_the_rows_in_view_are_laid_out() {
    let scratch = Scratch::blank();
    for number in 0..300 {
        let path = format!("GameData/Pawn/PawnDefs/Imp{number:03}.cfg");
        scratch.write(&path, format!("name=Imp{number:03}\n"));
    }
    let mut editor = table_of(&scratch, "NPC types");
    assert!(rows(&mut editor).len() < 40);
    editor.find_file("Imp299");
    assert!(editor.find("Row Imp299").selected);
    assert!(rows(&mut editor).len() < 40);
}
