//! Which file defines each name, and which files mention it. It follows every edit, file by file.

pub(crate) mod flags;
mod symbols;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::{Arc, OnceLock};

pub use symbols::Symbol;

use self::flags::FlagUses;
use crate::base::speller::Speller;
use crate::base::{FileId, FilePath};
use crate::format::Document;
use crate::format::ozls::def_key;
use crate::format::ozone::{Kind, line_key};
use crate::schema::names::SERVER_ITEMS;
use crate::schema::{DefType, NameKind, Namespace, folders};

#[derive(Clone, Debug)]
pub struct Definition {
    pub file: FileId,
    pub path: FilePath,
    pub def_type: Option<DefType>,
}

impl Definition {
    /// The world that the def exists only in, if it is not global.
    pub fn scope(&self) -> Option<&str> {
        if self.def_type?.is_hierarchy() {
            return None;
        }
        self.path.world_folder()
    }

    /// Whether it clashes with another of its name that exists in the world `scope`, or everywhere for `None`.
    pub(crate) fn clashes_in(&self, scope: Option<&str>) -> bool {
        scope.is_none() || self.scope().is_none() || self.scope() == scope
    }

    fn is_visible_from(&self, from: Option<&Document>) -> bool {
        self.scope()
            .is_none_or(|world| from.and_then(|from| from.path().world_folder()) == Some(world))
    }
}

#[derive(Clone, Default)]
pub struct Index {
    /// By namespace, then by name. Each list is in path order.
    definitions: [BTreeMap<String, Vec<Definition>>; 5],
    by_type: HashMap<DefType, BTreeSet<(String, FileId)>>,
    mentions: HashMap<String, BTreeSet<FileId>>,
    /// How many worlds have a line that names each thing.
    placements: HashMap<(NameKind, String), usize>,
    /// How often scripts name each world flag.
    flags: BTreeMap<String, FlagUses>,
    /// How many entries of items' defs have each key.
    item_stats: HashMap<String, usize>,
    /// The names of the missions that are played in each world.
    missions_in: HashMap<String, BTreeSet<(String, FileId)>>,
    /// Of all names. It is made when a check first has a slip to explain.
    speller: OnceLock<Arc<Speller>>,
}

/// The name that a file defines.
pub(crate) fn defined_by(document: &Document) -> Option<(Namespace, &str)> {
    let path = document.path();
    if let Some(def) = document.def() {
        def.def_type().map(|_| (Namespace::Def, def.name()))
    } else if let Some(pawn) = document.pawn() {
        Some((Namespace::Npc, pawn.name()?))
    } else if let Some(material) = document.material() {
        let is_read = path.is_among_materials() || !path.is_in_game();
        is_read.then(|| (Namespace::Material, material.name(path)))
    } else if let Some(file) = document.monster() {
        Some((Namespace::Monster, file.id()?))
    } else {
        let world = path.world_folder().filter(|_| path.is_in_game())?;
        let is_world_file =
            path.folder().ends_with(world) && path.file_name() == folders::WORLD_FILE;
        is_world_file.then_some((Namespace::World, world))
    }
}

/// The names that a file refers to, repeats included. A def also mentions its own file name, so that
/// files of one name find each other.
pub(crate) fn mentioned_by(document: &Document) -> impl Iterator<Item = &str> {
    let named = document
        .references()
        .iter()
        .filter(|reference| reference.kind != NameKind::Asset);
    named
        .map(|reference| reference.name.as_str())
        .chain(document.def().map(|_| document.path().file_name()))
}

/// What a world's lines name.
pub(crate) fn placed_by(document: &Document) -> HashSet<(NameKind, &str)> {
    let on_lines = document
        .references()
        .iter()
        .filter(|reference| reference.item.is_some());
    on_lines
        .map(|reference| (reference.kind, reference.name.as_str()))
        .collect()
}

fn item_stats_of(document: &Document) -> impl Iterator<Item = &str> {
    let item = document
        .def()
        .filter(|def| def.def_type().is_some_and(DefType::is_item));
    let entries = item.into_iter().flat_map(|def| &def.entries);
    entries.map(|entry| entry.key.as_str())
}

/// A mission's name, and its world's.
fn mission_and_world(document: &Document) -> Option<(&str, &str)> {
    let def = document
        .def()
        .filter(|def| def.def_type() == Some(DefType::Mission))?;
    Some((def.name(), def.get(def_key::WORLD)?))
}

impl Index {
    pub(crate) fn is_placed(&self, kind: NameKind, name: &str) -> bool {
        self.placements
            .get(&(kind, name.to_owned()))
            .is_some_and(|&worlds| worlds > 0)
    }

    pub(crate) fn add(&mut self, file: FileId, document: &Document) {
        self.speller.take();
        for flag in flags::flags_in(document) {
            self.flags.entry(flag.name.clone()).or_default().add(flag);
        }
        for key in item_stats_of(document) {
            *self.item_stats.entry(key.to_owned()).or_default() += 1;
        }
        if let Some((mission, world)) = mission_and_world(document) {
            let missions = self.missions_in.entry(world.to_owned()).or_default();
            missions.insert((mission.to_owned(), file));
        }
        for (kind, name) in placed_by(document) {
            *self.placements.entry((kind, name.to_owned())).or_default() += 1;
        }
        for name in mentioned_by(document) {
            self.mentions
                .entry(name.to_owned())
                .or_default()
                .insert(file);
        }
        let Some((namespace, name)) = defined_by(document) else {
            return;
        };
        let definers = self.definitions[namespace as usize]
            .entry(name.to_owned())
            .or_default();
        let def_type = document.def().and_then(|def| def.def_type());
        if let Some(def_type) = def_type {
            self.by_type
                .entry(def_type)
                .or_default()
                .insert((name.to_owned(), file));
        }
        let place = definers.partition_point(|other| other.path < *document.path());
        let definition = Definition {
            file,
            path: document.path().clone(),
            def_type,
        };
        definers.insert(place, definition);
    }

    pub(crate) fn remove(&mut self, file: FileId, document: &Document) {
        self.speller.take();
        for flag in flags::flags_in(document) {
            if let Some(uses) = self.flags.get_mut(&flag.name) {
                uses.remove(flag);
                if *uses == FlagUses::default() {
                    self.flags.remove(&flag.name);
                }
            }
        }
        for key in item_stats_of(document) {
            if let Some(count) = self.item_stats.get_mut(key) {
                *count -= 1;
            }
        }
        if let Some((mission, world)) = mission_and_world(document)
            && let Some(missions) = self.missions_in.get_mut(world)
        {
            missions.remove(&(mission.to_owned(), file));
        }
        for (kind, name) in placed_by(document) {
            self.placements
                .entry((kind, name.to_owned()))
                .and_modify(|worlds| *worlds -= 1);
        }
        for name in mentioned_by(document) {
            if let Some(files) = self.mentions.get_mut(name) {
                files.remove(&file);
                if files.is_empty() {
                    self.mentions.remove(name);
                }
            }
        }
        let Some((namespace, name)) = defined_by(document) else {
            return;
        };
        if let Some(def_type) = document.def().and_then(|def| def.def_type())
            && let Some(defs) = self.by_type.get_mut(&def_type)
        {
            defs.remove(&(name.to_owned(), file));
        }
        let names = &mut self.definitions[namespace as usize];
        if let Some(definers) = names.get_mut(name) {
            definers.retain(|definition| definition.file != file);
            if definers.is_empty() {
                names.remove(name);
            }
        }
    }

    /// The files that refer to anything called `name`.
    pub fn mentioning(&self, name: &str) -> impl Iterator<Item = FileId> + use<'_> {
        self.mentions.get(name).into_iter().flatten().copied()
    }

    /// Every file that defines `name`; more than one is a mistake.
    pub fn definitions(&self, namespace: Namespace, name: &str) -> &[Definition] {
        self.definitions[namespace as usize]
            .get(name)
            .map_or(&[], Vec::as_slice)
    }

    /// Every definition in a namespace, in name order.
    pub fn all(&self, namespace: Namespace) -> impl Iterator<Item = (&str, &Definition)> {
        let names = &self.definitions[namespace as usize];
        names.iter().flat_map(|(name, definers)| {
            definers
                .iter()
                .map(move |definition| (name.as_str(), definition))
        })
    }

    pub fn defs_of(&self, def_type: DefType) -> impl Iterator<Item = (&str, FileId)> {
        self.by_type
            .get(&def_type)
            .into_iter()
            .flatten()
            .map(|(name, file)| (name.as_str(), *file))
    }

    /// The file that a reference in `from` leads to.
    pub fn resolve(&self, kind: NameKind, name: &str, from: Option<&Document>) -> Option<FileId> {
        if kind == NameKind::SurfaceMaterial {
            // Materials are read in path order, and a later one replaces an earlier one.
            return Some(self.definitions(Namespace::Material, name).last()?.file);
        }
        namespaces_of(kind)
            .iter()
            .flat_map(|&namespace| self.definitions(namespace, name))
            .find(|definition| satisfies(definition, kind, from))
            .map(|definition| definition.file)
    }

    /// The def of any type that an event addressed to `name` reaches, in the world of `from`.
    pub(crate) fn any_def(&self, name: &str, from: &Document) -> Option<FileId> {
        self.definitions(Namespace::Def, name)
            .iter()
            .find(|def| def.is_visible_from(Some(from)))
            .map(|def| def.file)
    }

    /// The names that a reference in `from` may use.
    pub fn names(&self, kind: NameKind, from: Option<&Document>) -> BTreeSet<String> {
        if kind == NameKind::WorldFlag {
            return self.flags.keys().cloned().collect();
        }
        let defined = namespaces_of(kind)
            .iter()
            .flat_map(|&namespace| self.all(namespace))
            .filter(|(_, definition)| satisfies(definition, kind, from))
            .map(|(name, _)| name.to_owned());
        defined.chain(fileless_names(kind, from)).collect()
    }

    /// The other name that a reference to `typed` in `from` most likely means. Names that stand only
    /// inside `from` are not among them.
    pub(crate) fn likely_name(&self, kind: NameKind, typed: &str, from: &Document) -> Option<&str> {
        let speller = self.speller.get_or_init(|| {
            let defined = self.definitions.iter().flat_map(BTreeMap::keys);
            let names = defined.chain(self.flags.keys()).map(String::as_str);
            Arc::new(Speller::new(names.chain(SERVER_ITEMS)))
        });
        speller.closest(typed, |name| {
            name != typed && self.knows(kind, name, Some(from))
        })
    }

    pub(crate) fn flag_uses(&self, name: &str) -> FlagUses {
        self.flags.get(name).copied().unwrap_or_default()
    }

    pub(crate) fn is_item_stat(&self, key: &str) -> bool {
        self.item_stats.get(key).is_some_and(|&count| count > 0)
    }

    /// The missions that are played in a world, in name order.
    pub(crate) fn missions_in(
        &self,
        world: &str,
    ) -> impl Iterator<Item = (&str, FileId)> + use<'_> {
        let missions = self.missions_in.get(world).into_iter().flatten();
        missions.map(|(name, file)| (name.as_str(), *file))
    }

    /// Whether a reference in `from` leads anywhere.
    pub fn knows(&self, kind: NameKind, name: &str, from: Option<&Document>) -> bool {
        self.resolve(kind, name, from).is_some()
            || kind == NameKind::WorldFlag && self.flags.contains_key(name)
            || fileless_names(kind, from).iter().any(|known| known == name)
    }
}

fn namespaces_of(kind: NameKind) -> &'static [Namespace] {
    match kind {
        NameKind::Def(_) | NameKind::Pickup => &[Namespace::Def],
        NameKind::World => &[Namespace::World],
        NameKind::Npc => &[Namespace::Npc],
        NameKind::ObjectiveTarget => &[Namespace::Npc, Namespace::Def],
        NameKind::Monster => &[Namespace::Monster],
        NameKind::SurfaceMaterial => &[Namespace::Material],
        NameKind::Asset
        | NameKind::PathNode
        | NameKind::Joint
        | NameKind::Socket
        | NameKind::Material
        | NameKind::Attack
        | NameKind::WorldFlag => &[],
    }
}

/// Whether a reference of this kind in `from` can lead to the definition.
fn satisfies(definition: &Definition, kind: NameKind, from: Option<&Document>) -> bool {
    let has_right_type = definition.def_type.is_none_or(|def_type| {
        if let NameKind::Def(wanted) = kind {
            def_type == wanted
        } else {
            def_type.is_item()
        }
    });
    has_right_type && definition.is_visible_from(from)
}

/// Names that the engine has built in, or that stand inside the referring file itself.
fn fileless_names(kind: NameKind, from: Option<&Document>) -> Vec<String> {
    match kind {
        NameKind::Pickup => SERVER_ITEMS.map(str::to_owned).to_vec(),
        NameKind::ObjectiveTarget => SERVER_ITEMS
            .iter()
            .chain(&["*"])
            .map(|&name| name.to_owned())
            .collect(),
        NameKind::PathNode => from
            .and_then(Document::world)
            .into_iter()
            .flat_map(|world| world.of_kind(Kind::PathNode))
            .filter_map(|entry| entry.item.get(line_key::NAME).map(Into::into))
            .collect(),
        NameKind::Joint | NameKind::Socket | NameKind::Material | NameKind::Attack => from
            .and_then(Document::monster)
            .and_then(|file| file.monster())
            .map_or_else(Vec::new, |monster| monster.names(kind)),
        NameKind::Def(_)
        | NameKind::World
        | NameKind::Npc
        | NameKind::Monster
        | NameKind::SurfaceMaterial
        | NameKind::WorldFlag
        | NameKind::Asset => Vec::new(),
    }
}
