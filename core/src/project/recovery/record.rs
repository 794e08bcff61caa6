//! The recovery file's format.

use std::path::PathBuf;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

use crate::base::Refusal;
use crate::format::Document;

/// Version 2 adds `scripts`, and lists links to folders among the files.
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
    /// `None` for an asset that was never read, and for a link to a folder.
    base64: Option<String>,
}

/// What was typed for an action, and could not be written into its def as it stood.
#[derive(Serialize, Deserialize)]
pub(crate) struct UnfinishedScript {
    pub path: String,
    pub action: String,
    pub began_as: String,
    pub text: String,
}

impl Version {
    pub fn of(document: &Document) -> Self {
        let base64 = document
            .held_bytes()
            .map(|bytes| BASE64_STANDARD.encode(bytes));
        Self {
            path: document.path().to_string(),
            base64,
        }
    }

    pub fn bytes(&self) -> Result<Option<Vec<u8>>, Refusal> {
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
