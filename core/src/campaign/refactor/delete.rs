//! Deletes whatever has a name, and takes it out of the places that name it.

use super::SymbolKind;
use crate::base::{FileId, Refusal, Target};
use crate::campaign::structure::change_list;
use crate::format::Reference;
use crate::format::ozls::def_key;
use crate::format::ozone::scan::FACES;
use crate::format::ozone::{Entry, line_key};
use crate::project::Edit;
use crate::project::index::Symbol;
use crate::schema::{NameKind, folders};
use crate::values::properties;
use crate::world::ops;

/// Deletes a symbol's file, or a world's folder. With `unlinks`, also takes it out of the lists,
/// keys and world lines that name it; a `next` skips on to the mission after. Scripts are left.
pub fn delete(edit: &mut Edit<'_>, symbol: &Symbol, unlinks: bool) -> Result<(), Refusal> {
    let file = symbol.target.file;
    if let Some(path_node) = symbol.target.item {
        return ops::delete(edit, file, &[path_node]);
    }

    if unlinks {
        let uses = symbol
            .uses(edit)
            .into_iter()
            .filter(|(user, reference)| *user != file && !reference.is_implicit);
        let uses: Vec<(FileId, Reference)> = uses
            .map(|(user, reference)| (user, reference.clone()))
            .collect();
        for (user, reference) in uses {
            unlink(edit, symbol, user, &reference)?;
        }
    }

    let doomed = match SymbolKind::of(edit, symbol)? {
        SymbolKind::World => edit.contents_of(&folders::world(&symbol.name)),
        SymbolKind::Def(_)
        | SymbolKind::Npc
        | SymbolKind::Monster
        | SymbolKind::Material
        | SymbolKind::PathNode => {
            vec![file]
        }
    };
    for file in doomed {
        edit.delete(file)?;
    }
    Ok(())
}

fn unlink(
    edit: &mut Edit<'_>,
    symbol: &Symbol,
    user: FileId,
    reference: &Reference,
) -> Result<(), Refusal> {
    if edit.require(user)?.path().is_packed() {
        return Ok(());
    }
    let key = reference.key;
    let is_known_stat = edit.require(user)?.def().is_some_and(|def| {
        let (field, _) = def.field(key);
        !field.key.is_empty()
    });

    if let Some(item) = reference.item {
        // A zone or a light can do without its def, and a surface without its material. Any other
        // line is there only for what it names.
        return if key == line_key::NAME.name() {
            properties::set(edit, Target::item(user, item), key, None)
        } else if reference.kind == NameKind::SurfaceMaterial {
            remove_material(edit, Target::item(user, item), &symbol.name)
        } else {
            ops::delete(edit, user, &[item])
        };
    }

    if key == def_key::NEXT.name() {
        let deleted = edit.require(symbol.target.file)?.clone();
        let onward = deleted
            .def()
            .and_then(|def| def.get(def_key::NEXT))
            .filter(|next| *next != symbol.name);
        return properties::set(edit, Target::file(user), key, onward);
    }

    // An objective keeps its target, since without one it would count anything.
    if is_known_stat && key != def_key::TARGET.name() {
        change_list(edit, user, key, |list| {
            list.retain(|name| *name != symbol.name)
        })?;
    }
    Ok(())
}

/// Takes the material off a line, and off each of its faces that has it.
fn remove_material(edit: &mut Edit<'_>, line: Target, name: &str) -> Result<(), Refusal> {
    let whole = line_key::MATERIAL.name();
    let of_faces = FACES.iter().map(|face| format!("face{face}_{whole}"));
    for key in of_faces.chain([whole.to_owned()]) {
        let world = edit.require(line.file)?.world();
        let entry = world.and_then(|world| world.entry(line.item?));
        let has_it = entry.is_some_and(|Entry { item, .. }| {
            item.is_written(&key) && item.text(&key).as_deref() == Some(name)
        });
        if has_it {
            properties::set(edit, line, &key, None)?;
        }
    }
    Ok(())
}
