//! A model on a socket, such as a weapon or a helmet.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::contract::shorten_numbers;
use super::rig::{is_one, one};
use super::{Monster, is_default};
use crate::base::number::widen;

pub(crate) const MAX_ATTACHMENTS: usize = 64;
/// The key of a socket that names its attachment's file.
pub(crate) const MODEL_KEY: &str = "attachment.model";

/// The model is scaled, turned and then moved, in its socket's frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    /// The path of its file.
    pub model: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: Vec3,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: Vec3,
    /// Metres for each of the model's units.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub scale: f32,
}

impl Monster {
    /// Each with the index of its socket.
    pub fn attachments(&self) -> impl Iterator<Item = (usize, &Attachment)> {
        let sockets = self.rig.sockets.iter().enumerate();
        sockets.filter_map(|(index, socket)| Some((index, socket.attachment.as_ref()?)))
    }

    /// The contract's definition, and under `extensions` what the contract has no place for.
    pub(crate) fn to_exported_json(&self) -> Value {
        let describe = |(socket, attachment): (usize, &Attachment)| {
            json!({
                "socket": self.rig.sockets[socket].id,
                "model": attachment.model,
                "position": attachment.position.to_array().map(widen),
                "rotation": attachment.rotation.to_array().map(widen),
                "scale": widen(attachment.scale),
            })
        };
        let attachments: Vec<Value> = self.attachments().map(describe).collect();

        let mut json = self.definition.to_contract_json();
        if !attachments.is_empty() {
            json["extensions"]["attachments"] = attachments.into();
        }
        for attack in &self.definition.attacks {
            if let Some(extension) = attack.extension_json() {
                json["extensions"]["attacks"][&attack.id] = extension;
            }
        }
        if !self.rig.cues.is_empty() {
            let cues = self.rig.cues.iter().map(|cue| self.cue_json(cue));
            json["extensions"]["cues"] = cues.collect();
        }
        shorten_numbers(&mut json);
        json
    }
}
