//! The lanes of the phases and their flags, and the drags that retime them.

use egui::{Color32, CursorIcon, Rangef, Rect, Response, Sense};
use ozforge_core::monster::{Element, FacingLock, Phase, State};

use super::lanes::{FlagLanes, Lanes};
use crate::theme::{hue, tokens};
use crate::{View, kind_icons};

/// The blocks have the states' bright colours in both themes.
const TEXT_COLOR: Color32 = Color32::from_gray(16);
const MIN_WIDTH_FOR_NAME: f32 = 48.0;
const MIN_WIDTH_FOR_DURATION: f32 = 80.0;

impl Lanes<'_> {
    pub fn phase(&self, view: &mut View<'_>, index: usize, phase: &Phase, lane: Rangef) {
        let span = self.span_of(phase);
        let color = kind_icons::of_state(phase.state);
        let name = phase.state.name();
        let duration = self.scale.duration(phase.length_secs());
        let full_text = format!("{name} {duration}");
        let text = if span.span() > MIN_WIDTH_FOR_DURATION {
            &full_text
        } else if span.span() > MIN_WIDTH_FOR_NAME {
            name
        } else {
            ""
        };
        let rect = self.block(span, lane, color, text, TEXT_COLOR);

        let attack = self.attack_of(phase);
        let label = match attack {
            Some((_, attack)) => format!("{name} of {}", attack.id),
            None => format!("Phase {index}: {name}"),
        };
        let response = self
            .interact(rect, ("phase", index), Sense::click(), label)
            .on_hover_text(&full_text);

        let monster = self.stage.monster();
        let element = match attack {
            Some((attack_index, _)) => Some(Element::Attack(attack_index)),
            None => monster
                .animation_for(phase.state, None)
                .map(Element::Animation),
        };
        let target = element.and_then(|element| self.stage.target(element));
        if response.clicked() {
            view.select(target);
        }

        if let Some((attack_index, attack)) = attack
            && phase.state == State::Attack
        {
            let label = format!("Active window of {}", attack.id);
            let window = self.interact(rect, ("window", index), Sense::click_and_drag(), label);
            if window.clicked() || window.drag_started() {
                view.select(target);
            }
            let window = window
                .on_hover_cursor(CursorIcon::Grab)
                .on_hover_text(format!(
                    "{full_text} · Drag to move it · Alt+drag slides it against the animation"
                ));
            if self.ui.input(|input| input.modifiers.alt) {
                self.slide(view, &window, attack_index, index);
            } else {
                // The window starts where the windup before it ends.
                self.retime(view, &window, index - 1);
            }
        }
    }

    /// The handle at the phase's end.
    pub fn edge(&self, view: &mut View<'_>, index: usize, phase: &Phase, lane: Rangef) {
        let x = self.scale.x(phase.end_micros);
        let rect = Rect::from_x_y_ranges(x - 3.0..=x + 3.0, lane);
        let label = match &phase.attack_id {
            Some(attack) => format!("End of {} of {attack}", phase.state.name()),
            None => format!("End of phase {index}"),
        };

        let response = self.interact(rect, ("edge", index), Sense::drag(), label);
        if response.hovered() || response.dragged() {
            self.painter().vline(x, lane, (2.5, tokens(self.ui).text));
        }
        let response = response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        self.retime(view, &response, index);
    }

    /// Moves the end of phase `index`.
    fn retime(&self, view: &mut View<'_>, response: &Response, index: usize) {
        self.drag(view, response, "Retime", |monster, reel, delta| {
            let old_end = reel.phases()[index].end_micros;
            let new_end = self.scale.snapped(self.scale.x(old_end) + delta);
            reel.retime(monster, index, new_end);
        });
    }

    pub fn flags(&self, phase: &Phase, lanes: &FlagLanes) {
        let span = self.span_of(phase);
        if phase.interruptible {
            self.bar(span, lanes.interruptible, hue::GREEN);
        }
        let Some((_, attack)) = self.attack_of(phase) else {
            return;
        };

        let locks_facing = attack.facing_lock == FacingLock::Startup
            || (attack.facing_lock == FacingLock::Active && phase.state != State::Windup);
        if locks_facing {
            self.bar(span, lanes.facing, hue::PURPLE);
        }
        if phase.state == State::Recover {
            let cooldown_micros = (attack.cooldown * 1e6) as u64;
            let ready_at = phase.end_micros.saturating_add(cooldown_micros);
            let span = self.scale.span(phase.end_micros, ready_at);
            self.bar(span, lanes.cooldown, hue::GREY.gamma_multiply(0.7));
        }
    }

    fn bar(&self, span: Rangef, lane: Rangef, color: Color32) {
        let rect = Rect::from_x_y_ranges(span, lane.center() - 3.0..=lane.center() + 3.0);
        self.painter().rect_filled(rect, 0, color);
    }
}
