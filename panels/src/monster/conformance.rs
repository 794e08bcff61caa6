//! The contract's checklist, and the verdict.

use egui::{Color32, Label, RichText, ScrollArea, Sense, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::draft::{Draft, DraftSlot};
use ozforge_core::job::Job;
use ozforge_core::monster::{Conformance, Exception, Failure, Verdict};
use ozforge_core::{FileId, Target};

use crate::state::Stage;
use crate::theme::{self, tokens};
use crate::widgets::{self, ValueBox};
use crate::{View, loader};

/// More failures of one line than this are left to Problems.
const MAX_LISTED: usize = 12;

#[derive(Default)]
pub struct ConformancePanel {
    /// The latest result, and the monster that it is of.
    checked: Option<(FileId, Conformance)>,
    checking: Option<Job<(FileId, Conformance)>>,
    /// The revisions that the latest job was started for.
    asked: Option<(u64, u64)>,
}

impl ConformancePanel {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some(stage) = super::stage_or_notice(ui, view) else {
            return;
        };
        self.follow(ui, view, stage);
        let Some((_, conformance)) = self
            .checked
            .as_ref()
            .filter(|(file, _)| *file == stage.file)
        else {
            return widgets::empty_state(ui, icon::HOURGLASS, "Checking…", "");
        };

        verdict(ui, stage, conformance);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            widgets::padded(ui, |ui| checklist(ui, view, stage, conformance));
        });
    }

    /// The checklist is too slow to follow a drag, and waits for its end.
    fn follow(&mut self, ctx: &egui::Context, view: &View<'_>, stage: &Stage) {
        if let Some(checked) = loader::finish_job(ctx, &mut self.checking) {
            self.checked = Some(checked);
        }

        let now = Some((stage.revision(), stage.model_revision));
        if self.asked != now && self.checking.is_none() && view.state.preview.is_none() {
            self.asked = now;
            let file = stage.file;
            let rig = stage.rig.clone();
            self.checking = Some(loader::job(ctx, move |_| (file, Conformance::of(&rig))));
        }
        if self.checking.is_some() {
            loader::note_waiting(ctx);
        }
    }
}

/// Its icon, its colour and its words.
pub(super) fn look_of(ui: &Ui, verdict: Verdict) -> (&'static str, Color32, &'static str) {
    let tokens = tokens(ui);
    match verdict {
        Verdict::Conforms => (icon::SEAL_CHECK, tokens.good, "Conforms"),
        Verdict::ConformsWithExceptions => (
            icon::SEAL_WARNING,
            tokens.warning,
            "Conforms with exceptions",
        ),
        Verdict::DoesNotConform => (icon::X_CIRCLE, tokens.error, "Does not conform"),
    }
}

fn verdict(ui: &mut Ui, stage: &Stage, conformance: &Conformance) {
    let (glyph, color, text) = match stage.filed() {
        Some(_) => look_of(ui, conformance.verdict),
        None => (icon::X_CIRCLE, tokens(ui).error, "The file does not parse"),
    };
    widgets::strip(ui, |ui| {
        ui.label(theme::icon(glyph).color(color));
        ui.label(RichText::new(text).font(theme::strong(13.5)).color(color));
    });
}

/// The lines that fail, then the exceptions, then the lines that pass.
fn checklist(ui: &mut Ui, view: &mut View<'_>, stage: &Stage, conformance: &Conformance) {
    let tokens = tokens(ui);
    for (label, failures) in &conformance.lines {
        if failures.is_empty() {
            continue;
        }
        widgets::notice(ui, icon::X_CIRCLE, tokens.error, label);
        ui.indent(label, |ui| {
            for failure in failures.iter().take(MAX_LISTED) {
                failure_row(ui, view, stage, failure);
            }
        });
    }

    exceptions(ui, view, stage);
    for (label, failures) in &conformance.lines {
        if failures.is_empty() {
            widgets::notice(ui, icon::CHECK, tokens.muted, label);
        }
    }
}

fn failure_row(ui: &mut Ui, view: &mut View<'_>, stage: &Stage, failure: &Failure) {
    let message = Label::new(widgets::sentence(&failure.message))
        .wrap()
        .sense(Sense::click());
    if ui.add(message).on_hover_text(failure.rule.effect).clicked() {
        let target = failure.element.and_then(|element| stage.target(element));
        view.select([target.unwrap_or(Target::file(stage.file))]);
    }

    if let Some((label, mend)) = failure.fix.clone()
        && widgets::text_button(ui, icon::WRENCH, &label).clicked()
    {
        view.change_monster(label, move |monster| mend(monster).map(|()| None));
    }

    if let Some(id) = failure.excusable {
        ui.weak("If it has none by design, give the reason:");
        let reason = ValueBox {
            label: &format!("Reason for no {id}"),
            is_default: true,
            ..ValueBox::default()
        };
        if let Some(input) = reason.show(ui, ui.id().with(id), ui.available_width()) {
            let slot = DraftSlot::Exception { id: id.to_owned() };
            view.take_input(input, |text| Draft {
                target: Target::file(stage.file),
                slot,
                text,
            });
        }
    }
}

fn exceptions(ui: &mut Ui, view: &mut View<'_>, stage: &Stage) {
    for (index, Exception { id, reason }) in stage.monster().rig.exceptions.iter().enumerate() {
        ui.horizontal(|ui| {
            let label = format!("Withdraw the exception for {id}");
            if widgets::icon_button(ui, icon::X, &label, false).clicked() {
                view.change_monster("Withdraw an exception", move |monster| {
                    monster.rig.exceptions.remove(index);
                    Ok(None)
                });
            }
            ui.add(Label::new(format!("No ‘{id}’: {reason}")).wrap());
        });
    }
}
