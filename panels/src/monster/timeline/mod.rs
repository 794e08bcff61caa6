//! The timeline: what plays, where the playhead is, and the lanes in which timing and keys are edited.

mod attacks;
mod cues;
mod keys;
mod lanes;
mod phases;
mod readout;
mod scale;
mod steps;
mod toolbar;

use egui::{
    Align, Key, Layout, PointerButton, Rect, Sense, Shape, Stroke, Ui, UiBuilder, Vec2, pos2, vec2,
};
use egui_phosphor::regular as icon;
use ozforge_core::monster::{Clip, Monster, Reel};

use crate::state::Stage;
use crate::theme::{self, tokens};
use crate::{View, widgets};
use lanes::Lanes;
use scale::{Scale, Units};

pub(super) use keys::commands as key_commands;

const LABELS_WIDTH: f32 = 140.0;
const MIN_SIZE: Vec2 = vec2(240.0, 96.0);
/// In less height than this, the sampler's fields are folded until they are asked for.
const MIN_HEIGHT_FOR_READOUT: f32 = 190.0;
const MIN_WINDOW_SECS: f64 = 0.02;
const ZOOM_PER_SCROLL_POINT: f32 = 0.004;

#[derive(Default)]
pub struct Timeline {
    units: Units,
    /// The first and last second in view, and the clip that they are for. `None` fits the clip.
    window: Option<([f64; 2], Clip)>,
    /// The window of the frame before, which holds still during a drag.
    last_window: [f64; 2],
    /// Esc has dropped the drag that is still under way.
    is_cancelled: bool,
    shows_flags: bool,
    /// `None` leaves it to the panel's height.
    shows_readout: Option<bool>,
    keys: keys::Keys,
}

impl Timeline {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some(stage) = super::stage_or_notice(ui, view) else {
            return;
        };
        let wants_fit = toolbar::show(ui, view, stage, &mut self.units);
        if wants_fit {
            self.window = None;
        }

        match &stage.reel {
            Ok(Some(reel)) => self.show_reel(ui, view, stage, reel),
            Ok(None) => {
                let advice = "Choose a moveset, an attack or a state above to play and key it.";
                widgets::empty_state(ui, icon::PERSON, "The rest pose", advice);
            }
            Err(cause) => {
                let cause = widgets::sentence(cause);
                widgets::empty_state(ui, icon::X_CIRCLE, "This cannot be played", &cause);
            }
        }
    }

    fn show_reel(&mut self, ui: &mut Ui, view: &mut View<'_>, stage: &Stage, reel: &Reel) {
        let is_tall = ui.available_height() >= MIN_HEIGHT_FOR_READOUT;
        let shows_readout = self.shows_readout.unwrap_or(is_tall);
        let readout_height = if shows_readout { readout::HEIGHT } else { 0.0 };
        let size = (ui.available_size() - vec2(0.0, readout_height)).max(MIN_SIZE);
        let (whole, _) = ui.allocate_exact_size(size, Sense::hover());
        self.switches(ui, whole, shows_readout);

        let track = whole.with_min_x(whole.left() + LABELS_WIDTH);
        let background = ui.interact(track, ui.id().with("track"), Sense::click_and_drag());
        widgets::name(&background, "Timeline");
        let scale = self.scale(ui, view, stage, reel, track);

        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.is_cancelled = true;
        } else if ui.input(|input| input.pointer.any_pressed()) {
            self.is_cancelled = false;
        }

        ui.painter().rect_filled(track, 0, tokens(ui).sunken);
        let lanes = Lanes {
            ui,
            stage,
            reel,
            scale,
            whole,
            is_cancelled: self.is_cancelled,
        };
        if let Some(pointer) = background.interact_pointer_pos()
            && ui.input(|input| input.pointer.button_down(PointerButton::Primary))
        {
            lanes.scrub(view, pointer.x);
        }
        let keys_lane = lanes.show(view, self.shows_flags);
        self.keys.show(&lanes, view, keys_lane);
        playhead(ui, &scale, reel.within(view.playhead().micros));
        if shows_readout {
            readout::show(ui, view, reel);
        }
    }

    /// The buttons beside the ruler, which choose what the timeline's height goes to.
    fn switches(&mut self, ui: &mut Ui, whole: Rect, shows_readout: bool) {
        let corner = whole.min + vec2(4.0, 1.0);
        let builder = UiBuilder::new()
            .max_rect(Rect::from_min_size(
                corner,
                vec2(LABELS_WIDTH, theme::ROW_HEIGHT),
            ))
            .layout(Layout::left_to_right(Align::Center));
        let ui = &mut ui.new_child(builder);
        ui.spacing_mut().item_spacing.x = 2.0;

        for (glyph, label, is_curves) in [
            (icon::DIAMONDS_FOUR, "Show the dope sheet", false),
            (icon::BEZIER_CURVE, "Show curves", true),
        ] {
            if widgets::icon_button(ui, glyph, label, self.keys.shows_curves == is_curves).clicked()
            {
                self.keys.shows_curves = is_curves;
            }
        }
        widgets::divider(ui);
        if widgets::icon_button(ui, icon::FLAG, "Flag lanes", self.shows_flags).clicked() {
            self.shows_flags = !self.shows_flags;
        }
        if widgets::icon_button(
            ui,
            icon::BRACKETS_CURLY,
            "The sampler's fields",
            shows_readout,
        )
        .clicked()
        {
            self.shows_readout = Some(!shows_readout);
        }
    }

    /// Chooses this frame's window, with any zooming and panning applied.
    fn scale(
        &mut self,
        ui: &Ui,
        view: &View<'_>,
        stage: &Stage,
        reel: &Reel,
        track: Rect,
    ) -> Scale {
        let end_secs = if self.shows_flags {
            end_of_cooldowns(stage.monster(), reel)
        } else {
            reel.length_micros() as f64 / 1e6
        };
        let end_secs = end_secs.max(end_of_flights(stage, reel));
        let before = match self.window {
            Some((window, clip)) if clip == reel.clip => window,
            _ if view.state.preview.is_some() => self.last_window,
            _ => [-0.025 * end_secs, 1.05 * end_secs],
        };
        let window = steered(ui, track, before, 4.0 * end_secs);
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

/// In seconds, but not far beyond the clip.
fn end_of_cooldowns(monster: &Monster, reel: &Reel) -> f64 {
    let length_secs = reel.length_micros() as f64 / 1e6;
    let mut end_secs = length_secs;
    for phase in reel.phases() {
        if let Some(id) = phase.attack_id.as_deref()
            && let Some(attack) = monster.definition.attack(id)
        {
            end_secs = end_secs.max(phase.end_secs() + attack.cooldown);
        }
    }
    end_secs.min(length_secs * 1.3)
}

/// In seconds. A projectile may outlast the attack, and the clip too.
fn end_of_flights(stage: &Stage, reel: &Reel) -> f64 {
    let ends = stage.volleys().map(|(release, _, flights)| {
        let longest = flights.iter().map(|it| it.length_secs).fold(0.0, f32::max);
        release.start_secs() + f64::from(longest)
    });
    ends.fold(0.0, f64::max)
        .min(2.0 * reel.length_micros() as f64 / 1e6)
}

/// The window after this frame's zooming about the pointer, and panning.
fn steered(ui: &Ui, track: Rect, window: [f64; 2], max_width_secs: f64) -> [f64; 2] {
    let Some(pointer) = ui.pointer_latest_pos() else {
        return window;
    };
    if !ui.rect_contains_pointer(track) {
        return window;
    }

    let scroll = ui.input(|input| input.smooth_scroll_delta);
    let pinch = ui.input(|input| input.zoom_delta());
    let mut pan = scroll.x;
    if ui.input(|input| input.pointer.middle_down()) {
        pan += ui.input(|input| input.pointer.delta().x);
    }

    let width = window[1] - window[0];
    // A window that is already past a limit may stay there.
    let least = (MIN_WINDOW_SECS / width).min(1.0);
    let most = (max_width_secs / width).max(1.0);
    let factor = f64::from((-scroll.y * ZOOM_PER_SCROLL_POINT).exp() / pinch).clamp(least, most);
    if factor == 1.0 && pan == 0.0 {
        return window;
    }
    let anchor = window[0] + width * f64::from((pointer.x - track.left()) / track.width());
    let pan_secs = width * f64::from(pan / track.width());
    window.map(|edge| anchor + (edge - anchor) * factor - pan_secs)
}

fn playhead(ui: &Ui, scale: &Scale, micros: u64) {
    let painter = ui.painter().with_clip_rect(scale.track);
    let color = tokens(ui).text;
    let x = scale.x(micros);
    painter.vline(x, scale.track.y_range(), (1.5, color));

    let top = scale.track.top();
    let head = vec![
        pos2(x - 5.0, top),
        pos2(x + 5.0, top),
        pos2(x + 5.0, top + 7.0),
        pos2(x, top + 12.0),
        pos2(x - 5.0, top + 7.0),
    ];
    painter.add(Shape::convex_polygon(head, color, Stroke::NONE));
}
