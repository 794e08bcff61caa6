//! Between time and position on the timeline, and its ruler.

use egui::{Align2, Rangef, Rect, Ui, pos2};
use ozforge_core::monster::frames_to_micros;

use crate::theme::{self, tokens};
use crate::widgets;

const MILLIS_PER_SECOND: u32 = 1000;
/// The least room between the ruler's labels, and between its frame ticks, in points.
const MIN_LABEL_SPACING: f64 = 56.0;
const MIN_TICK_SPACING: f64 = 3.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Units {
    pub shows_frames: bool,
    /// Drags stop at milliseconds instead of frames.
    pub is_free: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub track: Rect,
    /// The first and last second in view.
    pub window: [f64; 2],
    pub units: Units,
    pub frames_per_second: u32,
}

impl Scale {
    fn points_per_sec(&self) -> f64 {
        f64::from(self.track.width()) / (self.window[1] - self.window[0])
    }

    pub fn x(&self, micros: u64) -> f32 {
        self.x_of_secs(micros as f64 / 1e6)
    }

    pub fn x_of_secs(&self, secs: f64) -> f32 {
        self.track.left() + ((secs - self.window[0]) * self.points_per_sec()) as f32
    }

    pub fn secs(&self, x: f32) -> f64 {
        self.window[0] + f64::from(x - self.track.left()) / self.points_per_sec()
    }

    pub fn span(&self, start_micros: u64, end_micros: u64) -> Rangef {
        Rangef::new(self.x(start_micros), self.x(end_micros))
    }

    /// The time at `x`, on a frame counted from the start of the clip.
    pub fn snapped(&self, x: f32) -> u64 {
        let secs = self.secs(x).clamp(0.0, 1e6);
        let rate = if self.units.is_free {
            MILLIS_PER_SECOND
        } else {
            self.frames_per_second
        };
        frames_to_micros((secs * f64::from(rate)).round() as u64, rate)
    }

    pub fn duration(&self, secs: f64) -> String {
        if self.units.shows_frames {
            widgets::frames(secs, self.frames_per_second)
        } else {
            format!("{} s", widgets::decimals(secs, 3))
        }
    }

    pub fn ruler(&self, ui: &Ui, lane: Rangef) {
        self.labels(ui, lane);
        if self.points_per_sec() > MIN_TICK_SPACING * f64::from(self.frames_per_second) {
            self.frame_ticks(ui, lane);
        }
    }

    /// Labels round numbers of frames or milliseconds, each with a line down the track.
    fn labels(&self, ui: &Ui, lane: Rangef) {
        let tokens = tokens(ui);
        let painter = ui.painter().with_clip_rect(self.track);
        let rate = if self.units.shows_frames {
            self.frames_per_second
        } else {
            MILLIS_PER_SECOND
        };
        let step = round_step(MIN_LABEL_SPACING / self.points_per_sec() * f64::from(rate));

        let [first, last] = self.window_in(rate);
        for label in first / step..=last / step {
            let count = label * step;
            let x = self.line_x(count, rate);
            let stroke = (1.0, tokens.line.gamma_multiply(0.6));
            painter.vline(x, lane.min + 4.0..=self.track.bottom(), stroke);

            let text = if self.units.shows_frames {
                format!("f{}", count + 1)
            } else {
                format!("{} s", count as f64 / 1000.0)
            };
            let at = pos2(x + 7.0, lane.center() - 1.0);
            painter.text(at, Align2::LEFT_CENTER, text, theme::small(), tokens.faint);
        }
    }

    fn frame_ticks(&self, ui: &Ui, lane: Rangef) {
        let painter = ui.painter().with_clip_rect(self.track);
        let color = tokens(ui).line;
        let [first, last] = self.window_in(self.frames_per_second);
        for frame in first..=last {
            let x = self.line_x(frame, self.frames_per_second);
            painter.vline(x, lane.max - 3.0..=lane.max, (1.0, color));
        }
    }

    /// The window, counted in units of which `rate` make a second.
    fn window_in(&self, rate: u32) -> [u64; 2] {
        self.window.map(|secs| (secs * f64::from(rate)) as u64)
    }

    /// In the middle of a pixel, so that a thin line is sharp.
    fn line_x(&self, count: u64, rate: u32) -> f32 {
        self.x(frames_to_micros(count, rate)).round() + 0.5
    }
}

/// The first of 1, 2, 5, 10, 20, 50 and so on that reaches `least`.
pub(super) fn round_step(least: f64) -> u64 {
    (0..10)
        .flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)))
        .find(|&step| step as f64 >= least)
        .unwrap_or(u64::MAX)
}
