//! A prefab's file: a version line, then portable world lines round the origin.

use bstr::ByteSlice;
use glam::Vec3;

use crate::base::text;
use crate::base::{FileId, FilePath, Refusal};
use crate::format::Document;
use crate::format::ozone::markers::Marker;
use crate::format::ozone::{Instance, Item, Unit, World};
use crate::project::Files;
use crate::refuse;
use crate::world::bundle::Bundle;
use crate::world::carrying;

const FOLDER: &str = "GameData/Prefabs";
const EXTENSION: &str = ".prefab";
const VERSION_LINE: &str = "# @prefab 1";
const MAX_BYTES: usize = 4 << 20;

impl FilePath {
    pub fn is_prefab(&self) -> bool {
        self.folder() == FOLDER && self.file_name().ends_with(EXTENSION)
    }
}

pub fn name_of(path: &FilePath) -> &str {
    path.file_name().strip_suffix(EXTENSION).unwrap_or_default()
}

pub(super) fn path_of(name: &str) -> Result<FilePath, Refusal> {
    FilePath::named(FOLDER, &format!("{name}{EXTENSION}"))
}

pub(super) fn all(files: &Files) -> Vec<FileId> {
    let prefabs = files.under(FOLDER).filter(|(_, it)| it.path().is_prefab());
    prefabs.map(|(file, _)| file).collect()
}

pub(super) fn bytes_of(files: &Files, file: FileId) -> Result<std::sync::Arc<[u8]>, Refusal> {
    let path = files.require(file)?.path();
    if files.size(file).is_some_and(|size| size > MAX_BYTES as u64) {
        refuse!("{path} is past the limit of {} MiB", MAX_BYTES >> 20);
    }
    let bytes = files.read(file)?;
    let first = text::lines(&bytes)
        .next()
        .map(|line| bytes[line].trim_ascii());
    if first != Some(VERSION_LINE.as_bytes()) {
        refuse!(
            "{path} does not begin with `{VERSION_LINE}`, so it is of another version or no prefab"
        );
    }
    Ok(bytes)
}

/// Lines round the origin.
pub(super) struct Prefab {
    pub name: String,
    pub lines: Bundle,
}

impl Prefab {
    fn new(name: &str, lines: Bundle) -> Result<Self, Refusal> {
        let is_itself = |(_, marker): &(usize, Marker)| matches!(marker, Marker::Open(opening) if opening.instance.as_ref().is_some_and(|it| it.prefab == name));
        if lines.markers.iter().any(is_itself) {
            refuse!("the prefab `{name}` cannot hold itself");
        }
        if lines.items.is_empty() {
            refuse!("the prefab `{name}` needs at least one item");
        }
        let name = name.to_owned();
        Ok(Self { name, lines })
    }

    pub fn read(files: &Files, file: FileId) -> Result<Self, Refusal> {
        let path = files.require(file)?.path();
        Self::new(
            name_of(path),
            Bundle::read(&bytes_of(files, file)?, path.file_name())?,
        )
    }

    /// What is inside a group of `document`, taken back from where `instance` has it.
    pub fn of_group(
        files: &Files,
        document: &Document,
        world: &World,
        group: usize,
        instance: &Instance,
    ) -> Result<Self, Refusal> {
        let mut bundle = Bundle::of(world, &[Unit::Group(group)]);
        bundle.markers.remove(0);
        bundle.markers.pop();

        let mut items = Vec::new();
        for item in &bundle.items {
            let centred = item.moved(-instance.at)?.keeping_texture_of(item)?;
            items.push(turned(centred, -instance.turn_degrees)?);
        }
        let text = carrying::portable(files, document, &text_of(&bundle.with_items(items)))?;
        Self::new(
            &instance.prefab,
            Bundle::read(text.as_bytes(), "the group")?,
        )
    }

    pub fn bytes(&self) -> Result<Vec<u8>, Refusal> {
        let text = format!("{VERSION_LINE}\n{}", text_of(&self.lines));
        if text.len() > MAX_BYTES {
            refuse!("a prefab can be at most {} MiB", MAX_BYTES >> 20);
        }
        Ok(text.into_bytes())
    }

    /// Its lines with the world's own slots for the pictures that its tileset has.
    pub fn settled_in(&self, files: &Files, world: &Document) -> Result<Bundle, Refusal> {
        let text = carrying::settled(files, world, &text_of(&self.lines))?;
        Bundle::read(text.as_bytes(), "the prefab")
    }
}

fn text_of(bundle: &Bundle) -> String {
    bundle
        .lines()
        .iter()
        .map(|line| line.to_str_lossy() + "\n")
        .collect()
}

fn turned(item: Item, degrees: f32) -> Result<Item, Refusal> {
    if degrees % 360.0 == 0.0 {
        Ok(item)
    } else {
        item.turned(Vec3::ZERO, degrees)
    }
}

/// A prefab's lines where `instance` has them.
pub(super) fn placed(lines: &Bundle, instance: &Instance) -> Result<Bundle, Refusal> {
    let mut items = Vec::new();
    for item in &lines.items {
        let item = turned(item.clone(), instance.turn_degrees)?;
        items.push(item.moved(instance.at)?.keeping_texture_of(&item)?);
    }
    Ok(lines.with_items(items))
}
