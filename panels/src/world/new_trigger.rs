//! Asks for the name of a trigger's new def, once its box has been drawn.

use ozforge_core::FileId;
use ozforge_core::index::NameKind;
use ozforge_core::ozls::DefType;
use ozforge_core::ozone::{Kind, placing};
use ozforge_core::space::Bounds;

use crate::state::NameRequest;
use crate::{Change, View};

/// What the tool's list of defs offers for it. No def can have this name.
pub(super) const CHOICE: &str = "A new trigger…";

const KIND: NameKind = NameKind::Def(DefType::Trigger);

/// Whether a new def was chosen, or nothing was and there is no def to go by.
pub(super) fn is_wanted(view: &View<'_>, world: FileId, chosen: Option<&str>) -> bool {
    if let Some(chosen) = chosen {
        return chosen == CHOICE;
    }
    let likely = placing::likely_name(view.files, world, Kind::Trigger);
    likely.is_none_or(|name| !view.files.index().knows(KIND, &name, None))
}

pub(super) fn ask(view: &mut View<'_>, world: FileId, place: Bounds) {
    let request = NameRequest::new("New trigger", KIND, move |edit, name| {
        placing::place(edit, world, Kind::Trigger, Some(name), place)
    });
    view.change(Change::AskName(Some(NameRequest {
        near: Some(world),
        ..request
    })));
}
