//! The outliner's rows: groups, the authors' headings, and the items under them.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use ozforge_core::ozone::grouping::{Heading, Unit};
use ozforge_core::ozone::{Changes, Entry, World};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject {
    Unit(Unit),
    /// An index into [`Tree::headings`].
    Heading(usize),
}

pub(super) struct Node {
    pub subject: Subject,
    pub depth: usize,
    /// The node that it folds away with.
    pub parent: Option<usize>,
    /// The entries that it stands for.
    pub places: Range<usize>,
    /// Tells a group or a heading from the others, from one revision to the next.
    pub key: u64,
}

#[derive(Default)]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    pub headings: Vec<Heading>,
    /// What the groups and headings were when the nodes were made.
    outline: Vec<Landmark>,
}

/// A break, with how many items are before it and the name that it gives those after it.
#[derive(PartialEq)]
struct Landmark {
    what: Break,
    place: usize,
    name: String,
}

/// What breaks a run of items.
#[derive(Clone, Copy, PartialEq)]
enum Break {
    Open(usize),
    Close,
    Heading(usize),
}

fn key_of(subject: Subject, name: &str, first: Option<&Entry>, depth: usize) -> u64 {
    let mut hasher = DefaultHasher::new();
    (
        std::mem::discriminant(&subject),
        name,
        first.map(|entry| entry.id),
        depth,
    )
        .hash(&mut hasher);
    hasher.finish()
}

/// In file order.
fn outline_of(world: &World, headings: &[Heading]) -> Vec<Landmark> {
    let mut breaks = Vec::new();
    for (index, heading) in headings.iter().enumerate() {
        breaks.push((
            heading.span.start,
            Break::Heading(index),
            heading.title.clone(),
        ));
    }
    for (index, group) in world.groups().iter().enumerate() {
        breaks.push((
            group.first_line.start,
            Break::Open(index),
            group.opening.name().into_owned(),
        ));
        breaks.push((group.last_line.start, Break::Close, String::new()));
    }
    breaks.sort_by_key(|(offset, ..)| *offset);

    let landmark = |(offset, what, name)| Landmark {
        what,
        place: world
            .entries()
            .partition_point(|entry| entry.start < offset),
        name,
    };
    breaks.into_iter().map(landmark).collect()
}

impl Tree {
    /// Returns whether the nodes have changed. They stay if lines have only changed their values.
    pub fn follow(&mut self, world: &World, bytes: &[u8], changes: &Changes<'_>) -> bool {
        self.headings = world.headings(bytes);
        let outline = outline_of(world, &self.headings);
        if outline == self.outline && changes.are_in_place() {
            return false;
        }
        self.nodes.clear();
        self.add_nodes(world, &outline);
        self.outline = outline;
        true
    }

    fn add_nodes(&mut self, world: &World, outline: &[Landmark]) {
        // A heading is over the items up to the next marker or heading.
        let mut open_groups: Vec<usize> = Vec::new();
        let mut heading = None;
        let mut place = 0;
        for landmark in outline {
            let end = landmark.place;
            self.add_items(world, place..end, heading.take(), &open_groups);
            place = end;

            let depth = open_groups.len();
            let parent = open_groups.last().copied();
            let node = |subject, places| Node {
                subject,
                depth,
                parent,
                places,
                key: key_of(subject, &landmark.name, world.entries().get(place), depth),
            };
            match landmark.what {
                Break::Open(index) => {
                    let group = &world.groups()[index];
                    open_groups.push(self.nodes.len());
                    self.nodes.push(node(
                        Subject::Unit(Unit::Group(index)),
                        group.places.clone(),
                    ));
                }
                Break::Close => _ = open_groups.pop(),
                Break::Heading(index) => {
                    heading = Some(self.nodes.len());
                    self.nodes.push(node(Subject::Heading(index), place..place));
                }
            }
        }
        self.add_items(world, place..world.entries().len(), heading, &open_groups);
    }

    /// Entities first, by kind; then brushes, in file order.
    fn add_items(
        &mut self,
        world: &World,
        places: Range<usize>,
        heading: Option<usize>,
        open_groups: &[usize],
    ) {
        if let Some(heading) = heading {
            self.nodes[heading].places = places.clone();
        }
        let mut places: Vec<usize> = places.collect();
        places.sort_by_key(|&place| {
            let schema = world.entries()[place].item.schema()?;
            Some(if schema.is_brush() {
                usize::MAX
            } else {
                schema.kind as usize
            })
        });
        self.nodes.extend(places.into_iter().map(|place| Node {
            subject: Subject::Unit(Unit::Item(place)),
            depth: open_groups.len(),
            parent: heading.or(open_groups.last().copied()),
            places: place..place + 1,
            key: 0,
        }));
    }

    /// The nodes that are round one, innermost first.
    pub fn around(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.nodes[node].parent, |&it| self.nodes[it].parent)
    }

    pub fn unfolded(&self, folded: &HashSet<u64>) -> Vec<usize> {
        let is_shown = |&node: &usize| {
            !self
                .around(node)
                .any(|it| folded.contains(&self.nodes[it].key))
        };
        (0..self.nodes.len()).filter(is_shown).collect()
    }

    /// The nodes that match, with all that is inside them and the nodes round them.
    pub fn found(&self, matches: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut is_found = vec![false; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            is_found[index] = node.parent.is_some_and(|parent| is_found[parent]) || matches(index);
        }
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                is_found[parent] |= is_found[index];
            }
        }
        (0..self.nodes.len())
            .filter(|&index| is_found[index])
            .collect()
    }
}
