//! Each event of the play, and the script lines that it ran.

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::Target;
use ozforge_core::play::Logged;

use crate::theme::{hue, tokens};
use crate::widgets::{self, Row};
use crate::{Command, View};

#[derive(Default)]
pub struct Events {
    query: String,
    /// Each event's place in the log, with that of one of its lines.
    rows: Vec<(usize, Option<usize>)>,
    /// The log's length and its last step, when `rows` was made.
    built: (usize, Option<u64>),
}

impl Events {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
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
        if is_new {
            let needle = self.query.to_lowercase();
            let is_shown = |(_, it): &(usize, &Logged)| {
                format!("{} {}", it.topic, it.subject)
                    .to_lowercase()
                    .contains(&needle)
            };
            let rows = |(at, it): (usize, &Logged)| {
                [None]
                    .into_iter()
                    .chain((0..it.lines.len()).map(Some))
                    .map(move |line| (at, line))
            };
            self.rows = play
                .log
                .iter()
                .enumerate()
                .filter(is_shown)
                .flat_map(rows)
                .collect();
        }
        widgets::rows(
            ui,
            "events",
            self.rows.len(),
            self.rows.len().checked_sub(1).filter(|_| is_new),
            |ui, index| {
                let (at, line) = self.rows[index];
                let Some(event) = play.log.get(at) else {
                    return;
                };
                if let Some(line) = line.and_then(|line| event.lines.get(line)) {
                    let trailing = &view
                        .files
                        .get(line.file)
                        .map(|it| it.path().file_name().to_owned())
                        .unwrap_or_default();
                    if (Row {
                        text: &line.text,
                        detail: line.remark,
                        trailing,
                        depth: Some(1),
                        ..Row::default()
                    })
                    .show(ui)
                    .clicked()
                    {
                        view.open_at(Target::file(line.file), line.span.clone());
                    }
                    return;
                }
                let glyph = if event.is_trouble {
                    (icon::WARNING, tokens(ui).error)
                } else {
                    (icon::LIGHTNING, hue::ORANGE)
                };
                let secs = format!(
                    "{:.2} s",
                    event.step as f32 / play.level().player.steps_per_second
                );
                let label = format!("{} {}", event.topic, event.subject);
                let row = Row {
                    text: &event.topic,
                    detail: &event.subject,
                    trailing: &secs,
                    icon: Some(glyph),
                    label: Some(&label),
                    ..Row::default()
                };
                if row.show(ui).clicked()
                    && let Some(target) = event.target
                {
                    view.open(target);
                }
            },
        );
    }
}
