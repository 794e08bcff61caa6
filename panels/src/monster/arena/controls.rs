//! The arena's toolbar, and the bar that scrubs the recording.

use egui::{Rect, Sense, Ui, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::index::Namespace;
use ozforge_core::monster::Layer;
use ozforge_core::monster::arena::MAX_MONSTERS;

use super::session::Session;
use super::{Guest, log};
use crate::theme::{ROW_HEIGHT, tokens};
use crate::{Command, View, kind_icons, widgets};

const SPEEDS: [f32; 5] = [0.1, 0.25, 0.5, 1.0, 2.0];
const PLAY_WIDTH: f32 = 74.0;
/// For the time and the frame, beside the bar.
const READOUT_WIDTH: f32 = 128.0;

pub(super) struct Options {
    pub speed: f32,
    /// Whether the camera keeps everyone in view.
    pub follows: bool,
    /// In the order of [`Layer::ALL`].
    pub layers: [bool; 5],
}

impl Default for Options {
    fn default() -> Self {
        Self {
            speed: 1.0,
            follows: true,
            layers: Layer::ALL.map(|layer| layer == Layer::Attack),
        }
    }
}

pub(super) fn toolbar(
    ui: &mut Ui,
    view: &mut View<'_>,
    session: &mut Session,
    options: &mut Options,
    guests: &mut Vec<Guest>,
) {
    widgets::toolbar(ui, |bar| {
        bar.group(|ui| transport(ui, session, options));
        bar.section(|ui| moves(ui, session));
        bar.section(|ui| company(ui, view, guests));
        bar.section(|ui| {
            if widgets::icon_button(
                ui,
                icon::VIDEO_CAMERA,
                "Keep everyone in view",
                options.follows,
            )
            .clicked()
            {
                options.follows = !options.follows;
            }
            for (layer, is_shown) in Layer::ALL.into_iter().zip(&mut options.layers) {
                let (glyph, color) = kind_icons::of_layer(layer);
                let label = format!("The {} layer", layer.name());
                if widgets::tinted_button(ui, glyph, color, "", &label, *is_shown).clicked() {
                    *is_shown = !*is_shown;
                }
            }
        });
        bar.section(|ui| _ = widgets::command_button(ui, view, Command::OpenBestiary, "", false));
    });
}

fn transport(ui: &mut Ui, session: &mut Session, options: &mut Options) {
    let (glyph, text) = if session.is_running {
        (icon::PAUSE, "Pause")
    } else if session.is_replaying() {
        (icon::PLAY, "Replay")
    } else {
        (icon::PLAY, "Fight")
    };
    // Its word changes, and must not move the buttons after it.
    let button = ui.scope(|ui| {
        ui.set_min_width(PLAY_WIDTH);
        widgets::toggle_button(ui, glyph, text, session.is_running)
    });
    if button.inner.clicked() {
        session.run_or_pause();
    }
    if widgets::icon_button(ui, icon::ARROW_COUNTER_CLOCKWISE, "Restart", false).clicked() {
        session.restart();
    }
    let speeds = SPEEDS.map(|speed| (speed, format!("{speed}×")));
    if let Some(speed) = widgets::menu_choice(ui, "Speed of the bout", options.speed, speeds, 66.0)
    {
        options.speed = speed;
    }
}

fn moves(ui: &mut Ui, session: &mut Session) {
    let bot = widgets::toggle_button(ui, icon::ROBOT, "Bot", session.bot.is_some());
    if bot.on_hover_text("Lets the bot play from here").clicked() && session.bot.take().is_none() {
        session.hand_to_bot();
        session.recording.cut();
        if !session.is_running {
            session.run_or_pause();
        }
    }

    let moves = &mut session.moves;
    for (glyph, name, key, is_asked) in [
        (icon::SWORD, "Strike", "Enter", &mut moves.strikes),
        (icon::WIND, "Dodge", "Shift", &mut moves.dodges),
        (icon::ARROW_FAT_LINES_UP, "Jump", "Space", &mut moves.jumps),
    ] {
        let button = widgets::icon_button(ui, glyph, name, *is_asked);
        if button
            .on_hover_text(format!("{key}. While paused, it waits for the next frame."))
            .clicked()
        {
            *is_asked = !*is_asked;
        }
    }
}

/// Adds other monsters to the bout, and sends them away.
fn company(ui: &mut Ui, view: &View<'_>, guests: &mut Vec<Guest>) {
    let monsters = || view.files.index().all(Namespace::Monster);
    let has_room = guests.len() + 1 < MAX_MONSTERS;
    let button = ui.add_enabled_ui(has_room, |ui| {
        widgets::toggle_button(ui, icon::PLUS, "Add a monster", false)
    });
    let options = || {
        monsters()
            .map(|(name, _)| (name.to_owned(), String::new()))
            .collect()
    };
    if let Some(picked) = widgets::pick_from(&button.inner, "", false, options)
        && let Some((_, definition)) = monsters().find(|(name, _)| *name == picked)
    {
        guests.push(Guest::new(definition.file));
        ui.request_repaint();
    }
    if !guests.is_empty()
        && widgets::icon_button(ui, icon::MINUS, "Take the last monster out", false).clicked()
    {
        guests.pop();
    }
}

pub(super) fn scrubber(ui: &mut Ui, session: &mut Session) {
    widgets::strip(ui, |ui| {
        if widgets::icon_button(ui, icon::CARET_LEFT, "A frame back", false).clicked() {
            session.step_back();
        }
        if widgets::icon_button(ui, icon::CARET_RIGHT, "A frame on", false).clicked() {
            session.step_on();
        }
        track(
            ui,
            session,
            (ui.available_width() - READOUT_WIDTH).max(20.0),
        );

        let recording = &session.recording;
        let secs = recording.bout().now.micros as f64 / 1e6;
        ui.label(format!("{secs:.2} s · frame {}", recording.cursor()));
    });
}

/// The whole recording, with a mark for each hit and miss.
fn track(ui: &mut Ui, session: &mut Session, width: f32) {
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::click_and_drag());
    widgets::name(&response, "Recording");
    let span = rect.shrink2(vec2(5.0, 0.0));
    let last_frame = session.recording.last_frame().max(1) as f32;
    if let Some(pointer) = response.interact_pointer_pos() {
        let share = (pointer.x - span.left()) / span.width();
        session.seek((share * last_frame).round() as usize);
    }

    let tokens = tokens(ui);
    let painter = ui.painter();
    let x_of = |frame: f32| span.left() + span.width() * frame / last_frame;
    painter.rect_filled(rect.shrink2(vec2(0.0, 4.0)), 3, tokens.sunken);
    let bout = session.recording.bout();
    for event in bout.log.iter().filter(|it| log::is_blow(it)) {
        let x = x_of((event.micros / bout.rules.step_micros()) as f32);
        painter.vline(x, rect.y_range().shrink(6.0), (2.0, log::color_of(event)));
    }
    let centre = egui::pos2(x_of(session.recording.cursor() as f32), rect.center().y);
    painter.rect_filled(
        Rect::from_center_size(centre, vec2(4.0, ROW_HEIGHT)),
        2,
        tokens.accent,
    );
}
