//! The folders that hold assets, as a tree to browse and to drop assets on.

use std::collections::BTreeSet;

use egui::{Response, StrokeKind, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::FileId;
use ozforge_core::folders::{GAME_DATA, shortened};
use ozforge_core::library::{self, Shelf};
use ozforge_core::ozone::tileset;

use crate::state::{Change, PaintChange};
use crate::theme::{self, hue, tokens};
use crate::widgets::{self, Row};
use crate::{View, asset_list};

#[derive(Default)]
pub(super) struct Folders {
    /// Each as its names, which sorts a folder just before those in it.
    all: BTreeSet<Vec<String>>,
    /// The project knows only files, so a new folder is kept here until it has one.
    made: Vec<String>,
    open: BTreeSet<String>,
}

/// Whether `other` is `folder`, or lies below it.
pub(super) fn holds(folder: &str, other: &str) -> bool {
    let rest = other.strip_prefix(folder);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub(super) fn outline_if_offered(ui: &Ui, response: &Response) {
    if response.dnd_hover_payload::<FileId>().is_some() {
        let stroke = (1.5, tokens(ui).accent);
        let painter = ui.painter();
        painter.rect_stroke(response.rect, theme::RADIUS, stroke, StrokeKind::Inside);
    }
}

pub(super) fn move_asset(view: &mut View<'_>, asset: FileId, folder: String) {
    view.edit(format!("Move to {}", shortened(&folder)), move |edit| {
        library::move_to(edit, asset, &folder)
    });
}

pub(super) fn add_to_tileset(view: &mut View<'_>, world: FileId, picture: FileId) {
    view.edit("Add to the tileset", move |edit| {
        tileset::add_copy(edit, world, picture)
    });
}

impl Folders {
    pub fn read(&mut self, view: &View<'_>) {
        let documents = view.files.iter().map(|(_, document)| document);
        let assets = documents.filter(|it| asset_list::is_asset(it));
        let in_use = assets.map(|it| it.path().folder());
        let folders: BTreeSet<&str> = in_use.chain(self.made.iter().map(String::as_str)).collect();

        self.all.clear();
        for folder in folders.into_iter().filter(|it| holds(GAME_DATA, it)) {
            let names: Vec<String> = folder.split('/').map(str::to_owned).collect();
            let down_to = |depth: usize| names[..depth].to_vec();
            self.all.extend((2..=names.len()).map(down_to));
        }
    }

    pub fn make(&mut self, view: &mut View<'_>, folder: String) {
        let above = folder
            .match_indices('/')
            .map(|(at, _)| folder[..at].to_owned());
        self.open.extend(above);
        self.made.push(folder);
        self.read(view);
    }

    /// Those that an asset may move to.
    pub fn destinations(&self) -> impl Iterator<Item = String> {
        let paths = self.all.iter().map(|names| names.join("/"));
        paths.filter(|path| library::check_folder(path).is_ok())
    }

    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>, shown: &Shelf) {
        let mut shelves = vec![(Shelf::Usual, 0)];
        shelves.extend(view.tab.file().map(|world| (Shelf::Tileset(world), 0)));
        for names in &self.all {
            let is_in_view = (2..names.len()).all(|it| self.open.contains(&names[..it].join("/")));
            if is_in_view {
                shelves.push((Shelf::Folder(names.join("/")), names.len() - 2));
            }
        }

        widgets::rows(ui, "asset folders", shelves.len(), None, |ui, index| {
            let (shelf, depth) = &shelves[index];
            let row = self.row(ui, shelf, *depth, shelf == shown);
            if row.clicked() {
                self.unfold(shelf, shelf == shown);
                view.change(Change::Paints(PaintChange::Browse(shelf.clone())));
            }
            take_dropped_asset(ui, view, &row, shelf);
        });
    }

    fn has_folders(&self, folder: &str) -> bool {
        let names: Vec<String> = folder.split('/').map(str::to_owned).collect();
        let next = self.all.range(names.clone()..).nth(1);
        next.is_some_and(|next| next.starts_with(&names))
    }

    /// A click opens a folder, and a second one closes it.
    fn unfold(&mut self, shelf: &Shelf, is_shown: bool) {
        if let Shelf::Folder(folder) = shelf {
            let was_closed = self.open.insert(folder.clone());
            if is_shown && !was_closed {
                self.open.remove(folder);
            }
        }
    }

    fn row(&self, ui: &mut Ui, shelf: &Shelf, depth: usize, is_shown: bool) -> Response {
        let (path, glyph, open) = match shelf {
            Shelf::Usual => ("All assets", icon::IMAGES, None),
            Shelf::Tileset(_) => ("Tileset", icon::SQUARES_FOUR, None),
            Shelf::Folder(folder) => {
                let open = self.has_folders(folder).then(|| self.open.contains(folder));
                (shortened(folder), icon::FOLDER, open)
            }
        };
        let is_folder = matches!(shelf, Shelf::Folder(_));
        let color = if is_folder {
            tokens(ui).muted
        } else {
            hue::SKY
        };
        let row = Row {
            text: path.rsplit('/').next().unwrap_or(path),
            label: Some(&format!("Assets in {path}")),
            icon: Some((glyph, color)),
            depth: Some(depth),
            open,
            selected: is_shown,
            ..Row::default()
        };
        row.show(ui)
    }
}

fn take_dropped_asset(ui: &Ui, view: &mut View<'_>, row: &Response, shelf: &Shelf) {
    if *shelf != Shelf::Usual {
        outline_if_offered(ui, row);
    }
    let Some(asset) = row.dnd_release_payload::<FileId>() else {
        return;
    };
    match shelf {
        Shelf::Folder(folder) => move_asset(view, *asset, folder.clone()),
        Shelf::Tileset(world) => add_to_tileset(view, *world, *asset),
        Shelf::Usual => {}
    }
}
