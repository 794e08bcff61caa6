//! How far a play has got through a world's logic.

use std::collections::{HashMap, HashSet};

use super::{Link, Logic, Node, NodeKind, Source};
use crate::format::ozls::Topic;
use crate::play::Play;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Live {
    /// For each node, whether it has happened. A flag is lit while it is set, and an objective once it is complete.
    pub nodes: Vec<bool>,
    /// For each node, where it stands, such as "2 of 5". Empty if there is nothing to say.
    pub notes: Vec<String>,
    /// For each link, whether it has been taken.
    pub links: Vec<bool>,
}

/// What the play's log holds since the world was loaded.
#[derive(Default)]
struct Happened<'a> {
    /// How often each topic has reached each name.
    events: HashMap<(&'a str, &'a str), usize>,
    statements: HashSet<Source>,
}

impl<'a> Happened<'a> {
    fn in_log(play: &'a Play) -> Self {
        let mut happened = Self::default();
        for logged in play.log.iter().rev() {
            *happened
                .events
                .entry((&logged.topic, &logged.subject))
                .or_default() += 1;
            happened
                .statements
                .extend(logged.lines.iter().map(|line| Source {
                    file: line.file,
                    span: line.span.clone(),
                }));
            if logged.topic == Topic::WorldLoad.name() {
                break;
            }
        }
        happened
    }

    fn count(&self, topic: Topic, node: &Node) -> usize {
        let count = self.events.get(&(topic.name(), node.name.as_str()));
        count.copied().unwrap_or(0)
    }

    fn state_of(&self, play: &Play, node: &Node) -> (bool, String) {
        let times = |topic| match self.count(topic, node) {
            0 => (false, String::new()),
            count => (true, format!("{count}×")),
        };
        match node.kind {
            NodeKind::Start => (true, String::new()),
            NodeKind::Trigger => times(Topic::TriggerEnter),
            NodeKind::Zone => times(Topic::ZoneEnter),
            NodeKind::Pickup => times(Topic::PickupCollect),
            NodeKind::Kill => times(Topic::EntityDeath),
            NodeKind::Npc => {
                let moods = [Topic::EntityPatrol, Topic::EntityChase, Topic::EntityReturn];
                (
                    moods.iter().any(|&it| self.count(it, node) > 0),
                    String::new(),
                )
            }
            NodeKind::Flag => {
                let value = play.world_flag(&node.name);
                (value != 0.0, format!("= {value}"))
            }
            NodeKind::Objective => match play.objectives.iter().find(|it| it.id == node.name) {
                Some(it) => (it.is_complete(), format!("{} of {}", it.progress, it.count)),
                None => (false, String::new()),
            },
            NodeKind::SpawnedNpc
            | NodeKind::SpawnedPickup
            | NodeKind::Teleport
            | NodeKind::Exit => {
                let has_run = node
                    .source
                    .as_ref()
                    .is_some_and(|it| self.statements.contains(it));
                (has_run, String::new())
            }
        }
    }
}

impl Logic {
    /// `None` while the play is in another world.
    pub fn live(&self, play: &Play) -> Option<Live> {
        if play.visit.file != self.world {
            return None;
        }
        let happened = Happened::in_log(play);
        let states = self.nodes.iter().map(|node| happened.state_of(play, node));
        let (nodes, notes): (Vec<bool>, _) = states.unzip();

        let is_taken = |link: &Link| {
            if link.is_reading || link.sources.is_empty() {
                nodes[link.from]
            } else {
                link.sources
                    .iter()
                    .any(|it| happened.statements.contains(it))
            }
        };
        Some(Live {
            links: self.links.iter().map(is_taken).collect(),
            nodes,
            notes,
        })
    }
}
