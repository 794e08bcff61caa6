//! What leads to what in a world, and how a play lights it up.

use glam::vec3;
use ozforge_core::ozone::Kind;
use ozforge_core::story::logic::{End, Logic, NodeKind};
use ozforge_core::story::recipes::{Beat, Lock};

use crate::Game;
use crate::recipes::{Walker, add, ambush, crypt, doorway};

fn logic_of(game: &Game, world: &str) -> Logic {
    Logic::of(game.0.files(), game.file(world)).unwrap()
}

fn links(logic: &Logic) -> Vec<String> {
    let name = |index: usize| format!("{:?} {}", logic.nodes[index].kind, logic.nodes[index].name);
    let mut links: Vec<_> = logic
        .links
        .iter()
        .map(|it| format!("{} > {}", name(it.from), name(it.to)))
        .collect();
    links.sort();
    links
}

fn gated(lock: Lock) -> Game {
    let mut game = crypt(&[]);
    let gateway = doorway(&game);
    add(&mut game, "Vault", "Shut.", Beat::Gate { gateway, lock }).unwrap();
    game
}

#[test]
fn a_script_leads_to_what_it_spawns_advances_and_leaves_for() {
    let logic = logic_of(&Game::with(&[]), "Worlds/Gate");
    assert_eq!(
        links(&logic),
        [
            "Kill Imp > Objective Cull",
            "SpawnedNpc Imp > Kill Imp",
            "Trigger Alarm > Exit Yard",
            "Trigger Alarm > Objective Cull",
            "Trigger Alarm > SpawnedNpc Imp",
        ]
    );
    // The script says `1 2 3`, with Y up.
    let spawn = logic
        .nodes
        .iter()
        .find(|it| it.kind == NodeKind::SpawnedNpc)
        .unwrap();
    assert_eq!(spawn.place, Some(vec3(1.0, 3.0, 2.0)));
}

#[test]
fn what_never_runs_leads_nowhere() {
    let start = "}\n} -> }\nactions {\non_start { set_worldflag began 1 }\non_unheard_of { teleport 1 2 3 }\n}\n}";
    let game = Game::with(&[
        &format!("Gate.ozls: {start}"),
        &format!("Yard.ozls: {start}"),
    ]);
    assert!(links(&logic_of(&game, "Worlds/Gate")).contains(&"Start Gate > Flag began".to_owned()));
    assert_eq!(
        links(&logic_of(&game, "Worlds/Yard")),
        ["Kill Imp > Objective Cull"]
    );
}

#[test]
fn a_play_lights_the_key_its_flag_and_then_the_way_through() {
    let game = gated(Lock::Key(vec3(-4.0, -4.0, 0.0)));
    let logic = logic_of(&game, "Worlds/Crypt");
    let lit = |walker: &Walker<'_>| {
        let live = logic.live(&walker.play).unwrap();
        let lit = logic
            .nodes
            .iter()
            .zip(live.nodes)
            .filter(|(_, is_lit)| *is_lit);
        let mut kinds: Vec<_> = lit.map(|(node, _)| format!("{:?}", node.kind)).collect();
        kinds.sort();
        kinds
    };

    let mut walker = Walker::new(&game, None);
    assert_eq!(lit(&walker), [""; 0]);
    walker.go(16.0, 0.0);
    assert_eq!(lit(&walker), ["Trigger"]);
    walker.go(-4.0, -4.0);
    assert_eq!(lit(&walker), ["Flag", "Pickup", "Trigger"]);
    assert!(walker.go(0.0, 0.0) && walker.go(16.0, 0.0));
    assert_eq!(lit(&walker), ["Flag", "Pickup", "Teleport", "Trigger"]);
}

#[test]
fn threads_join_places_through_objectives_and_flags() {
    let mut game = gated(Lock::Objective("Cull".to_owned()));
    let beat = ambush(&game);
    add(&mut game, "Trap", "", beat).unwrap();
    let logic = logic_of(&game, "Worlds/Crypt");
    let world = game.0.files().get(logic.world).unwrap().world().unwrap();
    let ids = |kind| -> Vec<_> { world.of_kind(kind).map(|it| it.id).collect() };
    let (imps, triggers) = (ids(Kind::Npc), ids(Kind::Trigger));
    let threads = |id| -> Vec<_> {
        logic
            .threads_of(&[id])
            .into_iter()
            .map(|it| (it.from, it.to, it.label))
            .collect()
    };

    let gate = End::Line(triggers[0]);
    let opening = |imp: usize| (End::Line(imps[imp]), gate, "Cull → Vault_Open".to_owned());
    assert_eq!(threads(imps[1]), [opening(1)]);
    let landing = (
        gate,
        End::Point(vec3(13.25, 0.0, 2.0)),
        "teleports".to_owned(),
    );
    assert_eq!(threads(triggers[0]), [landing, opening(0), opening(1)]);
    let spawn = End::Point(vec3(-5.0, 8.0, 0.0));
    assert_eq!(
        threads(triggers[2]),
        [(End::Line(triggers[2]), spawn, "spawns Imp".to_owned())]
    );
}
