//! Asks whose version to keep, where another program's work and ours do not merge.

use egui::Ui;
use ozforge_core::merge::Side;
use ozforge_core::outside::{Conflict, ConflictKind};
use ozforge_core::{Clash, Direction};
use ozforge_panels::theme::tokens;
use ozforge_panels::widgets::{self, Diff};

use super::lists::list_paths;
use super::next_steps::Afterwards;

pub(crate) struct Conflicts {
    /// The last is asked about first.
    waiting: Vec<Conflict>,
    /// Mine and theirs, for the last.
    diffs: Option<[Diff; 2]>,
    pub afterwards: Afterwards,
}

impl Conflicts {
    pub fn new(mut waiting: Vec<Conflict>, afterwards: Afterwards) -> Self {
        waiting.sort_by_key(|conflict| conflict.kind() as u8);
        Self {
            waiting,
            diffs: None,
            afterwards,
        }
    }

    /// The conflicts that one answer settles. Those about lines are each shown by themselves; those
    /// about whole files are asked together, since they tend to come by the folder.
    fn asked(&self) -> &[Conflict] {
        let mut groups = self
            .waiting
            .chunk_by(|a, b| a.kind() == b.kind() && a.kind() != ConflictKind::SameLines);
        groups.next_back().unwrap_or_default()
    }

    /// Takes out the conflicts that were asked about, so that the next are shown.
    pub fn take_asked(&mut self) -> Vec<Conflict> {
        self.diffs = None;
        self.waiting
            .split_off(self.waiting.len() - self.asked().len())
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// `Some(None)` puts the question off.
    pub fn ui(&mut self, ui: &mut Ui) -> Option<Option<Side>> {
        let Some(kind) = self.waiting.last().map(Conflict::kind) else {
            return Some(None);
        };
        let (title, advice) = wording(kind);
        if kind == ConflictKind::SameLines {
            ui.set_width(ui.content_rect().width().min(940.0) - 60.0);
        }
        ui.heading(title);
        list_paths(
            ui,
            self.asked().iter().map(|conflict| conflict.path().as_str()),
        );
        if kind == ConflictKind::SameLines {
            self.show_diffs(ui);
        }
        if let Some(reason) = self.waiting.last().and_then(Conflict::why_locked) {
            widgets::refusal(ui, reason);
        }
        ui.colored_label(tokens(ui).muted, advice);

        let labels: &[&str] = match kind {
            ConflictKind::Lost => &["Decide later", "Go on without it"],
            ConflictKind::NoLongerText => &["Decide later", "Take theirs"],
            _ => &["Decide later", "Take theirs", "Keep mine"],
        };
        let pressed = widgets::dialog_buttons(ui, labels, true)?;
        Some([None, Some(Side::Theirs), Some(Side::Mine)][pressed])
    }

    fn show_diffs(&mut self, ui: &mut Ui) {
        let Some(conflict) = self.waiting.last() else {
            return;
        };
        let diffs = self
            .diffs
            .get_or_insert_with(|| conflict.changes().map(|change| Diff::new(vec![change])));
        ui.columns(2, |columns| {
            for (side, title) in ["Mine", "Theirs, on disk"].into_iter().enumerate() {
                let ui = &mut columns[side];
                let diff = &diffs[side];
                ui.label(title);
                let size = egui::vec2(
                    ui.available_width(),
                    (ui.content_rect().height() - 240.0).min(300.0),
                );
                ui.push_id(title, |ui| {
                    ui.allocate_ui(size, |ui| diff.show(ui, 0.0, |_, _| {}))
                });
            }
        });
    }
}

/// A title, and what the answers will do.
fn wording(kind: ConflictKind) -> (&'static str, &'static str) {
    match kind {
        ConflictKind::SameLines => (
            "Another program changed the same lines",
            "Changes that do not clash are kept from both, whichever you choose.",
        ),
        ConflictKind::DeletedHere => (
            "Another program changed what you deleted",
            "Take theirs brings it back. Keep mine deletes it when you save.",
        ),
        ConflictKind::NoLongerText => (
            "Another program replaced a file that you edited",
            "Ozforge does not write over such a file. Edit > Take back the outside change brings your text back.",
        ),
        ConflictKind::Lost => (
            "Another program deleted what you moved",
            "Ozforge has no copy. To keep it, put it back where it was, and then save.",
        ),
        _ => (
            "Another program made a file of the same name",
            "Take theirs gives the name to their file. Keep mine replaces that when you save.",
        ),
    }
}

/// An undo or a redo that would revert another program's work.
pub(crate) struct ClashingStep {
    pub direction: Direction,
    pub label: String,
    pub clash: Clash,
}

impl ClashingStep {
    /// `Some(None)` leaves the step untaken.
    pub fn ui(&self, ui: &mut Ui) -> Option<Option<Side>> {
        let verb = if self.direction == Direction::Undo {
            "Undo"
        } else {
            "Redo"
        };
        ui.heading(format!("{verb} would revert another program's work"));
        ui.label(format!(
            "Since \u{201C}{}\u{201D}, another program has changed what it touched in:",
            self.label
        ));
        list_paths(ui, self.clash.paths.iter().map(|path| path.as_str()));
        let advice = format!(
            "Keep theirs will {} only the parts that they left alone.",
            verb.to_lowercase()
        );
        ui.colored_label(tokens(ui).muted, advice);

        let pressed = widgets::dialog_buttons(
            ui,
            &["Keep theirs", &format!("{verb} anyway"), "Cancel"],
            true,
        )?;
        Some([Some(Side::Theirs), Some(Side::Mine), None][pressed])
    }
}
