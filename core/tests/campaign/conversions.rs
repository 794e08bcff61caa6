//! What never runs in this engine, and the fixes that convert it.

use glam::vec3;
use ozforge_core::check::Report;
use ozforge_core::play::Play;

use crate::Game;
use crate::playing::Run;
use crate::recipes::{Walker, crypt};

const START: &str = "}\n} -> }\nactions {\n    on_start {\n        msg \"Welcome\"\n    }\n}\n}";

fn messages_on_loading(game: &Game, world: &str) -> Vec<String> {
    let play = Play::start(game.0.files(), game.file(world), None).unwrap();
    let loads = play.log.iter().filter(|it| it.topic == "world.load");
    loads
        .flat_map(|it| &it.lines)
        .map(|it| it.text.clone())
        .collect()
}

#[test]
fn on_start_is_a_problem_only_after_a_portal_and_becomes_on_world_load() {
    let mut game = Game::with(&[
        &format!("Gate.ozls: {START}"),
        &format!("Yard.ozls: {START}"),
    ]);
    assert_eq!(game.rules(), ["start-after-portal"]);

    let mut expected = game.texts();
    let yard = expected
        .get_mut("Game/Saga/Missions/Keep/Yard.ozls")
        .unwrap();
    *yard = yard.replace("on_start", "on_world_load");
    game.fix_all("start-after-portal");
    assert_eq!(game.texts(), expected);
}

#[test]
fn on_start_joins_an_on_world_load_that_is_there() {
    let own = "Yard.ozls: actions { -> actions {\non_world_load { heal 5 }";
    let mut game = Game::with(&[&format!("Yard.ozls: {START}"), own]);
    game.fix_all("start-after-portal");
    assert_eq!(game.rules(), [""; 0]);
    assert_eq!(
        messages_on_loading(&game, "Worlds/Yard"),
        ["msg \"Welcome\"", "heal 5"]
    );
}

#[test]
fn a_mission_that_is_not_named_like_its_world_gets_a_def_that_is() {
    let mut game = Game::with(&[
        &format!("Crypt.ozls: {START}"),
        "Crypt.ozls: \"Crypt\" -> \"Finale\"",
        "Depths.ozls: = Crypt -> = Finale",
        "Yard.ozls: next = Crypt -> next = Finale",
    ]);
    game.edit(|edit| {
        let old = edit
            .find("GameData/Game/Saga/Missions/Depths/Crypt.ozls")
            .unwrap();
        let new = ozforge_core::FilePath::new("GameData/Game/Saga/Missions/Depths/Finale.ozls")?;
        edit.move_file(old, new)
    })
    .unwrap();
    game.fix_all("start-after-portal");
    assert_eq!(game.rules(), [""; 0]);
    assert_eq!(
        messages_on_loading(&game, "Worlds/Crypt"),
        ["msg \"Welcome\""]
    );
}

fn event(script: &str) -> String {
    format!(
        "+Game/Saga/Events/Boom.ozls: entity \"Boom\" : event {{\nactions {{\non_emit {{\n{script}\n}}\n}}\n}}\n"
    )
}

#[test]
fn an_emitted_event_becomes_its_own_statements_and_goes_with_its_last_use() {
    let script = "emit_event \"Boom\"\nmsg \"Ouch\"\nemit_event Boom 3";
    let mut run = Run::new(script, &[&event("damage 10\ndamage 5")]);
    let emits = run
        .game
        .rules()
        .into_iter()
        .filter(|it| *it == "emit-runs-nothing");
    assert_eq!(emits.count(), 2);

    run.game.fix_all("emit-runs-nothing");
    assert_eq!(
        run.game
            .rules()
            .into_iter()
            .filter(|it| it.contains("runs"))
            .count(),
        0
    );
    assert!(!run.game.texts().contains_key("Game/Saga/Events/Boom.ozls"));
    assert_eq!(run.walk(12.0).play.health(), 70.0);
}

#[test]
fn an_event_that_would_stop_its_caller_is_not_inlined() {
    for changes in [vec![event("stop")], Vec::new()] {
        let changes: Vec<&str> = changes.iter().map(String::as_str).collect();
        let game = Run::new("emit_event Boom", &changes).game;
        let report = Report::of(game.0.files());
        let mut problems = report.all().iter().map(|it| &it.problem);
        let emit = problems
            .find(|it| it.rule.name == "emit-runs-nothing")
            .unwrap();
        assert!(emit.fix.is_none() && emit.message.contains("Boom"));
    }
}

#[test]
fn a_locked_door_becomes_a_gate_that_its_key_opens() {
    let pass = "+Tex/Global/Items/Pass.ozls: entity \"Pass\" : pickup {\n}\n";
    let lines =
        "Worlds/Crypt: npc -> door d.glb 10 0 0 90 0 key=Pass locked=1\npickup Pass -4 -4 0.5\nnpc";
    let mut game = crypt(&[pass, lines]);
    assert!(game.rules().contains(&"door-lock-ignored"));
    assert!(Walker::new(&game, None).go(16.0, 0.0));

    game.fix_all("door-lock-ignored");
    assert!(!game.rules().contains(&"door-lock-ignored"));
    assert!(
        game.text("Worlds/Crypt")
            .contains("door d.glb 10 0 0 90 0\n")
    );
    let mut walker = Walker::new(&game, None);
    assert!(!walker.go(16.0, 0.0));
    assert!(walker.go(-4.0, -4.0) && walker.go(0.0, 0.0) && walker.go(16.0, 0.0));
}

#[test]
fn a_locked_door_without_a_key_gets_one_and_an_unlocked_door_is_left_alone() {
    let unlocked = crypt(&["Worlds/Crypt: npc -> door d.glb 10 0 0 90 0 locked=0\nnpc"]);
    assert!(!unlocked.rules().contains(&"door-lock-ignored"));

    let mut game = crypt(&["Worlds/Crypt: npc -> door d.glb 10 0 0 90 0 locked=1\nnpc"]);
    game.fix_all("door-lock-ignored");
    // The key lies 3 before the barrier's face, which is at X 9.75.
    assert!(game.text("Worlds/Crypt").contains("_Key 6.75 0 0.5 0\n"));
    assert!(Walker::new(&game, Some(vec3(0.0, 0.0, 2.0))).go(16.0, 0.0));
}
