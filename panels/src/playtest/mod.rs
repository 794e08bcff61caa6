//! Playing in the editor, and proving the campaign: their commands, and their panels.

mod events;
mod routes;

use std::sync::Arc;

use glam::Vec3;
use ozforge_core::campaign::structure;
use ozforge_core::job::Job;
use ozforge_core::play::proof::{self, Proof};
use ozforge_core::play::{Input, Play};
use ozforge_core::{FileId, Files, Refusal};

pub use events::Events;
pub use routes::Routes;

use crate::{Command, State, View, Workspace, loader};

/// A slower frame than this slows the play down, instead of making it jump.
const LONGEST_FRAME_SECS: f32 = 0.25;

/// A play, and how it is being watched.
pub struct Playing {
    pub play: Play,
    pub is_paused: bool,
    /// Above 0 looks down.
    pub pitch_radians: f32,
    /// Time that has passed since the last step, and where the eye was before it.
    spare_secs: f32,
    eye_before: Vec3,
    /// A jump that was pressed between two steps.
    wants_up: bool,
}

impl Playing {
    /// Between two steps, so that the view glides.
    pub fn eye(&self) -> Vec3 {
        let share = if self.is_paused {
            1.0
        } else {
            self.spare_secs * self.play.level().player.steps_per_second
        };
        let is_jump_cut = self.eye_before.distance(self.play.eye()) > 5.0;
        if is_jump_cut {
            self.play.eye()
        } else {
            self.eye_before.lerp(self.play.eye(), share)
        }
    }

    /// Takes as many whole steps as `secs` makes up.
    pub fn advance(&mut self, files: &Files, mut input: Input, secs: f32) {
        let step_secs = 1.0 / self.play.level().player.steps_per_second;
        self.spare_secs += secs.min(LONGEST_FRAME_SECS.max(step_secs));
        self.wants_up |= input.controls.up;
        while self.spare_secs >= step_secs {
            input.controls.up |= std::mem::take(&mut self.wants_up);
            (self.spare_secs, self.eye_before) = (self.spare_secs - step_secs, self.play.eye());
            self.play.step(files, input);
        }
    }
}

impl State {
    /// Whether the world viewport shows the player's view, and has the keys.
    pub fn is_first_person(&self) -> bool {
        self.workspace == Workspace::World
            && self
                .playing
                .as_ref()
                .is_some_and(|it| !it.is_paused && it.play.ending.is_none())
    }

    /// The proof of the mission in a world, unless that has been edited since.
    pub fn proof_of(&self, files: &Files, world: FileId) -> Option<&Proof> {
        let now = (world, files.get(world)?.revision());
        self.proofs.1.iter().find(|proof| proof.world == Some(now))
    }
}

/// `pose` is where the eye is, and its yaw in degrees.
pub(crate) fn start(view: &mut View<'_>, world: FileId, pose: Option<(Vec3, f32)>) {
    match Play::start(view.files, world, pose.map(|(eye, _)| eye)) {
        Ok(mut play) => view.update(move |state| {
            play.yaw_degrees = pose.map_or(play.yaw_degrees, |(_, yaw)| yaw);
            (state.workspace, state.preview) = (Workspace::World, None);
            state.selection.retain(|target| target.file == world);
            let eye_before = play.eye();
            state.world = Some(world);
            state.playing = Some(Playing {
                play,
                is_paused: false,
                pitch_radians: 0.0,
                spare_secs: 0.0,
                eye_before,
                wants_up: false,
            });
        }),
        Err(refusal) => view.refuse(refusal),
    }
}

#[derive(Default)]
pub struct Commands {
    proving: Option<Job<Proved>>,
}

/// With the project's revision that was read.
type Proved = (u64, Result<Vec<Proof>, Refusal>);

impl Commands {
    pub fn run(&mut self, ctx: &egui::Context, view: &mut View<'_>) {
        if view.fired(Command::Playtest) {
            let mission = view
                .state
                .selection
                .last()
                .filter(|_| view.state.workspace == Workspace::Campaign);
            match mission
                .and_then(|it| structure::world_of(view.files, it.file))
                .or(view.state.world)
            {
                Some(world) => start(view, world, None),
                None => view.refuse(Refusal("there is no world to play".to_owned())),
            }
        }
        if view.fired(Command::StopPlaying) {
            view.update(|state| state.playing = None);
        }
        let pauses = view.fired(Command::Pause);
        let steps = view.fired(Command::Step);
        if pauses || steps {
            view.update_play(move |playing, files| {
                playing.is_paused = steps || !playing.is_paused;
                if steps {
                    playing.play.step(files, Input::default());
                }
            });
        }
        self.prove(ctx, view);
    }

    fn prove(&mut self, ctx: &egui::Context, view: &mut View<'_>) {
        if view.fired(Command::Prove) {
            let files = view.files.clone();
            self.proving = Some(loader::job(ctx, move |progress| {
                (files.revision(), proof::campaign(&files, None, progress))
            }));
        }
        self.proving.take_if(|_| view.fired(Command::CancelProof));
        match loader::finish_job(ctx, &mut self.proving) {
            Some((revision, Ok(proofs))) => {
                view.update(move |state| state.proofs = (revision, Arc::from(proofs)))
            }
            Some((_, Err(refusal))) => view.refuse(refusal),
            None => {}
        }
        let share = self
            .proving
            .as_ref()
            .map(Job::share_done)
            .inspect(|_| ctx.request_repaint_after_secs(0.2));
        if share != view.state.proving {
            view.update(move |state| state.proving = share);
        }
    }
}

pub(crate) fn glyph(ui: &egui::Ui, proof: &Proof) -> (&'static str, egui::Color32) {
    use egui_phosphor::regular::{CHECK_CIRCLE, X_CIRCLE};
    let tokens = crate::theme::tokens(ui);
    if proof.failure.is_some() {
        (X_CIRCLE, tokens.error)
    } else {
        (CHECK_CIRCLE, tokens.good)
    }
}
