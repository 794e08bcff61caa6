//! A monster's attacks, from the wind-up until they hit or can hit no more.

use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};

use super::{Bout, Fighter, Happening, Turn, secs};
use crate::format::monster::State;
use crate::format::monster::time::{MAX_SECS, micros};
use crate::monster::animate::VolumeShape;

/// One use of an attack. It hits at most once, however many projectiles it has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Throw {
    pub attack: usize,
    /// When its wind-up began.
    pub since: u64,
    /// Whether it has touched a player who was invulnerable.
    pub is_dodged: bool,
    pub(super) moveset: usize,
    pub(super) cycle: u64,
    pub(super) step: usize,
    /// How many of its swing's touches have been tested.
    pub(super) tested: usize,
    /// Where the monster stood and how it faced, when it let its projectiles go.
    released_at: Option<(Vec2, f32)>,
}

impl Throw {
    /// Whether it goes on without its monster.
    pub(super) fn has_left(&self) -> bool {
        self.released_at.is_some()
    }

    fn source(&self, fighter: &Fighter) -> (Vec2, f32) {
        self.released_at
            .unwrap_or((fighter.position, fighter.yaw_radians))
    }
}

impl Turn<'_> {
    /// A wind-up that has begun is a new throw, and an active phase starts its attack's cooldown.
    pub(super) fn begin_phases(&mut self) {
        let Some((mut playing, routine)) = self.fighter.routine(self.contender) else {
            return;
        };
        let phases = routine.sampler.phases();
        while let Some(phase) = phases.get(playing.begun)
            && playing.since + phase.start_micros <= self.now
        {
            playing.begun += 1;
            let Some((step, attack)) = phase.step.and_then(|it| Some((it, routine.attacks[it]?)))
            else {
                continue;
            };
            if phase.state == State::Windup {
                self.fighter.throws.push(Throw {
                    attack,
                    since: playing.since + phase.start_micros,
                    is_dodged: false,
                    moveset: playing.moveset,
                    cycle: playing.cycle,
                    step,
                    tested: 0,
                    released_at: None,
                });
            } else if phase.state == State::Attack {
                let recovered_at = playing.since + phases[playing.begun].end_micros;
                let cooldown = self.contender.definition().attacks[attack].cooldown;
                self.fighter.ready_at[attack] = recovered_at + micros(cooldown.min(MAX_SECS));
            }
        }
        self.fighter.playing = Some(playing);
    }

    pub(super) fn land_throws(&mut self) {
        let mut throws = std::mem::take(&mut self.fighter.throws);
        throws.retain_mut(|throw| self.follow(throw));
        self.fighter.throws = throws;
    }

    /// Tests the touches whose time has come. Returns whether the throw goes on.
    fn follow(&mut self, throw: &mut Throw) -> bool {
        let attack = &self.contender.definition().attacks[throw.attack];
        let touches = &self.contender.swings[throw.attack].touches;
        let elapsed = self.now - throw.since;

        while let Some(touch) = touches.get(throw.tested).filter(|it| it.micros <= elapsed) {
            throw.tested += 1;
            let (root, yaw_radians) = throw.source(self.fighter);
            if attack.projectile.is_some() {
                throw.released_at = Some((root, yaw_radians));
            }
            let place = Vec2::from_angle(yaw_radians).rotate(self.player.position - root);
            let height = self.player.height(self.rules, self.now);
            if self.player.health <= 0.0 || !touch.hits_player(self.rules.dummy, place, height) {
                continue;
            }
            if self.player.is_invulnerable(self.rules, self.now) {
                throw.is_dodged = true;
                continue;
            }
            self.player.health -= attack.damage;
            self.note(Happening::Hit(*throw));
            return false;
        }

        let is_over =
            throw.tested == touches.len() && elapsed >= micros(attack.startup + attack.active);
        if is_over && self.player.health > 0.0 {
            self.note(Happening::Missed(*throw));
        }
        !is_over
    }
}

impl Bout {
    /// Those that are in the air, in the arena's space.
    pub fn projectiles(&self) -> Vec<(Mat4, VolumeShape)> {
        let mut shapes = Vec::new();
        for (fighter, contender) in self.now.fighters.iter().zip(&*self.contenders) {
            for throw in fighter.throws.iter().filter(|it| it.has_left()) {
                let (root, yaw_radians) = throw.source(fighter);
                let ground: Vec3 = root.extend(0.0).xzy();
                let frame = Mat4::from_translation(ground) * Mat4::from_rotation_y(yaw_radians);
                let startup = contender.definition().attacks[throw.attack].startup;
                let flown_secs = (secs(self.now.micros - throw.since) - startup) as f32;
                for flight in &contender.swings[throw.attack].flights {
                    if flown_secs < flight.length_secs {
                        shapes.push((frame * flight.placement_at(flown_secs), flight.shape));
                    }
                }
            }
        }
        shapes
    }
}
