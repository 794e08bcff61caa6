//! A gate. Nothing in the engine can remove a solid, so the barrier stays and a trigger takes the player across.

use std::collections::BTreeMap;

use glam::Vec3;

use super::writing::{free_flag, read_line, script_place, stem_of};
use super::{Gateway, Writing, key, pickup_line, require_known};
use crate::base::{FileId, Refusal};
use crate::format::ozls::goal::census;
use crate::format::ozls::{Goal, Topic, def_key};
use crate::format::ozone::{Kind, World};
use crate::project::Files;
use crate::project::lookup::{def_named, def_of, mission_in};
use crate::refuse;
use crate::schema::{DefType, NameKind};
use crate::story::spawns;
use crate::world::grouping::sound_world;

/// What opens a gate.
#[derive(Clone, Debug, PartialEq)]
pub enum Lock {
    /// A new key, which lies on the floor here.
    Key(Vec3),
    /// Collecting a pickup whose def exists.
    Pickup(String),
    /// Completing an objective that exists.
    Objective(String),
    /// Defeating every NPC of this type that the world places or its triggers spawn, as a new objective.
    Fight(String),
}

impl Lock {
    pub(super) fn usual_message(&self) -> &'static str {
        match self {
            Self::Key(_) | Self::Pickup(_) => "It is locked. Find the key.",
            Self::Objective(_) | Self::Fight(_) => "It will not open until the work here is done.",
        }
    }
}

/// How many NPCs of each type a player meets in the world.
fn enemies(files: &Files, world: &World) -> BTreeMap<String, usize> {
    let mut counts = census(world, Kind::Npc);
    for name in spawns::by_triggers(world, Kind::Npc, |it| spawns::trigger_named(files, it)) {
        *counts.entry(name).or_default() += 1;
    }
    counts
}

/// What a gate in the world in `file` can wait for besides a key, each in words: every type of enemy, the latest
/// ambush's first, and then the mission's objectives.
pub fn fights(files: &Files, file: FileId) -> Vec<(Lock, String)> {
    let Some((name, world)) = files
        .get(file)
        .and_then(|it| Some((it.title(), it.world()?)))
    else {
        return Vec::new();
    };

    let ambushed = spawns::by_triggers(world, Kind::Npc, |it| spawns::trigger_named(files, it));
    let mut types: Vec<_> = enemies(files, world).into_iter().collect();
    types.sort_by_key(|(enemy, _)| Some(enemy) != ambushed.last());
    let mut locks = Vec::new();
    for (enemy, count) in types {
        let words = format!("Defeating every {enemy} ({count})");
        locks.push((Lock::Fight(enemy), words));
    }

    let mission = mission_in(files, name).and_then(|mission| def_of(files, mission));
    for name in mission
        .into_iter()
        .flat_map(|it| it.get(def_key::OBJECTIVES))
    {
        let Some(objective) = def_named(files, DefType::Objective, name) else {
            continue;
        };
        let words = match Goal::of(objective) {
            Some(goal) => format!("{name} ({} {})", goal.count, goal.noun()),
            None => name.to_owned(),
        };
        locks.push((Lock::Objective(name.to_owned()), words));
    }
    locks
}

/// `message` is the statement that says what is missing.
pub(super) fn write(
    writing: &mut Writing,
    files: &Files,
    name: &str,
    gateway: &Gateway,
    lock: &Lock,
    message: &str,
) -> Result<(), Refusal> {
    let stem = stem_of(name);
    let flag = free_flag(files, &format!("{stem}_Open"));
    writing.barrier = gateway.is_new.then_some(gateway.barrier);

    let onward = [
        format!("get_worldflag {flag}"),
        "if ($result == 1)".to_owned(),
        format!("    teleport {}", script_place(gateway.far.eye)),
        "else".to_owned(),
        format!("    {message}"),
        "endif".to_owned(),
    ];
    writing.add_trigger(name, &gateway.near.area, false, onward)?;

    // The way back asks for nothing, so that a player who has come round some other way is not shut in.
    let back = format!("teleport {}", script_place(gateway.near.eye));
    let back_name = writing.free_name(files, &format!("{name}_Back"));
    writing.add_trigger(&back_name, &gateway.far.area, false, [back])?;

    write_lock(
        writing,
        files,
        stem,
        lock,
        format!("set_worldflag {flag} 1"),
    )
}

/// `opening` is the statement that opens the gate.
fn write_lock(
    writing: &mut Writing,
    files: &Files,
    stem: &str,
    lock: &Lock,
    opening: String,
) -> Result<(), Refusal> {
    let document = files.require(writing.file)?;
    let existing = |kind: NameKind, name: &str| {
        let file = files.index().resolve(kind, name, Some(document));
        file.ok_or_else(|| Refusal(format!("no def is called `{name}`")))
    };

    match lock {
        Lock::Key(spot) => {
            let name = writing.free_name(files, &format!("{stem}_Key"));
            writing.add_def(DefType::Pickup, &name, key::def_body(files, opening));
            writing.key_line = Some(read_line(&pickup_line(&name, *spot))?);
        }
        Lock::Pickup(name) => {
            let def = existing(NameKind::Pickup, name)?;
            writing.hook = Some((def, Topic::PickupCollect, opening));
        }
        Lock::Objective(name) => {
            let def = existing(NameKind::Def(DefType::Objective), name)?;
            writing.hook = Some((def, Topic::ObjectiveComplete, opening));
        }
        Lock::Fight(enemy) => {
            let Some(&count) = enemies(files, sound_world(document)?).get(enemy) else {
                refuse!("there is nobody to fight here; place an NPC or add an ambush first")
            };
            require_known(files, writing.file, NameKind::Npc, enemy)?;

            let name = writing.free_objective_name(files, stem, "_Fight");
            let target = format!("target = {enemy}");
            let count = format!("count = {count}");
            let script = [opening, "msg \"The way is open.\"".to_owned()];
            writing.add_objective(files, &name, &["type = kill", &target, &count], script)?;
        }
    }
    Ok(())
}
