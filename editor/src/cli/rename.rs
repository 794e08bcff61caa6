//! `ozforge rename`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use ozforge_core::index::{Namespace, Symbol};
use ozforge_core::ozls::DefType;
use ozforge_core::ozone::{Kind, line_key};
use ozforge_core::{FileId, Files, Target, changes, disk, refactor};

use super::Output;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A GameData folder, the folder above one, or the file that defines the name
    path: PathBuf,
    /// The name that it has now
    old: String,
    /// The name to give it
    new: String,
    /// What OLD is: def, a def's type such as mission, world, npc, monster or path-node
    #[arg(long, default_value = "def")]
    kind: String,
}

fn candidates(files: &Files, kind: &str, name: &str) -> Result<Vec<Target>> {
    let (namespace, def_type) = match (kind, DefType::named(kind)) {
        ("def", _) => (Namespace::Def, None),
        ("world", _) => (Namespace::World, None),
        ("npc", _) => (Namespace::Npc, None),
        ("monster", _) => (Namespace::Monster, None),
        (_, Some(def_type)) => (Namespace::Def, Some(def_type)),
        ("path-node", _) => {
            let worlds = files
                .iter()
                .filter_map(|(file, document)| Some((file, document.world()?)));
            let is_named = |entry: &&ozforge_core::ozone::Entry| {
                entry
                    .item
                    .get(line_key::NAME)
                    .is_some_and(|other| other == name)
            };
            return Ok(worlds
                .filter_map(|(file, world)| {
                    Some(Target::item(
                        file,
                        world.of_kind(Kind::PathNode).find(is_named)?.id,
                    ))
                })
                .collect());
        }
        _ => {
            bail!("`{kind}` is not a kind; use def, a def's type, world, npc, monster or path-node")
        }
    };
    let definitions = files.index().definitions(namespace, name).iter();
    Ok(definitions
        .filter(|definition| def_type.is_none() || definition.def_type == def_type)
        .map(|definition| Target::file(definition.file))
        .collect())
}

fn find(
    files: &Files,
    Arguments { old, kind, .. }: &Arguments,
    opened: Option<FileId>,
) -> Result<Symbol> {
    let mut targets = candidates(files, kind, old)?;
    if targets.iter().any(|target| Some(target.file) == opened) {
        targets.retain(|target| Some(target.file) == opened);
    }
    match targets[..] {
        [target] if let Some(symbol) = Symbol::defined_at(files, target) => Ok(symbol),
        [_, _, ..] => {
            let paths: Vec<&str> = targets
                .iter()
                .filter_map(|target| Some(files.get(target.file)?.path().as_str()))
                .collect();
            bail!(
                "`{old}` is defined in {}; give the one to rename as PATH",
                paths.join(" and ")
            )
        }
        _ => {
            let other = ["def", "world", "npc", "monster"]
                .into_iter()
                .find(|other| candidates(files, other, old).is_ok_and(|found| !found.is_empty()));
            bail!(
                "there is no {kind} `{old}`{}",
                other.map_or(String::new(), |other| format!("; try --kind {other}"))
            )
        }
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<Output> {
    let (mut project, opened) = disk::open(&arguments.path)?;
    let symbol = find(project.files(), arguments, opened)?;
    let before = project.files().clone();
    project.edit("Rename", &[], |edit| {
        refactor::rename(edit, &symbol, &arguments.new)
    })?;
    let side_effects = refactor::side_effects_of_rename(&before, project.files(), &symbol);

    let mut text = String::new();
    for change in changes::unsaved(project.files()) {
        match (change.old_path, change.new_path) {
            (Some(old), Some(new)) if old != new => text += &format!("moved {old} to {new}\n"),
            (_, Some(new)) => text += &format!("changed {new}\n"),
            (_, None) => {}
        }
    }
    disk::save(&mut project)?;
    for effect in side_effects {
        super::tell(format_args!("warning: {effect}"));
    }
    Ok(Output {
        text,
        ..Output::default()
    })
}
