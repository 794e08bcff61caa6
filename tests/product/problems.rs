//! The order of problems, narrowing them to a place, silencing one, and what badges count.

use egui::{Key, Modifiers};
use ozforge_tests::{Driver, Scratch, Windowless};

use crate::command::ozforge;

const PINES: &str = "GameData/Worlds/Sektor_01_SilentPines/World.ozone";
const GRID: &str = "GameData/Worlds/Sektor_02_MegacityGrid/World.ozone";

fn starter_with(additions: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::starter();
    for (path, lines) in additions {
        scratch.write(path, scratch.read(path) + lines);
    }
    scratch
}

fn graph_of(scratch: &Scratch) -> Windowless {
    let mut editor = Windowless::open(scratch, Some(scratch.root()));
    editor.shortcut(Modifiers::COMMAND, Key::Num2);
    editor
}

/// The rules in `check`'s text, without repeats.
fn rules_in_text(scratch: &Scratch) -> Vec<String> {
    let mut rules = Vec::new();
    for line in ozforge(scratch, &["check", "."]).stdout.lines() {
        let (level, rest) = line.split_once('[').unwrap_or_default();
        let rule = rest.split(']').next().unwrap().to_owned();
        if ["error", "warning", "info"].contains(&level) && !rules.contains(&rule) {
            rules.push(rule);
        }
    }
    rules
}

#[test]
fn a_warning_that_stops_the_game_comes_before_an_error_of_art() {
    let scratch = starter_with(&[(PINES, "Mesh.Static gone.glb 1 1 0 0\n")]);
    let stray = "entity \"Stray\" : mission {\nstats {\nworld = Stray\n}\n}\n";
    scratch.write("GameData/Worlds/Stray/World.ozone", "playerstart 0 0 0\n");
    scratch.write("GameData/Worlds/Stray/Stray.ozls", stray);
    let rules = rules_in_text(&scratch);
    let place = |rule: &str| rules.iter().position(|it| it == rule).expect(rule);
    assert!(
        place("unreachable-mission") < place("missing-world-asset"),
        "{rules:?}"
    );

    let mut editor = graph_of(&scratch);
    editor.double_click("Problems tab");
    let tops = [
        "Stops the game",
        "unreachable-mission",
        "Changes how it looks",
        "missing-world-asset",
    ]
    .map(|text| editor.find_containing(text).rect.top());
    assert!(tops.is_sorted(), "{tops:?}");
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn the_real_games_three_breakers_top_both_lists() {
    let scratch = Scratch::angels95();
    let breakers = [
        "arrival-in-solid",
        "objective-short-of-targets",
        "once-trigger-holds-spawn",
    ];
    assert_eq!(rules_in_text(&scratch)[..3], breakers);

    let mut editor = graph_of(&scratch);
    editor.double_click("Problems tab");
    let art = editor.find_containing("missing-world-asset (").rect.top();
    for rule in breakers {
        assert!(editor.find_containing(&format!("{rule} (")).rect.top() < art);
    }
}

#[test]
fn the_list_narrows_to_the_selected_mission_and_to_the_open_world() {
    let scratch = starter_with(&[(PINES, "npc Yeti 1 1 30\n"), (GRID, "nonsense\n")]);
    let mut editor = graph_of(&scratch);
    editor.click("Problems of");
    editor.click("This mission");
    editor.find("None chosen");

    editor.click("Mission Sektor_01_SilentPines");
    editor.find("unknown-npc (1)");
    assert!(!editor.shows("unknown-keyword (1)"));
    editor.click("Mission Sektor_03_AegisBaseAlpha");
    editor.find("No problems here");

    editor.double_click("Mission Sektor_02_MegacityGrid");
    editor.click("Problems of");
    editor.click("This world");
    editor.find("unknown-keyword (1)");
    assert!(!editor.shows("unknown-npc (1)"));
}

#[test]
fn one_problem_is_silenced_for_check_too_and_reported_again() {
    let scratch = starter_with(&[(PINES, "npc Yeti 1 1 30\nnpc Yeti 2 2 30\n")]);
    let count = || {
        ozforge(&scratch, &["check", ".", "--json"])
            .stdout
            .matches("unknown-npc")
            .count()
    };
    let mut editor = graph_of(&scratch);
    editor.double_click("Problems tab");
    editor.click("Silence this problem");
    editor.find("unknown-npc (1)");
    editor.save();
    assert_eq!(count(), 1);

    editor.click("1 silenced");
    let item = editor.find_containing("Report again");
    editor.click(&item.label);
    editor.find("unknown-npc (2)");
    editor.save();
    assert_eq!(count(), 2);
}

#[test]
fn badges_count_errors_and_warnings_apart() {
    let scratch = starter_with(&[(PINES, "npc Yeti 1 1 30\nnonsense\nrubbish\n")]);
    let mut editor = graph_of(&scratch);
    let card = editor.find("Mission Sektor_01_SilentPines").value;
    assert!(card.ends_with("1 error, 2 warnings"), "{card}");

    editor.click("Grouping");
    editor.click("By file");
    editor.find_containing("World.ozone (1 error, 2 warnings)");
}
