//! A bout between a player and any number of monsters. A person and the bot steer it alike, one step at a time.

mod bot;
mod contender;
mod duel;
mod fighter;
mod log;
mod player;
mod recording;
mod sparring;
mod strikes;
mod throws;
mod weapon;

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Vec2, Vec2Swizzles};

use super::Dummy;
use super::escape::Agility;
use crate::format::monster::time::micros;
use crate::format::settings::Settings;
use crate::monster::animate::MonsterRig;
pub use bot::Bot;
use contender::Contender;
pub use duel::{Arena, Blow};
pub use fighter::Fighter;
pub(crate) use fighter::SLOW_PACE;
pub use log::{Event, Happening};
pub use player::{Challenger, Steering};
pub use recording::Recording;
pub use sparring::{AttackRecord, BoutRecord, MAX_BOUTS, Record, Spar};
pub use throws::Throw;
pub use weapon::Weapon;

/// A bout that nobody has won by then is a draw.
pub const DRAW_SECS: u64 = 120;
pub const MAX_MONSTERS: usize = 8;
const PLAYER_START: Vec2 = Vec2::new(0.0, 7.0);

/// What holds for a whole bout.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    pub dummy: Dummy,
    pub agility: Agility,
    pub health: f64,
    pub weapon: Weapon,
    pub frames_per_second: f32,
}

impl Rules {
    pub fn new(settings: &Settings, weapon: Weapon, frames_per_second: f32) -> Self {
        Self {
            dummy: Dummy::of(settings),
            agility: Agility::of(settings),
            health: settings.dummy.health.into(),
            weapon,
            frames_per_second,
        }
    }

    pub fn step_micros(&self) -> u64 {
        micros(1.0 / f64::from(self.frames_per_second)).max(1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    PlayerWins,
    MonstersWin,
    Draw,
}

/// All that changes in a bout.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub micros: u64,
    pub player: Challenger,
    pub fighters: Vec<Fighter>,
    /// How it ended, and when. It goes on after that, so that the fall can be seen.
    pub end: Option<(Outcome, u64)>,
}

#[derive(Clone)]
pub struct Bout {
    pub rules: Rules,
    pub now: Snapshot,
    /// In order of time.
    pub log: Vec<Event>,
    contenders: Arc<[Contender]>,
}

impl Bout {
    /// The first monster stands at the origin. The others stand as far from the player, in a ring.
    pub fn new(rigs: &[MonsterRig], rules: Rules) -> Self {
        let rate = (rules.frames_per_second.round() as u32).max(1);
        let contenders: Arc<[Contender]> =
            rigs.iter().map(|rig| Contender::new(rig, rate)).collect();
        let fighters = contenders.iter().enumerate().map(|(index, contender)| {
            let side = if index.is_multiple_of(2) { -1.0 } else { 1.0 };
            let yaw_radians = side * index.div_ceil(2) as f32 * TAU / (MAX_MONSTERS + 1) as f32;
            let ahead = Vec2::from_angle(yaw_radians).yx();
            Fighter::new(
                contender,
                PLAYER_START - ahead * PLAYER_START.y,
                yaw_radians,
            )
        });
        Self {
            rules,
            now: Snapshot {
                micros: 0,
                player: Challenger::new(PLAYER_START, &rules),
                fighters: fighters.collect(),
                end: None,
            },
            log: Vec::new(),
            contenders,
        }
    }

    /// The same bout at another moment, with an empty log.
    fn at(&self, now: Snapshot) -> Self {
        Self {
            rules: self.rules,
            now,
            log: Vec::new(),
            contenders: self.contenders.clone(),
        }
    }

    /// A monster's rig, at rest.
    pub fn rig(&self, fighter: usize) -> &MonsterRig {
        &self.contenders[fighter].rig
    }

    /// Gives a copy of [`Self::rig`] the pose that the monster has now.
    pub fn pose(&self, fighter: usize, rig: &mut MonsterRig) {
        self.now.fighters[fighter].pose(&self.contenders[fighter], self.now.micros, rig);
    }

    pub fn step(&mut self, steering: Steering) {
        let before = self.now.micros;
        self.now.micros += self.rules.step_micros();
        self.now
            .player
            .take(steering, &self.rules, [before, self.now.micros]);
        self.face_target();

        let fighters = 0..self.now.fighters.len();
        for index in fighters.clone() {
            self.turn_of(index, before).act();
        }
        self.land_strikes();
        for index in fighters {
            self.turn_of(index, before).react();
        }
        self.keep_apart();

        if self.now.end.is_none() {
            self.now.end = self.outcome().map(|it| (it, self.now.micros));
        }
    }

    fn turn_of(&mut self, index: usize, before: u64) -> Turn<'_> {
        Turn {
            index,
            before,
            now: self.now.micros,
            rules: &self.rules,
            contender: &self.contenders[index],
            fighter: &mut self.now.fighters[index],
            player: &mut self.now.player,
            log: &mut self.log,
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        if self.now.player.health <= 0.0 {
            Some(Outcome::MonstersWin)
        } else if self.target().is_none() {
            Some(Outcome::PlayerWins)
        } else {
            (self.now.micros >= DRAW_SECS * 1_000_000).then_some(Outcome::Draw)
        }
    }

    /// The nearest monster that is alive. The player always faces it.
    fn target(&self) -> Option<usize> {
        let distance = |it: &Fighter| it.position.distance_squared(self.now.player.position);
        let fighters = self.now.fighters.iter().enumerate();
        let alive = fighters.filter(|(_, it)| it.health > 0.0);
        let nearest = alive.min_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b)));
        nearest.map(|(index, _)| index)
    }

    fn face_target(&mut self) {
        if let Some(target) = self.target() {
            let player = &mut self.now.player;
            let toward = self.now.fighters[target].position - player.position;
            player.facing = toward.normalize_or(player.facing);
        }
    }

    fn keep_apart(&mut self) {
        let fighters = &mut self.now.fighters;
        for a in 0..fighters.len() {
            for b in 0..a {
                let apart = fighters[a].position - fighters[b].position;
                let overlap =
                    self.contenders[a].radius() + self.contenders[b].radius() - apart.length();
                if overlap > 0.0 && fighters[a].health > 0.0 && fighters[b].health > 0.0 {
                    let push = apart.normalize_or(Vec2::X) * overlap / 2.0;
                    fighters[a].position += push;
                    fighters[b].position -= push;
                }
            }
        }
    }
}

/// One monster's share of a step, which runs from `before` to `now`.
struct Turn<'a> {
    index: usize,
    before: u64,
    now: u64,
    rules: &'a Rules,
    contender: &'a Contender,
    fighter: &'a mut Fighter,
    player: &'a mut Challenger,
    log: &'a mut Vec<Event>,
}

impl Turn<'_> {
    fn note(&mut self, happening: Happening) {
        self.log.push(Event {
            micros: self.now,
            fighter: self.index,
            happening,
        });
    }
}

fn secs(micros: u64) -> f64 {
    micros as f64 / 1e6
}
