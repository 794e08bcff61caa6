//! What a view of keys puts on screen for the pointer to take: marks for keys, and knobs.

use egui::{
    Color32, Mesh, Pos2, Rangef, Rect, Sense, Stroke, StrokeKind, Vec2, WidgetInfo, WidgetType,
    vec2,
};
use ozforge_core::monster::{Channel, Element};

use super::Board;
use super::drag::Grab;
use super::sheet::{Entry, Row, count_selected};
use crate::theme::tokens;

/// Keys that are nearer than this on screen share a mark.
const MIN_GAP: f32 = 5.0;
const PICK_RADIUS: f32 = 8.0;
const DIAMOND_RADIUS: f32 = 5.0;
const POINT_RADIUS: f32 = 4.0;
/// A screen reader is told of only so many marks. Zooming in brings it the rest.
const MAX_NAMED: usize = 120;

/// One key, or several of a row that are at the same place.
pub(super) struct Mark<'a> {
    pub centre: Pos2,
    /// The heights between which it shows.
    pub visible: Rangef,
    pub row: Row,
    pub strip: usize,
    /// Never empty.
    pub entries: &'a [Entry],
    /// The curve that it is on.
    pub channel: Option<Channel>,
}

/// Something to drag that is no key.
pub(super) struct Knob {
    pub centre: Pos2,
    pub name: String,
    pub grab: Grab,
}

#[derive(Default)]
pub(super) struct Canvas<'a> {
    pub marks: Vec<Mark<'a>>,
    pub knobs: Vec<Knob>,
    /// How much a channel's value grows for each point up the screen.
    pub units_per_point: f32,
}

impl<'a> Board<'a> {
    /// The marks of a row that are in view, at one height.
    pub fn marks_of(&self, row: Row, y: f32, visible: Rangef) -> Vec<Mark<'a>> {
        let scale = &self.lanes.scale;
        let mut marks = Vec::new();
        for index in self.strips_in_view() {
            let strip = &self.sheet.strips[index];
            let x_of = |entry: &Entry| scale.x_of_secs(strip.secs_at(entry.time));
            let right = scale.x_of_secs(strip.end_secs).min(self.area.right()) + 0.5;

            let all = self.sheet.entries(index, row);
            let mut rest = &all[all.partition_point(|it| x_of(it) < self.area.left())..];
            while let Some(x) = rest.first().map(x_of).filter(|&x| x <= right) {
                let next_time = strip.time_at(scale.secs(x + MIN_GAP));
                let count = 1 + rest[1..].partition_point(|it| it.time < next_time);
                let (entries, later) = rest.split_at(count);
                rest = later;
                marks.push(Mark {
                    centre: Pos2::new(x, y),
                    visible,
                    row,
                    strip: index,
                    entries,
                    channel: None,
                });
            }
        }
        marks
    }
}

impl Mark<'_> {
    pub fn keys(&self) -> Vec<Element> {
        self.entries.iter().map(|entry| entry.key).collect()
    }

    pub fn is_selected(&self) -> bool {
        count_selected(self.entries) == self.entries.len()
    }

    pub fn is_in(&self, rect: Rect) -> bool {
        rect.expand(DIAMOND_RADIUS / 2.0).contains(self.centre)
            && rect.y_range().intersects(self.visible)
    }

    pub fn secs(&self, board: &Board<'_>) -> f64 {
        board.sheet.strips[self.strip].secs_at(self.entries[0].time)
    }

    fn name(&self, board: &Board<'_>) -> String {
        let stage = board.lanes.stage;
        let monster = stage.monster();
        let key = self.entries[0].key;
        let time = monster.key(key).map_or(0.0, |key| key.time);
        let animation = monster.title_of(key.parent().unwrap_or(key));
        let row = self.row.title(stage);
        let what = match (self.row, self.channel) {
            (_, Some(channel)) => format!("{} of {row}", super::channels::title(channel)),
            (Row::All, None) => "Keys".to_owned(),
            (Row::Limb(_), None) => format!("Keys of {row}"),
            (Row::Joint(_), None) => format!("Key of {row}"),
        };
        format!("{what} at {time} of {animation}")
    }
}

impl<'a> Canvas<'a> {
    /// Of marks that lie on each other, one on the curve of `preferred`.
    pub fn mark_at(&self, pointer: Pos2, preferred: Option<Channel>) -> Option<&Mark<'a>> {
        let distance = |mark: &Mark<'_>| {
            let penalty = if mark.channel == preferred { 0.0 } else { 0.5 };
            mark.centre.distance(pointer) + penalty
        };
        let marks = self.marks.iter();
        marks
            .filter(|mark| mark.visible.contains(pointer.y) && distance(mark) <= PICK_RADIUS)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The nearest knob, unless a mark is nearer.
    pub fn knob_at(&self, pointer: Pos2) -> Option<&Knob> {
        let mark = self.mark_at(pointer, None);
        let limit = mark.map_or(PICK_RADIUS, |mark| mark.centre.distance(pointer));
        let distance = |knob: &Knob| knob.centre.distance(pointer);
        let near = self.knobs.iter().filter(|knob| distance(knob) < limit);
        near.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    pub fn paint(&self, board: &Board<'_>, selection_box: Option<Rect>) {
        let tokens = tokens(board.lanes.ui);
        for marks in self.marks.chunk_by(|a, b| a.visible == b.visible) {
            let mut mesh = Mesh::default();
            mesh.reserve_vertices(8 * marks.len());
            mesh.reserve_triangles(4 * marks.len());
            for mark in marks {
                let (radius, color) = match (mark.channel, mark.row) {
                    (Some(channel), _) => (POINT_RADIUS, super::channels::color(channel)),
                    (None, Row::Joint(_)) => (DIAMOND_RADIUS, tokens.text),
                    (None, _) => (DIAMOND_RADIUS, tokens.muted),
                };
                let is_lit = mark.is_selected() || selection_box.is_some_and(|it| mark.is_in(it));
                let centre = mark.centre.round();
                diamond(&mut mesh, centre, radius + 1.5, tokens.sunken);
                diamond(
                    &mut mesh,
                    centre,
                    radius,
                    if is_lit { tokens.accent } else { color },
                );
                if !is_lit && count_selected(mark.entries) > 0 {
                    diamond(&mut mesh, centre, radius - 2.0, tokens.accent);
                }
            }
            let clip = Rect::from_x_y_ranges(board.area.x_range(), marks[0].visible);
            board.painter().with_clip_rect(clip).add(mesh);
        }

        if let Some(rect) = selection_box {
            let fill = tokens.accent.gamma_multiply(0.12);
            let stroke = Stroke::new(1.0, tokens.accent);
            board
                .painter()
                .rect(rect, 0, fill, stroke, StrokeKind::Inside);
        }
        self.tell_screen_reader(board);
    }

    fn tell_screen_reader(&self, board: &Board<'_>) {
        let ui = board.lanes.ui;
        let place = |index: usize, centre: Pos2| {
            let rect = Rect::from_center_size(centre, Vec2::splat(2.0 * DIAMOND_RADIUS));
            ui.interact(rect, ui.id().with(("mark", index)), Sense::hover())
        };
        let shown = self
            .marks
            .iter()
            .filter(|it| it.visible.contains(it.centre.y));
        for (index, mark) in shown.take(MAX_NAMED).enumerate() {
            place(index, mark.centre).widget_info(|| {
                WidgetInfo::selected(
                    WidgetType::Button,
                    true,
                    mark.is_selected(),
                    mark.name(board),
                )
            });
        }
        for (index, knob) in self.knobs.iter().enumerate() {
            crate::widgets::name(&place(MAX_NAMED + index, knob.centre), &knob.name);
        }
    }
}

fn diamond(mesh: &mut Mesh, centre: Pos2, radius: f32, color: Color32) {
    let first = mesh.vertices.len() as u32;
    for corner in [
        vec2(0.0, -radius),
        vec2(radius, 0.0),
        vec2(0.0, radius),
        vec2(-radius, 0.0),
    ] {
        mesh.colored_vertex(centre + corner, color);
    }
    mesh.add_triangle(first, first + 1, first + 2);
    mesh.add_triangle(first, first + 2, first + 3);
}
