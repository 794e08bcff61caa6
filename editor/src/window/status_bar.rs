//! The status bar: what happened last, work in the background, the problems, and what is unsaved.

use egui::{Margin, Panel, Sides, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::Severity;
use ozforge_panels::theme::{self, tokens};
use ozforge_panels::{Action, Command, widgets};

use super::Editor;
use super::dialogs::list_paths;
use super::editor::Status;
use super::menu_bar::bar;
use super::session::Session;

impl Editor {
    pub(super) fn status_bar(&mut self, ui: &mut Ui) -> Option<Action> {
        let panel = Panel::bottom("status bar")
            .frame(bar(ui).inner_margin(Margin::symmetric(10, 2)))
            .show_separator_line(false);
        let shown = panel.show(ui, |ui| {
            let sides = Sides::new().shrink_left().truncate();
            let (_, action) = sides.show(
                ui,
                |ui| message(ui, &self.status),
                |ui| figures(ui, &mut self.session),
            );
            action
        });
        shown.inner
    }
}

fn message(ui: &mut Ui, status: &Status) {
    let tokens = tokens(ui);
    let text = widgets::with_quotes(&status.text);
    if status.is_refusal {
        ui.label(theme::icon(icon::X_CIRCLE).color(tokens.error));
        ui.colored_label(tokens.error, text);
    } else {
        ui.colored_label(tokens.muted, text);
    }
}

/// They are laid out from right to left.
fn figures(ui: &mut Ui, session: &mut Session) -> Option<Action> {
    match session.unsaved_count() {
        0 => _ = ui.weak("All saved"),
        count => {
            let label =
                ui.colored_label(tokens(ui).accent, widgets::counted(count, "unsaved file"));
            label.on_hover_ui(|ui| list_paths(ui, session.unsaved_paths().into_iter()));
        }
    }
    widgets::divider(ui);

    let mut action = None;
    for severity in [Severity::Warning, Severity::Error] {
        let count = session.checks.report.count(severity);
        if widgets::severity_button(ui, severity, count, false).clicked() {
            action = Some(Action::Run(Command::ShowProblems));
        }
    }

    session.checks.task.ui(ui, "checking");
    session.reloading.task.ui(ui, "merging");
    session.decoding.task.ui(ui, "loading models");
    action
}
