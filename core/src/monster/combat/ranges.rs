//! How far a moveset can start from, and how long an attack leaves its monster open.

use super::arena::SLOW_PACE;
use crate::format::monster::{Attack, Monster, MoveSet, State, Step};

impl Monster {
    /// The index of a moveset's first attack, and how many metres the steps before it can close.
    pub(crate) fn opening_of(&self, moveset: &MoveSet) -> Option<(usize, f64)> {
        let speed = self.definition.stats.move_speed;
        let mut approach = 0.0;
        for step in &moveset.steps {
            match step {
                Step::Intent {
                    state: State::Pursue,
                    duration,
                    ..
                } => approach += speed * duration,
                Step::Intent {
                    state: State::Investigate,
                    duration,
                    ..
                } => {
                    approach += speed * duration * f64::from(SLOW_PACE);
                }
                Step::Intent { .. } => {}
                Step::Attack { attack_id, .. } => {
                    let mut attacks = self.definition.attacks.iter();
                    return Some((attacks.position(|it| it.id == *attack_id)?, approach));
                }
            }
        }
        None
    }

    /// Ends a moveset's range where its first attack, by its declared range, stops being able to hit.
    pub(crate) fn fit_moveset_range(&mut self, index: usize) {
        if let Some((attack, approach)) = self.opening_of(&self.definition.movesets[index]) {
            let farthest = self.definition.attacks[attack].range[1] + approach;
            self.definition.movesets[index].range[1] = (farthest * 10.0).floor() / 10.0;
        }
    }

    /// The least and most recovery that the attack has in any step.
    pub fn punish_secs(&self, attack: &Attack) -> [f64; 2] {
        let steps = self
            .definition
            .movesets
            .iter()
            .flat_map(|moveset| &moveset.steps);
        let extras = steps.filter_map(|step| match step {
            Step::Attack {
                attack_id,
                recovery_extra,
                ..
            } if *attack_id == attack.id => Some(*recovery_extra),
            _ => None,
        });
        let least = extras.clone().reduce(f64::min).unwrap_or(0.0);
        let most = extras.reduce(f64::max).unwrap_or(0.0);
        [attack.recovery + least, attack.recovery + most]
    }
}

impl Attack {
    /// How a measured reach goes well past the declared range, if it does: by half a metre, and by a third.
    pub fn overreach(&self, reach: Option<[f32; 2]>) -> Option<String> {
        let far = f64::from(reach?[1]);
        let [_, declared] = self.range;
        let is_well_past = far > declared + 0.5 && far > declared * 4.0 / 3.0;
        is_well_past.then(|| format!("reaches {far:.2} m but declares only {declared} m"))
    }
}
