//! What a world costs the game, against the limits of its `worldcheck` tool.

use super::collision::{self, MAX_PIECES};
use crate::base::ItemId;
use crate::base::budget::Meter;
use crate::format::ozone::flags::COLLISION_ONLY;
use crate::format::ozone::{Item, Kind, World, line_key};
use Measure::{Carving, Most, Sum};

#[derive(Clone, Copy)]
enum Measure {
    Sum(fn(&Item) -> f32),
    Most(fn(&Item) -> f32),
    /// The most boxes that one `sub` adds.
    Carving,
}

/// The server's grid ends this far from the origin, on X and Y.
pub(crate) const SERVER_REACH: f32 = 2000.0;

fn is(item: &Item, kinds: &[Kind]) -> f32 {
    f32::from(item.kind().is_some_and(|kind| kinds.contains(&kind)))
}

#[rustfmt::skip]
const BUDGETS: [(&str, &str, u64, Measure); 11] = [
    ("drawCalls", "Draw calls", 500, Sum(draw_calls)),
    ("perFaceBrushes", "Per-face brushes", 100, Sum(|item| f32::from(draw_calls(item) > 1.0))),
    ("lights", "Lights", 24, Sum(|item| is(item, &[Kind::PointLight, Kind::SpotLight, Kind::Sun]))),
    ("meshes", "Meshes", 100, Sum(|item| is(item, &[Kind::StaticMesh, Kind::SkeletalMesh]))),
    ("particles", "Live particles", 20_000, Sum(particles)),
    ("particlePool", "Particle pool", 4096, Sum(particles)),
    ("carvedVolumes", "Boxes from one sub", MAX_PIECES as u64, Carving),
    ("collisionBoxes", "Collision-only boxes", 2048, Sum(|item| f32::from(item.get(line_key::FLAGS) & COLLISION_ONLY != 0))),
    ("players", "Players", 32, Most(|item| item.get(line_key::MAX_PLAYERS) as f32)),
    ("scriptInstances", "Script instances", 512, Sum(scripts)),
    (SERVER_GRID, "Server grid", SERVER_REACH as u64, Most(reach)),
];

/// The meter whose excess is reported line by line.
pub(crate) const SERVER_GRID: &str = "serverGrid";

/// One for each line that can run a def.
fn scripts(item: &Item) -> f32 {
    let named = is(
        item,
        &[Kind::Zone, Kind::PointLight, Kind::SpotLight, Kind::Sun],
    );
    is(item, &[Kind::Trigger, Kind::Npc, Kind::Pickup])
        + f32::from(named > 0.0 && item.is_written(line_key::NAME.name()))
}

/// How far from the origin the item goes, on X or Y. The sun's position is only a direction.
pub(crate) fn reach(item: &Item) -> f32 {
    let corner = item
        .bounds()
        .map(|bounds| bounds.min.abs().max(bounds.max.abs()))
        .or_else(|| item.location());
    corner
        .filter(|_| item.kind() != Some(Kind::Sun))
        .map_or(0.0, |it| it.truncate().abs().max_element())
}

pub(crate) fn draw_calls(item: &Item) -> f32 {
    if !item.kind().is_some_and(|kind| kind.schema().is_brush())
        || item.get(line_key::FLAGS) & COLLISION_ONLY != 0
    {
        return 0.0;
    }
    let is_per_face = item
        .scan
        .kwargs
        .iter()
        .any(|kwarg| match kwarg.field.field.key {
            _ if kwarg.face.is_some() => true,
            "material" => true,
            "glow" => item
                .get(line_key::GLOW)
                .is_some_and(|glow| glow != glam::Vec3::ZERO),
            "pan" => item
                .slot("pan")
                .is_some_and(|slot| item.numbers_of(slot).iter().any(|&speed| speed != 0.0)),
            key @ ("flags" | "panU" | "panV" | "cutoff") => item.is_on(key),
            key @ ("alpha" | "glowScale") => item.number(key) != 1.0,
            _ => false,
        });
    if is_per_face { 6.0 } else { 1.0 }
}

fn particles(item: &Item) -> f32 {
    if item.kind() == Some(Kind::ParticleEmitter) {
        (item.get(line_key::RATE) * item.get(line_key::LIFE)).max(0.0)
    } else {
        0.0
    }
}

impl World {
    /// What the meter reads, and the items that make it so.
    fn measure(&self, measure: Measure) -> (f64, Vec<ItemId>) {
        let mut costs: Vec<(f64, ItemId)> = match measure {
            Sum(cost) | Most(cost) => self
                .entries()
                .iter()
                .map(|it| (cost(&it.item).into(), it.id))
                .collect(),
            Carving if !self.entries().iter().any(|entry| entry.item.carves()) => Vec::new(),
            Carving => collision::carved(self)
                .1
                .iter()
                .map(|(&at, &gain)| (gain as f64, self.entries()[at].id))
                .collect(),
        };
        let is_sum = matches!(measure, Sum(_));
        let most = costs.iter().map(|it| it.0).fold(0.0, f64::max);
        costs.retain(|&(cost, _)| cost > 0.0 && (is_sum || cost == most));
        (
            if is_sum {
                costs.iter().map(|it| it.0).sum()
            } else {
                most
            },
            costs.iter().map(|it| it.1).collect(),
        )
    }

    pub fn meters(&self) -> &[Meter] {
        let meter = |(name, label, limit, measure)| Meter {
            name,
            label,
            value: self.measure(measure).0.round() as u64,
            limit,
        };
        self.meters.get_or_init(|| BUDGETS.map(meter).to_vec())
    }

    /// The items that count toward the meter called `name`.
    pub fn counted_by(&self, name: &str) -> Vec<ItemId> {
        BUDGETS
            .iter()
            .find(|budget| budget.0 == name)
            .map(|budget| self.measure(budget.3).1)
            .unwrap_or_default()
    }
}
