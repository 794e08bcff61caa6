//! Making, renaming and dissolving groups, and moving lines into and out of them.

use super::bundle::Bundle;
use super::ops::world_of;
use super::{line_order, zones};
use crate::base::text::{self, Span, Splice};
use crate::base::{FileId, ItemId, Refusal, Target};
use crate::format::Document;
use crate::format::ozone::markers::{CLOSING, Marker};
use crate::format::ozone::{Group, Item, Kind, Opening, Unit, World};
use crate::project::Edit;
use crate::refuse;

/// How many places for a new group are tried before the order is given up.
const MAX_TRIES: usize = 8;

/// The document's world, unless one of its markers is amiss.
pub fn sound_world(document: &Document) -> Result<&World, Refusal> {
    let world = world_of(document)?;
    if let Some(fault) = world.marker_fault() {
        let problem = fault.problem(document.bytes());
        let line = document.lines().line_of(problem.span.start);
        refuse!("{} (line {line} of {})", problem.message, document.title());
    }
    Ok(world)
}

pub fn group_of(document: &Document, group: usize) -> Result<&Group, Refusal> {
    match sound_world(document)?.groups().get(group) {
        Some(group) => Ok(group),
        None => refuse!("the group is no longer in {}", document.path()),
    }
}

/// Lines that are to be brought together, worked out for one revision of a world.
#[derive(Clone, Debug)]
pub struct Gathering {
    revision: u64,
    units: Vec<Unit>,
    /// The start of the line that they go before.
    destination: usize,
    /// What the game would do differently afterwards.
    pub side_effect: Option<&'static str>,
}

impl Gathering {
    fn at(document: &Document, world: &World, units: &[Unit], destination: usize) -> Self {
        Self {
            revision: document.revision(),
            units: units.to_vec(),
            destination,
            side_effect: line_order::effect_of_moving(world, units, destination),
        }
    }

    /// The first of the places that changes nothing in the game, or else the first.
    fn at_best(document: &Document, units: &[Unit], places: &[usize]) -> Result<Self, Refusal> {
        let world = sound_world(document)?;
        let at = |&place: &usize| Self::at(document, world, units, place);
        let harmless = places
            .iter()
            .take(MAX_TRIES)
            .map(at)
            .find(|it| it.side_effect.is_none());
        match harmless.or_else(|| places.first().map(at)) {
            Some(gathering) => Ok(gathering),
            None => refuse!("select what is to be grouped"),
        }
    }

    /// For a new group, inside the innermost one that holds all the items.
    pub fn of(document: &Document, ids: &[ItemId]) -> Result<Self, Refusal> {
        let world = sound_world(document)?;
        let units = world.units(ids);
        let (Some(&first), Some(&last)) = (units.first(), units.last()) else {
            refuse!("select what is to be grouped")
        };
        let last_start = world.span_of(last).start;
        let place_beside = |&unit: &Unit| {
            let start = world.span_of(unit).start;
            let around = world.groups_at(start).map(|it| world.groups()[it].span());
            let holds_all = |span: &Span| {
                span.contains(&world.span_of(first).start) && span.contains(&last_start)
            };
            let outermost = around.take_while(|span| !holds_all(span)).last();
            outermost.map_or(start, |span| span.start)
        };

        // A line whose place matters may be able to stay, if the others come to it.
        let is_ranked = |unit: &&Unit| {
            world.members(**unit).iter().any(|entry| {
                let kind = entry.item.kind();
                entry.item.carves()
                    || matches!(
                        kind,
                        Some(Kind::Pickup | Kind::PlayerStart | Kind::PathNode)
                    )
            })
        };
        let anchors = [&first, &last]
            .into_iter()
            .chain(units.iter().filter(is_ranked));
        let places: Vec<usize> = anchors.take(MAX_TRIES).map(place_beside).collect();
        Self::at_best(document, &units, &places)
    }

    /// For a move into `target`, or out of every group for `None`. `units` are in file order.
    pub fn moving(
        document: &Document,
        units: &[Unit],
        target: Option<usize>,
    ) -> Result<Self, Refusal> {
        let world = sound_world(document)?;
        let bytes = document.bytes();
        let units: Vec<Unit> = units
            .iter()
            .copied()
            .filter(|&it| world.parent_of(it) != target)
            .collect();
        let Some(&first) = units.first() else {
            refuse!("it is there already")
        };

        // What leaves a group for one round it stays beside the group that it leaves.
        let around = world.groups_at(world.span_of(first).start);
        let left = around.take_while(|&it| Some(it) != target).last();
        let left = left
            .map(|it| &world.groups()[it])
            .filter(|it| it.parent == target);
        let mut places = Vec::new();
        if let Some(left) = left {
            places.extend([
                text::next_line_start(bytes, left.last_line.end),
                left.first_line.start,
            ]);
        }
        match target {
            Some(target) => {
                let group = group_of(document, target)?;
                require_no_loop(world, &units, group)?;
                places.extend([
                    group.last_line.start,
                    text::next_line_start(bytes, group.first_line.end),
                ]);
            }
            None => places.push(bytes.len()),
        }
        Self::at_best(document, &units, &places)
    }

    /// Puts the lines in a new group, and selects them.
    pub fn group(&self, edit: &mut Edit<'_>, file: FileId, name: &str) -> Result<(), Refusal> {
        self.commit(edit, file, Some(Opening::named(name)?))
    }

    /// Moves the lines, and selects them.
    pub fn relocate(&self, edit: &mut Edit<'_>, file: FileId) -> Result<(), Refusal> {
        self.commit(edit, file, None)
    }

    fn commit(
        &self,
        edit: &mut Edit<'_>,
        file: FileId,
        opening: Option<Opening>,
    ) -> Result<(), Refusal> {
        edit.require_revision(file, self.revision)?;
        let before = edit.require(file)?.clone();
        let world = sound_world(&before)?;

        // One splice over all of it lets the lines keep their ids.
        let new = self.rewritten(world, before.bytes(), opening);
        edit.splice(file, vec![Splice::between(0, before.bytes(), &new)])?;
        sound_world(edit.require(file)?)?;
        zones::keep_names(edit, file, world)?;

        let members = self.units.iter().flat_map(|&unit| world.members(unit));
        edit.select(members.map(|entry| Target::item(file, entry.id)));
        Ok(())
    }

    fn rewritten(&self, world: &World, bytes: &[u8], opening: Option<Opening>) -> Vec<u8> {
        let ending = text::line_ending(bytes).as_bytes();
        let lacks_ending = !bytes.ends_with(b"\n");
        let padded = [bytes, if lacks_ending { ending } else { b"" }].concat();
        let whole_lines = |span: Span| span.start..text::next_line_start(&padded, span.end);

        let mut block = Vec::new();
        let mut splices = Vec::new();
        for &unit in &self.units {
            let lines = whole_lines(world.span_of(unit));
            block.extend_from_slice(&padded[lines.clone()]);
            splices.push(Splice::remove(lines));
        }
        if let Some(opening) = opening {
            block = [&opening.line(), ending, &block, CLOSING.as_bytes(), ending].concat();
        }
        for group in self.emptied(world) {
            let lines = [&group.first_line, &group.last_line];
            splices.extend(lines.map(|line| Splice::remove(whole_lines(line.clone()))));
        }
        let is_last = self.destination == bytes.len();
        splices.push(Splice::insert(
            if is_last {
                padded.len()
            } else {
                self.destination
            },
            block,
        ));

        let mut new = text::spliced(&padded, splices);
        if lacks_ending {
            let kept = new.strip_suffix(ending).or(new.strip_suffix(b"\n"));
            new.truncate(kept.map_or(new.len(), <[u8]>::len));
        }
        new
    }

    /// The groups that all the items leave.
    fn emptied<'a>(&self, world: &'a World) -> impl Iterator<Item = &'a Group> {
        let mut leaving = vec![0; world.groups().len()];
        for &unit in &self.units {
            let around =
                std::iter::successors(world.parent_of(unit), |&it| world.groups()[it].parent);
            for group in around {
                leaving[group] += world.members(unit).len();
            }
        }
        let destination = self.destination;
        let counted = world.groups().iter().zip(leaving);
        counted.filter_map(move |(group, count)| {
            let is_entered =
                group.first_line.start < destination && destination <= group.last_line.start;
            (count > 0 && count == group.places.len() && !is_entered).then_some(group)
        })
    }
}

fn require_no_loop(world: &World, units: &[Unit], target: &Group) -> Result<(), Refusal> {
    let prefab_of = |group: usize| Some(&world.groups()[group].opening.instance.as_ref()?.prefab);
    let around: Vec<_> = world
        .groups_at(target.first_line.start)
        .filter_map(prefab_of)
        .collect();
    for &unit in units {
        let Unit::Group(group) = unit else { continue };
        if world.span_of(unit).contains(&target.first_line.start) {
            refuse!("a group cannot go inside itself");
        }
        if let Some(prefab) = world
            .groups_within(group)
            .filter_map(prefab_of)
            .find(|it| around.contains(it))
        {
            refuse!("the prefab `{prefab}` cannot hold itself");
        }
    }
    Ok(())
}

/// Adds the items as a new group at the end of the file, and selects them.
pub fn add_group(
    edit: &mut Edit<'_>,
    file: FileId,
    name: &str,
    items: &[Item],
) -> Result<(), Refusal> {
    let bundle = Bundle {
        items: items.to_vec(),
        markers: Vec::new(),
    };
    bundle
        .inside(Marker::Open(Opening::named(name)?))
        .add(edit, file)
}

/// Makes one group of items that are there and of new ones, and selects it. Refuses if the game would notice the move.
pub fn group_with(
    edit: &mut Edit<'_>,
    file: FileId,
    name: &str,
    existing: &[ItemId],
    added: &[Item],
) -> Result<(), Refusal> {
    let before = edit.require(file)?.clone();
    let count = sound_world(&before)?.entries().len();
    let append = |item: &Item| text::append_line(before.bytes(), item.line());
    edit.splice(file, added.iter().map(append).collect())?;

    let after = edit.require(file)?.clone();
    let new = world_of(&after)?.entries()[count..]
        .iter()
        .map(|entry| entry.id);
    let ids: Vec<ItemId> = existing.iter().copied().chain(new).collect();
    let gathering = Gathering::of(&after, &ids)?;
    if let Some(effect) = gathering.side_effect {
        refuse!("these cannot be grouped unnoticed: {effect}");
    }
    gathering.group(edit, file, name)
}

/// Takes the groups' markers away, and leaves their lines where they are.
pub fn ungroup(edit: &mut Edit<'_>, file: FileId, groups: &[usize]) -> Result<(), Refusal> {
    let document = edit.require(file)?.clone();
    let mut lines = Vec::new();
    for &group in groups {
        let group = group_of(&document, group)?;
        lines.extend([group.first_line.clone(), group.last_line.clone()]);
    }
    edit.splice(file, super::ops::removals(document.bytes(), lines))
}

pub fn rename(edit: &mut Edit<'_>, file: FileId, group: usize, name: &str) -> Result<(), Refusal> {
    let document = edit.require(file)?.clone();
    let group = group_of(&document, group)?;
    let opening = Opening::named(name)?.tied(group.opening.instance.clone());
    edit.splice(
        file,
        vec![Splice::replace(group.first_line.clone(), opening.line())],
    )
}
