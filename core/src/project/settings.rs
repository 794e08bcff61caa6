//! Reads and changes a project's editor settings.

use super::{Edit, Files};
use crate::base::{FileId, FilePath, Refusal};
use crate::format::ron_text;
use crate::format::settings::{DEFAULT, PATH, Settings};
use crate::refuse;

impl Files {
    pub fn settings(&self) -> &Settings {
        self.find(PATH)
            .and_then(|file| self.get(file)?.settings())
            .unwrap_or(&DEFAULT)
    }
}

/// Changes the settings, creating their file if the project has none. Returns that file.
pub fn change(edit: &mut Edit<'_>, change: impl FnOnce(&mut Settings)) -> Result<FileId, Refusal> {
    let file = match edit.find(PATH) {
        Some(file) => file,
        None => {
            let text = format!(
                "// Settings of the Ozforge editor. The game ignores this file.\n{}",
                ron_text::write(&DEFAULT)?
            );
            edit.create(FilePath::new(PATH)?, text.as_bytes())?
        }
    };
    let document = edit.require(file)?;
    let Some(mut settings) = document.settings().cloned() else {
        refuse!("{PATH} has problems; mend them first")
    };
    change(&mut settings);
    let splices = ron_text::rewrite(document.bytes(), &settings)?;
    edit.splice(file, splices)?;
    Ok(file)
}

/// Keeps problems silenced when their files move. `new_path` gives `None` for a file that stays.
pub(crate) fn follow_moves(
    edit: &mut Edit<'_>,
    new_path: impl Fn(&str) -> Option<String>,
) -> Result<(), Refusal> {
    let silenced = &edit.settings().silenced_problems;
    if silenced.iter().all(|it| new_path(&it.file).is_none()) {
        return Ok(());
    }
    change(edit, |settings| {
        for problem in &mut settings.silenced_problems {
            if let Some(path) = new_path(&problem.file) {
                problem.file = path;
            }
        }
    })?;
    Ok(())
}
