//! Asks for the folder of a project to open or to create.

use std::path::{Path, PathBuf};

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::folders;
use ozforge_panels::theme::tokens;
use ozforge_panels::widgets::{self, Row};

use super::next_steps::Departure;
use super::path_field::PathField;
use super::system_picker::Pick;
use crate::window::settings::Settings;

#[derive(Default)]
pub(crate) struct FolderDialog {
    creates: bool,
    is_empty: bool,
    field: PathField,
}

impl FolderDialog {
    pub fn open_project() -> Self {
        Self::default()
    }

    pub fn new_project(settings: &Settings) -> Self {
        let field = PathField::holding(settings.unused_project_folder("My game"));
        Self {
            creates: true,
            field,
            ..Self::default()
        }
    }

    /// `Some(None)` when it is cancelled.
    pub fn ui(&mut self, ui: &mut Ui, settings: &Settings) -> Option<Option<Departure>> {
        let (title, advice) = if self.creates {
            ("New project", "A GameData folder is made in this folder.")
        } else {
            (
                "Open a project",
                "A GameData folder, or the folder above one.",
            )
        };
        ui.heading(title);
        ui.colored_label(tokens(ui).muted, advice);

        let is_picked = self.field.ui(ui, "Folder", Pick::Folder);
        let folder = if self.creates {
            self.field.path_to_write()
        } else {
            self.field.path_to_read()
        };
        if is_picked && !self.creates {
            return Some(Some(Departure::Open(folder)));
        }
        let obstacle = self.obstacle(&folder);
        if let Some(obstacle) = obstacle
            && !folder.as_os_str().is_empty()
        {
            widgets::refusal(ui, obstacle);
        }

        if self.creates {
            ui.radio_value(
                &mut self.is_empty,
                false,
                "The starter game: fourteen missions and its monsters",
            );
            ui.radio_value(
                &mut self.is_empty,
                true,
                "An empty game: one mission in one world",
            );
        } else if let Some(path) = recent_projects(ui, settings.recent.iter().map(PathBuf::as_path))
        {
            return Some(Some(Departure::Open(path)));
        }

        let verb = if self.creates { "Create" } else { "Open" };
        let pressed = widgets::dialog_buttons(ui, &[verb, "Cancel"], obstacle.is_none())?;
        let is_empty = self.is_empty;
        match pressed {
            0 if self.creates => Some(Some(Departure::Create { folder, is_empty })),
            0 => Some(Some(Departure::Open(folder))),
            _ => Some(None),
        }
    }

    fn obstacle(&self, folder: &Path) -> Option<&'static str> {
        if folder.as_os_str().is_empty() {
            Some("type a folder")
        } else if self.creates && folder.join(folders::GAME_DATA).exists() {
            Some("this folder already has a GameData, which is never overwritten")
        } else if !self.creates && !folder.exists() {
            Some("there is no such folder")
        } else {
            None
        }
    }
}

/// Lists the recent projects, and returns the one that was clicked.
pub(crate) fn recent_projects<'a>(
    ui: &mut Ui,
    paths: impl Iterator<Item = &'a Path>,
) -> Option<PathBuf> {
    ui.add_space(4.0);
    ui.weak("Recent");
    ui.spacing_mut().item_spacing.y = 0.0;

    let mut clicked = None;
    for path in paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let whole = path.to_string_lossy();
        let row = Row {
            text: &name,
            detail: &whole,
            label: Some(&whole),
            icon: Some((icon::FOLDER, tokens(ui).muted)),
            ..Row::default()
        };
        if row.show(ui).clicked() {
            clicked = Some(path.to_owned());
        }
    }
    clicked
}
