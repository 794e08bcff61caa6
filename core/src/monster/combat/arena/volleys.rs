//! Projectiles in the air. They outlast their attack, and one volley lands at most once.

use glam::{Mat4, Vec3Swizzles};

use super::{Arena, Blow};
use crate::monster::animate::VolumeShape;
use crate::monster::combat::{Dummy, Flight};

/// A projectile is tested at least this often along its way, in metres, and at most so many times in a step.
const TEST_METRES: f32 = 0.2;
const MAX_TESTS: f32 = 64.0;

#[derive(Clone)]
pub(super) struct Volley {
    pub flights: Vec<Flight>,
    /// The monster's frame at the release.
    pub frame: Mat4,
    pub since: u64,
    /// What it will be if it lands.
    pub blow: Blow,
}

impl Volley {
    fn secs_at(&self, micros: u64) -> f32 {
        micros.saturating_sub(self.since) as f32 / 1e6
    }

    fn hits(&self, arena: &Arena, dummy: Dummy, before: u64) -> bool {
        let ground = self
            .frame
            .inverse()
            .transform_point3(arena.dummy_at.extend(0.0).xzy())
            .xz();
        let from = self.secs_at(before);
        self.flights
            .iter()
            .filter(|it| from <= it.length_secs)
            .any(|flight| {
                let to = self.secs_at(arena.micros).min(flight.length_secs);
                let tests = ((to - from) / flight.test_secs(TEST_METRES))
                    .ceil()
                    .clamp(1.0, MAX_TESTS);
                let mut times =
                    (0..=tests as u8).map(|test| from + (to - from) * f32::from(test) / tests);
                times.any(|secs| flight.touch_at(secs).hits(dummy, ground))
            })
    }
}

impl Arena {
    pub(super) fn fly_volleys(&mut self, dummy: Dummy, before: u64) {
        for volley in std::mem::take(&mut self.volleys) {
            let secs = volley.secs_at(self.micros);
            let blow = Blow {
                micros: self.micros,
                ..volley.blow.clone()
            };
            if self.dummy_health > 0.0 && volley.hits(self, dummy, before) {
                self.dummy_health -= blow.damage;
                self.blows.push(blow);
            } else if volley.flights.iter().all(|it| secs >= it.length_secs) {
                self.misses.push(Blow {
                    damage: 0.0,
                    ..blow
                });
            } else {
                self.volleys.push(volley);
            }
        }
    }

    /// Those that are in the air, in the arena's space.
    pub fn projectiles(&self) -> impl Iterator<Item = (Mat4, VolumeShape)> {
        self.volleys.iter().flat_map(|volley| {
            let secs = volley.secs_at(self.micros);
            let flying = volley
                .flights
                .iter()
                .filter(move |it| secs < it.length_secs);
            flying.map(move |it| (volley.frame * it.placement_at(secs), it.shape))
        })
    }
}
