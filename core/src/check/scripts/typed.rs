//! An action's script as it stands in its box, which may not be in the file yet.

use bstr::ByteSlice;

use crate::base::text::{self, Span, Splice};
use crate::base::{FileId, job};
use crate::check::context::Context;
use crate::check::{Report, assets, references};
use crate::format::Document;
use crate::format::ozls::braces_are_paired;
use crate::project::Files;
use crate::project::complete::{self, Completions};
use crate::schema::problem::Remedy;
use crate::schema::{Fix, Problem};

/// All offsets that go in and come out count from the start of the script.
pub struct TypedScript {
    file: FileId,
    action: String,
    /// The def's file, with the script as this action's body.
    pub(super) stand_in: Document,
    /// Of the script, in `stand_in`.
    pub(super) span: Span,
}

impl TypedScript {
    /// `None` if the def lacks the action, or the script's braces would end it elsewhere.
    pub fn new(files: &Files, file: FileId, action: &str, script: &str) -> Option<Self> {
        let document = files.get(file).filter(|_| braces_are_paired(script))?;
        let body = document.def()?.action(action)?.body.clone();
        let start = body.start + 1;
        let bytes = text::spliced(
            document.bytes(),
            vec![Splice::replace(body, format!("\n{script}\n"))],
        );
        Some(Self {
            file,
            action: action.to_owned(),
            stand_in: Document::read(document.path().clone(), bytes.into()),
            span: start..start + script.len(),
        })
    }

    pub(super) fn in_stand_in(&self, offset: usize) -> usize {
        (self.span.start + offset).min(self.span.end)
    }

    pub(super) fn in_script(&self, span: &Span) -> Span {
        let within = |offset: usize| offset.clamp(self.span.start, self.span.end) - self.span.start;
        within(span.start)..within(span.end)
    }

    pub fn completions(&self, files: &Files, offset: usize) -> Completions {
        let found = complete::at(files, &self.stand_in, self.in_stand_in(offset));
        Completions {
            span: self.in_script(&found.span),
            offers: found.offers,
        }
    }

    /// Those of the rules that are quick enough for each key. Their fixes are for [`Self::fixed`].
    pub fn problems(&self, files: &Files) -> Vec<Problem> {
        let mut problems = self.stand_in.problems();
        let mut context = Context::new(files, self.file, &self.stand_in, false);
        if context.is_in_project() {
            // The report says so if a rule fails, once the script is in its file.
            _ = job::contain(|| {
                references::check(&mut context);
                assets::check(&mut context);
                super::check(&mut context);
            });
        }
        problems.extend(context.finish().0);

        let script = self.span.start..=self.span.end;
        problems
            .retain(|it| script.contains(&it.span.start) && !files.settings().silences(it.rule));
        for problem in &mut problems {
            problem.span = self.in_script(&problem.span);
        }
        problems.sort_by_key(|problem| problem.span.start);
        problems
    }

    /// The script after a fix of one of [`Self::problems`]. `None` for a fix that changes other files instead.
    pub fn fixed(&self, fix: &Fix) -> Option<String> {
        let Remedy::Splices(splices) = &fix.remedy else {
            return None;
        };
        self.spliced(splices.clone())
    }

    /// The splices count from the start of the stand-in.
    pub(super) fn spliced(&self, splices: Vec<Splice>) -> Option<String> {
        let bytes = text::spliced(self.stand_in.bytes(), splices);
        let after = Document::read(self.stand_in.path().clone(), bytes.into());
        let body = after.def()?.action(&self.action)?.body.clone();
        let script = after.bytes()[body].to_str_lossy();
        Some(script.trim_matches('\n').to_owned())
    }

    /// What a current report says of the script as the file has it. These fixes are for the file.
    pub fn filed_problems(&self, files: &Files, report: &Report) -> Vec<Problem> {
        let Some(document) = files.get(self.file) else {
            return Vec::new();
        };
        let Some(action) = document.def().and_then(|def| def.action(&self.action)) else {
            return Vec::new();
        };
        let filed_starts = action.line_starts(document.bytes());
        let lines: Vec<Span> = text::lines_in(self.stand_in.bytes(), self.span.clone()).collect();
        let in_stand_in = |offset: usize| {
            let index = filed_starts
                .partition_point(|&start| start <= offset)
                .saturating_sub(1);
            let (line, start) = lines.get(index).zip(filed_starts.get(index))?;
            Some((line.start + offset.saturating_sub(*start)).min(line.end))
        };

        let findings = report.in_file(self.file).iter();
        findings
            .filter(|finding| action.body.contains(&finding.problem.span.start))
            .filter_map(|finding| {
                let Span { start, end } = finding.problem.span;
                Some(Problem {
                    span: self.in_script(&(in_stand_in(start)?..in_stand_in(end)?)),
                    ..finding.problem.clone()
                })
            })
            .collect()
    }

    /// Whether a problem of the file lies in a script, and so is shown with that.
    pub fn holds(document: &Document, problem: &Problem) -> bool {
        let mut actions = document.def().into_iter().flat_map(|def| def.actions());
        actions.any(|action| action.body.contains(&problem.span.start))
    }
}
