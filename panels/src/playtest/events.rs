//! Each event of the play, and the script lines that it ran.

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::Target;
use ozforge_core::play::{Logged, Play};

use crate::theme::{hue, tokens};
use crate::widgets::{self, Row};
use crate::{Command, View};

#[derive(Default)]
pub struct Events {
    query: String,
    rows: Vec<LogRow>,
    /// The log's length and its last step, when `rows` was made.
    built: (usize, Option<u64>),
}

#[derive(Clone, Copy)]
struct LogRow {
    /// An index into the log.
    event: usize,
    /// One of the event's script lines; `None` for the event's own row.
    line: Option<usize>,
}

impl Events {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let playing = view.state.playing.as_ref();
        let is_searched = self.toolbar(ui, view);
        let Some(play) = playing.map(|playing| &playing.play) else {
            self.built = Default::default();
            return widgets::empty_state(
                ui,
                icon::PLAY,
                "Not playing",
                "Press F5 to walk this world.",
            );
        };

        let now = (play.log.len(), play.log.back().map(|last| last.step));
        let is_new = self.built != now || is_searched;
        self.built = now;
        let mut reveal = None;
        if is_new {
            self.list(play);
            reveal = self.rows.len().checked_sub(1);
        }

        widgets::rows(ui, "events", self.rows.len(), reveal, |ui, index| {
            let row = self.rows[index];
            let Some(event) = play.log.get(row.event) else {
                return;
            };
            match row.line {
                Some(line) if line < event.lines.len() => script_row(ui, view, event, line),
                _ => event_row(ui, view, play, event),
            }
        });
    }

    /// Returns whether the filter changed.
    fn toolbar(&mut self, ui: &mut Ui, view: &mut View<'_>) -> bool {
        let playing = view.state.playing.as_ref();
        let mut is_searched = false;
        widgets::toolbar(ui, |bar| {
            bar.group(|ui| {
                let is_paused = playing.is_some_and(|playing| playing.is_paused);
                widgets::command_button(ui, view, Command::Playtest, "Play", false);
                widgets::command_button(ui, view, Command::PlayFromCamera, "", false);
                widgets::command_button(ui, view, Command::Pause, "", is_paused);
                widgets::command_button(ui, view, Command::Step, "", false);
                widgets::command_button(ui, view, Command::StopPlaying, "", false);
            });
            bar.group(|ui| {
                is_searched =
                    widgets::search_box(ui, &mut self.query, "Filter events", 150.0).changed();
                if let Some(playing) = playing {
                    ui.colored_label(tokens(ui).muted, format!("Step {}", playing.play.steps));
                }
            });
        });
        is_searched
    }

    fn list(&mut self, play: &Play) {
        let needle = self.query.to_lowercase();
        self.rows.clear();
        for (event, logged) in play.log.iter().enumerate() {
            if !label_of(logged).to_lowercase().contains(&needle) {
                continue;
            }
            self.rows.push(LogRow { event, line: None });
            for line in 0..logged.lines.len() {
                self.rows.push(LogRow {
                    event,
                    line: Some(line),
                });
            }
        }
    }
}

fn label_of(event: &Logged) -> String {
    format!("{} {}", event.topic, event.subject)
}

fn event_row(ui: &mut Ui, view: &mut View<'_>, play: &Play, event: &Logged) {
    let glyph = if event.is_trouble {
        (icon::WARNING, tokens(ui).error)
    } else {
        (icon::LIGHTNING, hue::ORANGE)
    };
    let secs = event.step as f32 / play.level().player.steps_per_second;
    let row = Row {
        text: &event.topic,
        detail: &event.subject,
        trailing: &format!("{secs:.2} s"),
        icon: Some(glyph),
        label: Some(&label_of(event)),
        ..Row::default()
    };
    if row.show(ui).clicked()
        && let Some(target) = event.target
    {
        view.open(target);
    }
}

fn script_row(ui: &mut Ui, view: &mut View<'_>, event: &Logged, index: usize) {
    let line = &event.lines[index];
    let document = view.files.get(line.file);
    let row = Row {
        text: &line.text,
        detail: line.remark,
        trailing: document.map_or("", |it| it.path().file_name()),
        depth: Some(1),
        ..Row::default()
    };
    if row.show(ui).clicked() {
        view.open_at(Target::file(line.file), line.span.clone());
    }
}
