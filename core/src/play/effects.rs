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
        let words: Vec<&str> = rest.split_whitespace().collect();
        let word = |at: usize| words.get(at).map_or("", |word| word.trim_matches('"'));
        let number = |at: usize| script::number(word(at));
        let triple = |first: usize| Vec3::from([0, 1, 2].map(|axis| number(first + axis)));
        let point = |first: usize| to_file(triple(first));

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
            Opcode::Teleport => self.body = self.level().teleport(self.body, point(0)),
            Opcode::SetFog => self.atmosphere.set_fog(triple(0), number(3)),
            Opcode::SetAmbient => self.atmosphere.ambient = Some(triple(0)),
            Opcode::RestoreFog => self.atmosphere.restore_fog(),
            Opcode::RestoreAmbient => self.atmosphere.restore_ambient(),
            Opcode::Objective => self.change_objective(files, word(0), word(1), number(2).trunc()),
            Opcode::ApplyAreaDamage => self.damage_around(number(0), number(1)),
            Opcode::SpawnPawn => self.spawn(files, Kind::Npc, word(0), point(1), word(4)),
            Opcode::SpawnPickup => self.spawn(files, Kind::Pickup, word(0), point(1), word(4)),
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

    /// `tail` is what follows the position, as on a world's line.
    fn spawn(&mut self, files: &Files, kind: Kind, name: &str, at: Vec3, tail: &str) {
        if self.visit.spawned.len() >= MAX_SPAWNED {
            return;
        }
        let keyword = kind.schema().keyword;
        let line = format!("{keyword} {name} {} {} {} {tail}", at.x, at.y, at.z);
        if let Some(item) = Item::read(line.as_bytes()) {
            self.visit.spawned.push((ItemId::fresh(), Arc::new(item)));
        }
        self.visit.refresh(files);
    }
}
