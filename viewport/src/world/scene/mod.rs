//! A world's geometry and its spatial index, kept in step from the items that change.

mod drawing;
mod grounds;
mod motion;
mod picking;
mod see_through;
mod slot;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use glam::Vec3;
use ozforge_core::ItemId;
use ozforge_core::ozone::flags::BACKDROP;
use ozforge_core::ozone::geometry::Brush;
use ozforge_core::ozone::scenery::Scenery;
use ozforge_core::ozone::{Item, Kind, Snapshot, World, line_key};
use ozforge_core::preview::Pending;
use ozforge_core::space::Bounds;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use super::props::Props;
use super::surfaces::{self, Material};
use crate::{Geometry, Layers, Pass};
use grounds::Grounds;
pub use motion::{Actor, Cast};
use motion::{ClipStart, Effects};
pub use picking::Hit;
use slot::{Shape, Slot};

/// How many items share a page of vertices: all that a change to one of them rebuilds.
const PAGE_ITEMS: usize = 64;
const SHAPE_PASSES: [Pass; 5] = [
    Pass::Solid,
    Pass::Translucent,
    Pass::Multiplied,
    Pass::Added,
    Pass::Glass,
];

/// An entity's icon.
#[derive(Clone, Copy, Debug)]
pub struct Marker {
    pub id: ItemId,
    pub kind: Kind,
    pub position: Vec3,
    /// A model or a stand-in is drawn there too.
    pub has_figure: bool,
}

/// What is neither drawn nor picked.
#[derive(Clone, Default, PartialEq)]
pub struct Hidden {
    pub kinds: BTreeSet<Kind>,
    /// Whatever lies wholly above this height.
    pub above: Option<f32>,
    pub items: Arc<HashSet<ItemId>>,
    /// These are drawn and can be built on, but are not picked.
    pub locked: Arc<HashSet<ItemId>>,
}

impl Hidden {
    fn covers(&self, id: ItemId, item: &Item) -> bool {
        let bottom = || item.bounds().map(|bounds| bounds.min).or(item.location());
        self.items.contains(&id)
            || item.kind().is_some_and(|kind| self.kinds.contains(&kind))
            || self
                .above
                .is_some_and(|height| bottom().is_some_and(|bottom| bottom.z > height))
    }
}

pub struct Scene {
    pub hidden: Hidden,
    /// The moment that is shown. With `None`, models stand at rest and there are no particles.
    pub clock_secs: Option<f32>,
    pub cast: Cast,
    clip_starts: HashMap<ItemId, ClipStart>,
    /// `None` when they must be read again.
    effects: Option<Effects>,
    props: Props,
    grounds: Grounds,
    color_of: fn(Kind) -> [u8; 3],
    slots: Vec<Option<Slot>>,
    slot_of: HashMap<ItemId, usize>,
    /// The slots that are empty.
    free: Vec<usize>,
    /// By slot.
    markers: BTreeMap<usize, Marker>,
    index: Bvh,
    /// The brushes and volumes that each pass draws.
    shapes: BTreeMap<Pass, Geometry>,
    /// What brushes show.
    pictures: Layers,
    highlight: Geometry,
    /// The selection that `highlight` was built for; `None` when it must be built again.
    highlighted: Option<Vec<ItemId>>,
    revision: Option<u64>,
    /// The lines of that revision.
    lines: Snapshot,
    /// The items that show a preview's line, not the file's.
    previewed: Vec<ItemId>,
    /// Stands for an item that is being drawn and has no line yet.
    draft: ItemId,
}

impl Scene {
    /// `color_of` gives each kind of volume its colour.
    pub fn new(hidden: Hidden, color_of: fn(Kind) -> [u8; 3]) -> Self {
        Self {
            hidden,
            clock_secs: None,
            cast: Cast::default(),
            clip_starts: HashMap::new(),
            effects: None,
            props: Props::default(),
            grounds: Grounds::default(),
            color_of,
            slots: Vec::new(),
            slot_of: HashMap::new(),
            free: Vec::new(),
            markers: BTreeMap::new(),
            index: Bvh::default(),
            shapes: SHAPE_PASSES.map(|pass| (pass, Geometry::default())).into(),
            pictures: Layers::default(),
            highlight: Geometry::default(),
            highlighted: None,
            revision: None,
            lines: Snapshot::default(),
            previewed: Vec::new(),
            draft: ItemId::fresh(),
        }
    }

    /// The next [`Self::update`] takes out and puts back only the items that this changes.
    pub fn set_hidden(&mut self, hidden: Hidden) {
        self.hidden = hidden;
        self.revision = None;
    }

    pub fn is_locked(&self, id: ItemId) -> bool {
        self.hidden.locked.contains(&id)
    }

    /// Shows `world`, whose document has `revision`, with `pending` laid over it.
    pub fn update(&mut self, world: &World, revision: u64, pending: Option<&Pending>) {
        let mut touched = Vec::new();
        for (id, item) in self.take_changes(world, revision, pending) {
            // No brush makes wind or particles.
            let mut old_and_new = self.item(id).into_iter().chain(&item);
            if old_and_new.any(|it| it.schema().is_none_or(|it| !it.is_brush())) {
                self.effects = None;
            }
            let slot = match item {
                Some(item) => Some(self.insert(id, item)),
                None => self.remove(id),
            };
            touched.extend(slot);
        }
        self.reindex(&touched);

        let pages: BTreeSet<usize> = touched.iter().map(|slot| slot / PAGE_ITEMS).collect();
        for page in pages {
            self.rebuild(page);
            self.highlighted = None;
        }
    }

    /// What each item that differs from its slot should show now; `None` if it is gone or hidden.
    fn take_changes(
        &mut self,
        world: &World,
        revision: u64,
        pending: Option<&Pending>,
    ) -> BTreeMap<ItemId, Option<Arc<Item>>> {
        // What was previewed goes back to the file's line, unless it is previewed again below.
        let mut wanted = BTreeMap::new();
        for id in self.previewed.drain(..) {
            wanted.insert(id, world.entry(id).map(|entry| entry.item.clone()));
        }

        if self.revision != Some(revision) {
            let changes = world.changes_since(&self.lines);
            for entry in changes.gone {
                wanted.insert(entry.id, None);
            }
            for entry in changes.come {
                wanted.insert(entry.id, Some(entry.item.clone()));
            }

            let hides_others = self.revision.is_none() && !self.lines.is_empty();
            if hides_others {
                for entry in world.entries() {
                    if self.item(entry.id).is_some() == self.hidden.covers(entry.id, &entry.item) {
                        wanted.insert(entry.id, Some(entry.item.clone()));
                    }
                }
            }
            self.revision = Some(revision);
            self.lines = world.snapshot();
        }

        let overlay = match pending {
            Some(Pending::Items(items)) => items.clone(),
            Some(Pending::NewItem(item)) => vec![(self.draft, item.clone())],
            _ => Vec::new(),
        };
        for (id, item) in overlay {
            self.previewed.push(id);
            wanted.insert(id, Some(item));
        }

        for (&id, item) in &mut wanted {
            item.take_if(|item| self.hidden.covers(id, item));
        }
        wanted.retain(|&id, item| self.item(id).map(Arc::as_ptr) != item.as_ref().map(Arc::as_ptr));
        wanted
    }

    /// The next [`Self::update`] builds everything again if the scenery is a new one.
    pub fn use_scenery(&mut self, scenery: &Arc<Scenery>) {
        if !Arc::ptr_eq(&self.props.scenery, scenery) {
            let props = Props::new(scenery.clone());
            *self = Self {
                pictures: props.layers(&scenery.layers),
                props,
                grounds: std::mem::take(&mut self.grounds),
                ..Self::new(self.hidden.clone(), self.color_of)
            };
        }
    }

    /// Returns the slot that was emptied, if the item had one.
    fn remove(&mut self, id: ItemId) -> Option<usize> {
        let slot = self.slot_of.remove(&id)?;
        self.slots[slot] = None;
        self.markers.remove(&slot);
        self.free.push(slot);
        Some(slot)
    }

    /// Puts the item into its slot, which it is given if it has none. Returns that slot.
    fn insert(&mut self, id: ItemId, item: Arc<Item>) -> usize {
        let unused_slot = || self.free.pop().unwrap_or(self.slots.len());
        let slot = *self.slot_of.entry(id).or_insert_with(unused_slot);
        if slot >= self.slots.len() {
            self.slots.resize_with(slot + 1, || None);
        }

        let prop = self.props.of(&item);
        let ground = self.grounds.of(id, &item);
        let entity_kind = item.kind().filter(|kind| !kind.schema().is_brush());
        if let Some(kind) = entity_kind
            && let Some(position) = item.location()
            && surfaces::is_point_in_range(position)
        {
            let marker = Marker {
                id,
                kind,
                position,
                has_figure: prop.is_some() || ground.is_some(),
            };
            self.markers.insert(slot, marker);
        } else {
            self.markers.remove(&slot);
        }

        let shape = surfaces::shape(&item).map(|brush| Shape {
            brush,
            material: self.material(&item, &brush, entity_kind),
        });
        self.slots[slot] = Some(Slot {
            id,
            item,
            shape,
            prop,
            ground,
        });
        slot
    }

    /// An entity's volume has the colour of its kind, and a brush has its own surface.
    fn material(&self, item: &Item, brush: &Brush, entity_kind: Option<Kind>) -> Material {
        match entity_kind {
            Some(kind) => {
                let [red, green, blue] = (self.color_of)(kind);
                Material::plain([red, green, blue, surfaces::volume_alpha(kind)])
            }
            None => Material::of_brush(item, brush.solid, None, &self.props.scenery),
        }
    }

    fn reindex(&mut self, touched: &[usize]) {
        let aabb = |slot: usize| {
            let bounds = self.slots[slot].as_ref()?.bounds()?;
            Some(Aabb::new(bounds.min - 0.01, bounds.max + 0.01))
        };

        // When many slots have changed, a new index is built instead of mending the old one.
        if touched.len() > self.slots.len() / 4 {
            let leaves: Vec<_> = (0..self.slots.len())
                .filter_map(|slot| Some((slot, aabb(slot)?)))
                .collect();
            // `from_iter` takes one or two leaves to be numbered from 0, and panics if they are not.
            if leaves.len() > 2 {
                self.index = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
            } else {
                self.index = Bvh::new();
                for (slot, aabb) in leaves {
                    self.index.insert(aabb, slot as u32);
                }
            }
            return;
        }

        for &slot in touched {
            self.index.remove(slot as u32);
            if let Some(aabb) = aabb(slot) {
                self.index.insert(aabb, slot as u32);
            }
        }
    }

    fn slot(&self, id: ItemId) -> Option<&Slot> {
        self.slots[*self.slot_of.get(&id)?].as_ref()
    }

    /// The item as it is shown, preview included.
    pub fn item(&self, id: ItemId) -> Option<&Arc<Item>> {
        Some(&self.slot(id)?.item)
    }

    pub fn items(&self) -> impl Iterator<Item = (ItemId, &Item)> {
        self.slots
            .iter()
            .flatten()
            .map(|slot| (slot.id, &*slot.item))
    }

    /// The box around what is drawn for the item.
    pub fn bounds_of(&self, id: ItemId) -> Option<Bounds> {
        self.slot(id)?.bounds()
    }

    pub fn previewed(&self) -> &[ItemId] {
        &self.previewed
    }

    pub fn touching(&self, area: Bounds) -> Vec<(ItemId, Arc<Item>)> {
        let area = Aabb::new(area.min, area.max);
        let slots = self
            .index
            .intersect_aabb(&area)
            .filter_map(|slot| self.slots[slot as usize].as_ref());
        slots.map(|slot| (slot.id, slot.item.clone())).collect()
    }

    pub fn markers(&self) -> impl Iterator<Item = &Marker> + Clone {
        self.markers.values()
    }

    /// The box around the level proper: its brushes without any backdrop, or else its terrain or entities.
    pub fn bounds(&self) -> Option<Bounds> {
        let is_level = |slot: &&Slot| {
            slot.item.corners().is_none() && slot.item.get(line_key::FLAGS) & BACKDROP == 0
        };
        let around = |counts: fn(&Slot) -> bool| {
            self.slots
                .iter()
                .flatten()
                .filter(|slot| counts(slot))
                .filter(is_level)
                .filter_map(Slot::bounds)
                .reduce(Bounds::union)
        };
        let entities = || Bounds::around(self.markers().map(|marker| marker.position));
        around(|slot| slot.shape.is_some())
            .or_else(|| around(Slot::is_surface))
            .or_else(entities)
    }
}
