//! NPCs: they patrol, chase, strike, and are defeated at a click.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::query::{Ray, RayCast};

use super::walk::{Body, Controls, Level};
use super::{Play, Visit};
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
/// A chaser closes in to this share of its attack range.
const CLOSING_SHARE: f32 = 0.8;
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
    pub(super) health: f32,
    stats: Stats,
    /// The path node that it heads for.
    node: Option<usize>,
    /// The first step at which it can strike again.
    strikes_at: u64,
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
                    node: None,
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
            mood: Mood::Patrol,
            health: stats.max_health,
            stats,
            node: None,
            strikes_at: 0,
        })
    }

    fn next_mood(&self, player_distance: f32) -> Mood {
        let aggro_range = self.stats.aggro_range;
        let home_distance = self.body.feet.truncate().distance(self.home.truncate());
        match self.mood {
            _ if player_distance <= aggro_range => Mood::Chase,
            Mood::Chase if player_distance > aggro_range * LEASH => Mood::Return,
            Mood::Return if home_distance < HOME_RADIUS => Mood::Patrol,
            mood => mood,
        }
    }

    /// Where it heads in its mood; `None` to stand still.
    fn goal(&mut self, player: Vec2, path_nodes: &[Arc<Item>]) -> Option<Vec2> {
        match self.mood {
            Mood::Patrol => self.patrol_goal(path_nodes),
            Mood::Chase => {
                let distance = player.distance(self.body.feet.truncate());
                (distance > self.stats.attack_range * CLOSING_SHARE).then_some(player)
            }
            Mood::Return => Some(self.home.truncate()),
            Mood::Defeated => None,
        }
    }

    /// The nearest node at first, and the one after it once that is within its radius.
    fn patrol_goal(&mut self, nodes: &[Arc<Item>]) -> Option<Vec2> {
        let here = self.body.feet.truncate();
        let place = |node: usize| nodes[node].location().unwrap_or_default().truncate();
        let distance = |node: usize| place(node).distance(here);
        let nearest = || (0..nodes.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b)));

        let mut node = self.node.or_else(nearest)?;
        if distance(node) <= nodes[node].get(line_key::RADIUS) {
            node = node_after(nodes, node);
        }
        self.node = Some(node);
        Some(place(node))
    }

    fn step_toward(&mut self, goal: Option<Vec2>, level: &Level) {
        let here = self.body.feet.truncate();
        let velocity = goal.map_or(Vec2::ZERO, |goal| {
            ((goal - here) * level.player.steps_per_second).clamp_length_max(self.stats.speed)
        });
        self.facing = velocity.normalize_or(self.facing);
        let controls = Controls {
            velocity,
            ..Controls::default()
        };
        self.body.step(level, controls);

        if self.stats.hovers {
            self.body.feet.z = self.home.z;
            self.body.rise = 0.0;
        } else if level.has_lost(&self.body) {
            self.body = Body::at(self.home);
        }
    }
}

/// The first of a node's `next` that exists. With none, a node that loops leads to the first node,
/// and any other to itself.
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
        None => node,
    }
}

impl Play {
    pub(super) fn move_npcs(&mut self) {
        let level = self.visit.level.clone();
        let things = self.visit.things.clone();
        let player = self.body.feet;
        let pause = self.steps_in(STRIKE_EVERY_SECS);

        for index in 0..self.visit.npcs.len() {
            let npc = &mut self.visit.npcs[index];
            let old_mood = npc.mood;
            if old_mood == Mood::Defeated {
                continue;
            }
            let distance = npc.body.feet.distance(player);
            npc.mood = npc.next_mood(distance);
            let goal = npc.goal(player.truncate(), &things.path_nodes);
            npc.step_toward(goal, &level);

            let Stats {
                attack_range,
                damage,
                ..
            } = npc.stats;
            let strikes =
                npc.mood == Mood::Chase && distance <= attack_range && self.steps >= npc.strikes_at;
            if strikes {
                npc.strikes_at = self.steps + pause;
            }
            if npc.mood != old_mood {
                self.announce(index);
            }
            if strikes {
                self.change_health(-damage);
            }
        }
    }

    fn announce(&mut self, index: usize) {
        let Npc { id, name, mood, .. } = self.visit.npcs[index].clone();
        let topic = match mood {
            Mood::Patrol => Topic::EntityPatrol,
            Mood::Chase => Topic::EntityChase,
            Mood::Return => Topic::EntityReturn,
            Mood::Defeated => Topic::EntityDeath,
        };
        self.emit(topic, &name, Some(Target::item(self.visit.file, id)));
    }

    pub(super) fn defeat(&mut self, index: usize) {
        let npc = &mut self.visit.npcs[index];
        if npc.mood == Mood::Defeated {
            return;
        }
        npc.mood = Mood::Defeated;
        let name = npc.name.clone();

        self.announce(index);
        self.count(Kind::Npc, &name);
    }

    /// Defeats the nearest NPC that is in plain sight along `direction` from the eye.
    pub fn shoot(&mut self, files: &Files, direction: Vec3) {
        let ray = Ray::new(self.eye(), direction);
        let level = self.level();
        let distance_to = |npc: &Npc| {
            let body = npc.body.bounds(level.player);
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
