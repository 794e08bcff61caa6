//! A walk that a proof has found, and playing it step by step.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::trial::{Trial, arrive};
use crate::base::{FileId, Refusal};
use crate::play::walk::Move;
use crate::play::{Input, Mood, Play};
use crate::project::Files;

const LONGEST_WAIT_SECS: f32 = 600.0;

#[derive(Clone, Debug)]
pub(super) enum Act {
    Move(Move),
    /// The NPC of this type that was put down here.
    Defeat(String, Vec3),
    /// For this many steps.
    Wait(u32),
}

impl Act {
    pub fn wait(play: &Play, secs: f32) -> Self {
        Self::Wait(play.steps_in(secs.min(LONGEST_WAIT_SECS)) as u32)
    }
}

/// It begins where the player arrives.
#[derive(Clone, Debug)]
pub struct Walk {
    world: FileId,
    mission_before: Option<FileId>,
    acts: Arc<[Act]>,
    /// Where the feet go.
    pub(super) path: Vec<Vec3>,
}

impl Walk {
    pub(super) fn new(trial: &Trial<'_>, acts: Vec<Act>, path: Vec<Vec3>) -> Self {
        Self {
            world: trial.world,
            mission_before: trial.mission_before,
            acts: acts.into(),
            path,
        }
    }

    /// A play in which NPCs stand still, and a guide that takes it along the walk.
    pub fn begin(&self, files: &Files) -> Result<(Play, Guide), Refusal> {
        let play = arrive(files, self.world, self.mission_before)?;
        Ok((play, self.guide()))
    }

    pub(super) fn guide(&self) -> Guide {
        Guide {
            acts: self.acts.clone(),
            next: 0,
            steps: 0,
        }
    }
}

pub struct Guide {
    acts: Arc<[Act]>,
    next: usize,
    /// Of that act so far.
    steps: u32,
}

impl Guide {
    /// Takes one step. Returns false instead once the walk is over, or the play has ended or left the world.
    pub fn step(&mut self, play: &mut Play, files: &Files) -> bool {
        while let Some(act) = self.acts.get(self.next) {
            if play.ending.is_some() || play.has_travelled() {
                return false;
            }
            let controls = match act {
                Act::Move(by) => by.controls(&play.body, play.level().player, self.steps),
                Act::Wait(steps) => (self.steps < *steps).then(Default::default),
                Act::Defeat(name, home) => {
                    defeat(play, files, name, *home);
                    None
                }
            };

            if let Some(controls) = controls {
                let input = Input {
                    controls,
                    crouches: false,
                };
                play.step(files, input);
                self.steps += 1;
                return true;
            }
            self.next += 1;
            self.steps = 0;
        }
        false
    }

    /// The point that the walk gets to in this many moves, or before it does something else.
    pub fn point_ahead(&self, moves: usize) -> Option<Vec2> {
        let mut point = None;
        for act in self.acts.iter().skip(self.next).take(moves) {
            match act {
                Act::Move(by) => point = Some(by.to),
                Act::Defeat(_, home) => return Some(home.truncate()),
                Act::Wait(_) => break,
            }
        }
        point
    }
}

fn defeat(play: &mut Play, files: &Files, name: &str, home: Vec3) {
    let mut npcs = play.visit.npcs.iter();
    let found = npcs.position(|it| it.mood != Mood::Defeated && it.name == name && it.home == home);
    if let Some(index) = found {
        play.defeat(index);
        play.dispatch(files);
    }
}
