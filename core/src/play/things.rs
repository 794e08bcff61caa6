//! Triggers, zones and pickups, and what touching them sets off.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;

use super::Play;
use crate::base::boxes::Boxes;
use crate::base::space::Bounds;
use crate::base::{ItemId, Target};
use crate::format::ozls::{Topic, def_key};
use crate::format::ozone::{Item, Kind, World, line_key};
use crate::project::Files;
use crate::project::lookup::def_of;
use crate::schema::NameKind;
use crate::schema::key::{Key, Text};
use crate::world::environment::{Zone, Zones};

pub(super) const PICKUP_SIZE: Vec3 = Vec3::ONE;

pub(super) struct Thing {
    pub id: ItemId,
    pub item: Arc<Item>,
    /// The def, the world or the type that it names.
    pub name: String,
}

/// How a zone's type decides whether its def runs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ZoneRole {
    /// When it is the smallest sky zone that holds the eye.
    Sky,
    /// Never.
    Sound,
    /// When it is the smallest zone that the body touches.
    Scripted,
}

impl ZoneRole {
    pub fn of(zone: &Thing) -> Self {
        let word = zone.item.get(line_key::TYPE).unwrap_or_default();
        match word.to_ascii_lowercase().as_str() {
            "sky" => Self::Sky,
            "sound" | "gameplay_sound" => Self::Sound,
            _ => Self::Scripted,
        }
    }
}

fn smallest<'a>(zones: impl Iterator<Item = &'a Thing>) -> Option<&'a Thing> {
    let volume = |zone: &Thing| {
        zone.item
            .bounds()
            .map_or(0.0, |it| it.size().element_product())
    };
    zones.min_by(|a, b| volume(a).total_cmp(&volume(b)))
}

pub(super) struct Things {
    /// In file order.
    all: Vec<Thing>,
    /// Both give indexes into `all`.
    by_id: HashMap<ItemId, usize>,
    by_bounds: Boxes<usize>,
    pub path_nodes: Vec<Arc<Item>>,
    /// `None` unless some zone's line sets the ambient light or the fog.
    lit_zones: Option<Zones>,
}

impl Things {
    pub fn of(world: &World, spawned: &[(ItemId, Arc<Item>)]) -> Self {
        let mut all = Vec::new();
        let mut boxes = Vec::new();
        let mut path_nodes = Vec::new();
        let mut implicit_names: HashMap<_, _> = world
            .unnamed_zones()
            .into_iter()
            .map(|(zone, name)| (zone.id, name))
            .collect();

        let placed = world.entries().iter().map(|entry| (entry.id, &entry.item));
        let spawned = spawned.iter().map(|(id, item)| (*id, item));
        for (id, item) in placed.chain(spawned) {
            let text = |key: Key<Item, Text>| item.get(key).unwrap_or_default().into_owned();
            let kind = item.kind();
            let (bounds, name) = if kind == Some(Kind::Trigger) {
                (item.bounds(), text(line_key::DEF))
            } else if kind == Some(Kind::Portal) {
                (item.bounds(), text(line_key::WORLD))
            } else if kind == Some(Kind::Pickup) {
                let bounds = item.location().map(|at| Bounds::centred(at, PICKUP_SIZE));
                (bounds, text(line_key::TYPE))
            } else if kind == Some(Kind::Zone) {
                let implicit = implicit_names.remove(&id);
                (
                    item.bounds(),
                    implicit.unwrap_or_else(|| text(line_key::NAME)),
                )
            } else {
                if kind == Some(Kind::PathNode) {
                    path_nodes.push(item.clone());
                }
                continue;
            };

            if let Some(bounds) = bounds {
                boxes.push((bounds, all.len()));
            }
            all.push(Thing {
                id,
                item: item.clone(),
                name,
            });
        }

        let by_id = all
            .iter()
            .enumerate()
            .map(|(index, thing)| (thing.id, index))
            .collect();
        let zones = world
            .of_kind(Kind::Zone)
            .filter_map(|it| Zone::of(&it.item, None));
        Self {
            lit_zones: Some(Zones::of(zones.collect())).filter(Zones::has_line_settings),
            all,
            by_id,
            by_bounds: Boxes::new(boxes.into_iter()),
            path_nodes,
        }
    }

    pub fn get(&self, id: ItemId) -> Option<&Thing> {
        Some(&self.all[*self.by_id.get(&id)?])
    }

    pub fn iter(&self) -> impl Iterator<Item = &Thing> {
        self.all.iter()
    }

    /// The one or two zones that count as entered.
    fn zones_around(&self, body: Bounds, eye: Bounds) -> impl Iterator<Item = &Thing> {
        let touched = smallest(self.touching(body, Kind::Zone));
        let scripted = touched.filter(|zone| ZoneRole::of(zone) == ZoneRole::Scripted);
        let holding_the_eye = self.touching(eye, Kind::Zone);
        let sky = smallest(holding_the_eye.filter(|zone| ZoneRole::of(zone) == ZoneRole::Sky));
        sky.into_iter().chain(scripted)
    }

    /// In file order.
    pub fn touching(&self, area: Bounds, kind: Kind) -> impl Iterator<Item = &Thing> {
        let touched = self.by_bounds.touching(area);
        let mut indexes: Vec<usize> = touched.map(|&(_, index)| index).collect();
        indexes.sort_unstable();
        indexes
            .into_iter()
            .map(|index| &self.all[index])
            .filter(move |thing| thing.item.kind() == Some(kind))
    }
}

impl Play {
    pub(super) fn touch_things(&mut self, files: &Files) {
        let things = self.visit.things.clone();
        let body = self.body.bounds(self.level().player);

        let eye = Bounds::between(self.eye(), self.eye());
        let triggers = things.touching(eye, Kind::Trigger);
        let now: Vec<&Thing> = triggers.chain(things.zones_around(body, eye)).collect();
        let before = std::mem::take(&mut self.visit.inside);
        self.visit.inside = now.iter().map(|thing| thing.id).collect();

        for &id in &before {
            if !self.visit.inside.contains(&id)
                && let Some(thing) = things.get(id)
            {
                self.leave_thing(thing);
            }
        }
        for thing in now {
            if !before.contains(&thing.id) {
                self.enter_thing(thing);
            }
        }

        self.visit.taken.retain(|_, back_at| *back_at > self.steps);
        for pickup in things.touching(body, Kind::Pickup) {
            if !self.visit.taken.contains_key(&pickup.id) {
                self.collect(files, pickup);
            }
        }
    }

    /// A zone's line sets the light for as long as the player is in it, whatever scripts have set.
    pub(super) fn light_by_zones(&mut self) {
        let Some(zones) = &self.visit.things.lit_zones else {
            return;
        };
        let body = self.body.bounds(self.level().player);
        for setting in zones.line_settings(self.eye(), body) {
            self.atmosphere.set(setting);
        }
    }

    fn emit_from(&mut self, topic: Topic, thing: &Thing) {
        let cause = Target::item(self.visit.file, thing.id);
        self.emit(topic, &thing.name, Some(cause));
    }

    fn enter_thing(&mut self, thing: &Thing) {
        if thing.item.kind() == Some(Kind::Zone) {
            self.emit_from(Topic::ZoneEnter, thing);
        } else if !thing.item.get(line_key::ONCE) {
            self.emit_from(Topic::TriggerEnter, thing);
        } else if !self.visit.spent.contains(&thing.id) {
            self.visit.spent.insert(thing.id);
            self.emit_from(Topic::TriggerEnter, thing);
        }
    }

    fn leave_thing(&mut self, thing: &Thing) {
        if thing.item.kind() == Some(Kind::Zone) {
            self.emit_from(Topic::ZoneExit, thing);
        } else {
            self.emit_from(Topic::TriggerExit, thing);
        }
    }

    fn collect(&mut self, files: &Files, pickup: &Thing) {
        let secs = respawn_secs(files, &pickup.item);
        let back_at = if secs > 0.0 {
            self.steps.saturating_add(self.steps_in(secs).max(1))
        } else {
            u64::MAX
        };
        self.visit.taken.insert(pickup.id, back_at);

        self.emit_from(Topic::PickupCollect, pickup);
        self.count(Kind::Pickup, &pickup.name);
    }
}

/// 0 for never. The pickup's def decides before its line does.
pub(super) fn respawn_secs(files: &Files, pickup: &Item) -> f32 {
    let name = pickup.get(line_key::TYPE).unwrap_or_default();
    let file = files.index().resolve(NameKind::Pickup, &name, None);
    if let Some(secs) = file.and_then(|file| def_of(files, file)?.get(def_key::RESPAWN_TIME)) {
        return secs;
    }
    pickup.get(line_key::RESPAWN)
}
