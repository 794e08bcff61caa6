//! Files that lie where the game does not read them, or where its build does not pack them.

use std::collections::HashSet;

use super::context::Context;
use crate::base::{FileId, FilePath, Refusal};
use crate::campaign::refactor::{move_file, move_folder};
use crate::campaign::structure::folder_of;
use crate::format::references::SOURCE_OF_MATERIAL;
use crate::format::{Document, Reference, pawn_key};
use crate::project::{Edit, Files};
use crate::schema::{NameKind, Problem, folders, rules};

pub(crate) fn check(context: &mut Context<'_>) {
    // The game never sees a monster, nor the model that it is made from.
    if context.document.monster().is_some() {
        return;
    }
    unread_npc_type(context);
    unread_material(context);
    unpacked_def(context);
    unpacked_assets(context);
}

/// Whether the game's build puts the file into a package.
pub(super) fn is_packed_by_build(files: &Files, path: &FilePath) -> bool {
    let Some(world) = path.world_folder() else {
        return path.is_in_packed_folder();
    };
    let folder = folders::world(world);
    let is_texture = folders::below(&format!("{folder}/oztex"), path.as_str()).is_some();
    is_texture
        || files
            .find(&format!("{folder}/{}", folders::WORLD_FILE))
            .is_some()
}

/// Mended by moving the problem's file to `folder`, under this name.
fn fixed_by_moving(problem: Problem, folder: &str, file_name: &str) -> Problem {
    let label = format!("Move it to {}", folders::shortened(folder));
    let path = format!("{folder}/{file_name}");
    problem.fixed_by(label, move |edit, file| {
        move_file(edit, file, FilePath::new(&path)?)
    })
}

fn unread_npc_type(context: &mut Context<'_>) {
    let document = context.document;
    if let Some(pawn) = document.pawn().filter(|pawn| pawn.is_misplaced())
        && let Some(name) = pawn.entry(pawn_key::NAME.name())
    {
        let message = "the game reads NPC types only from files directly in `Pawn/PawnDefs`";
        let problem = Problem::new(&rules::FILE_NOT_READ, name.value_span.clone(), message);
        let file_name = document.path().file_name();
        context.report(fixed_by_moving(problem, folders::NPC_TYPES, file_name));
    }
}

fn unread_material(context: &mut Context<'_>) {
    let path = context.document.path();
    if context.document.material().is_some() && !path.is_among_materials() {
        let message =
            "the game reads materials only from files directly in `Materials` that end in `.ozmat`";
        let problem = Problem::new(&rules::FILE_NOT_READ, 0..0, message);
        let (stem, _) = path.file_name().rsplit_once('.').unwrap_or_default();
        let file_name = format!("{stem}.ozmat");
        context.report(fixed_by_moving(problem, folders::MATERIALS, &file_name));
    }
}

fn unpacked_def(context: &mut Context<'_>) {
    let path = context.document.path();
    let Some((def, def_type)) = context.typed_def() else {
        return;
    };
    // Most defs are settled without a look at the project. One directly in `Game/` has its own rule.
    let is_settled = path.is_in_packed_folder() && path.world_folder().is_none();
    if is_settled || path.folder() == folders::GAMES {
        return;
    }
    let files = context.catalogue();
    if is_packed_by_build(files, path) {
        return;
    }

    let message = format!("the game's build does not pack `{}`", path.folder());
    let problem = def.problem_at_name(&rules::UNPACKED_FOLDER, message);
    let folder = folder_of(files, def_type, def.name());
    context.report(fixed_by_moving(problem, &folder, path.file_name()));
}

/// An asset that nothing of the game's names need not be packed, so these are found by their uses.
fn unpacked_assets(context: &mut Context<'_>) {
    let document = context.document;
    let mut seen = HashSet::new();
    for reference in document.references() {
        let is_loaded_by_game =
            reference.kind == NameKind::Asset && reference.key != SOURCE_OF_MATERIAL.key;
        if !is_loaded_by_game || !seen.insert(&reference.name) {
            continue;
        }
        let files = context.catalogue();
        if let Some(file) = files.find_loose_asset(document, &reference.name)
            && let Some(asset) = files.get(file)
            && !is_packed_by_build(files, asset.path())
        {
            context.report(unpacked_asset(files, reference, file, asset.path()));
        }
    }
}

fn unpacked_asset(files: &Files, reference: &Reference, file: FileId, path: &FilePath) -> Problem {
    let message = format!(
        "`{}` lies in `{}`, which the game's build does not pack",
        path.file_name(),
        path.folder()
    );
    let problem = reference.problem(&rules::UNPACKED_FOLDER, message);

    // A model of these kinds finds its other files beside it, so it cannot move alone.
    let needs_neighbours = path.has_extension(".obj") || path.has_extension(".gltf");
    let moves_folder = needs_neighbours && can_move_folder(files, path.folder());
    if needs_neighbours && !moves_folder {
        return problem;
    }
    let what = if moves_folder { "its folder" } else { "it" };
    let folder = in_environment(path.folder());
    let label = format!("Move {what} to {}", folders::shortened(&folder));
    problem.fixed_by(label, move |edit, _| move_asset(edit, file, moves_folder))
}

/// Whether all that the folder holds is assets that the build leaves out.
fn can_move_folder(files: &Files, folder: &str) -> bool {
    let is_stray_asset =
        |document: &Document| !document.is_text() && !is_packed_by_build(files, document.path());
    let prefix = format!("{folder}/");
    let mut contents = files.under(&prefix);
    folder != folders::GAME_DATA && contents.all(|(_, document)| is_stray_asset(document))
}

/// The folder's counterpart under `Environment`, which the build packs whole.
fn in_environment(folder: &str) -> String {
    match folders::below(folders::GAME_DATA, folder) {
        Some(inner) => format!("{}/{inner}", folders::ENVIRONMENT),
        None => folders::ENVIRONMENT.to_owned(),
    }
}

fn move_asset(edit: &mut Edit<'_>, file: FileId, moves_folder: bool) -> Result<(), Refusal> {
    let path = edit.require(file)?.path().clone();
    // The fix of another of its uses may have moved it already.
    if is_packed_by_build(edit, &path) {
        return Ok(());
    }
    let folder = in_environment(path.folder());
    if moves_folder {
        move_folder(edit, path.folder(), &folder)
    } else {
        move_file(edit, file, FilePath::named(&folder, path.file_name())?)
    }
}
