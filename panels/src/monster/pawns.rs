//! Between monsters and the game's NPC types, in both directions.

use egui::{Id, Modal, ScrollArea, Ui};
use ozforge_core::index::{Namespace, unused_name};
use ozforge_core::monster::{export, import};
use ozforge_core::{FileId, changes};

use crate::rehearsal::{Outcome, Rehearsal};
use crate::theme::tokens;
use crate::{Command, View, widgets};

#[derive(Default)]
pub struct Pawns {
    /// What an export to the game would do, while its dialog is open.
    export: Option<Rehearsal>,
}

impl Pawns {
    pub fn run(&mut self, ctx: &egui::Context, command: Command, view: &mut View<'_>) {
        if command == Command::MonsterFromPawn
            && let Some(pawn) = view.inspected()
        {
            make_monster(view, pawn.file);
        }
        if command == Command::ExportToGame
            && let Some(monster) = view.tab.file()
        {
            self.export = Some(rehearse_export(ctx, view, monster));
        }
    }

    pub fn show(&mut self, ctx: &egui::Context, view: &mut View<'_>) {
        let Some(export) = &mut self.export else {
            return;
        };
        let modal = Modal::new(Id::new("export to the game"))
            .frame(widgets::dialog_frame(ctx))
            .show(ctx, |ui| {
                ui.set_width(widgets::preview_width(ui));
                ui.heading("Export to the game");
                export.show(ui, "The game's files are up to date.");
                list_losses(ui, export.notes());
                widgets::dialog_buttons(ui, &["Export", "Cancel"], export.may_be_confirmed())
            });
        if modal.inner == Some(0) {
            export.confirm();
        }

        let is_done = export.commit_when_ready(view);
        if is_done || modal.inner == Some(1) || modal.should_close() {
            self.export = None;
        }
    }
}

fn make_monster(view: &mut View<'_>, pawn: FileId) {
    view.edit_and_open("Make a monster", move |edit| {
        let name = edit.require(pawn)?.title().to_lowercase();
        let name = name.replace(|letter: char| !letter.is_alphanumeric(), "-");
        let id = unused_name(&name, "-", |id| {
            !edit.index().definitions(Namespace::Monster, id).is_empty()
        });
        import::from_pawn(edit, pawn, &id).map(drop)
    });
}

fn rehearse_export(ctx: &egui::Context, view: &View<'_>, monster: FileId) -> Rehearsal {
    Rehearsal::start(ctx, view, move |snapshot, _| {
        let mut losses = Vec::new();
        let edit = snapshot.prepare("Export to the game", |edit| {
            losses = export::to_engine(edit, monster)?;
            Ok(())
        })?;

        // A model that is made anew shows once, and not also as the deletion of the old one.
        let mut changes = changes::between(&snapshot.files, edit.files());
        changes.retain(|change| change.new_path.is_some());
        Ok(Outcome::showing(changes, edit, losses))
    })
}

fn list_losses(ui: &mut Ui, losses: &[String]) {
    if losses.is_empty() {
        return;
    }
    ui.add_space(6.0);
    ui.label("The game has no place for:");
    ScrollArea::vertical()
        .max_height(ui.content_rect().height() * 0.2)
        .auto_shrink([false, true])
        .show(ui, |ui| {
            for loss in losses {
                ui.colored_label(tokens(ui).muted, format!("•  {loss}"));
            }
        });
}
