//! What is wrong with a script as it stands in its box, each with its fix.

use std::sync::Arc;

use egui::{AtomExt, Button, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::check::Finding;
use ozforge_core::draft::Draft;
use ozforge_core::scripting::TypedScript;
use ozforge_core::{Fix, Problem};

use crate::theme::{self, tokens};
use crate::{View, kind_icons, widgets};

/// The others are only underlined.
const MAX_LISTED: usize = 4;

#[derive(Default)]
pub(super) struct ScriptProblems {
    /// The text, and the revisions of the files and the report, that the rest is of.
    checked: Option<(String, u64, (u64, u64))>,
    pub script: Option<TypedScript>,
    pub findings: Vec<Arc<Finding>>,
    /// The findings are the report's, so their fixes are for the file.
    is_filed: bool,
}

impl ScriptProblems {
    pub fn update(&mut self, view: &View<'_>, action: &str, draft: &Draft, is_draft: bool) {
        let now = (
            draft.text.clone(),
            view.files.revision(),
            view.report.revision(),
        );
        if self.checked.as_ref() == Some(&now) {
            return;
        }
        self.checked = Some(now);

        let file = draft.target.file;
        self.script = TypedScript::new(view.files, file, action, &draft.text);
        self.is_filed = !is_draft && view.report.is_of(view.files);
        let problems = match &self.script {
            Some(script) if self.is_filed => script.filed_problems(view.files, view.report),
            Some(script) => script.problems(view.files),
            None => Vec::new(),
        };

        let newlines: Vec<usize> = draft.text.match_indices('\n').map(|(at, _)| at).collect();
        let finding = |problem: Problem| {
            let line = newlines.partition_point(|&at| at < problem.span.start) + 1;
            Arc::new(Finding {
                file,
                line,
                problem,
            })
        };
        self.findings = problems.into_iter().map(finding).collect();
    }

    /// `unfinished_line`, counted from 1, is still being typed.
    pub fn show(
        &self,
        ui: &mut Ui,
        view: &mut View<'_>,
        draft: &Draft,
        unfinished_line: Option<usize>,
    ) {
        let listed = self
            .findings
            .iter()
            .filter(|it| Some(it.line) != unfinished_line);
        for finding in listed.clone().take(MAX_LISTED) {
            let severity = finding.problem.rule.severity;
            let text = format!("Line {}: {}", finding.line, finding.problem.message);
            widgets::notice(
                ui,
                kind_icons::of_severity(severity),
                tokens(ui).severity(severity),
                &text,
            );

            if let Some(fix) = &finding.problem.fix {
                let label = widgets::with_quotes(&fix.label).atom_shrink(true);
                let button = ui.add(Button::new((theme::icon(icon::WRENCH), label)).wrap());
                widgets::name(&button, format!("Fix: {}", fix.label));
                if button.clicked() {
                    self.apply(view, fix.clone(), draft.clone());
                }
            }
        }
        if let left_out @ 1.. = listed.count().saturating_sub(MAX_LISTED) {
            ui.weak(format!("And {left_out} more, underlined."));
        }
    }

    /// The selection stays, so that a fix which makes a def does not lead out of the world.
    fn apply(&self, view: &mut View<'_>, fix: Fix, draft: Draft) {
        let typed = self.script.as_ref().filter(|_| !self.is_filed);
        if let Some(text) = typed.and_then(|script| script.fixed(&fix)) {
            return view.commit_draft(Draft { text, ..draft });
        }

        let file = draft.target.file;
        let Some(revision) = view.files.get(file).map(|it| it.revision()) else {
            return;
        };
        view.edit(fix.label.clone(), move |edit| {
            edit.require_revision(file, revision)?;
            edit.keeping_selection(|edit| fix.apply(edit, file))
        });
    }
}
