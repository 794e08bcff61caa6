//! Under a world's line: the actions of the def that it runs, or the offer to make one.

use egui::{Id, RichText, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::Target;
use ozforge_core::ozls::DefType;
use ozforge_core::scripting::Binding;

use super::actions::Actions;
use super::header;
use super::row::heading;
use crate::theme::{self, tokens};
use crate::{View, widgets};

pub(super) fn show(ui: &mut Ui, view: &mut View<'_>, line: Target, actions: &mut Actions) {
    let Some(binding) = Binding::of(view.files, line) else {
        return;
    };
    let title = match binding.def {
        Some(_) => format!("Actions of {}", binding.name),
        None => "Actions".to_owned(),
    };
    let is_open = heading(ui, Id::new("actions"), &title, true);
    if !is_open {
        return;
    }
    if !binding.gets_events {
        return note(ui, "A sound zone runs no script.");
    }
    let Some(file) = binding.def else {
        return offer_def(ui, view, binding);
    };

    if binding.def_type == DefType::Pawn {
        note(ui, "Every NPC of this type runs these.");
    } else if binding.def_type == DefType::Pickup {
        note(ui, "Every pickup of this type runs these.");
    }
    header::problems(ui, view, Target::file(file));
    actions.scripts(ui, view, file);
}

fn offer_def(ui: &mut Ui, view: &mut View<'_>, binding: Binding) {
    let occasion = if binding.def_type == DefType::Pawn {
        "an NPC of this type dies"
    } else if binding.def_type == DefType::Pickup {
        "a pickup of this type is collected"
    } else {
        "the player enters"
    };
    let name = &binding.name;
    note(
        ui,
        &format!("There is no def {name}, so no script runs when {occasion}."),
    );
    if widgets::text_button(ui, icon::PLUS, "Make a script").clicked() {
        view.edit(format!("Create {name}"), move |edit| {
            binding.create_def(edit)
        });
    }
}

pub(super) fn note(ui: &mut Ui, text: &str) {
    ui.label(
        RichText::new(text)
            .font(theme::small())
            .color(tokens(ui).faint),
    );
}
