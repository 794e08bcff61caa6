//! What keys and menus do to the selected items.

use std::sync::Arc;

use egui::{Event, Key, Modifiers, Ui};
use glam::Vec3;
use ozforge_core::ozone::{Item, ops, scenery};
use ozforge_core::space::{Bounds, to_file};
use ozforge_core::{Refusal, Target};

use super::stage::Stage;
use crate::{Command, View};

/// Each command that turns the selection, with its angle.
const TURNS: [(Command, f32); 3] = [
    (Command::TurnQuarter, 90.0),
    (Command::TurnLeft, 15.0),
    (Command::TurnRight, -15.0),
];

pub(super) fn run(ui: &Ui, view: &mut View<'_>, stage: &Stage<'_>, grid: f32) {
    let file = stage.file;
    let has_keys = ui
        .memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none())
        && !egui::Popup::is_any_open(ui)
        && !ui.input(|input| input.pointer.any_down());
    if view.fired(Command::SelectAll) {
        view.select(stage.scene.items().map(|(id, _)| Target::item(file, id)));
    }
    if has_keys {
        clipboard(ui, view, stage);
    }
    if stage.selected.is_empty() {
        return;
    }
    if let Some(step) = has_keys.then(|| nudge(ui, stage)).flatten() {
        change(view, stage, "Nudge", |item| item.moved(step * grid));
    }
    for (_, degrees) in TURNS
        .into_iter()
        .filter(|&(command, _)| view.commands.contains(&command))
        .collect::<Vec<_>>()
    {
        let places = Bounds::around(stage.selected_items().filter_map(Item::location));
        change(view, stage, "Turn", |item| {
            item.turned(places.map_or(Vec3::ZERO, Bounds::centre), degrees)
        });
    }
    if view.fired(Command::DropToFloor) {
        change(view, stage, "Drop to the floor", |item| {
            let foot = item
                .bounds()
                .map(|bounds| bounds.centre().with_z(bounds.min.z))
                .or(item.location());
            let fall =
                foot.and_then(|foot| Some(stage.scene.floor_under(foot, stage.selected)? - foot.z));
            item.moved(Vec3::Z * fall.unwrap_or(0.0))
        });
    }
    if view.fired(Command::FitCollision) {
        let ids = stage.selected.to_vec();
        view.edit("Fit a collision box", move |edit| {
            scenery::fit_collision(edit, file, &ids)
        });
    }
    if view.fired(Command::Duplicate) {
        let ids = stage.selected.to_vec();
        let offset = Vec3::new(1.0, 1.0, 0.0) * grid.max(1.0);
        view.edit("Duplicate", move |edit| {
            ops::duplicate(edit, file, &ids, offset)
        });
    } else if view.fired(Command::Delete) {
        let ids = stage.selected.to_vec();
        view.edit("Delete", move |edit| ops::delete(edit, file, &ids));
    }
}

fn change(
    view: &mut View<'_>,
    stage: &Stage<'_>,
    label: &str,
    change: impl Fn(&Item) -> Result<Item, Refusal>,
) {
    let entries = stage
        .selected
        .iter()
        .filter_map(|&id| stage.world.entry(id));
    let changed: Result<Vec<_>, Refusal> = entries
        .map(|entry| Ok((entry.id, Arc::new(change(&entry.item)?))))
        .collect();
    let file = stage.file;
    view.edit(label, move |edit| ops::replace(edit, file, &changed?));
}

/// The arrows go along the level axes that are nearest to right and away, as the camera sees them.
fn nudge(ui: &Ui, stage: &Stage<'_>) -> Option<Vec3> {
    let square = |direction: Vec3| {
        let axis = direction.truncate().abs().max_position();
        Vec3::AXES[axis] * direction[axis].signum()
    };
    let right = square(to_file(stage.view3d.lens.view.row(0).truncate()));
    let away = right.cross(Vec3::Z);
    let steps = [
        (Key::ArrowRight, right),
        (Key::ArrowLeft, -right),
        (Key::ArrowUp, away),
        (Key::ArrowDown, -away),
    ];
    let steps = steps
        .into_iter()
        .chain([(Key::PageUp, Vec3::Z), (Key::PageDown, -Vec3::Z)]);
    let pressed =
        steps.filter(|&(key, _)| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
    let step = pressed
        .map(|(_, step)| step)
        .reduce(|sum, step| sum + step)?;
    // Or egui would take the arrow as a wish to move the focus.
    ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    Some(step)
}

fn clipboard(ui: &Ui, view: &mut View<'_>, stage: &Stage<'_>) {
    let file = stage.file;
    for event in ui.input(|input| input.events.clone()) {
        match event {
            Event::Copy | Event::Cut if !stage.selected.is_empty() => {
                ui.copy_text(ops::as_text(stage.world, stage.selected));
                if event == Event::Cut {
                    let ids = stage.selected.to_vec();
                    view.edit("Cut", move |edit| ops::delete(edit, file, &ids));
                }
            }
            Event::Paste(text) => view.edit("Paste", move |edit| ops::paste(edit, file, &text)),
            _ => {}
        }
    }
}
