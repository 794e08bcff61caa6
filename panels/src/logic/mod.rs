//! The Logic tab: what leads to what in the selected mission, lit up during a play.

mod cards;
mod layout;

use std::sync::Arc;

use egui::{Response, Sense, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::campaign::structure;
use ozforge_core::story::logic::{Live, Logic, LogicCache, Node};
use ozforge_core::{FileId, Target};

use crate::graph::camera::{self, Camera};
use crate::graph::canvas::Canvas;
use crate::state::DocumentTab;
use crate::theme::{self, tokens};
use crate::{View, widgets};
use cards::Card;
use layout::Layout;

/// A graph that would be smaller than this to fit is shown from its start instead.
const LEGIBLE_ZOOM: f32 = 0.6;

#[derive(Default)]
pub struct LogicPanel {
    world: Option<FileId>,
    logic: LogicCache,
    layout: Layout,
    camera: Camera,
}

impl LogicPanel {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some(logic) = self.subject(view) else {
            let advice = "Open a world, or select a mission in the graph.";
            return widgets::empty_state(ui, icon::FLOW_ARROW, "No mission", advice);
        };
        if logic.nodes.is_empty() {
            let advice = "Begin with a recipe from the Build menu, or add a trigger.";
            return widgets::empty_state(ui, icon::FLOW_ARROW, "Nothing happens here yet", advice);
        }

        let (rect, background) = ui.allocate_exact_size(ui.available_size(), Sense::drag());
        widgets::name(&background, "Logic graph");
        ui.set_clip_rect(rect.intersect(ui.clip_rect()));
        ui.painter().rect_filled(rect, 0, tokens(ui).sunken);

        // The layout crate cannot place a wire from a card to itself.
        let links = logic.links.iter().filter(|link| link.from != link.to);
        let wires = links.map(|link| (link.from as u32, link.to as u32));
        self.layout.update(
            logic.nodes.len(),
            wires.collect(),
            camera::room_in(rect.size()),
        );
        let bounds = self.layout.bounds();
        let to_screen = self.camera.steer(ui, rect, bounds, background.drag_delta());

        let playing = view.state.playing.as_ref();
        let live = playing.and_then(|playing| logic.live(&playing.play));
        self.show_graph(&Canvas { ui, to_screen }, view, &logic, live.as_ref());
        self.corner(ui, view, &logic, rect);
    }

    /// The logic of the world that is being played, or else of the one that is selected or open.
    fn subject(&mut self, view: &View<'_>) -> Option<Arc<Logic>> {
        let state = view.state;
        // Selecting an objective or a trigger's def in the graph does not leave its mission.
        let selected = view.selection().last();
        let is_on_a_mission =
            selected.is_some_and(|it| structure::world_of(view.files, it.file).is_some());
        let stays = state.focused() == DocumentTab::Graph && !is_on_a_mission;
        let kept = self
            .world
            .filter(|&it| stays && view.files.get(it).is_some());

        let running = state.playing.as_ref().filter(|playing| !playing.is_paused);
        let played = running.map(|playing| playing.play.visit.file);
        let world = played.or(kept).or_else(|| state.likely_world(view.files));
        if self.world != world {
            self.world = world;
            self.camera = Camera::default();
            self.camera.legible_zoom = Some(LEGIBLE_ZOOM);
        }
        self.logic.get(view.files, world?)
    }

    fn show_graph(
        &self,
        canvas: &Canvas<'_>,
        view: &mut View<'_>,
        logic: &Logic,
        live: Option<&Live>,
    ) {
        let ui = canvas.ui;
        let mut marked = vec![false; logic.nodes.len()];
        let selected: std::collections::HashSet<_> = view.selected_items(logic.world).collect();
        for (index, node) in logic.nodes.iter().enumerate() {
            let rect = self.layout.cards[index];
            marked[index] = node.items.iter().any(|id| selected.contains(id));
            if canvas.shows(rect) {
                let id = ui.id().with(("card", index));
                let response = ui.interact(canvas.to_screen * rect, id, Sense::click());
                marked[index] |= response.hovered();
                let is_lit = live.is_some_and(|live| live.nodes[index]);
                answer(response, view, logic, node, is_lit);
            }
        }

        let tokens = tokens(ui);
        for (index, link) in logic.links.iter().enumerate() {
            let color = if live.is_some_and(|live| live.links[index]) {
                tokens.good
            } else if marked[link.from] || marked[link.to] {
                tokens.accent
            } else {
                tokens.faint
            };
            cards::paint_wire(canvas, link, &self.layout.cards, color);
        }
        for (index, node) in logic.nodes.iter().enumerate() {
            let card = Card {
                node,
                rect: self.layout.cards[index],
                is_marked: marked[index],
                live: live.map(|live| (live.nodes[index], &*live.notes[index])),
            };
            if canvas.shows(card.rect) {
                card.paint(canvas);
            }
        }
    }

    /// Whose logic it is, and the way back to seeing all of it. They lie over the graph, since the tab is often low.
    fn corner(&mut self, ui: &mut Ui, view: &View<'_>, logic: &Logic, rect: egui::Rect) {
        let builder = egui::UiBuilder::new()
            .max_rect(
                rect.shrink2(egui::vec2(4.0, 0.0))
                    .with_min_y(rect.bottom() - theme::ROW_HEIGHT),
            )
            .layout(egui::Layout::right_to_left(egui::Align::Center));
        let mut corner = ui.new_child(builder);
        if widgets::icon_button(&mut corner, icon::CORNERS_OUT, "Show all the logic", false)
            .clicked()
        {
            self.camera.frame(self.layout.bounds(), rect.size());
        }

        let named = view.files.get(logic.mission.unwrap_or(logic.world));
        let mut text = format!("Logic of {}", named.map_or("", |it| it.title()));
        if logic.nodes.len() + logic.links.len() > layout::MAX_LAYERED {
            text += " · too much to lay out in layers";
        }
        let text = egui::RichText::new(text).font(theme::small());
        corner.colored_label(tokens(ui).faint, text);
    }
}

/// Names a card, explains it, and goes to its source on a click.
fn answer(response: Response, view: &mut View<'_>, logic: &Logic, node: &Node, is_lit: bool) {
    let label = cards::label(node);
    let state = if is_lit { ", lit" } else { "" };
    widgets::name(&response, format!("Logic: {label}{state}"));

    if response.clicked() {
        // With several lines, each click goes to the next.
        let is_selected = |&id: &_| view.selection().contains(&Target::item(logic.world, id));
        let next = node
            .items
            .iter()
            .position(is_selected)
            .map_or(0, |it| it + 1);
        if let Some(&id) = node.items.get(next).or(node.items.first()) {
            view.open(Target::item(logic.world, id));
        } else if let Some(def) = node.def {
            view.open(Target::file(def));
        } else if let Some(source) = &node.source {
            view.open_at(Target::file(source.file), source.span.clone());
        } else {
            view.open(Target::file(logic.mission.unwrap_or(logic.world)));
        }
    }
    response
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .on_hover_text(format!("{label}\n{}", node.detail).trim_end());
}
