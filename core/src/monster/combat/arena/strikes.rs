//! The player's blows and shots.

use glam::{Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::{Bout, Challenger, Event, Happening, Rules, Weapon, secs};
use crate::format::monster::time::micros;
use crate::monster::combat::Touch;

/// Blows come from this share of the player's height.
const CHEST: f32 = 0.65;

#[derive(Clone, Debug, Default)]
pub(super) struct Hand {
    /// When the latest strike began, and whether it has been delivered.
    latest: Option<(u64, bool)>,
    ready_at: u64,
    /// From this magazine.
    fired: u32,
    /// When all the stamina is back.
    rested_at: u64,
    shots: SmallVec<[Shot; 4]>,
}

/// A strike on its way.
#[derive(Clone, Copy, Debug)]
struct Shot {
    target: usize,
    arrives_at: u64,
    /// How many of its projectiles fly true.
    hits: u32,
}

impl Hand {
    pub fn is_committed(&self, weapon: &Weapon, now: u64) -> bool {
        let is_striking = |(since, _)| now < since + micros(weapon.interval_secs);
        weapon.holds_still && self.latest.is_some_and(is_striking)
    }

    /// Begins a strike, if the weapon is ready and there is stamina for it.
    pub fn strike(&mut self, weapon: &Weapon, now: u64) {
        let rested_at = self.rested_at.max(now) + micros(weapon.rest_secs);
        if now < self.ready_at || secs(rested_at - now) > Weapon::FULL_REST_SECS {
            return;
        }
        self.rested_at = rested_at;
        self.latest = Some((now, false));
        self.ready_at = now + micros(weapon.interval_secs);

        self.fired += 1;
        if self.fired == weapon.magazine {
            self.fired = 0;
            self.ready_at += micros(weapon.reload_secs);
        }
    }

    /// Drops the damage that is on its way, which a rehearsal does not count on.
    pub fn put_away(&mut self) {
        self.shots.clear();
        self.latest = self.latest.map(|(since, _)| (since, true));
    }

    /// Whether the strike's own startup has ended in this step.
    fn delivers(&mut self, weapon: &Weapon, now: u64) -> bool {
        match &mut self.latest {
            Some((since, is_delivered))
                if !*is_delivered && now >= *since + micros(weapon.startup_secs) =>
            {
                *is_delivered = true;
                true
            }
            _ => false,
        }
    }
}

impl Challenger {
    /// The seconds since the strike that is under way began.
    pub fn striking_secs(&self, rules: &Rules, now: u64) -> Option<f64> {
        let (since, _) = self.hand.latest?;
        Some(secs(now - since)).filter(|&it| it < rules.weapon.interval_secs)
    }
}

impl Bout {
    pub(super) fn land_strikes(&mut self) {
        let now = self.now.micros;
        let weapon = self.rules.weapon;
        if self.now.player.hand.delivers(&weapon, now)
            && self.now.player.health > 0.0
            && let Some(target) = self.target()
        {
            let metres = self.now.fighters[target]
                .position
                .distance(self.now.player.position);
            self.now.player.hand.shots.push(Shot {
                target,
                arrives_at: now + micros(weapon.flight_secs(metres)),
                hits: weapon.hits_at(metres),
            });
        }

        while let Some(index) = self
            .now
            .player
            .hand
            .shots
            .iter()
            .position(|it| it.arrives_at <= now)
        {
            let shot = self.now.player.hand.shots.remove(index);
            if self.now.fighters[shot.target].health > 0.0 {
                self.land(shot);
            }
        }
    }

    fn land(&mut self, shot: Shot) {
        let weapon = self.rules.weapon;
        let happening = match self.part_in_reach(shot.target).filter(|_| shot.hits > 0) {
            Some(part) => {
                let damage = weapon.damage * f64::from(shot.hits);
                let fighter = &mut self.now.fighters[shot.target];
                fighter.health -= damage;
                fighter.strain += weapon.posture_damage;
                Happening::Struck { part, damage }
            }
            None => Happening::Whiffed,
        };
        self.log.push(Event {
            micros: self.now.micros,
            fighter: shot.target,
            happening,
        });
    }

    /// The part whose hurt volume is nearest to the player's chest, if the weapon reaches it.
    fn part_in_reach(&self, target: usize) -> Option<String> {
        let mut rig = self.rig(target).clone();
        self.pose(target, &mut rig);
        let player = &self.now.player;
        let height = player.height(&self.rules, self.now.micros) + CHEST * self.rules.dummy.size.y;
        let chest: Vec3 = player.position.extend(height).xzy();
        let chest = self.now.fighters[target]
            .frame()
            .inverse()
            .transform_point3(chest);

        let shapes = rig.hurt_volumes().flat_map(|volume| {
            let touches = rig
                .placed(volume)
                .map(|(frame, shape)| Touch::new(frame, shape));
            let sound = touches.filter(Touch::is_within_limits);
            sound.map(move |touch| (volume, touch.distance_from(chest)))
        });
        let (volume, metres) = shapes.min_by(|(_, a), (_, b)| a.total_cmp(b))?;
        (metres <= self.rules.weapon.reach).then(|| volume.part.clone())
    }
}
