//! What a world costs the game, against the limits of its `worldcheck` tool.

use std::collections::BTreeMap;

use glam::Vec3;

use super::collision::MAX_PIECES;
use crate::base::ItemId;
use crate::base::budget::Meter;
use crate::format::ozone::flags::COLLISION_ONLY;
use crate::format::ozone::scan::Kwarg;
use crate::format::ozone::{Changes, Item, Kind, World, line_key};
use Measure::{Carving, Count, Max, Sum};

/// The server's grid ends this far from the origin, on X and Y.
pub(crate) const SERVER_REACH: f32 = 2000.0;

const MAX_DRAW_CALLS: u64 = 500;
const MAX_PER_FACE: u64 = 100;
pub(super) const MAX_MESHES: u64 = 100;
pub(super) const MAX_COLLISION_BOXES: u64 = 2048;
const CALLS_PER_FACE_BRUSH: u64 = 6;

/// The meter whose excess is reported line by line.
pub(crate) const SERVER_GRID: &str = "serverGrid";

#[derive(Clone, Copy)]
struct Budget {
    name: &'static str,
    label: &'static str,
    limit: u64,
    measure: Measure,
}

#[derive(Clone, Copy)]
enum Measure {
    Count(fn(&Item) -> bool),
    Sum(fn(&Item) -> f32),
    Max(fn(&Item) -> f32),
    /// The most boxes that one `sub` adds.
    Carving,
}

/// What a world's lines cost, in a form that a line can be taken out of again.
#[derive(Clone, Default)]
struct Tally {
    /// For each budget, how many lines have each cost above 0. Such costs sort by their bits.
    counts: [BTreeMap<u32, isize>; BUDGETS.len()],
    carver_count: isize,
}

const fn budget(name: &'static str, label: &'static str, limit: u64, measure: Measure) -> Budget {
    Budget {
        name,
        label,
        limit,
        measure,
    }
}

#[rustfmt::skip]
const BUDGETS: [Budget; 11] = [
    budget("drawCalls", "Draw calls", MAX_DRAW_CALLS, Sum(draw_calls)),
    budget("perFaceBrushes", "Per-face brushes", MAX_PER_FACE, Count(|item| draw_calls(item) > 1.0)),
    budget("lights", "Lights", 24, Count(is_light)),
    budget("meshes", "Meshes", MAX_MESHES, Count(is_mesh)),
    budget("particles", "Live particles", 20_000, Sum(particles)),
    budget("particlePool", "Particle pool", 4096, Sum(particles)),
    budget("carvedVolumes", "Boxes from one sub", MAX_PIECES as u64, Carving),
    budget("collisionBoxes", "Collision-only boxes", MAX_COLLISION_BOXES, Count(is_collision_only)),
    budget("players", "Players", 32, Max(|item| item.get(line_key::MAX_PLAYERS) as f32)),
    budget("scriptInstances", "Script instances", 512, Count(can_run_def)),
    budget(SERVER_GRID, "Server grid", SERVER_REACH as u64, Max(reach)),
];

fn is_light(item: &Item) -> bool {
    matches!(
        item.kind(),
        Some(Kind::PointLight | Kind::SpotLight | Kind::Sun)
    )
}

pub(super) fn is_mesh(item: &Item) -> bool {
    matches!(item.kind(), Some(Kind::StaticMesh | Kind::SkeletalMesh))
}

pub(super) fn is_collision_only(item: &Item) -> bool {
    item.get(line_key::FLAGS) & COLLISION_ONLY != 0
}

fn can_run_def(item: &Item) -> bool {
    if is_light(item) || item.kind() == Some(Kind::Zone) {
        return item.is_written(line_key::NAME.name());
    }
    matches!(item.kind(), Some(Kind::Trigger | Kind::Npc | Kind::Pickup))
}

/// How far from the origin the item goes, on X or Y. The sun's position is only a direction.
pub(crate) fn reach(item: &Item) -> f32 {
    if item.kind() == Some(Kind::Sun) {
        return 0.0;
    }
    let far_corner = item
        .bounds()
        .map(|bounds| bounds.min.abs().max(bounds.max.abs()))
        .or_else(|| item.location());
    far_corner.map_or(0.0, |it| it.truncate().abs().max_element())
}

pub(crate) fn draw_calls(item: &Item) -> f32 {
    let is_brush = item.kind().is_some_and(|kind| kind.schema().is_brush());
    if !is_brush || is_collision_only(item) {
        return 0.0;
    }
    let is_per_face = item.scan.kwargs.iter().any(|it| splits_faces(item, it));
    if is_per_face {
        CALLS_PER_FACE_BRUSH as f32
    } else {
        1.0
    }
}

/// How many more per-face brushes the world can take, keeping a tenth of its draw calls for plain ones.
pub(super) fn spare_per_face(world: &World) -> usize {
    let [calls, per_face] = calls_and_per_face(world);
    let spare_calls = (MAX_DRAW_CALLS - MAX_DRAW_CALLS / 10).saturating_sub(calls);
    (spare_calls / CALLS_PER_FACE_BRUSH).min(MAX_PER_FACE.saturating_sub(per_face)) as usize
}

/// Whether these new lines add draw calls, and leave the world with too many, or too many per-face brushes.
pub(super) fn would_overspend(world: &World, lines: &[(ItemId, std::sync::Arc<Item>)]) -> bool {
    let mut added = 0.0;
    for (id, item) in lines {
        added += draw_calls(item) - world.entry(*id).map_or(0.0, |old| draw_calls(&old.item));
    }
    if added <= 0.0 {
        return false;
    }

    let added = added as u64;
    let [calls, per_face] = calls_and_per_face(world);
    calls + added > MAX_DRAW_CALLS || per_face + added / (CALLS_PER_FACE_BRUSH - 1) > MAX_PER_FACE
}

/// The first two meters.
fn calls_and_per_face(world: &World) -> [u64; 2] {
    let tally = world.tally();
    [0, 1].map(|budget| tally.sum(budget) as u64)
}

/// Whether this kwarg makes the engine draw each face of the brush by itself.
fn splits_faces(item: &Item, kwarg: &Kwarg) -> bool {
    let key = kwarg.field.field.key;
    let off_by_default = [
        line_key::FLAGS.name(),
        line_key::PAN_U.name(),
        line_key::PAN_V.name(),
        line_key::CUTOFF.name(),
    ];
    let one_by_default = [line_key::ALPHA.name(), line_key::GLOW_SCALE.name()];

    if kwarg.face.is_some() || key == line_key::MATERIAL.name() {
        true
    } else if key == line_key::GLOW.name() {
        item.get(line_key::GLOW).is_some_and(|it| it != Vec3::ZERO)
    } else if key == "pan" {
        let speeds = item.slot(key).map(|slot| item.numbers_of(slot));
        speeds.is_some_and(|speeds| speeds.iter().any(|&speed| speed != 0.0))
    } else if off_by_default.contains(&key) {
        item.is_on(key)
    } else {
        one_by_default.contains(&key) && item.number(key) != 1.0
    }
}

fn particles(item: &Item) -> f32 {
    if item.kind() == Some(Kind::ParticleEmitter) {
        (item.get(line_key::RATE) * item.get(line_key::LIFE)).max(0.0)
    } else {
        0.0
    }
}

impl Measure {
    fn cost_of(self, item: &Item) -> f32 {
        match self {
            Count(counts) => f32::from(counts(item)),
            Sum(cost) | Max(cost) => cost(item),
            Carving => 0.0,
        }
    }
}

impl Tally {
    fn of(world: &World) -> Self {
        let mut tally = Self::default();
        for entry in world.entries() {
            tally.count(&entry.item, 1);
        }
        tally
    }

    fn follow(&mut self, changes: &Changes<'_>) -> bool {
        for entry in &changes.gone {
            self.count(&entry.item, -1);
        }
        for entry in &changes.come {
            self.count(&entry.item, 1);
        }
        true
    }

    fn count(&mut self, item: &Item, times: isize) {
        if item.carves() {
            self.carver_count += times;
        }
        for (budget, counts) in BUDGETS.iter().zip(&mut self.counts) {
            let cost = budget.measure.cost_of(item);
            if cost > 0.0 {
                let count = counts.entry(cost.to_bits()).or_default();
                *count += times;
                if *count == 0 {
                    counts.remove(&cost.to_bits());
                }
            }
        }
    }

    fn sum(&self, budget: usize) -> f64 {
        let counts = self.counts[budget].iter();
        counts
            .map(|(&bits, &count)| f64::from(f32::from_bits(bits)) * count as f64)
            .sum()
    }

    fn max(&self, budget: usize) -> f64 {
        let last = self.counts[budget].keys().next_back();
        last.map_or(0.0, |&bits| f32::from_bits(bits).into())
    }
}

impl World {
    fn tally(&self) -> std::sync::Arc<Tally> {
        self.memory.recall(self, || Tally::of(self), Tally::follow)
    }

    fn read_meters(&self) -> Vec<Meter> {
        let tally = self.tally();
        let meter = |(index, budget): (usize, &Budget)| {
            let value = match budget.measure {
                Count(_) | Sum(_) => tally.sum(index),
                Max(_) => tally.max(index),
                Carving if tally.carver_count == 0 => 0.0,
                Carving => self
                    .solids()
                    .gains()
                    .map(|(_, gain)| gain as f64)
                    .fold(0.0, f64::max),
            };
            Meter {
                name: budget.name,
                label: budget.label,
                value: value.round() as u64,
                limit: budget.limit,
            }
        };
        BUDGETS.iter().enumerate().map(meter).collect()
    }

    pub fn meters(&self) -> &[Meter] {
        self.meters.get_or_init(|| self.read_meters())
    }

    /// `None` until some thread has called [`Self::meters`], which may read every line.
    pub fn known_meters(&self) -> Option<&[Meter]> {
        self.meters.get().map(Vec::as_slice)
    }

    /// The items that count toward the meter called `name`.
    pub fn counted_by(&self, name: &str) -> Vec<ItemId> {
        let Some(budget) = BUDGETS.iter().find(|budget| budget.name == name) else {
            return Vec::new();
        };
        let mut costs: Vec<(ItemId, f32)> = if matches!(budget.measure, Carving) {
            self.solids()
                .gains()
                .map(|(id, gain)| (id, gain as f32))
                .collect()
        } else {
            let entries = self.entries().iter();
            entries
                .map(|it| (it.id, budget.measure.cost_of(&it.item)))
                .collect()
        };

        costs.retain(|&(_, cost)| cost > 0.0);
        if matches!(budget.measure, Max(_) | Carving) {
            let most = costs.iter().map(|&(_, cost)| cost).fold(0.0, f32::max);
            costs.retain(|&(_, cost)| cost == most);
        }
        costs.into_iter().map(|(id, _)| id).collect()
    }
}
