//! The Ozforge program: its command line and its window.

mod cli;
mod console;
mod game;
mod licences;
mod sound;
mod typed_path;
#[doc(hidden)]
pub mod window;

/// Runs the program with the process's arguments.
pub fn main() -> std::process::ExitCode {
    cli::run()
}
