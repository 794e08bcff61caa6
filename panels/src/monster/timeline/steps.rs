//! The lane of a moveset's steps, which are dragged to reorder them.

use egui::{CursorIcon, Rangef, Sense};
use ozforge_core::monster::Element;

use super::lanes::Lanes;
use crate::theme::tokens;
use crate::{Command, View, widgets};

/// The phases of one step, from the first one's start to the last one's end.
struct StepSpan {
    /// `None` for the delay before the moveset loops.
    step: Option<usize>,
    span: Rangef,
}

impl Lanes<'_> {
    pub fn steps(&self, view: &mut View<'_>, moveset: usize, lane: Rangef) {
        let tokens = tokens(self.ui);
        let spans = self.step_spans();
        for &StepSpan { step, span } in &spans {
            if !self.is_in_view(span) {
                continue;
            }
            let Some(step) = step else {
                self.block(span, lane, tokens.panel, "Loop delay", tokens.faint);
                continue;
            };

            let element = Element::Step(moveset, step);
            let target = self.stage.target(element);
            let is_selected = target.is_some_and(|target| view.selection().contains(&target));
            let fill = if is_selected {
                tokens.selected
            } else {
                tokens.hover
            };
            let title = self.stage.monster().title_of(element);
            let rect = self.block(span, lane, fill, &title, tokens.text);
            let label = format!("Step {}: {title}", step + 1);
            let response = self.interact(rect, ("step", step), Sense::click_and_drag(), label);
            if response.clicked() || response.secondary_clicked() {
                view.select(target);
            }

            if let Some(pointer) = response.interact_pointer_pos()
                && let Some((onto, onto_span)) = step_at(&spans, pointer.x)
                && onto != step
                && !self.is_cancelled
            {
                if response.drag_stopped() {
                    let onto = Element::Step(moveset, onto);
                    view.change_monster("Reorder steps", move |monster| {
                        monster.reorder(element, onto).map(Some)
                    });
                } else {
                    let x = if onto > step {
                        onto_span.max
                    } else {
                        onto_span.min
                    };
                    self.painter().vline(x, lane, (3.0, tokens.accent));
                }
            }

            let response = response.on_hover_cursor(CursorIcon::Grab);
            response.context_menu(|ui| {
                widgets::command_items(ui, view, &[Command::Duplicate, Command::Delete])
            });
        }
    }

    fn step_spans(&self) -> Vec<StepSpan> {
        let mut spans = Vec::new();
        for phases in self.reel.phases().chunk_by(|a, b| a.step == b.step) {
            let first = &phases[0];
            let last = &phases[phases.len() - 1];
            spans.push(StepSpan {
                step: first.step,
                span: self.scale.span(first.start_micros, last.end_micros),
            });
        }
        spans
    }
}

/// The step at `x`, with its span. Beyond either end, it is the step at that end.
fn step_at(spans: &[StepSpan], x: f32) -> Option<(usize, Rangef)> {
    spans
        .iter()
        .filter_map(|it| Some((it.step?, it.span)))
        .take_while(|&(step, span)| step == 0 || span.min <= x)
        .last()
}
