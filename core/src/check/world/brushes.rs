//! A world's brushes as they are written, before any carving, searchable by place.

use glam::Vec3;

use crate::base::ItemId;
use crate::base::box_map::BoxMap;
use crate::base::boxes::{MAX_NEAR, SKIN, is_usable, is_well_within, unless_crowded};
use crate::base::number::tidy;
use crate::base::space::Bounds;
use crate::format::ozone::flags::{BACKDROP, NO_COLLISION, UNDRAWN};
use crate::format::ozone::{Entry, Item, Kind, World, line_key};
use crate::schema::{Problem, rules};
use crate::world::collision::overlap;

/// A brush no thicker than this and longer than that is a floor or a wall to `worldcheck`.
const SLAB_THICKNESS: f32 = 1.5;
const SLAB_LENGTH: f32 = 20.0;
/// Tops that differ by less than this are at one height.
const LEVEL: f32 = 1e-3;

/// The boxes that a line has for the different rules.
#[derive(Clone, Copy)]
pub(super) struct Shapes {
    /// Around all the others, and around what the line makes solid or carves.
    pub extent: Bounds,
    /// Of a box that is drawn, and stands square to the axes.
    plain: Option<Bounds>,
    /// Of a brush that `worldcheck` counts as solid: an explicit `add` that is round or a box, and no slab.
    blocker: Option<Bounds>,
    /// Of a brush that counts in `worldcheck`'s test of headroom.
    pub colliding: Option<Bounds>,
}

fn is_slab(bounds: &Bounds) -> bool {
    bounds.size().min_element() <= SLAB_THICKNESS && bounds.size().max_element() > SLAB_LENGTH
}

impl Shapes {
    pub fn of(item: &Item) -> Option<Self> {
        let Some(brush) = item.brush() else {
            return Some(Self {
                extent: item.stray_cube()?,
                plain: None,
                blocker: None,
                colliding: None,
            });
        };
        let kind = item.kind()?;
        let flags = item.get(line_key::FLAGS);
        let bounds = brush.bounds();

        // `worldcheck` ignores rotation and planes.
        let unturned = brush.local_bounds().map(|corner| corner + brush.anchor);
        let unturned = Some(unturned).filter(|it| kind != Kind::Plane && is_usable(it));
        let is_added = item.get(line_key::OP).as_deref() == Some("add");
        let is_plain = kind == Kind::Box
            && brush.turn_degrees % 90.0 == 0.0
            && flags & (BACKDROP | UNDRAWN) == 0;

        let extent = item.collision_box().unwrap_or(bounds);
        Some(Self {
            extent: unturned.map_or(extent, |it| it.union(extent)),
            plain: Some(bounds).filter(|it| is_plain && is_usable(it)),
            blocker: unturned.filter(|it| is_added && kind != Kind::Pyramid && !is_slab(it)),
            colliding: unturned.filter(|_| !item.carves() && flags & NO_COLLISION == 0),
        })
    }
}

/// A box's top. It is a little smaller than the box, so that tops that only adjoin do not touch.
fn top_of(bounds: Bounds) -> Bounds {
    let inset = Vec3::splat(0.4 * LEVEL);
    Bounds::between(
        (bounds.min + inset).with_z(bounds.max.z - LEVEL),
        (bounds.max - inset).with_z(bounds.max.z + LEVEL),
    )
}

#[derive(Clone)]
pub(super) struct Brushes {
    pub all: BoxMap<Shapes>,
    /// The plain boxes, found by their tops.
    tops: BoxMap<Bounds>,
}

impl Brushes {
    pub fn of(world: &World) -> Self {
        let entries = world.entries().iter();
        let shapes: Vec<_> = entries
            .filter_map(|it| Some((it.id, Shapes::of(&it.item)?)))
            .collect();
        let plain = shapes
            .iter()
            .filter_map(|&(id, shapes)| Some((id, shapes.plain?)));
        Self {
            tops: BoxMap::new(plain.map(|(id, bounds)| (id, top_of(bounds), bounds))),
            all: BoxMap::new(
                shapes
                    .iter()
                    .map(|&(id, shapes)| (id, shapes.extent, shapes)),
            ),
        }
    }

    pub fn add(&mut self, entry: &Entry) {
        let Some(shapes) = Shapes::of(&entry.item) else {
            return;
        };
        self.all.insert(entry.id, shapes.extent, shapes);
        if let Some(bounds) = shapes.plain {
            self.tops.insert(entry.id, top_of(bounds), bounds);
        }
    }

    pub fn remove(&mut self, id: ItemId) {
        self.all.remove(id);
        self.tops.remove(id);
    }

    /// Whether the point is well within one of the boxes that `pick` gives. A crowded place counts as that.
    fn holds(&self, point: Vec3, pick: fn(&Shapes) -> Option<Bounds>) -> bool {
        let Some(near) = unless_crowded(self.all.touching(Bounds::between(point, point))) else {
            return true;
        };
        let mut boxes = near.iter().filter_map(|(_, shapes)| pick(shapes));
        boxes.any(|bounds| is_well_within(point, bounds))
    }

    pub fn blocks(&self, point: Vec3) -> bool {
        self.holds(point, |shapes| shapes.blocker)
    }

    /// A box whose top shares some area with an earlier one's, unless a brush covers the spot.
    pub fn flickering_top(&self, world: &World, entry: &Entry) -> Option<Problem> {
        let bounds = *self.tops.get(entry.id)?;
        let top = Bounds {
            min: bounds.min.with_z(bounds.max.z - 0.01),
            max: bounds.max,
        };
        let is_uncovered =
            |spot: &Bounds| !self.holds(spot.centre() + Vec3::Z * 2.0 * SKIN, |it| it.plain);

        let Some(mut near) = unless_crowded(self.tops.touching(top_of(bounds))) else {
            let height = tidy(top.max.z);
            let message =
                format!("its top overlaps those of {MAX_NEAR} boxes or more, at height {height}");
            return is_uncovered(&top).then(|| entry.problem(&rules::FLICKERING_TOPS, message));
        };
        let place = world.place_of(entry.id);
        near.retain(|(id, other)| {
            (other.max.z - top.max.z).abs() < LEVEL && world.place_of(*id) < place
        });
        near.sort_unstable_by_key(|&(id, _)| world.place_of(id));
        let spot = near
            .iter()
            .filter_map(|&(_, &other)| overlap(top, other))
            .find(is_uncovered)?;

        let height = tidy(spot.max.z);
        let message = format!("its top overlaps an earlier box's, at height {height}");
        Some(entry.problem(&rules::FLICKERING_TOPS, message))
    }
}
