//! A world's geometry and its spatial index, kept in step from the items that change.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use glam::{Vec3, Vec4};
use ozforge_core::ItemId;
use ozforge_core::ozone::flags::BACKDROP;
use ozforge_core::ozone::geometry::Brush;
use ozforge_core::ozone::scenery::Scenery;
use ozforge_core::ozone::{Item, Kind, World, line_key};
use ozforge_core::preview::Pending;
use ozforge_core::space::Bounds;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::RayCast;
use parry3d::shape::Triangle;

use super::props::{Prop, Props};
use super::surfaces::{self, Coat, FARTHEST};
use crate::{Batch, Geometry, Layers, Lens, Look, Pass, Ray};

/// How many items share a page of vertices: all that a change to one of them rebuilds.
const PAGE_ITEMS: usize = 64;

/// Where a ray meets an item.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub id: ItemId,
    pub distance: f32,
    pub point: Vec3,
    /// Faces the ray.
    pub normal: Vec3,
    /// Of a box.
    pub face: Option<usize>,
}

/// An entity's icon.
#[derive(Clone, Copy, Debug)]
pub struct Marker {
    pub id: ItemId,
    pub kind: Kind,
    pub position: Vec3,
    /// A model or a stand-in is drawn there too.
    pub has_figure: bool,
}

struct Slot {
    id: ItemId,
    item: Arc<Item>,
    /// With how it looks, apart from faces that are singled out.
    shape: Option<(Brush, Coat)>,
    prop: Option<Prop>,
}

impl Slot {
    fn bounds(&self) -> Option<Bounds> {
        let point = || {
            self.item
                .location()
                .filter(|at| at.abs().max_element() < FARTHEST)
        };
        let shaped = self.shape.map(|(brush, _)| brush.bounds());
        shaped
            .or_else(|| self.prop.as_ref().map(Prop::bounds))
            .or_else(|| point().map(|at| Bounds::between(at, at)))
    }

    /// Whether things can stand on it.
    fn is_surface(&self) -> bool {
        self.shape.is_some_and(|(_, coat)| coat.alpha() == 255)
            || self.prop.as_ref().is_some_and(Prop::is_ground)
    }
}

/// What is neither drawn nor picked.
#[derive(Clone, Default, PartialEq)]
pub struct Hidden {
    pub kinds: BTreeSet<Kind>,
    /// Whatever lies wholly above this height.
    pub above: Option<f32>,
}

impl Hidden {
    fn covers(&self, item: &Item) -> bool {
        let bottom = || item.bounds().map(|bounds| bounds.min).or(item.location());
        item.kind().is_some_and(|kind| self.kinds.contains(&kind))
            || self
                .above
                .is_some_and(|height| bottom().is_some_and(|bottom| bottom.z > height))
    }
}

pub struct Scene {
    pub hidden: Hidden,
    /// What a play has done to props: moved them by this, or removed them.
    pub moved: HashMap<ItemId, Option<glam::Mat4>>,
    props: Props,
    color_of: fn(Kind) -> [u8; 3],
    slots: Vec<Option<Slot>>,
    slot_of: HashMap<ItemId, usize>,
    free: Vec<usize>,
    markers: BTreeMap<usize, Marker>,
    index: Bvh,
    solid: Geometry,
    glass: Geometry,
    highlight: Geometry,
    highlighted: Option<Vec<ItemId>>,
    revision: Option<u64>,
    /// The items that show a preview's line, not the file's.
    previewed: Vec<ItemId>,
    /// Stands for an item that is being drawn and has no line yet.
    draft: ItemId,
}

impl Scene {
    /// `color_of` gives each kind of volume its colour.
    pub fn new(hidden: Hidden, color_of: fn(Kind) -> [u8; 3]) -> Self {
        let (slots, slot_of, free, markers, index, solid, glass, highlight, previewed) =
            Default::default();
        let highlighted = None;
        let revision = None;
        let draft = ItemId::fresh();
        Self {
            hidden,
            moved: HashMap::new(),
            props: Props::default(),
            color_of,
            slots,
            slot_of,
            free,
            markers,
            index,
            solid,
            glass,
            highlight,
            highlighted,
            revision,
            previewed,
            draft,
        }
    }

    /// Shows `world`, whose document has `revision`, with `pending` laid over it.
    pub fn update(&mut self, world: &World, revision: u64, pending: Option<&Pending>) {
        let filed = |id| world.entry(id).map(|entry| entry.item.clone());
        let mut wanted: BTreeMap<ItemId, Option<Arc<Item>>> =
            self.previewed.drain(..).map(|id| (id, filed(id))).collect();
        if self.revision.replace(revision) != Some(revision) {
            wanted.extend(
                self.slot_of
                    .keys()
                    .filter(|&&id| world.entry(id).is_none())
                    .map(|&id| (id, None)),
            );
            let changed = world.entries().iter().filter(|entry| {
                self.item(entry.id)
                    .is_none_or(|item| !Arc::ptr_eq(item, &entry.item))
            });
            wanted.extend(changed.map(|entry| (entry.id, Some(entry.item.clone()))));
        }
        let overlay = match pending {
            Some(Pending::Items(items)) => items.clone(),
            Some(Pending::NewItem(item)) => vec![(self.draft, item.clone())],
            _ => Vec::new(),
        };
        self.previewed.extend(overlay.iter().map(|&(id, _)| id));
        wanted.extend(overlay.into_iter().map(|(id, item)| (id, Some(item))));
        for item in wanted.values_mut() {
            item.take_if(|item| self.hidden.covers(item));
        }
        wanted.retain(|&id, item| self.item(id).map(Arc::as_ptr) != item.as_ref().map(Arc::as_ptr));
        let touched: Vec<usize> = wanted
            .into_iter()
            .filter_map(|(id, item)| self.place(id, item))
            .collect();
        self.reindex(&touched);
        for page in touched
            .iter()
            .map(|slot| slot / PAGE_ITEMS)
            .collect::<BTreeSet<_>>()
        {
            self.rebuild(page);
            self.highlighted = None;
        }
    }

    /// The next [`Self::update`] builds everything again if the scenery is a new one.
    pub fn use_scenery(&mut self, scenery: &Arc<Scenery>) {
        if !Arc::ptr_eq(&self.props.scenery, scenery) {
            *self = Self {
                props: Props::new(scenery.clone()),
                ..Self::new(self.hidden.clone(), self.color_of)
            };
        }
    }

    /// Puts the item into its slot, or empties the slot. Returns which slot.
    fn place(&mut self, id: ItemId, item: Option<Arc<Item>>) -> Option<usize> {
        let Some(item) = item else {
            let slot = self.slot_of.remove(&id)?;
            self.slots[slot] = None;
            self.markers.remove(&slot);
            self.free.push(slot);
            return Some(slot);
        };
        let slot = *self
            .slot_of
            .entry(id)
            .or_insert_with(|| self.free.pop().unwrap_or(self.slots.len()));
        self.slots
            .resize_with(self.slots.len().max(slot + 1), || None);
        let prop = self.props.of(&item);
        let entity = item.kind().filter(|kind| !kind.schema().is_brush());
        match entity.zip(
            item.location()
                .filter(|point| point.abs().max_element() < FARTHEST),
        ) {
            Some((kind, position)) => self.markers.insert(
                slot,
                Marker {
                    id,
                    kind,
                    position,
                    has_figure: prop.is_some(),
                },
            ),
            None => self.markers.remove(&slot),
        };
        let coat = |brush: &Brush| match entity
            .map(|kind| ((self.color_of)(kind), surfaces::volume_alpha(kind)))
        {
            Some(([red, green, blue], alpha)) => Coat::plain([red, green, blue, alpha]),
            None => Coat::of_brush(&item, brush.solid, None, &self.props.scenery),
        };
        let shape = surfaces::shape(&item).map(|brush| (brush, coat(&brush)));
        self.slots[slot] = Some(Slot {
            id,
            shape,
            prop,
            item,
        });
        Some(slot)
    }

    fn reindex(&mut self, touched: &[usize]) {
        let aabb = |slot: usize| {
            let bounds = self.slots[slot].as_ref()?.bounds()?;
            Some(Aabb::new(bounds.min - 0.01, bounds.max + 0.01))
        };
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

    fn rebuild(&mut self, page: usize) {
        let mut solid = Vec::new();
        let mut glass = Vec::new();
        for slot in self.slots[page * PAGE_ITEMS..]
            .iter()
            .take(PAGE_ITEMS)
            .flatten()
        {
            let Some((brush, whole)) = slot.shape else {
                continue;
            };
            let coat_of =
                |face: Option<usize>| match face.filter(|&face| slot.item.singles_out(face)) {
                    None => whole,
                    face => Coat::of_brush(&slot.item, brush.solid, face, &self.props.scenery),
                };
            surfaces::add_triangles(&brush, coat_of, |is_opaque, triangle| {
                if is_opaque { &mut solid } else { &mut glass }.extend(triangle);
            });
        }
        for (geometry, vertices) in [(&mut self.solid, solid), (&mut self.glass, glass)] {
            geometry
                .pages
                .resize(geometry.pages.len().max(page + 1), Arc::default());
            geometry.pages[page] = vertices.into();
        }
    }

    /// The item as it is shown, preview included.
    pub fn item(&self, id: ItemId) -> Option<&Arc<Item>> {
        Some(&self.slots[*self.slot_of.get(&id)?].as_ref()?.item)
    }

    pub fn items(&self) -> impl Iterator<Item = (ItemId, &Item)> {
        self.slots
            .iter()
            .flatten()
            .map(|slot| (slot.id, &*slot.item))
    }

    /// The box around what is drawn for the item.
    pub fn bounds_of(&self, id: ItemId) -> Option<Bounds> {
        self.slots[*self.slot_of.get(&id)?].as_ref()?.bounds()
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
        let all = |counts: fn(&Slot) -> bool| {
            self.slots
                .iter()
                .flatten()
                .filter(|slot| counts(slot))
                .filter(is_level)
                .filter_map(Slot::bounds)
                .reduce(Bounds::union)
        };
        let entities = || Bounds::around(self.markers().map(|marker| marker.position));
        all(|slot| slot.shape.is_some())
            .or_else(|| all(Slot::is_surface))
            .or_else(entities)
    }

    /// The nearest surface along the ray that is solid to the eye.
    pub fn surface(&self, ray: Ray) -> Option<Hit> {
        self.cast(ray, Slot::is_surface)
    }

    /// The height of the first solid surface under `point`, or just over it, that is not among `passed`.
    pub fn floor_under(&self, point: Vec3, passed: &[ItemId]) -> Option<f32> {
        let ray = Ray {
            origin: point + Vec3::Z * 0.05,
            direction: -Vec3::Z,
        };
        self.cast(ray, |slot| slot.is_surface() && !passed.contains(&slot.id))
            .map(|hit| hit.point.z)
    }

    /// What a click along the ray is aimed at, behind `passed`. A zone, or a volume that holds the eye, is not.
    pub fn pick(&self, ray: Ray, passed: &[ItemId]) -> Option<Hit> {
        self.cast(ray, |slot| {
            slot.shape.is_none_or(|(_, coat)| coat.alpha() > 0)
                && !passed.contains(&slot.id)
                && !slot
                    .item
                    .corners()
                    .is_some_and(|volume| volume.contains(ray.origin))
        })
    }

    fn cast(&self, ray: Ray, counts: impl Fn(&Slot) -> bool) -> Option<Hit> {
        let probe = parry3d::query::Ray::new(ray.origin, ray.direction);
        let meet = |slot: u32| {
            let slot = self.slots[slot as usize]
                .as_ref()
                .filter(|slot| counts(slot))?;
            if let Some((distance, normal)) = slot.prop.as_ref().and_then(|prop| prop.meet(ray)) {
                // What is put on terrain stands upright, however steep that is.
                let normal = if slot.is_surface() { Vec3::Z } else { normal };
                return Some(Hit {
                    id: slot.id,
                    distance,
                    point: ray.at(distance),
                    normal,
                    face: None,
                });
            }
            let (brush, _) = slot.shape?;
            let mut nearest: Option<Hit> = None;
            brush.polygons(|polygon| {
                let corners = polygon.corners;
                for pair in corners[1..].windows(2) {
                    let triangle =
                        Triangle::new(corners[0].position, pair[0].position, pair[1].position);
                    if let Some(distance) = triangle.cast_local_ray(
                        &probe,
                        nearest.map_or(f32::MAX, |hit| hit.distance),
                        true,
                    ) {
                        let normal =
                            corners[0].normal * -corners[0].normal.dot(ray.direction).signum();
                        nearest = Some(Hit {
                            id: slot.id,
                            distance,
                            point: ray.at(distance),
                            normal,
                            face: polygon.face,
                        });
                    }
                }
            });
            nearest
        };
        meet(
            self.index
                .cast_ray(&probe, f32::MAX, |slot, _| {
                    meet(slot).map(|hit| hit.distance)
                })?
                .0,
        )
    }

    /// Five for any number of brushes, of which the first is the solid ones; then one for each prop.
    pub fn batches(&mut self, selected: &[ItemId], accent: Vec3, lens: &Lens) -> Vec<Batch> {
        if self.highlighted.as_deref() != Some(selected) {
            let mut vertices = Vec::new();
            for slot in selected
                .iter()
                .filter_map(|id| self.slots[*self.slot_of.get(id)?].as_ref())
            {
                let around = slot
                    .prop
                    .as_ref()
                    .map(|prop| (surfaces::as_box(prop.bounds()), 0));
                let Some((brush, alpha)) = slot
                    .shape
                    .map(|(brush, coat)| (brush, coat.alpha()))
                    .or(around)
                else {
                    continue;
                };
                let coat = Coat::plain([255, 255, 255, alpha / 4 + 1]);
                surfaces::add_triangles(&brush, |_| coat, |_, triangle| vertices.extend(triangle));
            }
            self.highlight.pages = vec![vertices.into()];
            self.highlighted = Some(selected.to_vec());
        }
        let glass = |tint: Vec4, edge_alpha| Look {
            tint,
            edge_brightness: 1.0,
            edge_alpha,
            glow: 1.0,
            ..Look::default()
        };
        let pictured = |batch| Batch {
            pictures: Layers::of(&self.props.scenery.layers),
            ..batch
        };
        let mut batches = vec![
            pictured(Batch::new(&self.solid, Pass::Solid, Look::default())),
            pictured(Batch::new(&self.glass, Pass::Glass, glass(Vec4::ONE, 0.75))),
            Batch::new(
                &self.glass,
                Pass::Hidden,
                glass(Vec4::ONE.with_w(0.15), 0.13),
            ),
            Batch::new(&self.highlight, Pass::Glass, glass(accent.extend(1.0), 1.0)),
            Batch::new(
                &self.highlight,
                Pass::Hidden,
                glass(accent.extend(0.2), 0.45),
            ),
        ];
        batches.extend(self.markers.iter().filter_map(|(&slot, marker)| {
            let moved = self
                .moved
                .get(&marker.id)
                .copied()
                .unwrap_or(Some(glam::Mat4::IDENTITY))?;
            Some(self.slots[slot].as_ref()?.prop.as_ref()?.batch(lens, moved))
        }));
        batches.extend(self.props.sky(lens).filter(|_| !lens.camera.is_flat));
        batches
    }
}
