//! What the NPCs in view cost to draw.

use std::collections::HashMap;

use ozforge_core::Files;
use ozforge_core::budget::Meter;
use ozforge_core::index::Namespace;
use ozforge_core::monster::{Budgets, Lod, MonsterRig, Tier, export};
use ozforge_core::ozone::scenery::Scenery;
use ozforge_core::ozone::{Kind, line_key};
use ozforge_core::space::to_view;
use ozforge_core::{ItemId, monster::Body};

use super::stage::Stage;

/// The meters allow this many standard monsters at their near budget.
const CROWD: u32 = 8;

/// The NPCs in view, and their meters.
#[derive(Clone, Default, PartialEq)]
pub struct Encounter {
    pub npcs: Vec<ItemId>,
    pub meters: Vec<Meter>,
}

/// Triangles and draw calls at each tier.
type Cost = (Lod, [[usize; 2]; 3]);

#[derive(Default)]
pub(super) struct Costs {
    /// The project's revision that `monsters` was read at.
    built: u64,
    /// By NPC type, with the revision of the monster's file.
    monsters: HashMap<String, (u64, Cost)>,
}

impl Costs {
    fn update(&mut self, files: &Files) {
        let old = std::mem::take(&mut self.monsters);
        for document in files
            .index()
            .all(Namespace::Monster)
            .filter_map(|(_, it)| files.get(it.file))
        {
            let Some(monster) = document.monster().and_then(|file| file.monster()) else {
                continue;
            };
            let Some((name, _)) = export::pawn_of(files, monster) else {
                continue;
            };
            let cost = old
                .get(name)
                .filter(|(revision, _)| *revision == document.revision())
                .map_or_else(
                    || {
                        let rig = MonsterRig::new(monster.linked(files, document));
                        let count = |body: &Body| [body.triangle_count(), body.meshes.len()];
                        (
                            monster.rig.lod,
                            Tier::ALL.map(|tier| count(rig.lods().body(tier))),
                        )
                    },
                    |&(_, cost)| cost,
                );
            self.monsters
                .insert(name.to_owned(), (document.revision(), cost));
        }
    }

    /// A monster counts at the tier that its distance gives, and any other NPC as its whole model.
    pub fn in_view(&mut self, files: &Files, scenery: &Scenery, stage: &Stage<'_>) -> Encounter {
        if std::mem::replace(&mut self.built, files.revision()) != files.revision() {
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
