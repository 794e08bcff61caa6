//! A play in progress, and how it is being watched.

use glam::{Vec2, Vec3};
use ozforge_core::Files;
use ozforge_core::play::proof::Guide;
use ozforge_core::play::{Input, Play};
use ozforge_core::walk::Controls;

use super::{DocumentTab, State};

/// A slower frame than this slows the play down, instead of making it jump.
const MAX_FRAME_SECS: f32 = 0.25;
/// An eye that moves farther than this in one step has been teleported, and does not glide.
const MAX_GLIDE: f32 = 5.0;
const MAX_PITCH_RADIANS: f32 = 1.5;
/// A guided view looks this many moves ahead, and turns this share of the way there in each step.
const LOOK_AHEAD_MOVES: usize = 6;
const TURN_EASING: f32 = 0.12;

/// Who moves the player.
pub enum Driver {
    Person,
    Guide(Guide),
    /// The guide's walk is over, and the person has not moved yet.
    Nobody,
}

pub struct Playing {
    pub play: Play,
    pub driver: Driver,
    pub is_paused: bool,
    /// Above 0 looks down.
    pub pitch_radians: f32,
    /// Time that has passed since the last step.
    spare_secs: f32,
    /// Where the eye was before the last step.
    eye_before: Vec3,
    /// A jump that was pressed between two steps.
    wants_jump: bool,
}

/// What the person did in one frame of a play.
pub struct Steering {
    /// In units a second.
    pub velocity: Vec2,
    /// 1 for forward and -1 for back. On a ladder these climb.
    pub forward: f32,
    pub jumps: bool,
    pub crouches: bool,
    pub turn_degrees: f32,
    pub tilt_degrees: f32,
    /// The direction of a shot.
    pub shot: Option<Vec3>,
    pub secs: f32,
    pub pauses: bool,
}

impl Playing {
    /// Between two steps, so that the view glides.
    pub fn eye(&self) -> Vec3 {
        let eye = self.play.eye();
        if self.is_paused || self.eye_before.distance(eye) > MAX_GLIDE {
            return eye;
        }
        let share = self.spare_secs * self.play.level().player.steps_per_second;
        self.eye_before.lerp(eye, share)
    }

    pub(super) fn steer(&mut self, files: &Files, steering: Steering) {
        self.play.yaw_degrees += steering.turn_degrees;
        let pitch = self.pitch_radians + steering.tilt_degrees.to_radians();
        self.pitch_radians = pitch.clamp(-MAX_PITCH_RADIANS, MAX_PITCH_RADIANS);
        if let Some(direction) = steering.shot {
            self.play.shoot(files, direction);
        }

        if steering.velocity != Vec2::ZERO || steering.jumps {
            self.driver = Driver::Person;
        }
        self.advance(files, &steering);
        self.is_paused |= steering.pauses;
    }

    /// Pauses, and takes one step with no key held.
    pub(super) fn step(&mut self, files: &Files) {
        self.is_paused = true;
        self.take_step(files, Input::default());
    }

    /// A guide's keys count instead of `input`.
    fn take_step(&mut self, files: &Files, input: Input) {
        let Driver::Guide(guide) = &mut self.driver else {
            return self.play.step(files, input);
        };
        if !guide.step(&mut self.play, files) {
            self.driver = Driver::Nobody;
        } else if let Some(point) = guide.point_ahead(LOOK_AHEAD_MOVES)
            && let Some(heading) = (point - self.play.body.feet.truncate()).try_normalize()
        {
            let turn = self.play.facing().angle_to(heading).to_degrees();
            self.play.yaw_degrees += turn * TURN_EASING;
        }
    }

    /// Takes as many whole steps as the frame's time makes up.
    fn advance(&mut self, files: &Files, steering: &Steering) {
        let step_secs = 1.0 / self.play.level().player.steps_per_second;
        self.spare_secs += steering.secs.min(MAX_FRAME_SECS);
        self.wants_jump |= steering.jumps;

        while self.spare_secs >= step_secs {
            let input = self.input(steering);
            self.wants_jump = false;
            self.spare_secs -= step_secs;
            self.eye_before = self.play.eye();
            self.take_step(files, input);
        }
    }

    fn input(&self, steering: &Steering) -> Input {
        let up = if self.play.body.is_on_ladder {
            steering.forward > 0.0
        } else {
            steering.jumps || self.wants_jump
        };
        Input {
            controls: Controls {
                velocity: steering.velocity,
                up,
                down: steering.forward < 0.0,
            },
            crouches: steering.crouches,
        }
    }
}

impl State {
    /// Whether the focused world shows the player's view, and has the keys.
    pub fn is_first_person(&self) -> bool {
        self.playing.as_ref().is_some_and(|playing| {
            self.focused() == DocumentTab::World(playing.play.visit.file)
                && !playing.is_paused
                && playing.play.ending.is_none()
        })
    }

    pub(super) fn start_play(&mut self, files: &Files, play: Play, driver: Driver) {
        let world = play.visit.file;
        self.focus(files, DocumentTab::World(world));
        self.preview = None;
        let selection = &mut self.document_mut(self.focused()).selection;
        selection.retain(|target| target.file == world);

        self.playing = Some(Playing {
            eye_before: play.eye(),
            play,
            driver,
            is_paused: false,
            pitch_radians: 0.0,
            spare_secs: 0.0,
            wants_jump: false,
        });
    }

    /// Changes the play, if there is one, and follows it through portals.
    pub(super) fn change_play(&mut self, files: &Files, change: impl FnOnce(&mut Playing)) {
        // Out of the state, it is not paused by the change of tab.
        let Some(mut playing) = self.playing.take() else {
            return;
        };
        change(&mut playing);
        self.focus(files, DocumentTab::World(playing.play.visit.file));
        self.playing = Some(playing);
    }

    pub(super) fn pause_play(&mut self) {
        if let Some(playing) = &mut self.playing {
            playing.is_paused = true;
        }
    }
}
