//! Applies a quick fix. It holds only for the text that was checked, so it waits for the checks.

use ozforge_core::check::{Finding, Report};

use super::Editor;

impl Editor {
    pub(super) fn fix_when_checked(&mut self, ctx: &egui::Context, finding: Finding) {
        self.session.waiting_fixes.push_back(finding);
        self.session.checks.resume();
        self.say("The fix waits for the checks…".to_owned());
        self.apply_waiting_fix(ctx);
    }

    pub(super) fn apply_waiting_fix(&mut self, ctx: &egui::Context) {
        let report = self.session.checks.report.clone();
        // A dialog or a drag holds on to the files as they were when it began.
        let is_held = self.has_modal(ctx) || self.session.state.preview.is_some();
        if is_held || !report.is_of(self.session.project.files()) {
            return;
        }
        while let Some(asked) = self.session.waiting_fixes.pop_front() {
            let Some(fix) = find_again(&report, &asked).and_then(|it| it.problem.fix.as_ref())
            else {
                self.say("That problem is no longer there".to_owned());
                continue;
            };
            match self
                .session
                .edit(fix.label.clone(), |edit| fix.apply(edit, asked.file))
            {
                Ok(()) => return self.say(fix.label.clone()),
                Err(refusal) => self.refuse(&refusal),
            }
        }
    }
}

/// The same problem in a later report, in which it may have moved.
fn find_again<'a>(report: &'a Report, old: &Finding) -> Option<&'a Finding> {
    let findings = report.in_file(old.file).iter().map(AsRef::as_ref);
    let old = &old.problem;
    findings
        .filter(|finding: &&Finding| {
            let new = &finding.problem;
            new.rule == old.rule && new.item == old.item && new.message == old.message
        })
        .min_by_key(|finding| finding.problem.span.start.abs_diff(old.span.start))
}
