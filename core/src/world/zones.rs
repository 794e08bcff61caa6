//! Keeps each zone's script with it. One with no `name=` is numbered among the unnamed zones of its
//! type, so an edit of one zone could hand another's script to a third.

use std::collections::HashMap;

use crate::base::text::Splice;
use crate::base::{FileId, ItemId, Refusal};
use crate::format::Document;
use crate::format::ozone::zone_names::type_of;
use crate::format::ozone::{World, line_key};
use crate::project::{Edit, Files};

/// Whether a zone of this name in the world `from` runs a script.
pub(crate) fn has_def(files: &Files, from: &Document, name: &str) -> bool {
    files.index().any_def(name, from).is_some()
}

/// After an edit of the world `before`, writes out the old name of each unnamed zone that would
/// otherwise lose its def or gain another.
pub(crate) fn keep_names(edit: &mut Edit<'_>, file: FileId, before: &World) -> Result<(), Refusal> {
    let old_names: HashMap<ItemId, String> = before
        .unnamed_zones()
        .into_iter()
        .map(|(zone, name)| (zone.id, name))
        .collect();
    let document = edit.require(file)?.clone();
    if old_names.is_empty() {
        return Ok(());
    }
    let Some(world) = document.world() else {
        return Ok(());
    };

    let mut counts: HashMap<String, usize> = HashMap::new();
    let mut splices = Vec::new();
    for (zone, _) in world.unnamed_zones() {
        let zone_type = type_of(zone);
        let count = counts.entry(zone_type.clone()).or_default();
        let new_name = format!("zone_{zone_type}_{count}");
        if let Some(old_name) = old_names.get(&zone.id)
            && *old_name != new_name
            && (has_def(edit, &document, old_name) || has_def(edit, &document, &new_name))
        {
            let named = zone.item.with(line_key::NAME.name(), Some(old_name))?;
            splices.push(Splice::between(zone.start, zone.item.line(), named.line()));
        } else {
            // Only a zone that stays unnamed is counted.
            *count += 1;
        }
    }
    edit.splice(file, splices)
}
