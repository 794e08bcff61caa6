//! What an objective counts, and how many of those a world holds.

use std::collections::BTreeMap;

use super::{Def, def_key};
use crate::format::ozone::{Kind, World, line_key};
use crate::schema::NameKind;

#[derive(Clone, Copy, Debug)]
pub struct Goal<'a> {
    /// [`Kind::Npc`] or [`Kind::Pickup`].
    pub kind: Kind,
    /// `None` counts any.
    pub target: Option<&'a str>,
    pub count: usize,
}

impl<'a> Goal<'a> {
    /// `None` for a type that the game does not advance. With no type, the server counts kills.
    pub fn of(objective: &'a Def) -> Option<Self> {
        let kind = match objective.get(def_key::TYPE) {
            Some("collect") => Kind::Pickup,
            Some("kill") | None => Kind::Npc,
            Some(_) => return None,
        };
        let target = objective
            .get(def_key::TARGET)
            .filter(|target| *target != "*");
        Some(Self {
            kind,
            target,
            count: objective
                .get(def_key::COUNT)
                .map_or(1, |count| count as usize),
        })
    }

    pub fn name_kind(&self) -> NameKind {
        if self.kind == Kind::Npc {
            NameKind::Npc
        } else {
            NameKind::Pickup
        }
    }

    pub fn noun(&self) -> &'a str {
        self.target.unwrap_or(if self.kind == Kind::Npc {
            "NPCs"
        } else {
            "pickups"
        })
    }

    pub fn placed_in(&self, world: &World) -> usize {
        world
            .of_kind(self.kind)
            .filter(|entry| {
                self.target.is_none() || entry.item.get(line_key::TYPE).as_deref() == self.target
            })
            .count()
    }

    /// "4 of 7 Walker".
    pub fn against(&self, world: &World) -> String {
        format!(
            "{} of {} {}",
            self.count,
            self.placed_in(world),
            self.noun()
        )
    }
}

/// How many lines of each NPC type, or of each pickup, a world has.
pub fn census(world: &World, kind: Kind) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for name in world
        .of_kind(kind)
        .filter_map(|entry| entry.item.get(line_key::TYPE))
    {
        *counts.entry(name.into_owned()).or_default() += 1;
    }
    counts
}
