//! What is wrong with a drag, before it is let go.

use std::collections::BTreeMap;

use ozforge_core::check::live;
use ozforge_core::space::Bounds;
use ozforge_core::{Problem, Severity};

use super::stage::Stage;
use crate::View;

/// Beyond these a drag is checked only when it ends.
const MAX_DRAGGED: usize = 64;
const MAX_NEIGHBOURS: usize = 2000;
/// No rule looks farther than a doorway is high.
const REACH: f32 = 6.0;

impl Stage<'_> {
    /// The problems of what is dragged, and of the entities near it, the worst first.
    pub fn live_problems(&self, view: &View<'_>) -> Vec<Problem> {
        let dragged = self.scene.previewed();
        let areas = dragged
            .iter()
            .take(MAX_DRAGGED)
            .filter_map(|&id| self.scene.bounds_of(id));
        let widened = |area: Bounds| Bounds {
            min: area.min - REACH,
            max: area.max + REACH,
        };
        let near: BTreeMap<_, _> = areas
            .flat_map(|area| self.scene.touching(widened(area)))
            .collect();
        if near.is_empty() || near.len() > MAX_NEIGHBOURS {
            return Vec::new();
        }

        let items = near.iter().map(|(&id, item)| (id, item.clone()));
        let mut problems = live::among(view.files, self.file, items);
        let is_entity = |id| near.get(&id).is_some_and(|item| item.brush().is_none());
        let is_affected = |id| dragged.contains(&id) || is_entity(id);
        problems
            .retain(|it| it.rule.severity != Severity::Info && it.item.is_some_and(is_affected));
        problems.sort_by_key(|problem| problem.rule.severity);
        problems
    }
}
