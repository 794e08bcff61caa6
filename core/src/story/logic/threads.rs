//! The logic between a world's places: from a line to each place that it affects, and from each that affects it.

use std::collections::{HashSet, VecDeque};

use glam::Vec3;

use super::{Logic, Node, NodeKind};
use crate::base::ItemId;

/// More would hide the level.
const MAX_THREADS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    Line(ItemId),
    /// A place that a script names.
    Point(Vec3),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Thread {
    pub from: End,
    pub to: End,
    /// What happens at its end, or the flags and objectives that it goes through.
    pub label: String,
}

fn ends_of(node: &Node) -> impl Iterator<Item = End> {
    let lines = node.items.iter().map(|&id| End::Line(id));
    lines.chain(node.place.map(End::Point))
}

impl Logic {
    /// Those that leave one of the lines, and then those that come to one from another line.
    pub fn threads_of(&self, items: &[ItemId]) -> Vec<Thread> {
        let items: HashSet<ItemId> = items.iter().copied().collect();
        let is_chosen = |end: &End| matches!(end, End::Line(id) if items.contains(id));
        let mut onward = vec![Vec::new(); self.nodes.len()];
        let mut backward = onward.clone();
        for link in &self.links {
            onward[link.from].push(link.to);
            // A spawn does nothing to the placed ones of its type.
            if self.nodes[link.from].place.is_none() {
                backward[link.to].push(link.from);
            }
        }

        let mut threads = Vec::new();
        for (steps, is_onward) in [(&onward, true), (&backward, false)] {
            for (index, node) in self.nodes.iter().enumerate() {
                for own in ends_of(node).filter(is_chosen) {
                    for (other, way) in self.nearest_places(index, steps) {
                        for end in ends_of(&self.nodes[other]) {
                            if threads.len() == MAX_THREADS {
                                return threads;
                            } else if is_onward {
                                threads.push(self.thread(own, end, other, &way));
                            } else if !is_chosen(&end) {
                                let way: Vec<usize> = way.iter().rev().copied().collect();
                                threads.push(self.thread(end, own, index, &way));
                            }
                        }
                    }
                }
            }
        }
        threads
    }

    /// The nodes with a place that `steps` lead to from `start`, each with the placeless ones on the way.
    fn nearest_places(&self, start: usize, steps: &[Vec<usize>]) -> Vec<(usize, Vec<usize>)> {
        let mut found = Vec::new();
        let mut seen = HashSet::from([start]);
        let mut waiting = VecDeque::from([(start, Vec::new())]);
        while let Some((node, way)) = waiting.pop_front() {
            for &next in steps[node].iter().filter(|&&next| seen.insert(next)) {
                if ends_of(&self.nodes[next]).next().is_some() {
                    found.push((next, way.clone()));
                } else {
                    waiting.push_back((next, [&way[..], &[next]].concat()));
                }
            }
        }
        found
    }

    fn thread(&self, from: End, to: End, effect: usize, way: &[usize]) -> Thread {
        let effect = &self.nodes[effect];
        let mut words: Vec<String> = way.iter().map(|&it| self.nodes[it].name.clone()).collect();
        match effect.kind {
            NodeKind::SpawnedNpc | NodeKind::SpawnedPickup => {
                words.push(format!("spawns {}", effect.name))
            }
            NodeKind::Teleport => words.push("teleports".to_owned()),
            NodeKind::Exit => words.push(format!("leads to {}", effect.name)),
            _ => {}
        }
        Thread {
            from,
            to,
            label: words.join(" → "),
        }
    }
}
