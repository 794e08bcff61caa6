//! The names that zones go by. One with no `name=` is numbered among the unnamed zones of its type,
//! so an edit of one zone can hand another's script to a third.

use std::collections::HashMap;

use super::{Entry, Kind, World};
use crate::field::ValueKind;
use crate::text::Splice;
use crate::{Document, Edit, FileId, Files, ItemId, Refusal};

impl World {
    /// Each zone that has no `name=`, with the name that the game gives it.
    pub(crate) fn unnamed_zones(&self) -> Vec<(&Entry, String)> {
        let mut counts: HashMap<String, usize> = HashMap::new();
        let mut zones = Vec::new();
        for zone in self.of_kind(Kind::Zone).filter(|zone| !zone.item.is_written("name")) {
            let zone_type = type_of(zone);
            let count = counts.entry(zone_type.clone()).or_default();
            zones.push((zone, format!("zone_{zone_type}_{count}")));
            *count += 1;
        }
        zones
    }
}

/// The game reads a type in any case, and takes a word that it does not know as water.
fn type_of(zone: &Entry) -> String {
    let word = zone.item.text("type").unwrap_or_default().to_ascii_lowercase();
    let kind = zone.item.slot("type").map(|slot| slot.field.field.kind);
    let is_known = matches!(kind, Some(ValueKind::Choice(types)) if types.contains(&word.as_str()));
    if is_known { word } else { "water".to_owned() }
}

/// Whether a zone of this name in the world `from` runs a script.
pub(crate) fn has_def(files: &Files, from: &Document, name: &str) -> bool {
    files.index().any_def(name, from).is_some()
}

/// After an edit of the world `before`, writes out the old name of each unnamed zone that would
/// otherwise lose its def or gain another.
pub(super) fn keep_names(edit: &mut Edit<'_>, file: FileId, before: &World) -> Result<(), Refusal> {
    let old_names: HashMap<ItemId, String> =
        before.unnamed_zones().into_iter().map(|(zone, name)| (zone.id, name)).collect();
    let document = edit.require(file)?.clone();
    let Some(world) = document.world().filter(|_| !old_names.is_empty()) else { return Ok(()) };

    let mut counts: HashMap<String, usize> = HashMap::new();
    let mut splices = Vec::new();
    for (zone, _) in world.unnamed_zones() {
        let zone_type = type_of(zone);
        let count = counts.entry(zone_type.clone()).or_default();
        let new_name = format!("zone_{zone_type}_{count}");
        match old_names.get(&zone.id) {
            Some(old_name)
                if *old_name != new_name
                    && (has_def(edit, &document, old_name) || has_def(edit, &document, &new_name)) =>
            {
                let named = zone.item.with("name", Some(old_name))?;
                splices.push(Splice::between(zone.start, zone.item.line(), named.line()));
            }
            // Only a zone that stays unnamed is counted.
            _ => *count += 1,
        }
    }
    edit.splice(file, splices)
}
