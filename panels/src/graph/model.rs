//! What the graph shows, read once for each revision of the project.

use std::collections::HashMap;

use ozforge_core::campaign::{Campaign, structure};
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
    /// Portals to worlds that no mission is played in, and whether each world exists.
    pub other_portals: Vec<(String, bool)>,
    pub is_in_cycle: bool,
    pub is_duplicate: bool,
}

impl Model {
    pub fn of(files: &Files) -> Self {
        let campaign = Campaign::of(files);
        let worlds: Vec<Option<FileId>> = campaign
            .missions
            .iter()
            .map(|mission| structure::world_of(files, mission.file?))
            .collect();
        let played_in: HashMap<FileId, usize> = worlds
            .iter()
            .enumerate()
            .rev()
            .filter_map(|(index, world)| Some(((*world)?, index)))
            .collect();
        let node = |(mission, &world): (&ozforge_core::campaign::Mission, &Option<FileId>)| {
            let mut node = Node {
                world,
                is_duplicate: files
                    .index()
                    .definitions(Namespace::Def, &mission.name)
                    .len()
                    > 1,
                ..Node::default()
            };
            let references = world
                .and_then(|world| files.get(world))
                .into_iter()
                .flat_map(|document| document.references());
            for portal in references.filter(|reference| reference.kind == NameKind::World) {
                let target = files.index().resolve(NameKind::World, &portal.name, None);
                match target.and_then(|target| played_in.get(&target)) {
                    Some(mission) if node.portals.contains(mission) => {}
                    Some(&mission) => node.portals.push(mission),
                    None => node
                        .other_portals
                        .push((portal.name.clone(), target.is_some())),
                }
            }
            node
        };
        let mut nodes: Vec<Node> = campaign.missions.iter().zip(&worlds).map(node).collect();
        mark_cycles(&campaign, &mut nodes);
        Self {
            layout: Layout::of(&campaign, &files.settings().graph),
            campaign,
            nodes,
        }
    }
}

/// Peels off every mission that nothing leads to; what is left goes round.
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
            loose.extend((ways_in[next] == 0).then_some(next));
        }
    }
    for (node, ways_in) in nodes.iter_mut().zip(ways_in) {
        node.is_in_cycle = ways_in > 0;
    }
}
