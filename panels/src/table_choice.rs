//! The list from which a table is opened.

use egui::Response;
use ozforge_core::Files;
use ozforge_core::campaign::table::Subject;

use crate::widgets;

/// Opens the list when `button` is clicked. The tables that have rows come first.
pub(crate) fn pick(button: &Response, files: &Files, current: Option<Subject>) -> Option<Subject> {
    let options = || {
        let mut all: Vec<_> = Subject::all()
            .map(|subject| (subject.title(), subject.rows(files).len()))
            .collect();
        all.sort_by_key(|&(_, count)| count == 0);
        all.into_iter()
            .map(|(title, count)| (title, count.to_string()))
            .collect()
    };
    let current = current.map(Subject::title).unwrap_or_default();
    let title = widgets::pick_from(button, &current, false, options)?;
    Subject::all().find(|subject| subject.title() == title)
}
