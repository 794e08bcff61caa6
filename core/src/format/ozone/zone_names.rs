//! The names that the game gives to zones with no `name=`.

use std::collections::HashMap;

use super::{Entry, Kind, World, line_key};
use crate::schema::field::ValueKind;

impl World {
    /// Each zone that has no `name=`, with the name that the game gives it.
    pub(crate) fn unnamed_zones(&self) -> Vec<(&Entry, String)> {
        let mut counts: HashMap<String, usize> = HashMap::new();
        let mut zones = Vec::new();
        for zone in self.of_kind(Kind::Zone) {
            if zone.item.is_written(line_key::NAME.name()) {
                continue;
            }
            let zone_type = type_of(zone);
            let count = counts.entry(zone_type.clone()).or_default();
            zones.push((zone, format!("zone_{zone_type}_{count}")));
            *count += 1;
        }
        zones
    }
}

/// The game reads a type in any case, and takes a word that it does not know as water.
pub(crate) fn type_of(zone: &Entry) -> String {
    let word = zone
        .item
        .get(line_key::TYPE)
        .unwrap_or_default()
        .to_ascii_lowercase();
    let kind = zone
        .item
        .slot(line_key::TYPE.name())
        .map(|slot| slot.field.field.kind);
    let is_known = matches!(kind, Some(ValueKind::Choice(types)) if types.contains(&word.as_str()));
    if is_known { word } else { "water".to_owned() }
}
