//! An action's body as plain text, and writing it back.

use bstr::ByteSlice;

use super::write::add_to_block;
use super::{Action, Def, Topic};
use crate::base::Refusal;
use crate::base::text::{self, Splice};
use crate::refuse;

impl Action {
    /// The body's lines without the blank ends, and the indentation that they all have.
    fn lines<'a>(&self, text: &'a [u8]) -> (Vec<&'a [u8]>, &'a [u8]) {
        let body = &text[self.body.clone()];
        let first = body.len() - body.trim_ascii_start().len();
        let start = body[..first]
            .rfind_byte(b'\n')
            .map_or(first, |newline| newline + 1);
        let lines: Vec<&[u8]> = body[start..].trim_ascii_end().lines().collect();
        let indents = lines
            .iter()
            .filter(|line| !line.trim_ascii().is_empty())
            .map(|line| text::indentation(line, 0));
        let shared =
            indents.reduce(|a, b| &a[..a.iter().zip(b).take_while(|(a, b)| a == b).count()]);
        (lines, shared.unwrap_or_default())
    }

    /// The body as a person edits it: not indented, with plain line endings.
    pub fn script(&self, text: &[u8]) -> String {
        let (lines, indent) = self.lines(text);
        lines
            .iter()
            .map(|line| line.strip_prefix(indent).unwrap_or_default().to_str_lossy())
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn rewritten(&self, text: &[u8], script: &str) -> Result<Splice, Refusal> {
        let old = &text[self.body.clone()];
        if !old.is_utf8() {
            refuse!(
                "this action holds bytes that are not UTF-8; edit it in the source, which keeps them"
            );
        }
        let depth = script.bytes().try_fold(0_usize, |depth, byte| {
            (depth + usize::from(byte == b'{')).checked_sub(usize::from(byte == b'}'))
        });
        if depth != Some(0) {
            refuse!("the game counts every brace, even in a string, so each needs its partner");
        }
        let script = script.trim_end();
        let outer = text::indentation(text, self.name_span.start).to_str_lossy();
        let new = if !old.contains(&b'\n') && !script.contains('\n') {
            format!(" {script} ")
        } else {
            let kept = Some(self.lines(text).1).filter(|indent| !indent.is_empty());
            let indent = kept.map_or_else(
                || format!("{outer}{}", text::indent_unit(text).to_str_lossy()),
                |indent| indent.to_str_lossy().into_owned(),
            );
            let ending = text::line_ending(text);
            let indent_of = |line: &str| {
                if line.is_empty() { "" } else { &indent }
            };
            format!(
                "{}{ending}{outer}",
                script
                    .lines()
                    .map(|line| format!("{ending}{}{line}", indent_of(line)))
                    .collect::<String>()
            )
        };
        Ok(Splice::between(self.body.start, old, new.as_bytes()))
    }
}

impl Def {
    /// The actions that the def lacks, its type's usual ones first, each with a note.
    pub fn possible_actions(&self) -> Vec<(String, String)> {
        let usual = self
            .def_type
            .map_or(&[][..], |def_type| def_type.schema().actions)
            .iter()
            .map(|&name| (name.to_owned(), String::new()));
        let by_topic = Topic::names().map(|topic| {
            (
                format!("on_{}", topic.replace('.', "_")),
                format!("on {topic}"),
            )
        });
        let mut seen: std::collections::HashSet<String> = self
            .actions
            .iter()
            .map(|action| action.name.clone())
            .collect();
        usual
            .chain(by_topic)
            .filter(|(name, _)| seen.insert(name.clone()))
            .collect()
    }

    /// The splices that give an action this script, adding it if need be, or remove it for `None`.
    pub fn set_action(
        &self,
        text: &[u8],
        name: &str,
        script: Option<&str>,
    ) -> Result<Vec<Splice>, Refusal> {
        let existing = self.actions.iter().find(|action| action.name == name);
        let end_of = |action: &Action| (action.body.end + 1).min(text.len());
        let (Some(script), None) = (script, existing) else {
            let change = |action: &Action| {
                script.map_or(
                    Ok(text::remove_entry(
                        text,
                        action.name_span.start..end_of(action),
                    )),
                    |script| action.rewritten(text, script),
                )
            };
            return existing.map(change).into_iter().collect();
        };
        if name.is_empty()
            || !name
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            || !script.is_empty()
        {
            refuse!("a new action starts empty, and its name holds only letters, digits and `_`");
        }
        let opening = format!("{name} {{");
        let unit = text::indent_unit(text).to_str_lossy();
        Ok(vec![match (
            self.actions_block,
            self.body_block.filter(|body| body.close.is_some()),
        ) {
            (Some(block), _) => add_to_block(
                text,
                block,
                self.actions
                    .last()
                    .map(end_of)
                    .filter(|&end| end > block.open),
                &[&opening, "}"],
            ),
            (None, Some(body)) => {
                let last = self
                    .entries
                    .iter()
                    .map(|entry| entry.value_span.end)
                    .chain(self.stats_block.and_then(|stats| Some(stats.close? + 1)))
                    .max();
                add_to_block(
                    text,
                    body,
                    last,
                    &[
                        "actions {",
                        &format!("{unit}{opening}"),
                        &format!("{unit}}}"),
                        "}",
                    ],
                )
            }
            (None, None) => refuse!("the def is broken; mend its problems first"),
        }])
    }
}
