//! `ozforge run`: the real game, on a world of the project.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use ozforge_core::index::NameKind;
use ozforge_core::{FileId, Files, disk};
use ozforge_panels::State;

use super::Output;
use crate::game::{Game, Launch, Mode};
use crate::window::{Folders, Settings};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A GameData folder, the folder above one, or a world in one
    #[arg(value_parser = super::path_to_read())]
    path: PathBuf,
    /// The world to start in [default: PATH if it is one, else the first mission's]
    #[arg(long, value_name = "NAME")]
    world: Option<String>,
    /// The game's program [default: the one chosen in the editor]
    #[arg(long, value_name = "FILE", value_parser = super::path_to_read())]
    program: Option<PathBuf>,
}

pub(super) fn run(arguments: Arguments) -> Result<Output> {
    let (project, file) = disk::open(&arguments.path)?;
    let world = choose_world(project.files(), arguments.world.as_deref(), file)?;
    let settings = Settings::load(
        Folders::of_user().context("there is no home folder; set OZFORGE_CONFIG to a folder")?,
    );
    let Some(program) = arguments.program.or(settings.game_program) else {
        bail!(
            "the game's program is not known; pass --program, or choose it in the editor's Play menu"
        );
    };

    // Ctrl+C must not end this program before the saved game is back.
    let is_interrupted = Arc::new(AtomicBool::new(false));
    let flag = is_interrupted.clone();
    ctrlc::set_handler(move || flag.store(true, Ordering::Relaxed))?;

    let launch = Launch::new(
        &program,
        &settings.folders.config,
        &project,
        world,
        Mode::FromStart,
    )?;
    let mut game = Game::start(launch, || {})?;
    loop {
        let ending = game.finish()?;
        for line in game.take_lines() {
            // The game goes on although nobody reads its output.
            _ = writeln!(anstream::stdout(), "{line}");
        }

        let is_stopped = is_interrupted.load(Ordering::Relaxed);
        match ending {
            Some(status) if status.success() || is_stopped => return Ok(Output::default()),
            Some(status) => bail!("the game failed ({status})"),
            None if is_stopped => game.stop(),
            None => {}
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn choose_world(files: &Files, name: Option<&str>, opened: Option<FileId>) -> Result<FileId> {
    if let Some(name) = name {
        let world = files.index().resolve(NameKind::World, name, None);
        return world.with_context(|| format!("there is no world `{name}`"));
    }
    let is_world = |&file: &FileId| files.get(file).is_some_and(|it| it.world().is_some());
    let world = opened
        .filter(is_world)
        .or_else(|| State::default().likely_world(files));
    world.context("the project has no world")
}
