//! The curves of some joints' channels, with their keys and the handles of the selected ones.

use std::collections::HashSet;

use egui::{Align2, Pos2, Rangef, Shape, pos2};
use ozforge_core::monster::Channel;

use super::Board;
use super::channels::{self, Channels};
use super::drag::{Grab, HeldHandle};
use super::marks::{Canvas, Knob, Mark};
use super::picking::Picker;
use super::sheet::Row;
use crate::monster::timeline::scale::round_step;
use crate::theme::{self, tokens};
use crate::widgets;

/// More curves than these joints have cannot be told apart.
const MAX_JOINTS: usize = 12;
const MAX_KEYS_WITH_HANDLES: usize = 60;
/// How far apart the samples of a curve are, in points.
const SAMPLE_SPACING: f32 = 2.0;
/// The room above and below the curves, and the least between the lines across them.
const MARGIN: f32 = 9.0;
const MIN_LINE_SPACING: f32 = 22.0;
/// The view is at least this many of a channel's steps high.
const MIN_STEPS_IN_VIEW: f32 = 100.0;

#[derive(Default)]
pub(super) struct Curves {
    channels: Channels,
    /// The least and the greatest value in view. They hold still during a drag.
    range: [f32; 2],
}

/// Until `Curves::y` has been applied, a point's `y` is the channel's value.
struct Curve {
    row: Row,
    channel: Channel,
    points: Vec<Pos2>,
}

/// From a key to one of its handles.
struct Arm {
    key: Pos2,
    knob: Knob,
}

impl Curves {
    pub fn show<'a>(&mut self, board: &Board<'a>, picker: &Picker) -> Canvas<'a> {
        self.channels.show(board);
        let joints = &board.focus.shown;
        if joints.is_empty() {
            board.note("Select a joint to see its curves");
            return Canvas::default();
        }
        if joints.len() > MAX_JOINTS {
            board.note(&format!(
                "Select at most {MAX_JOINTS} joints to see their curves"
            ));
            return Canvas::default();
        }
        if !joints
            .iter()
            .any(|&it| board.sheet.has_keys(Row::Joint(it)))
        {
            board.note("These joints have no keys here · Pose them, or press K");
            return Canvas::default();
        }

        let mut curves = Vec::new();
        let mut marks = Vec::new();
        for &joint in joints {
            for &channel in &self.channels.shown {
                curves.extend(
                    board
                        .strips_in_view()
                        .filter_map(|it| sampled(board, it, joint, channel)),
                );
                marks.extend(marks_on(board, joint, channel));
            }
        }
        let active = picker.channel.filter(|it| self.channels.shown.contains(it));
        let has_handles =
            |mark: &&Mark<'_>| mark.is_selected() && (active.is_none() || active == mark.channel);
        let with_handles = marks.iter().filter(has_handles).take(MAX_KEYS_WITH_HANDLES);
        let arms: Vec<Arm> = with_handles.flat_map(|mark| arms_of(board, mark)).collect();

        if !picker.is_dragging() {
            let on_curves = curves.iter().flat_map(|curve| curve.points.iter().copied());
            let points = on_curves
                .chain(marks.iter().map(|mark| mark.centre))
                .chain(arms.iter().map(|arm| arm.knob.centre));
            self.fit(points.map(|point| point.y));
        }
        self.paint(board, curves, marks, arms)
    }

    fn fit(&mut self, values: impl Iterator<Item = f32>) {
        let values = values.map(Rangef::point);
        let range = values.reduce(|a, b| Rangef::new(a.min.min(b.min), a.max.max(b.max)));
        let range = range.unwrap_or(Rangef::point(0.0));
        let least = MIN_STEPS_IN_VIEW * channels::step(self.channels.shown[0]);
        let range = range.expand((least - range.span()).max(0.0) / 2.0);
        self.range = [range.min, range.max];
    }

    fn units_per_point(&self, board: &Board<'_>) -> f32 {
        (self.range[1] - self.range[0]) / (board.area.height() - 2.0 * MARGIN).max(1.0)
    }

    fn y(&self, board: &Board<'_>, value: f32) -> f32 {
        board.area.bottom() - MARGIN - (value - self.range[0]) / self.units_per_point(board)
    }

    fn paint<'a>(
        &self,
        board: &Board<'a>,
        curves: Vec<Curve>,
        mut marks: Vec<Mark<'a>>,
        arms: Vec<Arm>,
    ) -> Canvas<'a> {
        let tokens = tokens(board.lanes.ui);
        let painter = board.painter();
        let on_screen = |point: Pos2| pos2(point.x, self.y(board, point.y));
        self.value_lines(board);

        let selected = marks.iter().filter(|mark| mark.is_selected());
        let lit_rows: HashSet<Row> = selected.map(|mark| mark.row).collect();
        for Curve {
            row,
            channel,
            points,
        } in curves
        {
            let is_faint = !lit_rows.is_empty() && !lit_rows.contains(&row);
            let color = channels::color(channel).gamma_multiply(if is_faint { 0.35 } else { 1.0 });
            let points = points.into_iter().map(on_screen).collect();
            painter.add(Shape::line(points, (1.5, color)));
        }
        for mark in &mut marks {
            mark.centre = on_screen(mark.centre);
        }

        let mut knobs = Vec::new();
        for Arm { key, mut knob } in arms {
            knob.centre = on_screen(knob.centre);
            painter.line_segment([on_screen(key), knob.centre], (1.0, tokens.accent));
            painter.circle(knob.centre, 3.0, tokens.sunken, (1.5, tokens.accent));
            knobs.push(knob);
        }
        Canvas {
            marks,
            knobs,
            units_per_point: self.units_per_point(board),
        }
    }

    /// Lines across the view at round values, each with its label.
    fn value_lines(&self, board: &Board<'_>) {
        let tokens = tokens(board.lanes.ui);
        let painter = board.painter();
        let channel = self.channels.shown[0];
        let finest = channels::step(channel);
        let least = MIN_LINE_SPACING * self.units_per_point(board) / finest;
        let step = finest * round_step(least.into()) as f32;

        let first = (self.range[0] / step).ceil() as i32;
        let count = (board.area.height() / MIN_LINE_SPACING) as usize + 1;
        for line in (first..=(self.range[1] / step).floor() as i32).take(count) {
            let value = line as f32 * step;
            let y = self.y(board, value).round() + 0.5;
            let strength = if line == 0 { 1.0 } else { 0.5 };
            painter.hline(
                board.area.x_range(),
                y,
                (1.0, tokens.line.gamma_multiply(strength)),
            );
            let text = widgets::decimals(value.into(), 3) + channels::unit(channel);
            let at = pos2(board.area.right() - 4.0, y);
            painter.text(at, Align2::RIGHT_CENTER, text, theme::small(), tokens.faint);
        }
    }
}

/// The part of a curve that is in view. A joint with no keys in the strip has none.
fn sampled(board: &Board<'_>, strip: usize, joint: usize, channel: Channel) -> Option<Curve> {
    let row = Row::Joint(joint);
    if board.sheet.entries(strip, row).is_empty() {
        return None;
    }
    let scale = &board.lanes.scale;
    let strip = &board.sheet.strips[strip];
    let hook = strip.hook(&board.lanes.stage.rig)?;
    let left = scale.x_of_secs(strip.start_secs()).max(board.area.left());
    let right = scale
        .x_of_secs(strip.last_secs().min(strip.end_secs))
        .min(board.area.right());
    if right <= left {
        return None;
    }

    let count = ((right - left) / SAMPLE_SPACING).ceil() as usize;
    let sample = |index: usize| {
        let x = left + (right - left) * index as f32 / count as f32;
        let time = strip
            .time_at(scale.secs(x))
            .max(strip.time_at(strip.start_secs()));
        pos2(x, hook.value(joint, channel, time))
    };
    let points = (0..=count).map(sample).collect();
    Some(Curve {
        row,
        channel,
        points,
    })
}

fn marks_on<'a>(board: &Board<'a>, joint: usize, channel: Channel) -> Vec<Mark<'a>> {
    let monster = board.lanes.stage.monster();
    let mut marks = board.marks_of(Row::Joint(joint), 0.0, board.area.y_range());
    for mark in &mut marks {
        let key = monster.key(mark.entries[0].key);
        mark.centre.y = key.map_or(0.0, |key| key.value(channel));
        mark.channel = Some(channel);
    }
    marks
}

fn arms_of(board: &Board<'_>, mark: &Mark<'_>) -> Vec<Arm> {
    let stage = board.lanes.stage;
    let strip = &board.sheet.strips[mark.strip];
    let (Row::Joint(joint), Some(channel), [entry], Some(hook)) =
        (mark.row, mark.channel, mark.entries, strip.hook(&stage.rig))
    else {
        return Vec::new();
    };

    let acting = hook.handles(joint, channel, entry.time);
    let mut arms = Vec::new();
    for (side, word) in ["before", "after"].into_iter().enumerate() {
        let Some(handle) = acting[side] else { continue };
        let x = board
            .lanes
            .scale
            .x_of_secs(strip.secs_at(entry.time + handle.x));
        let title = stage.monster().title_of(entry.key);
        let knob = Knob {
            centre: pos2(x, mark.centre.y + handle.y),
            name: format!("{} handle {word} {title}", channels::title(channel)),
            grab: Grab::Handle(HeldHandle {
                key: entry.key,
                strip: strip.clone(),
                time: entry.time,
                channel,
                side,
                acting,
            }),
        };
        arms.push(Arm {
            key: mark.centre,
            knob,
        });
    }
    arms
}
