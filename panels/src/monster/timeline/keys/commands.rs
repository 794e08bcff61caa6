//! What the Edit menu and the timeline's own menu do to keys.

use egui::{Button, Key, Modifiers, Response, Ui};
use ozforge_core::monster::{self, Easing, Element, KeyMove, Monster, Strip, frames_to_micros};
use ozforge_core::{Refusal, Target};

use super::Board;
use super::sheet::{Row, led_by};
use crate::state::Stage;
use crate::{Command, View, widgets};

/// Duplicates that have no better place start this many frames after the originals end.
const DUPLICATE_GAP_FRAMES: u64 = 6;

/// Runs an operation as one undo step, and selects the keys that it returns.
pub(super) fn change_keys(
    view: &mut View<'_>,
    label: &str,
    revision: u64,
    operation: impl FnOnce(&mut Monster) -> Result<Vec<Element>, Refusal> + 'static,
) {
    let Some(file) = view.tab.file() else { return };
    view.edit(label, move |edit| {
        edit.require_revision(file, revision)?;
        let mut keys = Vec::new();
        monster::change(edit, file, |monster| {
            keys = operation(monster)?;
            Ok(None)
        })?;

        let document = edit.require(file)?.clone();
        let items = keys
            .into_iter()
            .filter_map(|key| document.monster()?.item(key));
        edit.select(items.map(|item| Target::item(file, item)));
        Ok(())
    });
}

/// The strips, led by the one under the playhead, and the playhead's time in that one's first pass.
fn at_playhead(view: &View<'_>, stage: &Stage) -> Result<(Vec<Strip>, f64), Refusal> {
    let (Some(reel), Some(spot)) = (stage.reel(), stage.key_spot()) else {
        return Err(Refusal(
            "choose a state or an attack in the timeline first".to_owned(),
        ));
    };
    let strips = reel.strips(stage.monster());
    let now = reel.within(view.playhead().micros) as f64 / 1e6;
    let lead = strips
        .iter()
        .rposition(|it| it.start_secs() <= now)
        .unwrap_or(0);
    let strip = &strips[lead];
    let secs = if now <= strip.last_secs() {
        now
    } else {
        strip.secs_at(spot.time)
    };
    Ok((led_by(&strips, lead), secs))
}

/// Whether the command is one for [`run`].
pub fn takes(command: Command, selected: &[Element]) -> bool {
    matches!(command, Command::Copy | Command::Cut | Command::Duplicate)
        && matches!(selected.last(), Some(Element::Key(..)))
}

pub fn run(
    ctx: &egui::Context,
    command: Command,
    view: &mut View<'_>,
    stage: &Stage,
    mut keys: Vec<Element>,
) {
    keys.retain(|it| matches!(it, Element::Key(..)));
    let outcome = if command == Command::Duplicate {
        duplicate(view, stage, keys)
    } else {
        copy(ctx, view, stage, keys, command == Command::Cut)
    };
    if let Err(refusal) = outcome {
        view.refuse(refusal);
    }
}

fn copy(
    ctx: &egui::Context,
    view: &mut View<'_>,
    stage: &Stage,
    keys: Vec<Element>,
    cuts: bool,
) -> Result<(), Refusal> {
    let (strips, _) = at_playhead(view, stage)?;
    let monster = stage.monster();
    // What the timeline does not show has no time to be copied with, and so must not be cut.
    let keys = monster.playing_keys(&strips, &keys);
    view.copy(ctx, monster.copied_keys(&strips, &keys)?, keys.len());
    if cuts {
        view.change_monster(Command::Cut.label(), move |monster| {
            monster.delete(&keys)?;
            Ok(None)
        });
    }
    Ok(())
}

/// The copies start at the playhead, or after the originals if the playhead is among those.
fn duplicate(view: &mut View<'_>, stage: &Stage, keys: Vec<Element>) -> Result<(), Refusal> {
    let (strips, now) = at_playhead(view, stage)?;
    let Some([first, last]) = stage.monster().key_extent(&strips, &keys) else {
        return Err(Refusal(
            "the timeline shows none of the selected keys".to_owned(),
        ));
    };
    let secs_of = |frames| frames_to_micros(frames, view.playhead().frames_per_second) as f64 / 1e6;
    let margin = secs_of(1) / 2.0;
    let is_among = (first - margin..=last + margin).contains(&now);
    let start = if is_among {
        last + secs_of(DUPLICATE_GAP_FRAMES)
    } else {
        now
    };

    change_keys(view, "Duplicate keys", stage.revision(), move |monster| {
        let copies = monster.move_keys(&strips, &keys, KeyMove::Duplicate(start - first));
        let [reached, _] = monster.key_extent(&strips, &copies).unwrap_or_default();
        // Copies that were held back would replace their own originals.
        if (reached - start).abs() > margin {
            let advice = "put the playhead where they should start, in the same attack or state";
            return Err(Refusal(format!("the copies do not fit there; {advice}")));
        }
        Ok(copies)
    });
    Ok(())
}

/// Pastes at the playhead. One joint's keys go to the selected joint.
pub fn paste(view: &mut View<'_>, stage: &Stage, text: String) {
    let (strips, secs) = match at_playhead(view, stage) {
        Ok(place) => place,
        Err(refusal) => return view.refuse(refusal),
    };
    let onto = match stage.elements(view.selection())[..] {
        [joint @ Element::Joint(_)] => stage.monster().id_of(joint).map(str::to_owned),
        _ => None,
    };
    change_keys(view, "Paste keys", stage.revision(), move |monster| {
        monster.paste_keys(&strips[0], secs, &text, onto.as_deref())
    });
}

/// The menu of the keys' area, and Ctrl+A over it. `rows` hold all the keys that it is about.
pub(super) fn offer(board: &Board<'_>, view: &mut View<'_>, response: &Response, rows: &[Row]) {
    let ui = board.lanes.ui;
    let stage = board.lanes.stage;
    let is_free = ui.memory(|memory| memory.focused().is_none()) && !response.dragged();
    let mut selects_all = is_free
        && ui.rect_contains_pointer(board.lanes.whole)
        && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::A));

    response.context_menu(|ui| {
        let mut keys = stage.elements(view.selection());
        keys.retain(|it| matches!(it, Element::Key(..)));
        if !keys.is_empty() {
            shape_items(ui, view, stage, &keys);
            ui.separator();
            widgets::command_items(ui, view, &Command::ON_SELECTION);
        } else {
            widgets::command_items(ui, view, &[Command::SetKey, Command::Paste]);
        }
        ui.separator();
        selects_all |= ui.button("Select all keys").clicked();
    });
    if selects_all {
        let keys = board.sheet.keys_of(rows).into_iter();
        view.select(keys.filter_map(|key| stage.target(key)));
    }
}

fn shape_items(ui: &mut Ui, view: &mut View<'_>, stage: &Stage, keys: &[Element]) {
    let selected = || keys.iter().filter_map(|&key| stage.monster().key(key));
    let mut change = |label: &str, change: Box<dyn Fn(&mut monster::Key)>| {
        let keys = keys.to_vec();
        change_keys(view, label, stage.revision(), move |monster| {
            monster.change_keys(&keys, change);
            Ok(keys)
        });
    };

    for easing in Easing::ALL {
        let is_current = selected().all(|key| key.easing == easing);
        if ui
            .selectable_label(is_current, format!("Easing: {}", easing.name()))
            .clicked()
        {
            change("Set easing", Box::new(move |key| key.ease(easing)));
        }
    }
    let has_handles = selected().any(|key| !key.handles.is_empty());
    if ui
        .add_enabled(has_handles, Button::new("Reset handles"))
        .clicked()
    {
        change("Reset handles", Box::new(|key| key.handles.clear()));
    }
}
