//! A def's actions, each as a small script.

use egui::{Id, RichText, TextEdit, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::ozls::{self, Def};
use ozforge_core::{Document, FileId};

use crate::theme::tokens;
use crate::{View, widgets};

pub(super) fn show(ui: &mut Ui, view: &mut View<'_>, file: FileId, document: &Document, def: &Def) {
    let has_usual = def.def_type().is_some_and(|def_type| !def_type.schema().actions.is_empty());
    if def.actions().is_empty() && !has_usual || !super::heading(ui, Id::new("actions"), "Actions", true) {
        return;
    }
    let mut set = |name: &str, script: Option<String>| {
        let name = name.to_owned();
        view.edit(format!("Edit {name}"), move |edit| ozls::set_action(edit, file, &name, script.as_deref()));
    };
    for (index, action) in def.actions().iter().enumerate() {
        let title = |ui: &mut Ui| ui.label(RichText::new(&action.name).monospace().color(tokens(ui).muted));
        if egui::Sides::new()
            .show(ui, title, |ui| {
                widgets::icon_button(ui, icon::X, &format!("Remove {}", action.name), false)
            })
            .1
            .clicked()
        {
            set(&action.name, None);
        }
        // What is typed is kept apart until it leaves the box as something that the format can hold.
        let (id, filed) = (Id::new((file, index, &action.name)), action.script(document.bytes()));
        let mut script = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or(filed.clone());
        ui.add(
            TextEdit::multiline(&mut script)
                .id(id)
                .code_editor()
                .desired_rows(2)
                .desired_width(f32::INFINITY),
        );
        ui.ctx().accesskit_node_builder(id, |node| node.set_label(action.name.as_str()));
        match (script != filed).then(|| def.set_action(document.bytes(), &action.name, Some(&script))) {
            Some(Ok(_)) if !ui.memory(|memory| memory.has_focus(id)) => set(&action.name, Some(script)),
            Some(outcome) => {
                outcome.err().into_iter().for_each(|refusal| widgets::refusal(ui, &refusal.0));
                ui.data_mut(|data| data.insert_temp(id, script));
            }
            None => {}
        }
    }
    let add = widgets::toggle_button(ui, icon::PLUS, "Add an action", false);
    if let Some(name) = widgets::pick_from(&add, "", true, || def.possible_actions())
        .filter(|name| def.actions().iter().all(|action| action.name != *name))
    {
        set(&name, Some(String::new()));
    }
}
