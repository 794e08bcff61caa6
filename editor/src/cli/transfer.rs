//! `ozforge import` and `ozforge export`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use ozforge_core::job::Progress;
use ozforge_core::monster::import::{self, Plan, Source};
use ozforge_core::monster::{self, Conformance, Cue, MonsterRig, export, templates};
use ozforge_core::{FileId, Project, disk};

use super::monster::{Linked, open_definition, open_linked, read_json};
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
    #[arg(value_parser = super::path_to_read())]
    monster: PathBuf,
    #[arg(long)]
    to: Destination,
    /// The folder to write a web export into
    #[arg(long, value_name = "DIR", required_if_eq("to", "web"), value_parser = super::path_to_write())]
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

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum OutsidePictures {
    /// Read them, and copy them into the project
    Copy,
    /// Import the model without them
    Skip,
}

fn read_model(path: &Path, outside: Option<OutsidePictures>) -> Result<Source> {
    let mut source = Source::read(path, &Progress::default())?;
    match (source.model.outside_pictures.first(), outside) {
        (Some(picture), None) => bail!(
            "{}: the path `{picture}` leaves the model's folder; say `--outside-pictures copy` or `--outside-pictures skip`",
            path.display()
        ),
        (Some(_), Some(OutsidePictures::Copy)) => {
            let copied = source.with_outside_pictures(&Progress::default());
            source = copied.with_context(|| path.display().to_string())?;
        }
        (None, _) | (_, Some(OutsidePictures::Skip)) => {}
    }
    for note in source.notes() {
        tell(format_args!("note: {}: {note}", path.display()));
    }
    Ok(source)
}

pub(super) fn import(
    source: &Path,
    into: &Path,
    id: &str,
    outside: Option<OutsidePictures>,
) -> Result<Output> {
    let (mut project, _) = disk::open(into)?;
    let extension = source.extension().unwrap_or_default().to_string_lossy();
    match extension.to_lowercase().as_str() {
        "json" => {
            let definition = open_definition(source)?;
            let cues = read_json(source, Cue::all_in_exported_json)?;
            project.edit("Import", &[], |edit| {
                let file = templates::import(edit, id, definition)?;
                monster::change(edit, file, |monster| {
                    monster.adopt_cues(cues).map(|()| None)
                })
            })?
        }
        "glb" | "gltf" | "fbx" => {
            let source = read_model(source, outside)?;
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
            "{}: only .glb, .gltf, .fbx, contract .json and an NPC type's .cfg can be imported",
            source.display()
        ),
    };
    save(project)
}

pub(super) fn export(arguments: ExportArguments) -> Result<Output> {
    let path = &arguments.monster;
    let Linked {
        project,
        file,
        monster,
    } = open_linked(path)?;
    let rig = MonsterRig::new(monster);

    let output = match (arguments.to, arguments.out) {
        (Destination::Web, Some(folder)) => export_to_web(&rig, &folder)?,
        (Destination::Engine, Some(_)) => {
            bail!("--out is for --to web; the game's files go into the monster's project")
        }
        (_, None) => export_to_engine(project, file, path)?,
    };

    for (_, failures) in Conformance::of(&rig).lines {
        for failure in failures {
            tell(format_args!(
                "warning: {} does not conform: {}",
                path.display(),
                failure.message
            ));
        }
    }
    Ok(output)
}

fn export_to_web(rig: &MonsterRig, folder: &Path) -> Result<Output> {
    let written = export::to_web_folder(rig, folder, &Progress::default())?;
    let mut output = Output::line(format_args!(
        "Wrote {} to {}",
        written.join(", "),
        folder.display()
    ));
    let losses = export::web_losses(rig);
    if !losses.is_empty() {
        output.text += "Not carried over:\n";
    }
    for loss in losses {
        output.text += &format!("  {loss}\n");
    }
    Ok(output)
}

/// `path` is the monster's file as the user named it.
fn export_to_engine(mut project: Project, file: FileId, path: &Path) -> Result<Output> {
    if !project.files().require(file)?.path().is_in_game() {
        bail!(
            "{}: it is in no GameData folder to export into",
            path.display()
        );
    }

    let mut losses = Vec::new();
    project.edit("Export", &[], |edit| {
        losses = export::to_engine(edit, file)?;
        Ok(())
    })?;

    let mut output = save(project)?;
    output.text += "Not carried over:\n";
    for loss in losses {
        output.text += &format!("  {loss}\n");
    }
    Ok(output)
}
