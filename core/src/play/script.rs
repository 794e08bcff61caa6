//! Runs one action of a def. What reaches beyond the script is handed back as effects.

use std::collections::{BTreeMap, HashMap};

use bstr::ByteSlice;

use super::condition;
use crate::base::FileId;
use crate::base::number::{float_prefix, whole_float};
use crate::base::text::Span;
use crate::format::ozls::{Action, Def, Opcode};

/// An instance's flags are numbered from 0 to below this.
const FLAG_COUNT: u8 = 64;
/// The player's, with the values that they start from unless the `Player` def has others.
const STATS: [(&str, f32); 9] = [
    ("health", 100.0),
    ("max_health", 100.0),
    ("mana", 0.0),
    ("max_mana", 100.0),
    ("psychic_energy", 0.0),
    ("max_psychic_energy", 100.0),
    ("level", 1.0),
    ("xp", 0.0),
    ("xp_to_next", 100.0),
];

/// What scripts share, and what those with a live instance remember.
#[derive(Clone)]
pub(super) struct Memory {
    pub world_flags: HashMap<String, f32>,
    pub stats: HashMap<&'static str, f32>,
    /// Only a def with `on_tick` has one.
    pub live: BTreeMap<FileId, Instance>,
}

impl Memory {
    pub fn of(player_def: Option<&Def>) -> Self {
        let stat = |(name, default): (&'static str, f32)| {
            let written = player_def.and_then(|def| def.number(name));
            (name, written.unwrap_or(default))
        };
        Self {
            world_flags: HashMap::new(),
            stats: STATS.map(stat).into(),
            live: BTreeMap::new(),
        }
    }

    pub fn stat(&self, name: &str) -> f32 {
        self.stats.get(name).copied().unwrap_or(0.0)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Instance {
    variables: BTreeMap<String, Variable>,
    flags: BTreeMap<u8, f32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Variable {
    value: f32,
    is_integer: bool,
}

impl Instance {
    /// Of the variable of that name, or else of a flag that is named like `flag3`.
    fn value_of(&self, name: &str) -> Option<f32> {
        if let Some(variable) = self.variables.get(name) {
            return Some(variable.value);
        }
        let flag = name.strip_prefix("flag")?.parse().ok()?;
        self.flags.get(&flag).copied()
    }

    /// `flag` is `None` where the script gave a number out of range, which sets nothing.
    fn set_flag(&mut self, flag: Option<u8>, value: f32) {
        if let Some(flag) = flag {
            self.flags.insert(flag, value);
        }
    }

    fn set_result(&mut self, value: f32) {
        self.variables.insert(
            "result".to_owned(),
            Variable {
                value,
                is_integer: true,
            },
        );
    }
}

#[derive(Default)]
pub(super) struct Run {
    /// Each line that ran, with a remark if it did not do what it says.
    pub lines: Vec<(Span, &'static str)>,
    /// Opcodes for the world to carry out, with the rest of their lines.
    pub effects: Vec<(Opcode, String)>,
    pub was_cut_off: bool,
}

pub(super) fn stat_named(name: &str) -> Option<&'static str> {
    STATS.iter().map(|&(stat, _)| stat).find(|&it| it == name)
}

/// A statement's first word, and the rest of its line.
pub(super) fn split(statement: &str) -> (&str, &str) {
    let parts = statement.split_once(char::is_whitespace);
    let (head, rest) = parts.unwrap_or((statement, ""));
    (head, rest.trim())
}

pub(super) fn number(word: &str) -> f32 {
    float_prefix(word.as_bytes())
        .map(|(number, _)| number)
        .filter(|number| number.is_finite())
        .unwrap_or(0.0)
}

/// `sign` is that of an assignment or of arithmetic. Dividing by 0 changes nothing.
pub(super) fn apply(sign: &str, old: f32, value: f32) -> f32 {
    match sign.trim_end_matches('=') {
        "" => value,
        "+" => old + value,
        "-" => old - value,
        "*" => old * value,
        "/" if value != 0.0 => old / value,
        _ => old,
    }
}

pub(super) struct Interpreter<'a> {
    pub def: &'a Def,
    pub text: &'a [u8],
    pub instance: &'a mut Instance,
    pub memory: &'a mut Memory,
}

impl Interpreter<'_> {
    fn value_of(&self, word: &str) -> f32 {
        let Some(name) = word.strip_prefix('$') else {
            return whole_float(word.as_bytes()).unwrap_or(0.0);
        };
        self.instance
            .value_of(name)
            .unwrap_or_else(|| self.memory.stat(name))
    }

    fn opcode_of(&self, line: &Span) -> Option<Opcode> {
        Opcode::named(self.text[line.clone()].fields().next()?)
    }

    /// The place of the `else` or `endif` that closes the branch which starts at `from`.
    fn branch_end(&self, lines: &[Span], from: usize, stops_at_else: bool) -> usize {
        let mut depth = 0;
        for (index, line) in lines.iter().enumerate().skip(from) {
            match self.opcode_of(line) {
                Some(Opcode::EndIf) if depth == 0 => return index,
                Some(Opcode::Else) if depth == 0 && stops_at_else => return index,
                Some(Opcode::If) => depth += 1,
                Some(Opcode::EndIf) => depth -= 1,
                _ => {}
            }
        }
        lines.len()
    }

    /// Where the script goes on after an `if` that is false. An empty `else` ends the action.
    fn after_false_branch(&self, lines: &[Span], from: usize) -> usize {
        let end = self.branch_end(lines, from, true);
        let opcode_at = |index: usize| self.opcode_of(lines.get(index)?);
        let is_empty_else =
            opcode_at(end) == Some(Opcode::Else) && opcode_at(end + 1) == Some(Opcode::EndIf);
        if is_empty_else { lines.len() } else { end + 1 }
    }

    pub fn run(&mut self, action: &Action, max_steps: usize) -> Run {
        let mut run = Run::default();
        let mut lines: Vec<Span> = action.statements(self.text).collect();
        let mut next = 0;

        while let Some(span) = lines.get(next).cloned() {
            if run.lines.len() == max_steps {
                run.was_cut_off = true;
                break;
            }
            let line = self.text[span.clone()].to_str_lossy();
            let (head, rest) = split(&line);
            next += 1;

            let mut remark = "";
            match Opcode::named(head.as_bytes()) {
                Some(Opcode::Stop | Opcode::End) => next = lines.len(),
                Some(Opcode::If) => {
                    if !condition::holds(rest, &|word| self.value_of(word)) {
                        next = self.after_false_branch(&lines, next);
                        remark = "false";
                    }
                }
                Some(Opcode::Else) => next = self.branch_end(&lines, next, false) + 1,
                Some(Opcode::EndIf) => {}
                Some(Opcode::Goto | Opcode::Jump) => {
                    let is_label = |line: &Span| {
                        self.text[line.clone()].strip_suffix(b":") == Some(rest.as_bytes())
                    };
                    if let Some(label) = lines.iter().position(is_label) {
                        next = label + 1;
                    } else if let Some(other) =
                        self.def.actions().iter().find(|other| other.name == rest)
                    {
                        // To the engine an action's name is a label too.
                        lines = other.statements(self.text).collect();
                        next = 0;
                    } else {
                        remark = "there is no such label";
                    }
                }
                Some(opcode) => self.carry_out(opcode, rest, &mut run),
                None if head.ends_with(':') && rest.is_empty() => {
                    next = lines.len();
                    remark = "a label ends the action";
                }
                None if head.starts_with("//") => {}
                None if let Some(name) = head.strip_prefix('$') => self.assign(name, rest),
                None => remark = "unknown, and skipped",
            }
            run.lines.push((span, remark));
        }
        run
    }

    /// Carries out `$name sign value`, where the value may be `a sign b`.
    fn assign(&mut self, name: &str, rest: &str) {
        let words: Vec<&str> = rest.split_whitespace().collect();
        let word = |at: usize| words.get(at).copied().unwrap_or_default();
        let mut value = self.value_of(word(1));
        if words.len() > 3 {
            value = apply(word(2), value, self.value_of(word(3)));
        }

        let variable = self.instance.variables.entry(name.to_owned()).or_default();
        variable.value = apply(word(0), variable.value, value);
        if variable.is_integer {
            variable.value = variable.value.trunc();
        }
    }

    /// Carries out what only reads and writes numbers, and leaves any other opcode in `run` for the world.
    fn carry_out(&mut self, opcode: Opcode, rest: &str, run: &mut Run) {
        let words: Vec<&str> = rest.split_whitespace().collect();
        let word = |at: usize| words.get(at).copied().unwrap_or_default();
        let flag = word(0)
            .parse::<u8>()
            .ok()
            .filter(|&index| index < FLAG_COUNT);
        let flag_value = flag
            .and_then(|flag| self.instance.flags.get(&flag))
            .copied()
            .unwrap_or(0.0);

        match opcode {
            Opcode::Var => {
                let variable = Variable {
                    value: number(word(2)),
                    is_integer: !word(2).contains('.'),
                };
                self.instance.variables.insert(word(0).to_owned(), variable);
            }
            Opcode::WriteFlag => self.instance.set_flag(flag, number(word(1)).trunc()),
            Opcode::ToggleFlag => {
                let toggled = if flag_value == 0.0 { 1.0 } else { 0.0 };
                self.instance.set_flag(flag, toggled);
            }
            Opcode::ReadFlag => self.instance.set_result(flag_value),
            Opcode::SetWorldFlag => {
                self.memory
                    .world_flags
                    .insert(word(0).to_owned(), number(word(1)).trunc());
            }
            Opcode::GetWorldFlag => {
                let value = self.memory.world_flags.get(word(0)).copied();
                self.instance.set_result(value.unwrap_or(0.0));
            }
            Opcode::PlayerStat => {
                let value = self.value_of(word(2));
                if let Some(stat) = self.memory.stats.get_mut(word(0)) {
                    *stat = apply(word(1), *stat, value);
                }
            }
            _ => {
                if opcode.keeps_only_the_last() {
                    run.effects.retain(|&(earlier, _)| earlier != opcode);
                }
                run.effects.push((opcode, rest.to_owned()));
            }
        }
    }
}
