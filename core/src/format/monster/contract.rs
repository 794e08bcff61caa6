//! Contract JSON: the definition with every field written out, and no rig.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    Area, Attack, Cue, CueKind, Definition, MoveSet, Projectile, State, Step, is_default, validate,
};
use crate::base::text::{self, LineIndex};
use crate::format::ron_text::{self, Node};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct ContractError {
    /// Counted from 1.
    pub line: usize,
    pub message: String,
}

#[derive(Deserialize)]
#[serde(
    tag = "type",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
enum TaggedStep {
    Intent {
        label: Option<String>,
        state: State,
        duration: f64,
    },
    Attack {
        label: Option<String>,
        attack_id: String,
        recovery_extra: Option<f64>,
    },
}

impl From<TaggedStep> for Step {
    fn from(step: TaggedStep) -> Self {
        match step {
            TaggedStep::Intent {
                label,
                state,
                duration,
            } => Self::Intent {
                label: label.unwrap_or_default(),
                state,
                duration,
            },
            TaggedStep::Attack {
                label,
                attack_id,
                recovery_extra,
            } => Self::Attack {
                label: label.unwrap_or_default(),
                attack_id,
                recovery_extra: recovery_extra.unwrap_or_default(),
            },
        }
    }
}

impl From<MoveSet<TaggedStep>> for MoveSet {
    fn from(moveset: MoveSet<TaggedStep>) -> Self {
        let MoveSet {
            id,
            display_name,
            description,
            range,
            looping,
            loop_delay,
            tags,
            steps,
        } = moveset;
        let steps = steps.into_iter().map(Step::from).collect();
        Self {
            id,
            display_name,
            description,
            range,
            looping,
            loop_delay,
            tags,
            steps,
        }
    }
}

impl From<Definition<TaggedStep>> for Definition {
    fn from(read: Definition<TaggedStep>) -> Self {
        let Definition {
            id,
            display_name,
            archetype,
            tags,
            asset,
            stats,
            locomotion,
            attacks,
            movesets,
            budgets,
        } = read;
        let movesets = movesets.into_iter().map(MoveSet::from).collect();
        Self {
            id,
            display_name,
            archetype,
            tags,
            asset,
            stats,
            locomotion,
            attacks,
            movesets,
            budgets,
        }
    }
}

/// What an export writes beside the contract's definition, as far as it needs no rig.
#[derive(Deserialize)]
struct Extended {
    #[serde(default)]
    extensions: Extensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Extensions {
    attacks: HashMap<String, AttackExtension>,
    cues: Vec<ExportedCue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ExportedCue {
    id: String,
    kind: CueKind,
    socket: String,
    state: State,
    attack_id: Option<String>,
    #[serde(default)]
    time: f64,
}

impl Cue {
    /// Those under an export's `extensions`. Only a rig can tell whether they are sound.
    pub fn all_in_exported_json(bytes: &[u8]) -> Result<Vec<Self>, ContractError> {
        let json = &bytes[text::body_start(bytes)..];
        let Extended { extensions } = serde_json::from_slice(json).map_err(malformed)?;
        let cue_of = |read: ExportedCue| Self {
            id: read.id,
            kind: read.kind,
            socket: read.socket,
            state: read.state,
            attack: read.attack_id,
            time: read.time,
        };
        Ok(extensions.cues.into_iter().map(cue_of).collect())
    }
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct AttackExtension {
    #[serde(skip_serializing_if = "is_default")]
    advance: [f64; 3],
    #[serde(skip_serializing_if = "is_default")]
    projectile: Option<Projectile>,
    #[serde(skip_serializing_if = "is_default")]
    area: Option<Area>,
}

impl Attack {
    /// What it has beyond the contract, if anything.
    pub(crate) fn extension_json(&self) -> Option<Value> {
        let extension = AttackExtension {
            advance: self.advance,
            projectile: self.projectile,
            area: self.area,
        };
        (!is_default(&extension)).then(|| json!(extension))
    }
}

fn malformed(error: serde_json::Error) -> ContractError {
    // serde_json gives the cause only with the position after it, and we show the line in front.
    let text = error.to_string();
    let position = format!(" at line {} column {}", error.line(), error.column());
    ContractError {
        line: error.line().max(1),
        message: text.strip_suffix(&position).unwrap_or(&text).to_owned(),
    }
}

impl Definition {
    /// Refuses a definition that is malformed or that holds any error.
    pub fn from_contract_json(bytes: &[u8]) -> Result<Self, ContractError> {
        let json = &bytes[text::body_start(bytes)..];
        let read: Definition<TaggedStep> = serde_json::from_slice(json).map_err(malformed)?;
        let mut definition = Self::from(read);
        let Extended { extensions } = serde_json::from_slice(json).map_err(malformed)?;
        for attack in &mut definition.attacks {
            if let Some(extension) = extensions.attacks.get(&attack.id) {
                attack.advance = extension.advance;
                attack.projectile = extension.projectile;
                attack.area = extension.area;
            }
        }

        match validate::definition(&definition).into_iter().next() {
            Some(flaw) => Err(ContractError {
                line: line_of(bytes, &flaw.address()),
                message: flaw.message,
            }),
            None => Ok(definition),
        }
    }

    pub fn to_contract_json(&self) -> Value {
        let asset = &self.asset;
        let mut contract = json!({
            "id": self.id,
            "displayName": self.display_name,
            "archetype": self.archetype,
            "tags": self.tags,
            "asset": {
                "kind": asset.kind,
                "source": asset.source,
                "license": asset.license,
                "metersPerUnit": asset.meters_per_unit,
                "forwardAxis": asset.forward_axis,
                "provenance": asset.provenance,
            },
            "stats": self.stats,
            "locomotion": self.locomotion,
            "attacks": self.attacks.iter().map(attack_json).collect::<Value>(),
            "movesets": self.movesets.iter().map(moveset_json).collect::<Value>(),
            "budgets": self.budgets,
        });
        shorten_numbers(&mut contract);
        contract
    }
}

/// Apart from the escapes in its strings, JSON is RON, whose parser keeps spans.
fn line_of(json: &[u8], address: &str) -> usize {
    let (masked, _) = ron_text::masked(json);
    let source = masked
        .replace(r"\\", "__")
        .replace("\\\"", "__")
        .replace('\\', "_");
    let address = address.strip_prefix("definition.").unwrap_or(address);
    Node::parse(&source).map_or(1, |tree| {
        LineIndex::new(json).line_of(tree.span_of(address).start)
    })
}

fn attack_json(attack: &Attack) -> Value {
    json!({
        "id": attack.id,
        "startup": attack.startup,
        "active": attack.active,
        "recovery": attack.recovery,
        "cooldown": attack.cooldown,
        "range": attack.range,
        "arcDegrees": attack.arc_degrees,
        "contact": attack.contract_contact(),
        "damage": attack.damage,
        "postureDamage": attack.posture_damage,
        "facingLock": attack.facing_lock,
        "interruptible": attack.interruptible,
    })
}

fn moveset_json(moveset: &MoveSet) -> Value {
    let steps = moveset.steps.iter().map(|step| match step {
        Step::Intent { label, state, duration } => {
            json!({ "type": "intent", "label": label, "state": state, "duration": duration })
        }
        Step::Attack { label, attack_id, recovery_extra } => {
            json!({ "type": "attack", "label": label, "attackId": attack_id, "recoveryExtra": recovery_extra })
        }
    });
    json!({
        "id": moveset.id,
        "displayName": moveset.display_name,
        "description": moveset.description,
        "range": moveset.range,
        "loop": moveset.looping,
        "loopDelay": moveset.loop_delay,
        "tags": moveset.tags,
        "steps": steps.collect::<Value>(),
    })
}

/// Turns `2.0` into `2`.
pub(crate) fn shorten_numbers(value: &mut Value) {
    /// Up to here, an `f64` holds every whole number exactly.
    const MAX_EXACT: f64 = 1e15;
    match value {
        Value::Array(items) => {
            for item in items {
                shorten_numbers(item);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                shorten_numbers(field);
            }
        }
        _ => {
            if let Some(number) = value.as_f64()
                && number.fract() == 0.0
                && number.abs() < MAX_EXACT
            {
                *value = (number as i64).into();
            }
        }
    }
}
