//! Names of defs, files and folders.

use super::context::Context;
use crate::base::FilePath;
use crate::campaign::refactor::move_file;
use crate::format::ozls::check_name;
use crate::format::{Document, Format};
use crate::project::index;
use crate::project::lookup::game_folder;
use crate::schema::names::MAX_OBJECTIVE_BYTES;
use crate::schema::{DefType, Namespace, Problem, folders, rules};

/// The game's network field holds this many bytes of a mission's name.
const MAX_MISSION_BYTES: usize = 39;

pub(crate) fn check(context: &mut Context<'_>) {
    duplicates(context);
    def_name(context);
    paths(context);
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
    let clashes = |other: &&index::Definition| {
        other.file != context.file
            && (scope.is_none() || other.scope().is_none() || other.scope() == scope)
    };
    let Some(other) = definitions.iter().find(clashes) else {
        return;
    };
    let span = match namespace {
        Namespace::Def => document.def().map(|def| def.name_span.clone()),
        _ => document
            .pawn()
            .and_then(|pawn| Some(pawn.entry("name")?.value_span.clone())),
    };
    context.report(Problem::new(
        &rules::DUPLICATE_NAME,
        span.unwrap_or_default(),
        format!("`{name}` is also defined in {}", other.path),
    ));
}

fn def_name(context: &mut Context<'_>) {
    let Some((def, def_type)) = context
        .document
        .def()
        .and_then(|def| Some((def, def.def_type()?)))
    else {
        return;
    };
    let name = def.name();
    let span = def.name_span.clone();
    if let Err(fault) = check_name(name)
        && (def_type.is_hierarchy()
            || def_type.is_item() && context.mentioning(name).next().is_some())
    {
        let reason = fault.describe("a name that is referred to");
        context.report(Problem::new(
            &rules::UNUSABLE_NAME,
            span.clone(),
            format!("nothing can refer to `{name}`: {reason}"),
        ));
    }
    let (rule, most) = match def_type {
        DefType::Objective => (&rules::OBJECTIVE_NAME_TOO_LONG, MAX_OBJECTIVE_BYTES),
        DefType::Mission => (&rules::MISSION_NAME_TOO_LONG, MAX_MISSION_BYTES),
        _ => return,
    };
    if span.len() > most {
        context.report(Problem::new(
            rule,
            span.clone(),
            format!(
                "the name has {} bytes, and the game sends {most}",
                span.len()
            ),
        ));
    }
}

fn paths(context: &mut Context<'_>) {
    let path = context.document.path();
    if let Some(folder) = path
        .folder()
        .split('/')
        .find(|name| name.contains([' ', '(', ')']))
    {
        context.report(Problem::new(
            &rules::FOLDER_NAME,
            0..0,
            format!("the folder `{folder}` has a space or a parenthesis in its name"),
        ));
    }
    if context.document.format() != Format::Def {
        return;
    }
    let is_twin = |&(file, other): &(_, &Document)| {
        file != context.file && other.path().file_name() == path.file_name()
    };
    if let Some((_, other)) = context
        .mentioning(path.file_name())
        .filter(is_twin)
        .min_by_key(|(_, other)| other.path())
    {
        context.report(Problem::new(
            &rules::DUPLICATE_FILE_NAME,
            0..0,
            format!("{} has the same file name", other.path()),
        ));
    }
    if path.folder() == folders::GAMES {
        let problem = Problem::new(
            &rules::DEF_DIRECTLY_IN_GAME,
            0..0,
            "the file lies directly in `Game/`, outside any game's folder",
        );
        context.report(
            problem.fixed_by("Move it into the game's folder", |edit, file| {
                let path = format!(
                    "{}/{}",
                    game_folder(edit),
                    edit.require(file)?.path().file_name()
                );
                move_file(edit, file, FilePath::new(&path)?)
            }),
        );
    }
}
