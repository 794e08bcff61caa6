//! Reverts the latest reload, on request and as an edit of our own.

use std::sync::Arc;

use crate::base::merge::{self, Side};
use crate::base::{FileId, FilePath, Refusal, Target};
use crate::format::Document;
use crate::project::{Edit, Project};

/// What a reload did to one text file.
pub(in crate::project) struct Replaced {
    pub file: FileId,
    /// `None` if the reload brought the file.
    pub before: Option<Arc<Document>>,
    pub after: Arc<Document>,
}

impl Replaced {
    fn revert(&self, edit: &mut Edit<'_>) -> Result<(), Refusal> {
        let Some(before) = &self.before else {
            if edit.get(self.file).is_some() {
                edit.delete(self.file)?;
            }
            return Ok(());
        };

        reinstate(edit, self.file, before.path())?;
        let now = edit.require(self.file)?.bytes();
        let merged = merge::favouring(Side::Mine, self.after.bytes(), before.bytes(), now);
        edit.set_text(self.file, &merged)
    }
}

pub fn can_take_back(project: &Project) -> bool {
    !project.replaced.is_empty()
}

/// Gives the texts that were last reloaded what they held before. Edits made since are kept.
pub fn take_back(project: &mut Project, selection: &[Target]) -> Result<Vec<Target>, Refusal> {
    let replaced = std::mem::take(&mut project.replaced);
    let outcome = project.edit("Take back the outside change", selection, |edit| {
        for replaced in replaced.iter().rev() {
            replaced.revert(edit)?;
        }
        Ok(())
    });
    if outcome.is_err() {
        project.replaced = replaced;
    }
    outcome
}

/// Puts a file at `path`, bringing it back if it is deleted, in place of any other that is there.
pub(super) fn reinstate(edit: &mut Edit<'_>, file: FileId, path: &FilePath) -> Result<(), Refusal> {
    if let Some(other) = edit.find_file_or_link(path.as_str())
        && other != file
    {
        edit.delete(other)?;
    }
    edit.restore(file)?;
    edit.move_file(file, path.clone())
}
