//! The grid of a flat view, and the coordinates along its edges.

use egui::{Align2, Pos2, Ui, pos2};
use ozforge_core::number::{shortest, tidy};
use ozforge_viewport::{Grid, Lens};

use super::handles::AXIS_NAMES;
use super::stage::Stage;
use crate::theme::AXES;

const MIN_LINE_GAP_POINTS: f32 = 12.0;
const MIN_NUMBER_GAP_POINTS: f32 = 48.0;
const MARGIN: f32 = 2.0;

/// The snapping grid, or a coarser one where that would be too dense to read.
fn spacing(lens: &Lens, snap_grid: f32) -> f32 {
    let least = MIN_LINE_GAP_POINTS * lens.scale_at(lens.camera.pivot);
    if snap_grid >= least {
        snap_grid
    } else {
        least.log2().ceil().exp2()
    }
}

/// Every so many lines, one is stronger and has a number.
fn period(spacing: f32) -> f32 {
    if spacing < 0.25 { 5.0 } else { 4.0 }
}

/// `grid` as a flat view shows it.
pub(super) fn flat_grid(grid: Grid, lens: &Lens) -> Grid {
    let spacing = spacing(lens, grid.spacing);
    Grid {
        spacing,
        period: period(spacing),
        // It does not fade within the view.
        reach: 3.0 * lens.size.length() * lens.scale_at(lens.camera.pivot),
        color: grid.color.with_w(0.4),
        ..grid
    }
}

impl Stage<'_> {
    /// Numbers the strong lines along the top and the left, wherever nothing else is.
    pub fn paint_rulers(&self, ui: &Ui, snap_grid: f32) {
        let lens = &self.view3d.lens;
        let spacing = spacing(lens, snap_grid);
        let is_roomy = spacing >= MIN_NUMBER_GAP_POINTS * lens.scale_at(lens.camera.pivot);
        let step = if is_roomy {
            spacing
        } else {
            spacing * period(spacing)
        };

        let view = self.view3d.response.rect;
        let along_top = |at: Pos2| (pos2(at.x, view.top() + MARGIN), Align2::CENTER_TOP);
        let along_left = |at: Pos2| (pos2(view.left() + MARGIN, at.y), Align2::LEFT_CENTER);
        self.paint_ruler(ui, [view.left_top(), view.right_top()], step, along_top);
        self.paint_ruler(ui, [view.left_top(), view.left_bottom()], step, along_left);
    }

    fn paint_ruler(
        &self,
        ui: &Ui,
        ends: [Pos2; 2],
        step: f32,
        anchor: impl Fn(Pos2) -> (Pos2, Align2),
    ) {
        let [from, to] = ends.map(|end| self.ray(end).origin);
        let run = to - from;
        let axis = run.abs().max_position();
        let first = (from[axis].min(to[axis]) / step).ceil() as i32;
        let last = (from[axis].max(to[axis]) / step).floor() as i32;
        let room = ends[0].distance(ends[1]) / MIN_LINE_GAP_POINTS;

        for line in (first..=last).take(room as usize) {
            let value = line as f32 * step;
            let (at, align) = anchor(ends[0].lerp(ends[1], (value - from[axis]) / run[axis]));
            let text = format!("{} {}", AXIS_NAMES[axis], shortest(tidy(value)));
            let name = format!("Ruler at {text}");
            if let Some(plate) = self.view3d.spare_tag(ui, (at, align), &text, AXES[axis], 0) {
                self.view3d.name(ui, plate, &name);
            }
        }
    }
}
