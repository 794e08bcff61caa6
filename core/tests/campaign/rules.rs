//! The 29 rules of the game's hierarchy, broken one at a time.

use ozforge_core::check::{Report, fix_all};
use ozforge_core::text::Splice;
use ozforge_core::{Severity, rules, settings};
use proptest::prelude::*;

use crate::{Game, sound_game};

const LONG_32: &str = "Cull.ozls: \"Cull\" -> \"Cull5678901234567890123456789012\"";
const LONG_40: &str = "Crypt.ozls: \"Crypt\" -> \"Crypt67890123456789012345678901234567890\"";

/// The rule's number on the format page, a change that breaks it, and the name it is reported under.
const BREAKS: &[(u8, &str, &str)] = &[
    (
        1,
        "+Game/Saga/Twin.ozls: entity \"Cull\" : trigger {\n}\n",
        "duplicate-name",
    ),
    (2, "Cull.ozls: \"Cull\" -> \"Cull all\"", "unusable-name"),
    (2, "Cull.ozls: \"Cull\" -> \"12\"", "unusable-name"),
    (
        3,
        "+Game/Saga/Other.ozls: entity \"Other\" : game {\n}\n",
        "game-count",
    ),
    (3, "Story.ozls: : campaign -> : event", "game-count"),
    (4, "Saga.ozls: = Keep -> = keep", "missing-def"),
    (4, "Story.ozls: Depths -> Depths,Sky", "missing-def"),
    (4, "Keep.ozls: Yard -> Yard,Cull", "missing-def"),
    (4, "Gate.ozls: next = Yard -> next = Yrad", "missing-def"),
    (4, "Gate.ozls: = Cull -> = Alarm", "missing-def"),
    (
        5,
        "Crypt.ozls: world = Crypt -> world = crypt",
        "missing-world",
    ),
    (5, "Crypt.ozls: world = Crypt\n -> ", "missing-world"),
    (
        6,
        "Crypt.ozls: world = Crypt -> world = Gate",
        "shared-world",
    ),
    (7, "Crypt.ozls: mode -> next = Yard\nmode", "next-cycle"),
    (
        8,
        "Yard/World: portal Crypt -> portal Gate",
        "next-without-portal",
    ),
    (
        9,
        "Crypt/World: npc -> portal Sky 30 0 0 32 2 6\nnpc",
        "missing-target-world",
    ),
    (
        9,
        "Alarm.ozls: change_world Yard -> change_world Sky",
        "missing-target-world",
    ),
    (10, LONG_32, "objective-name-too-long"),
    (11, "Cull.ozls: count = 2 -> count = 0", "bad-count"),
    (11, "Cull.ozls: count = 2 -> count = 1.5", "bad-count"),
    (12, "Gate/World: 14 3 6 once -> 14 3", "bounds-missing"),
    (12, "Yard/World: 22 2 6 1 1 2 0 -> 22 2", "bounds-missing"),
    (
        13,
        "Gate/World: trigger Alarm -> trigger Cull",
        "missing-trigger-def",
    ),
    (14, "Gate/World: npc -> npc imp 9 9 0\nnpc", "unknown-npc"),
    (
        14,
        "Alarm.ozls: spawn_pawn Imp -> spawn_pawn Ogre",
        "unknown-npc",
    ),
    (15, "Imp.cfg: speed=2 -> speed=fast", "cfg-not-a-number"),
    (
        16,
        "Gate.ozls: next = Yard -> next = Crypt",
        "unreachable-mission",
    ),
    (16, "Yard.ozls: next = Crypt\n -> ", "extra-ending"),
    (
        17,
        "Story.ozls: Keep,Depths -> Depths,Keep",
        "next-out-of-order",
    ),
    (
        18,
        "Yard.ozls: sector = Keep -> sector = Depths",
        "sector-mismatch",
    ),
    (18, "Depths.ozls: Crypt -> Crypt,Yard", "sector-mismatch"),
    (18, "Depths.ozls: missions = Crypt\n -> ", "empty-sector"),
    (18, "Story.ozls: ,Depths -> ", "sector-not-in-campaign"),
    (18, "Story.ozls: game = Saga -> game = Epic", "wrong-game"),
    (19, "Yard.ozls: objectives = Cull\n -> ", "no-objectives"),
    (19, "Yard.ozls: = Cull -> = Cull,Cull", "repeated-objective"),
    (19, "Crypt/World: playerstart 0 0 0\n -> ", "no-playerstart"),
    (20, "Cull.ozls: type = kill\n -> ", "objective-type"),
    (
        20,
        "Cull.ozls: type = kill -> type = escort",
        "objective-type",
    ),
    (
        21,
        "Cull.ozls: count = 2 -> count = 3",
        "objective-short-of-targets",
    ),
    (22, "Yard.ozls: = campaign -> = campain", "unknown-mode"),
    (22, "Saga.ozls: ,cooperative -> ,cooperativ", "unknown-mode"),
    (22, "Yard.ozls: = campaign -> = ctf", "mode-not-in-game"),
    (
        23,
        "Gate/World: Alarm 10 -> Alarm -1",
        "once-trigger-holds-spawn",
    ),
    (23, "Gate/World: 6 1 1 2 -> 6 21 0 2", "portal-holds-spawn"),
    (24, "Gate/World: 6 once -> 6", "once-not-on-line"),
    (
        25,
        "Alarm.ozls: objective Cull -> objective Kull",
        "unknown-objective",
    ),
    (26, LONG_40, "mission-name-too-long"),
    (
        27,
        "+Game/Saga/Events/Cull.ozls: entity \"Other\" : event {\n}\n",
        "duplicate-file-name",
    ),
    (
        27,
        "+Game/Loose.ozls: entity \"Loose\" : event {\n}\n",
        "def-directly-in-game",
    ),
    (
        28,
        "Imp.cfg: speed=2 -> model_path=GameData/Pawn/Pawns/Imp.glb",
        "missing-asset",
    ),
    (
        28,
        "+Worlds/Old (copy)/World.ozone: playerstart 0 0 0\n",
        "folder-name",
    ),
    (29, "Gate/World: trigger -> # trigger", "unused-def"),
    (
        29,
        "+Game/Saga/Dawn.ozls: entity \"Dawn\" : event {\n}\n",
        "event-never-runs",
    ),
    (
        29,
        "+Pawn/Pawns/Ogre.ozls: entity \"Ogre\" : pawn {\n}\n",
        "pawn-def-without-cfg",
    ),
    (
        29,
        "+Pawn/Pawns/Imp.ozls: entity \"Imp\" : pawn {\nstats {\nspeed = 2\n}\n}\n",
        "pawn-def-stats",
    ),
];

pub fn rule(name: &str) -> &'static ozforge_core::Rule {
    rules::ALL.iter().find(|rule| rule.name == name).unwrap()
}

#[test]
fn each_rule_is_caught_at_its_stated_severity() {
    assert_eq!(Game::with(&[]).rules(), [""; 0]);
    assert!((1..=29).all(|number| BREAKS.iter().any(|row| row.0 == number)));
    let missed: Vec<_> = (BREAKS.iter())
        .map(|&(_, change, name)| (change, name, Game::with(&[change]).rules()))
        .filter(|(_, name, found)| !found.contains(name))
        .collect();
    assert!(missed.is_empty(), "{missed:?}");
    for &(number, _, name) in BREAKS {
        let stated = match number {
            ..=15 => Severity::Error,
            16..=28 => Severity::Warning,
            _ => Severity::Info,
        };
        assert_eq!(rule(name).severity, stated, "{name}");
    }
}

#[test]
fn what_is_just_inside_a_rule_passes() {
    for (change, name) in [
        (LONG_32.replace("12\"", "1\""), "objective-name-too-long"),
        (LONG_40.replace("90\"", "9\""), "mission-name-too-long"),
        (
            "Gate/World: 10 -3 0 14 3 6 -> 14 3 6 10 -3 0".to_owned(),
            "bounds-missing",
        ),
        (
            "Yard.ozls: = campaign -> = CAMPAIGN".to_owned(),
            "unknown-mode",
        ),
        (
            "Cull.ozls: = Imp -> = *".to_owned(),
            "objective-short-of-targets",
        ),
    ] {
        assert!(!Game::with(&[&change]).rules().contains(&name), "{change}");
    }
}

#[test]
fn every_quick_fix_mends_its_problem_in_one_undo_step() {
    let mut fixed = 0;
    for &(_, change, name) in BREAKS {
        let mut game = Game::with(&[change]);
        let report = Report::of(game.0.files());
        let mut found = report
            .all()
            .iter()
            .filter(|finding| finding.problem.rule.name == name);
        if found.all(|finding| finding.problem.fix.is_some()) {
            let before = game.texts();
            game.edit(|edit| fix_all(edit, rule(name))).expect(change);
            assert!(!game.rules().contains(&name), "{change}");
            game.0.undo();
            assert_eq!(game.texts(), before);
            fixed += 1;
        }
    }
    assert!(fixed > 15, "{fixed}");
}

#[test]
fn the_fix_for_a_slip_gives_back_what_was_meant() {
    for (change, name) in [
        ("Gate.ozls: next = Yard -> next = yard", "missing-def"),
        (
            "Crypt.ozls: world = Crypt -> world = Cript",
            "missing-world",
        ),
        ("Gate/World: 6 once -> 6", "once-not-on-line"),
        (
            "Yard.ozls: sector = Keep -> sector = Depths",
            "sector-mismatch",
        ),
        ("Yard.ozls: = Cull -> = Cull,Cull", "repeated-objective"),
    ] {
        let mut game = Game::with(&[change]);
        game.edit(|edit| fix_all(edit, rule(name))).unwrap();
        assert_eq!(game.texts(), sound_game(), "{change}");
    }
}

#[test]
fn a_silenced_rule_is_left_out() {
    let mut game = Game::with(&[
        "Gate/World: 6 once -> 6",
        "Yard.ozls: = Cull -> = Cull,Cull",
    ]);
    let silence = |settings: &mut settings::Settings| {
        settings.silenced.extend(["once-not-on-line".to_owned()])
    };
    game.edit(|edit| settings::change(edit, silence)).unwrap();
    assert_eq!(game.rules(), ["repeated-objective"]);
}

#[test]
fn the_manual_lists_every_rule() {
    let manual = include_str!("../../../docs/checks.md");
    for rule in rules::ALL {
        let row = format!(
            "| `{}` | {} | {} |",
            rule.name,
            rule.severity.name(),
            rule.effect
        );
        assert!(manual.contains(&row), "{row}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: proptest::test_runner::RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn rechecking_after_each_edit_agrees_with_checking_afresh(
        steps in prop::collection::vec((0..BREAKS.len(), 0..8), 1..12),
    ) {
        let mut game = Game::with(&[]);
        let mut report = Report::of(game.0.files());
        let listed = |report: &Report| -> Vec<_> {
            report.all().iter().map(|found| (found.file, found.line, found.problem.message.clone())).collect()
        };
        for (row, choice) in steps {
            let sound = sound_game();
            let (path, text) = (Game::with(&[BREAKS[row].1]).texts().into_iter())
                .find(|(path, text)| sound.get(path) != Some(text))
                .unwrap();
            let path = format!("GameData/{path}");
            match (choice, game.0.files().find(&path)) {
                (0, _) => drop(game.0.undo()),
                (1, Some(file)) => game.edit(|edit| edit.delete(file)).unwrap(),
                (_, Some(file)) => {
                    let splice = Splice::between(0, game.0.files().get(file).unwrap().bytes(), text.as_bytes());
                    game.edit(|edit| edit.splice(file, vec![splice])).unwrap();
                }
                (_, None) => {
                    drop(game.edit(|edit| edit.create(ozforge_core::FilePath::new(&path)?, text.as_bytes())));
                }
            }
            report.update(game.0.files());
            prop_assert_eq!(listed(&report), listed(&Report::of(game.0.files())));
        }
    }
}
