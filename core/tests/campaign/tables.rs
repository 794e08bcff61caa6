//! Tables of defs: their computed columns, their order and their filter.

use ozforge_core::campaign::table::{Cell, Column, Sort, Subject, Table};
use ozforge_core::ozls::DefType;
use ozforge_core::{Files, Project};

use crate::{Game, def};

fn column(table: &Table, label: &str) -> usize {
    let has_label = |column: &Column| match column {
        Column::Name => label == "Name",
        Column::Figure(figure) => figure.label == label,
        Column::Key(field) => field.key == label,
    };
    table.columns.iter().position(has_label).unwrap()
}

/// The first row's, to two decimals.
fn figure(files: &Files, subject: Subject, label: &str) -> Option<f64> {
    let table = Table::of(files, subject);
    match table.cells(files, table.rows[0])[column(&table, label)] {
        Cell::Figure(number) => Some((number * 100.0).round() / 100.0),
        _ => None,
    }
}

fn one_def(def_type: DefType, stats: &str) -> Project {
    let text = def("It", def_type.schema().keyword, stats, "");
    Project::in_memory([("GameData/It.ozls", text)]).unwrap()
}

#[test]
fn a_weapons_damage_a_second_follows_the_games_rules() {
    for (stats, unbroken, sustained) in [
        ("", Some(40.0), Some(40.0)),
        ("damage=12.9 fire_rate=0.5", Some(24.0), Some(24.0)),
        // 6 shots of 8 × 5 take 6 s, and the reload 2.
        (
            "damage=8 projectile_count=5 fire_rate=1 magazine=6",
            Some(40.0),
            Some(30.0),
        ),
        ("magazine=4 reload_time=3", Some(40.0), Some(10.0)),
        (
            "reach=3 damage=30 fire_rate=2 projectile_count=9",
            Some(15.0),
            Some(15.0),
        ),
        // 30 stamina take 2 s to come back.
        (
            "reach=3 damage=30 fire_rate=2 swing_speed=0.5 stamina_cost=30",
            Some(60.0),
            Some(15.0),
        ),
        ("swing_speed=5", Some(40.0), Some(40.0)),
        ("damage=\"50\"", Some(40.0), Some(40.0)),
        ("fire_rate=0", None, None),
        ("damage=inf", None, None),
    ] {
        let project = one_def(DefType::Weapon, stats);
        let of = |label| figure(project.files(), Subject::Def(DefType::Weapon), label);
        assert_eq!(
            (of("Damage/s"), of("Sustained")),
            (unbroken, sustained),
            "{stats}"
        );
    }
}

#[test]
fn a_spells_damage_a_second_goes_by_its_cooldown() {
    for (stats, expected) in [
        ("", Some(20.0)),
        ("fire_rate=2 projectile_count=3", Some(15.0)),
        (
            "fire_rate=2 cooldown=4 radius=5 projectile_count=3",
            Some(2.5),
        ),
        ("targets_self=1", None),
    ] {
        let project = one_def(DefType::Spell, stats);
        let found = figure(project.files(), Subject::Def(DefType::Spell), "Damage/s");
        assert_eq!(found, expected, "{stats}");
    }
}

#[test]
fn missions_are_in_play_order_and_npc_types_count_their_uses() {
    let game = Game::with(&[]);
    let files = game.0.files();
    let missions = Subject::Def(DefType::Mission);
    let order = ["Keep/Gate", "Keep/Yard", "Depths/Crypt"].map(|name| game.file(name));
    assert_eq!(Table::of(files, missions).rows, order);
    assert_eq!(figure(files, missions, "NPCs"), Some(2.0));
    // Two lines in each of three worlds, an objective's target, and a `spawn_pawn`.
    assert_eq!(figure(files, Subject::Npc, "Uses"), Some(8.0));
}

#[test]
fn rows_sort_by_number_with_blanks_last_and_filter_by_written_values() {
    let weapons = [
        ("gun10", "damage=9 item_id=2"),
        ("Gun9", "damage=100 pickup_category=quest"),
        ("axe", "item_id=11"),
    ];
    let file = |(name, stats)| {
        (
            format!("GameData/{name}.ozls"),
            def(name, "weapon", stats, ""),
        )
    };
    let project = Project::in_memory(weapons.map(file)).unwrap();
    let files = project.files();
    let table = Table::of(files, Subject::Def(DefType::Weapon));
    let listed = |query, label, is_descending| {
        let column = column(&table, label);
        let rows = table.listed(
            files,
            query,
            Some(Sort {
                column,
                is_descending,
            }),
        );
        let names: Vec<_> = rows
            .iter()
            .map(|&it| files.get(it).unwrap().title())
            .collect();
        names.join(" ")
    };

    assert_eq!(listed("", "Name", false), "axe Gun9 gun10");
    assert_eq!(listed("", "damage", false), "gun10 axe Gun9");
    assert_eq!(listed("", "item_id", false), "gun10 axe Gun9");
    assert_eq!(listed("", "item_id", true), "axe gun10 Gun9");
    assert_eq!(listed("GUN quest", "Name", false), "Gun9");
}

#[test]
fn every_column_of_a_new_row_has_a_cell() {
    for subject in Subject::all() {
        let mut game = Game::with(&[]);
        game.edit(|edit| subject.create(edit, "Fresh")).unwrap();
        let files = game.0.files();
        let table = Table::of(files, subject);
        let cells = table.cells(files, table.listed(files, "fresh", None).pop().unwrap());
        assert!(!cells.contains(&Cell::Blank), "{subject:?}");
    }
}
