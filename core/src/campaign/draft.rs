//! Text that has been typed into a box, and is not in its file yet.

use std::borrow::Cow;
use std::io;

use super::refactor;
use super::scripting::places::PlaceId;
use crate::base::{Refusal, Target, merge, number};
use crate::format::monster::Exception;
use crate::project::recovery::{Abandoned, Recovery, UnfinishedScript};
use crate::project::{Edit, Files};
use crate::values::{actions, alike, properties};
use crate::{monster, refuse};

#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub target: Target,
    pub slot: DraftSlot,
    pub text: String,
}

/// What the text is for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum DraftSlot {
    /// The value of a key, which also goes to the other selected targets.
    Value {
        key: String,
        label: String,
        peers: Vec<Target>,
    },
    /// The value of a key that a def or an NPC type does not have yet.
    NewKey { key: String },
    /// The script of a def's action, which read `began_as` when the typing began.
    Script { action: String, began_as: String },
    /// One of a script place's three numbers, in a world's axes.
    Coordinate { place: PlaceId, axis: usize },
    /// Why a monster does without this joint or socket.
    Exception { id: String },
    /// A number of some joints' pose, which becomes a key.
    Pose(monster::PoseValue),
}

impl DraftSlot {
    fn is_same_box(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Value { key: own, .. }, Self::Value { key: other, .. })
            | (Self::Script { action: own, .. }, Self::Script { action: other, .. })
            | (Self::Exception { id: own }, Self::Exception { id: other }) => own == other,
            (Self::NewKey { .. }, Self::NewKey { .. }) => true,
            (Self::Pose(own), Self::Pose(other)) => {
                (own.channel, own.axis) == (other.channel, other.axis)
            }
            (Self::Coordinate { .. }, _) => self == other,
            _ => false,
        }
    }
}

impl Draft {
    /// Completes "Undo ...".
    pub fn label(&self) -> String {
        match &self.slot {
            DraftSlot::Value { label, .. } => format!("Set {}", label.to_lowercase()),
            DraftSlot::NewKey { key } => format!("Add {key}"),
            DraftSlot::Script { action, .. } => format!("Edit {action}"),
            DraftSlot::Coordinate { place, .. } => format!("Move a place in {}", place.action),
            DraftSlot::Exception { .. } => "Record an exception".to_owned(),
            DraftSlot::Pose(_) => "Pose".to_owned(),
        }
    }

    /// Whether both come from the same box.
    pub fn is_for_same_box(&self, other: &Self) -> bool {
        self.target == other.target && self.slot.is_same_box(&other.slot)
    }

    /// Writes the text into its file, or says why the file cannot hold it.
    pub fn apply(&self, edit: &mut Edit<'_>) -> Result<(), Refusal> {
        let Self { target, slot, text } = self;
        match slot {
            DraftSlot::Value { key, peers, .. } => {
                let value = match alike::property_at(edit, *target, key) {
                    Some(property) => alike::resolve(&property, text)?,
                    None => text.into(),
                };
                if let Some(moved) = alike::moved_as_one(edit, *target, peers, key, &value)? {
                    return moved.commit(edit);
                }
                alike::set_on_peers(edit, *target, peers, key, Some(text))?;
                if alike::sizes_a_line(edit, *target, key) {
                    return alike::preview_typed(edit, *target, key, Some(&value))?.commit(edit);
                }
                refactor::set_or_rename(edit, *target, key, &value)
            }
            DraftSlot::NewKey { key } => {
                let properties = properties::of(edit, *target, None);
                let is_set = properties
                    .iter()
                    .any(|property| property.key == *key && property.value.is_some());
                if is_set {
                    refuse!("`{key}` is already set above");
                }
                properties::set(edit, *target, key, Some(text))
            }
            DraftSlot::Script { action, began_as } => {
                let script = self.merged_script(edit, action, began_as)?;
                if self.filed_script(edit).is_none() {
                    actions::set_action(edit, target.file, action, Some(""))?;
                }
                actions::set_action(edit, target.file, action, Some(&script))
            }
            DraftSlot::Coordinate { place, axis } => {
                let mut position = place.find(edit)?.position;
                position[*axis] = number::typed(text)? as f32;
                place.move_to(edit, position)
            }
            DraftSlot::Pose(value) => monster::change(edit, target.file, |monster| {
                value.set(monster, number::typed(text)? as f32);
                Ok(None)
            }),
            DraftSlot::Exception { id } => monster::change(edit, target.file, |monster| {
                monster.rig.exceptions.retain(|other| other.id != *id);
                monster.rig.exceptions.push(Exception {
                    id: id.clone(),
                    reason: text.clone(),
                });
                Ok(None)
            }),
        }
    }

    /// What the file now has for the action that a script is for.
    pub fn filed_script(&self, files: &Files) -> Option<String> {
        let DraftSlot::Script { action, .. } = &self.slot else {
            return None;
        };
        let document = files.get(self.target.file)?;
        let actions = document.def()?.actions();
        let action = actions.iter().find(|other| other.name == *action)?;
        Some(action.script(document.bytes()))
    }

    /// For a script whose action has been changed since the typing began: the same text, as if it had
    /// been typed over what the file has now. Applying that drops the other change.
    pub fn overriding(&self, files: &Files) -> Option<Self> {
        let DraftSlot::Script { action, began_as } = &self.slot else {
            return None;
        };
        let filed = self.filed_script(files).filter(|filed| filed != began_as)?;
        let overriding = Self {
            slot: DraftSlot::Script {
                action: action.clone(),
                began_as: filed,
            },
            ..self.clone()
        };
        let can_be_written = overriding.script_obstacle(files).is_none();
        can_be_written.then_some(overriding)
    }

    /// Why a script cannot be written as it stands. Unlike trying an edit, it is cheap enough for every frame.
    pub fn script_obstacle(&self, files: &Files) -> Option<Refusal> {
        let DraftSlot::Script { action, began_as } = &self.slot else {
            return None;
        };
        let document = files.get(self.target.file)?;
        let def = document.def()?;
        // An action that is not in the file yet cannot be tried without adding it.
        self.filed_script(files)?;
        let script = self.merged_script(files, action, began_as);
        script
            .and_then(|script| def.set_action(document.bytes(), action, Some(&script)))
            .err()
    }

    /// The typed script, with whatever else has been done to the action since the typing began.
    fn merged_script(
        &self,
        files: &Files,
        action: &str,
        began_as: &str,
    ) -> Result<String, Refusal> {
        let Some(filed) = self.filed_script(files).filter(|filed| filed != began_as) else {
            return Ok(self.text.clone());
        };
        match merge::three_ways(began_as.as_bytes(), self.text.as_bytes(), filed.as_bytes()) {
            Some(merged) => Ok(String::from_utf8_lossy(&merged).into_owned()),
            None => {
                refuse!(
                    "the same lines of `{action}` have been changed in the file since you began typing"
                )
            }
        }
    }
}

impl Recovery {
    /// Like [`Self::keep`], with what is being typed as well.
    pub fn keep_with_drafts(
        &mut self,
        files: &Files,
        drafts: &[Draft],
        is_saving: bool,
    ) -> io::Result<()> {
        let mut files = Cow::Borrowed(files);
        let mut scripts = Vec::new();
        for draft in drafts {
            match files.after(|edit| draft.apply(edit)) {
                Ok(with_draft) => files = Cow::Owned(with_draft),
                Err(_) => scripts.extend(unfinished_script(&files, draft)),
            }
        }
        self.keep_with_scripts(&files, scripts, is_saving)
    }
}

fn unfinished_script(files: &Files, draft: &Draft) -> Option<UnfinishedScript> {
    let DraftSlot::Script { action, began_as } = draft.slot.clone() else {
        return None;
    };
    let path = files.get(draft.target.file)?.path().to_string();
    Some(UnfinishedScript {
        path,
        action,
        began_as,
        text: draft.text.clone(),
    })
}

impl Abandoned {
    /// The scripts that were being typed and did not fit their defs yet. Ask after [`Self::restore`].
    pub fn drafts(&self, files: &Files) -> Vec<Draft> {
        let draft_of = |script: &UnfinishedScript| {
            Some(Draft {
                target: Target::file(files.find(&script.path)?),
                slot: DraftSlot::Script {
                    action: script.action.clone(),
                    began_as: script.began_as.clone(),
                },
                text: script.text.clone(),
            })
        };
        self.scripts().iter().filter_map(draft_of).collect()
    }
}
