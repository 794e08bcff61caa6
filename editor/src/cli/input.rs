//! The one file that a command works on.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use ozforge_core::{Document, FileId, Problem, Project, disk, inspect};

const MAX_WARNINGS: usize = 10;

pub(super) struct Input<'a> {
    path: &'a Path,
    pub project: Project,
    pub file: FileId,
    /// The file as it was opened.
    pub document: Arc<Document>,
}

impl<'a> Input<'a> {
    /// Refuses a file that is not text or of which nothing parses.
    pub fn open(path: &'a Path) -> Result<Self> {
        let (project, file) = disk::open_alone(path)?;
        let document = project.files().require(file)?.clone();
        let input = Self {
            path,
            project,
            file,
            document,
        };
        match inspect::blocker(&input.document) {
            Some(problem) => bail!("{}", input.describe(&problem)),
            None => Ok(input),
        }
    }

    /// Opens the file again with the project that it is in, for an edit that depends on other files.
    pub fn bring_in_project(&mut self) -> Result<()> {
        if let (project, Some(file)) = disk::open(self.path)? {
            self.document = project.files().require(file)?.clone();
            self.project = project;
            self.file = file;
        }
        Ok(())
    }

    /// `file:line`, with the file as the user named it.
    pub fn place(&self, line: Option<usize>) -> String {
        let path = self.path.display();
        match line {
            Some(line) => format!("{path}:{line}"),
            None => path.to_string(),
        }
    }

    fn describe(&self, problem: &Problem) -> String {
        let line = self
            .document
            .is_text()
            .then(|| self.document.lines().line_of(problem.span.start));
        format!("{}: {}", self.place(line), problem.message)
    }

    /// Says where a result differs from what the file's author meant.
    pub fn warn_of_losses(&self) {
        let mut losses = inspect::losses(&self.document);
        for problem in losses.by_ref().take(MAX_WARNINGS) {
            super::tell(format_args!("warning: {}", self.describe(&problem)));
        }
        let more = losses.count();
        if more > 0 {
            super::tell(format_args!(
                "warning: and {more} more; `ozforge check` lists them all"
            ));
        }
    }
}
