//! What the script of one def may read and change, whatever its conditions.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use crate::base::FileId;
use crate::format::ozls::{Action, Opcode, Topic};
use crate::play::effects::word_in;
use crate::play::events::TICK_ACTION;
use crate::play::script;
use crate::project::Files;

/// Something that one script changes and another depends on.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Fact {
    Flag(String),
    Objective(String),
    Stat(&'static str),
    /// How many of this NPC type or pickup scripts have put into the world.
    Spawned(String),
}

/// All the lines of one kind that name one def share a role. So do an objective and an item.
#[derive(Default)]
pub(super) struct Role {
    pub name: String,
    pub reads: BTreeSet<Fact>,
    pub writes: BTreeSet<Fact>,
    /// The arguments of its `teleport` statements.
    pub teleports: Vec<String>,
    pub spawns: Vec<(Opcode, String)>,
    pub moves_the_player: bool,
    /// Whether its script changes anything. A kill or a pickup may only be counted.
    pub has_effects: bool,
    pub acts_on_exit: bool,
    /// Entering moves the player, on no condition.
    pub always_carries: bool,
    /// Its def, if that keeps its variables between events.
    pub live_def: Option<FileId>,
    /// What its effects depend on that the search does not follow, such as time.
    pub doubt: Option<String>,
}

impl Role {
    /// `topics` are the events that the search sends it. The first is that of entering, if it has one.
    pub fn of(files: &Files, name: &str, file: Option<FileId>, topics: &[Topic]) -> Self {
        let mut role = Self {
            name: name.to_owned(),
            ..Self::default()
        };
        let document = file.and_then(|file| files.get(file));
        let Some((text, def)) = document.and_then(|it| Some((it.bytes(), it.def()?))) else {
            return role;
        };

        for action in def.actions() {
            let mut has_effects = false;
            for span in action.statements(text) {
                has_effects |= role.take_in(&text[span].to_str_lossy());
            }
            role.has_effects |= has_effects;
            if has_effects && !topics.iter().any(|&topic| runs(topic, action)) {
                role.doubt = Some(format!("`{}` of `{name}`", action.name));
            }
        }

        let action_for = |topic: &Topic| {
            let names = Topic::actions_of(topic.name());
            names.iter().find_map(|name| def.action(name))
        };
        let entering = topics.first().and_then(action_for);
        role.always_carries = entering.is_some_and(|action| always_carries(action, text));
        role.acts_on_exit = topics.get(1).and_then(action_for).is_some();
        role.live_def = file.filter(|_| def.action(TICK_ACTION).is_some());
        role
    }

    /// Returns whether the statement changes something.
    fn take_in(&mut self, statement: &str) -> bool {
        let (head, rest) = script::split(statement);
        let opcode = Opcode::named(head.as_bytes());
        if !matches!(opcode, Some(Opcode::Msg | Opcode::Say)) {
            self.take_in_stats(rest);
        }
        let Some(opcode) = opcode else {
            return false;
        };

        let name = word_in(rest, 0).to_owned();
        // A flag's name keeps any quotes.
        let flag = Fact::Flag(script::split(rest).0.to_owned());
        let written = match opcode {
            Opcode::GetWorldFlag => {
                self.reads.insert(flag);
                None
            }
            Opcode::SetWorldFlag => Some(flag),
            Opcode::Objective => Some(Fact::Objective(name)),
            Opcode::Heal | Opcode::Damage => Some(Fact::Stat("health")),
            Opcode::GiveXp => Some(Fact::Stat("xp")),
            Opcode::PlayerStat => script::stat_named(&name).map(Fact::Stat),
            Opcode::SpawnPawn | Opcode::SpawnPickup => {
                self.spawns.push((opcode, rest.to_owned()));
                Some(Fact::Spawned(name))
            }
            Opcode::Teleport | Opcode::ChangeWorld => {
                if opcode == Opcode::Teleport {
                    self.teleports.push(rest.to_owned());
                }
                self.moves_the_player = true;
                return true;
            }
            _ => None,
        };
        let changes_something = written.is_some();
        self.writes.extend(written);
        changes_something
    }

    /// Fights and earlier missions change the player's stats too.
    fn take_in_stats(&mut self, arguments: &str) {
        let words = arguments.split(|it: char| !it.is_alphanumeric() && !"$_".contains(it));
        for stat in words.filter_map(|word| script::stat_named(word.strip_prefix('$')?)) {
            self.reads.insert(Fact::Stat(stat));
            self.doubt = Some(format!("`${stat}` in `{}`", self.name));
        }
    }
}

fn runs(topic: Topic, action: &Action) -> bool {
    Topic::actions_of(topic.name()).contains(&action.name)
}

fn always_carries(action: &Action, text: &[u8]) -> bool {
    for span in action.statements(text) {
        let head = text[span].fields().next().unwrap_or_default();
        match Opcode::named(head) {
            Some(Opcode::Teleport | Opcode::ChangeWorld) => return true,
            Some(Opcode::If | Opcode::Else | Opcode::Stop | Opcode::End)
            | Some(Opcode::Goto | Opcode::Jump)
            | None => return false,
            Some(_) => {}
        }
    }
    false
}
