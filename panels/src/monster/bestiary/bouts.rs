//! The selected monster's bouts. A click replays one in its arena.

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::monster::arena::Outcome;

use super::survey::Row;
use crate::state::{Change, DocumentTab};
use crate::theme::hue;
use crate::{View, widgets};

pub(super) fn ui(ui: &mut Ui, view: &mut View<'_>, row: Option<&Row>) {
    let Some((row, findings)) = row.and_then(|row| Some((row, row.found()?))) else {
        return widgets::padded(ui, |ui| {
            _ = ui.weak("Select a monster to list its bouts, and replay any of them.")
        });
    };
    widgets::strip(ui, |ui| {
        ui.add(egui::Label::new(format!("Bouts of {}", row.name)).truncate())
    });
    if row.is_stale {
        ui.disable();
    }

    let bouts = &findings.record.bouts;
    widgets::rows(ui, "bouts", bouts.len(), None, |ui, index| {
        let bout = &bouts[index];
        let (detail, color) = match bout.outcome {
            Outcome::MonstersWin => ("it wins", hue::VERMILION),
            Outcome::PlayerWins => ("the bot wins", hue::SKY),
            Outcome::Draw => ("a draw", hue::GREY),
        };
        let line = widgets::Row {
            text: &format!("Bout {}", index + 1),
            detail,
            trailing: &format!("{:.1} s", bout.secs),
            icon: Some((icon::PLAY, color)),
            label: Some(&format!(
                "Replay bout {}: {detail} after {:.2} s",
                index + 1,
                bout.secs
            )),
            ..widgets::Row::default()
        };
        if line.show(ui).on_hover_text("Replay it").clicked() {
            view.change(Change::AskForReplay(Some((row.file, bout.seed))));
            view.change(Change::Focus(DocumentTab::Arena(row.file)));
        }
    });
}
