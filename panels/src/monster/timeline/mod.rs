//! The timeline: what plays, where the playhead is, and the lanes in which timing is edited.

mod lanes;
mod scale;
mod toolbar;

use egui::{Align2, Key, PointerButton, Rect, RichText, Sense, Ui, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::monster::{Clip, Reel};

use crate::state::Stage;
use crate::theme::{self, tokens};
use crate::{View, widgets};
use scale::{Scale, Units};

const LABELS_WIDTH: f32 = 92.0;
const READOUT_HEIGHT: f32 = 26.0;

#[derive(Default)]
pub struct Timeline {
    units: Units,
    /// The first and last second in view, and the clip that they are for. `None` fits the clip.
    window: Option<([f64; 2], Clip)>,
    /// The window of the frame before, which holds still during a drag.
    last_window: [f64; 2],
    /// Esc has dropped the drag that is still under way.
    is_cancelled: bool,
}

impl Timeline {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some(stage) = super::stage_or_notice(ui, view) else {
            return;
        };
        if toolbar::show(ui, view, stage, &mut self.units) {
            self.window = None;
        }
        let reel = match &stage.reel {
            Ok(Some(reel)) => reel,
            Ok(None) => {
                return widgets::empty_state(
                    ui,
                    icon::PERSON,
                    "The rest pose",
                    "Choose a moveset, an attack or a state above to play and key it.",
                );
            }
            Err(cause) => {
                return widgets::empty_state(
                    ui,
                    icon::X_CIRCLE,
                    "This cannot be played",
                    &widgets::sentence(cause),
                );
            }
        };
        let (whole, _) = ui.allocate_exact_size(
            (ui.available_size() - vec2(0.0, READOUT_HEIGHT)).max(vec2(200.0, 110.0)),
            Sense::hover(),
        );
        let track = whole.with_min_x(whole.left() + LABELS_WIDTH);
        let background = ui.interact(track, ui.id().with("track"), Sense::click_and_drag());
        widgets::name(&background, "Timeline");
        let scale = self.scale(ui, view, stage, reel, track);
        if let Some(pointer) = background
            .interact_pointer_pos()
            .filter(|_| ui.input(|input| input.pointer.button_down(PointerButton::Primary)))
        {
            view.seek(
                scale
                    .snapped(pointer.x)
                    .min(reel.length_micros() - u64::from(reel.is_looping())),
            );
        }
        self.is_cancelled = ui.input(|input| {
            (self.is_cancelled && !input.pointer.any_pressed()) || input.key_pressed(Key::Escape)
        });
        ui.painter().rect_filled(track, 0, tokens(ui).sunken);
        lanes::Lanes {
            ui,
            stage,
            reel,
            scale,
            whole,
            is_cancelled: self.is_cancelled,
        }
        .show(view);
        playhead(ui, &scale, reel.within(view.playhead().micros));
        readout(ui, view, reel);
    }

    fn scale(
        &mut self,
        ui: &Ui,
        view: &View<'_>,
        stage: &Stage,
        reel: &Reel,
        track: Rect,
    ) -> Scale {
        let cooled = |phase: &ozforge_core::monster::Phase| {
            Some(
                phase.end_secs()
                    + stage
                        .monster()
                        .definition
                        .attack(phase.attack_id.as_deref()?)?
                        .cooldown,
            )
        };
        let length = reel.length_micros() as f64 / 1e6;
        let end = reel
            .phases()
            .iter()
            .filter_map(cooled)
            .fold(length, f64::max)
            .min(length * 1.3);
        let mut window = match self.window {
            Some((window, clip)) if clip == reel.clip => window,
            _ if view.state.preview.is_some() => self.last_window,
            _ => [-0.012 * end, 1.02 * end],
        };
        let before = window;
        let width = window[1] - window[0];
        if let Some(pointer) = ui
            .pointer_latest_pos()
            .filter(|_| ui.rect_contains_pointer(track))
        {
            let (scroll, pinch, panned) = ui.input(|input| {
                (
                    input.smooth_scroll_delta,
                    input.zoom_delta(),
                    if input.pointer.middle_down() {
                        input.pointer.delta().x
                    } else {
                        0.0
                    },
                )
            });
            let factor = f64::from((-scroll.y * 0.004).exp() / pinch)
                .clamp(0.02 / width, (4.0 * end / width).max(1.0));
            let anchor = window[0] + width * f64::from((pointer.x - track.left()) / track.width());
            if factor != 1.0 || scroll.x + panned != 0.0 {
                window = window.map(|edge| {
                    anchor + (edge - anchor) * factor
                        - width * f64::from((scroll.x + panned) / track.width())
                });
            }
        }
        if window != before {
            self.window = Some((window, reel.clip));
        }
        self.last_window = window;
        Scale {
            track,
            window,
            units: self.units,
            frames_per_second: view.playhead().frames_per_second,
        }
    }
}

fn playhead(ui: &Ui, scale: &Scale, micros: u64) {
    let painter = ui.painter().with_clip_rect(scale.track);
    let x = scale.x(micros);
    let top = scale.track.top();
    painter.vline(x, scale.track.y_range(), (1.5, tokens(ui).text));
    let head = [
        (-5.0, 0.0),
        (5.0, 0.0),
        (5.0, 7.0),
        (0.0, 12.0),
        (-5.0, 7.0),
    ]
    .map(|(right, down)| egui::pos2(x + right, top + down));
    painter.add(egui::Shape::convex_polygon(
        head.to_vec(),
        tokens(ui).text,
        egui::Stroke::NONE,
    ));
}

/// The sampler's eight fields.
fn readout(ui: &mut Ui, view: &View<'_>, reel: &Reel) {
    let tokens = tokens(ui);
    let Some(sample) = reel.sample(view.playhead().micros) else {
        ui.horizontal(|ui| {
            ui.add_space(8.0);
            ui.label(
                RichText::new(
                    "A state runs on its own clock; only movesets and attacks are sampled.",
                )
                .font(theme::small())
                .color(tokens.faint),
            );
        });
        return;
    };
    let or_null = |value: Option<String>| value.unwrap_or("null".to_owned());
    // Each has a width of its own, so that none jumps about during playback.
    let fields = [
        ("state", sample.state.name().to_owned(), 11.0),
        (
            "attackId",
            or_null(sample.attack_id.map(str::to_owned)),
            14.0,
        ),
        ("normalized", widgets::decimals(sample.normalized, 6), 13.5),
        ("active", sample.active.to_string(), 8.5),
        ("interruptible", sample.interruptible.to_string(), 12.0),
        ("phaseIndex", sample.phase_index.to_string(), 9.5),
        ("cycle", sample.cycle.to_string(), 6.0),
        (
            "actionId",
            or_null(sample.action_id.map(|id| id.to_string())),
            18.0,
        ),
    ];
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), READOUT_HEIGHT - 6.0));
    let mut left = row.left() + 8.0;
    let unit = (row.width() - 12.0) / fields.iter().map(|field| field.2).sum::<f32>();
    for (key, value, share) in fields {
        let cell = Rect::from_x_y_ranges(left..=left + share * unit - 4.0, row.y_range());
        let named = widgets::paint_text(
            ui.painter(),
            cell.left_center(),
            Align2::LEFT_CENTER,
            key,
            theme::small(),
            tokens.faint,
            cell.width() * 0.75,
        );
        let color = if key == "active" && sample.active {
            tokens.error
        } else {
            tokens.text
        };
        widgets::paint_text(
            ui.painter(),
            named.right_center() + vec2(5.0, 0.0),
            Align2::LEFT_CENTER,
            &value,
            theme::small(),
            color,
            cell.right() - named.right() - 5.0,
        );
        let text = format!("{key}: {value}");
        widgets::name(
            &ui.interact(cell, ui.id().with(key), Sense::hover())
                .on_hover_text(&text),
            text,
        );
        left += share * unit;
    }
}
