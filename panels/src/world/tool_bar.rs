//! The strip above a world's viewport, and the rail of tools beside it.

use egui::{Align, Layout, Rect, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::ozone::{KINDS, Kind, placing};
use ozforge_core::space::Bounds;
use ozforge_core::{Document, FileId};

use super::arranging;
use super::building::Shape;
use super::tools::{GRID_SIZES, RAIL, Tool, Tools};
use crate::theme::{self, ROW_HEIGHT, tokens};
use crate::{Command, View, widgets};

/// In a narrower pane some switches show only their icons.
const MIN_WIDTH_FOR_NAMES: f32 = 820.0;
const RAIL_MARGIN: f32 = 4.0;
const RAIL_BUTTON: egui::Vec2 = vec2(ROW_HEIGHT + 2.0, ROW_HEIGHT + 2.0);
const RAIL_GROUP_GAP: f32 = 7.0;

const VIEWS: [Command; 6] = [
    Command::PerspectiveView,
    Command::TopView,
    Command::FrontView,
    Command::SideView,
    Command::FourViews,
    Command::ShowRoutes,
];

impl Tools {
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
            bar.group(|ui| self.other_kinds(ui, view, file));
            bar.section(|ui| self.options(ui, view, file, document));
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
                if view.state.proofs.of_world(file).is_some() {
                    widgets::command_button(ui, view, Command::ShowRoutes, "", !self.hides_routes);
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
        let is_other = RAIL
            .into_iter()
            .flatten()
            .all(|&(.., tool)| tool != self.tool);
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
            self.choose(Tool::for_kind(schema.kind));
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
            let new = (kind == Kind::Trigger).then(|| super::new_trigger::CHOICE.to_owned());
            new.into_iter()
                .chain(names)
                .map(|name| (name, String::new()))
                .collect()
        };
        if let Some(picked) = widgets::pick_from(&button, &name, true, options) {
            self.name = Some(picked);
        }
    }

    /// Takes its room from the left of `area`, in as many columns as the height needs, and returns the rest.
    pub(super) fn rail(&self, ui: &mut Ui, view: &mut View<'_>, area: Rect) -> Rect {
        let mut buttons = Vec::new();
        let mut at = area.min + vec2(RAIL_MARGIN, RAIL_MARGIN);
        for group in RAIL {
            for &(command, _, tool) in group {
                if at.y + RAIL_BUTTON.y > area.bottom() && !buttons.is_empty() {
                    at = egui::pos2(at.x + RAIL_BUTTON.x + 2.0, area.top() + RAIL_MARGIN);
                }
                buttons.push((Rect::from_min_size(at, RAIL_BUTTON), command, tool));
                at.y += RAIL_BUTTON.y;
            }
            at.y += RAIL_GROUP_GAP;
        }

        for (rect, command, tool) in buttons {
            let layout = Layout::top_down(Align::Min);
            let mut ui = ui.new_child(
                UiBuilder::new()
                    .id_salt(command)
                    .max_rect(rect)
                    .layout(layout),
            );
            let is_in_hand = self.tool == tool && view.state.held_asset.is_none();
            widgets::command_button(&mut ui, view, command, "", is_in_hand);
        }
        area.with_min_x(at.x + RAIL_BUTTON.x + RAIL_MARGIN)
    }

    /// The name of the tool in hand, and what can be set for it.
    fn options(&mut self, ui: &mut Ui, view: &mut View<'_>, file: FileId, document: &Document) {
        let on_the_rail = RAIL
            .into_iter()
            .flatten()
            .find(|(.., tool)| *tool == self.tool);
        let name = match self.tool {
            Tool::Place(kind) | Tool::Build(Shape::Brush(kind)) => kind.schema().label,
            Tool::Arrival { .. } => "Arrival",
            _ => on_the_rail.map_or("", |(_, name, _)| name),
        };
        let title = ui.label(egui::RichText::new(name).font(theme::strong(13.0)));
        widgets::name(&title, format!("Tool: {name}"));
        ui.add_space(4.0);

        match self.tool {
            Tool::Place(_) => self.name_picker(ui, view, file, document),
            Tool::Build(shape) => self.building.ui(ui, view, document, shape),
            Tool::Terrain => self.terrain.ui(ui, view, document),
            Tool::Scatter => self.scatter.ui(ui, view, file),
            Tool::Array => self.array.ui(ui),
            Tool::Select | Tool::Push | Tool::Link | Tool::Recipe(_) | Tool::Arrival { .. } => {}
        }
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
            widgets::command_button(ui, view, Command::ShapeCollision, "", false);
        }
    }
    arranging::menu(ui, view);
    for command in [
        Command::Frame,
        Command::TurnQuarter,
        Command::Duplicate,
        Command::Delete,
    ] {
        widgets::command_button(ui, view, command, "", false);
    }
}
