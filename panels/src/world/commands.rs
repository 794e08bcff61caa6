//! What keys and menus do to the selected items.

use std::sync::Arc;

use glam::Vec3;
use ozforge_core::ozone::arranging::{Lines, moved};
use ozforge_core::ozone::{Item, World, ops, props, scenery};
use ozforge_core::space::to_file;
use ozforge_core::{FileId, ItemId, Refusal, Target};
use ozforge_viewport::Camera;
use ozforge_viewport::world::Scene;

use super::arranging::Habits;
use super::locking::require_unlocked;
use super::stage::lines_of;
use crate::{Command, View};

/// A world and its selection, as a command finds them.
pub(super) struct Selected<'a> {
    pub file: FileId,
    pub world: &'a World,
    pub scene: &'a Scene,
    pub ids: Vec<ItemId>,
    /// The camera of the pane that was last pointed at.
    pub camera: Camera,
    pub grid: f32,
    /// The grid, or 0 with snapping off.
    pub snap: f32,
}

impl Selected<'_> {
    pub fn run(
        &self,
        ctx: &egui::Context,
        command: Command,
        view: &mut View<'_>,
        habits: &mut Habits,
    ) {
        let file = self.file;
        if command == Command::SelectAll {
            let shown = self.scene.items().map(|(id, _)| id);
            let unlocked = shown.filter(|&id| !self.scene.is_locked(id));
            return view.select(unlocked.map(|id| Target::item(file, id)));
        }
        if self.ids.is_empty() && command != Command::ShapeCollision {
            return;
        }

        if matches!(command, Command::Cut | Command::Delete)
            && let Err(refusal) = require_unlocked(view, &self.ids)
        {
            return view.refuse(refusal);
        }

        let ids = self.ids.clone();
        match command {
            Command::TurnQuarter => self.turn(view, habits, 90.0),
            Command::TurnLeft => self.turn(view, habits, 15.0),
            Command::TurnRight => self.turn(view, habits, -15.0),
            Command::NudgeRight => self.nudge(view, self.right()),
            Command::NudgeLeft => self.nudge(view, -self.right()),
            Command::NudgeAway => self.nudge(view, self.right().cross(Vec3::Z)),
            Command::NudgeNearer => self.nudge(view, -self.right().cross(Vec3::Z)),
            Command::NudgeUp => self.nudge(view, Vec3::Z),
            Command::NudgeDown => self.nudge(view, -Vec3::Z),
            Command::DropToFloor => self.change(view, "Drop to the floor", |item| {
                item.moved(Vec3::Z * self.rise_to_floor(item).unwrap_or(0.0))?
                    .keeping_texture_of(item)
            }),
            Command::FitCollision => view.edit("Fit a collision box", move |edit| {
                scenery::fit_collision(edit, file, &ids)
            }),
            Command::ShapeCollision => view.edit("Give collision", move |edit| {
                props::shape_collision(edit, file, &ids)
            }),
            Command::Duplicate => {
                let usual = Vec3::new(1.0, 1.0, 0.0) * self.grid.max(1.0);
                let offset = habits.duplicate(self.world, &self.lines()).unwrap_or(usual);
                view.edit("Duplicate", move |edit| {
                    ops::duplicate(edit, file, &ids, offset)
                });
            }
            Command::Copy => view.copy(ctx, ops::as_text(self.world, &ids), ids.len()),
            Command::Cut => {
                ctx.copy_text(ops::as_text(self.world, &ids));
                view.edit("Cut", move |edit| ops::delete(edit, file, &ids));
            }
            Command::Delete => view.edit("Delete", move |edit| ops::delete(edit, file, &ids)),
            _ => {}
        }
    }

    pub fn lines(&self) -> Lines {
        lines_of(self.world, &self.ids)
    }

    pub fn replace(&self, view: &mut View<'_>, label: &str, lines: Result<Lines, Refusal>) {
        let file = self.file;
        let lines = require_unlocked(view, &self.ids).and(lines);
        view.edit(label, move |edit| ops::replace(edit, file, &lines?));
    }

    fn change(
        &self,
        view: &mut View<'_>,
        label: &str,
        change: impl Fn(&Item) -> Result<Item, Refusal>,
    ) {
        let changed = |(id, item): (ItemId, Arc<Item>)| Ok((id, Arc::new(change(&item)?)));
        self.replace(view, label, self.lines().into_iter().map(changed).collect());
    }

    fn turn(&self, view: &mut View<'_>, habits: &mut Habits, degrees: f32) {
        let turn = habits.turn_of(self.lines()).by(degrees, self.snap);
        self.replace(view, "Turn", turn.map(|turn| habits.keep(turn)));
    }

    fn nudge(&self, view: &mut View<'_>, direction: Vec3) {
        self.replace(view, "Nudge", moved(&self.lines(), direction * self.grid));
    }

    /// The level axis that is nearest to the camera's right.
    fn right(&self) -> Vec3 {
        let view = self.camera.lens(glam::Vec2::ONE).view;
        let right = to_file(view.row(0).truncate());
        let axis = right.truncate().abs().max_position();
        Vec3::AXES[axis] * right[axis].signum()
    }

    fn rise_to_floor(&self, item: &Item) -> Option<f32> {
        let foot = match item.bounds() {
            Some(bounds) => bounds.centre().with_z(bounds.min.z),
            None => item.location()?,
        };
        Some(self.scene.floor_under(foot, &self.ids)? - foot.z)
    }
}
