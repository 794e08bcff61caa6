//! The one file that a command works on.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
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
        let is_variant = document.monster().is_some_and(|it| it.base().is_some());
        let mut input = Self {
            path,
            project,
            file,
            document,
        };
        if is_variant {
            input.bring_in_project()?;
        }
        refuse_if_blocked(path, &input.document)?;
        Ok(input)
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
        place(self.path, line)
    }

    pub fn warn_of_losses(&self) {
        warn_of_losses(self.path, &self.document);
    }
}

/// Reads a file only to show what it means, so it may be a package or a clip file too.
pub(super) fn read(path: &Path) -> Result<Arc<Document>> {
    if let Some(package) = disk::read_package(path) {
        refuse_if_blocked(path, &package)?;
        return Ok(Arc::new(package));
    }

    let input = Input::open(path)?;
    if input.document.path().is_clip_file() {
        let loaded = input.project.files().load(input.file);
        loaded.with_context(|| path.display().to_string())?;
    }
    Ok(input.document)
}

fn refuse_if_blocked(path: &Path, document: &Document) -> Result<()> {
    match inspect::blocker(document) {
        Some(problem) => bail!("{}", describe(path, document, &problem)),
        None => Ok(()),
    }
}

fn place(path: &Path, line: Option<usize>) -> String {
    match line {
        Some(line) => format!("{}:{line}", path.display()),
        None => path.display().to_string(),
    }
}

fn describe(path: &Path, document: &Document, problem: &Problem) -> String {
    let has_lines = document.is_text() || document.path().is_clip_file();
    let line = has_lines.then(|| problem.line_in(document));
    format!("{}: {}", place(path, line), problem.message)
}

/// Says where a result differs from what the file's author meant.
pub(super) fn warn_of_losses(path: &Path, document: &Document) {
    let mut losses = inspect::losses(document);
    for problem in losses.by_ref().take(MAX_WARNINGS) {
        let description = describe(path, document, &problem);
        super::tell(format_args!("warning: {description}"));
    }
    let more = losses.count();
    if more > 0 {
        super::tell(format_args!(
            "warning: and {more} more; `ozforge check` lists them all"
        ));
    }
}
