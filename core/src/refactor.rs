//! Renaming, duplicating and deleting whatever has a name, with all that follows from it.

use std::collections::BTreeMap;

use crate::campaign::structure::{self, change_list, check_new_name};
use crate::index::{self, NameKind, Namespace, Symbol};
use crate::ozls::DefType;
use crate::ozone::ops;
use crate::text::Splice;
use crate::{
    Edit, FileId, FilePath, Files, Format, Refusal, Target, disk, monster, properties, refuse, settings,
};

fn kind_of(files: &Files, symbol: &Symbol) -> Result<(Option<Namespace>, Option<DefType>), Refusal> {
    let document = files.require(symbol.target.file)?;
    let namespace =
        index::defined_by(document).filter(|_| symbol.target.item.is_none()).map(|(namespace, _)| namespace);
    Ok((namespace, document.def().and_then(|def| def.def_type())))
}

fn check_free(files: &Files, symbol: &Symbol, new: &str) -> Result<(), Refusal> {
    let document = files.require(symbol.target.file)?;
    match kind_of(files, symbol)? {
        (Some(namespace), def_type) => {
            let scope = document
                .path()
                .world_folder()
                .filter(|_| def_type.is_some_and(|def_type| !def_type.is_hierarchy()));
            check_new_name(files, namespace, def_type, scope, new)
        }
        _ if files.index().knows(NameKind::PathNode, new, Some(document)) => {
            refuse!("the world already has a path node `{new}`")
        }
        _ => crate::ozls::check_name(new),
    }
}

/// Renames a symbol, every reference to it, and the files and folders that are named after it.
pub fn rename(edit: &mut Edit<'_>, symbol: &Symbol, new: &str) -> Result<(), Refusal> {
    let (old, file) = (symbol.name.as_str(), symbol.target.file);
    let (namespace, def_type) = kind_of(edit, symbol)?;
    // A pawn's script is bound to its NPC type by name, so the two are renamed together.
    let npc = edit.index().resolve(NameKind::Npc, old, None).filter(|_| def_type == Some(DefType::Pawn));
    if let Some(npc) = npc.and_then(|npc| Symbol::defined_at(edit, Target::file(npc))) {
        return rename(edit, &npc, new);
    }
    if new == old {
        return Ok(());
    }
    check_free(edit, symbol, new)?;
    let is_twin = |other: &index::Definition| other.file != file && other.scope().is_none();
    if namespace.is_some_and(|namespace| edit.index().definitions(namespace, old).iter().any(is_twin)) {
        // Which of two twins a reference meant cannot be told, so this one just gets out of the way.
        edit.splice(file, Vec::from_iter(symbol.span.clone().map(|span| Splice::replace(span, new))))?;
        return finish(edit, symbol, namespace, def_type, new, &[]);
    }
    let (mut splices, mut scripts) = (BTreeMap::<FileId, Vec<Splice>>::new(), Vec::new());
    splices.extend(symbol.span.clone().map(|span| (file, vec![Splice::replace(span, new)])));
    for (user, reference) in symbol.uses(edit) {
        splices.entry(user).or_default().push(Splice::replace(reference.span.clone(), new));
        if reference.key == "entity" {
            check_new_name(edit, Namespace::Def, None, None, new)?;
            scripts.push(user);
        }
    }
    splices.into_iter().try_for_each(|(file, splices)| edit.splice(file, splices))?;
    finish(edit, symbol, namespace, def_type, new, &scripts)
}

/// What a rename changes besides names in text: files, folders and the graph's positions.
fn finish(
    edit: &mut Edit<'_>,
    symbol: &Symbol,
    namespace: Option<Namespace>,
    def_type: Option<DefType>,
    new: &str,
    scripts: &[FileId],
) -> Result<(), Refusal> {
    let (old, file) = (symbol.name.as_str(), symbol.target.file);
    let mut named_files: Vec<FileId> = scripts
        .iter()
        .copied()
        .chain(namespace.filter(|&namespace| namespace != Namespace::World).map(|_| file))
        .collect();
    match (namespace, def_type) {
        (Some(Namespace::Monster), _) => monster::change(edit, file, |monster| {
            monster.with("id", Some(new)).map(|renamed| *monster = renamed).map(|()| None)
        })?,
        // The game finds an NPC's sprite and scream by its name.
        (Some(Namespace::Npc), _) => named_files.extend(
            ["png", "wav", "mp3"]
                .iter()
                .filter_map(|extension| edit.find(&format!("GameData/Pawn/Pawns/{old}.{extension}"))),
        ),
        (_, Some(DefType::Mission | DefType::Sector))
            if edit.settings().graph.iter().any(|node| node.id == old) =>
        {
            settings::change(edit, |settings| {
                settings
                    .graph
                    .iter_mut()
                    .filter(|node| node.id == old)
                    .for_each(|node| new.clone_into(&mut node.id))
            })?;
        }
        _ => {}
    }
    let folder = match (namespace, def_type) {
        (Some(Namespace::World), _) => Some("GameData/Worlds".to_owned()),
        (_, Some(DefType::Game)) => Some("GameData/Game".to_owned()),
        (_, Some(DefType::Sector)) => Some(format!("{}/Missions", crate::campaign::game_folder(edit))),
        _ => None,
    };
    let mut moves: BTreeMap<FileId, String> = BTreeMap::new();
    if let Some((from, to)) = folder.map(|above| (format!("{above}/{old}/"), format!("{above}/{new}/"))) {
        moves.extend(
            edit.under(&from)
                .map(|(file, document)| (file, document.path().as_str().replacen(&from, &to, 1))),
        );
        repoint(edit, |path| Some(format!("{to}{}", path.strip_prefix(&from)?)))?;
    }
    for file in named_files {
        let path = edit.require(file)?.path().clone();
        if let Some(extension) =
            path.file_name().strip_prefix(old).filter(|extension| extension.starts_with('.'))
        {
            let whole = moves.entry(file).or_insert_with(|| path.to_string());
            *whole = format!("{}{new}{extension}", &whole[..whole.len() - path.file_name().len()]);
            if Format::of(&path) == Format::Asset {
                repoint(edit, |written| (written == path.as_str()).then(|| whole.clone()))?;
            }
        }
    }
    moves.into_iter().try_for_each(|(file, path)| edit.move_file(file, FilePath::moved(&path)))
}

/// Rewrites each asset path for which `moved` gives another.
fn repoint(edit: &mut Edit<'_>, moved: impl Fn(&str) -> Option<String>) -> Result<(), Refusal> {
    let of_file = |document: &crate::Document| {
        let assets = document.references().iter().filter(|reference| reference.kind == NameKind::Asset);
        assets
            .filter_map(|reference| Some(Splice::replace(reference.span.clone(), moved(&reference.name)?)))
            .collect::<Vec<_>>()
    };
    let all: Vec<_> = edit
        .iter()
        .map(|(file, document)| (file, of_file(document)))
        .filter(|(_, splices)| !splices.is_empty())
        .collect();
    all.into_iter().try_for_each(|(file, splices)| edit.splice(file, splices))
}

/// Copies a def, NPC type, monster or world under a new name, and selects the copy. A mission takes
/// a copy of its world along, and a place in its sector.
pub fn duplicate(edit: &mut Edit<'_>, symbol: &Symbol, new: &str) -> Result<(), Refusal> {
    let ((namespace, def_type), document) =
        (kind_of(edit, symbol)?, edit.require(symbol.target.file)?.clone());
    match namespace {
        Some(Namespace::World) => return duplicate_world(edit, &symbol.name, new),
        Some(Namespace::Monster) => return monster::templates::create(edit, new, document.bytes()).map(drop),
        Some(_) => check_free(edit, symbol, new)?,
        None => refuse!("duplicate a path node in its world"),
    }
    let extension = if document.format() == Format::Pawn { "cfg" } else { "ozls" };
    let copy = edit.create(
        FilePath::moved(&format!("{}/{new}.{extension}", document.path().folder())),
        document.bytes(),
    )?;
    edit.splice(copy, Vec::from_iter(symbol.span.clone().map(|span| Splice::replace(span, new))))?;
    if def_type == Some(DefType::Sector) {
        properties::set(edit, Target::file(copy), "missions", None)?;
    }
    if def_type == Some(DefType::Mission) {
        if let Some(world) =
            structure::world_of(edit, copy).and_then(|world| Symbol::defined_at(edit, Target::file(world)))
        {
            duplicate_world(edit, &world.name, new)?;
            properties::set(edit, Target::file(copy), "world", Some(new))?;
        }
        for sector in structure::sectors_of(edit, &symbol.name).into_iter().take(1) {
            change_list(edit, sector, "missions", |list| {
                list.insert(
                    list.iter().position(|name| *name == symbol.name).map_or(0, |place| place + 1),
                    new.to_owned(),
                )
            })?;
        }
    }
    edit.select([Target::file(copy)]);
    Ok(())
}

fn duplicate_world(edit: &mut Edit<'_>, old: &str, new: &str) -> Result<(), Refusal> {
    check_new_name(edit, Namespace::World, None, None, new)?;
    let from = format!("GameData/Worlds/{old}/");
    let is_global = |document: &crate::Document| {
        document.def().and_then(|def| def.def_type()).is_some_and(DefType::is_hierarchy)
    };
    let originals: Vec<_> = edit
        .under(&from)
        .filter(|(_, document)| !is_global(document))
        .map(|(file, document)| (file, document.path().clone()))
        .collect();
    for (file, path) in originals {
        let bytes = disk::read_asset(edit, file).map_err(|error| Refusal(format!("{path}: {error}")))?;
        let inner = &path.as_str()[from.len()..path.as_str().len() - path.file_name().len()];
        // The game skips a packaged def whose file name it has seen before.
        let prefix = if Format::of(&path) == Format::Def { format!("{new}_") } else { String::new() };
        edit.create(
            FilePath::moved(&format!("GameData/Worlds/{new}/{inner}{prefix}{}", path.file_name())),
            &bytes,
        )?;
    }
    edit.select(edit.index().resolve(NameKind::World, new, None).map(Target::file));
    Ok(())
}

/// Deletes a symbol's file, or a world's folder. With `unlinks`, also takes it out of the lists,
/// keys and world lines that name it; a `next` skips on to the mission after. Scripts are left.
pub fn delete(edit: &mut Edit<'_>, symbol: &Symbol, unlinks: bool) -> Result<(), Refusal> {
    let file = symbol.target.file;
    let onward = edit
        .require(file)?
        .def()
        .and_then(|def| def.text("next"))
        .map(str::to_owned)
        .filter(|next| *next != symbol.name);
    let uses: Vec<_> = symbol
        .uses(edit)
        .into_iter()
        .filter(|&(user, _)| unlinks && user != file)
        .map(|(user, reference)| (user, reference.item, reference.key))
        .collect();
    for (user, item, key) in uses {
        let is_stat = edit.require(user)?.def().is_some_and(|def| !def.field(key).0.key.is_empty());
        match item {
            Some(item) if key == "name" => properties::set(edit, Target::item(user, item), key, None)?,
            Some(item) => ops::delete(edit, user, &[item])?,
            None if key == "next" => properties::set(edit, Target::file(user), key, onward.as_deref())?,
            // Without its target, an objective would count anything.
            None if is_stat && key != "target" => {
                change_list(edit, user, key, |list| list.retain(|name| *name != symbol.name))?
            }
            None => {}
        }
    }
    let folder = format!("GameData/Worlds/{}/", symbol.name);
    let doomed: Vec<FileId> = if kind_of(edit, symbol)?.0 == Some(Namespace::World) {
        edit.under(&folder).map(|(file, _)| file).collect()
    } else {
        vec![file]
    };
    doomed.into_iter().try_for_each(|file| edit.delete(file))
}
