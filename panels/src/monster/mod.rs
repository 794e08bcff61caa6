//! The Monster workspace's own panels.

mod add_menu;
mod arena;
pub(crate) mod attaching;
mod bestiary;
mod budgets;
mod clips;
mod commands;
mod conformance;
mod delivery;
mod dropping;
mod frame_data;
mod generate;
mod import_form;
mod import_notes;
mod meshes;
pub(crate) mod model_widgets;
mod new_monster;
mod pawns;
mod rig_tree;
mod staging;
mod switches;
mod thumbnail;
mod tightest;
mod timeline;
mod viewport;

pub use arena::ArenaPanel;
pub use bestiary::Bestiary;
pub use budgets::Budgets;
pub use clips::Clips;
pub use commands::{Commands, paste};
pub use conformance::ConformancePanel;
pub use frame_data::FrameData;
pub use generate::Generate;
pub use import_form::ImportForm;
pub use meshes::Meshes;
pub use new_monster::NewMonster;
pub use pawns::Pawns;
pub use rig_tree::RigTree;
pub use timeline::Timeline;
pub use viewport::MonsterViewport;

use egui::{Color32, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::monster::{MonsterRig, Volume};
use ozforge_core::{FileId, Files};

use crate::state::Stage;
use crate::{View, widgets};

/// The stage; without one, fills the panel with the reason.
fn stage_or_notice<'a>(ui: &mut Ui, view: &View<'a>) -> Option<&'a Stage> {
    if let Some(stage) = view.stage() {
        return Some(stage);
    }

    if view.tab.file().is_none() {
        let advice = "File > New monster starts one from a template.";
        widgets::empty_state(ui, icon::SKULL, "No monster", advice);
    } else if view.tab_state().awaited_model.is_some() {
        widgets::empty_state(ui, icon::HOURGLASS, "Loading the model…", "");
    } else {
        let advice = "Problems lists why; mend it in Source.";
        widgets::empty_state(ui, icon::FILE_X, "The file does not parse", advice);
    }
    None
}

/// The monster in a file, at rest. It may read its models from the disk.
pub(crate) fn rig_in(files: &Files, file: FileId) -> Option<MonsterRig> {
    let document = files.get(file)?;
    let monster = document.monster()?.monster()?;
    Some(MonsterRig::new(monster.linked(files, document)))
}

/// The attack volumes that can hit in this pose, without those that have left as projectiles.
fn held_contacts(rig: &MonsterRig) -> impl Iterator<Item = &Volume> {
    let has_left = |id: &str| {
        rig.monster()
            .definition
            .attack(id)
            .is_some_and(|it| it.projectile.is_some())
    };
    rig.attack_volumes()
        .filter(move |volume| volume.enabled && !has_left(&volume.id))
}

/// A vertex colour for a volume that is seen through.
fn translucent(color: Color32, alpha: u8) -> [u8; 4] {
    [color.r(), color.g(), color.b(), alpha]
}
