//! Pieces of story that take several defs and lines to make, written with only what the engine runs.
//!
//! [`Grounds`] turns what was pointed at into places that work. A [`Recipe`] holds those and the answers of
//! its dialog, and gives a [`Writing`]: all that it adds, which can be shown before it is made.

mod gate;
mod gateway;
mod grounds;
mod key;
mod sides;
mod writing;

use glam::Vec3;

pub use gate::{Lock, fights};
pub use gateway::{Gateway, Side};
pub use grounds::{Area, Grounds};
pub use writing::Writing;

use crate::base::space::Bounds;
use crate::base::{FileId, Refusal};
use crate::format::pawn_key;
use crate::project::{Edit, Files};
use crate::refuse;
use crate::schema::{DefType, NameKind};
use crate::world::building::spaced;
use writing::script_place;

/// Each enemy takes a def and a line.
pub const MAX_ENEMIES: usize = 16;
const MAX_MESSAGE_CHARS: usize = 200;
/// A pickup is a cube of side 1 round its position.
const PICKUP_LIFT: Vec3 = Vec3::new(0.0, 0.0, 0.5);

#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    /// Of its main def. Its other defs, its flag and its group are named after this.
    pub name: String,
    /// What the player reads. A gate says it while it is shut.
    pub message: String,
    pub beat: Beat,
}

/// What happens. Every point is on a floor, in the world's axes.
#[derive(Clone, Debug, PartialEq)]
pub enum Beat {
    Message {
        area: Area,
        is_once: bool,
    },
    Ambush {
        area: Area,
        enemy: String,
        spots: Vec<Vec3>,
    },
    /// An objective to reach a place.
    Destination {
        area: Area,
    },
    Secret {
        area: Area,
        reward: String,
        spot: Vec3,
    },
    Gate {
        gateway: Box<Gateway>,
        lock: Lock,
    },
}

impl Beat {
    /// The type of the def that gets the recipe's name, and a word for it.
    fn main_def(&self) -> (DefType, &'static str) {
        match self {
            Self::Message { .. } => (DefType::Trigger, "Message"),
            Self::Ambush { .. } => (DefType::Trigger, "Ambush"),
            Self::Destination { .. } => (DefType::Objective, "Reach"),
            Self::Secret { .. } => (DefType::Trigger, "Secret"),
            Self::Gate { .. } => (DefType::Trigger, "Gate"),
        }
    }

    fn usual_message(&self) -> &'static str {
        match self {
            Self::Message { .. } => "Something stirs.",
            Self::Ambush { .. } => "It is an ambush!",
            Self::Destination { .. } => "You have arrived.",
            Self::Secret { .. } => "You have found a secret.",
            Self::Gate { lock, .. } => lock.usual_message(),
        }
    }

    /// What the designer should know of its places.
    pub fn warnings(&self) -> Vec<&'static str> {
        let (areas, has_way_round) = match self {
            Self::Message { area, .. }
            | Self::Ambush { area, .. }
            | Self::Destination { area }
            | Self::Secret { area, .. } => (vec![*area], false),
            Self::Gate { gateway, .. } => (
                vec![gateway.near.area, gateway.far.area],
                gateway.has_way_round,
            ),
        };

        let mut warnings = Vec::new();
        if has_way_round {
            warnings.push("the player can walk round this gate");
        }
        if areas.iter().any(|area| area.shows_cube) {
            warnings.push(
                "the game puts a solid cube on a trigger's first corner, and no corner here has a floor to bury it in",
            );
        }
        warnings
    }

    /// Says so if an ambush has enemies that cannot notice a player anywhere in its area.
    pub fn unaware_enemies(&self, files: &Files) -> Option<String> {
        let Self::Ambush { area, enemy, spots } = self else {
            return None;
        };
        let file = files.index().resolve(NameKind::Npc, enemy, None)?;
        let range = files.get(file)?.pawn()?.get(pawn_key::AGGRO_RANGE)?;
        let Bounds { min, max } = area.bounds;
        let is_unaware = |spot: &&Vec3| spot.distance(spot.clamp(min, max)) > range;

        let count = spots.iter().filter(is_unaware).count();
        let total = spots.len();
        (count > 0).then(|| {
            format!("{count} of {total} will not notice a player in the area: the aggro range of {enemy} is {range}")
        })
    }
}

impl Recipe {
    /// With a free name and the usual message, for the world in `file`.
    pub fn proposed(files: &Files, file: FileId, beat: Beat) -> Self {
        let (def_type, word) = beat.main_def();
        Self {
            name: writing::proposed_name(files, file, def_type, word),
            message: beat.usual_message().to_owned(),
            beat,
        }
    }

    /// Adds it to the world in `file`, and selects its group.
    pub fn apply(&self, edit: &mut Edit<'_>, file: FileId) -> Result<(), Refusal> {
        self.writing(edit, file)?.commit(edit)
    }

    /// All that it would add to the world in `file` and to the project, or why it cannot.
    pub fn writing(&self, files: &Files, file: FileId) -> Result<Writing, Refusal> {
        let name = self.name.trim();
        let message = message_line(&self.message)?;
        let mut writing = Writing::new(files, file, self.beat.main_def().0, name)?;

        match &self.beat {
            Beat::Message { area, is_once } => {
                if message.is_none() {
                    refuse!("write the message that the player is to read");
                }
                writing.add_trigger(name, area, *is_once, message)?;
            }
            Beat::Ambush { area, enemy, spots } => {
                require_known(files, file, NameKind::Npc, enemy)?;
                ambush(&mut writing, files, name, area, enemy, spots, message)?;
            }
            Beat::Destination { area } => {
                writing.add_objective(files, name, &["type = reach", "count = 1"], message)?;
                let words = format!("{name} Place");
                let trigger = writing::proposed_name(files, file, DefType::Trigger, &words);
                let trigger = writing.free_name(files, &trigger);
                writing.add_trigger(&trigger, area, true, [format!("objective {name} += 1")])?;
            }
            Beat::Secret { area, reward, spot } => {
                require_known(files, file, NameKind::Pickup, reward)?;
                let place = script_place(*spot + PICKUP_LIFT);
                // With no respawn time of its own, it would be back after 30 seconds.
                let spawn = format!("spawn_pickup {reward} {place} 0");
                writing.add_trigger(name, area, true, message.into_iter().chain([spawn]))?;
            }
            Beat::Gate { gateway, lock } => {
                let Some(message) = message else {
                    refuse!("write what the gate tells a player who cannot pass yet")
                };
                gate::write(&mut writing, files, name, gateway, lock, &message)?;
            }
        }
        writing.check_names(files)?;
        Ok(writing)
    }
}

/// One def and one line for each enemy, since the engine carries out only the last `spawn_pawn` of a run.
fn ambush(
    writing: &mut Writing,
    files: &Files,
    name: &str,
    area: &Area,
    enemy: &str,
    spots: &[Vec3],
    mut message: Option<String>,
) -> Result<(), Refusal> {
    if !(1..=MAX_ENEMIES).contains(&spots.len()) {
        refuse!("an ambush has from 1 to {MAX_ENEMIES} enemies");
    }
    for (index, &spot) in spots.iter().enumerate() {
        let def = match index {
            0 => name.to_owned(),
            _ => writing.free_name(files, &format!("{name}_Enemy{}", index + 1)),
        };
        let spawn = format!("spawn_pawn {enemy} {}", script_place(spot));
        writing.add_trigger(&def, area, true, message.take().into_iter().chain([spawn]))?;
    }
    Ok(())
}

/// `None` for no text.
fn message_line(text: &str) -> Result<Option<String>, Refusal> {
    let text = text.trim();
    if text.contains(['"', '{', '}']) {
        refuse!(
            "a message cannot hold a double quote or a brace: the game has no way to escape one"
        );
    } else if text.contains(char::is_control) {
        refuse!("a message is one line of text");
    } else if text.chars().count() > MAX_MESSAGE_CHARS {
        refuse!("a message has at most {MAX_MESSAGE_CHARS} characters");
    }
    Ok((!text.is_empty()).then(|| format!("msg \"{text}\"")))
}

/// Refuses unless a script in this world can name the NPC type or the pickup.
fn require_known(files: &Files, file: FileId, kind: NameKind, name: &str) -> Result<(), Refusal> {
    let noun = kind.label();
    if name.is_empty() {
        refuse!("choose the {noun}; if the project has none, make one first");
    } else if !files.index().knows(kind, name, Some(files.require(file)?)) {
        refuse!("there is no {noun} `{name}`");
    } else if name.contains(|letter: char| letter.is_whitespace() || "\"{}".contains(letter)) {
        refuse!("a script cannot name `{name}`, which holds a space, a quote or a brace");
    }
    Ok(())
}

fn pickup_line(name: &str, spot: Vec3) -> String {
    format!("pickup {name} {} 0", spaced(spot + PICKUP_LIFT))
}
