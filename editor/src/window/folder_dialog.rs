//! Asks for the folder of a project to open or to create.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};

use egui::{TextEdit, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::index::unused_name;
use ozforge_panels::theme::{ROW_HEIGHT, tokens};
use ozforge_panels::widgets::{self, Row};

use super::dialogs::Departure;
use super::settings::Settings;

#[derive(Default)]
pub(super) struct FolderDialog {
    creates: bool,
    is_empty: bool,
    path: String,
    /// The system's picker runs on a thread of its own, so that the window keeps painting.
    browsing: Option<Receiver<Option<PathBuf>>>,
    browse_gave_nothing: bool,
    has_been_shown: bool,
}

impl FolderDialog {
    pub fn open_project() -> Self {
        Self::default()
    }

    pub fn new_project(settings: &Settings) -> Self {
        let projects = &settings.folders.projects;
        let name = unused_name("My game", " ", |name| projects.join(name).exists());
        Self { creates: true, path: projects.join(name).display().to_string(), ..Self::default() }
    }

    /// `Some(None)` when it is cancelled.
    pub fn ui(&mut self, ui: &mut Ui, settings: &Settings) -> Option<Option<Departure>> {
        if let Some(Ok(picked)) = self.browsing.as_ref().map(Receiver::try_recv) {
            (self.browsing, self.browse_gave_nothing) = (None, picked.is_none());
            match picked {
                Some(folder) if self.creates => self.path = folder.display().to_string(),
                Some(folder) => return Some(Some(Departure::Open(folder))),
                None => {}
            }
        }
        ui.heading(if self.creates { "New project" } else { "Open a project" });
        let advice = if self.creates {
            "A GameData folder is made in this folder."
        } else {
            "A GameData folder, or the folder above one."
        };
        ui.colored_label(tokens(ui).muted, advice);
        self.path_row(ui);
        let folder = PathBuf::from(self.path.trim());
        let obstacle = self.obstacle(&folder);
        match obstacle {
            Some(obstacle) if !self.path.is_empty() => widgets::refusal(ui, obstacle),
            _ if self.browse_gave_nothing => widgets::notice(
                ui,
                icon::INFO,
                tokens(ui).muted,
                "No folder was picked. You can type its path instead.",
            ),
            _ => {}
        }
        if self.creates {
            ui.radio_value(&mut self.is_empty, false, "The starter game: fourteen missions and its monsters");
            ui.radio_value(&mut self.is_empty, true, "An empty game: one mission in one world");
        } else if let Some(path) = recent(ui, settings) {
            return Some(Some(Departure::Open(path)));
        }
        let pressed = widgets::dialog_buttons(
            ui,
            &[if self.creates { "Create" } else { "Open" }, "Cancel"],
            obstacle.is_none(),
        )?;
        let is_empty = self.is_empty;
        Some((pressed == 0).then_some(if self.creates {
            Departure::Create { folder, is_empty }
        } else {
            Departure::Open(folder)
        }))
    }

    fn obstacle(&self, folder: &Path) -> Option<&'static str> {
        match self.creates {
            _ if folder.as_os_str().is_empty() => Some("type a folder"),
            true if folder.join("GameData").exists() => {
                Some("this folder already has a GameData, which is never overwritten")
            }
            false if !folder.exists() => Some("there is no such folder"),
            _ => None,
        }
    }

    fn path_row(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let edit = TextEdit::singleline(&mut self.path)
                .hint_text("Folder")
                .margin(egui::Margin::symmetric(6, 3));
            let field = ui.add_sized([ui.available_width() - 100.0, ROW_HEIGHT], edit);
            ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Folder"));
            if !std::mem::replace(&mut self.has_been_shown, !ui.is_sizing_pass()) {
                field.request_focus();
            }
            if ui
                .add_enabled(self.browsing.is_none(), |ui: &mut Ui| {
                    widgets::text_button(ui, icon::FOLDER_OPEN, "Browse…")
                })
                .clicked()
            {
                let ((sender, receiver), ctx) = (mpsc::channel(), ui.ctx().clone());
                self.browsing = Some(receiver);
                std::thread::spawn(move || {
                    // Nobody is listening if the dialog was cancelled meanwhile.
                    let _ = sender.send(rfd::FileDialog::new().pick_folder());
                    ctx.request_repaint();
                });
            }
        });
    }
}

fn recent(ui: &mut Ui, settings: &Settings) -> Option<PathBuf> {
    ui.add_space(4.0);
    ui.weak("Recent");
    ui.spacing_mut().item_spacing.y = 0.0;
    let is_clicked = |path: &&PathBuf| {
        let (name, whole) = (path.file_name().unwrap_or_default().to_string_lossy(), path.to_string_lossy());
        let row = Row {
            text: &name,
            detail: &whole,
            label: Some(&whole),
            icon: Some((icon::FOLDER, tokens(ui).muted)),
            ..Row::default()
        };
        row.show(ui).clicked()
    };
    settings.recent.iter().filter(is_clicked).last().cloned()
}
