//! The commands on groups and prefabs, and how a click selects a group.

mod dialog;

use std::collections::{BTreeSet, HashSet};

use egui::{Button, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::ozone::grouping::{self, Unit};
use ozforge_core::ozone::{Entry, World, prefabs};
use ozforge_core::{Document, FileId, ItemId, Refusal, Target, refuse};

use crate::state::{Change, DocumentTab};
use crate::{Command, View, theme, widgets};
pub use dialog::GroupDialog;

/// What may need a name or a yes first. Groups are indexes into the world's.
#[derive(Clone)]
pub(super) enum Task {
    Group(Vec<ItemId>),
    Move(Vec<Unit>, Option<usize>),
    Rename(usize),
    SavePrefab(usize),
    UpdatePrefab(usize),
    RenamePrefab,
    DeletePrefab,
}

/// A task for the dialog, on one revision of a world or a prefab.
#[derive(Clone)]
pub struct GroupRequest {
    file: FileId,
    revision: u64,
    task: Task,
}

impl GroupRequest {
    pub(super) fn ask(view: &mut View<'_>, file: FileId, task: Task) {
        if let Some(revision) = view.files.get(file).map(|it| it.revision()) {
            view.change(Change::AskOfGroup(Some(Self {
                file,
                revision,
                task,
            })));
        }
    }
}

fn groups_among(units: &[Unit]) -> Vec<usize> {
    let group = |unit: &Unit| match *unit {
        Unit::Group(group) => Some(group),
        Unit::Item(_) => None,
    };
    units.iter().filter_map(group).collect()
}

/// The group that is all of the selection in a world's tab.
pub fn selected_group(view: &View<'_>) -> Option<usize> {
    let DocumentTab::World(file) = view.tab else {
        return None;
    };
    let ids: Vec<ItemId> = view.selected_items(file).collect();
    match view.files.get(file)?.world()?.units(&ids)[..] {
        [Unit::Group(group)] => Some(group),
        _ => None,
    }
}

/// The innermost instance that is, or holds, all of the selection.
fn instance_round(world: &World, units: &[Unit]) -> Option<usize> {
    let start_of = |unit: &Unit| match *unit {
        Unit::Group(group) => world.groups()[group].first_line.start,
        Unit::Item(place) => world.entries()[place].start,
    };
    let last = start_of(units.last()?);
    world.groups_at(start_of(units.first()?)).find(|&group| {
        let group = &world.groups()[group];
        group.opening.instance.is_some() && group.span().contains(&last)
    })
}

pub(super) fn run(
    command: Command,
    view: &mut View<'_>,
    file: FileId,
    document: &Document,
    ids: &[ItemId],
) -> Result<(), Refusal> {
    let Some(world) = document.world() else {
        return Ok(());
    };
    let ask = |view: &mut View<'_>, task| GroupRequest::ask(view, file, task);
    match command {
        Command::Group => ask(view, Task::Group(ids.to_vec())),
        Command::Ungroup => {
            let groups = groups_among(&grouping::sound_world(document)?.units(ids));
            if groups.is_empty() {
                refuse!("select a whole group to ungroup it");
            }
            view.edit("Ungroup", move |edit| {
                grouping::ungroup(edit, file, &groups)
            });
        }
        Command::LeaveGroup => {
            let units = grouping::sound_world(document)?.units(ids);
            let Some(parent) = units.iter().find_map(|&unit| world.parent_of(unit)) else {
                refuse!("the selection is not inside a group")
            };
            ask(view, Task::Move(units, world.groups()[parent].parent));
        }
        Command::Rename => {
            if let Some(group) = selected_group(view) {
                ask(view, Task::Rename(group));
            }
        }
        Command::SavePrefab => match grouping::sound_world(document)?.units(ids)[..] {
            [Unit::Group(group)] => ask(view, Task::SavePrefab(group)),
            _ => refuse!("select one group to save as a prefab; Ctrl+G makes one"),
        },
        Command::UpdatePrefab => {
            match instance_round(world, &grouping::sound_world(document)?.units(ids)) {
                Some(group) => ask(view, Task::UpdatePrefab(group)),
                None => refuse!("select an instance of a prefab, or something in one"),
            }
        }
        _ => {}
    }
    Ok(())
}

/// What a viewport's menu offers for the selection.
pub(super) fn commands_for(world: &World, ids: &[ItemId]) -> Vec<Command> {
    let units = world.units(ids);
    let mut commands = vec![Command::Group];
    if let [Unit::Group(_)] = units[..] {
        commands.extend([Command::Ungroup, Command::Rename, Command::SavePrefab]);
    }
    if instance_round(world, &units).is_some() {
        commands.push(Command::UpdatePrefab);
    }
    commands.extend([Command::Hide, Command::Lock]);
    commands
}

pub(super) fn menu_item(ui: &mut Ui, glyph: &str, label: &str) -> bool {
    let response = ui.add(Button::new((theme::icon(glyph), label)));
    widgets::name(&response, format!("Menu > {label}"));
    response.clicked()
}

/// For a group's own row. The selection cannot tell it from another with the same items, or stand for an empty one.
pub(super) fn group_menu(
    ui: &mut Ui,
    view: &mut View<'_>,
    file: FileId,
    document: &Document,
    group: usize,
) {
    let is_instance = document
        .world()
        .is_some_and(|it| it.groups()[group].opening.instance.is_some());
    let mut offers = vec![
        (Command::Rename, Task::Rename(group)),
        (Command::SavePrefab, Task::SavePrefab(group)),
    ];
    if is_instance {
        offers.push((Command::UpdatePrefab, Task::UpdatePrefab(group)));
    }
    for (command, task) in offers {
        if menu_item(ui, command.icon(), command.label()) {
            GroupRequest::ask(view, file, task);
        }
    }

    if is_instance {
        if menu_item(ui, icon::ARROW_COUNTER_CLOCKWISE, "Reset to the prefab") {
            view.edit("Reset to the prefab", move |edit| {
                prefabs::reset(edit, file, group)
            });
        }
        if menu_item(ui, icon::LINK_BREAK, "Untie from the prefab") {
            view.edit("Untie from the prefab", move |edit| {
                prefabs::untie(edit, file, group)
            });
        }
    }
    if menu_item(ui, Command::Ungroup.icon(), Command::Ungroup.label()) {
        view.edit("Ungroup", move |edit| {
            grouping::ungroup(edit, file, &[group])
        });
    }
}

/// The groups that the selection is inside. With `goes_inside`, also one that is just what is selected.
fn entered(world: &World, selected: &[ItemId], goes_inside: bool) -> Vec<usize> {
    let places = || selected.iter().filter_map(|&id| world.place_of(id));
    let Some((first, last)) = places().min().zip(places().max()) else {
        return Vec::new();
    };
    let is_entered = |&group: &usize| {
        let held = &world.groups()[group].places;
        held.contains(&last) && selected.len() < held.len()
    };
    let around: Vec<usize> = world.groups_at(world.entries()[first].start).collect();
    let mut entered: Vec<usize> = around.iter().copied().filter(is_entered).collect();
    if goes_inside {
        let is_selection = |&&group: &&usize| {
            world.groups()[group].places == (first..last + 1) && selected.len() == last + 1 - first
        };
        entered.extend(around.iter().filter(is_selection));
    }
    entered
}

fn outermost_besides<'a>(world: &'a World, id: ItemId, entered: &[usize]) -> &'a [Entry] {
    let Some(place) = world.place_of(id) else {
        return &[];
    };
    let around = world.groups_at(world.entries()[place].start);
    let outermost = around.take_while(|group| !entered.contains(group)).last();
    world.members(outermost.map_or(Unit::Item(place), Unit::Group))
}

/// What a click on an item selects: the outermost group round it that the selection is not inside.
pub(super) fn reached_by_click<'a>(
    world: &'a World,
    id: ItemId,
    selected: &[ItemId],
    goes_inside: bool,
) -> &'a [Entry] {
    outermost_besides(world, id, &entered(world, selected, goes_inside))
}

/// The items with the rest of the groups that clicks on them would select.
pub(super) fn with_groups(
    world: &World,
    ids: impl Iterator<Item = ItemId>,
    selected: &[ItemId],
) -> BTreeSet<ItemId> {
    let entered = entered(world, selected, false);
    let mut all = BTreeSet::new();
    for id in ids {
        if !all.contains(&id) {
            all.extend(
                outermost_besides(world, id, &entered)
                    .iter()
                    .map(|entry| entry.id),
            );
        }
    }
    all
}

/// Selects the items; with Ctrl or Shift held, adds them to the selection or takes them out.
pub(super) fn click_all(
    ui: &Ui,
    view: &mut View<'_>,
    file: FileId,
    ids: impl Iterator<Item = ItemId>,
) {
    let clicked: Vec<Target> = ids.map(|id| Target::item(file, id)).collect();
    if !ui.input(|input| input.modifiers.command || input.modifiers.shift) {
        return view.select(clicked);
    }

    let own: HashSet<&Target> = clicked.iter().collect();
    let items = view.selection().iter().filter(|it| it.item.is_some());
    let (shared, mut selection): (Vec<Target>, Vec<Target>) =
        items.partition(|it| own.contains(it));
    if shared.len() < clicked.len() {
        selection.extend(clicked);
    }
    view.select(selection);
}
