//! How a joint travels from one key to the next: by the easing, or along the curve that handles give.

use glam::{Vec2, vec2};

use super::pose::{Offset, Point};
use crate::format::monster::{Channel, Easing};

/// A curve that overshoots must not turn a joint inside out.
const MIN_SCALE: f32 = 0.001;
/// Enough to place a time as finely as an `f32` can hold it.
const BISECTIONS: u32 = 30;

/// Two neighbours on a track. `to` is the later.
#[derive(Clone, Copy)]
pub(super) struct Segment<'a> {
    pub from: &'a Point,
    pub to: &'a Point,
}

impl Segment<'_> {
    pub fn offset_at(self, time: f32) -> Offset {
        let Self { from, to } = self;
        let share = (time - from.time) / (to.time - from.time);
        let mut offset = from.offset.lerp(to.offset, to.easing.apply(share));

        for &channel in from.handles.keys().chain(to.handles.keys()) {
            if let Some(value) = self.value_at(channel, share) {
                let Offset {
                    position,
                    degrees,
                    scale,
                } = &mut offset;
                channel.vector(position, degrees, scale)[channel.axis()] = value;
            }
        }
        offset
    }

    /// The handle that leaves `from` and the one that reaches `to`, each counted from its own key.
    /// A step has none.
    pub fn handles(self, channel: Channel) -> Option<[Vec2; 2]> {
        let Self { from, to } = self;
        let gap = to.time - from.time;
        let rise = to.offset.value(channel) - from.offset.value(channel);
        // Each easing is a Bézier curve with these slopes at its ends.
        let (start_slope, end_slope) = match to.easing {
            Easing::Smooth => (0.0, 0.0),
            Easing::Linear => (1.0, 1.0),
            Easing::In => (0.0, 2.0),
            Easing::Out => (2.0, 0.0),
            Easing::Step => return None,
        };

        let acting = |written: Option<Vec2>, eased: Vec2| match written {
            // One that reaches past the other key is shortened, or time would run backward.
            Some(handle) if handle.x * eased.x > 0.0 => handle * (gap / handle.x.abs()).min(1.0),
            _ => eased,
        };
        let leaving = from.handles.get(&channel).map(|it| it.after);
        let arriving = to.handles.get(&channel).map(|it| it.before);
        Some([
            acting(leaving, vec2(gap, rise * start_slope) / 3.0),
            acting(arriving, vec2(gap, rise * end_slope) / -3.0),
        ])
    }

    fn value_at(self, channel: Channel, share: f32) -> Option<f32> {
        let [leaving, arriving] = self.handles(channel)?;
        let gap = self.to.time - self.from.time;
        let times = [0.0, leaving.x / gap, 1.0 + arriving.x / gap, 1.0];

        let mut along = 0.0;
        let mut step = 1.0;
        for _ in 0..BISECTIONS {
            step /= 2.0;
            if bezier(times, along + step) <= f64::from(share) {
                along += step;
            }
        }

        let start = self.from.offset.value(channel);
        let end = self.to.offset.value(channel);
        let value = bezier([start, start + leaving.y, end + arriving.y, end], along) as f32;
        if channel.is_scale() {
            Some(value.max(MIN_SCALE))
        } else {
            Some(value)
        }
    }
}

fn bezier(points: [f32; 4], along: f64) -> f64 {
    let [a, b, c, d] = points.map(f64::from);
    let left = 1.0 - along;
    left * left * (a * left + 3.0 * b * along) + along * along * (3.0 * c * left + d * along)
}
