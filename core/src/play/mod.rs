//! Plays a world as the engine would, at a fixed step. It reads the project and never changes it.

mod condition;
mod effects;
mod events;
mod npcs;
mod portals;
pub mod proof;
mod script;
mod things;
pub(crate) mod walk;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use glam::{Vec2, Vec3};

pub use events::{Line, Logged, Objective};
pub use npcs::{Mood, Npc};

use crate::base::number::{shortest, snap};
use crate::base::{FileId, ItemId, Refusal, Target};
use crate::format::ozls::{Topic, def_key};
use crate::format::ozone::{Item, Kind, line_key};
use crate::project::Files;
use crate::project::lookup::{def_named, def_of, mission_in};
use crate::refuse;
use crate::schema::DefType;
use events::Event;
use things::Things;
use walk::{Body, Controls, Level};

/// How long a message stays on screen.
const MESSAGE_SECS: f32 = 5.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Input {
    pub controls: Controls,
    pub crouches: bool,
}

#[derive(Clone)]
pub struct Play {
    pub body: Body,
    /// As a `playerstart` has it: 0 faces -Y and 90 faces +X.
    pub yaw_degrees: f32,
    pub steps: u64,
    pub visit: Visit,
    pub mission: Option<FileId>,
    pub objectives: Vec<Objective>,
    pub log: VecDeque<Logged>,
    /// Why it cannot go on.
    pub ending: Option<String>,
    /// NPCs stand still, as when a route is replayed.
    is_peaceful: bool,
    is_crouched: bool,
    messages: Vec<(u64, String)>,
    memory: script::Memory,
    waiting: VecDeque<Event>,
    travel: portals::Travel,
}

/// What lasts while one world is loaded.
#[derive(Clone)]
pub struct Visit {
    pub file: FileId,
    pub npcs: Vec<Npc>,
    /// Pickups that have been taken, with the step at which each is back.
    pub taken: BTreeMap<ItemId, u64>,
    /// What scripts have put into the world.
    pub spawned: Vec<(ItemId, Arc<Item>)>,
    level: Arc<Level>,
    things: Arc<Things>,
    revision: u64,
    entered_as: Body,
    /// The triggers and zones that the player is in, in file order.
    inside: Vec<ItemId>,
    spent: BTreeSet<ItemId>,
}

impl Visit {
    /// Places the player by `eye`, or else at the world's start. Also returns the start's yaw.
    fn begin(files: &Files, file: FileId, eye: Option<Vec3>) -> Result<(Self, f32), Refusal> {
        let document = files.require(file)?;
        let Some(world) = document.world() else {
            refuse!("{} is not a world that can be read", document.path())
        };
        let level = Level::of(files, document, world);
        let start = world.of_kind(Kind::PlayerStart).next();
        let at_start = start
            .and_then(|start| start.item.location())
            .unwrap_or_default()
            + Vec3::Z * level.player.eye;
        let (npcs, taken, spawned, inside, spent) = Default::default();
        let entered_as = level.arrive(eye.unwrap_or(at_start));
        let things = Arc::new(Things::of(world, &[]));
        let mut visit = Self {
            file,
            npcs,
            taken,
            spawned,
            level: Arc::new(level),
            things,
            revision: files.revision(),
            entered_as,
            inside,
            spent,
        };
        visit.gather_npcs(files, world);
        Ok((
            visit,
            start.map_or(0.0, |start| start.item.get(line_key::YAW)),
        ))
    }

    /// Takes in edits, and what has been spawned. All that has happened to each line stays.
    fn refresh(&mut self, files: &Files) -> Option<()> {
        let document = files.get(self.file)?;
        let world = document.world()?;
        if std::mem::replace(&mut self.revision, files.revision()) != files.revision() {
            self.level = Arc::new(Level::of(files, document, world));
        }
        self.things = Arc::new(Things::of(world, &self.spawned));
        self.gather_npcs(files, world);
        Some(())
    }
}

/// Rounded for a message.
fn spelled(point: Vec3) -> String {
    point.to_array().map(|it| shortest(snap(it, 0.1))).join(" ")
}

impl Play {
    /// Starts in a world, with the eye at `eye` or else at its `playerstart`.
    pub fn start(files: &Files, world: FileId, eye: Option<Vec3>) -> Result<Self, Refusal> {
        let (visit, yaw_degrees) = Visit::begin(files, world, eye)?;
        let (objectives, log, messages, memory, waiting, travel) = Default::default();
        let mut play = Self {
            body: visit.entered_as,
            yaw_degrees,
            steps: 0,
            visit,
            mission: None,
            objectives,
            log,
            ending: None,
            is_peaceful: false,
            is_crouched: false,
            messages,
            memory,
            waiting,
            travel,
        };
        play.enter(files);
        play.dispatch(files);
        Ok(play)
    }

    /// Announces the world that has just been loaded, and its mission.
    fn enter(&mut self, files: &Files) {
        let name = self.world_name(files).to_owned();
        self.emit(Topic::WorldLoad, &name, Some(Target::file(self.visit.file)));
        let mission = mission_in(files, &name);
        if std::mem::replace(&mut self.mission, mission) != mission {
            self.memory.world_flags.clear();
            let def = mission.and_then(|mission| def_of(files, mission));
            self.objectives = def
                .into_iter()
                .flat_map(|def| def.get(def_key::OBJECTIVES))
                .map(|id| Objective::named(files, id))
                .collect();
            if let Some(def) = def {
                self.emit(Topic::MissionStart, def.name(), None);
            }
        }
        if self.visit.level.holds(&self.body) {
            self.end(format!(
                "the player arrives inside a solid, at {} in `{name}`",
                spelled(self.body.feet)
            ));
        }
    }

    fn world_name<'a>(&self, files: &'a Files) -> &'a str {
        files
            .get(self.visit.file)
            .map_or("", |document| document.title())
    }

    fn end(&mut self, reason: String) {
        self.note("stopped", &reason, true);
        self.ending.get_or_insert(reason);
    }

    pub fn level(&self) -> &Level {
        &self.visit.level
    }

    pub fn eye(&self) -> Vec3 {
        let player = self.level().player;
        self.body.feet
            + Vec3::Z
                * if self.is_crouched {
                    player.crouched_eye
                } else {
                    player.eye
                }
    }

    /// On the level.
    pub fn facing(&self) -> Vec2 {
        -Vec2::from_angle(self.yaw_degrees.to_radians()).perp()
    }

    pub fn health(&self) -> f32 {
        self.memory.stat("health")
    }

    fn steps_in(&self, secs: f32) -> u64 {
        (secs * self.level().player.steps_per_second).round() as u64
    }

    /// The latest few, while they last.
    pub fn messages(&self) -> impl Iterator<Item = &str> {
        let recent = &self.messages[self.messages.len().saturating_sub(3)..];
        recent
            .iter()
            .filter(|(step, _)| self.steps < step + self.steps_in(MESSAGE_SECS))
            .map(|(_, text)| text.as_str())
    }

    /// Takes in edits to the project.
    pub fn follow(&mut self, files: &Files) {
        if self.visit.revision != files.revision()
            && self.visit.refresh(files).is_none()
            && self.ending.is_none()
        {
            self.end("the world has been deleted".to_owned());
        }
    }

    pub fn step(&mut self, files: &Files, input: Input) {
        self.follow(files);
        if self.ending.is_some() {
            return;
        }
        (self.steps, self.is_crouched) = (self.steps + 1, input.crouches);
        self.body.step(&self.visit.level, input.controls);
        if self.level().has_lost(&self.body) {
            return self.end(format!(
                "the player falls out of `{}`, past {}",
                self.world_name(files),
                spelled(self.body.feet)
            ));
        }
        self.touch_things(files);
        if !self.is_peaceful {
            self.move_npcs();
        }
        self.tick_scripts(files);
        self.dispatch(files);
        self.take_portal(files);
        self.dispatch(files);
    }

    /// The mission that follows the one being played, if it is in the world called `world`.
    fn leads_on_to(&self, files: &Files, world: &str) -> bool {
        let next = self
            .mission
            .and_then(|mission| def_of(files, mission)?.get(def_key::NEXT));
        next.and_then(|next| def_named(files, DefType::Mission, next)?.get(def_key::WORLD))
            == Some(world)
    }
}
