//! A model's clips, or another file's: to play, and to make states and attacks of.

mod sources;
mod usage;

use egui::{Align2, Color32, Rect, Sense, Shape, Ui, UiBuilder, pos2, vec2};
use ozforge_core::model::ModelClip;
use ozforge_core::monster::borrow::Loan;
use ozforge_core::monster::{BORROWED_CLIP, Clip, Marks, State, propose_marks};
use ozforge_core::number::snap;

use crate::state::{Change, Playhead, Showing, Stage};
use crate::theme::{self, tokens};
use crate::widgets::{self, Row};
use crate::{Command, View, kind_icons};
use usage::{Order, Usage, usage_buttons};

const MARK_LABELS: [&str; 4] = ["From", "Active from", "Active to", "To"];

#[derive(Default)]
pub struct Clips {
    sources: sources::Sources,
    query: String,
    socket: String,
    /// What `speeds` and `marks` were measured for.
    measured: Option<Subject>,
    /// Across the whole clip.
    speeds: Vec<f32>,
    marks: Marks,
    /// In the range that `marks` spans.
    swings: Vec<Marks>,
}

#[derive(PartialEq)]
struct Subject {
    /// Of the monster's body.
    revision: u64,
    clip: usize,
    loan: Option<Loan>,
    socket: String,
}

impl Clips {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some(stage) = super::stage_or_notice(ui, view) else {
            return;
        };
        let chosen = match stage.reel().map(|reel| reel.clip) {
            Some(Clip::OfModel(clip)) => Some(clip),
            _ => None,
        };

        let whole = ui.available_rect_before_wrap();
        let list_width = (whole.width() * 0.33).min(280.0);
        let (left, right) = whole.split_left_right_at_x(whole.left() + list_width);
        ui.painter()
            .vline(left.right(), whole.y_range(), (1.0, tokens(ui).line));
        let list_ui = &mut ui.new_child(UiBuilder::new().max_rect(left));
        self.list(list_ui, view, stage, chosen);

        let ui = &mut ui.new_child(UiBuilder::new().max_rect(right));
        if let Some(index) = chosen
            && let Some(clip) = stage.monster().clip_at(index)
        {
            self.workbench(ui, view, stage, index, clip);
        } else {
            self.sources.explain(ui, view, stage);
        }
    }

    fn list(&mut self, ui: &mut Ui, view: &mut View<'_>, stage: &Stage, chosen: Option<usize>) {
        widgets::strip(ui, |ui| self.sources.picker(ui, view, stage));
        let all = sources::listed_clips(view, stage);
        if all.is_empty() {
            return;
        }
        widgets::strip(ui, |ui| {
            let width = ui.available_size_before_wrap().x;
            widgets::search_box(ui, &mut self.query, "Search clips", width)
        });
        let needle = self.query.to_lowercase();
        let clips = all.iter().enumerate();
        let listed: Vec<_> = clips
            .filter(|(_, clip)| clip.name.to_lowercase().contains(&needle))
            .collect();

        let state = view.tab_state();
        widgets::rows(ui, "clips", listed.len(), None, |ui, row| {
            let (index, clip) = listed[row];
            let loan = state.lender.clone().and_then(|it| Loan::new(it, index));
            let shown_as = if loan.is_some() { BORROWED_CLIP } else { index };
            let row = Row {
                text: &clip.name,
                trailing: &format!("{:.2} s", clip.length_secs),
                selected: chosen == Some(shown_as) && state.loan == loan,
                ..Row::default()
            };
            if row.show(ui).clicked() {
                if let Some(loan) = loan {
                    view.change(Change::TryLoan(loan));
                }
                view.set_playhead(Playhead {
                    showing: Showing::OfModel(shown_as),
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
        let length = snap(clip.length_secs, 0.001);
        let loan = view.tab_state().loan.as_ref();
        let loan = loan.filter(|_| index == BORROWED_CLIP);
        self.measure(stage, index, loan, length);
        widgets::toolbar(ui, |bar| {
            bar.group(|ui| {
                widgets::command_button(ui, view, Command::Play, "", view.playhead().is_playing);
                self.socket_picker(ui, stage);
            });
            bar.group(|ui| {
                if let Some(usage) = usage_buttons(ui, stage, self.swings.len()) {
                    self.use_clip(view, stage, &clip.name, loan.cloned(), usage);
                }
            });
        });

        // Moving either end of the range proposes a new active window within it.
        let old_range = self.range();
        self.mark_boxes(ui, length);
        let range = self.range();
        if range != old_range && range[0] < range[1] {
            let speeds = stage.rig.socket_speeds(index, &self.socket, range);
            self.propose(stage, index, propose_marks(&speeds, range));
        }
        self.curve(ui, view, length.max(0.001));
    }

    /// The first mark and the last.
    fn range(&self) -> [f32; 2] {
        [self.marks[0], self.marks[3]]
    }

    /// Measures the socket's speed and proposes marks, unless that has been done for this clip.
    fn measure(&mut self, stage: &Stage, clip: usize, loan: Option<&Loan>, length: f32) {
        if socket_ids(stage).all(|id| id != self.socket) {
            let attack_socket = socket_ids(stage).find(|id| id.starts_with("attack-"));
            let socket = attack_socket.or_else(|| socket_ids(stage).next());
            self.socket = socket.unwrap_or_default().to_owned();
        }

        let subject = Subject {
            revision: stage.rig.lods().revision(),
            clip,
            loan: loan.cloned(),
            socket: self.socket.clone(),
        };
        if self.measured.as_ref() != Some(&subject) {
            self.measured = Some(subject);
            self.speeds = stage.rig.socket_speeds(clip, &self.socket, [0.0, length]);
            self.propose(stage, clip, propose_marks(&self.speeds, [0.0, length]));
        }
    }

    fn propose(&mut self, stage: &Stage, clip: usize, by_speed: Marks) {
        self.marks = stage
            .rig
            .brought_down(clip, &self.socket, by_speed, stage.dummy);
        let rig = &stage.rig;
        let swings = rig
            .propose_swings(clip, &self.socket, self.range())
            .into_iter();
        self.swings = swings
            .map(|marks| rig.brought_down(clip, &self.socket, marks, stage.dummy))
            .collect();
    }

    fn socket_picker(&mut self, ui: &mut Ui, stage: &Stage) {
        let color = tokens(ui).text;
        let button = widgets::picker_button(ui, "Striking socket", &self.socket, color, 130.0);
        let options = || {
            socket_ids(stage)
                .map(|id| (id.to_owned(), String::new()))
                .collect()
        };
        if let Some(socket) = widgets::pick_from(&button, &self.socket, false, options) {
            self.socket = socket;
        }
    }

    fn mark_boxes(&mut self, ui: &mut Ui, length: f32) {
        widgets::toolbar(ui, |bar| {
            for (mark, label) in self.marks.iter_mut().zip(MARK_LABELS) {
                bar.group(|ui| {
                    ui.colored_label(tokens(ui).muted, label);
                    let value = widgets::number_box(mark)
                        .range(0.0..=length)
                        .speed(0.004)
                        .max_decimals(3)
                        .suffix(" s");
                    widgets::add_number_box(ui, label, value);
                });
            }
        });
    }

    /// `clip` is one of the monster's own, unless there is a `loan`.
    fn use_clip(
        &self,
        view: &mut View<'_>,
        stage: &Stage,
        clip: &str,
        loan: Option<Loan>,
        usage: Usage,
    ) {
        let (label, swings) = match usage {
            Usage::NewAttack => ("New attack from a clip", vec![self.marks]),
            Usage::NewAttacks => ("New attacks from a clip", self.swings.clone()),
            Usage::Attack(_) | Usage::State(_) => ("Use a clip", vec![self.marks]),
        };
        let order = Order {
            usage,
            clip: clip.to_owned(),
            loan,
            socket: self.socket.clone(),
            dummy: stage.dummy,
        };
        view.change_monster(label, move |monster| {
            let mut first = None;
            for marks in swings {
                let made = order.carry_out(monster, marks.map(|secs| snap(secs, 0.001)))?;
                first.get_or_insert(made);
            }
            Ok(first)
        });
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
            let x_range = x(self.marks[phase])..=x(self.marks[phase + 1]);
            let span = Rect::from_x_y_ranges(x_range, plot.y_range());
            painter.rect_filled(span, 0, kind_icons::of_state(state).gamma_multiply(0.3));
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

        if self.swings.len() > 1 {
            for (index, marks) in self.swings.iter().enumerate() {
                let y_range = plot.bottom() - 14.0..=plot.bottom();
                let bar = Rect::from_x_y_ranges(x(marks[1])..=x(marks[2]), y_range);
                painter.rect_filled(bar, 2, kind_icons::of_state(State::Attack));
                let number = (index + 1).to_string();
                painter.text(
                    bar.center(),
                    Align2::CENTER_CENTER,
                    number,
                    theme::small(),
                    Color32::BLACK,
                );
            }
        }

        let peak = self.speeds.iter().copied().fold(0.01, f32::max);
        let point = |(index, speed): (usize, &f32)| {
            let secs = (index as f32 + 0.5) / self.speeds.len() as f32 * length;
            let height = (plot.height() - 20.0) * speed / peak;
            pos2(x(secs), plot.bottom() - height)
        };
        let points = self.speeds.iter().enumerate().map(point).collect();
        painter.add(Shape::line(points, (1.5, tokens.text)));
        let note = format!("Socket speed, up to {peak:.1} m/s");
        let at = plot.right_top() + vec2(-5.0, 3.0);
        painter.text(at, Align2::RIGHT_TOP, note, theme::small(), tokens.muted);

        let playhead_secs = view.playhead().micros as f32 / 1e6;
        painter.vline(x(playhead_secs), plot.y_range(), (1.5, tokens.accent));
        if let Some(pointer) = response.interact_pointer_pos() {
            let share = ((pointer.x - plot.left()) / plot.width()).clamp(0.0, 1.0);
            view.seek((share * length * 1e6) as u64);
        }
    }
}

fn socket_ids(stage: &Stage) -> impl Iterator<Item = &str> {
    stage.monster().rig.sockets.iter().map(|it| it.id.as_str())
}
