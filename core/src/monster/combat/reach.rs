//! How far and how wide an attack reaches, and whether that is what it declares.

use glam::Vec2;

use super::{Dummy, Swing};
use crate::base::number::{snap, widen};
use crate::format::monster::time::micros;
use crate::format::monster::{Attack, Monster};
use crate::format::settings::Settings;
use crate::monster::animate::MonsterRig;

/// The most poses that are tried when measuring reach.
const MAX_MEASURED: usize = 96;
/// So many places are tried between an advancing monster and where its contact would first touch.
const NEAR_STEPS: u8 = 40;
/// The rate at which a range or an arc is measured to be declared.
const FRAMES_PER_SECOND: u32 = 60;

impl Swing {
    /// The nearest and farthest ground distance from the root at which the dummy is touched.
    pub fn reach(&self, dummy: Dummy) -> Option<[f32; 2]> {
        let stride = self.touches.len().div_ceil(MAX_MEASURED).max(1);
        let measured = self
            .touches
            .iter()
            .step_by(stride)
            .chain(self.touches.last());
        let spans = measured.flat_map(|touch| touch.spans(dummy)).flatten();
        let [near, far] = spans.reduce(|[near, far], [other_near, other_far]| {
            [near.min(other_near), far.max(other_far)]
        })?;
        if self.touches.iter().all(|touch| touch.advanced <= 0.0) {
            return Some([near, far]);
        }

        // A nearer target stops the advance, and may be hit from there.
        let nearer = (0..NEAR_STEPS).map(|step| near * f32::from(step) / f32::from(NEAR_STEPS));
        let mut hit =
            nearer.filter(|&metres| self.first_contact(dummy, Vec2::Y * metres).is_some());
        Some([hit.next().unwrap_or(near), far])
    }
}

impl Monster {
    fn swing_of(&self, attack: usize) -> Swing {
        let rig = MonsterRig::new(self.clone().into());
        Swing::of(&rig, &self.definition.attacks[attack], FRAMES_PER_SECOND)
    }

    /// Gives an attack the arc in which it hits a dummy that stands well out in its range, if it does.
    pub fn declare_arc(&mut self, attack: usize, dummy: Dummy) {
        let swing = self.swing_of(attack);
        self.definition.attacks[attack].take_arc(&swing, dummy);
    }

    /// Gives an attack the range in which it hits a dummy that stands straight ahead, if there is any.
    pub fn declare_reach(&mut self, attack: usize, dummy: Dummy) {
        let swing = self.swing_of(attack);
        self.definition.attacks[attack].take_range(&swing, dummy);
    }
}

impl Attack {
    /// See [`Monster::declare_arc`].
    pub(crate) fn take_arc(&mut self, swing: &Swing, dummy: Dummy) {
        const STEP_DEGREES: u16 = 5;

        let [near, far] = self.range;
        let metres = (0.25 * near + 0.75 * far) as f32;
        let hits = |degrees: &u16| {
            let ground = Vec2::from_angle(f32::from(*degrees).to_radians()) * metres;
            swing.first_contact(dummy, ground).is_some()
        };
        let count = (0..360).step_by(STEP_DEGREES.into()).filter(hits).count();
        if count > 0 {
            self.arc_degrees = count as f64 * f64::from(STEP_DEGREES);
        }
    }

    /// See [`Monster::declare_reach`].
    pub(crate) fn take_range(&mut self, swing: &Swing, dummy: Dummy) {
        /// The measured reach is divided into this many steps, and the dummy is tried at each.
        const STEPS: u8 = 24;

        let Some([near, far]) = swing.reach(dummy) else {
            return;
        };

        let hits = |metres: &f32| swing.first_contact(dummy, Vec2::Y * *metres).is_some();
        let mut ahead = (0..=STEPS)
            .map(|step| near + (far - near) * f32::from(step) / f32::from(STEPS))
            .filter(hits);
        let range = [
            ahead.next().unwrap_or(near),
            ahead.next_back().unwrap_or(far),
        ];
        self.range = range.map(|metres| widen(snap(metres, 0.01)));
    }

    /// Over one whole use, cooldown included.
    pub fn damage_per_second(&self) -> f64 {
        self.damage / (self.startup + self.active + self.recovery + self.cooldown)
    }

    /// Why a measured reach does not cover the declared range, if it does not.
    pub fn shortfall(&self, reach: Option<[f32; 2]>) -> Option<String> {
        const TOLERANCE: f64 = 0.05;
        let [min, max] = self.range;
        match reach.map(|reach| reach.map(f64::from)) {
            None => Some("never touches a standing player".to_owned()),
            Some([_, far]) if far + TOLERANCE < max => {
                Some(format!("reaches {far:.2} m but declares {max} m"))
            }
            Some([near, _]) if near - TOLERANCE > min => Some(format!(
                "misses nearer than {near:.2} m but declares {min} m"
            )),
            _ => None,
        }
    }

    pub fn is_under_one_step(&self, settings: &Settings) -> bool {
        micros(self.active) < micros(1.0 / f64::from(settings.player.steps_per_second))
    }
}
