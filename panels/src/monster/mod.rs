//! The Monster workspace's own panels.

mod arena;
mod budgets;
mod clips;
mod commands;
mod conformance;
mod frame_data;
mod import_form;
mod meshes;
pub(crate) mod model_widgets;
mod new_monster;
mod pawns;
mod rig_tree;
mod timeline;
mod viewport;

pub use arena::ArenaPanel;
pub use budgets::Budgets;
pub use clips::Clips;
pub use commands::{Commands, paste};
pub use conformance::ConformancePanel;
pub use frame_data::FrameData;
pub use import_form::ImportForm;
pub use meshes::Meshes;
pub use new_monster::NewMonster;
pub use pawns::Pawns;
pub use rig_tree::RigTree;
pub use timeline::Timeline;
pub use viewport::MonsterViewport;

use egui::Ui;
use egui_phosphor::regular as icon;

use crate::state::Stage;
use crate::{View, widgets};

/// The stage; without one, fills the panel with the reason.
fn stage_or_notice<'a>(ui: &mut Ui, view: &View<'a>) -> Option<&'a Stage> {
    match (view.stage(), view.tab.file()) {
        (Some(stage), _) => return Some(stage),
        (None, Some(_)) if view.tab_state().awaited_model.is_some() => {
            widgets::empty_state(ui, icon::HOURGLASS, "Loading the model…", "");
        }
        (None, Some(_)) => widgets::empty_state(
            ui,
            icon::FILE_X,
            "The file does not parse",
            "Problems lists why; mend it in Source.",
        ),
        (None, None) => widgets::empty_state(
            ui,
            icon::SKULL,
            "No monster",
            "File > New monster starts one from a template.",
        ),
    }
    None
}

/// The stage and its model; without those, fills the panel with the reason.
fn model_or_notice<'a>(
    ui: &mut Ui,
    view: &View<'a>,
) -> Option<(&'a Stage, &'a ozforge_core::model::Model)> {
    let stage = stage_or_notice(ui, view)?;
    if stage.monster().model().is_none() {
        let advice = stage
            .monster()
            .model_failure()
            .map_or("File > Import makes a monster of a glTF model.", |it| &it.0);
        widgets::empty_state(ui, icon::CUBE_TRANSPARENT, "No model", advice);
    }
    Some((stage, stage.monster().model()?))
}
