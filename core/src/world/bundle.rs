//! Items with their group markers, on their way into a world.

use crate::base::text;
use crate::base::{FileId, Refusal, Target};
use crate::format::ozone::markers::Marker;
use crate::format::ozone::{Item, Kind, Unit, World};
use crate::project::Edit;
use crate::refuse;

use super::{instances, ops};

#[derive(Clone, Debug, Default)]
pub(crate) struct Bundle {
    pub items: Vec<Item>,
    /// In order, each with the number of items that come before it.
    pub markers: Vec<(usize, Marker)>,
}

impl Bundle {
    pub fn of(world: &World, units: &[Unit]) -> Self {
        let mut bundle = Self::default();
        for &unit in units {
            if let Unit::Group(outer) = unit {
                bundle.add_markers(world, outer);
            }
            let members = world.members(unit).iter();
            bundle
                .items
                .extend(members.map(|entry| (*entry.item).clone()));
        }
        bundle
    }

    fn add_markers(&mut self, world: &World, outer: usize) {
        let first = world.groups()[outer].places.start;
        let mut markers = Vec::new();
        for group in &world.groups()[world.groups_within(outer)] {
            let opening = Marker::Open(group.opening.clone());
            markers.push((group.first_line.start, group.places.start, opening));
            markers.push((group.last_line.start, group.places.end, Marker::End));
        }
        markers.sort_by_key(|(offset, ..)| *offset);
        for (_, place, marker) in markers {
            self.markers
                .push((self.items.len() + place - first, marker));
        }
    }

    /// `source` names the text in a refusal.
    pub fn read(bytes: &[u8], source: &str) -> Result<Self, Refusal> {
        let mut bundle = Self::default();
        let mut depth = 0_usize;
        for (number, line) in (1..).zip(text::lines(bytes)) {
            let line = &bytes[line];
            if let Some(marker) = Marker::read(line) {
                match marker {
                    Marker::Open(_) => depth += 1,
                    Marker::End if depth > 0 => depth -= 1,
                    Marker::End => refuse!("line {number} of {source} closes no group"),
                }
                bundle.markers.push((bundle.items.len(), marker));
            } else if let Some(item) = Item::read(line.trim_ascii()) {
                if item.kind().is_none() {
                    refuse!("line {number} of {source} is not a world item");
                }
                bundle.items.push(item);
            }
        }
        if depth > 0 {
            refuse!("a group in {source} has no `# @end`");
        }
        Ok(bundle)
    }

    /// The same groups round `items`, which are its own after a change. Instances go where their lines went.
    pub fn with_items(&self, items: Vec<Item>) -> Self {
        let mut markers = self.markers.clone();
        let mut open = Vec::new();
        for index in 0..markers.len() {
            let (end, Marker::End) = markers[index] else {
                open.push(index);
                continue;
            };
            if let Some((start, Marker::Open(opening))) = open.pop().map(|it| &mut markers[it])
                && let Some(instance) = &mut opening.instance
            {
                let pairs: Vec<_> = self.items[*start..end]
                    .iter()
                    .zip(&items[*start..end])
                    .collect();
                if let Some(followed) = instances::followed(instance, &pairs) {
                    *instance = followed;
                }
            }
        }
        Self { items, markers }
    }

    /// The same groups round the items of other kinds.
    pub fn without(mut self, kind: Kind) -> Self {
        let is_dropped = |item: &Item| item.kind() == Some(kind);
        let places = 0..self.items.len();
        let dropped: Vec<usize> = places.filter(|&it| is_dropped(&self.items[it])).collect();
        for (before, _) in &mut self.markers {
            *before -= dropped.partition_point(|place| place < before);
        }
        self.items.retain(|item| !is_dropped(item));
        self
    }

    pub fn inside(mut self, opening: Marker) -> Self {
        self.markers.insert(0, (0, opening));
        self.markers.push((self.items.len(), Marker::End));
        self
    }

    pub fn extend(&mut self, other: Self) {
        for (before, marker) in other.markers {
            self.markers.push((self.items.len() + before, marker));
        }
        self.items.extend(other.items);
    }

    pub fn lines(&self) -> Vec<Vec<u8>> {
        let mut lines = Vec::new();
        let mut markers = self.markers.iter().peekable();
        for (index, item) in self.items.iter().enumerate() {
            while let Some((_, marker)) = markers.next_if(|(before, _)| *before == index) {
                lines.push(marker.line());
            }
            lines.push(item.line().trim_ascii_start().to_vec());
        }
        lines.extend(markers.map(|(_, marker)| marker.line()));
        lines
    }

    /// Adds the lines and selects them. Groups go last in the file, where they change no order.
    pub fn add(&self, edit: &mut Edit<'_>, file: FileId) -> Result<(), Refusal> {
        if self.markers.is_empty() {
            return ops::add(edit, file, &self.items);
        }
        let before = edit.require(file)?.clone();
        let count = super::grouping::sound_world(&before)?.entries().len();
        let block = self
            .lines()
            .join(text::line_ending(before.bytes()).as_bytes());
        let splice = text::append_line(before.bytes(), &block);
        edit.splice(file, vec![splice])?;

        let after = edit.require(file)?.clone();
        let added = &super::grouping::sound_world(&after)?.entries()[count..];
        edit.select(added.iter().map(|entry| Target::item(file, entry.id)));
        Ok(())
    }
}
