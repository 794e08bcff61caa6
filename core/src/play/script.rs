//! Runs one action of a def. What reaches beyond the script is handed back as effects.

use std::collections::{BTreeMap, HashMap};

use bstr::ByteSlice;

use super::condition;
use crate::base::FileId;
use crate::base::number::{float_prefix, whole_float};
use crate::base::text::Span;
use crate::format::ozls::{Action, Def, OPCODES};

/// Of these, only the last line of a run takes effect.
const LAST_ONLY: [&str; 7] = [
    "msg",
    "play_sound",
    "set_fog",
    "set_ambient",
    "set_skybox",
    "spawn_pawn",
    "spawn_pickup",
];
const STATS: [(&str, f32); 9] = [
    ("health", 100.0),
    ("max_health", 100.0),
    ("mana", 100.0),
    ("max_mana", 100.0),
    ("psychic_energy", 100.0),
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

impl Default for Memory {
    fn default() -> Self {
        Self {
            world_flags: HashMap::new(),
            stats: STATS.into(),
            live: BTreeMap::new(),
        }
    }
}

impl Memory {
    pub fn stat(&self, name: &str) -> f32 {
        self.stats.get(name).copied().unwrap_or(0.0)
    }
}

#[derive(Clone, Default)]
pub(super) struct Instance {
    /// Each with whether it is an integer.
    variables: HashMap<String, (f32, bool)>,
    flags: HashMap<u8, f32>,
}

#[derive(Default)]
pub(super) struct Run {
    /// Each line that ran, with a remark if it did not do what it says.
    pub lines: Vec<(Span, &'static str)>,
    /// Opcodes for the world to carry out, with the rest of their lines.
    pub effects: Vec<(&'static str, String)>,
    pub was_cut_off: bool,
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
        let flag = || {
            self.instance
                .flags
                .get(&name.strip_prefix("flag")?.parse().ok()?)
                .copied()
        };
        self.instance
            .variables
            .get(name)
            .map(|&(value, _)| value)
            .or_else(flag)
            .unwrap_or_else(|| self.memory.stat(name))
    }

    fn head(&self, line: &Span) -> &[u8] {
        self.text[line.clone()].fields().next().unwrap_or_default()
    }

    /// The place of the `else` or `endif` that closes the branch which starts at `from`.
    fn branch_end(&self, lines: &[Span], from: usize, stops_at_else: bool) -> usize {
        let mut depth = 0;
        let closes = |line: &Span| {
            let head = self.head(line);
            let closes = depth == 0 && (head == b"endif" || stops_at_else && head == b"else");
            depth += i32::from(head == b"if") - i32::from(head == b"endif");
            closes
        };
        lines[from..]
            .iter()
            .position(closes)
            .map_or(lines.len(), |at| from + at)
    }

    pub fn run(&mut self, action: &Action, most_steps: usize) -> Run {
        let (mut run, mut lines, mut next) = (
            Run::default(),
            action.statements(self.text).collect::<Vec<_>>(),
            0,
        );
        while let Some(span) = lines.get(next).cloned() {
            if run.lines.len() == most_steps {
                run.was_cut_off = true;
                break;
            }
            let line = self.text[span.clone()].to_str_lossy();
            let (head, rest) = line
                .split_once(char::is_whitespace)
                .map_or((&*line, ""), |(head, rest)| (head, rest.trim()));
            next += 1;
            let mut remark = "";
            match head {
                "stop" | "end" => next = lines.len(),
                _ if head.ends_with(':') && rest.is_empty() => {
                    (next, remark) = (lines.len(), "a label ends the action")
                }
                "if" if !condition::holds(rest, &|word| self.value_of(word)) => {
                    let end = self.branch_end(&lines, next, true);
                    let is_empty_else = lines.get(end..end + 2).is_some_and(|two| {
                        self.head(&two[0]) == b"else" && self.head(&two[1]) == b"endif"
                    });
                    (next, remark) = (if is_empty_else { lines.len() } else { end + 1 }, "false");
                }
                "else" => next = self.branch_end(&lines, next, false) + 1,
                "if" | "endif" => {}
                _ if head.starts_with("//") => {}
                // To the engine an action's name is a label too.
                "goto" | "jump" => match lines.iter().position(|it| {
                    self.text[it.clone()].strip_suffix(b":") == Some(rest.as_bytes())
                }) {
                    Some(label) => next = label + 1,
                    None if let Some(other) =
                        self.def.actions().iter().find(|other| other.name == rest) =>
                    {
                        (lines, next) = (other.statements(self.text).collect(), 0);
                    }
                    None => remark = "there is no such label",
                },
                _ if self.compute(head, rest) => {}
                _ => match OPCODES.iter().find(|opcode| opcode.name == head) {
                    Some(opcode) => {
                        run.effects
                            .retain(|&(other, _)| other != head || !LAST_ONLY.contains(&head));
                        run.effects.push((opcode.name, rest.to_owned()));
                    }
                    None => remark = "unknown, and skipped",
                },
            }
            run.lines.push((span, remark));
        }
        run
    }

    /// Carries out a line that only reads and writes numbers. Returns whether it was one.
    fn compute(&mut self, head: &str, rest: &str) -> bool {
        let words: Vec<&str> = rest.split_whitespace().collect();
        let word = |at: usize| words.get(at).copied().unwrap_or_default();
        let (flag, mut result) = (word(0).parse::<u8>().ok().filter(|&index| index < 64), None);
        let flag_value = flag
            .and_then(|flag| self.instance.flags.get(&flag))
            .copied()
            .unwrap_or(0.0);
        match head {
            "var" => {
                _ = self.instance.variables.insert(
                    word(0).to_owned(),
                    (number(word(2)), !word(2).contains('.')),
                )
            }
            _ if let Some(name) = head.strip_prefix('$') => {
                let value = if words.len() > 3 {
                    apply(word(2), self.value_of(word(1)), self.value_of(word(3)))
                } else {
                    self.value_of(word(1))
                };
                let (old, is_integer) = self
                    .instance
                    .variables
                    .get(name)
                    .copied()
                    .unwrap_or((0.0, false));
                let new = apply(word(0), old, value);
                self.instance.variables.insert(
                    name.to_owned(),
                    (if is_integer { new.trunc() } else { new }, is_integer),
                );
            }
            "wtflag" => self
                .instance
                .flags
                .extend(flag.map(|flag| (flag, number(word(1)).trunc()))),
            "toggle_flag" => self
                .instance
                .flags
                .extend(flag.map(|flag| (flag, f32::from(flag_value == 0.0)))),
            "rtflag" => result = Some(flag_value),
            "set_worldflag" => {
                _ = self
                    .memory
                    .world_flags
                    .insert(word(0).to_owned(), number(word(1)).trunc())
            }
            "get_worldflag" => {
                result = Some(self.memory.world_flags.get(word(0)).copied().unwrap_or(0.0))
            }
            "playerstat" => {
                let value = self.value_of(word(2));
                self.memory
                    .stats
                    .get_mut(word(0))
                    .into_iter()
                    .for_each(|stat| *stat = apply(word(1), *stat, value));
            }
            _ => return false,
        }
        self.instance
            .variables
            .extend(result.map(|value| ("result".to_owned(), (value, true))));
        true
    }
}
