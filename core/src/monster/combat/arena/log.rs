//! What has happened in a bout.

use super::contender::Contender;
use super::{Bout, Fighter, Snapshot, Throw, secs};
use crate::format::monster::{Attack, State};
use crate::monster::animate::Sampler;

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub micros: u64,
    /// The monster that did it, or that it was done to.
    pub fighter: usize,
    pub happening: Happening,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Happening {
    Entered(State),
    /// The monster's attack hit the player.
    Hit(Throw),
    /// It was over without having hurt them.
    Missed(Throw),
    /// The player's strike hit this part of the monster.
    Struck {
        part: String,
        damage: f64,
    },
    /// It fell short.
    Whiffed,
    /// The monster's cue of this index. Only a recording notes these.
    Cued(usize),
}

/// The indexes of the cues that come after `before` and up to `now`, in what the fighter is doing.
fn cues_of(fighter: &Fighter, contender: &Contender, [before, now]: [u64; 2]) -> Vec<usize> {
    let monster = contender.rig.monster();
    let window = |since: u64| [before, now].map(|at| secs((at + 1).saturating_sub(since)));
    let events = match fighter.routine(contender) {
        Some((playing, routine)) => {
            let [from, to] = window(playing.since);
            routine
                .sampler
                .cues_between(monster, from, to.min(routine.sampler.length_secs()))
        }
        None => {
            let [from, to] = window(fighter.state_since);
            Sampler::state_cues_between(monster, fighter.state, from, to)
        }
    };
    events.iter().flatten().map(|event| event.index).collect()
}

impl Bout {
    /// Notes the cues of the step that began at `before`.
    pub(super) fn note_cues(&mut self, before: &Snapshot) {
        let step = [before.micros, self.now.micros];
        let doing = |it: &Fighter| it.moveset().ok_or((it.state, it.state_since));
        for (index, (old, new)) in before.fighters.iter().zip(&self.now.fighters).enumerate() {
            let mut cues = cues_of(old, &self.contenders[index], step);
            if doing(old) != doing(new) {
                cues.extend(cues_of(new, &self.contenders[index], step));
            }
            self.log.extend(cues.into_iter().map(|cue| Event {
                micros: self.now.micros,
                fighter: index,
                happening: Happening::Cued(cue),
            }));
        }
    }

    pub fn attack_of(&self, fighter: usize, throw: &Throw) -> &Attack {
        &self.contenders[fighter].definition().attacks[throw.attack]
    }

    /// The contract's id of this use of the attack.
    pub fn action_id(&self, fighter: usize, throw: &Throw) -> String {
        let moveset = &self.contenders[fighter].definition().movesets[throw.moveset];
        format!("{}:{}:{}", moveset.id, throw.cycle, throw.step)
    }
}
