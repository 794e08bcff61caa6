//! Objectives against what their worlds hold.

use std::collections::BTreeMap;

use egui::{CursorIcon, Sense, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::campaign::{Goal, census, structure};
use ozforge_core::index::NameKind;
use ozforge_core::ozls::{Def, DefType, def_key};
use ozforge_core::ozone::{Kind, World};
use ozforge_core::{FileId, Files, Target, properties};

use crate::state::NameRequest;
use crate::theme::tokens;
use crate::{Change, View, widgets};

/// More missions than this are not listed under an objective.
const MAX_LISTED: usize = 16;
/// The target that counts everything of the objective's kind.
const ANY_TARGET: &str = "*";

fn world_of<'a>(files: &'a Files, mission: &Def) -> Option<&'a World> {
    let name = mission.get(def_key::WORLD)?;
    let file = files.index().resolve(NameKind::World, name, None)?;
    files.get(file)?.world()
}

fn goal_of<'a>(files: &'a Files, objective: &str) -> Option<Goal<'a>> {
    let kind = NameKind::Def(DefType::Objective);
    let file = files.index().resolve(kind, objective, None)?;
    Goal::of(files.get(file)?.def()?)
}

/// The missions that list the objective, with their worlds.
fn missions_of<'a>(
    files: &'a Files,
    objective: &'a Def,
) -> impl Iterator<Item = (&'a Def, &'a World)> {
    let name = objective.name();
    files
        .index()
        .mentioning(name)
        .filter_map(|file| files.get(file)?.def())
        .filter(move |def| def.get(def_key::OBJECTIVES).any(|listed| listed == name))
        .filter_map(|def| Some((def, world_of(files, def)?)))
}

/// What an objective could count: what its missions' worlds all hold, with the fewest in any one.
/// `None` if no mission uses it yet.
pub(super) fn targets(files: &Files, objective: &Def) -> Option<Vec<(String, String)>> {
    let goal = Goal::of(objective)?;
    let counts_in = |world| {
        let mut counts = census(world, goal.kind);
        counts.insert(ANY_TARGET.to_owned(), counts.values().sum());
        counts
    };
    let fewest = missions_of(files, objective)
        .map(|(_, world)| counts_in(world))
        .reduce(fewest_of_both)?;

    let mut options = Vec::new();
    for (name, count) in fewest {
        let what = if name == ANY_TARGET {
            "of any kind"
        } else {
            &name
        };
        let note = format!("{} of {count} {what}", goal.count);
        options.push((name, note));
    }
    Some(options)
}

/// The names that are in both, each with its lower count.
fn fewest_of_both(
    a: BTreeMap<String, usize>,
    b: BTreeMap<String, usize>,
) -> BTreeMap<String, usize> {
    a.into_iter()
        .filter_map(|(name, count)| b.get(&name).map(|&other| (name, count.min(other))))
        .collect()
}

/// "4 of 7 Walker", for an objective in a mission's world.
pub(super) fn note(files: &Files, mission: &Def, objective: &str) -> Option<String> {
    Some(goal_of(files, objective)?.against_supply(files, world_of(files, mission)?))
}

pub(super) fn show(ui: &mut Ui, view: &mut View<'_>, file: FileId, def: &Def) {
    let files = view.files;
    if def.def_type() == Some(DefType::Objective)
        && let Some(goal) = Goal::of(def)
    {
        for (mission, world) in missions_of(files, def).take(MAX_LISTED) {
            goal_line(ui, view, goal, world, DefType::Mission, mission.name());
        }
    } else if def.def_type() == Some(DefType::Mission)
        && let Some(world) = world_of(files, def)
    {
        for name in def.get(def_key::OBJECTIVES).take(MAX_LISTED) {
            if let Some(goal) = goal_of(files, name) {
                goal_line(ui, view, goal, world, DefType::Objective, name);
            }
        }
        new_objective(ui, view, file, world);
    }
}

/// It names the def at the other end, and a click opens that.
fn goal_line(
    ui: &mut Ui,
    view: &mut View<'_>,
    goal: Goal<'_>,
    world: &World,
    def_type: DefType,
    def_name: &str,
) {
    let files = view.files;
    let color = if goal.supply_in(files, world) < goal.count {
        tokens(ui).warning
    } else {
        tokens(ui).muted
    };
    let text = format!("{} · {def_name}", goal.against_supply(files, world));
    let line = ui.scope(|ui| widgets::notice(ui, icon::TARGET, color, &text));
    let link = ui
        .interact(
            line.response.rect,
            line.response.id.with("link"),
            Sense::CLICK,
        )
        .on_hover_cursor(CursorIcon::PointingHand);
    let hint = format!("Open {def_name}");
    widgets::name(&link, &hint);
    if link.on_hover_text(hint).clicked()
        && let Some(file) = files
            .index()
            .resolve(NameKind::Def(def_type), def_name, None)
    {
        view.open(Target::file(file));
    }
}

/// An objective that a world has the means for.
struct Candidate {
    /// As in "Kill Walker".
    title: String,
    verb: &'static str,
    target: String,
    count: usize,
}

fn candidates(world: &World) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for (verb, kind) in [("kill", Kind::Npc), ("collect", Kind::Pickup)] {
        for (target, count) in census(world, kind) {
            let title = format!("{} {target}", widgets::sentence(verb));
            candidates.push(Candidate {
                title,
                verb,
                target,
                count,
            });
        }
    }
    candidates
}

/// Makes an objective of something that the world holds, and attaches it.
fn new_objective(ui: &mut Ui, view: &mut View<'_>, mission: FileId, world: &World) {
    let button = widgets::toggle_button(ui, icon::PLUS, "New objective from this world", false);
    let picked = widgets::pick_from(&button, "", false, || {
        let option = |it: Candidate| (it.title, format!("{} placed", it.count));
        candidates(world).into_iter().map(option).collect()
    });
    let Some(picked) = picked else { return };
    let Some(candidate) = candidates(world).into_iter().find(|it| it.title == picked) else {
        return;
    };

    let words = candidate.title.clone();
    let kind = NameKind::Def(DefType::Objective);
    let request = NameRequest::new("New objective", kind, move |edit, name| {
        let file =
            edit.keeping_selection(|edit| structure::create_def(edit, DefType::Objective, name))?;
        for (key, value) in [
            (def_key::TYPE.name(), candidate.verb),
            (def_key::TARGET.name(), &candidate.target),
            (def_key::COUNT.name(), &candidate.count.to_string()),
        ] {
            properties::set(edit, Target::file(file), key, Some(value))?;
        }
        structure::change_list(edit, mission, def_key::OBJECTIVES.name(), |list| {
            list.push(name.to_owned())
        })
    });
    view.change(Change::AskName(Some(NameRequest {
        words,
        near: Some(mission),
        ..request
    })));
}
