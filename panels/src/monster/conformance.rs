//! The contract's checklist, and the verdict.

use egui::{Label, RichText, ScrollArea, Sense, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::Target;
use ozforge_core::draft::{Draft, DraftSlot};
use ozforge_core::monster::{Exception, Failure, Verdict};

use crate::View;
use crate::state::Stage;
use crate::theme::{self, tokens};
use crate::widgets::{self, ValueBox};

/// More failures of one line than this are left to Problems.
const MAX_LISTED: usize = 12;

#[derive(Default)]
pub struct ConformancePanel;

impl ConformancePanel {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some(stage) = super::stage_or_notice(ui, view) else {
            return;
        };
        verdict(ui, stage);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            widgets::padded(ui, |ui| checklist(ui, view, stage));
        });
    }
}

fn verdict(ui: &mut Ui, stage: &Stage) {
    let tokens = tokens(ui);
    let (glyph, color, text) = match stage.conformance().verdict {
        _ if stage.filed().is_none() => (icon::X_CIRCLE, tokens.error, "The file does not parse"),
        Verdict::Conforms => (icon::SEAL_CHECK, tokens.good, "Conforms"),
        Verdict::ConformsWithExceptions => (
            icon::SEAL_WARNING,
            tokens.warning,
            "Conforms with exceptions",
        ),
        Verdict::DoesNotConform => (icon::X_CIRCLE, tokens.error, "Does not conform"),
    };
    widgets::strip(ui, |ui| {
        ui.label(theme::icon(glyph).color(color));
        ui.label(RichText::new(text).font(theme::strong(13.5)).color(color));
    });
}

/// The lines that fail, then the exceptions, then the lines that pass.
fn checklist(ui: &mut Ui, view: &mut View<'_>, stage: &Stage) {
    let tokens = tokens(ui);
    let conformance = stage.conformance();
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
            ui.add(Label::new(format!("No `{id}`: {reason}")).wrap());
        });
    }
}
