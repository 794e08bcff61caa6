//! An action's body as plain text, and writing it back.

use std::collections::HashSet;

use bstr::ByteSlice;

use super::write::add_to_block;
use super::{Action, Block, Def, Topic};
use crate::base::Refusal;
use crate::base::text::{self, Splice};
use crate::refuse;

impl Action {
    /// After the body's blank first lines.
    fn script_start(&self, text: &[u8]) -> usize {
        let body = &text[self.body.clone()];
        let first = body.len() - body.trim_ascii_start().len();
        let newline = body[..first].rfind_byte(b'\n');
        self.body.start + newline.map_or(first, |newline| newline + 1)
    }

    /// The body's lines without the blank ends, and the indentation that they all have.
    fn lines<'a>(&self, text: &'a [u8]) -> (Vec<&'a [u8]>, &'a [u8]) {
        let script = &text[self.script_start(text)..self.body.end];
        let lines: Vec<&[u8]> = script.trim_ascii_end().lines().collect();

        let filled = lines.iter().filter(|line| !line.trim_ascii().is_empty());
        let indents = filled.map(|line| text::indentation(line, 0));
        let shared = indents.reduce(|a, b| &a[..text::common_prefix_len(a, b)]);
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

    /// Where each line of [`Self::script`] begins in the file.
    pub(crate) fn line_starts(&self, text: &[u8]) -> Vec<usize> {
        let (lines, indent) = self.lines(text);
        let mut next = self.script_start(text);
        let mut starts = Vec::new();
        for line in lines {
            starts.push(next + indent.len().min(line.len()));
            next = text::next_line_start(text, next);
        }
        starts
    }

    fn rewritten(&self, text: &[u8], script: &str) -> Result<Splice, Refusal> {
        let old = &text[self.body.clone()];
        if !old.is_utf8() {
            refuse!(
                "this action holds bytes that are not UTF-8; edit it in the source, which keeps them"
            );
        }
        if !braces_are_paired(script) {
            refuse!("the game counts every brace, even in a string, so each needs its partner");
        }

        let script = script.trim_end();
        let is_one_line = !old.contains(&b'\n') && !script.contains('\n');
        let new = if is_one_line {
            format!(" {script} ")
        } else {
            self.indented(text, script)
        };
        Ok(Splice::between(self.body.start, old, new.as_bytes()))
    }

    /// A body that has `script` on lines of its own, indented as the old body was.
    fn indented(&self, text: &[u8], script: &str) -> String {
        let ending = text::line_ending(text);
        let outer = text::indentation(text, self.name_span.start).to_str_lossy();
        let (_, old_indent) = self.lines(text);
        let indent = if old_indent.is_empty() {
            format!("{outer}{}", text::indent_unit(text).to_str_lossy())
        } else {
            old_indent.to_str_lossy().into_owned()
        };

        let mut body = String::new();
        for line in script.lines() {
            body += ending;
            if !line.is_empty() {
                body += &indent;
                body += line;
            }
        }
        body + ending + &outer
    }

    /// Just after its closing brace, or the end of a file that lacks it.
    pub(super) fn end(&self, text: &[u8]) -> usize {
        (self.body.end + 1).min(text.len())
    }
}

impl Def {
    /// The actions that the def lacks, its type's usual ones first, each with a note.
    pub fn possible_actions(&self) -> Vec<(String, String)> {
        let usual_names = self.schema().map_or(&[][..], |it| it.actions);
        let usual = usual_names
            .iter()
            .map(|&name| (name.to_owned(), String::new()));
        let by_topic = Topic::names().map(|topic| {
            let name = format!("on_{}", topic.replace('.', "_"));
            (name, format!("on {topic}"))
        });

        let mut seen: HashSet<String> = self.actions.iter().map(|it| it.name.clone()).collect();
        let mut possible = Vec::new();
        for (name, note) in usual.chain(by_topic) {
            if seen.insert(name.clone()) {
                possible.push((name, note));
            }
        }
        possible
    }

    /// The splices that give an action this script, adding it if need be, or remove it for `None`.
    pub fn set_action(
        &self,
        text: &[u8],
        name: &str,
        script: Option<&str>,
    ) -> Result<Vec<Splice>, Refusal> {
        let existing = self.actions.iter().find(|action| action.name == name);
        let splice = match (existing, script) {
            (Some(action), Some(script)) => action.rewritten(text, script)?,
            (Some(action), None) => {
                text::remove_entry(text, action.name_span.start..action.end(text))
            }
            (None, Some(script)) => {
                if name.is_empty() || !Action::is_valid_name(name) || !script.is_empty() {
                    refuse!(
                        "a new action starts empty, and its name holds only letters, digits and `_`"
                    );
                }
                self.add_action(text, name)?
            }
            (None, None) => return Ok(Vec::new()),
        };
        Ok(vec![splice])
    }

    /// Adds an empty action, and an `actions` block around it if the def has none.
    fn add_action(&self, text: &[u8], name: &str) -> Result<Splice, Refusal> {
        let opening = format!("{name} {{");
        if let Some(block) = self.actions_block {
            let last_end = self.actions.last().map(|action| action.end(text));
            let after = last_end.filter(|&end| end > block.open);
            return Ok(add_to_block(text, block, after, &[&opening, "}"]));
        }

        let Some(body @ Block { close: Some(_), .. }) = self.body_block else {
            refuse!("the def is broken; mend its problems first")
        };
        let entry_ends = self.entries.iter().map(|entry| entry.value_span.end);
        let after = entry_ends.chain(self.stats_end()).max();
        let unit = text::indent_unit(text).to_str_lossy();
        let opening = format!("{unit}{opening}");
        let closing = format!("{unit}}}");
        Ok(add_to_block(
            text,
            body,
            after,
            &["actions {", &opening, &closing, "}"],
        ))
    }
}

pub(crate) fn braces_are_paired(script: &str) -> bool {
    let mut depth = 0_usize;
    for byte in script.bytes() {
        match byte {
            b'{' => depth += 1,
            b'}' if depth == 0 => return false,
            b'}' => depth -= 1,
            _ => {}
        }
    }
    depth == 0
}
