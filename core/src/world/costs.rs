//! What a world costs the game, against the limits of its `worldcheck` tool.

use glam::Vec3;

use super::collision::{self, MAX_PIECES};
use crate::base::ItemId;
use crate::base::budget::Meter;
use crate::format::ozone::flags::COLLISION_ONLY;
use crate::format::ozone::scan::Kwarg;
use crate::format::ozone::{Item, Kind, World, line_key};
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

/// What a meter reads, and the items that make it so.
struct Reading {
    value: f64,
    items: Vec<ItemId>,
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
    let mut calls = 0;
    let mut per_face = 0;
    for entry in world.entries() {
        let own_calls = draw_calls(&entry.item) as u64;
        calls += own_calls;
        per_face += u64::from(own_calls > 1);
    }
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

    let mut calls = added as u64;
    let mut per_face = calls / (CALLS_PER_FACE_BRUSH - 1);
    for entry in world.entries() {
        let own_calls = draw_calls(&entry.item) as u64;
        calls += own_calls;
        per_face += u64::from(own_calls > 1);
    }
    calls > MAX_DRAW_CALLS || per_face > MAX_PER_FACE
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

impl Reading {
    fn sum_of(mut costs: Vec<(f64, ItemId)>) -> Self {
        costs.retain(|&(cost, _)| cost > 0.0);
        Self {
            value: costs.iter().map(|&(cost, _)| cost).sum(),
            items: costs.iter().map(|&(_, id)| id).collect(),
        }
    }

    fn max_of(mut costs: Vec<(f64, ItemId)>) -> Self {
        let value = costs.iter().map(|&(cost, _)| cost).fold(0.0, f64::max);
        costs.retain(|&(cost, _)| cost > 0.0 && cost == value);
        Self {
            value,
            items: costs.iter().map(|&(_, id)| id).collect(),
        }
    }
}

impl World {
    fn measure(&self, measure: Measure) -> Reading {
        match measure {
            Count(counts) => {
                let cost = |item: &Item| if counts(item) { 1.0 } else { 0.0 };
                Reading::sum_of(self.item_costs(cost))
            }
            Sum(cost) => Reading::sum_of(self.item_costs(cost)),
            Max(cost) => Reading::max_of(self.item_costs(cost)),
            Carving => Reading::max_of(self.carving_costs()),
        }
    }

    fn item_costs(&self, cost: impl Fn(&Item) -> f32) -> Vec<(f64, ItemId)> {
        let entries = self.entries().iter();
        entries.map(|it| (cost(&it.item).into(), it.id)).collect()
    }

    fn carving_costs(&self) -> Vec<(f64, ItemId)> {
        if !self.entries().iter().any(|entry| entry.item.carves()) {
            return Vec::new();
        }
        let gains = collision::carved(self).gains;
        gains
            .iter()
            .map(|(&index, &gain)| (gain as f64, self.entries()[index].id))
            .collect()
    }

    pub fn meters(&self) -> &[Meter] {
        let meter = |budget: Budget| Meter {
            name: budget.name,
            label: budget.label,
            value: self.measure(budget.measure).value.round() as u64,
            limit: budget.limit,
        };
        self.meters.get_or_init(|| BUDGETS.map(meter).to_vec())
    }

    /// `None` until some thread has called [`Self::meters`], which reads every line.
    pub fn known_meters(&self) -> Option<&[Meter]> {
        self.meters.get().map(Vec::as_slice)
    }

    /// The items that count toward the meter called `name`.
    pub fn counted_by(&self, name: &str) -> Vec<ItemId> {
        match BUDGETS.iter().find(|budget| budget.name == name) {
            Some(budget) => self.measure(budget.measure).items,
            None => Vec::new(),
        }
    }
}
