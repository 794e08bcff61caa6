//! `ozforge set`: the inspector's edit, saved.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use ozforge_core::disk;
use ozforge_core::{Edit, Refusal, Target, properties};

use super::{Input, Output, tell};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A .ozone, .ozls, .cfg or .monster.ron file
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

pub(super) fn run(arguments: &Arguments) -> Result<Output> {
    let mut input = Input::open(&arguments.file)?;
    // Changing a zone may renumber the unnamed ones, which matters if the project has defs for them.
    if input
        .document
        .references()
        .iter()
        .any(|reference| reference.is_implicit && reference.item.is_some())
    {
        input.bring_in_project()?;
    }
    let target = target(&input, arguments.line)?;
    let changes: Vec<(&str, Option<&str>, String)> =
        (arguments.unset.iter().map(|key| (key, None)))
            .chain(
                arguments
                    .values
                    .iter()
                    .map(|(key, value)| (key, Some(value.as_str()))),
            )
            .map(|(key, value)| {
                let place = input.place(
                    arguments
                        .line
                        .or_else(|| properties::line_of(&input.document, key)),
                );
                let verb = if value.is_some() { "set" } else { "remove" };
                (
                    key.as_str(),
                    value,
                    format!("{place}: cannot {verb} `{key}`"),
                )
            })
            .collect();
    input.project.edit("Set", &[], |edit| {
        for (key, value, context) in &changes {
            properties::set(edit, target, key, *value)
                .map_err(|why| Refusal(format!("{context}: {why}")))?;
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
    Ok(Output::line(format_args!(
        "{}: {}",
        input.place(None),
        if written > 0 { "saved" } else { "unchanged" }
    )))
}

/// A corner pushes the opposite one along, which would silently undo a `min` that lies past `max`.
fn check_corners_hold(
    edit: &mut Edit<'_>,
    target: Target,
    changes: &[(&str, Option<&str>, String)],
) -> Result<(), Refusal> {
    let revision = edit.revision();
    for (key, value, context) in changes
        .iter()
        .filter(|(key, ..)| ["min", "max"].contains(key))
    {
        properties::set(edit, target, key, *value)?;
        if target.item.is_some() && edit.revision() != revision {
            return Err(Refusal(format!(
                "{context}: `min` must not lie past `max` on any axis"
            )));
        }
    }
    Ok(())
}
