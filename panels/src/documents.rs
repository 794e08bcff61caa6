//! What each kind of document tab shows, and how it takes a command.

use std::collections::BTreeMap;

use egui::{Color32, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::Files;
use ozforge_core::campaign::table::Subject;
use ozforge_viewport::Camera;
use serde::{Deserialize, Serialize};

use crate::graph::Graph;
use crate::monster::{ArenaPanel, Bestiary, MonsterViewport};
use crate::source::Source;
use crate::state::{Change, DocumentTab, GameCamera, Workspace};
use crate::table::TablePanel;
use crate::theme::hue;
use crate::world::{Cameras, Tools, WorldViewport};
use crate::{Command, Guarded, View, kind_icons, widgets};

/// The views of the open tabs.
#[derive(Default)]
pub struct Documents {
    views: BTreeMap<DocumentTab, DocumentView>,
    /// One tool and one grid serve every world, as picking a portal's arrival spans two.
    world_tools: Tools,
}

enum DocumentView {
    Graph(Box<Guarded<Graph>>),
    World(Box<Guarded<WorldViewport>>),
    Monster(Box<Guarded<MonsterViewport>>),
    Arena(Box<Guarded<ArenaPanel>>),
    Source(Box<Guarded<Source>>),
    Table(Subject, Box<Guarded<TablePanel>>),
    Bestiary(Box<Guarded<Bestiary>>),
    Empty(Workspace),
}

/// Where a tab looks from, as it is kept between runs.
#[derive(Serialize, Deserialize)]
pub enum Viewpoint {
    World(Box<Cameras>),
    Monster(Camera),
}

impl DocumentView {
    fn new(tab: DocumentTab) -> Self {
        match tab {
            DocumentTab::Graph => Self::Graph(Box::default()),
            DocumentTab::World(_) => Self::World(Box::default()),
            DocumentTab::Monster(_) => Self::Monster(Box::default()),
            DocumentTab::Arena(_) => Self::Arena(Box::default()),
            DocumentTab::Source(_) => Self::Source(Box::default()),
            DocumentTab::Table(subject) => Self::Table(subject, Box::default()),
            DocumentTab::Bestiary => Self::Bestiary(Box::default()),
            DocumentTab::Empty(workspace) => Self::Empty(workspace),
        }
    }
}

fn view_of(views: &mut BTreeMap<DocumentTab, DocumentView>, tab: DocumentTab) -> &mut DocumentView {
    views.entry(tab).or_insert_with(|| DocumentView::new(tab))
}

impl Documents {
    /// Shows the tab that `view` is about.
    pub fn show(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let tools = &mut self.world_tools;
        match view_of(&mut self.views, view.tab) {
            DocumentView::Graph(graph) => graph.show(ui, |graph, ui| graph.ui(ui, view)),
            DocumentView::World(world) => world.show(ui, |world, ui| world.ui(ui, view, tools)),
            DocumentView::Monster(monster) => monster.show(ui, |monster, ui| monster.ui(ui, view)),
            DocumentView::Arena(arena) => arena.show(ui, |arena, ui| arena.ui(ui, view)),
            DocumentView::Source(source) => source.show(ui, |source, ui| source.tab_ui(ui, view)),
            DocumentView::Table(subject, table) => {
                table.show(ui, |table, ui| table.ui(ui, view, *subject))
            }
            DocumentView::Bestiary(bestiary) => {
                bestiary.show(ui, |bestiary, ui| bestiary.ui(ui, view))
            }
            DocumentView::Empty(workspace) => offer_first_document(ui, view, *workspace),
        }
    }

    /// Gives a command to the tab that `view` is about, whether or not that is on screen.
    pub(crate) fn run(&mut self, ctx: &egui::Context, command: Command, view: &mut View<'_>) {
        let tools = &mut self.world_tools;
        let takes_escape = matches!(view.tab, DocumentTab::World(_)) && tools.is_in_use(view);
        if command == Command::Deselect && !takes_escape {
            view.change(Change::Select(Vec::new()));
        }

        match view_of(&mut self.views, view.tab) {
            DocumentView::Graph(graph) => graph.panel.run(command),
            DocumentView::World(world) => world.panel.run(ctx, command, view, tools),
            DocumentView::Monster(monster) => monster.panel.run(command),
            DocumentView::Source(source) => source.panel.run(command),
            DocumentView::Arena(arena) => arena.panel.run(command),
            DocumentView::Table(..) | DocumentView::Bestiary(_) | DocumentView::Empty(_) => {}
        }
    }

    /// `None` for a command that is no switch.
    pub fn is_on(&self, command: Command) -> Option<bool> {
        self.world_tools.is_on(command)
    }

    pub(crate) fn paste_in_world(&mut self, text: String, view: &mut View<'_>) {
        if let DocumentView::World(world) = view_of(&mut self.views, view.tab) {
            world.panel.paste(text, view, &self.world_tools);
        }
    }

    /// Frees the views of tabs that have been closed.
    pub fn keep_only(&mut self, tabs: &[DocumentTab]) {
        self.views.retain(|tab, _| tabs.contains(tab));
    }

    pub fn viewpoint(&self, tab: DocumentTab) -> Option<Viewpoint> {
        match self.views.get(&tab)? {
            DocumentView::World(world) => {
                Some(Viewpoint::World(Box::new(world.panel.cameras.clone())))
            }
            DocumentView::Monster(monster) => monster.panel.camera.map(Viewpoint::Monster),
            _ => None,
        }
    }

    /// `None` unless the tab is a world's, in perspective.
    pub fn game_camera(&self, tab: DocumentTab) -> Option<GameCamera> {
        let DocumentView::World(world) = self.views.get(&tab)? else {
            return None;
        };
        world.panel.cameras.game_camera()
    }

    pub fn restore(&mut self, tab: DocumentTab, viewpoint: Viewpoint) {
        match (view_of(&mut self.views, tab), viewpoint) {
            (DocumentView::World(world), Viewpoint::World(cameras)) => {
                world.panel.cameras = *cameras;
            }
            (DocumentView::Monster(monster), Viewpoint::Monster(camera)) => {
                monster.panel.camera = Some(camera);
            }
            _ => {}
        }
    }
}

fn offer_first_document(ui: &mut Ui, view: &mut View<'_>, workspace: Workspace) {
    let (command, advice) = match workspace {
        Workspace::Monster => (Command::NewMonster, "Start one from a template."),
        Workspace::World | Workspace::Campaign => (Command::NewDef, "This project has none yet."),
    };
    let title = view.tab.title(view.files);
    widgets::empty_state(ui, view.tab.icon(view.files).0, &title, advice);

    let button = ui.vertical_centered(|ui| widgets::primary_button(ui, command.label()));
    if button.inner.clicked() {
        view.run(command);
    }
}

impl DocumentTab {
    pub fn title(self, files: &Files) -> String {
        let document = self.file().and_then(|file| files.get(file));
        let name = match document {
            // Variants of a monster often share their display name.
            Some(document) if document.monster().is_some() => document.path().stem(),
            Some(document) => document.title(),
            None => "",
        };
        match self {
            Self::Graph => "Campaign".to_owned(),
            Self::World(_) | Self::Monster(_) => name.to_owned(),
            Self::Arena(_) => format!("{name} arena"),
            Self::Source(_) => format!("{name} source"),
            Self::Table(subject) => subject.title(),
            Self::Bestiary => "Bestiary".to_owned(),
            Self::Empty(Workspace::Monster) => "No monster".to_owned(),
            Self::Empty(Workspace::World | Workspace::Campaign) => "No world".to_owned(),
        }
    }

    pub fn icon(self, files: &Files) -> (&'static str, Color32) {
        let document = self.file().and_then(|file| files.get(file));
        let color = document.map_or(hue::SKY, |document| kind_icons::of_file(document).1);
        let glyph = match self {
            Self::Graph => icon::GRAPH,
            Self::World(_) | Self::Empty(Workspace::World | Workspace::Campaign) => icon::CUBE,
            Self::Monster(_) | Self::Empty(Workspace::Monster) => icon::SKULL,
            Self::Arena(_) => icon::SWORD,
            Self::Source(_) => icon::CODE,
            Self::Table(_) => icon::TABLE,
            Self::Bestiary => Command::OpenBestiary.icon(),
        };
        (glyph, color)
    }
}
