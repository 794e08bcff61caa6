//! `ozforge sample` and `ozforge budget`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use ozforge_core::monster::{ContractError, Definition, Monster, SampleError, Sampler};
use ozforge_core::{FileId, Project, disk};
use serde_json::json;

use super::{Input, Output};

const MAX_CONTRACT_BYTES: usize = 4 << 20;

#[derive(clap::Args)]
pub(super) struct SampleArguments {
    /// A .monster.ron file, or contract JSON
    #[arg(value_parser = super::path_to_read())]
    monster: PathBuf,
    /// The moveset's id
    moveset: String,
    /// Seconds since the moveset began
    #[arg(long, value_name = "T", num_args = 1.., allow_negative_numbers = true, required_unless_present = "fixtures")]
    at: Vec<f64>,
    /// Sample the first, middle and last microsecond of every phase instead
    #[arg(long, conflicts_with = "at")]
    fixtures: bool,
}

fn open_monster(path: &Path) -> Result<Arc<Monster>> {
    let input = Input::open(path)?;
    let file = input
        .document
        .monster()
        .with_context(|| format!("{}: not a .monster.ron file", path.display()))?;
    input.warn_of_losses();
    Ok(file.current()?.clone())
}

/// A monster with its model, in the project that has that.
pub(super) struct Linked {
    pub project: Project,
    pub file: FileId,
    pub monster: Arc<Monster>,
}

pub(super) fn open_linked(path: &Path) -> Result<Linked> {
    let monster = open_monster(path)?;
    let (project, file) = disk::open(path)?;
    let file = file.with_context(|| format!("{}: not a file", path.display()))?;
    let monster = monster.linked(project.files(), project.files().require(file)?);
    match monster.model_failure() {
        Some(cause) => bail!("{}: {cause}", path.display()),
        None => Ok(Linked {
            project,
            file,
            monster,
        }),
    }
}

fn is_json(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

pub(super) fn open_definition(path: &Path) -> Result<Definition> {
    if !is_json(path) {
        return Ok(open_monster(path)?.definition.clone());
    }
    read_json(path, Definition::from_contract_json)
}

pub(super) fn read_json<T>(path: &Path, read: fn(&[u8]) -> Result<T, ContractError>) -> Result<T> {
    let bytes =
        disk::read_at_most(path, MAX_CONTRACT_BYTES).with_context(|| path.display().to_string())?;
    if let Some((_, reason)) = ozforge_core::why_not_text(&bytes) {
        bail!("{}: {reason}", path.display());
    }
    read(&bytes).map_err(|error| anyhow!("{}:{}: {}", path.display(), error.line, error.message))
}

pub(super) fn sample(arguments: SampleArguments) -> Result<Output> {
    let SampleArguments {
        monster: path,
        moveset,
        at,
        fixtures,
    } = arguments;
    let definition = open_definition(&path)?;
    let sampler = Sampler::new(&definition, &moveset).map_err(|error| {
        let ids: Vec<&str> = definition
            .movesets
            .iter()
            .map(|moveset| moveset.id.as_str())
            .collect();
        match error {
            SampleError::UnknownMoveSet(_) if !ids.is_empty() => {
                anyhow!("{}: {error}; it has {}", path.display(), ids.join(", "))
            }
            _ => anyhow!("{}: {error}", path.display()),
        }
    })?;

    let times = if fixtures {
        sampler.fixture_times_secs()
    } else {
        at
    };
    let mut output = Output::default();
    for secs in times {
        let sample = sampler
            .sample(secs)
            .with_context(|| format!("{}: --at {secs}", path.display()))?;
        let mut sample = serde_json::to_value(sample)?;
        if fixtures {
            sample["elapsed"] = secs.into();
        }
        output.text += &format!("{sample}\n");
    }
    Ok(output)
}

pub(super) fn budget(path: &Path, as_json: bool) -> Result<Output> {
    let meters = match Input::open(path)?.document.world() {
        Some(world) => world.meters().to_vec(),
        None => open_linked(path)?.monster.meters(),
    };
    if as_json {
        return Ok(Output::json(&json!({ "meters": meters })));
    }
    let rows = meters.iter().map(|meter| {
        let verdict = if meter.is_over() { "  over budget" } else { "" };
        format!(
            "{:<22}{:>8} of {}{verdict}\n",
            meter.label, meter.value, meter.limit
        )
    });
    Ok(Output::text(rows.collect()))
}
