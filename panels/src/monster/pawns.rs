//! Between monsters and the game's NPC types, in both directions.

use egui::{Id, Modal, ScrollArea};
use ozforge_core::index::{Namespace, unused_name};
use ozforge_core::monster::{export, import};
use ozforge_core::{FileId, Refusal, changes};

use crate::theme::tokens;
use crate::{Command, View, widgets};

#[derive(Default)]
pub struct Pawns(Option<Export>);

/// What an export to the game would do.
struct Export {
    file: FileId,
    written: Vec<String>,
    left_behind: Vec<String>,
}

impl Export {
    fn of(view: &View<'_>, file: FileId) -> Result<Self, Refusal> {
        let mut left_behind = Vec::new();
        let after = view.files.after(|edit| export::to_engine(edit, file).map(|left| left_behind = left))?;
        let written = changes::between(view.files, &after)
            .into_iter()
            .filter_map(|it| Some(it.new_path?.to_string()))
            .collect();
        Ok(Self { file, written, left_behind })
    }
}

impl Pawns {
    pub fn show(&mut self, ctx: &egui::Context, view: &mut View<'_>) {
        if let Some(file) =
            view.state.inspected().map(|it| it.file).filter(|_| view.fired(Command::MonsterFromPawn))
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
        let Some(Export { file, written, left_behind }) = &self.0 else { return };
        let modal =
            Modal::new(Id::new("export to the game")).frame(widgets::dialog_frame(ctx)).show(ctx, |ui| {
                ui.set_width(520.0);
                ui.heading("Export to the game");
                ui.label(if written.is_empty() {
                    "The game's files are up to date."
                } else {
                    "These are written when you next save:"
                });
                written.iter().for_each(|path| _ = ui.monospace(path));
                ui.add_space(6.0);
                ui.label("The game has no place for:");
                ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
                    left_behind
                        .iter()
                        .for_each(|loss| _ = ui.colored_label(tokens(ui).muted, format!("•  {loss}")));
                });
                widgets::dialog_buttons(ui, &["Export", "Cancel"], true)
            });
        if let (Some(0), file) = (modal.inner, *file) {
            view.edit("Export to the game", move |edit| export::to_engine(edit, file).map(drop));
        }
        if modal.inner.is_some() || modal.should_close() {
            self.0 = None;
        }
    }
}
