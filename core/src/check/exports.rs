//! Exports to the game that their monsters have left behind.

use super::context::Context;
use crate::project::lookup::pawn_of;
use crate::schema::{Namespace, Problem, rules};
use crate::transfer::export::renewing::{Export, Place, renew};

pub(crate) fn check(context: &mut Context<'_>) {
    if let Some(problem) = stale_export(context) {
        context.report(problem);
    }
}

fn stale_export(context: &Context<'_>) -> Option<Problem> {
    let document = context.document;
    let file = document.monster()?;
    let monster = file.current().ok()?;
    let files = context.catalogue();
    let (npc, _) = pawn_of(files, monster)?;

    // Asking for the NPC type and its model notes that the result depends on them.
    context.definitions(Namespace::Npc, npc);
    let place = Place::of(files, monster)?;
    context.size(place.model);

    let export = Export::at(files, place, monster)?;
    let staleness = export.staleness(files, &monster.linked(files, document))?;
    let message = format!("the NPC type `{npc}` was exported {staleness}");
    let span = file.span_in(None, "id").unwrap_or_default();
    Some(Problem::new(&rules::STALE_EXPORT, span, message).fixed_by("Export again", renew))
}
