//! What keys and menus do to the selected items.

use std::sync::Arc;

use glam::Vec3;
use ozforge_core::ozone::{Item, World, ops, scenery};
use ozforge_core::space::{Bounds, to_file};
use ozforge_core::{FileId, ItemId, Refusal, Target};
use ozforge_viewport::Camera;
use ozforge_viewport::world::Scene;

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
}

impl Selected<'_> {
    pub fn run(&self, ctx: &egui::Context, command: Command, view: &mut View<'_>) {
        let file = self.file;
        if command == Command::SelectAll {
            return view.select(self.scene.items().map(|(id, _)| Target::item(file, id)));
        }
        if self.ids.is_empty() {
            return;
        }

        let ids = self.ids.clone();
        match command {
            Command::TurnQuarter => self.turn(view, 90.0),
            Command::TurnLeft => self.turn(view, 15.0),
            Command::TurnRight => self.turn(view, -15.0),
            Command::NudgeRight => self.nudge(view, self.right()),
            Command::NudgeLeft => self.nudge(view, -self.right()),
            Command::NudgeAway => self.nudge(view, self.right().cross(Vec3::Z)),
            Command::NudgeNearer => self.nudge(view, -self.right().cross(Vec3::Z)),
            Command::NudgeUp => self.nudge(view, Vec3::Z),
            Command::NudgeDown => self.nudge(view, -Vec3::Z),
            Command::DropToFloor => self.change(view, "Drop to the floor", |item| {
                item.moved(Vec3::Z * self.rise_to_floor(item).unwrap_or(0.0))
            }),
            Command::FitCollision => view.edit("Fit a collision box", move |edit| {
                scenery::fit_collision(edit, file, &ids)
            }),
            Command::Duplicate => {
                let offset = Vec3::new(1.0, 1.0, 0.0) * self.grid.max(1.0);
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

    fn items(&self) -> impl Iterator<Item = (ItemId, &Item)> {
        let entries = self.ids.iter().filter_map(|&id| self.world.entry(id));
        entries.map(|entry| (entry.id, &*entry.item))
    }

    fn change(
        &self,
        view: &mut View<'_>,
        label: &str,
        change: impl Fn(&Item) -> Result<Item, Refusal>,
    ) {
        let changed: Result<Vec<_>, Refusal> = self
            .items()
            .map(|(id, item)| Ok((id, Arc::new(change(item)?))))
            .collect();
        let file = self.file;
        view.edit(label, move |edit| ops::replace(edit, file, &changed?));
    }

    fn turn(&self, view: &mut View<'_>, degrees: f32) {
        let places = Bounds::around(self.items().filter_map(|(_, item)| item.location()));
        let pivot = places.map_or(Vec3::ZERO, Bounds::centre);
        self.change(view, "Turn", |item| item.turned(pivot, degrees));
    }

    fn nudge(&self, view: &mut View<'_>, direction: Vec3) {
        self.change(view, "Nudge", |item| item.moved(direction * self.grid));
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
