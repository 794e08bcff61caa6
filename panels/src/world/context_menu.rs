//! What a right click in a world offers.

use egui::Ui;
use glam::Vec3;
use ozforge_core::Target;
use ozforge_core::ozone::{KINDS, Kind, placing};
use ozforge_core::space::Bounds;

use super::organising;
use super::stage::{Stage, snapped};
use super::tools::Tools;
use crate::{Command, View, widgets};

pub(super) fn show(view: &mut View<'_>, stage: &Stage<'_>, tools: &mut Tools) {
    let response = &stage.view3d.response;
    let spot_id = response.id.with("spot of the menu");

    if let Some(at) = stage.view3d.menu_click() {
        let picked = stage.pick(at, &[]).map(|(id, _)| id);
        if picked.is_none_or(|id| !stage.selected.contains(&id)) {
            let reach = |id| organising::reached_by_click(stage.world, id, stage.selected, false);
            let members = picked.into_iter().flat_map(reach);
            view.select(members.map(|entry| Target::item(stage.file, entry.id)));
        }
        let spot = stage.surface(at).map(|hit| snapped(hit, tools.snap()));
        response
            .ctx
            .data_mut(|data| data.insert_temp(spot_id, spot));
    }

    stage.view3d.context_menu(|ui| {
        let spot: Option<Vec3> = ui.data(|data| data.get_temp(spot_id)).flatten();
        if let Some(spot) = spot {
            let menu = ui.menu_button("Add here", |ui| add_menu(ui, view, stage, tools, spot));
            widgets::name(&menu.response, "Add here");
            let menu = ui.menu_button("Recipe here", |ui| super::recipes::menu(ui, tools, spot));
            widgets::name(&menu.response, "Recipe here");
            ui.separator();
        }
        widgets::command_items(ui, view, &Command::ON_SELECTION);
        ui.separator();
        widgets::command_items(ui, view, &commands_for(stage));
        if !stage.selected.is_empty() {
            ui.separator();
            widgets::command_items(
                ui,
                view,
                &organising::commands_for(stage.world, stage.selected),
            );
        }
    });
}

fn commands_for(stage: &Stage<'_>) -> Vec<Command> {
    let Some(item) = stage.selected_items().last() else {
        return vec![Command::SelectAll, Command::Frame, Command::PlayFromCamera];
    };
    let mut commands = vec![Command::Frame, Command::TurnQuarter, Command::DropToFloor];
    if item.kind() == Some(Kind::Box) {
        let is_alone = stage.selected.len() == 1;
        commands.push(if is_alone {
            Command::Hollow
        } else {
            Command::Merge
        });
    }
    if item.name().is_some() {
        commands.push(Command::GoToDefinition);
    }
    if item.kind() == Some(Kind::Portal) {
        commands.push(Command::PickArrival);
    }
    if item.model_key().is_some() {
        commands.extend([Command::ShapeCollision, Command::FitCollision]);
    }
    commands
}

/// Lists the kinds that stand on one point.
fn add_menu(ui: &mut Ui, view: &mut View<'_>, stage: &Stage<'_>, tools: &mut Tools, spot: Vec3) {
    for schema in KINDS.iter() {
        if placing::is_drawn(schema.kind) || !Tools::has_place(schema.kind) {
            continue;
        }
        let button = ui.button(schema.label);
        widgets::name(&button, format!("Add here > {}", schema.label));
        if button.clicked() {
            tools.place(view, stage.file, schema.kind, Bounds::between(spot, spot));
        }
    }
}
