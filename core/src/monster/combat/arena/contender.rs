//! What a bout works out about a monster once, so that a step need not pose it.

use crate::format::monster::time::{MAX_SECS, micros};
use crate::format::monster::{Attack, Definition, State, Step};
use crate::monster::animate::{MonsterRig, Sampler};
use crate::monster::combat::{Swing, Touch};

/// For a monster with no stagger animation.
const STAGGER_SECS: f64 = 1.0;

pub(super) struct Contender {
    pub rig: MonsterRig,
    /// By moveset. `None` for one that cannot be sampled.
    pub routines: Vec<Option<Routine>>,
    /// By attack. They are the ones that the frame data and the escape map are made from.
    pub swings: Vec<Swing>,
    pub sight: f64,
    pub stagger_micros: u64,
}

pub(super) struct Routine {
    pub sampler: Sampler,
    /// The index of each step's attack.
    pub attacks: Vec<Option<usize>>,
}

impl Contender {
    pub fn new(rig: &MonsterRig, frames_per_second: u32) -> Self {
        let rig = rig.at_rest();
        let definition = &rig.monster().definition;
        let attack_of = |step: &Step| match step {
            Step::Attack { attack_id, .. } => {
                definition.attacks.iter().position(|it| it.id == *attack_id)
            }
            Step::Intent { .. } => None,
        };
        let routines = definition.movesets.iter().map(|moveset| {
            let first_of_its_id = definition.moveset(&moveset.id)?;
            Some(Routine {
                sampler: Sampler::new(definition, &moveset.id).ok()?,
                attacks: first_of_its_id.steps.iter().map(attack_of).collect(),
            })
        });
        let swings = definition.attacks.iter().map(|attack| {
            let mut swing = Swing::of(&rig, attack, frames_per_second);
            swing.touches.sort_by_key(|touch: &Touch| touch.micros);
            swing
        });
        let stagger = rig.animation_hook(State::Stagger, None);
        Self {
            routines: routines.collect(),
            swings: swings.collect(),
            sight: rig.monster().rig.sight().unwrap_or(f64::MAX),
            stagger_micros: micros(
                stagger.map_or(STAGGER_SECS, |it| f64::from(it.length_secs).min(MAX_SECS)),
            ),
            rig,
        }
    }

    pub fn definition(&self) -> &Definition {
        &self.rig.monster().definition
    }

    pub fn radius(&self) -> f32 {
        self.definition().locomotion.radius as f32
    }

    /// It closes in only as far as its attacks need.
    pub fn near_enough(&self) -> f32 {
        let mid_range = |attack: &Attack| attack.range[0].midpoint(attack.range[1]) as f32;
        let ranges = self.definition().attacks.iter().map(mid_range);
        ranges.reduce(f32::min).unwrap_or(0.0)
    }
}
