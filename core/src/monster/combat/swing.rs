//! All the places that an attack's contact passes through, frame by frame.

use glam::{Vec2, Vec3};

use super::advance::until_stopped;
use super::{Dummy, Flight, Touch};
use crate::format::monster::time::{MAX_SECS, micros};
use crate::format::monster::{Attack, ContactShape};
use crate::monster::animate::MonsterRig;
use crate::monster::animate::reel::{frames_before, frames_to_micros};

/// A longer active window is followed this far.
const MAX_FRAMES: u64 = 600;
const MAX_STEPS_A_FRAME: u64 = 24;
/// All of an attack's projectiles together have about so many touches at most.
const MAX_FLIGHT_TOUCHES: f32 = 1500.0;
/// A projectile is tested at least this often along its way, in metres.
const FLIGHT_STEP: f32 = 0.2;
/// A sweep is filled in at steps of its own radius, but none shorter than this many metres.
const MIN_SWEEP_STEP: f32 = 0.02;

/// All the space that an attack's contact is tested in.
#[derive(Clone, Debug, Default)]
pub struct Swing {
    pub touches: Vec<Touch>,
    /// Of the monster's solid, which stops its advance at a target.
    pub radius: f32,
    /// Of its projectiles, without the advance that was made before their release.
    pub flights: Vec<Flight>,
}

impl Swing {
    /// One touch for each frame that starts in the active window; a sweep also fills the gaps.
    pub fn of(rig: &MonsterRig, attack: &Attack, frames_per_second: u32) -> Self {
        let radius = rig.monster().definition.locomotion.radius as f32;
        let start = micros(attack.startup.clamp(0.0, MAX_SECS));
        let end = start + micros(attack.active.clamp(0.0, MAX_SECS));
        if attack.projectile.is_some() {
            return Self::of_projectiles(rig, attack, start, frames_per_second);
        }
        let touch_at = |frame: u64, at: u64| {
            let contact = rig.contact_at(&attack.id, (at - start) as f64 / 1e6, at as f64 / 1e6)?;
            let advanced = attack.advance_at(at as f64 / 1e6) as f32;
            let touch = Touch {
                frame,
                micros: at,
                advanced,
                ..Touch::new(contact.placement, contact.shape).shifted(Vec3::Z * advanced)
            };
            touch.is_within_limits().then_some(touch)
        };

        // The number of each frame, and when it starts.
        let before = frames_before(start, frames_per_second);
        let mut frames: Vec<(u64, u64)> = (before..before + MAX_FRAMES)
            .map(|passed| (passed + 1, frames_to_micros(passed, frames_per_second)))
            .filter(|(_, at)| (start..end).contains(at))
            .collect();
        let mut touches = Vec::new();
        if attack.contact.shape != ContactShape::Sweep || start == end {
            for (frame, at) in frames {
                touches.extend(touch_at(frame, at));
            }
            return Self {
                touches,
                radius,
                flights: Vec::new(),
            };
        }

        // What is crossed after the last frame starts still counts, in that frame.
        let last_frame = frames.last().map_or(before + 2, |&(frame, _)| frame);
        frames.push((last_frame, end - 1));
        let (first_frame, _) = frames[0];
        touches.extend(touch_at(first_frame, start));

        let step_metres = (attack.contact.size[0] as f32).max(MIN_SWEEP_STEP);
        let mut from = start;
        for (frame, to) in frames {
            let (Some(last), Some(next)) = (touches.last(), touch_at(frame, to)) else {
                break;
            };
            let steps = (last.distance_to(&next) / step_metres).ceil() as u64;
            let steps = steps.clamp(1, MAX_STEPS_A_FRAME);
            for step in 1..=steps {
                touches.extend(touch_at(frame, from + (to - from) * step / steps));
            }
            from = to;
        }
        Self {
            touches,
            radius,
            flights: Vec::new(),
        }
    }

    /// A projectile is tested all along its way, as a sweep is.
    fn of_projectiles(
        rig: &MonsterRig,
        attack: &Attack,
        start: u64,
        frames_per_second: u32,
    ) -> Self {
        let start_secs = start as f64 / 1e6;
        let radius = rig.monster().definition.locomotion.radius as f32;
        let flights = Flight::released(rig, attack);
        let advanced = attack.advance_at(start_secs) as f32;

        let mut touches = Vec::new();
        for flight in &flights {
            let step_secs = flight
                .test_secs(FLIGHT_STEP)
                .min(1.0 / frames_per_second as f32);
            let most = MAX_FLIGHT_TOUCHES / flights.len() as f32;
            let steps = (flight.length_secs / step_secs).ceil().clamp(1.0, most) as u16;
            for step in 0..=steps {
                let secs = flight.length_secs * f32::from(step) / f32::from(steps);
                let at = start + micros(secs.into());
                touches.push(Touch {
                    frame: frames_before(at, frames_per_second) + 1,
                    micros: at,
                    advanced,
                    ..flight.touch_at(secs).shifted(Vec3::Z * advanced)
                });
            }
        }
        touches.sort_by_key(|touch| touch.micros);
        Self {
            touches,
            radius,
            flights,
        }
    }

    /// The first frame in which a dummy standing at `ground` is touched.
    pub fn first_contact(&self, dummy: Dummy, ground: Vec2) -> Option<u64> {
        let room = self.radius + dummy.size.x / 2.0;
        let hits = |touch: &&Touch| {
            let held_back = touch.advanced - until_stopped(touch.advanced, ground, room);
            touch.shifted(Vec3::NEG_Z * held_back).hits(dummy, ground)
        };
        self.touches.iter().find(hits).map(|touch| touch.frame)
    }
}
