//! Each recipe, written into a small game and then played.

use glam::{Vec2, Vec3, vec2, vec3};
use ozforge_core::ozone::collision;
use ozforge_core::play::{Input, Play};
use ozforge_core::story::recipes::{Area, Beat, Gateway, Grounds, Lock, Recipe, fights};
use ozforge_core::walk::Controls;
use ozforge_core::{FileId, Refusal};
use proptest::prelude::*;

use crate::Game;

/// A floor whose top is at 0, split at X 9.5 to 10.5 by a wall 7 high with a gap from Y -2 to 2.
const BRUSHES: &str =
    "add box 0 0 -0.5 60 1 60 0\nadd box 10 16 3.5 1 7 28 0\nadd box 10 -16 3.5 1 7 28 0\n";

/// The world Crypt, whose player starts at the origin and whose two Imps stand at X 5 and 6, Y 5.
pub(crate) fn crypt(changes: &[&str]) -> Game {
    let floor = format!("Worlds/Crypt: playerstart -> {BRUSHES}playerstart");
    let harmless = "Imp.cfg: speed=2 -> speed=0\ndamage=0";
    Game::with(&[&[&*floor, harmless], changes].concat())
}

fn world(game: &Game) -> FileId {
    game.file("Worlds/Crypt")
}

fn grounds(game: &Game) -> Grounds {
    Grounds::of(game.0.files(), world(game)).unwrap()
}

/// From X 3 to 7 and from Y -2 to 2.
pub(crate) fn area(game: &Game) -> Area {
    grounds(game)
        .area(vec3(3.0, -2.0, 0.0), vec2(7.0, 2.0))
        .unwrap()
}

pub(crate) fn doorway(game: &Game) -> Box<Gateway> {
    let grounds = grounds(game);
    let gateway = grounds.gate_at(vec3(10.0, 0.5, 0.0)).unwrap();
    grounds.facing_the_player(gateway).into()
}

pub(crate) fn add(game: &mut Game, name: &str, message: &str, beat: Beat) -> Result<(), Refusal> {
    let recipe = Recipe {
        name: name.to_owned(),
        message: message.to_owned(),
        beat,
    };
    let file = world(game);
    game.edit(|edit| recipe.apply(edit, file))
}

pub(crate) fn ambush(game: &Game) -> Beat {
    Beat::Ambush {
        area: area(game),
        enemy: "Imp".to_owned(),
        spots: vec![
            vec3(-5.0, 8.0, 0.0),
            vec3(-6.0, 9.0, 0.0),
            vec3(-7.0, 3.0, 0.0),
        ],
    }
}

pub(crate) struct Walker<'a> {
    game: &'a Game,
    pub play: Play,
}

impl<'a> Walker<'a> {
    pub fn new(game: &'a Game, eye: Option<Vec3>) -> Self {
        let play = Play::start(game.0.files(), world(game), eye).unwrap();
        Self { game, play }
    }

    /// Heads straight for the point, for at most 5 seconds. Returns whether the player got there.
    pub fn go(&mut self, x: f32, y: f32) -> bool {
        for _ in 0..300 {
            let way = vec2(x, y) - self.play.body.feet.truncate();
            let input = Input {
                controls: Controls {
                    velocity: way.normalize_or(Vec2::ZERO) * 7.5,
                    ..Controls::default()
                },
                crouches: false,
            };
            self.play.step(self.game.0.files(), input);
            if way.length() < 0.2 {
                return true;
            }
        }
        false
    }

    fn times_said(&self, text: &str) -> usize {
        let lines = self.play.log.iter().flat_map(|it| &it.lines);
        lines
            .filter(|it| it.text == format!("msg \"{text}\""))
            .count()
    }

    fn defeat(&mut self, index: usize) {
        let body = self.play.body;
        self.play.body.feet = self.play.visit.npcs[index].body.feet + vec3(-0.3, 0.0, 3.0);
        self.play.shoot(self.game.0.files(), -Vec3::Z);
        self.play.body = body;
    }
}

#[test]
fn a_message_shows_once_or_every_time() {
    for (is_once, times) in [(true, 1), (false, 2)] {
        let mut game = crypt(&[]);
        let area = area(&game);
        add(
            &mut game,
            "Hint",
            "Mind the gap.",
            Beat::Message { area, is_once },
        )
        .unwrap();
        assert_eq!(game.rules(), [""; 0]);

        let mut walker = Walker::new(&game, None);
        assert!(walker.go(5.0, 0.0) && walker.go(0.0, 0.0) && walker.go(5.0, 0.0));
        assert_eq!(walker.times_said("Mind the gap."), times);
    }
}

#[test]
fn a_recipe_adds_a_named_group_and_is_undone_in_one_step() {
    let mut game = crypt(&[]);
    let before = game.texts();
    let area = area(&game);
    let beat = Beat::Message {
        area,
        is_once: true,
    };
    add(&mut game, "Trigger_Old_Well", "Hello", beat).unwrap();

    // The top is over the eye of a jumping player, 2 + 2.25. The cube's top is at -0.6 + 0.5.
    let added = "# @group Old Well\ntrigger Trigger_Old_Well 3 -2 -0.6 7 2 5 once\n# @end\n";
    let old = &before["Worlds/Crypt/World.ozone"];
    assert_eq!(game.text("Worlds/Crypt"), format!("{old}{added}"));
    assert_eq!(
        game.text("Game/Saga/Triggers/Trigger_Old_Well.ozls"),
        "entity \"Trigger_Old_Well\" : trigger {\n    actions {\n        on_enter {\n            msg \"Hello\"\n        }\n    }\n}\n"
    );
    game.0.undo().unwrap();
    assert_eq!(game.texts(), before);
}

#[test]
fn every_enemy_of_an_ambush_appears_where_it_was_put_and_only_once() {
    let mut game = crypt(&[]);
    let beat = ambush(&game);
    add(&mut game, "Trap", "Behind you!", beat).unwrap();
    assert_eq!(game.rules(), [""; 0]);
    assert!(game.text("Trap.ozls").contains("spawn_pawn Imp -5 0 8\n"));

    let mut walker = Walker::new(&game, None);
    assert!(walker.go(5.0, 0.0) && walker.go(0.0, 0.0) && walker.go(5.0, 0.0));
    let homes: Vec<_> = walker.play.visit.npcs[2..]
        .iter()
        .map(|it| it.home.to_array())
        .collect();
    assert_eq!(
        homes,
        [[-5.0, 8.0, 0.0], [-6.0, 9.0, 0.0], [-7.0, 3.0, 0.0]]
    );
    assert_eq!(walker.times_said("Behind you!"), 1);
}

#[test]
fn reaching_the_place_completes_its_objective() {
    let mut game = crypt(&[]);
    let area = area(&game);
    add(
        &mut game,
        "FindAltar",
        "The altar.",
        Beat::Destination { area },
    )
    .unwrap();
    assert_eq!(game.rules(), [""; 0]);
    assert!(
        game.text("Depths/Crypt.ozls")
            .contains("objectives = Cull,FindAltar\n")
    );

    let mut walker = Walker::new(&game, None);
    assert!(!walker.play.objectives[1].is_complete());
    assert!(walker.go(5.0, 0.0));
    assert!(walker.play.objectives[1].is_complete());
    assert_eq!(walker.times_said("The altar."), 1);
}

#[test]
fn a_reach_objective_that_no_script_advances_is_a_problem() {
    let stray = "+Game/Saga/Far.ozls: entity \"Far\" : objective {\nstats {\ntype = reach\n}\n}\n";
    let game = crypt(&[stray, "Crypt.ozls: = Cull -> = Cull,Far"]);
    assert_eq!(game.rules(), ["objective-type"]);
}

#[test]
fn a_secret_brings_its_reward_for_good() {
    let mut game = crypt(&[]);
    let beat = Beat::Secret {
        area: area(&game),
        reward: "Coin".to_owned(),
        spot: vec3(0.0, -6.0, 0.0),
    };
    add(&mut game, "Cache", "", beat).unwrap();
    assert_eq!(game.rules(), [""; 0]);

    let mut walker = Walker::new(&game, None);
    assert!(walker.go(0.0, -6.0) && walker.play.visit.taken.is_empty());
    assert!(walker.go(5.0, 0.0) && walker.go(0.0, -6.0));
    assert_eq!(
        Vec::from_iter(walker.play.visit.taken.values()),
        [&u64::MAX]
    );
}

fn gate(game: &mut Game, lock: Lock) {
    let gateway = doorway(game);
    add(game, "Trigger_Vault", "Shut.", Beat::Gate { gateway, lock }).unwrap();
    assert_eq!(game.rules(), [""; 0]);
}

#[test]
fn a_gate_lets_the_player_on_only_with_its_key() {
    let mut game = crypt(&[]);
    gate(&mut game, Lock::Key(vec3(-4.0, -4.0, 0.0)));
    assert!(
        game.text("Worlds/Crypt")
            .contains("add box 10 0 3.5 0.5 7 4 0\n")
    );

    let mut walker = Walker::new(&game, None);
    assert!(!walker.go(16.0, 0.0));
    assert_eq!(walker.times_said("Shut."), 1);
    assert!(walker.go(-4.0, -4.0));
    assert_eq!(walker.times_said("You have found a key."), 1);
    assert!(walker.go(0.0, 0.0) && walker.go(16.0, 0.0));
    assert!(walker.go(0.0, 0.0) && walker.go(16.0, 0.0));

    let key = game.0.files().load(game.file("gate_key.obj")).unwrap();
    assert!(key.model().is_some_and(|model| !model.meshes.is_empty()));
}

#[test]
fn nobody_is_shut_in_behind_a_gate() {
    let mut game = crypt(&[]);
    gate(&mut game, Lock::Key(vec3(-4.0, -4.0, 0.0)));
    assert!(Walker::new(&game, Some(vec3(16.0, 0.0, 2.0))).go(0.0, 0.0));
}

#[test]
fn a_gate_waits_for_the_placed_enemies_and_those_of_an_ambush() {
    let mut game = crypt(&[]);
    let beat = ambush(&game);
    add(&mut game, "Trap", "", beat).unwrap();
    let (lock, words) = fights(game.0.files(), world(&game)).remove(0);
    assert_eq!(words, "Defeating every Imp (5)");
    gate(&mut game, lock);

    let mut walker = Walker::new(&game, None);
    for index in 0..5 {
        assert!(!walker.go(16.0, 0.0) && walker.go(0.0, 0.0));
        walker.defeat(index);
    }
    assert!(walker.go(16.0, 0.0));
}

#[test]
fn a_gate_opens_with_an_objective_whose_own_script_still_runs() {
    let own = "Cull.ozls: }\n} -> }\nactions {\non_complete { msg \"Done\" }\n}\n}";
    let mut game = crypt(&[own]);
    gate(&mut game, Lock::Objective("Cull".to_owned()));

    let mut walker = Walker::new(&game, None);
    walker.defeat(0);
    assert!(!walker.go(16.0, 0.0) && walker.go(0.0, 0.0));
    walker.defeat(1);
    assert!(walker.go(16.0, 0.0));
    assert_eq!(walker.times_said("Done"), 1);
}

#[test]
fn a_gates_flag_is_new_to_the_whole_project() {
    let mut game = crypt(&["Alarm.ozls: objective -> say Vault_Open\nobjective"]);
    gate(&mut game, Lock::Key(vec3(-4.0, -4.0, 0.0)));
    assert!(
        game.text("Vault_Key.ozls")
            .contains("set_worldflag Vault_Open_2 1\n")
    );
}

#[test]
fn a_wall_that_is_there_can_be_the_gate() {
    let mut game = crypt(&["Worlds/Crypt: playerstart -> add box 10 0 3.5 1 7 4 0\nplayerstart"]);
    // It is clicked from behind.
    let gateway = grounds(&game).gate_through(vec3(10.5, -8.0, 0.0), Vec3::X);
    let gateway = Box::new(grounds(&game).facing_the_player(gateway.unwrap()));
    assert!(!gateway.is_new && !gateway.has_way_round);
    let lock = Lock::Key(vec3(0.0, -8.0, 0.0));
    add(&mut game, "Wall", "Shut.", Beat::Gate { gateway, lock }).unwrap();

    assert!(!Walker::new(&game, Some(vec3(4.0, -8.0, 2.0))).go(16.0, -8.0));
    let mut walker = Walker::new(&game, None);
    assert!(walker.go(0.0, -8.0) && walker.go(16.0, -8.0));
}

#[test]
fn a_dragged_gate_meets_the_walls_and_one_in_the_open_has_a_way_round() {
    let game = crypt(&[]);
    let grounds = grounds(&game);
    let dragged = grounds
        .gate_across(vec3(10.0, -3.0, 0.0), vec2(10.4, 1.0))
        .unwrap();
    assert_eq!([dragged.barrier.min.y, dragged.barrier.max.y], [-2.0, 2.0]);

    let loose = grounds
        .gate_across(vec3(-8.0, -3.0, 0.0), vec2(-8.0, 3.0))
        .unwrap();
    let loose = grounds.facing_the_player(loose);
    assert!(loose.has_way_round && loose.near.eye.x > loose.far.eye.x);

    let at_the_edge = grounds.gate_across(vec3(-29.0, -3.0, 0.0), vec2(-29.0, 3.0));
    assert!(at_the_edge.unwrap_err().0.contains("clear floor"));
}

#[test]
fn bad_answers_are_refused_and_change_nothing() {
    let mut game = crypt(&[]);
    let before = game.texts();
    let area = area(&game);
    let message = Beat::Message {
        area,
        is_once: true,
    };
    for (name, text, beat, reason) in [
        ("Alarm", "Hi", message.clone(), "already defined"),
        ("Two words", "Hi", message.clone(), "space"),
        ("../Out", "Hi", message.clone(), ""),
        ("Hint", " ", message.clone(), "write the message"),
        ("Hint", "a } b", message.clone(), "brace"),
        ("Hint", "a\ndamage 99", message, "one line"),
        (&*"x".repeat(32), "", Beat::Destination { area }, "31 bytes"),
    ] {
        let refusal = add(&mut game, name, text, beat).unwrap_err();
        assert!(refusal.0.contains(reason), "{refusal:?}");
        assert_eq!(game.texts(), before);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: proptest::test_runner::RngSeed::Fixed(16),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_triggers_cube_stays_under_the_floor(corners in prop::array::uniform4(-30..=30)) {
        let [x, y, other_x, other_y] = corners.map(|it: i32| it as f32);
        let mut game = crypt(&[]);
        let area = grounds(&game).area(vec3(x, y, 0.0), vec2(other_x, other_y)).unwrap();
        add(&mut game, "Hint", "Hi", Beat::Message { area, is_once: false }).unwrap();

        let solids = collision::solids(game.0.files().get(world(&game)).unwrap().world().unwrap());
        let cube = solids[3];
        prop_assert!(cube.max.z < 0.0);
        let is_under_the_slab = cube.min.abs().max(cube.max.abs()).truncate().max_element() <= 30.0;
        prop_assert!(is_under_the_slab || area.shows_cube);
    }

    #[test]
    fn no_typed_text_breaks_out_of_its_line(name in "[A-Za-z_/:\"{} #é.]{1,6}", text in "[a-z\"{}#/ \n\té]{1,8}") {
        let mut game = crypt(&[]);
        let before = game.texts();
        let area = area(&game);
        if add(&mut game, &name, &text, Beat::Message { area, is_once: true }).is_ok() {
            prop_assert_eq!(game.rules(), [""; 0]);
            let mut walker = Walker::new(&game, None);
            walker.go(5.0, 0.0);
            prop_assert_eq!(Vec::from_iter(walker.play.messages()), [text.trim()]);
        } else {
            prop_assert_eq!(game.texts(), before);
        }
    }
}
