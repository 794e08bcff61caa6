//! What a world costs the game, against the limits of its `worldcheck` tool.

use super::flags::COLLISION_ONLY;
use super::{Item, Kind, World};
use crate::ItemId;
use crate::budget::Meter;

struct Budget {
    name: &'static str,
    label: &'static str,
    limit: u64,
    cost: fn(&Item) -> f32,
}

const BUDGETS: [Budget; 6] = [
    Budget { name: "drawCalls", label: "Draw calls", limit: 500, cost: draw_calls },
    Budget {
        name: "perFaceBrushes",
        label: "Per-face brushes",
        limit: 100,
        cost: |item| f32::from(draw_calls(item) > 1.0),
    },
    Budget {
        name: "lights",
        label: "Lights",
        limit: 24,
        cost: |item| f32::from(matches!(item.kind(), Some(Kind::PointLight | Kind::SpotLight | Kind::Sun))),
    },
    Budget {
        name: "meshes",
        label: "Meshes",
        limit: 100,
        cost: |item| f32::from(matches!(item.kind(), Some(Kind::StaticMesh | Kind::SkeletalMesh))),
    },
    Budget { name: "particles", label: "Live particles", limit: 20_000, cost: particles },
    Budget { name: "particlePool", label: "Particle pool", limit: 4096, cost: particles },
];

pub(super) fn draw_calls(item: &Item) -> f32 {
    if !item.kind().is_some_and(|kind| kind.schema().is_brush())
        || item.integer("flags") & COLLISION_ONLY != 0
    {
        return 0.0;
    }
    let is_per_face = item.scan.kwargs.iter().any(|kwarg| match kwarg.field.field.key {
        _ if kwarg.face.is_some() => true,
        "material" => true,
        "glow" => item.vector("glow").is_some_and(|glow| glow != glam::Vec3::ZERO),
        "pan" => item.slot("pan").is_some_and(|slot| item.numbers_of(slot).iter().any(|&speed| speed != 0.0)),
        key @ ("flags" | "panU" | "panV" | "cutoff") => item.is_on(key),
        key @ ("alpha" | "glowScale") => item.number(key) != 1.0,
        _ => false,
    });
    if is_per_face { 6.0 } else { 1.0 }
}

fn particles(item: &Item) -> f32 {
    if item.kind() == Some(Kind::ParticleEmitter) {
        (item.number("rate") * item.number("life")).max(0.0)
    } else {
        0.0
    }
}

impl World {
    pub fn meters(&self) -> Vec<Meter> {
        let meter = |&Budget { name, label, limit, cost }: &Budget| {
            let total: f64 = self.entries().iter().map(|entry| f64::from(cost(&entry.item))).sum();
            Meter { name, label, value: total.round() as u64, limit }
        };
        BUDGETS.iter().map(meter).collect()
    }

    /// The items that count toward the meter called `name`.
    pub fn counted_by(&self, name: &str) -> Vec<ItemId> {
        let budget = BUDGETS.iter().find(|budget| budget.name == name);
        let counted =
            self.entries().iter().filter(|entry| budget.is_some_and(|it| (it.cost)(&entry.item) > 0.0));
        counted.map(|entry| entry.id).collect()
    }
}
