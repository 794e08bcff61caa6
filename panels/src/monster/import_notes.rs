//! What a model loses on its way in, and the offer to copy the pictures that lie outside its folder.

use std::sync::Arc;

use egui::{ScrollArea, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::Refusal;
use ozforge_core::job::Job;
use ozforge_core::monster::import::Source;

use crate::theme::tokens;
use crate::{loader, widgets};

const MAX_HEIGHT: f32 = 62.0;

#[derive(Default)]
pub(super) struct Notes {
    copying: Option<Job<Result<Source, Refusal>>>,
    failure: Option<Refusal>,
}

impl Notes {
    /// How much of the dialog's height they can take.
    pub fn room_for(source: &Source) -> f32 {
        if source.notes().is_empty() {
            0.0
        } else {
            MAX_HEIGHT
        }
    }

    /// Returns the model with its outside pictures, once those have been read.
    pub fn ui(&mut self, ui: &mut Ui, source: &Arc<Source>) -> Option<Source> {
        let area = ScrollArea::vertical()
            .id_salt("notes")
            .max_height(MAX_HEIGHT);
        area.show(ui, |ui| {
            self.offer(ui, source);
            for note in source.notes() {
                widgets::notice(ui, icon::INFO, tokens(ui).muted, &widgets::sentence(&note));
            }
        });

        if self.copying.is_some() {
            loader::note_waiting(ui);
        }
        let copied = loader::finish_job(ui, &mut self.copying)?;
        self.failure = copied.as_ref().err().cloned();
        copied.ok()
    }

    fn offer(&mut self, ui: &mut Ui, source: &Arc<Source>) {
        let count = source.model.outside_pictures.len();
        if count == 0 {
            return;
        }
        ui.horizontal(|ui| {
            let label = format!(
                "Copy {} from outside its folder",
                widgets::counted(count, "picture")
            );
            if widgets::text_button(ui, icon::COPY, &label).clicked() {
                let source = source.clone();
                self.copying = Some(loader::job(ui, move |progress| {
                    source.with_outside_pictures(progress)
                }));
            }
            if let Some(failure) = &self.failure {
                widgets::refusal(ui, &failure.0);
            }
        });
    }
}
