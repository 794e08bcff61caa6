//! The campaign as a graph: missions within sectors, joined by `next` and by the worlds' portals.

mod camera;
mod gestures;
mod layout;
mod model;
mod paint;
mod thumbnail;

use egui::{Align2, CursorIcon, Key, PointerButton, Pos2, Rect, Response, Sense, Ui, Vec2, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::{FileId, Target};

use crate::theme::{self, hue, tokens};
use crate::{Command, View, kind_icons, widgets};
use gestures::Drag;
use layout::HEADER_HEIGHT;
use model::Model;
use paint::Canvas;

#[derive(Default)]
pub struct Graph {
    model: Model,
    /// The revision that the model was read from.
    built: Option<u64>,
    camera: camera::Camera,
    thumbnails: thumbnail::Thumbnails,
    /// In lower case.
    query: String,
    /// With where it began, in the graph's space.
    drag: Option<(Drag, Pos2)>,
    /// The opening that the camera last followed.
    opening: u64,
    wants_framing: bool,
}

impl Graph {
    pub fn run(&mut self, command: Command) {
        self.wants_framing |= command == Command::Frame;
    }

    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        if self.built.replace(view.files.revision()) != Some(view.files.revision()) {
            (self.model, self.drag) = (Model::of(view.files), None);
        }
        let goes_to_matches = self.toolbar(ui, view);
        let Some(whole) = self.model.layout.bounds else {
            return widgets::empty_state(
                ui,
                icon::GRAPH,
                "No campaign",
                "New adds a game, a campaign, sectors and missions.",
            );
        };
        let (rect, background) =
            ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        widgets::name(&background, "Campaign graph");
        widgets::take_keyboard_on_press(&background);
        background.context_menu(|ui| {
            widgets::command_items(
                ui,
                view,
                &[Command::NewDef, Command::InsertMission, Command::Frame],
            );
        });
        ui.set_clip_rect(rect.intersect(ui.clip_rect()));
        ui.painter().rect_filled(rect, 0, tokens(ui).sunken);
        let is_marquee = ui.input(|input| input.modifiers.shift)
            && background.drag_started_by(PointerButton::Primary);
        let pan = if is_marquee || self.drag.is_some() {
            Vec2::ZERO
        } else {
            background.drag_delta()
        };
        let canvas = Canvas {
            ui,
            to_screen: self.camera.steer(ui, rect, whole, pan),
        };
        self.aim(&canvas, view, rect, goes_to_matches);
        if is_marquee {
            self.begin(&canvas, &background, Drag::Marquee);
        } else if background.clicked() {
            view.select([]);
        }
        self.drag
            .take_if(|_| ui.input(|input| input.key_pressed(Key::Escape)));
        let pointer = canvas.to_screen.inverse() * ui.pointer_latest_pos().unwrap_or(rect.center());
        self.sectors(&canvas, view, pointer);
        self.wires(&canvas, view, pointer);
        self.missions(&canvas, view, pointer);
        self.drag_feedback(&canvas, pointer);
        legend(ui, rect);
        if let Some((drag, from)) = self
            .drag
            .take_if(|_| !ui.input(|input| input.pointer.primary_down()))
        {
            self.model.finish(view, drag, from, pointer);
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
                let search = widgets::search_box(ui, &mut self.query, "Search missions", 170.0);
                self.query.make_ascii_lowercase();
                is_entered = search.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            });
        });
        is_entered
    }

    fn matches(&self, mission: usize) -> bool {
        self.query.is_empty()
            || self.model.campaign.missions[mission]
                .name
                .to_ascii_lowercase()
                .contains(&self.query)
    }

    /// Frames the search's matches, the selection when asked, or what was opened out of view.
    fn aim(&mut self, canvas: &Canvas<'_>, view: &mut View<'_>, rect: Rect, goes_to_matches: bool) {
        let wants_framing = std::mem::take(&mut self.wants_framing);
        let is_opened = self.opening != view.tab_state().opening;
        self.opening = view.tab_state().opening;
        if !(goes_to_matches || is_opened || wants_framing) {
            return;
        }
        let is_wanted = |&index: &usize| {
            if goes_to_matches {
                self.matches(index)
            } else {
                self.model.is_selected(view, index)
            }
        };
        let wanted: Vec<usize> = (0..self.model.nodes.len()).filter(is_wanted).collect();
        let nodes = wanted
            .iter()
            .map(|&index| self.model.layout.nodes[index])
            .reduce(Rect::union);
        let whole = if wants_framing {
            self.model.layout.bounds
        } else {
            None
        };
        if let Some(content) = nodes
            .filter(|&nodes| !is_opened || !canvas.shows(nodes))
            .or(whole)
        {
            self.camera.frame(content, rect.size());
            canvas.ui.request_repaint();
        }
        if goes_to_matches {
            view.select(
                wanted
                    .into_iter()
                    .filter_map(|index| self.model.campaign.missions[index].file.map(Target::file)),
            );
        }
    }

    fn begin(&mut self, canvas: &Canvas<'_>, response: &Response, drag: Drag) {
        if let Some(origin) = canvas
            .ui
            .input(|input| input.pointer.press_origin())
            .filter(|_| response.drag_started_by(PointerButton::Primary))
        {
            self.drag = Some((drag, canvas.to_screen.inverse() * origin));
        }
    }

    /// Where a node is drawn: with the pointer, if it is being dragged.
    fn node_rect(&self, view: &View<'_>, index: usize, pointer: Pos2) -> Rect {
        match self.drag {
            Some((Drag::Node(dragged), from))
                if dragged == index || self.model.is_selected(view, index) =>
            {
                self.model.layout.nodes[index].translate(pointer - from)
            }
            _ => self.model.layout.nodes[index],
        }
    }

    fn sectors(&mut self, canvas: &Canvas<'_>, view: &mut View<'_>, pointer: Pos2) {
        let receiver = self.drag.and_then(|(drag, _)| {
            if let Drag::Node(mission) = drag {
                self.model.other_sector_at(mission, pointer)
            } else {
                None
            }
        });
        for index in 0..self.model.layout.frames.len() {
            let sector = &self.model.campaign.sectors[index];
            let frame = self.model.layout.frames[index];
            if !canvas.shows(frame) {
                continue;
            }
            let header = canvas.to_screen * frame.with_max_y(frame.top() + HEADER_HEIGHT);
            let response = canvas.ui.interact(
                header,
                canvas.ui.id().with(("sector", index)),
                Sense::click_and_drag(),
            );
            widgets::name(&response, format!("Sector {}", sector.name));
            canvas.sector(
                view,
                sector,
                frame,
                response.hovered() || receiver == Some(index),
            );
            let Some(file) = sector.file else { continue };
            if response.clicked() || response.secondary_clicked() {
                view.click_select(canvas.ui, Target::file(file));
            }
            response.context_menu(|ui| {
                widgets::command_items(
                    ui,
                    view,
                    &[&[Command::InsertMission][..], &Command::ON_NAMES].concat(),
                )
            });
            self.begin(canvas, &response, Drag::Sector(index));
        }
    }

    fn wires(&self, canvas: &Canvas<'_>, view: &View<'_>, pointer: Pos2) {
        let tokens = tokens(canvas.ui);
        let rect_of = |index| self.node_rect(view, index, pointer);
        for (index, (mission, node)) in self
            .model
            .campaign
            .missions
            .iter()
            .zip(&self.model.nodes)
            .enumerate()
        {
            if let Some(next) = mission.next {
                let is_broken = node.is_in_cycle || !node.portals.contains(&next);
                canvas.wire(
                    layout::wire(rect_of(index), rect_of(next), 0.0),
                    if is_broken {
                        tokens.error
                    } else {
                        tokens.muted
                    },
                    false,
                );
            }
            for &target in &node.portals {
                let color = if mission.next == Some(target) {
                    hue::PURPLE.gamma_multiply(0.75)
                } else {
                    tokens.warning
                };
                canvas.wire(
                    layout::wire(rect_of(index), rect_of(target), 1.0),
                    color,
                    true,
                );
            }
        }
    }

    fn missions(&mut self, canvas: &Canvas<'_>, view: &mut View<'_>, pointer: Pos2) {
        let wired_to = self
            .drag
            .filter(|(drag, _)| matches!(drag, Drag::Wire(_)))
            .and_then(|_| self.model.node_at(pointer));
        for index in 0..self.model.nodes.len() {
            let rect = self.node_rect(view, index, pointer);
            if !canvas.shows(rect.expand(16.0)) {
                continue;
            }
            let mission = &self.model.campaign.missions[index];
            let node = &self.model.nodes[index];
            let response = canvas.ui.interact(
                canvas.to_screen * rect,
                canvas.ui.id().with(("mission", index)),
                Sense::click_and_drag(),
            );
            response.widget_info(|| egui::WidgetInfo {
                current_text_value: Some(describe(view, &self.model, index)),
                ..egui::WidgetInfo::selected(
                    egui::WidgetType::Button,
                    true,
                    self.model.is_selected(view, index),
                    format!("Mission {}", mission.name),
                )
            });
            canvas.mission(
                view,
                mission,
                node,
                rect,
                response.hovered() || wired_to == Some(index),
                &mut self.thumbnails,
            );
            if self.model.campaign.first == Some(index) {
                canvas.start(rect);
            }
            if !self.matches(index) {
                canvas.ui.painter().rect_filled(
                    response.rect,
                    5,
                    tokens(canvas.ui).panel.gamma_multiply(0.75),
                );
            }
            let Some(file) = mission.file else { continue };
            let is_grabbed =
                response.secondary_clicked() || response.drag_started_by(PointerButton::Primary);
            match node.world.filter(|_| response.double_clicked()) {
                Some(world) => view.change(crate::Change::Visit(world)),
                None if response.clicked() => view.click_select(canvas.ui, Target::file(file)),
                None if is_grabbed && !self.model.is_selected(view, index) => {
                    view.select([Target::file(file)])
                }
                None => {}
            }
            response.context_menu(|ui| self.model.mission_menu(ui, view, index, file));
            self.begin(canvas, &response, Drag::Node(index));
            self.port(canvas, index, rect);
        }
    }

    /// The dot from which `next` is dragged.
    fn port(&mut self, canvas: &Canvas<'_>, index: usize, rect: Rect) {
        let centre = canvas.to_screen * rect.center_bottom();
        let tokens = tokens(canvas.ui);
        let radius = 6.0 * canvas.to_screen.scaling;
        let response = canvas.ui.interact(
            Rect::from_center_size(centre, Vec2::splat(3.0 * radius)),
            canvas.ui.id().with(("port", index)),
            Sense::drag(),
        );
        widgets::name(
            &response,
            format!("Next of {}", self.model.campaign.missions[index].name),
        );
        canvas.ui.painter().circle(
            centre,
            radius,
            if response.hovered() {
                tokens.accent
            } else {
                tokens.raised
            },
            (1.5, tokens.muted),
        );
        self.begin(canvas, &response, Drag::Wire(index));
        response
            .on_hover_cursor(CursorIcon::Crosshair)
            .on_hover_text("Drag onto a mission to make it the next");
    }

    fn drag_feedback(&self, canvas: &Canvas<'_>, pointer: Pos2) {
        let accent = tokens(canvas.ui).accent;
        let frames = &self.model.layout.frames;
        match self.drag {
            Some((Drag::Wire(index), _)) => {
                let start = self.model.layout.nodes[index].center_bottom();
                canvas.wire(
                    [
                        start,
                        start + vec2(0.0, 40.0),
                        pointer.lerp(start, 0.3),
                        pointer,
                    ],
                    accent,
                    false,
                );
            }
            Some((Drag::Sector(_), _)) => {
                let place = self.model.sector_place(pointer.x);
                let x = place
                    .checked_sub(1)
                    .map_or(frames[0].left() - 14.0, |before| {
                        frames[before].right() + 14.0
                    });
                canvas.ui.painter().vline(
                    (canvas.to_screen * egui::pos2(x, 0.0)).x,
                    canvas.ui.clip_rect().y_range(),
                    (3.0, accent),
                );
            }
            Some((Drag::Marquee, from)) => {
                canvas.ui.painter().rect(
                    canvas.to_screen * Rect::from_two_pos(from, pointer),
                    0,
                    accent.gamma_multiply(0.1),
                    (1.0, accent),
                    egui::StrokeKind::Inside,
                );
            }
            _ => {}
        }
    }
}

/// What a node's wires and badge show, in words.
fn describe(view: &View<'_>, model: &Model, index: usize) -> String {
    let mission = &model.campaign.missions[index];
    let node = &model.nodes[index];
    let name = |other: usize| model.campaign.missions[other].name.as_str();
    let flags = [
        (mission.file.is_none(), "no such mission"),
        (node.is_in_cycle, "in a cycle"),
        (node.is_duplicate, "duplicate name"),
    ];
    (flags
        .into_iter()
        .filter(|(is_so, _)| *is_so)
        .map(|(_, flag)| flag.to_owned()))
    .chain(mission.next.map(|next| format!("next {}", name(next))))
    .chain(
        node.portals
            .iter()
            .map(|&target| format!("portal to {}", name(target))),
    )
    .chain(
        paint::problem_count(view, &[mission.file, node.world])
            .map(|(count, _)| widgets::counted(count, "problem")),
    )
    .collect::<Vec<_>>()
    .join("; ")
}

fn legend(ui: &Ui, rect: Rect) {
    let tokens = tokens(ui);
    let mut at = rect.left_bottom() + vec2(10.0, -12.0);
    ui.painter().rect_filled(
        rect.with_min_y(rect.bottom() - 24.0),
        0,
        tokens.sunken.gamma_multiply(0.9),
    );
    for (text, color, dash) in [
        ("next", tokens.muted, 18.0),
        ("no portal, or a cycle", tokens.error, 18.0),
        ("portal", hue::PURPLE, 4.0),
        ("portal elsewhere", tokens.warning, 4.0),
    ] {
        ui.painter().extend(egui::Shape::dashed_line(
            &[at, at + vec2(18.0, 0.0)],
            (2.0, color),
            dash,
            3.0,
        ));
        at.x = ui
            .painter()
            .text(
                at + vec2(23.0, 0.0),
                Align2::LEFT_CENTER,
                text,
                theme::small(),
                tokens.faint,
            )
            .right()
            + 14.0;
    }
    let hint = "Drag to pan · Shift+drag selects · double-click opens a world";
    widgets::paint_text(
        ui.painter(),
        rect.right_bottom() - vec2(10.0, 12.0),
        Align2::RIGHT_CENTER,
        hint,
        theme::small(),
        tokens.faint,
        rect.right() - at.x - 10.0,
    );
}

fn def_button(ui: &mut Ui, view: &mut View<'_>, file: FileId) {
    let Some(document) = view.files.get(file) else {
        return;
    };
    let target = Target::file(file);
    let glyph = kind_icons::of_file(document).0;
    let is_selected = view.selection().contains(&target);
    if widgets::toggle_button(ui, glyph, document.title(), is_selected).clicked() {
        view.select([target]);
    }
}
