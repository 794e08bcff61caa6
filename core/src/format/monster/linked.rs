//! A monster's loaded models, which ride along with it and are no part of its text.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Monster;
use crate::base::Refusal;
use crate::media::model::{Model, ModelClip};

/// The index, among a monster's clips, of one that it is being shown with and does not have.
pub const BORROWED_CLIP: usize = usize::MAX;

/// No part of the text, so it makes no two monsters differ.
#[derive(Clone, Debug, Default)]
pub struct Linked {
    pub(crate) model: Option<Result<Arc<Model>, Refusal>>,
    /// Where the disk has the model's file.
    pub(crate) location: Option<PathBuf>,
    /// Its channels are for the frames of the monster's skeleton, and not for a model's nodes.
    pub(crate) borrowed: Option<Arc<ModelClip>>,
    /// By the path that an attachment names.
    pub(crate) attached: BTreeMap<String, Result<Arc<Model>, Refusal>>,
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
            ..Self::default()
        }
    }
}

impl Monster {
    /// `None` until [`Self::linked`] has loaded it.
    pub fn model(&self) -> Option<&Arc<Model>> {
        self.model.model.as_ref()?.as_ref().ok()
    }

    /// One of the model's clips, or the [`BORROWED_CLIP`].
    pub fn clip_at(&self, index: usize) -> Option<&ModelClip> {
        if index == BORROWED_CLIP {
            return self.model.borrowed.as_deref();
        }
        self.model()?.clips.get(index)
    }

    /// Why the model is not there, if it should be.
    pub fn model_failure(&self) -> Option<&Refusal> {
        self.model.model.as_ref()?.as_ref().err()
    }

    fn attachment_outcome(&self, socket: usize) -> Option<&Result<Arc<Model>, Refusal>> {
        let attachment = self.rig.sockets.get(socket)?.attachment.as_ref()?;
        self.model.attached.get(&attachment.model)
    }

    /// The model on a socket, once [`Self::linked`] has loaded it.
    pub(crate) fn attached_model(&self, socket: usize) -> Option<&Arc<Model>> {
        self.attachment_outcome(socket)?.as_ref().ok()
    }

    /// Each socket whose model will not load, and why.
    pub(crate) fn attachment_failures(&self) -> impl Iterator<Item = (usize, &Refusal)> {
        self.attachments().filter_map(|(socket, _)| {
            Some((socket, self.attachment_outcome(socket)?.as_ref().err()?))
        })
    }

    /// Refuses a monster whose export would lack its model or an attachment.
    pub(crate) fn require_models(&self) -> Result<(), Refusal> {
        let of_attachment = self.attachment_failures().next().map(|(_, cause)| cause);
        match self.model_failure().or(of_attachment) {
            Some(failure) => Err(failure.clone()),
            None => Ok(()),
        }
    }

    pub(crate) fn model_location(&self) -> Option<&Path> {
        self.model.location.as_deref()
    }
}
