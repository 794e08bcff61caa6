//! The timeline's controls.

use egui::{Id, Popup, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::monster::{Clip, Element, State, Step, frames_before, frames_to_micros};
use ozforge_core::{Refusal, number};

use super::scale::Units;
use crate::state::{Playhead, Showing, Stage};
use crate::theme::tokens;
use crate::widgets::{self, Input, ValueBox};
use crate::{Command, View};

const SPEEDS: [f32; 6] = [0.1, 0.25, 0.5, 1.0, 1.5, 2.0];

/// Returns whether the clip should be fitted into view again.
pub(super) fn show(ui: &mut Ui, view: &mut View<'_>, stage: &Stage, units: &mut Units) -> bool {
    let mut fits = false;
    widgets::toolbar(ui, |bar| {
        bar.group(|ui| {
            clip_picker(ui, view, stage);
            add_step(ui, view, stage);
        });
        bar.section(|ui| transport(ui, view));
        bar.section(|ui| time_box(ui, view, stage, units.shows_frames));
        bar.section(|ui| {
            for command in [
                Command::SetKey,
                Command::CopyPose,
                Command::PastePose,
                Command::MirrorPose,
            ] {
                widgets::command_button(ui, view, command, "", false);
            }
        });
        bar.section(|ui| {
            for command in [
                Command::BeforeBoundary,
                Command::AtBoundary,
                Command::AfterBoundary,
            ] {
                widgets::command_button(ui, view, command, "", false);
            }
        });
        bar.section(|ui| units_menu(ui, view, units));
        bar.group(|ui| {
            if widgets::icon_button(ui, icon::MAGNET, "Snap to frames", !units.is_free).clicked() {
                units.is_free = !units.is_free;
            }
            fits = widgets::icon_button(ui, icon::ARROWS_HORIZONTAL, "Fit the timeline", false)
                .clicked();
        });
    });
    fits
}

fn transport(ui: &mut Ui, view: &mut View<'_>) {
    let playhead = view.playhead();
    for command in [
        Command::PreviousBoundary,
        Command::PreviousFrame,
        Command::Play,
        Command::NextFrame,
        Command::NextBoundary,
    ] {
        let is_on = command == Command::Play && playhead.is_playing;
        widgets::command_button(ui, view, command, "", is_on);
    }

    if widgets::icon_button(ui, icon::REPEAT, "Loop playback", playhead.loops).clicked() {
        view.set_playhead(Playhead {
            loops: !playhead.loops,
            ..playhead
        });
    }
    let speeds = SPEEDS.map(|speed| (speed, format!("{speed}×")));
    if let Some(speed) = widgets::menu_choice(ui, "Speed", playhead.speed, speeds, 56.0) {
        view.set_playhead(Playhead { speed, ..playhead });
    }
}

fn units_menu(ui: &mut Ui, view: &mut View<'_>, units: &mut Units) {
    let mut choices = Vec::new();
    for (shows_frames, name) in [(false, "Seconds"), (true, "Frames")] {
        for rate in [30, 60] {
            choices.push(((shows_frames, rate), format!("{name} · {rate}/s")));
        }
    }

    let playhead = view.playhead();
    let current = (units.shows_frames, playhead.frames_per_second);
    if let Some((shows_frames, frames_per_second)) =
        widgets::menu_choice(ui, "Time units", current, choices, 122.0)
    {
        units.shows_frames = shows_frames;
        view.set_playhead(Playhead {
            frames_per_second,
            ..playhead
        });
    }
}

fn clip_picker(ui: &mut Ui, view: &mut View<'_>, stage: &Stage) {
    let monster = stage.monster();
    let name =
        |element: Element| format!("{}: {}", element.kind_label(), monster.title_of(element));
    let of_state = |state: State| format!("State: {}", state.name());
    let current = match (&stage.reel, view.playhead().showing) {
        (Ok(None), _) => "Rest pose".to_owned(),
        (Ok(Some(reel)), _) => match reel.clip {
            Clip::MoveSet(index) => name(Element::MoveSet(index)),
            Clip::Attack(index) => name(Element::Attack(index)),
            Clip::State(state) => of_state(state),
            Clip::OfModel(clip) => monster
                .model()
                .and_then(|it| it.clips.get(clip))
                .map(|it| it.name.clone())
                .unwrap_or_default(),
        },
        (Err(_), _) => "Choose a clip".to_owned(),
    };
    let choices = || {
        let elements = (0..monster.definition.movesets.len())
            .map(Element::MoveSet)
            .chain((0..monster.definition.attacks.len()).map(Element::Attack));
        (elements.filter_map(|element| {
            Some((name(element), Showing::Item(stage.target(element)?.item?)))
        }))
        .chain(State::ALL.map(|state| (of_state(state), Showing::State(state))))
        .chain([("Rest pose".to_owned(), Showing::Rest)])
    };
    let button = widgets::picker_button(ui, "Clip", &current, tokens(ui).text, 146.0);
    let picked = widgets::pick_from(&button, &current, false, || {
        choices().map(|(name, _)| (name, String::new())).collect()
    });
    if let Some((_, showing)) =
        picked.and_then(|picked| choices().find(|(name, _)| *name == picked))
    {
        view.set_playhead(Playhead {
            showing,
            micros: 0,
            ..view.playhead()
        });
    }
}

/// A new step goes after the one under the playhead.
fn add_step(ui: &mut Ui, view: &mut View<'_>, stage: &Stage) {
    let Some((reel, Clip::MoveSet(moveset))) = stage.reel().map(|reel| (reel, reel.clip)) else {
        return;
    };
    let at = reel
        .phase_at(view.playhead().micros)
        .step
        .map_or(usize::MAX, |step| step + 1);
    let button = widgets::toggle_button(ui, icon::PLUS, "Step", false)
        .on_hover_text("Add a step after the one under the playhead");
    widgets::name(&button, "Add a step");
    Popup::menu(&button).show(|ui| {
        let attacks = stage.monster().definition.attacks.iter().map(|attack| {
            (
                format!("Attack with {}", attack.id),
                Step::of_attack(&attack.id),
            )
        });
        let intent = |state: State| {
            (
                widgets::sentence(state.name()),
                Step::Intent {
                    label: String::new(),
                    state,
                    duration: 1.0,
                },
            )
        };
        for (text, step) in attacks.chain(
            State::ALL
                .into_iter()
                .filter(|state| state.is_intent())
                .map(intent),
        ) {
            if ui.button(text).clicked() {
                view.change_monster("Add a step", move |monster| {
                    Ok(Some(monster.add_step(moveset, at, step)))
                });
            }
        }
    });
}

fn time_box(ui: &mut Ui, view: &mut View<'_>, stage: &Stage, shows_frames: bool) {
    let rate = view.playhead().frames_per_second;
    let at = stage
        .reel()
        .map_or(0, |reel| reel.within(view.playhead().micros));
    let secs = widgets::decimals(at as f64 / 1e6, 6);
    let frame = frames_before(at, rate) + 1;
    let (value, unit) = if shows_frames {
        (
            frame.to_string(),
            format!("f · {} s", widgets::decimals(at as f64 / 1e6, 2)),
        )
    } else {
        (secs, format!("s · f{frame}"))
    };
    let input = ValueBox {
        label: "Playhead",
        value: &value,
        unit: &unit,
        ..ValueBox::default()
    }
    .show(ui, Id::new("playhead"), 104.0);
    if let Some(Input::Commit(text)) = input {
        let is_frame = text.contains('f') || shows_frames && !text.contains('s');
        let time = number::typed(text.trim_matches(['f', 's', ' '])).map(|typed| match is_frame {
            true => frames_to_micros((typed.clamp(1.0, 1e8) as u64) - 1, rate),
            false => (typed.clamp(0.0, 1e6) * 1e6).round() as u64,
        });
        match time {
            Ok(micros) => view.seek(micros),
            Err(_) => view.refuse(Refusal(format!(
                "`{text}` is not a time; write seconds as 0.4 or a frame as f25"
            ))),
        }
    }
}
