//! Adds a statement to an action, and leaves its other lines as they are.

use bstr::ByteSlice;

use crate::base::text::{self, Splice};
use crate::base::{FileId, Refusal};
use crate::format::ozls::{ArgumentKind, Opcode, Parameter, Statement, check_name};
use crate::project::Edit;
use crate::project::script_offers::ScriptSpot;
use crate::refuse;
use crate::values::actions::set_action;

/// Adds a statement with likely arguments below a line of the script, counted from 0, or else at its end.
pub fn add_example(
    edit: &mut Edit<'_>,
    file: FileId,
    action: &str,
    after_line: Option<usize>,
    opcode: &str,
) -> Result<(), Refusal> {
    let document = edit.require(file)?.clone();
    let (Some(opcode), Some(def)) = (Opcode::named(opcode.as_bytes()), document.def()) else {
        refuse!(
            "`{opcode}` is not an opcode that {} can take",
            document.path()
        )
    };
    let spot = ScriptSpot {
        files: edit,
        document: &document,
        def,
        offset: 0,
    };
    let mut statement = opcode.name().to_owned();
    for parameter in opcode.signature().parameters {
        if !parameter.is_optional() {
            statement += " ";
            statement += &example(&spot, Some(opcode), parameter);
        }
    }
    if opcode == Opcode::If {
        statement += "\nendif";
    }
    add_statement(edit, file, action, after_line, &statement)
}

/// The first name that the project offers, or else the parameter's own example.
pub(crate) fn example(
    spot: &ScriptSpot<'_>,
    opcode: Option<Opcode>,
    parameter: &Parameter,
) -> String {
    let is_named = matches!(
        parameter.kind,
        ArgumentKind::Name | ArgumentKind::Sound | ArgumentKind::Sky
    );
    let offers = is_named.then(|| spot.offers_for(opcode, parameter.kind));
    let mut names = offers.into_iter().flatten();
    let first = names.find_map(|(name, _)| spelled_argument(parameter.kind, &name).ok());
    first.unwrap_or_else(|| parameter.example.to_owned())
}

/// The value as a script writes it. It refuses one that would break out of its word or its action.
pub(crate) fn spelled_argument(kind: ArgumentKind, value: &str) -> Result<String, Refusal> {
    let is_path = matches!(kind, ArgumentKind::Sound | ArgumentKind::Sky);
    // Only what runs to the end of its line can hold a space.
    let checked = if kind.takes_rest_of_line() {
        value.replace(' ', "_")
    } else {
        value.to_owned()
    };
    check_name(&checked).map_err(|fault| Refusal(fault.describe("an argument")))?;
    Ok(if is_path {
        format!("\"{value}\"")
    } else {
        value.to_owned()
    })
}

/// `statement` may have several lines.
pub(crate) fn add_statement(
    edit: &mut Edit<'_>,
    file: FileId,
    action_name: &str,
    after_line: Option<usize>,
    statement: &str,
) -> Result<(), Refusal> {
    let document = edit.require(file)?.clone();
    let bytes = document.bytes();
    let Some(action) = document.def().and_then(|def| def.action(action_name)) else {
        refuse!(
            "{} no longer has the action `{action_name}`",
            document.path()
        )
    };

    let starts = action.line_starts(bytes);
    let line = after_line
        .unwrap_or(usize::MAX)
        .min(starts.len().saturating_sub(1));
    let above = starts
        .get(line)
        .map(|&start| start..text::line_end(bytes, start));
    let has_own_line =
        |above: &text::Span| above.end <= action.body.end && text::starts_line(bytes, above.start);
    // An empty action, or one that shares a line with its braces, is laid out afresh.
    let Some(above) = above.filter(has_own_line) else {
        let old = action.script(bytes);
        let mut lines: Vec<&str> = old.lines().collect();
        lines.insert((line + 1).min(lines.len()), statement);
        return set_action(edit, file, action_name, Some(&lines.join("\n")));
    };

    let mut filled = starts[..=line].iter().rev().copied();
    let model = filled.find(|&start| !bytes[start..text::line_end(bytes, start)].trim().is_empty());
    let model = model.unwrap_or(above.start);
    let mut indent = text::indentation(bytes, model).to_vec();
    let opcode = Statement::read(bytes, model..text::line_end(bytes, model)).opcode;
    if matches!(opcode, Some(Opcode::If | Opcode::Else)) {
        indent.extend(text::indent_unit(bytes));
    }

    let mut added = Vec::new();
    for new_line in statement.lines() {
        added.extend(text::line_ending(bytes).as_bytes());
        added.extend(&indent);
        added.extend(new_line.as_bytes());
    }
    edit.splice(file, vec![Splice::insert(above.end, added)])
}
