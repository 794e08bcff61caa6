//! A model's clips: to play, and to make states and attacks of.

use egui::{Align2, Popup, Rect, Sense, Shape, Ui, UiBuilder, pos2, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::model::{Model, ModelClip};
use ozforge_core::monster::{Clip, Marks, State, propose_marks};
use ozforge_core::number::snap;

use crate::state::{Playhead, Showing, Stage};
use crate::theme::{self, tokens};
use crate::widgets::{self, Row};
use crate::{Command, View};

const MARK_LABELS: [&str; 4] = ["From", "Active from", "Active to", "To"];

#[derive(Default)]
pub struct Clips {
    query: String,
    socket: String,
    /// The monster's revision, the clip and the socket that the rest is about.
    measured: Option<(u64, usize, String)>,
    /// Across the whole clip.
    speeds: Vec<f32>,
    marks: Marks,
}

impl Clips {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some((stage, model)) = super::model_or_notice(ui, view) else {
            return;
        };
        let chosen = stage.reel().and_then(|reel| {
            if let Clip::OfModel(clip) = reel.clip {
                Some(clip)
            } else {
                None
            }
        });
        let whole = ui.available_rect_before_wrap();
        let (left, right) =
            whole.split_left_right_at_x(whole.left() + (whole.width() * 0.33).min(280.0));
        ui.painter()
            .vline(left.right(), whole.y_range(), (1.0, tokens(ui).line));
        self.list(
            &mut ui.new_child(UiBuilder::new().max_rect(left)),
            view,
            model,
            chosen,
        );
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(right));
        match chosen.filter(|&clip| clip < model.clips.len()) {
            Some(clip) => self.workbench(ui, view, stage, clip, &model.clips[clip]),
            None => widgets::empty_state(
                ui,
                icon::FILM_SLATE,
                "Choose a clip",
                "It plays, and can become a state or an attack.",
            ),
        }
    }

    fn list(&mut self, ui: &mut Ui, view: &mut View<'_>, model: &Model, chosen: Option<usize>) {
        widgets::strip(ui, |ui| {
            widgets::search_box(
                ui,
                &mut self.query,
                "Search clips",
                ui.available_size_before_wrap().x,
            )
        });
        let needle = self.query.to_lowercase();
        let listed: Vec<_> = model
            .clips
            .iter()
            .enumerate()
            .filter(|(_, clip)| clip.name.to_lowercase().contains(&needle))
            .collect();
        widgets::rows(ui, "clips", listed.len(), None, |ui, row| {
            let (index, clip) = listed[row];
            let trailing = &format!("{:.2} s", clip.length_secs);
            if (Row {
                text: &clip.name,
                trailing,
                selected: chosen == Some(index),
                ..Row::default()
            })
            .show(ui)
            .clicked()
            {
                view.set_playhead(Playhead {
                    showing: Showing::OfModel(index),
                    micros: 0,
                    is_playing: true,
                    ..view.playhead()
                });
            }
        });
    }

    fn workbench(
        &mut self,
        ui: &mut Ui,
        view: &mut View<'_>,
        stage: &Stage,
        index: usize,
        clip: &ModelClip,
    ) {
        let monster = stage.monster();
        let length = snap(clip.length_secs, 0.001);
        let sockets = || monster.rig.sockets.iter().map(|socket| socket.id.as_str());
        if sockets().all(|id| id != self.socket) {
            self.socket = sockets()
                .min_by_key(|id| !id.starts_with("attack-"))
                .unwrap_or_default()
                .to_owned();
        }
        let now = (stage.rig.lods().revision(), index, self.socket.clone());
        if self.measured.replace(now.clone()) != Some(now) {
            self.speeds = stage.rig.socket_speeds(index, &self.socket, [0.0, length]);
            self.marks = propose_marks(&self.speeds, [0.0, length]);
        }
        widgets::toolbar(ui, |bar| {
            bar.group(|ui| {
                widgets::command_button(ui, view, Command::Play, "", view.playhead().is_playing);
                let button = widgets::picker_button(
                    ui,
                    "Striking socket",
                    &self.socket,
                    tokens(ui).text,
                    130.0,
                );
                let options = || sockets().map(|id| (id.to_owned(), String::new())).collect();
                if let Some(socket) = widgets::pick_from(&button, &self.socket, false, options) {
                    self.socket = socket;
                }
            });
            bar.group(|ui| self.uses(ui, view, stage, &clip.name));
        });
        let range = [self.marks[0], self.marks[3]];
        widgets::toolbar(ui, |bar| {
            for (mark, label) in self.marks.iter_mut().zip(MARK_LABELS) {
                bar.group(|ui| {
                    ui.colored_label(tokens(ui).muted, label);
                    let value = widgets::number_box(mark)
                        .range(0.0..=length)
                        .speed(0.004)
                        .max_decimals(3)
                        .suffix(" s");
                    widgets::name(&ui.add(value), label);
                });
            }
        });
        if let new @ [from, to] = [self.marks[0], self.marks[3]]
            && new != range
            && from < to
        {
            self.marks = propose_marks(&stage.rig.socket_speeds(index, &self.socket, new), new);
        }
        self.curve(ui, view, length.max(0.001));
    }

    fn uses(&self, ui: &mut Ui, view: &mut View<'_>, stage: &Stage, clip: &str) {
        let clip = clip.to_owned();
        let socket = self.socket.clone();
        let marks = self.marks.map(|secs| snap(secs, 0.001));
        let dummy = stage.dummy;
        let is_new = widgets::toggle_button(ui, icon::SWORD, "New attack", false).clicked();
        let menu = Popup::menu(&widgets::toggle_button(
            ui,
            icon::ARROW_BEND_DOWN_RIGHT,
            "Use for",
            false,
        ))
        .show(|ui| {
            let attacks = stage.monster().definition.attacks.iter().enumerate();
            let attack = attacks
                .filter(|(_, attack)| ui.button(format!("Attack: {}", attack.id)).clicked())
                .last()
                .map(|it| it.0);
            let states = State::ALL
                .into_iter()
                .filter(|state| state.attack_phase().is_none());
            (
                attack,
                states
                    .filter(|state| ui.button(format!("State: {}", state.name())).clicked())
                    .last(),
            )
        });
        match menu.map_or((None, None), |menu| menu.inner) {
            _ if is_new => view.change_monster("New attack from a clip", move |monster| {
                let attack = monster.attack_from_clip(&clip, &socket, marks)?;
                monster.declare_reach(monster.definition.attacks.len() - 1, dummy);
                Ok(Some(attack))
            }),
            (Some(attack), _) => view.change_monster("Use a clip", move |it| {
                it.use_clip_for_attack(attack, &clip, &socket, marks)
                    .map(Some)
            }),
            (_, Some(state)) => view.change_monster("Use a clip", move |it| {
                it.use_clip(state, &clip, Some([marks[0], marks[3]]))
                    .map(Some)
            }),
            _ => {}
        }
    }

    /// The socket's speed over the three ranges. Dragging scrubs.
    fn curve(&self, ui: &mut Ui, view: &mut View<'_>, length: f32) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        widgets::name(&response, "Socket speed");
        let plot = rect.shrink2(vec2(12.0, 8.0));
        let painter = ui.painter_at(rect);
        let tokens = tokens(ui);
        let x = |secs: f32| plot.left() + plot.width() * secs / length;
        painter.rect_filled(plot, 0, tokens.sunken);
        for (phase, state) in State::ATTACK_PHASES.into_iter().enumerate() {
            let span = Rect::from_x_y_ranges(
                x(self.marks[phase])..=x(self.marks[phase + 1]),
                plot.y_range(),
            );
            painter.rect_filled(
                span,
                0,
                crate::kind_icons::of_state(state).gamma_multiply(0.3),
            );
            widgets::paint_text(
                &painter,
                span.left_top() + vec2(5.0, 3.0),
                Align2::LEFT_TOP,
                state.name(),
                theme::small(),
                tokens.text,
                span.width() - 6.0,
            );
        }
        let peak = self.speeds.iter().copied().fold(0.01, f32::max);
        let point = |(at, speed): (usize, &f32)| {
            pos2(
                x((at as f32 + 0.5) / self.speeds.len() as f32 * length),
                plot.bottom() - (plot.height() - 20.0) * speed / peak,
            )
        };
        painter.add(Shape::line(
            self.speeds.iter().enumerate().map(point).collect(),
            (1.5, tokens.text),
        ));
        let note = format!("Socket speed, up to {peak:.1} m/s");
        painter.text(
            plot.right_top() + vec2(-5.0, 3.0),
            Align2::RIGHT_TOP,
            note,
            theme::small(),
            tokens.muted,
        );
        painter.vline(
            x(view.playhead().micros as f32 / 1e6),
            plot.y_range(),
            (1.5, tokens.accent),
        );
        if let Some(pointer) = response.interact_pointer_pos() {
            view.seek(
                (((pointer.x - plot.left()) / plot.width()).clamp(0.0, 1.0) * length * 1e6) as u64,
            );
        }
    }
}
