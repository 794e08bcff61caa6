//! Textures, models, sounds and clip files that are not there, or will not load.

use std::collections::{HashMap, HashSet};

use super::context::Context;
use super::namesakes;
use crate::base::text::{Span, Splice, body_start};
use crate::base::{FileId, Refusal};
use crate::format::Reference;
use crate::format::ozone::{Entry, Kind, line_key};
use crate::media::asset::Asset;
use crate::media::model::Model;
use crate::project::assets::places;
use crate::schema::{NameKind, Problem, Rule, folders, rules};
use crate::world::texturing;

/// A placed mesh whose longest side is under these is reported.
const TINY_SIDE: f32 = 1.0;
/// About the height of the player, who is 2.8 tall.
const SMALL_SIDE: f32 = 3.0;

pub(crate) fn check(context: &mut Context<'_>) {
    // A monster's own checks see to its model.
    if context.document.monster().is_some() {
        return;
    }
    references(context);
    if context.document.world().is_some() {
        tileset(context);
    }
}

fn references(context: &mut Context<'_>) {
    let document = context.document;
    let mut seen = HashSet::new();
    let mut allowed = None;
    let mut spans = None;
    for reference in document.references() {
        if reference.kind != NameKind::Asset {
            continue;
        }
        let name = &reference.name;
        // A file that is missing or broken is reported only where it is first named.
        let is_first = seen.insert(name);

        if let Some(file) = context.catalogue().find_asset(document, name) {
            if is_first && context.catalogue().entry_of(file).is_some() {
                namesakes::check_packed(context, reference, file);
            }
            match decoded(context, file) {
                Some(Ok(Asset::Model(model))) => {
                    size(context, reference, model);
                    if is_first {
                        pictures(context, reference, model);
                    }
                }
                Some(Err(cause)) if is_first => {
                    let message = format!("`{name}` will not load: {cause}");
                    context.report(reference.problem(&rules::UNLOADABLE_ASSET, message));
                }
                _ => {}
            }
        } else if is_first {
            let spans = spans.get_or_insert_with(|| spans_by_path(document.references()));
            let problem = missing(context, reference, &spans[name.as_str()]);
            let allowed = allowed.get_or_insert_with(|| allow_list(context));
            let may_be_missing = places(document, name).iter().any(|it| allowed.contains(it));
            // A fix means that the file is there under another spelling, which the list does not excuse.
            if problem.fix.is_some() || !may_be_missing {
                context.report(problem);
            }
        }
    }
}

fn spans_by_path(references: &[Reference]) -> HashMap<&str, Vec<Span>> {
    let mut spans: HashMap<&str, Vec<Span>> = HashMap::new();
    for reference in references.iter().filter(|it| it.kind == NameKind::Asset) {
        spans
            .entry(&reference.name)
            .or_default()
            .push(reference.span.clone());
    }
    spans
}

fn tileset(context: &mut Context<'_>) {
    for tile in texturing::tileset(context.catalogue(), context.document) {
        if let Some(Err(cause)) = context.asset(tile)
            && let Some(document) = context.catalogue().get(tile)
        {
            let name = document.path().file_name();
            let message = format!("`{name}` of the tileset will not load: {cause}");
            context.report(Problem::new(&rules::UNLOADABLE_ASSET, 0..0, message));
        }
    }
}

fn decoded<'a>(context: &Context<'a>, file: FileId) -> Option<&'a Result<Asset, Refusal>> {
    let path = context.catalogue().get(file)?.path();
    // A loose clip file says for itself that it will not load.
    let is_packed_clip_file = path.is_clip_file() && path.is_packed();
    if !path.is_picture() && !path.is_model() && !is_packed_clip_file {
        return None;
    }
    context.asset(file)
}

/// The paths that the project allows to be missing.
fn allow_list(context: &Context<'_>) -> HashSet<String> {
    let bytes = context
        .catalogue()
        .find(folders::ALLOWED_MISSING)
        .and_then(|file| context.read(file))
        .unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes[body_start(&bytes)..]);
    text.lines()
        .filter_map(|line| Some(line.split('#').next()?.trim().replace('\\', "/")))
        .collect()
}

fn line_of<'a>(context: &Context<'a>, reference: &Reference) -> Option<&'a Entry> {
    context.document.world()?.entry(reference.item?)
}

/// The model is drawn all the same, with its plain colours.
fn pictures(context: &mut Context<'_>, reference: &Reference, model: &Model) {
    for cause in &model.missing_pictures {
        let message = format!("`{}` lacks a picture: {cause}", reference.name);
        context.report(reference.problem(&rules::MISSING_ASSET, message));
    }
}

fn size(context: &mut Context<'_>, reference: &Reference, model: &Model) {
    let Some(entry) = line_of(context, reference) else {
        return;
    };
    if reference.key != line_key::PATH.name() {
        return;
    }
    let Some(bounds) = model.bounds() else { return };

    let unscaled_side = bounds.size().max_element();
    let side = unscaled_side * entry.item.get(line_key::SCALE);
    if side > 0.0 && side < SMALL_SIDE {
        let (rule, verdict) = if side < TINY_SIDE {
            (&rules::MESH_TINY, "is too small")
        } else {
            (&rules::MESH_SMALL, "may be too small")
        };
        let message = format!(
            "`{}` {verdict}: its longest side is {side:.2}, and the player is about {SMALL_SIDE} tall",
            reference.name
        );
        // The least scale, in tenths, that makes it large enough.
        let scale = (10.0 * SMALL_SIDE / unscaled_side).ceil() / 10.0;
        context.report(entry.problem(rule, message).fixed_by_setting(
            format!("Set its scale to {scale}"),
            line_key::SCALE.name(),
            Some(scale.to_string()),
        ));
    }
}

/// `worldcheck` fails on a missing model, and on the texture of a whole brush, mesh or emitter.
fn rule_for(context: &Context<'_>, reference: &Reference) -> &'static Rule {
    let vital_keys = [line_key::TEX.name(), line_key::PATH.name()];
    let is_vital = line_of(context, reference).is_some_and(|Entry { item, .. }| {
        vital_keys.contains(&reference.key)
            && !matches!(item.kind(), Some(Kind::Skybox | Kind::Heightmap))
            && item.text(reference.key).as_deref() == Some(&reference.name)
    });
    if is_vital {
        &rules::MISSING_WORLD_ASSET
    } else {
        &rules::MISSING_ASSET
    }
}

/// A path is reported once, so its fix respells it at all of `spans`.
fn missing(context: &Context<'_>, reference: &Reference, spans: &[Span]) -> Problem {
    let respelled = |path: &str| {
        spans
            .iter()
            .map(|span| Splice::replace(span.clone(), path))
            .collect()
    };
    let name = &reference.name;
    let rule = rule_for(context, reference);
    if let Some(path) = in_this_project(context, name) {
        let message = format!("`{name}` is a path on one machine; in the project it is `{path}`");
        return reference
            .problem(rule, message)
            .fixed_by_splices("Make the path relative", respelled(path));
    }
    if let Some(path) = below_game_data(context, name) {
        let message = format!("the game does not look for `{name}` in `GameData`, where it is");
        let splice = Splice::replace(reference.span.clone(), path);
        return reference
            .problem(rule, message)
            .fixed_by_splices("Begin the path with GameData/", vec![splice]);
    }
    let Some(actual) = in_actual_case(context, name) else {
        return reference.problem(rule, format!("there is no file `{name}`"));
    };

    let message = format!("`{name}` differs in case from the file `{actual}`");
    reference
        .problem(rule, message)
        .fixed_by_splices("Match the file's case", respelled(actual))
}

/// For an absolute path, the file with the same path from `GameData` on, or else the only one of its name.
fn in_this_project<'a>(context: &Context<'a>, written: &str) -> Option<&'a str> {
    let path = written.replace('\\', "/");
    if !path.starts_with('/') && path.get(1..2) != Some(":") {
        return None;
    }
    let files = context.catalogue();
    let game_data = format!("/{}/", folders::GAME_DATA.to_ascii_lowercase());
    let by_path = path.to_ascii_lowercase().rfind(&game_data);
    let by_path = by_path.and_then(|slash| files.find_in_any_case(&path[slash + 1..]));
    let by_name = || {
        let mut namesakes = files.named(path.rsplit('/').next()?);
        let (_, only) = namesakes.next()?;
        namesakes.next().is_none().then_some(only)
    };
    let found = by_path.or_else(by_name)?.as_str();
    // A space would end the value, unless it was written so as to hold one.
    (!found.contains(' ') || written.contains(' ')).then_some(found)
}

/// The file that `written` would lead to if it began with `GameData/`.
fn below_game_data<'a>(context: &Context<'a>, written: &str) -> Option<&'a str> {
    let [_, from_game_data, _] = places(context.document, written);
    let found = context.catalogue().find_in_any_case(&from_game_data)?;
    let is_searched = context.document.pawn().is_some();
    (!is_searched).then_some(found.as_str())
}

/// `written` in the case of the file that it would lead to if case did not count.
fn in_actual_case<'a>(context: &Context<'a>, written: &str) -> Option<&'a str> {
    places(context.document, written).iter().find_map(|place| {
        let actual = context.catalogue().find_in_any_case(place)?.as_str();
        let tail = actual.get(actual.len().checked_sub(written.len())?..)?;
        tail.eq_ignore_ascii_case(written).then_some(tail)
    })
}
