//! Sampling and scrubbing.

use std::hint::black_box;
use std::sync::Arc;

use glam::Vec3;
use ozforge_core::Project;
use ozforge_core::monster::{Clip, Monster, MonsterRig, Reel, Sampler, Tier};
use ozforge_viewport::monster::Bodies;

use crate::measure::{Table, allocations, secs};

const SAMPLES: u32 = 200_000;

fn warden() -> Arc<Monster> {
    let project = Project::in_memory([(
        "warden.monster.ron",
        include_str!("../../../GameData/Monsters/warden.monster.ron"),
    )])
    .unwrap();
    project
        .files()
        .iter()
        .next()
        .unwrap()
        .1
        .monster()
        .unwrap()
        .current()
        .unwrap()
        .clone()
}

pub fn run(table: &mut Table) {
    let monster = warden();
    let [short, long] = [10, 1000].map(|steps| {
        let mut definition = monster.definition.clone();
        definition.movesets[0].steps = definition.movesets[0]
            .steps
            .iter()
            .cycle()
            .take(steps)
            .cloned()
            .collect();
        Sampler::new(&definition, &definition.movesets[0].id).unwrap()
    });
    // Scattered times, so that neither search is helped by the one before.
    let sample = |sampler: &Sampler| {
        for index in 0..SAMPLES {
            _ = black_box(
                sampler
                    .sample((f64::from(index) * 0.618_034).fract() * 2.0 * sampler.length_secs()),
            );
        }
    };
    table.at_most(
        "Allocations in 200,000 samples",
        allocations(|| sample(&long)) as f64,
        0.0,
    );
    table.at_most(
        "Sampling 1,000 steps over sampling 10",
        secs(|| sample(&long)) / secs(|| sample(&short)),
        3.0,
    );

    let mut rig = MonsterRig::new(monster.clone());
    let mut bodies = Bodies::default();
    let reel = Reel::new(&monster, Clip::MoveSet(0)).unwrap();
    let first = bodies.batches(&rig, Tier::Near, Vec3::ZERO);
    let rebuilt = (0..1000).filter(|step| {
        reel.pose(&mut rig, step * reel.length_micros() / 1000);
        bodies
            .batches(&rig, Tier::Near, Vec3::ZERO)
            .iter()
            .zip(&first)
            .any(|(now, then)| now.geometry != then.geometry)
    });
    table.at_most(
        "Meshes rebuilt in 1,000 scrub steps",
        rebuilt.count() as f64,
        0.0,
    );
}
