//! What has been typed in boxes and is not in the files yet. It counts as unsaved work.

use ozforge_core::draft::Draft;

#[derive(Default)]
pub struct Drafts {
    all: Vec<Draft>,
    /// Whether the last one's box has the focus. The others wait because their files cannot hold them.
    is_typing: bool,
    revision: u64,
}

impl Drafts {
    pub fn all(&self) -> &[Draft] {
        &self.all
    }

    /// The one that is being typed.
    pub fn typing(&self) -> Option<&Draft> {
        if self.is_typing {
            self.all.last()
        } else {
            None
        }
    }

    /// Changes whenever any draft does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn type_in(&mut self, draft: Draft) {
        self.forget(&draft);
        self.all.push(draft);
        self.is_typing = true;
    }

    /// Keeps a draft although its box does not have the focus.
    pub fn set_aside(&mut self, draft: Draft) {
        self.forget(&draft);
        self.all.insert(0, draft);
    }

    /// Drops whatever was typed in the box that `draft` is from.
    pub fn forget(&mut self, draft: &Draft) {
        if self
            .typing()
            .is_some_and(|typing| typing.is_for_same_box(draft))
        {
            self.is_typing = false;
        }
        self.all.retain(|other| !other.is_for_same_box(draft));
        self.revision += 1;
    }
}
