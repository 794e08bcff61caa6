//! What dragging and right-clicking in the graph do to the campaign.

use egui::{Pos2, Rect, ScrollArea, Ui, Vec2};
use egui_phosphor::regular as icon;
use ozforge_core::campaign::structure;
use ozforge_core::ozls::def_key;
use ozforge_core::settings::{self, Moved};
use ozforge_core::{FileId, Target, properties};

use super::model::Model;
use crate::{Command, View, theme, widgets};

#[derive(Clone, Copy)]
pub(super) struct Drag {
    pub kind: DragKind,
    /// Where it began, in the graph's own space.
    pub from: Pos2,
}

#[derive(Clone, Copy)]
pub(super) enum DragKind {
    /// Moves this mission, and the other selected ones with it.
    Node(usize),
    /// Sets this mission's `next`.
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
        let mut sectors = self.campaign.sectors.iter().zip(&self.layout.frames);
        sectors.position(|(sector, frame)| {
            sector.file.is_some() && frame.contains(point) && !sector.missions.contains(&mission)
        })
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

    pub fn finish_drag(&self, view: &mut View<'_>, drag: Drag, to: Pos2) {
        let missions = &self.campaign.missions;
        match drag.kind {
            DragKind::Wire(source) => {
                if let Some(file) = missions[source].file
                    && let Some(onto) = self.node_at(to)
                    && onto != source
                {
                    set_next(view, file, Some(missions[onto].name.clone()));
                }
            }
            DragKind::Node(dragged) => self.drop_nodes(view, dragged, drag.from, to),
            DragKind::Sector(index) => {
                let name = self.campaign.sectors[index].name.clone();
                let place = self.sector_place(to.x);
                if let Some(campaign) = self.campaign.campaign {
                    view.edit("Reorder sectors", move |edit| {
                        structure::move_sector(edit, campaign, &name, place)
                    });
                }
            }
            DragKind::Marquee => {
                let marquee = Rect::from_two_pos(drag.from, to);
                let nodes = missions.iter().zip(&self.layout.nodes);
                let files = nodes
                    .filter(|(_, node)| node.intersects(marquee))
                    .filter_map(|(mission, _)| mission.file);
                view.select(files.map(Target::file));
            }
        }
    }

    /// On another sector, the missions join it. Anywhere else, only their nodes move.
    fn drop_nodes(&self, view: &mut View<'_>, dragged: usize, from: Pos2, to: Pos2) {
        let missions = &self.campaign.missions;
        let moved =
            (0..missions.len()).filter(|&index| index == dragged || self.is_selected(view, index));
        if let Some(sector) = self.other_sector_at(dragged, to) {
            let nodes = &self.layout.nodes[self.campaign.sectors[sector].missions.clone()];
            let place = nodes.iter().filter(|node| node.center().y < to.y).count();
            self.move_to_sector(view, moved.collect(), sector, place);
        } else {
            let names = moved.map(|index| missions[index].name.clone()).collect();
            shift_nodes(view, names, (to - from).round());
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
                if let Some(file) = mission.file {
                    structure::move_mission(edit, file, sector, place + offset)?;
                }
            }

            // An offset within the old sector means nothing in the new one.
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
        let title = (theme::icon(icon::MAP_TRIFOLD), "Move to sector");
        ui.menu_button(title, |ui| {
            let area = ScrollArea::vertical().max_height(400.0);
            area.show(ui, |ui| self.sector_menu(ui, view, index));
        });

        if mission.next.is_some()
            && widgets::text_button(ui, icon::LINK_BREAK, "Remove its next").clicked()
        {
            set_next(view, file, None);
        }
        let moved_nodes = &view.files.settings().graph;
        if moved_nodes.iter().any(|node| node.id == mission.name) {
            let glyph = icon::ARROW_COUNTER_CLOCKWISE;
            if widgets::text_button(ui, glyph, "Put it back in line").clicked() {
                reset_node(view, mission.name.clone());
            }
        }

        ui.separator();
        widgets::command_items(ui, view, &Command::ON_NAMES);
    }

    /// The sectors that the mission could move to.
    fn sector_menu(&self, ui: &mut Ui, view: &mut View<'_>, mission: usize) {
        for (index, sector) in self.campaign.sectors.iter().enumerate() {
            if sector.file.is_none() || sector.missions.contains(&mission) {
                continue;
            }
            if ui.button(&sector.name).clicked() {
                self.move_to_sector(view, vec![mission], index, sector.missions.len());
            }
        }
    }
}

fn set_next(view: &mut View<'_>, file: FileId, next: Option<String>) {
    let target = Target::file(file);
    view.select([target]);
    view.edit("Set next", move |edit| {
        properties::set(edit, target, def_key::NEXT.name(), next.as_deref())
    });
}

/// Moves nodes from where they are.
fn shift_nodes(view: &mut View<'_>, names: Vec<String>, by: Vec2) {
    view.edit("Arrange the graph", move |edit| {
        settings::change(edit, |settings| {
            for id in names {
                match settings.graph.iter_mut().find(|node| node.id == id) {
                    Some(node) => node.by = (Vec2::from(node.by) + by).into(),
                    None => settings.graph.push(Moved { id, by: by.into() }),
                }
            }
        })?;
        Ok(())
    });
}

/// Puts a node back into the automatic layout.
fn reset_node(view: &mut View<'_>, name: String) {
    view.edit("Arrange the graph", move |edit| {
        settings::change(edit, |settings| {
            settings.graph.retain(|node| node.id != name)
        })?;
        Ok(())
    });
}
