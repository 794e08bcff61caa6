//! The timeline's lanes, and the drags that retime and reorder what is in them.

use std::collections::BTreeMap;

use egui::{
    Align2, Color32, CursorIcon, Pos2, Rangef, Rect, Response, Sense, Shape, Stroke, Ui, pos2, vec2,
};
use ozforge_core::monster::{
    Attack, Clip, Easing, Element, FacingLock, Monster, Phase, Reel, State,
};
use ozforge_core::number;

use super::scale::Scale;
use crate::state::Stage;
use crate::theme::{self, hue, tokens};
use crate::{Command, View, kind_icons, widgets};

/// Each lane's name, and its share of the height.
const LANES: [(&str, f32); 8] = [
    ("", 1.2),
    ("Steps", 1.4),
    ("Phases", 1.4),
    ("Active", 1.1),
    ("Interruptible", 0.9),
    ("Facing lock", 0.9),
    ("Cooldown", 0.9),
    ("Keys", 1.3),
];

pub(super) struct Lanes<'a> {
    pub ui: &'a Ui,
    pub stage: &'a Stage,
    pub reel: &'a Reel,
    pub scale: Scale,
    pub whole: Rect,
    pub is_cancelled: bool,
}

impl Lanes<'_> {
    pub fn show(&self, view: &mut View<'_>) {
        let unit = (self.whole.height() / LANES.iter().map(|lane| lane.1).sum::<f32>()).min(24.0);
        let mut top = self.whole.top();
        let [
            ruler,
            steps,
            phases,
            active,
            interruptible,
            facing,
            cooldown,
            keys,
        ] = LANES.map(|(name, share)| {
            let lane = Rangef::new(top, top + share * unit);
            top = lane.max;
            self.ui.painter().text(
                pos2(self.whole.left() + 8.0, lane.center()),
                Align2::LEFT_CENTER,
                name,
                theme::small(),
                tokens(self.ui).muted,
            );
            self.ui.painter().hline(
                self.scale.track.x_range(),
                top.round() + 0.5,
                (1.0, tokens(self.ui).panel),
            );
            lane
        });
        self.scale.ruler(self.ui, ruler);
        self.steps(view, steps);
        let is_in_view = |(_, phase): &(usize, &Phase)| {
            self.scale
                .span(phase.start_micros, phase.end_micros)
                .intersects(self.scale.track.x_range())
        };
        let shown: Vec<_> = self
            .reel
            .phases()
            .iter()
            .enumerate()
            .filter(is_in_view)
            .collect();
        for &(index, phase) in &shown {
            self.phase(view, index, phase, phases, active);
            self.flags(phase, [interruptible, facing, cooldown]);
            self.keys(view, index, phase, keys);
        }
        // Last, so that an edge wins over the blocks on either side of it.
        for &(index, phase) in &shown {
            self.edge(
                view,
                index,
                phase,
                Rangef::new(
                    phases.min,
                    if phase.attack_id.is_some() && phase.state != State::Recover {
                        active.max
                    } else {
                        phases.max
                    },
                ),
            );
        }
    }

    fn painter(&self) -> egui::Painter {
        self.ui.painter().with_clip_rect(self.scale.track)
    }

    fn attack_of(&self, phase: &Phase) -> Option<(usize, &Attack)> {
        self.stage
            .monster()
            .definition
            .attacks
            .iter()
            .enumerate()
            .find(|(_, attack)| phase.attack_id.as_deref() == Some(&attack.id))
    }

    fn block(&self, span: Rangef, lane: Rangef, fill: Color32, text: &str, ink: Color32) -> Rect {
        let rect = Rect::from_x_y_ranges(
            span.min + 0.5..=span.max.max(span.min + 2.0) - 0.5,
            lane.shrink(2.0),
        );
        self.painter().rect_filled(rect, 3, fill);
        let seen = rect.intersect(self.scale.track);
        if seen.width() > 26.0 {
            widgets::paint_text(
                &self.painter(),
                seen.left_center() + vec2(6.0, 0.0),
                Align2::LEFT_CENTER,
                text,
                theme::small(),
                ink,
                seen.width() - 8.0,
            );
        }
        seen
    }

    fn interact(
        &self,
        rect: Rect,
        id: impl std::hash::Hash + std::fmt::Debug,
        sense: Sense,
        label: String,
    ) -> Response {
        let response = self.ui.interact(rect, self.ui.id().with(id), sense);
        widgets::name(&response, label);
        response
    }

    /// Previews a change for as long as `response` is dragged, and commits it at the end. `change`
    /// gets the monster and its reel as they were when the drag began, and how far it has gone.
    fn drag(
        &self,
        view: &mut View<'_>,
        response: &Response,
        label: &str,
        change: impl FnOnce(&mut Monster, &Reel, f32),
    ) {
        if let Some(delta) = response.total_drag_delta().filter(|_| !self.is_cancelled) {
            let reel = self
                .stage
                .filed()
                .and_then(|filed| Reel::new(filed, self.reel.clip).ok());
            view.preview(reel.and_then(|reel| {
                self.stage
                    .preview(|monster| change(monster, &reel, delta.x))
            }));
        } else if response.drag_stopped() || response.dragged() {
            match view.state.preview.clone().filter(|_| !self.is_cancelled) {
                Some(preview) => view.commit(label, preview),
                None => view.preview(None),
            }
        }
    }

    /// Moves the end of phase `index`.
    fn retime(&self, view: &mut View<'_>, response: &Response, index: usize) {
        self.drag(view, response, "Retime", |monster, reel, delta| {
            reel.retime(
                monster,
                index,
                self.scale
                    .snapped(self.scale.x(reel.phases()[index].end_micros) + delta),
            );
        });
    }

    fn steps(&self, view: &mut View<'_>, lane: Rangef) {
        let tokens = tokens(self.ui);
        let monster = self.stage.monster();
        let Clip::MoveSet(moveset) = self.reel.clip else {
            let is_kept = self
                .attack_of(&self.reel.phases()[0])
                .map(|(_, attack)| monster.rig.fixtures.contains(&attack.id));
            let text = is_kept.map_or("One state by itself", |is_kept| {
                if is_kept {
                    "Standalone, kept as a fixture"
                } else {
                    "Standalone preview"
                }
            });
            self.block(
                self.scale.span(0, self.reel.length_micros()),
                lane,
                tokens.panel,
                text,
                tokens.faint,
            );
            return;
        };
        let spans: Vec<(Option<usize>, Rangef)> =
            (self.reel.phases().chunk_by(|a, b| a.step == b.step))
                .map(|phases| {
                    (
                        phases[0].step,
                        self.scale
                            .span(phases[0].start_micros, phases[phases.len() - 1].end_micros),
                    )
                })
                .collect();
        for &(step, span) in spans
            .iter()
            .filter(|(_, span)| span.intersects(self.scale.track.x_range()))
        {
            let Some(step) = step else {
                self.block(span, lane, tokens.panel, "Loop delay", tokens.faint);
                continue;
            };
            let element = Element::Step(moveset, step);
            let target = self.stage.target(Element::Step(moveset, step));
            let fill = if target.is_some_and(|target| view.selection().contains(&target)) {
                tokens.selected
            } else {
                tokens.hover
            };
            let rect = self.block(span, lane, fill, &monster.title_of(element), tokens.text);
            let response = self.interact(
                rect,
                ("step", step),
                Sense::click_and_drag(),
                format!("Step {}: {}", step + 1, monster.title_of(element)),
            );
            if response.clicked() || response.secondary_clicked() {
                view.select(target);
            }
            let under = |pointer: Pos2| {
                spans
                    .iter()
                    .filter_map(|&(step, span)| Some((step?, span)))
                    .take_while(|&(step, span)| step == 0 || span.min <= pointer.x)
                    .last()
            };
            match response
                .interact_pointer_pos()
                .and_then(under)
                .filter(|&(onto, _)| onto != step && !self.is_cancelled)
            {
                Some((onto, _)) if response.drag_stopped() => {
                    view.change_monster("Reorder steps", move |monster| {
                        monster
                            .reorder(element, Element::Step(moveset, onto))
                            .map(Some)
                    });
                }
                Some((onto, span)) => {
                    _ = self.painter().vline(
                        if onto > step { span.max } else { span.min },
                        lane,
                        (3.0, tokens.accent),
                    )
                }
                None => {}
            }
            response
                .on_hover_cursor(CursorIcon::Grab)
                .context_menu(|ui| {
                    widgets::command_items(ui, view, &[Command::Duplicate, Command::Delete])
                });
        }
    }

    fn phase(
        &self,
        view: &mut View<'_>,
        index: usize,
        phase: &Phase,
        lane: Rangef,
        active_lane: Rangef,
    ) {
        let span = self.scale.span(phase.start_micros, phase.end_micros);
        let color = kind_icons::of_state(phase.state);
        let ink = Color32::from_gray(16);
        let text = format!(
            "{} {}",
            phase.state.name(),
            self.scale.duration(phase.length_secs())
        );
        let rect = self.block(
            span,
            lane,
            color,
            if span.span() > 80.0 {
                &text
            } else if span.span() > 48.0 {
                phase.state.name()
            } else {
                ""
            },
            ink,
        );
        let attack = self.attack_of(phase);
        let label = attack.map_or(
            format!("Phase {index}: {}", phase.state.name()),
            |(_, attack)| format!("{} of {}", phase.state.name(), attack.id),
        );
        let response = self
            .interact(rect, ("phase", index), Sense::click(), label)
            .on_hover_text(text);
        let element = attack.map(|(at, _)| Element::Attack(at)).or(self
            .stage
            .monster()
            .animation_for(phase.state, None)
            .map(Element::Animation));
        let target = element.and_then(|element| self.stage.target(element));
        if response.clicked() {
            view.select(target);
        }
        if let Some((_, attack)) = attack.filter(|_| phase.state == State::Attack) {
            let rect = self.block(
                span,
                active_lane,
                color,
                &self.scale.duration(phase.length_secs()),
                ink,
            );
            let window = self.interact(
                rect,
                ("window", index),
                Sense::click_and_drag(),
                format!("Active window of {}", attack.id),
            );
            if window.clicked() || window.drag_started() {
                view.select(target);
            }
            self.retime(
                view,
                &window
                    .on_hover_cursor(CursorIcon::Grab)
                    .on_hover_text("Drag to move the active window"),
                index - 1,
            );
        }
    }

    fn edge(&self, view: &mut View<'_>, index: usize, phase: &Phase, lanes: Rangef) {
        let x = self.scale.x(phase.end_micros);
        let of = phase
            .attack_id
            .as_ref()
            .map_or(format!("phase {index}"), |attack| {
                format!("{} of {attack}", phase.state.name())
            });
        let response = self.interact(
            Rect::from_x_y_ranges(x - 3.0..=x + 3.0, lanes),
            ("edge", index),
            Sense::drag(),
            format!("End of {of}"),
        );
        if response.hovered() || response.dragged() {
            self.painter().vline(x, lanes, (2.5, tokens(self.ui).text));
        }
        self.retime(
            view,
            &response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal),
            index,
        );
    }

    fn flags(&self, phase: &Phase, [interruptible, facing, cooldown]: [Rangef; 3]) {
        let span = self.scale.span(phase.start_micros, phase.end_micros);
        let bar = |span: Rangef, lane: Rangef, color| {
            _ = self.painter().rect_filled(
                Rect::from_x_y_ranges(span, lane.center() - 3.0..=lane.center() + 3.0),
                0,
                color,
            )
        };
        if phase.interruptible {
            bar(span, interruptible, hue::GREEN);
        }
        let Some((_, attack)) = self.attack_of(phase) else {
            return;
        };
        if attack.facing_lock == FacingLock::Startup
            || attack.facing_lock == FacingLock::Active && phase.state != State::Windup
        {
            bar(span, facing, hue::PURPLE);
        }
        if phase.state == State::Recover {
            bar(
                self.scale.span(
                    phase.end_micros,
                    phase
                        .end_micros
                        .saturating_add((attack.cooldown * 1e6) as u64),
                ),
                cooldown,
                hue::GREY.gamma_multiply(0.7),
            );
        }
    }

    /// One diamond for each time at which the phase's animation has keys.
    fn keys(&self, view: &mut View<'_>, index: usize, phase: &Phase, lane: Rangef) {
        let tokens = tokens(self.ui);
        let monster = self.stage.monster();
        let Some(animation) = monster.animation_for(phase.state, phase.attack_id.as_deref()) else {
            return;
        };
        let period_micros = monster.period_in(phase).0 * 1e6;
        let time_of = |time: f32| {
            phase
                .start_micros
                .saturating_add((f64::from(time.clamp(0.0, 1.0)) * period_micros).round() as u64)
        };
        let selected = self.stage.elements(view.selection());
        // Grouped as they are filed, so that a dragged diamond does not swallow those that it passes.
        let filed = self
            .stage
            .filed()
            .and_then(|filed| filed.rig.animations.get(animation))
            .unwrap_or(&monster.rig.animations[animation]);
        let shown = &monster.rig.animations[animation].keys;
        let mut groups: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
        for (key, value) in if filed.keys.len() == shown.len() {
            &filed.keys
        } else {
            shown
        }
        .iter()
        .enumerate()
        {
            groups.entry(time_of(value.time)).or_default().push(key);
        }
        for (&filed_at, members) in groups.iter().filter(|&(&at, _)| at <= phase.end_micros) {
            let time = shown[members[0]].time;
            let keys = members
                .iter()
                .map(|&key| Element::Key(animation, key))
                .collect::<Vec<_>>();
            let moves = |element: &Element| {
                matches!(element, Element::Joint(_))
                    && members
                        .iter()
                        .any(|&key| monster.id_of(*element) == Some(&shown[key].joint))
            };
            let is_marked = selected
                .iter()
                .any(|element| keys.contains(element) || moves(element));
            let centre = pos2(self.scale.x(time_of(time)), lane.center());
            let corners = [
                vec2(0.0, -6.0),
                vec2(5.0, 0.0),
                vec2(0.0, 6.0),
                vec2(-5.0, 0.0),
            ]
            .map(|corner| centre + corner);
            self.painter().add(Shape::convex_polygon(
                corners.to_vec(),
                if is_marked {
                    tokens.accent
                } else {
                    tokens.muted
                },
                Stroke::new(1.0, tokens.sunken),
            ));
            let label = format!(
                "Keys at {time} of {}",
                monster.title_of(Element::Animation(animation))
            );
            let response = self.interact(
                Rect::from_center_size(centre, vec2(11.0, 14.0)),
                ("keys", index, members[0]),
                Sense::click_and_drag(),
                label,
            );
            if response.clicked() || response.secondary_clicked() {
                view.select(keys.iter().filter_map(|&key| self.stage.target(key)));
                view.seek(time_of(time).min(phase.end_micros.max(1) - 1));
            }
            self.drag(view, &response, "Move keys", |monster, _, delta| {
                let at = self
                    .scale
                    .snapped(self.scale.x(filed_at) + delta)
                    .clamp(phase.start_micros, phase.end_micros);
                monster.change_keys(&keys, |key| {
                    key.time = number::snap(
                        (((at - phase.start_micros) as f64 / period_micros) as f32).min(1.0),
                        0.001,
                    )
                });
            });
            let joints = || {
                members
                    .iter()
                    .map(|&key| shown[key].joint.as_str())
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            response
                .on_hover_ui(|ui| _ = ui.label(joints()))
                .context_menu(|ui| key_menu(ui, view, &keys, shown[members[0]].easing));
        }
    }
}

fn key_menu(ui: &mut Ui, view: &mut View<'_>, keys: &[Element], current: Easing) {
    for easing in Easing::ALL {
        if ui
            .selectable_label(easing == current, format!("Easing: {}", easing.name()))
            .clicked()
        {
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
