//! The command line. Results go to stdout and messages to stderr.

mod check;
mod game;
mod input;
mod monster;
mod playtest;
mod rename;
mod set;
mod spar;
mod transfer;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{CommandFactory, Parser, Subcommand};
use ozforge_core::folders;
use ozforge_core::{disk, inspect, job, starter};

use crate::{console, typed_path, window};
use input::Input;

const FOUND_ERRORS: u8 = 1;
const COULD_NOT_RUN: u8 = 2;

/// An editor for monsters, campaigns and worlds that saves only what you changed.
#[derive(Parser)]
#[command(name = "ozforge", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// What to open: a GameData folder, the folder above one, or a file [default: the last project]
    #[arg(value_parser = path_to_read())]
    path: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Write the starter game to DIR/GameData; never overwrites
    New {
        #[arg(value_parser = path_to_write())]
        dir: PathBuf,
        /// Write a game of one mission instead
        #[arg(long)]
        empty: bool,
    },
    /// List the problems of a project or of one file; exits 1 if any is an error
    Check {
        /// A GameData folder, the folder above one, or a file
        #[arg(value_parser = path_to_read())]
        path: PathBuf,
        /// Print JSON instead of source excerpts
        #[arg(long)]
        json: bool,
        /// Leave out the problems of an earlier `check --json`, even if their lines have moved
        #[arg(long, value_name = "FILE", value_parser = path_to_read())]
        baseline: Option<PathBuf>,
    },
    /// Print what a file means, as JSON
    Inspect {
        /// A .ozone, .ozls, .cfg, .monster.ron, .ozmat or .ozanim file, or a package
        #[arg(value_parser = path_to_read())]
        file: PathBuf,
    },
    /// Change values in a file and save it, touching nothing else
    Set(set::Arguments),
    /// Rename a def and every reference to it, with the files and folders named after it
    Rename(rename::Arguments),
    /// Print what a monster's moveset is doing at given times, one JSON object a line
    Sample(monster::SampleArguments),
    /// Print what a monster or a world costs to draw, beside its limits
    Budget {
        /// A .monster.ron or .ozone file
        #[arg(value_parser = path_to_read())]
        file: PathBuf,
        /// Print JSON instead of a table
        #[arg(long)]
        json: bool,
    },
    /// Make GameData/Monsters/ID.monster.ron from a model, contract JSON or an NPC type
    Import {
        /// A .glb, .gltf or .fbx, contract JSON, or an NPC type's .cfg in the project
        #[arg(value_parser = path_to_read())]
        source: PathBuf,
        /// A GameData folder, or the folder above one
        #[arg(long, value_name = "PATH", value_parser = path_to_read())]
        into: PathBuf,
        /// The new monster's id, which is also its file name
        #[arg(long)]
        id: String,
        /// What to do about pictures that the model names outside its own folder [default: refuse]
        #[arg(long, value_name = "HOW")]
        outside_pictures: Option<transfer::OutsidePictures>,
    },
    /// Write a monster out for three.js, or for the game
    Export(transfer::ExportArguments),
    /// Find and replay a route through each mission; exits 1 if one cannot be finished
    Playtest {
        /// A GameData folder, or the folder above one
        #[arg(value_parser = path_to_read())]
        path: PathBuf,
        /// Begin with this mission
        #[arg(long, value_name = "MISSION")]
        from: Option<String>,
        /// Print JSON instead of lines
        #[arg(long)]
        json: bool,
    },
    /// Fight seeded bouts between each monster and a bot, and print how they went
    Spar(spar::Arguments),
    /// Start the real game on a world, print its output, and put the saved game back afterwards
    Run(game::Arguments),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Open the window on PATH, save a picture of it and exit; needs a display
    Screenshot {
        /// A GameData folder, the folder above one, or a file
        #[arg(value_parser = path_to_read())]
        path: PathBuf,
        /// The PNG file to write
        #[arg(long, value_name = "FILE.png", value_parser = path_to_write())]
        out: PathBuf,
    },
}

fn path_to_read() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(|path| typed_path::to_read(&path))
}

fn path_to_write() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(|path| typed_path::to_write(&path))
}

/// What a command that ran has to show.
#[derive(Default)]
struct Output {
    text: String,
    exit_code: u8,
}

impl Output {
    fn text(text: String) -> Self {
        Self { text, exit_code: 0 }
    }

    fn line(text: impl std::fmt::Display) -> Self {
        Self::text(format!("{text}\n"))
    }

    fn json(value: &serde_json::Value) -> Self {
        Self::line(format_args!("{value:#}"))
    }

    fn print(self) -> Result<u8> {
        let mut stdout = anstream::stdout().lock();
        let written = stdout.write_all(self.text.as_bytes());
        match written.and_then(|()| stdout.flush()) {
            // A reader such as `head` has all that it wants.
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => {}
            result => result.context("cannot write the result")?,
        }
        Ok(self.exit_code)
    }
}

/// Unlike `eprintln!`, survives a closed stderr.
fn tell(message: std::fmt::Arguments<'_>) {
    let _ = writeln!(anstream::stderr(), "{message}");
}

pub(crate) fn run() -> ExitCode {
    let arguments = Arguments::parse();
    let output = job::contain(|| execute(arguments)).unwrap_or_else(|fault| Err(fault.into()));
    let exit_code = output.and_then(Output::print).unwrap_or_else(|error| {
        tell(format_args!("error: {error:#}"));
        COULD_NOT_RUN
    });
    exit_code.into()
}

fn execute(arguments: Arguments) -> Result<Output> {
    let open_window = |path, screenshot| {
        window::run(window::Options { path, screenshot }).map(|()| Output::default())
    };
    let Some(command) = arguments.command else {
        console::close_if_ours();
        return open_window(arguments.path, None).inspect_err(console::show_if_unseen);
    };
    match command {
        Command::Screenshot { path, out } => open_window(Some(path), Some(out)),
        Command::New { dir, empty } => new(&dir, empty),
        Command::Check {
            path,
            json,
            baseline,
        } => check::run(&path, json, baseline.as_deref()),
        Command::Inspect { file } => inspect(&file),
        Command::Set(arguments) => set::run(&arguments),
        Command::Rename(arguments) => rename::run(&arguments),
        Command::Sample(arguments) => monster::sample(arguments),
        Command::Import {
            source,
            into,
            id,
            outside_pictures,
        } => transfer::import(&source, &into, &id, outside_pictures),
        Command::Export(arguments) => transfer::export(arguments),
        Command::Playtest { path, from, json } => playtest::run(&path, from.as_deref(), json),
        Command::Spar(arguments) => spar::run(&arguments),
        Command::Run(arguments) => game::run(arguments),
        Command::Completions { shell } => completions(shell),
        Command::Budget { file, json } => monster::budget(&file, json),
    }
}

fn new(folder: &Path, empty: bool) -> Result<Output> {
    let files = if empty {
        starter::empty()
    } else {
        starter::game()
    };
    disk::create(folder, &files)?;
    Ok(Output::line(format_args!(
        "Wrote {} files to {}",
        files.len(),
        folder.join(folders::GAME_DATA).display()
    )))
}

fn completions(shell: clap_complete::Shell) -> Result<Output> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "ozforge", &mut script);
    Ok(Output::text(String::from_utf8(script)?))
}

fn inspect(path: &Path) -> Result<Output> {
    let document = input::read(path)?;
    let meaning = inspect::meaning(&document);
    input::warn_of_losses(path, &document);
    let meaning =
        meaning.with_context(|| format!("{}: nothing in it can be read", path.display()))?;
    Ok(Output::json(&meaning))
}
