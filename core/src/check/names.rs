//! Names of defs, files and folders.

use super::context::Context;
use crate::base::{FileId, FilePath, Refusal};
use crate::campaign::refactor::move_file;
use crate::format::ozls::{Def, check_name};
use crate::format::{Format, pawn_key};
use crate::project::lookup::game_folder;
use crate::project::{Edit, index};
use crate::schema::names::MAX_OBJECTIVE_BYTES;
use crate::schema::{DefType, Problem, folders, rules};

/// The game's network field holds this many bytes of a mission's name.
const MAX_MISSION_BYTES: usize = 39;

pub(crate) fn check(context: &mut Context<'_>) {
    duplicates(context);
    if let Some((def, def_type)) = context.typed_def() {
        unusable_name(context, def, def_type);
        long_name(context, def, def_type);
    }
    folder_names(context);
    if context.document.format() == Format::Def {
        def_path(context);
    }
}

fn duplicates(context: &mut Context<'_>) {
    let document = context.document;
    let Some((namespace, name)) = index::defined_by(document) else {
        return;
    };
    let definitions = context.definitions(namespace, name);
    let scope = definitions
        .iter()
        .find(|definition| definition.file == context.file)
        .and_then(|own| own.scope());
    let clash = definitions
        .iter()
        .find(|other| other.file != context.file && other.clashes_in(scope));
    let Some(other) = clash else {
        return;
    };

    let span = if let Some(def) = document.def() {
        Some(def.name_span.clone())
    } else if let Some(material) = document.material() {
        material.name.as_ref().map(|name| name.span.clone())
    } else {
        let entry = document
            .pawn()
            .and_then(|it| it.entry(pawn_key::NAME.name()));
        entry.map(|entry| entry.value_span.clone())
    };
    let message = format!("`{name}` is also defined in {}", other.path);
    context.report(Problem::new(
        &rules::DUPLICATE_NAME,
        span.unwrap_or_default(),
        message,
    ));
}

fn unusable_name(context: &mut Context<'_>, def: &Def, def_type: DefType) {
    let name = def.name();
    let Err(fault) = check_name(name) else {
        return;
    };
    let is_mentioned_item = def_type.is_item() && context.mentioning(name).next().is_some();
    if def_type.is_hierarchy() || is_mentioned_item {
        let reason = fault.describe("a name that is referred to");
        let message = format!("nothing can refer to `{name}`: {reason}");
        context.report(def.problem_at_name(&rules::UNUSABLE_NAME, message));
    }
}

fn long_name(context: &mut Context<'_>, def: &Def, def_type: DefType) {
    let (rule, max_bytes) = if def_type == DefType::Objective {
        (&rules::OBJECTIVE_NAME_TOO_LONG, MAX_OBJECTIVE_BYTES)
    } else if def_type == DefType::Mission {
        (&rules::MISSION_NAME_TOO_LONG, MAX_MISSION_BYTES)
    } else {
        return;
    };
    let bytes = def.name_span.len();
    if bytes > max_bytes {
        let message = format!("the name has {bytes} bytes, and the game sends {max_bytes}");
        context.report(def.problem_at_name(rule, message));
    }
}

fn folder_names(context: &mut Context<'_>) {
    let mut folders = context.document.path().folder().split('/');
    if let Some(folder) = folders.find(|name| name.contains([' ', '(', ')'])) {
        let message = format!("the folder `{folder}` has a space or a parenthesis in its name");
        context.report(Problem::new(&rules::FOLDER_NAME, 0..0, message));
    }
}

fn def_path(context: &mut Context<'_>) {
    let path = context.document.path();
    if let Some(other) = context.namesake_def() {
        let message = format!("{other} has the same file name");
        context.report(Problem::new(&rules::DUPLICATE_FILE_NAME, 0..0, message));
    }

    if path.folder() == folders::GAMES {
        let message = "the file lies directly in `Game/`, outside any game's folder";
        let problem = Problem::new(&rules::DEF_DIRECTLY_IN_GAME, 0..0, message);
        context.report(problem.fixed_by("Move it into the game's folder", move_into_game));
    }
}

fn move_into_game(edit: &mut Edit<'_>, file: FileId) -> Result<(), Refusal> {
    let file_name = edit.require(file)?.path().file_name();
    let path = FilePath::new(&format!("{}/{file_name}", game_folder(edit)))?;
    move_file(edit, file, path)
}
