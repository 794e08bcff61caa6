//! The timeline's controls.

use egui::{Id, Popup, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::monster::{Clip, Element, Monster, State, Step, frames_before, frames_to_micros};
use ozforge_core::{Refusal, number};

use super::scale::Units;
use crate::state::{Playhead, Showing, Stage};
use crate::theme::tokens;
use crate::widgets::{self, Input, ValueBox};
use crate::{Command, View};

const SPEEDS: [f32; 6] = [0.1, 0.25, 0.5, 1.0, 1.5, 2.0];

/// Returns whether the clip should be fitted into view again.
pub(super) fn show(ui: &mut Ui, view: &mut View<'_>, stage: &Stage, units: &mut Units) -> bool {
    let mut wants_fit = false;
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
            let fit = widgets::icon_button(ui, icon::ARROWS_HORIZONTAL, "Fit the timeline", false);
            wants_fit = fit.clicked();
        });
    });
    wants_fit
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
    let current = match &stage.reel {
        Ok(Some(reel)) => clip_name(stage.monster(), reel.clip),
        Ok(None) => "Rest pose".to_owned(),
        Err(_) => "Choose a clip".to_owned(),
    };
    let button = widgets::picker_button(ui, "Clip", &current, tokens(ui).text, 146.0);
    let picked = widgets::pick_from(&button, &current, false, || {
        let choices = clip_choices(stage).into_iter();
        choices.map(|(name, _)| (name, String::new())).collect()
    });

    let Some(picked) = picked else { return };
    if let Some(&(_, showing)) = clip_choices(stage).iter().find(|(name, _)| *name == picked) {
        view.set_playhead(Playhead {
            showing,
            micros: 0,
            ..view.playhead()
        });
    }
}

fn clip_name(monster: &Monster, clip: Clip) -> String {
    match clip {
        Clip::MoveSet(index) => element_name(monster, Element::MoveSet(index)),
        Clip::Attack(index) => element_name(monster, Element::Attack(index)),
        Clip::State(state) => format!("State: {}", state.name()),
        Clip::OfModel(index) => {
            let clip = monster.clip_at(index);
            clip.map(|clip| clip.name.clone()).unwrap_or_default()
        }
    }
}

fn element_name(monster: &Monster, element: Element) -> String {
    format!("{}: {}", element.kind_label(), monster.title_of(element))
}

/// Everything that the picker offers to play, by name.
fn clip_choices(stage: &Stage) -> Vec<(String, Showing)> {
    let monster = stage.monster();
    let movesets = (0..monster.definition.movesets.len()).map(Element::MoveSet);
    let attacks = (0..monster.definition.attacks.len()).map(Element::Attack);

    let mut choices = Vec::new();
    for element in movesets.chain(attacks) {
        if let Some(item) = stage.target(element).and_then(|target| target.item) {
            choices.push((element_name(monster, element), Showing::Item(item)));
        }
    }
    for state in State::ALL {
        let name = clip_name(monster, Clip::State(state));
        choices.push((name, Showing::State(state)));
    }
    choices.push(("Rest pose".to_owned(), Showing::Rest));
    choices
}

/// A new step goes after the one under the playhead.
fn add_step(ui: &mut Ui, view: &mut View<'_>, stage: &Stage) {
    let Some(reel) = stage.reel() else { return };
    let Clip::MoveSet(moveset) = reel.clip else {
        return;
    };
    let at = match reel.phase_at(view.playhead().micros).step {
        Some(step) => step + 1,
        // The playhead is in the loop delay, which comes after every step.
        None => usize::MAX,
    };

    let button = widgets::toggle_button(ui, icon::PLUS, "Step", false)
        .on_hover_text("Add a step after the one under the playhead");
    widgets::name(&button, "Add a step");
    Popup::menu(&button).show(|ui| {
        for (text, step) in step_choices(stage.monster()) {
            if ui.button(text).clicked() {
                view.change_monster("Add a step", move |monster| {
                    Ok(Some(monster.add_step(moveset, at, step)))
                });
            }
        }
    });
}

fn step_choices(monster: &Monster) -> Vec<(String, Step)> {
    let mut choices = Vec::new();
    for attack in &monster.definition.attacks {
        let text = format!("Attack with {}", attack.id);
        choices.push((text, Step::of_attack(&attack.id)));
    }
    for state in State::ALL.into_iter().filter(|state| state.is_intent()) {
        let step = Step::Intent {
            label: String::new(),
            state,
            duration: 1.0,
        };
        choices.push((widgets::sentence(state.name()), step));
    }
    choices
}

fn time_box(ui: &mut Ui, view: &mut View<'_>, stage: &Stage, shows_frames: bool) {
    let playhead = view.playhead();
    let rate = playhead.frames_per_second;
    let micros = stage.reel().map_or(0, |reel| reel.within(playhead.micros));
    let secs = micros as f64 / 1e6;
    let frame = frames_before(micros, rate) + 1;
    let (value, unit) = if shows_frames {
        let unit = format!("f · {} s", widgets::decimals(secs, 2));
        (frame.to_string(), unit)
    } else {
        (widgets::decimals(secs, 6), format!("s · f{frame}"))
    };

    let value_box = ValueBox {
        label: "Playhead",
        value: &value,
        unit: &unit,
        ..ValueBox::default()
    };
    if let Some(Input::Commit(text)) = value_box.show(ui, Id::new("playhead"), 104.0) {
        match typed_micros(&text, shows_frames, rate) {
            Some(micros) => view.seek(micros),
            None => view.refuse(Refusal(format!(
                "`{text}` is not a time; write seconds as 0.4 or a frame as f25"
            ))),
        }
    }
}

/// Reads `0.4s` or `f25`. A bare number is in the unit that is shown, and frames count from 1.
fn typed_micros(text: &str, shows_frames: bool, frames_per_second: u32) -> Option<u64> {
    let number = number::typed(text.trim_matches(['f', 's', ' '])).ok()?;
    let is_frame = text.contains('f') || (shows_frames && !text.contains('s'));
    if is_frame {
        let frame = number.clamp(1.0, 1e8) as u64;
        Some(frames_to_micros(frame - 1, frames_per_second))
    } else {
        Some((number.clamp(0.0, 1e6) * 1e6).round() as u64)
    }
}
