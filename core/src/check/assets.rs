//! Textures, models, sounds and clips that are not there, or will not load.

use std::collections::HashSet;

use super::context::Context;
use crate::base::naming::closest;
use crate::base::text::{Span, Splice, body_start};
use crate::base::{FileId, ItemId, Refusal};
use crate::format::Reference;
use crate::format::ozone::{Entry, Kind, line_key};
use crate::media::asset::Asset;
use crate::media::model::Model;
use crate::project::assets::places;
use crate::schema::problem::excerpt;
use crate::schema::{NameKind, Problem, Rule, folders, rules};
use crate::world::texturing;

pub(crate) fn check(context: &mut Context<'_>) {
    // A monster's own checks see to its model.
    if context.document.monster().is_some() {
        return;
    }
    let document = context.document;
    let mut reported = HashSet::new();
    let mut allowed = None;
    for reference in document
        .references()
        .iter()
        .filter(|reference| reference.kind == NameKind::Asset)
    {
        let name = &reference.name;
        let is_first = reported.insert(&reference.name);
        match context.catalogue().find_asset(document, name) {
            Some(file) => match decoded(context, file) {
                Some(Ok(Asset::Model(model))) => {
                    clips(context, reference, model);
                    size(context, reference, model);
                }
                Some(Err(cause)) if is_first => {
                    context.report(reference.problem(
                        &rules::UNLOADABLE_ASSET,
                        format!("`{name}` will not load: {cause}"),
                    ));
                }
                _ => {}
            },
            None if is_first => {
                let problem = missing(context, reference);
                let allowed = allowed.get_or_insert_with(|| allow_list(context));
                if problem.fix.is_some()
                    || !places(document, name)
                        .iter()
                        .any(|place| allowed.contains(place))
                {
                    context.report(problem);
                }
            }
            None => {}
        }
    }
    for tile in document
        .world()
        .map(|_| texturing::tileset(context.catalogue(), document))
        .unwrap_or_default()
    {
        if let Some((Err(cause), tile)) = context.asset(tile).zip(context.catalogue().get(tile)) {
            let message = format!(
                "`{}` of the tileset will not load: {cause}",
                tile.path().file_name()
            );
            context.report(Problem::new(&rules::UNLOADABLE_ASSET, 0..0, message));
        }
    }
}

fn decoded<'a>(context: &Context<'a>, file: FileId) -> Option<&'a Result<Asset, Refusal>> {
    let path = context.catalogue().get(file)?.path();
    // No view shows a def's model, so nothing else would decode it.
    if path.is_model() && !wanted_clips(context, None).is_empty() {
        _ = context.catalogue().load(file);
    }
    (path.is_picture() || path.is_model())
        .then(|| context.asset(file))
        .flatten()
}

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

fn size(context: &mut Context<'_>, reference: &Reference, model: &Model) {
    let Some((entry, bounds)) = line_of(context, reference)
        .filter(|_| reference.key == "path")
        .zip(model.bounds())
    else {
        return;
    };
    let side = bounds.size().max_element() * entry.item.get(line_key::SCALE);
    if side > 0.0 && side < 3.0 {
        let rule = if side < 1.0 {
            &rules::MESH_TINY
        } else {
            &rules::MESH_SMALL
        };
        let scale = (30.0 / bounds.size().max_element()).ceil() / 10.0;
        let problem = entry.problem(
            rule,
            format!("the longest side of `{}` is {side:.2}", reference.name),
        );
        context.report(problem.fixed_by_setting(
            format!("Scale it by {scale}"),
            "scale",
            Some(scale.to_string()),
        ));
    }
}

/// `worldcheck` fails on a missing model, and on the texture of a whole brush, mesh or emitter.
fn rule_for(context: &Context<'_>, reference: &Reference) -> &'static Rule {
    let is_vital = line_of(context, reference).is_some_and(|Entry { item, .. }| {
        matches!(reference.key, "tex" | "path")
            && !matches!(item.kind(), Some(Kind::Skybox | Kind::Heightmap))
            && item
                .text(reference.key)
                .is_some_and(|path| path == reference.name)
    });
    if is_vital {
        &rules::MISSING_WORLD_ASSET
    } else {
        &rules::MISSING_ASSET
    }
}

fn missing(context: &Context<'_>, reference: &Reference) -> Problem {
    let name = &reference.name;
    let rule = rule_for(context, reference);
    let in_other_case = places(context.document, name)
        .into_iter()
        .find_map(|place| {
            let actual = context.catalogue().find_in_any_case(&place)?.as_str();
            actual
                .get(actual.len().checked_sub(name.len())?..)
                .filter(|tail| tail.eq_ignore_ascii_case(name))
        });
    match in_other_case {
        Some(actual) => (reference.problem(
            rule,
            format!("`{name}` differs in case from the file `{actual}`"),
        ))
        .fixed_by_splices(
            "Match the file's case",
            vec![Splice::replace(reference.span.clone(), actual)],
        ),
        None => reference.problem(rule, format!("there is no file `{name}`")),
    }
}

/// The clips that the file asks of a skeletal model, with where each is written.
fn wanted_clips(context: &Context<'_>, item: Option<ItemId>) -> Vec<(String, Span)> {
    let is_clip =
        |key: &str| key.starts_with("anim_") && !matches!(key, "anim_speed" | "anim_file");
    let document = context.document;
    if let Some(pawn) = document.pawn().filter(|pawn| {
        pawn.entry("mesh_type")
            .is_some_and(|entry| entry.value == "skeletal")
    }) {
        return pawn
            .entries
            .iter()
            .filter(|entry| is_clip(&entry.key))
            .map(|entry| (entry.value.clone(), entry.value_span.clone()))
            .collect();
    }
    let of_def = document
        .def()
        .into_iter()
        .flat_map(|def| &def.entries)
        .filter(|entry| !entry.in_stats && is_clip(&entry.key));
    let of_def = of_def.map(|entry| {
        (
            String::from_utf8_lossy(&document.bytes()[entry.value_span.clone()])
                .trim_matches('"')
                .to_owned(),
            entry.value_span.clone(),
        )
    });
    let line = item
        .and_then(|id| document.world()?.entry(id))
        .filter(|entry| !entry.item.is_written(line_key::ANIMFILE.name()));
    of_def
        .chain(line.and_then(|entry| Some((entry.item.get(line_key::ANIM)?.into(), entry.span()))))
        .collect()
}

fn clips(context: &mut Context<'_>, reference: &Reference, model: &Model) {
    let wanted = wanted_clips(context, reference.item);
    let names: Vec<&str> = model.clips.iter().map(|clip| clip.name.as_str()).collect();
    for (clip, span) in wanted
        .into_iter()
        .filter(|(clip, _)| !clip.is_empty() && !names.contains(&clip.as_str()))
    {
        let hint = closest(&clip, names.iter().copied())
            .map_or(String::new(), |meant| format!("; it has `{meant}`"));
        let message = format!(
            "`{}` has no clip `{}`{hint}",
            reference.name,
            excerpt(clip.as_bytes())
        );
        context.report(Problem {
            item: reference.item,
            ..Problem::new(&rules::MISSING_CLIP, span, message)
        });
    }
}
