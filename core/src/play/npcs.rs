//! NPCs: they idle, patrol, chase, strike, and are defeated at a click.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::query::{Ray, RayCast};

use super::walk::{Body, Level};
use super::{Play, Visit, npc_body};
use crate::base::{ItemId, Target};
use crate::format::ozls::Topic;
use crate::format::ozone::{Item, Kind, World, line_key};
use crate::format::pawn::Pawn;
use crate::format::pawn_key;
use crate::project::Files;
use crate::schema::NameKind;
use crate::schema::key::{Key, Number};

/// A chase is given up at this many times the aggro range.
const LEASH: f32 = 1.5;
/// A chaser stops this near the player.
const CHASING_GAP: f32 = 0.1;
const IDLE_SECS: f32 = 2.0;
const PATROL_PACE: f32 = 0.5;
/// A patrol has arrived at a node once it is this near its radius.
const NODE_MARGIN: f32 = 0.25;
/// An NPC that is returning patrols again once it is this near its home.
const HOME_RADIUS: f32 = 1.0;
const STRIKE_EVERY_SECS: f32 = 1.0;
/// A shot hits if it passes this near an NPC's body.
const SHOT_MARGIN: f32 = 0.3;
const MAX_STAT: f32 = 1e4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mood {
    Patrol,
    Chase,
    Return,
    Defeated,
    Idle,
}

#[derive(Clone)]
pub struct Npc {
    pub id: ItemId,
    pub name: String,
    pub body: Body,
    /// Where its line puts it.
    pub home: Vec3,
    pub facing: Vec2,
    pub mood: Mood,
    /// How long it has been in that mood.
    pub mood_secs: f32,
    pub(super) health: f32,
    stats: Stats,
    /// The index of the path node that it heads for.
    node: usize,
}

/// What an NPC takes from its type.
#[derive(Clone, Copy)]
struct Stats {
    max_health: f32,
    speed: f32,
    aggro_range: f32,
    attack_range: f32,
    damage: f32,
    hovers: bool,
}

impl Stats {
    /// A type that no file defines has the defaults.
    fn of_type(files: &Files, name: &str) -> Self {
        let file = files.index().resolve(NameKind::Npc, name, None);
        match file.and_then(|file| files.get(file)?.pawn()) {
            Some(pawn) => Self::of(pawn),
            None => Self::of(&Pawn::read(b"")),
        }
    }

    fn of(pawn: &Pawn) -> Self {
        let number = |key: Key<Pawn, Number>| pawn.get(key).unwrap_or(0.0).clamp(0.0, MAX_STAT);
        Self {
            max_health: number(pawn_key::MAX_HEALTH).max(1.0),
            speed: number(pawn_key::SPEED),
            aggro_range: number(pawn_key::AGGRO_RANGE),
            attack_range: number(pawn_key::ATTACK_RANGE),
            damage: number(pawn_key::DAMAGE),
            hovers: pawn.get(pawn_key::HOVER),
        }
    }
}

impl Visit {
    /// Reads the NPCs again. Each carries on as it was, unless its line has been moved.
    pub(super) fn gather_npcs(&mut self, files: &Files, world: &World) {
        let known: HashMap<ItemId, Npc> = self.npcs.drain(..).map(|npc| (npc.id, npc)).collect();
        let placed = world
            .of_kind(Kind::Npc)
            .map(|entry| (entry.id, &entry.item));
        let spawned = self
            .spawned
            .iter()
            .map(|(id, item)| (*id, item))
            .filter(|(_, item)| item.kind() == Some(Kind::Npc));

        for (id, item) in placed.chain(spawned) {
            let Some(fresh) = Npc::of(files, id, item) else {
                continue;
            };
            let npc = match known.get(&id) {
                Some(old) if old.home == fresh.home => Npc {
                    name: fresh.name,
                    stats: fresh.stats,
                    ..old.clone()
                },
                _ => fresh,
            };
            self.npcs.push(npc);
        }
    }
}

impl Npc {
    fn of(files: &Files, id: ItemId, item: &Item) -> Option<Self> {
        let name = item.get(line_key::TYPE)?.into_owned();
        let home = item.location()?;
        let stats = Stats::of_type(files, &name);
        Some(Self {
            id,
            name,
            body: Body::at(home),
            home,
            facing: Vec2::Y,
            mood: Mood::Idle,
            mood_secs: 0.0,
            health: stats.max_health,
            stats,
            node: 0,
        })
    }

    /// Height is ignored, and so are walls.
    fn distance_to(&self, point: Vec3) -> f32 {
        self.body.feet.truncate().distance(point.truncate())
    }

    pub(super) fn notices(&self, player: Vec3) -> bool {
        self.distance_to(player) <= self.stats.aggro_range
    }

    pub(super) fn damage(&self) -> f32 {
        self.stats.damage
    }

    fn next_mood(&self, player: Vec3) -> Mood {
        let distance = self.distance_to(player);
        let aggro_range = self.stats.aggro_range;
        match self.mood {
            Mood::Idle | Mood::Patrol if self.notices(player) => Mood::Chase,
            Mood::Idle if self.mood_secs >= IDLE_SECS => Mood::Patrol,
            Mood::Chase if distance > aggro_range * LEASH => Mood::Return,
            Mood::Return if self.distance_to(self.home) <= HOME_RADIUS => Mood::Patrol,
            mood => mood,
        }
    }

    fn change_mood(&mut self, mood: Mood) {
        self.mood = mood;
        self.mood_secs = 0.0;
    }

    /// In units a second.
    fn velocity(&mut self, player: Vec3, path_nodes: &[Arc<Item>]) -> Vec2 {
        let here = self.body.feet.truncate();
        let toward = |goal: Vec3| (goal.truncate() - here).normalize_or_zero();
        let heading = match self.mood {
            Mood::Patrol => match self.patrol_goal(path_nodes) {
                Some(node) => toward(node) * PATROL_PACE,
                None => self.facing * PATROL_PACE,
            },
            Mood::Chase if self.distance_to(player) > CHASING_GAP => toward(player),
            Mood::Return => toward(self.home),
            Mood::Chase | Mood::Idle | Mood::Defeated => Vec2::ZERO,
        };
        heading * self.stats.speed
    }

    /// The file's first node at first, however far away that is.
    fn patrol_goal(&mut self, nodes: &[Arc<Item>]) -> Option<Vec3> {
        // An edit may have removed the node.
        if self.node >= nodes.len() {
            self.node = 0;
        }
        let node = nodes.get(self.node)?;
        if self.distance_to(node.location()?) <= node.get(line_key::RADIUS) + NODE_MARGIN {
            self.node = node_after(nodes, self.node);
        }
        nodes[self.node].location()
    }

    fn step(&mut self, velocity: Vec2, level: &Level) {
        self.facing = velocity.normalize_or(self.facing);
        if self.stats.hovers {
            self.body.feet += (velocity / level.player.steps_per_second).extend(0.0);
            return;
        }
        npc_body::step(&mut self.body, level, velocity);
        if level.has_lost(&self.body) {
            self.body = Body::at(self.home);
        }
    }
}

/// The first of a node's `next` that exists. With none, a node that loops leads to the first node,
/// and any other to the one that follows it in the file.
fn node_after(nodes: &[Arc<Item>], node: usize) -> usize {
    let named = |name: &str| {
        nodes
            .iter()
            .position(|other| other.get(line_key::NAME).as_deref() == Some(name))
    };
    let names = nodes[node].get(line_key::NEXT);
    match names.and_then(|names| names.split(',').find_map(named)) {
        Some(next) => next,
        None if nodes[node].get(line_key::LOOP) => 0,
        None => (node + 1) % nodes.len(),
    }
}

impl Play {
    pub(super) fn move_npcs(&mut self) {
        let level = self.visit.level.clone();
        let things = self.visit.things.clone();
        let player = self.body.feet;

        for index in 0..self.visit.npcs.len() {
            let npc = &mut self.visit.npcs[index];
            npc.mood_secs += 1.0 / level.player.steps_per_second;
            if npc.mood == Mood::Defeated {
                continue;
            }

            let mood = npc.next_mood(player);
            let is_new_mood = mood != npc.mood;
            if is_new_mood {
                npc.change_mood(mood);
            }
            let velocity = npc.velocity(player, &things.path_nodes);
            npc.step(velocity, &level);
            if is_new_mood {
                self.announce(index);
            }
        }
        self.take_strike();
    }

    /// Only the first NPC that is in range strikes, whatever its mood.
    fn take_strike(&mut self) {
        if self.steps < self.next_strike {
            return;
        }
        let can_strike = |npc: &&Npc| {
            npc.mood != Mood::Defeated && npc.distance_to(self.body.feet) <= npc.stats.attack_range
        };
        if let Some(npc) = self.visit.npcs.iter().find(can_strike) {
            let damage = npc.stats.damage;
            self.next_strike = self.steps + self.steps_in(STRIKE_EVERY_SECS);
            self.change_health(-damage);
        }
    }

    fn announce(&mut self, index: usize) {
        let Npc { id, name, mood, .. } = self.visit.npcs[index].clone();
        let topic = match mood {
            Mood::Patrol => Topic::EntityPatrol,
            Mood::Chase => Topic::EntityChase,
            Mood::Return => Topic::EntityReturn,
            Mood::Defeated => Topic::EntityDeath,
            Mood::Idle => return,
        };
        self.emit(topic, &name, Some(Target::item(self.visit.file, id)));
    }

    pub(super) fn defeat(&mut self, index: usize) {
        let npc = &mut self.visit.npcs[index];
        if npc.mood == Mood::Defeated {
            return;
        }
        npc.change_mood(Mood::Defeated);
        let name = npc.name.clone();

        self.announce(index);
        self.count(Kind::Npc, &name);
    }

    /// Defeats the nearest NPC that is in plain sight along `direction` from the eye.
    pub fn shoot(&mut self, files: &Files, direction: Vec3) {
        let ray = Ray::new(self.eye(), direction);
        let level = self.level();
        let distance_to = |npc: &Npc| {
            let body = npc_body::bounds(npc.body.feet);
            let target = Aabb::new(body.min - SHOT_MARGIN, body.max + SHOT_MARGIN);
            target.cast_local_ray(&ray, f32::MAX, true)
        };

        let npcs = self.visit.npcs.iter().enumerate();
        let nearest = npcs
            .filter(|(_, npc)| npc.mood != Mood::Defeated)
            .filter_map(|(index, npc)| Some((index, distance_to(npc)?)))
            .min_by(|(_, a), (_, b)| a.total_cmp(b));
        if let Some((index, distance)) = nearest
            && !level.blocks_sight(ray.origin, ray.point_at(distance))
        {
            self.defeat(index);
            self.dispatch(files);
        }
    }
}
