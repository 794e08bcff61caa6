//! The ground that a monster gains in an attack, and keeps.

use glam::Vec2;

use crate::format::monster::{Attack, Definition, State};
use crate::monster::animate::Sampler;

/// How much of `advance` a solid can make before it meets a target, which stands at `toward` as seen from
/// the root. `room` is how near their centres can get.
pub(crate) fn until_stopped(advance: f32, toward: Vec2, room: f32) -> f32 {
    if toward.x.abs() >= room || toward.y <= 0.0 {
        return advance;
    }
    let free = toward.y - (room.powi(2) - toward.x.powi(2)).sqrt();
    advance.min(free.max(0.0))
}

impl Sampler {
    /// The metres that its attacks have taken the root along its facing by then, if nothing stopped it.
    pub fn advance_at(&self, definition: &Definition, elapsed_secs: f64) -> f64 {
        self.advance_with(|id| definition.attack(id), elapsed_secs)
    }

    /// The same, for a caller that has a quicker way to find an attack by its id.
    pub(crate) fn advance_with<'a>(
        &self,
        attack_of: impl Fn(&str) -> Option<&'a Attack>,
        elapsed_secs: f64,
    ) -> f64 {
        let in_one_pass = |secs: f64| -> f64 {
            let wind_ups = self.phases().iter().filter(|it| it.state == State::Windup);
            let advances = wind_ups.filter_map(|phase| {
                let attack = attack_of(phase.attack_id.as_deref()?)?;
                let since = secs - phase.start_secs();
                (since >= 0.0).then(|| attack.advance_at(since))
            });
            advances.sum()
        };

        let length = self.length_secs();
        let cycles = self.sample(elapsed_secs).map_or(0.0, |it| it.cycle as f64);
        cycles * in_one_pass(length) + in_one_pass((elapsed_secs - cycles * length).max(0.0))
    }
}
