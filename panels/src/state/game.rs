//! The latest run of the real game, as the panels show it.

use std::collections::VecDeque;

use ozforge_core::{FileId, unique};

/// Older lines of output are dropped.
const MAX_LINES: usize = 5000;

#[derive(Default)]
pub struct GameRun {
    pub is_running: bool,
    /// The person has asked it to stop, so its ending is no failure.
    pub is_stopping: bool,
    pub lines: VecDeque<String>,
    /// Why it did not start, or ended badly.
    pub failure: Option<String>,
    pub shot: Option<GameShot>,
}

impl GameRun {
    pub fn add_lines(&mut self, lines: Vec<String>) {
        self.lines.extend(lines);
        self.lines
            .drain(..self.lines.len().saturating_sub(MAX_LINES));
    }
}

/// A picture that the game took of a world.
pub struct GameShot {
    pub world: FileId,
    pub id: u64,
    pub size: [usize; 2],
    pub rgba: Vec<u8>,
}

impl GameShot {
    pub fn new(world: FileId, size: [usize; 2], rgba: Vec<u8>) -> Self {
        Self {
            world,
            id: unique(),
            size,
            rgba,
        }
    }
}

/// A world's camera in the game's terms.
#[derive(Clone, Copy)]
pub struct GameCamera {
    /// In the file's coordinates.
    pub eye: [f32; 3],
    /// 0 faces -Y, and 90 faces +X.
    pub yaw_degrees: f32,
    /// Above 0 looks up.
    pub pitch_degrees: f32,
}
