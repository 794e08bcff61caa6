//! All defs of one type, or all NPC types, as rows and columns. A cell is read only when it is asked for.

mod figures;

use std::cmp::Ordering;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};

pub use figures::Figure;

use super::{Campaign, structure};
use crate::base::{FileId, Refusal, Target};
use crate::format::ozls::BODY;
use crate::format::{Document, pawn, pawn_key};
use crate::project::{Edit, Files};
use crate::schema::field::{Field, Property};
use crate::schema::{DefType, NameKind, Namespace};
use crate::values::properties;

/// What a table lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Subject {
    Def(DefType),
    Npc,
}

impl Subject {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Npc].into_iter().chain(DefType::all().map(Self::Def))
    }

    /// The table that has a row for this file.
    pub fn of(document: &Document) -> Option<Self> {
        match document.def() {
            Some(def) => def.def_type().map(Self::Def),
            None => document.pawn()?.name().map(|_| Self::Npc),
        }
    }

    pub fn name_kind(self) -> NameKind {
        match self {
            Self::Def(def_type) => NameKind::Def(def_type),
            Self::Npc => NameKind::Npc,
        }
    }

    /// In the plural, as in "Weapons".
    pub fn title(self) -> String {
        let label = match self {
            Self::Def(def_type) => def_type.schema().label,
            Self::Npc => "NPC type",
        };
        let ending = if label.ends_with("sh") { "es" } else { "s" };
        format!("{label}{ending}")
    }

    /// In order of name.
    pub fn rows(self, files: &Files) -> Vec<FileId> {
        let index = files.index();
        match self {
            Self::Def(def_type) => index.defs_of(def_type).map(|(_, file)| file).collect(),
            Self::Npc => index.all(Namespace::Npc).map(|(_, it)| it.file).collect(),
        }
    }

    /// Makes a new row, and selects it.
    pub fn create(self, edit: &mut Edit<'_>, name: &str) -> Result<FileId, Refusal> {
        match self {
            Self::Def(def_type) => structure::create_def(edit, def_type, name),
            Self::Npc => structure::create_npc(edit, name),
        }
    }

    /// What the game does not read comes last.
    fn fields(self) -> Vec<&'static Field> {
        let Self::Def(def_type) = self else {
            let is_name = |field: &Field| field.key == pawn_key::NAME.name();
            return pawn::FIELDS.iter().filter(|it| !is_name(it)).collect();
        };
        let schema = def_type.schema();
        let body = BODY.iter().filter(|it| schema.body_keys.contains(&it.key));
        let mut fields: Vec<_> = schema.all_stats().chain(body).collect();
        fields.sort_by_key(|field| field.ignored);
        fields
    }
}

#[derive(Clone, Copy)]
pub enum Column {
    Name,
    Figure(&'static Figure),
    Key(&'static Field),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Name(String),
    Figure(f64),
    Value(Box<Property>),
    /// The row has no such key, or the figure cannot be worked out for it.
    Blank,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sort {
    /// An index into the table's columns.
    pub column: usize,
    pub is_descending: bool,
}

/// It holds for the revision of the files that it was made from.
pub struct Table {
    /// The name is first.
    pub columns: Vec<Column>,
    pub rows: Vec<FileId>,
    /// Each mission's place on the `next` chain, from 1.
    play_order: HashMap<FileId, usize>,
}

impl Table {
    pub fn of(files: &Files, subject: Subject) -> Self {
        let mut columns = vec![Column::Name];
        columns.extend(figures::of(subject).iter().map(Column::Figure));
        columns.extend(subject.fields().into_iter().map(Column::Key));

        let mut rows = subject.rows(files);
        let mut play_order = HashMap::new();
        if subject == Subject::Def(DefType::Mission) {
            let campaign = Campaign::of(files);
            let chain = campaign.first.map(|first| campaign.chain_from(first));
            let played = chain.into_iter().flatten();
            play_order.extend(played.filter_map(|it| campaign.missions[it].file).zip(1..));
            rows.sort_by_key(|file| play_order.get(file).copied().unwrap_or(usize::MAX));
        }
        Self {
            columns,
            rows,
            play_order,
        }
    }

    /// One for each column.
    pub fn cells(&self, files: &Files, row: FileId) -> Vec<Cell> {
        let values = properties::of(files, Target::file(row), None);
        let cell = |&column| self.cell(files, row, &values, column);
        self.columns.iter().map(cell).collect()
    }

    fn cell(&self, files: &Files, row: FileId, values: &[Property], column: Column) -> Cell {
        let cell = match column {
            Column::Name => files.get(row).map(|it| Cell::Name(it.title().to_owned())),
            Column::Figure(figure) => figure.of(self, files, row).map(Cell::Figure),
            Column::Key(field) => {
                let value = values.iter().find(|it| it.key == field.key);
                value.map(|it| Cell::Value(Box::new(it.clone())))
            }
        };
        cell.unwrap_or(Cell::Blank)
    }

    /// The rows that have each word of `query` in their name or in a written value. Blank cells sort last.
    pub fn listed(&self, files: &Files, query: &str, sort: Option<Sort>) -> Vec<FileId> {
        let words: Vec<String> = query.split_whitespace().map(str::to_lowercase).collect();
        let mut rows = self.rows.clone();
        if !words.is_empty() {
            rows.retain(|&row| {
                let text = searched_text(files, row);
                words.iter().all(|word| text.contains(word))
            });
        }
        let Some(sort) = sort.filter(|sort| sort.column < self.columns.len()) else {
            return rows;
        };

        let key_of = |row| {
            let values = properties::of(files, Target::file(row), None);
            SortKey::of(&self.cell(files, row, &values, self.columns[sort.column]))
        };
        let mut keyed: Vec<_> = rows.into_iter().map(|row| (key_of(row), row)).collect();
        keyed.sort_by(|(one, _), (other, _)| match (one, other) {
            (Some(one), Some(other)) if sort.is_descending => other.compare(one),
            (Some(one), Some(other)) => one.compare(other),
            _ => one.is_none().cmp(&other.is_none()),
        });
        keyed.into_iter().map(|(_, row)| row).collect()
    }
}

fn searched_text(files: &Files, row: FileId) -> String {
    let mut texts = Vec::from_iter(files.get(row).map(|it| it.title().to_owned()));
    let values = properties::of(files, Target::file(row), None);
    texts.extend(values.into_iter().filter_map(|property| property.value));
    texts.join(" ").to_lowercase()
}

enum SortKey {
    Number(f64),
    Text(String),
}

impl SortKey {
    fn of(cell: &Cell) -> Option<Self> {
        let text = match cell {
            Cell::Name(name) => name,
            Cell::Value(property) => property.effective(),
            Cell::Figure(number) => return Some(Self::Number(*number)),
            Cell::Blank => return None,
        };
        match text.parse() {
            Ok(number) => Some(Self::Number(number)),
            Err(_) => (!text.is_empty()).then(|| Self::Text(with_padded_numbers(text))),
        }
    }

    fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Number(one), Self::Number(other)) => one.total_cmp(other),
            (Self::Text(one), Self::Text(other)) => one.cmp(other),
            (Self::Number(_), Self::Text(_)) => Ordering::Less,
            (Self::Text(_), Self::Number(_)) => Ordering::Greater,
        }
    }
}

/// So that `Level2` comes before `level10`.
fn with_padded_numbers(text: &str) -> String {
    let letters: Vec<char> = text.to_lowercase().chars().collect();
    let runs = letters.chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit());
    let padded = |run: &[char]| {
        let width = if run[0].is_ascii_digit() { 10 } else { 0 };
        format!("{:0>width$}", String::from_iter(run))
    };
    runs.map(padded).collect()
}
