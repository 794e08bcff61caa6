//! What the editor remembers between runs: recent projects, the theme, the layouts and the keys.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ozforge_core::disk;
use ozforge_panels::{Keymap, Workspace};
use serde::{Deserialize, Serialize};

const MAX_RECENT: usize = 8;

#[derive(Default)]
pub struct Folders {
    pub config: PathBuf,
    /// Where a first run puts the starter game, and where new projects are offered.
    pub projects: PathBuf,
}

impl Folders {
    pub fn within(config: PathBuf) -> Self {
        Self {
            projects: config.join("Projects"),
            config,
        }
    }

    pub fn of_user() -> Option<Self> {
        if let Some(config) = std::env::var_os("OZFORGE_CONFIG") {
            return Some(Self::within(config.into()));
        }
        let user = directories::UserDirs::new()?;
        Some(Self {
            config: directories::ProjectDirs::from("", "", "Ozforge")?
                .config_dir()
                .to_owned(),
            projects: user
                .document_dir()
                .unwrap_or(user.home_dir())
                .join("Ozforge"),
        })
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    #[serde(skip)]
    pub folders: Folders,
    /// Latest first.
    pub recent: Vec<PathBuf>,
    pub light_theme: bool,
    /// Each is RON of its own, so that one that cannot be read costs nothing else.
    pub layouts: BTreeMap<Workspace, String>,
    pub keys: Keymap,
    /// It is the user's and never the project's, since opening a project must not choose what runs.
    pub game_program: Option<PathBuf>,
}

fn file_in(folders: &Folders) -> PathBuf {
    folders.config.join("settings.ron")
}

impl Settings {
    pub fn load(folders: Folders) -> Self {
        let stored = std::fs::read(file_in(&folders))
            .ok()
            .and_then(|bytes| ron::de::from_bytes(&bytes).ok());
        Self {
            folders,
            ..stored.unwrap_or_default()
        }
    }

    pub fn store(&self) -> anyhow::Result<()> {
        let text = ron::ser::to_string_pretty(self, ron::ser::PrettyConfig::default())?;
        Ok(disk::write(&file_in(&self.folders), text.as_bytes())?)
    }

    /// A place for a new project, named as nearly like `wanted` as is free.
    pub fn unused_project_folder(&self, wanted: &str) -> PathBuf {
        let projects = &self.folders.projects;
        projects.join(ozforge_core::index::unused_name(wanted, " ", |name| {
            projects.join(name).exists()
        }))
    }

    pub fn remember(&mut self, project: &Path) {
        self.recent.retain(|other| other != project);
        self.recent.insert(0, project.to_owned());
        self.recent.truncate(MAX_RECENT);
    }
}
