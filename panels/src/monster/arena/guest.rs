//! Another monster in the bout. Its rig is made in the background, since that may decode a model.

use ozforge_core::job::Job;
use ozforge_core::monster::MonsterRig;
use ozforge_core::{FileId, Files};

use crate::loader;
use crate::monster::rig_in;

pub(super) struct Guest {
    file: FileId,
    /// The revision of the file that the latest job was started for.
    asked: Option<u64>,
    job: Option<Job<Option<MonsterRig>>>,
    rig: Option<MonsterRig>,
}

impl Guest {
    pub fn new(file: FileId) -> Self {
        Self {
            file,
            asked: None,
            job: None,
            rig: None,
        }
    }

    /// `None` until it is ready to join.
    pub fn rig(&self) -> Option<&MonsterRig> {
        self.rig.as_ref()
    }

    /// Returns whether it stays, which it does while its file holds a monster.
    pub fn follow(&mut self, ctx: &egui::Context, files: &Files) -> bool {
        let Some(document) = files.get(self.file) else {
            return false;
        };
        if let Some(rig) = loader::finish_job(ctx, &mut self.job) {
            self.rig = rig;
        }
        if self.asked != Some(document.revision()) && self.job.is_none() {
            self.asked = Some(document.revision());
            let files = files.clone();
            let file = self.file;
            self.job = Some(loader::job(ctx, move |_| rig_in(&files, file)));
        }

        if self.job.is_some() {
            loader::note_waiting(ctx);
        }
        self.job.is_some() || self.rig.is_some()
    }
}
