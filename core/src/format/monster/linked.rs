//! A monster's loaded model, which rides along with it and is no part of its text.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Monster;
use crate::base::Refusal;
use crate::media::model::Model;

/// No part of the text, so it makes no two monsters differ.
#[derive(Clone, Debug, Default)]
pub struct Linked {
    pub(crate) model: Option<Result<Arc<Model>, Refusal>>,
    /// Where the disk has the model's file.
    pub(crate) location: Option<PathBuf>,
}

impl PartialEq for Linked {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Linked {
    pub fn to(model: Arc<Model>) -> Self {
        Self {
            model: Some(Ok(model)),
            location: None,
        }
    }
}

impl Monster {
    /// `None` until [`Self::linked`] has loaded it.
    pub fn model(&self) -> Option<&Arc<Model>> {
        self.model.model.as_ref()?.as_ref().ok()
    }

    /// Why the model is not there, if it should be.
    pub fn model_failure(&self) -> Option<&Refusal> {
        self.model.model.as_ref()?.as_ref().err()
    }

    pub(crate) fn model_location(&self) -> Option<&Path> {
        self.model.location.as_deref()
    }
}
