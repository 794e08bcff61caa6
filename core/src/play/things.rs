//! Triggers, zones and pickups, and what touching them sets off.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;

use super::Play;
use crate::base::boxes::Boxes;
use crate::base::space::Bounds;
use crate::base::{ItemId, Target};
use crate::format::ozls::Topic;
use crate::format::ozone::{Item, Kind, World, line_key};
use crate::project::Files;
use crate::project::lookup::def_of;
use crate::schema::NameKind;

/// How near a body must come to a pickup. The engine's own figure is not known.
pub(super) const PICKUP_SIZE: Vec3 = Vec3::splat(1.5);

pub(super) struct Thing {
    pub id: ItemId,
    pub item: Arc<Item>,
    /// The def, the world or the type that it names.
    pub name: String,
}

pub(super) struct Things {
    /// In file order.
    pub all: Vec<Thing>,
    pub places: HashMap<ItemId, usize>,
    index: Boxes<usize>,
    pub nodes: Vec<Arc<Item>>,
}

impl Things {
    pub fn of(world: &World, spawned: &[(ItemId, Arc<Item>)]) -> Self {
        let mut all = Vec::new();
        let mut boxes = Vec::new();
        let mut nodes = Vec::new();
        let mut implicit_names: HashMap<_, _> = world
            .unnamed_zones()
            .into_iter()
            .map(|(zone, name)| (zone.id, name))
            .collect();
        for (id, item) in world
            .entries()
            .iter()
            .map(|entry| (entry.id, &entry.item))
            .chain(spawned.iter().map(|(id, item)| (*id, item)))
        {
            let text = |key| item.text(key).unwrap_or_default().into_owned();
            let (bounds, name) = match item.kind() {
                Some(Kind::Trigger) => (item.bounds(), text("def")),
                Some(Kind::Portal) => (item.bounds(), text("world")),
                Some(Kind::Pickup) => (
                    item.location().map(|at| Bounds::centred(at, PICKUP_SIZE)),
                    text("type"),
                ),
                Some(Kind::Zone) => (
                    item.bounds(),
                    implicit_names.remove(&id).unwrap_or_else(|| text("name")),
                ),
                kind => {
                    nodes.extend((kind == Some(Kind::PathNode)).then(|| item.clone()));
                    continue;
                }
            };
            boxes.extend(bounds.map(|bounds| (bounds, all.len())));
            all.push(Thing {
                id,
                item: item.clone(),
                name,
            });
        }
        let places = all
            .iter()
            .enumerate()
            .map(|(place, thing)| (thing.id, place))
            .collect();
        Self {
            all,
            places,
            index: Boxes::new(boxes.into_iter()),
            nodes,
        }
    }

    /// In file order.
    pub fn touching(&self, area: Bounds, kind: Kind) -> impl Iterator<Item = &Thing> {
        let mut places: Vec<usize> = self.index.touching(area).map(|&(_, place)| place).collect();
        places.sort_unstable();
        places
            .into_iter()
            .map(|place| &self.all[place])
            .filter(move |thing| thing.item.kind() == Some(kind))
    }
}

impl Play {
    pub(super) fn touch_things(&mut self, files: &Files) {
        let things = self.visit.things.clone();
        let body = self.body.bounds(self.level().player);
        let file = self.visit.file;
        // A trigger tests the eye, and a zone the whole body.
        let now: Vec<&Thing> = things
            .touching(Bounds::between(self.eye(), self.eye()), Kind::Trigger)
            .chain(things.touching(body, Kind::Zone))
            .collect();
        let before = std::mem::replace(
            &mut self.visit.inside,
            now.iter().map(|thing| thing.id).collect(),
        );
        let left = before
            .iter()
            .filter(|&&id| now.iter().all(|thing| thing.id != id))
            .filter_map(|id| Some(&things.all[*things.places.get(id)?]));
        let entered = now
            .iter()
            .copied()
            .filter(|thing| !before.contains(&thing.id));
        for thing in left {
            let is_zone = thing.item.kind() == Some(Kind::Zone);
            let topic = if is_zone {
                Topic::ZoneExit
            } else {
                Topic::TriggerExit
            };
            self.emit(topic, &thing.name, Some(Target::item(file, thing.id)));
        }
        for thing in entered {
            let cause = Some(Target::item(file, thing.id));
            if thing.item.kind() == Some(Kind::Zone) {
                self.emit(Topic::ZoneEnter, &thing.name, cause);
            } else if !thing.item.get(line_key::ONCE) {
                self.emit(Topic::TriggerEnter, &thing.name, cause);
            } else if !self.visit.spent.contains(&thing.id) {
                self.visit.spent.insert(thing.id);
                self.emit(Topic::TriggerEnter, &thing.name, cause);
            }
        }

        self.visit.taken.retain(|_, back| *back > self.steps);
        for pickup in things.touching(body, Kind::Pickup) {
            if !self.visit.taken.contains_key(&pickup.id) {
                let secs = respawn_secs(files, pickup);
                self.visit.taken.insert(
                    pickup.id,
                    if secs > 0.0 {
                        self.steps.saturating_add(self.steps_in(secs).max(1))
                    } else {
                        u64::MAX
                    },
                );
                self.emit(
                    Topic::PickupCollect,
                    &pickup.name,
                    Some(Target::item(file, pickup.id)),
                );
                self.count(Kind::Pickup, &pickup.name);
            }
        }
    }
}

/// 0 for never.
fn respawn_secs(files: &Files, pickup: &Thing) -> f32 {
    let def = files
        .index()
        .resolve(NameKind::Pickup, &pickup.name, None)
        .and_then(|file| def_of(files, file));
    let is_unique = matches!(pickup.name.as_str(), "Key" | "Coin")
        && !pickup.item.is_written(line_key::RESPAWN.name());
    def.and_then(|def| def.number("respawn_time"))
        .unwrap_or(if is_unique {
            0.0
        } else {
            pickup.item.get(line_key::RESPAWN)
        })
}
