//! The toolbar, and the tool that it has chosen.

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::ozone::{KINDS, Kind, placing};
use ozforge_core::space::Bounds;
use ozforge_core::{Document, FileId, Target};

use crate::state::{Change, DocumentTab};
use crate::theme::tokens;
use crate::{Command, View, widgets};

/// In a narrower pane the tools show only their icons.
const MIN_WIDTH_FOR_NAMES: f32 = 700.0;
const GRID_SIZES: [f32; 7] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const BUTTONS: [(Command, &str, Tool); 5] = [
    (Command::SelectTool, "Select", Tool::Select),
    (Command::BoxTool, "Box", Tool::Place(Kind::Box)),
    (Command::TriggerTool, "Trigger", Tool::Place(Kind::Trigger)),
    (Command::PortalTool, "Portal", Tool::Place(Kind::Portal)),
    (Command::LinkTool, "", Tool::Link),
];

const VIEWS: [Command; 6] = [
    Command::PerspectiveView,
    Command::TopView,
    Command::FrontView,
    Command::SideView,
    Command::FourViews,
    Command::ShowRoutes,
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tool {
    Select,
    Place(Kind),
    /// Drags from one path node to the next.
    Link,
    /// Picks, in the world `within`, where a portal of another world lets the player out.
    Arrival {
        portal: Target,
        within: FileId,
    },
}

pub struct Tools {
    pub(super) tool: Tool,
    /// The def, world or type that was chosen for what is being placed.
    pub name: Option<String>,
    pub shows_collision: bool,
    /// By the world's own lights, while editing.
    pub is_lit: bool,
    /// A play has a switch of its own, since it starts as the game looks.
    pub is_play_lit: bool,
    pub is_graded: bool,
    pub is_animated: bool,
    /// Volumes, outlines, icons and routes.
    pub shows_marks_in_play: bool,
    pub hides_routes: bool,
    snaps: bool,
    /// An index into [`GRID_SIZES`].
    grid: usize,
}

impl Default for Tools {
    fn default() -> Self {
        Self {
            tool: Tool::Select,
            name: None,
            shows_collision: false,
            is_lit: false,
            is_play_lit: true,
            is_graded: true,
            is_animated: false,
            shows_marks_in_play: false,
            hides_routes: false,
            snaps: true,
            grid: 3,
        }
    }
}

impl Tools {
    pub fn grid(&self) -> f32 {
        GRID_SIZES[self.grid]
    }

    /// 0 with snapping off.
    pub fn snap(&self) -> f32 {
        if self.snaps { self.grid() } else { 0.0 }
    }

    pub(super) fn choose(&mut self, tool: Tool) {
        self.tool = tool;
        self.name = None;
    }

    /// Stops picking an arrival, and goes back to the portal's own world.
    pub(super) fn end_arrival(&mut self, view: &mut View<'_>, portal: Target) {
        self.choose(Tool::Select);
        view.change(Change::Focus(DocumentTab::World(portal.file)));
    }

    /// Whether Esc has a tool or a held asset to put down, before it deselects.
    pub fn is_in_use(&self, view: &View<'_>) -> bool {
        self.tool != Tool::Select || view.state.held_asset.is_some()
    }

    /// Whether lines of this kind stand somewhere in the world.
    pub fn has_place(kind: Kind) -> bool {
        !matches!(kind, Kind::LevelInfo | Kind::Weather)
    }

    pub fn run(&mut self, command: Command, view: &mut View<'_>) {
        if let Some(&(.., tool)) = BUTTONS.iter().find(|(own, ..)| *own == command) {
            return self.choose(tool);
        }
        match command {
            Command::Snap => self.snaps = !self.snaps,
            Command::ShowCollision => self.shows_collision = !self.shows_collision,
            Command::ShowRoutes => self.hides_routes = !self.hides_routes,
            Command::WorldLights if view.state.is_first_person() => {
                self.is_play_lit = !self.is_play_lit
            }
            Command::GradeColours => self.is_graded = !self.is_graded,
            Command::MarksInPlay => self.shows_marks_in_play = !self.shows_marks_in_play,
            Command::WorldLights => self.is_lit = !self.is_lit,
            Command::AnimateSurfaces => self.is_animated = !self.is_animated,
            Command::CoarserGrid => self.grid = (self.grid + 1).min(GRID_SIZES.len() - 1),
            Command::FinerGrid => self.grid = self.grid.saturating_sub(1),
            Command::Deselect => {
                view.change(Change::HoldAsset(None));
                match self.tool {
                    Tool::Arrival { portal, .. } => self.end_arrival(view, portal),
                    _ => self.choose(Tool::Select),
                }
            }
            _ => {}
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>, file: FileId, document: &Document) {
        let is_narrow = ui.available_width() < MIN_WIDTH_FOR_NAMES;
        widgets::toolbar(ui, |bar| {
            bar.group(|ui| {
                let is_playing = view.state.playing.is_some();
                let command = if is_playing {
                    Command::StopPlaying
                } else {
                    Command::Playtest
                };
                widgets::command_button(ui, view, command, "", is_playing);
            });
            // No tool works in a play.
            if view.state.is_first_person() {
                return bar.section(|ui| self.play_switches(ui, view));
            }
            bar.section(|ui| {
                for (command, text, tool) in BUTTONS {
                    let text = if is_narrow { "" } else { text };
                    widgets::command_button(ui, view, command, text, self.tool == tool);
                }
            });
            bar.group(|ui| self.name_picker(ui, view, file, document));
            bar.group(|ui| self.other_kinds(ui, view, file));
            bar.section(|ui| {
                widgets::command_button(ui, view, Command::Snap, "", self.snaps);
                self.grid_menu(ui);
            });
            bar.group(|ui| {
                let button = widgets::icon_button(ui, icon::VIDEO_CAMERA, "Choose a view", false);
                egui::Popup::menu(&button).show(|ui| widgets::command_items(ui, view, &VIEWS));
                widgets::command_button(ui, view, Command::ShowCollision, "", self.shows_collision);
                widgets::command_button(ui, view, Command::WorldLights, "", self.is_lit);
                if self.is_lit {
                    widgets::command_button(ui, view, Command::GradeColours, "", self.is_graded);
                }
                let text = if is_narrow { "" } else { "Animate" };
                widgets::command_button(ui, view, Command::AnimateSurfaces, text, self.is_animated);
            });
            bar.section(|ui| selection_buttons(ui, view, file, document));
        });
    }

    fn play_switches(&self, ui: &mut Ui, view: &mut View<'_>) {
        widgets::command_button(
            ui,
            view,
            Command::WorldLights,
            "Game light",
            self.is_play_lit,
        );
        if self.is_play_lit {
            widgets::command_button(
                ui,
                view,
                Command::GradeColours,
                "Colour grade",
                self.is_graded,
            );
        }
        let shows_marks = self.shows_marks_in_play;
        widgets::command_button(ui, view, Command::MarksInPlay, "Editor marks", shows_marks);
    }

    fn grid_menu(&mut self, ui: &mut Ui) {
        let sizes = GRID_SIZES.iter().enumerate();
        let choices = sizes.map(|(index, size)| (index, format!("Grid {size}")));
        if let Some(grid) = widgets::menu_choice(ui, "Grid size", self.grid, choices, 88.0) {
            self.grid = grid;
        }
    }

    fn other_kinds(&mut self, ui: &mut Ui, view: &mut View<'_>, file: FileId) {
        let is_other = matches!(self.tool, Tool::Place(_))
            && BUTTONS.iter().all(|&(.., tool)| tool != self.tool);
        let button = widgets::toggle_button(ui, icon::PLUS, "Add", is_other);
        let options = || {
            KINDS
                .iter()
                .map(|kind| (kind.label.to_owned(), kind.keyword.to_owned()))
                .collect()
        };
        let picked = widgets::pick_from(&button, "", false, options);
        let Some(schema) = KINDS.iter().find(|it| Some(it.label) == picked.as_deref()) else {
            return;
        };

        if Self::has_place(schema.kind) {
            self.choose(Tool::Place(schema.kind));
        } else {
            let origin = Bounds::between(glam::Vec3::ZERO, glam::Vec3::ZERO);
            self.place(view, file, schema.kind, origin);
        }
    }

    fn name_picker(&mut self, ui: &mut Ui, view: &View<'_>, file: FileId, document: &Document) {
        let Tool::Place(kind) = self.tool else {
            return;
        };
        let Some((_, name_kind)) = placing::name_key(kind) else {
            return;
        };
        let name = self
            .name
            .clone()
            .or_else(|| placing::likely_name(view.files, file, kind))
            .unwrap_or_default();
        let button = widgets::picker_button(ui, "Name to place", &name, tokens(ui).text, 150.0);
        let options = || {
            let names = view.files.index().names(name_kind, Some(document));
            names
                .into_iter()
                .map(|name| (name, String::new()))
                .collect()
        };
        if let Some(picked) = widgets::pick_from(&button, &name, true, options) {
            self.name = Some(picked);
        }
    }

    /// Adds an item, and a def for a trigger that has none yet.
    pub fn place(&mut self, view: &mut View<'_>, file: FileId, kind: Kind, place: Bounds) {
        let name = self.name.take();
        view.edit(format!("Add {}", kind.schema().keyword), move |edit| {
            placing::place(edit, file, kind, name.as_deref(), place)
        });
        self.choose(Tool::Select);
    }
}

fn selection_buttons(ui: &mut Ui, view: &mut View<'_>, file: FileId, document: &Document) {
    let selected = view.selected_items(file).last();
    if let Some(entry) = selected.and_then(|id| document.world()?.entry(id)) {
        if entry.item.kind() == Some(Kind::Portal) {
            widgets::command_button(ui, view, Command::PickArrival, "", false);
        }
        if entry.item.model_key().is_some() {
            widgets::command_button(ui, view, Command::FitCollision, "", false);
        }
    }
    for command in [
        Command::Frame,
        Command::TurnQuarter,
        Command::Duplicate,
        Command::Delete,
    ] {
        widgets::command_button(ui, view, command, "", false);
    }
}
