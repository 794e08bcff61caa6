//! Adding cues, and moving them in time.

use crate::base::Refusal;
use crate::format::monster::cue::MAX_CUES;
use crate::format::monster::{Cue, CueKind, Element, Monster, Socket};
use crate::monster::animate::{KeySpot, Reel};
use crate::refuse;

/// A cue's time is written to one part in so many.
const TIME_STEPS: f64 = 10_000.0;

/// Rounded up, so that a cue that is put on a frame does not come in the frame before.
fn rounded(time: f64) -> f64 {
    let steps = (time * TIME_STEPS - 0.01).ceil().abs();
    (steps / TIME_STEPS).min(1.0)
}

impl Monster {
    /// It is at the socket that `near` is, or else at the likeliest one for its kind.
    pub fn add_cue(
        &mut self,
        kind: CueKind,
        spot: &KeySpot,
        near: Option<Element>,
    ) -> Result<Element, Refusal> {
        let selected = near.filter(|it| matches!(it, Element::Socket(_)));
        let attack = spot
            .attack
            .as_ref()
            .and_then(|id| self.definition.attack(id));
        let suitable = match attack {
            _ if kind == CueKind::Footstep => "ground",
            Some(attack) => &attack.contact.socket,
            None => "target",
        };
        let wanted = selected.and_then(|it| self.id_of(it)).unwrap_or(suitable);
        let sockets = &self.rig.sockets;
        let Some(socket) = sockets
            .iter()
            .find(|it| it.id == wanted)
            .or(sockets.first())
        else {
            refuse!("a cue needs a socket; add one first");
        };

        let owner = spot.attack.as_deref().unwrap_or(spot.state.name());
        let cue = Cue {
            id: self.free_id(&format!("{owner}-{}", kind.name()), Element::Cue),
            kind,
            socket: socket.id.clone(),
            state: spot.state,
            attack: spot.attack.clone(),
            time: rounded(spot.time.into()),
        };
        self.rig.cues.push(cue);
        Ok(Element::Cue(self.rig.cues.len() - 1))
    }

    /// Adds cues from elsewhere, and on the body any socket that they need.
    pub fn adopt_cues(&mut self, cues: Vec<Cue>) -> Result<(), Refusal> {
        if cues.len() > MAX_CUES {
            refuse!("there are {} cues, and the limit is {MAX_CUES}", cues.len());
        }
        for cue in cues {
            if !self.has_socket(&cue.socket) {
                let joint = self.likeliest_joint(&["body"])?;
                self.rig
                    .sockets
                    .push(Socket::new(cue.socket.clone(), joint));
            }
            self.rig.cues.push(cue);
        }
        Ok(())
    }

    /// Gives `attack` copies of the cues of `from`.
    pub(super) fn copy_cues(&mut self, from: &str, attack: &str) {
        for mut cue in self.rig.cues.clone() {
            if cue.attack.as_deref() == Some(from) {
                cue.id = self.free_id(&cue.id, Element::Cue);
                cue.attack = Some(attack.to_owned());
                self.rig.cues.push(cue);
            }
        }
    }
}

impl Reel {
    /// Moves the cue that comes at `from_micros`. It stays within its attack, or within that pass of its state.
    pub fn move_cue(&self, monster: &mut Monster, cue: usize, from_micros: u64, to_micros: u64) {
        let home = self.phase_at(from_micros);
        if home.state.attack_phase().is_some() {
            let step = || self.phases().iter().filter(|it| it.step == home.step);
            let start = step().map(|it| it.start_micros).min().unwrap_or(0);
            let end = step().map(|it| it.end_micros).max().unwrap_or(0);
            let spot = self.key_spot(monster, to_micros.min(end.saturating_sub(1)).max(start));
            monster.rig.cues[cue].state = spot.state;
            monster.rig.cues[cue].time = rounded(spot.time.into());
            return;
        }

        let period = monster.pass_of(home.state).micros;
        let start = from_micros - from_micros.saturating_sub(home.start_micros) % period;
        let share = |micros: u64| micros.saturating_sub(start) as f64 / period as f64;
        // Rounding must not take it past the end of a phase that cuts the pass short.
        let latest = (share(home.end_micros) - 2.0 / TIME_STEPS).max(0.0);
        monster.rig.cues[cue].time = rounded(share(to_micros).min(latest));
    }
}
