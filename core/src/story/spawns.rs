//! The NPCs and pickups that a world's triggers bring into it.

use bstr::ByteSlice;

use super::hooks::action_for;
use crate::format::Document;
use crate::format::ozls::{Goal, Opcode, Statement, Topic};
use crate::format::ozone::{Kind, World, line_key};
use crate::project::Files;
use crate::schema::{DefType, NameKind};

/// The opcode that spawns an NPC or a pickup.
pub(crate) fn opcode_for(kind: Kind) -> Opcode {
    if kind == Kind::Npc {
        Opcode::SpawnPawn
    } else {
        Opcode::SpawnPickup
    }
}

/// What entering each of the world's triggers once spawns of `kind`. `trigger_named` finds a trigger's def.
pub(crate) fn by_triggers<'a>(
    world: &World,
    kind: Kind,
    trigger_named: impl Fn(&str) -> Option<&'a Document>,
) -> Vec<String> {
    let names = world
        .of_kind(Kind::Trigger)
        .filter_map(|entry| entry.item.get(line_key::DEF));
    names
        .filter_map(|name| last_spawn(trigger_named(&name)?, opcode_for(kind)))
        .collect()
}

/// The engine carries out only the last spawn of a run.
fn last_spawn(trigger: &Document, opcode: Opcode) -> Option<String> {
    let text = trigger.bytes();
    let spans = action_for(trigger.def()?, Topic::TriggerEnter)?.statements(text);
    let spawn = spans
        .map(|span| Statement::read(text, span))
        .filter(|statement| statement.opcode == Some(opcode))
        .last()?;
    let name = text[spawn.arguments.first()?.clone()].to_str_lossy();
    Some(name.trim_matches('"').to_owned())
}

pub(crate) fn trigger_named<'a>(files: &'a Files, name: &str) -> Option<&'a Document> {
    let kind = NameKind::Def(DefType::Trigger);
    Some(files.get(files.index().resolve(kind, name, None)?)?)
}

impl Goal<'_> {
    /// How many of its targets the world's triggers spawn.
    pub(crate) fn spawned_in<'a>(
        &self,
        world: &World,
        trigger_named: impl Fn(&str) -> Option<&'a Document>,
    ) -> usize {
        let spawned = by_triggers(world, self.kind, trigger_named);
        let is_target = |name: &&String| self.target.is_none_or(|target| target == *name);
        spawned.iter().filter(is_target).count()
    }

    /// How many of its targets the world places, or its triggers spawn.
    pub fn supply_in(&self, files: &Files, world: &World) -> usize {
        self.placed_in(world) + self.spawned_in(world, |name| trigger_named(files, name))
    }

    /// Like [`Self::against`], counting what triggers spawn.
    pub fn against_supply(&self, files: &Files, world: &World) -> String {
        let supply = self.supply_in(files, world);
        format!("{} of {supply} {}", self.count, self.noun())
    }
}
