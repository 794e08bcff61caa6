//! Help on the statement at the caret, and choosing its arguments from lists.

use bstr::ByteSlice;

use super::TypedScript;
use crate::base::Refusal;
use crate::base::text::{self, Splice};
use crate::campaign::refactor::check_flag_name;
use crate::campaign::scripting::statements::{example, spelled_argument};
use crate::format::ozls::{ArgumentKind, Opcode, Statement};
use crate::project::Files;
use crate::project::script_offers::ScriptSpot;
use crate::refuse;
use crate::schema::NameKind;

pub struct Guide {
    /// The opcode, or the variable that is being changed.
    pub head: String,
    pub help: &'static str,
    /// Of the statements like it in one run, only the last takes effect.
    pub keeps_only_the_last: bool,
    pub arguments: Vec<Argument>,
    /// The argument that the caret is in, or is about to begin.
    pub current: Option<usize>,
}

pub struct Argument {
    pub name: &'static str,
    /// Without quotes. Empty while it is not written.
    pub value: String,
    /// It can be chosen from [`TypedScript::choices`].
    pub has_choices: bool,
    pub refers_to: Option<NameKind>,
    /// It is a message, which may be too long for its line to show.
    pub is_text: bool,
}

impl TypedScript {
    fn statement_at(&self, offset: usize) -> Statement {
        let bytes = self.stand_in.bytes();
        let at = self.in_stand_in(offset);
        let start = text::line_start(bytes, at);
        let line = bytes[start..text::line_end(bytes, at)].trim_ascii_end();
        Statement::read(bytes, start..start + line.len())
    }

    fn spot<'a>(&'a self, files: &'a Files) -> Option<ScriptSpot<'a>> {
        Some(ScriptSpot {
            files,
            document: &self.stand_in,
            def: self.stand_in.def()?,
            offset: 0,
        })
    }

    /// `None` on a line that has no statement which the game knows.
    pub fn guide(&self, offset: usize) -> Option<Guide> {
        let bytes = self.stand_in.bytes();
        let statement = self.statement_at(offset);
        let signature = statement.signature(bytes)?;
        let values = statement.values(bytes);

        let mut arguments = Vec::new();
        for (index, parameter) in signature.parameters.iter().enumerate() {
            let written = values.get(index).map_or(&[][..], |it| &bytes[it.clone()]);
            let is_name = matches!(parameter.kind, ArgumentKind::Name | ArgumentKind::Sound);
            let has_choices = match parameter.kind {
                ArgumentKind::Operator(operators) => {
                    operators.len() > 1 && !parameter.is_optional()
                }
                ArgumentKind::PlayerStat | ArgumentKind::Sky | ArgumentKind::Clip => true,
                _ => is_name,
            };
            arguments.push(Argument {
                name: parameter.name,
                value: written.to_str_lossy().trim_matches('"').to_owned(),
                has_choices,
                is_text: parameter.kind == ArgumentKind::Text,
                refers_to: statement
                    .opcode
                    .and_then(Opcode::refers_to)
                    .filter(|_| is_name),
            });
        }

        let at = self.in_stand_in(offset);
        let passed = values.iter().filter(|value| value.end < at).count();
        let is_open_ended = signature
            .parameters
            .iter()
            .any(|it| it.kind.takes_rest_of_line());
        let current = if is_open_ended { 0 } else { passed };
        Some(Guide {
            head: bytes[statement.head.clone()].to_str_lossy().into_owned(),
            help: signature.help,
            keeps_only_the_last: statement.opcode.is_some_and(Opcode::keeps_only_the_last),
            current: (at > statement.head.end && current < arguments.len()).then_some(current),
            arguments,
        })
    }

    /// What the argument of the statement at `offset` can be, each with a note.
    pub fn choices(&self, files: &Files, offset: usize, argument: usize) -> Vec<(String, String)> {
        let statement = self.statement_at(offset);
        let signature = statement.signature(self.stand_in.bytes());
        let parameter = signature.and_then(|it| it.parameters.get(argument));
        match self.spot(files).zip(parameter) {
            Some((spot, parameter)) => spot.offers_for(statement.opcode, parameter.kind),
            None => Vec::new(),
        }
    }

    /// The script with that argument set. Any other that the statement lacks gets a likely value.
    pub fn with_argument(
        &self,
        files: &Files,
        offset: usize,
        argument: usize,
        value: &str,
    ) -> Result<String, Refusal> {
        let bytes = self.stand_in.bytes();
        let statement = self.statement_at(offset);
        let parameters = statement
            .signature(bytes)
            .map_or(&[][..], |it| it.parameters);
        let Some((spot, chosen)) = self.spot(files).zip(parameters.get(argument)) else {
            refuse!("the line has no such argument")
        };
        if statement.opcode.and_then(Opcode::refers_to) == Some(NameKind::WorldFlag) {
            check_flag_name(value)?;
        }
        let word = spelled_argument(chosen.kind, value)?;

        let values = statement.values(bytes);
        let end = values.last().unwrap_or(&statement.head).end;
        let mut splices = Vec::new();
        for (index, parameter) in parameters.iter().enumerate() {
            match values.get(index) {
                Some(span) if index == argument => {
                    splices.push(Splice::replace(span.clone(), word.as_str()))
                }
                None if index == argument => splices.push(Splice::insert(end, format!(" {word}"))),
                None if !parameter.is_optional() => {
                    let likely = example(&spot, statement.opcode, parameter);
                    splices.push(Splice::insert(end, format!(" {likely}")));
                }
                Some(_) | None => {}
            }
        }
        self.spliced(splices)
            .ok_or_else(|| Refusal(format!("the game would not read `{value}` back")))
    }
}
