//! Plays a world as the engine would, at a fixed step. It reads the project and never changes it.

mod atmosphere;
mod condition;
mod effects;
mod events;
mod npc_body;
mod npcs;
mod portals;
pub mod proof;
mod script;
pub(crate) mod stuck;
mod things;
pub(crate) mod walk;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use glam::{Vec2, Vec3};

pub use atmosphere::Atmosphere;
pub use events::{Line, Logged, Objective};
pub use npcs::{Mood, Npc};

use crate::base::number::spelled;
use crate::base::{FileId, ItemId, Refusal, Target};
use crate::format::ozls::{Opcode, Topic, def_key};
use crate::format::ozone::{Item, Kind, line_key};
use crate::project::Files;
use crate::project::lookup::{def_named, def_of, mission_in, player_def};
use crate::refuse;
use crate::schema::DefType;
use events::Event;
use things::Things;
use walk::{Body, Controls, Level};

/// How long a message stays on screen.
const MESSAGE_SECS: f32 = 5.0;
const MAX_SHOWN_MESSAGES: usize = 3;
/// Whatever the player's maximum is.
const HEALTH_ON_LOAD: f32 = 100.0;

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
    atmosphere: Atmosphere,
    deaths: u32,
    /// The first step at which an NPC can strike again. They all share one timer.
    next_strike: u64,
    /// Each with the step at which it appeared.
    messages: Vec<(u64, String)>,
    memory: script::Memory,
    waiting: VecDeque<Event>,
    travel: portals::Travel,
    /// In a rehearsal, teleports, spawns and changes of world are only listed here.
    held_effects: Option<Vec<(Opcode, String)>>,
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
    /// The player on arriving.
    entered_as: Body,
    /// The triggers that the player is in, in file order, and then the zones that count.
    inside: Vec<ItemId>,
    /// The `once` triggers that have fired.
    spent: BTreeSet<ItemId>,
}

/// How a player comes into a world.
#[derive(Clone, Copy)]
enum Entrance {
    Start,
    /// Put down with the eye at this point.
    Arrival(Vec3),
    /// The same, but in the middle of whatever the body was doing.
    Portal(Body, Vec3),
}

/// Why a world is loaded. Only the menu sends `mission.start`.
#[derive(Clone, Copy, PartialEq)]
enum Opening {
    FromTheMenu,
    ByTravel,
}

impl Visit {
    /// Also returns the yaw of the world's start, which holds however the player enters.
    fn begin(files: &Files, file: FileId, entrance: Entrance) -> Result<(Self, f32), Refusal> {
        let document = files.require(file)?;
        let Some(world) = document.world() else {
            refuse!("{} is not a world that can be read", document.path())
        };
        let level = Level::of(files, document, world);
        let start = world.of_kind(Kind::PlayerStart).next().map(|it| &it.item);
        let yaw_degrees = start.map_or(0.0, |it| it.get(line_key::YAW));

        let entered_as = match entrance {
            Entrance::Start => level.start(world),
            Entrance::Arrival(eye) => level.arrive(eye),
            Entrance::Portal(body, eye) => level.carry_through_portal(body, eye),
        };

        let mut visit = Self {
            file,
            npcs: Vec::new(),
            taken: BTreeMap::new(),
            spawned: Vec::new(),
            entered_as,
            level: Arc::new(level),
            things: Arc::new(Things::of(world, &[])),
            revision: files.revision(),
            inside: Vec::new(),
            spent: BTreeSet::new(),
        };
        visit.gather_npcs(files, world);
        Ok((visit, yaw_degrees))
    }

    /// Takes in edits, and what has been spawned. All that has happened to each line stays.
    /// `None` if the world is gone.
    fn refresh(&mut self, files: &Files) -> Option<()> {
        let document = files.get(self.file)?;
        let world = document.world()?;
        if self.revision != files.revision() {
            self.revision = files.revision();
            self.level = Arc::new(Level::of(files, document, world));
        }
        self.things = Arc::new(Things::of(world, &self.spawned));
        self.gather_npcs(files, world);
        Some(())
    }
}

impl Play {
    /// Starts in a world, with the eye at `eye` or else at its `playerstart`.
    pub fn start(files: &Files, world: FileId, eye: Option<Vec3>) -> Result<Self, Refusal> {
        Self::begin(files, world, eye, Opening::FromTheMenu)
    }

    fn begin(
        files: &Files,
        world: FileId,
        eye: Option<Vec3>,
        opening: Opening,
    ) -> Result<Self, Refusal> {
        let entrance = eye.map_or(Entrance::Start, Entrance::Arrival);
        let (visit, yaw_degrees) = Visit::begin(files, world, entrance)?;
        let mut play = Self {
            body: visit.entered_as,
            yaw_degrees,
            steps: 0,
            visit,
            mission: None,
            objectives: Vec::new(),
            log: VecDeque::new(),
            ending: None,
            is_peaceful: false,
            atmosphere: Atmosphere::default(),
            deaths: 0,
            next_strike: 0,
            messages: Vec::new(),
            memory: script::Memory::of(player_def(files)),
            waiting: VecDeque::new(),
            travel: portals::Travel::default(),
            held_effects: None,
        };
        play.enter(files, opening);
        play.dispatch(files);
        Ok(play)
    }

    /// Announces the world that has just been loaded, and its mission.
    fn enter(&mut self, files: &Files, opening: Opening) {
        self.memory.stats.insert("health", HEALTH_ON_LOAD);
        self.atmosphere.load_world();

        let name = self.world_name(files).to_owned();
        self.emit(Topic::WorldLoad, &name, Some(Target::file(self.visit.file)));

        let mission = mission_in(files, &name);
        if mission != self.mission {
            self.change_mission(files, mission, opening);
        }
        self.end_if_frozen_on_arrival(files);
    }

    fn change_mission(&mut self, files: &Files, mission: Option<FileId>, opening: Opening) {
        self.mission = mission;
        self.memory.world_flags.clear();
        self.objectives.clear();
        if let Some(def) = mission.and_then(|mission| def_of(files, mission)) {
            for id in def.get(def_key::OBJECTIVES) {
                self.objectives.push(Objective::named(files, id));
            }
            if opening == Opening::FromTheMenu {
                self.emit(Topic::MissionStart, def.name(), None);
            }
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
        self.body.eye(self.level().player)
    }

    pub fn atmosphere(&self) -> Atmosphere {
        self.atmosphere
    }

    /// A horizontal unit vector.
    pub fn facing(&self) -> Vec2 {
        -Vec2::from_angle(self.yaw_degrees.to_radians()).perp()
    }

    pub fn health(&self) -> f32 {
        self.memory.stat("health")
    }

    /// 0 unless a script has set it.
    pub fn world_flag(&self, name: &str) -> f32 {
        self.memory.world_flags.get(name).copied().unwrap_or(0.0)
    }

    fn steps_in(&self, secs: f32) -> u64 {
        self.level().steps_in(secs)
    }

    /// The latest few, while they last.
    pub fn messages(&self) -> impl Iterator<Item = &str> {
        let first = self.messages.len().saturating_sub(MAX_SHOWN_MESSAGES);
        self.messages[first..]
            .iter()
            .filter(|(step, _)| self.steps < step + self.steps_in(MESSAGE_SECS))
            .map(|(_, text)| text.as_str())
    }

    /// Takes in edits to the project.
    pub fn follow(&mut self, files: &Files) {
        if self.visit.revision == files.revision() {
            return;
        }
        let is_world_gone = self.visit.refresh(files).is_none();
        if is_world_gone && self.ending.is_none() {
            self.end("the world has been deleted".to_owned());
        }
    }

    pub fn step(&mut self, files: &Files, input: Input) {
        self.follow(files);
        if self.ending.is_some() {
            return;
        }

        self.steps += 1;
        self.body
            .ease_crouch(self.visit.level.player, input.crouches);
        self.body.step(&self.visit.level, input.controls);
        if self.level().has_lost(&self.body) {
            return self.end(format!(
                "the player falls out of `{}`, past {}",
                self.world_name(files),
                spelled(self.body.feet)
            ));
        }

        self.end_if_stuck(files);
        self.touch_things(files);
        if !self.is_peaceful {
            self.move_npcs();
        }
        self.tick_scripts(files);
        self.dispatch(files);
        self.take_portal(files);
        self.dispatch(files);
        self.light_by_zones();
    }

    /// Whether the mission that follows the one being played is in the world called `world`.
    fn leads_on_to(&self, files: &Files, world: &str) -> bool {
        let next = self
            .mission
            .and_then(|mission| def_of(files, mission)?.get(def_key::NEXT));
        next.and_then(|next| def_named(files, DefType::Mission, next)?.get(def_key::WORLD))
            == Some(world)
    }
}
