//! Shows what fixing every problem of a rule will change, before it is done.

use egui::{Id, Modal};
use ozforge_core::{Edit, Refusal, Rule, changes, check};

use crate::View;
use crate::theme::tokens;
use crate::widgets::{self, Diff};

#[derive(Default)]
pub struct FixAll {
    /// What the fixes of the rule in `State::fixing` come to.
    outcome: Option<Result<Diff, Refusal>>,
}

fn fix(edit: &mut Edit<'_>, rule: &Rule) -> Result<(), Refusal> {
    edit.keeping_selection(|edit| check::fix_all(edit, rule))
}

impl FixAll {
    pub fn show(&mut self, ctx: &egui::Context, view: &mut View<'_>) {
        let Some(rule) = view.state.fixing else {
            return;
        };
        let outcome = self.outcome.get_or_insert_with(|| {
            let after = view.files.after(|edit| fix(edit, rule))?;
            Ok(Diff::new(changes::between(view.files, &after)))
        });

        let title = format!("Fix all {}", rule.name);
        let modal = Modal::new(Id::new("fix all"))
            .frame(widgets::dialog_frame(ctx))
            .show(ctx, |ui| {
                ui.set_width(widgets::preview_width(ui));
                ui.heading(&title);
                ui.colored_label(tokens(ui).muted, rule.effect);
                let is_ready = widgets::edit_preview(ui, outcome, "The fixes change nothing.");
                widgets::dialog_buttons(ui, &["Apply the fixes", "Cancel"], is_ready)
            });
        if modal.inner == Some(0) {
            view.edit(title, move |edit| fix(edit, rule));
        }
        if modal.inner.is_some() || modal.should_close() {
            self.outcome = None;
            view.update(|state| state.fixing = None);
        }
    }
}
