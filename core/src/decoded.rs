//! A decoded picture or model, and which files are such.

use std::sync::Arc;

use crate::FilePath;
use crate::field::{IMAGE, MODEL, SOUND, ValueKind};
use crate::model::Model;
use crate::picture::Pixels;

#[derive(Clone, Debug)]
pub enum Asset {
    Picture(Pixels),
    Model(Arc<Model>),
}

impl Asset {
    pub fn picture(&self) -> Option<&Pixels> {
        if let Self::Picture(pixels) = self { Some(pixels) } else { None }
    }

    pub fn model(&self) -> Option<&Arc<Model>> {
        if let Self::Model(model) = self { Some(model) } else { None }
    }
}

impl FilePath {
    fn is_of(&self, kind: ValueKind) -> bool {
        matches!(kind, ValueKind::Asset(extensions) if extensions.iter().any(|it| self.has_extension(it)))
    }

    pub fn is_picture(&self) -> bool {
        self.is_of(IMAGE)
    }

    pub fn is_model(&self) -> bool {
        self.is_of(MODEL)
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.is_of(SOUND)
    }
}
