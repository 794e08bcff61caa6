//! Shows what fixing every problem of a rule will change, before it is done.

use egui::{Id, Modal};
use ozforge_core::{Rule, check};

use crate::rehearsal::{Outcome, Rehearsal};
use crate::theme::tokens;
use crate::{Change, View, widgets};

#[derive(Default)]
pub struct FixAll {
    /// Of the fixes of the rule in `State::fixing`.
    rehearsal: Option<Rehearsal>,
}

fn title(rule: &Rule) -> String {
    format!("Fix all {}", rule.name)
}

fn rehearse(ctx: &egui::Context, view: &View<'_>, rule: &'static Rule) -> Rehearsal {
    Rehearsal::start(ctx, view, move |snapshot, progress| {
        let edit = snapshot.prepare(title(rule), |edit| {
            edit.keeping_selection(|edit| check::fix_all_with(edit, rule, progress))
        })?;
        Ok(Outcome::new(&snapshot.files, edit, Vec::new()))
    })
}

impl FixAll {
    pub fn show(&mut self, ctx: &egui::Context, view: &mut View<'_>) {
        let Some(rule) = view.state.fixing else {
            return;
        };
        let rehearsal = self
            .rehearsal
            .get_or_insert_with(|| rehearse(ctx, view, rule));

        let modal = Modal::new(Id::new("fix all"))
            .frame(widgets::dialog_frame(ctx))
            .show(ctx, |ui| {
                ui.set_width(widgets::preview_width(ui));
                ui.heading(title(rule));
                ui.colored_label(tokens(ui).muted, rule.effect);
                rehearsal.show(ui, "The fixes change nothing.");
                widgets::dialog_buttons(
                    ui,
                    &["Apply the fixes", "Cancel"],
                    rehearsal.may_be_confirmed(),
                )
            });
        if modal.inner == Some(0) {
            rehearsal.confirm();
        }

        let is_done = rehearsal.commit_when_ready(view);
        if is_done || modal.inner == Some(1) || modal.should_close() {
            self.rehearsal = None;
            view.change(Change::OfferFixes(None));
        }
    }
}
