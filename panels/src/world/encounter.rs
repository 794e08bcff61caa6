//! What the NPCs in view cost to draw.

use std::collections::HashMap;

use ozforge_core::Files;
use ozforge_core::budget::Meter;
use ozforge_core::index::Namespace;
use ozforge_core::monster::{Body, Budgets, Lod, MonsterRig, Tier, export};
use ozforge_core::ozone::scenery::Scenery;
use ozforge_core::ozone::{Kind, line_key};
use ozforge_core::space::to_view;

use super::stage::Stage;
use crate::state::{Encounter, undecoded_model};

/// The meters allow this many standard monsters at their near budget.
const CROWD: u32 = 8;

#[derive(Clone, Copy, Default)]
struct Cost {
    triangles: usize,
    draw_calls: usize,
}

/// A sprite is one quad.
const SPRITE_COST: Cost = Cost {
    triangles: 2,
    draw_calls: 1,
};

#[derive(Clone, Copy)]
struct MonsterCost {
    /// Of the monster's file.
    revision: u64,
    lod: Lod,
    by_tier: [Cost; 3],
}

#[derive(Default)]
pub(super) struct Costs {
    /// The project's revision, and its count of decoded assets, when `monsters` was read.
    built: (u64, u64),
    /// By NPC type.
    monsters: HashMap<String, MonsterCost>,
}

fn monster_cost(rig: &MonsterRig, revision: u64) -> MonsterCost {
    let cost = |body: &Body| Cost {
        triangles: body.triangle_count(),
        draw_calls: body.meshes.len(),
    };
    MonsterCost {
        revision,
        lod: rig.monster().rig.lod,
        by_tier: Tier::ALL.map(|tier| cost(rig.lods().body(tier))),
    }
}

impl Costs {
    fn update(&mut self, files: &Files) {
        let old = std::mem::take(&mut self.monsters);
        for (_, definition) in files.index().all(Namespace::Monster) {
            let Some(document) = files.get(definition.file) else {
                continue;
            };
            let Some(monster) = document.monster().and_then(|file| file.monster()) else {
                continue;
            };
            let Some((name, _)) = export::pawn_of(files, monster) else {
                continue;
            };
            // The checks decode it, and then this runs again.
            if undecoded_model(files, definition.file).is_some() {
                continue;
            }

            let revision = document.revision();
            let cost = match old.get(name) {
                Some(&cost) if cost.revision == revision => cost,
                _ => monster_cost(&MonsterRig::new(monster.linked(files, document)), revision),
            };
            self.monsters.insert(name.to_owned(), cost);
        }
    }

    /// A monster counts at the tier that its distance gives, and any other NPC as its whole model.
    fn cost_of(&self, npc_type: &str, metres: f32, scenery: &Scenery) -> Cost {
        if let Some(monster) = self.monsters.get(npc_type) {
            return monster.by_tier[monster.lod.tier_at(metres, Tier::Near) as usize];
        }
        match scenery.npcs.get(npc_type).and_then(|it| it.model.as_ref()) {
            Some(model) => Cost {
                triangles: model.triangle_count(),
                draw_calls: model.meshes.len(),
            },
            None => SPRITE_COST,
        }
    }

    pub fn in_view(&mut self, files: &Files, scenery: &Scenery, stage: &Stage<'_>) -> Encounter {
        let now = (files.revision(), files.load_count());
        if self.built != now {
            self.built = now;
            self.update(files);
        }

        let is_in_view = |point| {
            stage
                .project(point)
                .is_some_and(|at| stage.view3d.response.rect.contains(at))
        };
        let mut npcs = Vec::new();
        let mut total = Cost::default();
        for marker in stage.scene.markers() {
            if marker.kind != Kind::Npc || !is_in_view(marker.position + glam::Vec3::Z) {
                continue;
            }
            let item = stage.scene.item(marker.id);
            let npc_type = item
                .and_then(|it| it.get(line_key::TYPE))
                .unwrap_or_default();
            let distance = to_view(marker.position).distance(stage.view3d.lens.eye);
            let metres = distance / files.settings().units_per_metre;

            let cost = self.cost_of(&npc_type, metres, scenery);
            total.triangles += cost.triangles;
            total.draw_calls += cost.draw_calls;
            npcs.push(marker.id);
        }

        let meter = |name, label, value: usize, each: u32| Meter {
            name,
            label,
            value: value as u64,
            limit: (each * CROWD).into(),
        };
        let meters = vec![
            meter(
                "encounterTriangles",
                "Encounter triangles",
                total.triangles,
                Budgets::default().near_triangles,
            ),
            meter(
                "encounterDrawCalls",
                "Encounter draw calls",
                total.draw_calls,
                Budgets::default().max_draw_calls,
            ),
        ];
        Encounter { npcs, meters }
    }
}
