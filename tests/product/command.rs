//! Runs the program as a script would.

use std::process::Command;

use ozforge_tests::Scratch;
use serde_json::Value;

#[derive(Debug)]
pub struct Run {
    pub exit_code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// The program in the scratch project's folder, with no display.
pub fn command(scratch: &Scratch, arguments: &[&str]) -> Command {
    let mut command = Command::new(crate::PROGRAM);
    command
        .args(arguments)
        .current_dir(scratch.root())
        .env("OZFORGE_CONFIG", scratch.config_folder());
    command
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("CLICOLOR_FORCE");
    command
}

pub fn ozforge(scratch: &Scratch, arguments: &[&str]) -> Run {
    let output = command(scratch, arguments).output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run {
        exit_code: output.status.code(),
        stdout,
        stderr,
    }
}

/// The corpus comes without its textures and models.
pub fn errors_besides_missing_assets(scratch: &Scratch) -> Vec<String> {
    let report = ozforge(scratch, &["check", ".", "--json"]).json();
    let errors = report["problems"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["severity"] == "error");
    errors
        .filter(|it| it["rule"] != "missing-world-asset")
        .map(Value::to_string)
        .collect()
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.exit_code, Some(code), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect(&self.stdout)
    }

    /// Exit 2, no result, and a message that holds each of `parts`.
    #[track_caller]
    pub fn refuses(self, parts: &[&str]) {
        let run = self.exits(2);
        assert_eq!(run.stdout, "");
        for part in parts {
            assert!(run.stderr.contains(part), "no {part:?} in {:?}", run.stderr);
        }
    }
}
