//! The starter game shows what each recipe makes.

use ozforge_core::index::Namespace;
use ozforge_core::story::logic::{Logic, NodeKind};
use ozforge_core::{Project, starter};

#[test]
fn the_starter_game_uses_each_recipe() {
    let files = starter::game().into_iter();
    let project = Project::in_memory(files.map(|(path, bytes)| (path.to_string(), bytes))).unwrap();
    let worlds = project.files().index().all(Namespace::World);
    let logics: Vec<Logic> = worlds
        .filter_map(|(_, world)| Logic::of(project.files(), world.file))
        .collect();

    use NodeKind::{Flag, Kill, Objective, Pickup, SpawnedNpc, SpawnedPickup, Teleport, Trigger};
    for chain in [
        &[Trigger, SpawnedNpc][..],
        &[Trigger, Objective],
        &[Trigger, SpawnedPickup],
        &[Pickup, Flag, Trigger, Teleport],
        &[Kill, Objective, Flag, Trigger, Teleport],
    ] {
        let holds_it = |logic: &Logic| (0..logic.nodes.len()).any(|it| leads(logic, it, chain));
        assert!(logics.iter().any(holds_it), "{chain:?}");
    }
}

/// Whether links lead from `node` through nodes of these kinds, of which it is the first.
fn leads(logic: &Logic, node: usize, kinds: &[NodeKind]) -> bool {
    let mut onward = logic.links.iter().filter(|link| link.from == node);
    logic.nodes[node].kind == kinds[0]
        && (kinds.len() == 1 || onward.any(|link| leads(logic, link.to, &kinds[1..])))
}
