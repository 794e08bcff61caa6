//! Between monsters and the game's NPC types, in both directions.

use egui::{Id, Modal, ScrollArea};
use ozforge_core::index::{Namespace, unused_name};
use ozforge_core::monster::{export, import};
use ozforge_core::{FileId, Refusal, changes};

use crate::theme::tokens;
use crate::widgets::{self, Diff};
use crate::{Command, View};

#[derive(Default)]
pub struct Pawns(Option<Export>);

/// What an export to the game would do.
struct Export {
    file: FileId,
    diff: Result<Diff, Refusal>,
    left_behind: Vec<String>,
}

impl Export {
    fn of(view: &View<'_>, file: FileId) -> Result<Self, Refusal> {
        let mut left_behind = Vec::new();
        let after = view
            .files
            .after(|edit| export::to_engine(edit, file).map(|left| left_behind = left))?;
        // A model that is made anew shows once, and not also as the deletion of the old one.
        let mut changes = changes::between(view.files, &after);
        changes.retain(|change| change.new_path.is_some());
        Ok(Self {
            file,
            diff: Ok(Diff::new(changes)),
            left_behind,
        })
    }
}

impl Pawns {
    pub fn show(&mut self, ctx: &egui::Context, view: &mut View<'_>) {
        if let Some(file) = view
            .state
            .inspected()
            .map(|it| it.file)
            .filter(|_| view.fired(Command::MonsterFromPawn))
        {
            view.edit_and_open("Make a monster", move |edit| {
                let name = edit
                    .require(file)?
                    .title()
                    .to_lowercase()
                    .replace(|letter: char| !letter.is_alphanumeric(), "-");
                let id = unused_name(&name, "-", |id| {
                    !edit.index().definitions(Namespace::Monster, id).is_empty()
                });
                import::from_pawn(edit, file, &id).map(drop)
            });
        }
        match view
            .state
            .monster
            .filter(|_| view.fired(Command::ExportToGame))
            .map(|file| Export::of(view, file))
        {
            Some(Ok(export)) => self.0 = Some(export),
            Some(Err(refusal)) => view.refuse(refusal),
            None => {}
        }
        let Some(Export {
            file,
            diff,
            left_behind,
        }) = &self.0
        else {
            return;
        };
        let modal = Modal::new(Id::new("export to the game"))
            .frame(widgets::dialog_frame(ctx))
            .show(ctx, |ui| {
                ui.set_width(widgets::preview_width(ui));
                ui.heading("Export to the game");
                if diff.as_ref().is_ok_and(|diff| diff.file_count() == 0) {
                    ui.weak("The game's files are up to date.");
                } else {
                    widgets::edit_preview(ui, diff, "");
                }
                ui.add_space(6.0);
                ui.label("The game has no place for:");
                ScrollArea::vertical()
                    .max_height(ui.content_rect().height() * 0.2)
                    .auto_shrink([false, true])
                    .show(ui, |ui| {
                        for loss in left_behind {
                            ui.colored_label(tokens(ui).muted, format!("•  {loss}"));
                        }
                    });
                widgets::dialog_buttons(ui, &["Export", "Cancel"], true)
            });
        if let (Some(0), file) = (modal.inner, *file) {
            view.edit("Export to the game", move |edit| {
                export::to_engine(edit, file).map(drop)
            });
        }
        if modal.inner.is_some() || modal.should_close() {
            self.0 = None;
        }
    }
}
