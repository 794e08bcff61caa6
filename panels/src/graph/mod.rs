//! The campaign as a graph: missions within sectors, joined by `next`.

mod layout;
mod paint;

use egui::emath::TSTransform;
use egui::{Rect, Sense, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::campaign::Campaign;
use ozforge_core::index::NameKind;
use ozforge_core::{FileId, Target};

use crate::theme::tokens;
use crate::{Command, View, kind_icons, widgets};
use layout::{HEADER_HEIGHT, Layout};
use paint::Canvas;

const ZOOM_RANGE: std::ops::RangeInclusive<f32> = 0.04..=2.0;

#[derive(Default)]
pub struct Graph {
    campaign: Campaign,
    layout: Layout,
    /// The revision that the campaign was read from.
    built: Option<u64>,
    /// From the graph to the panel's top left corner. `None` keeps the whole graph in view.
    camera: Option<TSTransform>,
}

fn fitting(content: Rect, size: egui::Vec2) -> TSTransform {
    let scaling =
        ((size - egui::Vec2::splat(28.0)) / content.size()).min_elem().clamp(*ZOOM_RANGE.start(), 1.0);
    TSTransform::new(size / 2.0 - content.center().to_vec2() * scaling, scaling)
}

impl Graph {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        if self.built.replace(view.files.revision()) != Some(view.files.revision()) {
            self.campaign = Campaign::of(view.files);
            self.layout = Layout::of(&self.campaign);
        }
        if self.campaign.sectors.is_empty() {
            return widgets::empty_state(
                ui,
                icon::GRAPH,
                "No campaign",
                "This project has no sectors or missions. File > New project starts a game that has.",
            );
        }
        self.toolbar(ui, view);
        let (rect, background) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        widgets::name(&background, "Campaign graph");
        let camera = self.steer(ui, view, rect, &background);
        if background.clicked() {
            view.select([]);
        }
        ui.set_clip_rect(rect.intersect(ui.clip_rect()));
        ui.painter().rect_filled(rect, 0, tokens(ui).sunken);
        let canvas = Canvas { ui, to_screen: TSTransform::from_translation(rect.min.to_vec2()) * camera };
        self.sectors(&canvas, view);
        self.missions(&canvas, view);
    }

    fn toolbar(&self, ui: &mut Ui, view: &mut View<'_>) {
        widgets::toolbar(ui, |ui| {
            for file in [self.campaign.game, self.campaign.campaign].into_iter().flatten() {
                let Some(document) = view.files.get(file) else { continue };
                let is_selected = view.state.selection.contains(&Target::file(file));
                if widgets::toggle_button(ui, kind_icons::of_file(document).0, document.title(), is_selected)
                    .clicked()
                {
                    view.select([Target::file(file)]);
                }
            }
            widgets::divider(ui);
            widgets::command_button(ui, view, Command::Frame, "", false);
        });
    }

    fn steer(&mut self, ui: &Ui, view: &View<'_>, rect: Rect, background: &egui::Response) -> TSTransform {
        if view.fired(Command::Frame) {
            let is_selected = |file: Option<FileId>| {
                file.is_some_and(|file| view.state.selection.contains(&Target::file(file)))
            };
            let nodes = self
                .campaign
                .missions
                .iter()
                .zip(&self.layout.nodes)
                .filter(|(mission, _)| is_selected(mission.file));
            self.camera =
                nodes.map(|(_, &node)| node).reduce(Rect::union).map(|nodes| fitting(nodes, rect.size()));
        }
        let mut camera = self.camera.unwrap_or_else(|| fitting(self.layout.bounds(), rect.size()));
        let before = camera;
        camera.translation += background.drag_delta();
        if let Some(pointer) = ui.pointer_latest_pos().filter(|_| ui.rect_contains_pointer(rect)) {
            let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * 0.003).exp());
            let scaling = (camera.scaling * factor).clamp(*ZOOM_RANGE.start(), *ZOOM_RANGE.end());
            if scaling != camera.scaling {
                let anchor = pointer - rect.min;
                camera = TSTransform::new(
                    anchor - (anchor - camera.translation) * scaling / camera.scaling,
                    scaling,
                );
            }
        }
        if camera != before {
            self.camera = Some(camera);
        }
        camera
    }

    fn sectors(&self, canvas: &Canvas<'_>, view: &mut View<'_>) {
        for (index, (sector, &frame)) in self.campaign.sectors.iter().zip(&self.layout.frames).enumerate() {
            if !canvas.shows(frame) {
                continue;
            }
            let header = canvas.to_screen * frame.with_max_y(frame.top() + HEADER_HEIGHT);
            let response = canvas.ui.interact(header, canvas.ui.id().with(("sector", index)), Sense::click());
            widgets::name(&response, format!("Sector {}", sector.name));
            canvas.sector(view, sector, frame, response.hovered());
            if let Some(file) = sector.file.filter(|_| response.clicked()) {
                view.click_select(canvas.ui, Target::file(file));
            }
        }
    }

    fn missions(&self, canvas: &Canvas<'_>, view: &mut View<'_>) {
        let nodes = &self.layout.nodes;
        for (mission, &node) in self.campaign.missions.iter().zip(nodes) {
            if let Some(next) = mission.next {
                canvas.wire(layout::wire(node, nodes[next]));
            }
        }
        for (index, (mission, &node)) in self.campaign.missions.iter().zip(nodes).enumerate() {
            if !canvas.shows(node) {
                continue;
            }
            let response = canvas.ui.interact(
                canvas.to_screen * node,
                canvas.ui.id().with(("mission", index)),
                Sense::click(),
            );
            widgets::name(&response, format!("Mission {}", mission.name));
            canvas.mission(view, mission, node, self.campaign.first == Some(index), response.hovered());
            let Some(file) = mission.file else { continue };
            let world = || {
                view.files.index().resolve(NameKind::World, view.files.get(file)?.def()?.text("world")?, None)
            };
            if let Some(world) = response.double_clicked().then(world).flatten() {
                view.open(Target::file(world));
            } else if response.clicked() {
                view.click_select(canvas.ui, Target::file(file));
            }
        }
    }
}
