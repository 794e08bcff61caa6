//! Between time and position on the timeline, and its ruler.

use egui::{Align2, Rangef, Rect, Ui, pos2};
use ozforge_core::monster::frames_to_micros;

use crate::theme::{self, tokens};
use crate::widgets;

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
        self.track.left() + ((micros as f64 / 1e6 - self.window[0]) * self.points_per_sec()) as f32
    }

    pub fn span(&self, start_micros: u64, end_micros: u64) -> Rangef {
        Rangef::new(self.x(start_micros), self.x(end_micros))
    }

    /// The time at `x`, on a frame counted from the start of the clip.
    pub fn snapped(&self, x: f32) -> u64 {
        let secs = (self.window[0] + f64::from(x - self.track.left()) / self.points_per_sec())
            .clamp(0.0, 1e6);
        let rate = if self.units.is_free {
            1000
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
        let tokens = tokens(ui);
        let painter = ui.painter().with_clip_rect(self.track);
        let rate = if self.units.shows_frames {
            self.frames_per_second
        } else {
            1000
        };
        let least = 56.0 / self.points_per_sec() * f64::from(rate);
        let step = (0..10)
            .flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)))
            .find(|&step| step as f64 >= least)
            .unwrap_or(u64::MAX);
        let [first, last] = self
            .window
            .map(|secs| (secs * f64::from(rate)) as u64 / step);
        for count in (first..=last).map(|tick| tick * step) {
            let x = self.x(frames_to_micros(count, rate)).round() + 0.5;
            painter.vline(
                x,
                lane.min + 4.0..=self.track.bottom(),
                (1.0, tokens.line.gamma_multiply(0.6)),
            );
            let text = if self.units.shows_frames {
                format!("f{}", count + 1)
            } else {
                format!("{} s", count as f64 / 1000.0)
            };
            painter.text(
                pos2(x + 7.0, lane.center() - 1.0),
                Align2::LEFT_CENTER,
                text,
                theme::small(),
                tokens.faint,
            );
        }
        if self.points_per_sec() > 3.0 * f64::from(self.frames_per_second) {
            let [first, last] = self
                .window
                .map(|secs| (secs * f64::from(self.frames_per_second)) as u64);
            for frame in first..=last {
                painter.vline(
                    self.x(frames_to_micros(frame, self.frames_per_second))
                        .round()
                        + 0.5,
                    lane.max - 3.0..=lane.max,
                    (1.0, tokens.line),
                );
            }
        }
    }
}
