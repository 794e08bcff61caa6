//! The checks of a drag in progress. They look only at what is near it, so they cost the same in any world.

use std::sync::Arc;

use super::context::Context;
use super::world::{space, spawns};
use crate::base::{FileId, ItemId};
use crate::format::ozone::{Entry, Item, World};
use crate::project::Files;
use crate::schema::{Problem, rules};

/// The problems that these lines of `file` have among themselves. Their spans and fixes mean nothing.
pub fn among(
    files: &Files,
    file: FileId,
    items: impl Iterator<Item = (ItemId, Arc<Item>)>,
) -> Vec<Problem> {
    let Some(document) = files.get(file) else {
        return Vec::new();
    };
    let Some(filed) = document.world() else {
        return Vec::new();
    };

    // Some rules go by the order of lines. A line that is not in the file yet comes last.
    let start_of = |id| {
        filed
            .entry(id)
            .map_or(document.bytes().len(), |entry| entry.start)
    };
    let mut entries: Vec<_> = items
        .map(|(id, item)| Entry {
            id,
            start: start_of(id),
            item,
        })
        .collect();
    entries.sort_by_key(|entry| entry.start);
    let world = World::of(entries);
    let mut context = Context::new(files, file, document, false);
    spawns::check_among(&mut context, &world);
    space::check(&mut context, &world);
    let (mut found, _) = context.finish();
    for entry in world.entries() {
        entry.traps(b"", &mut found);
    }

    // Only some zones are among these lines, so a mesh cannot be said to be outside them all.
    found.retain(|it| it.rule != &rules::MESH_OUTSIDE_ZONES && !files.settings().silences(it.rule));
    found
}
