//! What may stand as an argument of a script's statement.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use super::Files;
use super::complete::{self, Offers, noted};
use super::index::flags::flags_in;
use crate::format::Document;
use crate::format::ozls::{ArgumentKind, Def, Opcode, PLAYER_STATS, Statement, Topic};
use crate::schema::field::{IMAGE, SOUND, ValueKind};
use crate::schema::{DefType, NameKind};

/// A place in a script of `document`, which may be a stand-in for the file of the same path.
pub(crate) struct ScriptSpot<'a> {
    pub files: &'a Files,
    pub document: &'a Document,
    pub def: &'a Def,
    pub offset: usize,
}

impl ScriptSpot<'_> {
    /// For the word that follows `before` on its line.
    pub fn offers_after(&self, before: &str) -> Offers {
        let begun = before.rsplit('{').next().unwrap_or_default();
        let begun = begun.trim_end_matches('"').trim().as_bytes();
        if begun.is_empty() && self.word_so_far().starts_with(b"$") {
            return self.own_variables();
        }
        if begun.is_empty() {
            return opcodes();
        }

        let statement = Statement::read(begun, 0..begun.len());
        let parameters = statement
            .signature(begun)
            .map_or(&[][..], |it| it.parameters);
        let kind = match parameters {
            [only] if only.kind == ArgumentKind::Condition => only.kind,
            _ if let Some(parameter) = parameters.get(statement.arguments.len()) => parameter.kind,
            _ => return Vec::new(),
        };
        // Enter takes an offer, so a number that is being typed must have none.
        let is_operand = matches!(
            kind,
            ArgumentKind::Condition | ArgumentKind::NumberOrVariable
        );
        if is_operand && self.word_so_far().first().is_some_and(u8::is_ascii_digit) {
            return Vec::new();
        }
        self.offers_for(statement.opcode, kind)
    }

    fn word_so_far(&self) -> &[u8] {
        let before = &self.document.bytes()[..self.offset];
        let start = before.rfind_byteset(b" \t\r\n({=").map_or(0, |at| at + 1);
        &before[start..]
    }

    pub fn offers_for(&self, opcode: Option<Opcode>, kind: ArgumentKind) -> Offers {
        let values = |kind| complete::values(self.files, self.document, kind);
        match kind {
            ArgumentKind::Name => match opcode.and_then(Opcode::refers_to) {
                Some(NameKind::WorldFlag) => self.flags(),
                Some(kind) => values(ValueKind::Reference(kind)),
                None => Vec::new(),
            },
            ArgumentKind::Sound => values(SOUND),
            ArgumentKind::Sky => values(IMAGE),
            ArgumentKind::PlayerStat => noted(PLAYER_STATS.iter().copied(), ""),
            ArgumentKind::Operator(operators) => noted(operators.iter().copied(), ""),
            ArgumentKind::Topic => noted(Topic::names(), "topic"),
            ArgumentKind::Clip => self.clips(),
            ArgumentKind::Condition | ArgumentKind::NumberOrVariable => {
                let stats = PLAYER_STATS.iter().map(|stat| format!("${stat}"));
                [self.own_variables(), noted(stats, "player")].concat()
            }
            ArgumentKind::Text
            | ArgumentKind::Number
            | ArgumentKind::Integer
            | ArgumentKind::Channel
            | ArgumentKind::FlagIndex
            | ArgumentKind::NewVariable
            | ArgumentKind::Label => Vec::new(),
        }
    }

    /// Without those that only the statement being typed makes.
    fn own_variables(&self) -> Offers {
        let text = self.document.bytes();
        let is_elsewhere = |it: &Statement| !(it.span.start..=it.span.end).contains(&self.offset);
        let names: BTreeSet<&[u8]> = (self.def.read_statements(text))
            .filter(is_elsewhere)
            .filter_map(|statement| statement.variable_written(text))
            .collect();
        let names = names.iter().map(|name| format!("${}", name.to_str_lossy()));
        noted(names, "variable")
    }

    /// A half-typed name is a flag already, and must not be offered for itself.
    fn flags(&self) -> Offers {
        let index = self.files.index();
        let is_in_another_file = |name: &String| {
            let mut users = index.mentioning(name).filter_map(|it| self.files.get(it));
            users.any(|user| {
                user.path() != self.document.path() && flags_in(user).any(|it| it.name == *name)
            })
        };
        let mut names = index.names(NameKind::WorldFlag, None);
        names.retain(is_in_another_file);
        for reference in flags_in(self.document) {
            if !(reference.span.start..=reference.span.end).contains(&self.offset) {
                names.insert(reference.name.clone());
            }
        }
        noted(names, "")
    }

    /// A pawn's script plays the clips of its NPC type.
    fn clips(&self) -> Offers {
        let npc = self
            .files
            .index()
            .resolve(NameKind::Npc, self.def.name(), None);
        let npc = npc.filter(|_| self.def.def_type() == Some(DefType::Pawn));
        let animated = npc.and_then(|npc| self.files.get(npc));
        complete::clips(self.files, animated.map_or(self.document, |it| it), None)
    }
}

/// Each with its arguments.
pub fn opcodes() -> Vec<(String, String)> {
    let offer = |opcode: &Opcode| (opcode.name().to_owned(), opcode.signature().usage());
    Opcode::ALL.iter().map(offer).collect()
}
