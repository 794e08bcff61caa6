//! The places that scripts name. A script writes them with Y up; here they are in a world's axes, with Z up.

use bstr::ByteSlice;
use glam::Vec3;

use super::statements::add_statement;
use crate::base::number::{shortest, tidy, whole_float};
use crate::base::space::{to_file, to_view};
use crate::base::text::{self, Span, Splice};
use crate::base::{FileId, Refusal};
use crate::campaign::placing::likely_name;
use crate::format::ozls::{Action, Opcode, Statement, check_name};
use crate::format::ozone::Kind;
use crate::format::settings::Player;
use crate::project::{Edit, Files};
use crate::refuse;

/// A pickup is a box of 1, with its position in the middle.
const PICKUP_HEIGHT: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlaceKind {
    Teleport,
    Npc,
    Pickup,
}

impl PlaceKind {
    pub fn of_opcode(word: &str) -> Option<Self> {
        let all = [Self::Teleport, Self::Npc, Self::Pickup];
        all.into_iter().find(|kind| kind.opcode() == word)
    }

    pub fn opcode(self) -> &'static str {
        match self {
            Self::Teleport => Opcode::Teleport.name(),
            Self::Npc => Opcode::SpawnPawn.name(),
            Self::Pickup => Opcode::SpawnPickup.name(),
        }
    }

    /// The kind of world line that it makes.
    pub fn spawns(self) -> Option<Kind> {
        match self {
            Self::Teleport => None,
            Self::Npc => Some(Kind::Npc),
            Self::Pickup => Some(Kind::Pickup),
        }
    }

    /// How far above the floor its place belongs. A teleport sets the eye, and nothing lifts that.
    pub fn height(self, player: Player) -> f32 {
        match self {
            Self::Teleport => player.eye,
            Self::Npc => 0.0,
            Self::Pickup => PICKUP_HEIGHT,
        }
    }
}

/// Which place of which script. It outlasts edits that add and remove no place before it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PlaceId {
    pub def: FileId,
    pub action: String,
    /// Among the places of that action.
    pub index: usize,
}

/// A `teleport`, `spawn_pawn` or `spawn_pickup` whose three numbers can be read.
#[derive(Clone, Debug)]
pub struct ScriptPlace {
    pub id: PlaceId,
    pub kind: PlaceKind,
    /// Of what is spawned. Empty for a teleport.
    pub name: String,
    pub position: Vec3,
    /// In the order in which they are written.
    numbers: [Span; 3],
    pub(crate) statement: Span,
}

impl ScriptPlace {
    pub(crate) fn all_in(files: &Files, def: FileId) -> Vec<Self> {
        let Some(document) = files.get(def) else {
            return Vec::new();
        };
        let actions = document.def().map_or(&[][..], |it| it.actions());
        let mut seen = std::collections::HashSet::new();
        // An edit goes by the action's name, and so cannot reach a second one of that name.
        let distinct = actions.iter().filter(|action| seen.insert(&action.name));
        distinct
            .flat_map(|action| Self::read_all(document.bytes(), def, action))
            .collect()
    }

    pub fn in_action(files: &Files, def: FileId, action: &str) -> Vec<Self> {
        let found = files
            .get(def)
            .and_then(|it| Some((it.bytes(), it.def()?.action(action)?)));
        found.map_or_else(Vec::new, |(text, action)| Self::read_all(text, def, action))
    }

    fn read_all(text: &[u8], def: FileId, action: &Action) -> Vec<Self> {
        let mut places = Vec::new();
        for statement in action.read_statements(text) {
            let id = PlaceId {
                def,
                action: action.name.clone(),
                index: places.len(),
            };
            places.extend(Self::read(text, &statement, id));
        }
        places
    }

    fn read(text: &[u8], statement: &Statement, id: PlaceId) -> Option<Self> {
        let kind = PlaceKind::of_opcode(statement.opcode?.name())?;
        let (name, numbers) = match (kind, statement.arguments.as_slice()) {
            (PlaceKind::Teleport, numbers) => (&b""[..], numbers),
            (_, [name, numbers @ ..]) => (&text[name.clone()], numbers),
            (_, []) => return None,
        };
        let numbers: [Span; 3] = numbers.first_chunk()?.clone();
        let [x, y, z] = numbers.clone().map(|span| whole_float(&text[span]));
        let position = to_file(Vec3::new(x?, y?, z?));
        position.is_finite().then(|| Self {
            id,
            kind,
            name: name.to_str_lossy().trim_matches('"').to_owned(),
            position,
            numbers,
            statement: statement.span.clone(),
        })
    }

    /// "teleport", or "spawn_pawn Imp".
    pub fn title(&self) -> String {
        let title = format!("{} {}", self.kind.opcode(), self.name);
        title.trim_end().to_owned()
    }
}

impl PlaceId {
    pub fn find(&self, files: &Files) -> Result<ScriptPlace, Refusal> {
        let places = ScriptPlace::in_action(files, self.def, &self.action);
        match places.into_iter().nth(self.index) {
            Some(place) => Ok(place),
            None => refuse!("`{}` no longer has that place", self.action),
        }
    }

    /// Rewrites only the numbers that change.
    pub fn move_to(&self, edit: &mut Edit<'_>, position: Vec3) -> Result<(), Refusal> {
        let place = self.find(edit)?;
        let old = to_view(place.position).to_array();
        let new = to_view(finite(position)?).to_array();
        let changed = (0..3).filter(|&axis| old[axis] != new[axis]);
        let splices = changed
            .map(|axis| Splice::replace(place.numbers[axis].clone(), shortest(tidy(new[axis]))))
            .collect();
        edit.splice(self.def, splices)
    }

    /// Removes its whole statement.
    pub fn remove(&self, edit: &mut Edit<'_>) -> Result<(), Refusal> {
        let statement = self.find(edit)?.statement;
        let removal = text::remove_entry(edit.require(self.def)?.bytes(), statement);
        edit.splice(self.def, vec![removal])
    }
}

fn finite(position: Vec3) -> Result<Vec3, Refusal> {
    if !position.is_finite() {
        refuse!("that place is out of range");
    }
    Ok(position)
}

/// A statement that waits to be given its place.
#[derive(Clone, Debug, PartialEq)]
pub struct NewPlace {
    pub def: FileId,
    pub action: String,
    pub kind: PlaceKind,
    /// The line of the script that it follows, from 0. `None` is the last.
    pub after_line: Option<usize>,
}

impl NewPlace {
    /// It spawns what `world` is most likely to want.
    pub fn add(&self, edit: &mut Edit<'_>, world: FileId, position: Vec3) -> Result<(), Refusal> {
        let mut words = vec![self.kind.opcode().to_owned()];
        if let Some(kind) = self.kind.spawns() {
            let name = likely_name(edit, world, kind).filter(|name| check_name(name).is_ok());
            let Some(name) = name else {
                refuse!("the project has no NPC type to spawn yet")
            };
            words.push(name);
        }
        let written = to_view(finite(position)?).to_array();
        words.extend(written.map(|number| shortest(tidy(number))));
        add_statement(
            edit,
            self.def,
            &self.action,
            self.after_line,
            &words.join(" "),
        )
    }
}
