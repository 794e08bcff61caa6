//! How long a route takes, and what a player meets along it.

use std::collections::HashSet;

use bstr::ByteSlice;
use glam::Vec3;

use super::trial::Trial;
use super::walk::Walk;
use crate::base::ItemId;
use crate::base::space::Bounds;
use crate::format::ozls::{Opcode, def_key};
use crate::format::ozone::Kind;
use crate::play::effects::word_in;
use crate::play::{Mood, Play, script};
use crate::project::Files;

/// A pickup within this box round the player is on the route.
const PICKUP_RANGE: Vec3 = Vec3::new(16.0, 16.0, 8.0);
/// A body that moves farther than this in one step has been teleported.
const MAX_STRIDE: f32 = 3.0;
const STEPS_BETWEEN_LOOKS: u64 = 4;

#[derive(Clone, Debug, Default)]
pub struct Pacing {
    /// At a walk, with no time for fights.
    pub secs: f32,
    /// In order.
    pub beats: Vec<Beat>,
}

/// What is met at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Beat {
    pub secs: f32,
    /// The NPCs that notice the player for the first time.
    pub enemies: u32,
    /// One strike of each of those, and what scripts deal.
    pub damage: f32,
    /// From scripts, and in the pickups that come into range.
    pub health: f32,
}

impl Beat {
    /// A loss of health is damage.
    fn add_health(&mut self, change: f32) {
        self.health += change.max(0.0);
        self.damage -= change.min(0.0);
    }
}

impl Pacing {
    /// The sums of all the beats, at the end of the route.
    pub fn total(&self) -> Beat {
        let mut total = Beat {
            secs: self.secs,
            ..Beat::default()
        };
        for beat in &self.beats {
            total.enemies += beat.enemies;
            total.damage += beat.damage;
            total.health += beat.health;
        }
        total
    }

    pub(super) fn along(trial: &Trial<'_>, walk: &Walk) -> Self {
        let mut pacing = Self::default();
        let mut met = HashSet::new();
        let mut play = trial.play.clone();
        let mut guide = walk.guide();
        let player = play.level().player;
        let step_secs = 1.0 / player.steps_per_second;

        let mut feet = play.body.feet;
        while guide.step(&mut play, trial.files) && !play.has_travelled() {
            // The search sprints. Climbing and waiting take as long either way.
            let stride = feet.truncate().distance(play.body.feet.truncate());
            let is_walking = stride > 0.0 && stride < MAX_STRIDE;
            pacing.secs += if is_walking {
                stride / player.walk
            } else {
                step_secs
            };
            feet = play.body.feet;

            let quiet = Beat {
                secs: pacing.secs,
                ..Beat::default()
            };
            let mut beat = quiet;
            add_scripts(&mut beat, &mut play);
            if play.steps.is_multiple_of(STEPS_BETWEEN_LOOKS) {
                add_what_is_near(&mut beat, trial.files, &play, &mut met);
            }
            if beat != quiet {
                pacing.beats.push(beat);
            }
        }
        pacing
    }
}

/// Takes the log's lines, but for those of pickups, which count once they are near.
fn add_scripts(beat: &mut Beat, play: &mut Play) {
    for logged in play.log.drain(..) {
        if !logged.topic.ends_with("collect") {
            for line in &logged.lines {
                beat.add_health(health_change(&line.text));
            }
        }
    }
}

fn add_what_is_near(beat: &mut Beat, files: &Files, play: &Play, met: &mut HashSet<ItemId>) {
    let feet = play.body.feet;
    for npc in &play.visit.npcs {
        if (npc.notices(feet) || npc.mood == Mood::Defeated) && met.insert(npc.id) {
            beat.enemies += 1;
            beat.damage += npc.damage();
        }
    }

    let range = Bounds::centred(feet, PICKUP_RANGE);
    for pickup in play.visit.things.touching(range, Kind::Pickup) {
        if met.insert(pickup.id) {
            beat.health += health_in(files, play, &pickup.name).unwrap_or(0.0);
        }
    }
}

/// The most that one of its actions gives. A vial's amount is in the engine, so its def's `value` stands in.
fn health_in(files: &Files, play: &Play, pickup: &str) -> Option<f32> {
    let document = files.get(play.def_in_scope(files, pickup)?)?;
    let def = document.def()?;
    let category = def.get(def_key::PICKUP_CATEGORY).unwrap_or_default();
    let mut most = 0.0_f32;
    if category.trim_matches('"') == "health_vial" {
        most = def.get(def_key::VALUE).unwrap_or(0.0);
    }

    let text = document.bytes();
    for action in def.actions() {
        let statements = action.statements(text);
        most = most.max(
            statements
                .map(|it| health_change(&text[it].to_str_lossy()))
                .sum(),
        );
    }
    Some(most)
}

fn health_change(statement: &str) -> f32 {
    let (head, rest) = script::split(statement);
    let number = |index| script::number(word_in(rest, index));
    match (
        Opcode::named(head.as_bytes()),
        word_in(rest, 0),
        word_in(rest, 1),
    ) {
        (Some(Opcode::Heal), ..) => number(0),
        (Some(Opcode::Damage), ..) => -number(0),
        (Some(Opcode::PlayerStat), "health", "+=") => number(2),
        (Some(Opcode::PlayerStat), "health", "-=") => -number(2),
        _ => 0.0,
    }
}
