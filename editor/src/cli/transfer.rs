//! `ozforge import` and `ozforge export`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use ozforge_core::job::Progress;
use ozforge_core::monster::import::{self, Plan, Source};
use ozforge_core::monster::{Conformance, MonsterRig, export, templates};
use ozforge_core::{Project, disk};

use super::monster::{open_definition, open_linked};
use super::{Output, tell};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Destination {
    /// ID.glb, ID.json, the fixtures and a three.js module, into --out
    Web,
    /// An NPC type and its GLB, into the monster's project
    Engine,
}

#[derive(clap::Args)]
pub(super) struct ExportArguments {
    /// A .monster.ron file
    monster: PathBuf,
    #[arg(long)]
    to: Destination,
    /// The folder to write a web export into
    #[arg(long, value_name = "DIR", required_if_eq("to", "web"))]
    out: Option<PathBuf>,
}

fn save(mut project: Project) -> Result<Output> {
    let written: std::collections::BTreeSet<String> = project
        .files()
        .unsaved()
        .map(|(_, path)| path.to_string())
        .collect();
    disk::save(&mut project)?;
    let written = if written.is_empty() {
        "nothing: the files are up to date".to_owned()
    } else {
        Vec::from_iter(written).join(", ")
    };
    Ok(Output::line(format_args!("Wrote {written}")))
}

pub(super) fn import(source: &Path, into: &Path, id: &str) -> Result<Output> {
    let (mut project, _) = disk::open(into)?;
    match source
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
        .as_str()
    {
        "json" => {
            let definition = open_definition(source)?;
            project.edit("Import", &[], |edit| {
                templates::import(edit, id, definition).map(drop)
            })?
        }
        "glb" | "gltf" => {
            let source = Source::read(source, &Progress::default())?;
            let plan = Plan {
                id: id.to_owned(),
                ..Plan::propose(&source.model, source.file_name())
            };
            project.edit("Import", &[], |edit| source.import(edit, &plan).map(drop))?
        }
        "cfg" => {
            let file = disk::locate(&project, source)
                .with_context(|| format!("{}: not a file of that project", source.display()))?;
            project.edit("Import", &[], |edit| {
                import::from_pawn(edit, file, id).map(drop)
            })?
        }
        _ => bail!(
            "{}: only .glb, .gltf, contract .json and an NPC type's .cfg can be imported",
            source.display()
        ),
    };
    save(project)
}

pub(super) fn export(
    ExportArguments {
        monster: path,
        to,
        out,
    }: ExportArguments,
) -> Result<Output> {
    let (mut project, file, monster) = open_linked(&path)?;
    let rig = MonsterRig::new(monster);
    let output = match (to, out) {
        (Destination::Web, Some(folder)) => {
            let written = export::to_web_folder(&rig, &folder, &Progress::default())?;
            Output::line(format_args!(
                "Wrote {} to {}",
                written.join(", "),
                folder.display()
            ))
        }
        (_, Some(_)) => {
            bail!("--out is for --to web; the game's files go into the monster's project")
        }
        _ if !project.files().require(file)?.path().is_in_game() => {
            bail!(
                "{}: it is in no GameData folder to export into",
                path.display()
            )
        }
        _ => {
            let mut left_behind = Vec::new();
            project.edit("Export", &[], |edit| {
                export::to_engine(edit, file).map(|left| left_behind = left)
            })?;
            let losses: String = left_behind
                .iter()
                .map(|loss| format!("  {loss}\n"))
                .collect();
            Output {
                text: format!("{}Not carried over:\n{losses}", save(project)?.text),
                exit_code: 0,
            }
        }
    };
    for failure in Conformance::of(&rig)
        .lines
        .into_iter()
        .flat_map(|(_, failures)| failures)
    {
        tell(format_args!(
            "warning: {} does not conform: {}",
            path.display(),
            failure.message
        ));
    }
    Ok(output)
}
