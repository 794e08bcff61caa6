//! What the pointer does among keys: clicks, selection boxes, and the start and end of drags.

use std::collections::{BTreeSet, HashSet};

use egui::{CursorIcon, PointerButton, Pos2, Rect, Response, Ui};
use ozforge_core::Target;
use ozforge_core::monster::{Channel, Element};

use super::Board;
use super::drag::{Grab, KeyDrag};
use super::marks::{Canvas, Mark};
use super::sheet::led_by;
use crate::{View, widgets};

/// A tooltip names this many of a mark's joints.
const MAX_LISTED_JOINTS: usize = 12;

enum Gesture {
    /// From this corner.
    Box(Pos2),
    Drag(Box<KeyDrag>),
}

#[derive(Default)]
pub(super) struct Picker {
    gesture: Option<Gesture>,
    /// The strip in which keys were last picked.
    pub lead_strip: usize,
    /// The curve on which a key was last picked.
    pub channel: Option<Channel>,
}

impl Picker {
    pub fn is_dragging(&self) -> bool {
        self.gesture.is_some()
    }

    /// The selected keys in a drag's preview, where their places differ from the file's.
    pub fn dragged_keys(&self, view: &View<'_>) -> Option<&[Element]> {
        match &self.gesture {
            Some(Gesture::Drag(drag)) if view.state.preview.is_some() => Some(&drag.landed),
            _ => None,
        }
    }

    pub fn selection_box(&self, ui: &Ui) -> Option<Rect> {
        match self.gesture {
            Some(Gesture::Box(corner)) => {
                Some(Rect::from_two_pos(corner, ui.pointer_latest_pos()?))
            }
            _ => None,
        }
    }

    pub fn run(
        &mut self,
        board: &Board<'_>,
        view: &mut View<'_>,
        response: &Response,
        canvas: &Canvas<'_>,
    ) {
        let ui = board.lanes.ui;
        widgets::take_keyboard_on_press(response);
        if response.drag_started_by(PointerButton::Primary)
            && let Some(origin) = ui.input(|input| input.pointer.press_origin())
        {
            self.gesture = Some(self.begin(board, view, canvas, origin));
        }
        if self.gesture.is_some() {
            return self.follow(board, view, response, canvas);
        }

        let Some(pointer) = response.hover_pos() else {
            return;
        };
        if canvas.knob_at(pointer).is_some() {
            return ui.set_cursor_icon(CursorIcon::Grab);
        }
        match canvas.mark_at(pointer, self.channel) {
            Some(mark) => self.point_at(board, view, response, mark),
            None if response.clicked() => click_beside_keys(board, view, pointer),
            None => {}
        }
    }

    fn point_at(
        &mut self,
        board: &Board<'_>,
        view: &mut View<'_>,
        response: &Response,
        mark: &Mark<'_>,
    ) {
        let ui = board.lanes.ui;
        let is_for_menu = response.secondary_clicked() && !mark.is_selected();
        if response.clicked() || is_for_menu {
            self.note(mark);
            let keys = if response.double_clicked() {
                mark.keys()
            } else {
                meant_keys(board, mark)
            };
            select(ui, view, targets(board, keys));
            if !extends(ui) {
                view.seek(micros_to_show(board, mark));
            }
        }
        response.clone().on_hover_ui_at_pointer(|ui| {
            ui.label(description(board, mark));
        });
    }

    fn note(&mut self, mark: &Mark<'_>) {
        self.lead_strip = mark.strip;
        self.channel = mark.channel;
    }

    fn begin(
        &mut self,
        board: &Board<'_>,
        view: &mut View<'_>,
        canvas: &Canvas<'_>,
        origin: Pos2,
    ) -> Gesture {
        let mut keys = board.lanes.stage.elements(view.selection());
        keys.retain(|it| matches!(it, Element::Key(..)));

        let grab = if let Some(knob) = canvas.knob_at(origin) {
            knob.grab.clone()
        } else if let Some(mark) = canvas.mark_at(origin, self.channel) {
            self.note(mark);
            if !mark.is_selected() {
                keys = mark.keys();
                view.select(targets(board, mark.keys()));
            }
            Grab::Key {
                secs: mark.secs(board),
                end_secs: board.sheet.strips[mark.strip].end_secs,
                channel: mark.channel,
            }
        } else {
            return Gesture::Box(origin);
        };
        let strips = led_by(&board.sheet.strips, self.lead_strip);
        Gesture::Drag(Box::new(KeyDrag::begin(board, grab, origin, keys, strips)))
    }

    fn follow(
        &mut self,
        board: &Board<'_>,
        view: &mut View<'_>,
        response: &Response,
        canvas: &Canvas<'_>,
    ) {
        let ui = board.lanes.ui;
        let is_held = response.dragged() || response.drag_stopped();
        if board.lanes.is_cancelled || !is_held {
            self.gesture = None;
            return view.preview(None);
        }
        if let Some(Gesture::Drag(drag)) = &mut self.gesture
            && let Some(pointer) = response.interact_pointer_pos()
        {
            drag.update(board, view, pointer, canvas.units_per_point);
        }
        if !response.drag_stopped() {
            return;
        }

        if let Some(rect) = self.selection_box(ui) {
            self.select_in(board, view, canvas, rect);
        }
        if let Some(Gesture::Drag(drag)) = self.gesture.take() {
            drag.finish(view);
        }
    }

    fn select_in(
        &mut self,
        board: &Board<'_>,
        view: &mut View<'_>,
        canvas: &Canvas<'_>,
        rect: Rect,
    ) {
        let mut keys = BTreeSet::new();
        for mark in canvas.marks.iter().filter(|mark| mark.is_in(rect)) {
            self.note(mark);
            keys.extend(mark.keys());
        }
        self.channel = None;
        if extends(board.lanes.ui) {
            let selected = board.lanes.stage.elements(view.selection()).into_iter();
            keys.extend(selected.filter(|it| matches!(it, Element::Key(..))));
        }
        view.select(targets(board, keys));
    }
}

fn targets(board: &Board<'_>, keys: impl IntoIterator<Item = Element>) -> Vec<Target> {
    let keys = keys.into_iter();
    keys.filter_map(|key| board.lanes.stage.target(key))
        .collect()
}

fn extends(ui: &Ui) -> bool {
    ui.input(|input| input.modifiers.command || input.modifiers.shift)
}

/// Selects keys or joints. With Ctrl or Shift held, adds them to others of their kind, or takes them out.
pub(super) fn select(ui: &Ui, view: &mut View<'_>, clicked: Vec<Target>) {
    let Some(stage) = view.stage().filter(|_| extends(ui)) else {
        return view.select(clicked);
    };
    let kind_of = |target: &Target| stage.element(*target).map(Element::kind_label);
    let kind = clicked.first().and_then(kind_of);
    let members: HashSet<&Target> = clicked.iter().collect();
    let alike = view.selection().iter().filter(|it| kind_of(it) == kind);
    let (known, mut selection): (Vec<Target>, Vec<Target>) =
        alike.partition(|it| members.contains(it));
    if known.len() < clicked.len() {
        selection.extend(clicked);
    }
    view.select(selection);
}

/// Of a mark that sums up several joints, the keys of those that are being worked on, if it has any.
fn meant_keys(board: &Board<'_>, mark: &Mark<'_>) -> Vec<Element> {
    let monster = board.lanes.stage.monster();
    let is_chosen = |&key: &Element| {
        let mut chosen = board.focus.chosen.iter();
        chosen.any(|&joint| monster.joint_of(key) == monster.id_of(Element::Joint(joint)))
    };
    let meant: Vec<Element> = mark.keys().into_iter().filter(is_chosen).collect();
    if meant.is_empty() { mark.keys() } else { meant }
}

/// A strip's very end already belongs to what follows it.
fn micros_to_show(board: &Board<'_>, mark: &Mark<'_>) -> u64 {
    let strip = &board.sheet.strips[mark.strip];
    let micros = |secs: f64| (secs * 1e6).round() as u64;
    let end = micros(strip.end_secs.min(strip.last_secs()));
    micros(mark.secs(board)).min(end.saturating_sub(1))
}

/// Moves the playhead, and lets go of any keys.
fn click_beside_keys(board: &Board<'_>, view: &mut View<'_>, pointer: Pos2) {
    board.lanes.scrub(view, pointer.x);
    if board.sheet.selected_secs.is_some() && !extends(board.lanes.ui) {
        let joints = board
            .focus
            .chosen
            .iter()
            .map(|&joint| Element::Joint(joint));
        view.select(targets(board, joints));
    }
}

fn description(board: &Board<'_>, mark: &Mark<'_>) -> String {
    let monster = board.lanes.stage.monster();
    let keys = mark
        .entries
        .iter()
        .filter_map(|entry| monster.key(entry.key));
    let mut names: Vec<&str> = keys
        .map(|key| key.joint.as_str())
        .take(MAX_LISTED_JOINTS)
        .collect();
    if mark.entries.len() > MAX_LISTED_JOINTS {
        names.push("…");
    }
    let mut text = names.join(", ");
    if let Some(channel) = mark.channel
        && let Some(key) = monster.key(mark.entries[0].key)
    {
        let title = super::channels::title(channel);
        let unit = super::channels::unit(channel);
        text += &format!(" · {title} {}{unit}", key.value(channel));
    }
    text
}
