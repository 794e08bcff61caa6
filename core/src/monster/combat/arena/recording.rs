//! A bout with every moment that it has been through, to go back to.

use super::{Bot, Bout, Event, Snapshot, Steering};

/// A bout goes on for this long after its end, so that the fall can be seen.
const AFTERMATH_MICROS: u64 = 2_000_000;

pub struct Recording {
    /// It stands at the frame that was last sought, and has the whole log.
    bout: Bout,
    frames: Vec<Snapshot>,
    cursor: usize,
}

impl Recording {
    pub fn new(bout: Bout) -> Self {
        Self {
            frames: vec![bout.now.clone()],
            cursor: 0,
            bout,
        }
    }

    /// All of the bot's bout, wound back to its start.
    pub fn of_bot(bout: Bout, mut bot: Bot) -> Self {
        let mut recording = Self::new(bout);
        while !recording.is_over() {
            recording.record(bot.steer(&recording.bout));
        }
        recording.seek(0);
        recording
    }

    pub fn bout(&self) -> &Bout {
        &self.bout
    }

    /// What has happened up to the cursor.
    pub fn log(&self) -> &[Event] {
        let count = self
            .bout
            .log
            .partition_point(|it| it.micros <= self.bout.now.micros);
        &self.bout.log[..count]
    }

    pub fn cursor(&self) -> usize {
        self.cursor
    }

    pub fn last_frame(&self) -> usize {
        self.frames.len() - 1
    }

    /// Whether nothing can follow the cursor.
    pub fn is_over(&self) -> bool {
        let now = &self.bout.now;
        now.end
            .is_some_and(|(_, at)| now.micros >= at + AFTERMATH_MICROS)
    }

    pub fn seek(&mut self, frame: usize) {
        self.cursor = frame.min(self.last_frame());
        self.bout.now = self.frames[self.cursor].clone();
    }

    /// Forgets all that follows the cursor, so that the bout can go another way from there.
    pub fn cut(&mut self) {
        self.frames.truncate(self.cursor + 1);
        self.bout.log.truncate(self.log().len());
    }

    /// Takes a new step from the cursor.
    pub fn record(&mut self, steering: Steering) {
        if self.is_over() {
            return;
        }
        self.cut();
        self.bout.step(steering);
        self.bout.note_cues(&self.frames[self.cursor]);
        self.frames.push(self.bout.now.clone());
        self.cursor += 1;
    }
}
