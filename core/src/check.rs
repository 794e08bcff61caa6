//! The problems of a whole project, kept up to date file by file.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use crate::{Document, FileId, Files, Problem, Severity, Target};

/// A problem, and where in the project it is.
#[derive(Clone, Debug)]
pub struct Finding {
    pub file: FileId,
    /// Counted from 1.
    pub line: usize,
    pub problem: Problem,
}

impl Finding {
    pub fn target(&self) -> Target {
        Target { file: self.file, item: self.problem.item }
    }
}

struct Checked {
    revision: u64,
    findings: Vec<Arc<Finding>>,
}

#[derive(Default)]
pub struct Report {
    revision: u64,
    by_file: HashMap<FileId, Checked>,
    all: Vec<Arc<Finding>>,
    counts: [usize; 3],
    settings: crate::settings::Settings,
}

fn check_file(files: &Files, file: FileId, document: &Document) -> Checked {
    let mut problems = document.problems();
    problems
        .extend(document.monster().into_iter().flat_map(|monster| monster.shortcomings(files.settings())));
    problems.sort_by_key(|problem| problem.span.start);
    let locate = |problem: Problem| {
        Arc::new(Finding { file, line: document.lines().line_of(problem.span.start), problem })
    };
    Checked { revision: document.revision(), findings: problems.into_iter().map(locate).collect() }
}

impl Report {
    pub fn of(files: &Files) -> Self {
        let mut report = Self::default();
        report.update(files);
        report
    }

    /// Checks again only the files that have changed.
    pub fn update(&mut self, files: &Files) {
        if std::mem::replace(&mut self.revision, files.revision()) == files.revision() {
            return;
        }
        if self.settings != *files.settings() {
            self.settings = files.settings().clone();
            self.by_file.clear();
        }
        self.by_file.retain(|&file, checked| {
            files.get(file).is_some_and(|document| document.revision() == checked.revision)
        });
        let stale: Vec<_> = files.iter().filter(|(file, _)| !self.by_file.contains_key(file)).collect();
        self.by_file.par_extend(
            stale.into_par_iter().map(|(file, document)| (file, check_file(files, file, document))),
        );
        self.all = files.iter().flat_map(|(file, _)| self.in_file(file)).cloned().collect();
        self.counts = Severity::ALL.map(|severity| {
            self.all.iter().filter(|finding| finding.problem.rule.severity == severity).count()
        });
    }

    /// In order of path, then of place in the file.
    pub fn all(&self) -> &[Arc<Finding>] {
        &self.all
    }

    pub fn in_file(&self, file: FileId) -> &[Arc<Finding>] {
        self.by_file.get(&file).map_or(&[], |checked| &checked.findings)
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.counts[severity as usize]
    }
}
