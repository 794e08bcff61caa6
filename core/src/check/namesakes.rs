//! Assets that share a file name. In packages the game finds a file by that name alone, so it takes
//! one for the other.

use super::context::Context;
use super::folders::is_packed_by_build;
use crate::base::{FileId, FilePath};
use crate::format::Reference;
use crate::project::Files;
use crate::schema::packing::WORLD_MUSIC;
use crate::schema::{Problem, folders, rules};

/// What the game's own editor calls the pictures of every material.
const BAKED_NAMES: [&str; 3] = ["albedo.png", "normal.png", "emissive.png"];

/// Whether the build packs it, and the game would look it up by its file name.
fn is_found_by_name(files: &Files, path: &FilePath) -> bool {
    let is_loaded = path.is_picture() || path.is_model() || path.is_sound() || path.is_clip_file();
    let is_world_music = path
        .world_folder()
        .is_some_and(|world| path.as_str() == format!("{}/{WORLD_MUSIC}", folders::world(world)));
    is_loaded && !is_world_music && is_packed_by_build(files, path)
}

/// A world takes these by their places in its own folder.
fn is_tile(path: &FilePath) -> bool {
    path.world_folder().is_some() && path.folder().ends_with(folders::TILESET)
}

/// Copies of one file do no harm.
fn differ(context: &Context<'_>, one: FileId, other: FileId) -> bool {
    context.size(one) != context.size(other) || context.read(one) != context.read(other)
}

/// Compares a loose asset with the first of its name, and with one that the game's editor imported.
pub(crate) fn check_asset(context: &mut Context<'_>) {
    let path = context.document.path();
    let files = context.catalogue();
    if !is_found_by_name(files, path) {
        return;
    }

    let may_clash =
        |other: &FilePath| is_found_by_name(files, other) && !(is_tile(path) && is_tile(other));
    let first = files
        .named(path.file_name())
        .take_while(|&(_, other)| other < path)
        .find(|(_, other)| may_clash(other));
    let imported = files
        .packed_named(path.file_name())
        .iter()
        .filter_map(|&file| Some((file, files.get(file)?.path())))
        .find(|(_, other)| other.is_imported());

    let mut rivals = first.into_iter().chain(imported);
    let Some((_, other)) = rivals.find(|&(file, _)| differ(context, context.file, file)) else {
        return;
    };
    let is_baked = BAKED_NAMES.contains(&path.file_name())
        && folders::below(folders::MATERIALS, path.as_str()).is_some();
    let rule = if is_baked {
        &rules::CLASHING_BAKED_NAME
    } else {
        &rules::CLASHING_ASSET_NAME
    };
    let message = format!("{other} has the same file name, and other contents");
    context.report(Problem::new(rule, 0..0, message));
}

/// Reports a path that leads to the packed file `found` although another package's fits it better.
pub(super) fn check_packed(context: &mut Context<'_>, reference: &Reference, found: FileId) {
    let files = context.catalogue();
    let Some(found_path) = files.get(found).map(|it| it.path()) else {
        return;
    };
    let written = format!("/{}", reference.name.replace('\\', "/"));
    let from = context.document.path();
    // How many of the path's last names the entry has, and whether it is of the world that names it.
    let fit = |file: FileId| {
        let (_, entry) = files.entry_of(file)?;
        let world = files.get(file)?.path().world_folder();
        let is_meant = world.is_some_and(|world| {
            from.world_folder() == Some(world) || written.contains(&format!("/{world}/"))
        });
        let pairs = entry.name.rsplit('/').zip(written.rsplit('/'));
        Some((pairs.take_while(|(a, b)| a == b).count(), is_meant))
    };

    let namesakes = files.packed_named(found_path.file_name()).iter().copied();
    if let Some(best) = namesakes.max_by_key(|&file| fit(file))
        && fit(best) > fit(found)
        && let Some(meant) = files.get(best)
        && differ(context, found, best)
    {
        let message = format!("the game takes {found_path} for this, not {}", meant.path());
        context.report(reference.problem(&rules::CLASHING_ASSET_NAME, message));
    }
}
