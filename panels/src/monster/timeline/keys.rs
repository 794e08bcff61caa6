//! The lane of keys: one diamond for each time at which a phase's animation has keys.

use std::collections::BTreeMap;

use egui::{Pos2, Rangef, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};
use ozforge_core::monster::{Easing, Element, Phase};
use ozforge_core::number;

use super::lanes::Lanes;
use crate::theme::tokens;
use crate::{Command, View, widgets};

/// Converts between a key's time, from 0 to 1 through its animation, and the time in the clip.
#[derive(Clone, Copy)]
struct KeyClock {
    start_micros: u64,
    period_micros: f64,
}

impl KeyClock {
    fn micros_of(self, time: f32) -> u64 {
        let offset = f64::from(time.clamp(0.0, 1.0)) * self.period_micros;
        self.start_micros.saturating_add(offset.round() as u64)
    }

    fn time_at(self, micros: u64) -> f32 {
        let time = ((micros - self.start_micros) as f64 / self.period_micros) as f32;
        number::snap(time.min(1.0), 0.001)
    }
}

impl Lanes<'_> {
    pub fn keys(&self, view: &mut View<'_>, index: usize, phase: &Phase, lane: Rangef) {
        let monster = self.stage.monster();
        let Some(animation) = monster.animation_for(phase.state, phase.attack_id.as_deref()) else {
            return;
        };
        let (period_secs, _) = monster.period_in(phase);
        let clock = KeyClock {
            start_micros: phase.start_micros,
            period_micros: period_secs * 1e6,
        };
        let selected = self.stage.elements(view.selection());
        let shown = &monster.rig.animations[animation].keys;

        let groups = self.key_groups(animation, clock);
        for (&filed_micros, members) in groups.range(..=phase.end_micros) {
            let first = &shown[members[0]];
            let micros = clock.micros_of(first.time);
            let keys: Vec<Element> = members
                .iter()
                .map(|&key| Element::Key(animation, key))
                .collect();
            let joints = || members.iter().map(|&key| shown[key].joint.as_str());

            let is_keyed_joint = |element: Element| {
                matches!(element, Element::Joint(_))
                    && joints().any(|joint| monster.id_of(element) == Some(joint))
            };
            let is_marked = selected
                .iter()
                .any(|&element| keys.contains(&element) || is_keyed_joint(element));
            let centre = pos2(self.scale.x(micros), lane.center());
            self.diamond(centre, is_marked);

            let rect = Rect::from_center_size(centre, vec2(11.0, 14.0));
            let id = ("keys", index, members[0]);
            let title = monster.title_of(Element::Animation(animation));
            let label = format!("Keys at {} of {title}", first.time);
            let response = self.interact(rect, id, Sense::click_and_drag(), label);
            if response.clicked() || response.secondary_clicked() {
                view.select(keys.iter().filter_map(|&key| self.stage.target(key)));
                // The phase's very end already belongs to the next phase.
                view.seek(micros.min(phase.end_micros.saturating_sub(1)));
            }

            self.drag(view, &response, "Move keys", |monster, _, delta| {
                let reached = self.scale.snapped(self.scale.x(filed_micros) + delta);
                let time = clock.time_at(reached.clamp(phase.start_micros, phase.end_micros));
                monster.change_keys(&keys, |key| key.time = time);
            });
            let response = response.on_hover_ui(|ui| {
                ui.label(joints().collect::<Vec<_>>().join(", "));
            });
            response.context_menu(|ui| key_menu(ui, view, &keys, first.easing));
        }
    }

    /// The indices of the animation's keys, by their time in the clip. The times are the file's and
    /// not the preview's, so that a dragged diamond does not swallow those that it passes.
    fn key_groups(&self, animation: usize, clock: KeyClock) -> BTreeMap<u64, Vec<usize>> {
        let shown = &self.stage.monster().rig.animations[animation];
        let filed = self
            .stage
            .filed()
            .and_then(|filed| filed.rig.animations.get(animation));
        let keys = match filed {
            Some(filed) if filed.keys.len() == shown.keys.len() => &filed.keys,
            _ => &shown.keys,
        };

        let mut groups: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
        for (index, key) in keys.iter().enumerate() {
            let micros = clock.micros_of(key.time);
            groups.entry(micros).or_default().push(index);
        }
        groups
    }

    fn diamond(&self, centre: Pos2, is_marked: bool) {
        let tokens = tokens(self.ui);
        let corners = vec![
            centre + vec2(0.0, -6.0),
            centre + vec2(5.0, 0.0),
            centre + vec2(0.0, 6.0),
            centre + vec2(-5.0, 0.0),
        ];
        let fill = if is_marked {
            tokens.accent
        } else {
            tokens.muted
        };
        let outline = Stroke::new(1.0, tokens.sunken);
        self.painter()
            .add(Shape::convex_polygon(corners, fill, outline));
    }
}

fn key_menu(ui: &mut Ui, view: &mut View<'_>, keys: &[Element], current: Easing) {
    for easing in Easing::ALL {
        let text = format!("Easing: {}", easing.name());
        if ui.selectable_label(easing == current, text).clicked() {
            let keys = keys.to_vec();
            view.change_monster("Set easing", move |monster| {
                monster.change_keys(&keys, |key| key.easing = easing);
                Ok(None)
            });
        }
    }
    ui.separator();
    widgets::command_items(ui, view, &[Command::Delete]);
}
