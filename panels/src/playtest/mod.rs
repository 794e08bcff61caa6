//! Playing in the editor, and proving the campaign: their commands, and their panels.

mod events;
mod route_rows;
mod routes;
pub(crate) mod wording;

use glam::Vec3;
use ozforge_core::job::Job;
use ozforge_core::play::Play;
use ozforge_core::play::proof::{self, Proof, Step, Walk};
use ozforge_core::{FileId, Refusal};

pub use events::Events;
pub use routes::Routes;

use crate::state::{Change, Proved};
use crate::{Command, View, loader};

/// Where a play begins, if not at the player start.
pub(crate) struct Pose {
    pub eye: Vec3,
    pub yaw_degrees: f32,
}

pub(crate) fn start(view: &mut View<'_>, world: FileId, pose: Option<Pose>) {
    let eye = pose.as_ref().map(|pose| pose.eye);
    match Play::start(view.files, world, eye) {
        Ok(mut play) => {
            if let Some(pose) = pose {
                play.yaw_degrees = pose.yaw_degrees;
            }
            view.change(Change::StartPlay(Box::new(play)));
        }
        Err(refusal) => view.refuse(refusal),
    }
}

fn watch(view: &mut View<'_>, proved: &Proved, walk: &Walk) {
    if view.state.proofs.is_stale(proved) {
        let reason = "the project has changed since this walk was found, so prove it again first";
        return view.refuse(Refusal(reason.to_owned()));
    }
    match walk.begin(view.files) {
        Ok((play, guide)) => view.change(Change::WatchWalk(Box::new(play), guide)),
        Err(refusal) => view.refuse(refusal),
    }
}

fn watch_likely_world(view: &mut View<'_>) {
    let world = view.state.likely_world(view.files);
    let proved = world.and_then(|world| view.state.proofs.of_world(world));
    match proved.and_then(|proved| Some((proved, proved.proof.walk.as_ref()?))) {
        Some((proved, walk)) => watch(view, proved, walk),
        None => view.refuse(Refusal(
            "no route has been found in this world yet; prove it first".to_owned(),
        )),
    }
}

enum Outcome {
    Campaign(Vec<Proved>),
    World(Proved),
}

#[derive(Default)]
pub struct Commands {
    proving: Option<Job<Result<Outcome, Refusal>>>,
}

impl Commands {
    pub fn run(&mut self, ctx: &egui::Context, command: Command, view: &mut View<'_>) {
        match command {
            Command::Playtest => match view.state.likely_world(view.files) {
                Some(world) => start(view, world, None),
                None => view.refuse(Refusal("there is no world to play".to_owned())),
            },
            Command::StopPlaying => view.change(Change::StopPlay),
            Command::Pause => view.change(Change::PauseOrResumePlay),
            Command::Step => view.change(Change::StepPlay),
            Command::WatchRoute => watch_likely_world(view),
            Command::CancelProof => self.proving = None,
            Command::Prove => {
                let files = view.files.clone();
                self.proving = Some(loader::job(ctx, move |progress| {
                    let proofs = proof::campaign(&files, None, progress)?;
                    Ok(Outcome::Campaign(Proved::all(&files, proofs)))
                }));
            }
            Command::ProveWorld => {
                let Some(world) = view.state.likely_world(view.files) else {
                    return view.refuse(Refusal("there is no world to prove".to_owned()));
                };
                let files = view.files.clone();
                self.proving = Some(loader::job(ctx, move |progress| {
                    let proof = proof::world(&files, world, progress)?;
                    Ok(Outcome::World(Proved::one(&files, proof)))
                }));
            }
            _ => {}
        }
    }

    /// Reports how far the proof is, and takes in its result.
    pub fn follow_proof(&mut self, ctx: &egui::Context, view: &mut View<'_>) {
        match loader::finish_job(ctx, &mut self.proving) {
            Some(Ok(Outcome::Campaign(proofs))) => view.change(Change::KeepProofs(proofs)),
            Some(Ok(Outcome::World(proved))) => view.change(Change::KeepProof(proved)),
            Some(Err(refusal)) => view.refuse(refusal),
            None => {}
        }

        let share = self.proving.as_ref().map(Job::share_done);
        if share.is_some() {
            ctx.request_repaint_after_secs(0.2);
        }
        if share != view.state.proving {
            view.change(Change::NoteProving(share));
        }
    }
}

/// None for a mission in which the player need only walk to the portal.
pub(crate) fn numbered_steps(proof: &Proof) -> impl Iterator<Item = (usize, &Step)> {
    let steps = if proof.steps.len() > 1 {
        &proof.steps[..]
    } else {
        &[]
    };
    (1..).zip(steps)
}

pub(crate) fn step_text(number: usize, step: &Step) -> String {
    match step.times {
        1 => format!("{number}. {}", step.text),
        times => format!("{number}. {} × {times}", step.text),
    }
}
