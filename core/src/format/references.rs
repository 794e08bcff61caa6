//! The names and asset paths that one file refers to, found through the schemas.

use bstr::ByteSlice;

use super::document::Content;
use super::ozls::{Def, Goal, Opcode, Statement};
use super::{Document, pawn};
use crate::base::text::Span;
use crate::base::{FilePath, ItemId};
use crate::schema::field::{Field, ValueKind};
use crate::schema::{DefType, NameKind};

#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub kind: NameKind,
    pub name: String,
    /// Without any quotes that the engine drops.
    pub span: Span,
    pub item: Option<ItemId>,
    /// The key or opcode that holds it.
    pub key: &'static str,
    /// The name is written nowhere, but follows from something else, such as a zone's place among
    /// its kind. The span is then empty.
    pub is_implicit: bool,
}

/// Stats that name something, in the types of def whose other stats have no schema.
const NAMING_STATS: [(DefType, &str, NameKind); 4] = [
    (DefType::Skill, "requires", NameKind::Def(DefType::Skill)),
    (
        DefType::Upgrade,
        "starting_weapon",
        NameKind::Def(DefType::Weapon),
    ),
    (
        DefType::GameType,
        "allowed_weapons",
        NameKind::Def(DefType::Weapon),
    ),
    (DefType::GameType, "allowed_spawn_pawns", NameKind::Npc),
];

/// Whether the value of a key that no schema knows is the path of an asset.
fn is_asset_path(value: &[u8]) -> bool {
    let path = FilePath::moved(&value.to_str_lossy());
    let is_media = path.is_picture() || path.is_model() || path.is_sound();
    path.is_in_game() || is_media && value.find_byteset(b"/\\").is_some()
}

struct Collector<'a> {
    text: &'a [u8],
    found: Vec<Reference>,
}

impl Collector<'_> {
    fn add(&mut self, kind: NameKind, key: &'static str, span: Span, item: Option<ItemId>) {
        let name = self.text[span.clone()].to_str_lossy().into_owned();
        if !(name.is_empty() || kind == NameKind::ObjectiveTarget && name == "*") {
            self.found.push(Reference {
                kind,
                name,
                span,
                item,
                key,
                is_implicit: false,
            });
        }
    }

    fn field(&mut self, field: &Field, span: Span, item: Option<ItemId>) {
        match field.kind {
            ValueKind::Reference(kind) => self.add(kind, field.key, span, item),
            ValueKind::Asset(_) => self.add(NameKind::Asset, field.key, span, item),
            ValueKind::List(&ValueKind::Reference(kind)) => self.list(kind, field.key, span, item),
            _ => {}
        }
    }

    fn list(&mut self, kind: NameKind, key: &'static str, span: Span, item: Option<ItemId>) {
        let mut start = span.start;
        for name in self.text[span].split(|&byte| byte == b',') {
            self.add(kind, key, start..start + name.len(), item);
            start += name.len() + 1;
        }
    }

    fn unquoted(&self, span: &Span) -> Span {
        if matches!(self.text[span.clone()], [b'"', .., b'"']) {
            span.start + 1..span.end - 1
        } else {
            span.clone()
        }
    }

    fn def(&mut self, def: &Def) {
        if def.def_type() == Some(DefType::Pawn) {
            self.add(NameKind::Npc, "entity", def.name_span.clone(), None);
        }
        for entry in def.entries.iter().filter(|entry| !entry.erased) {
            // A quoted stat is a mistake of its own; it still means the name inside the quotes.
            let span = self.unquoted(&entry.value_span);
            let naming_stat = NAMING_STATS
                .iter()
                .find(|(def_type, key, _)| Some(*def_type) == def.def_type() && *key == entry.key);
            match def.field(&entry.key) {
                _ if let Some(&(_, key, kind)) = naming_stat => self.list(kind, key, span, None),
                // An NPC type and a pickup may share a name; the objective's type tells which is meant.
                (field, _)
                    if field.key == "target"
                        && let Some(goal) = Goal::of(def) =>
                {
                    let means_any = goal.target.is_none();
                    if !means_any {
                        self.add(goal.name_kind(), field.key, span.clone(), None);
                    }
                }
                (field, in_stats) if !field.key.is_empty() && in_stats == entry.in_stats => {
                    self.field(&field, span, None)
                }
                _ if is_asset_path(&self.text[span.clone()]) => {
                    self.add(NameKind::Asset, "stats", span, None)
                }
                _ => {}
            }
        }
        for entry in def.variants.iter().flat_map(|(_, overrides)| overrides) {
            self.add(
                NameKind::Asset,
                "variants",
                self.unquoted(&entry.value_span),
                None,
            );
        }
        for span in def
            .actions()
            .iter()
            .flat_map(|action| action.statements(self.text))
        {
            let statement = Statement::read(self.text, span);
            let (Some(opcode), Some(first)) = (statement.opcode, statement.arguments.first())
            else {
                continue;
            };
            match opcode.refers_to() {
                Some(NameKind::Asset) => self.add(
                    NameKind::Asset,
                    opcode.name(),
                    self.unquoted(&(first.start..statement.span.end)),
                    None,
                ),
                Some(kind) => self.add(kind, opcode.name(), self.unquoted(first), None),
                None if opcode == Opcode::SetSkybox
                    && self.text[first.clone()].find_byteset(b"/\\").is_some() =>
                {
                    self.add(NameKind::Asset, opcode.name(), self.unquoted(first), None);
                }
                None => {}
            }
        }
    }
}

/// In file order.
pub(crate) fn collect(document: &Document) -> Vec<Reference> {
    let mut collector = Collector {
        text: document.bytes(),
        found: Vec::new(),
    };
    match document.content() {
        Content::Def(def) => collector.def(def),
        Content::Pawn(pawn) => {
            for entry in &pawn.entries {
                let field = pawn::field_of(&entry.key);
                if field.key.is_empty() && is_asset_path(entry.value.as_bytes()) {
                    collector.add(NameKind::Asset, "keys", entry.value_span.clone(), None);
                } else {
                    collector.field(&field, entry.value_span.clone(), None);
                }
            }
        }
        Content::World(world) => {
            for entry in world.entries() {
                for (field, span) in entry.item.words() {
                    collector.field(
                        field,
                        entry.start + span.start..entry.start + span.end,
                        Some(entry.id),
                    );
                }
            }
            collector
                .found
                .extend(
                    world
                        .unnamed_zones()
                        .into_iter()
                        .map(|(zone, name)| Reference {
                            kind: NameKind::Def(DefType::SkyZone),
                            name,
                            span: zone.start..zone.start,
                            item: Some(zone.id),
                            key: "name",
                            is_implicit: true,
                        }),
                );
        }
        Content::Monster(file) => collector.found = file.references(),
        Content::Settings(_) | Content::Asset | Content::Foreign(_) | Content::FolderLink => {}
    }
    collector
        .found
        .sort_by_key(|reference| reference.span.start);
    collector.found
}
