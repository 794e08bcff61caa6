//! Copies whatever has a name. Where the original refers to itself, the copy refers to the copy.

use super::moving::Moves;
use super::{Rewrites, SymbolKind, change_monster, check_free, files_named_after_npc};
use crate::base::text::Splice;
use crate::base::{FileId, FilePath, Refusal, Target};
use crate::campaign::structure::{self, change_list, check_new_name};
use crate::format::ozls::def_key;
use crate::format::{Document, Format};
use crate::monster::edit::templates;
use crate::project::index::Symbol;
use crate::project::{Edit, disk};
use crate::refuse;
use crate::schema::{DefType, NameKind, Namespace, folders};
use crate::values::properties;

/// Copies a def, NPC type, material, monster or world under a new name, and selects the copy. A mission takes
/// a copy of its world along, and a place in its sector.
pub fn duplicate(edit: &mut Edit<'_>, symbol: &Symbol, new: &str) -> Result<(), Refusal> {
    let copy = match SymbolKind::of(edit, symbol)? {
        SymbolKind::World => duplicate_world(edit, &symbol.name, new)?,
        SymbolKind::Monster => duplicate_monster(edit, symbol, new)?,
        SymbolKind::Material => duplicate_file(edit, symbol, new)?,
        SymbolKind::Npc => duplicate_npc(edit, symbol, new)?,
        SymbolKind::Def(DefType::Mission) => duplicate_mission(edit, symbol, new)?,
        SymbolKind::Def(def_type) => {
            let copy = duplicate_file(edit, symbol, new)?;
            if def_type == DefType::Sector {
                properties::set(edit, Target::file(copy), def_key::MISSIONS.name(), None)?;
            }
            copy
        }
        SymbolKind::PathNode => refuse!("duplicate a path node in its world"),
    };
    edit.select([Target::file(copy)]);
    Ok(())
}

/// Copies a def, an NPC type or a material, beside itself.
fn duplicate_file(edit: &mut Edit<'_>, symbol: &Symbol, new: &str) -> Result<FileId, Refusal> {
    check_free(edit, symbol, new)?;
    let original = edit.require(symbol.target.file)?.clone();
    let extension = if original.format() == Format::Pawn {
        "cfg"
    } else if original.format() == Format::Material {
        "ozmat"
    } else {
        "ozls"
    };
    let path = FilePath::moved(&format!("{}/{new}.{extension}", original.path().folder()));
    let copy = edit.create(path, original.bytes())?;

    let mut rewrites = Rewrites::default();
    for (user, reference) in symbol.uses(edit) {
        if user == symbol.target.file {
            rewrites.add(edit, copy, reference, new);
        }
    }
    if let Some(span) = symbol.span.clone() {
        rewrites.splice(copy, Splice::replace(span, new));
    }
    rewrites.apply(edit)?;
    Ok(copy)
}

/// The copy keeps what the game finds by the original's name: its sprite, its scream and its script.
fn duplicate_npc(edit: &mut Edit<'_>, symbol: &Symbol, new: &str) -> Result<FileId, Refusal> {
    let copy = duplicate_file(edit, symbol, new)?;
    for (key, asset) in files_named_after_npc(edit, &symbol.name) {
        let entry = edit.require(copy)?.pawn().and_then(|pawn| pawn.entry(key));
        if entry.is_none_or(|entry| entry.value.is_empty()) {
            let path = edit.require(asset)?.path().clone();
            properties::set(edit, Target::file(copy), key, Some(path.as_str()))?;
        }
    }

    let script = edit
        .index()
        .resolve(NameKind::Def(DefType::Pawn), &symbol.name, None);
    if let Some(script) = script.and_then(|file| Symbol::defined_at(edit, Target::file(file))) {
        duplicate_file(edit, &script, new)?;
    }
    Ok(copy)
}

/// The copy gets an NPC type of its own when it is exported.
fn duplicate_monster(edit: &mut Edit<'_>, symbol: &Symbol, new: &str) -> Result<FileId, Refusal> {
    let original = edit.require(symbol.target.file)?.clone();
    let copy = templates::create(edit, new, original.bytes())?;
    let model = original
        .monster()
        .and_then(|file| file.monster()?.model_file(edit, &original));
    let model_path = model
        .and_then(|file| edit.get(file))
        .map(|model| model.path().to_string());
    let mut attached_paths = Vec::new();
    if let Some(monster) = original.monster().and_then(|file| file.monster()) {
        for (socket, attachment) in monster.attachments() {
            if let Some(file) = edit.find_asset(&original, &attachment.model) {
                attached_paths.push((socket, edit.require(file)?.path().as_written().to_owned()));
            }
        }
    }
    let changes_folder = edit.require(copy)?.path().folder() != original.path().folder();
    change_monster(edit, copy, |monster| {
        monster.rig.npc = None;
        if changes_folder && let Some(path) = model_path {
            monster.definition.asset.source = path;
        }
        for (socket, path) in attached_paths {
            if changes_folder && let Some(attachment) = &mut monster.rig.sockets[socket].attachment
            {
                attachment.model = path;
            }
        }
    })?;
    Ok(copy)
}

fn duplicate_mission(edit: &mut Edit<'_>, symbol: &Symbol, new: &str) -> Result<FileId, Refusal> {
    let copy = duplicate_file(edit, symbol, new)?;
    let world = structure::world_of(edit, copy)
        .and_then(|world| Symbol::defined_at(edit, Target::file(world)));
    if let Some(world) = world {
        duplicate_world(edit, &world.name, new)?;
        properties::set(edit, Target::file(copy), def_key::WORLD.name(), Some(new))?;
    }

    if let Some(&sector) = structure::sectors_of(edit, &symbol.name).first() {
        change_list(edit, sector, def_key::MISSIONS.name(), |missions| {
            let place = missions
                .iter()
                .position(|name| *name == symbol.name)
                .map_or(0, |place| place + 1);
            missions.insert(place, new.to_owned());
        })?;
    }
    Ok(copy)
}

fn duplicate_world(edit: &mut Edit<'_>, old: &str, new: &str) -> Result<FileId, Refusal> {
    check_new_name(edit, Namespace::World, None, None, new)?;
    let old_folder = folders::world(old);
    let mut moves = Moves::of_folder(old_folder.clone(), folders::world(new));
    // Defs of the hierarchy are global wherever they lie, so a copy would define the same name twice.
    let is_global = |document: &Document| {
        let def_type = document.def().and_then(|def| def.def_type());
        def_type.is_some_and(DefType::is_hierarchy)
    };
    let originals: Vec<_> = edit
        .under(&format!("{old_folder}/"))
        .filter(|(_, document)| !is_global(document))
        .map(|(file, document)| (file, document.clone()))
        .collect();

    let mut rewrites = Rewrites::default();
    for (file, original) in originals {
        let path = original.path();
        if original.format() == Format::Def {
            // The game skips a packaged def whose file name it has seen before.
            moves.rename_file(path, &format!("{new}_{}", path.file_name()));
        }
        let bytes =
            disk::read_asset(edit, file).map_err(|error| Refusal(format!("{path}: {error}")))?;
        let new_path = moves.new_path(path.as_str()).unwrap_or_default();
        let copy = edit.create(FilePath::moved(&new_path), &bytes)?;

        moves.mend_paths(edit, &original, copy, &mut rewrites);
        for reference in original.references() {
            if reference.kind == NameKind::World && reference.name == old {
                rewrites.add(edit, copy, reference, new);
            }
        }
    }
    rewrites.apply(edit)?;

    match edit.index().resolve(NameKind::World, new, None) {
        Some(copy) => Ok(copy),
        None => refuse!("there is no world `{old}`"),
    }
}
