//! A def's actions, each as a small script.

use egui::text::{CCursor, CCursorRange};
use egui::{Id, RichText, TextEdit, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::draft::{Draft, DraftSlot};
use ozforge_core::ozls::{self, Def};
use ozforge_core::{Document, FileId, Target};

use super::row::heading;
use crate::theme::tokens;
use crate::{View, widgets};

/// Whether keys are going into an action's script.
pub fn has_focus(ctx: &egui::Context) -> bool {
    let last_focused: Option<Id> = ctx.data(|data| data.get_temp(last_focused_key()));
    last_focused.is_some_and(|id| ctx.memory(|memory| memory.has_focus(id)))
}

fn last_focused_key() -> Id {
    Id::new("last focused script")
}

pub(super) fn show(ui: &mut Ui, view: &mut View<'_>, file: FileId, document: &Document, def: &Def) {
    let names = action_names(view, file, def);
    let has_usual_actions = def
        .schema()
        .is_some_and(|schema| !schema.actions.is_empty());
    if names.is_empty() && !has_usual_actions {
        return;
    }
    let is_open = heading(ui, Id::new("actions"), "Actions", true);
    if !is_open {
        return;
    }

    for (index, &name) in names.iter().enumerate() {
        let filed = match def.actions().get(index) {
            Some(action) => action.script(document.bytes()),
            None => String::new(),
        };
        let script = Script {
            file,
            name,
            filed,
            id: Id::new((file, index, name)),
        };
        if names[..index].contains(&name) {
            script.show_repeat(ui);
        } else {
            script.show(ui, view);
        }
    }

    let add = widgets::toggle_button(ui, icon::PLUS, "Add an action", false);
    let added = widgets::pick_from(&add, "", true, || def.possible_actions());
    if let Some(name) = added.filter(|name| !names.contains(&name.as_str())) {
        view.edit(format!("Edit {name}"), move |edit| {
            ozls::set_action(edit, file, &name, Some(""))
        });
    }
}

/// The def's actions, then those that are gone from the file and still have a draft.
fn action_names<'a>(view: &View<'a>, file: FileId, def: &'a Def) -> Vec<&'a str> {
    let mut names: Vec<&str> = def.actions().iter().map(|it| it.name.as_str()).collect();
    for draft in view.state.drafts.all() {
        if draft.target.file == file
            && let DraftSlot::Script { action, .. } = &draft.slot
            && !names.contains(&action.as_str())
        {
            names.push(action);
        }
    }
    names
}

struct Script<'a> {
    file: FileId,
    name: &'a str,
    /// What the file has.
    filed: String,
    id: Id,
}

impl Script<'_> {
    fn title(&self, ui: &mut Ui) {
        ui.label(RichText::new(self.name).monospace().color(tokens(ui).muted));
    }

    /// An edit goes by the action's name, and so would land in the first of that name.
    fn show_repeat(&self, ui: &mut Ui) {
        self.title(ui);
        ui.weak("An earlier action has this name too. Edit this one in Source.");
    }

    /// A draft of `text`, typed over what the file has now.
    fn draft(&self, text: String) -> Draft {
        let slot = DraftSlot::Script {
            action: self.name.to_owned(),
            began_as: self.filed.clone(),
        };
        Draft {
            target: Target::file(self.file),
            slot,
            text,
        }
    }

    fn show(&self, ui: &mut Ui, view: &mut View<'_>) {
        let untouched = self.draft(self.filed.clone());
        let remove_button = |ui: &mut Ui| {
            widgets::icon_button(ui, icon::X, &format!("Remove {}", self.name), false)
        };
        let ((), remove) = egui::Sides::new().show(ui, |ui| self.title(ui), remove_button);
        if remove.clicked() {
            let file = self.file;
            let name = self.name.to_owned();
            view.forget_draft(untouched.clone());
            view.edit(format!("Remove {name}"), move |edit| {
                ozls::set_action(edit, file, &name, None)
            });
        }

        let drafts = view.state.drafts.all();
        let kept = drafts.iter().find(|it| it.is_for_same_box(&untouched));
        let mut draft = kept.unwrap_or(&untouched).clone();
        self.keep_caret_in_place(ui, &draft.text);
        let text_box = TextEdit::multiline(&mut draft.text)
            .id(self.id)
            .code_editor();
        let response = ui.add(text_box.desired_rows(2).desired_width(f32::INFINITY));
        ui.ctx()
            .accesskit_node_builder(self.id, |node| node.set_label(self.name));
        ui.data_mut(|data| data.insert_temp(self.id.with("shown"), draft.text.clone()));
        if ui.memory(|memory| memory.has_focus(self.id)) {
            ui.data_mut(|data| data.insert_temp(last_focused_key(), self.id));
        }

        if response.changed() && draft == untouched {
            view.forget_draft(draft);
        } else if response.changed() {
            view.type_draft(draft);
        } else if kept.is_some() {
            self.show_obstacle(ui, view, draft);
        }
    }

    /// When a merge changes the text before the caret, the caret stays with the text after it.
    fn keep_caret_in_place(&self, ui: &Ui, text: &str) {
        let shown: Option<String> = ui.data(|data| data.get_temp(self.id.with("shown")));
        let Some(shown) = shown.filter(|shown| shown != text) else {
            return;
        };
        let Some(mut state) = TextEdit::load_state(ui, self.id) else {
            return;
        };
        let Some(range) = state.cursor.char_range() else {
            return;
        };

        let caret = usize::from(range.primary.index);
        let unchanged = shown
            .chars()
            .zip(text.chars())
            .take_while(|(old, new)| old == new)
            .count();
        if caret > unchanged {
            let from_end = shown.chars().count().saturating_sub(caret);
            let moved = CCursor::new(text.chars().count().saturating_sub(from_end));
            state.cursor.set_char_range(Some(CCursorRange::one(moved)));
            state.store(ui, self.id);
        }
    }

    fn show_obstacle(&self, ui: &mut Ui, view: &mut View<'_>, draft: Draft) {
        let Some(obstacle) = draft.script_obstacle(view.files) else {
            return;
        };
        widgets::refusal(ui, &obstacle.0);
        let overriding = draft.overriding(view.files);
        if overriding.is_some() {
            ui.weak("The file now has:");
            ui.monospace(&self.filed);
        }
        ui.horizontal_wrapped(|ui| {
            if let Some(overriding) = overriding
                && widgets::text_button(ui, icon::CHECK, "Keep mine").clicked()
            {
                view.commit_draft(overriding);
            }
            let glyph = icon::ARROW_COUNTER_CLOCKWISE;
            if widgets::text_button(ui, glyph, "Discard what I typed").clicked() {
                view.forget_draft(draft);
            }
        });
    }
}
