//! Who steers the bout, and whether time passes. What is recorded is replayed until someone takes over.

use glam::Vec2;
use ozforge_core::monster::arena::{Bot, Recording, Rules, Steering};
use ozforge_core::settings::Settings;

/// After a slower frame, the bout falls behind instead of catching up.
const MAX_FRAME_SECS: f32 = 0.25;
/// A move that is asked for while the player is busy waits this long for its turn.
const BUFFER_MICROS: u64 = 150_000;
/// How strongly the player is steered for each metre between them and the pointer.
const STEERING_PER_METRE: f32 = 4.0;

pub(super) struct Session {
    pub recording: Recording,
    pub is_running: bool,
    /// It steers in place of the person.
    pub bot: Option<Bot>,
    /// What the person has asked for since the last step.
    pub moves: Steering,
    /// The place that they are running to, instead of the direction in `moves`.
    pub goal: Option<Vec2>,
    /// As they were when it began. A replayed bout has a rate of its own.
    rules: Rules,
    settings: Settings,
    /// Each of the bot's tries has its own luck.
    tries: u64,
    unspent_secs: f32,
    waited_micros: u64,
}

impl Session {
    pub fn new(recording: Recording, rules: Rules, settings: &Settings) -> Self {
        Self {
            recording,
            is_running: false,
            bot: None,
            moves: Steering::default(),
            goal: None,
            rules,
            settings: settings.clone(),
            tries: 0,
            unspent_secs: 0.0,
            waited_micros: 0,
        }
    }

    pub fn is_for(&self, rules: &Rules, settings: &Settings) -> bool {
        self.rules == *rules && self.settings.dummy == settings.dummy
    }

    pub fn is_replaying(&self) -> bool {
        self.recording.cursor() < self.recording.last_frame()
    }

    pub fn is_played_by_hand(&self) -> bool {
        self.is_running && self.bot.is_none() && !self.is_replaying()
    }

    pub fn run_or_pause(&mut self) {
        if !self.is_running && self.recording.is_over() {
            self.restart();
        }
        self.is_running = !self.is_running;
    }

    pub fn restart(&mut self) {
        self.seek(0);
        self.recording.cut();
    }

    pub fn hand_to_bot(&mut self) {
        self.tries += 1;
        self.bot = Some(Bot::new(&self.settings, self.tries));
    }

    /// It pauses there.
    pub fn seek(&mut self, frame: usize) {
        self.recording.seek(frame);
        self.is_running = false;
        self.moves = Steering::default();
        // Its plans are for the moment that has been left.
        if self.bot.is_some() {
            self.hand_to_bot();
        }
    }

    pub fn step_back(&mut self) {
        self.seek(self.recording.cursor().saturating_sub(1));
    }

    pub fn step_on(&mut self) {
        self.is_running = false;
        self.step();
    }

    pub fn pass(&mut self, real_secs: f32, speed: f32) {
        let step_secs = self.recording.bout().rules.step_micros() as f32 / 1e6;
        self.unspent_secs += real_secs.min(MAX_FRAME_SECS) * speed;
        while self.unspent_secs >= step_secs {
            self.unspent_secs -= step_secs;
            self.step();
        }
        if self.recording.is_over() {
            self.is_running = false;
        }
    }

    fn step(&mut self) {
        let bout = self.recording.bout();
        let mut steering = self.moves;
        if let Some(goal) = self.goal {
            steering.direction = (goal - bout.now.player.position) * STEERING_PER_METRE;
        }
        let has_move = steering.strikes || steering.jumps || steering.dodges;
        if has_move || steering.direction != Vec2::ZERO {
            self.bot = None;
        } else if self.is_replaying() {
            return self.recording.seek(self.recording.cursor() + 1);
        } else if let Some(bot) = &mut self.bot {
            steering = bot.steer(bout);
        }

        let is_busy = !bout.now.player.is_free(&bout.rules, bout.now.micros);
        if has_move && is_busy && self.waited_micros < BUFFER_MICROS {
            self.waited_micros += bout.rules.step_micros();
        } else {
            self.waited_micros = 0;
            self.moves = Steering {
                direction: self.moves.direction,
                ..Steering::default()
            };
        }
        self.recording.record(steering);
    }
}
