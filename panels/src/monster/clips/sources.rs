//! Chooses whose clips are listed: the monster's own model's, or another file's.

use std::sync::Arc;

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::job::Job;
use ozforge_core::model::ModelClip;
use ozforge_core::monster::borrow::Lender;
use ozforge_core::{FileId, Refusal, folders};

use crate::state::{Change, DocumentTab, Stage};
use crate::theme::tokens;
use crate::{Command, View, finish_job, job, widgets};

const OWN_MODEL: &str = "Its own model";
const ANOTHER_FILE: &str = "Another file…";

#[derive(Default)]
pub(super) struct Sources {
    /// Gives the tab that asked, too.
    reading: Option<Job<(DocumentTab, Result<Lender, Refusal>)>>,
}

pub(super) fn listed_clips<'a>(view: &View<'a>, stage: &'a Stage) -> &'a [ModelClip] {
    match (&view.tab_state().lender, stage.monster().model()) {
        (Some(lender), _) => lender.clips(),
        (None, Some(model)) => &model.clips,
        (None, None) => &[],
    }
}

/// Each file of the project that may lend, with the name and the detail that it is listed by.
fn candidates(view: &View<'_>, stage: &Stage) -> Vec<(FileId, (String, String))> {
    let listed = |file| {
        let document = view.files.get(file)?;
        let path = folders::shortened(document.path().as_str()).to_owned();
        let kind = if document.monster().is_some() {
            "its model"
        } else {
            ""
        };
        Some((file, (path, kind.to_owned())))
    };
    let files = Lender::candidates(view.files, stage.file);
    files.into_iter().filter_map(listed).collect()
}

impl Sources {
    pub fn picker(&mut self, ui: &mut Ui, view: &mut View<'_>, stage: &Stage) {
        match finish_job(ui, &mut self.reading) {
            Some((tab, Ok(lender))) => view.about(tab, |view| {
                view.change(Change::BorrowFrom(Some(Arc::new(lender))));
            }),
            Some((_, Err(refusal))) => view.refuse(refusal),
            None => {}
        }

        let has_model = stage.monster().model().is_some();
        let current = match &view.tab_state().lender {
            Some(lender) => lender.name.as_str(),
            None if has_model => OWN_MODEL,
            None => "Choose a file",
        };
        ui.colored_label(tokens(ui).muted, "Clips of");
        let width = ui.available_size_before_wrap().x;
        let button = widgets::picker_button(ui, "Clips from", current, tokens(ui).text, width);
        let picked = widgets::pick_from(&button, current, false, || {
            let fixed = has_model.then_some(OWN_MODEL).into_iter();
            let fixed = fixed.chain([ANOTHER_FILE]);
            let of_project = candidates(view, stage).into_iter().map(|(_, row)| row);
            let rows = fixed.map(|name| (name.to_owned(), String::new()));
            rows.chain(of_project).collect()
        });

        match picked.as_deref() {
            None => {}
            Some(OWN_MODEL) => {
                self.reading = None;
                view.change(Change::BorrowFrom(None));
            }
            Some(ANOTHER_FILE) => view.run(Command::BorrowClips),
            Some(picked) => {
                let mut candidates = candidates(view, stage).into_iter();
                if let Some((file, _)) = candidates.find(|(_, (name, _))| name == picked) {
                    self.read(ui, view, file);
                }
            }
        }
    }

    fn read(&mut self, ui: &Ui, view: &View<'_>, file: FileId) {
        let files = view.files.clone();
        let tab = view.tab;
        self.reading = Some(job(ui, move |progress| {
            (tab, Lender::of_file(&files, file, progress))
        }));
    }

    /// Fills the panel while no clip is playing.
    pub fn explain(&self, ui: &mut Ui, view: &View<'_>, stage: &Stage) {
        if self.reading.is_some() {
            widgets::empty_state(ui, icon::HOURGLASS, "Reading the clips…", "");
        } else if let Some(failure) = &stage.loan_failure {
            let reason = widgets::sentence(&failure.0);
            widgets::empty_state(ui, icon::LINK_BREAK, "This clip does not fit", &reason);
        } else if !listed_clips(view, stage).is_empty() {
            let advice = "It plays, and can become a state or an attack.";
            widgets::empty_state(ui, icon::FILM_SLATE, "Choose a clip", advice);
        } else if let Some(failure) = stage.monster().model_failure() {
            widgets::empty_state(ui, icon::CUBE_TRANSPARENT, "No model", &failure.0);
        } else {
            let advice = "Choose a model on the left, and try its clips on this body.";
            widgets::empty_state(ui, icon::FILM_SLATE, "Borrow a clip", advice);
        }
    }
}
