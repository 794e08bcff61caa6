//! The box that a click on one of the gizmo's handles opens, for a distance, a size or an angle.

use egui::{Key, Pos2, Ui, vec2};
use glam::Vec3;
use ozforge_core::number::{self, shortest, tidy};
use ozforge_core::ozone::arranging::{Lines, moved};
use ozforge_core::ozone::ops;
use ozforge_core::{Refusal, refuse};

use super::arranging::Habits;
use super::handles::{AXIS_NAMES, Gizmo, Handle};
use super::stage::Stage;
use crate::{View, widgets};

pub(super) struct TypedValue {
    handle: Handle,
    at: Pos2,
    /// What the box held when it opened.
    old: String,
    text: String,
    is_new: bool,
}

impl TypedValue {
    pub fn new(gizmo: &Gizmo, handle: Handle, at: Pos2) -> Self {
        let old = match handle {
            Handle::Resize(face) => shortest(tidy(gizmo.frame.bounds.size()[face.axis])),
            Handle::Move(_) | Handle::Turn => "0".to_owned(),
        };
        Self {
            handle,
            at,
            text: old.clone(),
            old,
            is_new: true,
        }
    }

    /// Returns itself while it stays open.
    pub fn show(
        mut self,
        ui: &Ui,
        view: &mut View<'_>,
        stage: &Stage<'_>,
        gizmo: Option<&Gizmo>,
        grid: f32,
        habits: &mut Habits,
    ) -> Option<Self> {
        let gizmo = gizmo?;
        let (label, step_name) = match self.handle {
            Handle::Move(axis) => (format!("Move along {} by", AXIS_NAMES[axis]), "Move"),
            Handle::Resize(face) => (format!("Size along {}", AXIS_NAMES[face.axis]), "Resize"),
            Handle::Turn => ("Turn by degrees".to_owned(), "Turn"),
        };

        let area =
            egui::Area::new(ui.id().with("typed value")).fixed_pos(self.at + vec2(14.0, 10.0));
        let shown = area.order(egui::Order::Foreground).show(ui.ctx(), |ui| {
            let frame = egui::Frame::popup(ui.style());
            frame
                .show(ui, |ui| ui.horizontal(|ui| self.field(ui, &label)).inner)
                .inner
        });
        if !shown.inner.lost_focus() {
            return Some(self);
        }

        if ui.input(|input| input.key_pressed(Key::Enter)) {
            let file = stage.file;
            let lines = self.changed(stage, gizmo, grid, habits);
            view.edit(step_name, move |edit| ops::replace(edit, file, &lines?));
        }
        None
    }

    fn field(&mut self, ui: &mut Ui, label: &str) -> egui::Response {
        ui.label(label);
        let mut output = egui::TextEdit::singleline(&mut self.text)
            .desired_width(64.0)
            .show(ui);
        widgets::name(&output.response, label);

        // An area's first frame only measures it, and cannot take the focus.
        if self.is_new && !ui.is_sizing_pass() {
            self.is_new = false;
            output.response.request_focus();
            let all = egui::text::CCursorRange::select_all(&output.galley);
            output.state.cursor.set_char_range(Some(all));
            output.state.store(ui.ctx(), output.response.id);
        }
        output.response.response
    }

    fn changed(
        &self,
        stage: &Stage<'_>,
        gizmo: &Gizmo,
        grid: f32,
        habits: &mut Habits,
    ) -> Result<Lines, Refusal> {
        let value = number::typed(&widgets::worked_out(self.text.clone(), &self.old))? as f32;
        let lines = stage.selected_lines();
        match self.handle {
            Handle::Move(axis) => moved(&lines, Vec3::AXES[axis] * value),
            Handle::Turn => Ok(habits.keep(habits.turn_of(lines).by(value, grid)?)),
            Handle::Resize(_) if value <= 0.0 => refuse!("a size must be above 0"),
            Handle::Resize(face) => {
                let bounds = gizmo.frame.bounds;
                let growth = (value - bounds.size()[face.axis]) * face.outward()[face.axis];
                gizmo.frame.resized(
                    &lines,
                    face.moved(bounds, tidy(face.level(bounds) + growth)),
                )
            }
        }
    }
}
