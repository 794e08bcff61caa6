//! `ozforge set`: the inspector's edit, saved.

use std::fmt::Display;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use ozforge_core::disk;
use ozforge_core::ozone::line_key;
use ozforge_core::{Edit, Refusal, Target, properties};

use super::{Input, Output, tell};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A .ozone, .ozls, .cfg or .monster.ron file
    #[arg(value_parser = super::path_to_read())]
    file: PathBuf,
    /// The line of a world to change, counted from 1
    #[arg(long, value_name = "N")]
    line: Option<usize>,
    /// Such as next=Docks, min=1,2,0 or attacks.cleave.startup=0.4
    #[arg(value_name = "KEY=VALUE", value_parser = assignment, required_unless_present = "unset")]
    values: Vec<(String, String)>,
    /// Remove a key, so that its default applies
    #[arg(long, value_name = "KEY")]
    unset: Vec<String>,
}

fn assignment(text: &str) -> Result<(String, String)> {
    let (key, value) = text.split_once('=').context("write it as KEY=VALUE")?;
    Ok((key.to_owned(), value.to_owned()))
}

fn target(input: &Input<'_>, line: Option<usize>) -> Result<Target> {
    let document = &input.document;
    let place = input.place(line);
    match (document.world(), line) {
        (None, None) => Ok(Target::file(input.file)),
        (None, Some(_)) => bail!("{place}: --line is for worlds; this file's keys are set by name"),
        (Some(_), None) => bail!("{place}: say which line of the world to change with --line N"),
        (Some(world), Some(line)) => {
            let Some(span) = document.lines().span(document.bytes(), line) else {
                bail!("{place}: the file has no such line")
            };
            match world.entry_at(span.start) {
                Some(entry) => Ok(Target::item(input.file, entry.id)),
                None => bail!("{place}: the line is blank, a comment or a header"),
            }
        }
    }
}

struct Change<'a> {
    key: &'a str,
    /// `None` removes the key.
    value: Option<&'a str>,
    /// The file and line to name if it is refused.
    place: String,
}

impl Change<'_> {
    fn refusal(&self, why: impl Display) -> Refusal {
        let verb = if self.value.is_some() {
            "set"
        } else {
            "remove"
        };
        Refusal(format!(
            "{}: cannot {verb} `{}`: {why}",
            self.place, self.key
        ))
    }
}

/// The removals come first.
fn changes<'a>(input: &Input<'_>, arguments: &'a Arguments) -> Vec<Change<'a>> {
    let change = |key: &'a str, value: Option<&'a str>| {
        let line = arguments
            .line
            .or_else(|| properties::line_of(&input.document, key));
        Change {
            key,
            value,
            place: input.place(line),
        }
    };
    let removals = arguments.unset.iter().map(|key| change(key, None));
    let assignments = arguments
        .values
        .iter()
        .map(|(key, value)| change(key, Some(value)));
    removals.chain(assignments).collect()
}

pub(super) fn run(arguments: &Arguments) -> Result<Output> {
    let mut input = Input::open(&arguments.file)?;
    // Changing a zone may renumber the unnamed ones, which matters if the project has defs for them.
    let references = input.document.references();
    if references
        .iter()
        .any(|it| it.is_implicit && it.item.is_some())
    {
        input.bring_in_project()?;
    }

    // A monster's variants follow its ids.
    let is_id = |key: &str| key.rsplit('.').next() == Some("id");
    if input.document.monster().is_some() && arguments.values.iter().any(|(key, _)| is_id(key)) {
        input.bring_in_project()?;
    }

    let target = target(&input, arguments.line)?;
    let changes = changes(&input, arguments);
    input.project.edit("Set", &[], |edit| {
        for change in &changes {
            properties::set(edit, target, change.key, change.value)
                .map_err(|why| change.refusal(why))?;
        }
        check_corners_hold(edit, target, &changes)
    })?;

    for property in properties::of(input.project.files(), target, None) {
        if property.field.ignored && arguments.values.iter().any(|(key, _)| *key == property.key) {
            tell(format_args!(
                "warning: {}: the game ignores `{}`",
                input.place(arguments.line),
                property.key
            ));
        }
    }

    let written = disk::save(&mut input.project)?;
    let outcome = if written > 0 { "saved" } else { "unchanged" };
    Ok(Output::line(format_args!(
        "{}: {outcome}",
        input.place(None)
    )))
}

/// A corner pushes the opposite one along, which would silently undo a `min` that lies past `max`.
fn check_corners_hold(
    edit: &mut Edit<'_>,
    target: Target,
    changes: &[Change<'_>],
) -> Result<(), Refusal> {
    let revision = edit.revision();
    for change in changes {
        if ![line_key::MIN.name(), line_key::MAX.name()].contains(&change.key) {
            continue;
        }
        // Setting it again changes nothing, unless it has been pushed.
        properties::set(edit, target, change.key, change.value)?;
        if target.item.is_some() && edit.revision() != revision {
            return Err(change.refusal("`min` must not lie past `max` on any axis"));
        }
    }
    Ok(())
}
