//! Commands that line up, mirror, hollow or merge the selection, and what turning and duplicating remember.

use std::sync::Arc;

use egui::{Popup, PopupCloseBehavior, Ui};
use egui_phosphor::regular as icon;
use glam::Vec3;
use ozforge_core::number::tidy;
use ozforge_core::ozone::World;
use ozforge_core::ozone::arranging::{self, Edge, Lines};
use ozforge_core::ozone::building::{Plan, Site};
use ozforge_core::{ItemId, Refusal};

use super::building::site_of;
use super::commands::Selected;
use super::handles::AXIS_NAMES;
use super::stage::lines_of;
use crate::theme::AXES;
use crate::{Command, View, widgets};

const EDGES: [Edge; 3] = [Edge::Min, Edge::Centre, Edge::Max];
/// By axis: lining up at each of [`EDGES`], then spacing out.
#[rustfmt::skip]
const LINING_UP: [[Command; 4]; 3] = [
    [Command::AlignMinX, Command::AlignCentreX, Command::AlignMaxX, Command::DistributeX],
    [Command::AlignMinY, Command::AlignCentreY, Command::AlignMaxY, Command::DistributeY],
    [Command::AlignMinZ, Command::AlignCentreZ, Command::AlignMaxZ, Command::DistributeZ],
];

/// Some items, and the turns that they have been through since anything else changed them.
#[derive(Clone)]
pub(super) struct TurnSoFar {
    /// Every turn starts from these, so rounding never adds up, and turning back gives the same bytes.
    unturned: Arc<Lines>,
    degrees: f32,
    lines: Lines,
}

impl TurnSoFar {
    pub fn lines(&self) -> &Lines {
        &self.lines
    }

    pub fn by(&self, degrees: f32, grid: f32) -> Result<Self, Refusal> {
        let degrees = tidy(self.degrees + degrees);
        let pivot = arranging::pivot(&self.unturned, grid, degrees % 90.0 == 0.0);
        Ok(Self {
            lines: arranging::turned(&self.unturned, pivot.unwrap_or_default(), degrees)?,
            unturned: self.unturned.clone(),
            degrees,
        })
    }
}

#[derive(Default)]
pub(super) struct Habits {
    turn: Option<TurnSoFar>,
    /// What was last duplicated, and an id that is older than those of its copies.
    duplicated: Option<(Vec<ItemId>, ItemId)>,
}

impl Habits {
    pub fn turn_of(&self, mut lines: Lines) -> TurnSoFar {
        lines.sort_by_key(|(id, _)| *id);
        let is_where_it_was_left = |turn: &TurnSoFar| {
            let mut pairs = turn.lines.iter().zip(&lines);
            turn.lines.len() == lines.len()
                && pairs.all(|(old, new)| old.0 == new.0 && old.1.line() == new.1.line())
        };
        match &self.turn {
            Some(turn) if is_where_it_was_left(turn) => turn.clone(),
            Some(_) | None => TurnSoFar {
                unturned: Arc::new(lines.clone()),
                degrees: 0.0,
                lines,
            },
        }
    }

    /// Returns the turned lines.
    pub fn keep(&mut self, turn: TurnSoFar) -> Lines {
        self.turn.insert(turn).lines.clone()
    }

    /// Notes that the items are being duplicated. If they are copies themselves, gives their offset from their originals.
    pub fn duplicate(&mut self, world: &World, lines: &Lines) -> Option<Vec3> {
        let ids = lines.iter().map(|(id, _)| *id).collect();
        let (originals, before_copies) = self.duplicated.replace((ids, ItemId::fresh()))?;
        let are_copies =
            lines.len() == originals.len() && lines.iter().all(|(id, _)| *id > before_copies);
        if !are_copies {
            return None;
        }

        let from = arranging::extent(&lines_of(world, &originals))?;
        let offset = (arranging::extent(lines)?.min - from.min).map(tidy);
        (offset != Vec3::ZERO).then_some(offset)
    }
}

impl Selected<'_> {
    pub fn arrange(&self, command: Command, view: &mut View<'_>) {
        match command {
            Command::Hollow => self.rebuild(view, "Hollow", Site::hollow),
            Command::Merge => self.rebuild(view, "Merge", Site::merge),
            Command::MirrorX => self.replace(view, "Mirror", arranging::mirrored(&self.lines(), 0)),
            Command::MirrorY => self.replace(view, "Mirror", arranging::mirrored(&self.lines(), 1)),
            _ => {}
        }

        for (axis, commands) in LINING_UP.iter().enumerate() {
            let Some(index) = commands.iter().position(|&it| it == command) else {
                continue;
            };
            match EDGES.get(index) {
                Some(&edge) => self.replace(
                    view,
                    "Line up",
                    arranging::aligned(&self.units(), axis, edge),
                ),
                None => self.replace(
                    view,
                    "Space out",
                    arranging::distributed(&self.units(), axis),
                ),
            }
        }
    }

    /// The selection as the things that each move as one.
    fn units(&self) -> Vec<Lines> {
        let lines = |unit| {
            let members = self.world.members(unit).iter();
            members
                .map(|entry| (entry.id, entry.item.clone()))
                .collect()
        };
        self.world.units(&self.ids).into_iter().map(lines).collect()
    }

    fn rebuild(
        &self,
        view: &mut View<'_>,
        label: &str,
        build: fn(&Site, &[ItemId]) -> Result<Plan, Refusal>,
    ) {
        let Some(site) = site_of(view, self.file) else {
            return;
        };
        let file = self.file;
        let plan = build(&site, &self.ids);
        view.edit(label, move |edit| plan?.commit(edit, file));
    }
}

/// It stays open, since lining up often takes two or three presses.
pub(super) fn menu(ui: &mut Ui, view: &mut View<'_>) {
    let button = ui.add_enabled_ui(Command::MirrorX.applies(view), |ui| {
        widgets::icon_button(ui, icon::ALIGN_LEFT, "Arrange", false)
    });
    let popup = Popup::menu(&button.inner).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    popup.show(|ui| {
        ui.weak("Line up, or space out");
        for (axis, commands) in LINING_UP.into_iter().enumerate() {
            ui.horizontal(|ui| {
                ui.add_sized(
                    [16.0, 20.0],
                    egui::Label::new(egui::RichText::new(AXIS_NAMES[axis]).color(AXES[axis])),
                );
                for command in commands {
                    widgets::command_button(ui, view, command, "", false);
                }
            });
        }
        ui.separator();
        let others = [
            Command::MirrorX,
            Command::MirrorY,
            Command::Hollow,
            Command::Merge,
        ];
        widgets::command_items(ui, view, &others);
    });
}
