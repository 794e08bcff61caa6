//! The toolbar, and the tool that it has chosen.

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::ozone::{KINDS, Kind, placing};
use ozforge_core::space::Bounds;
use ozforge_core::{Document, FileId, ItemId};

use crate::theme::{self, tokens};
use crate::{Command, View, widgets};

const GRID_SIZES: [f32; 7] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const BUTTONS: [(Command, &str, Tool); 5] = [
    (Command::SelectTool, "Select", Tool::Select),
    (Command::BoxTool, "Box", Tool::Place(Kind::Box)),
    (Command::TriggerTool, "Trigger", Tool::Place(Kind::Trigger)),
    (Command::PortalTool, "Portal", Tool::Place(Kind::Portal)),
    (Command::LinkTool, "", Tool::Link),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tool {
    Select,
    Place(Kind),
    /// Drags from one path node to the next.
    Link,
    /// Picks, in the world `within`, where a portal of another world lets the player out.
    Arrival {
        file: FileId,
        portal: ItemId,
        within: FileId,
    },
}

pub(super) struct Tools {
    pub tool: Tool,
    /// The def, world or type that was chosen for what is being placed.
    pub name: Option<String>,
    pub shows_collision: bool,
    /// By the world's own lights.
    pub is_lit: bool,
    pub is_animated: bool,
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
            is_animated: false,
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

    pub fn choose(&mut self, tool: Tool) {
        (self.tool, self.name) = (tool, None);
    }

    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>, file: FileId, document: &Document) {
        if let Some(&(.., tool)) = BUTTONS.iter().find(|(command, ..)| view.fired(*command)) {
            self.choose(tool);
        }
        self.snaps ^= view.fired(Command::Snap);
        self.shows_collision ^= view.fired(Command::ShowCollision);
        self.hides_routes ^= view.fired(Command::ShowRoutes);
        self.is_lit ^= view.fired(Command::WorldLights);
        self.is_animated ^= view.fired(Command::AnimateSurfaces);
        self.grid = (self.grid + usize::from(view.fired(Command::CoarserGrid)))
            .saturating_sub(usize::from(view.fired(Command::FinerGrid)))
            .min(GRID_SIZES.len() - 1);
        widgets::toolbar(ui, |ui| {
            ui.add_space(4.0);
            ui.label(egui::RichText::new(document.title()).font(theme::strong(13.0)));
            let (play, is_playing) = if view.state.playing.is_some() {
                (Command::StopPlaying, true)
            } else {
                (Command::Playtest, false)
            };
            widgets::command_button(ui, view, play, "", is_playing);
            widgets::divider(ui);
            for (command, text, tool) in BUTTONS {
                widgets::command_button(ui, view, command, text, self.tool == tool);
            }
            self.other_kinds(ui, view, file);
            widgets::divider(ui);
            widgets::command_button(ui, view, Command::Snap, "", self.snaps);
            let sizes = GRID_SIZES
                .iter()
                .enumerate()
                .map(|(index, size)| (index, format!("Grid {size}")));
            self.grid =
                widgets::menu_choice(ui, "Grid size", self.grid, sizes, 88.0).unwrap_or(self.grid);
            let views = [
                Command::PerspectiveView,
                Command::TopView,
                Command::FrontView,
                Command::SideView,
                Command::FourViews,
                Command::AnimateSurfaces,
                Command::ShowRoutes,
            ];
            egui::Popup::menu(&widgets::icon_button(
                ui,
                icon::VIDEO_CAMERA,
                "Choose a view",
                false,
            ))
            .show(|ui| widgets::command_items(ui, view, &views));
            widgets::command_button(ui, view, Command::ShowCollision, "", self.shows_collision);
            widgets::command_button(ui, view, Command::WorldLights, "", self.is_lit);
            widgets::divider(ui);
            let selected = view
                .state
                .selected_items(file)
                .last()
                .and_then(|id| document.world()?.entry(id));
            if !self.name_picker(ui, view, file, document) {
                if selected.is_some_and(|entry| entry.item.kind() == Some(Kind::Portal)) {
                    widgets::command_button(ui, view, Command::PickArrival, "", false);
                }
                if selected.is_some_and(|entry| entry.item.model_key().is_some()) {
                    widgets::command_button(ui, view, Command::FitCollision, "", false);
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
        });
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
        match KINDS
            .iter()
            .find(|kind| Some(kind.label) == picked.as_deref())
            .map(|schema| schema.kind)
        {
            // These have no place to be put.
            Some(kind @ (Kind::LevelInfo | Kind::Weather)) => self.place(
                view,
                file,
                kind,
                Bounds::between(glam::Vec3::ZERO, glam::Vec3::ZERO),
            ),
            Some(kind) => self.choose(Tool::Place(kind)),
            None => {}
        }
    }

    /// Returns whether the tool has a name to choose.
    fn name_picker(
        &mut self,
        ui: &mut Ui,
        view: &View<'_>,
        file: FileId,
        document: &Document,
    ) -> bool {
        let Tool::Place(kind) = self.tool else {
            return false;
        };
        let Some((_, name_kind)) = placing::name_key(kind) else {
            return false;
        };
        let name = self
            .name
            .clone()
            .or_else(|| placing::likely_name(view.files, file, kind))
            .unwrap_or_default();
        let width = ui.available_width().clamp(60.0, 200.0);
        let button = widgets::picker_button(ui, "Name to place", &name, tokens(ui).text, width);
        let names = || {
            view.files
                .index()
                .names(name_kind, Some(document))
                .into_iter()
        };
        let options = || names().map(|name| (name, String::new())).collect();
        self.name = widgets::pick_from(&button, &name, true, options).or(self.name.take());
        true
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
