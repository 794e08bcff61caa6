//! The columns that are worked out, not written in a file.

use super::{Subject, Table};
use crate::base::{FileId, Target};
use crate::campaign::structure::world_of;
use crate::format::ozls::weapon::STAMINA_REGAINED_A_SECOND;
use crate::format::ozls::{Def, def_key};
use crate::format::ozone::Kind;
use crate::project::Files;
use crate::project::index::Symbol;
use crate::project::lookup::def_of;
use crate::schema::DefType;

pub struct Figure {
    pub label: &'static str,
    /// How it is worked out.
    pub help: &'static str,
    work_out: fn(&Table, &Files, FileId) -> Option<f64>,
}

impl Figure {
    pub(super) fn of(&self, table: &Table, files: &Files, row: FileId) -> Option<f64> {
        (self.work_out)(table, files, row).filter(|number| number.is_finite())
    }
}

const USES: Figure = Figure {
    label: "Uses",
    help: "How often a world's line or a def names it.",
    work_out: |_, files, row| {
        let symbol = Symbol::defined_at(files, Target::file(row))?;
        Some(symbol.uses(files).len() as f64)
    },
};

const OF_WEAPONS: &[Figure] = &[
    Figure {
        label: "Damage/s",
        help: "Whole damage × projectiles ÷ shot interval, if all hit. Melee: whole damage ÷ swing interval.",
        work_out: |_, files, row| weapon_damage_a_second(def_of(files, row)?),
    },
    Figure {
        label: "Sustained",
        help: "Damage a second over a magazine and its reload. Melee: as fast as stamina comes back.",
        work_out: |_, files, row| sustained_damage_a_second(def_of(files, row)?),
    },
    USES,
];

const OF_SPELLS: &[Figure] = &[
    Figure {
        label: "Damage/s",
        help: "Damage × projectiles ÷ cooldown, if all hit, without burning. A blast counts one target.",
        work_out: |_, files, row| spell_damage_a_second(def_of(files, row)?),
    },
    USES,
];

const OF_MISSIONS: &[Figure] = &[
    Figure {
        label: "Order",
        help: "Its place in play, by `next` from the first mission.",
        work_out: |table, _, row| table.play_order.get(&row).map(|&place| place as f64),
    },
    Figure {
        label: "NPCs",
        help: "The `npc` lines of its world.",
        work_out: |_, files, row| lines_in_world(files, row, Kind::Npc),
    },
    Figure {
        label: "Pickups",
        help: "The `pickup` lines of its world.",
        work_out: |_, files, row| lines_in_world(files, row, Kind::Pickup),
    },
];

pub(super) fn of(subject: Subject) -> &'static [Figure] {
    if subject == Subject::Def(DefType::Weapon) {
        OF_WEAPONS
    } else if subject == Subject::Def(DefType::Spell) {
        OF_SPELLS
    } else if subject == Subject::Def(DefType::Mission) {
        OF_MISSIONS
    } else {
        &[USES]
    }
}

fn lines_in_world(files: &Files, mission: FileId, kind: Kind) -> Option<f64> {
    let world = files.get(world_of(files, mission)?)?.world()?;
    Some(world.of_kind(kind).count() as f64)
}

fn weapon_damage_a_second(weapon: &Def) -> Option<f64> {
    let damage = weapon.stat(def_key::DAMAGE).trunc();
    if weapon.is_melee() {
        Some(damage / weapon.interval(def_key::SWING_SPEED)?)
    } else {
        Some(damage * weapon.projectiles() / weapon.interval(def_key::FIRE_RATE)?)
    }
}

fn sustained_damage_a_second(weapon: &Def) -> Option<f64> {
    let unbroken = weapon_damage_a_second(weapon)?;
    if weapon.is_melee() {
        let swing_secs = weapon.interval(def_key::SWING_SPEED)?;
        let recovery_secs = weapon.stat(def_key::STAMINA_COST) / STAMINA_REGAINED_A_SECOND;
        return Some(unbroken * swing_secs / swing_secs.max(recovery_secs));
    }

    let shots = weapon.stat(def_key::MAGAZINE).trunc();
    if shots <= 0.0 {
        return Some(unbroken);
    }
    let firing_secs = shots * weapon.interval(def_key::FIRE_RATE)?;
    let reload_secs = weapon.stat(def_key::RELOAD_TIME).max(0.0);
    Some(unbroken * firing_secs / (firing_secs + reload_secs))
}

fn spell_damage_a_second(spell: &Def) -> Option<f64> {
    if spell.stat(def_key::TARGETS_SELF) != 0.0 {
        return None;
    }
    let is_blast = spell.stat(def_key::RADIUS) > 0.0;
    let hits = if is_blast { 1.0 } else { spell.projectiles() };
    Some(spell.stat(def_key::DAMAGE) * hits / spell.interval(def_key::COOLDOWN)?)
}
