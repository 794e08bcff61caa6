//! Renaming, duplicating and deleting whatever has a name, with all that follows from it.

mod delete;
mod duplicate;
mod flags;
mod materials;
mod moving;
mod rename;
mod side_effects;

use std::collections::BTreeMap;

use bstr::ByteSlice;

pub use delete::delete;
pub use duplicate::duplicate;
pub(crate) use flags::check_flag_name;
pub use moving::finish_world_renames;
pub(crate) use moving::{move_file, move_folder};
pub use rename::rename;
pub(crate) use rename::set_or_rename;
pub use side_effects::side_effects_of_rename;

use super::structure::check_new_name;
use crate::base::text::Splice;
use crate::base::{FileId, Refusal, Target};
use crate::format::monster::Monster;
use crate::format::ozls::check_name;
use crate::format::{Reference, pawn_key};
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
    Material,
    PathNode,
}

impl SymbolKind {
    fn of(files: &Files, symbol: &Symbol) -> Result<Self, Refusal> {
        if symbol.is_world_flag {
            refuse!(
                "`{}` is a world flag, which has no file; change the scripts that name it",
                symbol.name
            );
        }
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
            Some((Namespace::Material, _)) => Ok(Self::Material),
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
            Self::Material => Some(Namespace::Material),
            Self::PathNode => None,
        }
    }
}

/// Refuses a name that the symbol, or a copy of it, cannot have.
fn check_free(files: &Files, symbol: &Symbol, new: &str) -> Result<(), Refusal> {
    let document = files.require(symbol.target.file)?;
    let kind = SymbolKind::of(files, symbol)?;
    let Some(namespace) = kind.namespace() else {
        if files.index().knows(NameKind::PathNode, new, Some(document)) {
            refuse!("the world already has a path node `{new}`");
        }
        return Ok(check_name(new)?);
    };
    let SymbolKind::Def(def_type) = kind else {
        return check_new_name(files, namespace, None, None, new);
    };

    // Defs of the hierarchy are global wherever they lie.
    let scope = if def_type.is_hierarchy() {
        None
    } else {
        document.path().world_folder()
    };
    check_new_name(files, namespace, Some(def_type), scope, new)
}

/// New names and paths for references. They are gathered before any is applied, since an edit moves the spans.
#[derive(Default)]
struct Rewrites {
    splices: BTreeMap<FileId, Vec<Splice>>,
    /// Those that cannot be spliced: a name that is not written, or one in a monster's quoted text.
    by_key: Vec<(FileId, Reference, String)>,
}

impl Rewrites {
    fn add(&mut self, files: &Files, file: FileId, reference: &Reference, new: &str) {
        let Some(document) = files.get(file).filter(|it| !it.path().is_packed()) else {
            return;
        };
        // A monster's id needs no escapes, and a variant's new base does not exist yet.
        let may_need_escapes = document.monster().is_some() && reference.kind != NameKind::Monster;
        if reference.is_implicit || may_need_escapes {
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
        // A replacement character can be longer than the bytes that it stands for, and so shift the offsets.
        let offsets_hold = !compared.contains_str("\u{FFFD}");
        if offsets_hold {
            self.splice(file, smallest);
        } else {
            self.splice(file, Splice::replace(reference.span.clone(), new));
        }
    }

    fn splice(&mut self, file: FileId, splice: Splice) {
        self.splices.entry(file).or_default().push(splice);
    }

    fn apply(self, edit: &mut Edit<'_>) -> Result<(), Refusal> {
        for (file, splices) in self.splices {
            materials::keeping_hash_current(edit, file, |edit| edit.splice(file, splices))?;
        }
        for (file, reference, new) in self.by_key {
            let target = Target {
                file,
                item: reference.item,
            };
            let key = whole_key(edit, target, reference.key);
            properties::set(edit, target, &key, Some(&new))?;
        }
        Ok(())
    }
}

/// A monster's keys are whole paths, where a reference has only the part within its element.
fn whole_key(files: &Files, target: Target, key: &str) -> String {
    let path = || {
        let file = files.get(target.file)?.monster()?;
        Some(file.monster()?.path_of(file.element(target.item?)?))
    };
    path().map_or(key.to_owned(), |path| format!("{path}.{key}"))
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
    let candidates = [
        (pawn_key::SPRITE_PATH, "png"),
        (pawn_key::SCREAM_PATH, "wav"),
        (pawn_key::SCREAM_PATH, "mp3"),
    ];
    let mut found = Vec::new();
    for (key, extension) in candidates {
        if let Some(file) = files.find(&format!("{}/{name}.{extension}", folders::NPC_ASSETS)) {
            found.push((key.name(), file));
        }
    }
    found
}
