//! What a script's statements do to the world.

use std::sync::Arc;

use glam::Vec3;

use super::events::Objective;
use super::{Play, script};
use crate::base::ItemId;
use crate::base::space::to_file;
use crate::format::ozls::Opcode;
use crate::format::ozone::{Item, Kind};
use crate::project::Files;

const MAX_SPAWNED: usize = 512;
const MAX_MESSAGES: usize = 8;

impl Play {
    pub(super) fn carry_out(&mut self, files: &Files, opcode: Opcode, rest: &str) {
        if let Some(held) = &mut self.held_effects
            && changes_the_scene(opcode)
        {
            return held.push((opcode, rest.to_owned()));
        }

        let word = |at: usize| word_in(rest, at);
        let number = |at: usize| script::number(word(at));
        let triple = |first: usize| Vec3::from([0, 1, 2].map(|axis| number(first + axis)));

        match opcode {
            Opcode::Msg => self
                .messages
                .push((self.steps, rest.trim_matches('"').to_owned())),
            Opcode::Heal => self.change_health(number(0)),
            Opcode::Damage => self.change_health(-number(0)),
            Opcode::GiveXp => {
                let xp = self.memory.stat("xp") + number(0);
                self.memory.stats.insert("xp", xp);
            }
            Opcode::EmitEvent => self.emit_named(word(0), "", None),
            Opcode::ChangeWorld => self.change_world(files, word(0), None),
            Opcode::Teleport => self.body = self.level().teleport(self.body, point_in(rest, 0)),
            Opcode::SetFog => self.atmosphere.set_fog(triple(0), number(3)),
            Opcode::SetAmbient => self.atmosphere.ambient = Some(triple(0)),
            Opcode::RestoreFog => self.atmosphere.restore_fog(),
            Opcode::RestoreAmbient => self.atmosphere.restore_ambient(),
            Opcode::Objective => self.change_objective(files, word(0), word(1), number(2).trunc()),
            Opcode::ApplyAreaDamage => self.damage_around(number(0), number(1)),
            Opcode::SpawnPawn | Opcode::SpawnPickup => self.spawn(files, opcode, rest),
            // The others affect only sound, the sky or items, so their line in the log is all they do.
            _ => {}
        }

        let too_many = self.messages.len().saturating_sub(MAX_MESSAGES);
        self.messages.drain(..too_many);
    }

    /// An objective that the mission does not list joins the others.
    fn change_objective(&mut self, files: &Files, id: &str, sign: &str, value: f32) {
        let index = match self
            .objectives
            .iter()
            .position(|objective| objective.id == id)
        {
            Some(index) => index,
            None => {
                self.objectives.push(Objective::named(files, id));
                self.objectives.len() - 1
            }
        };
        let progress = script::apply(sign, self.objectives[index].progress as f32, value);
        self.advance(index, progress as i32);
    }

    fn damage_around(&mut self, radius: f32, damage: f32) {
        for index in 0..self.visit.npcs.len() {
            let npc = &mut self.visit.npcs[index];
            if npc.body.feet.distance(self.body.feet) <= radius {
                npc.health -= damage;
            }
            if npc.health <= 0.0 {
                self.defeat(index);
            }
        }
    }

    fn spawn(&mut self, files: &Files, opcode: Opcode, rest: &str) {
        if self.visit.spawned.len() >= MAX_SPAWNED {
            return;
        }
        if let Some(item) = spawned_by(opcode, rest) {
            self.visit.spawned.push((ItemId::fresh(), Arc::new(item)));
        }
        self.visit.refresh(files);
    }
}

fn changes_the_scene(opcode: Opcode) -> bool {
    matches!(
        opcode,
        Opcode::Teleport | Opcode::ChangeWorld | Opcode::SpawnPawn | Opcode::SpawnPickup
    )
}

/// An argument of a statement, without its quotes. `rest` is what follows the opcode.
pub(super) fn word_in(rest: &str, index: usize) -> &str {
    let word = rest.split_whitespace().nth(index);
    word.unwrap_or_default().trim_matches('"')
}

/// The place that three arguments give, in a world's axes.
pub(super) fn point_in(rest: &str, first: usize) -> Vec3 {
    let numbers = [0, 1, 2].map(|axis| script::number(word_in(rest, first + axis)));
    to_file(Vec3::from(numbers))
}

/// The world's line that would place the same.
pub(super) fn spawned_by(opcode: Opcode, rest: &str) -> Option<Item> {
    let kind = if opcode == Opcode::SpawnPawn {
        Kind::Npc
    } else {
        Kind::Pickup
    };
    let keyword = kind.schema().keyword;
    let name = word_in(rest, 0);
    let Vec3 { x, y, z } = point_in(rest, 1);
    let tail = word_in(rest, 4);
    Item::read(format!("{keyword} {name} {x} {y} {z} {tail}").as_bytes())
}
