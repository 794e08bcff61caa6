//! A decoded picture, model or clip file, and which files are such.

use std::sync::Arc;

use super::model::Model;
use super::picture::Pixels;
use super::vertex_clips::ClipFile;
use crate::base::FilePath;
use crate::schema::field::{ANY_MODEL, CLIP_FILE, IMAGE, SOUND, ValueKind};

#[derive(Clone, Debug)]
pub enum Asset {
    Picture(Pixels),
    Model(Arc<Model>),
    Clips(Arc<ClipFile>),
}

impl Asset {
    pub fn picture(&self) -> Option<&Pixels> {
        if let Self::Picture(pixels) = self {
            Some(pixels)
        } else {
            None
        }
    }

    pub fn model(&self) -> Option<&Arc<Model>> {
        if let Self::Model(model) = self {
            Some(model)
        } else {
            None
        }
    }

    /// Of a clip file's clips or a model's own, in file order.
    pub(crate) fn clip_names(&self) -> Vec<&str> {
        match self {
            Self::Picture(_) => Vec::new(),
            Self::Model(model) => model.clips.iter().map(|it| it.name.as_str()).collect(),
            Self::Clips(file) => file.names().collect(),
        }
    }

    pub fn clips(&self) -> Option<&Arc<ClipFile>> {
        if let Self::Clips(clips) = self {
            Some(clips)
        } else {
            None
        }
    }
}

impl FilePath {
    fn is_of(&self, kind: ValueKind) -> bool {
        let ValueKind::Asset(extensions) = kind else {
            return false;
        };
        extensions.iter().any(|it| self.has_extension(it))
    }

    pub fn is_picture(&self) -> bool {
        self.is_of(IMAGE)
    }

    pub fn is_model(&self) -> bool {
        self.is_of(ANY_MODEL)
    }

    pub fn is_clip_file(&self) -> bool {
        self.is_of(CLIP_FILE)
    }

    pub fn is_sound(&self) -> bool {
        self.is_of(SOUND)
    }
}
