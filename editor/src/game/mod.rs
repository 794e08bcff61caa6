//! Starts the real game on a world, and leaves the project as it found it.

mod launch;
mod saves;

use std::io::{self, BufRead, BufReader, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Context, Result};

pub(crate) use launch::{Launch, Mode};
use saves::KeptSaves;

/// A longer line of output is passed on in pieces.
const MAX_LINE_BYTES: u64 = 4096;
/// The game waits once this many lines have not been taken.
const MAX_WAITING_LINES: usize = 10_000;

/// Dropping it stops the game and puts the saves back.
pub(crate) struct Game {
    child: Child,
    lines: Receiver<String>,
    reader: JoinHandle<()>,
    /// `None` once they have been put back.
    saves: Option<KeptSaves>,
    pub launch: Launch,
}

impl Game {
    /// Calls `wake` for each line of output.
    pub fn start(launch: Launch, wake: impl Fn() + Send + 'static) -> Result<Self> {
        let saves = KeptSaves::take(&launch.root, &launch.config_folder)?;
        let spawned = spawn(&launch);
        let (child, output) = match spawned {
            Ok(started) => started,
            Err(error) => {
                saves.put_back()?;
                return Err(error);
            }
        };

        let (sender, lines) = mpsc::sync_channel(MAX_WAITING_LINES);
        if let Some(note) = saves.note() {
            _ = sender.send(note);
        }
        let reader = std::thread::spawn(move || {
            let mut output = BufReader::new(output);
            while let Some(line) = next_line(&mut output)
                && sender.send(line).is_ok()
            {
                wake();
            }
            wake();
        });
        Ok(Self {
            child,
            lines,
            reader,
            saves: Some(saves),
            launch,
        })
    }

    /// The output since the last call.
    pub fn take_lines(&self) -> Vec<String> {
        self.lines.try_iter().take(MAX_WAITING_LINES).collect()
    }

    pub fn stop(&mut self) {
        // It fails only if the game has already ended.
        _ = self.child.kill();
    }

    /// How the game ended, once it has. Its saves have then been replaced by the designer's.
    pub fn finish(&mut self) -> Result<Option<ExitStatus>> {
        let Some(status) = self.child.try_wait()? else {
            return Ok(None);
        };
        // Its last words may still be on their way. A program that it started can keep the pipe open for ever.
        for _ in 0..20 {
            if !self.reader.is_finished() {
                std::thread::sleep(Duration::from_millis(2));
            }
        }

        if let Some(saves) = self.saves.take() {
            saves.put_back()?;
        }
        Ok(Some(status))
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        self.stop();
        _ = self.child.wait();
        if let Err(error) = self.finish() {
            eprintln!("{error:#}");
        }
    }
}

/// The arguments go to the program as they are, with no shell between.
fn spawn(launch: &Launch) -> Result<(Child, io::PipeReader)> {
    let (output, writer) = io::pipe()?;
    let mut command = Command::new(&launch.program);
    crate::console::deny_to(&mut command);
    let child = command
        .args(&launch.arguments)
        .current_dir(&launch.root)
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .spawn()
        .with_context(|| {
            format!(
                "the game's program, {}, did not start",
                launch.program.display()
            )
        })?;
    Ok((child, output))
}

fn next_line(output: &mut impl BufRead) -> Option<String> {
    let mut line = Vec::new();
    let length = output
        .take(MAX_LINE_BYTES)
        .read_until(b'\n', &mut line)
        .ok()?;
    (length > 0).then(|| String::from_utf8_lossy(&line).trim_end().to_owned())
}
