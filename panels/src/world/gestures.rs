//! Turns a drag in the world viewport into a preview of changed lines.

use std::sync::Arc;

use glam::Vec3;
use ozforge_core::ozone::{Item, Kind, World, placing};
use ozforge_core::preview::{Pending, Preview};
use ozforge_core::{FileId, Files, ItemId, Refusal, number};
use ozforge_viewport::Ray;
use ozforge_viewport::world::{DrawBox, Move, Resize, Turn};

/// A turn goes by these steps while snapping is on, and by single degrees while it is off.
const SNAP_DEGREES: f32 = 15.0;

pub(super) enum Drag {
    Draw(Kind, DrawBox),
    Move(Vec<ItemId>, Move),
    Resize(ItemId, Resize),
    Turn(Vec<ItemId>, Turn),
}

pub(super) struct Progress {
    pub preview: Preview,
    /// What to show beside the pointer.
    pub measure: String,
}

/// What a drag needs to know of this frame. The ray is in the file's space.
pub(super) struct Aim {
    pub ray: Ray,
    pub grid: f32,
    pub is_vertical: bool,
}

fn measured(what: &str, measure: Vec3) -> String {
    let [x, y, z] = measure
        .to_array()
        .map(|value| number::shortest(number::tidy(value)));
    format!("{what}  X {x}   Y {y}   Z {z}")
}

impl Drag {
    pub fn label(&self) -> &'static str {
        match self {
            Self::Draw(..) => "Draw",
            Self::Move(..) => "Move",
            Self::Resize(..) => "Resize",
            Self::Turn(..) => "Turn",
        }
    }

    /// `None` while the pointer is somewhere that the drag cannot follow, such as the sky.
    pub fn progress(
        &self,
        files: &Files,
        file: FileId,
        world: &World,
        aim: &Aim,
    ) -> Option<Result<Progress, Refusal>> {
        let changed = |ids: &[ItemId], change: &dyn Fn(&Item) -> Result<Item, Refusal>| {
            let entries = ids.iter().filter_map(|&id| world.entry(id));
            entries
                .map(|entry| Ok((entry.id, Arc::new(change(&entry.item)?))))
                .collect::<Result<_, _>>()
                .map(Pending::Items)
        };

        let (change, measure) = match self {
            Self::Draw(kind, drag) => {
                let bounds = drag.update(aim.ray, aim.grid)?;
                let item = placing::new_item(files, file, *kind, None, bounds);
                let change = item.map(|item| Pending::NewItem(Arc::new(item)));
                (change, measured("Size", bounds.size()))
            }
            Self::Move(ids, drag) => {
                let offset = drag.update(aim.ray, aim.is_vertical, aim.grid)?;
                (
                    changed(ids, &|item| item.moved(offset)),
                    measured("Move", offset),
                )
            }
            Self::Turn(ids, drag) => {
                let step_degrees = if aim.grid > 0.0 { SNAP_DEGREES } else { 1.0 };
                let degrees = drag.update(aim.ray, step_degrees)?;
                (
                    changed(ids, &|item| item.turned(drag.pivot, degrees)),
                    format!("Turn  {}°", number::shortest(degrees)),
                )
            }
            Self::Resize(id, drag) => {
                let bounds = drag.update(aim.ray, aim.grid)?;
                (
                    changed(&[*id], &|item| item.resized(bounds)),
                    measured("Size", bounds.size()),
                )
            }
        };
        Some(change.map(|change| Progress {
            preview: Preview { file, change },
            measure,
        }))
    }
}
