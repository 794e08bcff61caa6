//! Events, scripts, objectives and portals, as a player meets them.

use glam::{Vec2, Vec3};
use ozforge_core::play::{Input, Play};
use ozforge_core::text::Splice;
use ozforge_core::walk::Controls;

use crate::Game;

const ALARM: &str = "// Yard and Imp\nmsg \"Imp in the Yard\"\nspawn_pawn Imp 1 2 3\nobjective Cull += 1\nchange_world Yard";

pub(crate) struct Run {
    pub game: Game,
    pub play: Play,
}

impl Run {
    /// In Gate, whose trigger spans X 10 to 14 and runs `script`, and whose portal starts at X 20.
    pub fn new(script: &str, changes: &[&str]) -> Self {
        let floors = ["Gate", "Yard"].map(|it| {
            format!("Worlds/{it}: playerstart -> add box 0 0 -0.5 90 1 90 0\nplayerstart")
        });
        let script = format!("Alarm: {ALARM} -> {script}");
        let game = Game::with(&[&[&*floors[0], &floors[1], &script], changes].concat());
        let play = Play::start(game.0.files(), game.file("Worlds/Gate"), None).unwrap();
        Self { game, play }
    }

    /// Along X, an eighth of a unit a step.
    pub fn walk(mut self, distance: f32) -> Self {
        self.steps((distance.abs() * 8.0) as usize, 7.5_f32.copysign(distance));
        self
    }

    pub fn steps(&mut self, count: usize, speed: f32) {
        let controls = Controls {
            velocity: Vec2::X * speed,
            ..Controls::default()
        };
        for _ in 0..count {
            self.play.step(
                self.game.0.files(),
                Input {
                    controls,
                    crouches: false,
                },
            );
        }
    }

    pub fn events(&self, prefixes: &[&str]) -> Vec<String> {
        let events = self
            .play
            .log
            .iter()
            .map(|it| format!("{} {}", it.topic, it.subject));
        events
            .filter(|it| prefixes.iter().any(|prefix| it.starts_with(prefix)))
            .collect()
    }

    pub fn messages(&self) -> Vec<&str> {
        self.play.messages().collect()
    }

    pub fn world(&self) -> &str {
        self.game
            .0
            .files()
            .get(self.play.visit.file)
            .unwrap()
            .title()
    }
}

#[test]
fn scripts_follow_the_engines_rules() {
    let when = |setup: &str, condition: &str| {
        format!("{setup}\nif {condition}\nmsg \"yes\"\nelse\nmsg \"no\"\nendif")
    };
    for (script, message) in [
        ("msg \"first\"\nmsg \"last\"".to_owned(), "last"),
        ("msg \"before\"\nstop\nmsg \"after\"".to_owned(), "before"),
        (
            "goto past\nmsg \"skipped\"\nstop\npast:\nmsg \"jumped\"".to_owned(),
            "jumped",
        ),
        (when("var a = 7\n$a /= 2", "$a == 3"), "yes"),
        (when("var a = 7.0\n$a /= 2", "$a == 3.5"), "yes"),
        (when("var a = 1", "$a"), "no"),
        (when("var a = 1", "$a == 1 || $a == 2 && $a == 3"), "yes"),
        (when("var a = 1", "($a == 1 || $a == 2) && $a == 3"), "no"),
        (
            when("wtflag 3 1\ntoggle_flag 3\nrtflag 3", "$result == 0"),
            "yes",
        ),
        (
            when("set_worldflag open 4\nget_worldflag open", "$result >= 4"),
            "yes",
        ),
        (when("playerstat mana += 30", "$mana == 30"), "yes"),
    ] {
        assert_eq!(
            Run::new(&script, &[]).walk(12.0).messages(),
            [message],
            "{script}"
        );
    }
}

#[test]
fn the_log_has_each_line_that_ran_and_where_it_stands() {
    let run = Run::new(
        "play_sound \"bell.wav\"\nif 1 == 2\nheal 1\nendif\ndamage 30",
        &[],
    )
    .walk(12.0);
    let entered = run
        .play
        .log
        .iter()
        .find(|it| it.topic == "trigger.enter")
        .unwrap();
    let text = run.game.text("Alarm");
    let lines: Vec<_> = entered
        .lines
        .iter()
        .map(|line| &text[line.span.clone()])
        .collect();
    assert_eq!(lines, ["play_sound \"bell.wav\"", "if 1 == 2", "damage 30"]);
    assert!(
        run.events(&["player"])
            .contains(&"player.hurt Player".to_owned())
    );
}

#[test]
fn a_trigger_tests_the_eye_fires_once_if_told_and_is_left_before_the_next_is_entered() {
    let lines = "trigger Next 14.1 -3 0 17 3 6\ntrigger Low 2 -3 0 6 3 1.9\ntrigger Alarm";
    let run = Run::new(
        "heal 1",
        &[&format!("Worlds/Gate: trigger Alarm -> {lines}")],
    );
    let there_and_back = run.walk(15.0).walk(-2.0).walk(2.0);
    let expected = [
        "enter Alarm",
        "exit Alarm",
        "enter Next",
        "exit Next",
        "exit Alarm",
        "enter Next",
    ];
    assert_eq!(
        there_and_back.events(&["trigger"]),
        expected.map(|it| format!("trigger.{it}"))
    );
}

#[test]
fn kills_and_pickups_count_only_toward_objectives_that_name_them() {
    let mut run = Run::new(
        "heal 1",
        &["Worlds/Gate: npc Imp 6 5 -> npc Rat 0 -20 0\nnpc Imp -20 0"],
    );
    let progress = [
        Vec3::NEG_Y,
        Vec3::NEG_X,
        Vec3::NEG_X,
        Vec3::new(1.0, 1.0, 0.0),
    ]
    .map(|direction| {
        run.play.shoot(run.game.0.files(), direction);
        run.play.objectives[0].progress
    });
    assert_eq!(progress, [0, 1, 1, 2]);
    assert_eq!(
        run.events(&["objective.complete"]),
        ["objective.complete Cull"]
    );

    let coins = "Worlds/Gate: trigger -> pickup Coin 3 0 0\npickup Key 6 0 0\ntrigger";
    let run = Run::new(
        "heal 1",
        &["Cull: kill -> collect", "Cull: Imp -> Coin", coins],
    )
    .walk(8.0)
    .walk(-8.0);
    assert_eq!(
        run.events(&["pickup"]),
        ["pickup.collect Coin", "pickup.collect Key"]
    );
    assert_eq!(run.play.objectives[0].progress, 1);
}

#[test]
fn a_portal_finishes_the_mission_and_a_two_way_one_leads_back() {
    let run = Run::new("heal 1", &["Worlds/Gate: 1 1 2 0 -> 1 1 2 1"]).walk(19.25);
    assert_eq!(
        (run.world(), run.play.body.feet),
        ("Yard", Vec3::new(1.0, 1.0, 0.0))
    );
    assert_eq!(
        run.events(&["mission"]),
        ["mission.start Gate", "mission.complete Gate",]
    );
    let mut away = run.walk(-10.0);
    away.steps(180, 0.0);
    assert_eq!(away.walk(10.0).world(), "Gate");
    assert_eq!(
        Run::new("heal 1", &[])
            .walk(19.25)
            .walk(-10.0)
            .walk(10.0)
            .world(),
        "Yard"
    );
}

#[test]
fn an_edit_shows_in_the_play_and_the_play_changes_no_file() {
    let mut run = Run::new(ALARM, &[]).walk(2.0);
    let file = run.game.file("Worlds/Gate");
    run.game
        .edit(|edit| edit.splice(file, vec![Splice::replace(0..0, "add box 6 0 4 2 8 8 0\n")]))
        .unwrap();
    let mut run = run.walk(10.0);
    assert_eq!(run.play.body.feet.x, 4.25);
    run.game.0.undo().unwrap();
    let run = run.walk(6.5);
    assert_eq!(run.world(), "Yard");
    assert_eq!(run.game.0.files().unsaved().len(), 0);
}

#[test]
fn a_script_that_loops_is_cut_off_after_fifty_steps() {
    let run = Run::new("goto on_enter", &[]).walk(12.0);
    assert_eq!(
        run.messages(),
        ["`Alarm` was cut off after 50 steps; does it loop?"]
    );
    assert_eq!(run.play.log.iter().map(|it| it.lines.len()).max(), Some(50));
}

#[test]
fn a_play_that_cannot_go_on_says_why() {
    let bounce =
        ["Worlds/Yard: portal Crypt 20 -2 0 22 2 6 1 1 2 -> portal Gate -2 -2 0 2 2 6 21 0 2"];
    for (changes, reason) in [
        (
            &bounce[..],
            "bounced back and forth between `Yard` and `Gate`",
        ),
        (
            &["Worlds/Yard: 0 0 -0.5 90 -> 80 0 -0.5 9"],
            "falls out of `Yard`",
        ),
        (
            &["Worlds/Yard: playerstart -> add box 1 1 4 4 8 4 0\nplayerstart"],
            "inside a solid, at 1 1 2 in `Yard`",
        ),
        (
            &["Worlds/Gate: portal Yard -> portal Nowhere"],
            "no world `Nowhere`",
        ),
    ] {
        let mut run = Run::new("heal 1", changes).walk(19.25);
        run.steps(1200, 0.0);
        assert!(
            run.play
                .ending
                .as_ref()
                .is_some_and(|it| it.contains(reason)),
            "{:?}",
            run.play.ending
        );
    }
}
