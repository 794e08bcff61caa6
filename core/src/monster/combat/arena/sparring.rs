//! Many seeded bouts of one monster against the bot, and what they add up to.

use std::f32::consts::TAU;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;
use glam::Vec2;
use rayon::prelude::*;

use super::{Bot, Bout, Happening, Outcome, Recording, Rules, Weapon, secs};
use crate::base::Refusal;
use crate::base::job::Progress;
use crate::format::settings::Settings;
use crate::monster::animate::MonsterRig;
use crate::monster::combat::escape::Threat;
use crate::refuse;

pub const MAX_BOUTS: usize = 10_000;
const FRAMES_PER_SECOND: f32 = 60.0;
/// The bot starts between these many metres away, and up to a sixth of a turn to either side.
const START_METRES: [f32; 2] = [5.0, 10.0];

#[derive(Clone)]
pub struct Spar {
    start: Bout,
    settings: Settings,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BoutRecord {
    /// [`Spar::replay`] makes the same bout again from it.
    pub seed: u64,
    pub outcome: Outcome,
    pub secs: f64,
    /// The damage that the monster dealt, and took.
    pub dealt: f64,
    pub taken: f64,
    /// By attack.
    thrown: Vec<usize>,
    landed: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AttackRecord {
    pub id: String,
    /// Those that hit or missed. One that was interrupted in its wind-up does not count.
    pub thrown: usize,
    pub landed: usize,
    /// The least within its range, and 0 if there is no escape. `None` if it hits nowhere there.
    pub escape_margin_secs: Option<f32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub bouts: Vec<BoutRecord>,
    pub attacks: Vec<AttackRecord>,
    max_health: f64,
}

impl Spar {
    pub const USUAL_BOUTS: usize = 20;

    pub fn new(rig: &MonsterRig, settings: &Settings, weapon: Weapon) -> Self {
        let rules = Rules::new(settings, weapon, FRAMES_PER_SECOND);
        Self {
            start: Bout::new(std::slice::from_ref(rig), rules),
            settings: settings.clone(),
        }
    }

    fn opening(&self, seed: u64) -> (Bout, Bot) {
        let mut random = Rng::with_seed(seed);
        let [near, far] = START_METRES;
        let bearing = Vec2::from_angle((random.f32() - 0.5) * TAU / 3.0).rotate(Vec2::Y);
        let mut bout = self.start.clone();
        bout.now.player.position = bearing * (near + (far - near) * random.f32());
        (bout, Bot::new(&self.settings, random.u64(..)))
    }

    pub fn replay(&self, seed: u64) -> Recording {
        let (bout, bot) = self.opening(seed);
        Recording::of_bot(bout, bot)
    }

    fn fight(&self, seed: u64) -> BoutRecord {
        let (mut bout, mut bot) = self.opening(seed);
        let (outcome, micros) = loop {
            if let Some(end) = bout.now.end {
                break end;
            }
            bout.step(bot.steer(&bout));
        };

        let definition = self.start.contenders[0].definition();
        let mut record = BoutRecord {
            seed,
            outcome,
            secs: secs(micros),
            dealt: bout.rules.health - bout.now.player.health,
            taken: definition.stats.max_health - bout.now.fighters[0].health.max(0.0),
            thrown: vec![0; definition.attacks.len()],
            landed: vec![0; definition.attacks.len()],
        };
        for event in &bout.log {
            if let Happening::Hit(throw) | Happening::Missed(throw) = &event.happening {
                record.thrown[throw.attack] += 1;
            }
            if let Happening::Hit(throw) = &event.happening {
                record.landed[throw.attack] += 1;
            }
        }
        record
    }

    /// On all cores. The result depends only on `bouts` and `seed`.
    pub fn run(&self, bouts: usize, seed: u64, progress: &Progress) -> Result<Record, Refusal> {
        if !(1..=MAX_BOUTS).contains(&bouts) {
            refuse!("the number of bouts must be from 1 to {MAX_BOUTS}");
        }
        let mut random = Rng::with_seed(seed);
        let seeds: Vec<u64> = (0..bouts).map(|_| random.u64(..)).collect();
        let begun = AtomicUsize::new(0);
        let fights = seeds.into_par_iter().map(|seed| {
            progress.reach(begun.fetch_add(1, Relaxed), bouts)?;
            Ok(self.fight(seed))
        });
        let bouts = fights.collect::<Result<Vec<_>, Refusal>>()?;

        let contender = &self.start.contenders[0];
        let Rules { dummy, agility, .. } = self.start.rules;
        let attacks = contender.definition().attacks.par_iter().enumerate();
        let attacks = attacks.map(|(index, attack)| {
            let swing = &contender.swings[index];
            let threat = Threat::new(contender.rig.monster(), attack, swing, dummy, agility);
            AttackRecord {
                id: attack.id.clone(),
                thrown: bouts.iter().map(|it| it.thrown[index]).sum(),
                landed: bouts.iter().map(|it| it.landed[index]).sum(),
                escape_margin_secs: threat.tightest().map(|it| it.margin_secs()),
            }
        });
        Ok(Record {
            attacks: attacks.collect(),
            bouts,
            max_health: contender.definition().stats.max_health,
        })
    }
}

impl Record {
    pub fn count(&self, outcome: Outcome) -> usize {
        self.bouts.iter().filter(|it| it.outcome == outcome).count()
    }

    /// The mean length of the bouts that ended so.
    pub fn mean_secs(&self, outcome: Outcome) -> Option<f64> {
        let ended_so = self.bouts.iter().filter(|it| it.outcome == outcome);
        let count = self.count(outcome);
        (count > 0).then(|| ended_so.map(|it| it.secs).sum::<f64>() / count as f64)
    }

    pub fn total_secs(&self) -> f64 {
        self.bouts.iter().map(|it| it.secs).sum()
    }

    /// The damage that it deals in a second of fighting.
    pub fn threat(&self) -> f64 {
        self.bouts.iter().map(|it| it.dealt).sum::<f64>() / self.total_secs()
    }

    /// The seconds that its health lasts at the rate that it was hurt. `None` if it never was.
    pub fn toughness(&self) -> Option<f64> {
        let taken: f64 = self.bouts.iter().map(|it| it.taken).sum();
        (taken > 0.0).then(|| self.max_health * self.total_secs() / taken)
    }
}
