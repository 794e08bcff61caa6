//! Turns the body into a borrowed blow that would pass beside its target.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::format::monster::{Key, Monster, State};
use crate::monster::animate::MonsterRig;
use crate::monster::combat::{Dummy, Swing};

const FRAMES_PER_SECOND: u32 = 60;
const MAX_TURN_DEGREES: i8 = 60;
const TURN_STEP_DEGREES: usize = 5;
/// In each direction, the dummy is tried at so many distances.
const DISTANCES: u8 = 8;

impl Monster {
    /// A body with wider shoulders than the lender's strikes beside a player who stands straight
    /// ahead. Then keys on `motion` turn it through the wind-up, and back in the recovery.
    pub fn turn_into_blow(&mut self, attack: usize, dummy: Dummy) {
        let Some(degrees) = self.bearing_of_blow(attack, dummy) else {
            return;
        };
        let id = self.definition.attacks[attack].id.clone();
        for state in [State::Windup, State::Attack] {
            self.own_animation(state, Some(&id)).1.keys.push(Key {
                rotation: Vec3::Y * -degrees,
                ..Key::new("motion", 1.0)
            });
        }
    }

    /// The degrees to the left in which the attack hits best, if it hits nobody ahead.
    fn bearing_of_blow(&self, attack: usize, dummy: Dummy) -> Option<f32> {
        self.joint_index("motion")?;
        let rig = MonsterRig::new(Arc::new(self.clone()));
        let swing = Swing::of(&rig, &self.definition.attacks[attack], FRAMES_PER_SECOND);
        let [near, far] = swing.reach(dummy)?;
        let hit_count = |degrees: i8| {
            let (x, z) = f32::from(degrees).to_radians().sin_cos();
            let share = |step: u8| (f32::from(step) + 0.5) / f32::from(DISTANCES);
            let places =
                (0..DISTANCES).map(|it| Vec2::new(x, z) * (near + (far - near) * share(it)));
            places
                .filter(|&it| swing.first_contact(dummy, it).is_some())
                .count()
        };
        if hit_count(0) > 0 {
            return None;
        }

        let bearings = (-MAX_TURN_DEGREES..=MAX_TURN_DEGREES).step_by(TURN_STEP_DEGREES);
        let tried = bearings.map(|degrees| (hit_count(degrees), degrees));
        let (count, degrees) = tried.max_by_key(|&(count, degrees)| (count, -degrees.abs()))?;
        (count > 0).then_some(degrees.into())
    }
}
