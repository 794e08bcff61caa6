//! Finds any file, def or command by a few of its letters.

use std::cmp::Reverse;

use egui::{Align2, Id, Modal, Response, Ui, vec2};
use nucleo_matcher::pattern::{CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};
use ozforge_core::FileId;
use ozforge_core::campaign::table::Subject;
use ozforge_core::folders;

use crate::theme::{ROW_HEIGHT, tokens};
use crate::widgets::{self, ListKeys, Row};
use crate::{Change, Command, DocumentTab, View, kind_icons};

const WIDTH: f32 = 620.0;
const LIST_HEIGHT: f32 = 14.0 * ROW_HEIGHT;

#[derive(Default)]
pub struct Palette {
    query: String,
    highlighted: usize,
    /// `None` until the query has been matched.
    matches: Option<Vec<Found>>,
}

#[derive(Clone, Copy)]
enum Found {
    Command(Command),
    File(FileId),
    Table(Subject),
}

impl Palette {
    /// Returns whether the palette stays open.
    pub fn show(&mut self, ctx: &egui::Context, view: &mut View<'_>) -> bool {
        let id = Id::new("palette");
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 90.0));
        let modal = Modal::new(id).area(area).show(ctx, |ui| self.ui(ui, view));
        match modal.inner {
            Some(Found::Command(command)) => view.run(command),
            Some(Found::File(file)) => view.change(Change::Visit(file)),
            Some(Found::Table(subject)) => view.change(Change::Focus(DocumentTab::Table(subject))),
            None => return !modal.should_close(),
        }
        false
    }

    fn ui(&mut self, ui: &mut Ui, view: &View<'_>) -> Option<Found> {
        ui.set_width(WIDTH);
        let keys = ListKeys::take(ui);
        let field = widgets::search_box(ui, &mut self.query, "Find a file, def or command", WIDTH);
        field.request_focus();
        if field.changed() {
            self.matches = None;
            self.highlighted = 0;
        }

        let matches = self.matches.get_or_insert_with(|| find(&self.query, view));
        self.highlighted = keys.step(self.highlighted, matches.len());
        let reveal = (keys.has_arrow() || field.changed()).then_some(self.highlighted);
        let mut chosen = keys.enter.then_some(self.highlighted);

        ui.allocate_ui(vec2(WIDTH, LIST_HEIGHT), |ui| {
            ui.set_height(LIST_HEIGHT);
            if matches.is_empty() {
                let glyph = Command::Palette.icon();
                return widgets::empty_state(ui, glyph, "Nothing matches", "Try fewer letters.");
            }
            widgets::rows(ui, "matches", matches.len(), reveal, |ui, index| {
                let response = found_row(ui, view, matches[index], index == self.highlighted);
                if response.is_some_and(|it| it.clicked()) {
                    chosen = Some(index);
                }
            });
        });
        matches.get(chosen?).copied()
    }
}

/// `None` for a file that is gone.
fn found_row(ui: &mut Ui, view: &View<'_>, found: Found, selected: bool) -> Option<Response> {
    let row = match found {
        Found::Command(command) => Row {
            text: command.label(),
            trailing: &command.shortcut_text(ui.ctx()),
            icon: Some((command.icon(), tokens(ui).muted)),
            selected,
            ..Row::default()
        },
        Found::Table(subject) => Row {
            text: &table_label(subject),
            icon: Some((Command::OpenTable.icon(), tokens(ui).muted)),
            selected,
            ..Row::default()
        },
        Found::File(file) => {
            let document = view.files.get(file)?;
            Row {
                text: document.title(),
                trailing: folders::shortened(document.path().as_str()),
                icon: Some(kind_icons::of_file(document)),
                selected,
                ..Row::default()
            }
        }
    };
    Some(row.show(ui))
}

fn table_label(subject: Subject) -> String {
    format!("{} table", subject.title())
}

/// Lower is better. The fields are compared in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    score: Reverse<u32>,
    is_inexact: bool,
    /// Its place among the recent files.
    age: usize,
    length: usize,
}

/// Best first. A match in a name beats the same match in a path, and of equal matches a recent file leads.
fn find(query: &str, view: &View<'_>) -> Vec<Found> {
    let pattern = Pattern::parse(query, CaseMatching::Ignore, Normalization::Smart);
    let mut matcher = Matcher::new(Config::DEFAULT.match_paths());
    let mut buffer = Vec::new();
    let mut rank = |name: &str, path: &str, age: usize| {
        let mut score = |text: &str| pattern.score(Utf32Str::new(text, &mut buffer), &mut matcher);
        let best = score(name).map(|score| score * 2).or_else(|| score(path))?;
        let is_exact = name.eq_ignore_ascii_case(query.trim());
        let length = if query.is_empty() { 0 } else { name.len() };
        Some(Rank {
            score: Reverse(best),
            is_inexact: !is_exact,
            age,
            length,
        })
    };

    // The file that is on show comes after the other recent ones, so that Enter goes to the one before.
    let mut recent = view.state.recent.clone();
    if recent.first().copied() == view.inspected().map(|target| target.file) && !recent.is_empty() {
        recent.rotate_left(1);
    }

    let mut ranked = Vec::new();
    for &command in Command::ALL {
        if command != Command::Palette
            && command.applies(view)
            && let Some(rank) = rank(command.label(), "", usize::MAX)
        {
            ranked.push((rank, Found::Command(command)));
        }
    }
    for (file, document) in view.files.iter() {
        let age = recent.iter().position(|&other| other == file);
        let path = document.path().as_str();
        if let Some(rank) = rank(document.title(), path, age.unwrap_or(usize::MAX)) {
            ranked.push((rank, Found::File(file)));
        }
    }
    for subject in Subject::all() {
        if let Some(rank) = rank(&table_label(subject), "", usize::MAX) {
            ranked.push((rank, Found::Table(subject)));
        }
    }

    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().map(|(_, found)| found).collect()
}
