//! The statements of an action's body: the opcode table, and a line split into its words.

use crate::base::text::Span;
use crate::schema::{DefType, NameKind};

#[derive(Debug)]
pub(crate) struct Opcode {
    pub name: &'static str,
    /// How it is written. Each word after the name is one argument; `[...]` ones may be left out.
    pub usage: &'static str,
    /// What its first argument names.
    pub refers_to: Option<NameKind>,
}

const fn opcode(name: &'static str, usage: &'static str) -> Opcode {
    Opcode {
        name,
        usage,
        refers_to: None,
    }
}

const fn naming(name: &'static str, usage: &'static str, kind: NameKind) -> Opcode {
    Opcode {
        name,
        usage,
        refers_to: Some(kind),
    }
}

#[rustfmt::skip]
pub(crate) const OPCODES: &[Opcode] = &[
    opcode("msg", "text"), opcode("say", "text"), naming("play_sound", "path", NameKind::Asset),
    opcode("if", "(condition)"), opcode("else", ""), opcode("endif", ""), opcode("stop", ""), opcode("end", ""),
    opcode("goto", "label"), opcode("jump", "label"), opcode("var", "name = number"),
    opcode("wtflag", "index value"), opcode("rtflag", "index"), opcode("toggle_flag", "index"),
    opcode("set_worldflag", "id value"), opcode("get_worldflag", "id"), opcode("set_cooldown", "seconds"),
    opcode("set_fog", "r g b density"), opcode("set_ambient", "r g b"), opcode("set_skybox", "name"),
    opcode("restore_fog", ""), opcode("restore_ambient", ""), opcode("restore_skybox", ""),
    opcode("heal", "amount"), opcode("damage", "amount"), opcode("give_xp", "amount"),
    opcode("playerstat", "stat op value"), opcode("consume", ""),
    naming("spawn_pawn", "type x y z", NameKind::Npc),
    naming("spawn_pickup", "type x y z [respawn]", NameKind::Pickup),
    naming("grant_item", "item [count]", NameKind::Pickup),
    naming("objective", "id op value", NameKind::Def(DefType::Objective)),
    opcode("emit_event", "topic [value]"), opcode("teleport", "x y z"),
    naming("change_world", "world", NameKind::World),
    opcode("apply_area_damage", "radius damage"),
    opcode("spawn_projectile", "speed damage life [count] [spread]"), opcode("play_clip", "name"),
];

/// The events that the engine sends. Topic `a.b` runs a def's `on_a_b`, or else its `on_b`.
#[rustfmt::skip]
pub(crate) const TOPICS: &[&str] = &[
    "trigger.enter", "trigger.exit", "zone.enter", "zone.exit", "entity.patrol", "entity.chase", "entity.return",
    "entity.death", "pickup.collect", "objective.progress", "objective.complete", "objective.fail", "mission.start",
    "mission.complete", "world.load", "player.hurt", "player.death",
];

/// One statement, as spans of its file.
pub(crate) struct Statement {
    pub span: Span,
    pub head: Span,
    pub opcode: Option<&'static Opcode>,
    pub arguments: Vec<Span>,
}

impl Statement {
    pub fn read(text: &[u8], span: Span) -> Self {
        let mut start = span.start;
        let mut words = text[span.clone()]
            .split(u8::is_ascii_whitespace)
            .filter_map(|word| {
                let word = start..start + word.len();
                start = word.end + 1;
                (!word.is_empty()).then_some(word)
            });
        let head = words.next().unwrap_or(span.start..span.start);
        let opcode = OPCODES
            .iter()
            .find(|opcode| *opcode.name.as_bytes() == text[head.clone()]);
        Self {
            span,
            head,
            opcode,
            arguments: words.collect(),
        }
    }
}
