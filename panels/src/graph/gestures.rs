//! What dragging and right-clicking in the graph do to the campaign.

use egui::{Pos2, Ui, Vec2};
use egui_phosphor::regular as icon;
use ozforge_core::campaign::structure;
use ozforge_core::settings::{self, Moved};
use ozforge_core::{FileId, Target, properties};

use super::model::Model;
use crate::{Command, View, widgets};

/// Points are in the graph's own space.
#[derive(Clone, Copy)]
pub(super) enum Drag {
    /// Moves this mission, and the other selected ones with it.
    Node(usize),
    Wire(usize),
    Sector(usize),
    Marquee,
}

impl Model {
    pub fn node_at(&self, point: Pos2) -> Option<usize> {
        self.layout
            .nodes
            .iter()
            .rposition(|node| node.contains(point))
    }

    /// The sector whose frame holds `point`, unless it is the one that lists `mission`.
    pub fn other_sector_at(&self, mission: usize, point: Pos2) -> Option<usize> {
        let sectors = self.campaign.sectors.iter().zip(&self.layout.frames);
        let mut holders = sectors
            .enumerate()
            .filter(|(_, (sector, frame))| sector.file.is_some() && frame.contains(point));
        holders
            .find(|(_, (sector, _))| !sector.missions.contains(&mission))
            .map(|(index, _)| index)
    }

    /// How many of the campaign's sectors stand to the left of `x`.
    pub fn sector_place(&self, x: f32) -> usize {
        self.campaign
            .sectors
            .iter()
            .zip(&self.layout.frames)
            .filter(|(sector, frame)| sector.in_campaign && frame.center().x < x)
            .count()
    }

    pub fn is_selected(&self, view: &View<'_>, mission: usize) -> bool {
        self.campaign.missions[mission]
            .file
            .is_some_and(|file| view.selection().contains(&Target::file(file)))
    }

    pub fn finish(&self, view: &mut View<'_>, drag: Drag, from: Pos2, to: Pos2) {
        let missions = &self.campaign.missions;
        match drag {
            Drag::Wire(source) => {
                if let Some((file, onto)) = missions[source]
                    .file
                    .zip(self.node_at(to).filter(|&onto| onto != source))
                {
                    set_next(view, file, Some(missions[onto].name.clone()));
                }
            }
            Drag::Node(dragged) => {
                let moved = (0..missions.len())
                    .filter(|&index| index == dragged || self.is_selected(view, index));
                match self.other_sector_at(dragged, to) {
                    Some(sector) => {
                        let above = self.campaign.sectors[sector]
                            .missions
                            .clone()
                            .filter(|&index| self.layout.nodes[index].center().y < to.y);
                        self.move_to_sector(view, moved.collect(), sector, above.count());
                    }
                    None => shift(
                        view,
                        moved.map(|index| missions[index].name.clone()).collect(),
                        Some((to - from).round()),
                    ),
                }
            }
            Drag::Sector(index) => {
                let name = self.campaign.sectors[index].name.clone();
                let place = self.sector_place(to.x);
                if let Some(campaign) = self.campaign.campaign {
                    view.edit("Reorder sectors", move |edit| {
                        structure::move_sector(edit, campaign, &name, place)
                    });
                }
            }
            Drag::Marquee => {
                let inside = missions
                    .iter()
                    .zip(&self.layout.nodes)
                    .filter(|(_, node)| node.intersects(egui::Rect::from_two_pos(from, to)));
                view.select(inside.filter_map(|(mission, _)| mission.file.map(Target::file)));
            }
        }
    }

    fn move_to_sector(
        &self,
        view: &mut View<'_>,
        missions: Vec<usize>,
        sector: usize,
        place: usize,
    ) {
        let Some(sector) = self.campaign.sectors[sector].file else {
            return;
        };
        let moved: Vec<_> = missions
            .into_iter()
            .map(|index| self.campaign.missions[index].clone())
            .collect();
        view.edit("Move to another sector", move |edit| {
            for (offset, mission) in moved.iter().enumerate() {
                mission.file.map_or(Ok(()), |file| {
                    structure::move_mission(edit, file, sector, place + offset)
                })?;
            }
            let is_moved = |node: &Moved| moved.iter().any(|mission| mission.name == node.id);
            if edit.settings().graph.iter().any(is_moved) {
                settings::change(edit, |settings| {
                    settings.graph.retain(|node| !is_moved(node))
                })?;
            }
            Ok(())
        });
    }

    pub fn mission_menu(&self, ui: &mut Ui, view: &mut View<'_>, index: usize, file: FileId) {
        let mission = &self.campaign.missions[index];
        if let Some(world) = self.nodes[index].world
            && widgets::text_button(ui, icon::CUBE, "Open its world").clicked()
        {
            view.open(Target::file(world));
        }
        widgets::command_items(ui, view, &[Command::InsertMission]);
        ui.menu_button(
            (crate::theme::icon(icon::MAP_TRIFOLD), "Move to sector"),
            |ui| {
                egui::ScrollArea::vertical()
                    .max_height(400.0)
                    .show(ui, |ui| {
                        for (place, sector) in
                            self.campaign
                                .sectors
                                .iter()
                                .enumerate()
                                .filter(|(_, sector)| {
                                    sector.file.is_some() && !sector.missions.contains(&index)
                                })
                        {
                            if ui.button(&sector.name).clicked() {
                                self.move_to_sector(
                                    view,
                                    vec![index],
                                    place,
                                    sector.missions.len(),
                                );
                            }
                        }
                    });
            },
        );
        if mission.next.is_some()
            && widgets::text_button(ui, icon::LINK_BREAK, "Remove its next").clicked()
        {
            set_next(view, file, None);
        }
        if view
            .files
            .settings()
            .graph
            .iter()
            .any(|node| node.id == mission.name)
            && widgets::text_button(ui, icon::ARROW_COUNTER_CLOCKWISE, "Put it back in line")
                .clicked()
        {
            shift(view, vec![mission.name.clone()], None);
        }
        ui.separator();
        widgets::command_items(ui, view, &Command::ON_NAMES);
    }
}

fn set_next(view: &mut View<'_>, file: FileId, next: Option<String>) {
    view.select([Target::file(file)]);
    view.edit("Set next", move |edit| {
        properties::set(edit, Target::file(file), "next", next.as_deref())
    });
}

/// Moves nodes from where they are, or back into the automatic layout for `None`.
fn shift(view: &mut View<'_>, names: Vec<String>, by: Option<Vec2>) {
    view.edit("Arrange the graph", move |edit| {
        let arrange = |settings: &mut settings::Settings| {
            for id in names {
                match (settings.graph.iter().position(|node| node.id == id), by) {
                    (Some(index), Some(by)) => {
                        settings.graph[index].by =
                            (Vec2::from(settings.graph[index].by) + by).into()
                    }
                    (None, Some(by)) => settings.graph.push(Moved { id, by: by.into() }),
                    (_, None) => settings.graph.retain(|node| node.id != id),
                }
            }
        };
        settings::change(edit, arrange).map(drop)
    });
}
