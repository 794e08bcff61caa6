//! The array tool: one drag repeats the selection in a line, a grid or a ring.

use egui::{Key, Pos2, Ui};
use egui_phosphor::regular as icon;
use glam::{Vec2, Vec3};
use ozforge_core::number::snap;
use ozforge_core::ozone::arranging::{self, Array};
use ozforge_core::ozone::ops;
use ozforge_core::space::Bounds;
use ozforge_viewport::world::Move;

use super::gestures::measured;
use super::stage::Stage;
use super::tools::{Tool, Tools};
use super::{ghost, overlay};
use crate::theme::tokens;
use crate::{View, widgets};

const MAX_COUNT: usize = 100;
/// A drag within this slope of an axis runs straight along it.
const STRAIGHT_SLOPE: f32 = 0.15;

#[derive(Clone, Copy, PartialEq)]
enum Pattern {
    Line,
    Grid,
    Ring,
}

pub(super) struct ArrayOptions {
    pattern: Pattern,
    /// Of a line or a ring, with the original.
    count: usize,
    columns: usize,
    rows: usize,
}

impl Default for ArrayOptions {
    fn default() -> Self {
        Self {
            pattern: Pattern::Line,
            count: 8,
            columns: 3,
            rows: 3,
        }
    }
}

impl ArrayOptions {
    pub fn ui(&mut self, ui: &mut Ui) {
        for (pattern, glyph, label) in [
            (Pattern::Line, icon::DOTS_THREE, "In a line"),
            (Pattern::Grid, icon::DOTS_NINE, "In a grid"),
            (Pattern::Ring, icon::CIRCLE_DASHED, "In a ring"),
        ] {
            if widgets::icon_button(ui, glyph, label, self.pattern == pattern).clicked() {
                self.pattern = pattern;
            }
        }

        let mut count_box = |label: &str, count: &mut usize, least: usize| {
            ui.weak(label);
            let field = widgets::number_box(count)
                .range(least..=MAX_COUNT)
                .speed(0.1);
            widgets::add_number_box(ui, label, field);
        };
        if self.pattern == Pattern::Grid {
            count_box("Columns", &mut self.columns, 1);
            count_box("Rows", &mut self.rows, 1);
        } else {
            count_box("Count", &mut self.count, 2);
        }
    }

    fn hint(&self) -> &'static str {
        match self.pattern {
            Pattern::Line => {
                "Drag to where the last one goes, with Shift upward · Esc leaves the tool"
            }
            Pattern::Grid => "Drag to the grid's far corner · Esc leaves the tool",
            Pattern::Ring => "Drag to the middle of the ring · Esc leaves the tool",
        }
    }

    /// `None` until the drag has gone far enough to keep the copies apart.
    fn array(&self, centre: Vec3, offset: Vec3, grid: f32) -> Option<Array> {
        // Half steps let a short row follow the pointer closely enough.
        let step = |length: f32, count: usize| {
            snap(length / (count.max(2) - 1) as f32, (grid / 2.0).max(0.01))
        };
        match self.pattern {
            Pattern::Line => {
                let longest = offset.abs().max_element();
                let straightened = offset.map(|it| {
                    if it.abs() < longest * STRAIGHT_SLOPE {
                        0.0
                    } else {
                        it
                    }
                });
                let step = straightened.map(|length| step(length, self.count));
                let count = self.count;
                (step != Vec3::ZERO).then_some(Array::Line { step, count })
            }
            Pattern::Grid => {
                let Self { columns, rows, .. } = *self;
                let step = Vec2::new(step(offset.x, columns), step(offset.y, rows));
                let is_apart = (step.x != 0.0 || columns == 1) && (step.y != 0.0 || rows == 1);
                is_apart.then_some(Array::Grid {
                    step,
                    columns,
                    rows,
                })
            }
            Pattern::Ring => {
                let radius = offset.with_z(0.0).map(|it| snap(it, grid.max(0.01)));
                let centre = centre + radius;
                let count = self.count;
                (radius != Vec3::ZERO).then_some(Array::Ring { centre, count })
            }
        }
    }
}

#[derive(Default)]
pub(super) struct ArrayDrag(Option<Move>);

impl ArrayDrag {
    pub fn handle(&mut self, ui: &Ui, view: &mut View<'_>, stage: &Stage<'_>, tools: &mut Tools) {
        stage.view3d.hint(ui, tools.array.hint());
        let lines = stage.selected_lines();
        let Some(extent) = arranging::extent(&lines) else {
            return;
        };
        if let Some(origin) = stage.view3d.drag_start() {
            self.0 = grip(stage, extent, origin).map(Move::begin);
        }
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.0 = None;
        }
        let Some((drag, pointer)) = self.0.zip(ui.pointer_latest_pos()) else {
            return;
        };

        let is_vertical = ui.input(|input| input.modifiers.shift);
        let offset = drag.update(stage.ray(pointer), is_vertical, 0.0);
        let array = offset.and_then(|it| tools.array.array(extent.centre(), it, tools.snap()));
        if stage.view3d.response.dragged() {
            if let Some(array) = array {
                paint(ui, stage, extent, array);
            }
            return;
        }

        self.0 = None;
        if let Some(array) = array {
            let file = stage.file;
            let ids = stage.selected.to_vec();
            view.edit("Array", move |edit| ops::repeat(edit, file, &ids, array));
            tools.choose(Tool::Select);
        }
    }
}

/// The point that a drag from `origin` takes hold of: on the selection, or else level with its foot.
fn grip(stage: &Stage<'_>, extent: Bounds, origin: Pos2) -> Option<Vec3> {
    match stage.pick(origin, &[]) {
        Some((id, point)) if stage.selected.contains(&id) => Some(point),
        Some(_) | None if stage.is_elevation() => Some(stage.footing(origin)?.point),
        Some(_) | None => stage.ray(origin).meet_plane(extent.min, Vec3::Z),
    }
}

/// Each copy is shown as the box round the selection.
fn paint(ui: &Ui, stage: &Stage<'_>, extent: Bounds, array: Array) {
    let size = extent.size().max(Vec3::splat(0.5));
    let places = array.places(extent.centre());
    let boxes: Vec<Bounds> = places.map(|centre| Bounds::centred(centre, size)).collect();
    ghost::boxes(stage, &boxes, tokens(ui).accent);

    let measure = match array {
        Array::Line { step, .. } => measured("Step", step),
        Array::Grid { step, .. } => measured("Step", step.extend(0.0)),
        Array::Ring { centre, .. } => measured("To the middle", centre - extent.centre()),
    };
    overlay::paint_measure(ui, stage.view3d, &measure);
}
