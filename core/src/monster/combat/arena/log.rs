//! What has happened in a bout.

use super::{Bout, Throw};
use crate::format::monster::{Attack, State};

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
}

impl Bout {
    pub fn attack_of(&self, fighter: usize, throw: &Throw) -> &Attack {
        &self.contenders[fighter].definition().attacks[throw.attack]
    }

    /// The contract's id of this use of the attack.
    pub fn action_id(&self, fighter: usize, throw: &Throw) -> String {
        let moveset = &self.contenders[fighter].definition().movesets[throw.moveset];
        format!("{}:{}:{}", moveset.id, throw.cycle, throw.step)
    }
}
