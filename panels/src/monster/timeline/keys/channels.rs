//! The column beside the curves, in which their channels are chosen.

use egui::{Align2, Color32, Rect, Sense, WidgetInfo, WidgetType, pos2, vec2};
use ozforge_core::monster::{Channel, Key};

use super::sheet::Row;
use super::{Board, ROW_HEIGHT};
use crate::theme::{self, AXES, tokens};
use crate::widgets;

/// In the order of [`Channel::ALL`], each with its unit and the step to which a drag rounds it.
const GROUPS: [(&str, &str, f32); 3] = [
    ("Position", " m", 0.001),
    ("Rotation", "°", 0.1),
    ("Scale", "×", 0.001),
];
const ROTATION: usize = 1;
const AXIS_NAMES: [&str; 3] = ["X", "Y", "Z"];
const CHIP_WIDTH: f32 = 20.0;

fn group_of(channel: Channel) -> usize {
    channel as usize / 3
}

fn members(group: usize) -> &'static [Channel] {
    &Channel::ALL[3 * group..][..3]
}

pub(super) fn title(channel: Channel) -> String {
    format!(
        "{} {}",
        GROUPS[group_of(channel)].0,
        AXIS_NAMES[channel.axis()]
    )
}

pub(super) fn unit(channel: Channel) -> &'static str {
    GROUPS[group_of(channel)].1
}

pub(super) fn step(channel: Channel) -> f32 {
    GROUPS[group_of(channel)].2
}

pub(super) fn color(channel: Channel) -> Color32 {
    AXES[channel.axis()]
}

#[derive(Default)]
pub(super) struct Channels {
    /// All of one group, since they share a scale. Empty only before the first frame.
    pub shown: Vec<Channel>,
    /// The joints that they were chosen for.
    joints: Vec<usize>,
}

impl Channels {
    pub fn show(&mut self, board: &Board<'_>) {
        if self.joints != board.focus.shown || self.shown.is_empty() {
            self.joints.clone_from(&board.focus.shown);
            self.suit_joints(board);
        }

        for (group, (name, ..)) in GROUPS.into_iter().enumerate() {
            let top = board.names.top() + group as f32 * ROW_HEIGHT + 2.0;
            let row =
                Rect::from_x_y_ranges(board.names.x_range().shrink(4.0), top..=top + ROW_HEIGHT);
            let chips_left = row.right() - 3.0 * CHIP_WIDTH;
            let is_shown = group_of(self.shown[0]) == group;
            let color = tokens(board.lanes.ui).text;
            if chip(
                board,
                row.with_max_x(chips_left),
                name,
                name,
                is_shown.then_some(color),
            ) {
                self.shown = members(group).to_vec();
            }

            for &channel in members(group) {
                let left = chips_left + channel.axis() as f32 * CHIP_WIDTH;
                let rect = Rect::from_min_size(pos2(left, top), vec2(CHIP_WIDTH, ROW_HEIGHT));
                let color = self
                    .shown
                    .contains(&channel)
                    .then_some(self::color(channel));
                if chip(
                    board,
                    rect,
                    AXIS_NAMES[channel.axis()],
                    &title(channel),
                    color,
                ) {
                    self.shown = if self.shown == [channel] {
                        members(group).to_vec()
                    } else {
                        vec![channel]
                    };
                }
            }
        }
        self.name_joints(board);
    }

    /// Goes to a group in which the joints move, unless they do in what is shown.
    fn suit_joints(&mut self, board: &Board<'_>) {
        let monster = board.lanes.stage.monster();
        let rows: Vec<Row> = self.joints.iter().map(|&joint| Row::Joint(joint)).collect();
        let keys = board.sheet.keys_of(&rows);
        let rest = Key::new("", 0.0);
        let moves = |channels: &&[Channel]| {
            let mut keys = keys.iter().filter_map(|&key| monster.key(key));
            keys.any(|key| channels.iter().any(|&it| key.value(it) != rest.value(it)))
        };
        let choices = [&self.shown[..], members(ROTATION), members(0), members(2)];
        let moving = choices.into_iter().find(moves);
        self.shown = moving.unwrap_or(members(ROTATION)).to_vec();
    }

    fn name_joints(&self, board: &Board<'_>) {
        let lanes = board.lanes;
        let painter = lanes.ui.painter().with_clip_rect(board.names);
        let names: Vec<&str> = self
            .joints
            .iter()
            .map(|&it| Row::Joint(it).title(lanes.stage))
            .collect();
        let at = board.names.left_top() + vec2(10.0, 3.0 * ROW_HEIGHT + 6.0);
        let color = tokens(lanes.ui).muted;
        let galley = painter.layout(
            names.join(", "),
            theme::small(),
            color,
            board.names.width() - 16.0,
        );
        painter.galley(at, galley, color);
    }
}

/// A small switch, which has a colour while it is on. Returns whether it was clicked.
fn chip(board: &Board<'_>, rect: Rect, text: &str, name: &str, color: Option<Color32>) -> bool {
    let ui = board.lanes.ui;
    let tokens = tokens(ui);
    let label = format!("Curves of {name}");
    let response = ui.interact(rect, ui.id().with(&label), Sense::click());
    response
        .widget_info(|| WidgetInfo::selected(WidgetType::Button, true, color.is_some(), &label));

    if color.is_some() || response.hovered() {
        ui.painter().rect_filled(rect.shrink(1.0), 3, tokens.hover);
    }
    let at = rect.left_center() + vec2(6.0, 0.0);
    let color = color.unwrap_or(tokens.faint);
    widgets::paint_text(
        ui.painter(),
        at,
        Align2::LEFT_CENTER,
        text,
        theme::small(),
        color,
        rect.width(),
    );
    response.on_hover_text(label).clicked()
}
