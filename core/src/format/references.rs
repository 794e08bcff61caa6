//! The names and asset paths that one file refers to, found through the schemas.

use bstr::ByteSlice;

use super::document::Content;
use super::material::{Operation, SurfaceMaterial};
use super::ozls::{Def, Entry, Goal, Opcode, Statement, def_key};
use super::ozone::{World, line_key};
use super::pawn::Pawn;
use super::{Document, pawn};
use crate::base::text::Span;
use crate::base::{FilePath, ItemId};
use crate::schema::field::{Field, ValueKind};
use crate::schema::{DefType, NameKind, Rule, rules};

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
    /// What is reported if it leads nowhere.
    pub when_missing: Option<&'static Rule>,
}

/// A pawn's script is bound to the NPC type that has the def's own name.
pub(crate) const SCRIPT_OF_NPC: Field =
    Field::reference("entity", "", NameKind::Npc).when_missing(&rules::PAWN_DEF_WITHOUT_CFG);

/// A picture that a material is baked from. The game itself never loads it.
pub(crate) const SOURCE_OF_MATERIAL: Field = undeclared_asset("node");

/// Stands for a path that no schema declares. `key` says what part of the file it is in.
const fn undeclared_asset(key: &'static str) -> Field {
    Field::reference(key, "", NameKind::Asset)
}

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
    /// Takes whatever names the value of `field` holds.
    fn add(&mut self, field: &Field, span: Span, item: Option<ItemId>) {
        match field.kind {
            ValueKind::Reference(kind) => self.add_name(field, kind, span, item),
            ValueKind::Asset(_) => self.add_name(field, NameKind::Asset, span, item),
            ValueKind::List(&ValueKind::Reference(kind)) => {
                let mut start = span.start;
                for name in self.text[span].split(|&byte| byte == b',') {
                    self.add_name(field, kind, start..start + name.len(), item);
                    start += name.len() + 1;
                }
            }
            _ => {}
        }
    }

    fn add_name(&mut self, field: &Field, kind: NameKind, span: Span, item: Option<ItemId>) {
        let name = self.text[span.clone()].to_str_lossy().into_owned();
        let means_any = kind == NameKind::ObjectiveTarget && name == "*";
        if name.is_empty() || means_any {
            return;
        }
        self.found.push(Reference {
            kind,
            name,
            span,
            item,
            key: field.key,
            is_implicit: false,
            when_missing: field.when_missing,
        });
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
            self.add(&SCRIPT_OF_NPC, def.name_span.clone(), None);
        }
        for entry in def.entries.iter().filter(|entry| !entry.erased) {
            self.def_entry(def, entry);
        }
        for entry in def.variants.iter().flat_map(|(_, overrides)| overrides) {
            self.add(
                &undeclared_asset("variants"),
                self.unquoted(&entry.value_span),
                None,
            );
        }
        for action in def.actions() {
            for span in action.statements(self.text) {
                self.statement(&Statement::read(self.text, span));
            }
        }
    }

    fn def_entry(&mut self, def: &Def, entry: &Entry) {
        // A quoted stat is a mistake of its own; it still means the name inside the quotes.
        let span = self.unquoted(&entry.value_span);
        let (field, in_stats) = def.field(&entry.key);

        if field.key == def_key::TARGET.name()
            && let Some(goal) = Goal::of(def)
        {
            // An NPC type and a pickup may share a name; the objective's type tells which is meant.
            if goal.target.is_some() {
                self.add_name(&field, goal.name_kind(), span, None);
            }
        } else if !field.key.is_empty() && in_stats == entry.in_stats {
            self.add(&field, span, None);
        } else if is_asset_path(&self.text[span.clone()]) {
            self.add(&undeclared_asset("stats"), span, None);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        let (Some(opcode), Some(first)) = (statement.opcode, statement.arguments.first()) else {
            return;
        };
        let is_path = self.text[first.clone()].find_byteset(b"/\\").is_some();

        if let Some(field) = opcode.reference() {
            // A path may hold spaces, so it runs to the end of the statement.
            let is_asset = opcode.refers_to() == Some(NameKind::Asset);
            let end = if is_asset {
                statement.span.end
            } else {
                first.end
            };
            self.add(&field, self.unquoted(&(first.start..end)), None);
        } else if opcode == Opcode::SetSkybox && is_path {
            self.add(&undeclared_asset(opcode.name()), self.unquoted(first), None);
        }
    }

    fn pawn(&mut self, pawn: &Pawn) {
        for entry in &pawn.entries {
            let mut field = pawn::field_of(&entry.key);
            if field.key.is_empty() && is_asset_path(entry.value.as_bytes()) {
                field = undeclared_asset("keys");
            }
            self.add(&field, entry.value_span.clone(), None);
        }
    }

    fn material(&mut self, material: &SurfaceMaterial) {
        for node in &material.nodes {
            if let Operation::Texture(path) = &node.operation {
                self.add(&SOURCE_OF_MATERIAL, path.span.clone(), None);
            }
        }
        for path in material.baked.iter().flatten() {
            self.add(&undeclared_asset("baked"), path.span.clone(), None);
        }
    }

    fn world(&mut self, world: &World) {
        for entry in world.referring() {
            for (field, span) in entry.item.words() {
                let in_file = entry.start + span.start..entry.start + span.end;
                self.add(field, in_file, Some(entry.id));
            }
        }

        for (zone, name) in world.unnamed_zones() {
            self.found.push(Reference {
                kind: NameKind::Def(DefType::SkyZone),
                name,
                span: zone.start..zone.start,
                item: Some(zone.id),
                key: line_key::NAME.name(),
                is_implicit: true,
                when_missing: None,
            });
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
        Content::Pawn(pawn) => collector.pawn(pawn),
        Content::World(world) => collector.world(world),
        Content::Material(material) => collector.material(material),
        Content::Monster(file) => collector.found = file.references(),
        Content::Settings(_)
        | Content::Package(_)
        | Content::Asset
        | Content::Foreign(_)
        | Content::FolderLink => {}
    }

    collector
        .found
        .sort_by_key(|reference| reference.span.start);
    collector.found
}
