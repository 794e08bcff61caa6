//! Beyond the contract: named moments at which a game plays a sound or an effect.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::time::{MAX_SECS, micros};
use super::{Monster, State, is_default};
use crate::base::number::widen;

pub(crate) const MAX_CUES: usize = 1024;

named_enum!(CueKind { Sound "sound", Effect "effect", Footstep "footstep" });

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cue {
    pub id: String,
    pub kind: CueKind,
    pub socket: String,
    pub state: State,
    /// In an attack's phase: the attack. Without one it comes in every attack.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attack: Option<String>,
    /// From 0 to 1 through the phase, or through each pass of the state's animation.
    #[serde(default, skip_serializing_if = "is_default")]
    pub time: f64,
}

impl Cue {
    pub fn comes_in(&self, state: State, attack: Option<&str>) -> bool {
        self.state == state && (self.attack.is_none() || self.attack.as_deref() == attack)
    }
}

/// One pass of the animation of a state that is no phase of an attack.
#[derive(Clone, Copy)]
pub(crate) struct Pass {
    /// Never 0.
    pub micros: u64,
    pub repeats: bool,
}

impl Monster {
    pub(crate) fn pass_of(&self, state: State) -> Pass {
        let mut animations = self.rig.animations.iter();
        let animation = animations.find(|it| it.state == state && state.attack_phase().is_none());
        let secs = animation.map_or(1.0, |it| widen(it.length));
        let is_loop = animation.map_or(state.is_intent(), |it| it.looping);
        Pass {
            micros: micros(secs.min(MAX_SECS)).max(1),
            repeats: is_loop && state != State::Defeated,
        }
    }

    /// A state's cue also says how its animation is timed, since the definition does not.
    pub(super) fn cue_json(&self, cue: &Cue) -> Value {
        let mut json = json!({
            "id": cue.id,
            "kind": cue.kind,
            "socket": cue.socket,
            "state": cue.state,
            "attackId": cue.attack,
            "time": cue.time,
        });
        if cue.state.attack_phase().is_none() {
            let pass = self.pass_of(cue.state);
            json["length"] = json!(pass.micros as f64 / 1e6);
            json["loop"] = json!(pass.repeats);
        }
        json
    }
}
