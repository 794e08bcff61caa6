//! The project's files, as a searchable tree.

use std::collections::HashSet;

use egui::{Response, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::campaign::table::Subject;
use ozforge_core::folders;
use ozforge_core::{FileId, Files, Target};

use crate::theme::{ROW_HEIGHT, tokens};
use crate::widgets::{self, Row};
use crate::{Change, Command, DocumentTab, View, kind_icons, table_choice};

#[derive(Default)]
pub struct ProjectTree {
    query: String,
    /// Paths of the open folders, each with a final `/`.
    open: HashSet<String>,
    lines: Vec<Line>,
    /// The revision that `lines` was made from.
    built: Option<u64>,
    /// The file that the tree last opened its folders for.
    revealed: Option<FileId>,
}

struct Line {
    name: String,
    depth: usize,
    node: Node,
}

enum Node {
    Folder(String),
    File(FileId),
}

impl Line {
    fn file(&self) -> Option<FileId> {
        match self.node {
            Node::File(file) => Some(file),
            Node::Folder(_) => None,
        }
    }
}

fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..=slash])
}

impl ProjectTree {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let search = widgets::strip(ui, |ui| {
            let width = ui.available_width() - ROW_HEIGHT - 5.0;
            let search = widgets::search_box(ui, &mut self.query, "Search files", width);
            let button = widgets::icon_button(ui, icon::TABLE, "Open a table", false);
            if let Some(subject) = table_choice::pick(&button, view.files, None) {
                view.change(Change::Focus(DocumentTab::Table(subject)));
            }
            search
        });

        let current = view.inspected().map(|target| target.file);
        let is_new = self.revealed != current;
        self.revealed = current;
        if is_new && let Some(document) = current.and_then(|file| view.files.get(file)) {
            self.open
                .extend(folders_of(document.path().as_str()).map(str::to_owned));
        }
        if search.changed() || is_new || self.built != Some(view.files.revision()) {
            self.build(view.files);
        }

        if search.lost_focus()
            && ui.input(|input| input.key_pressed(egui::Key::Enter))
            && let Some(file) = self.lines.iter().find_map(Line::file)
        {
            view.change(Change::Visit(file));
        }
        if self.lines.is_empty() {
            return widgets::empty_state(
                ui,
                icon::MAGNIFYING_GLASS,
                "No files",
                "Nothing here has that in its path or name.",
            );
        }

        let mut reveal = None;
        if is_new && current.is_some() {
            reveal = self.lines.iter().position(|line| line.file() == current);
        }
        let mut toggled = None;
        ui.add_space(2.0);
        widgets::rows(ui, "files", self.lines.len(), reveal, |ui, index| {
            let line = &self.lines[index];
            let row = Row {
                text: &line.name,
                depth: self.query.is_empty().then_some(line.depth),
                ..Row::default()
            };
            match &line.node {
                Node::Folder(path) => {
                    if folder_row(ui, view.files, path, self.open.contains(path), row).clicked() {
                        toggled = Some(path.clone());
                    }
                }
                &Node::File(file) => {
                    let selected =
                        Some(file) == current || view.selection().contains(&Target::file(file));
                    file_row(ui, view, &self.lines, file, Row { selected, ..row });
                }
            }
        });
        if let Some(path) = toggled {
            if !self.open.remove(&path) {
                self.open.insert(path);
            }
            self.built = None;
        }
    }

    fn build(&mut self, files: &Files) {
        self.built = Some(files.revision());
        self.lines.clear();
        if self.query.is_empty() {
            let root = format!("{}/", folders::GAME_DATA);
            let root = if files.under(&root).next().is_some() {
                root.as_str()
            } else {
                ""
            };
            self.add_folder(files, root, 0);
            return self.add_packages(files);
        }

        let words: Vec<String> = self
            .query
            .split_whitespace()
            .map(str::to_lowercase)
            .collect();
        for (file, document) in files.iter().chain(files.only_packed()) {
            let haystack = format!("{} {}", document.path(), document.title()).to_lowercase();
            if words.iter().all(|word| haystack.contains(word)) {
                self.lines.push(Line {
                    name: document.title().to_owned(),
                    depth: 0,
                    node: Node::File(file),
                });
            }
        }
    }

    /// They lie beside `GameData`, and are shown after all that is in it.
    fn add_packages(&mut self, files: &Files) {
        let folder = format!("{}/", folders::PACKAGES);
        if files.under(&folder).next().is_none() {
            return;
        }
        self.lines.push(Line {
            name: format!("Packages ({})", folders::PACKAGES),
            depth: 0,
            node: Node::Folder(folder.clone()),
        });
        if self.open.contains(&folder) {
            self.add_folder(files, &folder, 1);
        }
    }

    /// Adds the folder's subfolders and then its files.
    fn add_folder(&mut self, files: &Files, folder: &str, depth: usize) {
        let mut subfolders: Vec<&str> = Vec::new();
        let mut own = Vec::new();
        for (file, document) in files.under(folder) {
            let path = document.path().as_str();
            match folders_of(path).find(|above| above.len() > folder.len()) {
                Some(subfolder) if subfolders.last() == Some(&subfolder) => {}
                Some(subfolder) => subfolders.push(subfolder),
                None => own.push(Line {
                    name: document.path().file_name().to_owned(),
                    depth,
                    node: Node::File(file),
                }),
            }
        }

        for subfolder in subfolders {
            let name = subfolder[folder.len()..].trim_end_matches('/').to_owned();
            self.lines.push(Line {
                name,
                depth,
                node: Node::Folder(subfolder.to_owned()),
            });
            if self.open.contains(subfolder) {
                self.add_folder(files, subfolder, depth + 1);
            }
        }
        self.lines.append(&mut own);
    }
}

fn folder_row(ui: &mut Ui, files: &Files, path: &str, is_open: bool, row: Row<'_>) -> Response {
    let glyph = if is_open {
        icon::FOLDER_OPEN
    } else {
        icon::FOLDER
    };
    // The files of an open folder show their own marks.
    let unsaved = !is_open
        && files
            .unsaved()
            .any(|(_, file)| file.as_str().starts_with(path));
    let row = Row {
        icon: Some((glyph, tokens(ui).muted)),
        open: Some(is_open),
        unsaved,
        label: Some(path),
        ..row
    };
    row.show(ui)
}

fn file_row(ui: &mut Ui, view: &mut View<'_>, lines: &[Line], file: FileId, row: Row<'_>) {
    let Some(document) = view.files.get(file) else {
        return;
    };
    let worst = view
        .report
        .in_file(file)
        .iter()
        .map(|finding| finding.problem.rule.severity)
        .min();
    let path = document.path();
    let row = Row {
        detail: if row.depth.is_none() {
            folders::shortened(path.folder())
        } else {
            ""
        },
        icon: Some(kind_icons::of_file(document)),
        badge: worst.map(|severity| kind_icons::severity_badge(ui, severity)),
        unsaved: view.state.is_unsaved(view.files, file),
        label: Some(path.as_str()),
        draggable: path.is_model(),
        ..row
    };

    let response = row.show(ui);
    if path.is_model() {
        response.dnd_set_drag_payload(file);
    }
    let extends = ui.input(|input| input.modifiers.command || input.modifiers.shift);
    if response.clicked() && extends {
        let listed = lines.iter().filter_map(Line::file).map(Target::file);
        view.click_select_in(ui, Target::file(file), listed);
    } else if response.clicked() {
        view.change(Change::Visit(file));
    } else if response.secondary_clicked() && !view.selection().contains(&Target::file(file)) {
        view.open(Target::file(file));
    }
    response.context_menu(|ui| {
        widgets::command_items(ui, view, &Command::ON_NAMES);
        widgets::command_items(ui, view, &[Command::OpenSource, Command::NewDef]);
        if Subject::of(document).is_some() {
            widgets::command_items(ui, view, &[Command::OpenTable]);
        }
    });
}
