//! Hiding and locking single items and groups.

use std::collections::HashSet;
use std::sync::Arc;

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::ozone::{Entry, World};
use ozforge_core::{ItemId, Refusal, refuse};
use ozforge_viewport::world::Hidden;

use crate::state::Change;
use crate::{Action, Command, View, widgets};

fn set(marked: &mut Arc<HashSet<ItemId>>, ids: impl Iterator<Item = ItemId>, is_on: bool) {
    let marked = Arc::make_mut(marked);
    for id in ids {
        if is_on {
            marked.insert(id);
        } else {
            marked.remove(&id);
        }
    }
}

pub(super) fn require_unlocked(view: &View<'_>, ids: &[ItemId]) -> Result<(), Refusal> {
    let locked = &view.tab_state().hidden.locked;
    if ids.iter().any(|id| locked.contains(id)) {
        refuse!("something that is selected is locked; unlock it in the outliner");
    }
    Ok(())
}

pub(super) fn run(command: Command, view: &mut View<'_>, world: &World, ids: &[ItemId]) {
    let mut hidden = view.tab_state().hidden.clone();
    let selected = ids.iter().copied();
    match command {
        Command::Hide | Command::Lock => {
            let (marked, done, undoing) = if command == Command::Hide {
                (&mut hidden.items, "Hid", Command::ShowAll)
            } else {
                (&mut hidden.locked, "Locked", Command::UnlockAll)
            };
            let is_on = !ids.iter().all(|id| marked.contains(id));
            set(marked, selected, is_on);
            if is_on {
                view.select([]);
                let count = widgets::counted(ids.len(), "item");
                view.actions.push(Action::Say(format!(
                    "{done} {count}. Organise > {} takes that back",
                    undoing.label()
                )));
            }
        }
        Command::Isolate => {
            hidden.items = Arc::new(world.entries().iter().map(|entry| entry.id).collect());
            set(&mut hidden.items, selected, false);
        }
        Command::ShowAll => {
            hidden = Hidden {
                locked: hidden.locked,
                ..Hidden::default()
            };
        }
        Command::UnlockAll => hidden.locked = Arc::default(),
        _ => return,
    }
    view.change(Change::Hide(hidden));
}

/// The eye and the lock of an outliner's row.
#[derive(Clone, Copy)]
pub(super) struct Switches {
    is_hidden: bool,
    is_locked: bool,
}

impl Switches {
    pub fn of(view: &View<'_>, members: &[Entry]) -> Self {
        let hidden = &view.tab_state().hidden;
        let are_all_in =
            |marked: &HashSet<ItemId>| members.iter().all(|it| marked.contains(&it.id));
        Self {
            is_hidden: are_all_in(&hidden.items),
            is_locked: are_all_in(&hidden.locked),
        }
    }

    pub fn is_any_on(self) -> bool {
        self.is_hidden || self.is_locked
    }

    pub fn show(self, ui: &mut Ui, view: &mut View<'_>, members: &[Entry], name: &str) {
        let eye = if self.is_hidden {
            (icon::EYE_SLASH, "Show")
        } else {
            (icon::EYE, "Hide")
        };
        let lock = if self.is_locked {
            (icon::LOCK_SIMPLE, "Unlock")
        } else {
            (icon::LOCK_SIMPLE_OPEN, "Lock")
        };
        let mut is_clicked = |(glyph, verb), is_on| {
            widgets::icon_button(ui, glyph, &format!("{verb} {name}"), is_on).clicked()
        };

        let mut hidden = view.tab_state().hidden.clone();
        let ids = || members.iter().map(|entry| entry.id);
        if is_clicked(eye, self.is_hidden) {
            set(&mut hidden.items, ids(), !self.is_hidden);
        }
        if is_clicked(lock, self.is_locked) {
            set(&mut hidden.locked, ids(), !self.is_locked);
        }
        if hidden != view.tab_state().hidden {
            view.change(Change::Hide(hidden));
        }
    }
}
