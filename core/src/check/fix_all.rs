//! Mends every problem of one rule.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::Report;
use crate::base::job::Progress;
use crate::base::{FileId, Refusal};
use crate::project::{Edit, Files};
use crate::schema::Rule;

/// Applies the fix of every problem of one rule.
pub fn fix_all(edit: &mut Edit<'_>, rule: &Rule) -> Result<(), Refusal> {
    fix_all_with(edit, rule, &Progress::default())
}

/// [`fix_all`], for a job that may be cancelled.
///
/// A fix holds only for the text that it was found in, so each round mends one problem in each
/// file that no earlier fix of the round has touched, and then checks again.
pub fn fix_all_with(edit: &mut Edit<'_>, rule: &Rule, progress: &Progress) -> Result<(), Refusal> {
    let mut report = Report::default();
    let mut count_before = usize::MAX;
    let mut count_at_first = 0;
    loop {
        report.update(edit);
        let mut fixable: Vec<_> = report
            .all()
            .iter()
            .filter(|finding| finding.problem.rule == rule && finding.problem.fix.is_some())
            .collect();

        // Fixes that make no headway would otherwise go round for ever.
        if fixable.is_empty() || fixable.len() >= count_before {
            return Ok(());
        }
        count_before = fixable.len();
        count_at_first = count_at_first.max(fixable.len());
        progress.reach(count_at_first - fixable.len(), count_at_first)?;

        fixable.sort_by_key(|finding| Reverse(finding.problem.span.start));
        let checked_revisions: BTreeSet<_> = fixable
            .iter()
            .map(|finding| revision_of(edit, finding.file))
            .collect();
        for finding in fixable {
            let is_untouched = checked_revisions.contains(&revision_of(edit, finding.file));
            if is_untouched && let Some(fix) = &finding.problem.fix {
                fix.apply(edit, finding.file)?;
            }
        }
    }
}

fn revision_of(files: &Files, file: FileId) -> Option<u64> {
    files.get(file).map(|document| document.revision())
}
