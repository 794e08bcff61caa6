//! A player that closes in, strikes when it is safe to, and gets out of the way of what it has had time to see.
//!
//! It only steers, as a person does. It chooses a way out by trying each one in a copy of the bout.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::Vec2;

use super::{Bout, Happening, Snapshot, Steering, Throw};
use crate::base::number::widen;
use crate::format::monster::time::micros;
use crate::format::settings::Settings;
use crate::monster::combat::escape::Evasion;

/// It looks this far ahead, and looks again this often while an attack is under way.
const HORIZON_MICROS: u64 = 2_500_000;
const RETHINK_MICROS: u64 = 250_000;
/// At a skill of 0, it sees a wind-up up to this much later than its reaction time allows.
const WORST_LAPSE_SECS: f64 = 1.2;
/// At a skill of 0, its timing is off by up to this much, either way.
const WORST_TIMING_SECS: f64 = 0.3;
/// At a skill of 0, it strikes when it should not this often a second.
const WORST_GREED: f64 = 2.0;
/// It stands at this share of its weapon's reach from a monster's root, and shoots from no further than so many metres.
const REACH_SHARE: f32 = 0.9;
const MAX_STAND_OFF: f32 = 8.0;
const DIRECTIONS: u8 = 16;
/// The first search for a way out tries only every so many directions and frames.
const ROUGH_STRIDE: usize = 4;

pub struct Bot {
    reaction_micros: u64,
    /// 1 less its skill.
    clumsiness: f64,
    seed: u64,
    random: Rng,
    plan: Option<Plan>,
    /// When it last saw a new wind-up.
    latest_seen: Option<u64>,
    rethinks_at: u64,
    /// How much nearer it stands, since its blows have fallen short.
    closer: f32,
    /// How much of the bout's log it has read.
    read: usize,
}

/// It stands still until `start`, and then takes this way out.
#[derive(Clone, Copy)]
struct Plan {
    evasion: Evasion,
    direction: Vec2,
    start: u64,
}

impl Plan {
    const STAND: Self = Self {
        evasion: Evasion::Run,
        direction: Vec2::ZERO,
        start: 0,
    };

    fn steering(&self, bout: &Bout) -> Steering {
        let Some(elapsed) = bout.now.micros.checked_sub(self.start) else {
            return Steering::default();
        };
        let begins = elapsed < bout.rules.step_micros();
        Steering {
            direction: self.direction,
            jumps: begins && self.evasion == Evasion::Jump,
            dodges: begins && self.evasion == Evasion::Dodge,
            strikes: false,
        }
    }
}

impl Bot {
    pub fn new(settings: &Settings, seed: u64) -> Self {
        Self {
            reaction_micros: micros(widen(settings.dummy.reaction_time)),
            clumsiness: (1.0 - widen(settings.dummy.bot_skill) / 100.0).clamp(0.0, 1.0),
            seed,
            random: Rng::with_seed(seed),
            plan: None,
            latest_seen: None,
            rethinks_at: 0,
            closer: 0.0,
            read: 0,
        }
    }

    /// For the bout's next step.
    pub fn steer(&mut self, bout: &Bout) -> Steering {
        let now = bout.now.micros;
        self.learn_reach(bout);
        let seen = self
            .seen(&bout.now, now)
            .map(|throw| self.sees_at(throw))
            .max();
        if seen.is_none() {
            self.plan = None;
        } else if seen > self.latest_seen || (now >= self.rethinks_at && self.may_change_plan(now))
        {
            self.latest_seen = self.latest_seen.max(seen);
            self.rethinks_at = now + RETHINK_MICROS;
            self.plan = self.make_plan(bout);
        }

        match self.plan {
            Some(plan) => plan.steering(bout),
            None => {
                let direction = self.approach(bout);
                Steering {
                    direction,
                    strikes: direction == Vec2::ZERO && self.dares_to_strike(bout),
                    ..Steering::default()
                }
            }
        }
    }

    /// A way out that is still to be taken stands, with whatever error its timing has.
    fn may_change_plan(&self, now: u64) -> bool {
        self.plan.is_none_or(|it| now >= it.start + RETHINK_MICROS)
    }

    fn learn_reach(&mut self, bout: &Bout) {
        for event in bout.log.iter().skip(self.read) {
            if event.happening == Happening::Whiffed {
                self.closer += 0.1 * self.stand_off(bout);
            }
        }
        self.read = bout.log.len();
    }

    /// Each throw has its own lapse, which is the same however often it is asked for.
    fn sees_at(&self, throw: &Throw) -> u64 {
        let lapse_secs =
            Rng::with_seed(self.seed ^ throw.since).f64() * self.clumsiness * WORST_LAPSE_SECS;
        throw.since + self.reaction_micros + micros(lapse_secs)
    }

    fn has_seen(&self, throw: &Throw, by: u64) -> bool {
        self.sees_at(throw) <= by
    }

    /// Of the throws that may still hit at that moment, those that it had seen by then.
    fn seen<'a>(&'a self, moment: &'a Snapshot, by: u64) -> impl Iterator<Item = &'a Throw> {
        let throws = moment.fighters.iter().flat_map(|fighter| &fighter.throws);
        throws.filter(move |throw| self.has_seen(throw, by))
    }

    fn stand_off(&self, bout: &Bout) -> f32 {
        (REACH_SHARE * bout.rules.weapon.reach).min(MAX_STAND_OFF) - self.closer
    }

    /// Toward the nearest monster, or zero once it is near enough.
    fn approach(&self, bout: &Bout) -> Vec2 {
        let Some(target) = bout.target() else {
            return Vec2::ZERO;
        };
        let touching = bout.contenders[target].radius() + bout.rules.dummy.size.x / 2.0 + 0.1;
        let toward = bout.now.fighters[target].position - bout.now.player.position;
        if toward.length() <= self.stand_off(bout).max(touching) {
            return Vec2::ZERO;
        }
        toward.normalize_or_zero()
    }

    /// A strike is safe if it is over by the time that the next wind-up could be seen.
    fn dares_to_strike(&mut self, bout: &Bout) -> bool {
        let weapon = &bout.rules.weapon;
        let fighters = bout.now.fighters.iter().zip(&*bout.contenders);
        let unseen = fighters.clone().flat_map(|(fighter, _)| &fighter.throws);
        let unseen = unseen
            .filter(|it| !self.has_seen(it, bout.now.micros))
            .map(|it| it.since);
        let to_come = fighters.map(|(fighter, contender)| {
            fighter.next_wind_up(contender, bout.now.player.position, weapon.interval_secs)
        });
        let next_wind_up = to_come.chain(unseen).min().unwrap_or(u64::MAX);

        let free_at = bout.now.micros + bout.rules.step_micros() + micros(weapon.interval_secs);
        let is_safe =
            !weapon.holds_still || free_at <= next_wind_up.saturating_add(self.reaction_micros);
        let greed = self.clumsiness * WORST_GREED / f64::from(bout.rules.frames_per_second);
        bout.target().is_some() && (is_safe || self.random.f64() < greed)
    }

    /// Plays on from `moment` until what it has seen by `now` is over. Returns whether none of that hits.
    fn rehearse(
        &self,
        bout: &Bout,
        moment: &Snapshot,
        mut steer: impl FnMut(&Bout) -> Steering,
    ) -> bool {
        let now = bout.now.micros;
        let mut copy = bout.at(moment.clone());
        copy.now.player.hand.put_away();
        while copy.now.micros < now + HORIZON_MICROS && self.seen(&copy.now, now).next().is_some() {
            copy.step(steer(&copy));
            for event in copy.log.drain(..) {
                if matches!(event.happening, Happening::Hit(throw) if self.has_seen(&throw, now)) {
                    return false;
                }
            }
        }
        true
    }

    /// `None` if it can fight on, or if nothing will save it.
    fn make_plan(&mut self, bout: &Bout) -> Option<Plan> {
        let pressing = |copy: &Bout| Steering {
            direction: self.approach(copy),
            ..Steering::default()
        };
        let mut waits = Vec::new();
        let can_stand = self.rehearse(bout, &bout.now, |copy| {
            waits.push(copy.now.clone());
            Steering::default()
        });
        if can_stand {
            return (!self.rehearse(bout, &bout.now, pressing)).then_some(Plan::STAND);
        }
        if let Some(plan) = self.plan.filter(|it| it.start <= bout.now.micros)
            && self.rehearse(bout, &bout.now, |copy| plan.steering(copy))
        {
            return Some(plan);
        }

        let found = self.way_out(bout, &waits, ROUGH_STRIDE);
        let mut plan = found.or_else(|| self.way_out(bout, &waits, 1))?;
        // Two dice make small errors the likeliest.
        let error_secs =
            (self.random.f64() - self.random.f64()) * self.clumsiness * WORST_TIMING_SECS;
        let start = plan.start.saturating_add_signed((error_secs * 1e6) as i64);
        plan.start = start.max(bout.now.micros);
        Some(plan)
    }

    /// The first way out that leaves room for its errors of timing, or else the one that leaves most. It starts
    /// in the middle of the time in which it works. `waits` has each moment of standing still until the hit.
    fn way_out(&self, bout: &Bout, waits: &[Snapshot], stride: usize) -> Option<Plan> {
        let wanted_room = micros(2.0 * self.clumsiness * WORST_TIMING_SECS);
        let mut best: Option<(u64, Plan)> = None;
        for way in ways(bout.now.player.facing, stride) {
            let starting_at = |moment: &Snapshot| Plan {
                start: moment.micros,
                ..way
            };
            let works = |moment: &&Snapshot| {
                self.rehearse(bout, moment, |copy| starting_at(moment).steering(copy))
            };
            let mut latest_first = waits.iter().rev().step_by(stride);
            let Some(latest) = latest_first.find(works) else {
                continue;
            };
            let mut window = vec![latest];
            let is_wanted = |moment: &&Snapshot| latest.micros - moment.micros <= wanted_room;
            window.extend(latest_first.take_while(is_wanted).take_while(works));

            let room = latest.micros - window[window.len() - 1].micros;
            let plan = starting_at(window[window.len() / 2]);
            if room + stride as u64 * bout.rules.step_micros() > wanted_room {
                return Some(plan);
            }
            if best.is_none_or(|(most, _)| room > most) {
                best = Some((room, plan));
            }
        }
        best.map(|(_, plan)| plan)
    }
}

/// In the order that it likes them: dodges first, and to the side first, since that keeps it near.
fn ways(facing: Vec2, stride: usize) -> impl Iterator<Item = Plan> {
    let turned = move |step: u8| {
        Vec2::from_angle(f32::from(step) * TAU / f32::from(DIRECTIONS)).rotate(facing.perp())
    };
    [Evasion::Dodge, Evasion::Jump, Evasion::Run]
        .into_iter()
        .flat_map(move |evasion| {
            let on_the_spot = (evasion == Evasion::Jump).then_some(Vec2::ZERO);
            let around = (0..DIRECTIONS).step_by(stride).map(turned);
            on_the_spot
                .into_iter()
                .chain(around)
                .map(move |direction| Plan {
                    evasion,
                    direction,
                    start: 0,
                })
        })
}
