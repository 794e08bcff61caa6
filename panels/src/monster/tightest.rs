//! The tightest escape from each attack that the frame data shows, worked out in the background.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use ozforge_core::Target;
use ozforge_core::job::Job;
use ozforge_core::monster::{Element, Escape, Monster};
use ozforge_core::settings::Settings;

use crate::state::Stage;
use crate::{View, loader};

/// `None` for an attack that never hits.
type Found = HashMap<Target, Option<Escape>>;

#[derive(Default)]
pub(super) struct TightestEscapes {
    /// They may be of a monster that has changed since, so that the table does not flicker.
    found: Found,
    job: Option<Job<Found>>,
    asked: Option<Question>,
}

struct Question {
    monster: Arc<Monster>,
    settings: Settings,
    frames_per_second: u32,
    attacks: Range<usize>,
}

impl TightestEscapes {
    /// `None` until it has been worked out.
    pub fn of(&self, attack: Target) -> Option<Option<Escape>> {
        self.found.get(&attack).copied()
    }

    /// A job is left to finish, so that a drag gets answers as it goes.
    pub fn follow(
        &mut self,
        ctx: &egui::Context,
        view: &View<'_>,
        stage: &Stage,
        attacks: Range<usize>,
    ) {
        if let Some(found) = loader::finish_job(ctx, &mut self.job) {
            self.found = found;
        }

        let settings = view.files.settings();
        let frames_per_second = view.playhead().frames_per_second;
        let is_asked = self.asked.as_ref().is_some_and(|asked| {
            Arc::ptr_eq(&asked.monster, stage.monster())
                && asked.settings == *settings
                && asked.frames_per_second == frames_per_second
                && asked.attacks == attacks
        });
        if !is_asked && self.job.is_none() {
            self.asked = Some(Question {
                monster: stage.monster().clone(),
                settings: settings.clone(),
                frames_per_second,
                attacks: attacks.clone(),
            });
            let threat_of = |index| {
                let target = stage.target(Element::Attack(index))?;
                Some((target, stage.threat(index, settings)))
            };
            let threats: Vec<_> = attacks.filter_map(threat_of).collect();
            self.job = Some(loader::job(ctx, move |_| {
                let threats = threats.into_iter();
                threats
                    .map(|(target, it)| (target, it.tightest()))
                    .collect()
            }));
        }
        if self.job.is_some() {
            loader::note_waiting(ctx);
        }
    }
}
