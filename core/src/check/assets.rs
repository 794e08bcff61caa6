//! Textures, models, sounds and clips that are not there.

use std::collections::HashSet;

use super::Context;
use crate::index::{NameKind, Reference};
use crate::problem::{closest, excerpt};
use crate::text::{Span, Splice};
use crate::{FileId, ItemId, Problem, disk, rules};

pub(super) fn check(context: &mut Context<'_>) {
    let mut reported = HashSet::new();
    for reference in
        context.document.references().iter().filter(|reference| reference.kind == NameKind::Asset)
    {
        match find(context, &reference.name) {
            Some(model) if matches!(reference.key, "mesh" | "model_path" | "path") => {
                clips(context, reference, model)
            }
            None if reported.insert(&reference.name) => context.report(missing(context, reference)),
            _ => {}
        }
    }
}

/// The places that the game tries for a path: from its root, from `GameData`, and from the file's own folder.
fn places(context: &Context<'_>, path: &str) -> [String; 3] {
    let path = path.replace('\\', "/");
    ["", "GameData", context.document.path().folder()].map(|base| {
        let mut names: Vec<&str> = Vec::new();
        for name in base.split('/').chain(path.split('/')).filter(|name| !matches!(*name, "" | ".")) {
            if name == ".." { _ = names.pop() } else { names.push(name) }
        }
        names.join("/")
    })
}

fn find(context: &Context<'_>, path: &str) -> Option<FileId> {
    places(context, path).iter().find_map(|place| context.catalogue().find(place))
}

fn missing(context: &Context<'_>, reference: &Reference) -> Problem {
    let name = &reference.name;
    let in_other_case = places(context, name).into_iter().find_map(|place| {
        let actual = context.catalogue().find_in_any_case(&place)?.as_str();
        actual.get(actual.len().checked_sub(name.len())?..).filter(|tail| tail.eq_ignore_ascii_case(name))
    });
    match in_other_case {
        Some(actual) => (reference
            .problem(&rules::MISSING_ASSET, format!("`{name}` differs in case from the file `{actual}`")))
        .fixed_by_splices("Match the file's case", vec![Splice::replace(reference.span.clone(), actual)]),
        None => reference.problem(&rules::MISSING_ASSET, format!("there is no file `{name}`")),
    }
}

/// The clips that the file asks of a skeletal model, with where each is written.
fn wanted_clips(context: &Context<'_>, item: Option<ItemId>) -> Vec<(String, Span)> {
    let is_clip = |key: &str| key.starts_with("anim_") && !matches!(key, "anim_speed" | "anim_file");
    let document = context.document;
    if let Some(pawn) =
        document.pawn().filter(|pawn| pawn.entry("mesh_type").is_some_and(|entry| entry.value == "skeletal"))
    {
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
            String::from_utf8_lossy(&document.bytes()[entry.value_span.clone()]).trim_matches('"').to_owned(),
            entry.value_span.clone(),
        )
    });
    let line =
        item.and_then(|id| document.world()?.entry(id)).filter(|entry| !entry.item.is_written("animfile"));
    of_def.chain(line.and_then(|entry| Some((entry.item.text("anim")?.into(), entry.span())))).collect()
}

fn clips(context: &mut Context<'_>, reference: &Reference, model: FileId) {
    let wanted = wanted_clips(context, reference.item);
    let read = || {
        gltf::Gltf::from_slice_without_validation(&disk::read_asset(context.catalogue(), model).ok()?).ok()
    };
    let Some(gltf) = (!wanted.is_empty()).then(read).flatten() else { return };
    let names: Vec<&str> = gltf.animations().filter_map(|animation| animation.name()).collect();
    for (clip, span) in
        wanted.into_iter().filter(|(clip, _)| !clip.is_empty() && !names.contains(&clip.as_str()))
    {
        let hint = closest(&clip, names.iter().copied())
            .map_or(String::new(), |meant| format!("; it has `{meant}`"));
        let message = format!("`{}` has no clip `{}`{hint}", reference.name, excerpt(clip.as_bytes()));
        context.report(Problem { item: reference.item, ..Problem::new(&rules::MISSING_CLIP, span, message) });
    }
}
