//! The recovery file's format.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

use super::KeptCopy;
use crate::base::{FileId, Refusal};
use crate::format::Document;
use crate::project::Files;

/// Version 2 adds `scripts` and `kept`, and lists links to folders among the files.
pub(super) const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub version: u32,
    pub project: PathBuf,
    pub was_saving: bool,
    /// Each as the disk had it, and as the editor did. `None` where there was no file.
    pub files: Vec<[Option<Version>; 2]>,
    #[serde(default)]
    pub scripts: Vec<UnfinishedScript>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Version {
    pub path: String,
    /// `None` for an asset whose bytes are on the disk, and for a link to a folder.
    base64: Option<String>,
    /// The copy of a deleted asset, from the recovery file's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    kept: Option<PathBuf>,
}

/// What was typed for an action, and could not be written into its def as it stood.
#[derive(Serialize, Deserialize)]
pub(crate) struct UnfinishedScript {
    pub path: String,
    pub action: String,
    pub began_as: String,
    pub text: String,
}

/// What a [`Version`] is made from, on the thread that writes it.
pub(super) struct Source {
    document: Arc<Document>,
    needs_bytes: bool,
    kept: Option<KeptCopy>,
}

impl Source {
    /// Of the file as the disk has it, and as the editor does.
    pub fn pair_of(files: &Files, file: FileId, is_saving: bool) -> [Option<Self>; 2] {
        let kept = &files.slot(file).kept;
        let saved = files.saved(file);
        let now = files.get(file);
        // An asset is never edited, so its bytes matter only where the disk lacks them or is about to.
        let needs_bytes = match (saved, now) {
            (Some(saved), Some(now)) => saved.is_text() || now.is_text(),
            (Some(saved), None) => {
                saved.is_text() || is_saving || files.find(saved.path().as_str()).is_some()
            }
            (None, _) => true,
        };
        let source = |document: &Arc<Document>| Self {
            document: document.clone(),
            needs_bytes: needs_bytes && kept.is_none(),
            kept: kept.clone().filter(|_| needs_bytes),
        };
        [saved.map(source), now.map(source)]
    }
}

impl Record {
    /// `folder` is the one that the recovery file lies in.
    pub fn find_copies_in(&mut self, folder: &Path) {
        let versions = self.files.iter_mut().flatten().flatten();
        for path in versions.filter_map(|version| version.kept.as_mut()) {
            *path = folder.join(&path);
        }
    }
}

impl Version {
    pub fn of(source: Source) -> Self {
        let bytes = source.needs_bytes.then(|| source.document.held_bytes());
        Self {
            path: source.document.path().to_string(),
            base64: bytes.flatten().map(|bytes| BASE64_STANDARD.encode(bytes)),
            kept: source.kept.as_ref().map(KeptCopy::relative_path),
        }
    }

    pub fn bytes(&self) -> Result<Option<Vec<u8>>, Refusal> {
        if let Some(copy) = &self.kept {
            return match fs::read(copy) {
                Ok(bytes) => Ok(Some(bytes)),
                // That is no reason to withhold the other edits for good.
                Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
                Err(error) => Err(Refusal(format!(
                    "the kept copy of {} cannot be read: {error}",
                    self.path
                ))),
            };
        }
        let decoded = self
            .base64
            .as_ref()
            .map(|text| BASE64_STANDARD.decode(text))
            .transpose();
        decoded.map_err(|error| {
            Refusal(format!(
                "the kept copy of {} is damaged: {error}",
                self.path
            ))
        })
    }
}
