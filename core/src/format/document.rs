//! One file: its bytes, and what they mean.

use std::io::Cursor;
use std::sync::{Arc, OnceLock};

use super::material::SurfaceMaterial;
use super::monster::MonsterFile;
use super::monster::variant::Link;
use super::ozls::Def;
use super::ozone::World;
use super::package::{Package, SIGNATURES};
use super::pawn::Pawn;
use super::settings::{Settings, SettingsFile};
use super::{Reference, references};
use crate::base::identity::unique;
use crate::base::text::{self, LineIndex, Span, Splice};
use crate::base::{FilePath, ItemId, Refusal, job, merge};
use crate::media::asset::Asset;
use crate::media::game_loader::Flaw;
use crate::media::raster::Raster;
use crate::schema::{Problem, Rule, folders, rules};

const MAX_LINES: usize = 250_000;
const MAX_LINE_BYTES: usize = 1 << 20;

/// What a file holds, going by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    World,
    Def,
    Pawn,
    Monster,
    /// The editor's own settings for the project.
    Settings,
    /// Anything else: textures, models, sounds.
    Asset,
    Material,
    /// An archive of the game's, which is never written.
    Package,
}

impl Format {
    pub fn of(path: &FilePath) -> Self {
        if path.is_package() {
            return Self::Package;
        }
        [
            (".ozone", Self::World),
            (".ozls", Self::Def),
            (".cfg", Self::Pawn),
            (".monster.ron", Self::Monster),
            (".editor.ron", Self::Settings),
            (".ozmat", Self::Material),
        ]
        .into_iter()
        .find(|(extension, _)| path.has_extension(extension))
        .map_or(Self::Asset, |(_, format)| format)
    }

    /// The largest file that is read.
    pub(crate) fn most_bytes(self) -> usize {
        match self {
            Self::Asset | Self::Package => 512 << 20,
            Self::World => 64 << 20,
            Self::Def | Self::Pawn | Self::Monster | Self::Settings | Self::Material => 4 << 20,
        }
    }
}

#[derive(Debug)]
pub(crate) enum Content {
    World(World),
    Def(Def),
    Pawn(Pawn),
    Monster(MonsterFile),
    Settings(SettingsFile),
    Material(Box<SurfaceMaterial>),
    Package(Arc<Package>),
    Asset,
    /// Named like a text file but not one. It is never edited.
    Foreign(Problem),
    /// A symbolic link to a folder.
    FolderLink,
}

impl Content {
    fn read(format: Format, bytes: &[u8]) -> Self {
        if !matches!(format, Format::Asset | Format::Package)
            && let Some((rule, reason)) = why_not_text(bytes)
        {
            return Self::Foreign(Problem::new(rule, 0..0, reason));
        }
        match format {
            Format::World => Self::World(World::read(bytes)),
            Format::Def => Self::Def(Def::read(bytes)),
            Format::Pawn => Self::Pawn(Pawn::read(bytes)),
            Format::Settings => Self::Settings(SettingsFile::read(bytes)),
            Format::Monster => Self::Monster(MonsterFile::read(bytes)),
            Format::Material => Self::Material(Box::new(SurfaceMaterial::read(bytes))),
            Format::Package => Self::of_package(Package::read(Cursor::new(bytes))),
            Format::Asset => Self::Asset,
        }
    }

    fn of_package(package: Result<Package, Refusal>) -> Self {
        match package {
            Ok(package) => Self::Package(Arc::new(package)),
            Err(cause) => {
                let message = format!("the package cannot be read: {cause}");
                Self::Foreign(Problem::new(&rules::DAMAGED_PACKAGE, 0..0, message))
            }
        }
    }
}

/// An immutable revision of one file.
#[derive(Debug)]
pub struct Document {
    path: FilePath,
    /// `None` for a file that was left on disk unread.
    bytes: Option<Arc<[u8]>>,
    /// A picture that was painted here has these instead, made from `raster` when first asked for.
    png: Option<OnceLock<Arc<[u8]>>>,
    content: Content,
    revision: u64,
    lines: OnceLock<LineIndex>,
    references: OnceLock<Vec<Reference>>,
    /// The places in `references`, sorted by name.
    references_by_name: OnceLock<Vec<usize>>,
    pub(crate) asset: OnceLock<Result<Asset, Refusal>>,
    /// What keeps the game from loading a model.
    pub(crate) flaws: OnceLock<Vec<Flaw>>,
    /// Every pixel of a picture that terrain is made of.
    pub(crate) raster: OnceLock<Result<Arc<Raster>, Refusal>>,
}

impl Document {
    /// Never fails: what cannot be understood becomes a problem, and its bytes stay.
    pub fn read(path: FilePath, bytes: Arc<[u8]>) -> Self {
        let format = Format::of(&path);
        let content = job::contain(|| Content::read(format, &bytes)).unwrap_or_else(|fault| {
            Content::Foreign(Problem::new(&rules::UNREADABLE_FILE, 0..0, fault.0))
        });
        Self::new(path, Some(bytes), content)
    }

    pub(crate) fn folder_link(path: FilePath) -> Self {
        Self::new(path, None, Content::FolderLink)
    }

    pub(crate) fn asset(path: FilePath) -> Self {
        Self::new(path, None, Content::Asset)
    }

    pub(crate) fn of_painting(path: FilePath, raster: Arc<Raster>) -> Self {
        Self {
            png: Some(OnceLock::new()),
            raster: OnceLock::from(Ok(raster)),
            ..Self::asset(path)
        }
    }

    /// The pixels of a picture that was painted here.
    pub(crate) fn painting(&self) -> Option<&Arc<Raster>> {
        self.png.as_ref().and(self.raster.get()?.as_ref().ok())
    }

    /// A package whose entries stay on the disk.
    pub(crate) fn of_package(path: FilePath, package: Result<Package, Refusal>) -> Self {
        Self::new(path, None, Content::of_package(package))
    }

    pub(crate) fn unreadable(path: FilePath, reason: String) -> Self {
        Self::new(
            path,
            None,
            Content::Foreign(Problem::new(&rules::UNREADABLE_FILE, 0..0, reason)),
        )
    }

    fn new(path: FilePath, bytes: Option<Arc<[u8]>>, mut content: Content) -> Self {
        if let Content::Pawn(pawn) = content {
            content = Content::Pawn(pawn.in_file(&path, bytes.as_deref().unwrap_or_default()));
        }
        Self {
            path,
            bytes,
            png: None,
            content,
            revision: unique(),
            lines: OnceLock::new(),
            references: OnceLock::new(),
            references_by_name: OnceLock::new(),
            asset: OnceLock::new(),
            flaws: OnceLock::new(),
            raster: OnceLock::new(),
        }
    }

    /// The same file under another name of the same format.
    pub(crate) fn moved(&self, path: FilePath) -> Self {
        if self.is_folder_link() {
            return Self::folder_link(path);
        }
        if let Some(raster) = self.painting() {
            return Self::of_painting(path, raster.clone());
        }
        let content = self.reread(self.bytes(), &[], &mut None);
        Self::new(path, self.bytes.clone(), content)
    }

    /// A variant's next revision: the same text, over this base.
    pub(crate) fn linked_to(&self, link: Link) -> Self {
        let read = || {
            self.monster()
                .map(|file| file.linked_to(self.bytes(), link))
        };
        match job::contain(read) {
            Ok(Some(file)) => Self::new(
                self.path.clone(),
                self.bytes.clone(),
                Content::Monster(file),
            ),
            Ok(None) | Err(_) => Self::read(self.path.clone(), self.bytes().into()),
        }
    }

    /// An unread file with its bytes taken in, because the disk is about to lose them.
    pub(crate) fn holding(&self, bytes: Arc<[u8]>) -> Self {
        Self {
            bytes: Some(bytes),
            ..self.moved(self.path.clone())
        }
    }

    /// The next revision, and the splices that lead back.
    ///
    /// `ids` comes in as the ids to restore, if this undoes an earlier call, and goes out as the
    /// ids that undoing this call must restore.
    pub(crate) fn spliced(
        &self,
        splices: &[Splice],
        ids: &mut Option<Vec<ItemId>>,
    ) -> (Self, Vec<Splice>) {
        let (bytes, inverse) = text::apply(self.bytes(), splices);
        let content = self.reread(&bytes, splices, ids);
        let next = Self::new(self.path.clone(), Some(bytes.into()), content);
        (next, inverse)
    }

    fn reread(&self, bytes: &[u8], splices: &[Splice], ids: &mut Option<Vec<ItemId>>) -> Content {
        match &self.content {
            Content::World(world) => {
                Content::World(world.reread(self.bytes(), bytes, splices, ids))
            }
            Content::Monster(monster) => Content::Monster(monster.reread(bytes, ids)),
            Content::Settings(_) => Content::Settings(SettingsFile::read(bytes)),
            Content::Def(_) => Content::Def(Def::read(bytes)),
            Content::Pawn(_) => Content::Pawn(Pawn::read(bytes)),
            Content::Material(_) => Content::Material(Box::new(SurfaceMaterial::read(bytes))),
            Content::Package(package) => Content::Package(package.clone()),
            Content::Asset => Content::Asset,
            Content::FolderLink => Content::FolderLink,
            Content::Foreign(problem) => Content::Foreign(problem.clone()),
        }
    }

    pub fn path(&self) -> &FilePath {
        &self.path
    }

    pub fn format(&self) -> Format {
        Format::of(&self.path)
    }

    /// Empty for an asset that is still only on disk.
    pub fn bytes(&self) -> &[u8] {
        self.held_bytes().map_or(&[], |bytes| bytes)
    }

    pub(crate) fn held_bytes(&self) -> Option<&Arc<[u8]>> {
        match self.png.as_ref().zip(self.painting()) {
            Some((png, raster)) => Some(png.get_or_init(|| raster.png().into())),
            None => self.bytes.as_ref(),
        }
    }

    /// Differs between any two revisions of any files, so it can key a cache.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(self.bytes()))
    }

    /// The names and asset paths that the file refers to, in file order.
    pub fn references(&self) -> &[Reference] {
        self.references
            .get_or_init(|| job::contain(|| references::collect(self)).unwrap_or_default())
    }

    /// Those to one name, in file order. A sector may list thousands of missions, each of which asks.
    pub(crate) fn references_to(&self, name: &str) -> impl Iterator<Item = &Reference> + use<'_> {
        let all = self.references();
        let sorted = self.references_by_name.get_or_init(|| {
            let mut places: Vec<usize> = (0..all.len()).collect();
            places.sort_by_key(|&place| &all[place].name);
            places
        });
        let start = sorted.partition_point(|&place| all[place].name.as_str() < name);
        let count = sorted[start..].partition_point(|&place| all[place].name == name);
        sorted[start..][..count].iter().map(|&place| &all[place])
    }

    pub(crate) fn content(&self) -> &Content {
        &self.content
    }

    pub fn is_text(&self) -> bool {
        !matches!(
            self.content,
            Content::Asset | Content::Package(_) | Content::Foreign(_) | Content::FolderLink
        )
    }

    pub(crate) fn is_folder_link(&self) -> bool {
        matches!(self.content, Content::FolderLink)
    }

    /// Whether both have the same path and bytes.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.path == other.path && self.bytes() == other.bytes())
    }

    /// Why a file that is named like a text file cannot be edited.
    pub fn why_locked(&self) -> Option<&str> {
        if let Content::Foreign(problem) = &self.content {
            Some(&problem.message)
        } else {
            None
        }
    }

    pub fn world(&self) -> Option<&World> {
        if let Content::World(world) = &self.content {
            Some(world)
        } else {
            None
        }
    }

    pub fn def(&self) -> Option<&Def> {
        if let Content::Def(def) = &self.content {
            Some(def)
        } else {
            None
        }
    }

    pub fn pawn(&self) -> Option<&Pawn> {
        if let Content::Pawn(pawn) = &self.content {
            Some(pawn)
        } else {
            None
        }
    }

    pub fn monster(&self) -> Option<&MonsterFile> {
        if let Content::Monster(monster) = &self.content {
            Some(monster)
        } else {
            None
        }
    }

    pub fn material(&self) -> Option<&SurfaceMaterial> {
        if let Content::Material(material) = &self.content {
            Some(material)
        } else {
            None
        }
    }

    pub fn package(&self) -> Option<&Package> {
        if let Content::Package(package) = &self.content {
            Some(package)
        } else {
            None
        }
    }

    pub(crate) fn settings(&self) -> Option<&Settings> {
        if let Content::Settings(file) = &self.content {
            file.settings.as_ref()
        } else {
            None
        }
    }

    /// Where an item stands in the text.
    pub fn span_of(&self, item: ItemId) -> Option<Span> {
        if let Some(monster) = self.monster() {
            return monster.span_of(item);
        }
        Some(self.world()?.entry(item)?.span())
    }

    /// The innermost item whose text holds `offset`.
    pub fn item_at(&self, offset: usize) -> Option<ItemId> {
        if let Some(monster) = self.monster() {
            return monster.item_at(offset);
        }
        Some(self.world()?.entry_at(offset)?.id)
    }

    /// What people call the file: its def, world, NPC type, material or monster, else its file name.
    pub fn title(&self) -> &str {
        let name = match &self.content {
            Content::Def(def) => Some(def.name()),
            Content::Pawn(pawn) => pawn.name(),
            Content::Material(material) => Some(material.name(&self.path)),
            Content::Monster(file) => file
                .monster()
                .map(|monster| monster.definition.display_name.as_str()),
            Content::World(_)
            | Content::Settings(_)
            | Content::Package(_)
            | Content::Asset
            | Content::Foreign(_)
            | Content::FolderLink => {
                let is_world_file = self.path.file_name() == folders::WORLD_FILE;
                if is_world_file && self.path.world_folder().is_some() {
                    // A world may lie in a folder of worlds.
                    let own_folder = self.path.folder().rsplit('/').next();
                    own_folder
                        .filter(|_| !self.path.is_packed())
                        .or(self.path.world_folder())
                } else {
                    None
                }
            }
        };
        name.filter(|name| !name.is_empty())
            .unwrap_or(self.path.file_name())
    }

    /// The problems that can be told from this file alone.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = match &self.content {
            Content::World(world) => world.problems(self.bytes()),
            Content::Def(def) => def.problems.clone(),
            Content::Pawn(pawn) => pawn.problems.clone(),
            Content::Material(material) => material.problems.clone(),
            Content::Settings(file) => file.problems.clone(),
            Content::Monster(monster) => monster.problems().to_vec(),
            Content::Package(package) => return package.problems.clone(),
            Content::Foreign(problem) => return vec![problem.clone()],
            Content::Asset | Content::FolderLink => return Vec::new(),
        };

        let markers = merge::conflict_markers(self.bytes()).map(|span| {
            Problem::new(
                &rules::CONFLICT_MARKERS,
                span,
                "a merge left this marker; keep one version of the lines",
            )
        });
        problems.splice(0..0, markers);
        problems
    }
}

/// Why these bytes are not opened as text, if they are not.
pub fn why_not_text(bytes: &[u8]) -> Option<(&'static Rule, &'static str)> {
    let unreadable = |reason| Some((&rules::UNREADABLE_FILE, reason));
    // The game takes `OZPK` for no package, but it is no text either.
    let is_archive =
        bytes.starts_with(b"OZPK") || SIGNATURES.iter().any(|it| bytes.starts_with(it));
    match bytes {
        _ if is_archive => Some((
            &rules::PACKAGED_WORLD,
            "this is a packaged binary archive, not world text",
        )),
        _ if let Some(reason) = text::why_not_lines(bytes) => unreadable(reason),
        _ if memchr::memchr_iter(b'\n', bytes).count() > MAX_LINES => {
            unreadable("the file is longer than the limit of 250,000 lines")
        }
        _ if has_overlong_line(bytes) => unreadable("a line is longer than the limit of 1 MiB"),
        _ => None,
    }
}

fn has_overlong_line(bytes: &[u8]) -> bool {
    // Such a line covers a whole chunk of half its length, which rules most files out quickly.
    let mut chunks = bytes.chunks_exact(MAX_LINE_BYTES / 2);
    chunks.any(|chunk| !chunk.contains(&b'\n'))
        && text::lines_in(bytes, 0..bytes.len()).any(|line| line.len() > MAX_LINE_BYTES)
}
