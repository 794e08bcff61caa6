//! Slides an attack's active window against its animation, which stays where it is in time.

use crate::base::number::snap;
use crate::format::monster::time::micros;
use crate::format::monster::{Attack, Monster, State};

/// When the wind-up starts, and when each phase ends.
#[derive(Clone, Copy)]
struct Boundaries([f32; 4]);

impl Boundaries {
    fn of(attack: &Attack) -> Self {
        let active_end = attack.startup + attack.active;
        Self(
            [
                0.0,
                attack.startup,
                active_end,
                active_end + attack.recovery,
            ]
            .map(|it| it as f32),
        )
    }

    fn length(self, phase: usize) -> f32 {
        self.0[phase + 1] - self.0[phase]
    }

    fn secs_at(self, phase: usize, share: f32) -> f32 {
        self.0[phase] + share * self.length(phase)
    }

    /// The reverse. A boundary is the end of the phase before it, and a phase of no length holds nothing.
    fn place_of(self, secs: f32) -> (usize, f32) {
        let lasting = || (0..3).filter(|&phase| self.length(phase) > 0.0);
        let phase = lasting().find(|&phase| secs <= self.0[phase + 1]);
        let phase = phase.or(lasting().next_back()).unwrap_or(1);
        let share = (secs - self.0[phase]) / self.length(phase).max(1e-6);
        (phase, share.clamp(0.0, 1.0))
    }
}

impl Monster {
    /// The clip whose ranges an attack's three phases play, one after the other, and where they start and end.
    pub fn clip_of_attack(&self, attack: &str) -> Option<(&str, super::Marks)> {
        let [wind_up, active, recovery] = State::ATTACK_PHASES.map(|state| {
            let animation = &self.rig.animations[self.animation_for(state, Some(attack))?];
            animation.clip.as_deref().zip(animation.range)
        });
        let (clip, [start, end]) = active?;
        let (first_clip, [from, _]) = wind_up?;
        let (last_clip, [_, to]) = recovery?;
        (first_clip == clip && last_clip == clip).then_some((clip, [from, start, end, to]))
    }

    /// The startup gains what the recovery loses, as far as either can.
    pub fn slide_window(&mut self, index: usize, by_micros: i64) {
        let attack = &mut self.definition.attacks[index];
        let startup = micros(attack.startup) as i64;
        let recovery = micros(attack.recovery) as i64;
        let by_micros = by_micros.clamp(-startup, recovery);
        if by_micros == 0 {
            return;
        }
        let old = Boundaries::of(attack);
        attack.startup = (startup + by_micros) as f64 / 1e6;
        attack.recovery = (recovery - by_micros) as f64 / 1e6;
        let new = Boundaries::of(attack);

        let id = attack.id.clone();
        if !self.has_own_animations(&id) {
            self.copy_animations(None, &id);
        }
        self.recut_clip(&id, old, new);
        self.rephase_keys(&id, old, new);
    }

    fn recut_clip(&mut self, attack: &str, old: Boundaries, new: Boundaries) {
        let Some((_, mut marks)) = self.clip_of_attack(attack) else {
            return;
        };
        let in_clip = Boundaries(marks);
        for edge in [1, 2] {
            let (phase, share) = old.place_of(new.0[edge]);
            marks[edge] = snap(in_clip.secs_at(phase, share), 0.001);
        }
        for (phase, state) in State::ATTACK_PHASES.into_iter().enumerate() {
            let range = [marks[phase].min(marks[phase + 1]), marks[phase + 1]];
            self.own_animation(state, Some(attack)).1.range = Some(range);
        }
    }

    fn rephase_keys(&mut self, attack: &str, old: Boundaries, new: Boundaries) {
        let mut keys = Vec::new();
        for animation in &mut self.rig.animations {
            if let Some(phase) = animation.state.attack_phase()
                && animation.attack.as_deref() == Some(attack)
            {
                keys.extend(animation.keys.drain(..).map(|key| (phase, key)));
            }
        }

        for (old_phase, mut key) in keys {
            let (phase, share) = new.place_of(old.secs_at(old_phase, key.time));
            key.time = snap(share, 0.0001);
            let stretch = old.length(old_phase) / new.length(phase).max(1e-6);
            for handles in key.handles.values_mut() {
                handles.before.x = snap(handles.before.x * stretch, 0.0001);
                handles.after.x = snap(handles.after.x * stretch, 0.0001);
            }
            let (_, animation) = self.own_animation(State::ATTACK_PHASES[phase], Some(attack));
            animation.keys.push(key);
        }
    }
}
