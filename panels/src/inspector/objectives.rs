//! Objectives against what their worlds hold.

use std::collections::BTreeMap;

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::campaign::{Goal, census, structure};
use ozforge_core::index::{NameKind, Namespace, unused_name};
use ozforge_core::ozls::{Def, DefType, def_key};
use ozforge_core::ozone::{Kind, World};
use ozforge_core::{FileId, Files, Target, properties};

use crate::theme::tokens;
use crate::{View, widgets};

/// More missions than this are not listed under an objective.
const MAX_LISTED: usize = 16;

fn world_of<'a>(files: &'a Files, mission: &Def) -> Option<&'a World> {
    files
        .get(
            files
                .index()
                .resolve(NameKind::World, mission.get(def_key::WORLD)?, None)?,
        )?
        .world()
}

/// The missions that list the objective, with their worlds.
fn missions_of<'a>(
    files: &'a Files,
    objective: &'a Def,
) -> impl Iterator<Item = (&'a Def, &'a World)> {
    let defs = files
        .index()
        .mentioning(objective.name())
        .filter_map(|file| files.get(file)?.def());
    defs.filter(|def| {
        def.get(def_key::OBJECTIVES)
            .any(|name| name == objective.name())
    })
    .filter_map(|def| Some((def, world_of(files, def)?)))
}

/// What an objective could count: what its missions' worlds all hold, with the fewest in any one.
/// `None` if no mission uses it yet.
pub(super) fn targets(files: &Files, objective: &Def) -> Option<Vec<(String, String)>> {
    let goal = Goal::of(objective)?;
    let with_any = |mut counts: BTreeMap<String, usize>| {
        counts.insert("*".to_owned(), counts.values().sum());
        counts
    };
    let fewest = missions_of(files, objective)
        .map(|(_, world)| with_any(census(world, goal.kind)))
        .reduce(|a, b| {
            a.into_iter()
                .filter_map(|(name, count)| b.get(&name).map(|&other| (name, count.min(other))))
                .collect()
        });
    Some(
        fewest?
            .into_iter()
            .map(|(name, count)| {
                (
                    name.clone(),
                    format!(
                        "{} of {count} {}",
                        goal.count,
                        if name == "*" { "of any kind" } else { &name }
                    ),
                )
            })
            .collect(),
    )
}

/// "4 of 7 Walker", for an objective in a mission's world.
pub(super) fn note(files: &Files, mission: &Def, objective: &str) -> Option<String> {
    let objective = files
        .get(
            files
                .index()
                .resolve(NameKind::Def(DefType::Objective), objective, None)?,
        )?
        .def()?;
    Some(Goal::of(objective)?.against(world_of(files, mission)?))
}

pub(super) fn show(ui: &mut Ui, view: &mut View<'_>, file: FileId, def: &Def) {
    let files = view.files;
    let mut line = |goal: Goal<'_>, world: &World, place: &str| {
        let color = if goal.placed_in(world) < goal.count {
            tokens(ui).warning
        } else {
            tokens(ui).muted
        };
        widgets::notice(
            ui,
            icon::TARGET,
            color,
            &format!("{} · {place}", goal.against(world)),
        );
    };
    match (def.def_type(), world_of(files, def)) {
        (Some(DefType::Objective), _) if let Some(goal) = Goal::of(def) => {
            for (mission, world) in missions_of(files, def).take(MAX_LISTED) {
                line(goal, world, mission.name());
            }
        }
        (Some(DefType::Mission), Some(world)) => {
            for name in def.get(def_key::OBJECTIVES).take(MAX_LISTED) {
                let objective = files
                    .index()
                    .resolve(NameKind::Def(DefType::Objective), name, None)
                    .and_then(|file| files.get(file)?.def());
                if let Some(goal) = objective.and_then(Goal::of) {
                    line(goal, world, name);
                }
            }
            new_objective(ui, view, file, world);
        }
        _ => {}
    }
}

/// Makes an objective of something that the world holds, and attaches it.
fn new_objective(ui: &mut Ui, view: &mut View<'_>, mission: FileId, world: &World) {
    let choices = || {
        [("kill", Kind::Npc), ("collect", Kind::Pickup)]
            .into_iter()
            .flat_map(|(verb, kind)| {
                census(world, kind).into_iter().map(move |(target, count)| {
                    (
                        format!("{} {target}", widgets::sentence(verb)),
                        verb,
                        target,
                        count,
                    )
                })
            })
    };
    let button = widgets::toggle_button(ui, icon::PLUS, "New objective from this world", false);
    let picked = widgets::pick_from(&button, "", false, || {
        choices()
            .map(|(text, _, _, count)| (text, format!("{count} placed")))
            .collect()
    });
    let Some((text, verb, target, count)) =
        picked.and_then(|picked| choices().find(|(text, ..)| *text == picked))
    else {
        return;
    };
    view.edit("New objective", move |edit| {
        let stem: String = text
            .replace(' ', "_")
            .chars()
            .filter(|c| c.is_ascii_alphanumeric() || *c == '_')
            .take(26)
            .collect();
        let name = unused_name(&stem, "_", |name| {
            !edit.index().definitions(Namespace::Def, name).is_empty()
        });
        let objective =
            Target::file(edit.keeping_selection(|edit| {
                structure::create_def(edit, DefType::Objective, &name)
            })?);
        for (key, value) in [
            ("type", verb),
            ("target", &target),
            ("count", &count.to_string()),
        ] {
            properties::set(edit, objective, key, Some(value))?;
        }
        structure::change_list(edit, mission, "objectives", |list| list.push(name))
    });
}
