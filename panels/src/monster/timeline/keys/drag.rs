//! Dragging keys, the ends of a selection, or a handle.

use egui::Pos2;
use glam::{Vec2, vec2};
use ozforge_core::monster::{Channel, Element, KeyMove, Monster, Strip};
use ozforge_core::number::{snap, tidy};

use super::{Board, channels, commands};
use crate::View;

/// A key that is dragged up does not slip in time, nor the reverse, within this many points.
const DEAD_ZONE: f32 = 3.0;
/// A dragged key goes to a phase's boundary from this near.
const BOUNDARY_PULL: f32 = 5.0;
/// The least time of a handle, on its track.
const MIN_HANDLE_TIME: f32 = 0.002;
/// Two handles are in line if their slopes differ by less than this share.
const SLOPE_TOLERANCE: f32 = 0.05;

/// What the pointer has taken hold of.
#[derive(Clone)]
pub(super) enum Grab {
    /// A key, which may be on a curve. It cannot go past the end of its strip.
    Key {
        secs: f64,
        end_secs: f64,
        channel: Option<Channel>,
    },
    /// One end of the selection.
    End {
        secs: f64,
        about_secs: f64,
    },
    Handle(HeldHandle),
}

#[derive(Clone)]
pub(super) struct HeldHandle {
    pub key: Element,
    pub strip: Strip,
    /// The key's, on the track.
    pub time: f32,
    pub channel: Channel,
    /// 0 before the key, and 1 after.
    pub side: usize,
    /// Both handles as the drag found them.
    pub acting: [Option<Vec2>; 2],
}

#[derive(Clone, Copy, PartialEq)]
enum Change {
    Move {
        how: KeyMove,
        lift: Option<(Channel, f32)>,
    },
    /// A side that is `None` stays as it is.
    Shape {
        key: Element,
        channel: Channel,
        sides: [Option<Vec2>; 2],
    },
}

pub(super) struct KeyDrag {
    grab: Grab,
    origin: Pos2,
    /// In the file as it was when the drag began.
    keys: Vec<Element>,
    revision: u64,
    strips: Vec<Strip>,
    change: Option<Change>,
    /// The same keys in the preview.
    pub landed: Vec<Element>,
}

impl KeyDrag {
    pub fn begin(
        board: &Board<'_>,
        grab: Grab,
        origin: Pos2,
        keys: Vec<Element>,
        strips: Vec<Strip>,
    ) -> Self {
        Self {
            grab,
            origin,
            landed: keys.clone(),
            keys,
            revision: board.lanes.stage.revision(),
            strips,
            change: None,
        }
    }

    pub fn update(
        &mut self,
        board: &Board<'_>,
        view: &mut View<'_>,
        pointer: Pos2,
        units_per_point: f32,
    ) {
        let change = self.change_for(board, pointer - self.origin, units_per_point);
        if self.change != Some(change) {
            self.change = Some(change);
            let preview = board.lanes.stage.preview(|monster| {
                self.landed = change.apply(monster, &self.strips, &self.keys);
            });
            view.preview(preview);
        }
    }

    pub fn finish(self, view: &mut View<'_>) {
        if let Some(change) = self.change {
            commands::change_keys(view, change.label(), self.revision, move |monster| {
                Ok(change.apply(monster, &self.strips, &self.keys))
            });
        }
        view.preview(None);
    }

    fn change_for(&self, board: &Board<'_>, delta: egui::Vec2, units_per_point: f32) -> Change {
        let has_alt = board.lanes.ui.input(|input| input.modifiers.alt);
        let lift = -delta.y * units_per_point;
        match self.grab {
            Grab::Key {
                secs,
                end_secs,
                channel,
            } => {
                let shift = reached(board, secs, delta.x).min(end_secs) - secs;
                let how = if has_alt {
                    KeyMove::Duplicate(shift)
                } else {
                    KeyMove::Shift(shift)
                };
                let channel = channel.filter(|_| delta.y.abs() >= DEAD_ZONE && !has_alt);
                Change::Move {
                    how,
                    lift: channel.map(|channel| (channel, lift)),
                }
            }
            Grab::End { secs, about_secs } => {
                let mut end = reached(board, secs, delta.x);
                // Keys would pile up at the end of a strip that holds them all.
                let holds = |it: &&Strip| {
                    it.start_secs() <= secs.min(about_secs)
                        && secs.max(about_secs) <= it.last_secs()
                };
                if let Some(strip) = self.strips.iter().find(holds) {
                    end = end.clamp(strip.start_secs(), strip.last_secs());
                }
                let factor = (end - about_secs) / (secs - about_secs);
                Change::Move {
                    how: KeyMove::Scale { about_secs, factor },
                    lift: None,
                }
            }
            Grab::Handle(ref held) => {
                let scale = &board.lanes.scale;
                let secs = scale.secs(delta.x) - scale.secs(0.0);
                Change::Shape {
                    key: held.key,
                    channel: held.channel,
                    sides: held.moved(secs, lift, has_alt),
                }
            }
        }
    }
}

/// Where a time gets to when it is dragged: onto a boundary that is near, or else a frame.
fn reached(board: &Board<'_>, secs: f64, delta: f32) -> f64 {
    if delta.abs() < DEAD_ZONE {
        return secs;
    }
    let scale = &board.lanes.scale;
    let x = scale.x_of_secs(secs) + delta;
    let boundaries = board
        .lanes
        .reel
        .phases()
        .iter()
        .map(|phase| phase.end_micros);
    let distance = |micros: &u64| (scale.x(*micros) - x).abs();
    let frame = scale.snapped(x);
    let nearest = boundaries.min_by(|a, b| distance(a).total_cmp(&distance(b)));
    // A boundary that is on a frame must not keep a key from the frames beside it.
    let boundary =
        nearest.filter(|it| distance(it) < BOUNDARY_PULL && scale.snapped(scale.x(*it)) != *it);
    match boundary {
        Some(micros) => micros as f64 / 1e6,
        None if scale.secs(x) < 0.0 => scale.secs(x),
        None => frame as f64 / 1e6,
    }
}

impl HeldHandle {
    /// The handles after this one has moved. The other stays in line if it was; `flips` reverses that.
    fn moved(&self, secs: f64, lift: f32, flips: bool) -> [Option<Vec2>; 2] {
        let mut sides = [None; 2];
        let Some(old) = self.acting[self.side] else {
            return sides;
        };
        let time = self
            .strip
            .time_at(self.strip.secs_at(self.time + old.x) + secs)
            - self.time;
        let time = match self.side {
            0 => time.min(-MIN_HANDLE_TIME),
            _ => time.max(MIN_HANDLE_TIME),
        };
        let new = vec2(time, old.y + lift);
        sides[self.side] = Some(new);

        if let Some(other) = self.acting[1 - self.side] {
            let steepest = self.slope(old).abs().max(self.slope(other).abs());
            let was_in_line =
                (self.slope(old) - self.slope(other)).abs() <= SLOPE_TOLERANCE * steepest;
            if was_in_line != flips {
                sides[1 - self.side] = Some(other.with_y(self.slope(new) * self.secs_of(other)));
            }
        }
        sides
    }

    fn secs_of(&self, handle: Vec2) -> f32 {
        (self.strip.secs_at(self.time + handle.x) - self.strip.secs_at(self.time)) as f32
    }

    /// For each second, since the phases on either side of a key may differ in length.
    fn slope(&self, handle: Vec2) -> f32 {
        let slope = handle.y / self.secs_of(handle);
        if slope.is_finite() { slope } else { 0.0 }
    }
}

impl Change {
    fn label(self) -> &'static str {
        match self {
            Self::Move { how, .. } => match how {
                KeyMove::Shift(_) => "Move keys",
                KeyMove::Duplicate(_) => "Duplicate keys",
                KeyMove::Scale { .. } => "Scale keys",
            },
            Self::Shape { .. } => "Move a handle",
        }
    }

    /// Returns where the keys are afterward.
    fn apply(self, monster: &mut Monster, strips: &[Strip], keys: &[Element]) -> Vec<Element> {
        match self {
            Self::Move { how, lift } => {
                if let Some((channel, lift)) = lift {
                    let step = channels::step(channel);
                    let least = if channel.is_scale() { step } else { f32::MIN };
                    monster.change_keys(keys, |key| {
                        key.set_value(channel, snap(key.value(channel) + lift, step).max(least));
                    });
                }
                monster.move_keys(strips, keys, how)
            }
            Self::Shape {
                key,
                channel,
                sides,
            } => {
                let [before, after] = sides.map(|side| side.map(|handle| handle.map(tidy)));
                monster.change_keys(&[key], |key| {
                    let handles = key.handles.entry(channel).or_default();
                    handles.before = before.unwrap_or(handles.before);
                    handles.after = after.unwrap_or(handles.after);
                });
                keys.to_vec()
            }
        }
    }
}
