//! The buttons that run the real game, and what it prints.

use egui::{Label, RichText, ScrollArea, TextStyle, Ui};
use egui_phosphor::regular as icon;

use crate::{Command, View, widgets};

#[derive(Default)]
pub struct GameOutput {}

impl GameOutput {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let game = &view.state.game;
        widgets::toolbar(ui, |bar| {
            for (command, text) in [
                (Command::RunGame, "Run"),
                (Command::StopGame, "Stop"),
                (Command::RunGameFromCamera, "From the camera"),
                (Command::CompareWithGame, "Compare"),
                (Command::ChooseGame, "Program…"),
            ] {
                let is_on = command == Command::RunGame && game.is_running;
                bar.group(|ui| _ = widgets::command_button(ui, view, command, text, is_on));
            }
        });

        if let Some(failure) = &game.failure {
            widgets::padded(ui, |ui| widgets::refusal(ui, failure));
        } else if game.lines.is_empty() {
            let advice =
                "Run saves the project and starts the real game. What it prints shows here.";
            return widgets::empty_state(ui, icon::GAME_CONTROLLER, "No output", advice);
        }

        widgets::padded(ui, |ui| {
            let height = ui.text_style_height(&TextStyle::Monospace);
            let area = ScrollArea::both().auto_shrink(false).stick_to_bottom(true);
            area.show_rows(ui, height, game.lines.len(), |ui, rows| {
                for line in game.lines.range(rows) {
                    ui.add(
                        Label::new(RichText::new(line).monospace())
                            .extend()
                            .selectable(true),
                    );
                }
            });
        });
    }
}
