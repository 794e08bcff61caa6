//! A world's groups: runs of lines between `# @group` and `# @end`.

use std::ops::Range;

use super::markers::{CLOSING, Marker, Opening};
use super::{Entry, World};
use crate::base::ItemId;
use crate::base::text::{self, Span};
use crate::schema::problem::excerpt;
use crate::schema::{Problem, rules};

pub(crate) const MAX_DEPTH: usize = 32;

#[derive(Clone, Debug)]
pub struct Group {
    pub opening: Opening,
    /// The two marker lines, without their line endings.
    pub first_line: Span,
    pub last_line: Span,
    /// An index into [`World::groups`].
    pub parent: Option<usize>,
    /// How many groups are round it.
    pub depth: usize,
    /// Its part of [`World::entries`], inner groups included.
    pub places: Range<usize>,
}

impl Group {
    pub fn span(&self) -> Span {
        self.first_line.start..self.last_line.end
    }
}

/// A marker that makes no group.
#[derive(Clone, Debug)]
pub(crate) enum Fault {
    Unclosed(Span),
    Stray(Span),
    TooDeep(Span),
}

impl Fault {
    pub fn problem(&self, bytes: &[u8]) -> Problem {
        let problem =
            |line: &Span, message| Problem::new(&rules::GROUP_MARKER, line.clone(), message);
        match self {
            Self::Unclosed(line) => {
                let message = format!("`{}` has no `{CLOSING}`", excerpt(&bytes[line.clone()]));
                let closing =
                    text::insert_line_after(bytes, paragraph_end(bytes, line), CLOSING.as_bytes());
                problem(line, message).fixed_by_splices("Close the group", vec![closing])
            }
            Self::Stray(line) => problem(line, format!("this `{CLOSING}` closes no group"))
                .fixed_by_splices(
                    "Remove the marker",
                    vec![text::remove_lines(bytes, line.clone())],
                ),
            Self::TooDeep(line) => problem(line, format!("groups nest at most {MAX_DEPTH} deep")),
        }
    }
}

/// The end of the last line before a blank one or a marker.
fn paragraph_end(bytes: &[u8], first: &Span) -> usize {
    let later = text::lines_in(bytes, text::next_line_start(bytes, first.end)..bytes.len());
    let goes_on = |line: &Span| {
        let line = &bytes[line.clone()];
        !line.trim_ascii().is_empty() && Marker::read(line).is_none()
    };
    later
        .take_while(goes_on)
        .last()
        .map_or(first.end, |line| line.end)
}

#[derive(Debug, Default)]
pub(super) struct Groups {
    /// In the order that they open.
    all: Vec<Group>,
    pub faults: Vec<Fault>,
}

impl Groups {
    pub fn read(bytes: &[u8], entries: &[Entry]) -> Self {
        let body = text::body_start(bytes);
        let place_of = |line: &Span| entries.partition_point(|entry| entry.start < line.start);
        let mut groups = Self::default();
        let mut open = Vec::new();
        for start in memchr::memmem::find_iter(bytes, "# @") {
            if start != body && bytes[start - 1] != b'\n' {
                continue;
            }
            let line = start..text::line_end(bytes, start);
            match Marker::read(&bytes[line.clone()]) {
                Some(Marker::Open(opening)) => open.push((opening, line)),
                Some(Marker::End) => match open.pop() {
                    Some((opening, first_line)) => groups.all.push(Group {
                        opening,
                        places: place_of(&first_line)..place_of(&line),
                        first_line,
                        last_line: line,
                        parent: None,
                        depth: 0,
                    }),
                    None => groups.faults.push(Fault::Stray(line)),
                },
                None => {}
            }
        }
        groups
            .faults
            .extend(open.into_iter().map(|(_, line)| Fault::Unclosed(line)));
        groups.nest();
        groups
    }

    fn nest(&mut self) {
        let mut closed = std::mem::take(&mut self.all);
        closed.sort_by_key(|group| group.first_line.start);

        let mut around: Vec<usize> = Vec::new();
        for mut group in closed {
            around.retain(|&outer| self.all[outer].span().contains(&group.first_line.start));
            if around.len() == MAX_DEPTH {
                self.faults.push(Fault::TooDeep(group.first_line));
                continue;
            }
            group.parent = around.last().copied();
            group.depth = around.len();
            around.push(self.all.len());
            self.all.push(group);
        }
    }
}

/// Something that is selected, moved and copied as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// An index into [`World::entries`].
    Item(usize),
    /// An index into [`World::groups`].
    Group(usize),
}

impl World {
    /// In the order that they open, so a group's inner ones follow it.
    pub fn groups(&self) -> &[Group] {
        &self.groups.all
    }

    /// The groups that hold the byte at `offset`, innermost first.
    pub fn groups_at(&self, offset: usize) -> impl Iterator<Item = usize> {
        let groups = self.groups();
        let opened = groups.partition_point(|group| group.first_line.start <= offset);
        std::iter::successors(opened.checked_sub(1), |&index| groups[index].parent)
            .filter(move |&index| groups[index].span().contains(&offset))
    }

    /// The group itself and all that are inside it.
    pub fn groups_within(&self, group: usize) -> Range<usize> {
        let end = self.groups()[group].last_line.start;
        group
            ..self
                .groups()
                .partition_point(|it| it.first_line.start < end)
    }

    pub fn members(&self, unit: Unit) -> &[Entry] {
        &self.entries()[self.places_of(unit)]
    }

    pub(crate) fn places_of(&self, unit: Unit) -> Range<usize> {
        match unit {
            Unit::Item(place) => place..place + 1,
            Unit::Group(group) => self.groups()[group].places.clone(),
        }
    }

    pub(crate) fn span_of(&self, unit: Unit) -> Span {
        match unit {
            Unit::Item(place) => self.entries()[place].span(),
            Unit::Group(group) => self.groups()[group].span(),
        }
    }

    pub fn parent_of(&self, unit: Unit) -> Option<usize> {
        match unit {
            Unit::Item(place) => self.groups_at(self.entries()[place].start).next(),
            Unit::Group(group) => self.groups()[group].parent,
        }
    }

    /// The items in file order, with the outermost group in place of those that fill one.
    pub fn units(&self, ids: &[ItemId]) -> Vec<Unit> {
        let mut places: Vec<usize> = ids.iter().filter_map(|&id| self.place_of(id)).collect();
        places.sort_unstable();
        places.dedup();

        let mut units = Vec::new();
        let mut rest = &places[..];
        while let Some(&place) = rest.first() {
            let is_filled = |&group: &usize| {
                let held = &self.groups()[group].places;
                held.start == place && rest.get(held.len() - 1) == Some(&(held.end - 1))
            };
            // While a marker is amiss, there is no telling which of the others belong together.
            let filled = self
                .groups_at(self.entries()[place].start)
                .filter(is_filled)
                .last();
            let filled = filled.filter(|_| self.groups.faults.is_empty());
            let unit = filled.map_or(Unit::Item(place), Unit::Group);
            rest = &rest[self.places_of(unit).len()..];
            units.push(unit);
        }
        units
    }

    pub(crate) fn marker_fault(&self) -> Option<&Fault> {
        self.groups.faults.first()
    }
}
