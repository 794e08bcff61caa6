//! Brings assets into the project, and moves them between its folders.

use std::sync::Arc;

use super::refactor::move_file;
use super::tileset;
use crate::base::job::Progress;
use crate::base::naming::unused_name;
use crate::base::{FileId, FilePath, Refusal};
use crate::media::model::Model;
use crate::project::disk::Incoming;
use crate::project::{Edit, Files};
use crate::refuse;
use crate::schema::folders;

/// Where imported files go.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Shelf {
    /// Each kind of file has its own folder.
    #[default]
    Usual,
    Folder(String),
    /// Of this world. What is not a picture goes to its usual folder.
    Tileset(FileId),
}

/// Refuses a folder where the game would not get an asset, or where it would shift a tileset.
pub fn check_folder(folder: &str) -> Result<(), Refusal> {
    let shown = folders::shortened(folder);
    if !FilePath::new(&format!("{folder}/asset"))?.is_in_packed_folder() {
        refuse!("the game's build does not pack `{shown}`; choose a folder under Environment");
    }
    if folder.ends_with(folders::TILESET) {
        refuse!("`{shown}` is a tileset; open its world and add the picture to Tileset");
    }
    Ok(())
}

/// The path of a new folder called `name` in `parent`, or in Environment if nothing may go there.
pub fn new_folder(parent: Option<&str>, name: &str) -> Result<String, Refusal> {
    if name.contains(|it: char| it.is_whitespace() || "#=".contains(it)) {
        refuse!("a folder's name is one word, without # or =, so that a world's line can hold it");
    }
    let parent = parent.filter(|it| check_folder(it).is_ok());
    let folder = FilePath::named(parent.unwrap_or(folders::ENVIRONMENT), name)?.to_string();
    check_folder(&folder)?;
    Ok(folder)
}

fn usual_folder(path: &FilePath) -> String {
    if path.is_sound() {
        format!("{}/Audio/Sounds", folders::GAME_DATA)
    } else if path.is_picture() {
        format!("{}/Textures", folders::ENVIRONMENT)
    } else {
        format!("{}/Models", folders::ENVIRONMENT)
    }
}

fn holds(files: &Files, file: FileId, bytes: &[u8]) -> bool {
    files.size(file) == Some(bytes.len() as u64) && files.read(file).is_ok_and(|it| *it == *bytes)
}

/// Whether a file with these bytes can be at `path`: it is free, or has them already.
fn can_hold(files: &Files, path: &str, bytes: &[u8]) -> bool {
    match files.find(path) {
        Some(file) => holds(files, file, bytes),
        None => files.find_in_any_case(path).is_none(),
    }
}

fn create_unless_there(edit: &mut Edit<'_>, path: &str, bytes: &[u8]) -> Result<FileId, Refusal> {
    match edit.find(path) {
        Some(file) if holds(edit, file, bytes) => Ok(file),
        _ => edit.create(FilePath::new(path)?, bytes),
    }
}

/// Adds the file, with what it needs beside it. Nothing is overwritten: a name that is taken gets a number.
pub fn import(edit: &mut Edit<'_>, incoming: &Incoming, shelf: &Shelf) -> Result<FileId, Refusal> {
    if !edit.iter().any(|(_, it)| it.path().is_in_game()) {
        refuse!("assets go into a project's GameData folder, and this file has none");
    }
    // A world's line ends a model's path at a space.
    let is_unsafe = |it: char| it.is_whitespace() || "#=".contains(it);
    let name = FilePath::moved(&incoming.name.replace(is_unsafe, "_"));
    let folder = match shelf {
        Shelf::Tileset(world) if name.is_picture() => {
            return tileset::add(edit, *world, name.as_str(), &incoming.bytes);
        }
        Shelf::Folder(folder) if check_folder(folder).is_ok() => folder.clone(),
        Shelf::Folder(_) | Shelf::Tileset(_) | Shelf::Usual => usual_folder(&name),
    };
    let (stem, extension) = name.as_str().rsplit_once('.').unwrap_or_default();

    // A model names its companions, so where those names are taken it gets a folder of its own.
    let has_room = |folder: &str| {
        let mut companions = incoming.companions.iter();
        companions.all(|(name, bytes)| can_hold(edit, &format!("{folder}/{name}"), bytes))
    };
    let folder = if has_room(&folder) {
        folder
    } else {
        let own = unused_name(stem, "_", |own| !has_room(&format!("{folder}/{own}")));
        format!("{folder}/{own}")
    };

    // In a package the game finds a file by its name alone, so that must be free in every folder.
    let stem = unused_name(stem, "_", |stem| {
        let name = format!("{stem}.{extension}");
        let mut namesakes = edit.named(&name);
        !can_hold(edit, &format!("{folder}/{name}"), &incoming.bytes)
            || namesakes.any(|(file, _)| !holds(edit, file, &incoming.bytes))
    });
    for (name, bytes) in &incoming.companions {
        create_unless_there(edit, &format!("{folder}/{name}"), bytes)?;
    }
    let path = FilePath::named(&folder, &format!("{stem}.{extension}"))?;
    create_unless_there(edit, path.as_str(), &incoming.bytes)
}

/// The files beside a model that it reads, such as an OBJ's materials and their pictures.
fn companions_of(files: &Files, model: FileId) -> Vec<FileId> {
    let path = files.get(model).map(|it| it.path());
    let Some(path) = path.filter(|it| it.is_model()) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    let mut beside = |name: &str| -> Result<Arc<[u8]>, Refusal> {
        let Some(file) = files.find(&format!("{}/{name}", path.folder())) else {
            refuse!("there is no such file")
        };
        found.push(file);
        files.read(file)
    };
    // A model that will not load still has the companions that it got as far as naming.
    if let Ok(bytes) = files.read(model) {
        _ = Model::read(path.file_name(), &bytes, &mut beside, &Progress::default());
    }
    found.sort();
    found.dedup();
    found
}

/// Moves a picture or a model, and mends every path to it. A model takes its companions along.
pub fn move_to(edit: &mut Edit<'_>, asset: FileId, folder: &str) -> Result<(), Refusal> {
    let document = edit.require(asset)?.clone();
    let path = document.path();
    if path.folder() == folder {
        return Ok(());
    }
    check_folder(folder)?;
    if document.material().is_some() {
        refuse!("the game reads materials only directly in Materials");
    }
    if path.is_prefab() {
        refuse!("a prefab stays in the folder of prefabs");
    }
    if path.folder().ends_with(folders::TILESET) {
        refuse!("a tile stays in its tileset; remove it from there first");
    }
    if path.is_model() && folder.contains(char::is_whitespace) {
        refuse!("a world's line would end the model's path at the space in `{folder}`");
    }

    let companions = companions_of(edit, asset);
    let mut shared = Vec::new();
    if path.is_picture() || !companions.is_empty() {
        // A GLB holds all that it needs, and may be large.
        let may_share = |other: &FilePath| {
            other.is_model()
                && !other.has_extension(".glb")
                && path.as_str().starts_with(other.folder())
        };
        for (other, model) in edit
            .iter()
            .filter(|it| it.0 != asset && may_share(it.1.path()))
        {
            shared.extend(companions_of(edit, other));
            if shared.contains(&asset) {
                refuse!("{} needs it where it is", model.path().file_name());
            }
        }
    }

    for file in companions.into_iter().chain([asset]) {
        let old = edit.require(file)?.path().clone();
        let rest = folders::below(path.folder(), old.as_str()).unwrap_or(old.file_name());
        let new = FilePath::new(&format!("{folder}/{rest}"))?;
        let is_there_already = file != asset && edit.find(new.as_str()).is_some();
        if shared.contains(&file) || is_there_already {
            let bytes = edit.read(file)?;
            create_unless_there(edit, new.as_str(), &bytes)?;
        } else {
            move_file(edit, file, new)?;
        }
    }
    Ok(())
}
