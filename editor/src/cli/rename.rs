//! `ozforge rename`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use ozforge_core::index::{Namespace, Symbol};
use ozforge_core::ozls::DefType;
use ozforge_core::ozone::{Item, Kind, line_key};
use ozforge_core::{FileId, Files, Target, changes, disk, refactor};

use super::Output;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A GameData folder, the folder above one, or the file that defines the name
    #[arg(value_parser = super::path_to_read())]
    path: PathBuf,
    /// The name that it has now
    old: String,
    /// The name to give it
    new: String,
    /// What OLD is: def, a def's type such as mission, world, npc, material, monster, path-node or flag
    #[arg(long, default_value = "def")]
    kind: String,
}

/// Everything of this `--kind` that has the name.
fn candidates(files: &Files, kind: &str, name: &str) -> Result<Vec<Target>> {
    let (namespace, def_type) = match kind {
        "def" => (Namespace::Def, None),
        "world" => (Namespace::World, None),
        "npc" => (Namespace::Npc, None),
        "material" => (Namespace::Material, None),
        "monster" => (Namespace::Monster, None),
        "path-node" => return Ok(path_nodes(files, name)),
        _ if let Some(def_type) = DefType::named(kind) => (Namespace::Def, Some(def_type)),
        _ => {
            bail!(
                "`{kind}` is not a kind; use def, a def's type, world, npc, material, monster, path-node or flag"
            )
        }
    };
    let definitions = files.index().definitions(namespace, name).iter();
    Ok(definitions
        .filter(|definition| def_type.is_none() || definition.def_type == def_type)
        .map(|definition| Target::file(definition.file))
        .collect())
}

/// The first path node of this name in each world.
fn path_nodes(files: &Files, name: &str) -> Vec<Target> {
    let is_named = |item: &Item| item.get(line_key::NAME).is_some_and(|it| it == name);
    let mut targets = Vec::new();
    for (file, document) in files.iter() {
        if let Some(world) = document.world()
            && let Some(node) = world.of_kind(Kind::PathNode).find(|it| is_named(&it.item))
        {
            targets.push(Target::item(file, node.id));
        }
    }
    targets
}

fn find(
    files: &Files,
    Arguments { old, kind, .. }: &Arguments,
    opened: Option<FileId>,
) -> Result<Symbol> {
    let flag = Symbol::world_flag(files, old);
    if kind == "flag" {
        return flag.with_context(|| format!("no script names a world flag `{old}`"));
    }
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
            let other = ["def", "world", "npc", "material", "monster"]
                .into_iter()
                .find(|other| candidates(files, other, old).is_ok_and(|found| !found.is_empty()));
            match other.or(flag.map(|_| "flag")) {
                Some(other) => bail!("there is no {kind} `{old}`; try --kind {other}"),
                None => bail!("there is no {kind} `{old}`"),
            }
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
    Ok(Output::text(text))
}
