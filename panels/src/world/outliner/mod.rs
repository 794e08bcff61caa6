//! Every item of the world, as a searchable tree of groups and headings.

mod row;
mod tree;
mod wording;

use std::collections::HashSet;

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::ozone::grouping::Unit;
use ozforge_core::ozone::{Snapshot, World};
use ozforge_core::{Document, FileId, Files, ItemId, Target};

use super::hiding;
use crate::{View, widgets};
use tree::{Node, Subject, Tree};
use wording::Wording;

#[derive(Default)]
pub struct Outliner {
    query: String,
    tree: Tree,
    wording: Wording,
    /// The revisions that those two were made from.
    world_revision: Option<u64>,
    project_revision: u64,
    lines: Snapshot,
    /// For each node, what a search looks in. It is empty until there is one.
    searched: Vec<String>,
    /// The keys of the groups and headings that are shut.
    folded: HashSet<u64>,
    /// The tree's nodes that have a row. `None` when they must be listed again.
    shown: Option<Vec<usize>>,
    /// The selection that the list last scrolled to.
    revealed: Option<Target>,
}

/// The world that is listed.
#[derive(Clone, Copy)]
struct Listed<'a> {
    file: FileId,
    document: &'a Document,
    world: &'a World,
    selected: &'a HashSet<ItemId>,
    shown: &'a [usize],
}

impl Outliner {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some((file, document, world)) = view
            .document()
            .and_then(|(file, document)| Some((file, document, document.world()?)))
        else {
            return widgets::empty_state(
                ui,
                icon::LIST_BULLETS,
                "No world",
                "Open one from the project.",
            );
        };
        self.update(view.files, document, world);
        widgets::strip(ui, |ui| self.toolbar(ui, view, document, world));

        let revealed = self.newly_selected(view, file, world);
        let shown = self.shown.take().unwrap_or_else(|| self.list(world));
        let reveal = revealed.and_then(|node| shown.binary_search(&node).ok());
        if shown.is_empty() && !self.query.is_empty() {
            widgets::empty_state(
                ui,
                icon::MAGNIFYING_GLASS,
                "Nothing found",
                "Try a name, a kind or a texture.",
            );
        }

        let listed = Listed {
            file,
            document,
            world,
            selected: &view.selected_items(file).collect(),
            shown: &shown,
        };
        let folded_count = self.folded.len();
        let area = ui.available_rect_before_wrap();
        widgets::rows(ui, "items", shown.len(), reveal, |ui, index| {
            // A row's buttons come and go, which must not change the ids of the rows below it.
            ui.push_id(index, |ui| self.row(ui, view, listed, shown[index]));
        });
        row::take_drop_outside(ui, view, listed, area);
        if self.folded.len() == folded_count {
            self.shown = Some(shown);
        } else {
            ui.request_repaint();
        }
    }

    /// An edit of another file can change only the tiles' names, and a large world's tree is costly.
    fn update(&mut self, files: &Files, document: &Document, world: &World) {
        let is_world_changed = self.world_revision != Some(document.revision());
        if is_world_changed {
            self.world_revision = Some(document.revision());
            let changes = world.changes_since(&self.lines);
            if self.tree.follow(world, document.bytes(), &changes) {
                self.shown = None;
            }
            self.wording.find_floors(&changes);
            self.lines = world.snapshot();
        }
        if is_world_changed || self.project_revision != files.revision() {
            self.project_revision = files.revision();
            self.wording.name_tiles(files, document);
            self.searched.clear();
            if !self.query.is_empty() {
                self.shown = None;
            }
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, view: &mut View<'_>, document: &Document, world: &World) {
        hiding::menu(ui, view, world);
        let is_branch = |node: &&Node| !matches!(node.subject, Subject::Unit(Unit::Item(_)));
        let branches = self
            .tree
            .nodes
            .iter()
            .filter(is_branch)
            .map(|node| node.key);
        if !self.tree.headings.is_empty() || !world.groups().is_empty() {
            let (glyph, label) = if self.folded.is_empty() {
                (icon::ARROWS_IN_LINE_VERTICAL, "Fold all")
            } else {
                (icon::ARROWS_OUT_LINE_VERTICAL, "Unfold all")
            };
            if widgets::icon_button(ui, glyph, label, false).clicked() {
                self.folded = if self.folded.is_empty() {
                    branches.collect()
                } else {
                    HashSet::new()
                };
                self.shown = None;
            }
        }

        let width = ui.available_size_before_wrap().x;
        // The list may be of a world that is behind another tab, so the hint names it.
        let hint = format!("Search {}", document.title());
        let search = widgets::search_box(ui, &mut self.query, &hint, width);
        ui.accesskit_node_builder(search.id, |node| node.set_label("Search items"));
        if search.changed() {
            self.shown = None;
        }
    }

    /// The node of what has just been selected. What is round it is unfolded.
    fn newly_selected(&mut self, view: &View<'_>, file: FileId, world: &World) -> Option<usize> {
        let current = view.selection().last().copied();
        if self.revealed == current {
            return None;
        }
        self.revealed = current;

        let place = world.place_of(current?.item?)?;
        let ids: Vec<ItemId> = view.selected_items(file).collect();
        let is_it = |unit: &Unit| match *unit {
            Unit::Item(own) => own == place,
            Unit::Group(group) => world.groups()[group].places.contains(&place),
        };
        let unit = world.units(&ids).into_iter().find(is_it)?;
        let node = self
            .tree
            .nodes
            .iter()
            .position(|node| node.subject == Subject::Unit(unit))?;
        // A click on a folded heading selects its items, and it stays folded.
        let is_all_selected =
            |outer: &Node| outer.places.len() > 1 && outer.places.len() == ids.len();
        for outer in self.tree.around(node).map(|it| &self.tree.nodes[it]) {
            if !is_all_selected(outer) && self.folded.remove(&outer.key) {
                self.shown = None;
            }
        }
        Some(node)
    }

    fn list(&mut self, world: &World) -> Vec<usize> {
        if self.query.is_empty() {
            return self.tree.unfolded(&self.folded);
        }
        if self.searched.is_empty() {
            let nodes = self.tree.nodes.iter();
            self.searched = nodes
                .map(|node| self.words_of(world, node).to_lowercase())
                .collect();
        }
        let needle = self.query.to_lowercase();
        self.tree
            .found(|node| self.searched[node].contains(&needle))
    }

    fn words_of(&self, world: &World, node: &Node) -> String {
        match node.subject {
            Subject::Heading(index) => self.tree.headings[index].title.clone(),
            Subject::Unit(Unit::Group(group)) => world.groups()[group].opening.name().into_owned(),
            Subject::Unit(Unit::Item(place)) => {
                let item = &world.entries()[place].item;
                let (text, detail) = self.wording.of_item(item);
                let line = String::from_utf8_lossy(item.line());
                format!("{} {text} {detail} {line}", item.title())
            }
        }
    }
}
