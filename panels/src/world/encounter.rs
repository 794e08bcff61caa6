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

/// Triangles and draw calls at each tier.
type Cost = (Lod, [[usize; 2]; 3]);

#[derive(Default)]
pub(super) struct Costs {
    /// The project's revision, and its count of decoded assets, when `monsters` was read.
    built: (u64, u64),
    /// By NPC type, with the revision of the monster's file.
    monsters: HashMap<String, (u64, Cost)>,
}

fn cost_of(rig: &MonsterRig) -> Cost {
    let count = |body: &Body| [body.triangle_count(), body.meshes.len()];
    (
        rig.monster().rig.lod,
        Tier::ALL.map(|tier| count(rig.lods().body(tier))),
    )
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

            let cost = match old.get(name) {
                Some(&(revision, cost)) if revision == document.revision() => cost,
                _ => cost_of(&MonsterRig::new(monster.linked(files, document))),
            };
            self.monsters
                .insert(name.to_owned(), (document.revision(), cost));
        }
    }

    /// A monster counts at the tier that its distance gives, and any other NPC as its whole model.
    pub fn in_view(&mut self, files: &Files, scenery: &Scenery, stage: &Stage<'_>) -> Encounter {
        let now = (files.revision(), files.load_count());
        if self.built != now {
            self.built = now;
            self.update(files);
        }
        let mut npcs = Vec::new();
        let mut total = [0; 2];
        let is_in_view = |at| {
            stage
                .project(at)
                .is_some_and(|at| stage.view3d.response.rect.contains(at))
        };
        for npc in stage
            .scene
            .markers()
            .filter(|it| it.kind == Kind::Npc && is_in_view(it.position + glam::Vec3::Z))
        {
            let name = stage
                .scene
                .item(npc.id)
                .and_then(|item| item.get(line_key::TYPE))
                .unwrap_or_default();
            let metres = to_view(npc.position).distance(stage.view3d.lens.eye)
                / files.settings().units_per_metre;
            let of_monster = self
                .monsters
                .get(&*name)
                .map(|(_, (lod, tiers))| tiers[lod.tier_at(metres, Tier::Near) as usize]);
            let of_model = || {
                scenery
                    .npcs
                    .get(&*name)?
                    .model
                    .as_ref()
                    .map(|model| [model.triangle_count(), model.meshes.len()])
            };
            // A sprite is one quad.
            let [triangles, calls] = of_monster.or_else(of_model).unwrap_or([2, 1]);
            total = [total[0] + triangles, total[1] + calls];
            npcs.push(npc.id);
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
                total[0],
                Budgets::default().near_triangles,
            ),
            meter(
                "encounterDrawCalls",
                "Encounter draw calls",
                total[1],
                Budgets::default().max_draw_calls,
            ),
        ];
        Encounter { npcs, meters }
    }
}
