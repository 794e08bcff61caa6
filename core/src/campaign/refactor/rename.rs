//! Gives a symbol a new name, in every place that holds the old one.

use super::moving::Moves;
use super::{Rewrites, SymbolKind, change_monster, check_free, files_named_after_npc};
use crate::base::text::Splice;
use crate::base::{FileId, Refusal, Target};
use crate::campaign::structure::check_new_name;
use crate::format::references::SCRIPT_OF_NPC;
use crate::format::{Format, pawn_key};
use crate::project::index::Symbol;
use crate::project::lookup::{game_folder, pawn_of};
use crate::project::{Edit, Files, check_writable, settings};
use crate::schema::{DefType, NameKind, Namespace, folders};
use crate::values::properties;

/// Renames a symbol, every reference to it, and the files and folders that are named after it.
pub fn rename(edit: &mut Edit<'_>, symbol: &Symbol, new: &str) -> Result<(), Refusal> {
    if symbol.is_world_flag {
        return super::flags::rename(edit, symbol, new);
    }
    let symbol = npc_of_script(edit, symbol).unwrap_or(symbol.clone());
    Rename::new(edit, &symbol, new)?.run(edit)
}

/// Sets a key as its box in the inspector does: one that holds the file's own name renames, though
/// the file itself stays where it is.
pub(crate) fn set_or_rename(
    edit: &mut Edit<'_>,
    target: Target,
    key: &str,
    value: &str,
) -> Result<(), Refusal> {
    let holds_name = match edit.require(target.file)?.format() {
        Format::Pawn => key == pawn_key::NAME.name(),
        Format::Monster => key == "id",
        Format::World
        | Format::Def
        | Format::Settings
        | Format::Material
        | Format::Package
        | Format::Asset => false,
    };
    if holds_name && let Some(symbol) = Symbol::defined_at(edit, target) {
        let mut rename = Rename::new(edit, &symbol, value)?;
        rename.moves_own_file = false;
        return rename.run(edit);
    }
    properties::set(edit, target, key, Some(value))
}

/// A pawn's script is bound to its NPC type by name, so the two are renamed together.
pub(super) fn npc_of_script(files: &Files, symbol: &Symbol) -> Option<Symbol> {
    if SymbolKind::of(files, symbol).ok()? != SymbolKind::Def(DefType::Pawn) {
        return None;
    }
    let npc = files.index().resolve(NameKind::Npc, &symbol.name, None)?;
    Symbol::defined_at(files, Target::file(npc))
}

/// Whether another file defines the name too, so that a reference may mean either.
pub(super) fn has_twin(files: &Files, symbol: &Symbol) -> bool {
    let kind = SymbolKind::of(files, symbol).ok();
    let Some(namespace) = kind.and_then(SymbolKind::namespace) else {
        return false;
    };
    let definitions = files.index().definitions(namespace, &symbol.name);
    definitions
        .iter()
        .any(|other| other.file != symbol.target.file && other.scope().is_none())
}

struct Rename<'a> {
    symbol: &'a Symbol,
    kind: SymbolKind,
    new: &'a str,
    moves_own_file: bool,
}

impl<'a> Rename<'a> {
    fn new(files: &Files, symbol: &'a Symbol, new: &'a str) -> Result<Self, Refusal> {
        Ok(Self {
            symbol,
            kind: SymbolKind::of(files, symbol)?,
            new,
            moves_own_file: true,
        })
    }

    fn run(&self, edit: &mut Edit<'_>) -> Result<(), Refusal> {
        if self.new == self.symbol.name {
            return Ok(());
        }
        check_writable(edit.require(self.symbol.target.file)?.path())?;
        check_free(edit, self.symbol, self.new)?;

        // If another file defines the name too, it keeps the references and the files that go by the name.
        let takes_references = !has_twin(edit, self.symbol);
        let mut named_files = Vec::new();
        let mut rewrites = Rewrites::default();
        if takes_references {
            for (user, reference) in self.symbol.uses(edit) {
                rewrites.add(edit, user, reference, self.new);
                let is_packed = edit.require(user)?.path().is_packed();
                if reference.key == SCRIPT_OF_NPC.key && !is_packed {
                    check_new_name(edit, Namespace::Def, None, None, self.new)?;
                    named_files.push(user);
                }
            }
            if self.kind == SymbolKind::Npc {
                let assets = files_named_after_npc(edit, &self.symbol.name);
                named_files.extend(assets.into_iter().map(|(_, file)| file));
            }
        }
        if let Some(span) = self.symbol.span.clone() {
            rewrites.splice(self.symbol.target.file, Splice::replace(span, self.new));
        }
        rewrites.apply(edit)?;

        match self.kind {
            SymbolKind::Monster => self.rename_monster(edit)?,
            SymbolKind::Def(DefType::Mission | DefType::Sector) => self.rename_graph_node(edit)?,
            SymbolKind::Def(_)
            | SymbolKind::World
            | SymbolKind::Npc
            | SymbolKind::Material
            | SymbolKind::PathNode => {}
        }
        if self.moves_own_file && !matches!(self.kind, SymbolKind::World | SymbolKind::PathNode) {
            named_files.push(self.symbol.target.file);
        }
        self.moves(edit, &named_files)?.apply(edit)
    }

    /// The monster goes on exporting to the NPC type that its old id led to.
    fn rename_monster(&self, edit: &mut Edit<'_>) -> Result<(), Refusal> {
        let file = self.symbol.target.file;
        let npc_of = |files: &Files| {
            let monster = files.get(file)?.monster()?.monster()?;
            pawn_of(files, monster).map(|(name, _)| name.to_owned())
        };
        let npc = npc_of(edit);
        properties::set(edit, Target::file(file), "id", Some(self.new))?;
        if npc.is_some() && npc_of(edit) != npc {
            change_monster(edit, file, |monster| monster.rig.npc = npc)?;
        }
        Ok(())
    }

    fn rename_graph_node(&self, edit: &mut Edit<'_>) -> Result<(), Refusal> {
        let nodes = &edit.settings().graph;
        if let Some(index) = nodes.iter().position(|node| node.id == self.symbol.name) {
            settings::change(edit, |settings| {
                settings.graph[index].id = self.new.to_owned()
            })?;
        }
        Ok(())
    }

    /// The moves of the folder that is named after the symbol, and of those of `named_files` that are.
    fn moves(&self, files: &Files, named_files: &[FileId]) -> Result<Moves, Refusal> {
        let old = &self.symbol.name;
        let new = self.new;
        let above = match self.kind {
            SymbolKind::World => Some(folders::WORLDS.to_owned()),
            SymbolKind::Def(DefType::Game) => Some(folders::GAMES.to_owned()),
            SymbolKind::Def(DefType::Sector) => Some(format!("{}/Missions", game_folder(files))),
            SymbolKind::Def(_)
            | SymbolKind::Npc
            | SymbolKind::Monster
            | SymbolKind::Material
            | SymbolKind::PathNode => None,
        };
        let mut moves = above.map_or_else(Moves::default, |above| {
            Moves::of_folder(format!("{above}/{old}"), format!("{above}/{new}"))
        });

        for &file in named_files {
            let path = files.require(file)?.path();
            if let Some(extension) = path.file_name().strip_prefix(old)
                && extension.starts_with('.')
            {
                moves.rename_file(path, &format!("{new}{extension}"));
            }
        }
        Ok(moves)
    }
}
