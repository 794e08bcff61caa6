//! `worldcheck`'s headroom test, reported on the brush overhead.

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::brushes::Brushes;
use crate::base::ItemId;
use crate::base::boxes::{column, unless_crowded};
use crate::base::space::Bounds;
use crate::format::ozone::World;
use crate::schema::{Problem, rules};

/// A gap that a player can walk into but not jump in.
const TIGHT: std::ops::Range<f32> = 2.79..5.04;
const MAX_SAMPLES: usize = 100_000;
const MAX_TIGHT_SPOTS: usize = 8;
/// A tight spot within this distance of another, on both X and Y, is not reported.
const SPOT_SPACING: f32 = 4.0;

/// A tight gap under a brush.
#[derive(Clone, Copy)]
struct Spot {
    at: Vec2,
    gap: f32,
    overhead: ItemId,
}

/// What is known of the points under a brush that has another's top a tight gap below it.
#[derive(Clone, Default)]
struct Roof {
    tested_count: usize,
    is_done: bool,
    /// Each with the index of its point.
    spots: Vec<(usize, Spot)>,
}

#[derive(Clone, Default)]
pub(super) struct Headroom {
    roofs: FxHashMap<ItemId, Roof>,
    /// The spots that are reported.
    listed: Vec<Spot>,
    /// Whether a roof has changed since they were chosen.
    is_stale: bool,
}

impl Headroom {
    /// Forgets what was found under a line, which has changed or has a change over or under it.
    pub fn review(&mut self, brushes: &Brushes, id: ItemId) {
        self.is_stale |= self.roofs.remove(&id).is_some();
        let Some(roof) = brushes.all.get(id).and_then(|it| it.colliding) else {
            return;
        };

        let is_tight = |(_, floor): &(ItemId, Bounds)| TIGHT.contains(&(roof.min.z - floor.max.z));
        if floors_under(brushes, roof).is_none_or(|floors| floors.iter().any(is_tight)) {
            self.roofs.insert(id, Roof::default());
            self.is_stale = true;
        }
    }

    /// Chooses the spots to report. Only the points that have not been tested yet cost anything.
    pub fn settle(&mut self, world: &World, brushes: &Brushes) {
        if !self.is_stale {
            return;
        }
        self.is_stale = false;
        self.listed.clear();

        let mut points_left = MAX_SAMPLES;
        for entry in world.in_file_order(self.roofs.keys()) {
            if points_left == 0 || self.listed.len() == MAX_TIGHT_SPOTS {
                return;
            }
            let Some(roof) = self.roofs.get_mut(&entry.id) else {
                continue;
            };
            for &(_, spot) in roof
                .spots
                .iter()
                .take_while(|(index, _)| *index < points_left)
            {
                list(&mut self.listed, spot);
            }
            if !roof.is_done {
                roof.test(world, brushes, entry.id, points_left, &mut self.listed);
            }
            points_left = points_left.saturating_sub(roof.tested_count);
        }
    }

    pub fn lists(&self, id: ItemId) -> bool {
        self.listed.iter().any(|spot| spot.overhead == id)
    }

    pub fn problems(&self, world: &World) -> impl Iterator<Item = Problem> {
        self.listed
            .iter()
            .filter_map(|&Spot { at, gap, overhead }| {
                let message = format!(
                    "the gap under it at {:.0} {:.0} is {gap:.2}, and a jump needs 5.05",
                    at.x, at.y
                );
                Some(
                    world
                        .entry(overhead)?
                        .problem(&rules::LOW_HEADROOM, message),
                )
            })
    }
}

impl Roof {
    /// Goes on from the last point that was tested, until `most_points` are or the list is full.
    fn test(
        &mut self,
        world: &World,
        brushes: &Brushes,
        id: ItemId,
        most_points: usize,
        listed: &mut Vec<Spot>,
    ) {
        let Some(roof) = brushes.all.get(id).and_then(|it| it.colliding) else {
            return;
        };
        let mut floors = floors_under(brushes, roof).unwrap_or_default();
        floors.sort_unstable_by_key(|&(id, _)| world.place_of(id));
        let footprints = floors.into_iter().map(|(_, floor)| floor).chain([roof]);

        let points = footprints.flat_map(|footprint| samples(footprint, roof));
        for at in points.skip(self.tested_count) {
            if self.tested_count >= most_points || listed.len() == MAX_TIGHT_SPOTS {
                return;
            }
            for spot in spots_at(world, brushes, at) {
                self.spots.push((self.tested_count, spot));
                list(listed, spot);
            }
            self.tested_count += 1;
        }
        self.is_done = true;
    }
}

fn list(listed: &mut Vec<Spot>, spot: Spot) {
    let is_far = |other: &Spot| (other.at - spot.at).abs().max_element() > SPOT_SPACING;
    if listed.len() < MAX_TIGHT_SPOTS && listed.iter().all(is_far) {
        listed.push(spot);
    }
}

/// `None` in a crowded place.
fn colliding(brushes: &Brushes, area: Bounds) -> Option<Vec<(ItemId, Bounds)>> {
    let near = unless_crowded(brushes.all.touching(area))?;
    let boxes = near
        .iter()
        .filter_map(|&(id, shapes)| Some((id, shapes.colliding?)));
    Some(boxes.filter(|(_, bounds)| bounds.touches(area)).collect())
}

fn floors_under(brushes: &Brushes, roof: Bounds) -> Option<Vec<(ItemId, Bounds)>> {
    let under = Bounds {
        min: roof.min - Vec3::Z * TIGHT.end,
        max: roof.max.with_z(roof.min.z - TIGHT.start),
    };
    colliding(brushes, under)
}

fn spots_at(world: &World, brushes: &Brushes, at: Vec2) -> Vec<Spot> {
    let mut stack = colliding(brushes, column(at, at)).unwrap_or_default();
    stack.sort_unstable_by(|(a_id, a), (b_id, b)| {
        let by_line = || world.place_of(*a_id).cmp(&world.place_of(*b_id));
        a.min.z.total_cmp(&b.min.z).then_with(by_line)
    });

    let mut spots = Vec::new();
    let mut floor = f32::NEG_INFINITY;
    for (overhead, bounds) in stack {
        let gap = bounds.min.z - floor;
        if TIGHT.contains(&gap) {
            spots.push(Spot { at, gap, overhead });
        }
        floor = floor.max(bounds.max.z);
    }
    spots
}

/// The points of a footprint's grid that lie over or under `part`.
fn samples(footprint: Bounds, part: Bounds) -> impl Iterator<Item = Vec2> {
    let corner = footprint.min.truncate();
    let size = footprint.size().truncate();
    let step = (size.max_element() / 64.0).clamp(2.0, 8.0);
    let cell = |point: Vec3| ((point.truncate() - corner) / step - 0.5).ceil().as_uvec2();
    let first = cell(part.min);
    // A footprint narrower than the finest step gets no points.
    let end = if size.min_element() < 2.0 {
        first
    } else {
        cell(part.max.min(footprint.max))
    };
    let cells =
        (first.x..end.x).flat_map(move |x| (first.y..end.y).map(move |y| glam::uvec2(x, y)));
    cells.map(move |cell| corner + (cell.as_vec2() + 0.5) * step)
}
