//! Keeps a panel that panics from taking the window with it.

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::{Refusal, job};

use crate::widgets;

/// A panel, or the fault that stopped it.
#[derive(Default)]
pub struct Guarded<P> {
    pub(crate) panel: P,
    fault: Option<Refusal>,
}

impl<P: Default> Guarded<P> {
    /// After a panic the panel starts afresh, but only on request: what caused it is likely still there.
    pub fn show(&mut self, ui: &mut Ui, draw: impl FnOnce(&mut P, &mut Ui)) {
        let Some(fault) = &self.fault else {
            if let Err(fault) = job::contain(|| draw(&mut self.panel, ui)) {
                *self = Self {
                    panel: P::default(),
                    fault: Some(fault),
                };
                ui.request_repaint();
            }
            return;
        };

        let advice = format!("{fault}\nYour work is safe, and the other panels go on.");
        widgets::empty_state(ui, icon::BUG, "This panel has stopped", &advice);
        if ui
            .vertical_centered(|ui| ui.button("Try again"))
            .inner
            .clicked()
        {
            self.fault = None;
        }
    }
}
