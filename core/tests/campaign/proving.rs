//! Proofs of missions whose way on depends on flags, fights and teleports.

use ozforge_core::job::Progress;
use ozforge_core::play::Play;
use ozforge_core::play::proof::{self, FlawKind, Proof, Walk};
use proptest::prelude::*;

use crate::traps::{floor, solid, walls};
use crate::{Game, def};

/// Lets the player through the wall, to X 15, once `key` is set.
const DOOR: &str = "get_worldflag key\nif ($result == 1)\nteleport 15 2 0\nendif";
const DOOR_LINE: &str = "trigger Door 8 -1 -1 10 1 6\n";
const KEY: &str = "set_worldflag key 1";

/// A hall from X -4 to 24 and Y -6 to 6. The player starts at the origin, and the portal is at X 20.
struct Hall {
    lines: String,
    changes: Vec<String>,
    objectives: String,
}

impl Hall {
    fn open(lines: &str) -> Self {
        Self {
            lines: format!("{lines}{}{}", walls(), floor()),
            changes: Vec::new(),
            objectives: String::new(),
        }
    }

    /// With a wall across it from X 10 to 11.
    fn divided(lines: &str) -> Self {
        Self::open(&(lines.to_owned() + &solid([10.0, -6.0, 0.0], [11.0, 6.0, 20.0])))
    }

    fn with(mut self, name: &str, def_type: &str, stats: &str, actions: &[(&str, &str)]) -> Self {
        let action = |(name, script): &(&str, &str)| format!("{name} {{\n{script}\n}}\n");
        let actions: String = actions.iter().map(action).collect();
        let text = def(name, def_type, stats, &format!("actions {{\n{actions}}}\n"));
        self.changes.push(format!("+Game/Saga/{name}.ozls: {text}"));
        self
    }

    fn trigger(self, name: &str, script: &str) -> Self {
        self.with(name, "trigger", "", &[("on_enter", script)])
    }

    fn key(self) -> Self {
        self.with("Key", "pickup", "", &[("on_pickup_collect", KEY)])
    }

    fn objective(mut self, stats: &str, on_complete: &str) -> Self {
        self.objectives = "objectives = Task".to_owned();
        self.with("Task", "objective", stats, &[("on_complete", on_complete)])
    }

    /// The hall's own lines begin on line 2.
    fn game(&self) -> Game {
        let placed = "npc Imp 5 5 0\nnpc Imp 6 5 0\ntrigger Alarm 10 -3 0 14 3 6 once\n";
        let lines = format!("Worlds/Gate: {placed} -> {}", self.lines);
        let objectives = format!("Gate.ozls: objectives = Cull -> {}", self.objectives);
        let floor = "Worlds/Yard: playerstart -> add box 0 0 -0.5 6 1 6 0\nplayerstart";
        let mut changes = vec![lines.as_str(), &objectives, floor];
        changes.extend(self.changes.iter().map(String::as_str));
        Game::with(&changes)
    }

    fn prove(&self) -> Proof {
        prove(&self.game())
    }
}

fn prove(game: &Game) -> Proof {
    let world = game.file("Worlds/Gate");
    proof::world(game.0.files(), world, &Progress::default()).unwrap()
}

fn steps(proof: &Proof) -> Vec<String> {
    assert_eq!(proof.failure, None);
    let text = |step: &proof::Step| format!("{} {}", step.text, step.times);
    proof.steps.iter().map(text).collect()
}

fn flaws(proof: &Proof, kind: FlawKind) -> Vec<&str> {
    let flaws = proof.flaws.iter().filter(|it| it.kind == kind);
    flaws.map(|it| it.message.as_str()).collect()
}

fn played(game: &Game, walk: &Walk) -> Play {
    let (mut play, mut guide) = walk.begin(game.0.files()).unwrap();
    while guide.step(&mut play, game.0.files()) {}
    play
}

#[test]
fn a_key_is_fetched_before_its_gate_and_the_walk_plays_into_the_next_world() {
    let hall = Hall::divided(&format!("pickup Key -2 4 0\n{DOOR_LINE}"));
    let game = hall.key().trigger("Door", DOOR).game();
    let proof = prove(&game);
    assert_eq!(
        steps(&proof),
        ["Collect Key 1", "Enter Door 1", "Take the portal to Yard 1"]
    );
    assert!(proof.flaws.is_empty() && proof.traps.is_empty() && proof.unreached.is_empty());

    let play = played(&game, proof.walk.as_ref().unwrap());
    assert_eq!(play.visit.file, game.file("Worlds/Yard"));
}

#[test]
fn a_gate_that_stays_shut_is_named_with_the_reason() {
    let second_gate = "get_worldflag other\nif ($result == 1)\nteleport 15 12 0\nendif";
    let shelf = solid([13.0, -6.0, 9.0], [18.0, 6.0, 10.0]);
    for (lines, reason) in [
        (
            "pickup Key 13 4 0\n".to_owned(),
            "Pickup Key on line 3 lies behind its own gate, Trigger Door on line 2",
        ),
        (
            "pickup Key 2 4 15\n".to_owned(),
            "Trigger Door on line 2 needs Pickup Key on line 3, which is out of reach",
        ),
        (
            format!("pickup Key 14 3 10\ntrigger Lift 2 3 -1 4 5 6\n{shelf}"),
            "Trigger Door on line 2 needs Pickup Key on line 3, which lies behind Trigger Lift on line 4",
        ),
        (
            String::new(),
            "Trigger Door on line 2 needs the flag `key`, which nothing in this mission sets",
        ),
    ] {
        let hall = Hall::divided(&format!("{DOOR_LINE}{lines}")).key();
        let proof = hall
            .trigger("Door", DOOR)
            .trigger("Lift", second_gate)
            .prove();
        let failure = proof.failure.clone().unwrap();
        assert!(
            failure.starts_with(reason) && !proof.is_undecided,
            "{failure}"
        );
        assert!(proof.walk.is_some());
    }
}

#[test]
fn a_gate_that_sends_the_player_back_is_a_gate_too() {
    let bouncer = "get_worldflag key\nif ($result == 0)\nteleport 5 2 0\nendif";
    let with_key_at = |x: f32| {
        let hall = Hall::open(&format!(
            "trigger Door 10 -7 -1 10.3 7 19\npickup Key {x} 4 0\n"
        ));
        hall.key().trigger("Door", bouncer).prove()
    };
    assert_eq!(
        steps(&with_key_at(2.0)),
        ["Collect Key 1", "Take the portal to Yard 1"]
    );
    assert!(
        with_key_at(15.0)
            .failure
            .unwrap()
            .contains("behind its own gate")
    );
}

#[test]
fn a_once_trigger_that_can_be_spent_too_early_is_shown_by_a_walk() {
    let lines = "pickup Key -2 4 0\ntrigger Door 8 -1 -1 10 1 6 once\n";
    let game = Hall::divided(lines).key().trigger("Door", DOOR).game();
    let proof = prove(&game);
    assert_eq!(proof.failure, None);
    assert_eq!(
        flaws(&proof, FlawKind::Stuck),
        [
            "Trigger Door on line 3 fires only once, and can be spent before `key` is set; the player is then stuck"
        ]
    );

    let play = played(&game, proof.flaws[0].walk.as_ref().unwrap());
    let has_logged = |topic: &str| play.log.iter().any(|it| it.topic == topic);
    assert!(has_logged("trigger.enter") && !has_logged("pickup.collect"));
    assert!(play.body.feet.x < 10.0);
}

#[test]
fn a_drop_that_leaves_the_key_behind_is_a_dead_end_unless_the_key_cannot_be_missed() {
    let pit = "sub box 7.5 0 -3 5 6 12 0\n";
    let door = "trigger Door 8 -1 -7 10 1 -2\n";
    let with_key = |line: &str| {
        let hall = Hall::divided(&format!("{line}{door}"));
        let hall = Hall {
            lines: hall.lines + pit,
            ..hall
        };
        hall.key().trigger("Door", DOOR).trigger("Mat", KEY).prove()
    };

    let proof = with_key("pickup Key -2 4 0\n");
    assert_eq!(proof.failure, None);
    let stuck = flaws(&proof, FlawKind::Stuck);
    assert!(
        stuck.len() == 1 && stuck[0].ends_with("before `key` is set is stuck"),
        "{stuck:?}"
    );
    assert!(proof.flaws[0].place.unwrap().z < -5.0);

    let proof = with_key("trigger Mat 2 -7 -1 3 7 19\n");
    assert_eq!((proof.failure, proof.flaws.len()), (None, 0));
}

#[test]
fn a_fight_opens_a_gate_also_against_enemies_that_a_script_spawns() {
    let lines =
        format!("npc Imp 2 5 0\nnpc Imp 4 5 0\ntrigger Horn -3 -5 -1 -1 -3 6 once\n{DOOR_LINE}");
    let needing = |count: u32, spawn_x: f32| {
        let hall = Hall::divided(&lines).trigger("Door", DOOR);
        let hall = hall.trigger("Horn", &format!("spawn_pawn Imp {spawn_x} 0 -4"));
        hall.objective(&format!("type=kill target=Imp count={count}"), KEY)
            .prove()
    };
    assert_eq!(
        steps(&needing(2, 5.0)),
        ["Defeat Imp 2", "Enter Door 1", "Take the portal to Yard 1"]
    );
    assert!(steps(&needing(3, 5.0)).contains(&"Enter Horn 1".to_owned()));

    let short = needing(4, 5.0);
    assert_eq!(
        flaws(&short, FlawKind::Objective),
        ["`Task` can never be completed; a player can get to 3 of 4 at most"]
    );
    assert!(short.failure.is_some());
    // It is within reach of the wall's near side, but out of sight.
    let failure = needing(3, 12.0).failure.unwrap();
    assert!(
        failure.contains("(spawned at 12 -4 0) lies behind its own gate"),
        "{failure}"
    );
}

#[test]
fn many_alike_enemies_and_flags_that_move_nobody_do_not_grow_the_search() {
    let mut lines = DOOR_LINE.to_owned();
    let mut hall_triggers = Vec::new();
    for index in 0..40 {
        let x = index as f32 / 5.0 - 2.0;
        lines += &format!(
            "npc Imp {x} 5 0\ntrigger Note{index} {x} -5 -1 {} -3 6 once\n",
            x + 1.0
        );
        hall_triggers.push((
            format!("Note{index}"),
            format!("set_worldflag seen{index} 1"),
        ));
    }
    let mut hall = Hall::divided(&lines).trigger("Door", DOOR);
    for (name, script) in &hall_triggers {
        hall = hall.trigger(name, script);
    }
    let proof = hall.objective("type=kill target=Imp count=40", KEY).prove();
    assert_eq!(steps(&proof)[0], "Defeat Imp 40");
}

#[test]
fn an_objective_is_judged_by_the_scripts_that_can_really_run() {
    let guarded = "get_worldflag key\nif ($result == 1)\nobjective Task += 1\nendif";
    let with = |lines: &str| {
        let hall = Hall::open(&format!("trigger Well 4 3 -1 6 5 6 once\n{lines}")).key();
        let proof = hall
            .trigger("Well", guarded)
            .objective("type=reach", "")
            .prove();
        assert_eq!(proof.failure, None);
        flaws(&proof, FlawKind::Objective).len()
    };
    assert_eq!(with("pickup Key 15 -4 0\n"), 0);
    assert_eq!(with("pickup Key 15 -4 15\n"), 1);
    assert_eq!(with(""), 1);
}

#[test]
fn a_pickup_that_is_needed_twice_is_waited_for_if_it_comes_back() {
    let with_respawn = |secs: u32| {
        let hall = Hall::divided(&format!("pickup Coin 3 4 0 {secs}\n{DOOR_LINE}"));
        hall.trigger("Door", DOOR)
            .objective("type=collect target=Coin count=2", KEY)
            .prove()
    };
    let proof = with_respawn(20);
    assert_eq!(steps(&proof)[0], "Collect Coin 2");
    assert!(proof.pacing.unwrap().secs > 20.0);
    assert!(with_respawn(0).failure.is_some());
}

#[test]
fn a_zone_that_a_smaller_one_covers_never_acts() {
    let with = |cover: &str| {
        let zone = "zone reverb 2 2 0 6 6 9 name=Shrine\n";
        let hall = Hall::divided(&format!("{DOOR_LINE}{zone}{cover}")).trigger("Door", DOOR);
        hall.with("Shrine", "skyzone", "", &[("on_enter", KEY)])
            .prove()
    };
    assert_eq!(steps(&with(""))[0], "Enter Shrine 1");
    assert!(
        with("zone reverb 1.9 1.9 0 6.1 6.1 6 name=Cover\n")
            .failure
            .is_some()
    );
}

#[test]
fn a_search_that_outgrows_its_limit_or_meets_a_timer_is_undecided() {
    let with = |on_enter: &str, on_tick: &str| {
        let hall = Hall::divided(&format!("{DOOR_LINE}trigger Dial 2 2 -1 4 4 6\n"));
        let actions = [("on_enter", on_enter), ("on_tick", on_tick)];
        hall.trigger("Door", DOOR)
            .with("Dial", "trigger", "", &actions)
            .prove()
    };
    let third_time =
        "if ($turns < 3)\n$turns += 1\nendif\nif ($turns == 3)\nset_worldflag key 1\nendif";
    assert_eq!(steps(&with(third_time, ""))[0], "Enter Dial 3");

    // This one counts without end, although the gate opens at once.
    let endless = with("$turns += 1\nset_worldflag key 1", "");
    assert!(endless.is_undecided && endless.flaws.is_empty());
    assert!(endless.failure.unwrap().contains("more than 50000"));

    let timed = with(
        "",
        "$ticks += 1\nif ($ticks > 600)\nset_worldflag key 1\nendif",
    );
    assert!(timed.is_undecided);
    assert!(timed.failure.unwrap().contains("`on_tick` of `Dial`"));
}

#[test]
fn a_mission_that_is_entered_by_a_portal_gets_no_start_event() {
    let game = Game::with(&[
        "Worlds/Gate: playerstart -> add box 0 0 -0.5 60 1 20 0\nplayerstart",
        "Worlds/Gate: trigger Alarm 10 -3 0 14 3 6 once -> ",
        "Worlds/Yard: playerstart -> add box 0 0 -0.5 60 1 20 0\nplayerstart",
    ]);
    let proofs = proof::campaign(game.0.files(), None, &Progress::default()).unwrap();
    let starts = |proof: &Proof| {
        let (play, _) = proof.walk.as_ref().unwrap().begin(game.0.files()).unwrap();
        play.log.iter().any(|it| it.topic == "mission.start")
    };
    assert_eq!([starts(&proofs[0]), starts(&proofs[1])], [true, false]);
}

#[test]
fn pacing_counts_what_is_beside_the_route() {
    // An Imp notices the player within 6, and strikes for 10. The route runs along Y 0.
    let lines =
        "npc Imp 10 5 0\nnpc Imp 10 30 0\npickup Tonic 12 4 0\ntrigger Thorns 5 -7 -1 6 7 9\n";
    let hall = Hall::open(lines).trigger("Thorns", "damage 7");
    let proof = hall
        .with("Tonic", "consumable", "", &[("on_use", "heal 30")])
        .prove();
    let pacing = proof.pacing.unwrap();
    let total = pacing.total();
    assert_eq!((total.enemies, total.damage, total.health), (1, 17.0, 30.0));
    // The body's edge touches the portal after 19.25, at 5.4 a second.
    assert!((total.secs - 19.25 / 5.4).abs() < 0.1, "{}", total.secs);

    let met = pacing.beats.iter().find(|it| it.enemies == 1).unwrap();
    let noticed_at = 10.0 - (36.0_f32 - 25.0).sqrt();
    assert!((met.secs - noticed_at / 5.4).abs() < 0.15, "{}", met.secs);
}

/// A switch that sets one flag if another has some value.
#[derive(Clone, Debug)]
struct Switch {
    needs: Option<(usize, bool)>,
    sets: (usize, bool),
    is_once: bool,
}

/// Whether flags 0 and 1 can both be set, and whether some order of switches makes that impossible.
fn by_brute_force(switches: &[Switch]) -> (bool, bool) {
    type State = ([bool; 3], Vec<bool>);
    let reachable = |from: State| {
        let mut found = vec![from];
        let mut next = 0;
        while let Some((flags, spent)) = found.get(next).cloned() {
            for (index, switch) in switches.iter().enumerate().filter(|it| !spent[it.0]) {
                let mut after = (flags, spent.clone());
                after.1[index] = switch.is_once;
                if switch
                    .needs
                    .is_none_or(|(flag, value)| flags[flag] == value)
                {
                    after.0[switch.sets.0] = switch.sets.1;
                }
                if !found.contains(&after) {
                    found.push(after);
                }
            }
            next += 1;
        }
        found
    };
    let can_win = |state: &State| reachable(state.clone()).iter().any(|it| it.0[0] && it.0[1]);
    let start = ([false; 3], vec![false; switches.len()]);
    let wins = can_win(&start);
    (wins, wins && !reachable(start).iter().all(can_win))
}

fn switches() -> impl Strategy<Value = Vec<Switch>> {
    let flag = |odds| (0..3_usize, prop::bool::weighted(odds));
    let switch = (prop::option::of(flag(0.5)), flag(0.85), any::<bool>());
    let switch = switch.prop_map(|(needs, sets, is_once)| Switch {
        needs,
        sets,
        is_once,
    });
    prop::collection::vec(switch, 3..7)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: proptest::test_runner::RngSeed::Fixed(16),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn random_switches_are_judged_as_trying_every_order_judges_them(switches in switches()) {
        let door = "get_worldflag f0\nif ($result == 0)\nstop\nendif\n\
                    get_worldflag f1\nif ($result == 1)\nteleport 15 2 0\nendif";
        let mut hall = Hall::divided(DOOR_LINE).trigger("Door", door);
        for (index, switch) in switches.iter().enumerate() {
            let x = (index / 2) as f32 * 3.5 - 2.5;
            let y = if index % 2 == 0 { 3.5 } else { -5.5 };
            let once = if switch.is_once { "once" } else { "" };
            hall.lines += &format!("trigger S{index} {x} {y} -1 {} {} 6 {once}\n", x + 1.7, y + 2.0);

            let mut script = format!("set_worldflag f{} {}", switch.sets.0, u8::from(switch.sets.1));
            if let Some((flag, value)) = switch.needs {
                let value = u8::from(value);
                script = format!("get_worldflag f{flag}\nif ($result == {value})\n{script}\nendif");
            }
            hall = hall.trigger(&format!("S{index}"), &script);
        }

        let proof = hall.prove();
        prop_assert!(!proof.is_undecided, "{:?}", proof.failure);
        let can_jam = !flaws(&proof, FlawKind::Stuck).is_empty();
        prop_assert_eq!((proof.failure.is_none(), can_jam), by_brute_force(&switches));
        prop_assert!(proof.flaws.iter().all(|it| it.kind != FlawKind::Stuck || it.walk.is_some()));
    }
}
