//! The lane of cues, in which they are added, dragged, renamed and deleted.

use egui::{
    Align2, CursorIcon, Id, LayerId, Order, Popup, Rangef, Rect, Response, Sense, Ui, UiBuilder,
    pos2, vec2,
};
use egui_phosphor::regular as icon;
use ozforge_core::Target;
use ozforge_core::monster::{Element, Monster, Reel};

use super::lanes::Lanes;
use crate::monster::add_menu::cue_items;
use crate::monster::rig_tree::id_box;
use crate::theme::{self, tokens};
use crate::{Command, View, kind_icons, widgets};

const MARK_WIDTH: f32 = 16.0;
const MAX_NAME_WIDTH: f32 = 130.0;
/// With less room before the next mark, a cue shows only its icon.
const MIN_NAME_WIDTH: f32 = 34.0;
const MAX_MARKS: usize = 500;

/// Tells apart the times that a cue comes, and stays the same while the cue is dragged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Occurrence {
    cue: usize,
    step: Option<usize>,
    /// Of a state's animation, within that step.
    pass: usize,
}

/// With the id of the box.
#[derive(Clone, Copy, PartialEq)]
enum Renaming {
    Begins(Id),
    Typing(Id),
}

/// In order of time.
fn occurrences(monster: &Monster, reel: &Reel) -> Vec<(Occurrence, u64)> {
    let mut found: Vec<(Occurrence, u64)> = Vec::new();
    for event in reel
        .cues(monster, 0..reel.length_micros())
        .iter()
        .take(MAX_MARKS)
    {
        let cue = event.index;
        let step = reel.phase_at(event.micros).step;
        let pass = found
            .iter()
            .filter(|(it, _)| (it.cue, it.step) == (cue, step))
            .count();
        found.push((Occurrence { cue, step, pass }, event.micros));
    }
    found
}

impl Lanes<'_> {
    pub fn cues(&self, view: &mut View<'_>, lane: Rangef) {
        self.add_button(view, lane);
        self.empty_lane(view, lane);

        let all = occurrences(self.stage.monster(), self.reel);
        for (index, &(occurrence, micros)) in all.iter().enumerate() {
            let x = self.scale.x(micros);
            let next = all
                .get(index + 1)
                .map_or(f32::MAX, |&(_, it)| self.scale.x(it));
            if let Some(target) = self.stage.target(Element::Cue(occurrence.cue)) {
                let is_selected = view.selection().contains(&target);
                let rect = self.paint_mark(occurrence.cue, Rangef::new(x, next), lane, is_selected);
                self.use_mark(view, occurrence, target, rect);
            }
        }
    }

    fn add_button(&self, view: &mut View<'_>, lane: Rangef) {
        let centre = pos2(self.scale.track.left() - 14.0, lane.center());
        let rect = Rect::from_center_size(centre, vec2(20.0, lane.span()));
        let button = self
            .interact(rect, "add cue", Sense::click(), "Add a cue".to_owned())
            .on_hover_text("Add a cue at the playhead");
        let tokens = tokens(self.ui);
        let painter = self.ui.painter();
        if button.hovered() {
            painter.rect_filled(rect, 3, tokens.hover);
        }
        painter.text(
            centre,
            Align2::CENTER_CENTER,
            icon::PLUS,
            theme::icon_font(12.0),
            tokens.text,
        );
        Popup::menu(&button).show(|ui| cue_items(ui, view));
    }

    /// It scrubs as the rest of the track does, and its menu adds a cue where it was clicked.
    fn empty_lane(&self, view: &mut View<'_>, lane: Rangef) {
        let rect = Rect::from_x_y_ranges(self.scale.track.x_range(), lane);
        let response = self.interact(rect, "cue lane", Sense::click(), "Cue lane".to_owned());
        if let Some(pointer) = response.interact_pointer_pos() {
            self.scrub(view, pointer.x);
        }
        response.context_menu(|ui| cue_items(ui, view));
    }

    /// A flag whose pole is at the start of `room`. Returns its place.
    fn paint_mark(&self, cue: usize, room: Rangef, lane: Rangef, is_selected: bool) -> Rect {
        let cue = &self.stage.monster().rig.cues[cue];
        let (glyph, color) = kind_icons::of_cue(cue.kind);
        let tokens = tokens(self.ui);
        let painter = self.painter();
        let plate = painter.add(egui::Shape::Noop);

        let mut rect = Rect::from_x_y_ranges(room.min..=room.min + MARK_WIDTH, lane.shrink(1.0));
        let font = theme::icon_font(11.0);
        painter.text(
            rect.center(),
            Align2::CENTER_CENTER,
            glyph,
            font,
            theme::legible(self.ui, color),
        );
        let width = (room.span() - MARK_WIDTH - 6.0).min(MAX_NAME_WIDTH);
        if width >= MIN_NAME_WIDTH {
            let at = rect.right_center();
            let name = widgets::paint_text(
                &painter,
                at,
                Align2::LEFT_CENTER,
                &cue.id,
                theme::small(),
                tokens.text,
                width,
            );
            rect.max.x = name.right() + 4.0;
        }

        let fill = if is_selected {
            tokens.selected
        } else {
            tokens.hover
        };
        painter.set(plate, egui::Shape::rect_filled(rect, 3, fill));
        painter.vline(room.min, lane, (2.0, color));
        rect
    }

    fn use_mark(&self, view: &mut View<'_>, occurrence: Occurrence, target: Target, rect: Rect) {
        let cue = &self.stage.monster().rig.cues[occurrence.cue];
        let label = format!("Mark of {}", cue.id);
        let about = format!(
            "{}: {} at {} · Drag to move it, double-click to rename it",
            cue.id,
            cue.kind.name(),
            cue.socket
        );
        let response = self
            .interact(
                rect.intersect(self.scale.track),
                occurrence,
                Sense::click_and_drag(),
                label,
            )
            .on_hover_cursor(CursorIcon::Grab)
            .on_hover_text(about);
        if response.clicked() || response.secondary_clicked() || response.drag_started() {
            view.select([target]);
        }

        self.drag(view, &response, "Move a cue", |monster, reel, delta| {
            let mut all = occurrences(monster, reel).into_iter();
            if let Some((_, from)) = all.find(|&(it, _)| it == occurrence) {
                let to = self.scale.snapped(self.scale.x(from) + delta);
                reel.move_cue(monster, occurrence.cue, from, to);
            }
        });
        response.context_menu(|ui| {
            widgets::command_items(
                ui,
                view,
                &[Command::Rename, Command::Duplicate, Command::Delete],
            );
        });
        self.rename_in_place(view, &response, target, occurrence.cue);
    }

    /// A double click puts a box for the id over the mark, until that loses the focus.
    fn rename_in_place(&self, view: &mut View<'_>, mark: &Response, target: Target, cue: usize) {
        let ctx = self.ui.ctx();
        let id = mark.id.with("rename");
        let key = Id::new("cue that is being renamed");
        // The box comes a frame later, since the click outside it would take its focus away again.
        let renaming = ctx.data(|data| data.get_temp::<Renaming>(key));
        if mark.double_clicked() {
            ctx.data_mut(|data| data.insert_temp(key, Renaming::Begins(id)));
            ctx.request_repaint();
            return;
        } else if renaming == Some(Renaming::Begins(id)) {
            ctx.data_mut(|data| data.insert_temp(key, Renaming::Typing(id)));
            ctx.memory_mut(|memory| memory.request_focus(id));
        } else if renaming != Some(Renaming::Typing(id)) {
            return;
        }

        let corner = mark.rect.left_center() - vec2(0.0, theme::ROW_HEIGHT / 2.0);
        let rect = Rect::from_min_size(corner, vec2(MAX_NAME_WIDTH, theme::ROW_HEIGHT));
        let builder = UiBuilder::new()
            .layer_id(LayerId::new(Order::Foreground, id))
            .max_rect(rect);
        let ui = &mut Ui::new(ctx.clone(), id.with("box"), builder);
        id_box(ui, view, self.stage, id, target, Element::Cue(cue));
        if !ctx.memory(|memory| memory.has_focus(id)) {
            ctx.data_mut(|data| data.remove::<Renaming>(key));
        }
    }
}
