//! How a monster is being built, and the edits that live symmetry takes part in.

use ozforge_core::draft::Draft;
use ozforge_core::monster::symmetrically;
use ozforge_core::{Edit, FileId, Refusal};

use super::{DocumentTab, State};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Building {
    /// What is done to one side of the body is done to the other.
    pub is_symmetric: bool,
    /// The limbs and pieces are shown beside the viewport.
    pub shows_shelf: bool,
}

impl Default for Building {
    fn default() -> Self {
        Self {
            is_symmetric: true,
            shows_shelf: false,
        }
    }
}

impl State {
    /// `build`, followed by its mirror image if `file` is a monster that has live symmetry on.
    pub fn with_symmetry<B>(
        &self,
        file: FileId,
        build: B,
    ) -> impl FnOnce(&mut Edit<'_>) -> Result<(), Refusal> + use<B>
    where
        B: FnOnce(&mut Edit<'_>) -> Result<(), Refusal>,
    {
        let is_symmetric = self
            .document(DocumentTab::Monster(file))
            .building
            .is_symmetric;
        move |edit| {
            if is_symmetric {
                symmetrically(edit, file, build)
            } else {
                build(edit)
            }
        }
    }

    /// The edit that takes a draft into its file.
    pub fn edit_of(
        &self,
        draft: Draft,
    ) -> impl FnOnce(&mut Edit<'_>) -> Result<(), Refusal> + use<> {
        self.with_symmetry(draft.target.file, move |edit| draft.apply(edit))
    }
}
