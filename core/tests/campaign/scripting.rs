//! Scripts against their project: arguments, flags, and the places that they name.

use glam::{Vec3, vec3};
use ozforge_core::check::Report;
use ozforge_core::index::Symbol;
use ozforge_core::scripting::{self, Binding, NewPlace, PlaceKind, ScriptPlace, TypedScript};
use ozforge_core::{Target, complete, refactor};

use crate::Game;

const BELL: &str = "Bell.ozls";

fn bell(script: &str) -> String {
    format!("entity \"Bell\" : trigger {{\nactions {{\non_enter {{\n{script}\n}}\n}}\n}}\n")
}

/// The sound game, where the world Crypt has a floor at 0, a pillar, and a trigger with this script.
fn with_script(script: &str, more: &[&str]) -> Game {
    let def = format!("+Game/Saga/Triggers/{BELL}: {}", bell(script));
    let world = "Crypt/World: playerstart 0 0 0 -> playerstart 0 0 0\nadd box 0 0 -0.5 40 1 40 0\n\
                 add box -10 -10 5 4 10 4 0\ntrigger Bell 10 10 -1 14 14 6";
    Game::with(&[&[def.as_str(), world], more].concat())
}

fn other_def(name: &str, def_type: &str, action: &str, script: &str) -> String {
    format!(
        "+Game/Saga/{name}.ozls: entity \"{name}\" : {def_type} {{\nactions {{\n{action} {{\n{script}\n}}\n}}\n}}\n"
    )
}

fn fix_first(game: &mut Game) {
    let report = Report::of(game.0.files());
    let finding = report
        .all()
        .iter()
        .find(|it| it.problem.fix.is_some())
        .unwrap();
    let fix = finding.problem.fix.clone().unwrap();
    game.edit(|edit| fix.apply(edit, finding.file)).unwrap();
}

#[test]
fn every_opcode_is_sound_as_the_format_gives_it() {
    for script in [
        "var speed = 1.5\n$speed *= $level + 2\n$n = 3\nplayerstat mana -= $speed",
        "if (($health<40 && $level >= 2) || $flag63 != -1.5)\nheal 15\nelse\ndamage 2.5\nendif",
        "wtflag 0 1\ntoggle_flag 63\nrtflag 7\nif ($result == 1 || $ammo > 0)\nstop\nendif",
        "set_worldflag open 1\nget_worldflag open",
        "set_fog 0 0.5 1 0.02\nset_ambient 1 1 1\nrestore_fog\nrestore_ambient\nrestore_skybox",
        "spawn_pawn \"Imp\" 1 0 -2\nspawn_pickup Key 1 0.5 2 0\ngrant_item Coin\nteleport 3 2 4",
        "objective Cull = 2\nobjective Cull -= 1\ngive_xp 5 // well done\nset_cooldown 0.5",
        "apply_area_damage 4 10\nspawn_projectile 20 5 2 3 1.5\nsay done, (twice) = 2",
        "if ($level > 1)\nmsg A\nelse\nmsg B\nendif",
        "msg A\nif ($level > 1)\nmsg B\nendif",
        "if ($level > 1)\nmsg A\nstop\nendif\nmsg B",
        "if ($level == 1)\nspawn_pawn Imp 0 0 0\nendif\nif ($level == 2)\nspawn_pawn Imp 1 0 0\nendif",
    ] {
        assert_eq!(with_script(script, &[]).rules(), [""; 0], "{script}");
    }
}

#[test]
fn a_clear_slip_is_reported_and_fixed() {
    let when = |condition: &str| format!("if {condition}\nheal 1\nendif");
    let statements = [
        (
            "objective Cull add 1",
            "bad-argument",
            "objective Cull += 1",
        ),
        (
            "objective Cull +=1",
            "misread-statement",
            "objective Cull += 1",
        ),
        (
            "objective \"Cull\" = 1",
            "misread-statement",
            "objective Cull = 1",
        ),
        ("objective Cull = 2.0", "bad-argument", "objective Cull = 2"),
        (
            "playerstat helth += 5",
            "bad-argument",
            "playerstat health += 5",
        ),
        (
            "playerstat mana = level",
            "bad-argument",
            "playerstat mana = $level",
        ),
        (
            "playerstat mana = $levl",
            "unknown-variable",
            "playerstat mana = $level",
        ),
        ("teleport (3, 2, 4)", "bad-argument", "teleport 3 2 4"),
        ("teleport 3,2,4", "misread-statement", "teleport 3 2 4"),
        ("teleport 3 0 4", "teleport-in-solid", "teleport 3 2 4"),
        ("wtflag 3 true", "bad-argument", "wtflag 3 1"),
        ("var $n = 1", "bad-argument", "var n = 1"),
        ("$n+=1", "misread-statement", "$n += 1"),
        (
            "set_ambient 255 51 0",
            "bad-argument",
            "set_ambient 1 0.2 0",
        ),
        ("grant_item Coin 3", "bad-argument", "grant_item Coin"),
        ("grant_item Medkid", "unknown-item", "grant_item Medkit"),
        (
            "spawn_pickup coin 0 1 0",
            "unknown-item",
            "spawn_pickup Coin 0 1 0",
        ),
    ];
    let conditions = [
        ("($xp = 1)", "($xp == 1)"),
        ("($xp => 1)", "($xp >= 1)"),
        ("(health < 9)", "($health < 9)"),
        ("($xp == true)", "($xp == 1)"),
        ("($xp > 1 and $xp < 5)", "($xp > 1 && $xp < 5)"),
        ("($xp > 1 || $flag2)", "($xp > 1 || $flag2 != 0)"),
        ("$xp > 1", "($xp > 1)"),
    ];
    let statements = statements.map(|(old, rule, new)| (old.to_owned(), rule, new.to_owned()));
    let conditions = conditions.map(|(old, new)| (when(old), "misread-statement", when(new)));
    for (written, rule, meant) in statements.into_iter().chain(conditions) {
        let mut game = with_script(&written, &[]);
        assert_eq!(game.rules(), [rule], "{written}");
        fix_first(&mut game);
        assert_eq!(game.text(BELL), bell(&meant));
        assert_eq!(game.rules(), [""; 0], "{meant}");
    }
}

#[test]
fn an_unclear_fault_is_reported_with_no_fix() {
    for (script, rule) in [
        ("objective Cull *= 2", "bad-argument"),
        ("objective Cull += 0.5", "bad-argument"),
        ("heal $level", "bad-argument"),
        ("heal lots", "bad-argument"),
        ("heal nan", "bad-argument"),
        ("heal 1,5", "bad-argument"),
        ("heal 5 10", "bad-argument"),
        ("consume now", "bad-argument"),
        ("wtflag 64 1", "bad-argument"),
        ("toggle_flag door", "bad-argument"),
        ("playerstat stamina = 1", "bad-argument"),
        ("goto nowhere", "bad-argument"),
        ("$n = 1 +", "misread-statement"),
        ("grant_item Alarm", "unknown-item"),
        ("if ($xp + 1 > 2)\nendif", "misread-statement"),
        ("if (($xp > 2)\nendif", "misread-statement"),
        ("if ($result == 1)\nendif", "unknown-variable"),
        ("teleport -10 4 -10", "teleport-in-solid"),
        ("spawn_pawn Imp -10 0 -10", "entity-in-solid"),
        ("spawn_pickup Key -10 3 -10", "entity-in-solid"),
        ("teleport 100 2 0", "teleport-without-ground"),
    ] {
        let report = Report::of(with_script(script, &[]).0.files());
        let found: Vec<_> = (report.all().iter())
            .map(|it| (it.problem.rule.name, it.problem.fix.is_some()))
            .collect();
        assert_eq!(found, [(rule, false)], "{script}");
    }
}

#[test]
fn each_statement_that_a_later_one_replaces_is_reported() {
    let spawn = "spawn_pawn Imp 0 0 0";
    for (script, lost) in [
        (format!("{spawn}\n$n = 1\n{spawn}\n{spawn}"), &[1, 3][..]),
        (format!("{spawn}\nif ($xp > 1)\n{spawn}\nendif"), &[1]),
        ("if ($xp > 1)\nmsg A\nendif\nmsg B".to_owned(), &[2]),
        (
            "msg A\nif ($xp > 1)\nmsg B\nelse\nmsg C\nendif".to_owned(),
            &[1],
        ),
    ] {
        let report = Report::of(with_script(&script, &[]).0.files());
        let lines: Vec<usize> = report.all().iter().map(|it| it.line - 3).collect();
        assert_eq!(lines, lost, "{script}");
    }
}

#[test]
fn a_flag_needs_a_setter_and_a_reader_and_the_report_follows_both() {
    let setter = other_def(
        "Imp",
        "pawn",
        "on_entity_death",
        "set_worldflag gate_open 1",
    );
    let mut game = with_script("get_worldflag gate_opn", &[&setter]);
    let mut report = Report::of(game.0.files());
    let mut rules = game.rules();
    rules.sort_unstable();
    assert_eq!(rules, ["flag-never-read", "flag-never-set"]);

    fix_first(&mut game);
    assert_eq!(game.text(BELL), bell("get_worldflag gate_open"));
    report.update(game.0.files());
    assert!(report.all().is_empty());

    let setter = game.file("Imp.ozls");
    game.edit(|edit| edit.delete(setter)).unwrap();
    report.update(game.0.files());
    assert_eq!(report.all()[0].problem.rule.name, "flag-never-set");
}

#[test]
fn a_flag_is_renamed_apart_from_a_def_and_a_message_of_its_name() {
    let setter = |flag: &str| format!("set_worldflag {flag} 1\nmsg Cull\nobjective Cull += 1");
    let pawn = other_def("Imp", "pawn", "on_entity_death", &setter("Cull"));
    let reader = |flag: &str| format!("get_worldflag {flag}\nget_worldflag taken");
    let mut game = with_script(&reader("Cull"), &[&pawn]);
    let flag = Symbol::world_flag(game.0.files(), "Cull").unwrap();
    assert_eq!(flag.target.file, game.file("Imp.ozls"));
    assert_eq!(flag.uses(game.0.files()).len(), 2);

    let before = game.texts();
    for bad in ["", "a b", "a}", "a\nstop", "\"a\"", "#a", "taken"] {
        assert!(
            game.edit(|edit| refactor::rename(edit, &flag, bad))
                .is_err()
        );
    }
    assert!(
        game.edit(|edit| refactor::delete(edit, &flag, true))
            .is_err()
    );
    assert_eq!(game.texts(), before);

    game.edit(|edit| refactor::rename(edit, &flag, "culled"))
        .unwrap();
    assert_eq!(game.text(BELL), bell(&reader("culled")));
    assert!(game.text("Imp.ozls").contains(&setter("culled")));
    assert!(Symbol::world_flag(game.0.files(), "Cull").is_none());
}

#[test]
fn each_argument_is_completed_by_its_kind() {
    let pawn = other_def(
        "Imp",
        "pawn",
        "on_entity_death",
        "set_worldflag gate_open 1",
    );
    for (script, expected) in [
        ("get_worldflag gate", &["gate_open"][..]),
        ("objective Cull ", &["=", "+=", "-="]),
        ("playerstat max_h", &["max_health"]),
        ("var hits2 = 0\nif ($xp > 1 && $hi", &["$hits2"]),
        ("var hits2 = 0\nif ($xp > 2", &[]),
        ("spawn_pawn Imp ", &[]),
    ] {
        let game = with_script(script, &[&pawn]);
        let document = game.0.files().get(game.file(BELL)).unwrap();
        let end = game.text(BELL).find(script).unwrap() + script.len();
        let offers = complete::at(game.0.files(), document, end).offers;
        let words: Vec<String> = offers.into_iter().map(|(word, _)| word).collect();
        assert_eq!(words, expected, "{script}");
    }
}

#[test]
fn the_example_of_each_opcode_has_arguments_of_the_right_kinds() {
    for (opcode, _) in scripting::opcodes() {
        let mut game = with_script("heal 1", &[]);
        let file = game.file(BELL);
        game.edit(|edit| scripting::add_example(edit, file, "on_enter", None, &opcode))
            .unwrap();
        assert!(game.text(BELL).contains(&format!("heal 1\n{opcode}")));
        let mut problems = game.0.files().get(file).unwrap().problems();
        problems.retain(|it| it.rule.name != "unbalanced-if");
        assert!(problems.is_empty(), "{problems:?}");
    }
}

#[test]
fn places_are_read_and_written_with_y_up_and_nothing_else_changes() {
    let mut random = fastrand::Rng::with_seed(16);
    for round in 0..40 {
        let ending = ["\n", "\r\n"][round % 2];
        let file_with = |numbers: &str, added: &str| {
            let script =
                format!("\t# caf\u{e9}\n\t \n\tspawn_pickup  Key {numbers} 0{added}\n\theal 1");
            format!("\u{FEFF}{}", bell(&script).trim_end().replace('\n', ending))
        };
        let mut game = Game::with(&[&format!(
            "+Game/Saga/{BELL}: {}",
            file_with("1.50\t2 -3", "")
        )]);
        let def = game.file(BELL);
        let place = ScriptPlace::in_action(game.0.files(), def, "on_enter").remove(0);
        assert_eq!(place.position, vec3(1.5, -3.0, 2.0));

        let [north, up] = [0; 2].map(|_| random.i16(-400..400) as f32 / 4.0);
        let position = vec3(1.5, north, up);
        let new = NewPlace {
            def,
            action: "on_enter".to_owned(),
            kind: PlaceKind::Npc,
            after_line: Some(2),
        };
        let world = game.file("Crypt/World");
        game.edit(|edit| place.id.move_to(edit, position)).unwrap();
        game.edit(|edit| new.add(edit, world, position)).unwrap();
        let added = format!("\n\tspawn_pawn Imp 1.5 {up} {north}");
        assert_eq!(
            game.text(BELL),
            file_with(&format!("1.50\t{up} {north}"), &added)
        );
        assert!(game.edit(|edit| place.id.move_to(edit, Vec3::NAN)).is_err());
    }
}

#[test]
fn a_world_shows_the_places_of_its_lines_its_objectives_and_what_they_spawn() {
    let key = other_def("Key", "pickup", "on_pickup_collect", "teleport 1 2 3");
    let unplaced = other_def("Orb", "pickup", "on_pickup_collect", "teleport 4 5 6");
    let objective = "Cull.ozls: }\n} -> }\nactions { on_complete { spawn_pawn Imp 7 0 8 } }\n}";
    let game = with_script("spawn_pickup Key 0 1 0", &[&key, &unplaced, objective]);
    let files = game.0.files();
    let mut found: Vec<_> = (scripting::runners(files, game.file("Crypt/World")).iter())
        .map(|it| (files.get(it.def).unwrap().title(), it.lines.len()))
        .collect();
    found.sort();
    assert_eq!(found, [("Bell", 1), ("Cull", 0), ("Key", 0)]);
    assert_eq!(scripting::world_running(files, game.file("Orb")), None);
}

#[test]
fn a_line_without_a_def_gets_one_that_the_game_finds_by_its_name() {
    let lines = "Yard/World: playerstart 0 0 0 -> playerstart 0 0 0\npickup Key 1 1 0\n\
                 zone ladder 5 0 0 6 1 4\nzone ladder 8 0 0 9 1 4";
    for (line, path, header) in [
        (1, "Key.ozls", "\"Key\" : pickup"),
        (
            3,
            "Worlds/Yard/Yard_zone_ladder_1.ozls",
            "\"zone_ladder_1\" : skyzone",
        ),
        (4, "Pawn/Pawns/Imp.ozls", "\"Imp\" : pawn"),
    ] {
        let mut game = Game::with(&[lines]);
        let rules = game.rules();
        let world = game.file("Yard/World");
        let id = game
            .0
            .files()
            .get(world)
            .unwrap()
            .world()
            .unwrap()
            .entries()[line]
            .id;
        let binding = |game: &Game| Binding::of(game.0.files(), Target::item(world, id)).unwrap();

        let unbound = binding(&game);
        assert_eq!(unbound.def, None);
        game.edit(|edit| unbound.create_def(edit)).unwrap();
        assert_eq!(binding(&game).def, Some(game.file(path)));
        assert!(game.text(path).contains(header));
        assert_eq!(game.rules(), rules);
    }
}

#[test]
fn any_typed_script_is_checked_and_fixed_within_its_own_text() {
    let words = "if ( ) $ $x \"a b\" = += , 1 -2.5 é // # && { } \n \n \n teleport objective Cull var \
                 set_fog else endif grant_item msg get_worldflag goto";
    let words: Vec<&str> = words.split(' ').collect();
    let game = with_script("heal 1", &[]);
    let files = game.0.files();
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..1500 {
        let mut text = String::new();
        for _ in 0..random.usize(..9) {
            text += words[random.usize(..words.len())];
            text += ["", " ", " "][random.usize(..3)];
        }
        let Some(script) = TypedScript::new(files, game.file(BELL), "on_enter", &text) else {
            continue;
        };
        for problem in script.problems(files) {
            assert!(text.get(problem.span.clone()).is_some(), "{text:?}");
            let fixed = problem.fix.and_then(|fix| script.fixed(&fix));
            assert!(
                fixed.is_none_or(|it| it != text && !it.contains("entity")),
                "{text:?}"
            );
        }
        let caret = random.usize(..=text.len());
        assert!(script.completions(files, caret).span.end <= text.len());
        if script.guide(caret).is_some() {
            assert!(script.with_argument(files, caret, 0, "a}\nstop").is_err());
        }
    }
}
