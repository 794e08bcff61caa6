//! Runs the real game from the window, and passes its output and its picture to the panels.

use std::path::Path;
use std::process::ExitStatus;

use anyhow::{Context, Result};
use ozforge_panels::{Command, GameShot, Tab};

use super::Editor;
use super::dialogs::{Dialog, PathField};
use crate::game::{Game, Launch, Mode};

impl Editor {
    /// Goes on with `then` once a program has been chosen.
    pub(super) fn ask_for_the_game(&mut self, then: Option<Command>) {
        let field = PathField::holding(self.settings.game_program.clone().unwrap_or_default());
        self.dialog = Some(Dialog::GameProgram(field, then));
    }

    /// The game reads the disk, so this saves first.
    pub(super) fn run_game(&mut self, ctx: &egui::Context, command: Command) {
        let Some(program) = self.settings.game_program.clone() else {
            return self.ask_for_the_game(Some(command));
        };
        if self.session.unsaved_count() > 0 {
            self.save(ctx, None);
        }
        if self.session.unsaved_count() > 0 {
            return self
                .complain("The game was not started, since not everything is saved".to_owned());
        }

        self.session.game = None;
        self.session.state.game = Default::default();
        self.docks.reveal(self.session.state.workspace, Tab::Game);
        match self.start_game(ctx, &program, command) {
            Ok(game) => {
                self.session.game = Some(game);
                self.session.state.game.is_running = true;
                self.say("The game is running".to_owned());
            }
            Err(error) => self.report_game_failure(&error),
        }
    }

    fn start_game(&self, ctx: &egui::Context, program: &Path, command: Command) -> Result<Game> {
        let session = &self.session;
        let world = session
            .state
            .likely_world(session.project.files())
            .context("there is no world to run")?;
        let camera = || {
            let camera = session
                .panels
                .documents
                .game_camera(session.state.focused());
            camera.context("this needs the perspective view")
        };
        let mode = match command {
            Command::RunGameFromCamera => Mode::FromCamera(camera()?),
            Command::CompareWithGame => Mode::Shot(camera()?),
            _ => Mode::FromStart,
        };

        let launch = Launch::new(
            program,
            &self.settings.folders.config,
            &session.project,
            world,
            mode,
        )?;
        let ctx = ctx.clone();
        Game::start(launch, move || ctx.request_repaint_after_secs(0.05))
    }

    pub(super) fn stop_game(&mut self) {
        if let Some(game) = &mut self.session.game {
            game.stop();
            self.session.state.game.is_stopping = true;
        }
    }

    pub(super) fn follow_game(&mut self, ctx: &egui::Context) {
        let Some(game) = &mut self.session.game else {
            return;
        };
        let ending = game.finish();
        let lines = game.take_lines();
        if !lines.is_empty() {
            self.session.state.game.add_lines(lines);
            ctx.request_repaint();
        }
        let Some(ending) = ending.transpose() else {
            return ctx.request_repaint_after_secs(0.25);
        };

        ctx.request_repaint();
        self.session.state.game.is_running = false;
        if let Some(game) = self.session.game.take()
            && let Err(error) = ending.and_then(|status| self.take_result(&game, status))
        {
            self.report_game_failure(&error);
        }
    }

    fn take_result(&mut self, game: &Game, status: ExitStatus) -> Result<()> {
        if self.session.state.game.is_stopping {
            self.say("The game was stopped".to_owned());
            return Ok(());
        }
        anyhow::ensure!(status.success(), "the game failed ({status})");

        if let Some(file) = &game.launch.shot {
            let picture = image::open(file)
                .context("the game left no picture")?
                .into_rgba8();
            let size = [picture.width(), picture.height()].map(|side| side as usize);
            self.session.state.game.shot =
                Some(GameShot::new(game.launch.world, size, picture.into_raw()));
        }
        self.say("The game has ended".to_owned());
        Ok(())
    }

    fn report_game_failure(&mut self, error: &anyhow::Error) {
        let text = ozforge_panels::widgets::sentence(&format!("{error:#}"));
        self.session.state.game.failure = Some(text.clone());
        self.complain(text);
    }
}
