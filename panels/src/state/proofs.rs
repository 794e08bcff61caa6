//! The latest proof of each mission, and whether the project has changed since.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use ozforge_core::play::proof::Proof;
use ozforge_core::{FileId, Files};

#[derive(Clone)]
pub struct Proved {
    pub proof: Arc<Proof>,
    /// Of the files that it was made from.
    fingerprint: u64,
}

impl Proved {
    pub fn all(files: &Files, proofs: Vec<Proof>) -> Vec<Self> {
        let fingerprint = fingerprint(files);
        let proved = |proof| Self {
            proof: Arc::new(proof),
            fingerprint,
        };
        proofs.into_iter().map(proved).collect()
    }

    pub fn one(files: &Files, proof: Proof) -> Self {
        Self {
            proof: Arc::new(proof),
            fingerprint: fingerprint(files),
        }
    }

    pub fn world(&self) -> Option<FileId> {
        self.proof.world.map(|(file, _)| file)
    }
}

#[derive(Clone, Default)]
pub struct Proofs {
    /// In play order, and then any worlds that were proved alone.
    pub missions: Vec<Proved>,
    /// The project's revision, and its fingerprint at that.
    now: (u64, u64),
}

/// Unlike the project's revision, a save leaves it as it is.
fn fingerprint(files: &Files) -> u64 {
    let mut hasher = DefaultHasher::new();
    for (_, document) in files.iter() {
        document.revision().hash(&mut hasher);
    }
    hasher.finish()
}

impl Proofs {
    pub(super) fn follow(&mut self, files: &Files) {
        if !self.missions.is_empty() && self.now.0 != files.revision() {
            self.now = (files.revision(), fingerprint(files));
        }
    }

    /// Takes the place of an earlier proof of the same world.
    pub(super) fn keep(&mut self, proved: Proved) {
        match self
            .missions
            .iter_mut()
            .find(|old| old.proof.name == proved.proof.name)
        {
            Some(old) => *old = proved,
            None => self.missions.push(proved),
        }
    }

    pub fn is_stale(&self, proved: &Proved) -> bool {
        proved.fingerprint != self.now.1
    }

    /// It stays after an edit, so that one trap after another can be mended.
    pub fn of_world(&self, world: FileId) -> Option<&Proved> {
        self.missions.iter().find(|it| it.world() == Some(world))
    }
}
