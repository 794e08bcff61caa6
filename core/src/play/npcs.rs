//! NPCs: they patrol, chase, strike, and are defeated at a click.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::query::{Ray, RayCast};

use super::walk::{Body, Controls};
use super::{Play, Visit};
use crate::base::number::whole_float;
use crate::base::{ItemId, Target};
use crate::format::ozls::Topic;
use crate::format::ozone::{Item, Kind, World, line_key};
use crate::format::pawn::{field_of, is_on};
use crate::project::Files;
use crate::schema::NameKind;

/// A chase is given up at this many times the aggro range.
const LEASH: f32 = 1.5;
const STRIKE_EVERY_SECS: f32 = 1.0;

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
    /// Speed, aggro range, attack range and damage.
    stats: [f32; 4],
    hovers: bool,
    /// The path node that it heads for.
    node: Option<usize>,
    strikes_at: u64,
}

impl Visit {
    /// One whose line has been moved starts again from there.
    pub(super) fn gather_npcs(&mut self, files: &Files, world: &World) {
        let old: HashMap<ItemId, Npc> = self.npcs.drain(..).map(|npc| (npc.id, npc)).collect();
        let placed = world
            .of_kind(Kind::Npc)
            .map(|entry| (entry.id, &entry.item));
        let spawned = self
            .spawned
            .iter()
            .map(|(id, item)| (*id, item))
            .filter(|(_, item)| item.kind() == Some(Kind::Npc));
        let npc = |(id, item): (ItemId, &Arc<Item>)| {
            let name = item.get(line_key::TYPE)?.into_owned();
            let home = item.location()?;
            let pawn = files
                .index()
                .resolve(NameKind::Npc, &name, None)
                .and_then(|file| files.get(file)?.pawn());
            let text = |key| {
                pawn.and_then(|pawn| pawn.entry(key))
                    .map_or(field_of(key).default, |entry| entry.value.as_str())
            };
            let number = |key| {
                whole_float(text(key).as_bytes())
                    .filter(|it| it.is_finite())
                    .unwrap_or(0.0)
                    .clamp(0.0, 1e4)
            };
            let stats = ["speed", "aggroRange", "attackRange", "damage"].map(number);
            let hovers = is_on(text("hover"));
            let fresh = Npc {
                id,
                name: name.clone(),
                body: Body::at(home),
                home,
                facing: Vec2::Y,
                mood: Mood::Patrol,
                health: number("maxHealth").max(1.0),
                stats,
                hovers,
                node: None,
                strikes_at: 0,
            };
            Some(
                old.get(&id)
                    .filter(|old| old.home == home)
                    .map_or(fresh, |old| Npc {
                        name,
                        stats,
                        hovers,
                        node: None,
                        ..old.clone()
                    }),
            )
        };
        self.npcs = placed.chain(spawned).filter_map(npc).collect();
    }
}

impl Npc {
    /// The nearest node at first; then, once within its radius, the first `next` that exists.
    fn patrol_goal(&mut self, nodes: &[Arc<Item>]) -> Option<Vec2> {
        let here = self.body.feet.truncate();
        let place = |node: usize| nodes[node].location().unwrap_or_default().truncate();
        let nearest = || {
            (0..nodes.len())
                .min_by(|&a, &b| place(a).distance(here).total_cmp(&place(b).distance(here)))
        };
        let mut node = self.node.or_else(nearest)?;
        if place(node).distance(here) <= nodes[node].get(line_key::RADIUS) {
            let named = |name: &str| {
                nodes
                    .iter()
                    .position(|other| other.get(line_key::NAME).as_deref() == Some(name))
            };
            let next = nodes[node]
                .get(line_key::NEXT)
                .and_then(|next| next.split(',').find_map(named));
            node = next
                .or(nodes[node].get(line_key::LOOP).then_some(0))
                .unwrap_or(node);
        }
        Some(place(*self.node.insert(node)))
    }
}

impl Play {
    pub(super) fn move_npcs(&mut self) {
        let level = self.visit.level.clone();
        let things = self.visit.things.clone();
        let player = self.body.feet;
        let rate = level.player.steps_per_second;
        let pause = self.steps_in(STRIKE_EVERY_SECS);
        for index in 0..self.visit.npcs.len() {
            let npc = &mut self.visit.npcs[index];
            let ([speed, aggro, reach, damage], here, before) =
                (npc.stats, npc.body.feet.truncate(), npc.mood);
            let distance = npc.body.feet.distance(player);
            npc.mood = match npc.mood {
                Mood::Defeated => continue,
                _ if distance <= aggro => Mood::Chase,
                Mood::Chase if distance > aggro * LEASH => Mood::Return,
                Mood::Return if here.distance(npc.home.truncate()) < 1.0 => Mood::Patrol,
                mood => mood,
            };
            let goal = match npc.mood {
                Mood::Chase => {
                    Some(player.truncate()).filter(|goal| goal.distance(here) > reach * 0.8)
                }
                Mood::Return => Some(npc.home.truncate()),
                _ => npc.patrol_goal(&things.nodes),
            };
            let velocity = goal.map_or(Vec2::ZERO, |goal| {
                ((goal - here) * rate).clamp_length_max(speed)
            });
            npc.facing = velocity.normalize_or(npc.facing);
            npc.body.step(
                &level,
                Controls {
                    velocity,
                    ..Controls::default()
                },
            );
            if npc.hovers {
                (npc.body.feet.z, npc.body.rise) = (npc.home.z, 0.0);
            } else if level.has_lost(&npc.body) {
                npc.body = Body::at(npc.home);
            }
            let strikes =
                npc.mood == Mood::Chase && distance <= reach && self.steps >= npc.strikes_at;
            npc.strikes_at = if strikes {
                self.steps + pause
            } else {
                npc.strikes_at
            };
            if npc.mood != before {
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
        if std::mem::replace(&mut self.visit.npcs[index].mood, Mood::Defeated) != Mood::Defeated {
            self.announce(index);
            self.count(Kind::Npc, &self.visit.npcs[index].name.clone());
        }
    }

    /// Defeats the nearest NPC that is in plain sight along `direction` from the eye.
    pub fn shoot(&mut self, files: &Files, direction: Vec3) {
        let ray = Ray::new(self.eye(), direction);
        let level = self.level();
        let hits = self
            .visit
            .npcs
            .iter()
            .enumerate()
            .filter(|(_, npc)| npc.mood != Mood::Defeated)
            .filter_map(|(index, npc)| {
                let body = npc.body.bounds(level.player);
                Some((
                    Aabb::new(body.min - 0.3, body.max + 0.3).cast_local_ray(
                        &ray,
                        f32::MAX,
                        true,
                    )?,
                    index,
                ))
            });
        let nearest = hits.min_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, index)) =
            nearest.filter(|&(distance, _)| !level.blocks_sight(ray.origin, ray.point_at(distance)))
        {
            self.defeat(index);
            self.dispatch(files);
        }
    }
}
