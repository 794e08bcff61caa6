//! The program, the folder and the arguments that show a world in the game.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use ozforge_core::index::{Namespace, Symbol};
use ozforge_core::{FileId, Project, Target};
use ozforge_panels::GameCamera;
use tempfile::TempPath;

/// The game keeps no more than this of `--world`.
const MAX_WORLD_BYTES: usize = 255;
/// How far above a player start the game puts the eye.
const EYE_HEIGHT: f32 = 2.0;

#[derive(Clone, Copy)]
pub(crate) enum Mode {
    FromStart,
    FromCamera(GameCamera),
    /// Takes one picture, and quits.
    Shot(GameCamera),
}

pub(crate) struct Launch {
    pub program: PathBuf,
    pub root: PathBuf,
    pub config_folder: PathBuf,
    pub arguments: Vec<OsString>,
    pub world: FileId,
    /// Where the game is to write its picture.
    pub shot: Option<TempPath>,
    /// The world with another start. It is removed with this.
    _world_copy: Option<TempPath>,
}

impl Launch {
    pub fn new(
        program: &Path,
        config_folder: &Path,
        project: &Project,
        world: FileId,
        mode: Mode,
    ) -> Result<Self> {
        let root = std::path::absolute(Path::new(".").join(project.root()))?;
        let document = project.files().require(world)?;
        if !document.path().is_in_game() {
            bail!(
                "{} is in no GameData folder, so the game cannot load it",
                document.path()
            );
        }

        let mut world_copy = None;
        let mut world_argument = name_or_path(project, world, document.path().as_str());
        if let Mode::FromCamera(camera) = mode {
            let folder = document.path().folder();
            let copy = write_copy(&root.join(folder), document.bytes(), camera)
                .with_context(|| format!("cannot write a copy of the world in {folder}"))?;
            world_argument = format!(
                "{folder}/{}",
                copy.file_name().unwrap_or_default().display()
            );
            world_copy = Some(copy);
        }
        if world_argument.len() > MAX_WORLD_BYTES {
            bail!("the game takes at most {MAX_WORLD_BYTES} bytes of a world's path");
        }

        let mut arguments = vec!["--world".into(), world_argument.into()];
        let mut shot = None;
        if let Mode::Shot(camera) = mode {
            let file = tempfile::Builder::new()
                .suffix(".png")
                .tempfile()?
                .into_temp_path();
            arguments.extend(shot_arguments(&file, camera));
            shot = Some(file);
        }

        Ok(Self {
            // The game starts in the project's folder, where a relative path would mean another program.
            program: std::path::absolute(program)?,
            root,
            config_folder: config_folder.to_owned(),
            arguments,
            world,
            shot,
            _world_copy: world_copy,
        })
    }
}

/// The name is better, as the game sends `world.load` to the def that is named like this argument.
fn name_or_path(project: &Project, world: FileId, path: &str) -> String {
    let files = project.files();
    let name = Symbol::defined_at(files, Target::file(world)).map(|symbol| symbol.name);
    let is_usable = |name: &String| {
        let is_world = !files.index().definitions(Namespace::World, name).is_empty();
        // The game would take these for a flag, or for a file.
        is_world && !name.starts_with('-') && !name.contains(".ozone")
    };
    name.filter(is_usable).unwrap_or_else(|| path.to_owned())
}

/// The game has no flag for a place to start, but uses a world's first `playerstart`.
fn write_copy(folder: &Path, world: &[u8], camera: GameCamera) -> std::io::Result<TempPath> {
    // The editor takes a file with such a name for a temporary one of its own, and the game for a world.
    let mut builder = tempfile::Builder::new();
    let mut copy = builder
        .prefix(".ozforge-")
        .suffix(".ozone.tmp")
        .tempfile_in(folder)?;

    let [x, y, z] = camera.eye;
    writeln!(
        copy,
        "playerstart {x:.3} {y:.3} {:.3} {:.1}",
        z - EYE_HEIGHT,
        camera.yaw_degrees
    )?;
    copy.write_all(world.strip_prefix("\u{feff}".as_bytes()).unwrap_or(world))?;
    Ok(copy.into_temp_path())
}

fn shot_arguments(file: &Path, camera: GameCamera) -> [OsString; 7] {
    let [x, y, z] = camera.eye;
    let place = format!(
        "{x:.3},{y:.3},{z:.3},{:.1},{:.1}",
        camera.yaw_degrees, camera.pitch_degrees
    );
    [
        "--shot".into(),
        file.into(),
        "--shot-cam".into(),
        place.into(),
        "--shot-res".into(),
        "1280x960".into(),
        // Without bloom and grading, which our view does not have.
        "--period".into(),
    ]
}
