//! The list of the project's problems.

use std::sync::Arc;

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::Severity;
use ozforge_core::check::Finding;

use crate::theme::tokens;
use crate::widgets::{self, Row};
use crate::{View, kind_icons};

#[derive(Default)]
pub struct Problems {
    hidden: [bool; 3],
    shown: Vec<Arc<Finding>>,
    /// The revision that `shown` was made from.
    built: Option<u64>,
}

impl Problems {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        if view.report.all().is_empty() {
            return widgets::empty_state(
                ui,
                icon::CHECK_CIRCLE,
                "No problems",
                "Files are checked as you edit them.",
            );
        }
        widgets::toolbar(ui, |ui| {
            for severity in Severity::ALL {
                let hidden = &mut self.hidden[severity as usize];
                if widgets::severity_button(ui, severity, view.report.count(severity), !*hidden).clicked() {
                    (*hidden, self.built) = (!*hidden, None);
                }
            }
        });
        if self.built.replace(view.files.revision()) != Some(view.files.revision()) {
            self.shown = view
                .report
                .all()
                .iter()
                .filter(|finding| !self.hidden[finding.problem.rule.severity as usize])
                .cloned()
                .collect();
            self.shown.sort_by_key(|finding| finding.problem.rule.severity);
        }
        widgets::rows(ui, "problems", self.shown.len(), None, |ui, index| {
            let finding = &self.shown[index];
            let Some(document) = view.files.get(finding.file) else { return };
            let rule = finding.problem.rule;
            let row = Row {
                text: &widgets::sentence(&finding.problem.message),
                detail: rule.name,
                trailing: &format!("{}:{}", document.title(), finding.line),
                icon: Some((kind_icons::of_severity(rule.severity), tokens(ui).severity(rule.severity))),
                ..Row::default()
            };
            if row
                .show(ui)
                .on_hover_text(format!("{}:{}\n{}", document.path(), finding.line, rule.effect))
                .clicked()
            {
                view.open_at(finding.target(), finding.problem.span.clone());
            }
        });
    }
}
