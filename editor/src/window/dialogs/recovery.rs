//! Asks what to do with the edits of an editor that crashed.

use egui::Ui;
use ozforge_core::recovery::Abandoned;
use ozforge_panels::widgets;

use super::lists::list_paths;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Recover {
    Restore,
    RollBack,
    Discard,
}

/// `Some(None)` leaves the edits to be offered at the next start.
pub(crate) fn offer_recovery(ui: &mut Ui, abandoned: &Abandoned) -> Option<Option<Recover>> {
    let (title, labels, second_choice) = if abandoned.was_saving() {
        (
            "A save was cut short",
            ["Complete the save", "Roll it back", "Not now"],
            Recover::RollBack,
        )
    } else {
        (
            "Ozforge closed with unsaved edits",
            ["Restore them", "Discard them", "Not now"],
            Recover::Discard,
        )
    };
    ui.heading(title);
    list_paths(ui, abandoned.paths());
    let pressed = widgets::dialog_buttons(ui, &labels, true)?;
    Some([Some(Recover::Restore), Some(second_choice), None][pressed])
}
