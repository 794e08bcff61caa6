//! The lanes that only some attacks need: the clip under the hit window, the advance, and what flies or lies on the ground.

use egui::{Align2, Color32, CursorIcon, Rangef, Rect, Response, Sense, pos2};
use ozforge_core::monster::{Attack, Element, Phase, State};

use super::lanes::{Lanes, Layout};
use crate::monster::delivery;
use crate::theme::{self, hue, tokens};
use crate::{View, kind_icons, widgets};

impl Lanes<'_> {
    pub fn attack_lanes(&self, view: &mut View<'_>, layout: &Layout) {
        for (index, phase) in self.reel.phases().iter().enumerate() {
            let Some((attack_index, attack)) = self.attack_of(phase) else {
                continue;
            };
            let mut blocks = Vec::new();
            if let Some(lane) = layout.advances {
                blocks.extend(self.advance(index, phase, attack, lane));
            }
            if phase.state == State::Attack {
                blocks.extend(
                    layout
                        .deliveries
                        .and_then(|it| self.delivery(index, attack_index, it)),
                );
                blocks.extend(
                    layout
                        .clips
                        .and_then(|it| self.clip(view, index, attack_index, it)),
                );
            }
            if blocks.iter().any(|it| it.clicked() || it.drag_started()) {
                view.select(self.stage.target(Element::Attack(attack_index)));
            }
        }
    }

    fn advance(
        &self,
        index: usize,
        phase: &Phase,
        attack: &Attack,
        lane: Rangef,
    ) -> Option<Response> {
        let phase_index = phase.state.attack_phase()?;
        let metres = attack.advance[phase_index];
        if metres == 0.0 {
            return None;
        }
        let mut span = self.span_of(phase);
        if phase.state == State::Recover {
            // A step's extra recovery gains no ground.
            span.max = self.scale.x_of_secs(phase.start_secs() + attack.recovery);
        }
        let text = format!("{} m", widgets::decimals(metres, 2));
        let rect = self.bar_with_text(span, lane, hue::SKY.gamma_multiply(0.4), &text);
        let label = format!("Advance in {} of {}: {text}", phase.state.name(), attack.id);
        let response = self.interact(rect, ("advance", index), Sense::click(), label.clone());
        Some(response.on_hover_text(label))
    }

    /// A projectile's bar lasts as long as its flight, and an area's as long as the active window.
    fn delivery(&self, index: usize, attack_index: usize, lane: Rangef) -> Option<Response> {
        let phase = &self.reel.phases()[index];
        let attack = &self.stage.monster().definition.attacks[attack_index];
        let text = delivery::describe(self.stage, attack_index)?;
        let mut span = self.span_of(phase);
        if attack.projectile.is_some() {
            let secs = delivery::flight_secs(self.stage, attack_index);
            span.max = self.scale.x_of_secs(phase.start_secs() + secs);
        }

        let rect = self.bar_with_text(span, lane, hue::VERMILION.gamma_multiply(0.5), &text);
        let label = format!("{} hits with: {text}", attack.id);
        Some(self.interact(rect, ("delivery", index), Sense::click(), label))
    }

    /// The text may run on past a short bar, until the next bar covers it.
    fn bar_with_text(&self, span: Rangef, lane: Rangef, color: Color32, text: &str) -> Rect {
        let tokens = tokens(self.ui);
        let rect = self.block(span, lane, tokens.sunken.blend(color), "", color);
        let at = pos2(span.min + 6.0, lane.center());
        self.painter()
            .text(at, Align2::LEFT_CENTER, text, theme::small(), tokens.text);
        rect
    }

    /// The clip across its attack, with the hit window on it.
    fn clip(
        &self,
        view: &mut View<'_>,
        index: usize,
        attack_index: usize,
        lane: Rangef,
    ) -> Option<Response> {
        let monster = self.stage.monster();
        let id = &monster.definition.attacks[attack_index].id;
        let (clip, [_, start, end, _]) = monster.clip_of_attack(id)?;
        let [wind_up, active, recovery] = self.reel.phases().get(index - 1..=index + 1)? else {
            return None;
        };
        let tokens = tokens(self.ui);
        let whole = self.scale.span(wind_up.start_micros, recovery.end_micros);
        self.block(whole, lane, tokens.hover, "", tokens.muted);
        // The name goes on the wider side of the hit window, which would cover it.
        let [before, after] = [wind_up, recovery].map(|phase| self.span_of(phase));
        let beside = if before.span() >= after.span() {
            before
        } else {
            after
        };
        self.block(beside, lane, Color32::TRANSPARENT, clip, tokens.muted);

        let span = self.span_of(active);
        let color = kind_icons::of_state(State::Attack);
        let window = self.block(span, lane, color, "", color);
        let grip = Rect::from_center_size(window.center(), egui::vec2(4.0, 7.0));
        for x in [grip.left(), grip.right()] {
            self.painter()
                .vline(x, grip.y_range(), (1.0, Color32::BLACK));
        }
        let label = format!("Hit window of {id} in its clip");
        let response = self
            .interact(window, ("clip", index), Sense::click_and_drag(), label)
            .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal)
            .on_hover_text(format!(
                "{start} to {end} s of {clip} · Drag to slide it against the clip"
            ));
        self.slide(view, &response, attack_index, index);
        Some(response)
    }

    /// Slides the active phase at `index` against its attack's animation.
    pub fn slide(&self, view: &mut View<'_>, response: &Response, attack: usize, index: usize) {
        self.drag(
            view,
            response,
            "Slide the hit window",
            |monster, reel, delta| {
                let old_start = reel.phases()[index].start_micros;
                let new_start = self.scale.snapped(self.scale.x(old_start) + delta);
                monster.slide_window(attack, new_start as i64 - old_start as i64);
            },
        );
    }
}
