//! Models that the game cannot load, whether or not the editor can.

use std::collections::HashSet;

use super::context::Context;
use crate::format::Reference;
use crate::media::game_loader::Flaw;
use crate::project::clips::Animated;
use crate::schema::{NameKind, Problem, folders, rules};

/// Reports a model where the file first names it. A monster's models reach the game only in its export.
pub(crate) fn check(context: &mut Context<'_>) {
    let document = context.document;
    if document.monster().is_some() {
        return;
    }

    let mut seen = HashSet::new();
    let mut reported = HashSet::new();
    for reference in document.references() {
        if reference.kind != NameKind::Asset || reported.contains(&reference.name) {
            continue;
        }
        let is_played = plays_own_clips(context, reference);
        if seen.insert((&reference.name, is_played))
            && let Some(message) = complaint(context, reference, is_played)
        {
            reported.insert(&reference.name);
            context.report(reference.problem(&rules::GAME_CANNOT_LOAD, message));
        }
    }
}

/// A def's own `mesh` is not what its NPCs show.
fn plays_own_clips(context: &Context<'_>, reference: &Reference) -> bool {
    let animated = Animated::of(context.document, reference.item);
    context.document.def().is_none() && animated.is_some_and(|it| it.plays_own_clips)
}

fn complaint(context: &Context<'_>, reference: &Reference, is_played: bool) -> Option<String> {
    let file = context
        .catalogue()
        .find_asset(context.document, &reference.name)?;
    let flaws = context.flaws(file);
    // A damaged file is an `unloadable-asset`, whose message says more.
    let matters = |it: &Flaw| *it != Flaw::Damaged && (is_played || !it.is_of_clips());
    message(&reference.name, flaws.iter().copied().filter(matters))
}

/// Reports a model that nothing names yet, unless it is among the monsters' sources.
pub(crate) fn check_file(context: &mut Context<'_>) {
    let path = context.document.path();
    // An artist's working files may lie in the project, and are not meant for the game.
    let is_for_the_game = path.is_model() || path.has_extension("fbx");
    let is_source = folders::below(folders::MONSTERS, path.as_str()).is_some();
    if !context.is_in_project() || !is_for_the_game || is_source {
        return;
    }

    let flaws = context.flaws(context.file).iter().copied();
    if let Some(message) = message(path.file_name(), flaws.filter(|it| !it.is_of_clips()))
        && !context.is_named(context.file)
    {
        context.report(Problem::new(&rules::GAME_CANNOT_LOAD, 0..0, message));
    }
}

/// `None` if there are no flaws.
fn message(name: &str, flaws: impl Iterator<Item = Flaw>) -> Option<String> {
    let (causes, mut remedies): (Vec<_>, Vec<_>) = flaws.map(Flaw::explanation).unzip();
    remedies.dedup();
    (!causes.is_empty()).then(|| {
        format!(
            "the game cannot load `{name}`: {}. To mend it, {}",
            causes.join("; "),
            remedies.join("; and ")
        )
    })
}
