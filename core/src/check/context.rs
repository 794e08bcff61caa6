//! What a rule sees of the project. Every look beyond the file is noted, so that the report knows
//! when to check the file again.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{Hash, Hasher};

use crate::base::text::Span;
use crate::base::{FileId, FilePath, Refusal};
use crate::format::ozls::Def;
use crate::format::ozone::{Entry, Item, Memory};
use crate::format::settings::Settings;
use crate::format::{Document, Reference};
use crate::media::asset::Asset;
use crate::media::game_loader::{self, Flaw};
use crate::project::Files;
use crate::project::disk::read_asset;
use crate::project::index::flags::{FlagUses, flags_in};
use crate::project::index::{self, Definition};
use crate::schema::key::Key;
use crate::schema::{DefType, NameKind, Namespace, Problem, Rule};

/// A hash of something that was looked at. A collision only costs a needless check.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Dependency(u64);

#[derive(Hash)]
enum Look<'a> {
    /// The files that define a name.
    Definers(&'a str),
    /// The files that refer to a name.
    Users(&'a str),
    /// Whether any world places a name. Far fewer edits change this than touch its users.
    Placement(&'a str),
    Defs(DefType),
    /// Which world flags there are.
    WorldFlags,
    /// Which names and paths exist at all.
    Catalogue,
    /// An asset that had not been decoded yet.
    Undecoded,
    /// What an asset holds.
    Asset(&'a FilePath),
    /// Which assets are named anywhere.
    AssetUsers,
}

impl Look<'_> {
    fn dependency(&self) -> Dependency {
        let mut hasher = std::hash::DefaultHasher::new();
        self.hash(&mut hasher);
        Dependency(hasher.finish())
    }
}

impl Dependency {
    pub fn on_decoding() -> Self {
        Look::Undecoded.dependency()
    }

    /// The dependencies that go stale when a file changes from `old` to `new`.
    pub fn touched_by(old: Option<&Document>, new: Option<&Document>) -> Vec<Self> {
        let mut looks = Vec::new();
        for document in old.into_iter().chain(new) {
            looks.extend(index::defined_by(document).map(|(_, name)| Look::Definers(name)));
            looks.extend(document.def().and_then(Def::def_type).map(Look::Defs));
            looks.push(Look::Asset(document.path()));
            looks.extend(index::mentioned_by(document).map(Look::Users));
            looks.extend(
                index::flags::flags_in(document)
                    .next()
                    .map(|_| Look::WorldFlags),
            );
        }

        let placed_before = old.map(index::placed_by).unwrap_or_default();
        let placed_after = new.map(index::placed_by).unwrap_or_default();
        for &(_, name) in placed_before.symmetric_difference(&placed_after) {
            looks.push(Look::Placement(name));
        }

        if !asset_names(old).eq(asset_names(new)) {
            looks.push(Look::AssetUsers);
        }
        if old.map(Listing::of) != new.map(Listing::of) {
            looks.push(Look::Catalogue);
        }
        looks.iter().map(Look::dependency).collect()
    }
}

fn asset_names(document: Option<&Document>) -> impl Iterator<Item = &str> {
    let references = document.into_iter().flat_map(Document::references);
    let assets = references.filter(|it| it.kind == NameKind::Asset);
    assets.map(|it| it.name.as_str())
}

/// What [`Context::catalogue`] shows of a file.
#[derive(PartialEq)]
struct Listing<'a> {
    path: &'a FilePath,
    name: Option<&'a str>,
    def_type: Option<DefType>,
}

impl<'a> Listing<'a> {
    fn of(document: &'a Document) -> Self {
        Self {
            path: document.path(),
            name: index::defined_by(document).map(|(_, name)| name),
            def_type: document.def().and_then(Def::def_type),
        }
    }
}

pub(crate) struct Context<'a> {
    files: &'a Files,
    pub file: FileId,
    pub document: &'a Document,
    /// What earlier checks of this world have worked out.
    pub memory: Memory,
    /// Decodes the assets that it needs, instead of leaving them for later.
    decodes_assets: bool,
    problems: Vec<Problem>,
    dependencies: RefCell<Vec<Dependency>>,
}

impl<'a> Context<'a> {
    pub fn new(
        files: &'a Files,
        file: FileId,
        document: &'a Document,
        decodes_assets: bool,
    ) -> Self {
        Self {
            files,
            file,
            document,
            memory: Memory::default(),
            decodes_assets,
            problems: Vec::new(),
            dependencies: RefCell::default(),
        }
    }

    pub fn finish(self) -> (Vec<Problem>, Vec<Dependency>) {
        let mut dependencies = self.dependencies.into_inner();
        dependencies.sort_unstable();
        dependencies.dedup();
        (self.problems, dependencies)
    }

    fn note(&self, look: Look<'_>) {
        self.dependencies.borrow_mut().push(look.dependency());
    }

    pub fn report(&mut self, problem: Problem) {
        self.problems.push(problem);
    }

    pub fn is_in_project(&self) -> bool {
        self.document.path().is_in_game()
    }

    pub fn settings(&self) -> &'a Settings {
        self.files.settings()
    }

    /// The file's def and its type, if the engine registers it.
    pub fn typed_def(&self) -> Option<(&'a Def, DefType)> {
        let def = self.document.def()?;
        Some((def, def.def_type()?))
    }

    /// The file's def, if it is of this type.
    pub fn def(&self, def_type: DefType) -> Option<&'a Def> {
        self.document
            .def()
            .filter(|def| def.def_type() == Some(def_type))
    }

    pub fn definitions(&self, namespace: Namespace, name: &str) -> &'a [Definition] {
        self.note(Look::Definers(name));
        self.files.index().definitions(namespace, name)
    }

    pub fn resolve(&self, kind: NameKind, name: &str) -> Option<(FileId, &'a Document)> {
        self.note(Look::Definers(name));
        let file = self
            .files
            .index()
            .resolve(kind, name, Some(self.document))?;
        Some((file, self.files.get(file)?))
    }

    pub fn def_named(&self, def_type: DefType, name: &str) -> Option<&'a Def> {
        self.resolve(NameKind::Def(def_type), name)?.1.def()
    }

    /// The files that mention `name` in any way.
    pub fn mentioning(&self, name: &str) -> impl Iterator<Item = (FileId, &'a Document)> + use<'a> {
        self.note(Look::Users(name));
        let files = self.files;
        files
            .index()
            .mentioning(name)
            .filter_map(move |file| Some((file, &**files.get(file)?)))
    }

    /// The references of one kind to `name`.
    pub fn uses<'n>(
        &self,
        kind: NameKind,
        name: &'n str,
    ) -> impl Iterator<Item = (FileId, &'a Document, &'a Reference)> + use<'a, 'n> {
        self.mentioning(name).flat_map(move |(file, document)| {
            let named = document.references_to(name);
            let uses = named.filter(move |reference| reference.kind == kind);
            uses.map(move |reference| (file, document, reference))
        })
    }

    /// The name that this file most likely means by `typed`, which leads nowhere.
    pub fn likely_name(&self, kind: NameKind, typed: &str) -> Option<&'a str> {
        self.note(if kind == NameKind::WorldFlag {
            Look::WorldFlags
        } else {
            Look::Catalogue
        });
        self.files.index().likely_name(kind, typed, self.document)
    }

    /// As the project's files have them.
    pub fn flag_uses(&self, name: &str) -> FlagUses {
        self.note(Look::Users(name));
        self.files.index().flag_uses(name)
    }

    /// The uses, in all scripts, of each flag that this one names. It may be a script that is being
    /// typed, which then counts in place of its file.
    pub fn uses_of_own_flags(&self) -> HashMap<&'a str, FlagUses> {
        let mut all = HashMap::new();
        for reference in flags_in(self.document) {
            let name = reference.name.as_str();
            let uses = all.entry(name).or_insert_with(|| self.flag_uses(name));
            uses.add(reference);
        }
        let filed = self.files.get(self.file);
        for reference in filed.into_iter().flat_map(|it| flags_in(it)) {
            if let Some(uses) = all.get_mut(reference.name.as_str()) {
                uses.remove(reference);
            }
        }
        all
    }

    pub fn is_item_stat(&self, key: &str) -> bool {
        for def_type in DefType::all().filter(|it| it.is_item()) {
            self.note(Look::Defs(def_type));
        }
        self.files.index().is_item_stat(key)
    }

    /// The first by name of the other missions that are played in a world.
    pub fn other_mission_in(&self, world: &str) -> Option<&'a str> {
        self.note(Look::Users(world));
        let mut missions = self.files.index().missions_in(world);
        let (name, _) = missions.find(|&(_, file)| file != self.file)?;
        Some(name)
    }

    /// The first other def whose file has this one's name.
    pub fn namesake_def(&self) -> Option<&'a FilePath> {
        let file_name = self.document.path().file_name();
        self.note(Look::Users(file_name));
        let is_def = |file| self.files.get(file).is_some_and(|it| it.def().is_some());
        let mut namesakes = self.files.named(file_name);
        let (_, path) = namesakes.find(|&(file, _)| file != self.file && is_def(file))?;
        Some(path)
    }

    pub fn is_placed(&self, kind: NameKind, name: &str) -> bool {
        self.note(Look::Placement(name));
        self.files.index().is_placed(kind, name)
    }

    /// The project's game or campaign, if it has exactly one.
    pub fn only(&self, def_type: DefType) -> Option<(FileId, &'a Def)> {
        let mut all = self.defs_of(def_type);
        let (_, file) = all.next()?;
        if all.next().is_some() {
            return None;
        }
        Some((file, self.files.get(file)?.def()?))
    }

    pub fn defs_of(&self, def_type: DefType) -> impl Iterator<Item = (&'a str, FileId)> + use<'a> {
        self.note(Look::Defs(def_type));
        self.files.index().defs_of(def_type)
    }

    /// A picture, a model or a clip file; `None` while it waits to be decoded.
    pub fn asset(&self, file: FileId) -> Option<&'a Result<Asset, Refusal>> {
        self.note(Look::Asset(self.files.get(file)?.path()));
        if self.decodes_assets {
            _ = self.files.load(file);
        }
        let asset = self.files.loaded(file);
        if asset.is_none() {
            self.note(Look::Undecoded);
        }
        asset
    }

    pub fn size(&self, file: FileId) -> Option<u64> {
        self.note(Look::Asset(self.files.get(file)?.path()));
        self.files.size(file)
    }

    /// What keeps the game from loading a model.
    pub fn flaws(&self, file: FileId) -> &'a [Flaw] {
        let Some(document) = self.files.get(file) else {
            return &[];
        };
        self.note(Look::Asset(document.path()));
        let read = || read_asset(self.files, file).ok();
        document
            .flaws
            .get_or_init(|| game_loader::flaws(document.path(), read))
    }

    /// Whether any file has a path that leads to this asset. It reads all their references.
    pub fn is_named(&self, asset: FileId) -> bool {
        self.note(Look::AssetUsers);
        let files = self.catalogue();
        let file_name = files.get(asset).map_or("", |it| it.path().file_name());
        files.iter().any(|(_, user)| {
            let mut names = asset_names(Some(user));
            names.any(|it| it.ends_with(file_name) && files.find_asset(user, it) == Some(asset))
        })
    }

    /// An asset's bytes.
    pub fn read(&self, file: FileId) -> Option<std::sync::Arc<[u8]>> {
        self.note(Look::Asset(self.files.get(file)?.path()));
        read_asset(self.files, file).ok()
    }

    /// For looking through names and paths, but not at what any file holds.
    pub fn catalogue(&self) -> &'a Files {
        self.note(Look::Catalogue);
        self.files
    }
}

impl Def {
    /// Where a stat's value is written, or else the def's name.
    pub(crate) fn span_of(&self, key: &str) -> Span {
        self.entries
            .iter()
            .rfind(|entry| entry.key == key)
            .map_or(self.name_span.clone(), |entry| entry.value_span.clone())
    }

    pub(crate) fn problem<T>(
        &self,
        rule: &'static Rule,
        key: Key<Self, T>,
        message: impl Into<String>,
    ) -> Problem {
        Problem::new(rule, self.span_of(key.name()), message)
    }

    /// A problem of the def as a whole.
    pub(crate) fn problem_at_name(
        &self,
        rule: &'static Rule,
        message: impl Into<String>,
    ) -> Problem {
        Problem::new(rule, self.name_span.clone(), message)
    }
}

impl Entry {
    pub(crate) fn problem(&self, rule: &'static Rule, message: impl Into<String>) -> Problem {
        Problem {
            item: Some(self.id),
            ..Problem::new(rule, self.span(), message)
        }
    }

    /// A problem whose fix, called `label`, sets `key` on this line, or removes it for `None`.
    pub(super) fn fixable_problem<T>(
        &self,
        rule: &'static Rule,
        message: impl Into<String>,
        label: &str,
        key: Key<Item, T>,
        value: Option<&str>,
    ) -> Problem {
        self.problem(rule, message)
            .fixed_by_setting(label, key.name(), value.map(str::to_owned))
    }
}

impl Reference {
    pub(crate) fn problem(&self, rule: &'static Rule, message: String) -> Problem {
        Problem {
            item: self.item,
            ..Problem::new(rule, self.span.clone(), message)
        }
    }
}
