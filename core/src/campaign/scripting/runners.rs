//! Which scripts run in a world.

use std::collections::{HashMap, HashSet, VecDeque};

use super::places::ScriptPlace;
use crate::base::{FileId, ItemId};
use crate::format::ozls::def_key;
use crate::format::{Document, Reference};
use crate::project::Files;
use crate::schema::{DefType, NameKind};

/// A def that gets events in a world.
#[derive(Clone, Debug)]
pub struct Runner {
    pub def: FileId,
    /// The lines that name it. A mission, an objective and what is only spawned have none.
    pub lines: Vec<ItemId>,
    pub places: Vec<ScriptPlace>,
}

/// The defs with places that run in `world`: those of its lines, its mission and objectives, and what they spawn.
pub fn runners(files: &Files, world: FileId) -> Vec<Runner> {
    runners_noting(files, world, |_| {})
}

/// Calls `note` with each name whose def it looks for.
pub(crate) fn runners_noting(files: &Files, world: FileId, note: impl Fn(&str)) -> Vec<Runner> {
    let Some(document) = files.get(world) else {
        return Vec::new();
    };
    let mut runners = Vec::new();
    let mut by_name = HashMap::new();
    for (name, def) in defs_running_in(files, document, note) {
        let places = ScriptPlace::all_in(files, def);
        if !places.is_empty() {
            by_name.insert(name, runners.len());
            let lines = Vec::new();
            runners.push(Runner { def, lines, places });
        }
    }

    for reference in document.references() {
        if leads_to_events(reference)
            && let Some(&index) = by_name.get(reference.name.as_str())
        {
            runners[index].lines.extend(reference.item);
        }
    }
    runners
}

/// The first world, in path order, in which the def gets events.
pub fn world_running(files: &Files, def: FileId) -> Option<FileId> {
    let runs_it = |world: &Document| {
        let running = defs_running_in(files, world, |_| {});
        running.iter().any(|&(_, other)| other == def)
    };
    let worlds = files.iter().filter(|(_, it)| it.world().is_some());
    let running = worlds.filter(|(_, world)| runs_it(world));
    Some(running.min_by_key(|(_, world)| world.path())?.0)
}

/// Whether the game sends events to the def that has the reference's name.
fn leads_to_events(reference: &Reference) -> bool {
    matches!(
        reference.kind,
        NameKind::Npc
            | NameKind::Pickup
            | NameKind::Def(DefType::Trigger | DefType::SkyZone | DefType::Objective)
    )
}

fn defs_running_in<'a>(
    files: &'a Files,
    world: &'a Document,
    note: impl Fn(&str),
) -> Vec<(&'a str, FileId)> {
    let named_by = |document: &'a Document| {
        let references = document.references().iter();
        references
            .filter(|reference| leads_to_events(reference))
            .map(|reference| reference.name.as_str())
    };
    let title = world.title();
    let missions = files.index().mentioning(title).filter_map(|file| {
        let def = files.get(file)?.def()?;
        let is_here = def.get(def_key::WORLD) == Some(title);
        (is_here && def.def_type() == Some(DefType::Mission)).then(|| def.name())
    });

    // The def that is named like the world gets `world.load`.
    let mut waiting: VecDeque<&str> = named_by(world).chain(missions).chain([title]).collect();
    let mut seen = HashSet::new();
    let mut defs = Vec::new();
    while let Some(name) = waiting.pop_front() {
        if !seen.insert(name) {
            continue;
        }
        note(name);
        if let Some(file) = files.index().any_def(name, world)
            && let Some(document) = files.get(file)
        {
            defs.push((name, file));
            waiting.extend(named_by(document));
        }
    }
    defs
}
