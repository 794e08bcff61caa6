//! World flags. No file defines one: a flag is there as soon as a script names it.

use super::Symbol;
use crate::base::Target;
use crate::format::ozls::Opcode;
use crate::format::{Document, Reference};
use crate::project::Files;
use crate::schema::NameKind;

/// Where the file's scripts set or read any flag.
pub(crate) fn flags_in(document: &Document) -> impl Iterator<Item = &Reference> {
    // A world may have many thousands of references, and none is to a flag.
    let references = document.def().map_or(&[][..], |_| document.references());
    references
        .iter()
        .filter(|reference| reference.kind == NameKind::WorldFlag)
}

/// How many statements set one flag, and how many read it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct FlagUses {
    pub sets: usize,
    pub reads: usize,
}

impl FlagUses {
    fn count_for(&mut self, reference: &Reference) -> &mut usize {
        if reference.sets_flag() {
            &mut self.sets
        } else {
            &mut self.reads
        }
    }

    pub fn add(&mut self, reference: &Reference) {
        *self.count_for(reference) += 1;
    }

    pub fn remove(&mut self, reference: &Reference) {
        *self.count_for(reference) -= 1;
    }
}

impl Reference {
    pub(crate) fn sets_flag(&self) -> bool {
        self.key == Opcode::SetWorldFlag.name()
    }
}

impl Symbol {
    /// The flag, as defined where it is first set, or else where it is first read.
    pub fn world_flag(files: &Files, name: &str) -> Option<Self> {
        let mut uses = Vec::new();
        for file in files.index().mentioning(name) {
            let Some(document) = files.get(file) else {
                continue;
            };
            let of_flag = flags_in(document).filter(|reference| reference.name == name);
            uses.extend(of_flag.map(|reference| (file, document.path(), reference)));
        }
        let (file, _, reference) = uses
            .into_iter()
            .min_by_key(|&(_, path, reference)| (!reference.sets_flag(), path))?;
        Some(Self {
            name: name.to_owned(),
            label: NameKind::WorldFlag.label(),
            target: Target::file(file),
            span: Some(reference.span.clone()),
            is_world_flag: true,
        })
    }

    /// The same thing after the files have changed, if it is still there.
    pub fn found_again(&self, files: &Files) -> Option<Self> {
        if self.is_world_flag {
            Self::world_flag(files, &self.name)
        } else {
            Self::defined_at(files, self.target)
        }
    }
}
