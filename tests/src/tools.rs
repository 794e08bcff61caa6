//! The programs and libraries that some whole-product tests need, and that `tests/run` installs.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fmt};

pub const RAYLIB_VERSIONS: [&str; 2] = ["5.5.0.4", "6.0.1.1"];

#[derive(Clone, Copy)]
pub enum Tool {
    Xvfb,
    Xdotool,
    Node,
    NodeModules,
    Chromium,
    PulseAudio,
    Raylib,
}

impl Tool {
    pub const ALL: [Self; 7] = [
        Self::Xvfb,
        Self::Xdotool,
        Self::Node,
        Self::NodeModules,
        Self::Chromium,
        Self::PulseAudio,
        Self::Raylib,
    ];

    pub fn is_installed(self) -> bool {
        match self {
            Self::Xvfb => is_on_path("Xvfb"),
            Self::Xdotool => is_on_path("xdotool"),
            Self::Node => is_on_path("node"),
            Self::NodeModules => Path::new(env!("CARGO_MANIFEST_DIR"))
                .join("../web/node_modules/.package-lock.json")
                .is_file(),
            Self::Chromium => is_on_path("chromium"),
            Self::PulseAudio => is_on_path("pulseaudio"),
            Self::Raylib => RAYLIB_VERSIONS
                .iter()
                .all(|version| raylib_folder(version).is_some_and(|it| it.is_dir())),
        }
    }
}

impl fmt::Display for Tool {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Xvfb => "Xvfb, for the real window",
            Self::Xdotool => "xdotool, for the real window",
            Self::Node => "Node.js, for web exports",
            Self::NodeModules => "web/node_modules (npm ci --prefix web), for web exports",
            Self::Chromium => "Chromium, for web exports",
            Self::PulseAudio => "PulseAudio, for sounds",
            Self::Raylib => "raylib 5.5 and 6.0 for Python, for exports to the game",
        })
    }
}

fn is_on_path(program: &str) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    let file_name = format!("{program}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&path).any(|folder| folder.join(&file_name).is_file())
}

/// Where `tests/run` installs it. `None` without Python.
pub fn raylib_folder(version: &str) -> Option<PathBuf> {
    let variable = |name| env::var_os(name).map(PathBuf::from);
    if let Some(folder) = variable("OZFORGE_RAYLIB") {
        return Some(folder.join(version));
    }

    let ask = "import sys; print(sys.implementation.cache_tag, end='')";
    let tag = Command::new("python3").args(["-c", ask]).output().ok()?;
    let tag = String::from_utf8(tag.stdout).ok()?;
    let cache = variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")))?;
    Some(cache.join("ozforge-raylib").join(tag).join(version))
}
