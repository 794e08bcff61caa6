//! Mends every problem of one rule.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use super::fixes::{Mend, NewLines};
use super::{Finding, Report};
use crate::base::job::Progress;
use crate::base::text::Splice;
use crate::base::{FileId, Refusal};
use crate::format::Document;
use crate::format::ozone::line_key;
use crate::project::Edit;
use crate::schema::problem::Remedy;
use crate::schema::{Fix, Rule};
use crate::world::ops;

/// Applies the fix of every problem of one rule.
pub fn fix_all(edit: &mut Edit<'_>, rule: &Rule) -> Result<(), Refusal> {
    fix_all_with(edit, rule, &Progress::default())
}

/// [`fix_all`], for a job that may be cancelled.
///
/// A fix holds only for the text that it was found in. So each round makes, in each file, the fixes
/// that stay clear of each other as one change, and then checks again.
pub fn fix_all_with(edit: &mut Edit<'_>, rule: &Rule, progress: &Progress) -> Result<(), Refusal> {
    let mut report = Report::default();
    let mut counts_before = (usize::MAX, usize::MAX);
    let mut count_at_first = 0;
    loop {
        report.update(edit);
        let of_rule = || report.all().iter().filter(|it| it.problem.rule == rule);
        let fixable: Vec<&Finding> = of_rule()
            .filter(|it| it.problem.fix.is_some())
            .map(AsRef::as_ref)
            .collect();

        // Fixes that make no headway would otherwise go round for ever.
        let counts = (of_rule().count(), fixable.len());
        if fixable.is_empty() || counts >= counts_before {
            return Ok(());
        }
        counts_before = counts;
        count_at_first = count_at_first.max(counts.0);
        progress.reach(count_at_first - counts.0, count_at_first)?;

        let mut by_file = Vec::new();
        for findings in fixable.chunk_by(|a, b| a.file == b.file) {
            by_file.push((edit.require(findings[0].file)?.clone(), findings));
        }
        for (checked, findings) in by_file {
            progress.go_on()?;
            fix_file(edit, &checked, findings)?;
        }
    }
}

/// `findings` are those of one file, which was `checked` when they were found.
fn fix_file(
    edit: &mut Edit<'_>,
    checked: &Arc<Document>,
    findings: &[&Finding],
) -> Result<(), Refusal> {
    let file = findings[0].file;
    let is_untouched =
        |edit: &Edit<'_>| edit.get(file).is_some_and(|now| Arc::ptr_eq(now, checked));
    let mut findings = findings.to_vec();
    findings.sort_by_key(|finding| Reverse(finding.problem.span.start));
    let fixes: Vec<&Fix> = findings
        .iter()
        .filter_map(|it| it.problem.fix.as_ref())
        .collect();

    if is_untouched(edit) {
        edit.splice(file, joint_splices(&fixes))?;
    }
    if is_untouched(edit) {
        replace_lines(edit, file, checked, &fixes)?;
    }
    for fix in fixes {
        if is_untouched(edit) {
            fix.apply(edit, file)?;
        }
    }
    Ok(())
}

/// The splices of the fixes that are nothing but splices, without those of a fix that meets another.
fn joint_splices(fixes: &[&Fix]) -> Vec<Splice> {
    let mut joint = Vec::new();
    // Where each splice that has been taken starts and ends.
    let mut taken = std::collections::BTreeMap::new();
    for fix in fixes {
        let Remedy::Splices(splices) = &fix.remedy else {
            continue;
        };
        let is_clear = |Splice { span, .. }: &Splice| {
            let before = taken.range(..=span.start).next_back();
            before.is_none_or(|(&start, &end)| start < span.start && end <= span.start)
                && taken.range(span.clone()).next().is_none()
        };
        if splices.iter().all(is_clear) {
            taken.extend(splices.iter().map(|it| (it.span.start, it.span.end)));
            joint.extend(splices.iter().cloned());
        }
    }
    joint
}

/// Makes the fixes that only change lines of a world, one for each line.
fn replace_lines(
    edit: &mut Edit<'_>,
    file: FileId,
    checked: &Document,
    fixes: &[&Fix],
) -> Result<(), Refusal> {
    let mut joint = NewLines::new();
    let mut changed = HashSet::new();
    let mut given_names = HashSet::new();
    for fix in fixes {
        let Remedy::Edit(mend) = &fix.remedy else {
            continue;
        };
        let Some(mend) = mend.downcast_ref::<Mend>() else {
            continue;
        };
        let Some(lines) = mend.new_lines(checked).transpose()? else {
            continue;
        };

        // Two fixes may each have found the same name to be free.
        let is_name_taken = matches!(mend, Mend::Setting { key, value, .. }
            if *key == line_key::NAME.name() && !given_names.insert(value));
        if !is_name_taken && lines.iter().all(|(id, _)| !changed.contains(id)) {
            changed.extend(lines.iter().map(|(id, _)| *id));
            joint.extend(lines);
        }
    }
    if joint.is_empty() {
        return Ok(());
    }
    ops::replace(edit, file, &joint)
}
