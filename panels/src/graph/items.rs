//! The sectors, wires and missions as widgets. `pointer` is always in the graph's own space.

use egui::{
    CursorIcon, PointerButton, Pos2, Rect, Sense, StrokeKind, Vec2, WidgetInfo, WidgetType, pos2,
    vec2,
};
use ozforge_core::Target;

use super::Graph;
use super::canvas::{Canvas, WireStyle};
use super::cards::problem_count;
use super::gestures::DragKind;
use super::layout::{self, HEADER_HEIGHT, NEXT_LANE, PORTAL_LANE};
use super::model::Model;
use crate::theme::{hue, tokens};
use crate::{Change, Command, View, widgets};

/// How far a node's pills, port and start marker reach beyond its card.
const NODE_OVERHANG: f32 = 16.0;
/// From a sector's frame to the line that shows where a dragged sector would land.
const DROP_LINE_GAP: f32 = 14.0;

impl Graph {
    fn drag_kind(&self) -> Option<DragKind> {
        self.drag.map(|drag| drag.kind)
    }

    /// Where a node is drawn: with the pointer, if it is being dragged.
    fn node_rect(&self, view: &View<'_>, index: usize, pointer: Pos2) -> Rect {
        let rect = self.model.layout.nodes[index];
        if let Some(drag) = self.drag
            && let DragKind::Node(dragged) = drag.kind
            && (dragged == index || self.model.is_selected(view, index))
        {
            return rect.translate(pointer - drag.from);
        }
        rect
    }

    pub(super) fn sectors(&mut self, canvas: &Canvas<'_>, view: &mut View<'_>, pointer: Pos2) {
        let ui = canvas.ui;
        let drop_target = match self.drag_kind() {
            Some(DragKind::Node(mission)) => self.model.other_sector_at(mission, pointer),
            _ => None,
        };
        for index in 0..self.model.layout.frames.len() {
            let sector = &self.model.campaign.sectors[index];
            let frame = self.model.layout.frames[index];
            if !canvas.shows(frame) {
                continue;
            }

            let header = canvas.to_screen * frame.with_max_y(frame.top() + HEADER_HEIGHT);
            let id = ui.id().with(("sector", index));
            let response = ui.interact(header, id, Sense::click_and_drag());
            widgets::name(&response, format!("Sector {}", sector.name));
            let is_lit = response.hovered() || drop_target == Some(index);
            canvas.sector(view, sector, frame, is_lit);

            let Some(file) = sector.file else { continue };
            if response.clicked() || response.secondary_clicked() {
                view.click_select(ui, Target::file(file));
            }
            response.context_menu(|ui| {
                let commands = [&[Command::InsertMission][..], &Command::ON_NAMES].concat();
                widgets::command_items(ui, view, &commands)
            });
            self.watch_for_drag(canvas, &response, DragKind::Sector(index));
        }
    }

    pub(super) fn wires(&self, canvas: &Canvas<'_>, view: &View<'_>, pointer: Pos2) {
        let tokens = tokens(canvas.ui);
        let rect_of = |index| self.node_rect(view, index, pointer);
        for (index, node) in self.model.nodes.iter().enumerate() {
            let mission = &self.model.campaign.missions[index];
            if let Some(next) = mission.next {
                let is_broken = node.is_in_cycle || !node.portals.contains(&next);
                let color = if is_broken {
                    tokens.error
                } else {
                    tokens.muted
                };
                let points = layout::wire(rect_of(index), rect_of(next), NEXT_LANE);
                canvas.wire(points, color, WireStyle::Solid);
            }
            for &target in &node.portals {
                let color = if mission.next == Some(target) {
                    hue::PURPLE.gamma_multiply(0.75)
                } else {
                    tokens.warning
                };
                let points = layout::wire(rect_of(index), rect_of(target), PORTAL_LANE);
                canvas.wire(points, color, WireStyle::Dashed);
            }
        }
    }

    pub(super) fn missions(&mut self, canvas: &Canvas<'_>, view: &mut View<'_>, pointer: Pos2) {
        let drop_target = match self.drag_kind() {
            Some(DragKind::Wire(_)) => self.model.node_at(pointer),
            _ => None,
        };
        for index in 0..self.model.nodes.len() {
            let rect = self.node_rect(view, index, pointer);
            if canvas.shows(rect.expand(NODE_OVERHANG)) {
                self.mission(canvas, view, index, rect, drop_target == Some(index));
            }
        }
    }

    fn mission(
        &mut self,
        canvas: &Canvas<'_>,
        view: &mut View<'_>,
        index: usize,
        rect: Rect,
        is_drop_target: bool,
    ) {
        let ui = canvas.ui;
        let model = &self.model;
        let mission = &model.campaign.missions[index];
        let node = &model.nodes[index];
        let id = ui.id().with(("mission", index));
        let response = ui.interact(canvas.to_screen * rect, id, Sense::click_and_drag());
        response.widget_info(|| {
            let label = format!("Mission {}", mission.name);
            let is_selected = model.is_selected(view, index);
            WidgetInfo {
                current_text_value: Some(describe(view, model, index)),
                ..WidgetInfo::selected(WidgetType::Button, true, is_selected, label)
            }
        });

        let is_lit = response.hovered() || is_drop_target;
        canvas.mission(view, mission, node, rect, is_lit, &mut self.thumbnails);
        if model.campaign.first == Some(index) {
            canvas.start_marker(rect);
        }
        if !self.matches_search(index) {
            let veil = tokens(ui).panel.gamma_multiply(0.75);
            ui.painter().rect_filled(response.rect, 5, veil);
        }

        let Some(file) = mission.file else { return };
        let is_grabbed =
            response.secondary_clicked() || response.drag_started_by(PointerButton::Primary);
        if let Some(world) = node.world
            && response.double_clicked()
        {
            view.change(Change::Visit(world));
        } else if response.clicked() {
            view.click_select(ui, Target::file(file));
        } else if is_grabbed && !model.is_selected(view, index) {
            view.select([Target::file(file)]);
        }
        response.context_menu(|ui| model.mission_menu(ui, view, index, file));
        self.watch_for_drag(canvas, &response, DragKind::Node(index));
        self.port(canvas, index, rect);
    }

    /// The dot from which `next` is dragged.
    fn port(&mut self, canvas: &Canvas<'_>, index: usize, rect: Rect) {
        let ui = canvas.ui;
        let tokens = tokens(ui);
        let centre = canvas.to_screen * rect.center_bottom();
        let radius = 6.0 * canvas.to_screen.scaling;
        let hit_area = Rect::from_center_size(centre, Vec2::splat(3.0 * radius));
        let response = ui.interact(hit_area, ui.id().with(("port", index)), Sense::drag());
        let name = &self.model.campaign.missions[index].name;
        widgets::name(&response, format!("Next of {name}"));

        let fill = if response.hovered() {
            tokens.accent
        } else {
            tokens.raised
        };
        ui.painter()
            .circle(centre, radius, fill, (1.5, tokens.muted));

        self.watch_for_drag(canvas, &response, DragKind::Wire(index));
        response
            .on_hover_cursor(CursorIcon::Crosshair)
            .on_hover_text("Drag onto a mission to make it the next");
    }

    pub(super) fn drag_feedback(&self, canvas: &Canvas<'_>, pointer: Pos2) {
        let Some(drag) = self.drag else { return };
        let accent = tokens(canvas.ui).accent;
        let painter = canvas.ui.painter();
        match drag.kind {
            DragKind::Wire(index) => {
                let start = self.model.layout.nodes[index].center_bottom();
                let below = start + vec2(0.0, 40.0);
                let points = [start, below, pointer.lerp(start, 0.3), pointer];
                canvas.wire(points, accent, WireStyle::Solid);
            }
            DragKind::Sector(_) => {
                let frames = &self.model.layout.frames;
                let x = match self.model.sector_place(pointer.x) {
                    0 => frames[0].left() - DROP_LINE_GAP,
                    place => frames[place - 1].right() + DROP_LINE_GAP,
                };
                let on_screen = canvas.to_screen * pos2(x, 0.0);
                painter.vline(on_screen.x, canvas.ui.clip_rect().y_range(), (3.0, accent));
            }
            DragKind::Marquee => {
                let marquee = canvas.to_screen * Rect::from_two_pos(drag.from, pointer);
                let fill = accent.gamma_multiply(0.1);
                painter.rect(marquee, 0, fill, (1.0, accent), StrokeKind::Inside);
            }
            // The nodes themselves follow the pointer.
            DragKind::Node(_) => {}
        }
    }
}

/// What a node's wires and badge show, in words.
fn describe(view: &View<'_>, model: &Model, index: usize) -> String {
    let missions = &model.campaign.missions;
    let mission = &missions[index];
    let node = &model.nodes[index];

    let mut parts = Vec::new();
    if mission.file.is_none() {
        parts.push("no such mission".to_owned());
    }
    if node.is_in_cycle {
        parts.push("in a cycle".to_owned());
    }
    if node.is_duplicate {
        parts.push("duplicate name".to_owned());
    }
    if let Some(next) = mission.next {
        parts.push(format!("next {}", missions[next].name));
    }
    for &target in &node.portals {
        parts.push(format!("portal to {}", missions[target].name));
    }
    let problems = problem_count(view, &[mission.file, node.world]);
    if problems.total() > 0 {
        parts.push(problems.to_string());
    }
    parts.join("; ")
}
