//! The files in the packages under `System/Data`. They are found as the game finds them, and never written.
//!
//! A packed file has an id and a document like any other, but it is not among [`Files::iter`], so
//! nothing that saves, moves or copies the project's files meets it.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Files, disk};
use crate::base::{FileId, FilePath};
use crate::format::package::PackageEntry;
use crate::format::{Document, Format};
use crate::schema::folders::{self, GAME_DATA};
use crate::schema::packing::WORLD_MUSIC;

/// Defs and materials are unpacked as the project opens, so all of them together have a limit.
const MAX_TEXT_BYTES: u64 = 8 << 20;

#[derive(Default)]
pub(super) struct Packages {
    /// Each package with its revision, in the order that the game searches them.
    searched: Vec<(FileId, u64)>,
    /// Every packed file, in that order.
    all: Vec<FileId>,
    places: HashMap<FileId, Place>,
    /// The first that has each name.
    by_name: HashMap<String, FileId>,
    by_file_name: HashMap<String, Vec<FileId>>,
}

#[derive(Clone, Copy)]
struct Place {
    package: FileId,
    /// Among the package's entries.
    index: usize,
}

impl Files {
    /// Every packed file that the game can find, in the order that it searches them.
    pub(crate) fn packed(&self) -> impl Iterator<Item = (FileId, &Arc<Document>)> {
        let all = self.packages.all.iter();
        all.filter_map(|&file| Some((file, self.get(file)?)))
    }

    /// The packed files that are worth offering: those that have no loose copy, each name once.
    pub fn only_packed(&self) -> impl Iterator<Item = (FileId, &Arc<Document>)> {
        self.packed().filter(|&(file, document)| {
            let path = document.path();
            self.named(path.file_name()).next().is_none()
                && self.packages.by_name.get(path.as_written()) == Some(&file)
        })
    }

    /// The file that a package's entry of this name is, if the game reads it.
    pub fn entry_named(&self, package: FileId, name: &str) -> Option<FileId> {
        let is_it = |&file: &FileId| {
            let entry = self.entry_of(file);
            entry.is_some_and(|(holder, entry)| holder == package && entry.name == name)
        };
        let mut namesakes = self.packed_named(name.rsplit('/').next()?).iter().copied();
        namesakes
            .find(is_it)
            .filter(|&file| self.get(file).is_some())
    }

    /// The packed files that have this file name, in the order that the game searches them.
    pub(crate) fn packed_named(&self, file_name: &str) -> &[FileId] {
        let named = self.packages.by_file_name.get(file_name);
        named.map_or(&[], Vec::as_slice)
    }

    /// A packed file's package, and its entry in that.
    pub(crate) fn entry_of(&self, file: FileId) -> Option<(FileId, &PackageEntry)> {
        let Place { package, index } = *self.packages.places.get(&file)?;
        Some((package, self.get(package)?.package()?.entries.get(index)?))
    }

    /// What the game takes from its packages for a path: the entry of that very name, else any with
    /// its file name. `world` is the one that is loaded.
    pub(super) fn find_packed(&self, path: &str, world: Option<&str>) -> Option<FileId> {
        let path = path.replace('\\', "/");
        let name = folders::below(GAME_DATA, &path).unwrap_or(&path);
        let namesakes = self.packed_named(name.rsplit('/').next()?);

        if let Some(world) = world
            && (name == WORLD_MUSIC || path == format!("{}/{WORLD_MUSIC}", folders::world(world)))
        {
            let is_own = |&file: &FileId| {
                let is_music = self
                    .entry_of(file)
                    .is_some_and(|(_, entry)| entry.name == WORLD_MUSIC);
                is_music && self.slot(file).document.path().world_folder() == Some(world)
            };
            return namesakes.iter().copied().find(is_own);
        }
        self.packages
            .by_name
            .get(name)
            .or(namesakes.first())
            .copied()
    }

    /// Takes in the entries of the packages, if any package has come, gone or changed.
    pub(super) fn follow_packages(&mut self) {
        let searched = self.packages_in_search_order();
        if searched == self.packages.searched {
            return;
        }

        // A file that is still packed at its path keeps its id.
        let mut old_ids = HashMap::new();
        for &file in &std::mem::take(&mut self.packages).all {
            let path = self.slot(file).document.path().clone();
            old_ids.insert(path.clone(), file);
            self.update(file, |slot| {
                slot.exists = false;
                slot.document = Arc::new(Document::asset(path));
            });
        }

        let mut packages = Packages::default();
        let mut text_bytes = 0;
        for &(package, _) in &searched {
            let document = self.slot(package).document.clone();
            let entries = document.package().into_iter().flat_map(|it| &it.entries);
            for (index, entry) in entries.enumerate() {
                let path = FilePath::moved(&format!("{}/{}", document.path(), entry.name));
                let Some(packed) = self.packed_document(package, entry, path, &mut text_bytes)
                else {
                    continue;
                };
                let packed = Arc::new(packed);
                let file = old_ids.remove(packed.path());
                let file = file.unwrap_or_else(|| self.add_absent(packed.clone()));
                packages.add(file, Place { package, index }, &entry.name);
                self.update(file, |slot| {
                    slot.exists = packed.format() == Format::Asset;
                    slot.document = packed;
                });
            }
        }

        packages.searched = searched;
        let packages = Arc::new(packages);
        self.packages = packages.clone();
        // The index takes files quickest in order.
        let mut file_names: Vec<&String> = packages.by_file_name.keys().collect();
        file_names.sort_unstable();
        for file_name in file_names {
            self.choose_packed_text(file_name);
        }
    }

    /// The reverse of the order in which Windows lists them.
    fn packages_in_search_order(&self) -> Vec<(FileId, u64)> {
        let prefix = format!("{}/", folders::PACKAGES);
        let mut packages: Vec<_> = self
            .under(&prefix)
            .filter(|(_, document)| document.package().is_some())
            .collect();
        packages.sort_by_cached_key(|(_, document)| {
            let names = document.path().as_str().split('/');
            names.map(str::to_ascii_uppercase).collect::<Vec<_>>()
        });
        let last_first = packages.into_iter().rev();
        last_first
            .map(|(file, document)| (file, document.revision()))
            .collect()
    }

    /// `None` for a kind of file that the game takes only from the disk. `text_bytes` counts what is unpacked.
    fn packed_document(
        &self,
        package: FileId,
        entry: &PackageEntry,
        path: FilePath,
        text_bytes: &mut u64,
    ) -> Option<Document> {
        let format = Format::of(&path);
        match format {
            Format::Asset => return Some(Document::asset(path)),
            Format::Def | Format::Material => {}
            Format::World | Format::Pawn | Format::Monster | Format::Settings | Format::Package => {
                return None;
            }
        }

        // Entries may overlap, and a long stream may inflate to nothing, so stored bytes count too.
        let size = entry.size.max(entry.stored_size);
        if text_bytes.saturating_add(size) > MAX_TEXT_BYTES {
            let limit = MAX_TEXT_BYTES >> 20;
            let reason =
                format!("skipped: the packed defs and materials are over the limit of {limit} MiB");
            return Some(Document::unreadable(path, reason));
        }
        *text_bytes += size;
        Some(
            match disk::unpack(self, package, entry, format.most_bytes()) {
                Ok(bytes) => Document::read(path, bytes),
                Err(cause) => Document::unreadable(path, cause.to_string()),
            },
        )
    }

    /// Of the defs or materials that share a file name, the game reads a packed one only if none is
    /// loose, and then only the first.
    pub(super) fn choose_packed_text(&mut self, file_name: &str) {
        let packages = self.packages.clone();
        let Some(namesakes) = packages.by_file_name.get(file_name) else {
            return;
        };
        let format = self.slot(namesakes[0]).document.format();
        if format == Format::Asset {
            return;
        }

        let is_read = |path: &FilePath| format == Format::Def || path.is_among_materials();
        let has_loose = self.named(file_name).any(|(_, path)| is_read(path));
        for (rank, &file) in namesakes.iter().enumerate() {
            let exists = rank == 0 && !has_loose;
            if self.slot(file).exists != exists {
                self.update(file, |slot| slot.exists = exists);
            }
        }
    }
}

impl Packages {
    fn add(&mut self, file: FileId, place: Place, name: &str) {
        self.all.push(file);
        self.places.insert(file, place);
        self.by_name.entry(name.to_owned()).or_insert(file);
        let file_name = name.rsplit('/').next().unwrap_or_default();
        self.by_file_name
            .entry(file_name.to_owned())
            .or_default()
            .push(file);
    }
}
