//! The blows that the monster and the dummy land on each other.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::volleys::Volley;
use super::{Arena, Blow, Playing};
use crate::base::number::widen;
use crate::format::monster::time::micros;
use crate::format::monster::{Attack, ContactShape, State};
use crate::format::settings::Settings;
use crate::monster::animate::{Phase, Sampler, Volume};
use crate::monster::combat::{Dummy, Flight, Touch};

/// How far the dummy's own blow reaches, from its centre.
const DUMMY_REACH: f32 = 1.8;
/// A sweep is tested this many times in a step.
const SWEEP_TESTS: u64 = 8;

impl Arena {
    /// Tests the active windows that the time since `before` has crossed, and starts their cooldowns.
    pub(super) fn land_contacts(&mut self, dummy: Dummy, before: u64) {
        let Some(Playing {
            sampler,
            since,
            cycle,
        }) = self.playing.clone()
        else {
            return;
        };
        let from = before.saturating_sub(since);
        let to = self.micros - since;
        let monster = self.rig.monster().clone();

        for [active, recovery] in sampler.phases().array_windows() {
            let is_crossed = active.start_micros <= to && active.end_micros > from;
            if active.state != State::Attack || !is_crossed {
                continue;
            }
            let attack_id = active.attack_id.as_deref();
            let Some(attack) = attack_id.and_then(|id| monster.definition.attack(id)) else {
                continue;
            };
            let ready_at = since + recovery.end_micros + micros(attack.cooldown);
            self.ready_at.insert(attack.id.clone(), ready_at);

            let action = format!("{}:{cycle}:{}", sampler.id(), active.step.unwrap_or(0));
            if attack.projectile.is_some() {
                self.release(attack, action, &sampler, active, since);
                continue;
            }

            let times = times_to_test(attack, active, from, to);
            let is_hit = self.dummy_health > 0.0 && self.hits_at_any(&times, &sampler, dummy);
            if is_hit && !self.landed.contains(&action) {
                self.landed.insert(action.clone());
                self.dummy_health -= attack.damage;
                self.blows.push(Blow {
                    micros: self.micros,
                    action: Some((attack.id.clone(), action)),
                    damage: attack.damage,
                });
            } else if active.end_micros <= to && !self.landed.contains(&action) {
                self.misses.push(Blow {
                    micros: self.micros,
                    action: Some((attack.id.clone(), action)),
                    damage: 0.0,
                });
            }
        }
    }

    /// Lets an action's projectiles go, unless it has already. The moveset began at `since`.
    fn release(
        &mut self,
        attack: &Attack,
        action: String,
        sampler: &Sampler,
        active: &Phase,
        since: u64,
    ) {
        if !self.landed.insert(action.clone()) {
            return;
        }
        if let Ok((state, elapsed_secs, context)) = sampler.pose_at(active.start_secs()) {
            self.rig.set_state(state, elapsed_secs, &context);
        }
        self.volleys.push(Volley {
            flights: Flight::all(&self.rig, attack),
            frame: self.frame(),
            since: since + active.start_micros,
            blow: Blow {
                micros: self.micros,
                action: Some((attack.id.clone(), action)),
                damage: attack.damage,
            },
        });
    }

    /// Poses the rig at each of the moveset's `times` until an attack touches the dummy.
    fn hits_at_any(&mut self, times: &[u64], sampler: &Sampler, dummy: Dummy) -> bool {
        for &at in times {
            if let Ok((state, elapsed_secs, context)) = sampler.pose_at(at as f64 / 1e6) {
                self.rig.set_state(state, elapsed_secs, &context);
            }
            let enabled = self.rig.attack_volumes().filter(|volume| volume.enabled);
            if self.touches(enabled, dummy) {
                return true;
            }
        }
        false
    }

    /// Whether any of the volumes, as they are posed, touches a box where the dummy stands.
    fn touches<'a>(&self, volumes: impl Iterator<Item = &'a Volume>, dummy: Dummy) -> bool {
        let ground = self.dummy_nearby();
        let mut shapes = volumes.flat_map(|volume| self.rig.placed(volume));
        shapes.any(|(placement, shape)| {
            placement.is_finite() && Touch::new(placement, shape).hits(dummy, ground)
        })
    }

    pub(super) fn take_blow(&mut self, settings: &Settings) {
        self.dummy_ready_at = self.micros + micros(widen(settings.dummy.strike_time));
        let reach = Dummy {
            size: Vec3::new(2.0, 3.0, 2.0) * DUMMY_REACH,
        };
        if !self.touches(self.rig.hurt_volumes(), reach) {
            return;
        }

        let damage = widen(settings.dummy.damage);
        self.health -= damage;
        self.strain += widen(settings.dummy.posture_damage);
        self.blows.push(Blow {
            micros: self.micros,
            action: None,
            damage,
        });
    }

    /// Where the dummy stands in the monster's space.
    pub(super) fn dummy_nearby(&self) -> Vec2 {
        self.frame()
            .inverse()
            .transform_point3(self.dummy_at.extend(0.0).xzy())
            .xz()
    }
}

/// A sweep is tested all through the part of its window that a step covers. Any other contact is
/// tested only at the step's end, so a short window can be missed.
fn times_to_test(attack: &Attack, active: &Phase, from: u64, to: u64) -> Vec<u64> {
    let first = from.max(active.start_micros);
    let last = to.min(active.end_micros - 1);
    if attack.contact.shape == ContactShape::Sweep {
        (0..=SWEEP_TESTS)
            .map(|test| first + (last - first) * test / SWEEP_TESTS)
            .collect()
    } else if last == to {
        vec![to]
    } else {
        Vec::new()
    }
}
