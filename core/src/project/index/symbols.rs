//! Going from a reference to what it names, and back.

use super::defined_by;
use crate::base::text::Span;
use crate::base::{FileId, Target};
use crate::format::ozone::{Kind, line_key};
use crate::format::{Document, Reference, pawn_key};
use crate::project::Files;
use crate::project::lookup::pawn_of;
use crate::schema::{DefType, NameKind, Namespace};

/// Something that has a name: a def, a world, an NPC type, a material, a monster, a path node or a world flag.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    pub name: String,
    /// What it is, in words.
    pub label: String,
    pub target: Target,
    /// Where the name is written. A world's name is its folder's, so it is written nowhere.
    pub span: Option<Span>,
    /// Its target is then only the first script that names it.
    pub is_world_flag: bool,
}

impl Symbol {
    /// What the target itself defines.
    pub fn defined_at(files: &Files, target: Target) -> Option<Self> {
        let document = files.get(target.file)?;
        if let Some(id) = target.item {
            let entry = document
                .world()?
                .entry(id)
                .filter(|entry| entry.item.kind() == Some(Kind::PathNode))?;
            let span = entry
                .item
                .span_of(line_key::NAME.name())
                .map(|span| entry.start + span.start..entry.start + span.end);
            return Some(Self {
                name: entry.item.get(line_key::NAME)?.into(),
                label: NameKind::PathNode.label(),
                target,
                span,
                is_world_flag: false,
            });
        }

        let (namespace, name) = defined_by(document)?;
        let (kind, span) = match namespace {
            Namespace::Def => {
                let def = document.def()?;
                (NameKind::Def(def.def_type()?), Some(def.name_span.clone()))
            }
            Namespace::Npc => {
                let entry = document.pawn()?.entry(pawn_key::NAME.name())?;
                (NameKind::Npc, Some(entry.value_span.clone()))
            }
            Namespace::Material => {
                let written = document.material()?.name.as_ref();
                (NameKind::SurfaceMaterial, written.map(|it| it.span.clone()))
            }
            Namespace::World => (NameKind::World, None),
            Namespace::Monster => (NameKind::Monster, None),
        };
        Some(Self {
            name: name.to_owned(),
            label: kind.label(),
            target,
            span,
            is_world_flag: false,
        })
    }

    /// What a reference in `file` leads to.
    pub fn named_by(files: &Files, file: FileId, reference: &Reference) -> Option<Self> {
        if reference.kind == NameKind::WorldFlag {
            return Self::world_flag(files, &reference.name);
        }
        Self::defined_at(files, resolve(files, file, files.get(file)?, reference)?)
    }

    /// Every reference to it, in order of path and place.
    pub fn uses<'a>(&self, files: &'a Files) -> Vec<(FileId, &'a Reference)> {
        let mut users: Vec<FileId> = files.index().mentioning(&self.name).collect();
        // A monster's id need not be spelled like the name of its NPC type.
        let own_file = files.get(self.target.file);
        if own_file.is_some_and(|document| document.pawn().is_some()) {
            let monsters = files.index().all(Namespace::Monster);
            users.extend(monsters.map(|(_, monster)| monster.file));
        }
        let mut users: Vec<_> = users
            .into_iter()
            .filter_map(|file| Some((file, files.get(file)?)))
            .collect();
        users.sort_by_key(|(_, document)| document.path());
        users.dedup_by_key(|(file, _)| *file);

        let mut uses = Vec::new();
        for (file, document) in users {
            for reference in document.references() {
                let is_use = if self.is_world_flag {
                    reference.kind == NameKind::WorldFlag && reference.name == self.name
                } else {
                    let may_be_a_use = reference.name == self.name || reference.is_implicit;
                    may_be_a_use && resolve(files, file, document, reference) == Some(self.target)
                };
                if is_use {
                    uses.push((file, reference));
                }
            }
        }
        uses
    }
}

fn resolve(
    files: &Files,
    file: FileId,
    document: &Document,
    reference: &Reference,
) -> Option<Target> {
    let index = files.index();
    let name = reference.name.as_str();
    let kind = reference.kind;
    if kind == NameKind::PathNode {
        let mut nodes = document.world()?.of_kind(Kind::PathNode);
        let node = nodes.find(|node| node.item.get(line_key::NAME).as_deref() == Some(name))?;
        return Some(Target::item(file, node.id));
    }
    if kind == NameKind::Npc
        && let Some(monster) = document.monster()
    {
        let (_, pawn) = pawn_of(files, monster.monster()?)?;
        return Some(Target::file(pawn));
    }

    let found = index.resolve(kind, name, Some(document));
    let defining_file = if kind == NameKind::Def(DefType::SkyZone) {
        // The game sends a zone's events to whatever def has its name.
        found.or_else(|| index.any_def(name, document))?
    } else {
        found.or_else(|| only_local_def(files, document, reference))?
    };
    Some(Target::file(defining_file))
}

/// A global def runs inside worlds, and can name a def that exists only in one of them.
fn only_local_def(files: &Files, from: &Document, reference: &Reference) -> Option<FileId> {
    let [only] = files.index().definitions(Namespace::Def, &reference.name) else {
        return None;
    };
    if from.path().world_folder().is_some() {
        return None;
    }
    files
        .index()
        .resolve(reference.kind, &reference.name, Some(files.get(only.file)?))
}
