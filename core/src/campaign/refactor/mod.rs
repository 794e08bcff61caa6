//! Renaming, duplicating and deleting whatever has a name, with all that follows from it.

mod delete;
mod duplicate;
mod moving;
mod rename;
mod side_effects;

use std::collections::BTreeMap;

use bstr::ByteSlice;

pub use delete::delete;
pub use duplicate::duplicate;
pub use moving::finish_world_renames;
pub(crate) use moving::move_file;
pub use rename::rename;
pub(crate) use rename::set_or_rename;
pub use side_effects::side_effects_of_rename;

use super::structure::check_new_name;
use crate::base::text::Splice;
use crate::base::{FileId, Refusal, Target};
use crate::format::Reference;
use crate::format::monster::Monster;
use crate::format::ozls::check_name;
use crate::project::index::{self, Symbol};
use crate::project::{Edit, Files};
use crate::schema::{DefType, NameKind, Namespace, folders};
use crate::values::properties;
use crate::{monster, refuse};

/// What a symbol is.
#[derive(Clone, Copy, PartialEq)]
enum SymbolKind {
    Def(DefType),
    World,
    Npc,
    Monster,
    PathNode,
}

impl SymbolKind {
    fn of(files: &Files, symbol: &Symbol) -> Result<Self, Refusal> {
        let document = files.require(symbol.target.file)?;
        if symbol.target.item.is_some() {
            return Ok(Self::PathNode);
        }
        if let Some(def_type) = document.def().and_then(|def| def.def_type()) {
            return Ok(Self::Def(def_type));
        }
        match index::defined_by(document) {
            Some((Namespace::World, _)) => Ok(Self::World),
            Some((Namespace::Npc, _)) => Ok(Self::Npc),
            Some((Namespace::Monster, _)) => Ok(Self::Monster),
            Some((Namespace::Def, _)) | None => {
                refuse!("{} no longer defines `{}`", document.path(), symbol.name)
            }
        }
    }

    fn namespace(self) -> Option<Namespace> {
        match self {
            Self::Def(_) => Some(Namespace::Def),
            Self::World => Some(Namespace::World),
            Self::Npc => Some(Namespace::Npc),
            Self::Monster => Some(Namespace::Monster),
            Self::PathNode => None,
        }
    }
}

/// Refuses a name that the symbol, or a copy of it, cannot have.
fn check_free(files: &Files, symbol: &Symbol, new: &str) -> Result<(), Refusal> {
    let document = files.require(symbol.target.file)?;
    let kind = SymbolKind::of(files, symbol)?;
    match (kind, kind.namespace()) {
        (SymbolKind::Def(def_type), _) => {
            let scope = document
                .path()
                .world_folder()
                .filter(|_| !def_type.is_hierarchy());
            check_new_name(files, Namespace::Def, Some(def_type), scope, new)
        }
        (_, Some(namespace)) => check_new_name(files, namespace, None, None, new),
        (_, None) if files.index().knows(NameKind::PathNode, new, Some(document)) => {
            refuse!("the world already has a path node `{new}`")
        }
        (_, None) => Ok(check_name(new)?),
    }
}

/// New names and paths for references, gathered while their spans are still good.
#[derive(Default)]
struct Rewrites {
    splices: BTreeMap<FileId, Vec<Splice>>,
    /// Those that cannot be spliced: a name that is not written, or one in a monster's quoted text.
    by_key: Vec<(FileId, Reference, String)>,
}

impl Rewrites {
    fn add(&mut self, files: &Files, file: FileId, reference: &Reference, new: &str) {
        let is_in_monster = files
            .get(file)
            .is_some_and(|document| document.monster().is_some());
        if reference.is_implicit || is_in_monster {
            self.by_key.push((file, reference.clone(), new.to_owned()));
            return;
        }

        // Where a path holds bytes that are not UTF-8, replacing only what differs keeps them.
        let smallest = Splice::between(
            reference.span.start,
            reference.name.as_bytes(),
            new.as_bytes(),
        );
        let compared = &reference.name.as_bytes()[..smallest.span.end - reference.span.start];
        let offsets_hold = !compared.contains_str("\u{FFFD}");
        self.splice(
            file,
            if offsets_hold {
                smallest
            } else {
                Splice::replace(reference.span.clone(), new)
            },
        );
    }

    fn splice(&mut self, file: FileId, splice: Splice) {
        self.splices.entry(file).or_default().push(splice);
    }

    fn apply(self, edit: &mut Edit<'_>) -> Result<(), Refusal> {
        for (file, splices) in self.splices {
            edit.splice(file, splices)?;
        }
        for (file, reference, new) in self.by_key {
            properties::set(
                edit,
                Target {
                    file,
                    item: reference.item,
                },
                reference.key,
                Some(&new),
            )?;
        }
        Ok(())
    }
}

fn change_monster(
    edit: &mut Edit<'_>,
    file: FileId,
    change: impl FnOnce(&mut Monster),
) -> Result<(), Refusal> {
    edit.keeping_selection(|edit| {
        monster::change(edit, file, |monster| {
            change(monster);
            Ok(None)
        })
    })
}

/// The sprite and the scream that the game finds by an NPC type's name, each with the key that overrides it.
fn files_named_after_npc(files: &Files, name: &str) -> Vec<(&'static str, FileId)> {
    let find = |(key, extension)| {
        Some((
            key,
            files.find(&format!("{}/{name}.{extension}", folders::NPC_ASSETS))?,
        ))
    };
    [
        ("sprite_path", "png"),
        ("scream_path", "wav"),
        ("scream_path", "mp3"),
    ]
    .into_iter()
    .filter_map(find)
    .collect()
}
