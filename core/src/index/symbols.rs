//! Going from a reference to what it names, and back.

use super::{NameKind, Namespace, Reference, defined_by};
use crate::ozone::Kind;
use crate::text::Span;
use crate::{Document, FileId, Files, Target};

/// Something that has a name: a def, a world, an NPC type, a monster or a path node.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    pub name: String,
    /// What it is, in words.
    pub label: String,
    pub target: Target,
    /// Where the name is written. A world's name is its folder's, so it is written nowhere.
    pub span: Option<Span>,
}

impl Symbol {
    /// What the target itself defines.
    pub fn defined_at(files: &Files, target: Target) -> Option<Self> {
        let document = files.get(target.file)?;
        if let Some(id) = target.item {
            let entry =
                document.world()?.entry(id).filter(|entry| entry.item.kind() == Some(Kind::PathNode))?;
            let span =
                entry.item.span_of("name").map(|span| entry.start + span.start..entry.start + span.end);
            return Some(Self {
                name: entry.item.text("name")?.into(),
                label: NameKind::PathNode.label(),
                target,
                span,
            });
        }
        let (namespace, name) = defined_by(document)?;
        let (kind, span) = match namespace {
            Namespace::Def => {
                (NameKind::Def(document.def()?.def_type()?), Some(document.def()?.name_span.clone()))
            }
            Namespace::Npc => (NameKind::Npc, Some(document.pawn()?.entry("name")?.value_span.clone())),
            Namespace::World => (NameKind::World, None),
            Namespace::Monster => (NameKind::Monster, None),
        };
        Some(Self { name: name.to_owned(), label: kind.label(), target, span })
    }

    /// What a reference in `file` leads to.
    pub fn named_by(files: &Files, file: FileId, reference: &Reference) -> Option<Self> {
        Self::defined_at(files, resolve(files, file, files.get(file)?, reference)?)
    }

    /// Every reference to it, in order of path and place.
    pub fn uses<'a>(&self, files: &'a Files) -> Vec<(FileId, &'a Reference)> {
        let mut users: Vec<_> =
            files.index().mentioning(&self.name).filter_map(|file| Some((file, files.get(file)?))).collect();
        users.sort_by_key(|(_, document)| document.path());
        let in_file = |(file, document): (FileId, &'a std::sync::Arc<Document>)| {
            let is_use = move |reference: &&Reference| {
                reference.name == self.name && resolve(files, file, document, reference) == Some(self.target)
            };
            document.references().iter().filter(is_use).map(move |reference| (file, reference))
        };
        users.into_iter().flat_map(in_file).collect()
    }
}

fn resolve(files: &Files, file: FileId, document: &Document, reference: &Reference) -> Option<Target> {
    match reference.kind {
        NameKind::PathNode => (document.world()?.of_kind(Kind::PathNode))
            .find(|entry| entry.item.text("name").is_some_and(|name| name == reference.name))
            .map(|entry| Target::item(file, entry.id)),
        kind => files.index().resolve(kind, &reference.name, Some(document)).map(Target::file),
    }
}
