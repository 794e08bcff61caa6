//! What the graph shows, read once for each revision of the project.

use std::collections::HashMap;

use ozforge_core::campaign::{Campaign, Mission, structure};
use ozforge_core::index::{NameKind, Namespace};
use ozforge_core::{FileId, Files};

use super::layout::Layout;

#[derive(Default)]
pub(super) struct Model {
    pub campaign: Campaign,
    pub layout: Layout,
    /// One for each of the campaign's missions.
    pub nodes: Vec<Node>,
}

#[derive(Default)]
pub(super) struct Node {
    pub world: Option<FileId>,
    /// The missions whose worlds its world has portals to.
    pub portals: Vec<usize>,
    pub other_portals: Vec<OtherPortal>,
    pub is_in_cycle: bool,
    pub is_duplicate: bool,
}

/// A portal to a world that no mission is played in.
pub(super) struct OtherPortal {
    pub world: String,
    pub exists: bool,
}

impl Model {
    pub fn of(files: &Files) -> Self {
        let campaign = Campaign::of(files);
        let worlds: Vec<Option<FileId>> = campaign
            .missions
            .iter()
            .map(|mission| structure::world_of(files, mission.file?))
            .collect();

        let mut first_mission_in = HashMap::new();
        for (index, &world) in worlds.iter().enumerate() {
            if let Some(world) = world {
                first_mission_in.entry(world).or_insert(index);
            }
        }

        let missions = campaign.missions.iter().zip(worlds);
        let mut nodes: Vec<Node> = missions
            .map(|(mission, world)| Node::of(files, mission, world, &first_mission_in))
            .collect();
        mark_cycles(&campaign, &mut nodes);
        Self {
            layout: Layout::of(&campaign, &files.settings().graph),
            campaign,
            nodes,
        }
    }
}

impl Node {
    fn of(
        files: &Files,
        mission: &Mission,
        world: Option<FileId>,
        first_mission_in: &HashMap<FileId, usize>,
    ) -> Self {
        let definitions = files.index().definitions(Namespace::Def, &mission.name);
        let mut node = Self {
            world,
            is_duplicate: definitions.len() > 1,
            ..Self::default()
        };
        let Some(document) = world.and_then(|world| files.get(world)) else {
            return node;
        };

        for reference in document.references() {
            if reference.kind != NameKind::World {
                continue;
            }
            let target = files
                .index()
                .resolve(NameKind::World, &reference.name, None);
            match target.and_then(|target| first_mission_in.get(&target)) {
                Some(mission) if node.portals.contains(mission) => {}
                Some(&mission) => node.portals.push(mission),
                None => node.other_portals.push(OtherPortal {
                    world: reference.name.clone(),
                    exists: target.is_some(),
                }),
            }
        }
        node
    }
}

/// Removes the missions that nothing leads to, again and again. Those that remain are in cycles.
fn mark_cycles(campaign: &Campaign, nodes: &mut [Node]) {
    let mut ways_in = vec![0_usize; nodes.len()];
    for next in campaign.missions.iter().filter_map(|mission| mission.next) {
        ways_in[next] += 1;
    }

    let mut loose: Vec<usize> = (0..nodes.len())
        .filter(|&index| ways_in[index] == 0)
        .collect();
    while let Some(index) = loose.pop() {
        if let Some(next) = campaign.missions[index].next {
            ways_in[next] -= 1;
            if ways_in[next] == 0 {
                loose.push(next);
            }
        }
    }

    for (node, ways_in) in nodes.iter_mut().zip(ways_in) {
        node.is_in_cycle = ways_in > 0;
    }
}
