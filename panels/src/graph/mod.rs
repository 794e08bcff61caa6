//! The campaign as a graph: missions within sectors, joined by `next` and by the worlds' portals.

pub(crate) mod camera;
pub(crate) mod canvas;
mod cards;
mod gestures;
mod items;
mod layout;
mod legend;
mod model;
mod pacing;
mod thumbnail;
mod worlds;

use egui::{Key, PointerButton, Rect, Response, Sense, Ui, Vec2};
use ozforge_core::{FileId, Target};

use crate::theme::tokens;
use crate::{Command, View, kind_icons, widgets};
use canvas::Canvas;
use gestures::{Drag, DragKind};
use model::Model;

/// How far the legend reaches past the margin that a fitted graph has.
const LEGEND_OVERLAP: f32 = 10.0;

#[derive(Default)]
pub struct Graph {
    model: Model,
    /// The revision that the model was read from.
    built: Option<u64>,
    camera: camera::Camera,
    thumbnails: thumbnail::Thumbnails,
    /// In lower case.
    query: String,
    drag: Option<Drag>,
    /// The opening that the camera last followed.
    opening: u64,
    wants_framing: bool,
    hides_pacing: bool,
}

impl Graph {
    pub fn run(&mut self, command: Command) {
        if command == Command::Frame {
            self.wants_framing = true;
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let revision = view.files.revision();
        if self.built != Some(revision) {
            self.built = Some(revision);
            self.model = Model::of(view.files);
            self.drag = None;
        }

        let is_search_entered = self.toolbar(ui, view);
        let Some(bounds) = self.model.layout.bounds else {
            return worlds::show(ui, view);
        };
        let mut rect = ui.available_rect_before_wrap();
        if self.shows_pacing(view) {
            rect.max.y -= pacing::HEIGHT.min(rect.height());
            pacing::show(ui, view, ui.max_rect().with_min_y(rect.bottom()));
        }
        let background = background(ui, view, rect);

        let starts_marquee = ui.input(|input| input.modifiers.shift)
            && background.drag_started_by(PointerButton::Primary);
        let pan = if starts_marquee || self.drag.is_some() {
            Vec2::ZERO
        } else {
            background.drag_delta()
        };
        let above_legend = rect.with_max_y(rect.bottom() - LEGEND_OVERLAP);
        let to_screen = self.camera.steer(ui, above_legend, bounds, pan);
        let canvas = Canvas { ui, to_screen };
        self.aim(&canvas, view, rect, is_search_entered);

        if starts_marquee {
            self.watch_for_drag(&canvas, &background, DragKind::Marquee);
        } else if background.clicked() {
            view.select([]);
        }
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.drag = None;
        }

        let pointer = to_screen.inverse() * ui.pointer_latest_pos().unwrap_or(rect.center());
        self.sectors(&canvas, view, pointer);
        self.wires(&canvas, view, pointer);
        self.missions(&canvas, view, pointer);
        self.drag_feedback(&canvas, pointer);
        legend::paint(ui, rect);

        if let Some(drag) = self.drag
            && !ui.input(|input| input.pointer.primary_down())
        {
            self.drag = None;
            self.model.finish_drag(view, drag, pointer);
        }
    }

    /// Returns whether the search was entered.
    fn toolbar(&mut self, ui: &mut Ui, view: &mut View<'_>) -> bool {
        let mut is_entered = false;
        widgets::toolbar(ui, |bar| {
            bar.group(|ui| {
                widgets::command_button(ui, view, Command::NewDef, "New", false);
                widgets::command_button(ui, view, Command::InsertMission, "Insert mission", false);
            });
            bar.section(|ui| {
                let campaign = &self.model.campaign;
                for file in [campaign.game, campaign.campaign].into_iter().flatten() {
                    def_button(ui, view, file);
                }
            });
            bar.section(|ui| {
                widgets::command_button(ui, view, Command::Frame, "", false);
                self.pacing_button(ui, view);
                let search = widgets::search_box(ui, &mut self.query, "Search missions", 170.0);
                self.query.make_ascii_lowercase();
                is_entered = search.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            });
        });
        is_entered
    }

    fn shows_pacing(&self, view: &View<'_>) -> bool {
        let mut proofs = view.state.proofs.missions.iter();
        !self.hides_pacing && proofs.any(|it| it.proof.mission.is_some())
    }

    /// The chart needs a proof, so the button asks for one if there is none.
    fn pacing_button(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let is_shown = self.shows_pacing(view);
        let glyph = egui_phosphor::regular::CHART_BAR;
        if widgets::icon_button(ui, glyph, "Pacing chart", is_shown).clicked() {
            self.hides_pacing = is_shown;
            if !is_shown && !self.shows_pacing(view) {
                view.run(Command::Prove);
            }
        }
    }

    fn matches_search(&self, mission: usize) -> bool {
        let name = &self.model.campaign.missions[mission].name;
        self.query.is_empty() || name.to_ascii_lowercase().contains(&self.query)
    }

    /// Frames the search's matches, the selection when asked, or what was opened out of view.
    fn aim(
        &mut self,
        canvas: &Canvas<'_>,
        view: &mut View<'_>,
        rect: Rect,
        is_search_entered: bool,
    ) {
        let wants_framing = std::mem::take(&mut self.wants_framing);
        let is_opened = self.opening != view.tab_state().opening;
        self.opening = view.tab_state().opening;
        if !(is_search_entered || is_opened || wants_framing) {
            return;
        }

        let model = &self.model;
        let is_wanted = |&index: &usize| {
            if is_search_entered {
                self.matches_search(index)
            } else {
                model.is_selected(view, index)
            }
        };
        let wanted: Vec<usize> = (0..model.nodes.len()).filter(is_wanted).collect();

        let wanted_rects = wanted.iter().map(|&index| model.layout.nodes[index]);
        let content = match wanted_rects.reduce(Rect::union) {
            Some(nodes) if !is_opened || !canvas.shows(nodes) => Some(nodes),
            _ if wants_framing => model.layout.bounds,
            _ => None,
        };
        if let Some(content) = content {
            self.camera.frame(content, rect.size());
            canvas.ui.request_repaint();
        }

        if is_search_entered {
            let missions = &model.campaign.missions;
            let files = wanted.into_iter().filter_map(|index| missions[index].file);
            view.select(files.map(Target::file));
        }
    }

    /// Begins a drag of this kind if one starts on `response` in this frame.
    fn watch_for_drag(&mut self, canvas: &Canvas<'_>, response: &Response, kind: DragKind) {
        if response.drag_started_by(PointerButton::Primary)
            && let Some(origin) = canvas.ui.input(|input| input.pointer.press_origin())
        {
            let from = canvas.to_screen.inverse() * origin;
            self.drag = Some(Drag { kind, from });
        }
    }
}

/// Fills `rect`, and clips `ui` to it.
fn background(ui: &mut Ui, view: &mut View<'_>, rect: Rect) -> Response {
    let response = ui.allocate_rect(rect, Sense::click_and_drag());
    widgets::name(&response, "Campaign graph");
    widgets::take_keyboard_on_press(&response);
    response.context_menu(|ui| {
        let commands = [Command::NewDef, Command::InsertMission, Command::Frame];
        widgets::command_items(ui, view, &commands);
    });

    ui.set_clip_rect(rect.intersect(ui.clip_rect()));
    ui.painter().rect_filled(rect, 0, tokens(ui).sunken);
    response
}

fn def_button(ui: &mut Ui, view: &mut View<'_>, file: FileId) {
    let Some(document) = view.files.get(file) else {
        return;
    };
    let target = Target::file(file);
    let (glyph, _) = kind_icons::of_file(document);
    let is_selected = view.selection().contains(&target);
    if widgets::toggle_button(ui, glyph, document.title(), is_selected).clicked() {
        view.select([target]);
    }
}
