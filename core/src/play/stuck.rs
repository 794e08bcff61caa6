//! Telling a player who can no longer move why that is.

use glam::Vec3;

use super::Play;
use super::walk::Level;
use crate::base::number::{shortest, spelled, tidy};
use crate::project::Files;

/// How often a play looks whether the player is stuck.
const LOOK_EVERY_SECS: f32 = 1.0;

/// Why a player whose eye is put at `eye` in `world` cannot move, as the end of a sentence.
pub(crate) fn why_frozen(level: &Level, eye: Vec3, world: &str) -> String {
    let place = format!("{} in `{world}`", spelled(eye));
    let Some(floor) = level.floor_too_high_for(eye) else {
        return format!("inside a solid, at {place}, and by the engine's source cannot move");
    };
    let lowest = shortest(tidy(floor + level.player.eye - level.player.step));
    let floor = shortest(tidy(floor));
    format!(
        "too low, at {place}, and by the engine's source cannot move: \
         the floor is at {floor}, so the eye must be at {lowest} or more"
    )
}

impl Play {
    pub(super) fn frozen_arrival(&self, files: &Files) -> Option<String> {
        let level = self.level();
        let body = &self.visit.entered_as;
        if !level.freezes(body, false) {
            return None;
        }
        let why = why_frozen(level, body.eye(level.player), self.world_name(files));
        Some(format!("the player arrives {why}"))
    }

    pub(super) fn end_if_frozen_on_arrival(&mut self, files: &Files) {
        let Some(reason) = self.frozen_arrival(files) else {
            return;
        };
        if self.level().freezes(&self.body, true) {
            self.end(reason);
        } else {
            self.note("stuck", &reason, true);
            let advice = "Stuck in the floor. Only crouching at once frees the player.";
            self.messages.push((self.steps, advice.to_owned()));
        }
    }

    pub(super) fn end_if_stuck(&mut self, files: &Files) {
        let level = self.level();
        let is_due = self.steps.is_multiple_of(level.steps_in(LOOK_EVERY_SECS));
        if is_due && level.freezes(&self.body, false) && level.freezes(&self.body, true) {
            self.end(format!(
                "the player is stuck against a solid, at {} in `{}`; \
                 by the engine's source nothing pushes a body out of one",
                spelled(self.body.feet),
                self.world_name(files)
            ));
        }
    }
}
